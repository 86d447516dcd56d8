//! A line claims to be a record by how it starts, at column 0. Any other line is text.

use guestwire_protocol::internal::Lines;
use guestwire_protocol::{Record, WireFormat};

use super::{Cause, Claimed, text};
use crate::{Control, ItemKind};

#[inline]
pub(crate) fn claim<'a>(rules: &Lines, line: &'a [u8]) -> Option<Claimed<'a>> {
    if let Some(marker) = rules.markers.at_start(line) {
        return Some(Claimed { marker: Some(marker), json: &line[marker.len()..] });
    }
    rules.opens_record(line).then_some(Claimed { marker: None, json: line })
}

/// What `line` is as a whole.
#[inline]
pub(crate) fn classify<F: WireFormat>(
    format: F,
    rules: &Lines,
    line: &[u8],
    input_ended: bool,
) -> ItemKind<F::Record> {
    match claim(rules, line) {
        Some(claimed) => match claimed.decode(format) {
            Ok(record) => ItemKind::Record(record),
            Err(error) => claimed.fault(Cause::of(error, input_ended)),
        },
        None if line.is_empty() => ItemKind::Control(Control::Blank),
        None => known_record(format, rules, line).map_or_else(|| text(line), ItemKind::Record),
    }
}

/// The record of a known type that is all of `bytes`.
pub(super) fn known_record<F: WireFormat>(
    format: F,
    rules: &Lines,
    bytes: &[u8],
) -> Option<F::Record> {
    let reordered = || {
        (rules.any_key_order && bytes.starts_with(b"{"))
            .then_some(Claimed { marker: None, json: bytes })
    };
    claim(rules, bytes).or_else(reordered)?.decode(format).ok().filter(Record::is_typed)
}
