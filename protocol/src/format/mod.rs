//! The list of formats.
//!
//! A unit struct such as [`Pi`] names a format at compile time, and gives that format's own record
//! type. A [`Format`] names one at run time, and gives an [`AnyRecord`].

pub(crate) mod custom;
pub(crate) mod declaration;
pub(crate) mod framing;
mod list;
mod option;
mod record;
pub(crate) mod stored;
pub(crate) mod subject;

use std::fmt;
use std::str::FromStr;

use crate::DecodeError;
use crate::wire::{self, Blank, Depth, Envelope, Shape, Wire};
pub use custom::{CustomFormat, CustomRecord};
pub use list::*;
pub use option::FormatOption;
pub use record::Record;

/// A format, named at compile time or at run time. Only this crate implements the trait.
pub trait WireFormat: sealed::Sealed + fmt::Debug + Copy + Send + Sync + Unpin + 'static {
    /// The format's records.
    type Record: Record;

    /// Which format this is.
    fn format(&self) -> Format;

    /// Reads one record from its marker and its JSON. JSON that fits no type gives an unknown record.
    ///
    /// # Errors
    ///
    /// If `json` is not one JSON value, or the format has no such marker.
    #[inline]
    fn decode(&self, marker: Option<&str>, json: &str) -> Result<Self::Record, DecodeError> {
        let mut record = self.blank_record();
        self.decode_into(&mut record, marker, json, Depth::Whole).map(|()| record)
    }

    /// A record that means nothing, for [`decode_into`](Self::decode_into).
    #[doc(hidden)]
    fn blank_record(&self) -> Self::Record;

    /// As [`decode`](Self::decode), but in place. After an error, `blank` can only be dropped.
    #[doc(hidden)]
    fn decode_into(
        &self,
        blank: &mut Self::Record,
        marker: Option<&str>,
        json: &str,
        depth: Depth,
    ) -> Result<(), DecodeError>;

    /// Whether `record` belongs to this format. Only an [`AnyRecord`] can belong to another.
    #[doc(hidden)]
    fn holds(&self, _record: &Self::Record) -> bool {
        true
    }

    /// `record` as this format's own type, if it belongs to this format.
    #[doc(hidden)]
    fn narrow<'a>(&self, record: &'a AnyRecord) -> Option<&'a Self::Record>;
}

mod sealed {
    pub trait Sealed {}
}

/// How a record type is read.
pub(crate) trait ReadRecord: Blank {
    const MARKERS: &'static [Option<&'static str>];

    /// `self` is blank.
    fn read_record(
        &mut self,
        marker: Option<&str>,
        json: &str,
        depth: Depth,
    ) -> Result<(), DecodeError>;

    /// One for each of [`Self::MARKERS`].
    fn shapes() -> Vec<Shape>;
}

impl<T: Wire> ReadRecord for T {
    const MARKERS: &'static [Option<&'static str>] = &[None];

    #[inline]
    fn read_record(
        &mut self,
        _: Option<&str>,
        json: &str,
        depth: Depth,
    ) -> Result<(), DecodeError> {
        wire::decode_into(self, json, depth)
    }

    fn shapes() -> Vec<Shape> {
        vec![T::shape()]
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        Self::ALL
            .iter()
            .copied()
            .find(|format| format.name() == name)
            .ok_or_else(|| UnknownFormat(name.into()))
    }
}

impl serde::Serialize for Format {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Format {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A name that no [`Format`] has. The message lists the valid ones.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownFormat(String);

impl fmt::Display for UnknownFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
        write!(f, "unknown format {:?}; the formats are {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownFormat {}

impl serde::Serialize for AnyRecord {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Envelope::serialize(Some(self.format().name()), self, serializer)
    }
}

impl<'de> serde::Deserialize<'de> for AnyRecord {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        let Envelope { format, marker, value } = Envelope::deserialize(deserializer)?;
        let format: Format =
            format.ok_or_else(|| Error::missing_field("format"))?.parse().map_err(Error::custom)?;
        format.decode(marker.as_deref(), value.as_str()).map_err(Error::custom)
    }
}
