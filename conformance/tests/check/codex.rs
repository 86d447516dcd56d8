//! Codex: the order of its records.

use guestwire_conformance::check::Rule::*;
use guestwire_protocol::Format::{Codex, CodexSession};

use crate::check;

const THREAD: &str = "{'type':'thread.started','thread_id':'t1'}";
const TURN: &str = "{'type':'turn.started'}";
const COMPLETED: &str = "{'type':'turn.completed'}";

const HEADER: &str = "{'type':'session_meta','payload':{'id':'t1'}}";
const TASK_STARTED: &str = "{'type':'event_msg','payload':{'type':'task_started'}}";
const TASK_COMPLETE: &str = "{'type':'event_msg','payload':{'type':'task_complete'}}";

fn item(event: &str, kind: &str) -> String {
    format!("{{'type':'item.{event}','item':{{'id':'item_0','type':'{kind}'}}}}")
}

#[test]
fn a_warning_can_precede_the_turn() {
    check(Codex, &[THREAD, &item("completed", "error"), TURN, COMPLETED], &[]);
}

#[test]
fn no_other_item_can_precede_the_turn() {
    check(Codex, &[THREAD, &item("completed", "file_change"), COMPLETED], &[OutOfOrder]);
}

#[test]
fn a_turn_needs_a_thread() {
    check(Codex, &[TURN, COMPLETED], &[OutOfOrder]);
}

#[test]
fn a_turn_can_start_twice_but_ends_once() {
    check(Codex, &[THREAD, TURN, TURN, COMPLETED, COMPLETED], &[EndWithoutStart]);
}

#[test]
fn an_update_needs_an_open_item() {
    check(Codex, &[THREAD, TURN, &item("updated", "error"), COMPLETED], &[OutOfOrder]);
}

#[test]
fn a_command_has_a_start() {
    let end = item("completed", "command_execution");
    check(Codex, &[THREAD, TURN, &end, COMPLETED], &[StartNotSeen]);
}

#[test]
fn a_turn_without_an_ending_stops_early() {
    check(Codex, &[THREAD, TURN, "{'type':'error','message':'no'}"], &[StopsEarly]);
}

#[test]
fn a_rollout_opens_with_its_header() {
    check(CodexSession, &[TASK_STARTED, TASK_COMPLETE], &[OutOfOrder]);
}

#[test]
fn a_saved_turn_has_a_start() {
    check(CodexSession, &[HEADER, TASK_COMPLETE], &[EndWithoutStart]);
}

#[test]
fn a_saved_output_has_a_call() {
    let output =
        "{'type':'response_item','payload':{'type':'function_call_output','call_id':'c1'}}";
    check(CodexSession, &[HEADER, TASK_STARTED, output, TASK_COMPLETE], &[StartNotSeen]);
}
