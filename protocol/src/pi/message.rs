//! The messages of a conversation.

use super::{Block, Content, Usage};
use crate::wire::wire;
use crate::{Json, Map, Nullable, Text, UnixMillis};

/// One message. Hosts can add roles of their own.
#[wire(tag = "role", shared(timestamp: UnixMillis))]
pub enum Message {
    /// The system prompt and the tools. In the stream since 0.86.0.
    #[wire("system")]
    System(Box<SystemMessage>),
    /// A prompt, or a steering or follow-up message.
    #[wire("user")]
    User(Box<UserMessage>),
    /// The model's reply, or the record of a failed request.
    #[wire("assistant")]
    Assistant(Box<AssistantMessage>),
    /// What a tool returned.
    #[wire("toolResult")]
    ToolResult(Box<ToolResultMessage>),
    /// A message from an extension.
    #[wire("custom")]
    Custom(Box<CustomMessage>),
    /// What [`Message::Custom`] was called in session files of version 2.
    #[wire("hookMessage")]
    Hook(Box<HookMessage>),
    /// A shell command that the user ran. Only in responses and entries.
    #[wire("bashExecution")]
    BashExecution(Box<BashExecutionMessage>),
    /// What stands for compacted messages. Only in responses and entries.
    #[wire("compactionSummary")]
    CompactionSummary(Box<CompactionSummaryMessage>),
    /// What stands for a branch that was left. Only in responses and entries.
    #[wire("branchSummary")]
    BranchSummary(Box<BranchSummaryMessage>),
}

/// The system prompt and the tools.
#[wire]
pub struct SystemMessage {
    /// The prompt; empty when sections are used.
    #[wire(new)]
    pub content: Option<Content>,
    /// Named parts of the prompt. `null` removes one.
    pub sections: Option<Map<Nullable<Text>>>,
    /// When it was made.
    pub timestamp: Option<UnixMillis>,
    /// Tools that become available.
    pub tools_added: Option<Vec<ToolDefinition>>,
    /// Tools that are withdrawn.
    pub tools_removed: Option<Vec<ToolReference>>,
}

/// A tool as the model sees it.
#[wire]
pub struct ToolDefinition {
    /// What calls name it by.
    pub name: Text,
    /// What it does.
    pub description: Option<Text>,
    /// The JSON Schema of its arguments.
    pub parameters: Option<Json>,
    /// Provider-specific settings, or `false`.
    pub constrained_sampling: Option<Json>,
}

/// A tool, by name.
#[wire]
pub struct ToolReference {
    /// What calls name it by.
    pub name: Text,
}

/// A prompt, or a steering or follow-up message.
#[wire]
pub struct UserMessage {
    /// Text and images.
    pub content: Content,
    /// When it was sent.
    pub timestamp: Option<UnixMillis>,
}

/// The model's reply, or the record of a failed request.
#[wire]
pub struct AssistantMessage {
    /// Text, thinking and tool calls. It is empty after a failed request.
    #[wire(new)]
    pub content: Option<Vec<Block>>,
    /// The provider's API, an open set.
    pub api: Option<Text>,
    /// The provider, an open set.
    pub provider: Option<Text>,
    /// The model that was asked.
    pub model: Option<Text>,
    /// The tokens of this call.
    pub usage: Option<Usage>,
    /// Why the model stopped. It means nothing before `message_end`.
    #[wire(new)]
    pub stop_reason: Option<StopReason>,
    /// When the call began.
    pub timestamp: Option<UnixMillis>,
    /// The provider's id for the reply.
    pub response_id: Option<Text>,
    /// The model that answered, if it is another.
    pub response_model: Option<Text>,
    /// The provider's own word for why it stopped. Since 0.83.0.
    pub raw_stop_reason: Option<Text>,
    /// What went wrong, with `error` or `aborted`.
    pub error_message: Option<Text>,
    /// How long the call took.
    pub duration_ms: Option<u64>,
    /// The thinking level that was asked for.
    pub thinking_level: Option<ThinkingLevel>,
    /// Notes on trouble during the call.
    pub diagnostics: Option<Vec<Diagnostic>>,
    /// The provider's own word for the thinking level.
    pub provider_thinking_level: Option<Text>,
    /// Whether the provider says that the model ended its turn.
    pub end_turn: Option<bool>,
    /// An object that identifies a deferred reply.
    pub deferred: Option<Json>,
}

impl AssistantMessage {
    /// The text blocks, joined with nothing between them.
    pub fn text(&self) -> Text {
        Block::join_text(self.content.as_deref().unwrap_or_default())
    }
}

/// Why a model stopped.
#[wire]
pub enum StopReason {
    /// The model finished. Before 0.83.0, Pi also says this while the reply is still streaming.
    #[wire("stop")]
    Stop,
    /// It hit the output limit.
    #[wire("length")]
    Length,
    /// It waits for tool results.
    #[wire("toolUse")]
    ToolUse,
    /// The request failed. Pi has no other error event.
    #[wire("error")]
    Error,
    /// The host aborted it.
    #[wire("aborted")]
    Aborted,
    /// It is still streaming. Since 0.83.0.
    #[wire("pending")]
    Pending,
    /// The provider will answer later.
    #[wire("deferred")]
    Deferred,
}

