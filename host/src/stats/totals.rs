//! The totals of any number of logs, with copied history once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::fact::{Fact, FactKind, Keys};
use super::query::Timing;
use super::report::Report;
use super::sums::Sums;
use crate::recent::Key;

/// The totals of some logs under one query. Each comes from a [`Tally`](crate::stats::Tally).
///
/// It keeps an entry for each run, model call and tool call of a saved session, since a later log can
/// hold a copy. Of other formats it keeps only the sums, and durations if it groups by tool.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    groups: BTreeMap<Keys, Sums>,
    total: Sums,
    undated_runs: u64,
    /// The best copy so far of each thing that can have copies.
    copies: BTreeMap<Key, Box<(Rank, Fact)>>,
}

/// Of a thing's copies, the greatest counts. No two files tie, so their order does not matter.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// A copy can have been made while the original still grew.
    pub tokens: u64,
    pub run_length: u64,
    pub file: Reverse<Arc<str>>,
}

impl Stats {
    /// Adds the totals of other logs, which must come from the same query.
    pub fn merge(&mut self, other: Self) {
        for (keys, sums) in other.groups {
            self.groups.entry(keys).or_default().merge(sums);
        }
        self.total.merge(other.total);
        self.undated_runs += other.undated_runs;
        for (identity, copy) in other.copies {
            self.offer(identity, copy);
        }
    }

    /// The totals, once every log is in.
    pub fn into_report(mut self) -> Report {
        for copy in std::mem::take(&mut self.copies).into_values() {
            self.count(&copy.1);
        }
        let groups = self.groups.into_iter().map(|(keys, sums)| sums.into_group(keys.to_vec()));
        Report {
            groups: groups.collect(),
            total: self.total.into_group(Vec::new()),
            undated_runs: self.undated_runs,
        }
    }

    pub(super) fn offer(&mut self, identity: Key, copy: Box<(Rank, Fact)>) {
        match self.copies.entry(identity) {
            Entry::Vacant(place) => _ = place.insert(copy),
            Entry::Occupied(mut held) if held.get().0 < copy.0 => _ = held.insert(copy),
            Entry::Occupied(_) => {}
        }
    }

    pub(super) fn count(&mut self, Fact { timing, keys, kind }: &Fact) {
        match (timing, kind) {
            (Timing::Within, _) => self.total.add(kind),
            (Timing::Undated, FactKind::Run { .. }) => return self.undated_runs += 1,
            _ => return,
        }
        let groups = match kind {
            FactKind::Run { tool_groups, .. } if !tool_groups.is_empty() => tool_groups,
            _ => std::slice::from_ref(keys),
        };
        for keys in groups {
            self.groups.entry(Arc::clone(keys)).or_default().add(kind);
        }
    }
}
