//! One dialect for each format. No system imports another; what two have in common is in `shared`.
//!
//! A record of a known type that could not be read still has its tag. Dialects look at that, so
//! that a broken ending is never taken for an unknown event.

mod acp;
mod agentctl;
mod agentskit;
mod alineo;
mod claude;
mod codex;
mod compose;
mod gemini;
mod guestwire;
mod opencode;
mod pi;
pub mod shared;
mod thyme;
