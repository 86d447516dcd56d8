//! The events of agent-compose's later frames, which are the same for every provider.

use crate::wire::{family, wire};
use crate::{Json, Text, codex};

/// Progress of a turn, in the same terms for every provider. A provider leaves out the kinds that
/// it cannot report.
#[wire(tag = "kind")]
pub enum NeutralEvent {
    /// A model call begins. Codex has none.
    #[wire("step_start")]
    StepStart(StepStart),
    /// A model call ends, or with the scope `run`, the provider's work on a prompt.
    #[wire("step_end")]
    StepEnd(StepEnd),
    /// More of the reply.
    #[wire("text_delta")]
    TextDelta(TextDelta),
    /// More of the model's reasoning.
    #[wire("reasoning_delta")]
    ReasoningDelta(ReasoningDelta),
    /// A tool call begins, or more is known of it. Codex and Claude announce each call twice.
    #[wire("tool_call")]
    ToolCall(ToolCall),
    /// A tool call ends. Codex's web search has no such event.
    #[wire("tool_result")]
    ToolResult(ToolResult),
    /// The agent's plan, whole.
    #[wire("todo")]
    Todo(TodoList),
    /// Tokens were spent. Events of different scopes cover the same tokens.
    #[wire("usage")]
    Usage(TokenUsage),
    /// The provider tries again. dsh writes two for each retry.
    #[wire("retry")]
    Retry(Retry),
    /// The conversation is summarised. Claude gives only the end.
    #[wire("compaction")]
    Compaction(Compaction),
    /// The provider reports a problem. Only an `error` frame says that the turn failed.
    #[wire("error")]
    Error(ProviderError),
}

family! {
    first {
        /// The model call's number. It keeps rising for Pi, and starts again in each turn for dsh.
        pub step: Option<u64>,
    }

    /// A model call begins.
    pub struct StepStart {}

    /// A model call ends, or the provider's work on a prompt.
    pub struct StepEnd {
        /// What ends. Without it, a model call.
        pub scope: Option<Scope>,
        /// Why the model stopped. Pi and dsh leave it out at the token limit.
        pub stop_reason: Option<StepStopReason>,
        /// The provider's own word for that.
        pub raw_stop_reason: Option<Text>,
    }

    /// More of the reply.
    pub struct TextDelta {
        /// The content block that it belongs to.
        pub block_index: Option<u64>,
        /// The new text. It can end inside a surrogate pair, so join with [`Text::push`].
        pub text: Text,
    }

    /// More of the model's reasoning.
    pub struct ReasoningDelta {
        /// The content block that it belongs to.
        pub block_index: Option<u64>,
        /// The new text. It can end inside a surrogate pair, so join with [`Text::push`].
        pub text: Text,
    }

    /// A tool call begins, or more is known of it.
    pub struct ToolCall {
        /// The call that started the sub-agent which makes this one.
        pub parent_tool_use_id: Option<Text>,
        /// Pairs a call's events. Codex can use it again in a later turn.
        pub id: Text,
        /// The tool.
        #[wire(new)]
        pub name: Option<Text>,
        /// What kind of tool it is.
        pub tool_kind: Option<ToolKind>,
        /// How far the call has come. From Claude, `completed` only means that `input` is whole.
        pub status: Option<ToolStatus>,
        /// The arguments.
        pub input: Option<Json>,
        /// The shell command, from Codex.
        pub command: Option<Text>,
        /// That command's exit code.
        pub exit_code: Option<i64>,
        /// The files that Codex's patch changes, each with its `path` and `kind`.
        pub changes: Option<Json>,
    }

    /// A tool call ends.
    pub struct ToolResult {
        /// The call that started the sub-agent which made this one.
        pub parent_tool_use_id: Option<Text>,
        /// The call.
        pub id: Text,
        /// Whether it worked.
        #[wire(new)]
        pub ok: Option<bool>,
        /// What it returned. From Pi, this is the JSON of a [`pi::ToolResult`](crate::pi::ToolResult).
        pub output: Option<Text>,
        /// What went wrong. It is often a fixed phrase, with the cause in `output`.
        pub error: Option<Text>,
    }

    /// Tokens were spent.
    pub struct TokenUsage {
        /// What it covers. Codex says `turn`, and gives its thread's total so far.
        #[wire(new)]
        pub scope: Option<Scope>,
        /// The model.
        pub model: Option<Text>,
        /// Input tokens, without those read from the cache. Codex's include those written to it.
        #[wire(new)]
        pub input_tokens: Option<u64>,
        /// Output tokens, reasoning included.
        #[wire(new)]
        pub output_tokens: Option<u64>,
        /// The part of the output that is reasoning.
        pub reasoning_tokens: Option<u64>,
        /// Input tokens read from the cache.
        pub cached_tokens: Option<u64>,
        /// Input tokens written to the cache. dsh's are dropped.
        pub cache_write_tokens: Option<u64>,
        /// The price, as the provider reckons it.
        pub cost_usd: Option<f64>,
    }
}

