//! Telling a stream's format from its content.

use std::fmt;

use bytes::BytesMut;
use guestwire_protocol::{AnyRecord, Format, Record, WireForm};

use crate::{Decoder, Item, ItemKind};

/// Every format keeps its own copy of an unfinished line, so long lines are judged by their start.
const MAX_LINE: usize = 1 << 20;

/// Finds the format that types most of a stream. Feed it until [`format`](Self::format) succeeds.
///
/// ```
/// use guestwire_codecs::{Detector, protocol::Format};
///
/// let mut detector = Detector::new();
/// detector.feed(b"warming up\n{\"type\":\"turn_start\"}\n");
/// assert_eq!(detector.format(), Ok(Format::Pi));
/// ```
#[derive(Debug, Clone)]
pub struct Detector {
    candidates: Vec<Candidate>,
    /// The score that a format needs. While more can come, one record that half fits is too little.
    enough: u64,
}

#[derive(Debug, Clone)]
struct Candidate {
    decoder: Decoder<Format>,
    buffer: BytesMut,
    score: u64,
}

impl Detector {
    /// A detector that has seen nothing.
    pub fn new() -> Self {
        let candidate = |&format| Candidate {
            decoder: Decoder::new(format).with_max_bytes(MAX_LINE),
            buffer: BytesMut::new(),
            score: 0,
        };
        Self { candidates: Format::ALL.iter().map(candidate).collect(), enough: 2 }
    }

    /// See [`Decoder::with_container_log`].
    #[must_use]
    pub fn with_container_log(self, is_container_log: bool) -> Self {
        let set = |it: Candidate| Candidate {
            decoder: it.decoder.with_container_log(is_container_log),
            ..it
        };
        Self { candidates: self.candidates.into_iter().map(set).collect(), ..self }
    }

    /// Takes the stream's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        for Candidate { decoder, buffer, score } in &mut self.candidates {
            for chunk in bytes.chunks(MAX_LINE) {
                buffer.extend_from_slice(chunk);
                *score += std::iter::from_fn(|| decoder.decode(buffer)).map(evidence).sum::<u64>();
            }
        }
    }

    /// Takes the end of the stream, so that a last line without a newline counts, and weak evidence will do.
    pub fn finish(&mut self) {
        self.enough = 1;
        for Candidate { decoder, buffer, score } in &mut self.candidates {
            *score += std::iter::from_fn(|| decoder.decode_eof(buffer)).map(evidence).sum::<u64>();
        }
    }

    /// The format that fits best so far.
    ///
    /// # Errors
    ///
    /// If none fits, or several fit equally well.
    pub fn format(&self) -> Result<Format, Undetected> {
        let best =
            self.candidates.iter().map(|it| it.score).max().filter(|&score| score >= self.enough);
        let candidates: Vec<_> = self
            .candidates
            .iter()
            .filter(|it| Some(it.score) == best)
            .map(|it| it.decoder.format())
            .collect();
        if let [format] = candidates[..] { Ok(format) } else { Err(Undetected { candidates }) }
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self::new()
    }
}

/// Formats share type names such as `agent_start`, so a record that fits in every field counts for more.
fn evidence(item: Item<AnyRecord>) -> u64 {
    match item.kind {
        ItemKind::Record(record) if record.marker().is_some() => 2,
        ItemKind::Record(record) if record.is_typed() => 1 + u64::from(record.drift().is_empty()),
        ItemKind::Fault(fault) => u64::from(fault.marker().is_some()),
        _ => 0,
    }
}

/// The content does not tell one format.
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
