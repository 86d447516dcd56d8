//! Gemini CLI: the [`Event`]s that `gemini -p --output-format stream-json` prints.
//!
//! A run is `init`, the prompt, pieces of text and tool calls, and one `result`. That says
//! `success` also after a loop, and the exit code can be an HTTP status.

mod event;
pub(crate) mod indented;
mod result;

pub use event::*;
pub use result::*;

impl crate::Record for Event {}
