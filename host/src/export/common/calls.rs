//! The tool calls that have begun and not ended, in bounded memory.

use std::collections::{BTreeMap, BTreeSet};

use super::ids::digest;

const MAX_BYTES: usize = 16 << 20;

/// What a call is taken to cost beyond its text.
const OVERHEAD: usize = 1024;

/// The open tool calls. Several can have the same id, and an end then belongs to the oldest.
#[derive(Debug)]
pub struct OpenCalls<T> {
    by_age: BTreeMap<u64, Call<T>>,
    /// The hash of each call's id, since that can be of any length, and its key in `by_age`.
    by_id: BTreeSet<(u128, u64)>,
    begun: u64,
    bytes: usize,
    /// How many calls were dropped to save memory, less the unmatched ends that were attributed to
    /// them.
    forgotten: u64,
}

#[derive(Debug)]
struct Call<T> {
    id: u128,
    bytes: usize,
    value: T,
}

/// The call that an end belongs to.
pub enum Answered<T> {
    Open(T),
    /// Most likely a call that [`OpenCalls::shed`] gave up on.
    Forgotten,
    /// A call whose start never came.
    Unseen,
}

impl<T> Default for OpenCalls<T> {
    fn default() -> Self {
        Self { by_age: BTreeMap::new(), by_id: BTreeSet::new(), begun: 0, bytes: 0, forgotten: 0 }
    }
}

impl<T> OpenCalls<T> {
    /// `text_bytes` is what `value` holds on the heap.
    pub fn begin(&mut self, id: &str, value: T, text_bytes: usize) {
        let (id, bytes) = (digest(id.as_bytes()), text_bytes + OVERHEAD);
        self.begun += 1;
        self.bytes += bytes;
        self.by_id.insert((id, self.begun));
        self.by_age.insert(self.begun, Call { id, bytes, value });
    }

    /// What the open calls are taken to cost.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.by_age.get(&self.find(id)?).map(|call| &call.value)
    }

    pub fn end(&mut self, id: &str) -> Answered<T> {
        match self.find(id).and_then(|age| self.remove(age)) {
            Some(value) => Answered::Open(value),
            None if self.forgotten > 0 => {
                self.forgotten -= 1;
                Answered::Forgotten
            }
            None => Answered::Unseen,
        }
    }

    /// Gives up on the oldest call, if there are too many.
    pub fn shed(&mut self) -> Option<T> {
        if self.bytes > MAX_BYTES { self.forget_oldest() } else { None }
    }

    pub fn forget_oldest(&mut self) -> Option<T> {
        let oldest = *self.by_age.keys().next()?;
        self.forgotten += 1;
        self.remove(oldest)
    }

    fn find(&self, id: &str) -> Option<u64> {
        let id = digest(id.as_bytes());
        self.by_id.range((id, 0)..=(id, u64::MAX)).next().map(|&(_, age)| age)
    }

    fn remove(&mut self, age: u64) -> Option<T> {
        let call = self.by_age.remove(&age)?;
        self.by_id.remove(&(call.id, age));
        self.bytes -= call.bytes;
        Some(call.value)
    }
}
