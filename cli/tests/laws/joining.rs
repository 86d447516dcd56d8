//! Law 1: if the second of two logs opens with its own start, the two joined give the runs of both.

use guestwire_host::{Activity, ActivityKind, Status};
use guestwire_protocol::Format;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Log, guest_formats, json_of};
use crate::{for_each_format, one_of};

/// Whether the first record is one that only a new run, or a new process, writes.
fn opens_with_start(log: &Log) -> bool {
    let first = log.items().find_map(|item| json_of(&item)).unwrap();
    match first["type"].as_str().unwrap_or_default() {
        "agent_start" | "session" | "session.started" | "workflow_start" | "started" => true,
        "flow:start" | "hello" | "thread.started" | "session_meta" | "init" => true,
        "system" => first["subtype"] == "init",
        "response" => first["command"] == "prompt",
        "" => first["projectHash"].is_string(),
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
    let tested = for_each_format(32, strategy, |(first, killed, second)| {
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
