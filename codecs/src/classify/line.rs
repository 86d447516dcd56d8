//! A line claims to be a record by how it starts, at column 0. Any other line is text.

use guestwire_protocol::internal::{Depth, Lines};
use guestwire_protocol::{Record, WireFormat};

use super::{Cause, Claimed, tag, text, unclassified};
use crate::{Control, ItemKind};

#[inline(always)]
pub(crate) fn claim<'a>(rules: &Lines, line: &'a [u8]) -> Option<Claimed<'a>> {
    if let Some(marker) = rules.markers.at_start(line) {
        return Some(Claimed { marker: Some(marker), json: &line[marker.len()..] });
    }
    rules.opens_record(line).then_some(Claimed { marker: None, json: line })
}

/// Classifies `line` as a whole, without looking for a record in mid-line.
#[inline]
pub(crate) fn classify<F: WireFormat>(
    format: F,
    rules: &Lines,
    line: &[u8],
    input_ended: bool,
    depth: Depth,
    kind: &mut ItemKind<F::Record>,
) {
    if line.is_empty() {
        *kind = ItemKind::Control(Control::Blank);
    } else if let Some(claimed) = claim(rules, line) {
        if let Err(error) = claimed.decode(format, depth, kind) {
            *kind = claimed.fault(format, Cause::of(error, input_ended));
        }
    } else if !reordered(format, rules, line).is_some_and(|claimed| is_known(format, claimed, kind))
    {
        *kind = text(line);
    }
}

/// Whether all of `bytes` is a record of a known type.
pub(super) fn is_known_record(format: impl WireFormat, rules: &Lines, bytes: &[u8]) -> bool {
    let claimed = claim(rules, bytes).or_else(|| reordered(format, rules, bytes));
    claimed.is_some_and(|claimed| is_known(format, claimed, &mut unclassified()))
}

/// An object that lacks the format's opening, where its keys may come in any order.
#[inline]
fn reordered<'a>(format: impl WireFormat, rules: &Lines, bytes: &'a [u8]) -> Option<Claimed<'a>> {
    (rules.any_key_order
        && bytes.starts_with(b"{")
        && tag::may_have(bytes, format.format().tag_key()))
    .then_some(Claimed { marker: None, json: bytes })
}

fn is_known<F: WireFormat>(
    format: F,
    claimed: Claimed<'_>,
    kind: &mut ItemKind<F::Record>,
) -> bool {
    claimed.decode(format, Depth::Whole, kind).is_ok()
        && matches!(kind, ItemKind::Record(record) if record.is_typed())
}
