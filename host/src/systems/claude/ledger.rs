//! Counting each token once.
//!
//! Messages show a part of what is spent, as it happens. A result then gives the whole, so only
//! what it has beyond the messages is added.

use guestwire_protocol::claude::{ModelUsage, RunResult};
use guestwire_protocol::{Drift, DriftKind, Map, WireForm};

use super::content::usage;
use crate::model::{Usage, clip};
use crate::recent::{Key, Recent};
use crate::runs::Run;

/// The most models that are told apart. Further ones share a nameless entry.
const MAX_MODELS: usize = 32;

/// The most model calls whose blocks can be in flight at once.
const MAX_OPEN_REPLIES: usize = 256;

/// The members of a result that its tokens and cost are read from.
const TOTALS: [&str; 3] = ["/modelUsage", "/model_usage_since_last_result", "/total_cost_usd"];

/// What has been counted of each recent model call, since every block repeats its call's usage.
#[derive(Debug, Clone, Default)]
pub struct Replies(Recent<Usage, MAX_OPEN_REPLIES>);

impl Replies {
    /// What `usage` has beyond the earlier blocks of the reply `id`, if anything.
    pub fn growth(&mut self, id: Option<&str>, usage: Usage) -> Option<Usage> {
        let key = id.map(Key::of);
        let mut counted = key.and_then(|key| self.0.remove(key)).unwrap_or_default();
        let growth = usage.beyond(counted);
        let is_news = !growth.is_nothing();
        counted += growth;
        if let Some(key) = key {
            self.0.insert(key, counted);
        }
        is_news.then_some(growth)
    }
}

/// Sums by model, in the order of their first use.
#[derive(Debug, Clone, Default)]
pub struct ByModel(Vec<(Option<String>, Usage)>);

impl ByModel {
    fn of(totals: &Map<ModelUsage>) -> Self {
        let mut sums = Self::default();
        for (model, total) in totals.iter() {
            let usage = Usage {
                input: total.input_tokens,
                output: total.output_tokens,
                cache_read: total.cache_read_input_tokens,
                cache_write: total.cache_creation_input_tokens,
                cost: total.cost_usd,
            };
            sums.add(Some(model), usage);
        }
        sums
    }

    pub fn add(&mut self, model: Option<&str>, usage: Usage) {
        let model = model.map(clip);
        let has_room = self.0.len() < MAX_MODELS || self.0.iter().any(|(name, _)| *name == model);
        let model = model.filter(|_| has_room);
        match self.0.iter_mut().find(|(name, _)| *name == model) {
            Some((_, sum)) => *sum += usage,
            None => self.0.push((model, usage)),
        }
    }

    pub fn total(&self) -> Usage {
        let mut total = Usage::default();
        for (_, usage) in &self.0 {
            total += *usage;
        }
        total
    }

    /// Each model that has spent anything.
    pub fn iter(&self) -> impl Iterator<Item = (Option<&str>, Usage)> {
        let sums = self.0.iter().map(|(model, usage)| (model.as_deref(), *usage));
        sums.filter(|(_, usage)| !usage.is_nothing())
    }

    /// What each model has beyond `counted`.
    pub fn beyond(mut self, counted: &Self) -> Self {
        self.cancel(&mut counted.clone(), |a, b| a == b);
        self
    }

    pub fn emit(self, run: &mut Run) {
        for (model, usage) in self.iter() {
            run.add_usage(usage, None, model);
        }
    }

    /// Takes what the two have in common out of both, where `pairs` holds for their models.
    fn cancel(&mut self, other: &mut Self, pairs: impl Fn(&str, &str) -> bool) {
        for (model, ours) in &mut self.0 {
            for (other_model, theirs) in &mut other.0 {
                if pairs(model.as_deref().unwrap_or(""), other_model.as_deref().unwrap_or("")) {
                    let rest = ours.beyond(*theirs);
                    *theirs = theirs.beyond(*ours);
                    *ours = rest;
                }
            }
        }
    }
}

/// The tokens of one conversation, across its runs.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    /// What was counted from messages, and has been in no result yet.
    counted: ByModel,
    /// The part of that which is only what calls opened with, in the run at hand.
    opening: Usage,
    /// The cumulative totals of the last result.
    cumulative: Option<ByModel>,
}

