//! Numbering a stream's activities, and giving each its place.

use std::collections::VecDeque;
use std::time::SystemTime;

use super::clock::Clock;
use crate::model::{Activity, ActivityKind, RunId, Spent, StepId, is_writable};

/// How much a [`Follower`](crate::Follower) tells. Outcomes and totals are the same at every level.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Every item and activity, in full.
    #[default]
    All,
    /// No items, and every activity that a [`Tally`](crate::stats::Tally) counts. What is said, the
    /// names of steps, and the arguments and output of tools can be empty.
    Counts,
    /// Only the starts and ends of runs.
    Outcomes,
}

#[derive(Debug, Clone, Default)]
pub struct Emitter {
    pub detail: Detail,
    /// What the host has not taken yet.
    pub activities: VecDeque<Activity>,
    /// The place of the item at hand.
    pub line: u64,
    pub time: Option<SystemTime>,
    pub clock: Clock,
    pub spent: Spent,
    emitted: u64,
    runs: u64,
    steps: u64,
    messages: u64,
}

impl Emitter {
    /// A time that has no spelling counts as none.
    pub fn set_time(&mut self, time: Option<SystemTime>) {
        self.time = time.filter(is_writable).or(self.time);
    }

    #[inline]
    pub fn emit(&mut self, run: Option<RunId>, step: Option<StepId>, kind: ActivityKind) {
        self.spent.add(&kind);
        let bounds_run = matches!(kind, ActivityKind::RunStart { .. } | ActivityKind::RunEnd(_));
        if self.detail == Detail::Outcomes && !bounds_run {
            return;
        }
        let (seq, line, time) = (self.emitted, self.line, self.time);
        self.activities.push_back(Activity { kind, line, time, step, seq, run });
        self.emitted += 1;
    }

    /// How many runs have begun.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn next_run(&mut self) -> RunId {
        self.runs += 1;
        RunId::new(self.runs)
    }

    pub fn next_step(&mut self) -> StepId {
        self.steps += 1;
        StepId::new(self.steps)
    }

    pub fn next_message(&mut self) -> u64 {
        self.messages += 1;
        self.messages
    }
}
