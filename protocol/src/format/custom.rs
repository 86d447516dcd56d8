//! Formats that are defined outside guestwire's crates, with plain serde types for their records.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::declaration::Declaration;
use crate::wire::{DriftReport, Encode};
use crate::{DecodeError, DriftKind, Json, WireForm};

/// A record as its format's own type.
type Parsed = Arc<dyn Any + Send + Sync>;

/// What `guestwire-host` makes of a user's dialect.
#[derive(Debug)]
pub struct CustomDeclaration {
    declaration: Declaration,
    parse: fn(&Json, &str) -> Result<Parsed, Misfit>,
    recognises: fn(&CustomRecord) -> bool,
    dialect: fn() -> &'static dyn Any,
}

impl CustomDeclaration {
    /// A format whose records are `R`s. This crate only hands `dialect` back.
    pub const fn new<R: DeserializeOwned + Send + Sync + 'static>(
        declaration: Declaration,
        recognises: fn(&CustomRecord) -> bool,
        dialect: fn() -> &'static dyn Any,
    ) -> Self {
        Self { declaration, parse: parse::<R>, recognises, dialect }
    }

    /// The format that it declares.
    pub const fn format(&'static self) -> CustomFormat {
        CustomFormat(self)
    }

    /// The dialect that `format` was declared with.
    pub fn dialect_of(format: CustomFormat) -> &'static dyn Any {
        (format.0.dialect)()
    }
}

/// A format of your own, which `guestwire_host::dialect::format` makes. Its name is its identity.
#[derive(Clone, Copy)]
pub struct CustomFormat(&'static CustomDeclaration);

impl CustomFormat {
    pub(super) fn declaration(self) -> &'static Declaration {
        &self.0.declaration
    }

    pub(super) fn decode(
        self,
        marker: Option<&str>,
        json: &str,
    ) -> Result<CustomRecord, DecodeError> {
        if !self.declaration().framing.allows(marker) {
            return Err(DecodeError::wrong_marker());
        }
        let json: Json = crate::wire::decode(json)?;
        let parsed = AssertUnwindSafe((self.0.parse)(&json, self.declaration().tag_key));
        let marker = marker.map(Into::into);
        Ok(CustomRecord(Arc::new(Parts { format: self, marker, json, parsed })))
    }
}

impl PartialEq for CustomFormat {
    fn eq(&self, other: &Self) -> bool {
        self.declaration().name == other.declaration().name
    }
}

impl Eq for CustomFormat {}

impl Hash for CustomFormat {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.declaration().name.hash(state);
    }
}

impl fmt::Debug for CustomFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declaration().name.fmt(f)
    }
}

/// A record of a [`CustomFormat`]. It keeps its JSON whole, whatever its Rust type leaves out.
#[derive(Clone)]
pub struct CustomRecord(Arc<Parts>);

struct Parts {
    format: CustomFormat,
    marker: Option<Box<str>>,
    json: Json,
    /// It is never changed, so a panic cannot leave it half made.
    parsed: AssertUnwindSafe<Result<Parsed, Misfit>>,
}

/// Why JSON is not of a format's record type.
#[derive(Debug)]
enum Misfit {
    UnknownType,
    WrongShape(String),
}

impl CustomRecord {
    /// The format that it belongs to.
    pub fn format(&self) -> CustomFormat {
        self.0.format
    }

    /// The text ahead of its JSON, in a format that has a marker.
    pub fn marker(&self) -> Option<&str> {
        self.0.marker.as_deref()
    }

    /// The record as its dialect's `Record`. `None` if its JSON does not fit that, or `R` is another type.
    pub fn downcast_ref<R: Any>(&self) -> Option<&R> {
        self.0.parsed.as_ref().ok()?.downcast_ref()
    }

    /// What serde found wrong with it, unless its type is merely unknown. It can quote the record.
    pub fn error(&self) -> Option<&str> {
        match &*self.0.parsed {
            Err(Misfit::WrongShape(message)) => Some(message),
            _ => None,
        }
    }

    /// Whether it shows that a stream is of its format.
    pub fn shows_format(&self) -> bool {
        (self.0.format.0.recognises)(self)
    }
}

impl Encode for CustomRecord {
    fn write(&self, out: &mut String) {
        self.0.json.write(out);
    }

    fn report_drift(&self, report: &mut DriftReport) {
        let why = match &*self.0.parsed {
            Ok(_) => return,
            Err(Misfit::UnknownType) => DriftKind::UnknownType,
            Err(Misfit::WrongShape(_)) => DriftKind::WrongShape { needs: None },
        };
        let tag = self.0.json.get(self.0.format.declaration().tag_key);
        report.add_tagged(why, &tag.and_then(|tag| tag.to_text()).unwrap_or_default());
    }

    fn has_type(&self) -> bool {
        self.0.parsed.is_ok()
    }
}

impl WireForm for CustomRecord {}

impl PartialEq for CustomRecord {
    fn eq(&self, other: &Self) -> bool {
        (self.format(), self.marker(), &self.0.json)
            == (other.format(), other.marker(), &other.0.json)
    }
}

impl fmt::Debug for CustomRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.0.format.declaration().name).field(&self.0.json).finish()
    }
}

fn parse<R: DeserializeOwned + Send + Sync + 'static>(
    json: &Json,
    tag_key: &str,
) -> Result<Parsed, Misfit> {
    json.parse::<R>().map(|record| Arc::new(record) as Parsed).map_err(|error| {
        let error = error.to_string();
        match is_of_unknown_type(&error, json, tag_key) {
            true => Misfit::UnknownType,
            false => Misfit::WrongShape(error),
        }
    })
}

/// Only the words of serde's error tell a new type from a known one that is damaged. Were they to
/// change, a new type would merely get a warning.
fn is_of_unknown_type(error: &str, json: &Json, tag_key: &str) -> bool {
    error.starts_with(&match json.get(tag_key).and_then(|tag| tag.to_text()) {
        Some(tag) => format!("unknown variant `{tag}`"),
        None => format!("missing field `{tag_key}`"),
    })
}
