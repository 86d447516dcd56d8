//! The things that are counted.

use std::sync::Arc;
use std::time::Duration;

use super::query::Timing;
use super::report::Example;
use crate::model::{Billing, Cause, Usage, WarningCode};
use crate::pricing::Rates;

/// A value for each of a query's keys.
pub type Keys = Arc<[Option<String>]>;

/// The group that a fact is counted in, and whether it falls within the query's period.
#[derive(Debug, Clone)]
pub struct Place {
    pub timing: Timing,
    pub keys: Keys,
}

impl Place {
    /// This place, with its missing keys and time taken from `other`.
    pub fn completed_by(&self, other: &Self) -> Self {
        let keys = self
            .keys
            .iter()
            .zip(&*other.keys)
            .map(|(own, other)| own.as_ref().or(other.as_ref()).cloned());
        let timing = if self.timing == Timing::Undated { other.timing } else { self.timing };
        Self { timing, keys: keys.collect() }
    }
}

/// One thing to count.
#[derive(Debug, Clone, Copy)]
pub enum Fact<'a> {
    /// A run, with those of its warnings that are still true.
    Run(&'a RunFact, &'a [WarningCode]),
    Tool(ToolCall),
    /// Tokens, and their model.
    Spending(Usage, Cost, &'a Option<Arc<str>>),
}

#[derive(Debug, Clone)]
pub struct RunFact {
    /// The run's file and line, unless it succeeded.
    pub failure: Option<Box<Example>>,
    pub cause: Option<Cause>,
    /// The kinds of the run's warnings, each once.
    pub warnings: Box<[WarningCode]>,
    pub reports_tools: bool,
    /// The groups of the tools that the run called. If there are any, the run counts in those
    /// instead of its own.
    pub tool_groups: Box<[Keys]>,
}

#[derive(Debug, Clone, Copy)]
pub struct ToolCall {
    /// A log can begin after a call's start. Only its failure then counts, as in an outcome.
    pub has_start: bool,
    pub is_error: bool,
    pub duration: Option<Duration>,
}

/// What is known of the cost of some tokens.
#[derive(Debug, Clone, Copy)]
pub enum Cost {
    /// The cost is in the tokens' usage, or in that of a later report.
    Reported,
    /// There are no tokens to pay for.
    Nothing,
    Estimated(f64),
    Unknown,
}

impl Cost {
    pub fn estimate(usage: Usage, rates: Option<Rates>, billing: &Billing) -> Self {
        match rates.and_then(|rates| rates.cost(usage, billing)) {
            None | Some(0.0) if usage.tokens() == 0 => Self::Nothing,
            None => Self::Unknown,
            Some(cost) => Self::Estimated(cost),
        }
    }
}
