//! JSON Schemas, from the declarations that also give the types.

mod item;

use guestwire_host::internal::{activity_shape, outcome_shape};
use guestwire_protocol::Format;
use guestwire_protocol::internal::{ChosenBy, Member, Shape, Variant};
use serde_json::{Map, Value, json};

pub use item::item_schema;

/// The JSON Schema (2020-12) of one record of `format`.
///
/// It allows unknown keys, but not unknown types, strings outside a closed set, or ill-typed values.
/// As in the types, a key is required only if its record means nothing without it.
///
/// In `compose` and `thyme` the marker tells the type, so validate `{"marker": …, "value": …}`; an
/// item of `guestwire decode` will do. A bare value passes if it fits any marker, which for `thyme`
/// is every object, since any object can be storage.
///
/// ```
/// let schema = guestwire_conformance::schema(guestwire_protocol::Format::Pi);
/// assert_eq!(schema["$defs"]["pi.content.TextBlock"]["required"][0], "text");
/// ```
pub fn schema(format: Format) -> Value {
    let mut builder = Builder::default();
    let root = match format.shapes().as_slice() {
        [(None, shape)] => builder.schema(shape),
        marked => builder.marked(marked),
    };
    builder.finish(root, &format!("A record of the format `{format}`"))
}

/// The JSON Schema (2020-12) of a line of `guestwire events`, which is an activity as serde writes it.
///
/// It allows unknown keys. It lists this release's types of event, and later ones can add more.
pub fn event_schema() -> Value {
    Builder::document(&activity_shape(), "One thing that a run does")
}

/// The JSON Schema (2020-12) of a line of `guestwire summary --json`, which is an outcome as serde
/// writes it. It allows unknown keys.
pub fn outcome_schema() -> Value {
    Builder::document(&outcome_shape(), "How a run ended, and what it did")
}

#[derive(Default)]
struct Builder {
    definitions: Map<String, Value>,
}

impl Builder {
    fn document(shape: &Shape, title: &str) -> Value {
        let mut builder = Self::default();
        let root = builder.schema(shape);
        builder.finish(root, title)
    }

    fn finish(self, mut root: Value, title: &str) -> Value {
        root["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
        root["title"] = title.into();
        root["$defs"] = self.definitions.into();
        root
    }

    fn marked(&mut self, shapes: &[(Option<&str>, Shape)]) -> Value {
        let (mut forms, mut bare_values) = (Vec::new(), Vec::new());
        for (marker, shape) in shapes {
            let mut value = self.schema(shape);
            let required = if marker.is_some() { &["marker", "value"][..] } else { &["value"] };
            forms.push(json!({
                "type": "object",
                "properties": {"marker": {"const": marker}, "value": value},
                "required": required,
            }));
            // It would otherwise take in every broken record of the other markers.
            if requires_nothing(shape) {
                value["unevaluatedProperties"] = false.into();
            }
            bare_values.push(value);
        }
        forms.push(json!({
            "description": "A record's JSON without its marker.",
            "not": {"type": "object", "required": ["marker", "value"]},
            "anyOf": bare_values,
        }));
        json!({"anyOf": forms})
    }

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
                json!({"anyOf": shapes.iter().map(|it| self.schema(it)).collect::<Vec<_>>()})
            }
            Shape::Object(members) => self.object(members),
            Shape::Choice { tag, variants } => self.choice(*tag, variants),
            Shape::Named { module, name, doc, define } => {
                let path: Vec<_> = module.split("::").skip(1).chain([*name]).collect();
                let key = path.join(".");
                if !self.definitions.contains_key(&key) {
                    // Taking the place first ends the recursion of a type that contains itself.
                    self.definitions.insert(key.clone(), Value::Null);
                    self.definitions[&key] = described(self.schema(&define()), doc);
                }
                json!({"$ref": format!("#/$defs/{key}")})
            }
        }
    }

    fn object(&mut self, members: &[Member]) -> Value {
        let properties: Map<_, _> = members
            .iter()
            .map(|it| (it.key.into(), described(self.schema(&it.shape), it.doc)))
            .collect();
        let mut object = json!({"type": "object", "properties": properties});
        let required: Vec<_> = members.iter().filter(|it| it.required).map(|it| it.key).collect();
        if !required.is_empty() {
            object["required"] = required.into();
        }
        object
    }

    fn choice(&mut self, tag: Option<&str>, variants: &[Variant]) -> Value {
        // A variant without a tag applies only if none of these keys chose another.
        let mut earlier_keys: Vec<_> = tag.into_iter().collect();
        let mut cases = Vec::new();
        for Variant { chosen_by, doc, shape } in variants {
            let mut case = json!({"type": "object", "allOf": [self.schema(shape)]});
            match *chosen_by {
                ChosenBy::Tag(value) => {
                    case["properties"] = json!({tag.unwrap_or_default(): {"const": value}});
                    case["required"] = json!([tag]);
                }
                ChosenBy::Key(key) => {
                    case["properties"] = earlier_keys.iter().map(|&it| (it, false)).collect();
                    case["required"] = json!([key]);
                    earlier_keys.push(key);
                }
            }
            cases.push(described(case, doc));
        }
        json!({"oneOf": cases})
    }
}

fn requires_nothing(shape: &Shape) -> bool {
    match shape {
        Shape::Named { define, .. } => requires_nothing(&define()),
        Shape::Object(members) => members.iter().all(|member| !member.required),
        _ => false,
    }
}

fn described(mut schema: Value, doc: &str) -> Value {
    if !doc.is_empty() {
        schema["description"] = doc.into();
    }
    schema
}
