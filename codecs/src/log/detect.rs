//! Detecting a log's wrapper from its first lines.

use std::ops::ControlFlow;

use guestwire_protocol::Format;
use guestwire_protocol::internal::Framing;
use memchr::memmem;

use super::unwrapper::{Stamps, Unwrapper};
use super::wrapper::Wrapper;
use super::{docker, notice, parse, prefix};
use crate::escapes;
use crate::frame::bom;
use crate::frame::value::string_length;

/// The sample ends this many lines after its first record.
const SAMPLE_LINES: u32 = 200;
const MAX_SAMPLE_BYTES: usize = 1 << 20;
/// When a live log pauses, this many lines are enough.
const MIN_LINES_AT_PAUSE: u32 = 3;

/// Finds a log's [`Wrapper`]. Feed it while it [`wants_more`](Self::wants_more).
///
/// A wrapper counts only if it holds for the whole sample, so a guest that echoes another log is
/// not taken for one. The sample ends 200 lines after the first record, or at 1 MiB, however the
/// input is cut into reads. A plain stream is known by its first line.
#[derive(Debug, Clone)]
pub struct WrapperDetector {
    proof: Proof,
    search: Search,
}

/// What it takes for a wrapper to count.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Proof {
    WholeSample,
    FirstRecord,
}

#[derive(Debug, Clone)]
enum Search {
    Sampling(Sample),
    Decided(Option<Trial>),
}

#[derive(Debug, Clone)]
struct Sample {
    /// The wrappers that hold so far, the more specific first.
    trials: Vec<Trial>,
    open_line: Vec<u8>,
    length: usize,
    /// How much of `length` is whole lines that are blank.
    blank_bytes: usize,
}

#[derive(Debug, Clone, Copy)]
struct Trial {
    wrapper: Wrapper,
    wrapped_lines: u32,
    /// How many of those came ahead of the first record, once there is one.
    first_record: Option<u32>,
    stamps: Stamps,
    has_notice: bool,
}

/// What a line is to one wrapper.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Line {
    WrappedRecord,
    WrappedText,
    /// The wrapper's tool leaves such a line bare.
    Notice,
    Stray,
}

impl WrapperDetector {
    /// A detector that has seen nothing.
    pub fn new() -> Self {
        Self::with_proof(Proof::WholeSample)
    }

    /// A detector for a log that is known to have a wrapper. The first record decides, whatever
    /// lines stand around it.
    pub fn expecting() -> Self {
        Self::with_proof(Proof::FirstRecord)
    }

    fn with_proof(proof: Proof) -> Self {
        // Colour around one record says nothing of the others.
        let is_tried = |wrapper: &&_| proof == Proof::WholeSample || **wrapper != Wrapper::Terminal;
        let trials = Wrapper::ALL.iter().filter(is_tried).copied().map(Trial::new).collect();
        Self {
            proof,
            search: Search::Sampling(Sample {
                trials,
                open_line: Vec::new(),
                length: 0,
                blank_bytes: 0,
            }),
        }
    }

    /// Whether the detector has yet to decide.
    pub fn wants_more(&self) -> bool {
        matches!(self.search, Search::Sampling(_))
    }

    /// Takes the log's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        if let Search::Sampling(sample) = &mut self.search
            && let ControlFlow::Break(winner) = sample.feed(bytes, self.proof)
        {
            self.search = Search::Decided(winner);
        }
    }

    /// Says that a live log has gone quiet. That ends the sample if it has a record and at least
    /// three lines. It also ends a sample of only blank lines, which a wrapper would have prefixed.
    pub fn pause(&mut self) {
        let Search::Sampling(sample) = &self.search else { return };
        if self.proof == Proof::WholeSample && (1..=sample.blank_bytes).contains(&sample.length) {
            self.search = Search::Decided(None);
        } else if let Some(leader) = sample.leader()
            && (self.proof == Proof::FirstRecord
                || (leader.first_record.is_some() && leader.wrapped_lines >= MIN_LINES_AT_PAUSE))
        {
            self.search = Search::Decided(Some(leader));
        }
    }

    /// Takes the end of the log.
    pub fn finish(&mut self) {
        if let Search::Sampling(sample) = &mut self.search {
            self.search = Search::Decided(sample.finish(self.proof));
        }
    }

    /// The log's wrapper. `None` if it has none, or while the detector wants more.
    pub fn wrapper(&self) -> Option<Wrapper> {
        if let Search::Decided(Some(trial)) = self.search { Some(trial.wrapper) } else { None }
    }

    /// An unwrapper for the log from its start, if it has a [`wrapper`](Self::wrapper).
    pub fn unwrapper(&self) -> Option<Unwrapper> {
        let Search::Decided(Some(trial)) = self.search else { return None };
        let stamps = if self.proof == Proof::FirstRecord { Stamps::Mixed } else { trial.stamps };
        Some(Unwrapper::new(trial.wrapper).with_stamps(stamps))
    }
}

