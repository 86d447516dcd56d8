//! Times for spans, from a stream in which only some records have one.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Backends keep times as signed nanoseconds.
const LATEST: u64 = i64::MAX.cast_unsigned();

/// A time in nanoseconds. The variants are in the order of time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// Since the run's start, while the stream has given no time. Only durations move it.
    Elapsed(u64),
    /// Since 1970.
    Unix(u64),
}

impl Default for Moment {
    fn default() -> Self {
        Self::Elapsed(0)
    }
}

impl Moment {
    /// `duration` later.
    pub fn plus(self, duration: Duration) -> Self {
        match self {
            Self::Elapsed(at) => Self::Elapsed(at.saturating_add(nanos(duration))),
            Self::Unix(at) => Self::Unix(at.saturating_add(nanos(duration))),
        }
    }
}

#[derive(Debug, Default)]
pub struct Clock {
    /// The largest [`Moment::Elapsed`].
    elapsed: u64,
    /// The earliest and the latest [`Moment::Unix`].
    known: Option<(u64, u64)>,
}

impl Clock {
    /// The moment of a time from the stream, which the clock then covers.
    pub fn read(&mut self, time: Option<SystemTime>) -> Option<Moment> {
        let moment = Moment::Unix(unix_nanos(time?)?);
        self.cover(moment);
        Some(moment)
    }

    pub fn cover(&mut self, moment: Moment) {
        match (moment, self.known) {
            (Moment::Elapsed(at), _) => self.elapsed = self.elapsed.max(at),
            (Moment::Unix(at), None) => self.known = Some((at, at)),
            (Moment::Unix(at), Some((first, last))) => {
                self.known = Some((first.min(at), last.max(at)));
            }
        }
    }

    /// The latest moment so far, which stands in for a missing time.
    pub fn latest(&self) -> Moment {
        self.known.map_or(Moment::Elapsed(self.elapsed), |(_, last)| Moment::Unix(last))
    }

    /// Fixes the run's start, so that the moments without a time lead up to the first known time.
    /// If no time is known, the run starts at `fallback`.
    pub fn timeline(&self, fallback: u64) -> Timeline {
        Timeline(self.known.map_or(fallback, |(first, _)| first.saturating_sub(self.elapsed)))
    }

    pub fn end(&self, fallback: u64) -> u64 {
        self.timeline(fallback).place(self.latest())
    }
}

/// Holds the time of the run's start.
#[derive(Debug, Clone, Copy)]
pub struct Timeline(u64);

impl Timeline {
    pub fn place(self, moment: Moment) -> u64 {
        match moment {
            Moment::Elapsed(at) => self.0.saturating_add(at).min(LATEST),
            Moment::Unix(at) => at.min(LATEST),
        }
    }
}

/// `None` outside the years 1970 to 2262.
pub fn unix_nanos(time: SystemTime) -> Option<u64> {
    Some(nanos(time.duration_since(UNIX_EPOCH).ok()?)).filter(|&since| since <= LATEST)
}

fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
