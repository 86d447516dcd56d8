//! [`Law::Cutting`].

use std::collections::HashSet;

use guestwire_codecs::{Control, ItemKind};
use guestwire_host::{Activity, ActivityKind, Exit, Tracker};

use super::log::{Followed, Log};
use super::recording::Recording;
use super::report::Law;
use super::trial::Trial;

pub fn check(trial: &mut Trial<'_>) {
    for (recording, log) in trial.recordings.iter().zip(trial.logs.clone()) {
        cut_after_each_item(trial, recording, &log);
    }
    for _ in 0..trial.effort() {
        let index = trial.rng.usize(..trial.logs.len());
        cut_anywhere(trial, &trial.recordings[index], &trial.logs[index].clone());
    }
}

fn endings(recording: &Recording, log: &Log) -> Vec<u64> {
    let last = || {
        let can_end = |kind: &ItemKind<_>| {
            matches!(kind, ItemKind::Record(_) | ItemKind::Control(Control::Done))
        };
        log.items().filter(|item| can_end(&item.kind)).last().map(|item| item.line)
    };
    recording.endings.clone().unwrap_or_else(|| last().into_iter().collect())
}

/// A good exit must not make up for an ending, unless it is the only ending that a run can have.
fn exit_of(recording: &Recording) -> Option<Exit> {
    (!recording.ends_by_exit).then_some(Exit::Code(0))
}

fn cut_after_each_item(trial: &mut Trial<'_>, recording: &Recording, log: &Log) {
    let (mut tracker, mut run_ends) = (Tracker::new(log.format), Vec::new());
    let (endings, mut before) = (endings(recording, log), 0);
    for item in log.items() {
        run_ends
            .extend(tracker.push(&item).filter(|it| matches!(it.kind, ActivityKind::RunEnd(_))));
        let now =
            Followed::of_tracker(tracker.clone(), run_ends.clone(), exit_of(recording)).successes();
        let is_early = now > std::mem::replace(&mut before, now) && !endings.contains(&item.line);
        let problem =
            is_early.then(|| format!("a run succeeds at line {}, which is no ending", item.line));
        trial.judge(Law::Cutting, &log.cut((item.offset + item.length) as usize), problem);
    }
}

/// Endings are few and come last, so half the cuts are near the end.
fn cut_anywhere(trial: &mut Trial<'_>, recording: &Recording, log: &Log) {
    let first = if trial.rng.bool() { 0 } else { log.bytes.len().saturating_sub(400) };
    let cut = log.cut(trial.rng.usize(first..log.bytes.len()));
    let endings = endings(recording, log);
    let read = cut.items().filter(|item| !matches!(item.kind, ItemKind::Fault(_)));
    let whole_endings = read.filter(|item| endings.contains(&item.line)).count();
    let followed = cut.follow(exit_of(recording));
    let problem = if followed.successes() > whole_endings {
        Some("a run succeeds whose ending is not whole")
    } else if followed.runs.last().is_some_and(|run| run.is_success())
        && has_open_call(&followed.activities)
        && !has_open_call(&log.follow(None).activities)
    {
        Some("a run succeeds that is cut in a tool call")
    } else {
        None
    };
    trial.judge(Law::Cutting, &cut, problem.map(Into::into));
}

/// Whether a call of the last run has no result. A sub-agent's calls do not count, since they can
/// outlast the run.
fn has_open_call(activities: &[Activity]) -> bool {
    let last_run = activities.iter().filter_map(|activity| activity.run).max();
    let mut open = HashSet::new();
    for activity in activities.iter().filter(|activity| activity.run == last_run) {
        match &activity.kind {
            ActivityKind::ToolStart { id, parent: None, .. } => _ = open.insert(id),
            ActivityKind::ToolEnd { id, .. } => _ = open.remove(id),
            _ => {}
        }
    }
    !open.is_empty()
}