impl Default for WrapperDetector {
    fn default() -> Self {
        Self::new()
    }
}

impl Sample {
    fn feed(&mut self, bytes: &[u8], proof: Proof) -> ControlFlow<Option<Trial>> {
        let mut bytes = &bytes[..bytes.len().min(MAX_SAMPLE_BYTES - self.length)];
        while !bytes.is_empty() {
            let (part, rest) =
                bytes.split_at(memchr::memchr(b'\n', bytes).map_or(bytes.len(), |at| at + 1));
            bytes = rest;
            self.open_line.extend_from_slice(part);
            self.length += part.len();
            if self.length == self.open_line.len() {
                self.judge_first_bytes()?;
            }
            if part.ends_with(b"\n") {
                self.close_line(proof)?;
            }
        }
        match self.length {
            MAX_SAMPLE_BYTES => ControlFlow::Break(self.finish(proof)),
            _ => ControlFlow::Continue(()),
        }
    }

    /// Decides by the first bytes for Docker's frames and for server-sent events, which may never
    /// have a newline.
    fn judge_first_bytes(&self) -> ControlFlow<Option<Trial>> {
        if docker::opens_frames(&self.open_line) {
            ControlFlow::Break(Some(Trial::new(Wrapper::DockerFrames)))
        } else if self.open_line.starts_with(b"data:") {
            ControlFlow::Break(None)
        } else {
            ControlFlow::Continue(())
        }
    }

    fn close_line(&mut self, proof: Proof) -> ControlFlow<Option<Trial>> {
        let line = bom::skip(&self.open_line);
        let mut is_wrapped = false;
        if line.trim_ascii().is_empty() {
            self.blank_bytes += self.open_line.len();
        } else {
            self.trials.retain_mut(|trial| {
                let kind = trial.read(line);
                is_wrapped |= matches!(kind, Line::WrappedRecord | Line::WrappedText);
                kind != Line::Stray || proof == Proof::FirstRecord
            });
        }
        let is_plain = match proof {
            Proof::WholeSample => self.trials.is_empty(),
            Proof::FirstRecord => !is_wrapped && looks_like_record(line),
        };
        self.open_line.clear();
        match self.leader() {
            _ if is_plain => ControlFlow::Break(None),
            Some(leader) if leader.is_proven(proof) => ControlFlow::Break(Some(leader)),
            _ => ControlFlow::Continue(()),
        }
    }

    /// The last line can be cut anywhere, so only a guest's bare record counts against a wrapper.
    fn finish(&mut self, proof: Proof) -> Option<Trial> {
        let line = bom::skip(&self.open_line);
        let is_long_entry = self.length == MAX_SAMPLE_BYTES && line.starts_with(br#"{"log":"#);
        self.trials.retain_mut(|trial| {
            trial.wrapped_lines += u32::from(is_long_entry && trial.wrapper == Wrapper::DockerJson);
            trial.read(line) != Line::Stray
                || trial.wrapper.has_entries()
                || !looks_like_record(line)
                || proof == Proof::FirstRecord
        });
        // Many guests colour their own text, so a terminal capture needs a wrapped record.
        self.leader()
            .filter(|trial| trial.wrapper != Wrapper::Terminal || trial.first_record.is_some())
    }

    /// The most specific wrapper that has shown a record, or else any line.
    fn leader(&self) -> Option<Trial> {
        let with_record = self.trials.iter().find(|trial| trial.first_record.is_some());
        with_record.or_else(|| self.trials.iter().find(|trial| trial.wrapped_lines > 0)).copied()
    }
}

impl Trial {
    fn new(wrapper: Wrapper) -> Self {
        Self {
            wrapper,
            wrapped_lines: 0,
            first_record: None,
            stamps: Stamps::OfLog,
            has_notice: false,
        }
    }

