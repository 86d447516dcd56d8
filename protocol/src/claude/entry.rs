//! The lines of a saved session, which Claude Code calls a transcript.

use super::{AssistantMessage, ErrorKind, ModelUsage, Origin, UserMessage};
use crate::wire::wire;
use crate::{Json, Map, Nullable, Text, Timestamp};

/// One line of a saved session, or of a sub-agent's file. Other keys are free-form in all of them.
///
/// There is no header and no result. Read entries in file order, since one chain of parents misses
/// the results of parallel calls.
#[wire(tag = "type", shared(session_id: Text, timestamp: Timestamp))]
pub enum Entry {
    /// A prompt, a tool's result, or a note of Claude Code's own.
    #[wire("user")]
    User(Box<UserEntry>),
    /// One block of a reply.
    #[wire("assistant")]
    Assistant(Box<AssistantEntry>),
    /// A compaction, a retry or a remark.
    #[wire("system")]
    System(Box<SystemEntry>),
    /// Context that Claude Code added for the model. New only.
    #[wire("attachment")]
    Attachment(Box<AttachmentEntry>),
    /// A prompt entered or left the queue.
    #[wire("queue-operation")]
    QueueOperation(Box<QueueOperationEntry>),
    /// The session's totals when a process exited. New only, like all below.
    #[wire("cost-state")]
    CostState(Box<CostStateEntry>),
    /// A model was called.
    #[wire("api-request")]
    ApiRequest(Box<ApiRequestEntry>),
    /// What several requests have in common.
    #[wire("api-request-shape")]
    ApiRequestShape(Box<ApiRequestShapeEntry>),
    /// A part of a request that has no entry of its own.
    #[wire("api-request-blob")]
    ApiRequestBlob(Box<ApiRequestBlobEntry>),
    /// Where requests go.
    #[wire("api-request-route")]
    ApiRequestRoute(Box<ApiRequestRouteEntry>),
    /// A tool began to run.
    #[wire("call-started")]
    CallStarted(Box<CallStartedEntry>),
    /// A list of tools.
    #[wire("tools-used")]
    ToolsUsed(Box<ToolsUsedEntry>),
    /// Where the conversation stands.
    #[wire("last-prompt")]
    LastPrompt(Box<LastPromptEntry>),
    /// The session's mode.
    #[wire("mode")]
    Mode(Box<ModeEntry>),
    /// Internal state.
    #[wire("atis-latch")]
    AtisLatch(Box<AtisLatchEntry>),
}

