//! Records whose type is told by a marker ahead of the JSON.

use serde::de::Error;
use serde::ser::SerializeMap;

use super::{Blank, DriftKind, Encode, Reader, Stop, Unknown, explain};
use crate::json::serde_bridge;
use crate::{DecodeError, DecodeErrorKind, Json, Record, Text};

/// A record with a new marker, or with JSON that its marker's type cannot hold.
/// Read it through [`Record`] and [`WireForm`](crate::WireForm).
#[derive(Debug, Clone, PartialEq)]
pub struct UnknownRecord {
    pub(crate) marker: Option<Box<str>>,
    pub(crate) value: Unknown,
}

impl UnknownRecord {
    /// Keeps `json`, unless it is none. `error` is why its marker's type did not take it, if it has one.
    #[cold]
    pub(crate) fn new(
        marker: Option<&str>,
        json: &str,
        error: Option<DecodeError>,
    ) -> Result<Self, DecodeError> {
        let why = match error {
            None => DriftKind::UnknownType,
            Some(error) => match error.kind() {
                DecodeErrorKind::WrongShape { needs } => DriftKind::WrongShape { needs },
                _ => return Err(error),
            },
        };
        let mut reader = Reader::new(json);
        match reader.raw() {
            Ok(json) if reader.peek().is_none() => Ok(Self {
                marker: marker.map(Into::into),
                value: Unknown::new(json, Text::default(), why),
            }),
            _ => Err(explain(json, Some(Stop::Syntax))),
        }
    }
}

impl Blank for UnknownRecord {
    #[inline]
    fn blank() -> Self {
        Self { marker: None, value: Unknown::blank() }
    }
}

/// The serde form of a record that is more than its JSON: `{"format"?, "marker"?, "value"}`.
pub(crate) struct Envelope {
    pub format: Option<Text>,
    pub marker: Option<Text>,
    pub value: Json,
}

impl Envelope {
    pub(crate) fn serialize<S: serde::Serializer>(
        format: Option<&str>,
        record: &impl Record,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in [("format", format), ("marker", record.marker())] {
            value.map_or(Ok(()), |value| map.serialize_entry(key, value))?;
        }
        map.serialize_entry("value", &Json::written(|out| Encode::write(record, out)))?;
        map.end()
    }

    pub(crate) fn deserialize<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        let json = Json::trusted(&serde_bridge::deserialize(deserializer)?);
        let text = |key| json.get(key).and_then(|value| value.to_text());
        let value = json.get("value").ok_or_else(|| D::Error::missing_field("value"))?;
        Ok(Self { format: text("format"), marker: text("marker"), value })
    }
}

/// Declares the record enum of a format with markers. A variant's marker is `Some("__X__")` or `None`.
macro_rules! marked_records {
    (
        $(#[$attr:meta])*
        pub enum $name:ident in $format:ident {
            $($(#[$doc:meta])* $variant:ident($payload:ty) = $marker:expr,)*
        }
    ) => {
        $(#[$attr])*
        ///
        /// With serde, a record is `{"marker": …, "value": …}`.
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant($payload),)*
            /// Whatever this release cannot type, kept whole and written back.
            #[deprecated(note = "a later release may give this its own variant; use `_` with a guard on `marker()`")]
            Unknown($crate::UnknownRecord),
        }

        #[allow(deprecated)]
        const _: () = {
            use $crate::wire::{Blank, Depth, DriftReport, Encode, Envelope, Shape, Wire, decode_into, overwrite_blank};
            use $crate::{DecodeError, UnknownRecord};

            impl $name {
                fn payload(&self) -> &dyn Encode {
                    match self { $(Self::$variant(it) => it,)* Self::Unknown(it) => &it.value }
                }
            }

            impl Encode for $name {
                fn write(&self, out: &mut String) {
                    self.payload().write(out);
                }
                fn report_drift(&self, report: &mut DriftReport) {
                    self.payload().report_drift(report);
                }
                fn has_type(&self) -> bool {
                    match self { $(Self::$variant(it) => it.has_type(),)* Self::Unknown(_) => false }
                }
                fn stamp(&mut self, now: std::time::SystemTime) {
                    match self { $(Self::$variant(it) => it.stamp(now),)* Self::Unknown(_) => {} }
                }
            }

            impl $crate::WireForm for $name {}

            impl Blank for $name {
                #[inline]
                fn blank() -> Self {
                    Self::Unknown(Blank::blank())
                }
            }

            $(impl From<$payload> for $name {
                fn from(payload: $payload) -> Self {
                    Self::$variant(payload)
                }
            })*

            impl $crate::Record for $name {
                fn marker(&self) -> Option<&str> {
                    match self { $(Self::$variant(_) => $marker,)* Self::Unknown(it) => it.marker.as_deref() }
                }
            }

            impl $crate::format::ReadRecord for $name {
                const MARKERS: &'static [Option<&'static str>] = &[$($marker),*];

                fn read_record(&mut self, marker: Option<&str>, json: &str, depth: Depth) -> Result<(), DecodeError> {
                    $(if marker == $marker {
                        overwrite_blank(self, Self::$variant(Blank::blank()));
                    })else*
                    let error = match self {
                        $(Self::$variant(payload) => match decode_into(payload, json, depth) {
                            Ok(()) => return Ok(()),
                            Err(error) => Some(error),
                        },)*
                        Self::Unknown(_) => None,
                    };
                    *self = Self::Unknown(UnknownRecord::new(marker, json, error)?);
                    Ok(())
                }

                fn shapes() -> Vec<Shape> {
                    vec![$(<$payload>::shape()),*]
                }
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Envelope::serialize(None, self, serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let Envelope { marker, value, .. } = Envelope::deserialize(deserializer)?;
                    $crate::WireFormat::decode(&$crate::format::$format, marker.as_deref(), value.as_str())
                        .map_err(serde::de::Error::custom)
                }
            }
        };
    };
}
pub(crate) use marked_records;
