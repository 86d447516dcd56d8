// Generated from the Rust declarations by tools/types.js. Do not edit.

/** The blocks of a cut message that will never be finished. */
export interface AbandonedBlocks {
  /** The `id` of the message. */
  api_message_id?: string;
  /** The first such block. */
  from_block_index?: number;
}

/** A goal was set or cleared. */
export interface ActiveGoal {
  /** The conversation that it belongs to. */
  session_id?: string;
  type: "active_goal";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** What an advisor said. */
export interface AdvisorResultBlock {
  /** The `id` of the call. */
  tool_use_id?: string;
  type: "advisor_tool_result";
}

/** The colour of the session's agent. */
export interface AgentColorEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "agent-color";
}

/** The name of the session's agent. */
export interface AgentNameEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "agent-name";
}

/** The agent definition that the session uses. */
export interface AgentSettingEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "agent-setting";
}

/** A title that a model gave the session. */
export interface AiTitleEntry {
  /** The title. */
  aiTitle?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "ai-title";
}

/** The call runs. */
export interface Allow {
  behavior: "allow";
  /** The arguments to run it with. Neither stdout nor the model is shown a change. Version 2.0 needs it. For `AskUserQuestion`, add `answers`, keyed by the text of each question. */
  updatedInput?: unknown;
  /** Changes to what is allowed from now on. */
  updatedPermissions?: Array<PermissionUpdate>;
}

/** A part of a request that has no entry of its own. */
export interface ApiRequestBlobEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "api-request-blob";
}

/** A model was called. */
export interface ApiRequestEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "api-request";
}

/** Where requests go. */
export interface ApiRequestRouteEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "api-request-route";
}

/** What several requests have in common. */
export interface ApiRequestShapeEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "api-request-shape";
}

/** A model call failed, and will be tried again. Claude Code 2.0 retries without this record. */
export interface ApiRetry {
  /** Which retry comes next, from 1. */
  attempt?: number;
  /** The kind of error. */
  error?: ErrorKind;
  /** The HTTP status; `null` if the connection failed. */
  error_status?: number | null;
  /** How many there can be. */
  max_retries?: number;
  /** The wait, in milliseconds. Jitter gives it a fraction. */
  retry_delay_ms?: number;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "api_retry";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Applies settings as `--settings` does. */
export interface ApplyFlagSettingsRequest {
  /** The settings. */
  settings?: unknown;
  subtype: "apply_flag_settings";
}

/** One block of a reply, whole. With partial messages, its deltas came first. */
export interface Assistant {
  /** Whether the block was cut short. Only in Claude Code 2.1. */
  aborted?: boolean;
  /** That sub-agent's id. Only in Claude Code 2.1. */
  agent_id?: string;
  /** Claude Code's name for it, such as `no_credential`. */
  api_error?: string;
  /** The details of `api_error`. */
  api_error_params?: unknown;
  /** The HTTP status of the failed call. */
  api_error_status?: number;
  /** The API's name for the error, such as `authentication_error`. */
  api_error_type?: string;
  /** Set if the text reports a failed model call. The run may still recover. */
  error?: ErrorKind;
  /** `true` along with `error`. Only in Claude Code 2.1. */
  is_api_error_message?: boolean;
  /** The block, with its call's model and tokens. */
  message: AssistantMessage;
  /** The call that started the sub-agent that speaks; `null` for the main agent. */
  parent_tool_use_id?: string | null;
  /** The API's id of the request. Only in Claude Code 2.1. */
  request_id?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** The kind of sub-agent. Only in Claude Code 2.1. */
  subagent_type?: string;
  /** The `uuid`s of earlier records that this one replaces. */
  supersedes?: Array<string>;
  /** What the sub-agent was asked to do, in a few words. Only in Claude Code 2.1. */
  task_description?: string;
  /** When the block was finished. Only in Claude Code 2.1. */
  timestamp?: string;
  type: "assistant";
  /** The record's own id, which its entry in the saved session shares. */
  uuid?: string;
}

/** One block of a reply. */
export interface AssistantEntry {
  /** The sub-agent's id. */
  agentId?: string;
  /** The HTTP status of that call. Only in Claude Code 2.1. */
  apiErrorStatus?: number;
  /** The working directory. */
  cwd?: string;
  /** How Claude Code was started, such as `sdk-cli`. Only in Claude Code 2.1. */
  entrypoint?: string;
  /** The kind of error that the text reports. */
  error?: ErrorKind;
  /** The branch of the working directory. It can be empty. */
  gitBranch?: string;
  /** Whether the block was cut short. Only in Claude Code 2.1. */
  isAbortedMidStream?: boolean;
  /** Whether the text reports a failed model call. */
  isApiErrorMessage?: boolean;
  /** Whether it is a sub-agent's. */
  isSidechain?: boolean;
  /** The block. Its `usage` repeats in each entry of one `id`, and can grow. */
  message: AssistantMessage;
  /** The `uuid` of the entry before this one; `null` at a root. */
  parentUuid?: string | null;
  /** The API's id of the request. */
  requestId?: string;
  /** The session. A sub-agent's entries have their parent's. */
  sessionId?: string;
  /** A name for the session that people can remember. */
  slug?: string;
  /** When it was made. */
  timestamp?: string;
  type: "assistant";
  /** The kind of account, such as `external`. */
  userType?: string;
  /** The entry's id. A forked session's copy keeps it. */
  uuid?: string;
  /** The version of Claude Code. */
  version?: string;
}

/** One block of a model's reply. The records of one reply share its `id`, and each repeats `usage`. */
export interface AssistantMessage {
  /** One block as a rule, and none in a `message_start`. */
  content?: Array<Block>;
  /** What the API edited out of the context. */
  context_management?: unknown;
  /** The id of the model call. */
  id?: string;
  /** The model that replied. See `is_synthetic`. */
  model?: string;
  /** Always `assistant`. */
  role?: string;
  /** Why the model stopped. It is `null` if the record was written before that was known. */
  stop_reason?: StopReason | null;
  /** The stop sequence that the model met. */
  stop_sequence?: string | null;
  /** Always `message`. */
  type?: string;
  /** The call's tokens so far. On stdout, `output_tokens` is mostly still its opening value. */
  usage?: Usage;
}

/** Internal state. */
export interface AtisLatchEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "atis-latch";
}

/** What an `attachment` entry adds. Its kind tells which fields apply. Other keys are free-form. */
export interface Attachment {
  /** In `queued_command`: `prompt` if the user typed it, or `task-notification`. */
  commandMode?: string;
  /** In a hook's attachment: when the hook ran, such as `Stop`. */
  hookEvent?: string;
  /** In `queued_command`: the message. */
  prompt?: string | Array<Block>;
  /** What it is. */
  type?: AttachmentKind;
}

/** Context that Claude Code added for the model. Only in Claude Code 2.1. */
export interface AttachmentEntry {
  /** The sub-agent's id. */
  agentId?: string;
  /** What was added. */
  attachment?: Attachment;
  /** The working directory. */
  cwd?: string;
  /** How Claude Code was started, such as `sdk-cli`. Only in Claude Code 2.1. */
  entrypoint?: string;
  /** The branch of the working directory. It can be empty. */
  gitBranch?: string;
  /** Whether it is a sub-agent's. */
  isSidechain?: boolean;
  /** The `uuid` of the entry before this one; `null` at a root. */
  parentUuid?: string | null;
  /** How the model was shown it. */
  rendered?: unknown;
  /** The session. A sub-agent's entries have their parent's. */
  sessionId?: string;
  /** A name for the session that people can remember. */
  slug?: string;
  /** When it was made. */
  timestamp?: string;
  type: "attachment";
  /** The kind of account, such as `external`. */
  userType?: string;
  /** The entry's id. A forked session's copy keeps it. */
  uuid?: string;
  /** The version of Claude Code. */
  version?: string;
}

