//! How far ahead of its host a guest is read. As a rule not at all, so that a slow host slows it down.

use super::shutdown::{Presence, Shutdown, Transport};
use crate::follow::{PerPipe, Pipeline};
use crate::model::Pipe;

const READ_SIZE: usize = 32 << 10;

/// The most that a pipe holds, so that one read takes all that a child left in it.
const PIPE_CAPACITY: usize = 1 << 20;

/// How far a guest that has ended is read ahead of the host, to see whether it begins another run.
const AHEAD_AFTER_ENDING: u64 = 128 << 10;

/// The same for a guest that drops what is not read in time, and for what an attached guest has in flight at its exit.
const AHEAD_TO_LOSE_NOTHING: u64 = 64 << 20;

#[derive(Debug, Clone, Default)]
pub struct ReadAhead {
    reads_since_exit: PerPipe<u32>,
}

impl ReadAhead {
    pub fn on_read(&mut self, pipe: Pipe, presence: Presence) {
        if presence != Presence::Running {
            *self.reads_since_exit.get_mut(pipe) += 1;
        }
    }

    /// How much to read from `pipe` now, if anything.
    pub fn size(
        &mut self,
        pipe: Pipe,
        pipeline: &mut Pipeline,
        shutdown: &Shutdown,
        has_ended: bool,
    ) -> Option<usize> {
        let drops_output = pipe == Pipe::Stdout && pipeline.engine.drops_unread_output();
        let reads_since_exit = *self.reads_since_exit.get_mut(pipe);
        let pipe = pipeline.pipes.get_mut(pipe);
        if !pipe.is_open() {
            return None;
        }
        let ahead = match (shutdown.presence, shutdown.transport) {
            // The second read finds the pipe's end. Whatever else it gives is not the guest's.
            (Presence::Exited(_), Transport::Child) if reads_since_exit < 2 => {
                return Some(PIPE_CAPACITY);
            }
            (Presence::Exited(_), Transport::Child) => 0,
            (Presence::Exited(_), Transport::Attached { .. }) => AHEAD_TO_LOSE_NOTHING,
            _ if drops_output => AHEAD_TO_LOSE_NOTHING,
            _ if has_ended && shutdown.is_undisturbed() => AHEAD_AFTER_ENDING,
            _ => 0,
        };
        pipe.next_end().is_none_or(|taken| pipe.fed() - taken < ahead).then_some(READ_SIZE)
    }
}
