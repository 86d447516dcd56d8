//! Counting each token once.
//!
//! Messages show a part of the tokens as they are spent. A result then gives the total, so only the
//! difference is added.

use guestwire_protocol::claude::{Assistant, RunResult};
use guestwire_protocol::{Drift, DriftKind, WireForm};

use super::by_model::ByModel;
use super::content::usage;
use super::identity::{FirstBlock, ModelCall};
use crate::model::{Usage, UsageKind, WarningCode};
use crate::recent::{Key, Recent};
use crate::runs::{KnownBy, Run, Spending};

/// The most model calls whose blocks can be in flight at once.
const MAX_OPEN_REPLIES: usize = 256;

/// The members of a result that its tokens and cost are read from.
const TOTALS: [&str; 3] = ["/modelUsage", "/model_usage_since_last_result", "/total_cost_usd"];

/// What has been counted of each recent model call, since every block repeats its call's usage.
#[derive(Debug, Clone, Default)]
pub struct Replies(Recent<(ModelCall, Usage), MAX_OPEN_REPLIES>);

impl Replies {
    /// The call of `reply`, and what `usage` has beyond its earlier blocks, if anything.
    pub fn growth(&mut self, reply: &Assistant, usage: Usage) -> Option<(ModelCall, Usage)> {
        let key = reply.message.id.as_deref().map(Key::of);
        let first =
            || (ModelCall::new(&reply.message, FirstBlock::streamed(reply)), Usage::default());
        let (mut call, mut counted) = key.and_then(|key| self.0.remove(key)).unwrap_or_else(first);
        call.note_usage(reply.message.usage.as_ref());
        let growth = usage.beyond(counted);
        counted += growth;
        if let Some(key) = key {
            self.0.insert(key, (call.clone(), counted));
        }
        (!growth.is_nothing()).then_some((call, growth))
    }
}

/// What a result says was spent since the result before it.
#[derive(Debug)]
pub struct Bill {
    spent: ByModel,
    /// Whether the bill is the session's total, which in a resumed process includes the past.
    may_include_past: bool,
}

/// The tokens of one conversation, across its runs.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    /// The tokens that were counted from messages, and that no result has covered yet.
    counted: ByModel,
    /// The part of `counted` that comes from the opening counts of the current run's calls, rather
    /// than from final ones.
    opening: Usage,
    /// The cumulative totals of the last result.
    cumulative: Option<ByModel>,
}

impl Ledger {
    /// Counts tokens that a message shows, and that a later result will have too.
    pub fn count(&mut self, call: &ModelCall, usage: Usage, run: &mut Run) {
        self.counted.add(call.model(), usage);
        run.spend(call.spending(usage));
    }

    /// Says that `usage`, which is being counted, was reported before its call ended.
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

    /// Says that the current run is over.
    pub fn end_run(&mut self) {
        self.opening = Usage::default();
    }

    /// Says that no result will cover what was counted so far.
    pub fn write_off(&mut self) {
        self.counted = ByModel::default();
        self.end_run();
    }

    /// What `result` says was spent. `None` if it has no totals.
    pub fn read_bill(&mut self, result: &RunResult, run: &mut Run) -> Option<Bill> {
        warn_of_unreadable_totals(result, run);
        let mut bill = self.spent_since_last(result, run)?;
        if has_guessed_cost(result) {
            bill.spent.forget_costs();
        }
        Some(bill)
    }

    /// Whether `bill` is large enough to include `usage` beside all that is already counted.
    pub fn is_on(&self, bill: &Bill, usage: Usage) -> bool {
        usage.beyond(bill.spent.total().beyond(self.counted.total())).is_nothing()
    }

    /// Counts what the `bill` of `result` has beyond the messages.
    pub fn count_bill(&mut self, bill: Bill, result: &RunResult, run: &mut Run) {
        let Bill { spent, may_include_past } = bill;
        let kind = Some(if may_include_past { UsageKind::Total } else { UsageKind::Rest });
        if spent.total().is_nothing() {
            return run.spend(Spending { usage: ZERO, kind, ..Spending::default() });
        }
        let mut rest = spent.clone();
        rest.cancel_all(&mut self.counted);
        for (model, total) in spent.iter() {
            let usage = rest.get(model);
            let name = model.unwrap_or_default();
            let id = match may_include_past {
                true => Some(name.into()),
                false => result.uuid.as_ref().map(|uuid| format!("{uuid}/{name}")),
            };
            if may_include_past || !usage.is_nothing() {
                let known_by = id.as_deref().map_or(KnownBy::RecordTime, KnownBy::Id);
                let total = may_include_past.then_some(total);
                run.spend(Spending { usage, model, kind, known_by, total, ..Spending::default() });
            }
        }
    }

    fn spent_since_last(&mut self, result: &RunResult, run: &mut Run) -> Option<Bill> {
        let bill = |spent| Bill { spent, may_include_past: false };
        let own = result.usage.as_ref().map(usage);
        let cumulative = cumulative_totals(result);
        let earlier = std::mem::replace(&mut self.cumulative, cumulative.clone());
        if let Some(since_last) = &result.model_usage_since_last_result {
            return Some(bill(ByModel::of(since_last)));
        }
        let Some(cumulative) = cumulative else {
            let mut spent = ByModel::default();
            let usage = Usage { cost: result.total_cost_usd, ..own.unwrap_or_default() };
            spent.add(None, usage);
            return (usage != Usage::default()).then(|| bill(spent));
        };
        let own = own.unwrap_or_default();
        let growth = earlier.and_then(|earlier| growth(&cumulative, earlier, own));
        let is_new = result.result_index.is_some();
        if growth.is_none() && is_new && cumulative.total().input > own.input {
            run.warn(WarningCode::IncludesPast, "the totals exceed the main agent's, and include the past if the session was resumed");
        }
        Some(growth.map_or(Bill { spent: cumulative, may_include_past: is_new }, bill))
    }
}

/// The usage of a run that called no model. Its zeros tell it from a run whose usage is unknown.
pub const ZERO: Usage = Usage {
    input: Some(0),
    output: Some(0),
    cache_read: Some(0),
    cache_write: Some(0),
    cost: Some(0.0),
};

/// Whether Claude Code lacked the price of a model, and used another model's price instead.
fn has_guessed_cost(result: &RunResult) -> bool {
    let mut models = result.model_usage.iter().flat_map(|models| models.iter());
    models.any(|(_, usage)| {
        usage.get("costBasis").and_then(|it| it.to_text()).is_some_and(|it| it == "unknown")
    })
}

/// The totals of the process so far, unless the result names no model.
fn cumulative_totals(result: &RunResult) -> Option<ByModel> {
    let mut totals = ByModel::of(result.model_usage.as_ref().filter(|models| !models.is_empty())?);
    if totals.total().cost.is_none() {
        totals.add(None, Usage { cost: result.total_cost_usd, ..Usage::default() });
    }
    Some(totals)
}

/// How much `cumulative` has grown since `earlier`. `None` if the totals started again, in another
/// process.
///
/// Claude Code 2.0 does not mark a restart. But totals that continue never shrink, and grow by at
/// least the run's `own` tokens.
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
        run.warn(
            WarningCode::TokensMissing,
            "a count of tokens or a cost could not be read, so the totals may be too low",
        );
    }
}
