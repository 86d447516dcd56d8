//! Threads, turns and their tokens. The other keys of each are free-form.

use crate::wire::wire;
use crate::{Json, Map, Nullable, Text, TextOr};

/// A conversation.
#[wire(open)]
pub struct Thread {
    /// Its id, which its rollout file has too.
    pub id: Text,
    /// Its model.
    pub model: Option<Nullable<Text>>,
    /// The folder that it works in.
    pub cwd: Option<Text>,
}

/// The work on one prompt, or on one task of a sub-agent.
#[wire(open)]
pub struct Turn {
    /// Its id.
    pub id: Text,
    /// The turn that the user started, which for a sub-agent is another.
    pub root_turn_id: Option<Nullable<Text>>,
    /// How far it has come.
    pub status: TurnStatus,
    /// Why it failed.
    pub error: Option<Nullable<TurnError>>,
    /// How long it took.
    pub duration_ms: Option<Nullable<u64>>,
}

/// How far a turn has come.
#[wire]
pub enum TurnStatus {
    /// It has not ended.
    #[wire("inProgress")]
    InProgress,
    /// It has succeeded.
    #[wire("completed")]
    Completed,
    /// The client stopped it.
    #[wire("interrupted")]
    Interrupted,
    /// It has failed.
    #[wire("failed")]
    Failed,
}

/// What went wrong with a turn, or with one attempt at a model call.
#[wire(open)]
pub struct TurnError {
    /// The error.
    pub message: Text,
    /// A code, or an object whose one key is the code.
    pub codex_error_info: Option<Nullable<TextOr<Map<Json>>>>,
    /// For a retry, its cause.
    pub additional_details: Option<Nullable<Text>>,
}

/// A thread's tokens.
#[wire(open)]
pub struct TokenUsage {
    /// Those of its whole life. They start again after the context overflows.
    pub total: Counts,
    /// Those of its last call. They can repeat, so their sum means nothing.
    pub last: Option<Counts>,
}

/// Tokens.
#[wire(open)]
pub struct Counts {
    /// Input tokens, with those read from the cache and written to it.
    pub input_tokens: u64,
    /// Input tokens read from the cache.
    pub cached_input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_write_input_tokens: Option<u64>,
    /// Output tokens, with reasoning.
    pub output_tokens: u64,
}