/// How much of a session an event covers.
#[wire]
pub enum Scope {
    /// One model call.
    #[wire("step")]
    Step,
    /// One of Codex's turns.
    #[wire("turn")]
    Turn,
    /// All the provider's work on one prompt.
    #[wire("run")]
    Run,
}

/// Why a model stopped.
#[wire]
pub enum StepStopReason {
    /// It finished its reply.
    #[wire("stop")]
    Stop,
    /// It asked for a tool.
    #[wire("tool_use")]
    ToolUse,
    /// It reached its output limit.
    #[wire("max_tokens")]
    MaxTokens,
    /// It was interrupted.
    #[wire("cancelled")]
    Cancelled,
    /// The call failed.
    #[wire("error")]
    Error,
}

/// What a tool does. For every provider but Codex, the runtime guesses it from the tool's name.
#[wire]
pub enum ToolKind {
    /// It reads a file.
    #[wire("read")]
    Read,
    /// It writes or changes a file.
    #[wire("edit")]
    Edit,
    /// It deletes a file.
    #[wire("delete")]
    Delete,
    /// It moves a file.
    #[wire("move")]
    Move,
    /// It searches files.
    #[wire("search")]
    Search,
    /// It runs a command.
    #[wire("execute")]
    Execute,
    /// It lets the model think.
    #[wire("think")]
    Think,
    /// It uses the web.
    #[wire("fetch")]
    Fetch,
    /// None of these.
    #[wire("other")]
    Other,
}

/// How far a tool call has come.
#[wire]
pub enum ToolStatus {
    /// It has not started.
    #[wire("pending")]
    Pending,
    /// It runs.
    #[wire("in_progress")]
    InProgress,
    /// It worked.
    #[wire("completed")]
    Completed,
    /// It failed.
    #[wire("failed")]
    Failed,
}

/// The agent's plan, whole.
#[wire]
pub struct TodoList {
    /// Its steps.
    pub items: Vec<codex::Todo>,
}

/// The provider tries again.
#[wire]
pub struct Retry {
    /// What kind of failure it follows.
    #[wire(new)]
    pub reason: Option<RetryReason>,
    /// Which retry this is, from 1. It is 0 where the provider does not say.
    #[wire(new)]
    pub attempt: Option<u64>,
    /// How many there can be.
    pub max_attempts: Option<u64>,
    /// What went wrong.
    pub message: Option<Text>,
}

/// What kind of failure a retry follows.
#[wire]
pub enum RetryReason {
    /// The provider asked for fewer requests.
    #[wire("rate_limit")]
    RateLimit,
    /// The provider is overloaded.
    #[wire("overloaded")]
    Overloaded,
    /// The provider could not be reached.
    #[wire("network")]
    Network,
    /// None of these, or the runtime cannot tell.
    #[wire("other")]
    Other,
}

/// The conversation is summarised.
#[wire]
pub struct Compaction {
    /// Whether that begins or ends.
    pub phase: CompactionPhase,
}

/// Whether a compaction begins or ends.
#[wire]
pub enum CompactionPhase {
    /// It begins.
    #[wire("start")]
    Start,
    /// It ends.
    #[wire("end")]
    End,
}

/// The provider reports a problem.
#[wire]
pub struct ProviderError {
    /// How bad it is. Pi says `error` even when a retry follows.
    #[wire(new)]
    pub severity: Option<Severity>,
    /// The provider's code, such as `AUTH`.
    pub code: Option<Text>,
    /// Whether another try could work.
    pub retryable: Option<bool>,
    /// What went wrong.
    #[wire(new)]
    pub message: Option<Text>,
}

/// How bad a provider's problem is.
#[wire]
pub enum Severity {
    /// Something is amiss.
    #[wire("warning")]
    Warning,
    /// Something failed.
    #[wire("error")]
    Error,
    /// The turn cannot go on.
    #[wire("fatal")]
    Fatal,
}
