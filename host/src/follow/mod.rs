//! From a guest's bytes, or its items, to activities and outcomes. No I/O, and no clock.

mod detection;
mod engines;
mod follower;
mod pipe;
mod tracker;

pub use engines::run_key;
pub use follower::Follower;
pub use tracker::Tracker;
