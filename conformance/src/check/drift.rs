//! Rules about drift: what a record holds beyond this release's types.

use std::collections::BTreeMap;

use guestwire_protocol::{AnyRecord, Drift, DriftKind, Record, WireForm};

use crate::check::finding::{Report, quote};
use crate::check::rule::Rule;

/// Reports each rule once per record, since one record can drift in a million places.
pub fn check(record: &AnyRecord, report: &mut Report) {
    let mut found = BTreeMap::new();
    for drift in record.drift() {
        let entry = found.entry(rule(record, &drift));
        entry.and_modify(|(_, more)| *more += 1).or_insert((drift, 0_u64));
    }
    for (rule, (Drift { pointer, kind, .. }, more)) in found {
        let place = if pointer.is_empty() { name(record) } else { quote(&pointer) };
        match more {
            0 => report.add(rule, format_args!("{place}: {kind}")),
            _ => report.add(rule, format_args!("{place}: {kind}, and {more} more in this record")),
        }
    }
}

fn rule(record: &AnyRecord, drift: &Drift) -> Rule {
    match drift.kind {
        DriftKind::WrongShape { .. } if !is_passed_on(record, &drift.pointer) => Rule::WrongShape,
        DriftKind::UnknownType => Rule::UnknownType,
        DriftKind::UnknownField => Rule::UnknownField,
        DriftKind::UnknownValue => Rule::UnknownValue,
        _ => Rule::IllTyped,
    }
}

/// Whether real producers copy this part unchecked, from a tool or a provider.
fn is_passed_on(record: &AnyRecord, pointer: &str) -> bool {
    pointer.contains("/content/")
        || (matches!(record, AnyRecord::ComposeFrames(_)) && pointer.starts_with("/event/"))
}

fn name(record: &AnyRecord) -> String {
    let tag = record.tag();
    match tag.as_deref().or(record.marker()) {
        Some(name) => format!("record {}", quote(name)),
        None => "record".into(),
    }
}
