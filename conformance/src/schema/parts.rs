//! The small parts that a schema is made of.

use guestwire_protocol::internal::Shape;
use serde_json::{Map, Value, json};

/// A [`Shape::Named`].
#[derive(Debug, Clone, Copy)]
pub struct Declared {
    pub module: &'static str,
    pub name: &'static str,
    pub doc: &'static str,
    pub define: fn() -> Shape,
}

impl Declared {
    pub fn of(shape: &Shape) -> Option<Self> {
        let Shape::Named { module, name, doc, define } = *shape else { return None };
        Some(Self { module, name, doc, define })
    }

    /// Its modules, without the crate.
    pub fn path(self) -> impl Iterator<Item = &'static str> {
        self.module.split("::").skip(1)
    }
}

pub fn document(mut root: Value, definitions: Map<String, Value>) -> Value {
    root["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    root["$defs"] = definitions.into();
    root
}

pub fn reference(key: &str) -> Value {
    json!({"$ref": format!("#/$defs/{key}")})
}

pub fn described(mut schema: Value, doc: &str) -> Value {
    if !doc.is_empty() {
        schema["description"] = doc.into();
    }
    schema
}

/// `tool_start` and `tool.start` as `ToolStart`.
pub fn pascal_case(words: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let words = words.split(|next: char| !next.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(capitalised).collect()
}
