//! Each control request, with its arguments and the type of its answer.

use super::{PermissionMode, PermissionUpdate};
use crate::wire::wire;
use crate::{Json, Nullable, Text};

/// A request that a host sends, with the type of what Claude Code answers.
pub trait HostRequest: Into<Request> + Send + 'static {
    /// What a successful response carries.
    type Data: serde::de::DeserializeOwned;
}

macro_rules! requests {
    (from_host { $($(#[$doc:meta])* $wire:literal $variant:ident($name:ident) $fields:tt -> $data:ty;)* }
     from_agent { $($(#[$agent_doc:meta])* $agent_wire:literal $agent_variant:ident($agent_name:ident) $agent_fields:tt;)* }) => {
        /// What a control request asks. Claude Code 2.1 answers an unknown subtype with an error.
        /// Version 2.0 sends no answer.
        #[wire(tag = "subtype")]
        pub enum Request {
            $($(#[$doc])* #[wire($wire)] $variant($name),)*
            $($(#[$agent_doc])* #[wire($agent_wire)] $agent_variant($agent_name),)*
        }

        impl Request {
            /// Whether only a host sends this kind of request.
            pub fn is_from_host(&self) -> bool {
                matches!(self, $(Self::$variant(_))|*) && !matches!(self, Self::McpMessage(_))
            }
        }

        $(requests!(@declare $(#[$doc])* $name $fields);)*
        $(requests!(@declare $(#[$agent_doc])* $agent_name $agent_fields);)*
        $(impl HostRequest for $name { type Data = $data; })*
    };
    (@declare $(#[$doc:meta])* $name:ident $fields:tt) => {
        $(#[$doc])*
        ///
        /// Its other keys are free-form.
        #[wire(snake_case, open)]
        pub struct $name $fields
    };
}

requests! {
    from_host {
        /// Registers the host's hooks. It is optional, and a later one gives the requests that are still open.
        "initialize" Initialize(InitializeRequest) {
            /// The hooks, by event.
            pub hooks: Option<Json>,
        } -> Json;
        /// Stops the current run. It succeeds even if there is none.
        "interrupt" Interrupt(InterruptRequest) {
            /// Whether to drop the queued prompts too. Otherwise they run at once.
            pub cancel_queued: Option<bool>,
        } -> Interrupted;
        /// Changes the model, after a call of one token to it.
        "set_model" SetModel(SetModelRequest) {
            /// The model, or `null` for the default.
            #[wire(new)]
            pub model: Option<Nullable<Text>>,
        } -> Json;
        /// Changes how calls are allowed. Version 2.0 answers it twice.
        "set_permission_mode" SetPermissionMode(SetPermissionModeRequest) {
            /// The new mode.
            #[wire(new)]
            pub mode: Option<PermissionMode>,
        } -> Json;
        /// Limits the model's reasoning.
        "set_max_thinking_tokens" SetMaxThinkingTokens(SetMaxThinkingTokensRequest) {
            /// The limit, or `null` for none.
            #[wire(new)]
            pub max_thinking_tokens: Option<Nullable<u64>>,
        } -> Json;
        /// Applies settings as `--settings` does.
        "apply_flag_settings" ApplyFlagSettings(ApplyFlagSettingsRequest) {
            /// The settings.
            #[wire(new)]
            pub settings: Option<Json>,
        } -> Json;
        /// Asks for the settings in force.
        "get_settings" GetSettings(GetSettingsRequest) {} -> Json;
        /// Asks how full the context is.
        "get_context_usage" GetContextUsage(GetContextUsageRequest) {} -> Json;
        /// Asks what the session has cost.
        "get_session_cost" GetSessionCost(GetSessionCostRequest) {} -> Json;
        /// Asks for the account's usage.
        "get_usage" GetUsage(GetUsageRequest) {} -> Json;
        /// Asks for Claude Code's version.
        "get_binary_version" GetBinaryVersion(GetBinaryVersionRequest) {} -> Json;
        /// Asks for the models that can be used.
        "list_models" ListModels(ListModelsRequest) {} -> Json;
        /// Asks for the rules that allow and deny calls.
        "list_permission_rules" ListPermissionRules(ListPermissionRulesRequest) {} -> Json;
        /// Gives the session a title.
        "rename_session" RenameSession(RenameSessionRequest) {
            /// The title.
            #[wire(new)]
            pub title: Option<Text>,
        } -> Json;
        /// Puts the files back as they were at an earlier prompt.
        "rewind_files" RewindFiles(RewindFilesRequest) {
            /// The `uuid` of that prompt.
            #[wire(new)]
            pub user_message_id: Option<Text>,
            /// Whether only to report what would change.
            pub dry_run: Option<bool>,
        } -> Json;
        /// Takes a prompt out of the queue.
        "cancel_async_message" CancelAsyncMessage(CancelAsyncMessageRequest) {
            /// Its `uuid`.
            #[wire(new)]
            pub message_uuid: Option<Text>,
        } -> Json;
        /// Moves running tasks to the background.
        "background_tasks" BackgroundTasks(BackgroundTasksRequest) {
            /// The call of the only task to move.
            pub tool_use_id: Option<Text>,
        } -> Json;
        /// Stops a task.
        "stop_task" StopTask(StopTaskRequest) {
            /// The task.
            #[wire(new)]
            pub task_id: Option<Text>,
        } -> Json;
        /// Asks for a task's output.
        "get_task_output" GetTaskOutput(GetTaskOutputRequest) {
            /// The task.
            #[wire(new)]
            pub task_id: Option<Text>,
        } -> Json;
        /// Asks for the state of the MCP servers.
        "mcp_status" McpStatus(McpStatusRequest) {} -> Json;
        /// Replaces the MCP servers that the host has added.
        "mcp_set_servers" McpSetServers(McpSetServersRequest) {
            /// Their settings, by name.
            #[wire(new)]
            pub servers: Option<Json>,
        } -> Json;
        /// Connects to an MCP server again.
        "mcp_reconnect" McpReconnect(McpReconnectRequest) {
            /// The server.
            #[wire("serverName", new)]
            pub server_name: Option<Text>,
        } -> Json;
        /// Turns an MCP server on or off.
        "mcp_toggle" McpToggle(McpToggleRequest) {
            /// The server.
            #[wire("serverName", new)]
            pub server_name: Option<Text>,
            /// Whether it is on.
            #[wire(new)]
            pub enabled: Option<bool>,
        } -> Json;
        /// A message to or from an MCP server inside the host. Both sides send it.
        "mcp_message" McpMessage(McpMessageRequest) {
            /// The server.
            #[wire(new)]
            pub server_name: Option<Text>,
            /// The JSON-RPC message.
            #[wire(new)]
            pub message: Option<Json>,
        } -> Json;
        /// Calls an MCP tool.
        "mcp_call" McpCall(McpCallRequest) {
            /// The tool.
            #[wire(new)]
            pub tool: Option<Text>,
            /// Its arguments.
            pub arguments: Option<Json>,
        } -> Json;
        /// Reads a resource of an MCP server.
        "mcp_read_resource" McpReadResource(McpReadResourceRequest) {
            /// The server.
            #[wire("serverName", new)]
            pub server_name: Option<Text>,
            /// The resource.
            #[wire(new)]
            pub uri: Option<Text>,
        } -> Json;
        /// Reads a file where Claude Code runs.
        "read_file" ReadFile(ReadFileRequest) {
            /// The file.
            #[wire(new)]
            pub path: Option<Text>,
            /// The most to read.
            pub max_bytes: Option<u64>,
        } -> Json;
        /// Marks a file as read, so that it may be edited.
        "seed_read_state" SeedReadState(SeedReadStateRequest) {
            /// The file.
            #[wire(new)]
            pub path: Option<Text>,
            /// When it was last changed.
            #[wire(new)]
            pub mtime: Option<f64>,
        } -> Json;
        /// Asks for the files that fit a partial name.
        "file_suggestions" FileSuggestions(FileSuggestionsRequest) {
            /// The partial name.
            #[wire(new)]
            pub query: Option<Text>,
        } -> Json;
        /// Adds a repository to the session.
        "register_repo_root" RegisterRepoRoot(RegisterRepoRootRequest) {
            /// Its root.
            #[wire(new)]
            pub directory: Option<Text>,
        } -> Json;
        /// Writes to a file of settings.
        "update_settings" UpdateSettings(UpdateSettingsRequest) {
            /// Which file, such as `localSettings`.
            #[wire(new)]
            pub source: Option<Text>,
            /// The settings.
            #[wire(new)]
            pub settings: Option<Json>,
        } -> Json;
        /// Asks for the hooks in force.
        "get_hooks_listing" GetHooksListing(GetHooksListingRequest) {} -> Json;
        /// Loads the plugins again.
        "reload_plugins" ReloadPlugins(ReloadPluginsRequest) {} -> Json;
        /// Loads the skills again.
        "reload_skills" ReloadSkills(ReloadSkillsRequest) {} -> Json;
        /// Loads the output styles again.
        "reload_output_styles" ReloadOutputStyles(ReloadOutputStylesRequest) {} -> Json;
        /// Sets the session's colour.
        "set_color" SetColor(SetColorRequest) {
            /// The colour.
            #[wire(new)]
            pub color: Option<Text>,
        } -> Json;
        /// Says whether anyone is watching the session.
        "set_has_subscribers" SetHasSubscribers(SetHasSubscribersRequest) {
            /// `null` if that is not known.
            #[wire(new)]
            pub has_subscribers: Option<Nullable<bool>>,
        } -> Json;
    }
    from_agent {
        /// Claude Code asks whether a call may run, with `--permission-prompt-tool stdio`. Answer with a [`Permission`](super::Permission).
        "can_use_tool" CanUseTool(CanUseToolRequest) {
            /// The tool.
            #[wire(new)]
            pub tool_name: Option<Text>,
            /// The call's arguments.
            #[wire(new)]
            pub input: Option<Json>,
            /// Changes that would allow such calls from now on.
            pub permission_suggestions: Option<Vec<PermissionUpdate>>,
            /// Whether the user must not be offered a lasting rule.
            pub suppress_always_allow_rule: Option<bool>,
            /// Why it asks, in words.
            pub decision_reason: Option<Text>,
            /// The call.
            pub tool_use_id: Option<Text>,
            /// The sub-agent that asks. One in the background can ask after a `result`.
            pub agent_id: Option<Text>,
            /// Whether the tool is itself a question, as `AskUserQuestion` and `ExitPlanMode` are.
            pub requires_user_interaction: Option<bool>,
        };
        /// Claude Code runs a hook of the host's. Answer with a [`HookAnswer`](super::HookAnswer).
        "hook_callback" HookCallback(HookCallbackRequest) {
            /// The id that the host gave its hook.
            #[wire(new)]
            pub callback_id: Option<Text>,
            /// The hook's input.
            #[wire(new)]
            pub input: Option<Json>,
            /// The call that it is about.
            pub tool_use_id: Option<Text>,
        };
        /// An MCP server asks the user. Answer with an [`ElicitationAnswer`](super::ElicitationAnswer).
        "elicitation" Elicitation(ElicitationRequest) {
            /// The server.
            #[wire(new)]
            pub mcp_server_name: Option<Text>,
            /// The question.
            #[wire(new)]
            pub message: Option<Text>,
            /// The JSON Schema of the answer.
            pub requested_schema: Option<Json>,
        };
        /// Claude Code asks the host to show a dialog of a kind that the host has offered.
        "request_user_dialog" RequestUserDialog(RequestUserDialogRequest) {
            /// The kind.
            #[wire(new)]
            pub dialog_kind: Option<Text>,
            /// What to show.
            #[wire(new)]
            pub payload: Option<Json>,
        };
    }
}

/// What an [`InterruptRequest`] gives. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct Interrupted {
    /// The `uuid`s of the prompts that are still queued, and now run.
    pub still_queued: Option<Vec<Text>>,
}
