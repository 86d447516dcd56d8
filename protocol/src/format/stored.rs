//! Reading a record back without a [`WireFormat`] at hand, as serde must.

use super::{AnyRecord, Format, ReadRecord, Record, WireFormat};

/// Every format's record type, and [`AnyRecord`].
pub trait StoredRecord: Record {
    /// The record's format, if its type does not tell that.
    fn stored_format(&self) -> Option<Format>;

    /// The record with this format, marker and JSON.
    ///
    /// # Errors
    ///
    /// With a message, if they make no record of this type.
    fn restore(format: Option<Format>, marker: Option<&str>, json: &str) -> Result<Self, String>;
}

impl<R: Record + ReadRecord> StoredRecord for R {
    fn stored_format(&self) -> Option<Format> {
        None
    }

    fn restore(_: Option<Format>, marker: Option<&str>, json: &str) -> Result<Self, String> {
        let mut record = Self::blank();
        record
            .read_record(marker, json, crate::wire::Depth::Whole)
            .map(|()| record)
            .map_err(|error| error.to_string())
    }
}

impl StoredRecord for AnyRecord {
    fn stored_format(&self) -> Option<Format> {
        Some(self.format())
    }

    fn restore(format: Option<Format>, marker: Option<&str>, json: &str) -> Result<Self, String> {
        let format = format.ok_or("a record of any format needs a `format`")?;
        format.decode(marker, json).map_err(|error| error.to_string())
    }
}
