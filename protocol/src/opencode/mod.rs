//! OpenCode: the [`Event`]s that `opencode run --format json` prints.
//!
//! The stream has no header and no closing record. A step is one model call with its tools, and
//! each part of it is printed once, when it is complete. Neither `stop` nor an `error` need be the
//! end: only the end of input is.
//!
//! The types describe version 1.19, and also hold what version 2 does differently.

mod event;
mod failure;
mod part;

pub use event::*;
pub use failure::*;
pub use part::*;

use crate::format::declaration::Tools;

pub(crate) const TOOLS: Tools = Tools {
    shells: &["bash"],
    path_key: Some("filePath"),
    edit_keys: Some(["oldString", "newString"]),
};

impl crate::Record for Event {}
