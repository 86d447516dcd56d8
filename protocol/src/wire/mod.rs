//! The record mechanism: the traits that `#[wire]` implements, and the logic behind them.
//!
//! A value is read in one pass. Where a member does not fit its field, the reader steps back to the
//! start of that member and keeps it as text. No declared type contains itself, so each byte is
//! read a bounded number of times.
//!
//! A value is read in place, into a [`Blank`] one. Returning it through each level that holds it
//! would take longer than reading it.

mod choice;
mod drift;
mod extra;
mod layout;
mod listed;
mod marked;
mod members;
mod object;
mod primitives;
mod shape;
mod sink;
mod skim;
mod unknown;
mod writer;

use std::time::SystemTime;

use serde::de::DeserializeOwned;

pub use crate::blank::Blank;
pub(crate) use crate::blank::overwrite_blank;
pub use crate::json::Depth;
pub(crate) use crate::json::{Reader, Stop};
use crate::json::{scan, serde_bridge};
use crate::{DecodeError, Json};
pub(crate) use choice::{Choice, read_choice, read_name};
pub(crate) use drift::DriftReport;
pub use drift::{Drift, DriftKind};
pub(crate) use extra::Extra;
pub(crate) use guestwire_derive::wire;
pub(crate) use layout::{Case, Cases, Field, Layout};
pub use listed::Listed;
pub use marked::UnknownRecord;
pub(crate) use marked::{Envelope, marked_records};
pub(crate) use members::{Fields, Members};
pub(crate) use object::{Object, debug_object, most_tags, set, shown, written};
pub use shape::{ChosenBy, Member, Shape, Variant};
pub(crate) use sink::Sink;
pub(crate) use skim::any_start;
pub use unknown::{Unknown, UnknownName};

/// A value that can be written.
pub trait Encode {
    /// Appends compact JSON that holds no line break.
    fn write(&self, out: &mut String);

    /// Reports the parts that were kept without a type.
    fn report_drift(&self, _report: &mut DriftReport) {}

    /// Fills in the times that are unset.
    fn stamp(&mut self, _now: SystemTime)
    where
        Self: Sized,
    {
    }

    /// Whether the value as a whole has a type.
    fn has_type(&self) -> bool
    where
        Self: Sized,
    {
        true
    }
}

/// A value that can be read, too.
pub trait Wire: Encode + Blank + Sized {
    /// `self` is blank. After an error it means nothing, and `reader` may stand anywhere in the value.
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop>;

    /// The type as data.
    fn shape() -> Shape;
}

/// Reads a value that has no place yet.
pub(crate) fn read<T: Wire>(reader: &mut Reader<'_>) -> Result<T, Stop> {
    let mut value = T::blank();
    value.read_into(reader).map(|()| value)
}

/// A typed value seen as the JSON it stands for.
///
/// Apart from [`drift`](Self::drift), which can shrink, these answers stay the same when a later
/// release types more of a format. Only this crate implements the trait.
///
/// ```
/// use guestwire_protocol::{WireForm, compose::WorkflowEvent};
///
/// let event = WorkflowEvent::from_json(r#"{"type":"quota_note","runId":"r1","left":3}"#)?;
/// assert_eq!(event.tag(), "quota_note");
/// assert_eq!(event.get("left").unwrap().parse::<u32>()?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait WireForm: Encode {
    /// The value as one line of JSON, without a marker.
    fn to_json(&self) -> Json {
        Json::written(|out| self.write(out))
    }

    /// The value of a top-level key, whether it is typed, ill-typed or unknown.
    ///
    /// This encodes the whole value. For several keys, call [`to_json`](Self::to_json) once.
    fn get(&self, key: &str) -> Option<Json> {
        self.to_json().get(key)
    }

    /// The value as a type of your own.
    ///
    /// # Errors
    ///
    /// As [`Json::parse`].
    fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        self.to_json().parse()
    }

    /// The parts that this release kept without a type: all of them, up to 10,000.
    fn drift(&self) -> Vec<Drift> {
        let mut report = DriftReport::default();
        self.report_drift(&mut report);
        report.finish()
    }
}

/// Reads `json`, which must be one whole value.
pub(crate) fn decode<T: Wire>(json: &str) -> Result<T, DecodeError> {
    let mut value = T::blank();
    decode_into(&mut value, json, Depth::Whole).map(|()| value)
}

