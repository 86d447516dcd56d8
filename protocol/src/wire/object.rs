//! Types that are a JSON object, and the walk over their members.

use std::fmt;
use std::time::SystemTime;

use super::{DriftReport, Encode, Extra, Members, Reader, Shape, Stop, Unknown, Wire};

/// How many tags one object can have: a type and a subtype.
pub(super) const MAX_TAGS: usize = 2;

/// The greatest of the variants' `counts`. In a constant, too many tags are a compile error.
pub(crate) const fn most_tags(mut counts: &[usize]) -> usize {
    let mut most = 0;
    while let [count, rest @ ..] = counts {
        if *count > most {
            most = *count;
        }
        counts = rest;
    }
    assert!(most <= MAX_TAGS, "one object can have a type and a subtype, but no third tag");
    most
}

/// A declared struct, or a choice between them.
pub trait Object: Sized {
    /// The most tags that a value of this type has.
    const TAG_COUNT: usize;

    /// Wraps what fits no variant. A struct has no such place.
    const FALLBACK: Option<fn(Unknown) -> Self> = None;

    /// Reads the members that are left, and the closing brace.
    fn read_members(object: &mut Members<'_, '_>) -> Result<Self, Stop>;

    /// Shows `sink` the tags, then each field in emitted order, then the rest.
    fn visit_members(&self, sink: &mut dyn Sink);

    /// See [`Encode::stamp`].
    fn stamp_members(&mut self, now: SystemTime);

    /// What [`Self::FALLBACK`] wrapped, here or in a subtype.
    fn fallback(&self) -> Option<&Unknown> {
        None
    }

    /// See [`Wire::shape`].
    fn object_shape() -> Shape;
}

/// Receives the members of an object.
pub trait Sink {
    /// A tag, which goes ahead of every field that is not marked as coming `before` it.
    fn tag(&mut self, key: &'static str, value: &'static str);
    /// A field; `None` if it is absent.
    fn field(&mut self, key: &'static str, before: Option<&str>, value: Option<&dyn Encode>);
    /// The members that have no field. Always the last call.
    fn rest(&mut self, extra: &Extra);
    /// Stands in for [`rest`](Self::rest) in an open struct, which expects such members.
    fn free_form_rest(&mut self, extra: &Extra) {
        self.rest(extra);
    }
}

impl<T: Object> Wire for T {
    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<T, Stop> {
        match (Members::open(reader), T::FALLBACK) {
            (Ok(mut object), _) => T::read_members(&mut object),
            (Err(_), Some(wrap)) => reader.raw().map(|json| wrap(Unknown::misshapen(json, None))),
            (Err(stop), None) => Err(stop),
        }
    }

    fn shape() -> Shape {
        T::object_shape()
    }
}

impl<T: Object> Encode for T {
    fn write(&self, out: &mut String) {
        match self.fallback() {
            Some(unknown) => unknown.write(out),
            None => self.visit_members(&mut ObjectWriter { out, separator: '{', tags: [None; 2] }),
        }
    }

    fn report_drift(&self, report: &mut DriftReport) {
        match self.fallback() {
            Some(unknown) => unknown.report_drift(report),
            None => self.visit_members(report),
        }
    }

    fn stamp(&mut self, now: SystemTime) {
        self.stamp_members(now);
    }

    fn has_type(&self) -> bool {
        self.fallback().is_none()
    }
}

impl<T: Object> Object for Box<T> {
    const TAG_COUNT: usize = T::TAG_COUNT;

    #[inline]
    fn read_members(object: &mut Members<'_, '_>) -> Result<Self, Stop> {
        T::read_members(object).map(Box::new)
    }

    fn visit_members(&self, sink: &mut dyn Sink) {
        T::visit_members(self, sink);
    }

    fn stamp_members(&mut self, now: SystemTime) {
        T::stamp_members(self, now);
    }

    fn fallback(&self) -> Option<&Unknown> {
        T::fallback(self)
    }

    fn object_shape() -> Shape {
        T::object_shape()
    }
}

struct ObjectWriter<'o> {
    out: &'o mut String,
    separator: char,
    /// Tags that are still to be written, outermost first.
    tags: [Option<(&'static str, &'static str)>; MAX_TAGS],
}

impl ObjectWriter<'_> {
    /// Declared keys and tag values need no escaping.
    fn key(&mut self, key: &str) {
        self.out.push(std::mem::replace(&mut self.separator, ','));
        self.out.push('"');
        self.out.push_str(key);
        self.out.push_str("\":");
    }

    fn write_tags(&mut self, up_to: Option<&str>) {
        while let Some((key, value)) = self.tags[0].filter(|(key, _)| Some(*key) != up_to) {
            self.tags = [self.tags[1], None];
            self.key(key);
            self.out.extend(["\"", value, "\""]);
        }
    }
}

impl Sink for ObjectWriter<'_> {
    fn tag(&mut self, key: &'static str, value: &'static str) {
        self.tags[usize::from(self.tags[0].is_some())] = Some((key, value));
    }

    fn field(&mut self, key: &'static str, before: Option<&str>, value: Option<&dyn Encode>) {
        if let Some(value) = value {
            self.write_tags(before);
            self.key(key);
            value.write(self.out);
        }
    }

    fn rest(&mut self, extra: &Extra) {
        self.write_tags(None);
        if self.separator == '{' {
            self.out.push('{');
        }
        extra.write_unknown(self.out);
        self.out.push('}');
    }
}

impl Sink for DriftReport {
    fn tag(&mut self, _: &'static str, _: &'static str) {}

    fn field(&mut self, key: &'static str, _: Option<&str>, value: Option<&dyn Encode>) {
        if let Some(value) = value {
            self.at_field(key, |report| value.report_drift(report));
        }
    }

    fn rest(&mut self, extra: &Extra) {
        extra.report_unknown(self);
    }

    fn free_form_rest(&mut self, extra: &Extra) {
        self.note_free_form(extra);
    }
}

pub(crate) fn debug_object(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    fields: &[(&str, Option<&dyn fmt::Debug>)],
    extra: &Extra,
) -> fmt::Result {
    let mut object = f.debug_struct(name);
    for (name, value) in fields.iter().filter_map(|(name, value)| Some((name, (*value)?))) {
        object.field(name, value);
    }
    if !extra.is_empty() {
        object.field("untyped", extra);
    }
    object.finish()
}

#[cfg(test)]
mod tests {
    use super::{Object, most_tags};
    use crate::{compose, pi};

    #[test]
    fn a_fixed_tag_and_each_nested_choice_count() {
        assert_eq!(pi::TurnStart::TAG_COUNT, 0);
        assert_eq!(compose::RuntimeLog::TAG_COUNT, 1);
        assert_eq!(pi::Entry::TAG_COUNT, 1);
        assert_eq!(pi::Event::TAG_COUNT, 2);
    }

    #[test]
    #[should_panic = "no third tag"]
    fn a_third_tag_is_refused() {
        most_tags(&[1, pi::Event::TAG_COUNT + 1, 2]);
    }
}
