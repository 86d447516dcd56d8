//! Counting what records hold that this release has no type for.

use std::collections::BTreeMap;
use std::fmt;

use guestwire_protocol::{AnyRecord, Drift, DriftKind, Json, Record, WireForm};

/// The most lines that a report has. A guest chooses its keys, so there must be a limit.
const MAX_LINES: usize = 1000;

/// No format has a longer name for a type or a field.
const MAX_NAME_LENGTH: usize = 48;

/// Each unknown type and field in the records that were added, with how often it occurs.
///
/// It holds names and no values, so it is safe to send with a request to type them. A name that
/// looks like data, such as a path or an id, is written as `*`.
///
/// ```
/// use guestwire_conformance::check::DriftReport;
/// use guestwire_protocol::{Format, WireFormat};
///
/// let mut report = DriftReport::new();
/// report.add(&Format::Pi.decode(None, r#"{"type":"turn_start","user":"ada"}"#)?);
/// assert_eq!(report.to_string().trim(), "1  pi turn_start/user: unknown field");
/// # Ok::<(), guestwire_protocol::DecodeError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct DriftReport {
    counts: BTreeMap<String, u64>,
    /// How many occurrences were left out because `counts` was full.
    unlisted: u64,
}

impl DriftReport {
    /// An empty report.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts the drift in `record`.
    pub fn add(&mut self, record: &AnyRecord) {
        let drift = record.drift();
        if drift.is_empty() {
            return;
        }
        let record_type = format!("{} {}", record.format(), type_of(record));
        for part in &drift {
            self.count(describe(&record_type, part), 1);
        }
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: Self) {
        self.unlisted += other.unlisted;
        other.counts.into_iter().for_each(|(line, count)| self.count(line, count));
    }

    /// Whether every record was typed in full.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    fn count(&mut self, line: String, count: u64) {
        if self.counts.len() < MAX_LINES || self.counts.contains_key(&line) {
            *self.counts.entry(line).or_default() += count;
        } else {
            self.unlisted += count;
        }
    }
}

/// One line for each unknown type or field, the most frequent first.
impl fmt::Display for DriftReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.counts.iter().collect();
        lines.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        lines.into_iter().try_for_each(|(line, count)| writeln!(f, "{count:>8}  {line}"))?;
        if self.unlisted > 0 {
            writeln!(f, "{:>8}  others", self.unlisted)?;
        }
        Ok(())
    }
}

/// The tags that name the record's type, as in `system:init`.
fn type_of(record: &AnyRecord) -> String {
    let json = record.to_json();
    let payload_type = json.get("payload").and_then(|payload| payload.get("type"));
    let tags = [json.get("type"), json.get("subtype"), payload_type];
    let tags: Vec<_> = tags.iter().flatten().filter_map(Json::to_text).collect();
    let names = record.marker().into_iter().chain(tags.iter().map(|tag| tag.as_str()));
    names.map(name_or_star).collect::<Vec<_>>().join(":")
}

fn describe(record_type: &str, Drift { pattern, kind, tag, .. }: &Drift) -> String {
    let place = pattern.split('/').map(name_or_star).collect::<Vec<_>>().join("/");
    let tag = tag.as_deref().filter(|_| *kind == DriftKind::UnknownType && !place.is_empty());
    match tag {
        Some(tag) => format!("{record_type}{place}: {kind} `{}`", name_or_star(tag)),
        None => format!("{record_type}{place}: {kind}"),
    }
}

/// Names in a format are short words. Paths, addresses, ids and keys have other characters or many
/// digits.
fn name_or_star(name: &str) -> &str {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.$".contains(&byte));
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    if is_word && digits <= 2 && name.len() <= MAX_NAME_LENGTH { name } else { "*" }
}
