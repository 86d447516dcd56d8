//! The `system` records of stdout.

use super::{BackgroundTasks, ErrorKind, TaskNotification, TaskProgress, TaskStarted, TaskUpdated};
use crate::wire::wire;
use crate::{Json, Nullable, Text, Timestamp};

/// The start of a run, or something that happened beside the conversation.
///
/// Claude Code 2.0 writes only `init`, `status`, `compact_boundary` and `hook_response`. Records of
/// hooks, tasks and status can come before a run's `init` and after its result.
#[wire(tag = "subtype", snake_case, shared(session_id: Text, written_at: Timestamp))]
pub enum System {
    /// A run starts. It comes again for each run of a process.
    #[wire("init")]
    Init(Box<Init>),
    /// Claude Code starts or stops compacting, or calls the model.
    #[wire("status")]
    Status(Box<Status>),
    /// A summary has replaced the conversation so far.
    #[wire("compact_boundary")]
    CompactBoundary(Box<CompactBoundary>),
    /// A hook starts, with `--include-hook-events`.
    #[wire("hook_started")]
    HookStarted(Box<HookStarted>),
    /// A hook has printed something.
    #[wire("hook_progress")]
    HookProgress(Box<HookProgress>),
    /// A hook is over.
    #[wire("hook_response")]
    HookResponse(Box<HookResponse>),
    /// A model call failed, and will be tried again. Claude Code 2.0 retries without this record.
    #[wire("api_retry")]
    ApiRetry(Box<ApiRetry>),
    /// The model is still reasoning.
    #[wire("thinking_tokens")]
    ThinkingTokens(Box<ThinkingTokens>),
    /// A call was not allowed. Its result is an error.
    #[wire("permission_denied")]
    PermissionDenied(Box<PermissionDenied>),
    /// A sub-agent or a slow command starts.
    #[wire("task_started")]
    TaskStarted(Box<TaskStarted>),
    /// A sub-agent has called a tool.
    #[wire("task_progress")]
    TaskProgress(Box<TaskProgress>),
    /// A task's state has changed.
    #[wire("task_updated")]
    TaskUpdated(Box<TaskUpdated>),
    /// A task is over. One in the background then starts a run of its own.
    #[wire("task_notification")]
    TaskNotification(Box<TaskNotification>),
    /// A background task has come or gone. The process stays while there is one.
    #[wire("background_tasks_changed")]
    BackgroundTasks(Box<BackgroundTasks>),
    /// Claude Code starts or stops working. It needs `CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1`.
    #[wire("session_state_changed")]
    SessionState(Box<SessionState>),
    /// A line for the user to read.
    #[wire("informational")]
    Informational(Box<Informational>),
    /// Something that a user interface would pop up.
    #[wire("notification")]
    Notification(Box<Notification>),
    /// Another model takes over from one that is not available.
    #[wire("model_fallback")]
    ModelFallback(Box<ModelFallback>),
    /// Another model takes over from one that declined.
    #[wire("model_refusal_fallback")]
    ModelRefusalFallback(Box<ModelRefusalFallback>),
    /// The model declined, and no other takes over.
    #[wire("model_refusal_no_fallback")]
    ModelRefusal(Box<ModelRefusal>),
    /// A user interface should draw itself again.
    #[wire("ui_invalidate")]
    UiInvalidate(Box<UiInvalidate>),
    /// A slash command has printed something.
    #[wire("local_command_output")]
    LocalCommandOutput(Box<LocalCommandOutput>),
    /// A slow control request is still under way.
    #[wire("control_request_progress")]
    ControlProgress(Box<ControlProgress>),
    /// A plugin is being installed.
    #[wire("plugin_install")]
    PluginInstall(Box<PluginInstall>),
    /// The slash commands have changed.
    #[wire("commands_changed")]
    CommandsChanged(Box<CommandsChanged>),
    /// Files were uploaded.
    #[wire("files_persisted")]
    FilesPersisted(Box<FilesPersisted>),
    /// Memories were added to the context.
    #[wire("memory_recall")]
    MemoryRecall(Box<MemoryRecall>),
    /// An MCP server has the answer that it asked the user for.
    #[wire("elicitation_complete")]
    ElicitationComplete(Box<ElicitationComplete>),
    /// The session could not be copied to its store.
    #[wire("mirror_error")]
    MirrorError(Box<MirrorError>),
    /// A remote worker is going away.
    #[wire("worker_shutting_down")]
    WorkerShuttingDown(Box<WorkerShuttingDown>),
    /// The disk is full, so the saved session has gaps.
    #[wire("session_writes_lost")]
    SessionWritesLost(Box<SessionWritesLost>),
}

