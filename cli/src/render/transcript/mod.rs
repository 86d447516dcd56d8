//! The library's transcript in a terminal.

mod lines;
mod terminal;

pub use terminal::{Terminal, TerminalArgs};
