//! The one bounded store for what is kept by a guest's ids.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher, RandomState};
use std::sync::LazyLock;

/// Stands for one of a guest's ids, which can be of any length. The guest cannot choose its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// The key of `id`.
    pub fn of(id: impl Hash) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(HASHER.hash_one(id))
    }
}

/// A map that does not hash its keys again.
pub type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<KeyHasher>>;

/// A set that does not hash its keys again.
pub type KeySet = HashSet<Key, BuildHasherDefault<KeyHasher>>;

/// A key is a hash already.
#[derive(Debug, Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = u64::from_ne_bytes(bytes.try_into().unwrap_or_default());
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The values of the `CAPACITY` keys that were inserted last.
#[derive(Debug, Clone)]
pub struct Recent<V, const CAPACITY: usize> {
    values: Vec<Option<V>>,
    slots: Slots,
}

impl<V, const CAPACITY: usize> Default for Recent<V, CAPACITY> {
    fn default() -> Self {
        Self { values: Vec::new(), slots: Slots::default() }
    }
}

impl<V, const CAPACITY: usize> Recent<V, CAPACITY> {
    /// Makes `value` the newest, in place of any that `key` had. Gives the oldest if it had to go.
    pub fn insert(&mut self, key: Key, value: V) -> Option<V> {
        match self.values.get_mut(self.slots.assign(key)) {
            Some(slot) => *slot = Some(value),
            None => self.values.push(Some(value)),
        }
        if self.slots.by_key.len() > CAPACITY { self.pop_oldest() } else { None }
    }

    /// The value of `key`.
    pub fn get(&self, key: Key) -> Option<&V> {
        self.values[self.slots.find(key)?].as_ref()
    }

    /// The value of `key`, which grows no newer by this.
    pub fn get_mut(&mut self, key: Key) -> Option<&mut V> {
        self.values[self.slots.find(key)?].as_mut()
    }

    /// Takes out the value of `key`.
    pub fn remove(&mut self, key: Key) -> Option<V> {
        self.values[self.slots.release(key)?].take()
    }

    /// Takes out the oldest value, if it passes `test`.
    pub fn pop_oldest_if(&mut self, test: impl FnOnce(&V) -> bool) -> Option<V> {
        if test(self.get(self.slots.oldest()?)?) { self.pop_oldest() } else { None }
    }

    fn pop_oldest(&mut self) -> Option<V> {
        self.remove(self.slots.oldest()?)
    }

    /// Takes out every value, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = V> {
        std::iter::from_fn(|| self.pop_oldest())
    }

    /// Visits every value, oldest first.
    pub fn for_each(&mut self, mut visit: impl FnMut(&mut V)) {
        for slot in self.slots.oldest_first() {
            if let Some(value) = &mut self.values[slot] {
                visit(value);
            }
        }
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.slots.by_key.is_empty()
    }
}

/// Where each key's value is. It is apart from the values so that it is compiled only once.
#[derive(Debug, Clone, Default)]
struct Slots {
    /// The age and the slot of each key.
    by_key: KeyMap<(u64, usize)>,
    keys_by_age: BTreeMap<u64, Key>,
    assigned: u64,
    free: Vec<usize>,
}

impl Slots {
    /// Makes `key` the newest. Its slot is the one that it had, a free one, or the next after all.
    fn assign(&mut self, key: Key) -> usize {
        self.release(key);
        let slot = self.free.pop().unwrap_or(self.by_key.len());
        self.assigned += 1;
        self.by_key.insert(key, (self.assigned, slot));
        self.keys_by_age.insert(self.assigned, key);
        slot
    }

    fn release(&mut self, key: Key) -> Option<usize> {
        let (age, slot) = self.by_key.remove(&key)?;
        self.keys_by_age.remove(&age);
        self.free.push(slot);
        Some(slot)
    }

    fn find(&self, key: Key) -> Option<usize> {
        self.by_key.get(&key).map(|&(_, slot)| slot)
    }

    fn oldest(&self) -> Option<Key> {
        self.keys_by_age.first_key_value().map(|(_, &key)| key)
    }

    fn oldest_first(&self) -> impl Iterator<Item = usize> {
        self.keys_by_age.values().filter_map(|&key| self.find(key))
    }
}

#[cfg(test)]
mod tests {
    use super::{Key, Recent};

    #[test]
    fn slots_are_used_again_and_the_order_is_that_of_insertion() {
        let mut recent = Recent::<u32, 3>::default();
        let mut evicted = Vec::new();
        for (id, value) in [(1, 10), (2, 20), (3, 30), (1, 11), (4, 40), (5, 50)] {
            evicted.extend(recent.insert(Key::of(id), value));
        }
        assert_eq!(evicted, [20, 30]);
        assert_eq!(recent.remove(Key::of(4)), Some(40));
        assert_eq!(recent.insert(Key::of(6), 60), None);
        assert_eq!(recent.get(Key::of(4)), None);
        assert_eq!(recent.values.len(), 4);
        assert_eq!(recent.drain().collect::<Vec<_>>(), [11, 50, 60]);
    }
}
