//! Tokens, which ones they are, and what changes their price.

use super::names::UsageKind;
use crate::wire::wire;
use crate::{Nullable, Text};

/// Tokens and their price. What is not reported is never 0: an event leaves it out, and an entry
/// has `null`.
#[wire(snake_case)]
pub struct Usage {
    /// Input tokens, without the cached ones.
    pub input: Option<Nullable<u64>>,
    /// Output tokens, reasoning included.
    pub output: Option<Nullable<u64>>,
    /// Input tokens read from the cache.
    pub cache_read: Option<Nullable<u64>>,
    /// Input tokens written to the cache.
    pub cache_write: Option<Nullable<u64>>,
    /// The price, as the guest reckons it.
    pub cost: Option<Nullable<f64>>,
}

/// What tells these tokens from all others, together with the event's `id`. It is the same in every
/// log that holds them, so that a total can count them once.
#[wire(snake_case)]
pub struct UsageIdentity {
    /// The session within which `id` is unique, if the log names it.
    pub session: Option<Text>,
    /// Which of the session's logs this is: `stream`, `saved`, or `saved/` and a sub-agent's id.
    pub log: Text,
    /// What the tokens are.
    pub kind: UsageKind,
    /// All tokens under this `id` so far, this event's included. Of several copies, the largest counts.
    pub total: Usage,
    /// An id that the call keeps where a fork copies it into another session.
    pub original: Option<Text>,
}

/// What changes the price of a model call, beside its model and its counts.
#[wire(snake_case)]
pub struct Billing {
    /// How many of the tokens written to the cache stay there for an hour.
    pub cache_write_1h: Option<u64>,
    /// The tier, such as `fast`, `priority` or `flex`, unless it is the standard one.
    pub tier: Option<Text>,
    /// The region that the call was kept to, such as `us`.
    pub region: Option<Text>,
    /// How often the provider searched the web.
    pub web_searches: Option<u64>,
}
