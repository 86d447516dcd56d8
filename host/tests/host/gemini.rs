//! Gemini CLI's runs, and the ways in which its stream misleads.

use std::sync::Arc;

use guestwire_codecs::Detector;
use guestwire_host::protocol::Format;
use guestwire_host::{ActivityKind, Cause, Outcome, Status};

use crate::outcome_table::{assert_warns, check_every_row, follow, only_run};
use crate::{outcomes, recording};

fn recorded(case: &str, exit: i32) -> Arc<Outcome> {
    only_run(Format::Gemini, recording(&format!("gemini/{case}-0.72.0.jsonl")), Some(exit))
}

fn run_of(lines: &[&str]) -> Arc<Outcome> {
    only_run(Format::Gemini, lines.join("\n"), None)
}

const INIT: &str = r#"{"type":"init","session_id":"s1","model":"auto"}"#;
const TEXT: &str = r#"{"type":"message","role":"assistant","content":"Done.","delta":true}"#;
const ERROR: &str = r#"{"type":"error","severity":"error","message":"Too many turns"}"#;
const SUCCESS: &str = r#"{"type":"result","status":"success"}"#;

fn success_with(stats: &str) -> String {
    format!(r#"{{"type":"result","status":"success","stats":{stats}}}"#)
}

/// The model and the output tokens of each usage event.
fn usage_events(stats: &str) -> Vec<(Option<String>, Option<u64>)> {
    let activities = follow(Format::Gemini, success_with(stats), None).into_iter();
    let usage = activities.filter_map(|activity| match activity.kind {
        ActivityKind::Usage { usage, model, .. } => Some((model, usage.output)),
        _ => None,
    });
    usage.collect()
}

#[test]
fn every_row_of_the_table_holds() {
    check_every_row("gemini");
    check_every_row("gemini-session");
}

#[test]
fn success_after_a_loop_is_a_failure_whose_tokens_are_short() {
    let run = recorded("loop", 0);
    assert_eq!(
        (run.status, run.reason.as_str()),
        (Status::Failed, "Loop detected, stopping execution")
    );
    assert_warns(&run, "broken off");
}

#[test]
fn success_right_after_an_error_is_a_failure() {
    let run = run_of(&[INIT, ERROR, SUCCESS]);
    assert_eq!((run.status, run.reason.as_str()), (Status::Failed, "Too many turns"));
}

#[test]
fn an_error_that_more_work_follows_is_a_warning() {
    let run = run_of(&[INIT, ERROR, TEXT, SUCCESS]);
    assert_eq!(run.status, Status::Succeeded);
    assert_warns(&run, "Too many turns");
}

#[test]
fn success_right_after_another_warning_stands() {
    let warning = r#"{"type":"error","severity":"warning","message":"A hook said no"}"#;
    assert_eq!(run_of(&[INIT, TEXT, warning, SUCCESS]).status, Status::Succeeded);
}

#[test]
fn success_right_after_a_torn_error_is_incomplete() {
    assert_eq!(run_of(&[INIT, TEXT, &ERROR[..30], SUCCESS]).status, Status::Incomplete);
}

#[test]
fn an_error_is_no_ending() {
    assert_eq!(run_of(&[INIT, ERROR]).status, Status::Incomplete);
}

#[test]
fn an_unknown_status_is_no_success() {
    assert_eq!(
        run_of(&[INIT, TEXT, &SUCCESS.replace("success", "partial")]).status,
        Status::Incomplete
    );
}

#[test]
fn a_result_without_words_takes_those_of_the_last_error() {
    let run = recorded("empty-answer", 0);
    assert!(run.reason.starts_with("The model returned an empty response"), "{}", run.reason);
}

#[test]
fn the_exit_code_tells_the_status_of_an_api_error() {
    assert_eq!(recorded("api-401", 145).cause, Some(Cause::Auth));
}

#[test]
fn the_exit_code_tells_of_missing_credentials() {
    assert_eq!(recorded("no-key", 41).cause, Some(Cause::Auth));
}

#[test]
fn the_turn_limit_is_a_limit() {
    assert_eq!(recorded("max-turns", 53).cause, Some(Cause::Limit));
}

#[test]
fn the_answer_is_the_text_since_the_last_tool_result() {
    assert_eq!(recorded("tools", 0).text.as_deref(), Some("Done: some calls failed."));
}

#[test]
fn a_pair_that_is_split_over_two_pieces_is_whole() {
    let run = recorded("unicode", 0);
    assert!(run.text.as_ref().unwrap().contains("split:😀"), "{:?}", run.text);
}

#[test]
fn each_model_gets_its_share_of_the_tokens() {
    let stats = r#"{"output_tokens":5,"models":{"a":{"output_tokens":2},"b":{"output_tokens":3}}}"#;
    assert_eq!(usage_events(stats), [(Some("a".into()), Some(2)), (Some("b".into()), Some(3))]);
}

#[test]
fn shares_that_do_not_add_up_give_way_to_the_whole() {
    let stats = r#"{"output_tokens":9,"models":{"a":{"output_tokens":2},"b":{"output_tokens":3}}}"#;
    assert_eq!(usage_events(stats), [(None, Some(9))]);
}

#[test]
fn calls_that_only_the_result_counts_get_a_warning() {
    assert_warns(
        &run_of(&[INIT, TEXT, &success_with(r#"{"tool_calls":2}"#)]),
        "counts 2 tool calls",
    );
}

#[test]
fn a_run_that_lost_its_start_does_not_join_the_one_before() {
    let activities = follow(Format::Gemini, [INIT, TEXT, SUCCESS, TEXT].join("\n"), None);
    let statuses: Vec<_> = outcomes(&activities).iter().map(|run| run.status).collect();
    assert_eq!(statuses, [Status::Succeeded, Status::Incomplete]);
}

#[test]
fn a_saved_document_is_detected_however_long_its_line_is() {
    let answer = "x".repeat(2 << 20);
    let prompt = r#"{"id":"m1","type":"user","content":"Go."}"#;
    let reply = format!(r#"{{"id":"m2","type":"gemini","content":"{answer}"}}"#);
    let chat = format!(r#"{{"sessionId":"s1","projectHash":"ab","messages":[{prompt},{reply}]}}"#);
    let mut detector = Detector::new();
    detector.feed(chat.as_bytes());
    detector.finish();
    assert_eq!(detector.format(), Ok(Format::GeminiSession));
    assert_eq!(only_run(Format::GeminiSession, chat, None).text, Some(answer));
}

#[test]
fn a_saved_thought_without_words_is_no_reasoning() {
    let prompt = r#"{"id":"m1","type":"user","content":"Go."}"#;
    let reply = r#"{"id":"m2","type":"gemini","content":"Done.","thoughts":[{"subject":" "},{"subject":"Plan"}]}"#;
    let activities = follow(Format::GeminiSession, [prompt, reply].join("\n"), None);
    let thoughts = activities.iter().filter_map(|activity| match &activity.kind {
        ActivityKind::Reasoning { text, .. } => Some(text.as_str()),
        _ => None,
    });
    assert_eq!(thoughts.collect::<Vec<_>>(), ["Plan"]);
}
