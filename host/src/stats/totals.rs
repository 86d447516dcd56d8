//! The totals of any number of logs, with copied history once.

use std::collections::HashMap;
use std::sync::Arc;

use super::copies::Copies;
use super::fact::{Fact, FactKind, Keys};
use super::query::Timing;
use super::report::Report;
use super::sums::Sums;
use super::threads::Threads;
use crate::recent::KeySet;

/// The totals of some logs under one query. Each comes from a [`Tally`](crate::stats::Tally).
///
/// What a later log can change is kept until the report: each run and call of a saved session, and
/// each total of a Codex thread. Of the rest it keeps the sums, each session's id, and durations if
/// it groups by tool.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    groups: HashMap<Keys, Sums>,
    total: Sums,
    undated_runs: u64,
    pub(super) copies: Copies,
    pub(super) threads: Threads,
    pub(super) saved_sessions: KeySet,
    pub(super) streamed_sessions: KeySet,
}

impl Stats {
    /// Adds the totals of other logs, which must come from the same query.
    pub fn merge(&mut self, other: Self) {
        for (keys, sums) in other.groups {
            self.groups.entry(keys).or_default().merge(sums);
        }
        self.total.merge(other.total);
        self.undated_runs += other.undated_runs;
        self.copies.merge(other.copies);
        self.threads.merge(other.threads);
        self.saved_sessions.extend(other.saved_sessions);
        self.streamed_sessions.extend(other.streamed_sessions);
    }

    /// The totals, once every log is in.
    pub fn into_report(mut self) -> Report {
        let copies = std::mem::take(&mut self.copies);
        self.count(copies.facts());
        for fact in std::mem::take(&mut self.threads).into_facts() {
            self.count([&fact]);
        }
        let groups = self.groups.into_iter().map(|(keys, sums)| sums.into_group(keys.to_vec()));
        let mut groups: Vec<_> = groups.collect();
        groups.sort_unstable_by(|a, b| a.keys.cmp(&b.keys));
        let doubled = self.saved_sessions.intersection(&self.streamed_sessions);
        Report {
            groups,
            total: self.total.into_group(Vec::new()),
            undated_runs: self.undated_runs,
            doubled_sessions: doubled.count() as u64,
        }
    }

    pub(super) fn count<'a>(&mut self, facts: impl IntoIterator<Item = &'a Fact>) {
        // Facts that follow one another mostly share their keys, which then need no hashing.
        let mut latest: Option<(&Keys, &mut Sums)> = None;
        for Fact { timing, keys, kind } in facts {
            if *timing != Timing::Within {
                let is_run = matches!(kind, FactKind::Run { .. });
                self.undated_runs += u64::from(*timing == Timing::Undated && is_run);
                continue;
            }
            self.total.add(kind);
            let groups = match kind {
                FactKind::Run { tool_groups, .. } if !tool_groups.is_empty() => tool_groups,
                _ => std::slice::from_ref(keys),
            };
            for keys in groups {
                let sums = match latest {
                    Some((same, sums)) if Arc::ptr_eq(same, keys) => sums,
                    _ => self.groups.entry(Arc::clone(keys)).or_default(),
                };
                sums.add(kind);
                latest = Some((keys, sums));
            }
        }
    }
}
