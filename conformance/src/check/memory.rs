//! What a checker remembers. The guest chooses the ids, so they are kept as hashes, and only a
//! limited number of them.

use std::hash::Hash;

use guestwire_host::recent::{Key, Recent};

use crate::check::finding::Report;
use crate::check::rule::Rule;

/// How many things of one kind are remembered.
pub const CAPACITY: usize = 1 << 16;

/// Things that have started and not ended. Several can share an id.
///
/// Where runs interleave or repeat, an id must hold its run and the line of that run's start.
#[derive(Debug, Default)]
pub struct Spans {
    /// How many are open, by kind and id.
    open: Recent<u64, CAPACITY>,
    /// How many starts were dropped to make room. Each excuses one end.
    forgotten: u64,
}

impl Spans {
    pub fn start(&mut self, kind: &str, id: impl Hash) {
        let key = Key::of((kind, id));
        let open = self.open.get(key).map_or(1, |open| open + 1);
        self.forgotten += self.open.insert(key, open).unwrap_or(0);
    }

    pub fn is_open(&self, kind: &str, id: impl Hash) -> bool {
        self.open.get(Key::of((kind, id))).is_some() || self.forgotten > 0
    }

    /// Ends a span, and returns whether it had a start.
    pub fn end(&mut self, kind: &str, id: impl Hash) -> bool {
        let key = Key::of((kind, id));
        match self.open.get_mut(key) {
            Some(1) => _ = self.open.remove(key),
            Some(open) => *open -= 1,
            None if self.forgotten > 0 => self.forgotten -= 1,
            None => return false,
        }
        true
    }

    /// Ends a span, or reports that it never started.
    pub fn expect_end(&mut self, kind: &str, id: impl Hash, report: &mut Report) {
        if !self.end(kind, id) {
            report.add(Rule::EndWithoutStart, format_args!("this {kind} ends, but never started"));
        }
    }
}

/// A value for each of the ids that were used last.
#[derive(Debug, Default)]
pub struct ById<V> {
    values: Recent<V, CAPACITY>,
    has_forgotten: bool,
}

impl<V: Copy + Default> ById<V> {
    /// The value for `id`, or the default if the id is not known.
    pub fn get(&self, id: impl Hash) -> V {
        self.values.get(Key::of(id)).copied().unwrap_or_default()
    }

    pub fn set(&mut self, id: impl Hash, value: V) {
        self.has_forgotten |= self.values.insert(Key::of(id), value).is_some();
    }

    pub fn may_have_seen(&self, id: impl Hash) -> bool {
        self.has_forgotten || self.values.get(Key::of(id)).is_some()
    }
}
