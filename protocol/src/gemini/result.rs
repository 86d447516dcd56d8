//! The last record of a run, with its statistics.

use crate::wire::wire;
use crate::{Map, Text, Timestamp};

/// How a run ended and what it used. It does not repeat the answer.
#[wire]
pub struct RunResult {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// Gemini's verdict. It is `success` also after a loop, a safety stop or the token limit.
    pub status: Status,
    /// Why it failed. After empty replies, only the `error` record ahead says so.
    pub error: Option<Failure>,
    /// The only usage in the stream.
    pub stats: Option<Stats>,
}

/// How a run or a tool call ended.
#[wire]
pub enum Status {
    /// Nothing was thrown.
    #[wire("success")]
    Success,
    /// It failed, or was cancelled.
    #[wire("error")]
    Error,
}

/// Why a run or a tool call failed.
#[wire]
pub struct Failure {
    /// The class of error.
    #[wire("type", new)]
    pub kind: Option<FailureKind>,
    /// The error in words.
    #[wire(new)]
    pub message: Option<Text>,
}

/// The class of a run's error. Tools have their own, such as `file_not_found`, which can end a run too.
#[wire(open)]
pub enum FailureKind {
    /// Any error of the API.
    #[wire("Error")]
    Error,
    /// The run reached `model.maxSessionTurns`.
    #[wire("FatalTurnLimitedError")]
    TurnLimited,
    /// A signal cancelled the run.
    #[wire("FatalCancellationError")]
    Cancellation,
    /// The credentials are missing or wrong.
    #[wire("FatalAuthenticationError")]
    Authentication,
    /// The prompt cannot be used.
    #[wire("FatalInputError")]
    Input,
    /// The configuration cannot be used.
    #[wire("FatalConfigError")]
    Config,
    /// A tool failed in a way that ends the run.
    #[wire("FatalToolExecutionError")]
    ToolExecution,
}

/// What the whole process used, without the model calls that it broke off.
#[wire(snake_case)]
pub struct Stats {
    /// All tokens. Thinking is counted only here.
    pub total_tokens: Option<u64>,
    /// Input tokens, with the cached ones.
    pub input_tokens: Option<u64>,
    /// Output tokens, without thinking.
    pub output_tokens: Option<u64>,
    /// Input tokens read from the cache.
    pub cached: Option<u64>,
    /// Input tokens, without the cached ones.
    pub input: Option<u64>,
    /// How long the run took. It is 0 if the result has an `error`.
    pub duration_ms: Option<u64>,
    /// How many tools were called.
    pub tool_calls: Option<u64>,
    /// The same tokens again, by the model's name.
    pub models: Option<Map<ModelStats>>,
}

/// One model's share of the tokens.
#[wire(snake_case)]
pub struct ModelStats {
    /// All tokens. Thinking is counted only here.
    pub total_tokens: Option<u64>,
    /// Input tokens, with the cached ones.
    pub input_tokens: Option<u64>,
    /// Output tokens, without thinking.
    pub output_tokens: Option<u64>,
    /// Input tokens read from the cache.
    pub cached: Option<u64>,
    /// Input tokens, without the cached ones.
    pub input: Option<u64>,
}
