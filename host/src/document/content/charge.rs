//! Tokens with what they cost, be that reported or estimated.

use std::ops::AddAssign;

use crate::model::{Outcome, Usage};

#[derive(Debug, Clone, Copy, Default)]
pub struct Charge {
    pub usage: Usage,
    /// The estimate of what `usage.cost` does not cover.
    pub estimated_cost: f64,
}

impl Charge {
    pub fn new(usage: Usage, estimated_cost: Option<f64>) -> Self {
        Self { usage, estimated_cost: estimated_cost.unwrap_or(0.0) }
    }

    pub fn of(outcome: &Outcome) -> Self {
        Self::new(outcome.usage, outcome.estimated_cost)
    }

    /// 0 if it has no price.
    pub fn cost(&self) -> f64 {
        self.usage.cost.unwrap_or(0.0) + self.estimated_cost
    }
}

impl AddAssign for Charge {
    fn add_assign(&mut self, other: Self) {
        self.usage += other.usage;
        self.estimated_cost += other.estimated_cost;
    }
}
