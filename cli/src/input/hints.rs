//! Telling the user why an input cannot be read as it is.

use std::fmt;

use anyhow::anyhow;
use guestwire_codecs::{Decoder, Detector, Item, ItemKind, Undetected};
use guestwire_protocol::internal::IndentedGemini;
use guestwire_protocol::{AnyRecord, Format};

use crate::output;

/// How much of an input without a format is searched for a container's prefixes.
pub const HINT_SAMPLE: usize = 256 << 10;

/// How many lines of text are checked for them where the format is known.
const PREFIX_CHECKS: u32 = 200;

const CONTAINER_HINT: &str =
    "this looks like the output of `docker logs` or `kubectl logs`; pass --container-log";

/// The input can be read, and holds no stream of any format. Ask `error.is::<NotALog>()`.
///
/// Every other error from opening an input means that it cannot be read, though it may be a log.
#[derive(Debug)]
pub struct NotALog(String);

impl fmt::Display for NotALog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NotALog {}

/// The input fits several formats equally well.
#[derive(Debug)]
pub struct Ambiguous(Undetected);

impl Ambiguous {
    pub fn candidates(&self) -> &[Format] {
        self.0.candidates()
    }
}

impl fmt::Display for Ambiguous {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; pass --format with one of them", self.0)
    }
}

impl std::error::Error for Ambiguous {}

/// `sample` is the start of the input.
pub fn explain_undetected(undetected: &Undetected, sample: &[u8]) -> anyhow::Error {
    let mut gemini = IndentedGemini::default();
    if String::from_utf8_lossy(sample).lines().any(|line| gemini.is_shown_by(line)) {
        return anyhow!(IndentedGemini::HINT);
    }
    let mut unwrapped = Detector::new().with_container_log(true);
    unwrapped.feed(&sample[..sample.len().min(HINT_SAMPLE)]);
    unwrapped.finish();
    let names = || Format::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
    match (undetected.candidates(), unwrapped.format()) {
        ([], Ok(_)) => anyhow!("{CONTAINER_HINT}"),
        ([], _) => NotALog(format!("{undetected}; pass --format with one of {}", names())).into(),
        _ => Ambiguous(undetected.clone()).into(),
    }
}

/// Says once that lines of text are records behind a container's prefixes, or Gemini's other output.
pub struct PrefixHint {
    checks_left: u32,
    gemini: IndentedGemini,
}

impl PrefixHint {
    pub fn new(is_unwrapped: bool) -> Self {
        let checks_left = if is_unwrapped { 0 } else { PREFIX_CHECKS };
        Self { checks_left, gemini: IndentedGemini::default() }
    }

    #[inline]
    pub fn check(&mut self, item: &Item<AnyRecord>, format: Format, file: &str) {
        if let ItemKind::Text(text) = &item.kind
            && self.checks_left > 0
        {
            self.checks_left -= 1;
            let hint = if hides_a_record(&item.bytes, format) {
                CONTAINER_HINT
            } else if format == Format::Gemini && self.gemini.is_shown_by(text) {
                IndentedGemini::HINT
            } else {
                return;
            };
            output::note(format_args!("{file}: {hint}"));
            self.checks_left = 0;
        }
    }
}

fn hides_a_record(line: &[u8], format: Format) -> bool {
    let start = &line[..line.len().min(1024)];
    let mut unwrapped = Decoder::new(format).with_container_log(true).decode_all(start);
    unwrapped.next().is_some_and(|item| {
        item.length > item.bytes.len() as u64 && !matches!(item.kind, ItemKind::Text(_))
    })
}
