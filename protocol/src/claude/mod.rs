//! Claude Code, from 2.0.76 to 2.1.358. These docs call those two versions 2.0 and 2.1.
//!
//! All three streams are one JSON object a line, split at LF only: [`Event`]s on stdout with
//! `--output-format stream-json`, [`Input`]s on stdin with `--input-format stream-json`, and
//! [`Entry`]s in a saved session.
//!
//! A run is [`System::Init`], messages, and a [`RunResult`]. A result's `subtype` is `success` even
//! after an API error, so read `is_error` and `terminal_reason` too.
//!
//! Claude Code writes many diagnostic keys that its own types omit. Where a type here says that its
//! other keys are free-form, they are kept and written back, but are not drift. Read one with
//! [`WireForm::get`](crate::WireForm::get).
//!
//! ```
//! use guestwire_protocol::WireForm;
//! use guestwire_protocol::claude::{Input, Prompt, UserMessage};
//!
//! let prompt = Input::from(Prompt::new(UserMessage::new("Tidy the notes.")));
//! assert_eq!(
//!     prompt.to_json().as_str(),
//!     r#"{"type":"user","message":{"role":"user","content":"Tidy the notes."},"parent_tool_use_id":null,"session_id":""}"#,
//! );
//! ```

/// Declares records of stdout that end with their ids, and whose other keys are free-form.
macro_rules! notices {
    ($($(#[$doc:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        $(#[$doc])*
        ///
        /// Its other keys are free-form.
        #[crate::wire::wire(snake_case, open)]
        pub struct $name {
            $($fields)*
            /// The conversation that it belongs to.
            pub session_id: Option<crate::Text>,
            /// The record's own id.
            pub uuid: Option<crate::Text>,
            /// When it was written. Only in Claude Code 2.1.
            pub written_at: Option<crate::Timestamp>,
        }
    )*};
}

mod answers;
mod bookkeeping;
mod control;
mod entry;
mod event;
mod input;
mod message;
mod partial;
mod permission;
mod questions;
mod requests;
mod result;
mod system;
mod task;
mod usage;

pub use answers::*;
pub use bookkeeping::*;
pub use control::*;
pub use entry::*;
pub use event::*;
pub use input::*;
pub use message::*;
pub use partial::*;
pub use permission::*;
pub use questions::*;
pub use requests::*;
pub use result::*;
pub use system::*;
pub use task::*;
pub use usage::*;

use crate::format::declaration::Tools;

pub(crate) const TOOLS: Tools = Tools {
    shells: &["bash", "powershell"],
    path_key: Some("file_path"),
    edit_keys: Some(["old_string", "new_string"]),
};

impl crate::Record for Event {}
impl crate::Record for Input {}
impl crate::Record for Entry {}
