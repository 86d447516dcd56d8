//! The totals, as they are handed out.

use std::time::Duration;

use crate::model::{Bound, Usage, WarningCode};

/// The answer to a [`Query`](crate::stats::Query).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The groups that anything fell into, in the order of their keys.
    pub groups: Vec<Group>,
    /// Everything, with each run once. It has no keys.
    pub total: Group,
    /// How many runs the query's period left out because their log gives no time.
    pub undated_runs: u64,
}

/// The totals of everything that has the same keys.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// A value for each of the query's keys. `None` where the log does not say, or the key does not apply.
    pub keys: Vec<Option<String>>,
    /// How many runs there were.
    pub runs: u64,
    /// How many of them did not succeed.
    pub failed: u64,
    /// How many have a [warning](crate::Outcome::warnings) that the other logs do not make up for.
    pub warned: u64,
    /// How many have such a warning of each kind.
    pub warnings: Vec<(WarningCode, u64)>,
    /// How many tool calls began. `None` if no format here reports them.
    pub tool_calls: Option<u64>,
    /// How many of them failed.
    pub tool_errors: Option<u64>,
    /// The tokens, and the cost that guests reported. That cost is 0 only if nothing was estimated
    /// or unpriced.
    pub usage: Usage,
    /// What the query's prices give for the calls that have no reported cost.
    pub estimated_cost: Option<f64>,
    /// The models that spent tokens which have neither a reported nor an estimated cost. `None`
    /// stands for an unnamed model.
    pub unpriced_models: Vec<Option<String>>,
    /// The median time of a tool call, by nearest rank. Only [`By::Tool`](crate::stats::By::Tool) gives it.
    pub median_duration: Option<Duration>,
    /// The 95th percentile, in the same way.
    pub p95_duration: Option<Duration>,
    /// Of the runs that did not succeed, the one whose file and line sort first.
    pub example: Option<Example>,
}

impl Group {
    /// Whether the group's tokens and costs are exact or a bound, by its warnings.
    pub fn bound_on_tokens(&self) -> Bound {
        self.warnings.iter().map(|(code, _)| code.bound_on_tokens()).collect()
    }

    /// Whether the group's count of tool calls is exact or a bound, by its warnings.
    pub fn bound_on_tool_calls(&self) -> Bound {
        self.warnings.iter().map(|(code, _)| code.bound_on_tool_calls()).collect()
    }
}

/// Where to find a run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Example {
    /// The name of its log.
    pub file: String,
    /// The line that decided its verdict, or else its last line.
    pub line: u64,
}
