//! The Agent Client Protocol, versions 1 and 2: the [`Message`]s of both sides.
//!
//! In version 1 a turn lasts from `session/prompt` to its response. In version 2 that response only
//! acknowledges the prompt, and a [`StateUpdate`] ends the turn. [`rpc`](crate::rpc) pairs responses
//! with requests.
//!
//! ```
//! use guestwire_protocol::acp::{Message, Update};
//!
//! let line = r#"{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s1",
//!     "update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Hi"}}}}"#;
//! let Message::Update(note) = Message::from_json(line)? else { panic!() };
//! let Update::AgentMessageChunk(chunk) = &note.params.update else { panic!() };
//! assert_eq!(chunk.content.text().unwrap(), "Hi");
//! # Ok::<(), guestwire_protocol::DecodeError>(())
//! ```

mod content;
mod message;
mod methods;
mod tool;
mod turn;
mod update;

pub use content::*;
pub use message::*;
pub use methods::*;
pub use tool::*;
pub use turn::*;
pub use update::*;

use crate::format::declaration::Tools;
use crate::format::framing::{Framing, Lines, Recovery};

/// An agent's plugins can print to its stdout, also without a newline.
pub(crate) const FRAMING: Framing =
    Framing::Lines(Lines { recovery: Recovery::Always, ..Lines::JSON });

/// A call that names no tool goes by its kind.
pub(crate) const TOOLS: Tools = Tools { shells: &["execute"], path_key: None, edit_keys: None };
