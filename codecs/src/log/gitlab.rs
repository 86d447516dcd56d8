//! A GitLab job's log with timestamps.

use super::piece::LogPipe;
use super::prefix::{Parsed, Prefix, stamp, timed};
use crate::escapes;

/// The runner ends a line of its own accord once it holds more than 8 KiB, prefix included.
const MAX_UNCUT: usize = 8 * 1024 - "2026-12-26T10:00:00.000000Z 00O ".len();

/// `TIME 01O `: a stream's number in hex and its pipe, then `+` if this continues that stream's last line.
pub(super) fn prefix(head: &[u8]) -> Parsed<'_> {
    let (time, rest) = stamp(head)?;
    let (pipe, rest) = match rest {
        [a, b, ..] if !a.is_ascii_hexdigit() || !b.is_ascii_hexdigit() => return None,
        [_, _, b'O', rest @ ..] => (LogPipe::Stdout, rest),
        [_, _, b'E', rest @ ..] => (LogPipe::Stderr, rest),
        _ => return None,
    };
    let (is_continuation, mut text) = match rest {
        [b'+', text @ ..] => (true, text),
        [b' ', text @ ..] => (false, text),
        [b'\r' | b'\n', ..] => (false, rest),
        _ => return None,
    };
    while let Some(rest) = after_section_mark(text) {
        text = rest;
    }
    Some((Prefix { pipe: Some(pipe), is_continuation, ..timed(time) }, text))
}

/// What follows `section_start:TIME:NAME\r`, or the same for its end, and the escapes that hide it.
fn after_section_mark(text: &[u8]) -> Option<&[u8]> {
    let mark = escapes::skip_all(text);
    let rest =
        mark.strip_prefix(b"section_start:").or_else(|| mark.strip_prefix(b"section_end:"))?;
    rest[memchr::memchr(b'\r', rest)?..].strip_prefix(b"\r\x1B[0K")
}

/// Whether the runner may have ended the line of `length` bytes that ends with `text`. It does
/// that to a long line, and after a write with a carriage return.
pub(super) fn may_go_on(text: &[u8], length: usize) -> bool {
    length > MAX_UNCUT || text.contains(&b'\r')
}

/// For each pipe, whether its last line's newline is held back. Only the next line shows whether
/// the guest or the runner wrote it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct HeldNewlines([bool; 2]);

impl HeldNewlines {
    pub fn hold(&mut self, pipe: LogPipe) {
        self.0[pipe as usize] = true;
    }

    /// Whether a line with this `prefix` shows that a newline was the guest's.
    pub fn release(&mut self, prefix: &Prefix<'_>) -> bool {
        let was_held = prefix.pipe.is_some_and(|pipe| std::mem::take(&mut self.0[pipe as usize]));
        was_held && !prefix.is_continuation
    }
}
