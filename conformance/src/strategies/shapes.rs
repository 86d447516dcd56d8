//! JSON that fits a declared shape, or nearly does.

use std::collections::HashMap;

use guestwire_protocol::internal::{ChosenBy, Member, Shape, Variant};
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::json::{self, JsonText};

/// The `"key":value` pairs of an object.
type Members = BoxedStrategy<Vec<String>>;

/// Where there is drift, one part in this many has it.
const DRIFT_ODDS: u32 = 10;

pub(super) struct Generator {
    drifts: bool,
    any_value: JsonText,
    /// By module and name. `None` while a type is being defined.
    named: HashMap<(&'static str, &'static str), Option<JsonText>>,
}

impl Generator {
    pub fn new(drifts: bool) -> Self {
        Self { drifts, any_value: json::any_value(), named: HashMap::new() }
    }

    pub fn value(&mut self, shape: &Shape) -> JsonText {
        let fitting = match shape {
            Shape::Any => return self.any_value.clone(),
            Shape::Named { module, name, define, .. } => {
                return self.named((module, name), *define);
            }
            Shape::Null => json::one_of(&["null"]),
            Shape::Boolean => json::one_of(&["true", "false"]),
            Shape::Integer { signed } => json::integer(*signed),
            Shape::Number => json::number(),
            Shape::String => json::string(),
            Shape::Names { values, .. } => {
                select(*values).prop_map(|it| format!("\"{it}\"")).boxed()
            }
            Shape::List(element) if self.is_being_defined(element) => json::one_of(&["[]"]),
            Shape::List(element) => json::list(self.value(element)),
            Shape::Map(value) => json::map(self.value(value)),
            Shape::Either(shapes) => Union::new(shapes.iter().map(|it| self.value(it))).boxed(),
            Shape::Object(_) | Shape::Choice { .. } => {
                self.members(shape, None).prop_map(|it| format!("{{{}}}", it.join(","))).boxed()
            }
        };
        self.or_drifted(fitting, self.any_value.clone())
    }

    fn named(&mut self, name: (&'static str, &'static str), define: fn() -> Shape) -> JsonText {
        if let Some(Some(known)) = self.named.get(&name) {
            return known.clone();
        }
        self.named.insert(name, None);
        let strategy = self.value(&define());
        self.named.insert(name, Some(strategy.clone()));
        strategy
    }

    /// A type contains itself only through a list, which is then left empty.
    fn is_being_defined(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Named { module, name, .. } if matches!(self.named.get(&(module, name)), Some(None)))
    }

    /// `needed` is a key that must be there, since it chooses the variant.
    fn members(&mut self, shape: &Shape, needed: Option<&str>) -> Members {
        match shape {
            Shape::Named { define, .. } => self.members(&define(), needed),
            Shape::Choice { tag, variants } => {
                Union::new(variants.iter().map(|it| self.variant(*tag, it))).boxed()
            }
            Shape::Object(members) => {
                let mut members: Vec<_> =
                    members.iter().map(|it| self.member(it, needed)).collect();
                if self.drifts {
                    let unknown = (json::string(), self.any_value.clone());
                    members
                        .push(weighted(0.2, unknown.prop_map(|(k, v)| format!("{k}:{v}"))).boxed());
                }
                members.prop_map(|members| members.into_iter().flatten().collect()).boxed()
            }
            other => unreachable!("a variant is an object or a choice, not {other:?}"),
        }
    }

    fn member(&mut self, member: &Member, needed: Option<&str>) -> BoxedStrategy<Option<String>> {
        let key = member.key;
        let pair = self.value(&member.shape).prop_map(move |value| format!("\"{key}\":{value}"));
        if member.required || needed == Some(key) {
            self.or_drifted(pair.prop_map(Some).boxed(), Just(None).boxed())
        } else {
            weighted(0.7, pair).boxed()
        }
    }

    fn variant(&mut self, tag: Option<&'static str>, variant: &Variant) -> Members {
        match variant.chosen_by {
            ChosenBy::Key(key) => self.members(&variant.shape, Some(key)),
            ChosenBy::Tag(value) => {
                let tag = tag.unwrap_or_default();
                let value = self.or_drifted(Just(format!("\"{value}\"")).boxed(), json::string());
                let tagged = move |(value, members): (String, Vec<String>)| {
                    [format!("\"{tag}\":{value}")].into_iter().chain(members).collect()
                };
                (value, self.members(&variant.shape, None)).prop_map(tagged).boxed()
            }
        }
    }

    fn or_drifted<T: std::fmt::Debug + 'static>(
        &self,
        fitting: BoxedStrategy<T>,
        drifted: BoxedStrategy<T>,
    ) -> BoxedStrategy<T> {
        if self.drifts {
            prop_oneof![DRIFT_ODDS - 1 => fitting, 1 => drifted].boxed()
        } else {
            fitting
        }
    }
}
