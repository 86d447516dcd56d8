//! Types that are a JSON object.

use std::fmt;
use std::mem::MaybeUninit;
use std::time::SystemTime;

use super::layout::MAX_TAGS;
use super::writer::ObjectWriter;
use super::{Blank, DriftReport, Encode, Extra, Members, Reader, Shape, Sink, Stop, Unknown, Wire};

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
pub trait Object: Blank + Sized {
    /// The most tags that a value of this type has.
    const TAG_COUNT: usize;

    /// Wraps what fits no variant. A struct has no such place.
    const FALLBACK: Option<fn(Unknown) -> Self> = None;

    /// Reads the members that are left, and the closing brace, into a blank value.
    fn read_members(&mut self, object: &mut Members<'_, '_>) -> Result<(), Stop>;

    /// Shows `sink` the tags, and then the fields.
    fn visit_members(&self, sink: &mut dyn Sink);

    /// See [`Encode::stamp`].
    fn stamp_members(&mut self, _now: SystemTime) {}

    /// Whether it is what [`Self::FALLBACK`] wrapped, here or in a subtype.
    #[inline]
    fn is_fallback(&self) -> bool {
        false
    }

    /// See [`Wire::shape`].
    fn object_shape() -> Shape;
}

/// The body of every setter.
#[inline]
pub(crate) fn set<T>(field: &mut Option<T>, value: impl Into<T>) {
    *field = Some(value.into());
}

/// An optional field, as [`Sink::fields`] takes it.
#[inline]
pub(crate) fn written<T: Encode>(field: &Option<T>) -> Option<&dyn Encode> {
    Some(field.as_ref()?)
}

/// An optional field, as [`debug_object`] takes it.
#[inline]
pub(crate) fn shown<T: fmt::Debug>(field: &Option<T>) -> Option<&dyn fmt::Debug> {
    Some(field.as_ref()?)
}

impl<T: Object> Wire for T {
    #[inline]
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        let mut object = Members::new(reader);
        if object.open().is_ok() {
            return self.read_members(&mut object);
        }
        let Some(wrap) = T::FALLBACK else { return Err(Stop::Shape) };
        *self = wrap(Unknown::misshapen(reader.raw()?));
        Ok(())
    }

    fn shape() -> Shape {
        T::object_shape()
    }
}

impl<T: Object> Encode for T {
    fn write(&self, out: &mut String) {
        self.visit_members(&mut ObjectWriter::new(out));
    }

    fn report_drift(&self, report: &mut DriftReport) {
        self.visit_members(report);
    }

    fn stamp(&mut self, now: SystemTime) {
        self.stamp_members(now);
    }

    #[inline]
    fn has_type(&self) -> bool {
        !self.is_fallback()
    }
}

impl<T: Object> Blank for Box<T> {
    #[inline]
    fn blank() -> Self {
        // `Box::new` would build it on the stack, and then copy it.
        Box::<MaybeUninit<T>>::write(Self::new_uninit(), T::blank())
    }
}

impl<T: Object> Object for Box<T> {
    const TAG_COUNT: usize = T::TAG_COUNT;

    #[inline]
    fn read_members(&mut self, object: &mut Members<'_, '_>) -> Result<(), Stop> {
        T::read_members(self, object)
    }

    fn visit_members(&self, sink: &mut dyn Sink) {
        T::visit_members(self, sink);
    }

    fn stamp_members(&mut self, now: SystemTime) {
        T::stamp_members(self, now);
    }

    #[inline]
    fn is_fallback(&self) -> bool {
        T::is_fallback(self)
    }

    fn object_shape() -> Shape {
        T::object_shape()
    }
}

pub(crate) fn debug_object(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    fields: &[&str],
    values: &[Option<&dyn fmt::Debug>],
    extra: &Extra,
) -> fmt::Result {
    let mut object = f.debug_struct(name);
    for (field, value) in fields.iter().zip(values) {
        if let Some(value) = value {
            object.field(field, value);
        }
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
