//! The laws, on every built-in format and on dialects that are written as a user would write them.

mod built_in;
mod clerk;
mod custom;
mod planted;
