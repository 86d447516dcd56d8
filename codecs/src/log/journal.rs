//! What `journalctl` prints, and what the journal did to a guest's lines when it stored them.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytes::Bytes;
use guestwire_protocol::Timestamp;
use memchr::memmem::Finder;
use serde_json::{Map, Value};

use super::docker;
use super::entry::Entry;
use super::piece::{LogPipe, Piece};
use super::prefix::{MAX_PREFIX, MAX_STAMP, Parsed, Prefix, word};

/// The journal cuts a longer line into entries of this size, unless its `LineMax` was changed.
const LINE_MAX: usize = 48 * 1024;
/// The most spaces that are put back, of those that the journal strips from the end of such an
/// entry.
const SPACES: &[u8] = &[b' '; 16];

/// `TIME HOST NAME[PID]: `, of which the host and the process can be missing.
pub(super) fn prefix(head: &[u8]) -> Parsed<'_> {
    let (time, rest) = time(head)?;
    let (first, rest) = word(rest, MAX_PREFIX)?;
    let has_host = !first.ends_with(b":");
    let (unit, rest) = if has_host { word(rest, MAX_PREFIX)? } else { (first, rest) };
    let unit = str::from_utf8(unit).ok()?.strip_suffix(':')?;
    let (name, process) = match unit.strip_suffix(']') {
        Some(unit) => unit.rsplit_once('[').map(|(name, id)| (name, id.parse().ok()))?,
        // After one of Docker's timestamps, such a line is SSE or a program's `INFO:`.
        None if time.is_some() && !has_host && unit != "kernel" => return None,
        // After a time from `ts`, `data:` and `event:` are SSE too.
        None if !has_host && matches!(unit, "data" | "event") => return None,
        None => (unit, None),
    };
    Some((Prefix { source: Some(name), process, time, ..Prefix::default() }, rest))
}

/// The instant, if the mode gives a whole one, and what follows it.
type Timed<'a> = Option<(Option<SystemTime>, &'a [u8])>;

fn time(head: &[u8]) -> Timed<'_> {
    if head.starts_with(b"[") {
        return since_boot(head);
    }
    let (first, rest) = word(head, MAX_STAMP)?;
    let first = str::from_utf8(first).ok()?;
    if first.starts_with(char::is_alphabetic) {
        behind_name(rest)
    } else {
        Some((Some(unix_time(first).or_else(|| iso_time(first))?), rest))
    }
}

/// `short-monotonic` and `short-delta`: `[   12.345678] `.
fn since_boot(head: &[u8]) -> Timed<'_> {
    let end = head.iter().skip(1).position(|byte| !b"0123456789. <>*".contains(byte))? + 1;
    let rest = head[end..].strip_prefix(b"] ")?;
    head[..end].contains(&b'.').then_some((None, rest))
}

/// What follows the month of `short` (`Dec 26 10:00:00`), or the weekday of `short-full`
/// (`Sat 2026-12-26 10:00:00 UTC`). The first has no year, and few zones' names are unambiguous.
fn behind_name(rest: &[u8]) -> Timed<'_> {
    let (date, rest) = word(rest.strip_prefix(b" ").unwrap_or(rest), "2026-12-26 ".len())?;
    let (clock, rest) = word(rest, "10:00:00.000000 ".len())?;
    if !date.first()?.is_ascii_digit() || !matches!(clock, [_, _, b':', _, _, b':', _, _, ..]) {
        return None;
    }
    if !date.contains(&b'-') {
        return Some((None, rest));
    }
    let (zone, rest) = word(rest, "+0000 ".len())?;
    let stamp = String::from_utf8([date, b"T", clock, b"Z"].concat()).ok()?;
    let as_utc = Timestamp::from(stamp.as_str()).instant()?;
    Some((matches!(zone, b"UTC" | b"GMT").then_some(as_utc), rest))
}

