//! The lines of a saved session, which Claude Code calls a transcript.

use super::bookkeeping::*;
use super::{AssistantMessage, Content, ErrorKind, Origin, UserMessage};
use crate::wire::wire;
use crate::{Json, Nullable, Text, Timestamp};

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
    /// Context that Claude Code added for the model. Only in Claude Code 2.1.
    #[wire("attachment")]
    Attachment(Box<AttachmentEntry>),
    /// A prompt entered or left the queue.
    #[wire("queue-operation")]
    QueueOperation(Box<QueueOperationEntry>),
    /// The session's totals when a process exited.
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
    /// News of a hook, a command or a sub-agent that is still at work.
    #[wire("progress")]
    Progress(Box<ProgressEntry>),
    /// A title for the conversation that ends at an entry, which can be in another file.
    #[wire("summary")]
    Summary(Box<SummaryEntry>),
    /// A title that a model gave the session.
    #[wire("ai-title")]
    AiTitle(Box<AiTitleEntry>),
    /// A title that the user gave the session.
    #[wire("custom-title")]
    CustomTitle(Box<CustomTitleEntry>),
    /// A label that the user gave the session.
    #[wire("tag")]
    Tag(Box<TagEntry>),
    /// What the agent is doing, in a few words.
    #[wire("task-summary")]
    TaskSummary(Box<TaskSummaryEntry>),
    /// The name of the session's agent.
    #[wire("agent-name")]
    AgentName(Box<AgentNameEntry>),
    /// The colour of the session's agent.
    #[wire("agent-color")]
    AgentColor(Box<AgentColorEntry>),
    /// The agent definition that the session uses.
    #[wire("agent-setting")]
    AgentSetting(Box<AgentSettingEntry>),
    /// How calls are allowed from here on.
    #[wire("permission-mode")]
    PermissionMode(Box<PermissionModeEntry>),
    /// A pull request that the session worked on.
    #[wire("pr-link")]
    PrLink(Box<PrLinkEntry>),
    /// A page that the session is linked to.
    #[wire("frame-link")]
    FrameLink(Box<FrameLinkEntry>),
    /// The remote session that mirrors this one.
    #[wire("bridge-session")]
    BridgeSession(Box<BridgeSessionEntry>),
    /// The git worktree that the session is in.
    #[wire("worktree-state")]
    WorktreeState(Box<WorktreeStateEntry>),
    /// The place in another session that this one goes on from.
    #[wire("fork-context-ref")]
    ForkContextRef(Box<ForkContextRefEntry>),
    /// The backups of edited files, as they stood at a prompt.
    #[wire("file-history-snapshot")]
    FileHistorySnapshot(Box<FileHistorySnapshotEntry>),
    /// One more backup for a snapshot.
    #[wire("file-history-delta")]
    FileHistoryDelta(Box<FileHistoryDeltaEntry>),
    /// How much of each file the agent wrote.
    #[wire("attribution-snapshot")]
    AttributionSnapshot(Box<AttributionSnapshotEntry>),
    /// Tool results that were shortened in the model's context.
    #[wire("content-replacement")]
    ContentReplacement(Box<ContentReplacementEntry>),
    /// Work that was done ahead of a prompt has been accepted.
    #[wire("speculation-accept")]
    SpeculationAccept(Box<SpeculationAcceptEntry>),
    /// A summary stands for a span of the context.
    #[wire("marble-origami-commit")]
    CollapseCommit(Box<CollapseCommitEntry>),
    /// The spans of the context that wait for a summary.
    #[wire("marble-origami-snapshot")]
    CollapseSnapshot(Box<CollapseSnapshotEntry>),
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
            /// How Claude Code was started, such as `sdk-cli`. Only in Claude Code 2.1.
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
        /// The prompt that it belongs to. Only in Claude Code 2.1.
        pub prompt_id: Option<Text>,
        /// One tool result, or text.
        pub message: UserMessage,
        /// Whether Claude Code wrote it for the model.
        pub is_meta: Option<bool>,
        /// Whether it is the summary that follows a compaction.
        pub is_compact_summary: Option<bool>,
        /// The result again, in the tool's own shape.
        #[wire(skim)]
        pub tool_use_result: Option<Json>,
        /// What sent it, if the user did not. Only in Claude Code 2.1.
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
        /// The HTTP status of that call. Only in Claude Code 2.1.
        pub api_error_status: Option<u64>,
        /// Whether the block was cut short. Only in Claude Code 2.1.
        pub is_aborted_mid_stream: Option<bool>,
    }

    /// Something that happened beside the conversation. The subtype tells which fields apply.
    pub struct SystemEntry {
        /// In a compaction, whose `parentUuid` is `null`: the entry before it.
        pub logical_parent_uuid: Option<Text>,
        /// What happened.
        #[wire(new)]
        pub subtype: Option<SystemEntryKind>,
        /// What happened, in words.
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
        /// In `turn_duration`: how long the turn took, in milliseconds.
        pub duration_ms: Option<f64>,
    }

    /// Context for the model that is no turn of the conversation.
    pub struct AttachmentEntry {
        /// What was added.
        #[wire(new)]
        pub attachment: Option<Attachment>,
        /// How the model was shown it.
        #[wire(skim)]
        pub rendered: Option<Json>,
    }

    /// News of work that is under way. Its parent need not have been saved.
    pub struct ProgressEntry {
        /// The news.
        #[wire(new)]
        pub data: Option<ProgressData>,
        /// The call that it is about, or a made-up id.
        #[wire("toolUseID")]
        pub tool_use_id: Option<Text>,
        /// The call that is running. For a sub-agent, the one that started it.
        #[wire("parentToolUseID")]
        pub parent_tool_use_id: Option<Text>,
    }
}

