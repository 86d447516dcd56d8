//! What Pi writes to stdout.

use super::rpc::{RequestId, Response};
use super::{Delta, Entry, Message, SessionHeader, ThinkingLevel, ToolResult, Usage, ui};
use crate::wire::{family, wire};
use crate::{Json, Text};

/// One line of Pi's stdout.
#[wire(tag = "type")]
pub enum Event {
    /// The first line in JSON mode.
    #[wire("session")]
    Session(Box<SessionHeader>),
    /// A run begins: a prompt, or another try at one.
    #[wire("agent_start")]
    AgentStart(AgentStart),
    /// A run ends. A retry or compaction can still follow.
    #[wire("agent_end")]
    AgentEnd(AgentEnd),
    /// The prompt is over, retries and compaction included. Since 0.80.4.
    #[wire("agent_settled")]
    AgentSettled(AgentSettled),
    /// One model call and its tool calls begin.
    #[wire("turn_start")]
    TurnStart(TurnStart),
    /// The turn's tool results are all in.
    #[wire("turn_end")]
    TurnEnd(TurnEnd),
    /// A message of any role begins. Messages never overlap.
    #[wire("message_start")]
    MessageStart(MessageStart),
    /// A piece of an assistant message.
    #[wire("message_update")]
    MessageUpdate(Box<MessageUpdate>),
    /// A message is complete. Count its usage here: `turn_end` and `agent_end` repeat it.
    #[wire("message_end")]
    MessageEnd(MessageEnd),
    /// A tool call begins. Calls run in parallel.
    #[wire("tool_execution_start")]
    ToolExecutionStart(Box<ToolExecutionStart>),
    /// A running tool has more output.
    #[wire("tool_execution_update")]
    ToolExecutionUpdate(Box<ToolExecutionUpdate>),
    /// A tool call ends. Ends come in finishing order.
    #[wire("tool_execution_end")]
    ToolExecutionEnd(Box<ToolExecutionEnd>),
    /// The queues of waiting messages changed.
    #[wire("queue_update")]
    QueueUpdate(QueueUpdate),
    /// Pi begins to summarise the conversation.
    #[wire("compaction_start")]
    CompactionStart(CompactionStart),
    /// Compaction ends. When overflow recovery gives up, this comes with no start.
    #[wire("compaction_end")]
    CompactionEnd(Box<CompactionEnd>),
    /// What [`Event::CompactionStart`] was called in 0.58.
    #[wire("auto_compaction_start")]
    AutoCompactionStart(AutoCompactionStart),
    /// What [`Event::CompactionEnd`] was called in 0.58.
    #[wire("auto_compaction_end")]
    AutoCompactionEnd(Box<AutoCompactionEnd>),
    /// Pi waits before it tries a failed run again.
    #[wire("auto_retry_start")]
    AutoRetryStart(Box<AutoRetryStart>),
    /// Retrying is over: inside the run that succeeded, or after the last that failed.
    #[wire("auto_retry_end")]
    AutoRetryEnd(AutoRetryEnd),
    /// Pi waits before it tries a failed summary again. Since 0.81.1.
    #[wire("summarization_retry_scheduled")]
    SummarizationRetryScheduled(Box<SummarizationRetryScheduled>),
    /// Another try at a summary begins.
    #[wire("summarization_retry_attempt_start")]
    SummarizationRetryAttemptStart(SummarizationRetryAttemptStart),
    /// Retrying a summary is over.
    #[wire("summarization_retry_finished")]
    SummarizationRetryFinished(SummarizationRetryFinished),
    /// The session gained an entry. Only some kinds are announced.
    #[wire("entry_appended")]
    EntryAppended(EntryAppended),
    /// The session was renamed.
    #[wire("session_info_changed")]
    SessionInfoChanged(SessionInfoChanged),
    /// The thinking level changed.
    #[wire("thinking_level_changed")]
    ThinkingLevelChanged(ThinkingLevelChanged),
    /// Output of the RPC command `bash`. Since 0.82.0.
    #[wire("bash_execution_update")]
    BashExecutionUpdate(BashExecutionUpdate),
    /// An extension's hook threw. The run goes on.
    #[wire("extension_error")]
    ExtensionError(Box<ExtensionError>),
    /// An extension asks the host to show something.
    #[wire("extension_ui_request")]
    ExtensionUiRequest(Box<ui::Request>),
    /// The answer to a command. Answers can come out of order.
    #[wire("response")]
    Response(Response),
}

