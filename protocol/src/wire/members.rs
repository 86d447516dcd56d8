//! Reading the members of one object.

use super::object::MAX_TAGS;
use super::{Extra, Reader, Stop, Wire};

/// A tag that chose the type being read.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tag<'a> {
    pub key: &'static str,
    pub value: &'a str,
    /// Whether the key's latest occurrence had this value. A repeated key can overrule it.
    pub holds: bool,
}

/// An object that is being read.
#[derive(Debug)]
pub struct Members<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    /// At the opening brace.
    pub(super) start: Reader<'a>,
    pub(super) first: bool,
    /// Outermost first.
    pub(super) tags: [Option<Tag<'a>>; MAX_TAGS],
    pub(super) extra: Extra,
}

impl<'r, 'a> Members<'r, 'a> {
    #[inline]
    pub(crate) fn open(reader: &'r mut Reader<'a>) -> Result<Self, Stop> {
        let start = *reader;
        reader.open(b'{')?;
        Ok(Self { reader, start, first: true, tags: [None; 2], extra: Extra::default() })
    }

    /// Makes the object fit only if `key` has this value.
    pub(crate) fn expect_tag(&mut self, key: &'static str, value: &'a str) {
        self.push_tag(Tag { key, value, holds: false });
    }

    #[inline]
    pub(super) fn push_tag(&mut self, tag: Tag<'a>) {
        self.tags[usize::from(self.tags[0].is_some())] = Some(tag);
    }

    /// Reads the next member if it has `key`, spelled as `member` is: `,"key":`.
    ///
    /// Producers write keys in a fixed order, so trying each field in turn reads most objects
    /// without scanning a key. [`Self::next_key`] takes whatever is left.
    #[inline(always)]
    pub(crate) fn read_if_next<T: Wire>(
        &mut self,
        key: &'static str,
        member: &str,
    ) -> Result<Option<T>, Stop> {
        if !self.eat_key(member) {
            return Ok(None);
        }
        let start = *self.reader;
        match T::read(self.reader) {
            Ok(value) => Ok(Some(value)),
            Err(stop) => self.extra.keep_ill_typed(self.reader, start, key, stop).map(|()| None),
        }
    }

    #[inline(always)]
    pub(super) fn eat_key(&mut self, member: &str) -> bool {
        let found = if self.first {
            self.reader.eat_exactly(&member[1..])
        } else {
            self.reader.eat_exactly(member)
        };
        self.first &= !found;
        found
    }

    /// Steps over the tag `key` if it comes next. It was looked up ahead of the fields that precede it.
    #[inline(always)]
    pub(crate) fn skip_tag(&mut self, key: &str, member: &str) -> Result<(), Stop> {
        let is_tag = |tag: &Option<Tag<'_>>| tag.is_some_and(|tag| tag.key == key);
        let Some(index) = self.tags.iter().position(is_tag).filter(|_| self.eat_key(member)) else {
            return Ok(());
        };
        let mut past = *self.reader;
        match &mut self.tags[index] {
            Some(tag) if ["\"", tag.value, "\""].iter().all(|part| past.eat_exactly(part)) => {
                (tag.holds, *self.reader) = (true, past);
                Ok(())
            }
            _ => self.keep(key),
        }
    }

    /// The next key. One of `known`, or a tag, comes unescaped; any other comes as it is spelled.
    #[inline(always)]
    pub(crate) fn next_key(&mut self, known: &[&'static str]) -> Result<Option<&'a str>, Stop> {
        if self.reader.eat_exactly("}") { Ok(None) } else { self.scan_key(known) }
    }

    #[inline(never)]
    fn scan_key(&mut self, known: &[&'static str]) -> Result<Option<&'a str>, Stop> {
        if !self.reader.has_next(std::mem::take(&mut self.first), b'}')? {
            return Ok(None);
        }
        let (spelled, escaped) = self.reader.spelled_key()?;
        Ok(Some(if escaped { self.resolve(spelled, known) } else { spelled }))
    }

    #[cold]
    fn resolve(&self, spelled: &'a str, known: &[&'static str]) -> &'a str {
        let key = Reader::unescape(spelled);
        let tags = self.tags.iter().flatten().map(|tag| &tag.key);
        known.iter().chain(tags).find(|known| key == **known).map_or(spelled, |known| known)
    }

    /// Reads the current value into its field, or keeps it aside if it does not fit.
    pub(crate) fn read<T: Wire>(
        &mut self,
        key: &'static str,
        field: &mut Option<T>,
    ) -> Result<(), Stop> {
        self.extra.read_field(self.reader, key, field)
    }

    /// Keeps the current value, whose key no field has.
    pub(crate) fn keep(&mut self, key: &str) -> Result<(), Stop> {
        let value = self.reader.raw()?;
        match self.tags.iter_mut().flatten().find(|tag| tag.key == key) {
            Some(tag) => tag.holds = spells(value, tag.value),
            None => self.extra.keep_unknown(key, value),
        }
        Ok(())
    }

    /// Ends the object, after [`Self::next_key`] gave `None`.
    #[inline]
    pub(crate) fn finish(&mut self) -> Result<Extra, Stop> {
        if self.tags.iter().flatten().all(|tag| tag.holds) {
            Ok(std::mem::take(&mut self.extra))
        } else {
            Err(Stop::Shape)
        }
    }
}

/// Whether `json` is the string `expected`.
pub(super) fn spells(json: &str, expected: &str) -> bool {
    match Reader::new(json).spelled_string() {
        Ok((spelled, true)) => Reader::unescape(spelled) == expected,
        Ok((spelled, false)) => spelled == expected,
        Err(_) => false,
    }
}
