//! How a format reports tokens and cost.

use crate::model::UsageKind;

/// What totals over many logs must know of a format's tokens and cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Accounting {
    /// Each model call is reported with whatever is known of its cost.
    #[default]
    PerCall,
    /// Calls come without a cost, and the run's ending then gives the cost of all of them.
    CostAtEnd,
    /// One report can be the sum of many calls.
    Summed,
    /// The tokens of a run that is first in its log include those of its thread's earlier runs.
    ThreadTotals,
    /// As [`PerCall`](Self::PerCall), and another file can hold a copy of any run.
    SavedSession,
}

impl Accounting {
    /// The kind of a usage report whose dialect names no kind.
    pub fn usual_kind(self) -> UsageKind {
        match self {
            Self::Summed | Self::ThreadTotals => UsageKind::Rest,
            Self::PerCall | Self::CostAtEnd | Self::SavedSession => UsageKind::Call,
        }
    }

    /// The name that tells a log from the other logs of its session. `agent` is the sub-agent that
    /// a saved session belongs to, if any.
    pub fn log_name(self, agent: Option<&str>) -> String {
        match (self, agent) {
            (Self::SavedSession, Some(agent)) => format!("saved/{agent}"),
            (Self::SavedSession, None) => "saved".into(),
            _ => "stream".into(),
        }
    }
}
