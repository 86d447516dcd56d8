//! A flat walk over text that is already known to be JSON.

use super::scan;

/// One token as it is spelled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Token<'a> {
    /// One of `{}[],:`.
    Mark(u8),
    /// The inside of a string.
    String(&'a str),
    Number(&'a str),
    /// `true`, `false` or `null`.
    Word(&'a str),
}

#[derive(Debug, Clone)]
pub(crate) struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(json: &'a str) -> Self {
        Self { rest: json }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.rest.trim_ascii_start();
        let bytes = text.as_bytes();
        let (token, end) = match *bytes.first()? {
            b'"' => {
                scan::string(bytes, 1).ok().map(|end| (Token::String(&text[1..end - 1]), end))?
            }
            b'-' | b'0'..=b'9' => {
                scan::number(bytes, 0).ok().map(|end| (Token::Number(&text[..end]), end))?
            }
            b't' | b'n' => (Token::Word(text.get(..4)?), 4),
            b'f' => (Token::Word(text.get(..5)?), 5),
            mark => (Token::Mark(mark), 1),
        };
        self.rest = text.get(end..)?;
        Some(token)
    }
}

impl Token<'_> {
    pub(crate) fn spelled_len(self) -> usize {
        match self {
            Self::Mark(_) => 1,
            Self::Number(spelled) | Self::Word(spelled) => spelled.len(),
            Self::String(spelled) => spelled.len() + 2,
        }
    }

    /// Appends the token, with U+2028 and U+2029 escaped.
    pub(crate) fn write(self, out: &mut String) {
        match self {
            Self::Mark(mark) => out.push(mark.into()),
            Self::Number(spelled) | Self::Word(spelled) => out.push_str(spelled),
            Self::String(spelled) => {
                out.push('"');
                super::write::write_without_separators(spelled, out);
                out.push('"');
            }
        }
    }
}
