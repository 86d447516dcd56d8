//! Reading a string that has escapes. Tool output has one in every line, so this is a hot loop.

use super::scan::{BLOCK, plain_run, run_ends};
use crate::Text;

/// A string's length is not known until it is read, so it gets this much room at first, at most.
const FIRST_CAPACITY: usize = 1000;

/// Reads the inside of a string up to its closing quote, or to the end of `spelled`.
/// Gives the text and its spelled length, or `None` if it is not valid.
pub(super) fn unescape(spelled: &str) -> Option<(Text, usize)> {
    let bytes = spelled.as_bytes();
    let mut text = Text::from(String::with_capacity(FIRST_CAPACITY.min(bytes.len())));
    let mut at = 0;
    loop {
        at = copy_plain(spelled, at, text.buffer());
        match bytes[at..] {
            [] | [b'"', ..] => break,
            [b'\\', b'u', ..] => {
                let digits = bytes.get(at + 2..at + 6)?;
                let unit = digits.iter().try_fold(0, |unit, &digit| {
                    Some(unit * 16 + char::from(digit).to_digit(16)?)
                })?;
                text.push_unit(unit as u16);
                at += 6;
            }
            [b'\\', letter, ..] => {
                text.buffer().push(match ESCAPES[usize::from(letter)] & 0x7F {
                    0 => return None,
                    escaped => escaped.into(),
                });
                at += 2;
            }
            _ => return None,
        }
    }
    if text.buffer().capacity() > 2 * at + 64 {
        text.buffer().shrink_to_fit();
    }
    Some((text, at))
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

/// Appends the plain run at `at`, and gives its end.
#[inline(always)]
fn copy_plain(spelled: &str, mut at: usize, out: &mut String) -> usize {
    // Copying whole blocks and taking back the excess is cheaper than a copy of unknown length.
    while let Some(blocks) = spelled.get(at..at + 2 * BLOCK)
        && let ([first, second], _) = blocks.as_bytes().as_chunks()
    {
        let (ends, length) = (run_ends(first) | run_ends(second) << BLOCK, out.len());
        out.push_str(blocks);
        if ends != 0 {
            out.truncate(length + ends.trailing_zeros() as usize);
            return at + ends.trailing_zeros() as usize;
        }
        at += 2 * BLOCK;
    }
    let end = plain_run(spelled.as_bytes(), at);
    out.push_str(&spelled[at..end]);
    end
}
