//! A terminal's escape sequences at the ends of a line.

use std::ops::Range;

const ESC: u8 = 0x1B;
const BEL: u8 = 0x07;

/// How far from a line's end escapes are looked for.
pub(crate) const MAX_TRAILING: usize = 256;

/// What follows the escape sequences and carriage returns that `bytes` starts with.
pub(crate) fn skip_all(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = skip(bytes) {
        bytes = rest;
    }
    bytes
}

/// Where the escape sequences are that end `line`, ahead of its line ending.
pub(crate) fn trailing(line: &[u8]) -> Option<Range<usize>> {
    let end = line.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n'))? + 1;
    let mut at = end.saturating_sub(MAX_TRAILING);
    loop {
        let start = at + memchr::memchr(ESC, &line[at..end])?;
        match skip_all(&line[start..end]) {
            [] => return Some(start..end),
            rest => at = (end - rest.len()).max(start + 1),
        }
    }
}

/// What follows the escape sequence (ECMA-48) or carriage return that `bytes` starts with.
fn skip(bytes: &[u8]) -> Option<&[u8]> {
    let through =
        |rest: &[u8], is_final: fn(&u8) -> bool| rest.iter().position(is_final).map(|at| at + 1);
    match bytes {
        [b'\r', rest @ ..] => Some(rest),
        [ESC, b'[', rest @ ..] => rest.get(through(rest, |byte| !(0x20..0x40).contains(byte))?..),
        // A control string. Its terminator is BEL, or an escape sequence of its own.
        [ESC, b']' | b'P' | b'X' | b'^' | b'_', rest @ ..] => {
            let end = memchr::memchr2(BEL, ESC, rest)?;
            Some(&rest[end + usize::from(rest[end] == BEL)..])
        }
        [ESC, rest @ ..] => rest.get(through(rest, |byte| !(0x20..0x30).contains(byte))?..),
        _ => None,
    }
}
