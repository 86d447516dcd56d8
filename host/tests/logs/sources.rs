//! What a log's sources get from the log, and from the host.

use std::collections::HashSet;
use std::time::{Duration, UNIX_EPOCH};

use guestwire_host::codecs::log::{Unwrapper, Wrapper};
use guestwire_host::protocol::Format;
use guestwire_host::{Exit, Follower, LogFollower, Pipe, Status, Stop, Update};

use crate::writers::{Dice, wrap};
use crate::{follow, outcomes, recording, take_updates};

const START: &str = r#"{"type":"agent_start"}"#;
const REPLY: &str = r#"{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"Done."}],"stopReason":"stop"}}"#;
const END: &str = r#"{"type":"agent_end","messages":[],"willRetry":false}"#;

fn pod(name: &str, lines: &[&str]) -> String {
    lines.iter().map(|line| format!("[pod/{name}/x] {line}\n")).collect()
}

fn detecting() -> LogFollower {
    LogFollower::new(Follower::detecting())
}

fn statuses(updates: &[Update]) -> Vec<Status> {
    outcomes(updates).iter().map(|outcome| outcome.status).collect()
}

/// The updates of a log that the host stopped after `before`.
fn stopped(before: &str, after: &str) -> Vec<Update> {
    let mut follower = detecting();
    follower.feed(before.as_bytes()).unwrap();
    follower.pause().unwrap();
    if after.is_empty() {
        follower.close().unwrap();
    }
    let mut updates = take_updates(&mut follower);
    follower.stop(Stop::Cancel);
    updates.extend(follow(follower, [after.as_bytes()]).unwrap());
    updates
}

#[test]
fn a_stop_decides_each_run_that_has_not_ended_whatever_follows() {
    let before = pod("a", &[START, REPLY, END]) + &pod("b", &[START]);
    let after = pod("b", &[REPLY, END]) + &pod("c", &[START, REPLY, END]);
    assert_eq!(
        statuses(&stopped(&before, &after)),
        [Status::Succeeded, Status::Cancelled, Status::Cancelled]
    );
}

#[test]
fn a_stop_within_the_sample_is_kept() {
    let updates = stopped(&pod("a", &[START]), &pod("a", &[REPLY, END]));
    assert_eq!(statuses(&updates), [Status::Cancelled]);
}

#[test]
fn a_stop_after_the_logs_end_comes_behind_a_last_line_without_a_newline() {
    let log = pod("a", &[START, REPLY]) + &pod("b", &[START, REPLY, END]);
    assert_eq!(statuses(&stopped(log.trim_end(), "")), [Status::Cancelled, Status::Succeeded]);
}

#[test]
fn the_exit_belongs_to_the_run_that_began_last() {
    let mut follower = detecting();
    follower
        .feed((pod("a", &[START]) + &pod("b", &[START]) + &pod("a", &[REPLY])).as_bytes())
        .unwrap();
    follower.finish(Some(Exit::Code(3))).unwrap();
    assert_eq!(statuses(&take_updates(&mut follower)), [Status::Incomplete, Status::Failed]);
}

#[test]
fn an_error_in_reading_is_told_to_every_source() {
    let mut follower = detecting();
    follower.feed((pod("a", &[START]) + &pod("b", &[START])).as_bytes()).unwrap();
    follower.fail("disk on fire").unwrap();
    let outcomes = outcomes(&follow(follower, []).unwrap());
    let is_warned =
        |warnings: &[guestwire_host::Note]| warnings[0].message.contains("disk on fire");
    assert_eq!(outcomes.iter().filter(|outcome| is_warned(&outcome.warnings)).count(), 2);
}

#[test]
fn activities_and_runs_are_numbered_across_the_log_and_have_its_lines() {
    let log = pod("a", &[START, REPLY])
        + &pod("proxy", &["up"])
        + &pod("b", &[START, REPLY])
        + &pod("a", &[REPLY]);
    let updates = follow(detecting(), [log.as_bytes()]).unwrap();
    let activities = updates.iter().filter_map(|update| match update {
        Update::Activity(activity) => Some(activity),
        _ => None,
    });
    let mut places = HashSet::new();
    for (seq, activity) in (0..).zip(activities) {
        assert_eq!(activity.seq, seq);
        places.insert((activity.run.unwrap().get(), activity.line));
    }
    assert_eq!(places, HashSet::from([(1, 1), (1, 2), (2, 4), (2, 5), (1, 6)]));
}

#[test]
fn the_pipe_and_the_time_of_the_wrapper_are_kept() {
    let log = format!(
        "1970-01-01T00:00:01Z stdout F {START}\n1970-01-01T00:00:02Z stderr F {END}\n1970-01-01T00:00:04Z stdout F {REPLY}\n"
    );
    let outcome = &outcomes(&follow(detecting(), [log.as_bytes()]).unwrap())[0];
    assert_eq!((outcome.status, outcome.stderr.head()), (Status::Incomplete, &*format!("{END}\n")));
    assert_eq!(outcome.started, Some(UNIX_EPOCH + Duration::from_secs(1)));
    assert_eq!(outcome.duration, Some(Duration::from_secs(3)));
}

#[test]
fn a_sidecar_is_passed_over_and_named_even_with_the_format_set() {
    let mut follower = LogFollower::new(Follower::new(Format::Pi));
    follower.feed((pod("proxy", &["up"]) + &pod("a", &[START, REPLY, END])).as_bytes()).unwrap();
    follower.finish(None).unwrap();
    assert_eq!(statuses(&take_updates(&mut follower)), [Status::Succeeded]);
    assert_eq!(follower.passed_over(), ["proxy/x".into()]);
}

