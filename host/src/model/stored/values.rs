//! The plain values that events and entries share.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use guestwire_protocol::{Text, Timestamp, guestwire as wire};

use crate::model::usage::Usage;

pub fn text(string: &Option<String>) -> Option<Text> {
    string.as_ref().map(Text::from)
}

pub fn string(text: &Option<Text>) -> Option<String> {
    text.as_deref().map(String::from)
}

pub fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

/// Whether `time` lies in the years 1970 to 9999, and so can be written as a timestamp.
pub fn is_writable(time: &SystemTime) -> bool {
    let start_of_10000 = UNIX_EPOCH.checked_add(Duration::from_secs(253_402_300_800));
    *time >= UNIX_EPOCH && start_of_10000.is_none_or(|end| *time < end)
}

/// RFC 3339 with milliseconds, or with nanoseconds where the time has them.
pub fn timestamp(time: SystemTime) -> Timestamp {
    let millis = Timestamp::from(time);
    match time.duration_since(UNIX_EPOCH).unwrap_or_default().subsec_nanos() % 1_000_000 {
        0 => millis,
        nanos => format!("{}{nanos:06}Z", millis.as_str().trim_end_matches('Z')).as_str().into(),
    }
}

/// The date of `time` in UTC, as `YYYY-MM-DD`.
pub fn utc_day(time: SystemTime) -> Option<String> {
    let spelling = is_writable(&time).then(|| Timestamp::from(time))?;
    Some(spelling.as_str().split_once('T')?.0.to_owned())
}

/// How a count that is not known is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    LeftOut,
    Null,
}

pub fn usage_to_wire(usage: Usage, gaps: Gaps) -> wire::Usage {
    fn member<T>(value: Option<T>, gaps: Gaps) -> Option<Option<T>> {
        (value.is_some() || gaps == Gaps::Null).then_some(value)
    }
    let mut stored = wire::Usage::new();
    stored.input = member(usage.input, gaps);
    stored.output = member(usage.output, gaps);
    stored.cache_read = member(usage.cache_read, gaps);
    stored.cache_write = member(usage.cache_write, gaps);
    stored.cost = member(usage.cost, gaps);
    stored
}

pub fn usage_from_wire(usage: &wire::Usage) -> Usage {
    Usage {
        input: usage.input.flatten(),
        output: usage.output.flatten(),
        cache_read: usage.cache_read.flatten(),
        cache_write: usage.cache_write.flatten(),
        cost: usage.cost.flatten(),
    }
}
