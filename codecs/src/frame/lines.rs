//! Lines. Only LF ends one, and a CR before it belongs to the ending.

use super::end::{End, Shape};

#[inline]
pub(super) fn scan(buffer: &[u8], scanned: &mut usize, eof: bool) -> Option<End> {
    let Some(found) = memchr::memchr(b'\n', &buffer[*scanned..]) else {
        *scanned = buffer.len();
        return (eof && !buffer.is_empty()).then_some(End {
            at: buffer.len(),
            ending: 0,
            lines: 0,
            cut_short: true,
            shape: Shape::Lines,
        });
    };
    let at = *scanned + found + 1;
    let ending = if buffer[..at].ends_with(b"\r\n") { 2 } else { 1 };
    Some(End { at, ending, lines: 1, cut_short: false, shape: Shape::Lines })
}
