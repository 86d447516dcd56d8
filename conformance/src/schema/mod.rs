//! JSON Schemas, from the declarations that also give the types.

mod definitions;
mod item;
mod names;
mod parts;

use guestwire_protocol::Format;
use guestwire_protocol::guestwire::Outcome;
use guestwire_protocol::internal::shape_of;
use serde_json::Value;

pub use item::item_schema;

/// The JSON Schema (2020-12) of one record of `format`.
///
/// It allows unknown keys, but not unknown types, strings outside a closed set, or ill-typed values.
/// As in the types, a key is required only if its record means nothing without it.
///
/// It suits code generators. Each variant is one definition, under its Rust name and with its tags
/// among its keys, and each choice by a tag has a `discriminator`. A type of another system has that
/// system's name ahead of its own.
///
/// In `compose` and `thyme` the marker determines the type, so validate
/// `{"marker": …, "value": …}`; an item of `guestwire decode` will do.
///
/// ```
/// let schema = guestwire_conformance::schema(guestwire_protocol::Format::Pi);
/// assert_eq!(schema["$defs"]["ToolExecutionEnd"]["properties"]["type"]["const"], "tool_execution_end");
/// ```
pub fn schema(format: Format) -> Value {
    definitions::of_format(format)
}

/// The JSON Schema (2020-12) of a line of `guestwire events`, which is an activity as serde writes it.
///
/// It allows unknown keys. It lists this release's types of event, and later releases can add more.
/// It is the [`schema`] of the format `guestwire`, but it also requires the keys that only a guest
/// may leave out.
pub fn event_schema() -> Value {
    let mut schema = schema(Format::Guestwire);
    let definitions = schema["$defs"].as_object_mut().into_iter().flatten();
    for (name, event) in definitions.filter(|(_, it)| it["properties"].get("seq").is_some()) {
        let own = match name.as_str() {
            "StepStart" | "StepEnd" => Some("name"),
            "Text" | "Reasoning" => Some("message"),
            "ToolEnd" => Some("is_error"),
            "Log" => Some("level"),
            "Output" => Some("pipe"),
            _ => None,
        };
        if let Some(required) = event["required"].as_array_mut() {
            required.extend(["seq", "line"].into_iter().chain(own).map(Value::from));
        }
    }
    schema
}

/// The JSON Schema (2020-12) of a line of `guestwire summary --json`, which is an outcome as serde
/// writes it. It allows unknown keys.
pub fn outcome_schema() -> Value {
    definitions::of_own(shape_of::<Outcome>())
}
