//! The shell around `watch`: processes, connections, files and the clock. The only tokio in the crate.

mod connection;
mod driver;
mod guest;
mod interrupt;
mod link;
pub mod pi;
mod process;
mod reader;
mod recording;
mod stdin;
mod supervisor;
#[cfg(unix)]
mod watchdog;

pub use connection::Connection;
pub use driver::Canceller;
pub use guest::Guest;
pub use interrupt::interrupt_signal;
pub use stdin::GuestStdin;
pub use supervisor::Supervisor;
