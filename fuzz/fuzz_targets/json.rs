//! Our JSON reader against `serde_json`, which shares no code with it.
#![no_main]

use guestwire_fuzz::Case;
use guestwire_protocol::thyme::Storage;
use guestwire_protocol::{Json, Record, WireForm, WireFormat};
use serde::de::IgnoredAny;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(Case { format, seed, stream, .. }) = Case::parse(bytes) else { return };
    let text = String::from_utf8_lossy(stream);
    let markers = format.shapes();
    let record = format.decode(markers[usize::from(seed) % markers.len()].0, &text);
    // Passing over a value, `serde_json` checks the grammar and nothing else.
    assert_eq!(record.is_ok(), serde_json::from_str::<IgnoredAny>(&text).is_ok());
    let Ok(record) = record else { return };

    let (payload, written) = (Json::from_json(&text).unwrap(), record.to_json());
    assert_eq!(written, payload);
    assert_eq!(format.decode(record.marker(), written.as_str()).unwrap(), record);
    serde_json::to_string(&record).unwrap();
    let storage = Storage::from_json(&text).map(|storage| storage.validate());

    // `Value` holds no lone surrogate, huge number or deep nesting.
    let Some(value) = parse(&text) else { return };
    assert_eq!(parse(written.as_str()).unwrap(), value);
    assert_eq!(payload.to_text().as_deref(), value.as_str());
    for drift in record.drift() {
        assert!(value.pointer(&drift.pointer).is_some(), "{drift:?} points at nothing");
    }
    assert!(!(breaks_storage_rules(&value) && storage == Ok(Ok(()))));
    if let (Some(a), Some(b)) = (payload.get("a"), payload.get("b")) {
        assert_eq!(a == b, value["a"] == value["b"]);
    }
});

/// The value with every number a double, as in JavaScript.
fn parse(json: &str) -> Option<Value> {
    fn make_doubles(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(elements) => elements.iter_mut().for_each(make_doubles),
            Value::Object(members) => members.values_mut().for_each(make_doubles),
            _ => {}
        }
    }
    let mut value = serde_json::from_str(json).ok()?;
    make_doubles(&mut value);
    Some(value)
}

fn breaks_storage_rules(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64().map(f64::to_bits) == Some((-0.0_f64).to_bits()),
        Value::Array(elements) => elements.iter().any(breaks_storage_rules),
        Value::Object(members) => members.iter().any(|(key, value)| {
            matches!(&**key, "__proto__" | "constructor" | "prototype")
                || breaks_storage_rules(value)
        }),
        _ => false,
    }
}