/// Declares the entries that make up the conversation, each of which names the one before it.
macro_rules! chained {
    ($($(#[$doc:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        $(#[$doc])*
        #[wire(open)]
        pub struct $name {
            /// The `uuid` of the entry before this one; `null` at a root.
            #[wire(init = None)]
            pub parent_uuid: Option<Nullable<Text>>,
            /// Whether it is a sub-agent's.
            pub is_sidechain: Option<bool>,
            $($fields)*
            /// The entry's id. A forked session's copy keeps it.
            pub uuid: Option<Text>,
            /// When it was made.
            #[wire(now)]
            pub timestamp: Option<Timestamp>,
            /// The kind of account, such as `external`.
            pub user_type: Option<Text>,
            /// How Claude Code was started, such as `sdk-cli`. New only.
            pub entrypoint: Option<Text>,
            /// The working directory.
            pub cwd: Option<Text>,
            /// The session. A sub-agent's entries have their parent's.
            pub session_id: Option<Text>,
            /// The version of Claude Code.
            pub version: Option<Text>,
            /// The branch of the working directory. It can be empty.
            pub git_branch: Option<Text>,
            /// The sub-agent's id.
            pub agent_id: Option<Text>,
            /// A name for the session that people can remember.
            pub slug: Option<Text>,
        }
    )*};
}

chained! {
    /// A message to the model.
    pub struct UserEntry {
        /// The prompt that it belongs to. New only.
        pub prompt_id: Option<Text>,
        /// One tool result, or text.
        pub message: UserMessage,
        /// Whether Claude Code wrote it for the model.
        pub is_meta: Option<bool>,
        /// Whether it is the summary that follows a compaction.
        pub is_compact_summary: Option<bool>,
        /// The result again, in the tool's own shape.
        pub tool_use_result: Option<Json>,
        /// What sent it, if the user did not. New only.
        pub origin: Option<Origin>,
    }

    /// A block that a model wrote, or an error of Claude Code's own.
    pub struct AssistantEntry {
        /// The block. Its `usage` repeats in each entry of one `id`, and can grow.
        pub message: AssistantMessage,
        /// The API's id of the request.
        pub request_id: Option<Text>,
        /// The kind of error that the text reports.
        pub error: Option<ErrorKind>,
        /// Whether the text reports a failed model call.
        pub is_api_error_message: Option<bool>,
        /// The HTTP status of that call. New only.
        pub api_error_status: Option<u64>,
        /// Whether the block was cut short. New only.
        pub is_aborted_mid_stream: Option<bool>,
    }

    /// Something that happened beside the conversation. The subtype tells which fields apply.
    pub struct SystemEntry {
        /// In a compaction, whose `parentUuid` is `null`: the entry before it.
        pub logical_parent_uuid: Option<Text>,
        /// What happened.
        #[wire(new)]
        pub subtype: Option<SystemEntryKind>,
        /// The same in words.
        pub content: Option<Text>,
        /// How grave it is, such as `info` or `error`.
        pub level: Option<Text>,
        /// In a compaction: its `trigger` and `preTokens`.
        pub compact_metadata: Option<Json>,
        /// In `api_error`: its `message` and `status`.
        pub error: Option<Json>,
        /// In `api_error`: the wait before the next try, in milliseconds.
        pub retry_in_ms: Option<f64>,
        /// In `api_error`: which retry comes next, from 1.
        pub retry_attempt: Option<u64>,
        /// In `api_error`: how many there can be.
        pub max_retries: Option<u64>,
    }

    /// Context for the model that is no turn of the conversation.
    pub struct AttachmentEntry {
        /// An object whose `type` tells what it is.
        #[wire(new)]
        pub attachment: Option<Json>,
        /// How the model was shown it.
        pub rendered: Option<Json>,
    }
}

/// The `subtype` of a session's `system` entry.
#[wire(open)]
pub enum SystemEntryKind {
    /// A summary takes over. It follows as a `user` entry.
    #[wire("compact_boundary")]
    CompactBoundary,
    /// A model call failed, and will be tried again. New only, like all below.
    #[wire("api_error")]
    ApiError,
    /// The `Stop` hooks have run.
    #[wire("stop_hook_summary")]
    StopHookSummary,
    /// A slash command has run.
    #[wire("local_command")]
    LocalCommand,
    /// A line for the user to read.
    #[wire("informational")]
    Informational,
}

/// Declares the entries that stand outside the conversation.
macro_rules! bookkeeping {
    ($($(#[$doc:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        $(#[$doc])*
        #[wire(open)]
        pub struct $name {
            $($fields)*
            /// When it was made, in the entries that say so.
            pub timestamp: Option<Timestamp>,
            /// The session.
            #[wire(new)]
            pub session_id: Option<Text>,
        }
    )*};
}

bookkeeping! {
    /// A change to the queue of prompts.
    pub struct QueueOperationEntry {
        /// Such as `enqueue` or `dequeue`.
        #[wire(new)]
        pub operation: Option<Text>,
        /// The prompt.
        pub content: Option<Json>,
    }

    /// Cumulative totals, with sub-agents and compaction. A killed process adds nothing to them.
    pub struct CostStateEntry {
        /// An estimate at list prices.
        #[wire("totalCostUSD")]
        pub total_cost_usd: Option<f64>,
        /// The tokens and price of each model.
        pub model_usage: Option<Map<ModelUsage>>,
    }

    /// The parameters of a model call.
    pub struct ApiRequestEntry {}

    /// The whole system prompt and the tools' schemas.
    pub struct ApiRequestShapeEntry {}

    /// It has a `message`, which is no turn of the conversation.
    pub struct ApiRequestBlobEntry {}

    /// The provider, and the kind of credential.
    pub struct ApiRequestRouteEntry {}

    /// A call's id, tool and arguments, which its `assistant` entry has too.
    pub struct CallStartedEntry {}

    /// The names of tools, under `tools`.
    pub struct ToolsUsedEntry {}

    /// The latest prompt, and the `uuid` of the latest entry.
    pub struct LastPromptEntry {}

    /// A `mode`, such as `normal`.
    pub struct ModeEntry {}

    /// An opaque string, under `atis`.
    pub struct AtisLatchEntry {}
}
