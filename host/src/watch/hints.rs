//! Hints and warnings about what a silent guest may be waiting for: its stdin, or the terminal.

use std::time::Duration;

use super::limits::{Time, is_due};
use super::wiring::StdinState;
use crate::follow::Follower;
use crate::model::{HostAct, Stop};
use crate::runs::{BetweenRuns, Engine};

/// How long a guest with an open stdin can be without a record before the host gets a hint.
const STDIN_HINT_AFTER: Duration = Duration::from_secs(5);

const STDIN_HINT: &str = "the guest is silent while its stdin is open; it may be waiting for input, or for the end of it";
const TERMINAL_HINT: &str = "the guest is suspended because it used the terminal, as for a password \
    or a confirmation; a supervised guest cannot, so give it that input another way";

#[derive(Debug, Clone, Default)]
pub struct Hints {
    first_record: FirstRecord,
    has_named_terminal: bool,
}

/// Whether the guest has written its first record.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum FirstRecord {
    #[default]
    Awaited,
    /// The guest is still silent, and the host has had the hint about stdin.
    Hinted,
    /// The guest has written a record.
    Seen,
}

impl Hints {
    pub fn on_record(&mut self) {
        self.first_record = FirstRecord::Seen;
    }

    pub fn on_stuck_on_terminal(&mut self, follower: &mut Follower) {
        if !std::mem::replace(&mut self.has_named_terminal, true) {
            follower.tell(HostAct::Warn(TERMINAL_HINT.into()));
        }
    }

    pub fn deadline(&self, engine: &Engine, stdin: StdinState) -> Option<Time> {
        (self.first_record == FirstRecord::Awaited && may_wait_on(stdin, engine))
            .then_some(STDIN_HINT_AFTER)
    }

    /// Gives the hint about stdin when it is due. A guest that is merely slow to start looks the
    /// same, so the hint is only a log activity and stays out of the outcome.
    pub fn on_timer(&mut self, follower: &mut Follower, stdin: StdinState, now: Time) {
        if is_due(self.deadline(&follower.engine, stdin), now) {
            self.first_record = FirstRecord::Hinted;
            follower.tell(HostAct::Hint(STDIN_HINT.into()));
        }
    }

    /// Warns if the guest may have been waiting on its open stdin when it was stopped.
    pub fn on_stop(&self, stop: Stop, follower: &mut Follower, stdin: StdinState) {
        let was_silent = match stop {
            Stop::IdleTimeout => true,
            Stop::Timeout => self.first_record != FirstRecord::Seen,
            Stop::Cancel | Stop::OverBudget => self.first_record == FirstRecord::Hinted,
        };
        if was_silent && may_wait_on(stdin, &follower.engine) {
            follower.tell(HostAct::Warn(STDIN_HINT.into()));
        }
    }
}

fn may_wait_on(stdin: StdinState, engine: &Engine) -> bool {
    stdin == StdinState::Open && engine.between_runs() == BetweenRuns::Exits
}
