//! Decides when a guest is stopped. This module does no I/O and reads no clock.
//!
//! [`Watch`] *judges* each item, which means passing it through the engine, as soon as it is read.
//! So no decision waits for a slow host. `machine` queues the resulting updates, and adds sessions.

mod exit_wait;
mod guest;
mod hints;
mod input;
mod limits;
mod merge;
mod read_ahead;
mod shutdown;
mod silence;
mod wiring;

pub use guest::Watch;
pub use input::Input;
pub use limits::{Limits, Time, earliest, is_due};
pub use shutdown::{Action, StopSignal};
pub use wiring::{StdinState, Transport, Wiring};
