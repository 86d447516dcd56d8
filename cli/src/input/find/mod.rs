//! Finding the files of logs. A log is its rotated parts in order, and the companions of a recording.

mod files;
mod named;
mod names;
mod walk;

pub use files::LogFiles;
pub use walk::{FoundLog, Origin, find};
