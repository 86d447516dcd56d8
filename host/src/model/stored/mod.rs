//! Activities and outcomes as the records of the format `guestwire`, and back.
//!
//! The records are declared in the protocol crate, which gives their JSON and their schemas.

mod entry;
mod exact;
mod from_event;
mod names;
mod serde_bridge;
mod to_event;
mod values;

pub use names::Named;
pub use values::{is_writable, utc_day};
