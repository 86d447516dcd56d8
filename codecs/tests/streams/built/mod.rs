//! Records built with the constructors equal what the real producers wrote, byte for byte.

mod agentctl;
mod agentskit;
mod compose;
mod gemini;
mod opencode;
mod pi;
mod thyme;

use std::collections::BTreeSet;

use guestwire_codecs::Item;
use guestwire_codecs::protocol::{AnyRecord, Record, WireFormat};

use crate::recordings::STREAMS;
use crate::support::encode;

/// A list of records, from their payloads.
macro_rules! records {
    ($($payload:expr),* $(,)?) => { [$($payload.into()),*] };
}
use records;

/// Asserts that each of `built` is a recorded line, and that they cover every kind that was recorded.
#[track_caller]
fn check<F: WireFormat>(format: F, built: &[F::Record]) {
    check_but_for(format, built, &[]);
}

#[track_caller]
fn check_but_for<F: WireFormat>(format: F, built: &[F::Record], exceptions: &[&str]) {
    check_lines(format, built);
    let typed = items(format).filter_map(Item::record).filter(|record| record.is_typed());
    let (recorded, built): (BTreeSet<_>, BTreeSet<_>) =
        (typed.map(kind).collect(), built.iter().map(kind).collect());
    assert_eq!(recorded.difference(&built).collect::<Vec<_>>(), exceptions, "kinds not built");
}

#[track_caller]
fn check_lines<F: WireFormat>(format: F, built: &[F::Record]) {
    for line in built.iter().map(|record| encode(format, record)) {
        // Some scenarios end a line with CRLF, or not at all, on purpose.
        let content = line.trim_end().as_bytes();
        assert!(
            items(format).any(|item| item.bytes.trim_ascii_end() == content),
            "never recorded: {line}"
        );
    }
}

fn items(format: impl WireFormat) -> impl Iterator<Item = &'static Item<AnyRecord>> {
    let streams = STREAMS.iter().filter(move |stream| stream.format == format.format());
    streams.filter(|stream| !stream.path.contains("long-run")).flat_map(|stream| &stream.items)
}

fn kind(record: &impl Record) -> String {
    let json = record.to_json();
    let tag = json.members().find(|(key, _)| key == "type" || key == "status");
    let tag = tag.and_then(|(_, value)| value.to_text()).unwrap_or_default();
    format!("{}{tag}", record.marker().unwrap_or_default())
}
