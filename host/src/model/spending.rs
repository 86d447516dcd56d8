//! What a usage event says beside its counts: which tokens they are, and what changes their price.

use super::usage::Usage;

/// Identifies the tokens of a usage activity, together with its `id`. The identity is the same in
/// every log that holds them, so that a total can count them once.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct UsageIdentity {
    /// The session within which `id` is unique, if the log names it.
    pub session: Option<String>,
    /// Which of the session's logs this is: `stream`, `saved`, or `saved/` and a sub-agent's id.
    pub log: String,
    /// What the tokens are.
    pub kind: UsageKind,
    /// All tokens under this `id` so far, this event's included. Of several copies, the largest counts.
    pub total: Usage,
    /// An id that the call keeps where a fork copies it into another session.
    pub original: Option<String>,
}

impl UsageIdentity {
    /// The identity of `total` tokens in the stream of an unnamed session. Set the fields that you need.
    pub fn new(kind: UsageKind, total: Usage) -> Self {
        Self { session: None, log: "stream".into(), kind, total, original: None }
    }
}

/// What the tokens of a usage event are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UsageKind {
    /// The tokens of one model call.
    #[default]
    Call,
    /// The part of a reported sum that the calls in the same log do not account for. Another log of
    /// the session can show these tokens as calls.
    Rest,
    /// The session's running total, which includes its earlier runs.
    Total,
    /// The tokens that a forked session's running total started from. The parent session spent
    /// them, so they are not counted again.
    Inherited,
}

impl UsageKind {
    /// Whether the cost in `usage` also covers the earlier calls of its run, and so replaces their
    /// estimates.
    pub(crate) fn pays_for_calls(self, usage: Usage) -> bool {
        self != Self::Call && usage.cost.is_some_and(|cost| cost > 0.0)
    }
}

/// What changes the price of a model call, beside its model and its counts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Billing {
    /// How many of the tokens written to the cache stay there for an hour.
    pub cache_write_1h: Option<u64>,
    /// The tier, such as `fast`, `priority` or `flex`, unless it is the standard one.
    pub tier: Option<String>,
    /// The region that the call was kept to, such as `us`.
    pub region: Option<String>,
    /// How often the provider searched the web.
    pub web_searches: Option<u64>,
}
