//! alineo: an HTTP bridge that runs Pi and rewrites its output as server-sent events.
//!
//! Messages, deltas and tool results pass through unchanged, so they are [`pi`](crate::pi)'s types.
//! `[DONE]` means only that the stream closed: it also follows a provider failure and an abort.
//!
//! Its later harness layer runs Claude Code and Codex behind the same framing. Their runs begin with
//! [`RunStart`] and end with [`Done`].

pub mod bridge;
mod event;
mod harness;
mod permission;

pub use event::*;
pub use harness::*;
pub use permission::*;

impl crate::Record for Event {}
