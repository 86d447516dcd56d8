//! RPC mode: [`Command`]s on Pi's stdin, and their [`Response`]s among the events on its stdout.
//!
//! Match a response to its command by `id`. The events that a command causes come before its
//! response, except that a `prompt` is answered as soon as it is accepted.

mod commands;
mod data;
mod model;
mod tree;

use std::fmt;

use crate::wire::{self, Blank, Encode, Reader, Shape, Stop, Wire, wire};
use crate::{Json, Text};
pub use commands::*;
pub use data::*;
pub use model::*;
pub use tree::{Node, NodeId, Tree};

/// A command that Pi answers, with the type of its answer's data. Only this crate implements the trait.
pub trait Request: Into<Command> + Wire + Send + 'static {
    /// What a successful response carries.
    type Data;

    /// The command with this `id`.
    fn into_command(self, id: RequestId) -> Command;

    /// The reply in `response`, if it answers this kind of command.
    fn reply(response: Response) -> Option<Reply<Self::Data>>;
}

/// What every response holds. `D` is the command's own data.
#[wire]
pub struct Reply<D> {
    /// The command's id, echoed unchecked.
    #[wire(before = "type")]
    pub id: Option<RequestId>,
    /// Whether Pi accepted the command.
    pub success: bool,
    /// The result. Many commands have none.
    pub data: Option<D>,
    /// Why the command was refused.
    pub error: Option<Text>,
}

/// The id of a command: a string or a number. `7` and `"7"` differ.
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
