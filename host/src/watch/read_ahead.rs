//! How far a guest's output is read ahead of the host. Usually that is one read, so that a slow
//! host slows the guest down.

use super::shutdown::{Presence, Shutdown};
use super::wiring::Transport;
use crate::follow::Follower;
use crate::model::{PerPipe, Pipe};

/// Reads are small, since each becomes updates at once, and those take several times its size while
/// they are queued.
const READ_SIZE: usize = 8 << 10;

/// The most that a pipe holds, so that one read takes all that a child left in it.
const PIPE_CAPACITY: usize = 1 << 20;

/// How far a guest that has ended is read ahead of the host, to see whether it begins another run.
const AHEAD_AFTER_ENDING: u64 = 128 << 10;

/// How far a guest is read ahead where output would otherwise be lost, or where a response that the
/// host waits for would be stuck behind other output.
const AHEAD_TO_LOSE_NOTHING: u64 = 64 << 20;

/// Updates are limited by count as well as by bytes. However short its line, each takes memory, and
/// the host must still take it after a stop.
const MAX_WAITING_UPDATES: usize = 250_000;

/// Reading stops at this lower count, which leaves room for the updates of what was already read.
/// So no unprocessed bytes pile up behind the queue.
const MAX_WAITING_FOR_READ: usize = 200_000;

/// Why the guest's output cannot wait for the host.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Urgency {
    None,
    HasEnded,
    AwaitsResponse,
}

#[derive(Debug, Clone, Default)]
pub struct ReadAhead {
    reads_since_exit: PerPipe<u32>,
    /// The offset in each pipe up to which the host has taken the updates.
    delivered: PerPipe<u64>,
    waiting_updates: usize,
}

impl ReadAhead {
    pub fn on_read(&mut self, pipe: Pipe, presence: Presence) {
        if presence != Presence::Running {
            *self.reads_since_exit.get_mut(pipe) += 1;
        }
    }

    pub fn on_judged(&mut self) {
        self.waiting_updates += 1;
    }

    /// `place` is how far each pipe had been processed when the update was made.
    pub fn on_delivered(&mut self, place: PerPipe<u64>) {
        self.waiting_updates -= 1;
        self.delivered = place;
    }

    pub fn has_waiting_updates(&self) -> bool {
        self.waiting_updates > 0
    }

    pub fn is_full(&self) -> bool {
        self.waiting_updates >= MAX_WAITING_UPDATES
    }

    /// How much to read from `pipe` now, if anything.
    pub fn size(
        &self,
        name: Pipe,
        follower: &mut Follower,
        shutdown: &Shutdown,
        urgency: Urgency,
    ) -> Option<usize> {
        let drops_output = name == Pipe::Stdout && follower.engine.drops_unread_output();
        let is_detecting = follower.is_detecting();
        let pipe = follower.pipes.get_mut(name);
        if !pipe.is_open() {
            return None;
        }
        let ahead = match (shutdown.presence, shutdown.transport, urgency) {
            // After a child's exit, one read empties the pipe and a second finds its end. Any
            // further output is from a process that the guest left behind.
            (Presence::Exited(_), Transport::Child, _) if *self.reads_since_exit.get(name) < 2 => {
                return Some(PIPE_CAPACITY);
            }
            _ if is_detecting => AHEAD_TO_LOSE_NOTHING,
            (Presence::Exited(_), Transport::Child, _) => 0,
            (Presence::Exited(_), Transport::Attached { .. }, _) => AHEAD_TO_LOSE_NOTHING,
            _ if drops_output => AHEAD_TO_LOSE_NOTHING,
            _ if !shutdown.is_undisturbed() => 0,
            (.., Urgency::AwaitsResponse) => AHEAD_TO_LOSE_NOTHING,
            (.., Urgency::HasEnded) => AHEAD_AFTER_ENDING,
            (.., Urgency::None) => 0,
        };
        let undelivered = match self.has_waiting_updates() {
            true => pipe.taken().saturating_sub(*self.delivered.get(name)),
            false => 0,
        };
        let unjudged = if pipe.peek().is_some() { pipe.received() - pipe.taken() } else { 0 };
        let has_room = self.waiting_updates < MAX_WAITING_FOR_READ;
        (has_room && undelivered + unjudged <= ahead).then_some(READ_SIZE)
    }
}
