//! What an object holds beyond its typed fields.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use super::{DriftKind, DriftReport, Encode, Reader, Stop, Wire};
use crate::{Json, json};

/// Members that have no field, and values that did not fit theirs. One word when there are none.
#[derive(Clone, Default)]
pub struct Extra(Option<Box<Kept>>);

#[derive(Clone, Default)]
struct Kept {
    /// `"key":value` pairs joined by commas. As text, a million of them cost no more than their bytes.
    unknown: String,
    ill_typed: BTreeMap<&'static str, IllTyped>,
}

/// Stands in for the field that it did not fit, so it is written in that field's place.
#[derive(Clone, PartialEq)]
struct IllTyped(Json);

impl Encode for IllTyped {
    fn write(&self, out: &mut String) {
        self.0.write(out);
    }

    fn report_drift(&self, report: &mut DriftReport) {
        report.add(DriftKind::IllTyped);
    }
}

impl Extra {
    pub(crate) const NONE: Self = Self(None);

    /// Reads a value into `field`, or keeps it here. Either way it replaces an earlier one of that key.
    pub(crate) fn read_field<T: Wire>(
        &mut self,
        reader: &mut Reader<'_>,
        key: &'static str,
        field: &mut Option<T>,
    ) -> Result<(), Stop> {
        let start = reader.mark();
        *field = None;
        self.forget_ill_typed(key);
        match super::read(reader) {
            Ok(value) => *field = Some(value),
            Err(Stop::Syntax) => return Err(Stop::Syntax),
            Err(Stop::Shape | Stop::Needs(_)) => {
                reader.rewind(start);
                self.keep_ill_typed(key, reader.raw()?);
            }
        }
        Ok(())
    }

    pub(super) fn keep_ill_typed(&mut self, key: &'static str, value: &str) {
        self.0.get_or_insert_default().ill_typed.insert(key, IllTyped(Json::trusted(value)));
    }

    pub(super) fn forget_ill_typed(&mut self, key: &str) {
        self.0.take_if(|kept| {
            kept.ill_typed.remove(key);
            kept.ill_typed.is_empty() && kept.unknown.is_empty()
        });
    }

    pub(crate) fn keep_unknown(&mut self, spelled_key: &str, value: &str) {
        let unknown = &mut self.0.get_or_insert_default().unknown;
        let comma = if unknown.is_empty() { "" } else { "," };
        let parts = [comma, "\"", spelled_key, "\":", value];
        unknown.reserve(parts.iter().map(|part| part.len()).sum());
        unknown.extend(parts);
    }

    #[inline]
    pub(crate) fn ill_typed(&self, key: &str) -> Option<&dyn Encode> {
        Some(self.0.as_ref()?.ill_typed.get(key)?)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Appends the unknown members to an object that is open.
    #[inline]
    pub(crate) fn write_unknown(&self, out: &mut String) {
        if !self.unknown().is_empty() {
            out.push_str(if out.ends_with('{') { "" } else { "," });
            json::write_compact(self.unknown(), out);
        }
    }

    fn unknown(&self) -> &str {
        self.0.as_ref().map_or("", |kept| &kept.unknown)
    }

    fn unknown_object(&self) -> String {
        format!("{{{}}}", self.unknown())
    }

    pub(crate) fn count_unknown(&self) -> usize {
        Reader::new(&self.unknown_object()).members().count()
    }

    pub(crate) fn report_unknown(&self, report: &mut DriftReport) {
        if self.is_empty() {
            return;
        }
        let mut seen = HashSet::new();
        for (key, _) in Reader::new(&self.unknown_object()).members() {
            if report.is_full() {
                return;
            }
            if seen.insert(key.clone()) {
                report.add_unknown_field(&key);
            }
        }
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => {
                a.ill_typed == b.ill_typed
                    && json::same_value(&self.unknown_object(), &other.unknown_object())
            }
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl fmt::Debug for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ill_typed =
            self.0.iter().flat_map(|kept| &kept.ill_typed).map(|(key, value)| (key, &value.0));
        let unknown = self.unknown_object();
        let unknown =
            Reader::new(&unknown).members().map(|(key, value)| (key, Json::trusted(value)));
        f.debug_map().entries(ill_typed).entries(unknown).finish()
    }
}
