//! Reading text that may go on later, and may be JSON-escaped.

/// Why there is no match at a place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Miss {
    No,
    /// The text ends before that can be told.
    Undecided,
}

/// How often text can have been escaped: JSON in a tool's output, inside a record that was torn.
pub const MAX_ESCAPING: u8 = 2;

#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// How many layers of JSON escapes it reads through.
    pub escaping: u8,
}

impl Cursor<'_> {
    pub fn next(&mut self) -> Result<char, Miss> {
        self.read(self.escaping)
    }

    fn read(&mut self, escaping: u8) -> Result<char, Miss> {
        let Some(inner) = escaping.checked_sub(1) else {
            let next = self.text[self.at..].chars().next().ok_or(Miss::Undecided)?;
            self.at += next.len_utf8();
            return Ok(next);
        };
        match self.read(inner)? {
            '\\' => Ok(self.attempt(|rest| rest.read_escape(inner))?.unwrap_or('\\')),
            plain => Ok(plain),
        }
    }

    fn read_escape(&mut self, escaping: u8) -> Result<char, Miss> {
        match self.read(escaping)? {
            'n' => Ok('\n'),
            'r' => Ok('\r'),
            't' => Ok('\t'),
            itself @ ('"' | '\\' | '/') => Ok(itself),
            'u' => {
                let mut units = [self.read_unit(escaping)?, 0];
                let is_half = (0xD800..0xDC00).contains(&units[0]);
                if is_half && self.read(escaping)? == '\\' && self.read(escaping)? == 'u' {
                    units[1] = self.read_unit(escaping)?;
                }
                char::decode_utf16(units).next().and_then(Result::ok).ok_or(Miss::No)
            }
            _ => Err(Miss::No),
        }
    }

    fn read_unit(&mut self, escaping: u8) -> Result<u16, Miss> {
        (0..4).try_fold(0, |unit, _| {
            Ok(unit << 4 | self.read(escaping)?.to_digit(16).ok_or(Miss::No)? as u16)
        })
    }

    /// Runs `read`, and stays in place if that does not match.
    pub fn attempt<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Miss>,
    ) -> Result<Option<T>, Miss> {
        let start = self.at;
        match read(self) {
            Ok(value) => Ok(Some(value)),
            Err(miss) => {
                self.at = start;
                if miss == Miss::No { Ok(None) } else { Err(miss) }
            }
        }
    }

    pub fn expect(&mut self, fits: impl FnOnce(char) -> bool) -> Result<char, Miss> {
        Some(self.next()?).filter(|next| fits(*next)).ok_or(Miss::No)
    }

    pub fn expect_str(&mut self, text: &str) -> Result<(), Miss> {
        text.chars().try_for_each(|wanted| self.expect(|next| next == wanted).map(drop))
    }

    pub fn expect_in_any_case(&mut self, lowercase: &str) -> Result<(), Miss> {
        let mut letters = lowercase.chars();
        letters.try_for_each(|wanted| {
            self.expect(|next| next.to_ascii_lowercase() == wanted).map(drop)
        })
    }

    /// Reads up to `most` characters that fit.
    pub fn take(&mut self, most: usize, fits: impl Fn(char) -> bool) -> Result<Taken, Miss> {
        let mut taken = Taken::default();
        while taken.count < most
            && let Some(next) = self.attempt(|rest| rest.expect(&fits))?
        {
            taken.count += 1;
            taken.has_digit |= next.is_ascii_digit();
            taken.has_letter |= next.is_alphabetic();
            taken.has_capital |= next.is_uppercase();
        }
        Ok(taken)
    }
}

/// What a run of characters holds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Taken {
    pub count: usize,
    pub has_digit: bool,
    pub has_letter: bool,
    pub has_capital: bool,
}
