//! Records that start in mid-line, because the output before them had no final newline.
//!
//! Only a whole record of a known type that ends the line is taken. It is found by one scan back
//! from the line's end, so a line full of markers costs no more than any other.

use guestwire_protocol::internal::{Lines, Recovery, value_end};
use guestwire_protocol::{DecodeErrorKind, WireFormat};

use super::line::{claim, is_known_record};
use crate::escapes;
use crate::frame::bom::{self, BOM};

/// Where to cut a line that is no record as a whole. A record starts at each cut.
///
/// The records are not kept, since a line can hold millions.
#[inline]
pub(crate) fn cuts<F: WireFormat>(
    format: F,
    rules: &Lines,
    recovery: Recovery,
    line: &[u8],
) -> Option<Vec<usize>> {
    let may_end_in_json = matches!(line.trim_ascii_end().last(), Some(b'}' | b']'));
    (may_end_in_json && recovery != Recovery::Never)
        .then(|| search(format, rules, recovery, line))?
}

fn search<F: WireFormat>(
    format: F,
    rules: &Lines,
    recovery: Recovery,
    line: &[u8],
) -> Option<Vec<usize>> {
    let json_start = last_value_start(line.trim_ascii_end())?;
    let ahead = line[..json_start].trim_ascii_end();
    let marker = rules.markers.at_end(ahead);
    let start = marker.map_or(json_start, |marker| ahead.len() - marker.len());
    // A file without a final newline was joined to one with a BOM.
    let before = line[..start].strip_suffix(BOM).unwrap_or(&line[..start]);
    let follows_anything = recovery == Recovery::Always
        || rules.first_record.is_some_and(|first| line[start..].starts_with(first.as_bytes()));
    if before.is_empty() || !(follows_anything || is_escapes_or_torn(rules, before)) {
        return None;
    }
    if !is_known_record(format, rules, &line[start..])
        || (marker.is_none() && is_inside_torn_record(rules, line, start))
    {
        return None;
    }
    Some(record_ends(format, rules, before).unwrap_or_else(|| vec![before.len()]))
}

/// Where the object or array would start, if it is JSON, whose closing bracket ends `line`.
fn last_value_start(line: &[u8]) -> Option<usize> {
    let is_escaped =
        |at: usize| line[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let (mut depth, mut in_string) = (0_usize, false);
    (0..line.len()).rfind(|&at| {
        match line[at] {
            b'"' if !is_escaped(at) => in_string = !in_string,
            b'}' | b']' if !in_string => depth += 1,
            b'{' | b'[' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// Whether `before` is terminal escapes, the start of a record, or escapes followed by such a
/// start.
fn is_escapes_or_torn(rules: &Lines, before: &[u8]) -> bool {
    let rest = escapes::skip_all(before);
    claim(rules, rest).is_some()
        || rules.openings.iter().any(|opening| opening.as_bytes().starts_with(rest))
}

/// Whether a record that starts before `start` reads on, without an error, to the end of the line.
/// The object at `start` then stands where that record expects a value.
fn is_inside_torn_record(rules: &Lines, line: &[u8], start: usize) -> bool {
    // When a record is torn inside a string, the error shows a marker's length into the next one.
    const LOOK_BACK: usize = 32;
    let mut at = 0;
    while at < start {
        let Some(claimed) = claim(rules, &line[at..]) else {
            at += 1;
            continue;
        };
        let json_start = line.len() - claimed.json.len();
        at = match value_end(claimed.json) {
            Ok(end) => json_start + end,
            Err(error) if error.kind() == DecodeErrorKind::Unfinished => return true,
            Err(error) => (json_start + error.offset()).saturating_sub(LOOK_BACK).max(at + 1),
        };
    }
    false
}

/// Where each record ends, if all of `bytes` is records that lack nothing but their newlines.
fn record_ends<F: WireFormat>(format: F, rules: &Lines, bytes: &[u8]) -> Option<Vec<usize>> {
    let (mut ends, mut start) = (Vec::new(), 0);
    while start < bytes.len() {
        start += bom::length(&bytes[start..]);
        let json = claim(rules, &bytes[start..])?.json;
        let end = bytes.len() - json.len() + value_end(json).ok()?;
        is_known_record(format, rules, &bytes[start..end]).then_some(())?;
        ends.push(end);
        start = end;
    }
    Some(ends)
}
