//! guestwire's own [`Event`]s: what `guestwire events` prints of any log, and what a guest can write
//! to be understood with no adapter. A `run_end` holds an [`Outcome`], which is also a line of
//! `guestwire summary --json`.
//!
//! Users store both, so keys and values are only ever added. A guest needs few of them:
//!
//! ```
//! use guestwire_protocol::WireForm;
//! use guestwire_protocol::guestwire::{Event, Outcome, RunEnd, Status};
//!
//! let end = Event::from(RunEnd::new(Outcome::new(Status::Succeeded)));
//! assert_eq!(end.to_json().as_str(), r#"{"type":"run_end","outcome":{"status":"succeeded"}}"#);
//! ```

mod event;
mod names;
mod outcome;
mod usage;

pub use event::*;
pub use names::*;
pub use outcome::*;
pub use usage::*;

impl crate::Record for Event {}
