//! From a guest's bytes, or its items, to activities and outcomes. No I/O, and no clock.

mod detection;
mod engines;
mod follower;
mod log;
mod pipe;
mod pipeline;
mod tracker;

pub use engines::{accounting_of, run_key};
pub use follower::Follower;
pub use log::LogFollower;
pub use pipe::{Flow, PerPipe};
pub use pipeline::Pipeline;
pub use tracker::Tracker;
