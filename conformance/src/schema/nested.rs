//! The form of the first release: a definition for each Rust type, named by its path.

use guestwire_protocol::Format;
use guestwire_protocol::internal::{ChosenBy, Shape, Variant};
use serde_json::{Map, Value, json};

use super::writer::{Declared, Writer, described, document, reference};

pub fn of_format(format: Format) -> Value {
    let mut nested = Nested::default();
    let mut root = match format.shapes().as_slice() {
        [(None, shape)] => nested.schema(shape),
        marked => nested.marked(marked),
    };
    root["title"] = format!("A record of the format `{format}`").into();
    document(root, nested.definitions)
}

#[derive(Default)]
struct Nested {
    definitions: Map<String, Value>,
}

impl Nested {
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
}

impl Writer for Nested {
    fn declared(&mut self, declared: Declared) -> Value {
        let key = declared.path().chain([declared.name]).collect::<Vec<_>>().join(".");
        if !self.definitions.contains_key(&key) {
            // Taking the place first ends the recursion of a type that contains itself.
            self.definitions.insert(key.clone(), Value::Null);
            self.definitions[&key] = described(self.schema(&(declared.define)()), declared.doc);
        }
        reference(&key)
    }

    fn choice(&mut self, tag: Option<&'static str>, variants: &[Variant]) -> Value {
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
                    case["properties"] = earlier_keys.iter().map(|&key| (key, false)).collect();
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
