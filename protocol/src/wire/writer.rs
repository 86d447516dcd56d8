//! Writing an object's members as JSON.

use super::layout::MAX_TAGS;
use super::{Encode, Extra, Layout, Sink, Unknown};

/// Each member is followed by a comma, and the last of those is taken back.
pub(super) struct ObjectWriter<'o> {
    out: &'o mut String,
    /// The key and the whole member of each tag that is still to be written, outermost first.
    tags: [Option<(&'static str, &'static str)>; MAX_TAGS],
}

impl<'o> ObjectWriter<'o> {
    #[inline]
    pub(super) fn new(out: &'o mut String) -> Self {
        Self { out, tags: [None; MAX_TAGS] }
    }

    #[inline]
    fn write_tags(&mut self, up_to: Option<&str>) {
        while let Some((_, member)) = self.tags[0].filter(|(key, _)| Some(*key) != up_to) {
            self.tags = [self.tags[1], None];
            self.out.push_str(member);
            self.out.push(',');
        }
    }
}

impl Sink for ObjectWriter<'_> {
    fn tag(&mut self, key: &'static str, member: &'static str) {
        self.tags[usize::from(self.tags[0].is_some())] = Some((key, member));
    }

    fn fields(&mut self, layout: &'static Layout, values: &[Option<&dyn Encode>], extra: &Extra) {
        self.out.push('{');
        for (field, value) in layout.fields.iter().zip(values) {
            if let Some(value) = value.or_else(|| extra.ill_typed(field.key)) {
                self.write_tags(field.before);
                self.out.push_str(field.spelled);
                value.write(self.out);
                self.out.push(',');
            }
        }
        self.write_tags(None);
        if self.out.ends_with(',') {
            self.out.pop();
        }
        extra.write_unknown(self.out);
        self.out.push('}');
    }

    fn unknown(&mut self, unknown: &Unknown) {
        unknown.write(self.out);
    }
}
