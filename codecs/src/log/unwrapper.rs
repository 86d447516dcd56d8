//! Taking a wrapper off, one piece at a time.

use std::ops::Range;
use std::sync::Arc;

use bytes::{Bytes, BytesMut};

use super::docker::{self, PART};
use super::entry::Entry;
use super::gitlab::{self, HeldNewlines};
use super::journal::{self, Events};
use super::parse;
use super::piece::Piece;
use super::prefix::{self, MAX_PREFIX, Prefix};
use super::wrapper::Wrapper;
use crate::escapes;
use crate::frame::{Shrinker, bom};

/// How much of a line is looked at in one go: a prefix, a part, and enough to see what follows that.
const WINDOW: usize = MAX_PREFIX + PART + 2 * escapes::MAX_TRAILING;

const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

/// Turns a log's bytes into [`Piece`]s. It does no I/O and never fails.
///
/// Use it as you would a [`Decoder`](crate::Decoder). Where the input is cut into reads never
/// matters. A line that lacks the wrapper is passed on as it is, with no source. A long line comes
/// in parts, so only a JSON entry is ever held whole, up to 64 MiB.
#[derive(Debug, Clone)]
pub struct Unwrapper {
    wrapper: Wrapper,
    state: State,
    stamps: Stamps,
    journal_events: Events,
    held_newlines: HeldNewlines,
    /// What the wrapper says of the current line, and where the next piece starts.
    next: Piece,
    /// How much of the buffer is known to hold no newline.
    scanned: usize,
    shrinker: Shrinker,
}

#[derive(Debug, Clone, Copy)]
enum State {
    /// At the start of a line, or of a frame's header.
    AtStart,
    /// Inside a long line, of which `taken` bytes have been given.
    InLine { rule: LineRule, taken: usize },
    /// Inside a frame, with this many of its bytes to come.
    InFrame { left: usize },
}

/// Whether the time after the name of a pod or a container is the log's or the guest's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stamps {
    /// The log's, since every line of the sample has one.
    OfLog,
    OfGuest,
    /// The log's wherever there is one, with a pod ahead of it or not.
    Mixed,
}

/// What else the wrapper has put into a line, past its prefix.
#[derive(Debug, Clone, Copy, PartialEq)]
enum LineRule {
    Verbatim,
    /// A time after each of Docker's parts.
    StampedParts,
    /// The newline, since the guest's line goes on.
    Partial,
    /// The newline, if the line is as long as the journal allows.
    Journal,
    /// The newline, if the line is as long as one of Docker's parts.
    DockerParts,
    /// The newline, if the pipe's next line says so.
    GitLab,
    TrailingEscapes,
}

impl Unwrapper {
    /// An unwrapper at the start of a log. It assumes that a time after a source's name is the
    /// log's. An unwrapper from a [`WrapperDetector`](super::WrapperDetector) decides that from the
    /// sample.
    pub fn new(wrapper: Wrapper) -> Self {
        let next = Piece { line: 1, ..Piece::default() };
        Self {
            wrapper,
            state: State::AtStart,
            stamps: Stamps::OfLog,
            journal_events: Events::default(),
            held_newlines: HeldNewlines::default(),
            next,
            scanned: 0,
            shrinker: Shrinker::default(),
        }
    }

    pub(super) fn with_stamps(self, stamps: Stamps) -> Self {
        Self { stamps, ..self }
    }

    /// An unwrapper for whichever of the prefixes of `docker logs --timestamps` and
    /// `kubectl logs --prefix --timestamps` each line has.
    pub fn for_container_log() -> Self {
        Self::new(Wrapper::Kubectl).with_stamps(Stamps::Mixed)
    }

    /// The wrapper that it takes off.
    pub fn wrapper(&self) -> Wrapper {
        self.wrapper
    }

    /// Takes the next piece off `buffer`. `None` means that more bytes are needed.
    pub fn unwrap(&mut self, buffer: &mut BytesMut) -> Option<Piece> {
        self.next(buffer, false)
    }

    /// Takes the next piece off `buffer`, after which no more bytes come. `None` means that all are taken.
    pub fn unwrap_eof(&mut self, buffer: &mut BytesMut) -> Option<Piece> {
        self.next(buffer, true)
    }

