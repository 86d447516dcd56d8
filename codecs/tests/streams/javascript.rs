//! What `JSON.parse` reads, by way of `serde_json`, which shares no code with our reader.

use serde::Deserialize;
use serde_json::Value;

/// The value of `json`, with every number a double and each lone surrogate spelled out as text.
#[track_caller]
pub fn parse(json: &str) -> Value {
    let json = spell_out_lone_surrogates(json);
    let mut deserializer = serde_json::Deserializer::from_str(&json);
    deserializer.disable_recursion_limit();
    let mut value = Value::deserialize(&mut deserializer).unwrap();
    deserializer.end().unwrap();
    make_doubles(&mut value);
    value
}

fn spell_out_lone_surrogates(mut json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut out = String::new();
    while let Some(at) = json.find('\\') {
        out.push_str(&json[..at]);
        json = &json[at..];
        let length = match (unit(json), json.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                out.push_str("<lone>\\");
                6
            }
            _ => 2,
        };
        out.push_str(&json[..length]);
        json = &json[length..];
    }
    out + json
}

fn make_doubles(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().unwrap().into(),
        Value::Array(elements) => elements.iter_mut().for_each(make_doubles),
        Value::Object(members) => members.values_mut().for_each(make_doubles),
        _ => {}
    }
}
