//! What the user sees of a thread. Retries and warnings are not saved.

use super::{
    CollabCloseEnd, CollabInteractionEnd, CollabResumeEnd, CollabSpawnEnd, CollabWaitingEnd,
    DynamicCallRequest, DynamicCallResponse, Elapsed, GuardianAssessment, ImageGenerationEnd, Item,
    RawReasoning, ReviewEnd, ReviewStart, SubAgentActivity, ThreadGoalUpdated, ThreadNameUpdated,
    ThreadRolledBack, Tokens, UndoCompleted, ViewImage,
};
use crate::codex::{ItemStatus, MessagePhase, SearchAction};
use crate::wire::{any_start, family, wire};
use crate::{Json, Map, Nullable, Text, TextOr, UnixMillis};

/// The payload of an `event_msg` line.
#[wire(tag = "type")]
pub enum Event {
    /// A turn begins. Not in 0.93.0.
    #[wire("task_started")]
    TaskStarted(TaskStarted),
    /// A turn ends, well or badly. Not in 0.93.0.
    #[wire("task_complete")]
    TaskComplete(TaskComplete),
    /// Another name for `task_started`.
    #[wire("turn_started")]
    TurnStarted(TurnStarted),
    /// Another name for `task_complete`.
    #[wire("turn_complete")]
    TurnComplete(TurnComplete),
    /// A turn was interrupted.
    #[wire("turn_aborted")]
    TurnAborted(TurnAborted),
    /// The thread's totals. They repeat unchanged.
    #[wire("token_count")]
    TokenCount(TokenCount),
    /// An item is final, in paginated mode.
    #[wire("item_completed")]
    ItemCompleted(ItemCompleted),
    /// A process has taken up the thread.
    #[wire("thread_settings_applied")]
    ThreadSettingsApplied(ThreadSettingsApplied),
    /// A prompt, in legacy mode.
    #[wire("user_message")]
    UserMessage(UserMessage),
    /// Text for the reader, in legacy mode.
    #[wire("agent_message")]
    AgentMessage(AgentMessage),
    /// A summary of reasoning, in legacy mode.
    #[wire("agent_reasoning")]
    AgentReasoning(AgentReasoning),
    /// The history was compacted, in legacy mode.
    #[wire("context_compacted")]
    ContextCompacted(ContextCompacted),
    /// A patch has ended, in legacy mode. Not in 0.93.0.
    #[wire("patch_apply_end")]
    PatchApplyEnd(PatchApplyEnd),
    /// An MCP call has ended, in legacy mode. Not in 0.93.0.
    #[wire("mcp_tool_call_end")]
    McpToolCallEnd(McpToolCallEnd),
    /// A web search has ended, in legacy mode. Not in 0.93.0.
    #[wire("web_search_end")]
    WebSearchEnd(WebSearchEnd),
    /// A review begins, in legacy mode.
    #[wire("entered_review_mode")]
    EnteredReviewMode(ReviewStart),
    /// A review ends, in legacy mode.
    #[wire("exited_review_mode")]
    ExitedReviewMode(ReviewEnd),
    /// Something went wrong. Only some clients have it saved.
    #[wire("error")]
    Error(TurnError),
    /// A command has ended. Only some clients have it saved.
    #[wire("exec_command_end")]
    ExecCommandEnd(Box<ExecCommandEnd>),
    /// The reasoning itself, in legacy mode.
    #[wire("agent_reasoning_raw_content")]
    RawReasoning(RawReasoning),
    /// The client is asked to run a tool of its own.
    #[wire("dynamic_tool_call_request")]
    DynamicCallRequest(DynamicCallRequest),
    /// The client has run that tool.
    #[wire("dynamic_tool_call_response")]
    DynamicCallResponse(DynamicCallResponse),
    /// The model looked at an image.
    #[wire("view_image_tool_call")]
    ViewImage(ViewImage),
    /// An image was generated, in legacy mode.
    #[wire("image_generation_end")]
    ImageGenerationEnd(ImageGenerationEnd),
    /// A request for approval was reviewed.
    #[wire("guardian_assessment")]
    GuardianAssessment(GuardianAssessment),
    /// A sub-agent was spawned, or could not be.
    #[wire("collab_agent_spawn_end")]
    CollabSpawnEnd(CollabSpawnEnd),
    /// A sub-agent was sent input.
    #[wire("collab_agent_interaction_end")]
    CollabInteractionEnd(CollabInteractionEnd),
    /// A wait for sub-agents has ended.
    #[wire("collab_waiting_end")]
    CollabWaitingEnd(CollabWaitingEnd),
    /// A sub-agent was closed.
    #[wire("collab_close_end")]
    CollabCloseEnd(CollabCloseEnd),
    /// A sub-agent was resumed.
    #[wire("collab_resume_end")]
    CollabResumeEnd(CollabResumeEnd),
    /// A second-generation sub-agent began or got mail, in legacy mode.
    #[wire("sub_agent_activity")]
    SubAgentActivity(SubAgentActivity),
    /// The thread was named.
    #[wire("thread_name_updated")]
    ThreadNameUpdated(ThreadNameUpdated),
    /// The thread's goal changed.
    #[wire("thread_goal_updated")]
    ThreadGoalUpdated(ThreadGoalUpdated),
    /// The user took turns back.
    #[wire("thread_rolled_back")]
    ThreadRolledBack(ThreadRolledBack),
    /// The user undid a turn's edits.
    #[wire("undo_completed")]
    UndoCompleted(UndoCompleted),
}

