//! The schema of an item, by an independent validator.

use std::collections::BTreeSet;

use guestwire_codecs::{Decoder, Item};
use guestwire_conformance::item_schema;
use guestwire_protocol::{AnyRecord, Format, Json};
use serde_json::{Value, json};

/// The items of the golden cases that show framing, faults and odd JSON.
fn items() -> Vec<Item<AnyRecord>> {
    let cases =
        guestwire_fixtures::cases().into_iter().filter(|case| !case.name.contains("/real-"));
    let decode = |case: guestwire_fixtures::Case| {
        let decoder = Decoder::new(case.format.parse::<Format>().unwrap())
            .with_max_bytes(case.options.max_bytes.unwrap_or(usize::MAX));
        decoder.decode_all(&case.input)
    };
    let mut timed = Item::new(guestwire_codecs::ItemKind::Text("up".into()));
    timed.logged_at = Some(std::time::UNIX_EPOCH + std::time::Duration::new(1, 123_456_789));
    cases.flat_map(decode).chain([timed]).collect()
}

fn assert_valid(instances: impl Iterator<Item = Value>) {
    let validator = jsonschema::draft202012::options()
        .should_validate_formats(true)
        .build(&item_schema())
        .unwrap();
    for instance in instances {
        assert!(validator.is_valid(&instance), "{instance}");
    }
}

#[test]
fn the_schema_is_valid_2020_12() {
    jsonschema::draft202012::meta::validate(&item_schema()).unwrap();
}

#[test]
fn what_serde_writes_validates() {
    assert_valid(items().iter().map(|item| json!(item)));
}

#[test]
fn what_decode_prints_validates() {
    // `Json` takes the lone surrogates that `Value` refuses.
    let printed = items().into_iter().map(|item| Json::from_json(&item.to_json()).unwrap());
    assert_valid(printed.filter_map(|json| serde_json::to_value(json).ok()));
}

#[test]
fn the_schema_describes_just_the_keys_that_are_written() {
    let keys =
        |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let mut written: BTreeSet<_> = items().iter().flat_map(|item| keys(&json!(item))).collect();
    written.insert("pipe".into());
    assert_eq!(written, keys(&item_schema()["properties"]));
}

#[test]
fn an_item_without_its_content_is_invalid() {
    for kind in ["record", "text", "control", "fault", "other"] {
        let item = json!({"kind": kind, "line": 1, "offset": 0, "length": 1});
        assert!(!jsonschema::is_valid(&item_schema(), &item), "{kind}");
    }
}
