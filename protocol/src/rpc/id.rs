//! The id that pairs a response with its request.

use std::fmt;

use crate::wire::{self, Blank, Encode, Reader, Shape, Stop, Wire};
use crate::{Json, Text};

/// The id of a request: a string or a number. `7` and `"7"` differ.
#[derive(Clone, PartialEq)]
pub struct RequestId(Json);

impl RequestId {
    /// The id, if it is a string.
    pub fn to_text(&self) -> Option<Text> {
        self.0.to_text()
    }
}

impl From<Text> for RequestId {
    fn from(id: Text) -> Self {
        Self(id.into())
    }
}

impl From<&str> for RequestId {
    fn from(id: &str) -> Self {
        Text::from(id).into()
    }
}

impl From<u64> for RequestId {
    fn from(id: u64) -> Self {
        Self(Json::written(|out| id.write(out)))
    }
}

/// The id as JSON.
impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RequestId({self})")
    }
}

impl Blank for RequestId {
    fn blank() -> Self {
        Self(Json::blank())
    }
}

impl Wire for RequestId {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        match reader.peek() {
            Some(b'"' | b'-' | b'0'..=b'9') => self.0.read_into(reader),
            _ => Err(Stop::Shape),
        }
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::String, Shape::Number])
    }
}

impl Encode for RequestId {
    fn write(&self, out: &mut String) {
        self.0.write(out);
    }
}

wire::serde_by_wire_form!(RequestId);
