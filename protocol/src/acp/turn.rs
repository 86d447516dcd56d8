//! How a turn ends, in either version.

use crate::rpc::RpcError;
use crate::wire::wire;
use crate::{Json, Nullable, Text};

/// The response to a prompt. Its other keys are free-form.
#[wire(open)]
pub struct PromptResult {
    /// In version 1, why the turn has ended.
    pub stop_reason: Option<StopReason>,
    /// In version 1, the turn's tokens. The field is not yet stable.
    pub usage: Option<Nullable<Usage>>,
    /// In version 2, the id of the prompt, which the agent has accepted.
    pub message_id: Option<Text>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// What a session is doing, in version 2, or what a sub-agent is doing. Its other keys are free-form.
#[wire(open)]
pub struct StateUpdate {
    /// The state. It can repeat.
    pub state: State,
    /// Why the work has ended. An `idle` without a reason ends nothing.
    pub stop_reason: Option<Nullable<StopReason>>,
    /// What went wrong, if the reason is `error`.
    pub error: Option<Nullable<RpcError>>,
    /// The tokens of the work that has ended.
    pub usage: Option<Nullable<Usage>>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// What a session is doing.
#[wire]
pub enum State {
    /// It works.
    #[wire("running")]
    Running,
    /// It waits for the client's answer.
    #[wire("requires_action")]
    RequiresAction,
    /// It waits for a prompt.
    #[wire("idle")]
    Idle,
    /// The agent cannot tell.
    #[wire("unknown")]
    Untold,
}

/// Why a turn has ended.
#[wire]
pub enum StopReason {
    /// The agent is done. In version 1, several agents also say this after a failure.
    #[wire("end_turn")]
    EndTurn,
    /// The model reached its limit of tokens.
    #[wire("max_tokens")]
    MaxTokens,
    /// The turn reached its limit of model calls.
    #[wire("max_turn_requests")]
    MaxTurnRequests,
    /// The model refused to go on.
    #[wire("refusal")]
    Refusal,
    /// The client cancelled the turn.
    #[wire("cancelled")]
    Cancelled,
    /// The turn failed, in version 2.
    #[wire("error")]
    Error,
}

/// A turn's tokens. Agents differ on whether the input includes the cache, and on whether the
/// output includes reasoning.
#[wire]
pub struct Usage {
    /// All tokens.
    pub total_tokens: Option<u64>,
    /// Input tokens.
    pub input_tokens: Option<u64>,
    /// Output tokens.
    pub output_tokens: Option<u64>,
    /// Tokens of reasoning.
    pub thought_tokens: Option<Nullable<u64>>,
    /// Input tokens read from the cache.
    pub cached_read_tokens: Option<Nullable<u64>>,
    /// Input tokens written to the cache.
    pub cached_write_tokens: Option<Nullable<u64>>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}
