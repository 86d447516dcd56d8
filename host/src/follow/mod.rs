//! From a guest's bytes, or its items, to activities and outcomes. No I/O, and no clock.

mod detection;
mod entries;
mod follower;
mod following;
mod intervention;
mod log;
mod pipe;
mod pipeline;
mod tracker;

pub use entries::Entries;
pub use follower::Follower;
pub use following::{Following, Step};
pub use log::{LogFollower, LogSource};
pub use pipe::{Flow, PerPipe};
pub use pipeline::Pipeline;
pub use tracker::Tracker;
