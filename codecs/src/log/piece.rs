//! What an unwrapper yields.

use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;

/// A line that a guest wrote, or a part of one. Pieces cover the log without gap or overlap.
///
/// The pieces of one source, process and pipe, joined, are what that guest wrote there.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The guest's own bytes, with the line ending if the line ends here. They can be empty.
    pub bytes: Bytes,
    /// The pod and container, the container, the unit or the job, if the log names one.
    pub source: Option<Arc<str>>,
    /// The process id, which tells apart two sources of one name in the journal.
    pub process: Option<u32>,
    /// The pipe, if the log keeps the two apart.
    pub pipe: Option<LogPipe>,
    /// Whether the host wrote the piece to the guest, in a log of both directions.
    pub is_stdin: bool,
    /// When it was logged, if the log gives a whole date with its zone.
    pub time: Option<SystemTime>,
    /// Whether the log left out what the guest wrote here, as `journalctl` does without `--all`.
    pub is_omitted: bool,
    /// The log's line, from 1.
    pub line: u64,
    /// The log's byte that it starts at, from 0.
    pub offset: u64,
    /// Its size in the log, the wrapper included.
    pub length: u64,
    /// How many of those bytes come ahead of the guest's.
    pub(super) lead: u64,
    /// Whether `bytes` starts with the newline of an earlier piece, which only this one showed to be the guest's.
    pub(super) ends_earlier_line: bool,
}

/// The pipe that a log says a line was written to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LogPipe {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

impl LogPipe {
    pub(super) fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            b"stdout" => Some(Self::Stdout),
            b"stderr" => Some(Self::Stderr),
            _ => None,
        }
    }
}
