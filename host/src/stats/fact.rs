//! The things that are counted.

use std::sync::Arc;
use std::time::Duration;

use super::query::Timing;
use super::report::Example;
use crate::model::Usage;

/// A value for each of a query's keys.
pub type Keys = Arc<[Option<String>]>;

/// One thing to count, with its group.
#[derive(Debug, Clone)]
pub struct Fact {
    pub timing: Timing,
    pub keys: Keys,
    pub kind: FactKind,
}

#[derive(Debug, Clone)]
pub enum FactKind {
    Run {
        /// Where it is, unless it succeeded.
        failure: Option<Box<Example>>,
        has_warning: bool,
        reports_tools: bool,
        /// The groups of the tools that it called. If there are any, it counts there instead.
        tool_groups: Vec<Keys>,
    },
    Tool(ToolCall),
    Spending(Usage, Cost),
}

#[derive(Debug, Clone, Copy)]
pub struct ToolCall {
    /// A log can begin after a call's start. Only its failure then counts, as in an outcome.
    pub has_start: bool,
    pub is_error: bool,
    pub duration: Option<Duration>,
}

/// What is known of a model call's cost.
#[derive(Debug, Clone)]
pub enum Cost {
    /// It is in the usage, or in that of a later report, or there was nothing to pay for.
    Settled,
    Estimated(f64),
    Unknown {
        model: Option<Arc<str>>,
    },
}

impl Fact {
    pub fn tokens(&self) -> u64 {
        if let FactKind::Spending(usage, _) = &self.kind { usage.tokens() } else { 0 }
    }
}
