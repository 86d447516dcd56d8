//! What a wrapper puts at the start of a line, and the parts that several have in common.

use std::time::SystemTime;

use guestwire_protocol::Timestamp;

use super::piece::LogPipe;

/// No prefix is longer. Kubernetes allows 253 characters in a pod's name and 63 in a container's.
pub(super) const MAX_PREFIX: usize = 1024;
pub(super) const MAX_STAMP: usize = "2026-12-25T10:00:00.000000000+00:00 ".len();

#[derive(Debug, Default)]
pub(super) struct Prefix<'a> {
    pub length: usize,
    pub source: Option<&'a str>,
    pub process: Option<u32>,
    pub pipe: Option<LogPipe>,
    pub time: Option<SystemTime>,
    /// How much of it is a time that follows a source, and so could be the guest's own.
    pub trailing_stamp: usize,
    /// Whether the newline is the log's alone, so that the guest's line goes on.
    pub is_partial: bool,
    /// Whether the newline of the pipe's last line was the log's alone.
    pub is_continuation: bool,
    /// Whether Docker may have stored a long line as several, with nothing but their length to show it.
    pub may_be_cut: bool,
}

/// An RFC 3339 time, and what follows the space after it. An editor may have trimmed that space.
pub(super) fn stamp(bytes: &[u8]) -> Option<(SystemTime, &[u8])> {
    let [_, _, _, _, b'-', ..] = bytes else { return None };
    let (word, rest) = word(bytes, MAX_STAMP)?;
    Some((Timestamp::from(str::from_utf8(word).ok()?).instant()?, rest))
}

pub(super) type Parsed<'a> = Option<(Prefix<'a>, &'a [u8])>;

pub(super) fn timed<'a>(time: SystemTime) -> Prefix<'a> {
    Prefix { time: Some(time), ..Prefix::default() }
}

/// What comes ahead of the first white space, and what follows it. A line ending is left in place.
pub(super) fn word(bytes: &[u8], limit: usize) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().take(limit).position(u8::is_ascii_whitespace)?;
    Some((&bytes[..end], &bytes[end + usize::from(bytes[end] == b' ')..]))
}
