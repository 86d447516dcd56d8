//! Passing what a host did to its guest to the engine, at the right place in the guest's output.
//!
//! Supervision and the replay of a recording both go through this module, and so agree.

use super::journal::JournalReader;
use super::pipe::ItemPipe;
use crate::model::{Exit, ExitFile, Gap, PerPipe, Stop, StopPoint};
use crate::runs::{BetweenRuns, Engine, HostEvent};

#[derive(Debug, Clone, Default)]
pub struct HostActions {
    /// A stop that the engine gets after the items that were read before it.
    pub stop: Option<StopPoint>,
    /// How the guest ended, if its output is a recording.
    pub recorded: Option<ExitFile>,
    /// What else the recording's host did, such as writing to stdin.
    pub journal: JournalReader,
    /// The limit that was reached while the guest waited for its next run.
    stop_between_runs: Option<Stop>,
}

impl HostActions {
    /// Applies a recording's budget, option and stop, as its host did to the live guest.
    pub fn replay(&mut self, recorded: ExitFile, engine: &mut Engine) {
        engine.set_budget(recorded.budget);
        if let Some(usage) = recorded.earlier_usage {
            engine.set_earlier_usage(usage);
        }
        if let Some(option) = recorded.option {
            engine.set_option(option.clone());
        }
        (self.stop, self.recorded) = (recorded.stop, Some(recorded));
    }

    pub fn is_replay(&self) -> bool {
        self.recorded.is_some()
    }

    pub fn recorded_exit(&self) -> Option<Exit> {
        self.recorded?.exit
    }

    /// Passes the stop to the engine, once every item that came before the stop has been taken.
    #[inline]
    pub fn before_item(&mut self, pipes: &mut PerPipe<ItemPipe>, engine: &mut Engine) {
        let Some(point) = self.stop else { return };
        let has_records_on_stderr = engine.has_records_on_stderr();
        if has_item_within(&mut pipes.stdout, point.stdout_bytes)
            || (has_records_on_stderr && has_item_within(&mut pipes.stderr, point.stderr_bytes))
        {
            return;
        }
        self.stop = None;
        let is_between_runs = !engine.is_working()
            && engine.between_runs() != BetweenRuns::Exits
            && (point.was_stdin_open || engine.between_runs() == BetweenRuns::MayBeginRun);
        self.stop_between_runs =
            Some(point.stop).filter(|stop| is_between_runs && *stop != Stop::Cancel);
        engine.handle(HostEvent::Stop(point.stop));
        if point.was_all {
            engine.handle(HostEvent::Freeze);
        }
    }

    /// Passes the host's remaining actions to the engine, once every item has been taken.
    pub fn before_exit(&self, engine: &mut Engine) {
        if let Some(stop) = self.stop_between_runs {
            engine.handle(HostEvent::StoppedBetweenRuns(stop));
        }
        let Some(recorded) = self.recorded else { return };
        if recorded.was_stopped {
            engine.handle(HostEvent::Stop(Stop::Cancel));
        }
        let error = match recorded.gap {
            Some(Gap::ReadError) => "it broke off while it was recorded",
            Some(Gap::Unfinished) => "the recording is unfinished",
            None => return,
        };
        engine.handle(HostEvent::ReadError(error.into()));
    }
}

/// Whether an item that ends within the pipe's first `bytes` has yet to be taken.
fn has_item_within(pipe: &mut ItemPipe, bytes: u64) -> bool {
    match pipe.next_end() {
        Some(end) => end <= bytes,
        None => pipe.is_open() && pipe.received() < bytes,
    }
}