    fn read(&mut self, line: &[u8]) -> Line {
        let kind = self.classify(line);
        if kind == Line::WrappedRecord {
            self.first_record.get_or_insert(self.wrapped_lines);
        }
        self.has_notice |= kind == Line::Notice;
        self.wrapped_lines += u32::from(matches!(kind, Line::WrappedRecord | Line::WrappedText));
        kind
    }

    fn classify(&mut self, line: &[u8]) -> Line {
        let holds_record = if self.wrapper.has_entries() {
            parse::entry(self.wrapper, line).map(|entry| is_of_record(&entry.text))
        } else {
            let prefix = parse::prefix(self.wrapper, line);
            if line.ends_with(b"\n") && prefix.as_ref().is_some_and(|prefix| prefix.time.is_none())
            {
                self.stamps = Stamps::OfGuest;
            }
            prefix.map(|prefix| is_of_record(&line[prefix.length..]))
        };
        // A terminal ends every line with CRLF, and adds escapes only where something redraws.
        let is_from_terminal = self.wrapper == Wrapper::Terminal && line.ends_with(b"\r\n");
        match (holds_record, self.wrapper) {
            (Some(true), _) => Line::WrappedRecord,
            (Some(false), _) => Line::WrappedText,
            // This heading proves a capture as well as a record does.
            (None, Wrapper::Terminal) if line.starts_with(b"Script started ") => {
                Line::WrappedRecord
            }
            _ if is_from_terminal && self.first_record.is_some() => Line::WrappedText,
            _ if looks_like_record(line) => Line::Stray,
            _ if self.wrapped_lines == 0 && looks_like_member(line) => Line::Stray,
            _ if is_from_terminal || notice::is_notice(self.wrapper, line) => Line::Notice,
            // A pipeline stamps only what its `timestamps` step holds.
            (None, Wrapper::Jenkins) if self.has_notice => Line::Notice,
            // These stamp only the first line of a message.
            (None, Wrapper::GitHubActions | Wrapper::AwsLogs)
                if self.wrapped_lines > 0 && prefix::stamp(line).is_none() =>
            {
                Line::Notice
            }
            _ => Line::Stray,
        }
    }

    fn is_proven(&self, proof: Proof) -> bool {
        self.first_record.is_some_and(|ahead| {
            proof == Proof::FirstRecord || self.wrapped_lines - ahead >= SAMPLE_LINES
        })
    }
}

/// Whether the line could be a record, or a line of an indented one.
fn is_of_record(line: &[u8]) -> bool {
    looks_like_record(line) || looks_like_member(line)
}

/// Whether the line starts, past its indentation, with a key or with an array's object.
fn looks_like_member(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let key = line.strip_prefix(b"{").unwrap_or(line);
    key.starts_with(b"\"")
        && string_length(key).is_some_and(|end| key[end..].trim_ascii_start().starts_with(b":"))
}

/// Whether some format might take the line for a record: JSON, an SSE field, or a marker.
fn looks_like_record(line: &[u8]) -> bool {
    let line = escapes::skip_all(line);
    let object = line.strip_prefix(b"[").map_or(line, <[u8]>::trim_ascii_start).strip_prefix(b"{");
    object.is_some_and(|members| members.trim_ascii_start().starts_with(b"\""))
        || ["data:", "event:", "__"].iter().any(|start| line.starts_with(start.as_bytes()))
        || memmem::find(line, b"__{").is_some()
        || Format::ALL.iter().any(|format| {
            matches!(format.framing(), Framing::Lines(rules) if rules.markers.at_start(line).is_some())
        })
}
