//! Runs that stop early, interleave or repeat.

use guestwire_conformance::check::Rule::*;
use guestwire_protocol::Format::{self, *};

use crate::{broken, check, findings, stream};

fn agentctl(session: &str, kind: &str) -> String {
    let data = match kind {
        "session.started" => "{'threadId':'t'}",
        "session.ended" => "{'reason':'completed'}",
        _ => "{'callId':'c'}",
    };
    format!("{{'v':1,'type':'{kind}','sessionId':'{session}','data':{data}}}")
}

fn sessions(events: &[(&str, &str)]) -> String {
    let events: Vec<_> = events.iter().map(|(session, kind)| agentctl(session, kind)).collect();
    stream(Agentctl, &events.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn an_unfinished_run_is_named_by_the_line_of_its_start() {
    let log =
        sessions(&[("a", "session.started"), ("b", "session.started"), ("a", "session.ended")]);
    let found = findings(Agentctl, log);
    assert_eq!((found.len(), found[0].rule), (1, StopsEarly));
    assert!(found[0].message.contains("started on line 2"), "{}", found[0]);
}

#[test]
fn interleaved_sessions_keep_their_own_calls() {
    let kinds = ["session.started", "tool.call", "tool.result", "session.ended"];
    let [a, b] = ["a", "b"].map(|session| kinds.map(|kind| (session, kind)));
    assert_eq!(broken(Agentctl, sessions(&[&a[..2], &b, &a[2..]].concat())), []);
}

#[test]
fn a_result_does_not_end_the_call_of_another_session() {
    let log = sessions(&[
        ("a", "session.started"),
        ("a", "tool.call"),
        ("b", "session.started"),
        ("b", "tool.result"),
        ("b", "session.ended"),
        ("a", "session.ended"),
    ]);
    assert_eq!(broken(Agentctl, log), [(EndWithoutStart, 4), (CallLeftOpen, 6)]);
}

#[test]
fn a_rerun_of_a_workflow_has_its_own_endings() {
    let run = ["{'type':'workflow_start','runId':'r'}", "{'type':'workflow_complete','runId':'r'}"];
    check(ComposeEvents, &[run, run].concat(), &[]);
}

#[test]
fn a_rerun_of_a_flow_does_not_end_the_nodes_of_the_run_before() {
    let node = |kind| format!("{{'type':'node:{kind}','runId':'r','nodeId':'n'}}");
    let (start, done) = ("{'type':'flow:start','runId':'r'}", "{'type':'flow:done','runId':'r'}");
    let records = [start, &node("start"), start, &node("success"), done];
    check(AgentskitFlow, &records, &[StopsEarly, EndWithoutStart]);
}

#[test]
fn a_guest_that_follows_a_killed_one_numbers_its_frames_anew() {
    let started = "{'v':1,'seq':0,'type':'started'}";
    check(ComposeFrames, &[started, started, "{'v':1,'seq':1,'type':'error'}"], &[StopsEarly]);
}

#[test]
fn empty_input_is_an_error_unless_text_belongs_in_the_format() {
    for &format in Format::ALL {
        let holds_text = matches!(format, Compose | Thyme | AgentskitEvents | AgentskitFlow);
        let expected = if holds_text { vec![] } else { vec![(NoRecords, 1)] };
        assert_eq!(broken(format, ""), expected, "{format}");
    }
}