    fn next(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Piece> {
        self.shrinker.note(buffer);
        let piece = match (self.state, self.wrapper) {
            (State::InFrame { left }, _) => self.frame_part(buffer, 0, left, eof),
            (State::InLine { rule, taken }, _) => self.later_part(buffer, rule, taken, eof),
            (State::AtStart, Wrapper::DockerFrames) => self.frame(buffer, eof),
            (State::AtStart, wrapper) if wrapper.has_entries() => self.entry(buffer, eof),
            (State::AtStart, _) => self.line(buffer, eof),
        };
        self.shrinker.shrink(buffer);
        piece
    }

    /// Where the line from `start` on ends, or else `limit`, once that much has come.
    fn reach(&mut self, buffer: &[u8], start: usize, limit: usize, eof: bool) -> Option<usize> {
        let end = buffer.len().min(limit);
        self.scanned = self.scanned.max(start).min(end);
        if let Some(found) = memchr::memchr(b'\n', &buffer[self.scanned..end]) {
            return Some(self.scanned + found + 1);
        }
        self.scanned = end;
        (end == limit || (eof && end > 0)).then_some(end)
    }

    fn line(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Piece> {
        let end = self.reach(buffer, 0, WINDOW, eof)?;
        let marks = bom::length(&buffer[..end]);
        let line = &buffer[marks..end];
        let prefix = self.prefix(line);
        let rule = match (self.wrapper, &prefix) {
            (Wrapper::Terminal, _) => LineRule::TrailingEscapes,
            (Wrapper::Journal, Some(_)) => LineRule::Journal,
            (_, Some(Prefix { is_partial: true, .. })) => LineRule::Partial,
            (Wrapper::GitLab, Some(_)) => LineRule::GitLab,
            (_, Some(Prefix { may_be_cut: true, .. })) => LineRule::DockerParts,
            (Wrapper::Cri | Wrapper::Jenkins | Wrapper::Ts, _) => LineRule::Verbatim,
            (_, Some(Prefix { time: Some(_), .. })) => LineRule::StampedParts,
            _ => LineRule::Verbatim,
        };
        // The further lines of a CloudWatch event have no prefix.
        let keeps_label = self.wrapper == Wrapper::AwsLogs && prefix.is_none();
        let prefix = prefix.unwrap_or_default();
        let (lead, follows_newline) = (marks + prefix.length, self.held_newlines.release(&prefix));
        if !keeps_label {
            self.label(&prefix);
        }
        if rule == LineRule::Journal {
            self.journal_events.start_line(&buffer[lead..end]);
            self.next.is_omitted = journal::is_large_blob(&buffer[lead..end]);
        }
        let mut piece = self.line_part(buffer, lead..end, rule, 0);
        if follows_newline {
            piece.bytes = [b"\n", &piece.bytes[..]].concat().into();
            piece.ends_earlier_line = true;
        }
        Some(piece)
    }

    fn prefix<'a>(&self, line: &'a [u8]) -> Option<Prefix<'a>> {
        let prefix = parse::prefix(self.wrapper, line);
        match (self.stamps, self.wrapper) {
            (Stamps::Mixed, Wrapper::Kubectl) => {
                prefix.or_else(|| parse::prefix(Wrapper::Timestamps, line))
            }
            (Stamps::Mixed, Wrapper::Timestamps) => {
                prefix.or_else(|| parse::prefix(Wrapper::Kubectl, line))
            }
            (Stamps::OfGuest, Wrapper::Kubectl | Wrapper::DockerCompose) => prefix.map(|prefix| {
                Prefix { length: prefix.length - prefix.trailing_stamp, time: None, ..prefix }
            }),
            _ => prefix,
        }
    }

    fn later_part(
        &mut self,
        buffer: &mut BytesMut,
        rule: LineRule,
        taken: usize,
        eof: bool,
    ) -> Option<Piece> {
        let end = self.reach(buffer, 0, WINDOW, eof)?;
        let lead = match (rule, prefix::stamp(&buffer[..end])) {
            (LineRule::StampedParts, Some((_, rest))) => end - rest.len(),
            _ => 0,
        };
        Some(self.line_part(buffer, lead..end, rule, taken))
    }

