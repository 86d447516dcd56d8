//! Reading a record only to judge and count it.
//!
//! Most of a saved session is text that no verdict or total depends on, and to check text takes
//! less time than to keep it. What is left out is still checked, so a damaged record is never missed.

use super::{Depth, Members, Wire};
use crate::json::StartTest;

impl Members<'_, '_> {
    /// Reads the value of a field that is marked `skim`.
    #[inline]
    pub(crate) fn skim<T: Wire>(&mut self, index: usize, field: &mut Option<T>) -> bool {
        match self.reader.depth {
            Depth::Whole => self.read_optional(index, field),
            Depth::Skim => self.skip_value(),
        }
    }

    /// Has `read` take the value of a field that is marked `skim_tail`.
    #[inline]
    pub(crate) fn skim_tail(
        &mut self,
        is_enough: StartTest,
        read: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let outer = self.reader.is_enough;
        self.reader.is_enough = (self.reader.depth == Depth::Skim).then_some(is_enough);
        let is_at_key = read(self);
        self.reader.is_enough = outer;
        is_at_key
    }
}

/// For `skim_tail`, where it matters only whether a text is empty, or what its first words are.
pub(crate) fn any_start(_start: &str) -> bool {
    true
}