/// What an `attachment` entry adds. Its kind tells which fields apply. Other keys are free-form.
#[wire(open)]
pub struct Attachment {
    /// What it is.
    #[wire("type", new)]
    pub kind: Option<AttachmentKind>,
    /// In `queued_command`: the message.
    pub prompt: Option<Content>,
    /// In `queued_command`: `prompt` if the user typed it, or `task-notification`.
    pub command_mode: Option<Text>,
    /// In a hook's attachment: when the hook ran, such as `Stop`.
    pub hook_event: Option<Text>,
}

/// The `type` of an attachment. There are many more, which only add context.
#[wire(open)]
pub enum AttachmentKind {
    /// A message that came during a turn. It has no `user` entry.
    #[wire("queued_command")]
    QueuedCommand,
    /// A hook has ended the turn.
    #[wire("hook_stopped_continuation")]
    HookStoppedContinuation,
    /// The run has reached `--max-turns`.
    #[wire("max_turns_reached")]
    MaxTurnsReached,
}

/// What a `progress` entry reports. Its kind says which fields apply. Other keys are free-form.
#[wire(open)]
pub struct ProgressData {
    /// In `agent_progress`: one entry of the sub-agent, which its own file has too.
    pub message: Option<SubAgentEntry>,
    /// Such as `agent_progress`, `hook_progress`, `bash_progress` or `mcp_progress`.
    #[wire("type", new)]
    pub kind: Option<Text>,
    /// In `agent_progress`: the sub-agent's id.
    pub agent_id: Option<Text>,
    /// In `hook_progress`: when the hook runs, such as `Stop`.
    pub hook_event: Option<Text>,
}

/// A sub-agent's entry inside a `progress` entry. As a rule, only its prompt, calls and results are
/// saved this way.
#[wire(tag = "type")]
pub enum SubAgentEntry {
    /// Its prompt, or a tool's result.
    #[wire("user")]
    User(Box<UserEntry>),
    /// One block of a reply.
    #[wire("assistant")]
    Assistant(Box<AssistantEntry>),
}

/// The `subtype` of a session's `system` entry.
#[wire(open)]
pub enum SystemEntryKind {
    /// A summary takes over. It follows as a `user` entry.
    #[wire("compact_boundary")]
    CompactBoundary,
    /// A model call failed, and will be tried again.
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
    /// A turn is over.
    #[wire("turn_duration")]
    TurnDuration,
    /// A recap for a user who has been away since the turn ended.
    #[wire("away_summary")]
    AwaySummary,
    /// Old tool results were dropped from the context, without a model call.
    #[wire("microcompact_boundary")]
    MicrocompactBoundary,
    /// Remote control has been turned on.
    #[wire("bridge_status")]
    BridgeStatus,
}
