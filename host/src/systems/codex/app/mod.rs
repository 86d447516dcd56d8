//! `codex app-server`: a run is a turn that the user has started, with the turns of its sub-agents.

mod dialect;
mod items;
mod questions;
mod server;
mod turn;

pub use dialect::AppServer;
