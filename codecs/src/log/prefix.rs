//! What each wrapper puts at the start of a line. `docs/logs.md` has their sources.

use std::time::SystemTime;

use guestwire_protocol::Timestamp;
use memchr::memmem;

use super::piece::LogPipe;
use super::wrapper::Wrapper;
use crate::escapes;

/// No prefix is longer. Kubernetes allows 253 characters in a pod's name and 63 in a container's.
pub(super) const MAX_PREFIX: usize = 1024;
const MAX_STAMP: usize = "2026-12-25T10:00:00.000000000+00:00 ".len();

#[derive(Debug, Default)]
pub(super) struct Prefix<'a> {
    pub length: usize,
    pub source: Option<&'a str>,
    pub process: Option<u32>,
    pub pipe: Option<LogPipe>,
    pub time: Option<SystemTime>,
    /// Whether the newline is the log's alone, so that the guest's line goes on.
    pub is_partial: bool,
}

/// The prefix of `line`, if it has the one of `wrapper`.
pub(super) fn parse(wrapper: Wrapper, line: &[u8]) -> Option<Prefix<'_>> {
    let head = &line[..line.len().min(MAX_PREFIX)];
    let (prefix, rest) = match wrapper {
        Wrapper::Cri => cri(head),
        Wrapper::Kubectl => kubectl(head),
        Wrapper::DockerCompose => compose(head),
        Wrapper::Journal => journal(head),
        Wrapper::GitHubActions => actions(head),
        Wrapper::Timestamps => stamp(head).map(|(time, rest)| (timed(time), rest)),
        Wrapper::Terminal => {
            let rest = escapes::skip_all(head);
            let has_escapes = head.starts_with(b"\x1B") || escapes::trailing(line).is_some();
            has_escapes.then(|| (Prefix::default(), rest))
        }
        Wrapper::DockerFrames | Wrapper::DockerJson => None,
    }?;
    Some(Prefix { length: head.len() - rest.len(), ..prefix })
}

/// Whether the tool that writes `wrapper` prints `line` of its own, without a prefix.
pub(super) fn is_notice(wrapper: Wrapper, line: &[u8]) -> bool {
    let line = escapes::skip_all(line);
    let has = |words: &str| memmem::find(line, words.as_bytes()).is_some();
    match wrapper {
        Wrapper::Journal => line.starts_with(b"-- ") || line.starts_with(b" "),
        Wrapper::DockerCompose => {
            let starts = ["Attaching to ", " Container ", " Network ", " Volume "];
            has(" exited with code ")
                || starts.iter().any(|start| line.starts_with(start.as_bytes()))
        }
        Wrapper::Kubectl | Wrapper::Timestamps => line.starts_with(b"Defaulted container "),
        Wrapper::Terminal => line.starts_with(b"Script "),
        _ => false,
    }
}

/// An RFC 3339 time, and what follows the space after it. An editor may have trimmed that space.
pub(super) fn stamp(bytes: &[u8]) -> Option<(SystemTime, &[u8])> {
    let (word, rest) = word(bytes, MAX_STAMP).filter(|(word, _)| word.get(4) == Some(&b'-'))?;
    Some((Timestamp::from(str::from_utf8(word).ok()?).instant()?, rest))
}

type Parsed<'a> = Option<(Prefix<'a>, &'a [u8])>;

fn timed<'a>(time: SystemTime) -> Prefix<'a> {
    Prefix { time: Some(time), ..Prefix::default() }
}

/// What comes ahead of the first white space, and what follows it. A line ending is left in place.
fn word(bytes: &[u8], limit: usize) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().take(limit).position(u8::is_ascii_whitespace)?;
    Some((&bytes[..end], &bytes[end + usize::from(bytes[end] == b' ')..]))
}

/// A source, which a time may follow.
fn named<'a>(name: &'a [u8], rest: &'a [u8]) -> Parsed<'a> {
    let source = Some(str::from_utf8(name).ok()?);
    let (time, rest) = stamp(rest).map_or((None, rest), |(time, rest)| (Some(time), rest));
    Some((Prefix { source, time, ..Prefix::default() }, rest))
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
    let (nothing, rest) = word(uncolored(rest), 1)?;
    named(name, uncolored(rest)).filter(|_| nothing.is_empty())
}

fn actions(head: &[u8]) -> Parsed<'_> {
    let runner_stamp = |bytes| {
        let bytes = crate::frame::bom::skip(bytes);
        stamp(bytes).filter(|_| bytes.get("2026-12-25T10:00:00.0000000".len()) == Some(&b'Z'))
    };
    if let Some((time, rest)) = runner_stamp(head) {
        return Some((timed(time), rest));
    }
    let mut columns = head.splitn(3, |&byte| byte == b'\t');
    let (job, _step) = (columns.next()?, columns.next()?);
    let (time, rest) = runner_stamp(columns.next()?)?;
    Some((Prefix { source: Some(str::from_utf8(job).ok()?), ..timed(time) }, rest))
}

fn journal(head: &[u8]) -> Parsed<'_> {
    let (time, rest) = journal_time(head)?;
    // The host comes first, unless `--no-hostname` left it out.
    let (first, rest) = word(rest, MAX_PREFIX)?;
    let (unit, rest) = if first.ends_with(b":") { (first, rest) } else { word(rest, MAX_PREFIX)? };
    let unit = str::from_utf8(unit).ok()?.strip_suffix(':')?;
    let (name, process) = match unit.strip_suffix(']') {
        Some(unit) => unit.rsplit_once('[').and_then(|(name, id)| Some((name, id.parse().ok())))?,
        // Behind a time of Docker's, such a line is SSE or a program's `INFO:`.
        None if time.is_some() && unit != "kernel" => return None,
        None => (unit, None),
    };
    Some((Prefix { source: Some(name), process, time, ..Prefix::default() }, rest))
}

/// The default, `Dec 26 10:00:00`, has no year and no zone, so it gives no time.
fn journal_time(head: &[u8]) -> Option<(Option<SystemTime>, &[u8])> {
    let (first, rest) = word(head, MAX_STAMP)?;
    if first.len() == 3 && first.iter().all(u8::is_ascii_alphabetic) {
        let (day, rest) = word(rest.strip_prefix(b" ").unwrap_or(rest), "26 ".len())?;
        let (clock, rest) = word(rest, "10:00:00.000000 ".len())?;
        let is_time =
            day.first()?.is_ascii_digit() && matches!(clock, [_, _, b':', _, _, b':', _, _, ..]);
        return is_time.then_some((None, rest));
    }
    let text = str::from_utf8(first).ok().filter(|_| first.get(4) == Some(&b'-'))?;
    // Older releases write the zone without its colon.
    let (hours, minutes) = text.split_at_checked(text.len() - 2)?;
    let time = Timestamp::from(text).instant();
    let time = time.or_else(|| Timestamp::from(format!("{hours}:{minutes}").as_str()).instant())?;
    Some((Some(time), rest))
}