/// `short-unix`: `1798279200.123456`.
fn unix_time(text: &str) -> Option<SystemTime> {
    let (seconds, micros) = text.split_once('.').filter(|(_, micros)| micros.len() == 6)?;
    let seconds = Duration::from_secs(seconds.parse().ok()?);
    UNIX_EPOCH.checked_add(seconds)?.checked_add(Duration::from_micros(micros.parse().ok()?))
}

/// `short-iso` and `short-iso-precise`. Older releases write the zone without its colon.
fn iso_time(text: &str) -> Option<SystemTime> {
    let (hours, minutes) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let with_colon = || Timestamp::from(format!("{hours}:{minutes}").as_str()).instant();
    Timestamp::from(text).instant().or_else(with_colon)
}

/// Whether `text` stands for a kibibyte or more that `journalctl` found unprintable.
///
/// A record counts as unprintable if the journal cut it inside a character. A smaller blob is taken
/// for a progress bar.
pub(super) fn is_large_blob(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    text.starts_with(b"[")
        && text.len() <= "[1023.9K blob data]".len()
        && text.ends_with(b"K blob data]")
}

/// If an entry of this `length` that ends with `text` is a part of a line, the spaces that it lost.
pub(super) fn rest_of_part(text: &[u8], length: usize) -> Option<&'static [u8]> {
    if docker::is_part(text, length) {
        return Some(&[]);
    }
    let spaces = SPACES.get(..LINE_MAX.checked_sub(length)?)?;
    (spaces.is_empty() || !matches!(text.last(), Some(b'}' | b']'))).then_some(spaces)
}

/// One line of `--output json`.
pub(super) fn entry(line: &[u8]) -> Option<Entry> {
    // This check saves parsing a line that is a guest's own record.
    static TIME_KEY: LazyLock<Finder<'_>> =
        LazyLock::new(|| Finder::new(r#""__REALTIME_TIMESTAMP""#));
    TIME_KEY.find(line)?;
    let fields: Map<String, Value> = serde_json::from_slice(line).ok()?;
    let field = |name: &str| fields.get(name)?.as_str();
    let micros = Duration::from_micros(field("__REALTIME_TIMESTAMP")?.parse().ok()?);
    let message = fields.get("MESSAGE");
    let mut text = match message {
        Some(Value::String(text)) => text.as_bytes().to_vec(),
        Some(Value::Array(bytes)) => {
            bytes.iter().filter_map(|byte| u8::try_from(byte.as_u64()?).ok()).collect()
        }
        _ => Vec::new(),
    };
    let is_omitted = message.is_some_and(Value::is_null);
    if field("_LINE_BREAK") == Some("line-max") && !is_omitted {
        text.extend(SPACES.get(..LINE_MAX.saturating_sub(text.len())).unwrap_or_default());
    } else if field("CONTAINER_PARTIAL_MESSAGE") != Some("true") {
        text.push(b'\n');
    }
    let name = ["CONTAINER_NAME", "SYSLOG_IDENTIFIER", "_COMM"].into_iter().find_map(field);
    let label = Piece {
        source: name.filter(|name| name.len() <= MAX_PREFIX).map(Into::into),
        process: field("_PID").and_then(|id| id.parse().ok()),
        // Docker's driver tells a container's pipes apart by their priority.
        pipe: field("CONTAINER_ID").and_then(|_| match field("PRIORITY")? {
            "3" => Some(LogPipe::Stderr),
            _ => Some(LogPipe::Stdout),
        }),
        time: UNIX_EPOCH.checked_add(micros),
        is_omitted,
        ..Piece::default()
    };
    Some(Entry { text, label })
}

/// Puts back the blank line that ends a server-sent event, since the journal drops empty lines.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Events {
    is_in_data: bool,
}

impl Events {
    pub fn start_line(&mut self, text: &[u8]) {
        self.is_in_data |= text.starts_with(b"data:");
    }

    /// Takes the last bytes of a line, with its ending.
    pub fn end_line(&mut self, bytes: Bytes) -> Bytes {
        if std::mem::take(&mut self.is_in_data) {
            [&bytes[..], b"\n"].concat().into()
        } else {
            bytes
        }
    }
}
