//! OpenCode's runs, and the ways in which its stream misleads.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::Format;
use guestwire_host::{
    Activity, ActivityKind, Cause, Follower, Outcome, Pipe, Status, Stop, Tracker,
};

use crate::outcome_table::{assert_warns, check_every_row, follow, only_run, take_activities};
use crate::{outcomes, recording};

fn file(case: &str) -> Vec<u8> {
    recording(&format!("opencode/{case}-1.19.5.jsonl"))
}

fn recorded(case: &str) -> Arc<Outcome> {
    only_run(Format::Opencode, file(case), None)
}

fn run_of(lines: &[&str]) -> Arc<Outcome> {
    only_run(Format::Opencode, lines.join("\n"), None)
}

fn statuses(activities: &[Activity]) -> Vec<Status> {
    outcomes(activities).iter().map(|run| run.status).collect()
}

const START: &str = r#"{"type":"step_start","sessionID":"a","part":{"messageID":"m1"}}"#;
const STOP: &str = r#"{"type":"step_finish","sessionID":"a","part":{"reason":"stop"}}"#;

fn of_session(id: impl std::fmt::Display, record: &str) -> String {
    record.replace(r#""sessionID":"a""#, &format!(r#""sessionID":"{id}""#)) + "\n"
}

fn error(error: &str) -> Arc<Outcome> {
    run_of(&[START, STOP, &format!(r#"{{"type":"error","sessionID":"a","error":{error}}}"#)])
}

#[test]
fn every_row_of_the_table_holds() {
    check_every_row("opencode");
}

#[test]
fn no_record_is_a_final_ending() {
    let mut tracker = Tracker::new(Format::Opencode);
    for item in Decoder::new(Format::Opencode).decode_all(&file("overflow")) {
        tracker.push(&item).for_each(drop);
        assert!(!tracker.has_ended(), "line {}", item.line);
    }
}

#[test]
fn a_step_that_begins_after_stop_takes_the_success_back() {
    assert_eq!(run_of(&[START, STOP, START]).status, Status::Incomplete);
}

#[test]
fn so_does_the_prompt_after_a_compaction() {
    let prompt = r#"{"type":"text","part":{"synthetic":true,"text":"Go on."}}"#;
    assert_eq!(run_of(&[START, STOP, prompt]).status, Status::Incomplete);
}

#[test]
fn so_does_a_record_that_is_cut_anywhere() {
    for end in 1..START.len() {
        assert_eq!(run_of(&[START, STOP, &START[..end]]).status, Status::Incomplete, "{end}");
    }
}

#[test]
fn a_plugins_noise_after_stop_does_not() {
    assert_eq!(run_of(&[START, STOP, "{ done: true }", ""]).status, Status::Succeeded);
}

#[test]
fn a_recovered_overflow_with_exit_1_is_a_success_with_a_warning() {
    let run = only_run(Format::Opencode, file("overflow"), Some(1));
    assert_eq!(
        (run.status, run.text.as_deref()),
        (Status::Succeeded, Some("Finished after compaction."))
    );
    assert_warns(&run, "maximum context length");
}

#[test]
fn a_refused_permission_fails_the_run_despite_exit_0() {
    let run = only_run(Format::Opencode, file("permission-refused"), Some(0));
    assert_eq!((run.status, run.cause), (Status::Failed, Some(Cause::Refused)));
    assert!(run.reason.starts_with("The user rejected permission"), "{}", run.reason);
}

#[test]
fn a_lost_last_step_is_incomplete_despite_exit_0() {
    assert_eq!(only_run(Format::Opencode, file("attach"), Some(0)).status, Status::Incomplete);
}

#[test]
fn the_output_limit_without_text_is_a_failure() {
    let run = run_of(&[START, &STOP.replace("stop", "length")]);
    assert_eq!((run.status, run.cause), (Status::Failed, Some(Cause::Limit)));
    assert_warns(&run, "output limit");
}

#[test]
fn an_answer_without_text_gets_a_warning() {
    assert_warns(&run_of(&[START, STOP]), "no text");
}

#[test]
fn a_plain_answer_gets_none() {
    assert_eq!(recorded("tools").warnings, []);
}

#[test]
fn the_providers_status_gives_the_cause_ahead_of_its_words() {
    let run = error(r#"{"name":"APIError","data":{"message":"Overloaded","statusCode":429}}"#);
    assert_eq!(run.cause, Some(Cause::RateLimit));
}

#[test]
fn an_error_without_a_message_gives_its_name() {
    assert_eq!(
        error(r#"{"name":"MessageOutputLengthError","data":{}}"#).reason,
        "MessageOutputLengthError"
    );
}

#[test]
fn an_error_of_any_shape_fails_the_run() {
    let run = error(r#""bad request""#);
    assert_eq!((run.status, run.reason.as_str()), (Status::Failed, "bad request"));
}

#[test]
fn version_2_can_be_aborted() {
    assert_eq!(error(r#"{"type":"aborted","message":"Aborted"}"#).status, Status::Cancelled);
}

#[test]
fn version_2_has_the_calls_id_and_exit_elsewhere() {
    let call = r#"{"type":"tool_use","part":{"tool":"bash","id":"c1","state":{"status":"completed","metadata":{"metadata":{"exit":3}}}}}"#;
    let activities = follow(Format::Opencode, call, None);
    let kind = &activities.iter().find(|it| it.kind.tag() == "tool_end").unwrap().kind;
    assert!(
        matches!(kind, ActivityKind::ToolEnd { id, is_error: true, .. } if id == "c1"),
        "{kind:?}"
    );
}

#[test]
fn reasoning_that_the_total_shows_to_be_inside_output_counts_once() {
    let tokens = r#""stop","tokens":{"total":15,"input":10,"output":5,"reasoning":3}"#;
    assert_eq!(run_of(&[START, &STOP.replace(r#""stop""#, tokens)]).usage.output, Some(5));
}

#[test]
fn tokens_that_cannot_be_read_get_a_warning() {
    let tokens = r#""stop","tokens":{"input":"10","output":5}"#;
    assert_warns(&run_of(&[START, &STOP.replace(r#""stop""#, tokens)]), "could not be read");
}

#[test]
fn a_step_of_zeros_gets_a_warning() {
    assert_warns(&recorded("no-usage"), "no tokens");
}

#[test]
fn an_unfinished_step_gets_a_warning() {
    assert_warns(&recorded("abort"), "leave out its tokens");
}

#[test]
fn a_sub_agent_gets_a_warning_that_names_its_model() {
    assert_warns(&recorded("subagent"), "sub-agent on demo-1");
}

#[test]
fn a_compaction_after_the_answer_gets_a_warning() {
    assert_warns(&recorded("compaction"), "afterthought");
}

#[test]
fn a_second_start_of_one_message_is_a_retry() {
    let activities = follow(Format::Opencode, file("retry"), None);
    let is_retry = |activity: &&Activity| matches!(activity.kind, ActivityKind::Retry { .. });
    assert_eq!(activities.iter().filter(is_retry).count(), 1);
}

#[test]
fn a_call_has_the_times_at_which_it_ran() {
    let activities = follow(Format::Opencode, file("cache-write"), None);
    let is_call = |activity: &&Activity| activity.kind.tag().starts_with("tool_");
    let times: Vec<_> = activities.iter().filter(is_call).map(|activity| activity.time).collect();
    let at = |millis| Some(UNIX_EPOCH + Duration::from_millis(millis));
    assert_eq!(times, [at(1_798_279_632_594), at(1_798_279_632_761)]);
}

#[test]
fn a_log_of_more_runs_than_can_be_open_keeps_every_verdict() {
    let later = (0..9000).flat_map(|id| [of_session(id, START), of_session(id, STOP)]);
    let log: String = [of_session("killed", START)].into_iter().chain(later).collect();
    let statuses = statuses(&follow(Format::Opencode, log, None));
    assert_eq!(statuses.iter().filter(|status| **status == Status::Succeeded).count(), 9000);
}

#[test]
fn a_timeout_spares_a_run_that_another_has_followed() {
    let mut follower = Follower::new(Format::Opencode);
    let log =
        of_session(1, START) + &of_session(1, STOP) + &of_session(2, START) + &of_session(2, STOP);
    follower.feed(Pipe::Stdout, log.as_bytes()).unwrap();
    take_activities(&mut follower);
    follower.stop(Stop::Timeout);
    follower.finish(None).unwrap();
    assert_eq!(statuses(&take_activities(&mut follower)), [Status::Succeeded, Status::TimedOut]);
}