#[test]
fn a_guest_that_wrote_no_record_keeps_its_text_if_the_format_is_set() {
    let log = pod("a", &["no API key"]);
    let updates = follow(LogFollower::new(Follower::new(Format::Pi)), [log.as_bytes()]).unwrap();
    assert_eq!(outcomes(&updates)[0].stdout.head(), "no API key\n");
    assert!(follow(detecting(), [log.as_bytes()]).is_err());
}

#[test]
fn a_guest_is_found_behind_a_long_log_of_another() {
    let chatter = pod("proxy", &[&format!(r#"{{"msg":"{}"}}"#, "x".repeat(500))]).repeat(3000);
    let log = chatter + &pod("a", &[START, REPLY, END]);
    assert_eq!(
        statuses(&follow(detecting(), log.as_bytes().chunks(9999)).unwrap()),
        [Status::Succeeded]
    );
}

#[test]
fn a_source_that_too_many_others_follow_is_given_up_with_a_warning() {
    let others = (0..4097).map(|number| pod(&number.to_string(), &[START]));
    let log = pod("a", &[START]) + &others.collect::<String>();
    let outcomes = outcomes(&follow(detecting(), [log.as_bytes()]).unwrap());
    assert_eq!((outcomes.len(), outcomes[0].source.as_deref()), (4098, Some("a/x")));
    assert!(outcomes[0].warnings[0].message.contains("too many other sources"));
}

#[test]
fn a_run_does_not_succeed_if_journalctl_left_a_line_out() {
    let lines = [START, "[48.0K blob data]", REPLY, END]
        .map(|line| format!("Jan 01 00:00:07 h a[1]: {line}\n"));
    let outcome = &outcomes(&follow(detecting(), [lines.concat().as_bytes()]).unwrap())[0];
    assert_eq!(outcome.status, Status::Incomplete);
    assert!(outcome.reason.contains("line 2; run it with --all"), "{outcome:?}");
}

#[test]
fn a_stderr_that_was_stored_apart_gives_the_outcome_of_both_pipes() {
    let (stdout, stderr) =
        (recording("compose/wf-parallel.stdout"), recording("compose/wf-parallel.stderr"));
    for &wrapper in Wrapper::ALL {
        let [log, apart] = [&stdout, &stderr].map(|pipe| wrap(wrapper, "a", pipe, &mut Dice(3)));
        for (log, status) in [(&log[..], Status::Succeeded), (&[], Status::Incomplete)] {
            if matches!(
                wrapper,
                Wrapper::DockerFrames | Wrapper::DockerJson | Wrapper::Cri | Wrapper::GitLab
            ) {
                // These hold both pipes themselves, so a file beside them has no wrapper.
                let follower = LogFollower::with_stderr(
                    Follower::detecting(),
                    Unwrapper::new(wrapper),
                    &stderr,
                );
                assert_eq!(statuses(&follow(follower, [log]).unwrap()), [status], "{wrapper}");
                continue;
            }
            let follower =
                LogFollower::with_stderr(Follower::detecting(), Unwrapper::new(wrapper), &apart);
            let updates = follow(follower, [log]).unwrap();
            assert_eq!(statuses(&updates), [status], "{wrapper}");
            assert!(matches!(updates[0], Update::Item(Pipe::Stderr, _)), "{wrapper}");
        }
    }
}

#[test]
fn plain_stderr_beside_a_log_goes_to_the_guests_last_run() {
    let log = pod("proxy", &["up"]) + &pod("a", &[START, REPLY, END, START]);
    let follower = LogFollower::with_stderr(
        Follower::detecting(),
        Unwrapper::new(Wrapper::Kubectl),
        b"killed\n",
    );
    let outcomes = outcomes(&follow(follower, [log.as_bytes()]).unwrap());
    assert_eq!(
        outcomes.iter().map(|outcome| outcome.stderr.head()).collect::<Vec<_>>(),
        ["", "killed\n"]
    );
}

#[test]
fn tokens_after_the_last_run_of_any_source_are_in_the_last_outcome() {
    let spent = r#"{"type":"compaction_end","result":{"usage":{"input":7,"output":0}}}"#;
    let run = [START, REPLY, END, r#"{"type":"agent_settled"}"#, spent];
    let log = pod("a", &run) + &pod("b", &run);
    let Some(Update::Finished(last)) = follow(detecting(), [log.as_bytes()]).unwrap().pop() else {
        panic!()
    };
    assert_eq!(last.usage.input, Some(14));
}

#[test]
fn going_idle_gives_each_source_the_outcome_of_a_run_that_has_ended() {
    let line = |pod, kind| {
        format!(
            r#"[pod/{pod}/c] {{"type":"session.{kind}","sessionId":"s","data":{{"reason":"completed"}}}}"#
        ) + "\n"
    };
    let log =
        [("a", "started"), ("a", "ended"), ("b", "started"), ("b", "ended"), ("c", "started")];
    let mut follower = LogFollower::new(Follower::new(Format::Agentctl));
    follower.feed(log.map(|(pod, kind)| line(pod, kind)).concat().as_bytes()).unwrap();
    follower.pause().unwrap();
    let ended = |follower: &mut LogFollower| {
        let updates = take_updates(follower);
        outcomes(&updates)
            .iter()
            .filter_map(|outcome| outcome.source.clone())
            .collect::<HashSet<_>>()
    };
    assert!(ended(&mut follower).is_empty());
    follower.idle();
    assert_eq!(ended(&mut follower), ["a/c", "b/c"].map(String::from).into());
}
