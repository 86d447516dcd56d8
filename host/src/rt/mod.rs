//! The shell around `machine`: processes, connections, files and the clock. The only tokio in the crate.

mod connection;
#[cfg(target_os = "linux")]
mod descendants;
mod driver;
mod guest;
mod interrupt;
mod link;
pub mod pi;
mod process;
mod reader;
mod recording;
pub mod session;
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
