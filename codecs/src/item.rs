//! What a decoder yields.

use std::fmt::{self, Write};
use std::time::SystemTime;

use bytes::Bytes;
use guestwire_protocol::internal::{write_json, write_string};
use guestwire_protocol::{DecodeError, Record, Text};

/// One piece of a stream, with its place. Items follow each other without gap or overlap.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Item<R> {
    /// What it is.
    pub kind: ItemKind<R>,
    /// The line that it starts on, from 1.
    pub line: u64,
    /// The byte that it starts at, from 0.
    pub offset: u64,
    /// Its size in the input, with its line ending, or in SSE its closing blank line.
    pub length: u64,
    /// Whether it is a record that started in mid-line.
    pub recovered: bool,
    /// Its original bytes, for a proxy to forward. For a [`FaultKind::TooLong`], only the first 256.
    /// In a container's log, they lack the prefixes.
    pub bytes: Bytes,
    /// The time in its prefix, in a container's log.
    pub logged_at: Option<SystemTime>,
}

/// What an [`Item`] is. These four cover every input, so no release will add another.
#[derive(Debug, Clone, PartialEq)]
pub enum ItemKind<R> {
    /// A record, of a known type or not.
    Record(R),
    /// Output that does not claim to be a record, without its line ending. Invalid UTF-8 is U+FFFD.
    Text(String),
    /// A line that is part of the framing.
    Control(Control),
    /// Input that could not be read.
    Fault(Fault),
}

/// A line that is part of the framing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Control {
    /// `data: [DONE]`, in SSE.
    Done,
    /// An SSE comment such as a ping, or an SSE event without data.
    Comment,
    /// An empty line.
    Blank,
}

impl Control {
    /// `done`, `comment` or `blank`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Comment => "comment",
            Self::Blank => "blank",
        }
    }

    /// The control line with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Done, Self::Comment, Self::Blank].into_iter().find(|control| control.name() == name)
    }
}

/// Input that could not be read. Its message says why, and never quotes the input.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
struct Details {
    cause: Cause,
    claim: Option<Claim>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cause {
    NotJson(DecodeError),
    /// Several `data:` lines of one event, which together are not JSON.
    JoinedNotJson(DecodeError),
    Truncated,
    TooLong {
        limit: usize,
    },
}

/// What a record that could not be read said about itself.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Claim {
    pub marker: Option<String>,
    pub tag: Option<Text>,
}

/// What kind of [`Fault`] an item is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// It starts like a record, but is not JSON.
    Malformed,
    /// The input ended inside a record.
    Truncated,
    /// It is over the size limit, and was skipped.
    TooLong,
}

impl FaultKind {
    /// `malformed`, `truncated` or `too_long`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::Truncated => "truncated",
            Self::TooLong => "too_long",
        }
    }
}

impl Fault {
    pub(crate) fn new(cause: Cause, claim: Option<Claim>) -> Self {
        Self(Box::new(Details { cause, claim }))
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> FaultKind {
        match self.0.cause {
            Cause::NotJson(_) | Cause::JoinedNotJson(_) => FaultKind::Malformed,
            Cause::Truncated => FaultKind::Truncated,
            Cause::TooLong { .. } => FaultKind::TooLong,
        }
    }

    /// The marker that the lost record started with.
    pub fn marker(&self) -> Option<&str> {
        self.0.claim.as_ref()?.marker.as_deref()
    }

    /// The lost record's `type`, if what is left of it gives one. This tells a lost ending from a lost log line.
    pub fn tag(&self) -> Option<&str> {
        self.0.claim.as_ref()?.tag.as_deref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.cause {
            Cause::NotJson(error) => write!(f, "record is not JSON: {error}"),
            Cause::JoinedNotJson(error) => {
                write!(
                    f,
                    "`data:` lines with no blank line between them form one event, which is not JSON: {error}"
                )
            }
            Cause::Truncated => f.write_str("input ended inside a record"),
            Cause::TooLong { limit } => {
                let what = if self.0.claim.is_some() { "record" } else { "line" };
                write!(f, "{what} is longer than the {limit}-byte limit")
            }
        }
    }
}

impl std::error::Error for Fault {}

impl<R> Item<R> {
    /// The record, if the item is one.
    pub fn record(&self) -> Option<&R> {
        if let ItemKind::Record(record) = &self.kind { Some(record) } else { None }
    }

    /// The record, if the item is one.
    pub fn into_record(self) -> Option<R> {
        if let ItemKind::Record(record) = self.kind { Some(record) } else { None }
    }
}

impl<R: Record> Item<R> {
    /// The item as `guestwire decode` prints it: one JSON object, without a newline.
    ///
    /// ```text
    /// {"kind":"record","line":10,"offset":1249,"length":71,"marker":"__WORKFLOW_EVENT__","untyped":["/eta"],"value":{…}}
    /// ```
    ///
    /// `kind`, `line`, `offset` and `length` are always there. A record has `value`, and where they
    /// apply `marker`, `recovered` and `untyped` (JSON pointers). The other kinds have `text`,
    /// `control`, or `fault` and `message`. In a container's log, `time` is the prefix's. Later
    /// releases only add keys.
    pub fn to_json(&self) -> String {
        let Self { line, offset, length, .. } = self;
        let kind = match self.kind {
            ItemKind::Record(_) => "record",
            ItemKind::Text(_) => "text",
            ItemKind::Control(_) => "control",
            ItemKind::Fault(_) => "fault",
        };
        let mut out = String::with_capacity(self.bytes.len() + 256);
        _ = write!(out, r#"{{"kind":"{kind}","line":{line},"offset":{offset},"length":{length}"#);
        if let Some(time) = self.logged_at {
            string_member("time", guestwire_protocol::Timestamp::from(time).as_str(), &mut out);
        }
        match &self.kind {
            ItemKind::Record(record) => record_members(record, self.recovered, &mut out),
            ItemKind::Text(text) => string_member("text", text, &mut out),
            ItemKind::Control(control) => string_member("control", control.name(), &mut out),
            ItemKind::Fault(fault) => {
                string_member("fault", fault.kind().name(), &mut out);
                string_member("message", &fault.to_string(), &mut out);
            }
        }
        out.push('}');
        out
    }
}

fn record_members(record: &impl Record, recovered: bool, out: &mut String) {
    if let Some(marker) = record.marker() {
        string_member("marker", marker, out);
    }
    if recovered {
        out.push_str(r#","recovered":true"#);
    }
    let drift = record.drift();
    for (index, part) in drift.iter().enumerate() {
        out.push_str(if index == 0 { r#","untyped":["# } else { "," });
        write_string(&part.pointer, out);
    }
    out.push_str(if drift.is_empty() { r#","value":"# } else { r#"],"value":"# });
    write_json(record, out);
}

fn string_member(key: &str, value: &str, out: &mut String) {
    out.extend([",\"", key, "\":"]);
    write_string(value, out);
}
