//! Taking a thread's earlier runs out of the totals that its later runs report in other logs.

use super::fact::{Fact, FactKind};
use crate::model::Usage;
use crate::recent::{Key, KeySet};

#[derive(Debug, Clone, Default)]
pub struct Threads {
    readings: Vec<Reading>,
    /// The threads whose count started again, so that a greater total need not include a lesser.
    restarted: KeySet,
}

#[derive(Debug, Clone)]
struct Reading {
    thread: Key,
    total: Usage,
    /// What the run spent, as far as its own log can tell.
    fact: Fact,
}

impl Threads {
    /// Takes a run's spending, and the `total` that its thread had come to.
    pub fn add(&mut self, thread: Key, total: Usage, fact: Fact) {
        self.readings.push(Reading { thread, total, fact });
    }

    pub fn restart(&mut self, thread: Key) {
        self.restarted.insert(thread);
    }

    pub fn merge(&mut self, other: Self) {
        self.readings.extend(other.readings);
        self.restarted.extend(other.restarted);
    }

    /// What each run added. The logs have no times, but totals only grow, and that gives their order.
    pub fn into_facts(mut self) -> impl Iterator<Item = Fact> {
        self.readings.sort_unstable_by_key(|Reading { thread, total, .. }| {
            (*thread, total.tokens(), total.counts())
        });
        for thread in self.readings.chunk_by_mut(|a, b| a.thread == b.thread) {
            if !self.restarted.contains(&thread[0].thread) {
                subtract_earlier(thread);
            }
        }
        self.readings.into_iter().map(|reading| reading.fact)
    }
}

/// Equal totals are copies of one log, and each counts, as any copy of a stream does.
fn subtract_earlier(thread: &mut [Reading]) {
    let mut earlier: Option<Usage> = None;
    for equals in thread.chunk_by_mut(|a, b| a.total == b.total) {
        let total = equals[0].total;
        let included = earlier.replace(total).filter(|earlier| earlier.beyond(total).is_nothing());
        for reading in equals {
            if let (FactKind::Spending(usage, _), Some(earlier)) =
                (&mut reading.fact.kind, included)
            {
                *usage = total.beyond(earlier);
            }
        }
    }
}
