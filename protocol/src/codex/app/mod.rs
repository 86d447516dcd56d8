//! `codex app-server`: the [`Message`]s of the server and of its client.
//!
//! It is JSON-RPC without the `jsonrpc` key. A turn lasts from `turn/started` to `turn/completed`,
//! which is also how it fails. The turns of sub-agents come on the same connection.
//! [`rpc`](crate::rpc) pairs responses with requests.

mod item;
mod message;
mod methods;
mod notifications;
mod turn;

pub use item::*;
pub use message::*;
pub use methods::*;
pub use notifications::*;
pub use turn::*;
