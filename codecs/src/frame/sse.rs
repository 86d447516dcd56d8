//! Server-sent events, by the WHATWG rules. A line ends at LF, CR or CRLF, and a blank line ends an event.
//!
//! A line that is no field is a frame of its own, where a browser would drop it. It ends an open
//! event, so that a torn event and a restart's banner do not cost the next event too.

use super::End;

const FIELDS: [&[u8]; 4] = [b"data", b"event", b"id", b"retry"];

/// What a line is, by how it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Line {
    Blank,
    Comment,
    Field,
    Text,
}

impl Line {
    /// `None` if more bytes are needed to tell. `is_whole` says that none will come.
    #[inline]
    pub fn of(start: &[u8], is_whole: bool) -> Option<Self> {
        match start.first() {
            None if !is_whole => return None,
            None | Some(b'\r' | b'\n') => return Some(Self::Blank),
            Some(b':') => return Some(Self::Comment),
            Some(_) => {}
        }
        for field in FIELDS {
            match start.strip_prefix(field).map(<[u8]>::first) {
                Some(Some(b':' | b'\r' | b'\n')) => return Some(Self::Field),
                Some(None) if is_whole => return Some(Self::Field),
                _ if !is_whole && field.starts_with(start) => return None,
                _ => {}
            }
        }
        Some(Self::Text)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Scanner {
    /// The frame's first line.
    opened_by: Option<Line>,
    /// The line being scanned.
    current: Option<Line>,
    ending: usize,
    lines: u64,
}

impl Scanner {
    #[inline]
    pub fn scan(&mut self, buffer: &[u8], scanned: &mut usize, eof: bool) -> Option<End> {
        // Nearly every event is one line of data that arrives whole.
        if *scanned == 0 && buffer.starts_with(b"data:") {
            *scanned = memchr::memchr2(b'\r', b'\n', buffer).unwrap_or(buffer.len());
            if buffer[*scanned..].starts_with(b"\n\n") {
                return Some(End { at: *scanned + 2, ending: 2, lines: 2, cut_short: false });
            }
            (self.opened_by, self.current) = (Some(Line::Field), Some(Line::Field));
        }
        self.scan_lines(buffer, scanned, eof)
    }

    fn scan_lines(&mut self, buffer: &[u8], scanned: &mut usize, eof: bool) -> Option<End> {
        loop {
            let rest = &buffer[*scanned..];
            if rest.is_empty() {
                return (eof && !buffer.is_empty()).then(|| self.end(*scanned, true));
            }
            let line = self.current.or_else(|| Line::of(rest, eof))?;
            if self.current.replace(line).is_none() {
                match (*self.opened_by.get_or_insert(line), line) {
                    (_, Line::Blank) => {}
                    (Line::Field, Line::Text) | (Line::Comment, _) if self.lines > 0 => {
                        return Some(self.end(*scanned, false));
                    }
                    _ => self.ending = 0,
                }
            }

            let content = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
            *scanned += content;
            let ending = match rest[content..] {
                [] => continue,
                [b'\r'] if !eof => return None,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            *scanned += ending;
            (self.current, self.ending, self.lines) = (None, self.ending + ending, self.lines + 1);
            if matches!(line, Line::Blank | Line::Text) {
                return Some(self.end(*scanned, false));
            }
        }
    }

    fn end(&mut self, at: usize, cut_short: bool) -> End {
        let Self { ending, lines, .. } = std::mem::take(self);
        End { at, ending, lines, cut_short }
    }
}
