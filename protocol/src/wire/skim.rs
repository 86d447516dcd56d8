//! Reading a record only to judge and count it.
//!
//! Most of a saved session is text that no verdict or total depends on, and to check text takes
//! less time than to keep it. What is left out is still checked, so a damaged record is never missed.

use super::{Depth, Members, Wire};

impl Members<'_, '_> {
    /// Reads the value of a field that is marked `skim`.
    #[inline]
    pub(crate) fn skim<T: Wire>(&mut self, index: usize, field: &mut Option<T>) -> bool {
        match self.reader.depth {
            Depth::Whole => self.read_optional(index, field),
            Depth::Skim => self.skip_value(),
        }
    }

    /// Has `read` take the value of a field that is marked `skim_lines`.
    #[inline]
    pub(crate) fn skim_lines(&mut self, lines: u8, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let outer = self.reader.max_lines;
        self.reader.max_lines = (self.reader.depth == Depth::Skim).then_some(lines);
        let is_at_key = read(self);
        self.reader.max_lines = outer;
        is_at_key
    }
}
