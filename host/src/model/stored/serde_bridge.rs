//! serde, by way of the stored form.

use guestwire_protocol::{Json, Text, WireForm, guestwire as wire};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::entry::{exit_from_wire, exit_to_wire, note_from_wire, note_to_wire, result_to_json};
use super::exact;
use super::names::Named;
use super::values::{Gaps, usage_from_wire, usage_to_wire};
use crate::model::activity::Activity;
use crate::model::cause::Cause;
use crate::model::excerpt::Excerpt;
use crate::model::outcome::{Exit, Note, Outcome, RunResult, Status};
use crate::model::usage::Usage;

macro_rules! serialize {
    ($($type:ident: |$value:ident| $stored:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $stored.serialize(serializer)
            }
        }
    )*};
}

serialize! {
    Activity: |activity| exact::keep_through_serde(wire::Event::from(activity).to_json());
    Outcome: |outcome| exact::keep_through_serde(wire::Outcome::from(outcome).to_json());
    Status: |status| status.name();
    Cause: |cause| cause.name();
    RunResult: |result| result_to_json(result);
    Usage: |usage| usage_to_wire(*usage, Gaps::Null);
    Note: |note| note_to_wire(note);
    Exit: |exit| exit_to_wire(*exit);
    Excerpt: |excerpt| excerpt.to_string();
}

macro_rules! deserialize {
    ($($type:ident $what:literal from $stored:ty: $read:expr;)*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn(&$stored) -> Option<Self> = $read;
                read(&<$stored>::deserialize(deserializer)?).ok_or_else(|| {
                    de::Error::custom(concat!("a required key is absent, or a value does not fit, in ", $what))
                })
            }
        }
    )*};
}

deserialize! {
    Activity "an event" from Json: |json| {
        let whole = exact::restore(json);
        Self::from_event(&wire::Event::from_json(whole.as_ref().unwrap_or(json).as_str()).ok()?)
    };
    Outcome "a summary entry" from wire::Outcome: Self::from_entry;
    Status "a status" from wire::Status: Self::from_wire;
    Cause "a cause" from wire::Cause: Self::from_wire;
    Usage "a usage" from wire::Usage: |usage| Some(usage_from_wire(usage));
    Note "a note" from wire::Note: |note| Some(note_from_wire(note));
    Exit "an exit" from wire::Exit: exit_from_wire;
    Excerpt "an excerpt" from Text: |text| Some(Self::from_display(text));
}
