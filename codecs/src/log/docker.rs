//! Docker's two wrappers that are no prefix: the entries of `json-file`, and the API's frames.

use guestwire_protocol::Timestamp;
use guestwire_protocol::internal::validate;
use serde::Deserialize;

use super::entry::Entry;
use super::piece::{LogPipe, Piece};

pub(super) const HEADER: usize = 8;

/// Docker stores a long line in parts of this size.
pub(super) const PART: usize = 16 * 1024;
/// Its `awslogs` driver asks for larger ones, unless it is set not to block.
const CLOUDWATCH_PART: usize = 256 * 1024 - 26;

/// Whether a stored line of this `length` that ends with `text` is a part that the next line continues.
pub(super) fn is_part(text: &[u8], length: usize) -> bool {
    let is_record =
        || memchr::memchr(b'{', text).is_some_and(|at| at < 64 && validate(&text[at..]).is_ok());
    length == CLOUDWATCH_PART || (length == PART && !is_record())
}

/// The pipe and the payload's length, if `bytes` starts with a frame's header.
pub(super) fn frame_header(bytes: &[u8]) -> Option<(LogPipe, usize)> {
    let [stream @ 0..=3, 0, 0, 0, length @ ..] = *bytes.first_chunk::<HEADER>()? else {
        return None;
    };
    // 0 is echoed stdin, and 3 an error of the daemon's.
    let pipe = if stream < 2 { LogPipe::Stdout } else { LogPipe::Stderr };
    Some((pipe, u32::from_be_bytes(length).try_into().ok()?))
}

/// Whether a log starts with a frame. Zeros are not enough: a file that was truncated while it was
/// being written starts with them.
pub(super) fn opens_frames(log: &[u8]) -> bool {
    matches!(log, [1 | 2, 0, 0, 0, ..])
}

/// One line of `json-file`.
pub(super) fn entry(line: &[u8]) -> Option<Entry> {
    #[derive(Deserialize)]
    struct Members<'a> {
        #[serde(default)]
        log: String,
        stream: &'a str,
        time: &'a str,
    }

    // This check saves parsing a line that is a guest's own record.
    let first_keys = [r#"{"log""#, r#"{"stream""#, r#"{"time""#, r#"{"attrs""#];
    if !first_keys.iter().any(|key| line.starts_with(key.as_bytes())) {
        return None;
    }
    let Members { log, stream, time } = serde_json::from_slice(line).ok()?;
    let pipe = Some(LogPipe::from_name(stream.as_bytes())?);
    let label = Piece { pipe, time: Timestamp::from(time).instant(), ..Piece::default() };
    Some(Entry { text: log.into_bytes(), label })
}
