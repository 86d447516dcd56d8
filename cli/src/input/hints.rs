//! Telling the user why an input cannot be read as it is.

use std::fmt;

use anyhow::anyhow;
use guestwire_codecs::log::{Wrapper, WrapperDetector};
use guestwire_codecs::{Detector, Item, ItemKind, Undetected};
use guestwire_host::{Follower, LogFollower, Update};
use guestwire_protocol::internal::IndentedGemini;
use guestwire_protocol::{AnyRecord, Format, Json, Record};

use crate::output;

/// How much of an input without a format is searched for the cause.
pub const HINT_SAMPLE: usize = 256 << 10;

/// Where the format is known, so many lines of text are checked, and so many first lines of any kind.
const TEXT_CHECKS: u32 = 200;
const FIRST_LINES: u64 = 3;
const MAX_LINE_CHECKED: usize = 32 << 10;

const CONTAINER_HINT: &str =
    "this looks like the output of `docker logs` or `kubectl logs`; pass --container-log";
const INDENTED_HINT: &str =
    "this is pretty-printed JSON, and a stream has one record a line; `jq -c` joins the lines";
const EARLY_ROLLOUT_HINT: &str = "this is a Codex rollout from before September 2025, which has no envelope around its records and no tokens, and cannot be read";

/// What a command does about a log's wrapper.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unwrapping {
    /// It takes off any that holds for the whole sample.
    Any,
    /// It takes off only the prefixes of `--container-log`, and only with that flag.
    WhenAsked,
}

impl Unwrapping {
    /// What to say of records that were left inside `wrapper`.
    fn hint(self, wrapper: Wrapper) -> String {
        match (self, wrapper) {
            (Self::Any, _) => format!(
                "some lines look like {wrapper}, but not all; pass --container-log to unwrap those"
            ),
            (Self::WhenAsked, Wrapper::Kubectl | Wrapper::Timestamps) => CONTAINER_HINT.into(),
            (Self::WhenAsked, _) => {
                format!("this looks like {wrapper}, which `events`, `summary` and `check` unwrap")
            }
        }
    }
}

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
pub fn explain_undetected(
    undetected: &Undetected,
    sample: &[u8],
    unwrapping: Unwrapping,
) -> anyhow::Error {
    let sample = &sample[..sample.len().min(HINT_SAMPLE)];
    let text = String::from_utf8_lossy(sample);
    let mut gemini = IndentedGemini::default();
    if text.lines().any(|line| gemini.is_shown_by(line)) {
        return anyhow!(IndentedGemini::HINT);
    }
    if is_early_rollout(&text) {
        return anyhow!(EARLY_ROLLOUT_HINT);
    }
    if !undetected.candidates().is_empty() {
        return Ambiguous(undetected.clone()).into();
    }
    if let Some(wrapper) = wrapper_of_records(sample, Follower::detecting()) {
        return anyhow!(unwrapping.hint(wrapper));
    }
    match join_indented(&text) {
        Some(joined) if has_format(&joined) => anyhow!(INDENTED_HINT),
        Some(_) => NotALog(format!("{undetected}; this is pretty-printed JSON")).into(),
        None => {
            let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
            NotALog(format!("{undetected}; pass --format with one of {}", names.join(", "))).into()
        }
    }
}

/// Whether `text` opens with the bare header that Codex wrote before it had `session_meta`.
fn is_early_rollout(text: &str) -> bool {
    let first = text.trim_start_matches('\u{FEFF}').trim_start().lines().next().unwrap_or_default();
    Json::from_json(first).is_ok_and(|header| {
        let has = |key| header.get(key).is_some();
        let is_codex = has("instructions") || text.contains(r#"{"record_type":"state"}"#);
        has("id") && has("timestamp") && !has("type") && is_codex
    })
}

/// The wrapper that hides a record from `follower` in `lines`.
fn wrapper_of_records(lines: &[u8], follower: Follower) -> Option<Wrapper> {
    let mut log = LogFollower::with_detector(follower, WrapperDetector::expecting());
    log.feed(lines).and_then(|()| log.finish(None)).ok()?;
    let wrapper = log.wrapper()?;
    let is_record = |update| matches!(update, Update::Item(_, item) if matches!(item.kind, ItemKind::Record(_) | ItemKind::Fault(_)));
    std::iter::from_fn(|| log.next_update()).any(is_record).then_some(wrapper)
}

/// Pretty-printed objects, alone or in an array, each on one line. `None` for any other text.
fn join_indented(text: &str) -> Option<String> {
    let mut lines = text.trim_start_matches('\u{FEFF}').trim_start().lines().peekable();
    lines.next_if_eq(&"[");
    let indent = lines.peek()?.strip_suffix('{').filter(|indent| indent.trim().is_empty())?;
    let closes_object =
        |line: &str| line.strip_prefix(indent).is_some_and(|rest| rest.starts_with('}'));
    Some(lines.map(|line| if closes_object(line) { "}\n" } else { line.trim() }).collect())
}

fn has_format(stream: &str) -> bool {
    let mut detector = Detector::new();
    detector.feed(stream.as_bytes());
    detector.finish();
    detector.format().is_ok()
}

/// Says once why the lines of a stream in a known format are not its records.
pub struct LineHint {
    checks_left: u32,
    unwrapping: Unwrapping,
}

impl LineHint {
    pub fn new(unwrapping: Unwrapping, is_unwrapped: bool) -> Self {
        let checks_left = if is_unwrapped { 0 } else { TEXT_CHECKS };
        Self { checks_left, unwrapping }
    }

    #[inline]
    pub fn check(&mut self, item: &Item<AnyRecord>, format: Format, file: &str) {
        if self.checks_left > 0
            && (item.line <= FIRST_LINES || matches!(item.kind, ItemKind::Text(_)))
        {
            self.checks_left -= 1;
            if let Some(hint) = self.hint(item, format) {
                output::note(format_args!("{file}: {hint}"));
                self.checks_left = 0;
            }
        }
    }

    fn hint(&mut self, item: &Item<AnyRecord>, format: Format) -> Option<String> {
        match &item.kind {
            ItemKind::Record(record)
                if format == Format::Gemini && IndentedGemini::is_record(record) =>
            {
                return Some(IndentedGemini::HINT.into());
            }
            ItemKind::Fault(_)
                if format != Format::Gemini
                    && item.line == 1
                    && item.bytes.trim_ascii() == b"{"
                    && item.bytes.ends_with(b"\n") =>
            {
                return Some(INDENTED_HINT.into());
            }
            ItemKind::Record(record) if record.is_typed() => return None,
            _ => {}
        }
        let line = &item.bytes[..item.bytes.len().min(MAX_LINE_CHECKED)];
        let mut detector = WrapperDetector::expecting();
        detector.feed(line);
        detector.finish();
        // That much is cheap, and rules out nearly every line.
        detector.wrapper()?;
        wrapper_of_records(line, Follower::new(format)).map(|wrapper| self.unwrapping.hint(wrapper))
    }
}
