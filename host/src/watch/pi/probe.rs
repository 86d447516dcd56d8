//! Asking an older Pi whether its prompt is over, since it does not say.

use std::time::Duration;

use guestwire_protocol::pi::rpc::{Disposition, State};

use crate::watch::limits::Time;

/// How long it must be quiet before it is asked.
const QUIET: Duration = Duration::from_millis(250);

#[derive(Debug, Default)]
pub struct Probe {
    /// Whether Pi's responses give no disposition, as before 0.99.0.
    is_needed: bool,
    due_at: Option<Time>,
}

impl Probe {
    pub fn on_accepted(&mut self, disposition: Option<&Disposition>) {
        self.is_needed = disposition.is_none();
    }

    /// `may_be_over` says that a prompt is waited for, and no run is under way.
    pub fn on_update(&mut self, may_be_over: bool, now: Time) {
        self.due_at = (self.is_needed && may_be_over).then(|| now + QUIET);
    }

    pub fn deadline(&self) -> Option<Time> {
        self.due_at
    }

    /// Whether to ask now. It says so once.
    pub fn take_due(&mut self, now: Time) -> bool {
        self.due_at.take_if(|at| *at <= now).is_some()
    }
}

pub fn is_idle(state: &State) -> bool {
    state.is_streaming != Some(true) && state.is_compacting != Some(true)
}
