//! Supervision, without I/O or a clock: events and the time in; updates, actions and the next deadline out.
//!
//! [`Watch`] decides when a guest is stopped, and [`pi::Session`] speaks Pi's RPC on top of it.
//! `rt` is the shell that gives both their pipes and their clock.

mod dialogs;
mod event;
mod hints;
mod limits;
mod machine;
mod merge;
mod meter;
pub mod pi;
mod read_ahead;
mod shutdown;
mod silence;
mod stay;
mod stdin;

pub use event::Event;
pub use limits::{Limits, Time};
pub use machine::Watch;
pub use shutdown::{Action, StopSignal, Transport};
pub use stdin::StdinKind;
