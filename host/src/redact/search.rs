//! What a search for secrets gives.

use std::ops::Range;

/// No secret is followed further than this, so a text that comes in pieces takes bounded memory.
pub const MAX_SECRET: usize = 64 * 1024;

/// How much of the text ahead of a cue a rule can look at.
pub const LOOK_BEHIND: usize = 160;

/// The secrets in a text, by their offsets in bytes.
#[derive(Debug, Default)]
pub struct Search {
    pub found: Vec<Found>,
    /// Where the first thing starts that more text could make into a secret, or into a longer one.
    pub undecided: Option<usize>,
    /// Like `undecided`, but only for the start of a secret that cannot be recognised until it is
    /// complete.
    pub partial: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Found {
    /// Where the text starts that gives the secret away, such as its name.
    pub cue: usize,
    pub secret: Range<usize>,
}

impl Search {
    pub fn wait_at(&mut self, at: usize) {
        self.undecided = Some(self.undecided.map_or(at, |earlier| earlier.min(at)));
    }

    pub fn wait_at_partial(&mut self, at: usize) {
        self.wait_at(at);
        self.partial = Some(self.partial.map_or(at, |earlier| earlier.min(at)));
    }
}
