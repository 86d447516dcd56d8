//! The rules of outcomes, one clause a case.

mod pi;

use guestwire_host::Status::{self, Cancelled, Failed, Incomplete, Succeeded, TimedOut};
use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::Format;
use guestwire_host::protocol::thyme::Setting;
use guestwire_host::{Exit, Pipe, Stop, Tracker};

use crate::wire::{END, SETTLED, START, agentctl, assistant, event, result, sse};
use crate::{outcomes, track};

#[track_caller]
fn check(format: Format, parts: &[&str], exit: Option<i32>, expected: &[Status]) {
    let (activities, last) = track(Tracker::new(format), parts.concat(), exit);
    let mut ends = activities.clone();
    ends.sort_by_key(|activity| activity.run);
    let runs = outcomes(&ends);
    assert_eq!(runs.iter().map(|run| run.status).collect::<Vec<_>>(), expected, "{runs:#?}");
    assert_eq!(Some(&last.status), expected.last());
}

/// A record that lost its closing brace.
fn torn(record: &str) -> String {
    format!("{}\n", record.trim_end().strip_suffix('}').unwrap())
}

#[test]
fn input_with_no_run_is_incomplete_or_failed_by_its_exit() {
    for &format in Format::ALL {
        check(format, &["warming up\n"], None, &[Incomplete]);
        check(format, &[], Some(3), &[Failed]);
        check(format, &[], Some(0), &[if format == Format::Thyme { Failed } else { Incomplete }]);
    }
}

