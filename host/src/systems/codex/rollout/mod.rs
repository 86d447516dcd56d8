//! A rollout file: one run for each turn of the file's own thread.

mod calls;
mod dialect;
mod history;
mod life_cycle;
mod responses;
mod tokens;

pub use dialect::Rollout;