/** The `type` of an attachment. There are many more, which only add context. */
export type AttachmentKind = "queued_command" | "hook_stopped_continuation" | "max_turns_reached" | (string & {});

/** How much of each file the agent wrote. */
export interface AttributionSnapshotEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "attribution-snapshot";
}

/** Progress of a login. */
export interface AuthStatus {
  /** The conversation that it belongs to. */
  session_id?: string;
  type: "auth_status";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A task in the background. Its other keys are free-form. */
export interface BackgroundTask {
  /** Whether it only watches something, and so is no work to wait for. */
  ambient?: boolean;
  /** What it does, in a few words. */
  description?: string;
  /** The `task_id` of its records. */
  task_id?: string;
  /** Whether it is a sub-agent or a command. */
  task_type?: TaskKind;
}

/** A background task has come or gone. The process stays while there is one. */
export interface BackgroundTasks {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "background_tasks_changed";
  /** The whole set, not a change to it. */
  tasks: Array<BackgroundTask>;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Moves running tasks to the background. */
export interface BackgroundTasksRequest {
  subtype: "background_tasks";
  /** The call of the only task to move. */
  tool_use_id?: string;
}

/** A call of a tool. Its other keys are free-form. */
export interface BareToolUseBlock {
  /** The `tool_use_id` of its result, and the `parent_tool_use_id` of a sub-agent that it starts. */
  id: string;
  /** An object of arguments. It is empty in a `content_block_start`. */
  input?: unknown;
  /** The tool. The one that starts a sub-agent is `Task` in Claude Code 2.0, and `Agent` in 2.1. */
  name?: string;
}

/** One part of a message. */
export type Block =
  | TextBlock
  | ThinkingBlock
  | RedactedThinkingBlock
  | ToolUseBlock
  | ToolResultBlock
  | ImageBlock
  | DocumentBlock
  | ServerToolUseBlock
  | AdvisorResultBlock
  | WebSearchResultBlock;

/** A block grows. */
export interface BlockDelta {
  /** What to append. */
  delta: Delta;
  /** The block's place in its message. */
  index?: number;
  type: "content_block_delta";
}

/** A block begins. */
export interface BlockStart {
  /** The block, with its text or arguments still empty. */
  content_block: Block;
  /** The block's place in its message, from 0. */
  index?: number;
  type: "content_block_start";
}

/** A block is whole. Its `assistant` record has already come. */
export interface BlockStop {
  /** The block's place in its message. */
  index?: number;
  type: "content_block_stop";
}

/** The remote session that mirrors this one. */
export interface BridgeSessionEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "bridge-session";
}

/** The tokens written to the cache, by how long they stay. Its other keys are free-form. */
export interface CacheCreation {
  /** Those that stay for an hour. */
  ephemeral_1h_input_tokens?: number;
  /** Those that stay for five minutes. */
  ephemeral_5m_input_tokens?: number;
}

/** A tool began to run. */
export interface CallStartedEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "call-started";
}

/** Claude Code asks whether a call may run, with `--permission-prompt-tool stdio`. Answer with a `Permission`. */
export interface CanUseToolRequest {
  /** The sub-agent that asks. One in the background can ask after a `result`. */
  agent_id?: string;
  /** Why it asks, in words. */
  decision_reason?: string;
  /** The call's arguments. */
  input?: unknown;
  /** Changes that would allow such calls from now on. */
  permission_suggestions?: Array<PermissionUpdate>;
  /** Whether the tool is itself a question, as `AskUserQuestion` and `ExitPlanMode` are. */
  requires_user_interaction?: boolean;
  subtype: "can_use_tool";
  /** Whether the user must not be offered a lasting rule. */
  suppress_always_allow_rule?: boolean;
  /** The tool. */
  tool_name?: string;
  /** The call. */
  tool_use_id?: string;
}

/** Takes a prompt out of the queue. */
export interface CancelAsyncMessageRequest {
  /** Its `uuid`. */
  message_uuid?: string;
  subtype: "cancel_async_message";
}

/** A summary stands for a span of the context. */
export interface CollapseCommitEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "marble-origami-commit";
}

/** The spans of the context that wait for a summary. */
export interface CollapseSnapshotEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "marble-origami-snapshot";
}

