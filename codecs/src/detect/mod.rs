//! Detecting a stream's format from its content, in one pass.
//!
//! The [`Splitter`] takes out indented values and arrays, and the [`sieve`] skips what cannot hold a record. The [`signature`] of what is left names the few
//! formats that could read it, and only those decode it. [`Scores`] keeps count of how well they did.

mod scores;
mod sieve;
mod signature;
mod splitter;

use std::fmt;
use std::ops::ControlFlow;

use guestwire_protocol::Format;

use scores::Scores;
pub(crate) use signature::may_show_format;
use splitter::Splitter;

/// The most bytes of a stream that are searched.
const MAX_INPUT: usize = 32 << 20;

/// How many bytes are searched at a time. A chunk of this size stays in the cache across the
/// searches.
const CHUNK: usize = 64 << 10;

/// Finds a stream's format by its first distinctive records. Feed it while it [`wants_more`](Self::wants_more).
///
/// A decision is final, so it does not depend on how the input is cut into reads.
///
/// ```
/// use guestwire_codecs::{Detector, protocol::Format};
///
/// let mut detector = Detector::new();
/// detector.feed(b"warming up\n{\"type\":\"turn_start\"}\n");
/// assert!(!detector.wants_more());
/// assert_eq!(detector.format(), Ok(Format::Pi));
/// ```
#[derive(Debug, Clone)]
pub struct Detector {
    /// How many more bytes may be searched. It is 0 once the detector has decided or given up.
    input_left: usize,
    splitter: Splitter,
    scores: Scores,
}

impl Detector {
    /// A detector that has seen nothing.
    pub fn new() -> Self {
        Self { input_left: MAX_INPUT, splitter: Splitter::new(), scores: Scores::new() }
    }

    /// With `true`, no single line decides: a format is found once two of its records agree and it
    /// has the best score.
    ///
    /// At [`finish`](Self::finish) or [`pause`](Self::pause), one record is enough. That record
    /// also wins over a stray line of another format before it.
    #[must_use]
    pub fn with_second_record(mut self, needs_second_record: bool) -> Self {
        self.scores.needs_second_record = needs_second_record;
        self
    }

    /// Also looks for a [format of your own](Format::Custom). The first record that its dialect
    /// recognises decides, unless earlier lines have decided for a built-in format.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> Self {
        if let Format::Custom(_) = format {
            self.scores.custom_formats.push(format);
        }
        self
    }

    /// The custom formats that the detector looks for beside the built-in ones.
    pub fn custom_formats(&self) -> &[Format] {
        &self.scores.custom_formats
    }

    /// Whether more input could change [`format`](Self::format).
    ///
    /// More input changes nothing after a decision, after [`finish`](Self::finish), after 32 MiB,
    /// or after tens of thousands of lines that looked like records and showed no format.
    pub fn wants_more(&self) -> bool {
        self.input_left > 0
    }

    /// Takes the stream's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(self.input_left)];
        let is_last = bytes.len() == self.input_left;
        match bytes.chunks(CHUNK).try_for_each(|chunk| self.search(chunk)) {
            ControlFlow::Break(()) => self.input_left = 0,
            ControlFlow::Continue(()) if is_last => self.finish(),
            ControlFlow::Continue(()) => self.input_left -= bytes.len(),
        }
    }

    /// Says that a live stream has gone quiet, so that one distinctive record decides.
    pub fn pause(&mut self) {
        if self.scores.leaders(scores::DECISIVE).len() == 1 {
            self.input_left = 0;
        }
    }

    /// Takes the end of the stream. A last line without a newline then counts, and less evidence is
    /// enough.
    pub fn finish(&mut self) {
        if self.wants_more() {
            _ = self.splitter.finish(&mut |piece| self.scores.add(piece));
        }
        self.scores.break_tie();
        self.input_left = 0;
    }

    /// The stream's format.
    ///
    /// # Errors
    ///
    /// If none fits so far, or several fit equally well.
    pub fn format(&self) -> Result<Format, Undetected> {
        let enough = if self.wants_more() { scores::DECISIVE } else { scores::PLAUSIBLE };
        let candidates = self.scores.leaders(enough);
        match candidates[..] {
            // The detector is waiting for a second record.
            [_] if self.wants_more() => Err(Undetected { candidates: Vec::new() }),
            [format] => Ok(format),
            _ => Err(Undetected { candidates }),
        }
    }

    /// Scores `bytes`, and breaks when no more input is needed.
    fn search(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        self.splitter.feed(bytes, &mut |piece| self.scores.add(piece))
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self::new()
    }
}

/// The stream's content fits no format, or fits several equally well.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Undetected {
    candidates: Vec<Format>,
}

impl Undetected {
    /// The formats that fit equally well. Empty if none fits.
    pub fn candidates(&self) -> &[Format] {
        &self.candidates
    }
}

impl fmt::Display for Undetected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.candidates.iter().map(|format| format.name()).collect();
        match names.is_empty() {
            true => f.write_str("found no record of any format"),
            false => write!(f, "the content fits several formats: {}", names.join(", ")),
        }
    }
}

impl std::error::Error for Undetected {}
