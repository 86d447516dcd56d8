use std::time::UNIX_EPOCH;

use guestwire_host::export::ToAgentctl;
use guestwire_host::{RunId, Status, StepId, StepKind};

use super::*;

fn translate(format: Format, activities: &[Activity]) -> String {
    let mut adapter = ToAgentctl::new(format);
    activities.iter().map(|activity| adapter.push(activity, UNIX_EPOCH)).collect()
}

/// What must survive of each run, in the order of their starts.
fn facts(activities: &[Activity]) -> Vec<(Option<RunId>, Status, [u64; 4])> {
    let of_run = |activity: &Activity| {
        let ActivityKind::RunEnd(run) = &activity.kind else { return None };
        let status = match run.status {
            Status::Incomplete | Status::TimedOut => Status::Failed,
            status => status,
        };
        let counts = [run.tool_calls, run.tool_errors, run.usage.input, run.usage.output];
        Some((activity.run, status, counts.map(Option::unwrap_or_default)))
    };
    let mut facts: Vec<_> = activities.iter().filter_map(of_run).collect();
    facts.sort_by_key(|run| run.0);
    facts
}

#[track_caller]
fn assert_same_runs(name: &str, format: Format, input: &[u8]) {
    let before = follow(format, input);
    let translated = translate(format, &before);
    // A saved session that has no prompt has no run.
    if facts(&before).is_empty() {
        return assert_eq!(translated, "", "{name}");
    }
    let after = follow(Format::Agentctl, translated.as_bytes());
    // Tokens that are spent outside a run have no session.
    let has_stray_tokens =
        before.iter().any(|event| event.run.is_none() && event.kind.tag() == "usage");
    let compared = if has_stray_tokens { 2 } else { 4 };
    let kept = |runs: &[Activity]| -> Vec<_> {
        facts(runs).into_iter().map(|run| (run.1, run.2[..compared].to_vec())).collect()
    };
    assert_eq!(kept(&after), kept(&before), "{name}");
}

/// The lines of one run that does this much.
fn lines_of(kinds: impl IntoIterator<Item = (Option<StepId>, ActivityKind)>) -> Vec<String> {
    let start = (None, ActivityKind::run_start());
    let end = (None, ActivityKind::run_end(Outcome::new(Status::Succeeded, "done")));
    let in_step = |(step, kind)| {
        let mut activity = Activity::new(kind);
        activity.step = step;
        activity
    };
    let activities: Vec<_> = [start].into_iter().chain(kinds).chain([end]).map(in_step).collect();
    translate(Format::Gemini, &activities).lines().map(String::from).collect()
}

#[test]
fn every_run_is_a_session_with_the_same_verdict_calls_and_tokens() {
    each_stream(assert_same_runs);
}

#[test]
fn runs_that_overlap_keep_their_own() {
    let logs = ["tools", "overflow", "permission-refused"];
    let logs = logs.map(|case| recorded(&format!("opencode/{case}-1.19.5.jsonl")));
    let line = |index| {
        logs.iter().filter_map(move |log| log.split_inclusive(|byte| *byte == b'\n').nth(index))
    };
    let interleaved: Vec<_> = (0..40).flat_map(line).collect();
    assert_same_runs("interleaved", Format::Opencode, &interleaved.concat());
}

#[test]
fn pieces_make_one_message_without_a_sub_agents_words() {
    let helper = StepId::new(1);
    let lines = lines_of([
        (None, ActivityKind::step_start(helper, StepKind::Agent, "helper")),
        (None, ActivityKind::text(1, "Nine ")),
        (Some(helper), ActivityKind::text(2, "Counting.")),
        (None, ActivityKind::text(1, "bolts.")),
    ]);
    assert_eq!(lines.len(), 3);
    assert_eq!(parse(&lines[1])["data"], json!({"text": "Nine bolts.", "role": "assistant"}));
}

#[test]
fn an_error_that_the_run_overcame_is_a_warning() {
    let lines = lines_of([(None, ActivityKind::error("429"))]);
    assert_eq!(parse(&lines[1])["type"], "warning");
}

#[test]
fn no_line_is_longer_than_the_host_reads() {
    let long = "\0".repeat(300_000);
    let call = ActivityKind::tool_start(&*long, &*long, Some(json!({"content": long}).into()));
    let lines = lines_of([(None, ActivityKind::text(1, &*long)), (None, call)]);
    assert_eq!(lines.len(), 4);
    assert!(lines.iter().all(|line| line.len() < 1 << 20));
}
