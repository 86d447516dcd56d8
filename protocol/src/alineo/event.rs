//! The frames of a `/prompt` or `/bash` stream.

use super::harness::{Compaction, Done, HarnessError, Queue, Reasoning, Retry, RunStart, Vendor};
use super::permission::{PermissionRequest, PermissionResolved};
use crate::pi::{CompactionReason, CompactionResult, Delta, Message, ToolResult, ui};
use crate::wire::{family, wire};
use crate::{Json, Nullable, Text, TextOr, UnixMillis};

/// One `data:` frame: an AgentEvent, or the error that ends a stream.
#[wire(tag = "type")]
pub enum Event {
    /// A run begins.
    #[wire("agent_start")]
    AgentStart(AgentStart),
    /// A run ends, and `[DONE]` follows. Pi may still retry, unseen.
    #[wire("agent_end")]
    AgentEnd(AgentEnd),
    /// One model call and its tool calls begin.
    #[wire("turn_start")]
    TurnStart(TurnStart),
    /// The turn's tool results are all in.
    #[wire("turn_end")]
    TurnEnd(TurnEnd),
    /// A message of any role begins.
    #[wire("message_start")]
    MessageStart(MessageStart),
    /// A piece of an assistant message.
    #[wire("message_update")]
    MessageUpdate(Box<MessageUpdate>),
    /// A message is complete.
    #[wire("message_end")]
    MessageEnd(MessageEnd),
    /// A copy of Pi's text delta just before it, a harness's delta, or the whole output of `/bash`.
    #[wire("text")]
    Text(TextEvent),
    /// A tool call begins.
    #[wire("tool_start")]
    ToolStart(Box<ToolStart>),
    /// A running tool has more output.
    #[wire("tool_update")]
    ToolUpdate(Box<ToolUpdate>),
    /// A tool call ends.
    #[wire("tool_end")]
    ToolEnd(Box<ToolEnd>),
    /// An extension asked to show something. The bridge has already cancelled a dialog.
    #[wire("extension_ui")]
    ExtensionUi(Box<ExtensionUi>),
    /// Pi waits to retry. Only the next prompt's stream can show it.
    #[wire("auto_retry_start")]
    AutoRetryStart(Box<AutoRetryStart>),
    /// Retrying is over.
    #[wire("auto_retry_end")]
    AutoRetryEnd(AutoRetryEnd),
    /// The queues of waiting messages changed.
    #[wire("queue_update")]
    QueueUpdate(QueueUpdate),
    /// Pi begins to summarise the conversation.
    #[wire("compaction_start")]
    CompactionStart(CompactionStart),
    /// Compaction ends.
    #[wire("compaction_end")]
    CompactionEnd(Box<CompactionEnd>),
    /// An extension's hook threw. The run goes on, but alineo's own client takes it for the error frame.
    #[wire("extension_error")]
    ExtensionError(Box<ExtensionError>),
    /// The prompt was refused, or Pi exited. It is the last frame, and no `[DONE]` follows.
    #[wire(has = "error")]
    Error(ErrorFrame),
    /// A tool call waits for the host's decision.
    #[wire("permission_request")]
    PermissionRequest(Box<PermissionRequest>),
    /// A permission request has its answer.
    #[wire("permission_resolved")]
    PermissionResolved(Box<PermissionResolved>),
    /// A harness's run begins.
    #[wire("run_start")]
    RunStart(RunStart),
    /// More of the model's reasoning, from a harness.
    #[wire("reasoning")]
    Reasoning(Reasoning),
    /// A harness waits to try again, or has stopped trying.
    #[wire("retry")]
    Retry(Box<Retry>),
    /// A harness begins to summarise the conversation, or has done so.
    #[wire("compaction")]
    Compaction(Box<Compaction>),
    /// A harness's queues of waiting messages changed.
    #[wire("queue")]
    Queue(Box<Queue>),
    /// Something that only one harness has.
    #[wire("vendor")]
    Vendor(Box<Vendor>),
    /// A harness failed, and `done` follows.
    #[wire("error")]
    HarnessError(HarnessError),
    /// A harness's run ends, and `[DONE]` follows. This decides the run.
    #[wire("done")]
    Done(Done),
}

/// A run begins.
#[wire]
pub struct AgentStart {}

/// A run ends, and `[DONE]` follows.
#[wire]
pub struct AgentEnd {
    /// Every message of this run, again.
    #[wire(new)]
    pub messages: Option<Vec<Message>>,
}

