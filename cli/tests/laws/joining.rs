//! Law 1: two logs of different formats, joined, give the runs of both.

use guestwire_host::{Activity, ActivityKind, Follower, Status};
use guestwire_protocol::Format;
use proptest::prelude::*;

use crate::log::{Log, guest_formats, tokens};
use crate::{for_each_format, one_of};

fn is_work(activity: &Activity) -> bool {
    use ActivityKind::{Prompt, Reasoning, StepStart, Text, ToolStart};
    matches!(
        activity.kind,
        Prompt { .. } | Reasoning { .. } | StepStart { .. } | Text { .. } | ToolStart { .. }
    )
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
