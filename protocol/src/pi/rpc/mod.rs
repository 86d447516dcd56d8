//! RPC mode: [`Command`]s on Pi's stdin, and their [`Response`]s among the events on its stdout.
//!
//! Match a response to its command by `id`. The events that a command causes come before its
//! response, except that a `prompt` is answered as soon as it is accepted.

mod commands;
mod data;
mod model;
mod tree;

use crate::Text;
pub use crate::rpc::RequestId;
use crate::wire::{Wire, wire};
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