family! {
    first {
        /// The turn's number, from a harness. Pi does not send it.
        pub turn_index: Option<u64>,
    }
    last {
        /// From a harness, its own event that this one was made from.
        pub raw: Option<Json>,
    }

    /// One model call and its tool calls begin.
    pub struct TurnStart {
        /// When the turn began. Pi does not send it.
        pub timestamp: Option<UnixMillis>,
    }

    /// The turn's tool results are all in.
    pub struct TurnEnd {
        /// The turn's assistant message, again.
        #[wire(new)]
        pub message: Option<Message>,
        /// The turn's tool results, again.
        #[wire(init = Vec::new())]
        pub tool_results: Option<Vec<Message>>,
    }
}

/// A message of any role begins.
#[wire]
pub struct MessageStart {
    /// The message so far. A harness has none.
    #[wire(new)]
    pub message: Option<Message>,
    /// From a harness, the id to fork at; `null` if it has none.
    pub message_id: Option<Nullable<Text>>,
    /// From a harness, its own event that this one was made from.
    pub raw: Option<Json>,
}

/// A piece of an assistant message.
#[wire]
pub struct MessageUpdate {
    /// A snapshot, with Pi before 0.84.0. It can run ahead of the deltas.
    pub message: Option<Message>,
    /// What is new.
    pub delta: Delta,
}

/// A message is complete.
#[wire]
pub struct MessageEnd {
    /// The whole message. A harness has none.
    #[wire(new)]
    pub message: Option<Message>,
    /// From a harness, the id to fork at; `null` if it has none.
    pub message_id: Option<Nullable<Text>>,
    /// From a harness, its own event that this one was made from.
    pub raw: Option<Json>,
}

/// A copy of Pi's text delta just before it, a harness's delta, or the whole output of `/bash`.
#[wire]
pub struct TextEvent {
    /// The new text. It can end inside a surrogate pair, so join with [`Text::push`].
    pub text: Text,
    /// From a harness, its own event that this one was made from.
    pub raw: Option<Json>,
}

family! {
    first {
        /// Pairs a call's events.
        pub tool_call_id: Text,
        /// The tool.
        #[wire(new)]
        pub tool_name: Option<Text>,
    }
    last {
        /// From a harness, its own event that this one was made from.
        pub raw: Option<Json>,
    }

    /// A tool call begins.
    pub struct ToolStart {
        /// The arguments.
        pub args: Option<Json>,
    }

    /// A running tool has more output.
    pub struct ToolUpdate {
        /// The output so far, not an increment.
        pub partial_result: Option<ToolResult>,
        /// The output so far, in whatever form a harness has it.
        pub partial: Option<Json>,
    }

    /// A tool call ends.
    pub struct ToolEnd {
        /// What the tool returned: Pi's result, or from a harness a string or `null`.
        pub result: Option<Nullable<TextOr<ToolResult>>>,
        /// Whether it failed.
        #[wire(init = false)]
        pub is_error: Option<bool>,
    }
}

/// An extension asked to show something.
#[wire]
pub struct ExtensionUi {
    /// The request's method, which `params` repeats.
    #[wire(new)]
    pub method: Option<Text>,
    /// Pi's request without its `type` and `id`.
    #[wire(new)]
    pub params: Option<ui::Request>,
    /// Whether the extension wanted an answer.
    #[wire(new)]
    pub is_dialog: Option<bool>,
    /// Pi's id for a dialog.
    pub request_id: Option<Text>,
}

/// Pi waits to retry.
#[wire]
pub struct AutoRetryStart {
    /// Which retry this is, from 1.
    #[wire(new)]
    pub attempt: Option<u64>,
    /// How many there can be.
    pub max_attempts: Option<u64>,
    /// The wait before it.
    pub delay_ms: Option<u64>,
    /// What went wrong.
    #[wire(init = Text::default())]
    pub error_message: Option<Text>,
}

/// Retrying is over.
#[wire]
pub struct AutoRetryEnd {
    /// Whether the last try worked.
    #[wire(new)]
    pub success: Option<bool>,
    /// How many retries there were.
    pub attempt: Option<u64>,
    /// The last error, if Pi gave up.
    pub final_error: Option<Text>,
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

    /// Pi begins to summarise the conversation.
    pub struct CompactionStart {}

    /// Compaction ends.
    pub struct CompactionEnd {
        /// The summary; `null` after a failure or abort.
        #[wire(init = None)]
        pub result: Option<Nullable<CompactionResult>>,
        /// Whether it was aborted.
        #[wire(init = false)]
        pub aborted: Option<bool>,
        /// Whether a new run follows.
        #[wire(init = false)]
        pub will_retry: Option<bool>,
    }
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

/// The prompt was refused, or Pi exited.
#[wire]
pub struct ErrorFrame {
    /// `pi exited`, `pi restarted`, `bash timeout`, or Pi's reason for refusing the prompt.
    #[wire(new)]
    pub error: Option<Text>,
}
