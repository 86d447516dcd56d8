//! What a decoder yields.

mod fault;
mod sse;
mod stored;

use std::fmt::Write;
use std::time::SystemTime;

use bytes::Bytes;
use guestwire_protocol::Record;
use guestwire_protocol::internal::{write_json, write_string};

pub use fault::{Fault, FaultKind};

/// One piece of a stream, with its place. Items follow each other without gap or overlap.
///
/// # serde
///
/// An item of any record type comes back equal from a self-describing format, and from
/// `serde_json::Value`. It has the keys of [`to_json`](Self::to_json), and these where they apply:
///
/// | Key | Holds |
/// |---|---|
/// | `format` | The format of an [`AnyRecord`](guestwire_protocol::AnyRecord) |
/// | `bytes`, `bytes_base64` | Its bytes, under the second key if they are not UTF-8 |
/// | `marker`, `tag` | Those of a [`Fault`] |
/// | `value_json` | The record's JSON as a string, if serde would change `value`, as it does a lone surrogate. It is read in place of `value`, which is left out past 100 levels of nesting |
/// | `time_ns` | Nanoseconds since 1970 as a string, if `time` is not exact |
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Item<R> {
    /// Whether the item is a record, text, a control line or a fault.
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
    /// The time that the log's wrapper gives the item, as in a container's log.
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

impl<R> ItemKind<R> {
    fn name(&self) -> &'static str {
        match self {
            Self::Record(_) => "record",
            Self::Text(_) => "text",
            Self::Control(_) => "control",
            Self::Fault(_) => "fault",
        }
    }
}

/// A line that is part of the framing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Control {
    /// `data: [DONE]`, in SSE.
    Done,
    /// An SSE comment such as a ping, or an SSE event without data.
    Comment,
    /// An empty line, or a bracket or comma of an array of records.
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

impl<R> Item<R> {
    /// An item at the start of line 1, with no bytes. Assign to its fields for anything else.
    ///
    /// ```
    /// use guestwire_codecs::{Item, ItemKind, protocol::pi};
    ///
    /// let mut item = Item::<pi::Event>::new(ItemKind::Record(pi::TurnStart::new().into()));
    /// item.line = 7;
    /// assert!(item.to_json().starts_with(r#"{"kind":"record","line":7,"#));
    /// ```
    pub fn new(kind: ItemKind<R>) -> Self {
        Self {
            kind,
            line: 1,
            offset: 0,
            length: 0,
            recovered: false,
            bytes: Bytes::new(),
            logged_at: None,
        }
    }

    /// The record, if the item is one.
    #[inline]
    pub fn record(&self) -> Option<&R> {
        if let ItemKind::Record(record) = &self.kind { Some(record) } else { None }
    }

    /// The record, if the item is one.
    #[inline]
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
        let kind = self.kind.name();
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
