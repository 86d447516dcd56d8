//! What a guest and its host owe each other: outcomes for prompts, and answers to questions.

mod prompts;
mod questions;

pub use prompts::{PromptStage, Prompts, Reception, SentPrompt, TurnEnd};
pub use questions::{AskedCall, OpenQuestion, Questions};

#[derive(Debug, Clone, Default)]
pub struct Exchange {
    /// Whether any record of the host's has been read. The guest then stays for more prompts.
    pub has_host_input: bool,
    pub prompts: Prompts,
    pub questions: Questions,
}
