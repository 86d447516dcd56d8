//! Reading a string that has escapes. Tool output has one in every line, so this is a hot loop.

use super::scan::{STRIDE, run_ends, search_stride, unescaped};
use crate::Text;

/// Copying a whole stride and writing over the excess is cheaper than a copy of unknown length.
/// So input is looked at through a window with room for one, and output is gathered on the stack.
const WINDOW: usize = 2 * STRIDE + 1;
const GATHERED: usize = 1024;

/// The least that is kept of a text whose tail is left out, give or take a character.
const START: usize = 256;

/// A longer string is taken to fill the rest of its record, up to this many bytes.
const MAX_GUESS: usize = 32 << 10;

/// Reads the inside of a string into an empty `text`, up to its closing quote or the end of `spelled`.
/// Gives its spelled length, or `None` if it is not valid.
pub(super) fn unescape(spelled: &str, text: &mut Text) -> Option<usize> {
    let bytes = spelled.as_bytes();
    let (mut at, mut out) = (0, [0; GATHERED + WINDOW]);
    loop {
        let (read, gathered, is_full) = gather(&spelled[at..], GATHERED, &mut out)?;
        match (at, is_full) {
            (0, false) => text.fill(gathered),
            (0, true) => text.fill_with_room(gathered, bytes.len().min(MAX_GUESS)),
            _ => text.push_str(gathered),
        }
        at += read;
        match bytes[at..] {
            [] | [b'"', ..] => {
                text.trim_capacity();
                return Some(at);
            }
            [b'\\', b'u', ..] => {
                let digits = bytes.get(at + 2..at + 6)?;
                let unit = digits.iter().try_fold(0, |unit, &digit| {
                    Some(unit * 16 + char::from(digit).to_digit(16)?)
                })?;
                text.push_unit(unit as u16);
                at += 6;
            }
            _ if is_full => {}
            _ => return None,
        }
    }
}

/// Reads the start of a long string into an empty `text`, if that start is enough. Gives its spelled length.
pub(super) fn unescape_start(
    spelled: &str,
    is_enough: impl Fn(&str) -> bool,
    text: &mut Text,
) -> Option<usize> {
    let mut out = [0; GATHERED + WINDOW];
    let (read, start, is_full) = gather(spelled, START, &mut out)?;
    (is_full && is_enough(start)).then(|| {
        text.fill(start);
        read
    })
}

/// Takes plain text and escapes of one letter, until something else comes or `limit` bytes are
/// written. Gives the length that was read, its text, and whether it reached the limit.
#[inline(always)]
fn gather<'a>(
    spelled: &str,
    limit: usize,
    out: &'a mut [u8; GATHERED + WINDOW],
) -> Option<(usize, &'a str, bool)> {
    let (read, written) = gather_bytes(spelled.as_bytes(), limit, out);
    // A stride can end inside a character.
    let excess = read - spelled.floor_char_boundary(read);
    let text = simdutf8::basic::from_utf8(&out[..written - excess]).ok()?;
    Some((read - excess, text, written >= limit))
}

/// Gives the lengths read and written.
#[inline(always)]
fn gather_bytes(bytes: &[u8], limit: usize, out: &mut [u8; GATHERED + WINDOW]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while written < limit {
        let mut padded;
        let window: &[u8; WINDOW] = match bytes[read..].first_chunk() {
            Some(window) => window,
            None => {
                // NUL is a control character, so the padding stops the search.
                padded = [0; WINDOW];
                padded[..bytes.len() - read].copy_from_slice(&bytes[read..]);
                &padded
            }
        };
        let mut stops = search_stride(window, run_ends);
        let mut from = 0;
        loop {
            out[written..written + STRIDE].copy_from_slice(&window[from..from + STRIDE]);
            if stops == 0 {
                break;
            }
            let stop = stops.trailing_zeros() as usize;
            written += stop - from;
            let (b'\\', Some(meaning)) = (window[stop], unescaped(window[stop + 1])) else {
                return (read + stop, written);
            };
            out[written] = meaning;
            (written, from) = (written + 1, stop + 2);
            stops &= !(0b11 << stop);
        }
        written += STRIDE.saturating_sub(from);
        read += STRIDE.max(from);
    }
    (read, written)
}
