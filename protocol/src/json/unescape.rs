//! Reading a string that has escapes. Tool output has one in every line, so this is a hot loop.

use super::scan::{STRIDE, plain_run, run_ends, search_stride, unescaped};
use crate::Text;

/// Copying a whole stride and writing over the excess is cheaper than a copy of unknown length.
/// So input is looked at through a window with room for one, and output is gathered on the stack.
const WINDOW: usize = 2 * STRIDE + 1;
const GATHERED: usize = 1024;

/// A longer string is taken to fill the rest of its record, up to this many bytes.
const MAX_GUESS: usize = 32 << 10;

/// Reads the inside of a string into an empty `text`, up to its closing quote or the end of `spelled`.
/// Gives its spelled length, or `None` if it is not valid.
pub(super) fn unescape(spelled: &str, text: &mut Text) -> Option<usize> {
    let bytes = spelled.as_bytes();
    let (mut at, mut out) = (0, [0; GATHERED + WINDOW]);
    loop {
        let (read, written) = gather(&bytes[at..], &mut out);
        // A stride can end inside a character.
        let excess = at + read - spelled.floor_char_boundary(at + read);
        let gathered = simdutf8::basic::from_utf8(&out[..written - excess]).ok()?;
        match (at, written) {
            (0, ..GATHERED) => text.fill(gathered),
            (0, _) => text.fill_with_room(gathered, bytes.len().min(MAX_GUESS)),
            _ => text.push_str(gathered),
        }
        at += read - excess;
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
            _ if written >= GATHERED => {}
            _ => return None,
        }
    }
}

/// The start of `spelled`, the inside of a string, that holds at least its first `lines` with their endings.
pub(super) fn first_lines(spelled: &str, mut lines: u8) -> &str {
    let (bytes, mut at) = (spelled.as_bytes(), 0);
    while lines > 0 {
        at = plain_run(bytes, at);
        let [b'\\', letter, ..] = bytes[at..] else { break };
        lines -= u8::from(letter == b'n');
        at += 2;
    }
    &spelled[..at]
}

/// Takes plain text and escapes of one letter, until something else comes or `out` is full.
/// Gives the lengths read and written.
#[inline(always)]
fn gather(bytes: &[u8], out: &mut [u8; GATHERED + WINDOW]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while written < GATHERED {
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
