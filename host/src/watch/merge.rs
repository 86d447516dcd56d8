//! Ordering the records of stdout and stderr, in a format that writes records to both.
//!
//! The two pipes are read in no fixed order. So a record of another run waits until the other pipe
//! has been emptied, since the end of the current run may still be in that pipe.

use std::time::Duration;

use super::limits::{Time, is_due};
use crate::follow::Follower;
use crate::model::Pipe;

/// A pipe that gives nothing for this long is taken to be empty.
pub const QUIET: Duration = Duration::from_millis(20);

/// Enough reads to empty a pipe, which holds at most 1 MiB. The limit keeps a guest that floods one
/// pipe from holding up the other for ever.
const MAX_READS: u32 = 32;

#[derive(Debug, Clone, Copy, Default)]
pub enum Merge {
    #[default]
    Flowing,
    Holding {
        quiet_since: Time,
        reads: u32,
    },
    /// The other pipe was found empty, and nothing has been read since.
    CaughtUp,
}

impl Merge {
    /// Whether the next item must wait.
    pub fn holds(&mut self, follower: &mut Follower, now: Time) -> bool {
        if !follower.engine.has_records_on_stderr() {
            return false;
        }
        let Some(pipe) = follower.next_pipe() else { return false };
        let next = follower.pipes.get_mut(pipe).peek();
        if !next.is_some_and(|item| follower.engine.leaves_run(item)) {
            return false;
        }
        let other =
            follower.pipes.get_mut(if pipe == Pipe::Stdout { Pipe::Stderr } else { Pipe::Stdout });
        let may_lag = other.is_open() && other.peek().is_none();
        *self = match *self {
            Self::Flowing if may_lag => Self::Holding { quiet_since: now, reads: 0 },
            Self::Holding { reads, .. } if !may_lag || reads > MAX_READS => Self::Flowing,
            unchanged => unchanged,
        };
        matches!(self, Self::Holding { .. })
    }

    pub fn on_read(&mut self, now: Time) {
        *self = match *self {
            Self::Holding { reads, .. } => Self::Holding { quiet_since: now, reads: reads + 1 },
            Self::Flowing | Self::CaughtUp => Self::Flowing,
        };
    }

    pub fn deadline(&self) -> Option<Time> {
        if let Self::Holding { quiet_since, .. } = self { Some(*quiet_since + QUIET) } else { None }
    }

    pub fn on_timer(&mut self, now: Time) {
        if is_due(self.deadline(), now) {
            *self = Self::CaughtUp;
        }
    }
}