impl Ledger {
    /// Counts tokens that a message shows, and that a later result will have too.
    pub fn count(&mut self, usage: Usage, model: Option<&str>, run: &mut Run) {
        self.counted.add(model, usage);
        run.add_usage(usage, None, model);
    }

    /// Says that `usage`, which is being counted, is from before the end of its call.
    pub fn note_opening(&mut self, usage: Usage) {
        self.opening += usage;
    }

    /// Lowers the run's totals to those of its result, where calls opened with higher counts.
    ///
    /// The API can move tokens from a cache write to a cache read once a call is under way.
    pub fn correct_opening_counts(&mut self, run: &mut Run) {
        let unbilled = self.counted.total();
        let excess = unbilled.beyond(unbilled.beyond(self.opening));
        if !excess.is_nothing() {
            run.take_back_usage(excess);
        }
    }

    /// Says that the run at hand is over.
    pub fn end_run(&mut self) {
        self.opening = Usage::default();
    }

    /// Says that no result will have what was counted so far.
    pub fn write_off(&mut self) {
        self.counted = ByModel::default();
        self.end_run();
    }

    /// Counts what `result` has beyond the messages. Gives whether it has totals at all.
    pub fn settle(&mut self, result: &RunResult, run: &mut Run) -> bool {
        warn_of_unreadable_totals(result, run);
        let Some(mut spent) = self.spent_since_last(result, run) else { return false };
        if spent.total().is_nothing() {
            run.add_usage(ZERO, None, None);
        }
        // A reply can name its model by a dated id, and the totals by an alias.
        spent.cancel(&mut self.counted, |a, b| a == b);
        spent.cancel(&mut self.counted, |a, b| a.contains(b) || b.contains(a));
        spent.cancel(&mut self.counted, |_, _| true);
        spent.emit(run);
        true
    }

    fn spent_since_last(&mut self, result: &RunResult, run: &mut Run) -> Option<ByModel> {
        let own = result.usage.as_ref().map(usage);
        let cumulative = cumulative_totals(result);
        let earlier = std::mem::replace(&mut self.cumulative, cumulative.clone());
        if let Some(since_last) = &result.model_usage_since_last_result {
            return Some(ByModel::of(since_last));
        }
        let Some(cumulative) = cumulative else {
            let mut spent = ByModel::default();
            let usage = Usage { cost: result.total_cost_usd, ..own.unwrap_or_default() };
            spent.add(None, usage);
            return (usage != Usage::default()).then_some(spent);
        };
        let own = own.unwrap_or_default();
        let growth = earlier.and_then(|earlier| growth(&cumulative, earlier, own));
        let is_new = result.result_index.is_some();
        if growth.is_none() && is_new && cumulative.total().input > own.input {
            run.warn("the totals exceed the main agent's, and include the past if the session was resumed");
        }
        Some(growth.unwrap_or(cumulative))
    }
}

/// What a run has spent that called no model, as against one of which that is not known.
pub const ZERO: Usage = Usage {
    input: Some(0),
    output: Some(0),
    cache_read: Some(0),
    cache_write: Some(0),
    cost: Some(0.0),
};

/// The totals of the process so far, unless the result names no model.
fn cumulative_totals(result: &RunResult) -> Option<ByModel> {
    let mut totals = ByModel::of(result.model_usage.as_ref().filter(|models| !models.is_empty())?);
    if totals.total().cost.is_none() {
        totals.add(None, Usage { cost: result.total_cost_usd, ..Usage::default() });
    }
    Some(totals)
}

/// What `cumulative` has gained on `earlier`. `None` if it started again, in another process.
///
/// Nothing marks that in old. But totals that go on never shrink, and gain at least the run's `own`.
fn growth(cumulative: &ByModel, mut earlier: ByModel, own: Usage) -> Option<ByModel> {
    let mut growth = cumulative.clone();
    growth.cancel(&mut earlier, |a, b| a == b);
    let goes_on = earlier.total().tokens() == 0 && own.beyond(growth.total()).tokens() == 0;
    goes_on.then_some(growth)
}

fn warn_of_unreadable_totals(result: &RunResult, run: &mut Run) {
    let is_bad_total = |part: &Drift| {
        part.kind == DriftKind::IllTyped && TOTALS.iter().any(|key| part.pointer.starts_with(key))
    };
    if result.drift().iter().any(is_bad_total) {
        run.warn("a count of tokens or a cost could not be read, so the totals may be too low");
    }
}
