//! How a run ended, and what it cost.

use super::{Origin, StopReason, ToolUseBlock, Usage};
use crate::wire::wire;
use crate::{Json, Map, Nullable, Text, Timestamp};

/// The end of a run, and all that `--output-format json` prints. Its other keys are free-form.
///
/// The run went well only if `subtype` is `success`, `is_error` is false, there is no
/// `prompt_ending`, and `terminal_reason` is `completed` or absent.
#[wire(snake_case, open)]
pub struct RunResult {
    /// Milliseconds spent in model calls.
    pub duration_api_ms: Option<u64>,
    /// Why the last finished model call stopped. Only in Claude Code 2.1.
    pub stop_reason: Option<Nullable<StopReason>>,
    /// The conversation, as `--resume` takes it.
    pub session_id: Option<Text>,
    /// An estimate at list prices, cumulative as `modelUsage` is.
    pub total_cost_usd: Option<f64>,
    /// The main agent's tokens in this run, without sub-agents, compaction or aborted calls.
    pub usage: Option<Usage>,
    /// Every call of the process so far, by model. Claude Code 2.1 adds the earlier calls of a
    /// resumed session.
    #[wire("modelUsage")]
    pub model_usage: Option<Map<ModelUsage>>,
    /// The calls of this run that were not allowed.
    pub permission_denials: Option<Vec<PermissionDenial>>,
    /// Why the agent's loop stopped. Only in Claude Code 2.1, and absent if no loop ran.
    pub terminal_reason: Option<TerminalReason>,
    /// What started the run, if no prompt did. Only in Claude Code 2.1.
    pub origin: Option<Origin>,
    /// Counts of the run's sub-agents. Only in Claude Code 2.1.
    pub subagent_stats: Option<Json>,
    /// Whether the run failed. Claude Code 2.0 says `false` even when the subtype is an error.
    #[wire(new)]
    pub is_error: Option<bool>,
    /// A count of messages, not of model calls.
    pub num_turns: Option<u64>,
    /// The kind of ending. An API error is a `success`.
    pub subtype: ResultKind,
    /// What went wrong, unless the subtype is `success`. Claude Code 2.0 leaves it empty.
    pub errors: Option<Vec<Text>>,
    /// Why the run could not start, such as `resume_target_not_found`.
    pub startup_failure_reason: Option<Text>,
    /// The HTTP status of the call that ended the run.
    pub api_error_status: Option<Nullable<u64>>,
    /// The API's name for that error, such as `authentication_error`.
    pub api_error_type: Option<Text>,
    /// Claude Code's name for it, such as `no_credential`.
    pub api_error: Option<Text>,
    /// The last message's text, which is the error if `is_error` is set. It can be empty.
    pub result: Option<Text>,
    /// The value that `--json-schema` asked for. It is absent if the model ignored the schema.
    pub structured_output: Option<Json>,
    /// Set if the prompt never reached the model.
    pub prompt_ending: Option<PromptEnding>,
    /// The call that a hook put off.
    pub deferred_tool_use: Option<ToolUseBlock>,
    /// The slash command that ran instead of a model.
    pub local_command: Option<Text>,
    /// Milliseconds from the run's start to its end.
    pub duration_ms: Option<u64>,
    /// The record's own id.
    pub uuid: Option<Text>,
    /// How many prompts wait for their turn. Only in Claude Code 2.1.
    pub queued_turn_count: Option<u64>,
    /// How many results the process wrote before this one. Only in Claude Code 2.1.
    pub result_index: Option<u64>,
    /// Every call since the previous result, by model. Only in Claude Code 2.1, and absent in
    /// `json` output.
    pub model_usage_since_last_result: Option<Map<ModelUsage>>,
    /// When it was written. Only in Claude Code 2.1.
    pub written_at: Option<Timestamp>,
}

/// The `subtype` of a result.
#[wire(open)]
pub enum ResultKind {
    /// The loop came to an end by itself, with an answer or with an API error.
    #[wire("success")]
    Success,
    /// It was interrupted, or could not start.
    #[wire("error_during_execution")]
    ErrorDuringExecution,
    /// It reached `--max-turns`.
    #[wire("error_max_turns")]
    MaxTurns,
    /// It reached `--max-budget-usd`.
    #[wire("error_max_budget_usd")]
    MaxBudget,
    /// The model never met the schema.
    #[wire("error_max_structured_output_retries")]
    MaxStructuredOutputRetries,
}

/// Why the agent's loop stopped.
#[wire(open)]
pub enum TerminalReason {
    /// The model answered.
    #[wire("completed")]
    Completed,
    /// A model call failed for good, or the model kept refusing.
    #[wire("api_error")]
    ApiError,
    /// The conversation does not fit the model's context.
    #[wire("prompt_too_long")]
    PromptTooLong,
    /// It reached `--max-turns`.
    #[wire("max_turns")]
    MaxTurns,
    /// It reached `--max-budget-usd`.
    #[wire("budget_exhausted")]
    BudgetExhausted,
    /// The model never met the schema.
    #[wire("structured_output_retry_exhausted")]
    StructuredOutputRetryExhausted,
    /// It was interrupted during a model call.
    #[wire("aborted_streaming")]
    AbortedStreaming,
    /// It was interrupted while tools ran.
    #[wire("aborted_tools")]
    AbortedTools,
    /// A hook stopped it.
    #[wire("hook_stopped")]
    HookStopped,
    /// A hook put off a call, which a resumed session takes up.
    #[wire("tool_deferred")]
    ToolDeferred,
}

/// The tokens and price of one model's calls. Its other keys are free-form.
#[wire(open)]
pub struct ModelUsage {
    /// Input tokens, without the cached ones.
    #[wire(new)]
    pub input_tokens: Option<u64>,
    /// Output tokens, reasoning included.
    #[wire(new)]
    pub output_tokens: Option<u64>,
    /// Input tokens read from the cache.
    pub cache_read_input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_creation_input_tokens: Option<u64>,
    /// The cache writes that stay for five minutes. Only in Claude Code 2.1.
    #[wire("cacheCreationEphemeral5mInputTokens")]
    pub cache_creation_5m_input_tokens: Option<u64>,
    /// The cache writes that stay for an hour. Only in Claude Code 2.1.
    #[wire("cacheCreationEphemeral1hInputTokens")]
    pub cache_creation_1h_input_tokens: Option<u64>,
    /// How often the API searched the web.
    pub web_search_requests: Option<u64>,
    /// An estimate at list prices.
    #[wire("costUSD")]
    pub cost_usd: Option<f64>,
    /// How many tokens the model can take in.
    pub context_window: Option<u64>,
    /// How many tokens the model can write in one call. Only in Claude Code 2.1.
    pub max_output_tokens: Option<u64>,
    /// The part of `outputTokens` that was reasoning. Only in Claude Code 2.1.
    pub thinking_tokens: Option<u64>,
}

/// A call that was not allowed. The run goes on without it.
#[wire(snake_case)]
pub struct PermissionDenial {
    /// The tool.
    #[wire(new)]
    pub tool_name: Option<Text>,
    /// The `id` of the call.
    #[wire(new)]
    pub tool_use_id: Option<Text>,
    /// Its arguments.
    pub tool_input: Option<Json>,
}

/// Why a prompt never reached the model. Its other keys are free-form.
#[wire(open)]
pub struct PromptEnding {
    /// Such as `blocked_by_hook`.
    #[wire(new)]
    pub kind: Option<Text>,
}
