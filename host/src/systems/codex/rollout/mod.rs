//! A rollout file: one run for each turn of the file's own thread.

mod calls;
mod dialect;
mod history;
mod life_cycle;
mod output;
mod responses;
mod tokens;
mod work;

pub use dialect::Rollout;
