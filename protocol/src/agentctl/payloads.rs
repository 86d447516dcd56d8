//! The `data` of each event.

use super::{GuardMode, ModelSpec};
use crate::codex;
use crate::wire::{transparent, wire};
use crate::{Json, Text, TextOr, Timestamp, pi};

/// The data of `session.started`.
#[wire]
pub struct SessionStarted {
    /// The spec's name, from Pi and opencode.
    pub agent_name: Option<Text>,
    /// The conversation's id, from codex.
    pub thread_id: Option<Text>,
    /// The conversation's id, from claude.
    pub sdk_session_id: Option<Text>,
    /// The spec's model from Pi and opencode; its name alone from claude.
    pub model: Option<TextOr<ModelSpec>>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The data of `message`.
#[wire]
pub struct Message {
    /// The whole text. It is empty if the model only called tools, or failed.
    pub text: Text,
    /// Who speaks.
    #[wire(new)]
    pub role: Option<Role>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// Who speaks in a message. The Pi adapter passes on any role of Pi's.
#[wire(open)]
pub enum Role {
    /// The task, echoed by Pi and opencode.
    #[wire("user")]
    User,
    /// The model.
    #[wire("assistant")]
    Assistant,
    /// The text of a `tool.result`, again, from Pi.
    #[wire("toolResult")]
    ToolResult,
}

/// The data of `tool.call`.
#[wire]
pub struct ToolCall {
    /// The tool.
    #[wire(new)]
    pub tool_name: Option<Text>,
    /// Pairs the call with its result.
    pub call_id: Text,
    /// The arguments.
    pub args: Option<Json>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The data of `tool.result`. It does not name the tool.
#[wire]
pub struct ToolResult {
    /// The call that this answers.
    pub call_id: Text,
    /// Whether it failed. opencode says `false` for a shell command that exits non-zero.
    #[wire(new)]
    pub is_error: Option<bool>,
    /// Pi's whole result, or a string from the other adapters.
    #[wire(new)]
    pub content: Option<TextOr<pi::ToolResult>>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The data of `warning`.
#[wire]
pub struct Warning {
    /// The binding that lacks a capability, from the host.
    pub binding: Option<Text>,
    /// What it is about.
    #[wire(new)]
    pub kind: Option<WarningKind>,
    /// The pod's log line that was no event, from the Kubernetes backend.
    pub line: Option<Text>,
    /// What the guardrail did. claude leaves it out.
    pub mode: Option<GuardMode>,
    /// What the guardrail found, from claude.
    pub detected: Option<Vec<Text>>,
    /// The warning in words.
    #[wire(new)]
    pub message: Option<Text>,
    /// What the guardrail found, from the other adapters.
    pub patterns: Option<Vec<Text>>,
    /// The capability that is lacking, from the host.
    pub requirement: Option<Text>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// What a warning is about.
#[wire]
pub enum WarningKind {
    /// The model wrote a tool call as text.
    #[wire("hallucinated_tool_call")]
    HallucinatedToolCall,
    /// The binding lacks a capability that the spec requires.
    #[wire("unmet_runtime_requirement")]
    UnmetRuntimeRequirement,
    /// A pod wrote a line that is no event.
    #[wire("pod_log_non_ndjson")]
    PodLogNonNdjson,
}

/// The data of `error`.
#[wire]
pub struct Failure {
    /// What kind of error, from claude and from guardrails.
    pub kind: Option<FailureKind>,
    /// `block`, from a guardrail.
    pub mode: Option<GuardMode>,
    /// What went wrong.
    #[wire(new)]
    pub message: Option<Text>,
    /// What the guardrail found.
    pub patterns: Option<Vec<Text>>,
    /// `KubernetesBackend`, from that backend.
    pub source: Option<Text>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// What kind of error an adapter reports.
#[wire]
pub enum FailureKind {
    /// The model wrote a tool call as text.
    #[wire("hallucinated_tool_call")]
    HallucinatedToolCall,
    /// The spec could not be read.
    #[wire("invalid_spec")]
    InvalidSpec,
    /// The spec asks for what this adapter cannot do.
    #[wire("unsupported_spec")]
    UnsupportedSpec,
    /// The model call failed.
    #[wire("error")]
    Error,
    /// The adapter itself threw.
    #[wire("runtime_error")]
    RuntimeError,
    /// Claude's SDK failed in mid-run.
    #[wire("error_during_execution")]
    ErrorDuringExecution,
    /// The run used up its turns.
    #[wire("error_max_turns")]
    ErrorMaxTurns,
    /// The run used up its budget.
    #[wire("error_max_budget_usd")]
    ErrorMaxBudgetUsd,
    /// The model never gave output that fits the schema.
    #[wire("error_max_structured_output_retries")]
    ErrorMaxStructuredOutputRetries,
}

/// The data of `session.ended`.
#[wire]
pub struct SessionEnded {
    /// The stored session, when a chat ends.
    pub session_id: Option<Text>,
    /// Why it ended.
    #[wire(new)]
    pub reason: Option<EndReason>,
    /// What went wrong. claude leaves it out.
    pub message: Option<Text>,
    /// The run's tokens, from codex.
    pub usage: Option<codex::Usage>,
    /// The final answer, unscrubbed, from claude.
    pub result: Option<Text>,
    /// The number of turns, from claude.
    pub num_turns: Option<u64>,
    /// `KubernetesBackend`, from that backend.
    pub source: Option<Text>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// Why a session ended or paused.
#[wire]
pub enum EndReason {
    /// The adapter finished. An earlier `error` still fails the run.
    #[wire("completed")]
    Completed,
    /// The run failed.
    #[wire("error")]
    Error,
    /// The run was interrupted.
    #[wire("cancelled")]
    Cancelled,
    /// The user ended the chat.
    #[wire("ended")]
    Ended,
    /// The user left the chat.
    #[wire("paused")]
    Paused,
}

/// The data of `session.paused`.
#[wire]
pub struct SessionPaused {
    /// The stored session.
    #[wire(new)]
    pub session_id: Option<Text>,
    /// Always `paused`.
    #[wire(init = EndReason::Paused)]
    pub reason: Option<EndReason>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The data of `session.resumed`.
#[wire]
pub struct SessionResumed {
    /// The stored session.
    #[wire(new)]
    pub session_id: Option<Text>,
    /// The spec's name.
    pub agent_name: Option<Text>,
    /// When the session began.
    pub created_at: Option<Timestamp>,
    /// When it was last used.
    pub previous_last_active_at: Option<Timestamp>,
    /// How it was left.
    pub previous_status: Option<SessionStatus>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The state of a stored session.
#[wire]
pub enum SessionStatus {
    /// In use.
    #[wire("active")]
    Active,
    /// Left, to be resumed.
    #[wire("paused")]
    Paused,
    /// Ended by the user.
    #[wire("ended")]
    Ended,
    /// Its last turn failed.
    #[wire("failed")]
    Failed,
    /// Too old to be resumed.
    #[wire("expired")]
    Expired,
}

/// The data of `session.expired`.
#[wire]
pub struct SessionExpired {
    /// The stored session.
    #[wire(new)]
    pub session_id: Option<Text>,
    /// When it was last used; absent if it expired in mid-chat.
    pub last_active_at: Option<Timestamp>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The data of `model.request`.
#[wire]
pub struct ModelRequest {
    /// Messages in the request.
    pub message_count: Option<u64>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

/// The data of `model.response`.
#[wire]
pub struct ModelResponse {
    /// Input tokens.
    pub tokens_in: Option<u64>,
    /// Output tokens.
    pub tokens_out: Option<u64>,
    /// The provider's word for why the model stopped.
    pub finish_reason: Option<Text>,
    /// When it happened. Only a [`TextLine`](super::TextLine) has it here.
    #[wire(now)]
    pub ts: Option<Timestamp>,
}

macro_rules! reserved {
    ($($name:ident),*) => {$(
        /// The data of a reserved event, for which no payload is defined.
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// Whatever was sent.
            pub json: Json,
        }

        impl From<Json> for $name {
            fn from(json: Json) -> Self {
                Self { json }
            }
        }

        transparent!($name { json: Json });
    )*};
}

reserved!(ToolStarted, ToolCompleted, ToolFailed, ArtifactCreated, AuditEvent);

impl From<ModelSpec> for TextOr<ModelSpec> {
    fn from(model: ModelSpec) -> Self {
        Self::Structured(model)
    }
}

impl From<pi::ToolResult> for TextOr<pi::ToolResult> {
    fn from(result: pi::ToolResult) -> Self {
        Self::Structured(result)
    }
}
