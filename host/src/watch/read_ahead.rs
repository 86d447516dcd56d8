//! How far ahead of its host a guest is read. As a rule not at all, so that a slow host slows it down.

use super::shutdown::{Presence, Shutdown, Transport};
use crate::follow::Follower;
use crate::model::{PerPipe, Pipe};

const READ_SIZE: usize = 32 << 10;

/// The most that a pipe holds, so that one read takes all that a child left in it.
const PIPE_CAPACITY: usize = 1 << 20;

/// How far a guest that has ended is read ahead of the host, to see whether it begins another run.
const AHEAD_AFTER_ENDING: usize = 128 << 10;

/// The same for a guest that drops what is not read in time, and for what an attached guest has in flight at its exit.
const AHEAD_TO_LOSE_NOTHING: usize = 64 << 20;

/// Each line that is read ahead is work for the host after a stop, however short the line is.
const MAX_LINES_AHEAD: u64 = 100_000;

#[derive(Debug, Clone, Default)]
pub struct ReadAhead {
    reads_since_exit: PerPipe<u32>,
    lines_read: PerPipe<u64>,
    has_news: bool,
}

impl ReadAhead {
    pub fn on_read(&mut self, pipe: Pipe, bytes: &[u8], presence: Presence) {
        *self.lines_read.get_mut(pipe) += memchr::memchr_iter(b'\n', bytes).count() as u64;
        self.has_news = true;
        if presence != Presence::Running {
            *self.reads_since_exit.get_mut(pipe) += 1;
        }
    }

    /// Whether anything was read since this was last asked.
    pub fn has_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// How much to read from `pipe` now, if anything.
    pub fn size(
        &mut self,
        pipe: Pipe,
        follower: &mut Follower,
        shutdown: &Shutdown,
        has_ended: bool,
    ) -> Option<usize> {
        let drops_output = pipe == Pipe::Stdout && follower.engine.drops_unread_output();
        let (reads_since_exit, lines_read) =
            (*self.reads_since_exit.get(pipe), *self.lines_read.get(pipe));
        let is_detecting = follower.is_detecting();
        let pipe = follower.pipes.get_mut(pipe);
        if !pipe.is_open() {
            return None;
        }
        let ahead = match (shutdown.presence, shutdown.transport) {
            // The second read finds the pipe's end. Whatever else it gives is not the guest's.
            (Presence::Exited(_), Transport::Child) if reads_since_exit < 2 => {
                return Some(PIPE_CAPACITY);
            }
            _ if is_detecting => AHEAD_TO_LOSE_NOTHING,
            (Presence::Exited(_), Transport::Child) => 0,
            (Presence::Exited(_), Transport::Attached { .. }) => AHEAD_TO_LOSE_NOTHING,
            _ if drops_output => AHEAD_TO_LOSE_NOTHING,
            _ if has_ended && shutdown.is_undisturbed() => AHEAD_AFTER_ENDING,
            _ => 0,
        };
        let Some(line) = pipe.peek().map(|item| item.line) else { return Some(READ_SIZE) };
        let has_room = pipe.backlog() < ahead && lines_read.saturating_sub(line) < MAX_LINES_AHEAD;
        has_room.then_some(READ_SIZE)
    }
}