/** The state of a prompt from stdin has changed. Only in Claude Code 2.1. */
export interface CommandLifecycle {
  /** The `uuid` of that message. */
  command_uuid?: string;
  /** Whether nothing else waits. */
  idle?: boolean;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** `queued`, `started`, `completed` or `cancelled`. An API error gives `cancelled` too. */
  state?: string;
  type: "command_lifecycle";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The slash commands have changed. */
export interface CommandsChanged {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "commands_changed";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A summary has replaced the conversation so far. */
export interface CompactBoundary {
  /** Why, and how much was saved. */
  compact_metadata?: CompactMetadata;
  /** The last record before the summary. Only in Claude Code 2.1. */
  logical_parent_uuid?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "compact_boundary";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The figures of a compaction. Its other keys are free-form. */
export interface CompactMetadata {
  /** The size of the context after the compaction. Only in Claude Code 2.1. */
  post_tokens?: number;
  /** The size of the context before it. */
  pre_tokens?: number;
  /** `auto` or `manual`. */
  trigger?: string;
}

/** Tool results that were shortened in the model's context. */
export interface ContentReplacementEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "content-replacement";
}

/** The host withdraws a question. */
export interface ControlCancel {
  /** The id of the request. */
  request_id: string;
  type: "control_cancel_request";
}

/** A slow control request is still under way. */
export interface ControlProgress {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "control_request_progress";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The host asks Claude Code. */
export interface ControlRequest {
  /** Set on some hook callbacks. It changes nothing for a host. */
  flush?: boolean;
  /** The question. */
  request: Request;
  /** The id that the answer repeats. */
  request_id: string;
  type: "control_request";
}

/** Claude Code answers its host. */
export interface ControlResponse {
  /** The answer. The request's id is inside it. */
  response: Response;
  type: "control_response";
}

/** `/clear` has run. The totals of later results start from zero, under a new `session_id`. */
export interface ConversationReset {
  /** An id that is not the `session_id` of the records that follow. */
  new_conversation_id?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** What cleared it, such as `clear`. */
  trigger?: string;
  type: "conversation_reset";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The session's totals when a process exited. */
export interface CostStateEntry {
  /** Whether Claude Code lacked the price of a model, so that the cost is a guess. */
  hasUnknownModelCost?: boolean;
  /** The tokens and price of each model. */
  modelUsage?: { [key: string]: ModelUsage };
  /** The session. */
  sessionId?: string;
  /** When the count began. */
  startTime?: number;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  /** Milliseconds spent in model calls. */
  totalAPIDuration?: number;
  /** An estimate at list prices. */
  totalCostUSD?: number;
  /** Milliseconds for which its processes ran. */
  totalDuration?: number;
  /** Milliseconds spent in tools. */
  totalToolDuration?: number;
  type: "cost-state";
}

/** A title that the user gave the session. */
export interface CustomTitleEntry {
  /** The title. */
  customTitle?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "custom-title";
}

/** A piece of a block. */
export type Delta =
  | TextDelta
  | ThinkingDelta
  | SignatureDelta
  | InputJsonDelta;

/** The call fails, and the model is told why. */
export interface Deny {
  behavior: "deny";
  /** Whether to stop the run too. */
  interrupt?: boolean;
  /** What the model is told. Claude Code takes a denial without it for a fault of the host's. */
  message: string;
}

/** Where a `PermissionUpdate` is kept. */
export type Destination = "session" | "localSettings" | "projectSettings" | "userSettings" | "cliArg";

/** A document for the model. */
export interface DocumentBlock {
  type: "document";
}

/** The user's answer to an MCP server. Its other keys are free-form. */
export interface ElicitationAnswer {
  /** `accept`, `decline` or `cancel`. */
  action: string;
  /** What the user has filled in. */
  content?: unknown;
}

/** An MCP server has the answer that it asked the user for. */
export interface ElicitationComplete {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "elicitation_complete";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** An MCP server asks the user. Answer with an `ElicitationAnswer`. */
export interface ElicitationRequest {
  /** The server. */
  mcp_server_name?: string;
  /** The question. */
  message?: string;
  /** The JSON Schema of the answer. */
  requested_schema?: unknown;
  subtype: "elicitation";
}

/** One line of a saved session, or of a sub-agent's file. Other keys are free-form in all of them. */
export type Entry =
  | UserEntry
  | AssistantEntry
  | SystemEntry
  | AttachmentEntry
  | QueueOperationEntry
  | CostStateEntry
  | ApiRequestEntry
  | ApiRequestShapeEntry
  | ApiRequestBlobEntry
  | ApiRequestRouteEntry
  | CallStartedEntry
  | ToolsUsedEntry
  | LastPromptEntry
  | ModeEntry
  | AtisLatchEntry
  | ProgressEntry
  | SummaryEntry
  | AiTitleEntry
  | CustomTitleEntry
  | TagEntry
  | TaskSummaryEntry
  | AgentNameEntry
  | AgentColorEntry
  | AgentSettingEntry
  | PermissionModeEntry
  | PrLinkEntry
  | FrameLinkEntry
  | BridgeSessionEntry
  | WorktreeStateEntry
  | ForkContextRefEntry
  | FileHistorySnapshotEntry
  | FileHistoryDeltaEntry
  | AttributionSnapshotEntry
  | ContentReplacementEntry
  | SpeculationAcceptEntry
  | CollapseCommitEntry
  | CollapseSnapshotEntry;

/** What kind of error a model call met. */
export type ErrorKind = "authentication_failed" | "billing_error" | "rate_limit" | "overloaded" | "invalid_request" | "model_not_found" | "server_error" | "max_output_tokens" | "unknown" | (string & {});

/** One line of stdout. */
export type Event =
  | Assistant
  | User
  | Partial
  | RunResult
  | System
  | ToolProgress
  | CommandLifecycle
  | ConversationReset
  | RateLimit
  | ToolUseSummary
  | AuthStatus
  | PromptSuggestion
  | ActiveGoal
  | ControlRequest
  | ControlResponse
  | ControlCancel
  | KeepAlive;

/** One more backup for a snapshot. */
export interface FileHistoryDeltaEntry {
  /** The `uuid` of the message that it belongs to. */
  messageId?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "file-history-delta";
}

/** The backups of edited files, as they stood at a prompt. */
export interface FileHistorySnapshotEntry {
  /** The `uuid` of the message that it belongs to. */
  messageId?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "file-history-snapshot";
}

/** Asks for the files that fit a partial name. */
export interface FileSuggestionsRequest {
  /** The partial name. */
  query?: string;
  subtype: "file_suggestions";
}

/** Files were uploaded. */
export interface FilesPersisted {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "files_persisted";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The place in another session that this one goes on from. */
export interface ForkContextRefEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "fork-context-ref";
}

/** A page that the session is linked to. */
export interface FrameLinkEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "frame-link";
}

/** Asks for Claude Code's version. */
export interface GetBinaryVersionRequest {
  subtype: "get_binary_version";
}

/** Asks how full the context is. */
export interface GetContextUsageRequest {
  subtype: "get_context_usage";
}

/** Asks for the hooks in force. */
export interface GetHooksListingRequest {
  subtype: "get_hooks_listing";
}

/** Asks what the session has cost. */
export interface GetSessionCostRequest {
  subtype: "get_session_cost";
}

/** Asks for the settings in force. */
export interface GetSettingsRequest {
  subtype: "get_settings";
}

/** Asks for a task's output. */
export interface GetTaskOutputRequest {
  subtype: "get_task_output";
  /** The task. */
  task_id?: string;
}

/** Asks for the account's usage. */
export interface GetUsageRequest {
  subtype: "get_usage";
}

/** What a hook of the host's has decided. Its other keys are free-form. */
export interface HookAnswer {
  /** `false` stops the run. */
  continue?: boolean;
  /** `approve` or `block`. */
  decision?: string;
  /** What depends on the hook's event, such as the `permissionDecision` of `PreToolUse`. */
  hookSpecificOutput?: unknown;
  /** Why it was so decided. */
  reason?: string;
  /** Why the run is stopped. */
  stopReason?: string;
  /** A message for the user. */
  systemMessage?: string;
}

/** Claude Code runs a hook of the host's. Answer with a `HookAnswer`. */
export interface HookCallbackRequest {
  /** The id that the host gave its hook. */
  callback_id?: string;
  /** The hook's input. */
  input?: unknown;
  subtype: "hook_callback";
  /** The call that it is about. */
  tool_use_id?: string;
}

/** A hook has printed something. */
export interface HookProgress {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "hook_progress";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A hook is over. */
export interface HookResponse {
  /** Its exit code. With 2 it blocks what it was asked about. */
  exit_code?: number;
  /** Its event alone. */
  hook_event?: string;
  /** The `hook_id` of its start. Only in Claude Code 2.1. */
  hook_id?: string;
  /** Its event and matcher, such as `PreToolUse:Bash`. */
  hook_name?: string;
  /** `success`, `error` or `cancelled`. Only in Claude Code 2.1. */
  outcome?: string;
  /** What it printed on both pipes. Only in Claude Code 2.1. */
  output?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** What it printed on stderr. */
  stderr?: string;
  /** What it printed on stdout. */
  stdout?: string;
  subtype: "hook_response";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A hook starts, with `--include-hook-events`. */
export interface HookStarted {
  /** Its event alone. */
  hook_event?: string;
  /** The `hook_id` of its response. */
  hook_id?: string;
  /** Its event and matcher, such as `PreToolUse:Bash`. */
  hook_name?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "hook_started";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** What the host answers. Its other keys are free-form. */
export interface HostReply {
  /** Why it failed. */
  error?: string;
  /** The id of the request. Claude Code ignores a wrong or a late one. */
  request_id: string;
  /** The answer to a request that succeeded. */
  response?: Permission | ElicitationAnswer | McpAnswer | HookAnswer;
  /** Whether the request was carried out. An error fails the call that it was about. */
  subtype: ResponseKind;
}

/** The host answers Claude Code. */
export interface HostResponse {
  /** The answer. The request's id is inside it. */
  response: HostReply;
  type: "control_response";
}

/** An image for the model. */
export interface ImageBlock {
  /** The image, as the API takes it. */
  source?: unknown;
  type: "image";
}

/** A line for the user to read. */
export interface Informational {
  /** The remark. */
  content?: string;
  /** Such as `notice` or `warning`. */
  level?: string;
  /** Whether the run stops because of it. */
  prevent_continuation?: boolean;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "informational";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A run starts. It comes again for each run of a process. */
export interface Init {
  /** The kinds of sub-agent. */
  agents?: Array<string>;
  /** Where the key came from, or `none`. */
  apiKeySource?: string;
  /** The optional parts of the protocol that this version has. Only in Claude Code 2.1. */
  capabilities?: Array<string>;
  /** The version of Claude Code. */
  claude_code_version?: string;
  /** The working directory. */
  cwd?: string;
  /** The MCP servers. One that failed does not stop the run. */
  mcp_servers?: Array<McpServer>;
  /** The main agent's model. */
  model?: string;
  /** The name of the style of replies. */
  output_style?: string;
  /** How calls are allowed, such as `default` or `bypassPermissions`. */
  permissionMode?: string;
  /** The plugins, each with its `name` and `path`. */
  plugins?: Array<unknown>;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** The names of the skills. */
  skills?: Array<string>;
  /** The names of the slash commands. */
  slash_commands?: Array<string>;
  subtype: "init";
  /** The names of the tools that the model may call. */
  tools?: Array<string>;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Registers the host's hooks. It is optional, and a later one gives the requests that are still open. */
export interface InitializeRequest {
  /** The hooks, by event. */
  hooks?: unknown;
  subtype: "initialize";
}

/** One line of stdin, with `--input-format stream-json`. */
export type Input =
  | Prompt
  | ControlRequest
  | HostResponse
  | ControlCancel
  | KeepAlive;

/** Of a call's arguments. */
export interface InputJsonDelta {
  /** JSON text that is cut anywhere. It can be empty. */
  partial_json: string;
  type: "input_json_delta";
}

/** Stops the current run. It succeeds even if there is none. */
export interface InterruptRequest {
  /** Whether to drop the queued prompts too. Otherwise they run at once. */
  cancel_queued?: boolean;
  subtype: "interrupt";
}

/** One pass of a model within a call. Its other keys are free-form. */
export interface Iteration {
  /** The cache writes, by lifetime. */
  cache_creation?: CacheCreation | null;
  /** Input tokens written to the cache. */
  cache_creation_input_tokens?: number;
  /** Input tokens read from the cache. */
  cache_read_input_tokens?: number;
  /** Input tokens, without the cached ones. */
  input_tokens?: number;
  /** The model, if it is not the reply's. */
  model?: string | null;
  /** Output tokens, reasoning included. */
  output_tokens?: number;
  /** Whose pass it is. */
  type?: IterationKind;
}

/** The `type` of an iteration. */
export type IterationKind = "message" | "advisor_message" | (string & {});

/** A sign of life. */
export interface KeepAlive {
  type: "keep_alive";
}

/** Where the conversation stands. */
export interface LastPromptEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "last-prompt";
}

/** Asks for the models that can be used. */
export interface ListModelsRequest {
  subtype: "list_models";
}

/** Asks for the rules that allow and deny calls. */
export interface ListPermissionRulesRequest {
  subtype: "list_permission_rules";
}

/** A slash command has printed something. */
export interface LocalCommandOutput {
  /** The output. */
  content?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "local_command_output";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The reply of an MCP server inside the host. */
export interface McpAnswer {
  /** The JSON-RPC response. */
  mcp_response: unknown;
}

/** Calls an MCP tool. */
export interface McpCallRequest {
  /** Its arguments. */
  arguments?: unknown;
  subtype: "mcp_call";
  /** The tool. */
  tool?: string;
}

/** A message to or from an MCP server inside the host. Both sides send it. */
export interface McpMessageRequest {
  /** The JSON-RPC message. */
  message?: unknown;
  /** The server. */
  server_name?: string;
  subtype: "mcp_message";
}

/** Reads a resource of an MCP server. */
export interface McpReadResourceRequest {
  /** The server. */
  serverName?: string;
  subtype: "mcp_read_resource";
  /** The resource. */
  uri?: string;
}

/** Connects to an MCP server again. */
export interface McpReconnectRequest {
  /** The server. */
  serverName?: string;
  subtype: "mcp_reconnect";
}

/** An MCP server at the start of a run. Its other keys are free-form. */
export interface McpServer {
  /** Its name in the configuration. */
  name?: string;
  /** Where it was configured. Only in Claude Code 2.1. */
  source?: string;
  /** Such as `connected` or `failed`. */
  status?: string;
}

/** Replaces the MCP servers that the host has added. */
export interface McpSetServersRequest {
  /** Their settings, by name. */
  servers?: unknown;
  subtype: "mcp_set_servers";
}

/** Asks for the state of the MCP servers. */
export interface McpStatusRequest {
  subtype: "mcp_status";
}

/** Turns an MCP server on or off. */
export interface McpToggleRequest {
  /** Whether it is on. */
  enabled?: boolean;
  /** The server. */
  serverName?: string;
  subtype: "mcp_toggle";
}

/** Memories were added to the context. */
export interface MemoryRecall {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "memory_recall";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The reply's stop reason and tokens are known. */
export interface MessageDelta {
  /** What the API edited out of the context. */
  context_management?: unknown;
  /** Why the model stopped. */
  delta?: MessageEnding;
  type: "message_delta";
  /** The call's total, not an increment. After an abort it is made up. */
  usage?: Usage;
}

/** The fields of a message that are known only at its end. Its other keys are free-form. */
export interface MessageEnding {
  /** `null` after an abort. */
  stop_reason?: StopReason | null;
  /** The stop sequence that the model met. */
  stop_sequence?: string | null;
}

/** A reply begins. */
export interface MessageStart {
  /** The reply without blocks, with its input tokens. */
  message: AssistantMessage;
  type: "message_start";
}

/** The reply is over. */
export interface MessageStop {
  type: "message_stop";
}

/** The session could not be copied to its store. */
export interface MirrorError {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "mirror_error";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The session's mode. */
export interface ModeEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "mode";
}

/** Another model takes over from one that is not available. */
export interface ModelFallback {
  /** What happened, in words. */
  content?: string;
  /** The model that answers instead. */
  fallback_model?: string;
  /** The model that was asked for. */
  original_model?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "model_fallback";
  /** Why, such as `overloaded`. */
  trigger?: string;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The model declined, and no other takes over. */
export interface ModelRefusal {
  /** The API's name for the reason. */
  api_refusal_category?: string | null;
  /** The API's words for it. */
  api_refusal_explanation?: string | null;
  /** What a user is shown. It can be empty. */
  content?: string;
  /** The model that declined. */
  original_model?: string;
  /** The API's id of the request. */
  request_id?: string | null;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "model_refusal_no_fallback";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Another model takes over from one that declined. */
export interface ModelRefusalFallback {
  /** The model that answers instead. */
  fallback_model?: string;
  /** The model that declined. */
  original_model?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "model_refusal_fallback";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The tokens and price of one model's calls. Its other keys are free-form. */
export interface ModelUsage {
  /** The cache writes that stay for an hour. Only in Claude Code 2.1. */
  cacheCreationEphemeral1hInputTokens?: number;
  /** The cache writes that stay for five minutes. Only in Claude Code 2.1. */
  cacheCreationEphemeral5mInputTokens?: number;
  /** Input tokens written to the cache. */
  cacheCreationInputTokens?: number;
  /** Input tokens read from the cache. */
  cacheReadInputTokens?: number;
  /** How many tokens the model can take in. */
  contextWindow?: number;
  /** An estimate at list prices. */
  costUSD?: number;
  /** Input tokens, without the cached ones. */
  inputTokens?: number;
  /** How many tokens the model can write in one call. Only in Claude Code 2.1. */
  maxOutputTokens?: number;
  /** Output tokens, reasoning included. */
  outputTokens?: number;
  /** The part of `outputTokens` that was reasoning. Only in Claude Code 2.1. */
  thinkingTokens?: number;
  /** How often the API searched the web. */
  webSearchRequests?: number;
}

/** Something that a user interface would pop up. */
export interface Notification {
  /** What it is about, such as `stop-hook-error`. */
  key?: string;
  /** How urgent it is, such as `immediate`. */
  priority?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "notification";
  /** The alert. */
  text?: string;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** What started a run, if no prompt did. Its other keys are free-form. */
export interface Origin {
  /** `task-notification` for a background task that has finished. */
  kind?: string;
}

/** One part of a tool's output. */
export type OutputBlock =
  | TextBlock
  | ImageBlock
  | DocumentBlock
  | ToolReferenceBlock;

/** A piece of a reply, with `--include-partial-messages`. */
export interface Partial {
  /** The deltas that a cut stream has made void. Only in Claude Code 2.1. */
  abandoned_blocks?: AbandonedBlocks;
  /** The `id` of the message. Only in Claude Code 2.1. */
  api_message_id?: string;
  /** The event, as the API sent it or as Claude Code made it up to close a cut stream. */
  event: StreamEvent;
  /** Only `null` has been seen, since sub-agents have no partial messages. */
  parent_tool_use_id?: string | null;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** How reasoning is shown. Only in Claude Code 2.1. */
  thinking_display?: string;
  /** Milliseconds until the first token. Only in Claude Code 2.1. */
  ttft_ms?: number;
  type: "stream_event";
  /** The record's own id. */
  uuid?: string;
}

/** The answer to a `CanUseToolRequest`. */
export type Permission =
  | Allow
  | Deny;

/** A call that was not allowed. The run goes on without it. */
export interface PermissionDenial {
  /** Its arguments. */
  tool_input?: unknown;
  /** The tool. */
  tool_name?: string;
  /** The `id` of the call. */
  tool_use_id?: string;
}

/** A call was not allowed. Its result is an error. */
export interface PermissionDenied {
  /** What the model is told. */
  message?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "permission_denied";
  /** The tool. */
  tool_name?: string;
  /** The `id` of the call. */
  tool_use_id?: string;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** How calls are allowed. */
export type PermissionMode = "default" | "acceptEdits" | "plan" | "dontAsk" | "auto" | "bypassPermissions";

/** How calls are allowed from here on. */
export interface PermissionModeEntry {
  /** Such as `default` or `plan`. */
  permissionMode?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "permission-mode";
}

/** The calls that a rule is about. */
export interface PermissionRule {
  /** A pattern for its arguments, such as `touch:*`. Without one, every call of the tool. */
  ruleContent?: string;
  /** The tool. */
  toolName: string;
}

/** A change to what is allowed. Its kind tells which fields apply, and its other keys are free-form. */
export interface PermissionUpdate {
  /** What those rules do. */
  behavior?: RuleBehavior;
  /** Where the change is kept. */
  destination?: Destination;
  /** The folders to add or remove. */
  directories?: Array<string>;
  /** The new mode. */
  mode?: PermissionMode;
  /** The rules to add, replace or remove. */
  rules?: Array<PermissionRule>;
  /** What changes. */
  type: PermissionUpdateKind;
}

/** What a `PermissionUpdate` changes. */
export type PermissionUpdateKind = "addRules" | "replaceRules" | "removeRules" | "setMode" | "addDirectories" | "removeDirectories";

/** A plugin is being installed. */
export interface PluginInstall {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "plugin_install";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A pull request that the session worked on. */
export interface PrLinkEntry {
  /** Its repository, as `owner/name`. */
  prRepository?: string;
  /** Its address. */
  prUrl?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "pr-link";
}

/** What a `progress` entry reports. Its kind says which fields apply. Other keys are free-form. */
export interface ProgressData {
  /** In `agent_progress`: the sub-agent's id. */
  agentId?: string;
  /** In `hook_progress`: when the hook runs, such as `Stop`. */
  hookEvent?: string;
  /** In `agent_progress`: one entry of the sub-agent, which its own file has too. */
  message?: SubAgentEntry;
  /** Such as `agent_progress`, `hook_progress`, `bash_progress` or `mcp_progress`. */
  type?: string;
}

/** News of a hook, a command or a sub-agent that is still at work. */
export interface ProgressEntry {
  /** The sub-agent's id. */
  agentId?: string;
  /** The working directory. */
  cwd?: string;
  /** The news. */
  data?: ProgressData;
  /** How Claude Code was started, such as `sdk-cli`. Only in Claude Code 2.1. */
  entrypoint?: string;
  /** The branch of the working directory. It can be empty. */
  gitBranch?: string;
  /** Whether it is a sub-agent's. */
  isSidechain?: boolean;
  /** The call that is running. For a sub-agent, the one that started it. */
  parentToolUseID?: string;
  /** The `uuid` of the entry before this one; `null` at a root. */
  parentUuid?: string | null;
  /** The session. A sub-agent's entries have their parent's. */
  sessionId?: string;
  /** A name for the session that people can remember. */
  slug?: string;
  /** When it was made. */
  timestamp?: string;
  /** The call that it is about, or a made-up id. */
  toolUseID?: string;
  type: "progress";
  /** The kind of account, such as `external`. */
  userType?: string;
  /** The entry's id. A forked session's copy keeps it. */
  uuid?: string;
  /** The version of Claude Code. */
  version?: string;
}

/** A prompt. One that is sent during a tool call joins that run, and gets no result of its own. */
export interface Prompt {
  /** The text or blocks. */
  message: UserMessage;
  /** `null`, since a prompt goes to the main agent. */
  parent_tool_use_id?: string | null;
  /** It can be empty. */
  session_id?: string;
  type: "user";
  /** An id of the host's choice. With one, Claude Code 2.1 reports the prompt in `command_lifecycle` records. */
  uuid?: string;
}

/** Why a prompt never reached the model. Its other keys are free-form. */
export interface PromptEnding {
  /** Such as `blocked_by_hook`. */
  kind?: string;
}

/** A prompt that the user might send next. */
export interface PromptSuggestion {
  /** The conversation that it belongs to. */
  session_id?: string;
  type: "prompt_suggestion";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A prompt entered or left the queue. */
export interface QueueOperationEntry {
  /** The prompt. */
  content?: unknown;
  /** Such as `enqueue` or `dequeue`. */
  operation?: string;
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "queue-operation";
}

/** The account's rate limit has changed. It ends nothing. */
export interface RateLimit {
  /** The limit's state. */
  rate_limit_info?: RateLimitInfo;
  /** The conversation that it belongs to. */
  session_id?: string;
  type: "rate_limit_event";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The state of a rate limit. Its other keys are free-form. */
export interface RateLimitInfo {
  /** When the limit is lifted. */
  resetsAt?: number;
  /** `allowed`, `allowed_warning` or `rejected`. */
  status?: string;
}

/** Reads a file where Claude Code runs. */
export interface ReadFileRequest {
  /** The most to read. */
  max_bytes?: number;
  /** The file. */
  path?: string;
  subtype: "read_file";
}

/** Reasoning that the API withheld. */
export interface RedactedThinkingBlock {
  /** Opaque data that the API wants back. */
  data?: string;
  type: "redacted_thinking";
}

/** Adds a repository to the session. */
export interface RegisterRepoRootRequest {
  /** Its root. */
  directory?: string;
  subtype: "register_repo_root";
}

/** Loads the output styles again. */
export interface ReloadOutputStylesRequest {
  subtype: "reload_output_styles";
}

/** Loads the plugins again. */
export interface ReloadPluginsRequest {
  subtype: "reload_plugins";
}

/** Loads the skills again. */
export interface ReloadSkillsRequest {
  subtype: "reload_skills";
}

/** Gives the session a title. */
export interface RenameSessionRequest {
  subtype: "rename_session";
  /** The title. */
  title?: string;
}

/** What a control request asks. Claude Code 2.1 answers an unknown subtype with an error. Version 2.0 sends no answer. */
export type Request =
  | InitializeRequest
  | InterruptRequest
  | SetModelRequest
  | SetPermissionModeRequest
  | SetMaxThinkingTokensRequest
  | ApplyFlagSettingsRequest
  | GetSettingsRequest
  | GetContextUsageRequest
  | GetSessionCostRequest
  | GetUsageRequest
  | GetBinaryVersionRequest
  | ListModelsRequest
  | ListPermissionRulesRequest
  | RenameSessionRequest
  | RewindFilesRequest
  | CancelAsyncMessageRequest
  | BackgroundTasksRequest
  | StopTaskRequest
  | GetTaskOutputRequest
  | McpStatusRequest
  | McpSetServersRequest
  | McpReconnectRequest
  | McpToggleRequest
  | McpMessageRequest
  | McpCallRequest
  | McpReadResourceRequest
  | ReadFileRequest
  | SeedReadStateRequest
  | FileSuggestionsRequest
  | RegisterRepoRootRequest
  | UpdateSettingsRequest
  | GetHooksListingRequest
  | ReloadPluginsRequest
  | ReloadSkillsRequest
  | ReloadOutputStylesRequest
  | SetColorRequest
  | SetHasSubscribersRequest
  | CanUseToolRequest
  | HookCallbackRequest
  | ElicitationRequest
  | RequestUserDialogRequest;

/** Claude Code asks the host to show a dialog of a kind that the host has offered. */
export interface RequestUserDialogRequest {
  /** The kind. */
  dialog_kind?: string;
  /** What to show. */
  payload?: unknown;
  subtype: "request_user_dialog";
}

/** What is answered. Its other keys are free-form. */
export interface Response {
  /** Why it failed. */
  error?: string;
  /** Why it failed, as a code such as `unsupported_request`. */
  error_code?: string;
  /** The id of the request. */
  request_id: string;
  /** What a request that succeeded gives, if anything. */
  response?: unknown;
  /** Whether the request was carried out. */
  subtype: ResponseKind;
}

/** Whether a control request was carried out. */
export type ResponseKind = "success" | "error" | (string & {});

/** The `subtype` of a result. */
export type ResultKind = "success" | "error_during_execution" | "error_max_turns" | "error_max_budget_usd" | "error_max_structured_output_retries" | (string & {});

/** Puts the files back as they were at an earlier prompt. */
export interface RewindFilesRequest {
  /** Whether only to report what would change. */
  dry_run?: boolean;
  subtype: "rewind_files";
  /** The `uuid` of that prompt. */
  user_message_id?: string;
}

/** What a rule does to the calls that it is about. */
export type RuleBehavior = "allow" | "deny" | "ask";

/** A run is over. The process may go on to others. */
export interface RunResult {
  /** Claude Code's name for it, such as `no_credential`. */
  api_error?: string;
  /** The HTTP status of the call that ended the run. */
  api_error_status?: number | null;
  /** The API's name for that error, such as `authentication_error`. */
  api_error_type?: string;
  /** The call that a hook put off. */
  deferred_tool_use?: BareToolUseBlock;
  /** Milliseconds spent in model calls. */
  duration_api_ms?: number;
  /** Milliseconds from the run's start to its end. */
  duration_ms?: number;
  /** What went wrong, unless the subtype is `success`. Claude Code 2.0 leaves it empty. */
  errors?: Array<string>;
  /** Whether the run failed. Claude Code 2.0 says `false` even when the subtype is an error. */
  is_error?: boolean;
  /** The slash command that ran instead of a model. */
  local_command?: string;
  /** Every call of the process so far, by model. Claude Code 2.1 adds the earlier calls of a resumed session. */
  modelUsage?: { [key: string]: ModelUsage };
  /** Every call since the previous result, by model. Only in Claude Code 2.1, and absent in `json` output. */
  model_usage_since_last_result?: { [key: string]: ModelUsage };
  /** A count of messages, not of model calls. */
  num_turns?: number;
  /** What started the run, if no prompt did. Only in Claude Code 2.1. */
  origin?: Origin;
  /** The calls of this run that were not allowed. */
  permission_denials?: Array<PermissionDenial>;
  /** Set if the prompt never reached the model. */
  prompt_ending?: PromptEnding;
  /** How many prompts wait for their turn. Only in Claude Code 2.1. */
  queued_turn_count?: number;
  /** The last message's text, which is the error if `is_error` is set. It can be empty. */
  result?: string;
  /** How many results the process wrote before this one. Only in Claude Code 2.1. */
  result_index?: number;
  /** The conversation, as `--resume` takes it. */
  session_id?: string;
  /** Why the run could not start, such as `resume_target_not_found`. */
  startup_failure_reason?: string;
  /** Why the last finished model call stopped. Only in Claude Code 2.1. */
  stop_reason?: StopReason | null;
  /** The value that `--json-schema` asked for. It is absent if the model ignored the schema. */
  structured_output?: unknown;
  /** Counts of the run's sub-agents. Only in Claude Code 2.1. */
  subagent_stats?: unknown;
  /** The kind of ending. An API error is a `success`. */
  subtype: ResultKind;
  /** Why the agent's loop stopped. Only in Claude Code 2.1, and absent if no loop ran. */
  terminal_reason?: TerminalReason;
  /** An estimate at list prices, cumulative as `modelUsage` is. */
  total_cost_usd?: number;
  type: "result";
  /** The main agent's tokens in this run, without sub-agents, compaction or aborted calls. */
  usage?: Usage;
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Marks a file as read, so that it may be edited. */
export interface SeedReadStateRequest {
  /** When it was last changed. */
  mtime?: number;
  /** The file. */
  path?: string;
  subtype: "seed_read_state";
}

/** How often the API ran tools of its own. Its other keys are free-form. */
export interface ServerToolUsage {
  /** Pages fetched. */
  web_fetch_requests?: number;
  /** Searches of the web. */
  web_search_requests?: number;
}

/** A call of a tool that the API runs itself, such as `advisor`. */
export interface ServerToolUseBlock {
  /** The `tool_use_id` of its result. */
  id?: string;
  /** The tool. */
  name?: string;
  type: "server_tool_use";
}

/** Claude Code starts or stops working. It needs `CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1`. */
export interface SessionState {
  /** The conversation that it belongs to. */
  session_id?: string;
  /** `running`, `requires_action` or `idle`. */
  state?: string;
  subtype: "session_state_changed";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The disk is full, so the saved session has gaps. */
export interface SessionWritesLost {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "session_writes_lost";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Sets the session's colour. */
export interface SetColorRequest {
  /** The colour. */
  color?: string;
  subtype: "set_color";
}

/** Says whether anyone is watching the session. */
export interface SetHasSubscribersRequest {
  /** `null` if that is not known. */
  has_subscribers?: boolean | null;
  subtype: "set_has_subscribers";
}

/** Limits the model's reasoning. */
export interface SetMaxThinkingTokensRequest {
  /** The limit, or `null` for none. */
  max_thinking_tokens?: number | null;
  subtype: "set_max_thinking_tokens";
}

/** Changes the model, after a call of one token to it. */
export interface SetModelRequest {
  /** The model, or `null` for the default. */
  model?: string | null;
  subtype: "set_model";
}

/** Changes how calls are allowed. Version 2.0 answers it twice. */
export interface SetPermissionModeRequest {
  /** The new mode. */
  mode?: PermissionMode;
  subtype: "set_permission_mode";
}

/** Of a thinking block's signature. */
export interface SignatureDelta {
  /** Opaque data that the API wants back. */
  signature: string;
  type: "signature_delta";
}

/** Work that was done ahead of a prompt has been accepted. */
export interface SpeculationAcceptEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "speculation-accept";
}

/** Claude Code starts or stops compacting, or calls the model. */
export interface Status {
  /** Why it failed. */
  compact_error?: string;
  /** The length of the summary so far. */
  compact_output_chars?: number;
  /** How compaction ended: `success` or `failed`. */
  compact_result?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** `compacting`, `requesting`, or `null` once that is over. */
  status?: string | null;
  subtype: "status";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Why a model stopped. */
export type StopReason = "end_turn" | "tool_use" | "stop_sequence" | "max_tokens" | "model_context_window_exceeded" | "refusal" | "tool_deferred" | (string & {});

/** Stops a task. */
export interface StopTaskRequest {
  subtype: "stop_task";
  /** The task. */
  task_id?: string;
}

/** An event of the API's stream. */
export type StreamEvent =
  | MessageStart
  | BlockStart
  | BlockDelta
  | BlockStop
  | MessageDelta
  | MessageStop;

/** A sub-agent's entry inside a `progress` entry. As a rule, only its prompt, calls and results are saved this way. */
export type SubAgentEntry =
  | UserEntry
  | AssistantEntry;

/** A title for the conversation that ends at an entry, which can be in another file. */
export interface SummaryEntry {
  /** The `uuid` of that entry. */
  leafUuid?: string;
  /** The session. */
  sessionId?: string;
  /** The title. */
  summary?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "summary";
}

/** A run starts, or something happened beside the conversation. */
export type System =
  | Init
  | Status
  | CompactBoundary
  | HookStarted
  | HookProgress
  | HookResponse
  | ApiRetry
  | ThinkingTokens
  | PermissionDenied
  | TaskStarted
  | TaskProgress
  | TaskUpdated
  | TaskNotification
  | BackgroundTasks
  | SessionState
  | Informational
  | Notification
  | ModelFallback
  | ModelRefusalFallback
  | ModelRefusal
  | UiInvalidate
  | LocalCommandOutput
  | ControlProgress
  | PluginInstall
  | CommandsChanged
  | FilesPersisted
  | MemoryRecall
  | ElicitationComplete
  | MirrorError
  | WorkerShuttingDown
  | SessionWritesLost;

/** A compaction, a retry or a remark. */
export interface SystemEntry {
  /** The sub-agent's id. */
  agentId?: string;
  /** In a compaction: its `trigger` and `preTokens`. */
  compactMetadata?: unknown;
  /** What happened, in words. */
  content?: string;
  /** The working directory. */
  cwd?: string;
  /** In `turn_duration`: how long the turn took, in milliseconds. */
  durationMs?: number;
  /** How Claude Code was started, such as `sdk-cli`. Only in Claude Code 2.1. */
  entrypoint?: string;
  /** In `api_error`: its `message` and `status`. */
  error?: unknown;
  /** The branch of the working directory. It can be empty. */
  gitBranch?: string;
  /** Whether it is a sub-agent's. */
  isSidechain?: boolean;
  /** How grave it is, such as `info` or `error`. */
  level?: string;
  /** In a compaction, whose `parentUuid` is `null`: the entry before it. */
  logicalParentUuid?: string;
  /** In `api_error`: how many there can be. */
  maxRetries?: number;
  /** The `uuid` of the entry before this one; `null` at a root. */
  parentUuid?: string | null;
  /** In `api_error`: which retry comes next, from 1. */
  retryAttempt?: number;
  /** In `api_error`: the wait before the next try, in milliseconds. */
  retryInMs?: number;
  /** The session. A sub-agent's entries have their parent's. */
  sessionId?: string;
  /** A name for the session that people can remember. */
  slug?: string;
  /** What happened. */
  subtype?: SystemEntryKind;
  /** When it was made. */
  timestamp?: string;
  type: "system";
  /** The kind of account, such as `external`. */
  userType?: string;
  /** The entry's id. A forked session's copy keeps it. */
  uuid?: string;
  /** The version of Claude Code. */
  version?: string;
}

/** The `subtype` of a session's `system` entry. */
export type SystemEntryKind = "compact_boundary" | "api_error" | "stop_hook_summary" | "local_command" | "informational" | "turn_duration" | "away_summary" | "microcompact_boundary" | "bridge_status" | (string & {});

/** A label that the user gave the session. */
export interface TagEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "tag";
}

/** What a task is. */
export type TaskKind = "local_agent" | "local_bash" | (string & {});

/** A task is over. One in the background then starts a run of its own. */
export interface TaskNotification {
  /** How long it ran, in milliseconds. */
  duration_ms?: number;
  /** Why it failed: a `message` and `details`. */
  failure?: unknown;
  /** The file with its output. It can be empty. */
  output_file?: string;
  /** Why it was stopped, such as `unfinished_at_resume`. */
  reason?: string;
  /** The id of this attempt at the task. */
  run_id?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** Whether it went well. */
  status?: TaskStatus;
  subtype: "task_notification";
  /** A sub-agent's report, or a line about a command. */
  summary?: string;
  /** The task. */
  task_id: string;
  /** The call that started it. */
  tool_use_id?: string;
  type: "system";
  /** A sub-agent's figures. */
  usage?: TaskUsage;
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The changed fields of a task. Its other keys are free-form. */
export interface TaskPatch {
  /** When it ended. */
  end_time?: number;
  /** Why it failed. */
  error?: string;
  /** Its new state. */
  status?: TaskStatus;
}

/** A sub-agent has called a tool. */
export interface TaskProgress {
  /** What it is doing now. */
  description?: string;
  /** The tool that it called last. */
  last_tool_name?: string;
  /** The id of this attempt at the task. */
  run_id?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** The kind of sub-agent. */
  subagent_type?: string;
  subtype: "task_progress";
  /** The task. */
  task_id: string;
  /** The call that started it. */
  tool_use_id?: string;
  type: "system";
  /** Its figures so far. */
  usage?: TaskUsage;
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A sub-agent or a slow command starts. */
export interface TaskStarted {
  /** What it does, in a few words. */
  description?: string;
  /** Whether its call returns before the task is over. */
  is_backgrounded?: boolean;
  /** The sub-agent's prompt. */
  prompt?: string;
  /** The id of this attempt at the task. */
  run_id?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** How deep the sub-agent is nested, from 1. */
  spawn_depth?: number;
  /** The kind of sub-agent. */
  subagent_type?: string;
  subtype: "task_started";
  /** The id that its later records have. */
  task_id: string;
  /** Whether it is a sub-agent or a command. */
  task_type?: TaskKind;
  /** The call that started it. */
  tool_use_id?: string;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** How a task ended. */
export type TaskStatus = "completed" | "failed" | "stopped" | (string & {});

/** What the agent is doing, in a few words. */
export interface TaskSummaryEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "task-summary";
}

/** A task's state has changed. */
export interface TaskUpdated {
  /** The fields that have changed. */
  patch?: TaskPatch;
  /** The id of this attempt at the task. */
  run_id?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "task_updated";
  /** The task. */
  task_id: string;
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A sub-agent's figures, for a progress display. */
export interface TaskUsage {
  /** How long it has run, in milliseconds. */
  duration_ms?: number;
  /** How many tools it has called. */
  tool_uses?: number;
  /** About the size of the sub-agent's last model call. It is not a sum, so never add it to a total. */
  total_tokens?: number;
}

/** Why the agent's loop stopped. */
export type TerminalReason = "completed" | "api_error" | "prompt_too_long" | "max_turns" | "budget_exhausted" | "structured_output_retry_exhausted" | "aborted_streaming" | "aborted_tools" | "hook_stopped" | "tool_deferred" | (string & {});

/** Text for the reader. */
export interface TextBlock {
  /** It can be empty, and can hold half a surrogate pair. */
  text: string;
  type: "text";
}

/** Of a text block. */
export interface TextDelta {
  /** It can end in half a surrogate pair, which `Text::push` joins with the next piece. */
  text: string;
  type: "text_delta";
}

/** The model's reasoning. */
export interface ThinkingBlock {
  /** Opaque data that the API wants back. */
  signature?: string;
  /** The reasoning, or its summary. */
  thinking: string;
  type: "thinking";
}

/** Of a thinking block's text. */
export interface ThinkingDelta {
  /** It can end in half a surrogate pair. */
  thinking: string;
  type: "thinking_delta";
}

/** The model is still reasoning. */
export interface ThinkingTokens {
  /** Tokens so far. */
  estimated_tokens?: number;
  /** Tokens since the last such record. */
  estimated_tokens_delta?: number;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "thinking_tokens";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A call is still running. Only in Claude Code 2.1. */
export interface ToolProgress {
  /** What the call does, in a few words. */
  description?: string;
  /** Seconds since the call began. */
  elapsed_time_seconds?: number;
  /** Whether it only says that the call is alive. */
  heartbeat?: boolean;
  /** In a heartbeat, the running call. Otherwise the call that started its sub-agent. */
  parent_tool_use_id?: string | null;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** The tool. */
  tool_name?: string;
  /** The call. In a heartbeat it is made up. */
  tool_use_id?: string;
  type: "tool_progress";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A tool that a search for tools has loaded. */
export interface ToolReferenceBlock {
  /** The tool. */
  tool_name?: string;
  type: "tool_reference";
}

/** A call is over. Results do not come in the order of their calls. */
export interface ToolResultBlock {
  /** The output as the model sees it. */
  content?: string | Array<OutputBlock>;
  /** Whether the call was unknown, invalid or denied, or its command exited with an error. */
  is_error?: boolean;
  /** The `id` of the call. */
  tool_use_id: string;
  type: "tool_result";
}

/** How a tool's result came about. Its other keys are free-form. */
export interface ToolResultMeta {
  /** The `id` of the call. */
  id?: string;
  /** Why the tool did not run, such as `permission-rule` or `user-rejected`. */
  non_execution_kind?: string;
}

/** The model calls a tool. */
export interface ToolUseBlock {
  /** The `tool_use_id` of its result, and the `parent_tool_use_id` of a sub-agent that it starts. */
  id: string;
  /** An object of arguments. It is empty in a `content_block_start`. */
  input?: unknown;
  /** The tool. The one that starts a sub-agent is `Task` in Claude Code 2.0, and `Agent` in 2.1. */
  name?: string;
  type: "tool_use";
}

/** A summary of some calls. */
export interface ToolUseSummary {
  /** The conversation that it belongs to. */
  session_id?: string;
  /** The words. */
  summary?: string;
  type: "tool_use_summary";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** A list of tools. */
export interface ToolsUsedEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "tools-used";
}

/** A user interface should draw itself again. */
export interface UiInvalidate {
  /** What has become stale, such as `ui.render`. */
  event?: string;
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "ui_invalidate";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** Writes to a file of settings. */
export interface UpdateSettingsRequest {
  /** The settings. */
  settings?: unknown;
  /** Which file, such as `localSettings`. */
  source?: string;
  subtype: "update_settings";
}

/** Tokens, as the API counts them. Its other keys are free-form. */
export interface Usage {
  /** The cache writes, by lifetime. */
  cache_creation?: CacheCreation | null;
  /** Input tokens written to the cache. */
  cache_creation_input_tokens?: number;
  /** Input tokens read from the cache. */
  cache_read_input_tokens?: number;
  /** The region that served it, such as `us`. It can be empty, or `not_available`. */
  inference_geo?: string | null;
  /** Input tokens, without the cached ones. */
  input_tokens?: number;
  /** The passes of the call. The counts above are those of the `message` passes alone. */
  iterations?: Array<Iteration> | null;
  /** Output tokens, reasoning included. */
  output_tokens?: number;
  /** How often the API ran tools of its own. */
  server_tool_use?: ServerToolUsage | null;
  /** The tier that served the call. */
  service_tier?: string | null;
  /** `standard`, or `fast` in fast mode. */
  speed?: string | null;
}

/** A tool's result, or text for the model. The prompt is echoed only on request. */
export interface User {
  /** That sub-agent's id. Only in Claude Code 2.1. */
  agent_id?: string;
  /** Whether it echoes stdin, or a slash command's output. */
  isReplay?: boolean;
  /** Whether Claude Code wrote it: a summary, a hook's feedback or a nudge. */
  isSynthetic?: boolean;
  /** One tool result, or text. */
  message: UserMessage;
  /** The call that started the sub-agent that it goes to; `null` for the main agent. */
  parent_tool_use_id?: string | null;
  /** The conversation that it belongs to. */
  session_id?: string;
  /** The kind of sub-agent. Only in Claude Code 2.1. */
  subagent_type?: string;
  /** What the sub-agent was asked to do, in a few words. Only in Claude Code 2.1. */
  task_description?: string;
  /** When it was made. Only in Claude Code 2.1. */
  timestamp?: string;
  /** How each result came about. Only in Claude Code 2.1. */
  tool_result_meta?: Array<ToolResultMeta>;
  /** The result again, in the tool's own shape: an object, a string or a list. */
  tool_use_result?: unknown;
  type: "user";
  /** The record's own id, which its entry in the saved session shares. */
  uuid?: string;
}

/** A prompt, a tool's result, or a note of Claude Code's own. */
export interface UserEntry {
  /** The sub-agent's id. */
  agentId?: string;
  /** The working directory. */
  cwd?: string;
  /** How Claude Code was started, such as `sdk-cli`. Only in Claude Code 2.1. */
  entrypoint?: string;
  /** The branch of the working directory. It can be empty. */
  gitBranch?: string;
  /** Whether it is the summary that follows a compaction. */
  isCompactSummary?: boolean;
  /** Whether Claude Code wrote it for the model. */
  isMeta?: boolean;
  /** Whether it is a sub-agent's. */
  isSidechain?: boolean;
  /** One tool result, or text. */
  message: UserMessage;
  /** What sent it, if the user did not. Only in Claude Code 2.1. */
  origin?: Origin;
  /** The `uuid` of the entry before this one; `null` at a root. */
  parentUuid?: string | null;
  /** The prompt that it belongs to. Only in Claude Code 2.1. */
  promptId?: string;
  /** The session. A sub-agent's entries have their parent's. */
  sessionId?: string;
  /** A name for the session that people can remember. */
  slug?: string;
  /** When it was made. */
  timestamp?: string;
  /** The result again, in the tool's own shape. */
  toolUseResult?: unknown;
  type: "user";
  /** The kind of account, such as `external`. */
  userType?: string;
  /** The entry's id. A forked session's copy keeps it. */
  uuid?: string;
  /** The version of Claude Code. */
  version?: string;
}

/** What goes to the model: a prompt, a tool's result, or a note of Claude Code's own. */
export interface UserMessage {
  /** Text, or blocks. */
  content: string | Array<Block>;
  /** Always `user`. */
  role?: string;
}

/** What a search by the API found. */
export interface WebSearchResultBlock {
  /** The `id` of the call. */
  tool_use_id?: string;
  type: "web_search_tool_result";
}

/** A remote worker is going away. */
export interface WorkerShuttingDown {
  /** The conversation that it belongs to. */
  session_id?: string;
  subtype: "worker_shutting_down";
  type: "system";
  /** The record's own id. */
  uuid?: string;
  /** When it was written. Only in Claude Code 2.1. */
  written_at?: string;
}

/** The git worktree that the session is in. */
export interface WorktreeStateEntry {
  /** The session. */
  sessionId?: string;
  /** When it was made, in the entries that say so. */
  timestamp?: string;
  type: "worktree-state";
}
