//! How long supervision waits, and what a guest may spend.

use std::time::Duration;

use crate::model::Budget;

/// A moment, as the time since the guest's start.
pub type Time = Duration;

/// The limits on a guest as a whole. Begin with the default, and assign to its fields.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Limits {
    /// The guest is stopped this long after its start.
    pub timeout: Option<Duration>,
    /// It is stopped once it has been silent for this long, with no reason to wait.
    pub idle_timeout: Option<Duration>,
    /// How long it has to obey a stop or an interrupt. The default is 5 s.
    pub grace: Duration,
    /// How long it may stay after its ending, and its pipes after its exit. The default is 2 s.
    pub drain: Duration,
    /// What all its runs together may spend.
    pub budget: Budget,
}

impl Default for Limits {
    fn default() -> Self {
        let (grace, drain) = (Duration::from_secs(5), Duration::from_secs(2));
        Self { timeout: None, idle_timeout: None, grace, drain, budget: Budget::new() }
    }
}

pub fn earliest(deadlines: impl IntoIterator<Item = Option<Time>>) -> Option<Time> {
    deadlines.into_iter().flatten().min()
}

pub fn is_due(deadline: Option<Time>, now: Time) -> bool {
    deadline.is_some_and(|deadline| deadline <= now)
}