/// A run begins: a prompt, or another try at one.
#[wire]
pub struct AgentStart {}

/// A run ends.
#[wire]
pub struct AgentEnd {
    /// Every message of this run, again.
    #[wire(new)]
    pub messages: Option<Vec<Message>>,
    /// Whether an automatic retry follows. It is `false` even if a retry after compaction does.
    pub will_retry: Option<bool>,
    /// `false` if the prompt is not over. Reported of the fork oh-my-pi; Pi does not write it.
    pub is_terminal: Option<bool>,
    /// `true` if another run follows. Reported of the fork oh-my-pi; Pi does not write it.
    pub will_continue: Option<bool>,
}

/// The prompt is over, retries and compaction included.
#[wire]
pub struct AgentSettled {
    /// Whether the prompt was aborted. Since 1.1.0.
    pub aborted: Option<bool>,
}

/// One model call and its tool calls begin.
#[wire]
pub struct TurnStart {}

/// The turn's tool results are all in.
#[wire]
pub struct TurnEnd {
    /// The turn's assistant message, again.
    #[wire(new)]
    pub message: Option<Message>,
    /// The turn's tool results, again, in call order.
    #[wire(init = Vec::new())]
    pub tool_results: Option<Vec<Message>>,
}

/// A message of any role begins.
#[wire]
pub struct MessageStart {
    /// The message so far.
    pub message: Message,
}

/// A piece of an assistant message.
#[wire]
pub struct MessageUpdate {
    /// The message's usage so far. Since 0.84.2.
    pub usage: Option<Usage>,
    /// What is new.
    #[wire("assistantMessageEvent")]
    pub delta: Delta,
    /// A snapshot, before 0.84.0. It can run ahead of the deltas, so never add a delta to it.
    pub message: Option<Message>,
}

/// A message is complete.
#[wire]
pub struct MessageEnd {
    /// The whole message.
    pub message: Message,
}

family! {
    first {
        /// Pairs a call's events. A nested call's id looks like `call_001/1`.
        pub tool_call_id: Text,
        /// The tool.
        #[wire(new)]
        pub tool_name: Option<Text>,
    }
    last {
        /// The call that made this one, if it is nested.
        pub parent_tool_call_id: Option<Text>,
    }

    /// A tool call begins.
    pub struct ToolExecutionStart {
        /// The arguments.
        pub args: Option<Json>,
    }

    /// A running tool has more output.
    pub struct ToolExecutionUpdate {
        /// The arguments, again.
        pub args: Option<Json>,
        /// The output so far, not an increment.
        pub partial_result: Option<ToolResult>,
    }

    /// A tool call ends.
    pub struct ToolExecutionEnd {
        /// What the tool returned.
        pub result: Option<ToolResult>,
        /// Whether it failed, or was unknown, invalid or blocked.
        pub is_error: Option<bool>,
        /// How long it ran; absent if it never did. Since 1.1.0.
        pub duration_ms: Option<u64>,
    }
}

/// Both queues of waiting messages, whole.
#[wire]
pub struct QueueUpdate {
    /// Messages for the next turn.
    #[wire(init = Vec::new())]
    pub steering: Option<Vec<Text>>,
    /// Messages for when the agent would otherwise stop.
    #[wire(init = Vec::new())]
    pub follow_up: Option<Vec<Text>>,
}

family! {
    first {
        /// What set it off.
        #[wire(new)]
        pub reason: Option<CompactionReason>,
    }

    /// Why Pi begins to summarise the conversation.
    pub struct CompactionStart {}

    /// [`CompactionStart`] under its name in 0.58.
    pub struct AutoCompactionStart {}
}

