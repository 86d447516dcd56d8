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
    /// The host wrote these bytes to the guest's stdin. Do not report what a session has queued,
    /// since the machine knows of that already.
    Wrote(&'a [u8]),
    /// The guest's stdin was closed, or can no longer be written.
    StdinClosed,
    /// The host no longer wants the guest.
    Cancel,
    /// The guest is suspended because it used the terminal.
    StuckOnTerminal,
    /// The guest has exited. The value is `None` if its exit status is unknown.
    Exited(Option<Exit>),
    /// The answer to [`Action::CleanUp`](super::Action::CleanUp).
    CleanedUp {
        /// Whether any process that the guest started was still running.
        left_behind: bool,
    },
    /// The machine's deadline has passed. Report any output that waits in the pipes first, since
    /// that arrived before the deadline.
    Timer,
}
