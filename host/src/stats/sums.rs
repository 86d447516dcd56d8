//! One group's running sums. They come out the same in whatever order they are added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::fact::{Cost, Fact};
use super::report::{Example, Group};
use crate::model::{Usage, WarningCode};

/// Costs are summed in whole units, since a sum of floats depends on its order.
const UNITS_PER_COST: f64 = 1e15;

#[derive(Debug, Clone, Default)]
pub struct Sums {
    runs: u64,
    failed: u64,
    warned: u64,
    warnings: BTreeMap<WarningCode, u64>,
    reports_tools: bool,
    tool_calls: u64,
    tool_errors: u64,
    tokens: Usage,
    reported: Money,
    estimated: Money,
    unpriced: BTreeSet<Option<Arc<str>>>,
    durations: Vec<Duration>,
    example: Option<Example>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Money(Option<i128>);

impl Money {
    fn of(cost: Option<f64>) -> Self {
        Self(cost.map(|cost| (cost * UNITS_PER_COST).round() as i128))
    }

    fn add(&mut self, other: Self) {
        self.0 = self.0.into_iter().chain(other.0).reduce(i128::saturating_add);
    }

    fn cost(self) -> Option<f64> {
        self.0.map(|units| units as f64 / UNITS_PER_COST)
    }
}

impl Sums {
    pub fn add(&mut self, fact: &Fact<'_>) {
        match fact {
            Fact::Run(run, warnings) => {
                self.runs += 1;
                self.failed += u64::from(run.failure.is_some());
                self.warned += u64::from(!warnings.is_empty());
                warnings.iter().for_each(|code| *self.warnings.entry(*code).or_default() += 1);
                self.reports_tools |= run.reports_tools;
                self.offer_example(run.failure.as_deref());
            }
            Fact::Tool(call) => {
                self.reports_tools = true;
                self.tool_calls += u64::from(call.has_start);
                self.tool_errors += u64::from(call.is_error);
                self.durations.extend(call.duration);
            }
            Fact::Spending(usage, cost, model) => {
                self.tokens += Usage { cost: None, ..*usage };
                self.reported.add(Money::of(usage.cost));
                match cost {
                    Cost::Reported | Cost::Nothing => {}
                    Cost::Estimated(cost) => self.estimated.add(Money::of(Some(*cost))),
                    Cost::Unknown => _ = self.unpriced.insert((*model).clone()),
                }
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.failed += other.failed;
        self.warned += other.warned;
        for (code, runs) in other.warnings {
            *self.warnings.entry(code).or_default() += runs;
        }
        self.reports_tools |= other.reports_tools;
        self.tool_calls += other.tool_calls;
        self.tool_errors += other.tool_errors;
        self.tokens += other.tokens;
        self.reported.add(other.reported);
        self.estimated.add(other.estimated);
        self.unpriced.extend(other.unpriced);
        self.durations.extend(other.durations);
        self.offer_example(other.example.as_ref());
    }

    fn offer_example(&mut self, example: Option<&Example>) {
        if example.is_some_and(|new| self.example.as_ref().is_none_or(|held| new < held)) {
            self.example = example.cloned();
        }
    }

    pub fn into_group(mut self, keys: Vec<Option<String>>) -> Group {
        self.durations.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (self.durations.len() * percent).div_ceil(100);
            self.durations.get(rank.checked_sub(1)?).copied()
        };
        let unpriced = self.unpriced.iter().map(|model| model.as_deref().map(Into::into));
        // A run that spent nothing must not make the others look free.
        let is_whole = self.unpriced.is_empty() && self.estimated.0.is_none();
        let cost = self.reported.cost().filter(|cost| is_whole || *cost != 0.0);
        Group {
            keys,
            runs: self.runs,
            failed: self.failed,
            warned: self.warned,
            warnings: self.warnings.into_iter().collect(),
            tool_calls: self.reports_tools.then_some(self.tool_calls),
            tool_errors: self.reports_tools.then_some(self.tool_errors),
            usage: Usage { cost, ..self.tokens },
            estimated_cost: self.estimated.cost(),
            unpriced_models: unpriced.collect(),
            median_duration: percentile(50),
            p95_duration: percentile(95),
            example: self.example,
        }
    }
}
