//! Reading the members of one object.
//!
//! Producers write keys in a fixed order, so trying each field in turn reads most objects without
//! scanning a key. They are tried again for as long as that reads any. Then [`Members::go_on`] takes
//! a member that stands elsewhere.

use super::layout::MAX_TAGS;
use super::{Depth, Extra, Layout, Reader, Stop, Wire};
use crate::json::Mark;

/// A tag that chose the type being read.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tag<'a> {
    pub key: &'static str,
    pub value: &'a str,
    /// Whether the key's latest occurrence had this value. A repeated key can overrule it.
    pub holds: bool,
}

/// Where the reader stands in an object.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Key,
    /// At a value that did not fit the field with this index.
    IllTyped(usize),
    /// Past the closing brace.
    End,
    /// At something that is not JSON.
    Broken,
}

/// The fields of a declared struct, for members that come out of order.
pub trait Fields {
    /// Reads the next value into the field at `index` of the struct's [`Layout`], whatever that holds.
    fn read_field(&mut self, index: usize, object: &mut Members<'_, '_>) -> bool;

    /// Where the rest is kept.
    fn extra(&mut self) -> &mut Extra;
}

/// An object that is being read.
///
/// The methods that read a member give whether a key comes next. A field's `index` is its place in
/// the struct's [`Layout`], and `spelled` is a key with its quotes and colon.
#[derive(Debug)]
pub struct Members<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    /// At the opening brace.
    pub(super) start: Mark,
    place: Place,
    /// Whether a field has been read since [`Self::go_on`] was last called.
    has_advanced: bool,
    /// Outermost first.
    pub(super) tags: [Option<Tag<'a>>; MAX_TAGS],
    /// One bit for each required field that has its value.
    filled: u64,
    /// One bit for each required field that is no longer blank.
    touched: u64,
}

impl<'r, 'a> Members<'r, 'a> {
    /// Call [`Self::open`] next. To hand an open one out in a `Result` would cost a copy for each object.
    #[inline]
    pub(super) fn new(reader: &'r mut Reader<'a>) -> Self {
        let (start, tags) = (reader.mark(), [None; MAX_TAGS]);
        Self { reader, start, place: Place::Key, has_advanced: false, tags, filled: 0, touched: 0 }
    }

    /// Steps over the opening brace.
    #[inline]
    pub(super) fn open(&mut self) -> Result<(), Stop> {
        self.reader.open(b'{')?;
        let is_empty = self.reader.peek() == Some(b'}') && self.reader.eat_exactly("}");
        self.place = if is_empty { Place::End } else { Place::Key };
        Ok(())
    }

    /// Goes back to the first member, and keeps only the first `tag_count` tags.
    pub(super) fn restart(&mut self, tag_count: usize) -> Result<(), Stop> {
        self.reader.rewind(self.start);
        self.open()?;
        self.tags[tag_count..].fill(None);
        (self.filled, self.touched) = (0, 0);
        Ok(())
    }

    #[inline]
    pub(crate) fn is_at_key(&self) -> bool {
        self.place == Place::Key
    }

    /// Makes the object fit only if `key` has this value.
    #[inline]
    pub(crate) fn expect_tag(&mut self, key: &'static str, value: &'a str) {
        self.push_tag(Tag { key, value, holds: false });
    }

    #[inline]
    pub(super) fn push_tag(&mut self, tag: Tag<'a>) {
        self.tags[usize::from(self.tags[0].is_some())] = Some(tag);
    }

    /// Steps over what follows a value.
    #[inline]
    pub(super) fn end_member(&mut self) -> bool {
        if self.reader.eat_exactly(",") {
            return true;
        }
        if self.reader.eat_exactly("}") {
            self.place = Place::End;
            return false;
        }
        self.end_member_after_space()
    }

    #[cold]
    fn end_member_after_space(&mut self) -> bool {
        self.place = match self.reader.has_next(false, b'}') {
            Ok(true) => Place::Key,
            Ok(false) => Place::End,
            Err(_) => Place::Broken,
        };
        self.is_at_key()
    }

    /// Steps back to the value at `start`, on which a typed read gave up.
    #[cold]
    fn give_up(&mut self, index: usize, start: Mark, stop: Stop) -> bool {
        self.reader.rewind(start);
        self.place = if stop == Stop::Syntax { Place::Broken } else { Place::IllTyped(index) };
        false
    }

    /// Steps over this key if it comes next.
    #[inline]
    pub(crate) fn eat_key(&mut self, spelled: &str) -> bool {
        self.reader.eat_exactly(spelled)
    }

    /// Steps over the tag `key` if it comes next. It was looked up ahead of the fields that precede it.
    #[inline]
    pub(crate) fn try_tag(&mut self, key: &str, spelled: &str) -> bool {
        let start = self.reader.mark();
        if self.reader.eat_exactly(spelled) {
            if let Some(index) = self.tag_index(key) {
                return self.read_tag(index);
            }
            self.reader.rewind(start);
        }
        true
    }

