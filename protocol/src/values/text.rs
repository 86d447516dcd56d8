use std::fmt::{self, Write};
use std::ops::Deref;

use compact_str::CompactString;

use crate::blank::overwrite_blank;

const REPLACEMENT_LEN: usize = char::REPLACEMENT_CHARACTER.len_utf8();

/// A JavaScript string.
///
/// It can hold half of a surrogate pair, as when a model's delta ends inside an emoji. Such a half
/// reads as U+FFFD and is written back as it came, and [`push`](Self::push) joins it with the other.
///
/// ```
/// use guestwire_protocol::{Json, Text};
///
/// let deltas = [r#""moth \ud83e""#, r#""\udd8b""#].map(|it| Json::from_json(it).unwrap().to_text().unwrap());
/// assert_eq!(deltas[0].as_str(), "moth \u{FFFD}");
/// assert_eq!(deltas.iter().collect::<Text>(), "moth 🦋");
/// ```
#[derive(Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text {
    /// Most strings of a record are short, and so need no allocation.
    lossy: CompactString,
    halves: Option<Box<Halves>>,
}

/// Each lone surrogate, with the offset of the U+FFFD that stands for it. Never empty.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Halves(Vec<(usize, u16)>);

// Records have thousands of fields of this type, and an inlined `clone` would be repeated for each.
impl Clone for Text {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self { lossy: self.lossy.clone(), halves: self.halves.clone() }
    }
}

impl Text {
    /// The text, with U+FFFD for each lone surrogate.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.lossy
    }

    /// Whether there is no lone surrogate, so that [`as_str`](Self::as_str) is exact.
    pub fn is_well_formed(&self) -> bool {
        self.halves.is_none()
    }

    /// Appends `other` as JavaScript's `+` does, mending a pair that was split between the two.
    pub fn push(&mut self, other: &Self) {
        for (text, half) in other.pieces() {
            self.push_str(text);
            half.into_iter().for_each(|half| self.push_unit(half));
        }
    }

    /// Appends ordinary text.
    #[inline]
    pub fn push_str(&mut self, text: &str) {
        self.lossy.push_str(text);
    }

    /// Removes and returns a final lone high surrogate.
    ///
    /// To show deltas as they come, hold this back and [`push`](Self::push) the next delta onto it.
    pub fn split_off_open_pair(&mut self) -> Option<Self> {
        let mut half = Self::default();
        half.push_unit(self.pop_high_half()?);
        Some(half)
    }

    /// Gives an empty text its content.
    #[inline]
    pub(crate) fn fill(&mut self, text: &str) {
        overwrite_blank(&mut self.lossy, CompactString::new(text));
    }

    /// The same, for a text that is likely to grow to `capacity`.
    pub(crate) fn fill_with_room(&mut self, text: &str, capacity: usize) {
        self.lossy = CompactString::with_capacity(capacity);
        self.lossy.push_str(text);
    }

    /// Gives back its spare room, if that is more than growing would have left.
    #[inline]
    pub(crate) fn trim_capacity(&mut self) {
        if self.lossy.is_heap_allocated() && self.lossy.capacity() > 2 * self.lossy.len() {
            self.lossy.shrink_to_fit();
        }
    }

    /// Appends one UTF-16 code unit.
    #[inline]
    pub(crate) fn push_unit(&mut self, unit: u16) {
        match char::from_u32(unit.into()) {
            Some(whole) => self.lossy.push(whole),
            None => self.push_half(unit),
        }
    }

    fn push_half(&mut self, half: u16) {
        let high = if half >= 0xDC00 { self.pop_high_half() } else { None };
        if let Some(Ok(whole)) = high.and_then(|high| char::decode_utf16([high, half]).next()) {
            self.lossy.push(whole);
        } else {
            self.halves.get_or_insert_default().0.push((self.lossy.len(), half));
            self.lossy.push(char::REPLACEMENT_CHARACTER);
        }
    }

    fn pop_high_half(&mut self) -> Option<u16> {
        let halves = &mut self.halves.as_mut()?.0;
        let (at, half) = halves
            .pop_if(|(at, half)| *half < 0xDC00 && *at + REPLACEMENT_LEN == self.lossy.len())?;
        self.halves.take_if(|halves| halves.0.is_empty());
        self.lossy.truncate(at);
        Some(half)
    }

    /// Runs of ordinary text, each with the lone surrogate that ends it.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (&str, Option<u16>)> {
        let halves =
            self.halves.iter().flat_map(|halves| &halves.0).map(|&(at, half)| (at, Some(half)));
        halves.chain([(self.lossy.len(), None)]).scan(0, |start, (end, half)| {
            Some((&self.lossy[std::mem::replace(start, end + REPLACEMENT_LEN)..end], half))
        })
    }
}

impl serde::Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.lossy
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<String> for Text {
    #[inline]
    fn from(text: String) -> Self {
        Self { lossy: CompactString::from_string_buffer(text), halves: None }
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        Self { lossy: CompactString::new(text), halves: None }
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.lossy.into_string()
    }
}

impl<'a> FromIterator<&'a Text> for Text {
    fn from_iter<I: IntoIterator<Item = &'a Text>>(pieces: I) -> Self {
        let mut joined = Self::default();
        pieces.into_iter().for_each(|piece| joined.push(piece));
        joined
    }
}

/// A lone surrogate equals nothing that a `str` can hold.
impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.lossy == other && self.is_well_formed()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl PartialEq<String> for Text {
    fn eq(&self, other: &String) -> bool {
        self == other.as_str()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for (text, half) in self.pieces() {
            let quoted = format!("{text:?}");
            f.write_str(&quoted[1..quoted.len() - 1])?;
            half.map_or(Ok(()), |half| write!(f, "\\u{{{half:x}}}"))?;
        }
        f.write_char('"')
    }
}
