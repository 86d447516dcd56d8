//! alineo: an HTTP bridge that runs Pi and rewrites its output as server-sent events.
//!
//! Messages, deltas and tool results pass through unchanged, so they are [`pi`](crate::pi)'s types.
//! `[DONE]` means only that the stream closed: it also follows a provider failure and an abort.

pub mod bridge;
mod event;

pub use event::*;

impl crate::Record for Event {}
