//! Reading and writing [`Text`] and [`Json`]. The wire traits are built on these two types, so the
//! impls stand apart from them to avoid a circle of imports.

use std::fmt::Write;

use super::{Json, Text};
use crate::wire::{self, Blank, Encode, Reader, Shape, Stop, Wire};
use crate::{DecodeError, json};

wire::blank_by_default!(Text);

impl Wire for Text {
    #[inline(always)]
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        reader.read_text(self)
    }

    fn shape() -> Shape {
        Shape::String
    }
}

impl Encode for Text {
    fn write(&self, out: &mut String) {
        if self.is_well_formed() {
            return json::write_string(self, out);
        }
        out.push('"');
        for (text, half) in self.pieces() {
            json::write_escaped(text, out);
            if let Some(half) = half {
                _ = write!(out, "\\u{half:04x}");
            }
        }
        out.push('"');
    }
}

impl<'de> serde::Deserialize<'de> for Text {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        wire::deserialize(deserializer)
    }
}

impl Json {
    /// Takes JSON text as it is. A leading BOM is accepted.
    ///
    /// # Errors
    ///
    /// If `json` is not one JSON value.
    pub fn from_json(json: &str) -> Result<Self, DecodeError> {
        wire::decode_document(json)
    }

    /// An object with these members, in this order.
    pub fn object<K: Into<Text>>(members: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::written(|out| {
            super::map::write_members::<Self>(
                members.into_iter().map(|(key, value)| (key.into(), value)),
                out,
            )
        })
    }
}

impl Blank for Json {
    #[inline]
    fn blank() -> Self {
        Self::trusted("")
    }
}

impl Wire for Json {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        *self = Self::trusted(reader.raw()?);
        Ok(())
    }

    fn shape() -> Shape {
        Shape::Any
    }
}

impl Encode for Json {
    fn write(&self, out: &mut String) {
        json::write_compact(self.as_str(), out);
    }
}

wire::serde_by_wire_form!(Json);

/// The JSON string that holds `text`.
impl From<Text> for Json {
    fn from(text: Text) -> Self {
        Self::written(|out| text.write(out))
    }
}
