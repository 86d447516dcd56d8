//! The wrappers whose lines are JSON objects.

use guestwire_protocol::internal::DEFAULT_MAX_BYTES;

use super::piece::Piece;
use super::wrapper::Wrapper;

/// The journal keeps 48 KiB of a line in one entry, and escaping can make that six times as long.
const MAX_JOURNAL_ENTRY: usize = 4 << 20;

/// One line of a wrapper that writes JSON objects.
#[derive(Debug, Default)]
pub(super) struct Entry {
    /// The guest's bytes. They lack a newline if the guest's line goes on in a later entry.
    pub text: Vec<u8>,
    /// The entry's source, pipe and time.
    pub label: Piece,
}

impl Entry {
    /// The length of the longest line that is read as an entry.
    pub fn max_bytes(wrapper: Wrapper) -> usize {
        if wrapper == Wrapper::JournalJson { MAX_JOURNAL_ENTRY } else { DEFAULT_MAX_BYTES }
    }
}
