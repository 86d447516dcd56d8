//! A saved chat: one run for each prompt. No record ends a run, so its last message decides.

mod calls;
mod content;
mod dialect;
mod notices;

pub use dialect::Chat;
