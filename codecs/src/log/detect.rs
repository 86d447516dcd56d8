//! Telling a log's wrapper from its first lines.

use std::ops::ControlFlow;

use memchr::memmem;

use super::docker::Entry;
use super::prefix;
use super::wrapper::Wrapper;
use crate::escapes;
use crate::frame::bom;

/// The sample ends at this many wrapped lines, if one of them looks like a record.
const SHORT_SAMPLE: u32 = 3;
/// Otherwise, or below a banner, it ends at this many.
const LONG_SAMPLE: u32 = 200;
const MAX_SAMPLE_BYTES: usize = 1 << 20;
/// How many lines can stand above the first wrapped one.
const MAX_BANNER: u32 = 8;

/// Finds a log's [`Wrapper`]. Feed it while it [`wants_more`](Self::wants_more).
///
/// A wrapper counts only if it holds for the whole sample, so a guest that echoes another log is
/// not taken for one. A stream that starts with a record of its own is known by that line.
/// The sample is set by the content, so it does not matter how the input is cut into reads.
#[derive(Debug, Clone)]
pub struct WrapperDetector(Search);

#[derive(Debug, Clone)]
enum Search {
    Sampling(Sample),
    Decided(Option<Wrapper>),
}

#[derive(Debug, Clone)]
struct Sample {
    /// The wrappers that hold so far.
    trials: Vec<Trial>,
    open_line: Vec<u8>,
    length: usize,
}

#[derive(Debug, Clone, Copy)]
struct Trial {
    wrapper: Wrapper,
    banner_lines: u32,
    wrapped_lines: u32,
    has_record: bool,
}

impl WrapperDetector {
    /// A detector that has seen nothing.
    pub fn new() -> Self {
        let trial =
            |&wrapper| Trial { wrapper, banner_lines: 0, wrapped_lines: 0, has_record: false };
        let trials = Wrapper::ALL.iter().map(trial).collect();
        Self(Search::Sampling(Sample { trials, open_line: Vec::new(), length: 0 }))
    }

    /// Whether it has yet to decide. It takes 1 MiB at most.
    pub fn wants_more(&self) -> bool {
        matches!(self.0, Search::Sampling(_))
    }

    /// Takes the log's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        if let Search::Sampling(sample) = &mut self.0
            && let ControlFlow::Break(wrapper) = sample.feed(bytes)
        {
            self.0 = Search::Decided(wrapper);
        }
    }

    /// Takes the end of the log.
    pub fn finish(&mut self) {
        if let Search::Sampling(sample) = &mut self.0 {
            self.0 = Search::Decided(sample.finish());
        }
    }

    /// The log's wrapper. `None` if it has none, or while the detector wants more.
    pub fn wrapper(&self) -> Option<Wrapper> {
        if let Search::Decided(wrapper) = self.0 { wrapper } else { None }
    }
}

impl Default for WrapperDetector {
    fn default() -> Self {
        Self::new()
    }
}

impl Sample {
    fn feed(&mut self, bytes: &[u8]) -> ControlFlow<Option<Wrapper>> {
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
                self.close_line()?;
            }
        }
        match self.length {
            MAX_SAMPLE_BYTES => ControlFlow::Break(self.finish()),
            _ => ControlFlow::Continue(()),
        }
    }

    /// Frames, and server-sent events, may never bring a newline.
    fn judge_first_bytes(&self) -> ControlFlow<Option<Wrapper>> {
        match self.open_line[..] {
            [0..=2, 0, 0, 0, ..] => ControlFlow::Break(Some(Wrapper::DockerFrames)),
            [b'd', b'a', b't', b'a', b':', ..] => ControlFlow::Break(None),
            _ => ControlFlow::Continue(()),
        }
    }

    fn close_line(&mut self) -> ControlFlow<Option<Wrapper>> {
        let line = bom::skip(&self.open_line);
        if !line.trim_ascii().is_empty() {
            self.trials.retain_mut(|trial| trial.holds_for(line));
        }
        self.open_line.clear();
        match self.leader() {
            Some(trial) if trial.is_proven() => ControlFlow::Break(Some(trial.wrapper)),
            _ if self.trials.is_empty() => ControlFlow::Break(None),
            _ => ControlFlow::Continue(()),
        }
    }

    fn finish(&mut self) -> Option<Wrapper> {
        // The last line can be cut anywhere, so only a guest's bare record counts against a wrapper.
        let line = bom::skip(&self.open_line);
        let is_cut_entry = line.starts_with(br#"{"log":"#) || br#"{"log":"#.starts_with(line);
        let is_long_entry = is_cut_entry && self.length == MAX_SAMPLE_BYTES;
        self.trials.retain_mut(|trial| {
            trial.wrapped_lines += u32::from(trial.wrapper == Wrapper::DockerJson && is_long_entry);
            trial.holds_for(line) || is_cut_entry || !looks_like_record(line)
        });
        self.leader().map(|trial| trial.wrapper)
    }

    /// The first of the wrappers that explain the most lines.
    fn leader(&self) -> Option<&Trial> {
        let trials = self.trials.iter().filter(|trial| trial.wrapped_lines > 0);
        trials.rev().max_by_key(|trial| trial.wrapped_lines)
    }
}

impl Trial {
    fn holds_for(&mut self, line: &[u8]) -> bool {
        let has_record = match self.wrapper {
            Wrapper::DockerJson => {
                Entry::parse(line).map(|entry| looks_like_record(entry.text.as_bytes()))
            }
            _ => prefix::parse(self.wrapper, line)
                .map(|prefix| looks_like_record(&line[prefix.length..])),
        };
        match has_record {
            Some(has_record) => {
                self.wrapped_lines += 1;
                self.has_record |= has_record;
                true
            }
            None if looks_like_record(line) => false,
            None if prefix::is_notice(self.wrapper, line) => true,
            // The runner stamps only the first line of a message.
            None if self.wrapped_lines > 0 => self.wrapper == Wrapper::GitHubActions,
            None => {
                self.banner_lines += 1;
                self.banner_lines <= MAX_BANNER
            }
        }
    }

    fn is_proven(&self) -> bool {
        let is_clear = self.has_record && self.banner_lines == 0;
        self.wrapped_lines >= if is_clear { SHORT_SAMPLE } else { LONG_SAMPLE }
    }
}

/// Whether some format might take the line for a record: JSON, an SSE field, or a marker.
fn looks_like_record(line: &[u8]) -> bool {
    let line = escapes::skip_all(line);
    let starts = ["{", "[{", "data:", "event:", "__"];
    starts.iter().any(|start| line.starts_with(start.as_bytes()))
        || memmem::find(line, b"__{").is_some()
}
