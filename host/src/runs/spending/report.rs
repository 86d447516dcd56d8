//! Tokens as a dialect reports them.

use std::time::SystemTime;

use crate::model::{Billing, Usage, UsageKind};

/// Tokens that were spent. Only `usage` is needed.
#[derive(Debug, Clone, Default)]
pub struct Spending<'a> {
    /// The tokens that no earlier report has counted.
    pub usage: Usage,
    pub provider: Option<&'a str>,
    pub model: Option<&'a str>,
    /// `None` stands for the format's usual kind: a call, or a sum in a format that has only sums.
    pub kind: Option<UsageKind>,
    pub known_by: KnownBy<'a>,
    /// The running total, if the guest reports one. The engine adds up the parts of a call by
    /// itself.
    pub total: Option<Usage>,
    /// An id that a fork's copy of the call has too.
    pub original: Option<&'a str>,
    /// For a stored event, the session and the name of the log that it was first read from.
    pub first_seen_in: Option<(Option<&'a str>, &'a str)>,
    /// The billing details of the whole call so far.
    pub billing: Billing,
}

/// What identifies a report among the others of its session. Every log of the session must agree on
/// it.
#[derive(Debug, Clone, Copy, Default)]
pub enum KnownBy<'a> {
    Id(&'a str),
    /// Its counts, and this time.
    Time(SystemTime),
    /// Its counts, and the time of its record, if that has one.
    #[default]
    RecordTime,
    /// Its counts alone, since several records with different times can report it.
    Counts,
    /// Its counts, and the last [`Time`](Self::Time), since the stream gives it none of its own.
    LastTime,
}
