//! A log of both directions: `{"dir":"in","record":…}` for stdin, and `"out"` for stdout.
//!
//! A line that is no record stands there as a string.

use guestwire_protocol::Json;

use super::entry::Entry;
use super::piece::Piece;

/// One line of such a log.
pub(super) fn entry(line: &[u8]) -> Option<Entry> {
    // This check saves parsing a line that is a guest's own record.
    if !line.starts_with(br#"{"dir""#) && !line.starts_with(br#"{"record""#) {
        return None;
    }
    let entry = Json::from_json(str::from_utf8(line).ok()?).ok()?;
    let is_stdin = match entry.get("dir")?.to_text()?.as_str() {
        "in" => true,
        "out" => false,
        _ => return None,
    };
    let record = entry.get("record")?;
    let line = record.to_text();
    let text = [line.as_deref().unwrap_or(record.as_str()).as_bytes(), b"\n"].concat();
    Some(Entry { text, label: Piece { is_stdin, ..Piece::default() } })
}
