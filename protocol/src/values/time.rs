use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chrono::{DateTime, SecondsFormat};

use crate::Text;
use crate::wire::transparent;

/// An RFC 3339 time, kept as it was sent.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Timestamp(Text);

impl Timestamp {
    /// The string on the wire.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The instant, or `None` if the string is not RFC 3339 or the platform cannot hold it.
    pub fn instant(&self) -> Option<SystemTime> {
        let time = DateTime::parse_from_rfc3339(&self.0).ok()?;
        let seconds = Duration::from_secs(time.timestamp().unsigned_abs());
        let whole = match time.timestamp() {
            0.. => UNIX_EPOCH.checked_add(seconds),
            _ => UNIX_EPOCH.checked_sub(seconds),
        };
        whole?.checked_add(Duration::from_nanos(time.timestamp_subsec_nanos().into()))
    }
}

/// Spelled as `Date.prototype.toISOString` does. Times outside the years 1970 to 9999 are clamped.
impl From<SystemTime> for Timestamp {
    fn from(instant: SystemTime) -> Self {
        const END_OF_9999: u64 = 253_402_300_799_999;
        let millis = UnixMillis::from(instant).get().min(END_OF_9999).cast_signed();
        let time = DateTime::from_timestamp_millis(millis).unwrap_or_default();
        Self(time.to_rfc3339_opts(SecondsFormat::Millis, true).into())
    }
}

impl From<&str> for Timestamp {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Timestamp({:?})", self.0)
    }
}

transparent!(Timestamp { 0: Text });

/// A time in milliseconds since 1970, as `Date.now()` gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnixMillis(u64);

impl UnixMillis {
    /// The number on the wire.
    pub fn get(self) -> u64 {
        self.0
    }

    /// The instant, or `None` if the platform cannot hold it.
    pub fn instant(self) -> Option<SystemTime> {
        UNIX_EPOCH.checked_add(Duration::from_millis(self.0))
    }
}

impl From<u64> for UnixMillis {
    fn from(millis: u64) -> Self {
        Self(millis)
    }
}

/// A time before 1970 becomes 0.
impl From<SystemTime> for UnixMillis {
    fn from(instant: SystemTime) -> Self {
        Self(
            instant
                .duration_since(UNIX_EPOCH)
                .unwrap_or_default()
                .as_millis()
                .try_into()
                .unwrap_or(u64::MAX),
        )
    }
}

impl fmt::Debug for UnixMillis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UnixMillis({})", self.0)
    }
}

transparent!(UnixMillis { 0: u64 });
