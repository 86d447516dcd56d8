//! The schema of an item.

use guestwire_protocol::Format;
use serde_json::{Value, json};

/// The JSON Schema (2020-12) of an [`Item`](guestwire_codecs::Item) as serde writes it.
///
/// The lines of `guestwire decode`, and the items of `guestwire run --json`, fit it too. It allows
/// unknown keys. For a record's `value`, see [`schema()`](crate::schema()).
///
/// ```
/// assert_eq!(guestwire_conformance::item_schema()["required"][0], "kind");
/// ```
pub fn item_schema() -> Value {
    let string = |description: &str| json!({"type": "string", "description": description});
    let count = |minimum: u8, description: &str| json!({"type": "integer", "minimum": minimum, "description": description});
    let kind = |title: &str, name: &str, key: &str| json!({"title": title, "properties": {"kind": {"const": name}}, "required": [key]});
    let formats: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Item",
        "description": "One piece of a stream, with its place.",
        "type": "object",
        "required": ["kind", "line", "offset", "length"],
        "properties": {
            "kind": {"enum": ["record", "text", "control", "fault"]},
            "line": count(1, "The line that it starts on."),
            "offset": count(0, "The byte that it starts at."),
            "length": count(0, "Its size in the input, with its line ending."),
            "pipe": {"enum": ["stdout", "stderr"], "description": "Where a guest wrote it, in `run --json`."},
            "time": {
                "type": "string",
                "format": "date-time",
                "description": "The time in its prefix, in a container's log, to the millisecond.",
            },
            "time_ns": {
                "type": "string",
                "pattern": "^-?[0-9]+$",
                "description": "That time in nanoseconds since 1970, if `time` is not exact.",
            },
            "format": {"type": "string", "examples": formats, "description": "The record's format."},
            "marker": string("The marker ahead of the record's JSON, or of a lost record's."),
            "recovered": {"type": "boolean", "description": "Whether the record started in mid-line."},
            "untyped": {
                "type": "array",
                "items": {"type": "string", "format": "json-pointer"},
                "description": "The parts of `value` that were kept without a type.",
            },
            "value": {"description": "The record's JSON."},
            "value_json": string("The record's JSON as text, if serde would change `value`."),
            "text": string("The line without its ending."),
            "control": {"enum": ["done", "comment", "blank"]},
            "fault": {"enum": ["malformed", "truncated", "too_long"]},
            "message": string("Why the input could not be read, for people."),
            "tag": string("The lost record's `type`."),
            "bytes": string("Its original bytes, if they are UTF-8."),
            "bytes_base64": {
                "type": "string",
                "contentEncoding": "base64",
                "description": "Its original bytes, if they are not UTF-8.",
            },
        },
        "anyOf": [
            kind("RecordItem", "record", "value"),
            kind("ExactRecordItem", "record", "value_json"),
            kind("TextItem", "text", "text"),
            kind("ControlItem", "control", "control"),
            kind("FaultItem", "fault", "fault"),
        ],
    })
}