family! {
    first {
        /// What set the turn off.
        #[wire("turn_attribution", skim)]
        pub turn_attribution: Option<Json>,
        /// The turn's id, a UUID of version 7.
        #[wire("turn_id", new)]
        pub turn_id: Option<Text>,
        /// The root thread's turn.
        #[wire("root_turn_id", skim)]
        pub root_turn_id: Option<Text>,
        /// When it began, in seconds since 1970.
        #[wire("started_at")]
        pub started_at: Option<u64>,
        /// The model's limit, in tokens.
        #[wire("model_context_window")]
        pub model_context_window: Option<Nullable<u64>>,
        /// The mode that the turn runs in.
        #[wire("collaboration_mode_kind")]
        pub collaboration_mode_kind: Option<Text>,
    }

    /// The start of a turn. Among copied records, one can stay without an end.
    pub struct TaskStarted {}

    /// The start of a turn, under the other name that Codex reads.
    pub struct TurnStarted {}
}

family! {
    first {
        /// The root thread's turn.
        #[wire("root_turn_id", skim)]
        pub root_turn_id: Option<Text>,
        /// The turn that ends.
        #[wire("turn_id", new)]
        pub turn_id: Option<Text>,
        /// The answer.
        #[wire("last_agent_message")]
        pub last_agent_message: Option<Nullable<Text>>,
        /// Present if the turn failed.
        pub error: Option<Nullable<TurnError>>,
        /// When it began, in seconds since 1970.
        #[wire("started_at")]
        pub started_at: Option<u64>,
        /// When it ended, in seconds since 1970.
        #[wire("completed_at")]
        pub completed_at: Option<u64>,
        /// How long it took.
        #[wire("duration_ms")]
        pub duration_ms: Option<u64>,
        /// How long the model took to begin.
        #[wire("time_to_first_token_ms")]
        pub time_to_first_token_ms: Option<u64>,
    }

    /// The end of a turn. A failed turn also ends with this event, and has `error`.
    pub struct TaskComplete {}

    /// The end of a turn, under the other name that Codex reads.
    pub struct TurnComplete {}
}

/// Why a turn failed, in its ending or in an `error` event.
#[wire(snake_case)]
pub struct TurnError {
    /// In words.
    #[wire(new)]
    pub message: Option<Text>,
    /// A code such as `context_window_exceeded`, or an object whose one key is the code.
    pub codex_error_info: Option<Nullable<TextOr<Map<Json>>>>,
}

