//! What the shell tells supervision.

use crate::model::{Exit, Pipe};

/// What the shell saw.
#[derive(Debug)]
pub enum Event<'a> {
    Read(Pipe, &'a [u8]),
    Closed(Pipe),
    Broken(Pipe, String),
    /// The host wrote this to the guest's stdin.
    Wrote(&'a [u8]),
    StdinClosed,
    Cancel,
    StuckOnTerminal,
    Exited(Option<Exit>),
    /// The answer to [`Action::CleanUp`](super::Action::CleanUp).
    CleanedUp {
        left_behind: bool,
    },
    /// The pipes have been given their turn, so a deadline that has passed counts.
    Timer,
}