/// How hard a model is asked to think.
#[wire]
pub enum ThinkingLevel {
    /// Not at all.
    #[wire("off")]
    Off,
    /// The least there is.
    #[wire("minimal")]
    Minimal,
    /// A little.
    #[wire("low")]
    Low,
    /// Moderately.
    #[wire("medium")]
    Medium,
    /// Hard.
    #[wire("high")]
    High,
    /// Harder.
    #[wire("xhigh")]
    ExtraHigh,
    /// The most there is. Since 0.80.6.
    #[wire("max")]
    Max,
}

/// A note on trouble during a model call.
#[wire]
pub struct Diagnostic {
    /// What kind of trouble.
    #[wire("type")]
    pub kind: Text,
    /// When it happened.
    pub timestamp: Option<UnixMillis>,
    /// The error, free-form.
    pub error: Option<Json>,
    /// Anything else, free-form.
    pub details: Option<Json>,
}

/// What a tool returned.
#[wire]
pub struct ToolResultMessage {
    /// The call that this answers.
    pub tool_call_id: Text,
    /// The tool.
    #[wire(new)]
    pub tool_name: Option<Text>,
    /// Text and images for the model.
    #[wire(new)]
    pub content: Option<Vec<Block>>,
    /// Free-form data for a user interface.
    pub details: Option<Json>,
    /// Whether the call failed.
    #[wire(init = false)]
    pub is_error: Option<bool>,
    /// How long the tool ran.
    pub duration_ms: Option<u64>,
    /// When it ended.
    pub timestamp: Option<UnixMillis>,
    /// The calls that the tool made itself.
    pub nested_calls: Option<NestedCalls>,
    /// What the tool's own model calls cost.
    pub usage: Option<Box<Usage>>,
}

/// The calls that a tool made itself. They have no result message of their own.
#[wire]
pub struct NestedCalls {
    /// In call order.
    pub calls: Vec<NestedCall>,
    /// Whether the list holds everything.
    pub complete: Option<bool>,
}

/// One call that a tool made.
#[wire]
pub struct NestedCall {
    /// The parent's id, a slash and a number.
    pub id: Text,
    /// The tool.
    #[wire(new)]
    pub name: Option<Text>,
    /// How it ended.
    #[wire(new)]
    pub status: Option<NestedCallStatus>,
    /// The arguments, unless they were left out.
    pub arguments: Option<Json>,
    /// How long it ran.
    pub duration_ms: Option<u64>,
    /// Why it failed.
    pub error: Option<Text>,
    /// The size of arguments that were left out.
    pub arguments_bytes: Option<u64>,
}

/// How a nested call ended.
#[wire]
pub enum NestedCallStatus {
    /// It succeeded.
    #[wire("ok")]
    Ok,
    /// It failed.
    #[wire("error")]
    Error,
    /// Its parent ended first.
    #[wire("unfinished")]
    Unfinished,
}

crate::wire::family! {
    first {
        /// The extension's name for this kind of message.
        #[wire(new)]
        pub custom_type: Option<Text>,
        /// What the model sees.
        #[wire(new)]
        pub content: Option<Content>,
        /// Whether a user interface shows it.
        pub display: Option<bool>,
        /// Free-form data for the extension.
        pub details: Option<Json>,
        /// When it was sent.
        pub timestamp: Option<UnixMillis>,
    }

    /// A message from an extension.
    pub struct CustomMessage {}

    /// What [`Message::Custom`] was called in session files of version 2.
    pub struct HookMessage {}
}

/// A shell command that the user ran.
#[wire]
pub struct BashExecutionMessage {
    /// The command line.
    pub command: Text,
    /// Its stdout and stderr together.
    #[wire(new)]
    pub output: Option<Text>,
    /// Absent if it was cancelled.
    pub exit_code: Option<i64>,
    /// Whether it was aborted.
    pub cancelled: Option<bool>,
    /// Whether `output` was cut.
    pub truncated: Option<bool>,
    /// The file that holds the uncut output.
    pub full_output_path: Option<Text>,
    /// When it ended.
    pub timestamp: Option<UnixMillis>,
    /// Whether it is hidden from the model.
    pub exclude_from_context: Option<bool>,
    /// Why the uncut output could not be saved.
    pub full_output_error: Option<Text>,
}

/// What stands for compacted messages.
#[wire]
pub struct CompactionSummaryMessage {
    /// The text that stands for the older messages.
    pub summary: Text,
    /// The size of the context before.
    pub tokens_before: Option<u64>,
    /// When it was made.
    pub timestamp: Option<UnixMillis>,
}

/// What stands for a branch that was left.
#[wire]
pub struct BranchSummaryMessage {
    /// The text that stands for the branch.
    pub summary: Text,
    /// The entry at which the branch was left.
    pub from_id: Option<Nullable<Text>>,
    /// When it was made.
    pub timestamp: Option<UnixMillis>,
}
