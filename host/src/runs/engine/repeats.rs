//! Dropping a record that a log shipper has delivered twice.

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
    /// The hash of the last record, unless a guest can write that record twice in a row.
    last: Option<u64>,
    /// The hashes of the latest records that a guest writes only once. They all belong to `run`.
    recent: VecDeque<u64>,
    run: Option<RunId>,
}

impl Repeats {
    /// Remembers a record's bytes, and returns whether they are a copy of a recent record. `run` is
    /// the current run, if it has begun.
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