/// The end of a turn that was interrupted. Codex 0.93.0 gives only the reason.
#[wire(snake_case)]
pub struct TurnAborted {
    /// The root thread's turn.
    pub root_turn_id: Option<Text>,
    /// The turn that ends.
    pub turn_id: Option<Nullable<Text>>,
    /// Such as `interrupted`.
    #[wire(new)]
    pub reason: Option<Text>,
    /// When it began, in seconds since 1970.
    pub started_at: Option<u64>,
    /// When it ended, in seconds since 1970.
    pub completed_at: Option<u64>,
    /// How long it ran.
    pub duration_ms: Option<u64>,
}

/// The thread's tokens and the account's limits, as they stand.
#[wire(snake_case)]
pub struct TokenCount {
    /// `null` before the first response.
    pub info: Option<Nullable<TokenInfo>>,
    /// What the provider said of its limits.
    #[wire(skim)]
    pub rate_limits: Option<Json>,
}

/// The counts in a [`TokenCount`].
#[wire(snake_case)]
pub struct TokenInfo {
    /// The thread so far. A context overflow sets it back to zero.
    pub total_token_usage: Tokens,
    /// The latest response. It is new only if the total has changed.
    #[wire(new)]
    pub last_token_usage: Option<Tokens>,
    /// Whether the latest counts cover reasoning.
    pub last_usage_includes_reasoning: Option<bool>,
    /// The model's limit, in tokens.
    pub model_context_window: Option<Nullable<u64>>,
}

/// A finished item with its times. It can come after its turn's end, or before its start.
#[wire(snake_case)]
pub struct ItemCompleted {
    /// Its thread.
    #[wire(skim)]
    pub thread_id: Option<Text>,
    /// Its turn.
    #[wire(skim)]
    pub turn_id: Option<Text>,
    /// What was said or done.
    pub item: Item,
    /// When it began.
    pub started_at_ms: Option<UnixMillis>,
    /// When it ended.
    pub completed_at_ms: Option<UnixMillis>,
}

/// The settings with which a process takes up a thread.
#[wire(snake_case)]
pub struct ThreadSettingsApplied {
    /// The thread. In a copied record it is the parent.
    #[wire(new)]
    pub thread_id: Option<Text>,
    /// What holds from now on.
    pub thread_settings: Option<ThreadSettings>,
}

/// The settings of a thread. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct ThreadSettings {
    /// The model that it asks for.
    pub model: Option<Text>,
    /// The provider's key in the configuration.
    pub model_provider_id: Option<Text>,
    /// Such as `priority`, which changes the price of its tokens.
    pub service_tier: Option<Nullable<Text>>,
}

/// A prompt, without the context that Codex adds for the model.
#[wire(snake_case)]
pub struct UserMessage {
    /// The client's id for it.
    #[wire(skim)]
    pub client_id: Option<Text>,
    /// Its text.
    pub message: Text,
    /// In autumn 2025: `plain`, or `user_instructions` or `environment_context`, which are no prompt.
    pub kind: Option<Nullable<Text>>,
    /// Attached images.
    #[wire(skim)]
    pub images: Option<Json>,
    /// Attached image files.
    #[wire(skim)]
    pub local_images: Option<Json>,
    /// Attached sound.
    #[wire(skim)]
    pub audio: Option<Json>,
    /// Attached sound files.
    #[wire(skim)]
    pub local_audio: Option<Json>,
    /// Marked ranges of the text.
    #[wire(skim)]
    pub text_elements: Option<Json>,
}

/// Text for the reader. The last one of a turn is its answer.
#[wire(snake_case)]
pub struct AgentMessage {
    /// The whole text.
    pub message: Text,
    /// What the model meant it as.
    pub phase: Option<Nullable<MessagePhase>>,
    /// The memories that it draws on.
    #[wire(skim)]
    pub memory_citation: Option<Json>,
}

