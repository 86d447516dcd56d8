//! What both forms of schema write alike.

use guestwire_protocol::internal::{Member, Shape, Variant};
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

pub trait Writer {
    fn declared(&mut self, declared: Declared) -> Value;

    fn choice(&mut self, tag: Option<&'static str>, variants: &[Variant]) -> Value;

    fn schema(&mut self, shape: &Shape) -> Value {
        match shape {
            Shape::Any => json!({}),
            Shape::Null => json!({"type": "null"}),
            Shape::Boolean => json!({"type": "boolean"}),
            Shape::Integer { signed: true } => json!({"type": "integer"}),
            Shape::Integer { signed: false } => json!({"type": "integer", "minimum": 0}),
            Shape::Number => json!({"type": "number"}),
            Shape::String => json!({"type": "string"}),
            Shape::Names { values, open: true } => json!({"type": "string", "examples": values}),
            Shape::Names { values, open: false } => json!({"type": "string", "enum": values}),
            Shape::List(element) => json!({"type": "array", "items": self.schema(element)}),
            Shape::Map(value) => {
                json!({"type": "object", "additionalProperties": self.schema(value)})
            }
            Shape::Either(shapes) => {
                json!({"anyOf": shapes.iter().map(|shape| self.schema(shape)).collect::<Vec<_>>()})
            }
            Shape::Object(members) => self.object(members),
            Shape::Choice { tag, variants } => self.choice(*tag, variants),
            &Shape::Named { module, name, doc, define } => {
                self.declared(Declared { module, name, doc, define })
            }
        }
    }

    fn object(&mut self, members: &[Member]) -> Value {
        let properties: Map<_, _> = members
            .iter()
            .map(|member| (member.key.into(), described(self.schema(&member.shape), member.doc)))
            .collect();
        let mut object = json!({"type": "object", "properties": properties});
        let required: Vec<_> =
            members.iter().filter(|member| member.required).map(|member| member.key).collect();
        if !required.is_empty() {
            object["required"] = required.into();
        }
        object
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
