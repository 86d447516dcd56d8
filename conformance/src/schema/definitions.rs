//! Writing a schema in which each variant is one definition, with a name and with its tags among its keys.

use std::collections::HashMap;

use guestwire_protocol::Format;
use guestwire_protocol::internal::{ChosenBy, Member, Shape, Variant};
use serde_json::{Map, Value, json};

use super::names::{self, Id, Naming};
use super::parts::{Declared, described, document, pascal_case, reference};

pub fn of_format(format: Format) -> Value {
    // A type has one name in all the formats that share it. The formats of the type's own system
    // choose that name first.
    let (mut own, mut foreign) = (Vec::new(), Vec::new());
    for format in Format::ALL {
        let mut survey = Writer::default();
        survey.root(&format.shapes());
        for id in survey.met {
            if id.system() == system_of(*format) { own.push(id) } else { foreign.push(id) }
        }
    }
    let names = names::assign([own, foreign].concat());
    Writer { names, system: system_of(format), ..Writer::default() }.document(&format.shapes())
}

fn system_of(format: Format) -> &'static str {
    format.name().split('-').next().unwrap_or_default()
}

/// The schema of a part of the format `guestwire`.
pub fn of_own(shape: Shape) -> Value {
    let (mut survey, root) = (Writer::default(), [(None, shape)]);
    survey.root(&root);
    let system = system_of(Format::Guestwire);
    Writer { names: names::assign(survey.met), system, ..Writer::default() }.document(&root)
}

#[derive(Default)]
struct Writer {
    /// The definitions' names. It is empty during the first pass, which only collects `met`.
    names: HashMap<Id, String>,
    /// The system whose names need no prefix.
    system: &'static str,
    met: Vec<Id>,
    definitions: Map<String, Value>,
}

/// What the choices around an object demand of it.
#[derive(Clone, Default)]
struct Case {
    chosen_by: Vec<(&'static str, ChosenBy)>,
    /// These would have chosen another variant.
    absent_keys: Vec<&'static str>,
}

impl Writer {
    fn document(mut self, shapes: &[(Option<&str>, Shape)]) -> Value {
        let root = self.root(shapes);
        // A generator would make two classes of a root that only refers to one.
        let key = root["$ref"].as_str().and_then(|path| path.rsplit('/').next());
        let root = key.and_then(|key| self.definitions.remove(key)).unwrap_or(root);
        document(root, self.definitions)
    }

    fn root(&mut self, shapes: &[(Option<&str>, Shape)]) -> Value {
        if let [(None, shape)] = shapes {
            return self.schema(shape);
        }
        let forms: Vec<_> =
            shapes.iter().map(|(marker, shape)| self.marked(*marker, shape)).collect();
        let description = "A record, with the marker that tells its type.";
        json!({"title": "MarkedRecord", "description": description, "oneOf": forms})
    }

    fn marked(&mut self, marker: Option<&str>, shape: &Shape) -> Value {
        let title = format!("{}Record", pascal_case(&marker.unwrap_or("unmarked").to_lowercase()));
        let (marker, required) = match marker {
            Some(marker) => (json!({"type": "string", "const": marker}), &["marker", "value"][..]),
            None => (json!({"type": "null"}), &["value"][..]),
        };
        let properties = json!({"marker": marker, "value": self.schema(shape)});
        let form = json!({"title": title, "type": "object", "properties": properties, "required": required});
        self.definitions.insert(title.clone(), form);
        reference(&title)
    }

    fn define(&mut self, id: Id, doc: &str, shape: &Shape, case: &Case) -> Value {
        let name = self.names.get(&id).cloned().unwrap_or_default();
        let is_foreign = id.system() != self.system;
        let key = if is_foreign { pascal_case(id.system()) + &name } else { name.clone() };
        if !self.met.contains(&id) {
            // Marking the type as met before writing its body ends the recursion of a type that
            // contains itself.
            self.met.push(id.clone());
            let mut definition = described(self.body(&id, shape, case), doc);
            definition["title"] = key.clone().into();
            if is_foreign {
                definition["x-origin"] = json!({"system": id.system(), "name": name});
            }
            self.definitions.insert(key.clone(), definition);
        }
        reference(&key)
    }

    fn body(&mut self, id: &Id, shape: &Shape, case: &Case) -> Value {
        let Shape::Choice { tag, variants } = shape else { return case.apply(self.schema(shape)) };
        let (mut cases, mut absent_keys) = (Vec::new(), Vec::from_iter(*tag));
        for Variant { chosen_by, doc, shape } in variants {
            let mut case = case.clone();
            case.chosen_by.push((tag.unwrap_or_default(), *chosen_by));
            if let ChosenBy::Key(key) = chosen_by {
                case.absent_keys.extend(&absent_keys);
                absent_keys.push(key);
            }
            cases.push(match Declared::of(shape) {
                Some(declared) => self.variant(Declared { doc, ..declared }, &case),
                // A struct with a fixed tag.
                None if variants.len() == 1 => return self.body(id, shape, &case),
                None => {
                    let id = Id {
                        naming: Naming::ByTag,
                        chosen_by: case.chosen_by.clone(),
                        ..id.clone()
                    };
                    self.define(id, doc, shape, &case)
                }
            });
        }
        let tagged = variants.iter().zip(&cases).map(|(variant, case)| match variant.chosen_by {
            ChosenBy::Tag(word) => Some((word.to_owned(), case["$ref"].clone())),
            ChosenBy::Key(_) => None,
        });
        match tagged.collect::<Option<Map<_, _>>>() {
            Some(mapping) => {
                json!({"oneOf": cases, "discriminator": {"propertyName": tag, "mapping": mapping}})
            }
            None => json!({"oneOf": cases}),
        }
    }

    fn variant(&mut self, declared: Declared, case: &Case) -> Value {
        let (path, chosen_by) = (declared.path().collect(), case.chosen_by.clone());
        let id = Id { path, owner: declared.name, naming: Naming::ByType, chosen_by };
        self.define(id, declared.doc, &(declared.define)(), case)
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
                json!({"anyOf": shapes.iter().map(|shape| self.schema(shape)).collect::<Vec<_>>()})
            }
            Shape::Object(members) => self.object(members),
            // Every choice is a declared type, which `body` writes.
            Shape::Choice { .. } => json!({"type": "object"}),
            &Shape::Named { module, name, doc, define } => {
                self.variant(Declared { module, name, doc, define }, &Case::default())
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

impl Case {
    fn apply(&self, mut object: Value) -> Value {
        for key in &self.absent_keys {
            object["properties"][key] = false.into();
        }
        for (tag, chosen_by) in &self.chosen_by {
            let key = match chosen_by {
                ChosenBy::Tag(word) => {
                    object["properties"][tag] = json!({"type": "string", "const": word});
                    tag
                }
                ChosenBy::Key(key) => key,
            };
            let mut required = object["required"].as_array().cloned().unwrap_or_default();
            required.retain(|other| other != key);
            required.push((*key).into());
            object["required"] = required.into();
        }
        object
    }
}
