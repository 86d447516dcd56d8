//! Limits on what a guest may spend.

use std::fmt;

use super::activity::ActivityKind;
use super::usage::Usage;

/// The most that a guest may spend. When the guest exceeds it, the run is cancelled with the cause
/// [`Limit`](crate::Cause::Limit).
///
/// A guest reports tokens after it has spent them, so it can pass a budget by one model call.
///
/// ```
/// let budget = guestwire_host::Budget::new().with_max_cost(0.50).with_max_tool_calls(100);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Budget {
    pub(super) cost: Option<f64>,
    pub(super) tokens: Option<u64>,
    pub(super) tool_calls: Option<u64>,
    pub(super) spent: Usage,
}

impl Budget {
    /// A budget without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the price in US dollars: what the guest reports, plus an estimate for the tokens
    /// whose cost it has not reported yet.
    #[must_use]
    pub fn with_max_cost(self, cost: impl Into<Option<f64>>) -> Self {
        Self { cost: cost.into(), ..self }
    }

    /// Limits the sum of input, output and cached tokens.
    #[must_use]
    pub fn with_max_tokens(self, tokens: impl Into<Option<u64>>) -> Self {
        Self { tokens: tokens.into(), ..self }
    }

    /// Limits the tool calls that begin.
    #[must_use]
    pub fn with_max_tool_calls(self, tool_calls: impl Into<Option<u64>>) -> Self {
        Self { tool_calls: tool_calls.into(), ..self }
    }

    /// Counts `spent` against the limits from the start, as for a session that is resumed. Its cost
    /// should include what was estimated.
    #[must_use]
    pub fn with_spent(self, spent: Usage) -> Self {
        Self { spent, ..self }
    }

    /// The measures that have a limit.
    pub(crate) fn measures(&self) -> impl Iterator<Item = Measure> {
        let cost = self.cost.map(|_| Measure::Cost);
        let tokens = self.tokens.map(|_| Measure::Tokens);
        [cost, tokens, self.tool_calls.map(|_| Measure::ToolCalls)].into_iter().flatten()
    }

    /// A sentence about the limit that `spent` exceeds, if there is one.
    pub(crate) fn passed_by(&self, spent: &Spent) -> Option<String> {
        let mut usage = spent.usage;
        usage += self.spent;
        let (cost, tokens) = (usage.cost.unwrap_or(0.0) + spent.estimate, usage.tokens());
        let calls = spent.tool_calls;
        // A limit of NaN must not let everything through.
        if let Some(most) = self.cost.filter(|most| cost > *most || most.is_nan()) {
            let kind = if spent.estimate > 0.0 { "estimated cost" } else { "cost" };
            Some(format!("the {kind} reached {cost:.4}, past the budget of {most}"))
        } else if let Some(most) = self.tokens.filter(|most| tokens > *most) {
            Some(format!("the tokens reached {tokens}, past the budget of {most}"))
        } else {
            let most = self.tool_calls.filter(|most| calls > *most)?;
            Some(format!("the tool calls reached {calls}, past the budget of {most}"))
        }
    }
}

/// Something that a [`Budget`] can limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The price, as the guest reckons it.
    Cost,
    /// Input, output and cached tokens.
    Tokens,
    /// The tool calls that begin.
    ToolCalls,
    /// The model of the tokens, from which their cost can be estimated.
    Models,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cost => "cost",
            Self::Tokens => "tokens",
            Self::ToolCalls => "tool calls",
            Self::Models => "models",
        })
    }
}

/// What counts against a [`Budget`] so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spent {
    usage: Usage,
    /// The estimated cost of the tokens that no reported cost covers.
    estimate: f64,
    tool_calls: u64,
}

impl Spent {
    pub fn add(&mut self, kind: &ActivityKind) {
        match kind {
            ActivityKind::Usage { usage, identity, estimated_cost, .. } => {
                self.usage += *usage;
                self.estimate += estimated_cost.unwrap_or(0.0);
                if identity.as_ref().is_some_and(|identity| identity.kind.pays_for_calls(*usage)) {
                    self.estimate = 0.0;
                }
            }
            ActivityKind::ToolStart { .. } => self.tool_calls += 1,
            _ => {}
        }
    }
}
