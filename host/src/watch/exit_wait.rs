//! The time that a guest gets to exit after its final ending, before it is stopped.

use std::time::Duration;

use super::limits::Time;
use super::wiring::StdinState;
use crate::runs::{BetweenRuns, Engine};

#[derive(Debug, Clone, Default)]
pub struct ExitWait {
    since: Option<Time>,
}

impl ExitWait {
    pub fn has_begun(&self) -> bool {
        self.since.is_some()
    }

    /// Begins the wait if a final ending has come and the guest has no reason to keep running.
    /// Otherwise cancels the wait.
    pub fn update(&mut self, engine: &Engine, stdin: StdinState, now: Time) {
        let has_nothing_left = engine.has_ended()
            && !engine.exchange().prompts.has_unanswered()
            && match engine.between_runs() {
                BetweenRuns::Exits => true,
                BetweenRuns::AwaitsPrompt => stdin == StdinState::Closed,
                BetweenRuns::MayBeginRun | BetweenRuns::Works => false,
            };
        self.since = has_nothing_left.then(|| self.since.unwrap_or(now));
    }

    /// Restarts the wait. One record can both begin and end a run, and `update` then never sees a
    /// run under way.
    pub fn on_run_start(&mut self, now: Time) {
        self.since = self.since.map(|_| now);
    }

    pub fn deadline(&self, drain: Duration) -> Option<Time> {
        self.since?.checked_add(drain)
    }
}
