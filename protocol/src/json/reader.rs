//! A cursor over JSON text that can step back, so an ill-typed value costs only itself.

use super::scan;
use super::unescape::{unescape, unescape_start};
use crate::Text;

/// The most list elements, map members and tree nodes that are typed in one record. A typed element
/// can take hundreds of times the memory of its JSON, so a size limit alone bounds too little.
const MAX_ELEMENTS: u32 = 250_000;

/// How much of a record is kept.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Depth {
    /// All of it.
    #[default]
    Whole,
    /// Free-form members and fields marked `skim` are left out, and those marked `skim_tail` are cut short.
    Skim,
}

/// Tells from the start of a long text whether the rest can be left out.
pub(crate) type StartTest = fn(&str) -> bool;

/// Why a typed read gave up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stop {
    /// The text is not JSON.
    Syntax,
    /// The value is not of the type that was asked for. It may not be JSON either.
    Shape,
    /// The object lacks a usable value for this key. The double reference keeps results small.
    Needs(&'static &'static str),
}

/// A position in JSON text. Copy it to look ahead.
#[derive(Debug, Clone, Copy)]
pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    elements_left: u32,
    pub(crate) depth: Depth,
    /// `None` where texts are needed whole.
    pub(crate) is_enough: Option<StartTest>,
}

