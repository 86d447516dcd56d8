//! Codex CLI 0.93.0 to 0.177.3: the stdout of `codex exec --json`, and its rollout files.
//!
//! One process is one run, from `thread.started` to `turn.completed` or `turn.failed`. An `error`
//! ends nothing, and usage is the thread's total, not the turn's. A rollout file, in [`session`],
//! has records and items of its own, and so has `codex app-server`, in [`app`].
//!
//! ```
//! use guestwire_protocol::codex::{Event, Item};
//!
//! let line = r#"{"type":"item.completed","item":{"id":"item_0","type":"agent_message","text":"Hi"}}"#;
//! let Event::ItemCompleted(completed) = Event::from_json(line)? else { panic!() };
//! assert!(matches!(completed.item, Item::AgentMessage(message) if message.text == "Hi"));
//! # Ok::<(), guestwire_protocol::DecodeError>(())
//! ```

pub mod app;
mod payloads;
pub mod session;

pub use payloads::*;

use crate::format::declaration::Tools;
use crate::wire::wire;

pub(crate) const TOOLS: Tools = Tools {
    shells: &["command_execution", "exec_command", "shell", "shell_command"],
    path_key: Some("path"),
    edit_keys: None,
};

impl crate::Record for Event {}

/// One line of the stdout of `codex exec --json`. Text arrives whole: there are no deltas.
#[wire(tag = "type")]
pub enum Event {
    /// The process has opened, resumed or forked its thread.
    #[wire("thread.started")]
    ThreadStarted(ThreadStarted),
    /// The turn begins. Codex 0.93.0 repeats it for each turn of a sub-agent.
    #[wire("turn.started")]
    TurnStarted(TurnStarted),
    /// An item began.
    #[wire("item.started")]
    ItemStarted(ItemStarted),
    /// An item changed.
    #[wire("item.updated")]
    ItemUpdated(ItemUpdated),
    /// An item is final.
    #[wire("item.completed")]
    ItemCompleted(ItemCompleted),
    /// A request to the model failed. It may be retried.
    #[wire("error")]
    Error(StreamError),
    /// The run succeeded.
    #[wire("turn.completed")]
    TurnCompleted(TurnCompleted),
    /// The run failed.
    #[wire("turn.failed")]
    TurnFailed(TurnFailed),
}
