//! What to total, and how to group it.

use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use crate::pricing::Prices;

/// What totals can be grouped by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum By {
    /// The model of each call, under its maker's name for it. A run goes to its [own](crate::Outcome::model).
    Model,
    /// The day of each call, by [`Query::with_calendar`]. A run goes to the day of its start.
    Day,
    /// The log's format.
    Format,
    /// The tool. A run counts for each tool that it called, and tokens belong to none.
    Tool,
    /// The run's [`Cause`](crate::Cause).
    Cause,
    /// The run's [`Status`](crate::Status).
    Status,
    /// The pod, container or unit.
    Source,
    /// The name that the log's [`Tally`](crate::stats::Tally) was given.
    File,
    /// The folder that the agent worked in.
    Project,
    /// The guest's id for the session. A sub-agent of Claude Code has its parent's.
    Session,
}

impl By {
    /// Every key.
    pub const ALL: &[Self] = &[
        Self::Model,
        Self::Day,
        Self::Format,
        Self::Tool,
        Self::Cause,
        Self::Status,
        Self::Source,
        Self::File,
        Self::Project,
        Self::Session,
    ];

    /// Its name in `guestwire stats --by`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Day => "day",
            Self::Format => "format",
            Self::Tool => "tool",
            Self::Cause => "cause",
            Self::Status => "status",
            Self::Source => "source",
            Self::File => "file",
            Self::Project => "project",
            Self::Session => "session",
        }
    }
}

type Calendar = dyn Fn(SystemTime) -> Option<String> + Send + Sync;

/// What to total, and how to group it. The default is one group of everything.
#[derive(Clone, Default)]
pub struct Query {
    pub(super) by: Vec<By>,
    pub(super) prices: Prices,
    since: Option<SystemTime>,
    until: Option<SystemTime>,
    calendar: Option<Arc<Calendar>>,
}

/// Whether a time is within a query's period.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Timing {
    Within,
    Outside,
    /// The query has a period, and the log gives no time.
    Undated,
}

impl Query {
    /// One group for each combination of these keys' values.
    pub fn by(keys: impl IntoIterator<Item = By>) -> Self {
        Self { by: keys.into_iter().collect(), ..Self::default() }
    }

    /// Leaves out what happened before `since`, at `until` or later, or at no known time.
    #[must_use]
    pub fn with_period(self, since: Option<SystemTime>, until: Option<SystemTime>) -> Self {
        Self { since, until, ..self }
    }

    /// Names the day of a time, for [`By::Day`]. Without it, days are UTC's, as in `2026-12-26`.
    #[must_use]
    pub fn with_calendar(
        self,
        day_of: impl Fn(SystemTime) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self { calendar: Some(Arc::new(day_of)), ..self }
    }

    /// Uses these prices instead of the built-in ones to estimate the cost that guests do not
    /// report.
    #[must_use]
    pub fn with_prices(self, prices: Prices) -> Self {
        Self { prices, ..self }
    }

    pub(super) fn day_of(&self, time: SystemTime) -> Option<String> {
        match &self.calendar {
            Some(day_of) => day_of(time),
            None => crate::model::utc_day(time),
        }
    }

    pub(super) fn timing(&self, time: Option<SystemTime>) -> Timing {
        match time {
            None if self.since.or(self.until).is_some() => Timing::Undated,
            Some(time) if self.since.is_some_and(|since| time < since) => Timing::Outside,
            Some(time) if self.until.is_some_and(|until| time >= until) => Timing::Outside,
            _ => Timing::Within,
        }
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { by, since, until, .. } = self;
        let mut query = f.debug_struct("Query");
        query.field("by", by).field("since", since).field("until", until).finish_non_exhaustive()
    }
}