/// A place that a [`Reader`] can go back to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    at: usize,
    elements_left: u32,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0, elements_left: MAX_ELEMENTS, depth: Depth::Whole, is_enough: None }
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { at: self.at, elements_left: self.elements_left }
    }

    #[inline]
    pub(crate) fn rewind(&mut self, mark: Mark) {
        (self.at, self.elements_left) = (mark.at, mark.elements_left);
    }

    /// Counts an element that is about to be typed. Past the limit, its list is of the wrong shape.
    #[inline]
    pub(crate) fn count_element(&mut self) -> Result<(), Stop> {
        self.elements_left = self.elements_left.checked_sub(1).ok_or(Stop::Shape)?;
        Ok(())
    }

    /// The next byte that is not white space.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.at = scan::whitespace(self.text.as_bytes(), self.at);
        self.text.as_bytes().get(self.at).copied()
    }

    /// Whether `byte` comes next, with no white space ahead of it.
    #[inline]
    pub(crate) fn is_at(&self, byte: u8) -> bool {
        self.text.as_bytes().get(self.at) == Some(&byte)
    }

    #[inline(always)]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let found = self.is_at(byte) || self.peek() == Some(byte);
        if found {
            self.at += 1;
        }
        found
    }

    #[inline(always)]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        self.peek();
        self.eat_exactly(word)
    }

    /// Steps over `text` if it comes next, with no white space ahead of it.
    #[inline]
    pub(crate) fn eat_exactly(&mut self, text: &str) -> bool {
        let found =
            self.text.as_bytes().get(self.at..self.at + text.len()) == Some(text.as_bytes());
        if found {
            self.at += text.len();
        }
        found
    }

    /// The next number, if it is up to 15 plain digits, as nearly all are. Every number type holds it exactly.
    #[inline(always)]
    pub(crate) fn small_integer(&mut self) -> Option<u64> {
        let bytes = self.text.as_bytes();
        let (mut end, mut number) = (self.at, 0_u64);
        while let Some(digit @ b'0'..=b'9') = bytes.get(end) {
            (end, number) =
                (end + 1, number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')));
        }
        let is_plain =
            end - self.at == 1 || (matches!(end - self.at, 2..=15) && bytes[self.at] != b'0');
        (is_plain && matches!(bytes.get(end), Some(b',' | b'}'))).then(|| {
            self.at = end;
            number
        })
    }

    /// Steps over the opening bracket of an array or object.
    #[inline]
    pub(crate) fn open(&mut self, opener: u8) -> Result<(), Stop> {
        if self.eat(opener) { Ok(()) } else { Err(Stop::Shape) }
    }

    /// Steps to the next element or member, or past `closer` if there is none.
    #[inline]
    pub(crate) fn has_next(&mut self, first: bool, closer: u8) -> Result<bool, Stop> {
        if !first && self.eat(b',') {
            Ok(true)
        } else if self.eat(closer) {
            Ok(false)
        } else if first {
            Ok(true)
        } else {
            Err(Stop::Syntax)
        }
    }

    /// The text of the next value, checked to be JSON.
    pub(crate) fn raw(&mut self) -> Result<&'a str, Stop> {
        self.peek();
        let start = self.at;
        self.skip()?;
        Ok(&self.text[start..self.at])
    }

    /// Steps over the next value, and checks it to be JSON.
    #[inline(always)]
    pub(crate) fn skip(&mut self) -> Result<(), Stop> {
        let bytes = self.text.as_bytes();
        if self.is_at(b'"') {
            self.at = scan::string(bytes, self.at + 1).map_err(|_| Stop::Syntax)?;
        } else if self.small_integer().is_none() {
            self.at = scan::value(bytes, self.at).map_err(|_| Stop::Syntax)?;
        }
        Ok(())
    }

    /// The text of a number.
    #[inline]
    pub(crate) fn number(&mut self) -> Result<&'a str, Stop> {
        self.peek();
        let end = scan::number(self.text.as_bytes(), self.at).map_err(|_| Stop::Shape)?;
        Ok(self.take(end))
    }

    /// The inside of a string as it is spelled, and whether that holds escapes.
    #[inline(always)]
    pub(crate) fn spelled_string(&mut self) -> Result<(&'a str, bool), Stop> {
        self.open(b'"')?;
        let bytes = self.text.as_bytes();
        let mut end = scan::plain_run(bytes, self.at);
        let escaped = bytes.get(end) != Some(&b'"');
        if escaped {
            end = scan::string_with_escapes(bytes, end).map_err(|_| Stop::Syntax)? - 1;
        }
        let spelled = self.take(end);
        self.at += 1;
        Ok((spelled, escaped))
    }

    /// The inside of a tag or a name, as it is spelled.
    ///
    /// The processor can predict where this loop ends on a word that recurs, but has to wait for
    /// the result of a vector search.
    #[inline(always)]
    pub(crate) fn spelled_word(&mut self) -> Result<&'a str, Stop> {
        if let [b'"', rest @ ..] = &self.text.as_bytes()[self.at..] {
            let is_in_word = |byte: &&u8| **byte > b'"' && **byte != b'\\';
            let length = rest.iter().take_while(is_in_word).count();
            if rest.get(length) == Some(&b'"') {
                let word = &self.text[self.at + 1..][..length];
                self.at += length + 2;
                return Ok(word);
            }
        }
        self.unusual_word()
    }

    #[cold]
    fn unusual_word(&mut self) -> Result<&'a str, Stop> {
        Ok(self.spelled_string()?.0)
    }

    /// A key as [`Self::spelled_string`] gives it, and its colon.
    #[inline(always)]
    pub(crate) fn spelled_key(&mut self) -> Result<(&'a str, bool), Stop> {
        match self.spelled_string() {
            Ok(key) if self.eat(b':') => Ok(key),
            _ => Err(Stop::Syntax),
        }
    }

    /// Reads a string into `text`, which is empty.
    #[inline(always)]
    pub(crate) fn read_text(&mut self, text: &mut Text) -> Result<(), Stop> {
        self.open(b'"')?;
        let end = scan::plain_run(self.text.as_bytes(), self.at);
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.read_escaped_text(text);
        }
        let start = std::mem::replace(&mut self.at, end + 1);
        text.fill(&self.text[start..end]);
        Ok(())
    }

    #[inline(never)]
    fn read_escaped_text(&mut self, text: &mut Text) -> Result<(), Stop> {
        if let Some(is_enough) = self.is_enough
            && let Some(length) = unescape_start(&self.text[self.at..], is_enough, text)
        {
            let end = scan::string_with_escapes(self.text.as_bytes(), self.at + length);
            self.at = end.map_err(|_| Stop::Syntax)?;
            return Ok(());
        }
        self.at += unescape(&self.text[self.at..], text).ok_or(Stop::Syntax)?;
        if self.eat_exactly("\"") { Ok(()) } else { Err(Stop::Syntax) }
    }

    pub(crate) fn text(&mut self) -> Result<Text, Stop> {
        let mut text = Text::default();
        self.read_text(&mut text).map(|()| text)
    }

    /// A key and its colon.
    #[inline]
    pub(crate) fn key(&mut self) -> Result<Text, Stop> {
        let (spelled, is_escaped) = self.spelled_key()?;
        Ok(if is_escaped { Self::unescape(spelled) } else { spelled.into() })
    }

    /// The string that `spelled`, the inside of a valid JSON string, stands for.
    pub(crate) fn unescape(spelled: &str) -> Text {
        let mut text = Text::default();
        unescape(spelled, &mut text).map(|_| text).unwrap_or_default()
    }

    /// The members of the object that starts here, for as long as they are whole.
    pub(crate) fn members(mut self) -> impl Iterator<Item = (Text, &'a str)> {
        let mut first = true;
        let is_object = self.eat(b'{');
        std::iter::from_fn(move || {
            if !is_object || !self.has_next(std::mem::take(&mut first), b'}').ok()? {
                return None;
            }
            Some((self.key().ok()?, self.raw().ok()?))
        })
        .fuse()
    }

    /// The elements of the array that starts here, up to the first that is not JSON.
    pub(crate) fn elements(mut self) -> impl Iterator<Item = &'a str> {
        let mut first = true;
        let is_array = self.eat(b'[');
        std::iter::from_fn(move || {
            if !is_array || !self.has_next(std::mem::take(&mut first), b']').ok()? {
                return None;
            }
            self.raw().ok()
        })
        .fuse()
    }

    /// The value of `key` in the object that starts here. As in JavaScript, the last one wins.
    pub(crate) fn member(self, key: &str) -> Option<&'a str> {
        self.members().filter(|(name, _)| name == key).last().map(|(_, value)| value)
    }

    /// Steps over `spelled`, a key with its quotes and colon, if it is in the next 64 bytes and
    /// ahead of any nested object. Nothing before it is checked, so this is only a guess.
    #[inline]
    pub(crate) fn jump_past_key(&mut self, spelled: &str) -> bool {
        let rest = &self.text.as_bytes()[self.at..];
        let mut quotes = scan::quotes_ahead_of_brace(rest);
        // Only a quote that has another one the key's length further on can open it.
        quotes &= quotes >> (spelled.len() - "\":".len());
        while quotes != 0 {
            let key = &rest[quotes.trailing_zeros() as usize..];
            if key.starts_with(spelled.as_bytes()) {
                self.at += rest.len() - key.len() + spelled.len();
                return true;
            }
            quotes &= quotes - 1;
        }
        false
    }

    #[inline(always)]
    fn take(&mut self, end: usize) -> &'a str {
        &self.text[std::mem::replace(&mut self.at, end)..end]
    }
}
