//! A client for Pi's RPC mode, in Pi's own terms. [`Session`](crate::session::Session) is the same for every agent.
//!
//! ```no_run
//! use guestwire_host::pi::{Client, Prompted};
//! use guestwire_host::protocol::pi::rpc::{GetSessionStats, Prompt};
//!
//! # async fn host() -> Result<(), Box<dyn std::error::Error>> {
//! let mut command = tokio::process::Command::new("pi");
//! command.args(["--mode", "rpc"]);
//! let pi = Client::builder().on_update(|update| println!("{update:?}")).spawn(command)?;
//!
//! if let Prompted::Ran(outcome) = pi.prompt(Prompt::new("Count the bolts.")).await? {
//!     println!("{}: {:?}", outcome.status, outcome.text);
//! }
//! println!("{:?}", pi.call(GetSessionStats::new()).await?);
//! pi.close().await;
//! # Ok(()) }
//! ```

mod answers;
mod builder;
mod client;

pub use crate::machine::{CallError, PromptLimits};
pub use answers::{DialogAnswer, Prompted};
pub use builder::{Builder, Updates};
pub use client::Client;
