//! A store for what is kept by a guest's ids. A guest chooses their number and length, so both are bounded here.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};
use std::sync::LazyLock;

use foldhash::quality::RandomState;

/// Stands for one of a guest's ids, which can be of any length. The guest cannot choose its value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// The key of `id`.
    pub fn of(id: impl Hash) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        Self(HASHER.hash_one(id))
    }
}

/// A map that does not hash its keys again.
pub(crate) type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<KeyHasher>>;

/// A set that does not hash its keys again.
pub(crate) type KeySet = HashSet<Key, BuildHasherDefault<KeyHasher>>;

/// A key is a hash already.
#[derive(Debug, Default)]
pub(crate) struct KeyHasher(u64);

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
    /// Boxed, since a table in which keys come and go has up to four times as many slots as values.
    values: KeyMap<(u64, Box<V>)>,
    keys_by_age: BTreeMap<u64, Key>,
    inserted: u64,
}

impl<V, const CAPACITY: usize> Default for Recent<V, CAPACITY> {
    fn default() -> Self {
        Self { values: HashMap::default(), keys_by_age: BTreeMap::new(), inserted: 0 }
    }
}

impl<V, const CAPACITY: usize> Recent<V, CAPACITY> {
    /// Makes `value` the newest, in place of any that `key` had. Gives the oldest if it had to go.
    pub fn insert(&mut self, key: Key, value: V) -> Option<V> {
        self.inserted += 1;
        if let Some((age, _)) = self.values.insert(key, (self.inserted, Box::new(value))) {
            self.keys_by_age.remove(&age);
        }
        self.keys_by_age.insert(self.inserted, key);
        if self.values.len() > CAPACITY { self.pop_oldest_if(|_| true) } else { None }
    }

    /// The value of `key`.
    pub fn get(&self, key: Key) -> Option<&V> {
        self.values.get(&key).map(|(_, value)| &**value)
    }

    /// The value of `key`, which grows no newer by this.
    pub fn get_mut(&mut self, key: Key) -> Option<&mut V> {
        self.values.get_mut(&key).map(|(_, value)| &mut **value)
    }

    /// Takes out the value of `key`.
    pub fn remove(&mut self, key: Key) -> Option<V> {
        let (age, value) = self.values.remove(&key)?;
        self.keys_by_age.remove(&age);
        Some(*value)
    }

    /// Takes out the oldest value, if it passes `test`.
    pub fn pop_oldest_if(&mut self, test: impl FnOnce(&V) -> bool) -> Option<V> {
        let key = *self.keys_by_age.first_key_value()?.1;
        self.get(key).is_some_and(test).then(|| self.remove(key))?
    }

    /// Takes out every value, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = V> {
        std::iter::from_fn(|| self.pop_oldest_if(|_| true))
    }

    /// Visits every value, oldest first.
    pub fn for_each(&mut self, mut visit: impl FnMut(&mut V)) {
        for key in self.keys_by_age.values() {
            if let Some((_, value)) = self.values.get_mut(key) {
                visit(value);
            }
        }
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}
