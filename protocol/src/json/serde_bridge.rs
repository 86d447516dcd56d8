//! JSON text to and from serde's data model, so that wire types work inside a caller's own types.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::value::RawValue;

use super::{Reader, Stop};

/// serde recurses, so anything deeper is handed over as raw text, which only `serde_json` takes.
const MAX_DEPTH: usize = 128;

/// Serializes the value that `json`, valid JSON, spells. A lone surrogate becomes U+FFFD.
pub(crate) fn serialize<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    Next { cursor: &Cell::new(Reader::new(json)), depth: 0 }.serialize(serializer)
}

/// The value at a shared cursor. Serializing it moves the cursor past it.
struct Next<'c, 'a> {
    cursor: &'c Cell<Reader<'a>>,
    depth: usize,
}

impl<'a> Next<'_, 'a> {
    fn step<T, E: ser::Error>(
        &self,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T, Stop>,
    ) -> Result<T, E> {
        let mut reader = self.cursor.get();
        let result = read(&mut reader);
        self.cursor.set(reader);
        result.map_err(|_| E::custom("a value was serialized twice"))
    }
}

impl Serialize for Next<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let child = Next { cursor: self.cursor, depth: self.depth + 1 };
        let mut first = true;
        let mut has_next =
            |closer| self.step(|reader| reader.has_next(std::mem::take(&mut first), closer));
        match self.cursor.get().peek() {
            Some(b'{' | b'[') if self.depth == MAX_DEPTH => {
                let raw: &RawValue =
                    serde_json::from_str(self.step(Reader::raw)?).map_err(ser::Error::custom)?;
                raw.serialize(serializer)
            }
            Some(b'{') => {
                self.step(|reader| reader.open(b'{'))?;
                let mut map = serializer.serialize_map(None)?;
                while has_next(b'}')? {
                    map.serialize_entry(
                        Reader::unescape(self.step(Reader::spelled_key)?.0).as_str(),
                        &child,
                    )?;
                }
                map.end()
            }
            Some(b'[') => {
                self.step(|reader| reader.open(b'['))?;
                let mut list = serializer.serialize_seq(None)?;
                while has_next(b']')? {
                    list.serialize_element(&child)?;
                }
                list.end()
            }
            Some(b'"') => serializer.serialize_str(&self.step(Reader::text)?),
            _ => serialize_scalar(self.step(Reader::raw)?, serializer),
        }
    }
}

fn serialize_scalar<S: Serializer>(spelled: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if let Ok(value) = spelled.parse() {
        serializer.serialize_u64(value)
    } else if let Ok(value) = spelled.parse() {
        serializer.serialize_i64(value)
    } else if let Ok(value) = spelled.parse() {
        serializer.serialize_f64(value)
    } else if let Ok(value) = spelled.parse() {
        serializer.serialize_bool(value)
    } else {
        serializer.serialize_unit()
    }
}

/// The next value as JSON text: untouched from `serde_json`, by way of `Value` from anything else.
pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Box<str>, D::Error> {
    Box::<RawValue>::deserialize(AnyFormat(deserializer)).map(Into::into)
}

/// Lets a `RawValue` come from another format, or from the buffer behind `flatten` and `untagged`.
struct AnyFormat<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for AnyFormat<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_newtype_struct(name, Relay { name, visitor })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        option unit unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct Relay<V> {
    name: &'static str,
    visitor: V,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Relay<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_map(map)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<V::Value, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        value.deserialize_newtype_struct(self.name, self.visitor).map_err(de::Error::custom)
    }
}
