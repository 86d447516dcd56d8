//! Reading a string that has escapes. Tool output has one in every line, so this is a hot loop.

use super::scan::{BLOCK, run_ends};
use crate::Text;

/// How many bytes are searched for escapes at once.
const STRIDE: usize = u64::BITS as usize;

/// Copying a whole stride and writing over the excess is cheaper than a copy of unknown length.
/// So input is looked at through a window with room for one, and output is gathered on the stack.
const WINDOW: usize = 2 * STRIDE + 1;
const GATHERED: usize = 1024;

/// Reads the inside of a string up to its closing quote, or to the end of `spelled`.
/// Gives the text and its spelled length, or `None` if it is not valid.
pub(super) fn unescape(spelled: &str) -> Option<(Text, usize)> {
    let bytes = spelled.as_bytes();
    let (mut text, mut at, mut out) = (Text::default(), 0, [0; GATHERED + WINDOW]);
    loop {
        let (read, written) = gather(&bytes[at..], &mut out);
        // A stride can end inside a character.
        let excess = at + read - spelled.floor_char_boundary(at + read);
        text.push_str(simdutf8::basic::from_utf8(&out[..written - excess]).ok()?);
        at += read - excess;
        match bytes[at..] {
            [] | [b'"', ..] => return Some((text, at)),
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
        let blocks = window[..STRIDE].as_chunks().0.iter();
        let mut stops = blocks.rfold(0, |stops, block| stops << BLOCK | u64::from(run_ends(block)));
        let mut from = 0;
        loop {
            out[written..written + STRIDE].copy_from_slice(&window[from..from + STRIDE]);
            if stops == 0 {
                break;
            }
            let stop = stops.trailing_zeros() as usize;
            written += stop - from;
            let escaped = ESCAPES[usize::from(window[stop + 1])];
            if window[stop] != b'\\' || escaped == 0 {
                return (read + stop, written);
            }
            out[written] = escaped;
            (written, from) = (written + 1, stop + 2);
            stops &= !(0b11 << stop);
        }
        written += STRIDE.saturating_sub(from);
        read += STRIDE.max(from);
    }
    (read, written)
}

/// What each letter after a backslash stands for. A table, since which comes next is hard to predict.
const ESCAPES: [u8; 256] = {
    let (letters, meanings) = (b"\"\\/bfnrt", b"\"\\/\x08\x0C\n\r\t");
    let (mut table, mut index) = ([0; 256], 0);
    while index < letters.len() {
        table[letters[index] as usize] = meanings[index];
        index += 1;
    }
    table
};
