//! JSON Schemas, from the declarations that also give the types.

mod definitions;
mod item;
mod names;
mod parts;

use guestwire_host::schema::{activity_shape, outcome_shape};
use guestwire_protocol::Format;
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
/// In `compose` and `thyme` the marker tells the type, so validate `{"marker": …, "value": …}`; an
/// item of `guestwire decode` will do.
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
/// It allows unknown keys. It lists this release's types of event, and later ones can add more.
pub fn event_schema() -> Value {
    definitions::of_own(activity_shape())
}

/// The JSON Schema (2020-12) of a line of `guestwire summary --json`, which is an outcome as serde
/// writes it. It allows unknown keys.
pub fn outcome_schema() -> Value {
    definitions::of_own(outcome_shape())
}
