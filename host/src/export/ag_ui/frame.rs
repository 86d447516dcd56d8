//! One event, numbered so that a client can resume.

use std::fmt;

/// One AG-UI event, from [`AgUi::push_frames`](crate::export::AgUi::push_frames).
///
/// It displays as a server-sent event with its id: `id: 7`, `data: {…}` and a blank line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AgUiFrame {
    pub(super) id: u64,
    pub(super) data: String,
}

impl AgUiFrame {
    /// The frame's position in the stream, from 1. The same activities give the same frames with
    /// the same ids, so a client that sends `Last-Event-ID` needs the frames with a larger id.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The event's JSON, on one line.
    pub fn data(&self) -> &str {
        &self.data
    }
}

impl fmt::Display for AgUiFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "id: {}\ndata: {}\n\n", self.id, self.data)
    }
}
