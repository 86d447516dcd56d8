//! Finding the end of one JSON value that can span lines.
//!
//! Only strings and brackets are followed, so that damage within a value costs that value alone.
//! Each new line must look like a part of the value. One that does not shows that the value was
//! torn, and is left to be read for itself.

use super::end::{End, Shape};

/// How much white space is looked through for what follows it.
pub(super) const MAX_GAP: usize = 256;

pub(super) fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The end of a value.
#[derive(Debug, Clone, Copy)]
pub(super) enum ValueEnd {
    /// The value is complete, and its last byte is the one before `scanned`.
    Whole {
        lines: u64,
    },
    Torn(End),
}

/// How the later lines of a value are indented, relative to its first.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Layout {
    /// The value has had no second line.
    Unknown,
    Indented,
    /// The lines are not indented, or a log has trimmed them.
    Flat,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Position {
    /// In the indentation of a line other than the first.
    LineStart,
    BetweenStrings,
    InString,
    AfterBackslash,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Scanner {
    /// The indentation of its first line.
    pub indent: usize,
    layout: Layout,
    position: Position,
    depth: usize,
    /// The last byte outside strings that is not white space.
    previous: u8,
    lines: u64,
    /// How many bytes of the current line have been scanned.
    column: usize,
}

impl Scanner {
    pub fn new(indent: usize) -> Self {
        Self {
            indent,
            layout: Layout::Unknown,
            position: Position::BetweenStrings,
            depth: 0,
            previous: b',',
            lines: 0,
            column: 0,
        }
    }

    /// Finds the end of the value. The first `room` bytes of the buffer have not been dropped.
    pub fn scan(
        &mut self,
        buffer: &[u8],
        scanned: &mut usize,
        room: usize,
        eof: bool,
    ) -> Option<ValueEnd> {
        while let Some(&byte) = buffer.get(*scanned) {
            let mut length = 1;
            match (self.position, byte) {
                (Position::InString | Position::AfterBackslash, b'\n') => {
                    return Some(torn(*scanned + 1, self.lines + 1, false));
                }
                (Position::AfterBackslash, _) | (Position::BetweenStrings, b'"') => {
                    self.position = Position::InString;
                }
                (Position::InString, b'\\') => self.position = Position::AfterBackslash,
                (Position::InString, b'"') => {
                    (self.position, self.previous) = (Position::BetweenStrings, byte);
                }
                (Position::InString, _) => {
                    let rest = &buffer[*scanned..];
                    length = memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
                }
                // An element that is no object or array ends where the array goes on.
                (_, b',' | b']' | b'\r' | b'\n') if self.depth == 0 => {
                    return Some(ValueEnd::Whole { lines: 0 });
                }
                (_, b'\n') => {
                    (self.position, self.lines, self.column) =
                        (Position::LineStart, self.lines + 1, 0);
                    *scanned += 1;
                    continue;
                }
                (_, b' ' | b'\t' | b'\r') => {}
                (Position::LineStart, _) => {
                    if !self.admits_line(&buffer[*scanned..], eof)? {
                        return Some(self.torn_ahead_of_line(*scanned, room));
                    }
                    self.position = Position::BetweenStrings;
                    continue;
                }
                (_, b'{' | b'[') => (self.depth, self.previous) = (self.depth + 1, byte),
                (_, b'}' | b']') if self.depth == 1 => {
                    *scanned += 1;
                    return Some(ValueEnd::Whole { lines: self.lines });
                }
                (_, b'}' | b']') => {
                    (self.depth, self.previous) = (self.depth.saturating_sub(1), byte)
                }
                _ if self.lines > 0 && !is_in_json(byte) && *scanned <= room => {
                    return Some(self.torn_ahead_of_line(*scanned, room));
                }
                _ => self.previous = byte,
            }
            *scanned += length;
            self.column = self.column.saturating_add(length);
        }
        eof.then(|| torn(*scanned, self.lines, true))
    }

    /// Whether a line that goes on with `start` is a part of the value. `None` if that takes more bytes.
    fn admits_line(&mut self, start: &[u8], eof: bool) -> Option<bool> {
        let is_deeper = self.column > self.indent;
        if self.layout == Layout::Unknown {
            self.layout =
                if !is_deeper && start[0] == b'"' { Layout::Flat } else { Layout::Indented };
        }
        Some(match start {
            [b'}' | b']' | b',', ..] => true,
            _ if !matches!(self.previous, b'{' | b'[' | b',' | b':') => false,
            _ if !is_deeper && self.layout == Layout::Indented => false,
            [b'{'] if !is_deeper && !eof => return None,
            // A record on a line of its own starts like this, so only a deeper indentation makes it
            // a part of the value.
            [b'{', b'"', ..] => is_deeper,
            _ => matches!(start[0], b'"' | b'{' | b'[') || is_in_json(start[0]),
        })
    }

    fn torn_ahead_of_line(&self, scanned: usize, room: usize) -> ValueEnd {
        let line_start =
            if scanned <= room { scanned.saturating_sub(self.column) } else { scanned };
        torn(line_start, self.lines, false)
    }
}

fn torn(at: usize, lines: u64, cut_short: bool) -> ValueEnd {
    ValueEnd::Torn(End { at, ending: 0, lines, cut_short, shape: Shape::Value })
}

/// Whether `byte` can be a separator, or in a number, `true`, `false` or `null`.
fn is_in_json(byte: u8) -> bool {
    byte.is_ascii_digit() || b",:+-.Etrufalsen".contains(&byte)
}

/// The single line that `json` would be: without the white space between its tokens.
pub(crate) fn on_one_line(json: &[u8]) -> Vec<u8> {
    let (mut line, mut rest) = (Vec::with_capacity(json.len()), json.trim_ascii_start());
    while let Some(&byte) = rest.first() {
        let length = if byte == b'"' { string_length(rest).unwrap_or(rest.len()) } else { 1 };
        line.extend_from_slice(&rest[..length]);
        let next = rest[length..].trim_ascii_start();
        // `1 2` must not become a number.
        let is_in_word = |byte: &u8| !b"\"{}[],:".contains(byte);
        if next.len() + length < rest.len()
            && is_in_word(&byte)
            && next.first().is_some_and(is_in_word)
        {
            line.push(b' ');
        }
        rest = next;
    }
    line
}

/// The length of the string that `json` starts with, quotes included.
pub(crate) fn string_length(json: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
        if json[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}
