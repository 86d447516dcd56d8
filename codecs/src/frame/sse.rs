//! Server-sent events, by the WHATWG rules. A line ends at LF, CR or CRLF, and a blank line ends an event.
//!
//! A line that is no field is a frame of its own, where a browser would drop it. It ends an open
//! event, so that a torn event and a restart's banner do not cost the next event too.
//!
//! A banner such as `Error: restarted` looks like an unknown field. Such a line is taken for a
//! field if its event then has whole data, and otherwise for text.

use std::borrow::Cow;

use guestwire_protocol::internal::validate;

use super::bom;
use super::end::{End, Shape};

pub(crate) const DONE: &str = "[DONE]";

const FIELDS: [&[u8]; 4] = [b"data", b"event", b"id", b"retry"];

/// The longest name of an unknown field.
const MAX_NAME: usize = 64;

/// The most unknown fields in one event. No byte is scanned again more often than this.
const MAX_UNKNOWN_FIELDS: usize = 16;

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

/// Whether a line starts with a name, and then a colon or its end. `None` as in [`Line::of`].
fn looks_like_field(start: &[u8], is_whole: bool) -> Option<bool> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let name = start.iter().take(MAX_NAME).take_while(is_in_name).count();
    match start.get(name) {
        Some(after) => Some(matches!(after, b':' | b'\r' | b'\n')),
        None => is_whole.then_some(true),
    }
}

/// The value of each line of the field `name`.
#[inline]
pub(crate) fn values<'a>(frame: &'a [u8], name: &'static [u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut start = 0;
    let lines = memchr::memchr2_iter(b'\r', b'\n', frame).chain([frame.len()]);
    lines.filter_map(move |end| {
        match frame[std::mem::replace(&mut start, end + 1)..end].strip_prefix(name)? {
            [b':', b' ', value @ ..] | [b':', value @ ..] | value @ [] => Some(value),
            _ => None,
        }
    })
}

/// Whether a blank line ends the event, without which a browser drops it.
pub(crate) fn is_closed(event: &[u8]) -> bool {
    match event {
        [before @ .., b'\r', b'\n'] | [before @ .., b'\r' | b'\n'] => {
            matches!(before.last(), Some(b'\r' | b'\n'))
        }
        _ => false,
    }
}

/// The event's data; owned if it had to be joined.
pub(crate) fn data(frame: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut values = values(frame, b"data");
    let mut data = Cow::Borrowed(values.next()?);
    for value in values {
        data.to_mut().push(b'\n');
        data.to_mut().extend_from_slice(value);
    }
    Some(data)
}

fn lost_no_data(event: &[u8]) -> bool {
    data(bom::skip(event))
        .is_none_or(|data| data.trim_ascii() == DONE.as_bytes() || validate(&data).is_ok())
}

/// The lines of an open event that are unknown fields, or else banners.
#[derive(Debug, Clone, Copy)]
struct UnknownFields {
    count: usize,
    /// Where the event ends if they are banners.
    before_first: End,
    /// Where it ends without those that no known field or blank line has followed yet.
    before_trailing: Option<End>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Scanner {
    /// The frame's first line.
    opened_by: Option<Line>,
    /// The line being scanned.
    current: Option<Line>,
    ending: usize,
    lines: u64,
    unknown: Option<UnknownFields>,
}

impl Scanner {
    /// An event with unknown fields may take up `room` bytes of the buffer.
    #[inline]
    pub fn scan(
        &mut self,
        buffer: &[u8],
        scanned: &mut usize,
        room: usize,
        eof: bool,
    ) -> Option<End> {
        if *scanned == 0
            && let Some(end) = self.scan_usual_event(buffer, scanned)
        {
            return Some(end);
        }
        let end = self.scan_lines(buffer, scanned, eof);
        let end = match self.unknown {
            None => end?,
            Some(unknown) if *scanned > room => unknown.before_first,
            Some(unknown) => {
                let end = end.map(|end| unknown.before_trailing.unwrap_or(end))?;
                if lost_no_data(&buffer[..end.at]) { end } else { unknown.before_first }
            }
        };
        *self = Self::default();
        Some(end)
    }

    /// The fast path for the usual event, which arrives whole and is one line of data with at most
    /// a name before it. Of any other event, it scans the part that has this shape.
    #[inline]
    fn scan_usual_event(&mut self, buffer: &[u8], scanned: &mut usize) -> Option<End> {
        const DATA: &[u8] = b"data: ";
        let line_end = |start: usize| {
            memchr::memchr2(b'\r', b'\n', &buffer[start..]).map_or(buffer.len(), |end| start + end)
        };
        let data_line = match buffer.starts_with(b"event:") {
            true => Some(line_end(0) + 1).filter(|&next| buffer.get(next - 1) == Some(&b'\n'))?,
            false => 0,
        };
        if !buffer[data_line..].starts_with(DATA) {
            return None;
        }
        let (data_start, lines) = (data_line + DATA.len(), u64::from(data_line > 0));
        *scanned = line_end(data_start);
        if buffer[*scanned..].starts_with(b"\n\n") {
            let (at, shape) = (*scanned + 2, Shape::Data { start: data_start });
            return Some(End { at, ending: 2, lines: lines + 2, cut_short: false, shape });
        }
        (self.opened_by, self.current, self.lines) = (Some(Line::Field), Some(Line::Field), lines);
        None
    }

    #[inline(never)]
    fn scan_lines(&mut self, buffer: &[u8], scanned: &mut usize, eof: bool) -> Option<End> {
        loop {
            let rest = &buffer[*scanned..];
            if rest.is_empty() {
                return (eof && !buffer.is_empty()).then(|| self.end(*scanned, true));
            }
            let line = self.current.or_else(|| self.start_line(rest, *scanned, eof))?;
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

    /// What the line at `at` is. An unknown field in an open event is noted, and passes for a field.
    fn start_line(&mut self, start: &[u8], at: usize, eof: bool) -> Option<Line> {
        let line = Line::of(start, eof)?;
        if line != Line::Text {
            if let Some(unknown) = &mut self.unknown {
                unknown.before_trailing = None;
            }
            return Some(line);
        }
        let takes_fields = self.opened_by == Some(Line::Field)
            && self.unknown.is_none_or(|unknown| unknown.count < MAX_UNKNOWN_FIELDS);
        if !takes_fields || !looks_like_field(start, eof)? {
            return Some(Line::Text);
        }
        let here = self.end(at, false);
        let first = UnknownFields { count: 0, before_first: here, before_trailing: None };
        let unknown = self.unknown.get_or_insert(first);
        unknown.count += 1;
        unknown.before_trailing.get_or_insert(here);
        Some(Line::Field)
    }

    fn end(&self, at: usize, cut_short: bool) -> End {
        End { at, ending: self.ending, lines: self.lines, cut_short, shape: Shape::Lines }
    }
}
