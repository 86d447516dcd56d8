//! The client's side of Pi's RPC, without I/O or a clock.

mod calls;
mod outbox;
mod probe;
mod prompts;
mod session;

pub use calls::{CallError, CallId, DialogAnswer, PromptLimits, Prompted};
pub use session::{Output, Session};
