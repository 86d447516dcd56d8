//! Many logs at once: finding them, and reading them on all cores.

mod batch;
mod cohort;
mod log;
mod parallel;
mod recordless;
mod walk;

pub use batch::read_all;
pub use log::OpenLog;
