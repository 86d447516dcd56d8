//! Law 1: if the second of two logs opens with its own start, the two joined give the runs of both.

use guestwire_host::{Activity, ActivityKind, Follower, Status};
use guestwire_protocol::Format;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Log, guest_formats, json_of, tokens};
use crate::{for_each_format, for_some_formats, one_of};

/// Whether the first record is one that only a new run, or a new process, writes.
fn opens_with_start(log: &Log) -> bool {
    let first = log.items().find_map(|item| json_of(&item)).unwrap();
    match first["type"].as_str().unwrap_or_default() {
        "agent_start" | "session" | "session.started" | "workflow_start" | "started" => true,
        "flow:start" | "hello" | "thread.started" | "session_meta" | "init" | "run_start" => true,
        "system" => first["subtype"] == "init",
        "response" => first["command"] == "prompt",
        "" => first["projectHash"].is_string() || log.bytes.starts_with(b"[session.started]"),
        _ => false,
    }
}

/// In these, only another id tells of another run.
const STARTED_BY_ID: &[Format] = &[Format::AgentskitSteps, Format::ClaudeSession, Format::Opencode];

/// These tell of neither.
const WITHOUT_START: &[Format] = &[Format::Thyme, Format::AgentskitEvents];

fn runs(log: &Log) -> Vec<(Status, Option<u64>)> {
    log.follow(None).runs.iter().map(|run| (run.status, run.tool_calls)).collect()
}

fn is_work(activity: &Activity) -> bool {
    use ActivityKind::{Prompt, Reasoning, StepStart, Text, ToolStart};
    matches!(
        activity.kind,
        Prompt { .. } | Reasoning { .. } | StepStart { .. } | Text { .. } | ToolStart { .. }
    )
}

#[test]
fn two_logs_joined_give_the_runs_of_both() {
    let strategy = |logs: Vec<Log>| {
        let is_started_by_id = STARTED_BY_ID.contains(&logs[0].format);
        let second = logs.iter().filter_map(|log| match is_started_by_id {
            true => Some(log.of_guest("b")),
            false => opens_with_start(log).then(|| log.clone()),
        });
        let second = one_of(second.collect::<Vec<_>>())?;
        Some((one_of(logs)?, any::<Option<Index>>(), second))
    };
    let tested = for_some_formats(32, strategy, |(first, killed, second)| {
        let first = killed.map_or(first.clone(), |record| first.cut_after_record(record));
        let joined = first.joined(&second);
        // Input without a run gets an entry all the same, which a second log makes needless.
        let has_run = first.follow(None).activities.iter().any(is_work);
        let is_right = runs(&joined) == [runs(&first), runs(&second)].concat()
            || (!has_run && runs(&joined) == runs(&second));
        prop_assert!(is_right, "{:?} has {:?}", joined, runs(&joined));
        Ok(())
    });
    let untested: Vec<_> = guest_formats().filter(|format| !tested.contains(format)).collect();
    assert_eq!(untested, WITHOUT_START);
}

type Run = (Option<Format>, Status, Option<u64>);

/// What a follower that is not told the format makes of each run, and the tokens of them all.
/// Tokens that follow a run count toward the next, so only their sum is fixed.
fn detected_runs(logs: &[&Log]) -> Option<(Vec<Run>, [u64; 4])> {
    let mut runs = Vec::new();
    for log in logs {
        runs.extend(log.follow_with(Follower::detecting(), None).ok()?.runs);
    }
    let spent = tokens(runs.iter().map(|run| run.usage));
    Some((runs.iter().map(|run| (run.format, run.status, run.tool_calls)).collect(), spent))
}

/// A Thyme task shows no work. What it prints ahead of its records could be a torn part of the first log.
fn is_clean_task(log: &Log) -> bool {
    log.format == Format::Thyme && log.items().all(|item| item.record().is_some())
}

/// An agent's stream and its saved session open with records that both formats know.
fn are_twins(first: Format, second: Format) -> bool {
    use Format::{Claude, ClaudeSession, Pi, PiSession};
    matches!(
        (first, second),
        (Pi, PiSession) | (PiSession, Pi) | (Claude, ClaudeSession) | (ClaudeSession, Claude)
    )
}

#[test]
fn two_logs_of_different_formats_joined_give_the_runs_of_both() {
    // One line could be a stray one, and input without work gets an entry only while it is alone.
    let stands_alone = |log: &Log| {
        log.records().count() > 1
            && (is_clean_task(log) || log.follow(None).activities.iter().any(is_work))
            && detected_runs(&[log]).is_some()
    };
    let all: Vec<_> = guest_formats().flat_map(Log::recordings).filter(stands_alone).collect();
    let strategy = |logs: Vec<Log>| {
        let format = logs[0].format;
        let own = all.iter().filter(move |log| log.format == format);
        let others =
            all.iter().filter(move |log| log.format != format && !are_twins(format, log.format));
        Some((one_of(own.cloned())?, one_of(others.cloned())?))
    };
    for_each_format(24, strategy, |(first, second)| {
        prop_assert_eq!(
            detected_runs(&[&first.joined(&second)]),
            detected_runs(&[&first, &second])
        );
        Ok(())
    });
}