    /// Takes the next part of a line, of which `seen` is in view.
    fn line_part(
        &mut self,
        buffer: &mut BytesMut,
        seen: Range<usize>,
        rule: LineRule,
        taken: usize,
    ) -> Piece {
        let text = &buffer[seen.clone()];
        let is_all = seen.end < WINDOW || text.ends_with(b"\n");
        let part = match rule {
            LineRule::StampedParts => stamped_part(text),
            _ => None,
        };
        if let Some(part) = part.or((!is_all).then_some(PART)) {
            self.state = State::InLine { rule, taken: taken.saturating_add(part) };
            return self.cut(buffer, seen.start, seen.start + part);
        }
        self.state = State::AtStart;
        let mut piece = self.cut(buffer, seen.start, seen.end);
        let bytes = &piece.bytes;
        let ending = [&b"\r\n"[..], b"\n"].into_iter().find(|ending| bytes.ends_with(ending));
        let content = bytes.len() - ending.map_or(0, <[u8]>::len);
        match rule {
            LineRule::Partial => piece.bytes.truncate(content),
            LineRule::Journal if ending.is_some() => {
                let text = &bytes[..content];
                piece.bytes = match journal::rest_of_part(text, taken.saturating_add(content)) {
                    Some(spaces) => [text, spaces].concat().into(),
                    None => self.journal_events.end_line(piece.bytes),
                };
            }
            LineRule::DockerParts
                if docker::is_part(&bytes[..content], taken.saturating_add(content)) =>
            {
                piece.bytes.truncate(content);
            }
            LineRule::GitLab if ending.is_some() => {
                if let Some(pipe) = piece.pipe
                    && gitlab::may_go_on(&bytes[..content], taken.saturating_add(content))
                {
                    self.held_newlines.hold(pipe);
                    piece.bytes.truncate(content);
                }
            }
            LineRule::TrailingEscapes => {
                if let Some(escapes) = escapes::trailing(bytes) {
                    piece.bytes = [&bytes[..escapes.start], &bytes[content..]].concat().into();
                }
            }
            _ => {}
        }
        piece
    }

    fn entry(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Piece> {
        let end = self.reach(buffer, 0, Entry::max_bytes(self.wrapper), eof)?;
        let Some(Entry { text, label }) = parse::entry(self.wrapper, bom::skip(&buffer[..end]))
        else {
            self.scanned = 0;
            return self.line(buffer, eof);
        };
        self.next = Piece { line: self.next.line, offset: self.next.offset, ..label };
        let mut bytes = Bytes::from(text);
        if self.wrapper == Wrapper::JournalJson {
            self.journal_events.start_line(&bytes);
            if bytes.ends_with(b"\n") {
                bytes = self.journal_events.end_line(bytes);
            }
        }
        Some(Piece { bytes, ..self.cut(buffer, 0, end) })
    }

    fn frame(&mut self, buffer: &mut BytesMut, eof: bool) -> Option<Piece> {
        if buffer.len() < docker::HEADER && !eof {
            return None;
        }
        let Some((pipe, length)) = docker::frame_header(buffer) else {
            return self.line(buffer, eof);
        };
        self.next.pipe = Some(pipe);
        self.frame_part(buffer, docker::HEADER, length, eof)
    }

    fn frame_part(
        &mut self,
        buffer: &mut BytesMut,
        lead: usize,
        left: usize,
        eof: bool,
    ) -> Option<Piece> {
        let end = self.reach(buffer, lead, lead + left.min(PART), eof)?;
        self.state = match left - (end - lead) {
            0 => State::AtStart,
            left => State::InFrame { left },
        };
        Some(self.cut(buffer, lead, end))
    }

    fn label(&mut self, prefix: &Prefix<'_>) {
        if self.next.source.as_deref() != prefix.source {
            self.next.source = prefix.source.map(Arc::from);
        }
        self.next.process = prefix.process;
        self.next.pipe = prefix.pipe;
        self.next.time = prefix.time;
        self.next.is_omitted = false;
        self.next.is_stdin = false;
    }

    /// Takes `end` bytes off the buffer. The guest's bytes start at `lead`.
    fn cut(&mut self, buffer: &mut BytesMut, lead: usize, end: usize) -> Piece {
        let ends_line = buffer[..end].ends_with(b"\n");
        let bytes = buffer.split_to(end).freeze().slice(lead..);
        let piece = Piece { bytes, length: end as u64, lead: lead as u64, ..self.next.clone() };
        self.next.line += u64::from(ends_line);
        self.next.offset += piece.length;
        self.scanned = 0;
        piece
    }
}

/// The length of the part that `text` starts with, if Docker's next stamp follows it.
///
/// Where Docker cut a character in two, each stray byte became U+FFFD, which is two bytes longer.
fn stamped_part(text: &[u8]) -> Option<usize> {
    const MAX_STRAY: usize = 3;
    let is_stray = |bytes: &&[u8]| *bytes == REPLACEMENT;
    let leading = text.get(..PART)?.chunks(REPLACEMENT.len()).take(MAX_STRAY).take_while(is_stray);
    let leading = leading.count();
    (0..=leading + MAX_STRAY).find_map(|strays| {
        let (part, rest) = text.split_at_checked(PART + 2 * strays)?;
        let trailing = part.rchunks(REPLACEMENT.len()).take(MAX_STRAY).take_while(is_stray).count();
        (strays <= leading + trailing && prefix::stamp(rest).is_some()).then_some(part.len())
    })
}
