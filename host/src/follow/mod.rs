//! From a guest's bytes, or its items, to activities and outcomes. Only `reader` does I/O.

mod detection;
mod entries;
mod follower;
mod format_choice;
mod host_actions;
mod host_side;
mod journal;
mod log;
mod other_format;
mod pipe;
mod reader;
mod stdin;
mod tracker;

pub use entries::Entries;
pub use follower::Follower;
pub use journal::JournalWriter;
pub use log::{LogFollower, LogSource};
pub use pipe::Flow;
pub use reader::{LogReader, ReadError};
pub use tracker::Tracker;
