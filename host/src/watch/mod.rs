//! When a guest is stopped. It does no I/O and reads no clock.
//!
//! [`Watch`] judges each item as soon as it is read, so no decision waits for a slow host.
//! `machine` queues what it gives, and speaks to the guest on top of it.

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