notices! {
    /// What a run starts with.
    pub struct Init {
        /// The working directory.
        pub cwd: Option<Text>,
        /// The names of the tools that the model may call.
        pub tools: Option<Vec<Text>>,
        /// The MCP servers. One that failed does not stop the run.
        pub mcp_servers: Option<Vec<McpServer>>,
        /// The main agent's model.
        pub model: Option<Text>,
        /// How calls are allowed, such as `default` or `bypassPermissions`.
        #[wire("permissionMode")]
        pub permission_mode: Option<Text>,
        /// The names of the slash commands.
        pub slash_commands: Option<Vec<Text>>,
        /// Where the key came from, or `none`.
        #[wire("apiKeySource")]
        pub api_key_source: Option<Text>,
        /// The version of Claude Code.
        pub claude_code_version: Option<Text>,
        /// The name of the style of replies.
        pub output_style: Option<Text>,
        /// The kinds of sub-agent.
        pub agents: Option<Vec<Text>>,
        /// The names of the skills.
        pub skills: Option<Vec<Text>>,
        /// The plugins, each with its `name` and `path`.
        pub plugins: Option<Vec<Json>>,
        /// The optional parts of the protocol that this version has. Only in Claude Code 2.1.
        pub capabilities: Option<Vec<Text>>,
    }

    /// What Claude Code is busy with.
    pub struct Status {
        /// `compacting`, `requesting`, or `null` once that is over.
        #[wire(new)]
        pub status: Option<Nullable<Text>>,
        /// How compaction ended: `success` or `failed`.
        pub compact_result: Option<Text>,
        /// Why it failed.
        pub compact_error: Option<Text>,
        /// The length of the summary so far.
        pub compact_output_chars: Option<u64>,
    }

    /// The place where a summary takes over. The summary follows as a `user` record.
    pub struct CompactBoundary {
        /// Why, and how much was saved.
        pub compact_metadata: Option<CompactMetadata>,
        /// The last record before the summary. Only in Claude Code 2.1.
        pub logical_parent_uuid: Option<Text>,
    }

    /// A hook that has begun.
    pub struct HookStarted {
        /// The `hook_id` of its response.
        pub hook_id: Option<Text>,
        /// Its event and matcher, such as `PreToolUse:Bash`.
        pub hook_name: Option<Text>,
        /// Its event alone.
        pub hook_event: Option<Text>,
    }

    /// The output of a hook that is still running.
    pub struct HookProgress {}

    /// How a hook ended. Claude Code 2.0 reports only `SessionStart` hooks.
    pub struct HookResponse {
        /// The `hook_id` of its start. Only in Claude Code 2.1.
        pub hook_id: Option<Text>,
        /// Its event and matcher, such as `PreToolUse:Bash`.
        pub hook_name: Option<Text>,
        /// Its event alone.
        pub hook_event: Option<Text>,
        /// What it printed on both pipes. Only in Claude Code 2.1.
        pub output: Option<Text>,
        /// What it printed on stdout.
        pub stdout: Option<Text>,
        /// What it printed on stderr.
        pub stderr: Option<Text>,
        /// Its exit code. With 2 it blocks what it was asked about.
        pub exit_code: Option<i64>,
        /// `success`, `error` or `cancelled`. Only in Claude Code 2.1.
        pub outcome: Option<Text>,
    }

    /// A failed model call, and the wait before the next try.
    pub struct ApiRetry {
        /// Which retry comes next, from 1.
        pub attempt: Option<u64>,
        /// How many there can be.
        pub max_retries: Option<u64>,
        /// The wait, in milliseconds. Jitter gives it a fraction.
        pub retry_delay_ms: Option<f64>,
        /// The HTTP status; `null` if the connection failed.
        pub error_status: Option<Nullable<u64>>,
        /// The kind of error.
        pub error: Option<ErrorKind>,
    }

    /// A guess at the length of the reasoning, for a progress display. It is not usage.
    pub struct ThinkingTokens {
        /// Tokens so far.
        pub estimated_tokens: Option<u64>,
        /// Tokens since the last such record.
        pub estimated_tokens_delta: Option<u64>,
    }

    /// A call that was refused without asking the host.
    pub struct PermissionDenied {
        /// The tool.
        pub tool_name: Option<Text>,
        /// The `id` of the call.
        pub tool_use_id: Option<Text>,
        /// What the model is told.
        pub message: Option<Text>,
    }

    /// Whether Claude Code is working.
    pub struct SessionState {
        /// `running`, `requires_action` or `idle`.
        #[wire(new)]
        pub state: Option<Text>,
    }

    /// A remark of Claude Code's own.
    pub struct Informational {
        /// The remark.
        #[wire(new)]
        pub content: Option<Text>,
        /// Such as `notice` or `warning`.
        pub level: Option<Text>,
        /// Whether the run stops because of it.
        pub prevent_continuation: Option<bool>,
    }

    /// A short alert.
    pub struct Notification {
        /// What it is about, such as `stop-hook-error`.
        pub key: Option<Text>,
        /// The alert.
        #[wire(new)]
        pub text: Option<Text>,
        /// How urgent it is, such as `immediate`.
        pub priority: Option<Text>,
    }

    /// A change to the model of `--fallback-model`.
    pub struct ModelFallback {
        /// Why, such as `overloaded`.
        pub trigger: Option<Text>,
        /// The model that was asked for.
        pub original_model: Option<Text>,
        /// The model that answers instead.
        pub fallback_model: Option<Text>,
        /// What happened, in words.
        pub content: Option<Text>,
    }

    /// A change of model after a refusal.
    pub struct ModelRefusalFallback {
        /// The model that declined.
        pub original_model: Option<Text>,
        /// The model that answers instead.
        pub fallback_model: Option<Text>,
    }

    /// A refusal that stands.
    pub struct ModelRefusal {
        /// The model that declined.
        pub original_model: Option<Text>,
        /// The API's id of the request.
        pub request_id: Option<Nullable<Text>>,
        /// The API's name for the reason.
        pub api_refusal_category: Option<Nullable<Text>>,
        /// The API's words for it.
        pub api_refusal_explanation: Option<Nullable<Text>>,
        /// What a user is shown. It can be empty.
        pub content: Option<Text>,
    }

    /// A hint for a user interface.
    pub struct UiInvalidate {
        /// What has become stale, such as `ui.render`.
        pub event: Option<Text>,
    }

    /// What a slash command printed.
    pub struct LocalCommandOutput {
        /// The output.
        #[wire(new)]
        pub content: Option<Text>,
    }

    /// The state of a control request that has no answer yet.
    pub struct ControlProgress {}

    /// The state of a plugin's installation.
    pub struct PluginInstall {}

    /// The slash commands that there now are.
    pub struct CommandsChanged {}

    /// The files that were uploaded, and those that could not be.
    pub struct FilesPersisted {}

    /// The memories that were chosen.
    pub struct MemoryRecall {}

    /// The MCP server and the question that was answered.
    pub struct ElicitationComplete {}

    /// Why a part of the session is missing from its store.
    pub struct MirrorError {}

    /// Why the worker stops.
    pub struct WorkerShuttingDown {}

    /// What could not be saved.
    pub struct SessionWritesLost {}
}

/// An MCP server at the start of a run. Its other keys are free-form.
#[wire(open)]
pub struct McpServer {
    /// Its name in the configuration.
    #[wire(new)]
    pub name: Option<Text>,
    /// Such as `connected` or `failed`.
    #[wire(new)]
    pub status: Option<Text>,
    /// Where it was configured. Only in Claude Code 2.1.
    pub source: Option<Text>,
}

/// The figures of a compaction. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct CompactMetadata {
    /// `auto` or `manual`.
    pub trigger: Option<Text>,
    /// The size of the context before it.
    pub pre_tokens: Option<u64>,
    /// The size of the context after the compaction. Only in Claude Code 2.1.
    pub post_tokens: Option<u64>,
}
