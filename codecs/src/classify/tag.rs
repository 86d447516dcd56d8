//! Finding the tag of JSON that is not decoded, such as a malformed record.
//!
//! Only strings and brackets are followed, so damage ahead of the key seldom hides it.

use guestwire_protocol::internal::value_end;
use guestwire_protocol::{Json, Text};

use crate::frame::value::string_length;

/// The most bytes of a tag. No format has a longer one, and hosts quote tags in messages.
const MAX_TAG: usize = 256;

/// The string under the first top-level `key` of the object that `json` starts with.
pub(super) fn find(json: &[u8], key: &str) -> Option<Text> {
    let mut rest = json.trim_ascii_start().strip_prefix(b"{")?;
    let mut depth = 1_usize;
    while depth > 0 {
        let mut token_length = 1;
        match rest.first()? {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b'"' => {
                token_length = string_length(rest)?;
                let (string, after) = rest.split_at(token_length);
                if depth == 1
                    && spells(string, key)
                    && let Some(value) = after.trim_ascii_start().strip_prefix(b":")
                {
                    return leading_text(value);
                }
            }
            _ => {}
        }
        rest = &rest[token_length..];
    }
    None
}

/// Whether `key` is anywhere in `json`, or could be under escapes. It is quicker than decoding.
pub(super) fn may_have(json: &[u8], key: &str) -> bool {
    let key = key.as_bytes();
    memchr::memchr2_iter(key.first().copied().unwrap_or(b'"'), b'\\', json)
        .any(|at| json[at..].starts_with(key) || json[at..].starts_with(b"\\u"))
}

/// Whether the JSON string `string`, with its quotes, is `key`.
fn spells(string: &[u8], key: &str) -> bool {
    matches!(string, [b'"', inside @ .., b'"'] if inside == key.as_bytes())
        || (string.contains(&b'\\') && leading_text(string).is_some_and(|text| text == key))
}

/// The short string that `json` starts with.
fn leading_text(json: &[u8]) -> Option<Text> {
    let head = &json[..json.len().min(MAX_TAG)];
    let value = &head[..value_end(head).ok()?];
    Json::from_json(&String::from_utf8_lossy(value)).ok()?.to_text()
}
