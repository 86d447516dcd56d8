//! What a host did to its guest, told to the engine at its place in the output.
//!
//! Supervision and the replay of a recording both go through it, and so agree.

use guestwire_protocol::internal::Stderr;

use super::pipe::{ItemPipe, PerPipe};
use crate::model::{Gap, Stop, StopPoint};
use crate::runs::{BetweenRuns, Engine, HostEvent};

#[derive(Debug, Clone, Default)]
pub struct Intervention {
    /// It waits for the items that were read before it.
    pub stop: Option<StopPoint>,
    pub gap: Option<Gap>,
    /// Whether a time limit was reached while the guest waited for its next run.
    owes_run: bool,
}

impl Intervention {
    /// Tells the engine of the stop, once all that came before it has been taken.
    #[inline]
    pub fn before_item(&mut self, pipes: &mut PerPipe<ItemPipe>, engine: &mut Engine) {
        let Some(point) = self.stop else { return };
        let has_records_on_stderr = engine.format().stderr() == Stderr::Records;
        if has_item_within(&mut pipes.stdout, point.stdout_bytes)
            || (has_records_on_stderr && has_item_within(&mut pipes.stderr, point.stderr_bytes))
        {
            return;
        }
        self.stop = None;
        let is_between_runs = !engine.is_working()
            && engine.between_runs() != BetweenRuns::Exits
            && (point.was_stdin_open || engine.between_runs() == BetweenRuns::MayBeginRun);
        self.owes_run = is_between_runs && point.stop != Stop::Cancel;
        engine.handle(HostEvent::Stop(point.stop));
        if point.was_all {
            engine.handle(HostEvent::Freeze);
        }
    }

    /// Tells the engine what is left, when every item has been taken.
    pub fn before_exit(&self, engine: &mut Engine) {
        if self.owes_run {
            engine.handle(HostEvent::RunWasDue);
        }
        let error = match self.gap {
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
        None => pipe.is_open() && pipe.fed() < bytes,
    }
}
