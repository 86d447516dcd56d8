//! A rollout file: one thread, as Codex saves it under `$CODEX_HOME/sessions/`.
//!
//! Each message is there twice: as a [`ResponseItem`], which the model reads or writes, and as an
//! [`Event`], which the user sees. A file in *paginated* mode numbers its lines and has
//! [`Event::ItemCompleted`]. One in *legacy* mode, which 0.93.0 creates and later versions keep, has
//! [`Event::UserMessage`] and [`Event::AgentMessage`] instead. A fork or a sub-agent can start with
//! copies of its parent's records.

mod bookkeeping;
mod entry;
mod event;
mod item;
mod response;
mod tokens;

pub use bookkeeping::*;
pub use entry::*;
pub use event::*;
pub use item::*;
pub use response::*;
pub use tokens::*;

impl crate::Record for Entry {}
