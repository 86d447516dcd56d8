//! Numbering a stream's activities, and giving each its line and time.

use std::collections::VecDeque;
use std::time::SystemTime;

use super::accounting::Accounting;
use super::clock::Clock;
use super::exchange::Exchange;
use super::spending::{Spending, UsageIds};
use super::totals::Totals;
use crate::model::{
    Activity, ActivityKind, RunId, Spent, StepId, Usage, UsageIdentity, clip, is_writable,
};
use crate::pricing::Prices;

/// How much a [`Follower`](crate::Follower) reports. Outcomes and totals are the same at every
/// level.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Every item and activity, in full.
    #[default]
    All,
    /// No items, and every activity that a [`Tally`](crate::stats::Tally) counts. The text of
    /// prompts and replies, the names of steps, and the arguments and output of tools can be empty.
    /// The reason that a sub-agent's step failed can be cut short.
    Counts,
    /// Only the starts and ends of runs.
    Outcomes,
}

#[derive(Debug, Clone, Default)]
pub struct Emitter {
    pub detail: Detail,
    /// The activities that the host has not taken yet.
    pub activities: VecDeque<Activity>,
    /// The line of the current item.
    pub line: u64,
    pub time: Option<SystemTime>,
    /// The time that the log's wrapper gives the current item. Another copy of the guest's output
    /// can lack it.
    pub logged_at: Option<SystemTime>,
    pub accounting: Accounting,
    pub prices: Prices,
    usage_ids: UsageIds,
    pub clock: Clock,
    pub spent: Spent,
    /// What a resumed session had spent before the stream, until a dialect takes it.
    pub earlier_usage: Option<Usage>,
    pub exchange: Exchange,
    emitted: u64,
    runs: u64,
    steps: u64,
    messages: u64,
}

impl Emitter {
    /// Sets the time of the next activities. A time that cannot be written as a timestamp is
    /// ignored.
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

    /// Makes the usage activity for `spending`, with its identity and its estimate. The estimate is
    /// also added to the run's `totals`.
    pub fn usage_event(&mut self, spending: Spending<'_>, totals: &mut Totals) -> ActivityKind {
        let kind = spending.kind.unwrap_or(self.accounting.usual_kind());
        let (total, estimated_cost) = totals.costs.add(&spending, kind, &self.prices);
        totals.costs.write_to(&mut totals.outcome, &self.prices);
        let (session, agent) = (&totals.outcome.id, totals.outcome.name.as_deref());
        let time = self.time.filter(|_| self.time != self.logged_at || session.is_none());
        let id = self.usage_ids.id_of(&spending, time, session.is_some(), self.runs);
        let Spending { usage, provider, model, original, first_seen_in, billing, .. } = spending;
        let identity = id.as_ref().map(|_| {
            let (session, log) = match first_seen_in {
                Some((session, log)) => (session.map(clip), clip(log)),
                None => (session.clone(), self.accounting.log_name(agent)),
            };
            Box::new(UsageIdentity { session, log, kind, total, original: original.map(clip) })
        });
        let (provider, model, billing) = (provider.map(clip), model.map(clip), Box::new(billing));
        ActivityKind::Usage { usage, provider, model, id, identity, billing, estimated_cost }
    }

    /// A scratch emitter with the same prices, whose activities never reach the host.
    pub fn muted(&self) -> Self {
        Self { accounting: self.accounting, prices: self.prices.clone(), ..Self::default() }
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
