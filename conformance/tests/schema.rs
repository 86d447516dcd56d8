//! The schemas, by an independent validator.

use guestwire_codecs::{Decoder, Item};
use guestwire_conformance::schema;
use guestwire_fixtures::{cases, recordings};
use guestwire_protocol::{AnyRecord, DriftKind, Format, Json, Record, WireForm, WireFormat};
use jsonschema::Validator;
use serde_json::{Value, json};

/// Scenarios that send odd values on purpose.
const ODD: [&str; 9] = [
    "wf-odd-values",
    "log-payloads",
    "cloud-log-shapes",
    "cloud-forged-marker",
    "host-bad-lines",
    "rpc-sweep",
    "bad-input",
    "stdin-control-2.0.76.stdin",
    "stdin-control-2.1.358.stdin",
];

fn validator(format: Format) -> Validator {
    jsonschema::draft202012::new(&schema(format)).unwrap()
}

fn records(format: Format, input: &[u8]) -> impl Iterator<Item = AnyRecord> + use<> {
    Decoder::new(format).decode_all(input).filter_map(Item::into_record)
}

/// What a schema takes: in a format with markers, the value along with its marker.
fn instance(record: &AnyRecord, value: Value) -> Value {
    match record.marker() {
        Some(marker) => json!({"marker": marker, "value": value}),
        None if record.format() == Format::Compose => json!({"value": value}),
        None => value,
    }
}

#[test]
fn every_schema_is_valid_2020_12() {
    for &format in Format::ALL {
        jsonschema::draft202012::meta::validate(&schema(format)).unwrap();
    }
}

#[test]
fn every_recorded_record_validates() {
    let is_plain = |path: &str| !ODD.iter().any(|odd| path.contains(odd));
    let all: Vec<_> = recordings().filter(|it| is_plain(&it.path)).collect();
    for &format in Format::ALL {
        let (validator, mut count) = (validator(format), 0);
        for recording in all.iter().filter(|it| it.format == Some(format.name())) {
            for record in records(format, &recording.bytes) {
                let value: Value = record.parse().unwrap();
                let value = instance(&record, value);
                assert!(validator.is_valid(&value), "{}: {value}", recording.path);
                count += 1;
            }
        }
        assert!(count > 0, "{format} has no recorded record");
    }
}

#[test]
fn a_wrongly_typed_field_does_not_validate() {
    for (format, good, key) in [
        (Format::Pi, json!({"type": "agent_end", "willRetry": false}), "willRetry"),
        (Format::Alineo, json!({"error": "pi exited"}), "error"),
        (Format::ComposeFrames, json!({"type": "result", "exitCode": 3}), "exitCode"),
        (
            Format::Compose,
            json!({"marker": "__WORKFLOW_EVENT__", "value": {"type": "phase", "title": "Read"}}),
            "value",
        ),
        (Format::Thyme, json!({"marker": "__THYME_STORAGE__", "value": {}}), "value"),
    ] {
        let (validator, mut bad) = (validator(format), good.clone());
        bad[key] = json!([1]);
        assert!(validator.is_valid(&good) && !validator.is_valid(&bad), "{good}");
    }
}

fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    found.push(at.into());
    match value {
        Value::Object(map) => {
            map.iter().for_each(|(key, it)| pointers(it, &format!("{at}/{key}"), found))
        }
        Value::Array(list) => {
            (0..).zip(list).for_each(|(i, it)| pointers(it, &format!("{at}/{i}"), found))
        }
        _ => {}
    }
}

/// Puts values of other types at every place of every variant's record.
#[test]
fn a_schema_refuses_just_what_the_types_cannot_read() {
    let all = cases();
    for &format in Format::ALL {
        let (validator, mut refused) = (validator(format), 0);
        let own = all.iter().filter(|it| it.name.starts_with(&format!("{format}/record-")));
        for record in own.flat_map(|case| records(format, &case.input)) {
            let (value, mut places) = (record.parse::<Value>().unwrap(), Vec::new());
            pointers(&value, "", &mut places);
            // A hook's answer needs no key and takes any, so the schema takes a bad answer for one.
            places.retain(|it| {
                format != Format::ClaudeInput || !it.starts_with("/response/response/")
            });
            for (place, other) in places.iter().flat_map(|it| [(it, json!(-1.5)), (it, json!("?"))])
            {
                let mut changed = value.clone();
                *changed.pointer_mut(place).unwrap() = other;
                let read =
                    format.decode(record.marker(), Json::from(changed.clone()).as_str()).unwrap();
                let is_typed = read.drift().iter().all(|it| it.kind == DriftKind::UnknownField);
                let is_valid = validator.is_valid(&instance(&record, changed));
                assert_eq!(is_valid, is_typed, "{format} at {place}: {value}");
                refused += usize::from(!is_valid);
            }
        }
        assert!(refused > 0, "{format}");
    }
}

#[test]
fn a_schema_gives_each_variant_a_plain_name_and_each_tag_a_discriminator() {
    for &format in Format::ALL {
        for (name, definition) in schema(format)["$defs"].as_object().unwrap() {
            assert!(
                name.chars().all(|it| it.is_ascii_alphanumeric()) && definition["title"] == **name,
                "{name}"
            );
            assert!(
                definition["oneOf"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .all(|it| it["$ref"].is_string()),
                "{name}"
            );
        }
    }
    let discriminator = &schema(Format::Pi)["discriminator"];
    assert_eq!(discriminator["propertyName"], "type");
    assert_eq!(discriminator["mapping"]["tool_execution_end"], "#/$defs/ToolExecutionEnd");
}