/// One part of a summary of the model's reasoning.
#[wire]
pub struct AgentReasoning {
    /// The whole part.
    #[wire(skim_tail = any_start)]
    pub text: Text,
}

/// A notice that follows [`Compacted`](super::Compacted), and adds nothing to it.
#[wire]
pub struct ContextCompacted {}

family! {
    first {
        /// The call that has ended.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
    }

    /// A command that has ended or was refused.
    pub struct ExecCommandEnd {
    /// The number by which later calls write to it.
    #[wire("process_id")]
    pub process_id: Option<Text>,
    /// Its turn.
    #[wire("turn_id", skim)]
    pub turn_id: Option<Text>,
    /// When it ended.
    #[wire("completed_at_ms")]
    pub completed_at_ms: Option<UnixMillis>,
    /// The program and its arguments.
    #[wire(skim)]
    pub command: Option<Vec<Text>>,
    /// Its working directory.
    #[wire(skim)]
    pub cwd: Option<Text>,
    /// What Codex took the command to do.
    #[wire("parsed_cmd", skim)]
    pub parsed_cmd: Option<Json>,
    /// What started it. `user_shell` is a command that the user typed after `!`.
    pub source: Option<Text>,
    /// Mostly emptied when it is saved.
    #[wire(skim)]
    pub stdout: Option<Text>,
    /// Mostly emptied when it is saved.
    #[wire(skim)]
    pub stderr: Option<Text>,
    /// Its stdout and stderr, cut short.
    #[wire("aggregated_output", skim)]
    pub aggregated_output: Option<Text>,
    /// -1 if it was killed.
    #[wire("exit_code")]
    pub exit_code: Option<i64>,
    /// How long it ran.
    pub duration: Option<Elapsed>,
    /// What the model is told. Mostly emptied when it is saved.
    #[wire("formatted_output", skim)]
    pub formatted_output: Option<Text>,
    /// How it ended.
    pub status: Option<ItemStatus>,
    }

    /// A patch that was applied, failed or was refused.
    pub struct PatchApplyEnd {
        /// Its turn.
        #[wire("turn_id")]
        pub turn_id: Option<Text>,
        /// What applying it printed.
        pub stdout: Option<Text>,
        /// Why it could not be applied.
        pub stderr: Option<Text>,
        /// Whether it was applied.
        pub success: Option<bool>,
        /// The new content or the diff of each file, by its path.
        #[wire(skim)]
        pub changes: Option<Map<Json>>,
        /// How it ended.
        pub status: Option<ItemStatus>,
    }

    /// What an MCP server gave, which unlike the model's copy tells an error from a result.
    pub struct McpToolCallEnd {
        /// Its turn.
        #[wire("turn_id")]
        pub turn_id: Option<Text>,
        /// The server, the tool and the arguments.
        pub invocation: Option<Json>,
    /// The app that the tool belongs to.
    #[wire("connector_id")]
    pub connector_id: Option<Text>,
    /// The account's link to that app.
    #[wire("link_id")]
    pub link_id: Option<Text>,
    /// That app's name.
    #[wire("app_name")]
    pub app_name: Option<Text>,
    /// The tool's name in that app.
    #[wire("action_name")]
    pub action_name: Option<Text>,
        /// Whether the server says that the tool changes nothing.
        #[wire("read_only_hint")]
        pub read_only_hint: Option<Nullable<bool>>,
        /// How long it took.
        pub duration: Option<Elapsed>,
        /// The server's result under `Ok`, or an error of the protocol under `Err`.
        pub result: Option<Json>,
    }

    /// A use of the provider's web search.
    pub struct WebSearchEnd {
        /// What was searched for.
        pub query: Option<Text>,
        /// What was done.
        pub action: Option<SearchAction>,
    /// What was found, in the versions that save it.
    #[wire(skim)]
    pub results: Option<Json>,
    }
}
