use std::borrow::Borrow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;

use crate::Text;
use crate::wire::{self, DriftReport, Encode, Reader, Shape, Stop, Wire};

/// An object whose keys the sender chooses. It keeps their order; equality ignores it.
///
/// As in JavaScript, a repeated key keeps its first place and its last value.
#[derive(Clone)]
pub struct Map<V>(Vec<(Text, V)>);

impl<V> Map<V> {
    /// The value of `key`, by a linear search.
    pub fn get(&self, key: &str) -> Option<&V> {
        self.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The members in their order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn merge_repeated_keys(&mut self) {
        // Most maps have a key or two, which are quicker to compare than to hash.
        const FEW: usize = 8;
        let repeats = |index: usize| self.0[..index].iter().any(|(key, _)| *key == self.0[index].0);
        if self.len() <= FEW && !(1..self.len()).any(repeats) {
            return;
        }
        let mut places = HashMap::<Text, usize>::new();
        for (key, value) in std::mem::take(&mut self.0) {
            match places.entry(key) {
                Entry::Occupied(place) => self.0[*place.get()].1 = value,
                Entry::Vacant(place) => {
                    self.0.push((place.key().clone(), value));
                    place.insert(self.0.len() - 1);
                }
            }
        }
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Into<Text>, V> FromIterator<(K, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = Self(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect());
        map.merge_repeated_keys();
        map
    }
}

impl<K: Into<Text>, V: From<U>, U, const N: usize> From<[(K, U); N]> for Map<V> {
    fn from(pairs: [(K, U); N]) -> Self {
        pairs.into_iter().map(|(key, value)| (key, value.into())).collect()
    }
}

impl<V: PartialEq> PartialEq for Map<V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().collect::<HashMap<_, _>>() == other.iter().collect()
    }
}

impl<V: fmt::Debug> fmt::Debug for Map<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

wire::blank_by_default!(Map<V>);

impl<V: Wire> Wire for Map<V> {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        reader.open(b'{')?;
        while reader.has_next(self.is_empty(), b'}')? {
            reader.count_element()?;
            self.0.push((reader.key()?, wire::read(reader)?));
        }
        self.merge_repeated_keys();
        Ok(())
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(V::shape()))
    }
}

impl<V: Encode> Encode for Map<V> {
    fn write(&self, out: &mut String) {
        write_members::<V>(self.iter(), out);
    }

    fn report_drift(&self, report: &mut DriftReport) {
        for (key, value) in self.iter() {
            report.at_key(key, |report| value.report_drift(report));
        }
    }
}

wire::serde_by_wire_form!(Map<V>);

pub(super) fn write_members<V: Encode>(
    members: impl Iterator<Item = (impl Borrow<Text>, impl Borrow<V>)>,
    out: &mut String,
) {
    out.push('{');
    for (index, (key, value)) in members.enumerate() {
        out.push_str(if index == 0 { "" } else { "," });
        key.borrow().write(out);
        out.push(':');
        value.borrow().write(out);
    }
    out.push('}');
}