family! {
    first {
        /// What set it off.
        #[wire(new)]
        pub reason: Option<CompactionReason>,
        /// The summary; absent after a failure or abort.
        pub result: Option<CompactionResult>,
        /// Whether it was aborted.
        #[wire(init = false)]
        pub aborted: Option<bool>,
        /// Whether a new run follows.
        #[wire(init = false)]
        pub will_retry: Option<bool>,
        /// Why it failed.
        pub error_message: Option<Text>,
    }

    /// How a compaction went, and whether the prompt goes on.
    pub struct CompactionEnd {}

    /// [`CompactionEnd`] under its name in 0.58.
    pub struct AutoCompactionEnd {}
}

/// What sets off a compaction.
#[wire]
pub enum CompactionReason {
    /// The `compact` command.
    #[wire("manual")]
    Manual,
    /// The context is nearly full.
    #[wire("threshold")]
    Threshold,
    /// The provider refused the context as too long.
    #[wire("overflow")]
    Overflow,
}

/// What a compaction produced.
#[wire]
pub struct CompactionResult {
    /// The text that replaces the older messages.
    #[wire(new)]
    pub summary: Option<Text>,
    /// The first entry that stays as it is.
    pub first_kept_entry_id: Option<Text>,
    /// The size of the context before.
    pub tokens_before: Option<u64>,
    /// A guess at its size after.
    pub estimated_tokens_after: Option<u64>,
    /// What writing the summary cost.
    pub usage: Option<Usage>,
    /// Free-form. Built-in compaction gives `readFiles` and `modifiedFiles`.
    pub details: Option<Json>,
}

family! {
    first {
        /// Which retry this is, from 1.
        #[wire(new)]
        pub attempt: Option<u64>,
        /// How many there can be.
        pub max_attempts: Option<u64>,
        /// The wait before it.
        pub delay_ms: Option<u64>,
        /// What went wrong.
        pub error_message: Option<Text>,
    }

    /// Pi waits before it tries a failed run again.
    pub struct AutoRetryStart {}

    /// Pi waits before it tries a failed summary again.
    pub struct SummarizationRetryScheduled {}
}

/// Retrying is over: inside the run that succeeded, or after the last that failed. Several starts share one end.
#[wire]
pub struct AutoRetryEnd {
    /// Whether the last try worked.
    #[wire(new)]
    pub success: Option<bool>,
    /// How many retries there were.
    pub attempt: Option<u64>,
    /// The last error, if it gave up.
    pub final_error: Option<Text>,
}

/// Another try at a summary begins.
#[wire]
pub struct SummarizationRetryAttemptStart {
    /// What the summary is for.
    #[wire(new)]
    pub source: Option<SummarySource>,
    /// What set off the compaction.
    pub reason: Option<CompactionReason>,
}

/// What a summary is for.
#[wire]
pub enum SummarySource {
    /// Shrinking the context.
    #[wire("compaction")]
    Compaction,
    /// Leaving a branch of the session.
    #[wire("branchSummary")]
    BranchSummary,
}

/// Retrying a summary is over.
#[wire]
pub struct SummarizationRetryFinished {}

/// The session gained an entry.
#[wire]
pub struct EntryAppended {
    /// The entry, as in the session file.
    pub entry: Entry,
}

/// The session was renamed.
#[wire]
pub struct SessionInfoChanged {
    /// The new name.
    pub name: Option<Text>,
}

/// The thinking level changed.
#[wire]
pub struct ThinkingLevelChanged {
    /// The new level.
    pub level: ThinkingLevel,
}

/// Output of the RPC command `bash`.
#[wire]
pub struct BashExecutionUpdate {
    /// The id of the `bash` command.
    pub id: Option<RequestId>,
    /// A new chunk of output.
    pub delta: Text,
}

/// An extension's hook threw.
#[wire]
pub struct ExtensionError {
    /// The extension's file.
    #[wire(new)]
    pub extension_path: Option<Text>,
    /// The hook that threw.
    #[wire(new)]
    pub event: Option<Text>,
    /// What it threw.
    #[wire(new)]
    pub error: Option<Text>,
}
