//! Law 3: a log cut before its final ending never succeeds.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use guestwire_codecs::{Item, ItemKind};
use guestwire_host::{Activity, ActivityKind, Tracker};
use guestwire_protocol::Format;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Followed, Log};
use crate::{for_each_format, for_each_recording, one_of};

/// The lines at which a run of this recording can become a success, from `endings.tsv`.
fn endings(log: &Log) -> &'static [u64] {
    static TABLE: LazyLock<HashMap<String, Vec<u64>>> = LazyLock::new(|| {
        let table =
            String::from_utf8(guestwire_fixtures::recording("endings.tsv").unwrap().bytes).unwrap();
        let rows = table.lines().skip(1).map(|row| row.split_once('\t').unwrap());
        let numbers = |lines: &str| lines.split(',').map(|line| line.parse().unwrap()).collect();
        rows.map(|(file, lines)| (file.to_owned(), numbers(lines))).collect()
    });
    TABLE.get(&log.name).map_or(&[], Vec::as_slice)
}

/// A good exit must not make up for an ending, unless it is the only ending that a run can have.
fn exit_of(log: &Log) -> Option<i32> {
    use Format::{AgentskitEvents, AgentskitSse, AgentskitSteps, Compose};
    let ends_by_exit =
        matches!(log.format, Compose | AgentskitSteps | AgentskitEvents | AgentskitSse);
    (!ends_by_exit).then_some(0)
}

fn successes(followed: &Followed) -> usize {
    followed.runs.iter().filter(|run| run.is_success()).count()
}

#[test]
fn a_run_becomes_a_success_only_at_an_ending() {
    for_each_recording(|log| {
        let (mut tracker, mut ends) = (Tracker::new(log.format), Vec::new());
        let (mut before, mut early) = (0, Vec::new());
        for item in log.items() {
            ends.extend(
                tracker.push(&item).filter(|it| matches!(it.kind, ActivityKind::RunEnd(_))),
            );
            let now = successes(&Followed::of_tracker(tracker.clone(), ends.clone(), exit_of(log)));
            if now > std::mem::replace(&mut before, now) && !endings(log).contains(&item.line) {
                early.push(item.line);
            }
        }
        (!early.is_empty()).then(|| format!("it succeeds if it is cut after the lines {early:?}"))
    });
}

/// Anywhere, or just after a record. Endings are few and come last, so half the cuts are there.
fn cut_log(logs: Vec<Log>) -> Option<impl Strategy<Value = (Log, Log)>> {
    let cut = |(log, kind, place): (Log, u8, Index)| {
        let mut ends: Vec<_> =
            log.items().map(|item| (item.offset + item.length) as usize).collect();
        let cut = match kind {
            0 => log.cut(place.index(log.bytes.len())),
            1 => log.cut_after_record(place),
            _ => log.cut(*place.get(&ends.split_off(ends.len().saturating_sub(4)))),
        };
        (log, cut)
    };
    Some((one_of(logs)?, 0..4_u8, any::<Index>()).prop_map(cut))
}

#[test]
fn each_success_of_a_cut_log_has_its_ending_whole() {
    for_each_format(32, cut_log, |(whole, cut)| {
        let is_ending = |item: &Item<_>| {
            endings(&whole).contains(&item.line) && !matches!(item.kind, ItemKind::Fault(_))
        };
        let whole_endings = cut.items().filter(is_ending).count();
        prop_assert!(successes(&cut.follow(exit_of(&cut))) <= whole_endings);
        Ok(())
    });
}

/// The calls of the last run that have no result. A sub-agent's can outlast the run.
fn open_calls(activities: &[Activity]) -> usize {
    let last_run = activities.iter().filter_map(|activity| activity.run).max();
    let mut open = HashSet::new();
    for activity in activities.iter().filter(|activity| activity.run == last_run) {
        match &activity.kind {
            ActivityKind::ToolStart { id, parent: None, .. } => _ = open.insert(id),
            ActivityKind::ToolEnd { id, .. } => _ = open.remove(id),
            _ => {}
        }
    }
    open.len()
}

/// This also holds where only the end of the input is final.
#[test]
fn a_log_cut_in_a_tool_call_does_not_succeed() {
    for_each_format(32, cut_log, |(whole, cut)| {
        let cut = cut.follow(None);
        if open_calls(&cut.activities) > 0 && cut.runs.last().unwrap().is_success() {
            prop_assert!(open_calls(&whole.follow(None).activities) > 0);
        }
        Ok(())
    });
}
