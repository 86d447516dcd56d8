//! Docker's two wrappers that are no prefix: the entries of `json-file`, and the API's frames.

use std::time::SystemTime;

use guestwire_protocol::Timestamp;
use serde::Deserialize;

use super::piece::LogPipe;

pub(super) const HEADER: usize = 8;

/// The pipe and the payload's length, if `bytes` starts with a frame's header.
pub(super) fn frame_header(bytes: &[u8]) -> Option<(LogPipe, usize)> {
    let [stream @ 0..=3, 0, 0, 0, length @ ..] = *bytes.first_chunk::<HEADER>()? else {
        return None;
    };
    // 0 is echoed stdin, and 3 an error of the daemon's.
    let pipe = if stream < 2 { LogPipe::Stdout } else { LogPipe::Stderr };
    Some((pipe, u32::from_be_bytes(length).try_into().ok()?))
}

/// One line of `json-file`.
pub(super) struct Entry {
    /// It lacks a newline if the guest's line goes on in the pipe's next entry.
    pub text: String,
    pub pipe: LogPipe,
    pub time: Option<SystemTime>,
}

impl Entry {
    pub fn parse(line: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Members<'a> {
            #[serde(default)]
            log: String,
            stream: &'a str,
            time: &'a str,
        }

        // A guest's own record is not worth parsing.
        let first_keys: [&[u8]; 3] = [br#"{"log""#, br#"{"stream""#, br#"{"time""#];
        if !first_keys.iter().any(|key| line.starts_with(key)) {
            return None;
        }
        let Members { log, stream, time } = serde_json::from_slice(line).ok()?;
        let pipe = LogPipe::from_name(stream.as_bytes())?;
        Some(Self { text: log, pipe, time: Timestamp::from(time).instant() })
    }
}
