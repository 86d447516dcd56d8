//! The wait for a guest that stays after its final ending.

use std::time::Duration;

use super::limits::Time;
use super::stdin::{Stdin, StdinKind};
use crate::follow::Follower;
use crate::model::{RunId, Update};
use crate::runs::{BetweenRuns, Engine};

/// The least time between two looks ahead. With a drain time of zero, they would never pause.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Default)]
pub struct Stay {
    /// When the wait began.
    ended_at: Option<Time>,
    /// The last run that has been seen to begin, if only by looking ahead.
    last_run: Option<RunId>,
    next_look: Time,
}

impl Stay {
    pub fn has_begun(&self) -> bool {
        self.ended_at.is_some()
    }

    /// Begins or ends the wait, by what the host has taken so far.
    pub fn update(&mut self, engine: &Engine, stdin: &Stdin, now: Time) {
        self.ended_at = has_nothing_left(engine, stdin).then(|| self.ended_at.unwrap_or(now));
    }

    pub fn on_run_start(&mut self, run: Option<RunId>, now: Time) {
        if run > self.last_run {
            self.last_run = run;
            self.ended_at = self.ended_at.map(|_| now);
        }
    }

    pub fn deadline(&self, drain: Duration) -> Option<Time> {
        Some(self.ended_at?.checked_add(drain)?.max(self.next_look))
    }

    /// At the deadline, whether the guest is to be stopped. Behind a slow host, it may have begun
    /// another run since, and then the wait begins anew.
    pub fn is_over(&mut self, follower: &Follower, stdin: &Stdin, now: Time) -> bool {
        let (mut ahead, known_run) = (follower.clone(), self.last_run);
        while let Some(update) = ahead.next_update() {
            if let Update::Activity(activity) = update {
                self.last_run = self.last_run.max(activity.run);
            }
        }
        self.ended_at = Some(now);
        self.next_look = now + LOOK_AGAIN_AFTER;
        self.last_run == known_run && has_nothing_left(&ahead.engine, stdin)
    }
}

/// Whether a final ending has come, and the guest has no reason to stay.
fn has_nothing_left(engine: &Engine, stdin: &Stdin) -> bool {
    engine.has_ended()
        && match engine.between_runs() {
            BetweenRuns::Exits => true,
            BetweenRuns::AwaitsPrompt => stdin.kind == StdinKind::Closed,
            BetweenRuns::MayBeginRun | BetweenRuns::Works => false,
        }
}
