//! A cursor over JSON text that can step back, so an ill-typed value costs only itself.

use super::scan;
use crate::Text;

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
}

impl<'a> Reader<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The next byte that is not white space.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        match bytes.get(self.at) {
            Some(&byte) if byte > b' ' => Some(byte),
            _ => {
                self.at = scan::whitespace(bytes, self.at);
                bytes.get(self.at).copied()
            }
        }
    }

    #[inline]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        self.peek();
        let found = self.text.as_bytes()[self.at..].starts_with(word.as_bytes());
        self.at += if found { word.len() } else { 0 };
        found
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
        let end = scan::value(self.text.as_bytes(), self.at).map_err(|_| Stop::Syntax)?;
        Ok(self.take(end))
    }

    /// The text of a number.
    #[inline]
    pub(crate) fn number(&mut self) -> Result<&'a str, Stop> {
        self.peek();
        let end = scan::number(self.text.as_bytes(), self.at).map_err(|_| Stop::Shape)?;
        Ok(self.take(end))
    }

    /// The inside of a string as it is spelled, and whether that holds escapes.
    #[inline]
    pub(crate) fn spelled_string(&mut self) -> Result<(&'a str, bool), Stop> {
        self.open(b'"')?;
        let bytes = self.text.as_bytes();
        let mut end = scan::plain_run(bytes, self.at);
        let escaped = bytes.get(end) != Some(&b'"');
        if escaped {
            end = scan::string(bytes, end).map_err(|_| Stop::Syntax)? - 1;
        }
        let spelled = self.take(end);
        self.at += 1;
        Ok((spelled, escaped))
    }

    /// A key as [`Self::spelled_string`] gives it, and its colon.
    #[inline]
    pub(crate) fn spelled_key(&mut self) -> Result<(&'a str, bool), Stop> {
        match self.spelled_string() {
            Ok(key) if self.eat(b':') => Ok(key),
            _ => Err(Stop::Syntax),
        }
    }

    #[inline]
    pub(crate) fn text(&mut self) -> Result<Text, Stop> {
        let (spelled, escaped) = self.spelled_string()?;
        Ok(if escaped { Self::unescape(spelled) } else { spelled.into() })
    }

    /// The string that `spelled`, the inside of a valid JSON string, stands for.
    pub(crate) fn unescape(spelled: &str) -> Text {
        let bytes = spelled.as_bytes();
        let mut text = Text::from(String::with_capacity(bytes.len()));
        let mut at = 0;
        loop {
            let escape = scan::plain_run(bytes, at);
            text.push_str(&spelled[at..escape]);
            let Some(&letter) = bytes.get(escape + 1) else { return text };
            at = escape + 2;
            text.push_unit(match letter {
                b'n' => 0x0A,
                b't' => 0x09,
                b'r' => 0x0D,
                b'b' => 0x08,
                b'f' => 0x0C,
                b'u' => {
                    at += 4;
                    u16::from_str_radix(&spelled[at - 4..at], 16).unwrap_or(0xFFFD)
                }
                itself => itself.into(),
            });
        }
    }

    /// The members of the object that starts here, for as long as they are whole.
    pub(crate) fn members(mut self) -> impl Iterator<Item = (Text, &'a str)> {
        let mut first = true;
        let is_object = self.eat(b'{');
        std::iter::from_fn(move || {
            if !is_object || !self.has_next(std::mem::take(&mut first), b'}').ok()? {
                return None;
            }
            Some((Self::unescape(self.spelled_key().ok()?.0), self.raw().ok()?))
        })
        .fuse()
    }

    /// The value of `key` in the object that starts here. As in JavaScript, the last one wins.
    pub(crate) fn member(self, key: &str) -> Option<&'a str> {
        self.members().filter(|(name, _)| name == key).last().map(|(_, value)| value)
    }

    #[inline]
    fn take(&mut self, end: usize) -> &'a str {
        &self.text[std::mem::replace(&mut self.at, end)..end]
    }
}
