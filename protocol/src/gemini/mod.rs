//! Gemini CLI: the [`Event`]s that `gemini -p --output-format stream-json` prints, and the chats
//! that it saves, in [`session`].
//!
//! A run is `init`, the prompt, pieces of text and tool calls, and one `result`. The result says
//! `success` even after a loop, and the exit code can be an HTTP status.

mod event;
mod indented;
mod result;
pub mod session;

pub use event::*;
pub use indented::IndentedGemini;
pub use result::*;

use crate::format::declaration::Tools;
use crate::format::framing::{Framing, Lines};

pub(crate) const TOOLS: Tools = Tools {
    shells: &["run_shell_command"],
    path_key: Some("file_path"),
    edit_keys: Some(["old_string", "new_string"]),
};

/// A notice at start-up can lack its newline, and `init` then follows it on the same line.
pub(crate) const FRAMING: Framing =
    Framing::Lines(Lines { first_record: Some(r#"{"type":"init","#), ..Lines::JSON });

impl crate::Record for Event {}