/// The same, in place.
#[inline]
pub(crate) fn decode_into<T: Wire>(
    blank: &mut T,
    json: &str,
    depth: Depth,
) -> Result<(), DecodeError> {
    let mut reader = Reader::new(json);
    reader.depth = depth;
    match blank.read_into(&mut reader) {
        Ok(()) if reader.peek().is_none() => Ok(()),
        other => Err(explain(json, other.err())),
    }
}

#[cold]
fn explain(json: &str, stop: Option<Stop>) -> DecodeError {
    scan::validate(json.as_bytes())
        .err()
        .unwrap_or_else(|| DecodeError::wrong_shape(stop.and_then(Stop::needed_key)))
}

/// Reads a file's worth of JSON.
pub(crate) fn decode_document<T: Wire>(json: &str) -> Result<T, DecodeError> {
    decode(json.strip_prefix('\u{FEFF}').unwrap_or(json))
}

pub(crate) fn serialize<S: serde::Serializer>(
    value: &dyn Encode,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serde_bridge::serialize(Json::written(|out| value.write(out)).as_str(), serializer)
}

pub(crate) fn deserialize<'de, T: Wire, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    decode(&serde_bridge::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Stop {
    fn needed_key(self) -> Option<&'static str> {
        match self {
            Self::Needs(key) => Some(key),
            Self::Syntax | Self::Shape => None,
        }
    }
}

/// `Serialize` and `Deserialize` for types that implement [`Wire`] by hand.
macro_rules! serde_by_wire_form {
    ($name:ident $(<$param:ident>)?) => {
        impl $(<$param: $crate::wire::Wire>)? serde::Serialize for $name $(<$param>)? {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::wire::serialize(self, serializer)
            }
        }
        impl<'de $(, $param: $crate::wire::Wire)?> serde::Deserialize<'de> for $name $(<$param>)? {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::wire::deserialize(deserializer)
            }
        }
    };
}
pub(crate) use serde_by_wire_form;

/// [`Blank`] for types whose default will do.
macro_rules! blank_by_default {
    ($($name:ident $(<$param:ident>)?),*) => {
        $(impl $(<$param>)? $crate::wire::Blank for $name $(<$param>)? {
            #[inline]
            fn blank() -> Self {
                Self::default()
            }
        })*
    };
}
pub(crate) use blank_by_default;

/// [`Wire`] and serde for a struct that is its one field on the wire.
macro_rules! transparent {
    ($name:ident { $field:tt: $inner:ty }) => {
        impl $crate::wire::Encode for $name {
            fn write(&self, out: &mut String) {
                self.$field.write(out);
            }
            fn report_drift(&self, report: &mut $crate::wire::DriftReport) {
                self.$field.report_drift(report);
            }
        }
        impl $crate::wire::Blank for $name {
            #[inline]
            fn blank() -> Self {
                Self { $field: $crate::wire::Blank::blank() }
            }
        }
        impl $crate::wire::Wire for $name {
            #[inline(always)]
            fn read_into(
                &mut self,
                reader: &mut $crate::wire::Reader<'_>,
            ) -> Result<(), $crate::wire::Stop> {
                self.$field.read_into(reader)
            }
            fn shape() -> $crate::wire::Shape {
                <$inner as $crate::wire::Wire>::shape()
            }
        }
        $crate::wire::serde_by_wire_form!($name);
    };
}
pub(crate) use transparent;

/// Declares structs that start with the same fields, end with the same fields, or both.
macro_rules! family {
    (first $first:tt last $last:tt $($(#[$attr:meta])* pub struct $name:ident $own:tt)*) => {
        $($crate::wire::family!(@one $(#[$attr])* $name $first $own $last);)*
    };
    (first $first:tt $($rest:tt)*) => { $crate::wire::family!(first $first last {} $($rest)*); };
    (last $($rest:tt)*) => { $crate::wire::family!(first {} last $($rest)*); };
    (@one $(#[$attr:meta])* $name:ident { $($first:tt)* } { $($own:tt)* } { $($last:tt)* }) => {
        #[$crate::wire::wire]
        $(#[$attr])*
        pub struct $name { $($first)* $($own)* $($last)* }
    };
}
pub(crate) use family;
