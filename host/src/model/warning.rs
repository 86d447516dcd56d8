//! What a warning is about, and what it means for the totals.

/// What kind of thing a warning is about. Unlike its message, it stays the same between releases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum WarningCode {
    /// A line or a record could not be read, or the output could not be read to its end.
    Unreadable,
    /// The log begins in the middle of a run.
    StartMissing,
    /// The log holds a run of another format than the one that was asked for.
    OtherFormat,
    /// A model call's tokens were not reported, or only in part.
    TokensMissing,
    /// Tool calls were not reported.
    CallsMissing,
    /// A sub-agent's calls and tokens are not in this log.
    SubAgentMissing,
    /// The tokens of a compaction are not in this log.
    CompactionMissing,
    /// The tokens can include those of the earlier runs of a resumed or forked session.
    IncludesPast,
    /// Two of the guest's own counts differ.
    CountsDisagree,
    /// The answer is empty, or may not be whole.
    AnswerInDoubt,
    /// The run's records do not agree on how it ended.
    EndingInDoubt,
    /// The agent was refused the use of a tool.
    PermissionDenied,
    /// The guest itself warned of something.
    Guest,
    /// A warning from the host about the guest's process, such as a crash after a good ending.
    Process,
    /// A cost budget cannot be enforced as tokens are spent, since a model has no price.
    NoPrice,
    /// The outcome is not a run's. It reports that a session reached its time limit between prompts.
    NoPrompt,
    /// Anything else, such as a code of a later release.
    Other,
}

/// Whether a total is exact, or in which direction it may be off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Bound {
    /// Nothing shows that the total is off.
    #[default]
    Exact,
    /// The true value is this or more.
    AtLeast,
    /// The true value is this or less.
    AtMost,
    /// Parts of the total may be too low, and others too high.
    About,
}

impl WarningCode {
    /// The bound that a warning of this kind puts on its run's tokens and cost.
    pub fn bound_on_tokens(self) -> Bound {
        match self {
            Self::Unreadable
            | Self::StartMissing
            | Self::OtherFormat
            | Self::TokensMissing
            | Self::SubAgentMissing
            | Self::CompactionMissing => Bound::AtLeast,
            Self::IncludesPast => Bound::AtMost,
            _ => Bound::Exact,
        }
    }

    /// The bound that a warning of this kind puts on its run's count of tool calls.
    pub fn bound_on_tool_calls(self) -> Bound {
        match self {
            Self::Unreadable
            | Self::StartMissing
            | Self::OtherFormat
            | Self::CallsMissing
            | Self::SubAgentMissing => Bound::AtLeast,
            _ => Bound::Exact,
        }
    }
}

impl Bound {
    /// The sign to print ahead of a total with this bound: nothing, `≥`, `≤` or `≈`.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "≥",
            Self::AtMost => "≤",
            Self::About => "≈",
        }
    }
}

/// The bound of a sum, from those of its parts.
impl FromIterator<Self> for Bound {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let inexact = parts.into_iter().filter(|part| *part != Self::Exact);
        inexact.reduce(|a, b| if a == b { a } else { Self::About }).unwrap_or_default()
    }
}
