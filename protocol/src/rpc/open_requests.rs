//! Pairing responses with their requests.

use std::collections::VecDeque;

use super::id::RequestId;

/// Past this, the oldest request is forgotten.
const CAPACITY: usize = 256;

/// One end of a connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// The host, which sends the prompts.
    Client,
    /// The agent, or the server that runs it.
    Agent,
}

impl Side {
    /// The other end.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Client => Self::Agent,
            Self::Agent => Self::Client,
        }
    }
}

/// The latest 256 requests that have no response yet, each with a `T` of your own.
#[derive(Debug, Clone)]
pub struct OpenRequests<T>(VecDeque<(RequestId, Side, T)>);

impl<T> OpenRequests<T> {
    /// No request is open.
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    /// Adds a request. If the oldest one was dropped to make room, returns its value.
    pub fn insert(&mut self, id: RequestId, sender: Side, value: T) -> Option<T> {
        let oldest = if self.0.len() == CAPACITY { self.0.pop_front() } else { None };
        self.0.push_back((id, sender, value));
        oldest.map(|(.., value)| value)
    }

    /// The request that a response with this `id` answers, and who sent that request.
    ///
    /// In a log of both sides, the `sender` of the request may not be known. The newest request
    /// with that id is then chosen.
    pub fn get(&self, id: &RequestId, sender: Option<Side>) -> Option<(Side, &T)> {
        let (_, side, value) = &self.0[self.position(id, sender)?];
        Some((*side, value))
    }

    /// Takes out what [`get`](Self::get) gives.
    pub fn remove(&mut self, id: &RequestId, sender: Option<Side>) -> Option<(Side, T)> {
        self.0.remove(self.position(id, sender)?).map(|(_, side, value)| (side, value))
    }

    /// Every open request, the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&RequestId, Side, &T)> {
        self.0.iter().map(|(id, side, value)| (id, *side, value))
    }

    fn position(&self, id: &RequestId, sender: Option<Side>) -> Option<usize> {
        self.0.iter().rposition(|(own, side, _)| sender.is_none_or(|it| it == *side) && own == id)
    }
}

impl<T> Default for OpenRequests<T> {
    fn default() -> Self {
        Self::new()
    }
}
