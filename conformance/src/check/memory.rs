//! What a checker remembers. Ids are kept as hashes and only so many, since the guest chooses them.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Report, Rule};

const CAPACITY: usize = 1 << 16;

fn hash(id: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    id.hash(&mut hasher);
    hasher.finish()
}

/// Things that have started and not ended. Several can share an id; the latest ends first.
#[derive(Debug, Default)]
pub(super) struct Spans {
    /// By the hash of its kind and id, then by age: the line of each start, and its kind.
    open: BTreeMap<(u64, u64), (u64, &'static str)>,
    started: u64,
    /// How many starts found no room. Each excuses one end.
    untracked: u64,
}

impl Spans {
    pub fn start(&mut self, kind: &'static str, id: impl Hash, report: &Report) {
        self.started += 1;
        if self.open.len() < CAPACITY {
            self.open.insert((hash((kind, id)), self.started), (report.line, kind));
        } else {
            self.untracked += 1;
        }
    }

    pub fn is_open(&self, kind: &str, id: impl Hash) -> bool {
        self.latest(kind, id).is_some() || self.untracked > 0
    }

    /// Whether there was a start.
    pub fn end(&mut self, kind: &str, id: impl Hash) -> bool {
        match self.latest(kind, id) {
            Some(key) => self.open.remove(&key).is_some(),
            None => self.untracked.checked_sub(1).map(|left| self.untracked = left).is_some(),
        }
    }

    /// Ends a span, or reports that it never started.
    pub fn expect_end(&mut self, kind: &str, id: impl Hash, report: &mut Report) {
        if !self.end(kind, id) {
            report.add(Rule::EndWithoutStart, format_args!("this {kind} ends, but never started"));
        }
    }

    /// Forgets everything, and reports the oldest open start. Gives whether there was one.
    pub fn abandon(&mut self, report: &mut Report) -> bool {
        self.abandon_after(0, report)
    }

    /// As [`abandon`](Self::abandon), but starts up to `excused_line` need no end.
    pub fn abandon_after(&mut self, excused_line: u64, report: &mut Report) -> bool {
        let open = std::mem::take(self).open.into_values();
        let oldest = open.filter(|(line, _)| *line > excused_line).min();
        oldest.inspect(|&(line, kind)| never_ends(kind, line, report)).is_some()
    }

    fn latest(&self, kind: &str, id: impl Hash) -> Option<(u64, u64)> {
        let hash = hash((kind, id));
        self.open.range((hash, 0)..=(hash, u64::MAX)).next_back().map(|(key, _)| *key)
    }
}

pub(super) fn never_ends(kind: &str, line: u64, report: &mut Report) {
    report.add(Rule::StopsEarly, format_args!("the {kind} that started on line {line} never ends"));
}

/// A value for each of the newest ids.
#[derive(Debug, Default)]
pub(super) struct Recent<V> {
    values: HashMap<u64, V>,
    oldest_first: VecDeque<u64>,
    has_forgotten: bool,
}

impl<V: Default> Recent<V> {
    pub fn entry(&mut self, id: impl Hash) -> &mut V {
        let key = hash(id);
        if !self.values.contains_key(&key) {
            if self.values.len() == CAPACITY
                && let Some(oldest) = self.oldest_first.pop_front()
            {
                self.values.remove(&oldest);
                self.has_forgotten = true;
            }
            self.oldest_first.push_back(key);
        }
        self.values.entry(key).or_default()
    }

    pub fn may_have_seen(&self, id: impl Hash) -> bool {
        self.has_forgotten || self.values.contains_key(&hash(id))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.values.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_store_grows_past_its_capacity() {
        let (mut spans, mut recent) = (Spans::default(), Recent::<()>::default());
        for id in 0..CAPACITY + 10 {
            spans.start("call", id, &Report::default());
            recent.entry(id);
        }
        assert_eq!(
            [spans.open.len(), recent.values.len(), recent.oldest_first.len()],
            [CAPACITY; 3]
        );
        assert!(recent.may_have_seen(0_usize));
    }
}
