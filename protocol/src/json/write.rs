//! Spelling values as `JSON.stringify` does, except that U+2028 and U+2029 are escaped:
//! Node 24's line reader splits at them.

use std::fmt::Write;

use wide::u8x16;

use super::scan::{self, BLOCK, STRIDE};
use super::{Token, Tokens};

// U+2028 and U+2029 in UTF-8. They are found by their ends, which fewer characters share.
const SEPARATOR_START: [u8; 2] = [0xE2, 0x80];
const LINE_SEPARATOR_END: u8 = 0xA8;
const PARAGRAPH_SEPARATOR_END: u8 = 0xA9;

#[inline]
pub(crate) fn write_string(text: &str, out: &mut String) {
    out.push('"');
    write_escaped(text, out);
    out.push('"');
}

/// The inside of a string.
#[inline]
pub(crate) fn write_escaped(text: &str, out: &mut String) {
    let bytes = text.as_bytes();
    if stops(&last_block(bytes)) == 0 && bytes.as_chunks().0.iter().all(|block| stops(block) == 0) {
        out.push_str(text);
    } else {
        write_with_escapes(text, out);
    }
}

#[inline(never)]
fn write_with_escapes(text: &str, out: &mut String) {
    let (bytes, mut written) = (text.as_bytes(), 0);
    out.reserve(bytes.len() + bytes.len() / 4);
    for start in (0..bytes.len()).step_by(STRIDE) {
        let mut stops = stride_stops(&bytes[start..]);
        while stops != 0 {
            let stop = start + stops.trailing_zeros() as usize;
            stops &= stops - 1;
            let character = text.floor_char_boundary(stop);
            if character == stop || bytes[character..stop] == SEPARATOR_START {
                out.push_str(&text[written..character]);
                write_escape(bytes[stop], out);
                written = stop + 1;
            }
        }
    }
    out.push_str(&text[written..]);
}

/// Escapes the character that ends with `byte`.
#[inline(always)]
fn write_escape(byte: u8, out: &mut String) {
    match byte {
        b'"' => out.push_str("\\\""),
        b'\\' => out.push_str("\\\\"),
        b'\n' => out.push_str("\\n"),
        b'\r' => out.push_str("\\r"),
        b'\t' => out.push_str("\\t"),
        0x08 => out.push_str("\\b"),
        0x0C => out.push_str("\\f"),
        LINE_SEPARATOR_END => out.push_str("\\u2028"),
        PARAGRAPH_SEPARATOR_END => out.push_str("\\u2029"),
        control => _ = write!(out, "\\u{control:04x}"),
    }
}

/// The same as [`stops`], for up to [`STRIDE`] bytes.
#[inline(always)]
fn stride_stops(bytes: &[u8]) -> u64 {
    let mut padded;
    let stride: &[u8; STRIDE] = match bytes.first_chunk() {
        Some(stride) => stride,
        None => {
            padded = [b' '; STRIDE];
            padded[..bytes.len()].copy_from_slice(bytes);
            &padded
        }
    };
    scan::search_stride(stride, stops)
}

/// One bit for each byte that needs an escape, or may end a separator.
#[inline(always)]
fn stops(block: &[u8; BLOCK]) -> u32 {
    let is = |byte| u8x16::new(*block).cmp_eq(u8x16::splat(byte));
    let separators = is(LINE_SEPARATOR_END) | is(PARAGRAPH_SEPARATOR_END);
    scan::run_ends(block) | separators.move_mask().cast_unsigned()
}

/// A block that holds the last bytes. Of a short text it repeats some, which is cheaper than padding.
#[inline(always)]
fn last_block(bytes: &[u8]) -> [u8; BLOCK] {
    fn ends<const HALF: usize>(bytes: &[u8]) -> Option<[u8; BLOCK]> {
        let (first, last) = (bytes.first_chunk::<HALF>()?, bytes.last_chunk::<HALF>()?);
        let mut block = [b' '; BLOCK];
        block[..HALF].copy_from_slice(first);
        block[HALF..2 * HALF].copy_from_slice(last);
        Some(block)
    }
    let whole = bytes.last_chunk().copied();
    let short = || ends::<8>(bytes).or_else(|| ends::<4>(bytes));
    let tiny = || ends::<2>(bytes).or_else(|| ends::<1>(bytes));
    whole.or_else(short).or_else(tiny).unwrap_or([b' '; BLOCK])
}

/// Two searches for a substring are many times faster than one for either character.
#[inline]
fn has_separator(text: &str) -> bool {
    !text.is_ascii() && ["\u{2028}", "\u{2029}"].iter().any(|separator| text.contains(separator))
}

#[inline]
pub(super) fn write_without_separators(text: &str, out: &mut String) {
    let mut written = 0;
    if has_separator(text) {
        for (at, separator) in text.match_indices(['\u{2028}', '\u{2029}']) {
            out.push_str(&text[written..at]);
            out.push_str(if separator == "\u{2028}" { "\\u2028" } else { "\\u2029" });
            written = at + separator.len();
        }
    }
    out.push_str(&text[written..]);
}

pub(crate) fn write_f64(number: f64, out: &mut String) {
    if number.is_finite() {
        out.push_str(ryu_js::Buffer::new().format_finite(number));
    } else {
        out.push_str("null");
    }
}

/// Copies valid JSON without its white space, which may hold line breaks.
pub(crate) fn write_compact(json: &str, out: &mut String) {
    let bytes = json.as_bytes();
    let (mut written, mut at) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        if byte == b'"' {
            at = scan::string(bytes, at).unwrap_or(bytes.len());
        } else if byte.is_ascii_whitespace() {
            write_without_separators(&json[written..at - 1], out);
            written = at;
        }
    }
    write_without_separators(&json[written..], out);
}

/// Valid JSON with its floats spelled as in JavaScript: `1.0` as `1`, `1e21` as `1e+21`.
/// Integers keep their digits, since a reader other than JavaScript may need them all.
pub(crate) fn respell_numbers(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for token in Tokens::new(json) {
        match token {
            Token::Number(spelled) if spelled.contains(['.', 'e', 'E']) => {
                write_f64(spelled.parse().unwrap_or(f64::NAN), &mut out);
            }
            other => other.write(&mut out),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::{STRIDE, write_string};

    #[test]
    fn a_character_is_spelled_alike_at_every_place_in_a_string_of_any_length() {
        // The last four share bytes with a separator.
        let characters = "\"\\\n\0\u{1F}\u{7F}\u{2028}\u{2029}\u{A8}é\u{2A28}\u{10_2028}";
        for character in characters.chars() {
            for length in 0..STRIDE + 8 {
                for at in 0..=length {
                    let mut text = "a".repeat(length);
                    text.insert(at, character);
                    let expected = serde_json::to_string(&text).unwrap();
                    let expected =
                        expected.replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
                    let mut written = String::new();
                    write_string(&text, &mut written);
                    assert_eq!(written, expected);
                }
            }
        }
    }
}
