//! Reading one line as a wrapper writes it.

use super::entry::Entry;
use super::piece::LogPipe;
use super::prefix::{MAX_PREFIX, Parsed, Prefix, stamp, timed, word};
use super::wrapper::Wrapper;
use super::{clock, directions, docker, gitlab, journal};
use crate::escapes;

/// The entry that `line` is, if `wrapper` writes each line as a JSON object.
pub(super) fn entry(wrapper: Wrapper, line: &[u8]) -> Option<Entry> {
    match wrapper {
        Wrapper::DockerJson => docker::entry(line),
        Wrapper::JournalJson => journal::entry(line),
        Wrapper::Directions => directions::entry(line),
        _ => None,
    }
}

/// The prefix of `line`, if it has the one of `wrapper`.
pub(super) fn prefix(wrapper: Wrapper, line: &[u8]) -> Option<Prefix<'_>> {
    let head = &line[..line.len().min(MAX_PREFIX)];
    let (prefix, rest) = match wrapper {
        Wrapper::Cri => cri(head),
        Wrapper::Kubectl => kubectl(head),
        Wrapper::DockerCompose => compose(head),
        Wrapper::Journal => journal::prefix(head),
        Wrapper::GitHubActions => actions(head),
        Wrapper::GitLab => gitlab::prefix(head),
        Wrapper::AwsLogs => clock::aws(head),
        Wrapper::Jenkins => clock::jenkins(head),
        Wrapper::Ts => clock::ts(head),
        Wrapper::Timestamps => stamp(head).map(|(time, rest)| (timed(time), rest)),
        Wrapper::Terminal => {
            let rest = escapes::skip_all(head);
            let has_escapes = head.starts_with(b"\x1B") || escapes::trailing(line).is_some();
            has_escapes.then(|| (Prefix::default(), rest))
        }
        Wrapper::DockerFrames
        | Wrapper::DockerJson
        | Wrapper::JournalJson
        | Wrapper::Directions => None,
    }?;
    Some(Prefix { length: head.len() - rest.len(), ..prefix })
}

/// A source, which a time may follow.
fn named<'a>(name: &'a [u8], rest: &'a [u8]) -> Parsed<'a> {
    let source = Some(str::from_utf8(name).ok()?);
    let Some((time, text)) = stamp(rest) else {
        return Some((Prefix { source, ..Prefix::default() }, rest));
    };
    Some((Prefix { source, trailing_stamp: rest.len() - text.len(), ..timed(time) }, text))
}

fn cri(head: &[u8]) -> Parsed<'_> {
    let (time, rest) = stamp(head)?;
    let (pipe, rest) = word(rest, "stdout ".len())?;
    let pipe = Some(LogPipe::from_name(pipe)?);
    let (tags, rest) = word(rest, MAX_PREFIX)?;
    let is_partial = match tags.split(|&byte| byte == b':').next()? {
        b"P" => true,
        b"F" => false,
        _ => return None,
    };
    Some((Prefix { pipe, is_partial, ..timed(time) }, rest))
}

fn kubectl(head: &[u8]) -> Parsed<'_> {
    let (name, rest) = word(head.strip_prefix(b"[pod/")?, MAX_PREFIX)?;
    named(name.strip_suffix(b"]")?, rest)
}

fn compose(head: &[u8]) -> Parsed<'_> {
    let plain = escapes::skip_all(head);
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let (name, rest) = plain.split_at(plain.iter().take_while(is_name).count());
    if !name.first()?.is_ascii_alphanumeric() {
        return None;
    }
    let rest = rest.strip_prefix(b" ")?.trim_ascii_start().strip_prefix(b"|")?;
    // The colour ends on one side of the last space or the other.
    let uncolored = |bytes| <[u8]>::strip_prefix(bytes, b"\x1B[0m").unwrap_or(bytes);
    let (_, rest) = word(uncolored(rest), " ".len())?;
    named(name, uncolored(rest))
}

fn actions(head: &[u8]) -> Parsed<'_> {
    let runner_stamp = |bytes| {
        let bytes = crate::frame::bom::skip(bytes);
        stamp(bytes).filter(|_| bytes.get("2026-12-25T10:00:00.0000000".len()) == Some(&b'Z'))
    };
    if let Some((time, rest)) = runner_stamp(head) {
        return Some((timed(time), rest));
    }
    let mut tabs = memchr::memchr_iter(b'\t', head);
    let (job_end, step_end) = (tabs.next()?, tabs.next()?);
    let (time, rest) = runner_stamp(&head[step_end + 1..])?;
    Some((Prefix { source: Some(str::from_utf8(&head[..job_end]).ok()?), ..timed(time) }, rest))
}
