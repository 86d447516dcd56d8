//! The payload of a variant that takes many values of its tag.

use std::fmt;

use super::Blank;

/// A value of the tag, and the whole member as JSON spells it.
type Name = (&'static str, &'static str);

/// An object whose type is known by name, and has no struct of its own.
///
/// A later release may give such a type its own variant, so go by the enum's `tag()`.
#[derive(Clone, PartialEq)]
pub struct Listed<T> {
    name: &'static Name,
    pub(crate) body: Box<T>,
}

impl<T> Listed<T> {
    /// The value of its tag.
    pub fn name(&self) -> &'static str {
        self.name.0
    }

    /// Its other members.
    pub fn body(&self) -> &T {
        &self.body
    }

    pub(crate) fn member(&self) -> &'static str {
        self.name.1
    }

    /// A blank one, if `word` is among `names`.
    pub(crate) fn find(names: &'static [Name], word: &str) -> Option<Self>
    where
        T: Blank,
    {
        let name = names.iter().find(|(name, _)| *name == word)?;
        Some(Self { name, body: Box::new(T::blank()) })
    }
}

impl<T: fmt::Debug> fmt::Debug for Listed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {:?}", self.name(), self.body)
    }
}
