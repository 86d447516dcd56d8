//! The client's side of Pi's RPC, without I/O or a clock.

mod calls;
mod prompts;
mod session;

pub use calls::{CallError, CallId, DialogAnswer, PromptLimits, Prompted};
pub use session::{Output, Session};
