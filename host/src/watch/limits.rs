//! How long supervision waits, and what a guest may spend.

use std::time::Duration;

use crate::model::Budget;

/// A moment, as the time since the guest's start.
pub type Time = Duration;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub timeout: Option<Duration>,
    pub idle_timeout: Option<Duration>,
    pub grace: Duration,
    pub drain: Duration,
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