#[test]
fn an_ending_that_cannot_be_read_is_never_a_success() {
    let (stop, calling) = (&assistant("stop"), &assistant("toolUse"));
    check(
        Format::Pi,
        &[START, calling, &torn(&assistant("error")), END, SETTLED],
        Some(0),
        &[Incomplete],
    );
    check(
        Format::Pi,
        &[START, &stop.replace("\"stop\"", "7"), END, SETTLED],
        Some(0),
        &[Incomplete],
    );
    check(
        Format::Pi,
        &[START, calling, "{\"type\":\"message_end\",\"message\":5}\n", END],
        Some(0),
        &[Incomplete],
    );
    check(Format::Pi, &[START, stop, &torn(END), SETTLED], Some(0), &[Incomplete]);
    check(
        Format::Alineo,
        &[&sse(&[START, stop, &torn(END), "[DONE]"].concat())],
        None,
        &[Incomplete],
    );
    check(Format::Alineo, &[&sse("{\"error\":\"pi exi\n[DONE]")], None, &[Incomplete]);
    check(Format::Agentctl, &[&agentctl("session.ended", "\"text\"")], Some(0), &[Incomplete]);
    check(
        Format::Agentctl,
        &[&agentctl("session.ended", r#"{"reason":5}"#)],
        Some(0),
        &[Incomplete],
    );
    check(
        Format::Agentctl,
        &[&torn(&agentctl("error", "{}")), &agentctl("session.ended", "{}")],
        Some(0),
        &[Incomplete],
    );
    let complete = &event("workflow_complete", "a", "");
    check(Format::Compose, &[complete, &torn(&result("a", "completed"))], Some(0), &[Incomplete]);
    check(Format::Compose, &[complete, &result("a", "paused")], Some(0), &[Incomplete]);
    let log = "{\"type\":\"agent-compose.runtime.log\"}\n";
    check(
        Format::Compose,
        &[log, "__AGENT_RESULT__{\"stopReason\":null}\n"],
        Some(0),
        &[Incomplete],
    );
    check(Format::Compose, &[log, "out__COMMAND_RESULT__{\"stdout\":\"ou"], Some(0), &[Incomplete]);
    check(Format::Compose, &["__COMMAND_RESULT__{\"success\":\"yes\"}\n"], Some(0), &[Incomplete]);
    check(
        Format::ComposeFrames,
        &["{\"type\":\"result\",\"stopReason\":\"eof\"}\n{\"type\":\"error\",\"mess"],
        Some(0),
        &[Incomplete],
    );
    check(Format::AgentskitFlow, &["{\"type\":\"flow:done\",\n"], Some(0), &[Incomplete]);
}

#[test]
fn an_ending_over_the_size_limit_is_incomplete() {
    let mut tracker = Tracker::new(Format::Compose);
    let input = event("workflow_complete", "a", "")
        + &result("a", "completed").replace('7', &"7".repeat(200));
    for item in Decoder::new(Format::Compose).with_max_bytes(100).decode_all(input.as_bytes()) {
        tracker.push(&item).for_each(drop);
    }
    assert_eq!(tracker.finish(Some(Exit::Code(0))).1.status, Incomplete);
}

#[test]
fn an_unknown_event_changes_nothing() {
    check(
        Format::Pi,
        &[START, &assistant("stop"), END, "{\"type\":\"turn_paused\"}\n"],
        None,
        &[Succeeded],
    );
    check(
        Format::Alineo,
        &[&sse(&[
            START,
            &assistant("stop"),
            END,
            "{\"type\":\"tool_note\",\"error\":\"x\"}\n[DONE]",
        ]
        .concat())],
        None,
        &[Succeeded],
    );
    check(
        Format::Compose,
        &[&result("a", "completed"), &event("quota_note", "b", "")],
        None,
        &[Succeeded],
    );
    check(
        Format::Agentctl,
        &[&agentctl("session.ended", "{}"), &agentctl("plan.failed", "{}")],
        None,
        &[Succeeded],
    );
    check(
        Format::Thyme,
        &["__THYME_RESULT__{\"canExec\":false}\n__THYME_WEATHER__{\n"],
        Some(0),
        &[Succeeded],
    );
}

#[test]
fn an_alineo_stream_is_judged_at_its_closing_frame() {
    let run = |lines: &[&str]| sse(&lines.concat());
    check(Format::Alineo, &[&run(&[START]), ": ping\n\n: ping\n\n"], None, &[Incomplete]);
    check(Format::Alineo, &[&run(&[START, &assistant("stop"), END])], None, &[Incomplete]);
    check(Format::Alineo, &[&run(&[&assistant("toolUse"), "[DONE]"])], None, &[Cancelled]);
    check(
        Format::Alineo,
        &[&run(&["[DONE]\n", START, "[DONE]\n", "{\"error\":\"pi exited\"}"]), ": ping\n\n"],
        None,
        &[Succeeded, Cancelled, Failed],
    );
}

#[test]
fn agentctl_follows_its_real_host() {
    let ended = |reason: &str| agentctl("session.ended", &format!(r#"{{"reason":"{reason}"}}"#));
    let (started, error) =
        (&agentctl("session.started", "{}"), &agentctl("error", r#"{"message":"boom"}"#));
    check(Format::Agentctl, &[started, error, &ended("completed")], Some(0), &[Failed]);
    check(Format::Agentctl, &[started, error, &ended("cancelled")], None, &[Cancelled]);
    check(Format::Agentctl, &[started, &ended("cancelled"), error], None, &[Failed]);
    check(Format::Agentctl, &[started, &ended("completed")], Some(1), &[Succeeded]);
    check(
        Format::Agentctl,
        &[error, started, &ended("completed"), started, &ended("ended")],
        None,
        &[Failed, Succeeded],
    );
    check(
        Format::Agentctl,
        &[&agentctl("error", "\"just text\""), &ended("completed")],
        None,
        &[Failed],
    );
    check(
        Format::Agentctl,
        &[&agentctl("session.ended", r#"{"Reason":"error"}"#)],
        None,
        &[Failed],
    );
}

#[test]
fn a_workflow_is_judged_by_its_result_and_else_by_its_terminal_event() {
    let (start, complete) =
        (|run| event("workflow_start", run, ""), |run| event("workflow_complete", run, ""));
    check(Format::Compose, &[&complete("a"), &result("a", "aborted")], Some(0), &[Cancelled]);
    check(
        Format::Compose,
        &[&result("a", "completed"), &result("a", "completed")],
        Some(0),
        &[Failed],
    );
    check(
        Format::Compose,
        &[&start("a"), &start("b"), &complete("b")],
        Some(0),
        &[Incomplete, Succeeded],
    );
    let late = event("log", "a", "");
    check(
        Format::Compose,
        &[&complete("a"), &start("b"), &late, &complete("b")],
        None,
        &[Succeeded, Succeeded],
    );
    let (_, with_stdout) =
        track(Tracker::new(Format::Compose).with_both_pipes(true), complete("a"), Some(0));
    assert_eq!(with_stdout.status, Incomplete);
}

#[test]
fn an_events_file_needs_no_result_even_from_a_process() {
    let tracker = Tracker::new(Format::ComposeEvents).with_both_pipes(true);
    let complete = r#"{"type":"workflow_complete","runId":"a"}"#;
    assert_eq!(track(tracker, complete, Some(0)).1.status, Succeeded);
}

#[test]
fn a_log_that_merges_two_pipes_gives_one_entry_a_run_in_any_order() {
    let events = |run| event("workflow_start", run, "") + &event("workflow_complete", run, "");
    let (a, b) = (&events("a"), &events("b"));
    let (a_done, b_done) = (&result("a", "completed"), &result("b", "completed"));
    check(Format::Compose, &[a, b, a_done, b_done], Some(0), &[Succeeded, Succeeded]);
    check(Format::Compose, &[a_done, b_done, a, b], Some(0), &[Succeeded, Succeeded]);
    let error = &event("workflow_error", "a", "");
    let (activities, _) = track(
        Tracker::new(Format::Compose),
        [a_done, b_done, error].map(|it| &**it).concat(),
        None,
    );
    let contradicted = outcomes(&activities).into_iter().find(|run| run.id.as_deref() == Some("a"));
    assert!(contradicted.unwrap().warnings[0].message.contains("but the terminal event a failure"));
    // A run that is resumed, or whose result contradicts its event, is not passed over.
    check(Format::Compose, &[a, b, a], None, &[Succeeded; 3]);
    check(Format::Compose, &[a, b, &result("a", "failed")], None, &[Failed, Succeeded]);
}

#[test]
fn a_workflows_result_decides_over_a_command_that_failed_inside_it() {
    let input = "__COMMAND_RESULT__{\"success\":false}\n".to_owned() + &result("a", "completed");
    let (_, last) = track(Tracker::new(Format::Compose), input, Some(0));
    assert_eq!((last.status, last.warnings.len()), (Succeeded, 1));
}

#[test]
fn an_ill_typed_field_that_decides_the_ending_is_never_a_success() {
    let complete = event("workflow_complete", "a", r#","status":7"#);
    check(Format::Compose, &[&complete], Some(0), &[Incomplete]);
    let retry = END.replace("false", "\"yes\"");
    check(Format::Pi, &[START, &assistant("stop"), &retry], Some(0), &[Incomplete]);
    check(Format::Pi, &[START, &END.replace("[]", "7")], Some(0), &[Incomplete]);
}

#[test]
fn thymes_callbacks_begin_a_run_in_a_log_but_not_within_one_process() {
    let skip = "__THYME_RESULT__{\"canExec\":false}\n";
    let parts = [skip, "__THYME_CALLBACKS__[]\n", skip];
    check(Format::Thyme, &parts, None, &[Succeeded, Succeeded]);
    let process = Tracker::new(Format::Thyme).with_both_pipes(true);
    assert_eq!(outcomes(&track(process, parts.concat(), Some(0)).0).len(), 1);
}

#[test]
fn other_compose_guests_are_judged_by_their_last_result_or_their_exit() {
    let log = "{\"type\":\"agent-compose.runtime.log\"}\n";
    check(Format::Compose, &[log], Some(0), &[Succeeded]);
    check(Format::Compose, &[log], Some(2), &[Failed]);
    check(Format::Compose, &[log], None, &[Incomplete]);
    check(Format::Compose, &["__AGENT_RESULT__{\"stopReason\":\"error\"}\n"], Some(0), &[Failed]);
    check(
        Format::Compose,
        &["__COMMAND_RESULT__{\"success\":false,\"cancelled\":true}\n"],
        Some(0),
        &[Cancelled],
    );
    for (case, status) in [
        ("codex-turns", Succeeded),
        ("claude-cancel", Cancelled),
        ("command", Failed),
        ("bad-input", Failed),
    ] {
        let frames =
            String::from_utf8(crate::recording(&format!("compose-frames/{case}.out.jsonl")))
                .unwrap();
        check(Format::ComposeFrames, &[&frames], Some(0), &[status]);
    }
}

#[test]
fn thyme_needs_exit_zero_a_valid_result_and_valid_storage() {
    let skip = "__THYME_RESULT__{\"canExec\":false}\n";
    check(Format::Thyme, &[skip], Some(1), &[Failed]);
    check(Format::Thyme, &[skip, "__THYME_RESULT__undefined\n"], Some(0), &[Failed]);
    check(Format::Thyme, &["__THYME_RESULT__undefined\n", skip], Some(0), &[Succeeded]);
    check(Format::Thyme, &["__THYME_RESULT__{\"canExec\":1}\n"], Some(0), &[Failed]);
    check(
        Format::Thyme,
        &["__THYME_RESULT__{\"canExec\":true,\"calls\":[{\"to\":\"0xZ\",\"data\":\"0x\"}]}\n"],
        Some(0),
        &[Failed],
    );
    for storage in ["[]", "{\"a\":{\"constructor\":1}}", "{\"a\":-0}", "{"] {
        check(Format::Thyme, &[skip, "__THYME_STORAGE__", storage, "\n"], Some(0), &[Failed]);
    }
    let callback = || Tracker::new(Format::Thyme).with_options([Setting::Callback]);
    assert_eq!(track(callback(), "", Some(0)).1.status, Succeeded);
    let mut with_file = callback();
    with_file.set_option(Setting::StorageFile(r#"{"prototype":1}"#.into()));
    assert_eq!(
        track(with_file, "", Some(0)).1.reason,
        "the storage is invalid: forbidden key at $.prototype"
    );
}

#[test]
fn a_result_on_thymes_stderr_is_plain_text() {
    let mut tracker = Tracker::new(Format::Thyme);
    for item in Decoder::new(Format::Thyme).decode_all(b"__THYME_RESULT__{\"canExec\":false}\n") {
        tracker.push_from(Pipe::Stderr, &item).for_each(drop);
    }
    let (_, last) = tracker.finish(Some(Exit::Code(0)));
    assert_eq!(
        (last.status, last.stderr.head()),
        (Failed, "__THYME_RESULT__{\"canExec\":false}\n")
    );
}

#[test]
fn events_that_the_devtools_repeat_after_a_reconnection_count_once() {
    let whole = String::from_utf8(crate::recording("agentskit/agent-delegate.sse")).unwrap();
    let cut = &whole[..whole.find(r#"data: {"type":"agent-event","seq":9"#).unwrap()];
    let reconnected = format!("{cut}{}", whole.replace(r#""since":"2026"#, r#""since":"2027"#));
    let [alone, resumed] = [&whole, &reconnected]
        .map(|log| crate::outcome_table::only_run(Format::AgentskitSse, log, Some(0)));
    assert_eq!((resumed.tool_calls, resumed.usage), (alone.tool_calls, alone.usage));
    assert!(resumed.is_success());
}

#[test]
fn agentskit_fails_only_on_a_fatal_error_or_a_failed_step() {
    let events = |kinds: &[&str]| {
        kinds
            .iter()
            .map(|kind| format!("{{\"timestamp\":\"\",\"type\":\"{kind}\",\"name\":\"n\"}}\n"))
            .collect::<String>()
    };
    let check_events =
        |kinds, status| check(Format::AgentskitEvents, &[&events(kinds)], Some(0), &[status]);
    check_events(&["llm:start", "error", "llm:end"], Failed);
    check_events(&["llm:start", "llm:end", "error"], Succeeded);
    check_events(&["llm:start", "tool:start", "error", "tool:end", "llm:end"], Succeeded);
    check_events(
        &[
            "tool:start",
            "agent:delegate:start",
            "llm:start",
            "error",
            "llm:end",
            "error",
            "tool:end",
        ],
        Succeeded,
    );
    check_events(&["llm:start", "run-aborted"], Cancelled);
    for (case, status) in [
        ("durable-retry", Succeeded),
        ("durable-failure", Failed),
        ("durable-torn", Incomplete),
        ("durable-torn-resumed", Succeeded),
    ] {
        let steps =
            String::from_utf8(crate::recording(&format!("agentskit/{case}.steps.jsonl"))).unwrap();
        check(Format::AgentskitSteps, &[&steps], Some(0), &[status]);
    }
}

#[test]
fn the_hosts_stop_decides_unless_the_ending_came_first() {
    let stopped = |before: &str, stop, after: &str| {
        let mut tracker = Tracker::new(Format::Compose);
        Decoder::new(Format::Compose)
            .decode_all(before.as_bytes())
            .for_each(|item| tracker.push(&item).for_each(drop));
        tracker.stop(stop);
        track(tracker, after, Some(143)).1.status
    };
    assert_eq!(stopped("", Stop::Cancel, ""), Cancelled);
    assert_eq!(stopped("", Stop::Timeout, &result("a", "aborted")), TimedOut);
    assert_eq!(stopped(&result("a", "completed"), Stop::IdleTimeout, ""), Succeeded);
    assert_eq!(stopped(&event("workflow_complete", "a", ""), Stop::Timeout, ""), Succeeded);
    assert_eq!(
        stopped(&result("a", "completed"), Stop::Cancel, &event("workflow_start", "b", "")),
        Cancelled
    );
}

#[test]
fn a_frame_numbered_0_after_an_ending_is_another_process() {
    let error = |seq| format!("{{\"v\":1,\"seq\":{seq},\"type\":\"error\",\"message\":\"no\"}}\n");
    check(Format::ComposeFrames, &[&error(0), &error(1)], None, &[Failed]);
    check(Format::ComposeFrames, &[&error(0), &error(0)], None, &[Failed, Failed]);
}
