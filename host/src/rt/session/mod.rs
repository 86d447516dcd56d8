//! Chatting with an agent: one [`Session`] for Claude Code, Codex, Pi and any ACP agent.
//!
//! ```no_run
//! use guestwire_host::session::{Agent, Event, Session};
//!
//! # async fn host() -> Result<(), Box<dyn std::error::Error>> {
//! let session = Session::builder(Agent::claude(std::process::Command::new("claude"))).spawn().await?;
//! let mut turn = session.prompt("Fix the build.").start().await?;
//! while let Some(event) = turn.next().await {
//!     match event {
//!         Event::Activity(activity) => println!("{}", activity.to_json()),
//!         Event::Approval(ask) if ask.call().tool == "Edit" => ask.allow(),
//!         Event::Approval(ask) => ask.deny("Only edits are allowed."),
//!         _ => {}
//!     }
//! }
//! println!("{}", turn.outcome().await.status);
//! session.close().await;
//! # Ok(()) }
//! ```

mod builder;
mod event;
mod handle;
mod task;
mod turn;

pub use crate::machine::{AgentCommand, CallError, Choice, ToolCall, ToolKind};
pub use builder::{Agent, Builder};
pub use event::{Approval, Event, Events, Question, Request};
pub use handle::Session;
pub(super) use task::{Hooks, Listener, Order};
pub use turn::{PromptBuilder, Turn};
