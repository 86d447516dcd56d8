//! The Pi coding agent, from 0.80.2 to 1.10.0.
//!
//! All three streams are one JSON object a line, split at LF only: [`Event`]s on stdout,
//! [`Command`]s on stdin in RPC mode, and [`Entry`]s in a session file. No record names Pi's version.
//!
//! Pi exits with 0 after a failed model call. The only sign is the last assistant message's
//! [`StopReason`], and a run is over only at [`Event::AgentSettled`], not at [`Event::AgentEnd`].

mod content;
mod delta;
mod entry;
mod event;
mod message;
pub mod rpc;
pub mod ui;
mod usage;

pub use content::*;
pub use delta::*;
pub use entry::*;
pub use event::*;
pub use message::*;
#[doc(no_inline)]
pub use rpc::{Command, Response};
pub use usage::*;

use crate::format::declaration::Tools;

pub(crate) const TOOLS: Tools = Tools {
    shells: &["bash", "powershell"],
    path_key: Some("path"),
    edit_keys: Some(["oldText", "newText"]),
};

impl crate::Record for Event {}
impl crate::Record for Command {}
impl crate::Record for Entry {}
