//! What every source of a log has in common.

use guestwire_protocol::Format;

use crate::follow::follower::Follower;
use crate::model::Stop;

#[derive(Debug, Clone)]
pub struct Pattern {
    /// It is never fed, and only lends its options.
    follower: Follower,
    has_both_pipes: bool,
    /// It also holds for a source that has yet to show its format.
    pub stop: Option<Stop>,
}

impl Pattern {
    pub fn new(follower: Follower) -> Self {
        Self { follower, has_both_pipes: false, stop: None }
    }

    pub fn with_both_pipes(self) -> Self {
        Self { has_both_pipes: true, ..self }
    }

    /// The format that the host named.
    pub fn format(&self) -> Option<Format> {
        self.follower.format()
    }

    pub fn follower(&self, format: Format) -> Follower {
        let mut follower = self.follower.for_source(format).with_both_pipes(self.has_both_pipes);
        if let Some(stop) = self.stop {
            follower.stop(stop);
        }
        follower
    }
}
