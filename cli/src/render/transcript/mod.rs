//! The library's transcript, printed three ways.

mod document;
pub mod html;
mod lines;
pub mod markdown;
mod terminal;

pub use document::{Document, Limits};
pub use terminal::{Terminal, TerminalArgs};
