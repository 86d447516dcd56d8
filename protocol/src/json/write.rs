//! Spelling values as `JSON.stringify` does, except that U+2028 and U+2029 are escaped:
//! Node 24's line reader splits at them.

use std::fmt::Write;

use super::{Token, Tokens, scan};

pub(crate) fn write_string(text: &str, out: &mut String) {
    out.push('"');
    write_escaped(text, out);
    out.push('"');
}

/// The inside of a string.
pub(crate) fn write_escaped(text: &str, out: &mut String) {
    let bytes = text.as_bytes();
    let (mut at, has_separator) = (0, has_separator(text));
    loop {
        let special = scan::plain_run(bytes, at);
        if has_separator {
            write_without_separators(&text[at..special], out);
        } else {
            out.push_str(&text[at..special]);
        }
        match bytes.get(special) {
            None => return,
            Some(b'"') => out.push_str("\\\""),
            Some(b'\\') => out.push_str("\\\\"),
            Some(b'\n') => out.push_str("\\n"),
            Some(b'\r') => out.push_str("\\r"),
            Some(b'\t') => out.push_str("\\t"),
            Some(0x08) => out.push_str("\\b"),
            Some(0x0C) => out.push_str("\\f"),
            Some(control) => _ = write!(out, "\\u{control:04x}"),
        }
        at = special + 1;
    }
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
