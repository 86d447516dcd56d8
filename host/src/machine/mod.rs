//! Supervision and sessions without I/O, a clock or a runtime.
//!
//! A [`Machine`] makes every decision for `Supervisor`, `Session` and `pi::Client`. Use it directly
//! where tokio is not wanted, as in WebAssembly, or to test a host on a simulated clock.
//!
//! ```
//! use std::time::Duration;
//! use guestwire_host::machine::{
//!     Input, Limits, Machine, Output, Prompt, SessionOptions, Transport, Wiring,
//! };
//! use guestwire_host::{Follower, Pipe, Status, protocol::Format};
//!
//! let (follower, wiring) = (Follower::new(Format::Claude), Wiring::new(Transport::Child));
//! let mut machine = Machine::session(follower, Limits::default(), wiring, SessionOptions::new(7))?;
//! let turn = machine.prompt(Prompt::new("Count the bolts."), Duration::ZERO);
//!
//! // Write these bytes to the agent's stdin, and hand over what it answers.
//! machine.mark_written(machine.unwritten().len());
//! let stdout = br#"{"type":"result","subtype":"success","result":"Nine.","session_id":"s1"}
//! "#;
//! let now = Duration::from_secs(3);
//! machine.handle(Input::Read(Pipe::Stdout, stdout), now);
//!
//! let Some(Output::TurnEnd(ended, end)) = std::iter::from_fn(|| machine.poll_output(now)).last() else { panic!() };
//! assert_eq!((ended, end.outcome.status), (turn, Status::Succeeded));
//! # Ok::<(), guestwire_host::machine::CallError>(())
//! ```

mod ask;
mod calls;
mod conversation;
mod core;
mod output;
mod prompt;
mod protocol;
mod protocols;
mod turns;

pub use self::core::Machine;
pub use crate::runs::{Reception, TurnEnd};
pub use crate::watch::{Action, Input, Limits, StdinState, Transport, Wiring};
pub use ask::{Answer, ApprovalForm, Ask, AskForm, Choice, QuestionForm, ToolCall, ToolKind};
pub use calls::{AgentCommand, CallError, CallId};
pub use output::Output;
pub use prompt::{Prompt, PromptLimits, TurnId};
pub use protocol::SessionOptions;
pub use protocols::session_arguments;
