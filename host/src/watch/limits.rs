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
    /// The guest is stopped once it has been silent for this long. A wait for a prompt, an answer
    /// or a slow host does not count.
    pub idle_timeout: Option<Duration>,
    /// How long the guest has to obey a stop or an interrupt. The default is 5 s.
    pub grace: Duration,
    /// How long the guest may keep running after its ending, and how long its pipes may stay open
    /// after its exit. The default is 2 s.
    pub drain: Duration,
    /// What all the guest's runs together may spend.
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
