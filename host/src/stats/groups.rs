//! The running sums of every group.

use std::collections::HashMap;

use super::fact::{Fact, Keys, Place};
use super::query::Timing;
use super::report::Report;
use super::sums::Sums;

#[derive(Debug, Clone, Default)]
pub struct Groups {
    by_keys: HashMap<Keys, Sums>,
    total: Sums,
    undated_runs: u64,
}

impl Groups {
    pub fn add(&mut self, place: &Place, fact: &Fact<'_>) {
        if place.timing != Timing::Within {
            let is_run = matches!(fact, Fact::Run(..));
            self.undated_runs += u64::from(place.timing == Timing::Undated && is_run);
            return;
        }
        self.total.add(fact);
        let groups = match fact {
            Fact::Run(run, _) if !run.tool_groups.is_empty() => &run.tool_groups,
            _ => std::slice::from_ref(&place.keys),
        };
        for keys in groups {
            match self.by_keys.get_mut(keys) {
                Some(sums) => sums.add(fact),
                None => self.by_keys.entry(keys.clone()).or_default().add(fact),
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (keys, sums) in other.by_keys {
            self.by_keys.entry(keys).or_default().merge(sums);
        }
        self.total.merge(other.total);
        self.undated_runs += other.undated_runs;
    }

    pub fn into_report(self) -> Report {
        let groups = self.by_keys.into_iter().map(|(keys, sums)| sums.into_group(keys.to_vec()));
        let mut groups: Vec<_> = groups.collect();
        groups.sort_unstable_by(|a, b| a.keys.cmp(&b.keys));
        Report { groups, total: self.total.into_group(Vec::new()), undated_runs: self.undated_runs }
    }
}
