//! Every variant of every enum in a format has a case, and its typed form is pinned.

use std::collections::BTreeSet;
use std::fmt::Write;

use guestwire_codecs::{Decoder, Item};
use guestwire_conformance::suite::{Case, cases};
use guestwire_protocol::internal::{ChosenBy, Shape};
use guestwire_protocol::{AnyRecord, Format, Record, WireForm};
use serde_json::Value;

/// The cases that were written to show variants, each with its records.
fn variant_cases(all: &[Case], format: Format) -> impl Iterator<Item = (&Case, Vec<AnyRecord>)> {
    let shows_variants = |name: &str| name.contains("/record-") || name.ends_with("/vocabulary");
    let own = all.iter().filter(move |it| it.format == format.name() && shows_variants(&it.name));
    own.map(move |case| {
        (case, Decoder::new(format).decode_all(&case.input).filter_map(Item::into_record).collect())
    })
}

/// Collects the names of variants: those that a value takes, or with no value all that there are.
#[derive(Default)]
struct Variants {
    found: BTreeSet<String>,
    visited: BTreeSet<String>,
}

impl Variants {
    fn walk(&mut self, owner: &str, shape: &Shape, value: Option<&Value>) {
        match (shape, value) {
            (Shape::Named { module, name, define, .. }, _) => {
                let name = format!("{module}::{name}");
                if value.is_some() || self.visited.insert(name.clone()) {
                    self.walk(&name, &define(), value);
                }
            }
            (Shape::Names { values, .. }, _) => {
                let taken = values.iter().filter(|&name| value.is_none_or(|it| it == name));
                self.found.extend(taken.map(|name| format!("{owner} {name:?}")));
            }
            (Shape::Choice { tag, variants }, _) => {
                let is_taken = |by, value: &Value| match (by, tag.and_then(|tag| value.get(tag))) {
                    (ChosenBy::Tag(name), tag) => tag.is_some_and(|it| it == name),
                    (ChosenBy::Key(key), tag) => tag.is_none() && value.get(key).is_some(),
                };
                let taken =
                    variants.iter().filter(|it| value.is_none_or(|v| is_taken(it.chosen_by, v)));
                for variant in taken.take(if value.is_some() { 1 } else { usize::MAX }) {
                    self.found.insert(format!("{owner} {:?}", variant.chosen_by));
                    self.walk(owner, &variant.shape, value);
                }
            }
            (Shape::Object(members), _) => {
                for member in members {
                    let inner = value.map(|value| value.get(member.key));
                    if inner != Some(None) {
                        self.walk(owner, &member.shape, inner.flatten());
                    }
                }
            }
            (Shape::Either(shapes), _) => shapes.iter().for_each(|it| self.walk(owner, it, value)),
            (Shape::List(inner) | Shape::Map(inner), None) => self.walk(owner, inner, None),
            (Shape::List(inner), Some(Value::Array(list))) => {
                list.iter().for_each(|it| self.walk(owner, inner, Some(it)));
            }
            (Shape::Map(inner), Some(Value::Object(map))) => {
                map.values().for_each(|it| self.walk(owner, inner, Some(it)));
            }
            _ => {}
        }
    }

    fn record(&mut self, marker: Option<&str>, shape: &Shape, value: Option<&Value>) {
        self.found.insert(format!("marker {marker:?}"));
        self.walk("", shape, value);
    }
}

fn variants_without_a_case(all: &[Case], format: Format) -> Vec<String> {
    let (mut declared, mut shown) = (Variants::default(), Variants::default());
    let records: Vec<_> = variant_cases(all, format).flat_map(|(_, records)| records).collect();
    for (marker, shape) in format.shapes() {
        declared.record(marker, &shape, None);
        for record in records.iter().filter(|record| record.marker() == marker) {
            assert_eq!(record.drift(), [], "{record:?}");
            shown.record(marker, &shape, Some(&record.parse().unwrap()));
        }
    }
    declared.found.difference(&shown.found).cloned().collect()
}

#[test]
fn every_variant_has_a_case() {
    let all = cases();
    for &format in Format::ALL {
        assert_eq!(variants_without_a_case(&all, format), [""; 0], "{format}");
    }
}

#[test]
fn a_missing_case_is_noticed_for_a_nested_variant_too() {
    let mut all = cases();
    all.retain(|case| case.name != "pi/record-message_update");
    let missing = variants_without_a_case(&all, Format::Pi);
    assert!(missing.iter().any(|it| it.ends_with(r#"Delta Tag("text_delta")"#)), "{missing:?}");
}

#[test]
fn typed_forms_are_pinned() {
    let all = cases();
    for &format in Format::ALL {
        let mut typed = String::new();
        for (case, records) in variant_cases(&all, format) {
            writeln!(typed, "# {}", case.name).unwrap();
            records.iter().for_each(|record| writeln!(typed, "{record:?}").unwrap());
        }
        insta::assert_snapshot!(format.name(), typed);
    }
}
