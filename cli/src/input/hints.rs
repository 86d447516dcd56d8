//! Telling the user why an input cannot be read as it is.

use std::fmt;

use anyhow::{Error, anyhow};
use guestwire_codecs::log::{Wrapper, WrapperDetector};
use guestwire_codecs::{Decoder, Detector, ItemKind, Undetected};
use guestwire_host::{Follower, LogFollower};
use guestwire_protocol::gemini::IndentedGemini;
use guestwire_protocol::{DriftKind, Format, Json, WireForm, WireFormat};

use super::options::Wrappers;

/// The error for an input that can be read, and holds no stream of any format. Test for it with
/// `error.is::<NotALog>()`.
///
/// Every other error from opening an input means that it cannot be read, though it may be a log.
#[derive(Debug)]
pub struct NotALog(pub String);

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

/// Why an input that starts with `head` shows no format.
pub fn explain_undetected(undetected: &Undetected, head: &[u8], wrappers: Wrappers) -> Error {
    if let Some(why) = unreadable_kind(head) {
        return why;
    }
    if !undetected.candidates().is_empty() {
        return Ambiguous(undetected.clone()).into();
    }
    hidden_records(head, wrappers).unwrap_or_else(|| {
        let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
        let advice = format!("{undetected}; pass --format with one of {}", names.join(", "));
        NotALog(if head.trim_ascii().is_empty() { "it is empty".into() } else { advice }).into()
    })
}

/// Why an input that starts with `head` has no record of the `format` that the user named.
pub fn explain_no_record(format: Format, head: &[u8], wrappers: Wrappers) -> Error {
    match format_of(head).filter(|found| *found != format) {
        Some(found) => NotALog(format!("it looks like `{found}`")).into(),
        None => {
            unreadable_kind(head).or_else(|| hidden_records(head, wrappers)).unwrap_or_else(|| {
                NotALog(
                    if head.trim_ascii().is_empty() {
                        "it is empty"
                    } else if head.trim_ascii_start().starts_with(b"{") {
                        "it has only other JSON, or a record that is cut off"
                    } else {
                        "it has only other text"
                    }
                    .into(),
                )
                .into()
            })
        }
    }
}

/// An error that names the output, if `head` is a known guest's output that no format reads.
fn unreadable_kind(head: &[u8]) -> Option<Error> {
    let (text, mut gemini) = (String::from_utf8_lossy(head), IndentedGemini::default());
    if text.lines().any(|line| gemini.is_shown_by(line)) {
        return Some(anyhow!(IndentedGemini::HINT));
    }
    if is_early_rollout(&text) {
        return Some(anyhow!(
            "this is a Codex rollout from before September 2025, which has no envelope around its records and no tokens, and cannot be read"
        ));
    }
    None
}

/// What keeps the records that `head` shows from being read, if it shows any.
fn hidden_records(head: &[u8], wrappers: Wrappers) -> Option<Error> {
    if let Some(wrapper) = wrapper_of_records(head) {
        return Some(match (wrappers, wrapper) {
            (Wrappers::Removed, _) => anyhow!(
                "some lines look like {wrapper}, but not all; pass --container-log to unwrap those"
            ),
            (Wrappers::Kept, Wrapper::Kubectl | Wrapper::Timestamps) => anyhow!(
                "this looks like the output of `docker logs` or `kubectl logs`; pass --container-log"
            ),
            (Wrappers::Kept, _) => {
                anyhow!("this looks like {wrapper}, which `events`, `summary` and `check` unwrap")
            }
        });
    }
    if let Some(format) = format_behind_prefixes(head) {
        return Some(anyhow!(
            "its records stand behind an unknown prefix; pass --format {format} --recover"
        ));
    }
    has_torn_record(head).then(|| anyhow!("its only records are cut short or damaged"))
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

fn wrapper_of_records(head: &[u8]) -> Option<Wrapper> {
    let mut log = LogFollower::with_detector(Follower::detecting(), WrapperDetector::expecting());
    log.feed(head).and_then(|()| log.finish(None)).ok()?;
    log.wrapper()
}

/// The format of at least two records that each end a line of other text.
fn format_behind_prefixes(head: &[u8]) -> Option<Format> {
    let mut detector = Detector::new().with_second_record(true);
    for line in head.split_inclusive(|byte| *byte == b'\n') {
        if let Some(start @ 1..) = line.iter().position(|byte| *byte == b'{') {
            detector.feed(&line[start..]);
        }
    }
    detector.format().ok()
}

/// Whether `head` starts with a record of a known type that is not JSON, as when its guest died in mid-write.
fn has_torn_record(head: &[u8]) -> bool {
    let Some(line) = head.split_inclusive(|byte| *byte == b'\n').next() else { return false };
    Format::ALL.iter().any(|format| {
        let first = Decoder::new(*format).decode_all(line).next();
        let Some(ItemKind::Fault(fault)) = first.map(|item| item.kind) else { return false };
        let bare = fault.tag().and_then(|tag| Json::new(tag).ok());
        let bare = bare.map(|tag| Json::object([("type", tag)]));
        let record = bare.and_then(|json| format.decode(None, json.as_str()).ok());
        record.is_some_and(|it| it.drift().iter().all(|part| part.kind != DriftKind::UnknownType))
    })
}

fn format_of(head: &[u8]) -> Option<Format> {
    let mut detector = Detector::new();
    detector.feed(head);
    detector.finish();
    detector.format().ok()
}
