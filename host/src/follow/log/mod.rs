//! Following a log as it is stored, with a [`Follower`](super::follower::Follower) for each of its sources.

mod follower;
mod leaving;
mod numbering;
mod roster;
mod sample;
mod search;
mod source;
mod sources;

pub use follower::LogFollower;
pub use source::LogSource;
