//! The walk over an object's members, and what it shows of drift.

use super::drift::Question;
use super::{DriftReport, Encode, Extra, Layout, Unknown};

/// Receives the members of an object: its tags, and then one call of either other method.
pub trait Sink {
    /// A tag, which goes ahead of every field that is not marked as coming `before` it.
    /// `member` is all of it as JSON: `"type":"log"`.
    fn tag(&mut self, _key: &'static str, _member: &'static str) {}

    /// The value of each field, which is `None` if it is absent, and the members that have no field.
    fn fields(&mut self, layout: &'static Layout, values: &[Option<&dyn Encode>], extra: &Extra);

    /// An object that fits no variant. It holds its tags itself.
    fn unknown(&mut self, unknown: &Unknown);
}

impl DriftReport {
    /// How many top-level members of `value` are free-form, and so are neither typed nor drift.
    pub(crate) fn count_free_form(value: &dyn Encode) -> usize {
        let mut report = Self::asking(Question::FreeForm(0));
        value.report_drift(&mut report);
        if let Question::FreeForm(count) = report.question { count } else { 0 }
    }

    pub(crate) fn finds_ill_typed(value: &dyn Encode) -> bool {
        let mut report = Self::asking(Question::IllTyped);
        value.report_drift(&mut report);
        !report.finish().is_empty()
    }
}

impl Sink for DriftReport {
    fn fields(&mut self, layout: &'static Layout, values: &[Option<&dyn Encode>], extra: &Extra) {
        let present = layout.fields.iter().zip(values).filter_map(|(field, value)| {
            Some((field.key, value.or_else(|| extra.ill_typed(field.key))?))
        });
        match &mut self.question {
            Question::AllDrift => {
                present.for_each(|(key, value)| self.at_field(key, |it| value.report_drift(it)));
                if !layout.is_open {
                    extra.report_unknown(self);
                }
            }
            Question::IllTyped => present.for_each(|(_, value)| value.report_drift(self)),
            Question::FreeForm(count) if layout.is_open => *count = extra.count_unknown(),
            Question::FreeForm(_) => {}
        }
    }

    fn unknown(&mut self, unknown: &Unknown) {
        unknown.report_drift(self);
    }
}
