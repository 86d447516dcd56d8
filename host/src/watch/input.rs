//! What a caller tells the machine.

use crate::model::{Exit, Pipe};

/// Something that has happened to the guest or its pipes.
#[derive(Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// These bytes were read from a pipe.
    Read(Pipe, &'a [u8]),
    /// A pipe has ended.
    Closed(Pipe),
    /// A pipe could not be read, for this reason.
    Broken(Pipe, String),
    /// The host wrote this to the guest's stdin by itself. A session knows its own writes.
    Wrote(&'a [u8]),
    /// The guest's stdin was closed, or can no longer be written.
    StdinClosed,
    /// The host no longer wants the guest.
    Cancel,
    /// The guest is suspended because it used the terminal.
    StuckOnTerminal,
    /// The guest has exited. `None` if how is not known.
    Exited(Option<Exit>),
    /// The answer to [`Action::CleanUp`](super::Action::CleanUp).
    CleanedUp {
        /// Whether any process of the guest's was still there.
        left_behind: bool,
    },
    /// The machine's deadline has passed. Give it what the pipes hold first, since that came in time.
    Timer,
}
