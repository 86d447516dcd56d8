//! serde, by way of the JSON.

use guestwire_protocol::Json;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::exact;
use super::value::Value;
use crate::model::activity::Activity;
use crate::model::cause::Cause;
use crate::model::excerpt::Excerpt;
use crate::model::outcome::{Exit, Note, Outcome, RunResult, Status};
use crate::model::usage::Usage;

fn to_json<E: ser::Error>(value: &impl Value) -> Result<Json, E> {
    Json::from_json(&value.to_text()).map_err(E::custom)
}

fn to_exact_json<E: ser::Error>(value: &impl Value) -> Result<Json, E> {
    to_json(value).map(exact::keep_through_serde)
}

fn from_json<T: Value, E: de::Error>(json: &Json, what: &str) -> Result<T, E> {
    T::read(exact::restore(json).as_ref().unwrap_or(json)).ok_or_else(|| {
        E::custom(format_args!("a required key is absent, or a value does not fit, in {what}"))
    })
}

macro_rules! serialize {
    ($to_json:ident: $($type:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $to_json::<S::Error>(self)?.serialize(serializer)
            }
        }
    )*};
}

serialize!(to_exact_json: Activity, Outcome);
serialize!(to_json: Status, Cause, RunResult, Usage, Note, Exit, Excerpt);

macro_rules! deserialize {
    ($($type:ident $what:literal),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                from_json(&Json::deserialize(deserializer)?, $what)
            }
        }
    )*};
}

deserialize!(
    Activity "an event", Outcome "a summary entry", Status "a status", Cause "a cause",
    Usage "a usage", Note "a note", Exit "an exit", Excerpt "an excerpt"
);