    /// Reads a value into `field`, in place of any that it had.
    // Not inlined, so that it is compiled once for each type and not for each field.
    #[inline(never)]
    pub(crate) fn read_required<T: Wire>(&mut self, index: usize, field: &mut T) -> bool {
        let bit = 1 << index;
        if self.touched & bit != 0 {
            *field = T::blank();
            self.filled &= !bit;
        }
        self.touched |= bit;
        let start = self.reader.mark();
        if let Err(stop) = field.read_into(self.reader) {
            return self.give_up(index, start, stop);
        }
        self.filled |= bit;
        self.has_advanced = true;
        self.end_member()
    }

    /// The same, for an optional field.
    #[inline(never)]
    pub(crate) fn read_optional<T: Wire>(&mut self, index: usize, field: &mut Option<T>) -> bool {
        let start = self.reader.mark();
        if let Err(stop) = field.insert(T::blank()).read_into(self.reader) {
            *field = None;
            return self.give_up(index, start, stop);
        }
        self.has_advanced = true;
        self.end_member()
    }

    /// Checks a value, and keeps nothing of it.
    #[inline(never)]
    pub(super) fn skip_value(&mut self) -> bool {
        if self.reader.skip().is_err() {
            self.place = Place::Broken;
            return false;
        }
        self.has_advanced = true;
        self.end_member()
    }

    #[inline]
    fn tag_index(&self, key: &str) -> Option<usize> {
        self.tags.iter().position(|tag| tag.is_some_and(|tag| tag.key == key))
    }

    /// Notes whether the next value is the one that the tag at `index` was taken to have.
    fn read_tag(&mut self, index: usize) -> bool {
        let Some(tag) = &mut self.tags[index] else { return false };
        let start = self.reader.mark();
        let reader = &mut *self.reader;
        tag.holds =
            reader.eat_exactly("\"") && reader.eat_exactly(tag.value) && reader.eat_exactly("\"");
        if !tag.holds {
            self.reader.rewind(start);
            let Ok(json) = self.reader.raw() else {
                self.place = Place::Broken;
                return false;
            };
            tag.holds = spells(json, tag.value);
        }
        self.end_member()
    }

    /// Reads on where the fields that were tried have left off. `None` asks to try them again.
    #[inline(never)]
    pub(crate) fn go_on(
        &mut self,
        layout: &'static Layout,
        fields: &mut dyn Fields,
    ) -> Option<Result<(), Stop>> {
        match self.place {
            Place::End => Some(self.check(layout)),
            Place::Key if std::mem::take(&mut self.has_advanced) => None,
            _ => self.go_on_out_of_order(layout, fields),
        }
    }

    #[inline(never)]
    fn go_on_out_of_order(
        &mut self,
        layout: &'static Layout,
        fields: &mut dyn Fields,
    ) -> Option<Result<(), Stop>> {
        if self.read_out_of_order(layout, fields).is_err() {
            return Some(Err(Stop::Syntax));
        }
        self.has_advanced = false;
        (self.place == Place::End).then(|| self.check(layout))
    }

    /// Whether an object that has ended fits its type.
    #[inline]
    fn check(&self, layout: &'static Layout) -> Result<(), Stop> {
        if self.tags.iter().flatten().any(|tag| !tag.holds) {
            return Err(Stop::Shape);
        }
        match layout.required & !self.filled {
            0 => Ok(()),
            missing => Err(Stop::Needs(&layout.fields[missing.trailing_zeros() as usize].key)),
        }
    }

    /// The key of the field or tag that `spelled` stands for. Any other stays as it is spelled.
    #[cold]
    fn known_key(&self, spelled: &'a str, layout: &Layout) -> &'a str {
        let key = Reader::unescape(spelled);
        let tags = self.tags.iter().flatten().map(|tag| tag.key);
        let mut known = layout.fields.iter().map(|field| field.key).chain(tags);
        known.find(|known| key == *known).unwrap_or(spelled)
    }

    /// Reads to the object's end, or past a known member that others may follow in order.
    fn read_out_of_order(&mut self, layout: &Layout, fields: &mut dyn Fields) -> Result<(), Stop> {
        let mut has_ill_typed = false;
        loop {
            match self.place {
                Place::End => return Ok(()),
                Place::Broken => return Err(Stop::Syntax),
                Place::IllTyped(index) => {
                    fields.extra().keep_ill_typed(layout.fields[index].key, self.reader.raw()?);
                    (self.place, has_ill_typed) = (Place::Key, true);
                    self.end_member();
                }
                Place::Key => {
                    let (spelled, is_escaped) = self.reader.spelled_key()?;
                    let key = if is_escaped { self.known_key(spelled, layout) } else { spelled };
                    if let Some(index) = layout.find(key) {
                        if has_ill_typed {
                            fields.extra().forget_ill_typed(key);
                        }
                        fields.read_field(index, self);
                    } else if let Some(index) = self.tag_index(key) {
                        self.read_tag(index);
                    } else {
                        let value = self.reader.raw()?;
                        if !layout.is_open || self.reader.depth == Depth::Whole {
                            fields.extra().keep_unknown(spelled, value);
                        }
                        self.end_member();
                        continue;
                    }
                    // Only this loop lets a repeated key replace an ill-typed value.
                    if self.is_at_key() && !has_ill_typed && self.reader.is_at(b'"') {
                        return Ok(());
                    }
                }
            }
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
