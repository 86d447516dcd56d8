//! Passing over a record that a log shipper has delivered again.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::quality::RandomState;

use crate::model::RunId;
use crate::runs::dialect::Recurrence;

/// How many records back a repeat is looked for. A shipper that retries sends a small batch again.
const WINDOW: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct Repeats {
    hasher: RandomState,
    /// The hash of the last record, unless that can rightly come twice in a row.
    last: Option<u64>,
    /// The latest records that come only once, and the run that they are of.
    recent: VecDeque<u64>,
    run: Option<RunId>,
}

impl Repeats {
    /// Takes a record's bytes, and tells whether it has been read. `run` is the one at hand, if it has begun.
    #[inline]
    pub fn is_repeat(&mut self, bytes: &[u8], recurrence: Recurrence, run: Option<RunId>) -> bool {
        if recurrence == Recurrence::Possible {
            self.last = None;
            return false;
        }
        let hash = self.hasher.hash_one(bytes.trim_ascii());
        if self.last.replace(hash) == Some(hash) {
            return true;
        }
        let earlier = std::mem::replace(&mut self.run, run);
        if earlier.is_some() && earlier != run {
            self.recent.clear();
        }
        if recurrence == Recurrence::NotInARow {
            return false;
        }
        if self.recent.contains(&hash) {
            return true;
        }
        self.recent.truncate(WINDOW - 1);
        self.recent.push_front(hash);
        false
    }
}
