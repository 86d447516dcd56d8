//! What one run or many add up to.

use std::time::Duration;

use crate::model::{Bound, Outcome, Usage};
use crate::transcript::wording::Cost;

#[derive(Debug, Clone, Default)]
pub struct Totals {
    pub time: Option<Duration>,
    pub usage: Usage,
    pub estimated_cost: Option<f64>,
    pub prices: Option<String>,
    pub bound: Bound,
    pub tool_calls: u64,
    pub tool_errors: u64,
    /// How many runs have no time, and how many have tokens without a price.
    pub untimed_runs: u64,
    pub unpriced_runs: u64,
    pub warned_runs: u64,
}

impl Totals {
    pub fn add(&mut self, outcome: &Outcome, time: Option<Duration>) {
        self.time = self.time.into_iter().chain(time).reduce(Duration::saturating_add);
        self.usage += outcome.usage;
        self.tool_calls = self.tool_calls.saturating_add(outcome.tool_calls.unwrap_or(0));
        self.tool_errors = self.tool_errors.saturating_add(outcome.tool_errors.unwrap_or(0));
        self.warned_runs += u64::from(!outcome.warnings.is_empty());
        self.untimed_runs += u64::from(time.is_none());
        self.unpriced_runs += u64::from(Cost::of(outcome).has_unpriced);
        self.estimated_cost =
            self.estimated_cost.into_iter().chain(outcome.estimated_cost).reduce(|a, b| a + b);
        self.prices = self.prices.take().or_else(|| outcome.prices.clone());
        self.bound = Bound::from_iter([self.bound, outcome.bound_on_tokens()]);
    }
}
