// Generated from the Rust declarations by tools/types.js. Do not edit.
import type * as rpc from "./rpc.js";

/** Another request or notification of the agent's, with free-form parameters. */
export interface AccountChatgptAuthTokensRefresh {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/chatgptAuthTokens/refresh";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AccountGatewayOAuthChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/gatewayOAuth/changed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountGatewayOAuthLogin {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/gatewayOAuth/login";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountGatewayOAuthRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/gatewayOAuth/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountLoginCancel {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/login/cancel";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AccountLoginCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/login/completed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountLoginStart {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/login/start";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountLogout {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/logout";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountRateLimitResetCreditConsume {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/rateLimitResetCredit/consume";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountRateLimitsRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/rateLimits/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AccountRateLimitsUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/rateLimits/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountSecuritySetupRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/securitySetup/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountSendAddCreditsNudgeEmail {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/sendAddCreditsNudgeEmail";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AccountUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountUsageRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/usage/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AccountWorkspaceMessagesRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/workspaceMessages/read";
  /** The parameters. */
  params?: unknown;
}

/** Tools that the model is offered. */
export interface AdditionalTools {
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** Who offers them. */
  role?: string;
  /** Their definitions. */
  tools?: unknown;
  type: "additional_tools";
}

/** Text for the reader. */
export interface AgentMessage {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What the model meant it as. Several messages of a turn can claim to be final. */
  phase?: MessagePhase;
  /** All the text so far, not an increment. */
  text: string;
  type: "agent_message";
}

/** Text for the reader. */
export interface AgentMessageItem {
  /** The whole text. */
  content: Array<Block>;
  /** `async` for a note or question that was sent in mid-turn. */
  delivery?: string;
  /** The item's id. */
  id?: string;
  /** What the model meant it as. */
  phase?: MessagePhase;
  /** What the user is asked. */
  questions?: unknown;
  type: "AgentMessage";
}

/** A summary of reasoning, in legacy mode. */
export interface AgentReasoning {
  /** The whole part. */
  text: string;
  type: "agent_reasoning";
}

/** How a sub-agent stood when a call about it ended. */
export interface AgentState {
  /** Its answer or its error. */
  message?: string | null;
  /** Where it is in its task. */
  status: AgentStatus;
}

/** Where a sub-agent is in its task. */
export type AgentStatus = "pending_init" | "running" | "interrupted" | "completed" | "errored" | "shutdown" | "not_found";

/** A reply. One that is cut off never completes. */
export interface AppAgentMessage {
  /** Its id, which is unique in its thread. */
  id: string;
  /** The text, which is empty at the start. */
  text: string;
  type: "agentMessage";
}

/** How far a sub-agent has come. */
export interface AppAgentState {
  /** Its answer, or its error. */
  message?: string | null;
}

/** A call that starts, steers or awaits sub-agents. */
export interface AppCollabToolCall {
  /** How far each has come, by its thread. */
  agentsStates?: { [key: string]: AppAgentState };
  /** Its id, which is unique in its thread. */
  id: string;
  /** The model of a new one. */
  model?: string | null;
  /** What they are told. */
  prompt?: string | null;
  /** The sub-agents' threads. */
  receiverThreadIds?: Array<string>;
  /** How far it has come. */
  status?: AppItemStatus;
  /** The tool, such as `spawnAgent` or `wait`. */
  tool: string;
  type: "collabAgentToolCall";
}

/** A command. It can outlast its turn. */
export interface AppCommandExecution {
  /** Its stdout and stderr. */
  aggregatedOutput?: string | null;
  /** The command, with the shell that runs it. */
  command: string;
  /** How long it ran. */
  durationMs?: number | null;
  /** Its exit code. */
  exitCode?: number | null;
  /** Its id, which is unique in its thread. */
  id: string;
  /** How far it has come. */
  status?: AppItemStatus;
  type: "commandExecution";
}

/** The conversation is summarised. */
export interface AppContextCompaction {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "contextCompaction";
}

/** A request has failed. */
export interface AppFailure {
  /** Why it failed. */
  error: rpc.RpcError;
  /** The request's id, or `null` if the request could not be read. */
  id?: string | number | null;
  method?: never;
}

/** A change to files. */
export interface AppFileChange {
  /** Each file's `path`, `kind` and `diff`. */
  changes?: unknown;
  /** Its id, which is unique in its thread. */
  id: string;
  /** How far it has come. */
  status?: AppItemStatus;
  type: "fileChange";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AppInstalled {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "app/installed";
  /** The parameters. */
  params?: unknown;
}

/** One thing that is said or done in a turn. */
export type AppItem =
  | AppUserMessage
  | AppAgentMessage
  | AppReasoning
  | AppCommandExecution
  | AppFileChange
  | AppMcpToolCall
  | DynamicToolCall
  | AppCollabToolCall
  | AppSubAgentActivity
  | AppWebSearch
  | ImageView
  | ImageGeneration
  | AppContextCompaction
  | OtherItem
  | ExitedReviewModeOtherItem
  | FunctionCallOutputOtherItem
  | HookPrompt
  | Plan
  | Sleep;

/** How far a call has come. */
export type AppItemStatus = "inProgress" | "completed" | "failed" | "declined" | "interrupted";

/** Another request or notification of the client's, with free-form parameters. */
export interface AppList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "app/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AppListUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "app/list/updated";
  /** The parameters. */
  params?: unknown;
}

/** A call of an MCP server's tool. */
export interface AppMcpToolCall {
  /** The arguments. */
  arguments?: unknown;
  /** Why it failed. */
  error?: unknown;
  /** Its id, which is unique in its thread. */
  id: string;
  /** What it gave. */
  result?: unknown;
  /** The server. */
  server?: string;
  /** How far it has come. */
  status?: AppItemStatus;
  /** The tool. */
  tool: string;
  type: "mcpToolCall";
}

/** One message of either side. */
export type AppMessage =
  | Initialize
  | ThreadStart
  | ThreadResume
  | ThreadFork
  | ThreadRead
  | TurnStart
  | TurnInterrupt
  | ItemCommandExecutionRequestApproval
  | ItemFileChangeRequestApproval
  | ItemToolRequestUserInput
  | ThreadStartedMessage
  | TurnStartedMessage
  | TurnCompletedMessage
  | ItemStartedMessage
  | ItemCompletedMessage
  | ItemAgentMessageDelta
  | ItemReasoningSummaryTextDelta
  | ItemCommandExecutionOutputDelta
  | ThreadTokenUsageUpdated
  | ErrorMessage
  | TurnPlanUpdated
  | ModelRerouted
  | ServerRequestResolved
  | WarningMessage
  | ConfigWarning
  | Call
  | AccountGatewayOAuthLogin
  | AccountGatewayOAuthRead
  | AccountLoginCancel
  | AccountLoginStart
  | AccountLogout
  | AccountRateLimitResetCreditConsume
  | AccountRateLimitsRead
  | AccountRead
  | AccountSecuritySetupRead
  | AccountSendAddCreditsNudgeEmail
  | AccountUsageRead
  | AccountWorkspaceMessagesRead
  | AppInstalled
  | AppList
  | AppRead
  | CommandExec
  | CommandExecResize
  | CommandExecTerminate
  | CommandExecWrite
  | ConfigBatchWrite
  | ConfigMcpServerReload
  | ConfigRead
  | ConfigValueWrite
  | ConfigRequirementsRead
  | ExperimentalFeatureEnablementSet
  | ExperimentalFeatureList
  | ExternalAgentConfigDetect
  | ExternalAgentConfigImport
  | ExternalAgentConfigImportReadHistories
  | ExternalAgentConfigImportRecordHistory
  | FeedbackSave
  | FeedbackUpload
  | FsCopy
  | FsCreateDirectory
  | FsGetMetadata
  | FsReadDirectory
  | FsReadFile
  | FsRemove
  | FsUnwatch
  | FsWatch
  | FsWriteFile
  | FuzzyFileSearch
  | HooksList
  | Initialized
  | MarketplaceAdd
  | MarketplaceRemove
  | MarketplaceUpgrade
  | McpServerOauthLogin
  | McpServerResourceRead
  | McpServerToolCall
  | McpServerStatusList
  | ModelList
  | ModelProviderCapabilitiesRead
  | ModelProviderConfigWrite
  | ModelProviderDefaultSet
  | ModelProviderList
  | PermissionProfileList
  | PluginInstall
  | PluginInstalled
  | PluginList
  | PluginRead
  | PluginReconcile
  | PluginShareCheckout
  | PluginShareDelete
  | PluginShareList
  | PluginShareSave
  | PluginShareUpdateTargets
  | PluginSkillRead
  | PluginUninstall
  | ReviewStartCall
  | SkillsConfigWrite
  | SkillsExtraRootsSet
  | SkillsList
  | ThreadApproveGuardianDeniedAction
  | ThreadArchive
  | ThreadAttachmentAdd
  | ThreadAttachmentList
  | ThreadAttachmentRemove
  | ThreadAttachmentOwnerList
  | ThreadCompactStart
  | ThreadDelete
  | ThreadGoalClear
  | ThreadGoalGet
  | ThreadGoalSet
  | ThreadInjectItems
  | ThreadItemsList
  | ThreadList
  | ThreadLoadedList
  | ThreadMetadataUpdate
  | ThreadNameSet
  | ThreadRevert
  | ThreadSectionMove
  | ThreadShellCommand
  | ThreadTurnsList
  | ThreadUnarchive
  | ThreadUnsubscribe
  | ThreadSectionCreate
  | ThreadSectionDelete
  | ThreadSectionList
  | ThreadSectionUpdate
  | TurnSteer
  | WindowsSandboxReadiness
  | WindowsSandboxSetupStart
  | AccountChatgptAuthTokensRefresh
  | AccountGatewayOAuthChanged
  | AccountLoginCompleted
  | AccountRateLimitsUpdated
  | AccountUpdated
  | AppListUpdated
  | ApplyPatchApproval
  | AttestationGenerate
  | AutoApprovalReviewStrictReviewRequired
  | CommandExecOutputDelta
  | DeprecationNotice
  | ExecCommandApproval
  | ExternalAgentConfigImportCompleted
  | ExternalAgentConfigImportProgress
  | FsChanged
  | FuzzyFileSearchSessionCompleted
  | FuzzyFileSearchSessionUpdated
  | GuardianWarning
  | HookCompleted
  | HookStarted
  | ItemAutoApprovalReviewCompleted
  | ItemAutoApprovalReviewStarted
  | ItemCommandExecutionTerminalInteraction
  | ItemFileChangeOutputDelta
  | ItemFileChangePatchUpdated
  | ItemMcpToolCallProgress
  | ItemPermissionsRequestApproval
  | ItemPlanDelta
  | ItemReasoningSummaryPartAdded
  | ItemReasoningTextDelta
  | ItemToolCall
  | McpServerElicitationRequest
  | McpServerEventStreamNotification
  | McpServerOauthLoginCompleted
  | McpServerStartupStatusUpdated
  | ModelSafetyBufferingUpdated
  | ModelVerification
  | ModelProviderAuthRecoveryCompleted
  | ModelProviderAuthRecoveryStarted
  | ProcessExited
  | ProcessOutputDelta
  | ProjectChanged
  | RemoteControlStatusChanged
  | SkillsChanged
  | ThreadArchived
  | ThreadAttachmentUpdated
  | ThreadClosed
  | ThreadCompacted
  | ThreadDeleted
  | ThreadEnvironmentConnected
  | ThreadEnvironmentDisconnected
  | ThreadGoalCleared
  | ThreadGoalUpdatedCall
  | ThreadNameUpdatedCall
  | ThreadPredictionUpdated
  | ThreadProjectUpdated
  | ThreadQueueChanged
  | ThreadReadStateChanged
  | ThreadRealtimeClosed
  | ThreadRealtimeError
  | ThreadRealtimeItemCompleted
  | ThreadRealtimeItemStarted
  | ThreadRealtimeItemTranscriptDelta
  | ThreadRealtimeItemAdded
  | ThreadRealtimeOutputAudioDelta
  | ThreadRealtimeSdp
  | ThreadRealtimeStarted
  | ThreadRealtimeTranscriptDelta
  | ThreadRealtimeTranscriptDone
  | ThreadReverted
  | ThreadSampleTextDelta
  | ThreadSearchPartial
  | ThreadSectionChanged
  | ThreadSettingsUpdated
  | ThreadStatusChanged
  | ThreadUnarchived
  | TurnDiffUpdated
  | TurnModerationMetadata
  | WindowsWorldWritableWarning
  | WindowsSandboxSetupCompleted
  | AppFailure
  | Success;

/** Another request or notification of the client's, with free-form parameters. */
export interface AppRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "app/read";
  /** The parameters. */
  params?: unknown;
}

/** The model's reasoning. */
export interface AppReasoning {
  /** Its own words, if the model shows them. */
  content?: Array<string>;
  /** Its id, which is unique in its thread. */
  id: string;
  /** Its summary, in parts. */
  summary?: Array<string>;
  type: "reasoning";
}

/** A sub-agent of a newer model has started, or has changed. */
export interface AppSubAgentActivity {
  /** Its name, behind those of its parents. */
  agentPath?: string;
  /** The sub-agent's thread. */
  agentThreadId: string;
  /** Its id, which is unique in its thread. */
  id: string;
  /** `started`, `interacted`, `interrupted` or `completed`. */
  kind: string;
  /** Its model. */
  model?: string | null;
  type: "subAgentActivity";
}

/** A thread that has been opened. */
export interface AppThreadStarted {
  /** The thread. */
  thread: Thread;
}

/** A thread's tokens. */
export interface AppTokenUsage {
  /** Those of its last call. They can repeat, so their sum means nothing. */
  last?: Counts;
  /** Those of its whole life. They start again after the context overflows. */
  total: Counts;
}

/** What went wrong with a turn, or with one attempt at a model call. */
export interface AppTurnError {
  /** For a retry, its cause. */
  additionalDetails?: string | null;
  /** A code, or an object whose one key is the code. */
  codexErrorInfo?: string | { [key: string]: unknown } | null;
  /** The error. */
  message: string;
}

/** A prompt. */
export interface AppUserMessage {
  /** What the user says. */
  content: Array<Input>;
  /** Its id, which is unique in its thread. */
  id: string;
  type: "userMessage";
}

/** A search of the web. */
export interface AppWebSearch {
  /** Its id, which is unique in its thread. */
  id: string;
  /** What is searched for. */
  query?: string;
  type: "webSearch";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ApplyPatchApproval {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "applyPatchApproval";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AttestationGenerate {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "attestation/generate";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AutoApprovalReviewStrictReviewRequired {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "autoApprovalReview/strictReviewRequired";
  /** The parameters. */
  params?: unknown;
}

/** One piece of a message, a summary or a result. */
export interface Block {
  /** How closely the model is to look at it. */
  detail?: string;
  /** Text for the provider alone. */
  encrypted_content?: string;
  /** An image, mostly as a `data:` URL. */
  image_url?: string;
  /** The text of any kind that has some. */
  text?: string;
  /** Marked ranges of a prompt's text. */
  text_elements?: unknown;
  /** Such as `input_text`, `output_text`, `summary_text` or `input_image`. */
  type: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface Call {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "account/gatewayOAuth/cancel";
  /** The parameters. */
  params?: unknown;
}

/** One file of a patch. */
export interface Change {
  /** What happened to it. */
  kind?: ChangeKind;
  /** The file. */
  path: string;
}

/** What a patch does to a file. */
export type ChangeKind = "add" | "delete" | "update";

/** A client. */
export interface ClientInfo {
  /** Its name. */
  name: string;
  /** Its version. */
  version?: string;
}

/** A call about sub-agents. */
export interface CollabCallItem {
  /** How each stood, by its thread's id: a status, or an object whose one key is the status. */
  agents_states?: { [key: string]: unknown };
  /** The item's id. */
  id?: string;
  /** The model of a new sub-agent. */
  model?: string;
  /** What they were told. */
  prompt?: string;
  /** How hard it is to think. */
  reasoning_effort?: string;
  /** The sub-agents' threads, with their names. */
  receiver_agents?: unknown;
  /** The sub-agents' threads. */
  receiver_thread_ids?: Array<string>;
  /** The thread that called. */
  sender_thread_id?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** Such as `spawn_agent`, `send_input`, `wait` or `close_agent`. */
  tool?: string;
  type: "CollabAgentToolCall";
}

/** A sub-agent was closed. */
export interface CollabCloseEnd {
  type: "collab_close_end";
}

/** A sub-agent was sent input. */
export interface CollabInteractionEnd {
  type: "collab_agent_interaction_end";
}

/** A sub-agent was resumed. */
export interface CollabResumeEnd {
  type: "collab_resume_end";
}

/** A sub-agent was spawned, or could not be. */
export interface CollabSpawnEnd {
  type: "collab_agent_spawn_end";
}

/** A call that starts, addresses or awaits sub-agents. */
export interface CollabToolCall {
  /** How each stands, by its thread's id. Empty with second-generation sub-agents. */
  agents_states?: { [key: string]: AgentState };
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What they are told. */
  prompt?: string | null;
  /** The sub-agents' threads. */
  receiver_thread_ids?: Array<string>;
  /** The thread that calls. */
  sender_thread_id?: string;
  /** Where the call stands. */
  status?: ItemStatus;
  /** Such as `spawn_agent`, `send_input`, `wait` or `close_agent`. */
  tool?: string;
  type: "collab_tool_call";
}

/** A wait for sub-agents has ended. */
export interface CollabWaitingEnd {
  type: "collab_waiting_end";
}

/** A question on whether a command may run. */
export interface CommandApprovalParams {
  /** The command. */
  command?: string | null;
  /** The folder that it would run in. */
  cwd?: string | null;
  /** The item that waits for the answer. */
  itemId: string;
  /** Why it is asked. */
  reason?: string | null;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface CommandExec {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "command/exec";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface CommandExecOutputDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "command/exec/outputDelta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface CommandExecResize {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "command/exec/resize";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface CommandExecTerminate {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "command/exec/terminate";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface CommandExecWrite {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "command/exec/write";
  /** The parameters. */
  params?: unknown;
}

/** A shell command. */
export interface CommandExecution {
  /** Its stdout and stderr so far. */
  aggregated_output?: string;
  /** The command line. */
  command?: string;
  /** Absent or `null` while it runs. */
  exit_code?: number | null;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** Where it stands. */
  status?: ItemStatus;
  type: "command_execution";
}

/** A shell command. */
export interface CommandItem {
  /** Its stdout and stderr, cut to 64 KiB. */
  aggregated_output?: string;
  /** The program and its arguments. */
  command?: Array<string>;
  /** Its working directory, as a `file:` URL. */
  cwd?: string;
  /** How long it ran. */
  duration?: Elapsed;
  /** -1 if it was killed. */
  exit_code?: number;
  /** The item's id. */
  id?: string;
  /** What Codex took the command to do. */
  parsed_cmd?: unknown;
  /** The number by which later calls write to it. */
  process_id?: string;
  /** What started it. */
  source?: string;
  /** How it ended. */
  status?: ItemStatus;
  type: "CommandExecution";
}

/** A compaction. Its other keys are free-form bookkeeping. */
export interface Compacted {
  /** A copy of the last `TokenUsage`, which must not be counted again. */
  latest_token_usage_record?: unknown;
  /** The summary. */
  message?: string;
  /** Copies of the response items that the model still sees. */
  replacement_history?: unknown;
}

/** A summary replaces the history. */
export interface CompactedEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: Compacted;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "compacted";
}

/** The history was compacted. */
export interface CompactionItem {
  /** The item's id. */
  id?: string;
  type: "ContextCompaction";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ConfigBatchWrite {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "config/batchWrite";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ConfigMcpServerReload {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "config/mcpServer/reload";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ConfigRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "config/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ConfigRequirementsRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "configRequirements/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ConfigValueWrite {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "config/value/write";
  /** The parameters. */
  params?: unknown;
}

/** Something is amiss with the configuration. */
export interface ConfigWarning {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "configWarning";
  /** What is told. */
  params: Notice;
}

/** The model's settings changed. */
export interface ConfigurationUpdate {
  /** The item's id. */
  id?: string;
  type: "configuration_update";
}

/** The history was compacted, in legacy mode. */
export interface ContextCompacted {
  type: "context_compacted";
}

/** The provider compacted the history. */
export interface ContextCompaction {
  /** The item's id. */
  id?: string;
  type: "context_compaction";
}

/** Tokens. */
export interface Counts {
  /** Input tokens written to the cache. */
  cacheWriteInputTokens?: number;
  /** Input tokens read from the cache. */
  cachedInputTokens?: number;
  /** Input tokens, with those read from the cache and written to it. */
  inputTokens: number;
  /** Output tokens, with reasoning. */
  outputTokens: number;
}

/** A call with free text as its input. */
export interface CustomToolCall {
  /** Pairs it with its result. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** The patch or the script. */
  input?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** `apply_patch`, or `exec` for a script. */
  name?: string;
  /** Whether the model finished writing it; not how it went. */
  status?: ItemStatus;
  type: "custom_tool_call";
}

/** Its result. */
export interface CustomToolCallOutput {
  /** The call. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The result. Of a patch in 0.93.0, JSON as text with `metadata.exit_code`. */
  output?: string | Array<Block>;
  type: "custom_tool_call_output";
}

/** A piece of an item's text or output. */
export interface Delta {
  /** The next piece. */
  delta: string;
  /** The item. */
  itemId: string;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface DeprecationNotice {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "deprecationNotice";
  /** The parameters. */
  params?: unknown;
}

/** The client is asked to run a tool of its own. */
export interface DynamicCallRequest {
  type: "dynamic_tool_call_request";
}

/** The client has run that tool. */
export interface DynamicCallResponse {
  /** The call that it is about. */
  call_id?: string;
  /** Whether the tool succeeded. */
  success?: boolean;
  type: "dynamic_tool_call_response";
}

/** A call of one of the client's own tools. */
export interface DynamicToolCall {
  /** The arguments. */
  arguments?: unknown;
  /** What it gave. */
  contentItems?: unknown;
  /** Its id, which is unique in its thread. */
  id: string;
  /** How far it has come. */
  status?: AppItemStatus;
  /** Whether the client says that it succeeded. */
  success?: boolean | null;
  /** The tool. */
  tool: string;
  type: "dynamicToolCall";
}

/** A length of time. */
export interface Elapsed {
  /** Nanoseconds beyond them. */
  nanos: number;
  /** Whole seconds. */
  secs: number;
}

/** A summary that only the provider can read. */
export interface EncryptedSummary {
  /** The item's id. */
  id?: string;
  type: "compaction";
}

/** A review begins, in legacy mode. */
export interface EnteredReviewMode {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** What is reviewed. */
  target?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "entered_review_mode";
  /** What is reviewed, in words. */
  user_facing_hint?: string;
}

/** One line of a rollout file. */
export type Entry =
  | SessionMetaEntry
  | TurnContextEntry
  | ResponseItemEntry
  | EventMsg
  | TokenUsageRecord
  | CompactedEntry
  | WorldStateEntry
  | InterAgentCommunicationMetadata
  | InterAgentCommunication
  | ExternalInputEntry
  | RealtimeItemEntry
  | RetainedContextEntry
  | SecurityRiskScore;

/** Something went wrong. Only some clients have it saved. */
export interface Error {
  /** A code such as `context_window_exceeded`, or an object whose one key is the code. */
  codex_error_info?: string | { [key: string]: unknown } | null;
  /** In words. */
  message?: string;
  type: "error";
}

/** An error that does not end the turn. */
export interface ErrorItem {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What went wrong. */
  message?: string;
  type: "error";
}

/** A model call has failed. */
export interface ErrorMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "error";
  /** What is told. */
  params: ErrorParams;
}

/** An error, which ends no turn. */
export interface ErrorParams {
  /** What went wrong. */
  error: AppTurnError;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
  /** Whether the model call is tried again. */
  willRetry?: boolean;
}

/** One line of the stdout of `codex exec --json`. Text arrives whole: there are no deltas. */
export type Event =
  | ThreadStarted
  | TurnStarted
  | ItemStarted
  | ItemUpdated
  | ItemCompleted
  | StreamError
  | TurnCompleted
  | TurnFailed;

/** What the user sees. */
export interface EventMsg {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: SessionEvent;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "event_msg";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ExecCommandApproval {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "execCommandApproval";
  /** The parameters. */
  params?: unknown;
}

/** A command has ended. Only some clients have it saved. */
export interface ExecCommandEnd {
  /** Its stdout and stderr, cut short. */
  aggregated_output?: string;
  /** The call that has ended. */
  call_id?: string;
  /** The program and its arguments. */
  command?: Array<string>;
  /** When it ended. */
  completed_at_ms?: number;
  /** Its working directory. */
  cwd?: string;
  /** How long it ran. */
  duration?: Elapsed;
  /** -1 if it was killed. */
  exit_code?: number;
  /** What the model is told. Mostly emptied when it is saved. */
  formatted_output?: string;
  /** What Codex took the command to do. */
  parsed_cmd?: unknown;
  /** The number by which later calls write to it. */
  process_id?: string;
  /** What started it. `user_shell` is a command that the user typed after `!`. */
  source?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** Mostly emptied when it is saved. */
  stderr?: string;
  /** Mostly emptied when it is saved. */
  stdout?: string;
  /** Its turn. */
  turn_id?: string;
  type: "exec_command_end";
}

/** A review ends, in legacy mode. */
export interface ExitedReviewMode {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** The findings and the verdict. */
  review_output?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "exited_review_mode";
}

/** An item on which no verdict or total depends. */
export interface ExitedReviewModeOtherItem {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "exitedReviewMode";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ExperimentalFeatureEnablementSet {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "experimentalFeature/enablement/set";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ExperimentalFeatureList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "experimentalFeature/list";
  /** The parameters. */
  params?: unknown;
}

/** What one of Codex's extensions did. */
export interface ExtensionItem {
  /** The item's id. */
  id?: string;
  /** The extension and its action, such as `clock.sleep`. */
  kind?: string;
  type: "Extension";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ExternalAgentConfigDetect {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "externalAgentConfig/detect";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ExternalAgentConfigImport {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "externalAgentConfig/import";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ExternalAgentConfigImportCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "externalAgentConfig/import/completed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ExternalAgentConfigImportProgress {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "externalAgentConfig/import/progress";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ExternalAgentConfigImportReadHistories {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "externalAgentConfig/import/readHistories";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ExternalAgentConfigImportRecordHistory {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "externalAgentConfig/import/recordHistory";
  /** The parameters. */
  params?: unknown;
}

/** Input that reached the thread from outside the conversation. */
export interface ExternalInput {
}

/** Input from outside the conversation. */
export interface ExternalInputEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: ExternalInput;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "external_input";
}

/** Why a turn or an MCP call failed. */
export interface Failure {
  /** What went wrong. */
  message?: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FeedbackSave {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "feedback/save";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FeedbackUpload {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "feedback/upload";
  /** The parameters. */
  params?: unknown;
}

/** A question on whether files may be changed. The item has the changes. */
export interface FileApprovalParams {
  /** The item that waits for the answer. */
  itemId: string;
  /** Why it is asked. */
  reason?: string | null;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** A patch. */
export interface FileChange {
  /** The files. */
  changes?: Array<Change>;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** Where it stands. */
  status?: ItemStatus;
  type: "file_change";
}

/** A patch. */
export interface FileChangeItem {
  /** The new content or the diff of each file, by its path. */
  changes?: { [key: string]: unknown };
  /** The item's id. */
  id?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** Why it could not be applied. */
  stderr?: string;
  /** What applying it printed. */
  stdout?: string;
  type: "FileChange";
}

/** Which thread is copied. */
export interface ForkThreadParams {
  /** When to ask, such as `never` or `on-request`. */
  approvalPolicy?: unknown;
  /** The folder to work in. */
  cwd?: string | null;
  /** The model. */
  model?: string | null;
  /** What commands may do, such as `read-only`. */
  sandbox?: string | null;
  /** The thread. */
  threadId: string;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface FsChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/changed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsCopy {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/copy";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsCreateDirectory {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/createDirectory";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsGetMetadata {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/getMetadata";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsReadDirectory {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/readDirectory";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsReadFile {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/readFile";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsRemove {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/remove";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsUnwatch {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/unwatch";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsWatch {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/watch";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FsWriteFile {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fs/writeFile";
  /** The parameters. */
  params?: unknown;
}

/** A call with JSON arguments. */
export interface FunctionCall {
  /** JSON as text, which the model may have got wrong. */
  arguments?: string;
  /** Pairs it with its result. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The tool. */
  name?: string;
  /** The group that it belongs to. */
  namespace?: string;
  type: "function_call";
}

/** Its result. */
export interface FunctionCallOutput {
  /** The call. Absent in an injected result. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The tool, in a result that Codex injects without a call. */
  name?: string;
  /** That tool's group. */
  namespace?: string;
  /** The result. A command's starts with a header that has its exit code. */
  output?: string | Array<Block>;
  type: "function_call_output";
}

/** An item on which no verdict or total depends. */
export interface FunctionCallOutputOtherItem {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "functionCallOutput";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface FuzzyFileSearch {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fuzzyFileSearch";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface FuzzyFileSearchSessionCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fuzzyFileSearch/sessionCompleted";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface FuzzyFileSearchSessionUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "fuzzyFileSearch/sessionUpdated";
  /** The parameters. */
  params?: unknown;
}

/** A commit that `/undo` can go back to. */
export interface GhostSnapshot {
  /** The item's id. */
  id?: string;
  type: "ghost_snapshot";
}

/** A request for approval was reviewed. */
export interface GuardianAssessment {
  type: "guardian_assessment";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface GuardianWarning {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "guardianWarning";
  /** The parameters. */
  params?: unknown;
}

/** The part of another thread's file that a fork continues. */
export interface HistoryBase {
  /** Where that line starts. */
  end_byte_offset?: number;
  /** The first of its lines that is left out. */
  end_ordinal_exclusive?: number;
  /** That thread. */
  thread_id: string;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface HookCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "hook/completed";
  /** The parameters. */
  params?: unknown;
}

/** An item on which no verdict or total depends. */
export interface HookPrompt {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "hookPrompt";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface HookStarted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "hook/started";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface HooksList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "hooks/list";
  /** The parameters. */
  params?: unknown;
}

/** The model makes an image. */
export interface ImageGeneration {
  /** Its id, which is unique in its thread. */
  id: string;
  /** How far it has come, in the provider's word. */
  status?: string;
  type: "imageGeneration";
}

/** An image that the provider generated. No result follows. */
export interface ImageGenerationCall {
  /** The item's id. */
  id?: string;
  type: "image_generation_call";
}

/** An image was generated, in legacy mode. */
export interface ImageGenerationEnd {
  type: "image_generation_end";
}

/** An image was generated. */
export interface ImageGenerationItem {
  /** The item's id. */
  id?: string;
  type: "ImageGeneration";
}

/** An image. */
export interface ImageInput {
  type: "image";
  /** Its address, which can be a `data:` URL. */
  url?: string;
}

/** The model looks at an image. */
export interface ImageView {
  /** Its id, which is unique in its thread. */
  id: string;
  /** Its file. */
  path?: string;
  type: "imageView";
}

/** The model looked at an image. */
export interface ImageViewItem {
  /** The item's id. */
  id?: string;
  /** Its file. */
  path?: string;
  type: "ImageView";
}

/** The client introduces itself. It opens a connection, and `initialized` must follow. */
export interface Initialize {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "initialize";
  /** What is asked. */
  params: InitializeParams;
}

/** What the client says of itself. */
export interface InitializeParams {
  /** What it opts into, or out of. */
  capabilities?: unknown;
  /** Who it is. */
  clientInfo: ClientInfo;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface Initialized {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "initialized";
  /** The parameters. */
  params?: unknown;
}

/** A part of a prompt. */
export type Input =
  | TextInput
  | ImageInput
  | OtherInput
  | LocalAudio
  | LocalImage
  | Mention
  | Skill;

/** Mail from another agent. */
export interface InterAgentCommunication {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: SavedMail;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "inter_agent_communication";
}

/** How mail from another agent is delivered. */
export interface InterAgentCommunicationMetadata {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: MailDelivery;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "inter_agent_communication_metadata";
}

/** Which turn is stopped. */
export interface InterruptParams {
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** One thing that Codex says or does in a turn. */
export type Item =
  | AgentMessage
  | Reasoning
  | CommandExecution
  | FileChange
  | McpToolCall
  | WebSearch
  | TodoList
  | ErrorItem
  | CollabToolCall;

/** A piece of a reply. */
export interface ItemAgentMessageDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "item/agentMessage/delta";
  /** What is told. */
  params: Delta;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemAutoApprovalReviewCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/autoApprovalReview/completed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemAutoApprovalReviewStarted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/autoApprovalReview/started";
  /** The parameters. */
  params?: unknown;
}

/** A piece of a command's output. A quick command sends none. */
export interface ItemCommandExecutionOutputDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "item/commandExecution/outputDelta";
  /** What is told. */
  params: Delta;
}

/** The server asks whether a command may run. */
export interface ItemCommandExecutionRequestApproval {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "item/commandExecution/requestApproval";
  /** What is asked. */
  params: CommandApprovalParams;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemCommandExecutionTerminalInteraction {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/commandExecution/terminalInteraction";
  /** The parameters. */
  params?: unknown;
}

/** An item is final. */
export interface ItemCompleted {
  /** The item as it stands now. */
  item: Item;
  type: "item.completed";
}

/** An item is final. */
export interface ItemCompletedMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "item/completed";
  /** What is told. */
  params: ItemParams;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemFileChangeOutputDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/fileChange/outputDelta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemFileChangePatchUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/fileChange/patchUpdated";
  /** The parameters. */
  params?: unknown;
}

/** The server asks whether files may be changed. */
export interface ItemFileChangeRequestApproval {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "item/fileChange/requestApproval";
  /** What is asked. */
  params: FileApprovalParams;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemMcpToolCallProgress {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/mcpToolCall/progress";
  /** The parameters. */
  params?: unknown;
}

/** An item that has begun or ended. */
export interface ItemParams {
  /** The whole item, as far as it has come. */
  item: AppItem;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemPermissionsRequestApproval {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/permissions/requestApproval";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemPlanDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/plan/delta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemReasoningSummaryPartAdded {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/reasoning/summaryPartAdded";
  /** The parameters. */
  params?: unknown;
}

/** A piece of the summary of reasoning. */
export interface ItemReasoningSummaryTextDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "item/reasoning/summaryTextDelta";
  /** What is told. */
  params: Delta;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemReasoningTextDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/reasoning/textDelta";
  /** The parameters. */
  params?: unknown;
}

/** An item began. */
export interface ItemStarted {
  /** The item as it stands now. */
  item: Item;
  type: "item.started";
}

/** An item has begun. */
export interface ItemStartedMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "item/started";
  /** What is told. */
  params: ItemParams;
}

/** Where an item stands. */
export type ItemStatus = "in_progress" | "completed" | "failed" | "declined";

/** Another request or notification of the agent's, with free-form parameters. */
export interface ItemToolCall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "item/tool/call";
  /** The parameters. */
  params?: unknown;
}

/** The server asks the user. */
export interface ItemToolRequestUserInput {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "item/tool/requestUserInput";
  /** What is asked. */
  params: UserInputParams;
}

/** An item changed. */
export interface ItemUpdated {
  /** The item as it stands now. */
  item: Item;
  type: "item.updated";
}

/** Another kind of input. */
export interface LocalAudio {
  type: "localAudio";
}

/** Another kind of input. */
export interface LocalImage {
  type: "localImage";
}

/** A command for the provider's built-in shell tool. */
export interface LocalShellCall {
  /** The item's id. */
  id?: string;
  type: "local_shell_call";
}

/** Mail between agents, unlike the event of that name. */
export interface Mail {
  /** The sender's place in the tree of agents. */
  author?: string;
  /** Its text, which can be encrypted. */
  content: Array<Block>;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The receiver's. */
  recipient?: string;
  type: "agent_message";
}

/** How `Mail` from another agent is delivered. */
export interface MailDelivery {
  /** Whether it starts a turn. */
  trigger_turn?: boolean;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface MarketplaceAdd {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "marketplace/add";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface MarketplaceRemove {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "marketplace/remove";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface MarketplaceUpgrade {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "marketplace/upgrade";
  /** The parameters. */
  params?: unknown;
}

/** A call to an MCP server. */
export interface McpCallItem {
  /** The arguments. */
  arguments?: unknown;
  /** How long it took. */
  duration?: Elapsed;
  /** An error of the protocol. */
  error?: Failure;
  /** The item's id. */
  id?: string;
  /** Whether the server says that the tool changes nothing. */
  readOnlyHint?: boolean | null;
  /** The server's result, in MCP's own spelling. */
  result?: unknown;
  /** The server. */
  server?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** The tool. */
  tool?: string;
  type: "McpToolCall";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface McpServerElicitationRequest {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/elicitation/request";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface McpServerEventStreamNotification {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/event/stream/notification";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface McpServerOauthLogin {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/oauth/login";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface McpServerOauthLoginCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/oauthLogin/completed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface McpServerResourceRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/resource/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface McpServerStartupStatusUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/startupStatus/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface McpServerStatusList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServerStatus/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface McpServerToolCall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "mcpServer/tool/call";
  /** The parameters. */
  params?: unknown;
}

/** A call to an MCP server. */
export interface McpToolCall {
  /** The arguments. */
  arguments?: unknown;
  /** Why the call failed. */
  error?: Failure | null;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** The server's result. */
  result?: unknown;
  /** The server. */
  server?: string;
  /** Where it stands. */
  status?: ItemStatus;
  /** The tool. */
  tool?: string;
  type: "mcp_tool_call";
}

/** An MCP call has ended, in legacy mode. Not in 0.93.0. */
export interface McpToolCallEnd {
  /** The tool's name in that app. */
  action_name?: string;
  /** That app's name. */
  app_name?: string;
  /** The call that has ended. */
  call_id?: string;
  /** The app that the tool belongs to. */
  connector_id?: string;
  /** How long it took. */
  duration?: Elapsed;
  /** The server, the tool and the arguments. */
  invocation?: unknown;
  /** The account's link to that app. */
  link_id?: string;
  /** Whether the server says that the tool changes nothing. */
  read_only_hint?: boolean | null;
  /** The server's result under `Ok`, or an error of the protocol under `Err`. */
  result?: unknown;
  /** Its turn. */
  turn_id?: string;
  type: "mcp_tool_call_end";
}

/** Another kind of input. */
export interface Mention {
  type: "mention";
}

/** A prompt, a reply, injected context or a compaction's summary. */
export interface Message {
  /** Its text and images. */
  content: Array<Block>;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** What the model meant it as. */
  phase?: MessagePhase;
  /** `developer`, `user` or `assistant`. */
  role: string;
  type: "message";
}

/** What a message is meant as. */
export type MessagePhase = "commentary" | "final_answer";

/** Another request or notification of the client's, with free-form parameters. */
export interface ModelList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "model/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ModelProviderAuthRecoveryCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "modelProvider/authRecoveryCompleted";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ModelProviderAuthRecoveryStarted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "modelProvider/authRecoveryStarted";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ModelProviderCapabilitiesRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "modelProvider/capabilities/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ModelProviderConfigWrite {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "modelProvider/config/write";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ModelProviderDefaultSet {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "modelProvider/default/set";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ModelProviderList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "modelProvider/list";
  /** The parameters. */
  params?: unknown;
}

/** Another model answers than the one that was asked for. */
export interface ModelRerouted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "model/rerouted";
  /** What is told. */
  params: Rerouted;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ModelSafetyBufferingUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "model/safetyBuffering/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ModelVerification {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "model/verification";
  /** The parameters. */
  params?: unknown;
}

/** Something for the client's author to know. */
export interface Notice {
  /** More about it. */
  details?: string | null;
  /** What it is. */
  summary: string;
}

/** Another kind of input. */
export interface OtherInput {
  type: "audio";
}

/** An item on which no verdict or total depends. */
export interface OtherItem {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "enteredReviewMode";
}

/** A tool's result that came without a call. */
export interface OutputItem {
  /** The item's id. */
  id?: string;
  type: "FunctionCallOutput";
}

/** A patch has ended, in legacy mode. Not in 0.93.0. */
export interface PatchApplyEnd {
  /** The call that has ended. */
  call_id?: string;
  /** The new content or the diff of each file, by its path. */
  changes?: { [key: string]: unknown };
  /** How it ended. */
  status?: ItemStatus;
  /** Why it could not be applied. */
  stderr?: string;
  /** What applying it printed. */
  stdout?: string;
  /** Whether it was applied. */
  success?: boolean;
  /** Its turn. */
  turn_id?: string;
  type: "patch_apply_end";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PermissionProfileList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "permissionProfile/list";
  /** The parameters. */
  params?: unknown;
}

/** An item on which no verdict or total depends. */
export interface Plan {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "plan";
}

/** A plan that the model proposes. It is saved in legacy mode too. */
export interface PlanItem {
  /** The item's id. */
  id?: string;
  /** The plan, in Markdown. */
  text: string;
  type: "Plan";
}

/** The agent's plan. It replaces the one before. */
export interface PlanParams {
  /** The steps. */
  plan: Array<PlanStep>;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** A step of a plan. */
export interface PlanStep {
  /** `pending`, `inProgress` or `completed`. */
  status?: string;
  /** What is to be done. */
  step: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginInstall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/install";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginInstalled {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/installed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginReconcile {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/reconcile";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginShareCheckout {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/share/checkout";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginShareDelete {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/share/delete";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginShareList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/share/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginShareSave {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/share/save";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginShareUpdateTargets {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/share/updateTargets";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginSkillRead {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/skill/read";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface PluginUninstall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "plugin/uninstall";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ProcessExited {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "process/exited";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ProcessOutputDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "process/outputDelta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ProjectChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "project/changed";
  /** The parameters. */
  params?: unknown;
}

/** A question for the user. */
export interface Question {
  /** What its answer is filed under. */
  id: string;
  /** Whether an answer can be other text. */
  isOther?: boolean;
  /** The answers to choose from. */
  options?: Array<QuestionOption> | null;
  /** The question. */
  question: string;
}

/** One possible answer. */
export interface QuestionOption {
  /** What it means. */
  description?: string;
  /** The answer. */
  label: string;
}

/** The reasoning itself, in legacy mode. */
export interface RawReasoning {
  /** The whole text. */
  text?: string;
  type: "agent_reasoning_raw_content";
}

/** Which thread is read. */
export interface ReadThreadParams {
  /** The thread. */
  threadId: string;
}

/** A part of a voice conversation, in paginated mode. */
export interface RealtimeItem {
}

/** A part of a voice conversation. */
export interface RealtimeItemEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: RealtimeItem;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "realtime_item";
}

/** The model's reasoning. */
export interface Reasoning {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** All the text so far, not an increment. */
  text: string;
  type: "reasoning";
}

/** The model's reasoning. */
export interface ReasoningItem {
  /** The item's id. */
  id?: string;
  /** The reasoning itself. Mostly empty. */
  raw_content?: unknown;
  /** The parts of its summary. */
  summary_text?: Array<string>;
  type: "Reasoning";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface RemoteControlStatusChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "remoteControl/status/changed";
  /** The parameters. */
  params?: unknown;
}

/** A change of model that the provider has made. */
export interface Rerouted {
  /** The thread. */
  threadId: string;
  /** The model that answers. */
  toModel: string;
  /** The turn. */
  turnId: string;
}

/** A request of the server's that needs no answer any more. */
export interface Resolved {
  /** The request. */
  requestId: string | number;
  /** The thread. */
  threadId: string;
}

/** The payload of a `response_item` line. Those whose type ends in `_call` are the model's calls. */
export type ResponseItem =
  | Message
  | SessionReasoning
  | FunctionCall
  | FunctionCallOutput
  | CustomToolCall
  | CustomToolCallOutput
  | WebSearchCall
  | ToolSearchCall
  | ToolSearchOutput
  | AdditionalTools
  | Mail
  | LocalShellCall
  | ImageGenerationCall
  | GhostSnapshot
  | EncryptedSummary
  | ContextCompaction
  | ConfigurationUpdate;

/** What the model reads or writes. */
export interface ResponseItemEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: ResponseItem;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "response_item";
}

/** Which thread is resumed. */
export interface ResumeThreadParams {
  /** When to ask, such as `never` or `on-request`. */
  approvalPolicy?: unknown;
  /** The folder to work in. */
  cwd?: string | null;
  /** Whether the result is to leave out the history. */
  excludeTurns?: boolean;
  /** The model. */
  model?: string | null;
  /** What commands may do, such as `read-only`. */
  sandbox?: string | null;
  /** The thread. */
  threadId: string;
}

/** Context that Codex keeps beside the history. */
export interface RetainedContext {
}

/** Context that Codex keeps. */
export interface RetainedContextEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: RetainedContext;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "retained_context";
}

/** A review ends. */
export interface ReviewEnd {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** The findings and the verdict. */
  review_output?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "ExitedReviewMode";
}

/** A review begins. */
export interface ReviewStart {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** What is reviewed. */
  target?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "EnteredReviewMode";
  /** What is reviewed, in words. */
  user_facing_hint?: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ReviewStartCall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "review/start";
  /** The parameters. */
  params?: unknown;
}

/** How risky Codex rated the thread's actions. */
export interface RiskScore {
}

/** Mail between agents, saved as a line of its own. */
export interface SavedMail {
}

/** One step of a web search. */
export interface SearchAction {
  /** What is looked for in that page. */
  pattern?: string;
  /** All the searches, if there are several. */
  queries?: Array<string>;
  /** What is searched for. */
  query?: string;
  /** `search`, `open_page` or `find_in_page`; `other` until it is known. */
  type: string;
  /** The page that is opened or searched. */
  url?: string;
}

/** A rating of risk. */
export interface SecurityRiskScore {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: RiskScore;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "security_risk_score";
}

/** A request of the server's has been answered or withdrawn. */
export interface ServerRequestResolved {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "serverRequest/resolved";
  /** What is told. */
  params: Resolved;
}

/** Text for the reader, in legacy mode. */
export interface SessionAgentMessage {
  /** The memories that it draws on. */
  memory_citation?: unknown;
  /** The whole text. */
  message: string;
  /** What the model meant it as. */
  phase?: MessagePhase | null;
  type: "agent_message";
}

/** The payload of an `event_msg` line. */
export type SessionEvent =
  | TaskStarted
  | TaskComplete
  | SessionTurnStarted
  | TurnComplete
  | TurnAborted
  | TokenCount
  | SessionItemCompleted
  | ThreadSettingsApplied
  | UserMessage
  | SessionAgentMessage
  | AgentReasoning
  | ContextCompacted
  | PatchApplyEnd
  | McpToolCallEnd
  | WebSearchEnd
  | EnteredReviewMode
  | ExitedReviewMode
  | Error
  | ExecCommandEnd
  | RawReasoning
  | DynamicCallRequest
  | DynamicCallResponse
  | ViewImage
  | ImageGenerationEnd
  | GuardianAssessment
  | CollabSpawnEnd
  | CollabInteractionEnd
  | CollabWaitingEnd
  | CollabCloseEnd
  | CollabResumeEnd
  | SubAgentActivity
  | ThreadNameUpdated
  | ThreadGoalUpdated
  | ThreadRolledBack
  | UndoCompleted;

/** One thing that was said or done in a turn. */
export type SessionItem =
  | UserMessageItem
  | AgentMessageItem
  | ReasoningItem
  | CommandItem
  | FileChangeItem
  | McpCallItem
  | WebSearchItem
  | CollabCallItem
  | SubAgentItem
  | CompactionItem
  | ImageViewItem
  | ReviewStart
  | ReviewEnd
  | ExtensionItem
  | PlanItem
  | ImageGenerationItem
  | OutputItem
  | SleepItem;

/** An item is final, in paginated mode. */
export interface SessionItemCompleted {
  /** When it ended. */
  completed_at_ms?: number;
  /** What was said or done. */
  item: SessionItem;
  /** When it began. */
  started_at_ms?: number;
  /** Its thread. */
  thread_id?: string;
  /** Its turn. */
  turn_id?: string;
  type: "item_completed";
}

/** A thread, and where it comes from. */
export interface SessionMeta {
  /** Whether the thread belongs to one account. */
  account_scoped?: boolean;
  /** A sub-agent's name. */
  agent_nickname?: string;
  /** A sub-agent's place in the tree of agents. */
  agent_path?: string;
  /** The kind of sub-agent, such as `explorer`. */
  agent_role?: string;
  /** The system prompt, under `text`. */
  base_instructions?: unknown;
  /** The version that created the file. A later one may have appended to it. */
  cli_version?: string;
  /** The first context window's id. */
  context_window?: unknown;
  /** Its working directory. */
  cwd?: string;
  /** The tools that the client has defined. */
  dynamic_tools?: unknown;
  /** The thread whose history it starts with. */
  forked_from_id?: string;
  /** The first of the parent's lines that a fork does not inherit. */
  forked_from_ordinal_exclusive?: number;
  /** The repository's commit and branch. */
  git?: unknown;
  /** The history that a paginated fork points at, rather than copying it. */
  history_base?: HistoryBase;
  /** `paginated` or `legacy`. Absent means legacy. */
  history_mode?: string;
  /** The thread's id, a UUID of version 7. */
  id?: string;
  /** The user's own instructions, in versions of 2025. */
  instructions?: string | null;
  /** Whether memories are made of the thread. */
  memory_mode?: string;
  /** The provider's key in the configuration. */
  model_provider?: string;
  /** The generation of sub-agents in use. */
  multi_agent_version?: string;
  /** The program that drove Codex. */
  originator?: string;
  /** The thread that spawned it. */
  parent_thread_id?: string;
  /** The folders that it works in. */
  runtime_workspace_roots?: Array<string>;
  /** The id of the root thread, which in a sub-agent's file is not this one. */
  session_id?: string;
  /** What started it: a word such as `exec`, or an object with the key `subagent`. */
  source?: string | unknown;
  /** The first line that is a sub-agent's own. Those below it are copies. */
  subagent_history_start_ordinal?: number;
  /** `user` or `subagent`. */
  thread_source?: string;
  /** When the thread began. */
  timestamp?: string;
}

/** The first names the thread. A later one repeats it, or is the parent's among copied records. */
export interface SessionMetaEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: SessionMeta;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "session_meta";
}

/** The model's reasoning. */
export interface SessionReasoning {
  /** The reasoning itself. Mostly `null`. */
  content?: unknown;
  /** The reasoning, encrypted so that only the provider can read it. */
  encrypted_content?: string | null;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The parts of its summary. */
  summary?: Array<Block>;
  type: "reasoning";
}

/** Another name for `task_started`. */
export interface SessionTurnStarted {
  /** The mode that the turn runs in. */
  collaboration_mode_kind?: string;
  /** The model's limit, in tokens. */
  model_context_window?: number | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** What set the turn off. */
  turn_attribution?: unknown;
  /** The turn's id, a UUID of version 7. */
  turn_id?: string;
  type: "turn_started";
}

/** Another kind of input. */
export interface Skill {
  type: "skill";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface SkillsChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "skills/changed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SkillsConfigWrite {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "skills/config/write";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SkillsExtraRootsSet {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "skills/extraRoots/set";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SkillsList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "skills/list";
  /** The parameters. */
  params?: unknown;
}

/** An item on which no verdict or total depends. */
export interface Sleep {
  /** Its id, which is unique in its thread. */
  id: string;
  type: "sleep";
}

/** The model waited. */
export interface SleepItem {
  /** The item's id. */
  id?: string;
  type: "Sleep";
}

/** How a thread is opened. */
export interface StartThreadParams {
  /** When to ask, such as `never` or `on-request`. */
  approvalPolicy?: unknown;
  /** The folder to work in. */
  cwd?: string | null;
  /** The model. */
  model?: string | null;
  /** What commands may do, such as `read-only`. */
  sandbox?: string | null;
}

/** A prompt. */
export interface StartTurnParams {
  /** What the user says. */
  input: Array<Input>;
  /** The model, for this turn and those after it. */
  model?: string | null;
  /** The thread. */
  threadId: string;
}

/** A request to the model failed. It may be retried. */
export interface StreamError {
  /** What went wrong. */
  message?: string;
  type: "error";
}

/** A second-generation sub-agent began or got mail, in legacy mode. */
export interface SubAgentActivity {
  type: "sub_agent_activity";
}

/** A second-generation sub-agent began or ended. */
export interface SubAgentItem {
  /** Its place in the tree of agents. */
  agent_path?: string;
  /** Its thread. */
  agent_thread_id?: string;
  /** The item's id. */
  id?: string;
  /** Such as `started` or `completed`. */
  kind?: string;
  /** Its model. */
  model?: string | null;
  /** How hard it is to think. */
  reasoning_effort?: string | null;
  type: "SubAgentActivity";
}

/** A request has succeeded. */
export interface Success {
  error?: never;
  /** The request's id. */
  id: string | number;
  method?: never;
  /** The result, whose type the request's method gives. */
  result: unknown;
}

/** A turn ends, well or badly. Not in 0.93.0. */
export interface TaskComplete {
  /** When it ended, in seconds since 1970. */
  completed_at?: number;
  /** How long it took. */
  duration_ms?: number;
  /** Present if the turn failed. */
  error?: TurnError | null;
  /** The answer. */
  last_agent_message?: string | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** How long the model took to begin. */
  time_to_first_token_ms?: number;
  /** The turn that ends. */
  turn_id?: string;
  type: "task_complete";
}

/** A turn begins. Not in 0.93.0. */
export interface TaskStarted {
  /** The mode that the turn runs in. */
  collaboration_mode_kind?: string;
  /** The model's limit, in tokens. */
  model_context_window?: number | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** What set the turn off. */
  turn_attribution?: unknown;
  /** The turn's id, a UUID of version 7. */
  turn_id?: string;
  type: "task_started";
}

/** Text. */
export interface TextInput {
  /** The text. */
  text: string;
  type: "text";
}

/** A conversation. */
export interface Thread {
  /** The folder that it works in. */
  cwd?: string;
  /** Its id, which its rollout file has too. */
  id: string;
  /** Its model. */
  model?: string | null;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadApproveGuardianDeniedAction {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/approveGuardianDeniedAction";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadArchive {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/archive";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadArchived {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/archived";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadAttachmentAdd {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/attachment/add";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadAttachmentList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/attachment/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadAttachmentOwnerList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/attachmentOwner/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadAttachmentRemove {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/attachment/remove";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadAttachmentUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/attachment/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadClosed {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/closed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadCompactStart {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/compact/start";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadCompacted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/compacted";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadDelete {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/delete";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadDeleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/deleted";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadEnvironmentConnected {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/environment/connected";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadEnvironmentDisconnected {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/environment/disconnected";
  /** The parameters. */
  params?: unknown;
}

/** The client opens a copy of an earlier thread. */
export interface ThreadFork {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "thread/fork";
  /** What is asked. */
  params: ForkThreadParams;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadGoalClear {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/goal/clear";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadGoalCleared {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/goal/cleared";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadGoalGet {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/goal/get";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadGoalSet {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/goal/set";
  /** The parameters. */
  params?: unknown;
}

/** The thread's goal changed. */
export interface ThreadGoalUpdated {
  type: "thread_goal_updated";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadGoalUpdatedCall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/goal/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadInjectItems {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/inject_items";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadItemsList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/items/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadLoadedList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/loaded/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadMetadataUpdate {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/metadata/update";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadNameSet {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/name/set";
  /** The parameters. */
  params?: unknown;
}

/** The thread was named. */
export interface ThreadNameUpdated {
  /** The thread. */
  thread_id?: string;
  /** Its name. */
  thread_name?: string | null;
  type: "thread_name_updated";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadNameUpdatedCall {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/name/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadPredictionUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/prediction/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadProjectUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/project/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadQueueChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/queue/changed";
  /** The parameters. */
  params?: unknown;
}

/** The client asks for a thread's details. */
export interface ThreadRead {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "thread/read";
  /** What is asked. */
  params: ReadThreadParams;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadReadStateChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/readState/changed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeClosed {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/closed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeError {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/error";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeItemAdded {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/itemAdded";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeItemCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/item/completed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeItemStarted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/item/started";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeItemTranscriptDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/item/transcript/delta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeOutputAudioDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/outputAudio/delta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeSdp {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/sdp";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeStarted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/started";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeTranscriptDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/transcript/delta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadRealtimeTranscriptDone {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/realtime/transcript/done";
  /** The parameters. */
  params?: unknown;
}

/** The client opens an earlier thread. */
export interface ThreadResume {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "thread/resume";
  /** What is asked. */
  params: ResumeThreadParams;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadRevert {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/revert";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadReverted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/reverted";
  /** The parameters. */
  params?: unknown;
}

/** The user took turns back. */
export interface ThreadRolledBack {
  /** How many of the latest turns. */
  num_turns?: number;
  type: "thread_rolled_back";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadSampleTextDelta {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/sample/textDelta";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadSearchPartial {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/search/partial";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadSectionChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/section/changed";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadSectionCreate {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "threadSection/create";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadSectionDelete {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "threadSection/delete";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadSectionList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "threadSection/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadSectionMove {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/section/move";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadSectionUpdate {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "threadSection/update";
  /** The parameters. */
  params?: unknown;
}

/** The settings of a thread. Its other keys are free-form. */
export interface ThreadSettings {
  /** The model that it asks for. */
  model?: string;
  /** The provider's key in the configuration. */
  model_provider_id?: string;
  /** Such as `priority`, which changes the price of its tokens. */
  service_tier?: string | null;
}

/** A process has taken up the thread. */
export interface ThreadSettingsApplied {
  /** The thread. In a copied record it is the parent. */
  thread_id?: string;
  /** What holds from now on. */
  thread_settings?: ThreadSettings;
  type: "thread_settings_applied";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadSettingsUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/settings/updated";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadShellCommand {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/shellCommand";
  /** The parameters. */
  params?: unknown;
}

/** The client opens a thread. */
export interface ThreadStart {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "thread/start";
  /** What is asked. */
  params: StartThreadParams;
}

/** The process has opened, resumed or forked its thread. */
export interface ThreadStarted {
  /** The conversation's id: the same after `exec resume`, and a new one after `exec fork`. */
  thread_id: string;
  type: "thread.started";
}

/** A new thread is open. It is not sent on a resume, or for a sub-agent. */
export interface ThreadStartedMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "thread/started";
  /** What is told. */
  params: AppThreadStarted;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadStatusChanged {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/status/changed";
  /** The parameters. */
  params?: unknown;
}

/** A model call and its tools have ended. */
export interface ThreadTokenUsageUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "thread/tokenUsage/updated";
  /** What is told. */
  params: TokenUsageParams;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadTurnsList {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/turns/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadUnarchive {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/unarchive";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ThreadUnarchived {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/unarchived";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ThreadUnsubscribe {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "thread/unsubscribe";
  /** The parameters. */
  params?: unknown;
}

/** One point of a plan. */
export interface Todo {
  /** Whether it is done. */
  completed?: boolean;
  /** What is to be done. */
  text: string;
}

/** The agent's plan. */
export interface TodoList {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** The whole list. */
  items: Array<Todo>;
  type: "todo_list";
}

/** The thread's totals. They repeat unchanged. */
export interface TokenCount {
  /** `null` before the first response. */
  info?: TokenInfo | null;
  /** What the provider said of its limits. */
  rate_limits?: unknown;
  type: "token_count";
}

/** The counts in a `TokenCount`. */
export interface TokenInfo {
  /** The latest response. It is new only if the total has changed. */
  last_token_usage?: Tokens;
  /** Whether the latest counts cover reasoning. */
  last_usage_includes_reasoning?: boolean;
  /** The model's limit, in tokens. */
  model_context_window?: number | null;
  /** The thread so far. A context overflow sets it back to zero. */
  total_token_usage: Tokens;
}

/** The tokens of one response, and the totals after it. */
export interface TokenUsage {
  /** The model that gave it. */
  model?: string;
  /** The provider's id for the response. */
  response_id?: string;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** The root thread. */
  session_id?: string;
  /** The thread that made the request. */
  thread_id?: string;
  /** The thread so far, with a paginated fork's parent and without turns that 0.93.0 wrote. */
  thread_token_usage?: Tokens;
  /** Its turn. */
  turn_id?: string;
  /** The turn so far. */
  turn_token_usage?: Tokens;
  /** This response alone. These are the counts to add up. */
  usage: Tokens;
}

/** A thread's tokens so far. */
export interface TokenUsageParams {
  /** The thread. */
  threadId: string;
  /** The tokens. */
  tokenUsage: AppTokenUsage;
  /** The turn. After a resume or a fork, the first notification names an earlier turn. */
  turnId: string;
}

/** The tokens of one response. Not in 0.93.0. */
export interface TokenUsageRecord {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: TokenUsage;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "token_usage_record";
}

/** Tokens as a rollout file counts them. */
export interface Tokens {
  /** Input tokens written to the cache. */
  cache_write_input_tokens?: number;
  /** Input tokens read from the cache. */
  cached_input_tokens?: number;
  /** Input tokens, those read from the cache and written to it included. */
  input_tokens?: number;
  /** Output tokens, reasoning included. */
  output_tokens?: number;
  /** Output tokens that were reasoning. */
  reasoning_output_tokens?: number;
  /** Input plus output; but an estimate after a compaction, and the window's size after an overflow. */
  total_tokens?: number;
}

/** A search for tools. */
export interface ToolSearchCall {
  /** An object, unlike those of a `FunctionCall`. */
  arguments?: unknown;
  /** Pairs it with its result. */
  call_id?: string;
  /** Who runs the search. */
  execution?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** Whether the model finished writing it. */
  status?: ItemStatus;
  type: "tool_search_call";
}

/** The tools that it found. */
export interface ToolSearchOutput {
  /** The call. */
  call_id?: string;
  /** Who ran the search. */
  execution?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** How it ended. */
  status?: ItemStatus;
  /** The definitions of the tools. */
  tools?: unknown;
  type: "tool_search_output";
}

/** The work on one prompt, or on one task of a sub-agent. */
export interface Turn {
  /** How long it took. */
  durationMs?: number | null;
  /** Why it failed. */
  error?: AppTurnError | null;
  /** Its id. */
  id: string;
  /** The turn that the user started, which for a sub-agent is another. */
  rootTurnId?: string | null;
  /** How far it has come. */
  status: TurnStatus;
}

/** A turn was interrupted. */
export interface TurnAborted {
  /** When it ended, in seconds since 1970. */
  completed_at?: number;
  /** How long it ran. */
  duration_ms?: number;
  /** Such as `interrupted`. */
  reason?: string;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** The turn that ends. */
  turn_id?: string | null;
  type: "turn_aborted";
}

/** Another name for `task_complete`. */
export interface TurnComplete {
  /** When it ended, in seconds since 1970. */
  completed_at?: number;
  /** How long it took. */
  duration_ms?: number;
  /** Present if the turn failed. */
  error?: TurnError | null;
  /** The answer. */
  last_agent_message?: string | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** How long the model took to begin. */
  time_to_first_token_ms?: number;
  /** The turn that ends. */
  turn_id?: string;
  type: "turn_complete";
}

/** The run succeeded. */
export interface TurnCompleted {
  type: "turn.completed";
  /** The tokens of the whole thread so far, without those of sub-agents. */
  usage?: Usage;
}

/** A turn has ended, in whatever way. */
export interface TurnCompletedMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "turn/completed";
  /** What is told. */
  params: TurnParams;
}

/** The settings of a turn. Its other keys are free-form, since they change with every version. */
export interface TurnContext {
  /** Its working directory. */
  cwd?: string;
  /** The model that it asks for. */
  model?: string;
  /** The turn. Not in 0.93.0. */
  turn_id?: string;
}

/** The settings of a turn. Codex 0.93.0 writes them for each request. */
export interface TurnContextEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: TurnContext;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "turn_context";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TurnDiffUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "turn/diff/updated";
  /** The parameters. */
  params?: unknown;
}

/** Why a turn failed, in its ending or in an `error` event. */
export interface TurnError {
  /** A code such as `context_window_exceeded`, or an object whose one key is the code. */
  codex_error_info?: string | { [key: string]: unknown } | null;
  /** In words. */
  message?: string;
}

/** The run failed. */
export interface TurnFailed {
  /** Why. */
  error?: Failure;
  type: "turn.failed";
}

/** The client stops a turn. A command that runs goes on. */
export interface TurnInterrupt {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "turn/interrupt";
  /** What is asked. */
  params: InterruptParams;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TurnModerationMetadata {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "turn/moderationMetadata";
  /** The parameters. */
  params?: unknown;
}

/** A turn that has begun or ended. */
export interface TurnParams {
  /** The thread. */
  threadId: string;
  /** The turn. */
  turn: Turn;
}

/** The plan has changed. */
export interface TurnPlanUpdated {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "turn/plan/updated";
  /** What is told. */
  params: PlanParams;
}

/** The client sends a prompt. During a turn, it joins that turn. */
export interface TurnStart {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  method: "turn/start";
  /** What is asked. */
  params: StartTurnParams;
}

/** The turn begins. Codex 0.93.0 repeats it for each turn of a sub-agent. */
export interface TurnStarted {
  type: "turn.started";
}

/** A turn has begun. */
export interface TurnStartedMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "turn/started";
  /** What is told. */
  params: TurnParams;
}

/** How far a turn has come. */
export type TurnStatus = "inProgress" | "completed" | "interrupted" | "failed";

/** Another request or notification of the client's, with free-form parameters. */
export interface TurnSteer {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "turn/steer";
  /** The parameters. */
  params?: unknown;
}

/** The user undid a turn's edits. */
export interface UndoCompleted {
  type: "undo_completed";
}

/** Tokens as Codex counts them. */
export interface Usage {
  /** Input tokens written to the cache. */
  cache_write_input_tokens?: number;
  /** Input tokens read from the cache. */
  cached_input_tokens?: number;
  /** Input tokens, those read from the cache and written to it included. */
  input_tokens?: number;
  /** Output tokens, reasoning included. */
  output_tokens?: number;
  /** Output tokens that were reasoning. */
  reasoning_output_tokens?: number;
}

/** Questions for the user. */
export interface UserInputParams {
  /** The item that waits for the answer. */
  itemId: string;
  /** The questions. */
  questions: Array<Question>;
  /** The thread. */
  threadId: string;
  /** The turn. */
  turnId: string;
}

/** A prompt, in legacy mode. */
export interface UserMessage {
  /** Attached sound. */
  audio?: unknown;
  /** The client's id for it. */
  client_id?: string;
  /** Attached images. */
  images?: unknown;
  /** In autumn 2025: `plain`, or `user_instructions` or `environment_context`, which are no prompt. */
  kind?: string | null;
  /** Attached sound files. */
  local_audio?: unknown;
  /** Attached image files. */
  local_images?: unknown;
  /** Its text. */
  message: string;
  /** Marked ranges of the text. */
  text_elements?: unknown;
  type: "user_message";
}

/** A prompt. */
export interface UserMessageItem {
  /** Its text and attachments. */
  content: Array<Block>;
  /** The item's id. */
  id?: string;
  type: "UserMessage";
}

/** The model looked at an image. */
export interface ViewImage {
  type: "view_image_tool_call";
}

/** Something for the user to know. */
export interface Warning {
  /** What it is. */
  message: string;
}

/** Codex warns its user. */
export interface WarningMessage {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  method: "warning";
  /** What is told. */
  params: Warning;
}

/** A search of the web. */
export interface WebSearch {
  /** What was done. */
  action?: SearchAction;
  /** The provider's id for the call. Codex 0.93.0 writes it as a second `id`, which then wins. */
  call_id?: string;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What was searched for. Empty at the start. */
  query?: string;
  type: "web_search";
}

/** A search that the provider ran. No result follows. */
export interface WebSearchCall {
  /** What was done. */
  action?: SearchAction;
  /** The item's id, which stands for the call too. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** How it ended. */
  status?: ItemStatus;
  type: "web_search_call";
}

/** A web search has ended, in legacy mode. Not in 0.93.0. */
export interface WebSearchEnd {
  /** What was done. */
  action?: SearchAction;
  /** The call that has ended. */
  call_id?: string;
  /** What was searched for. */
  query?: string;
  /** What was found, in the versions that save it. */
  results?: unknown;
  type: "web_search_end";
}

/** A search of the web. */
export interface WebSearchItem {
  /** What was done. */
  action?: SearchAction;
  /** The item's id. */
  id?: string;
  /** What was searched for. */
  query?: string;
  type: "WebSearch";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface WindowsSandboxReadiness {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "windowsSandbox/readiness";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface WindowsSandboxSetupCompleted {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "windowsSandbox/setupCompleted";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface WindowsSandboxSetupStart {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "windowsSandbox/setupStart";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface WindowsWorldWritableWarning {
  /** When the server sent the notification. */
  emittedAtMs?: number;
  /** What the response repeats, if it is a request. */
  id?: string | number;
  method: "windows/worldWritableWarning";
  /** The parameters. */
  params?: unknown;
}

/** What the model was told about its surroundings. */
export interface WorldState {
  /** Whether this is all of it, rather than a change. */
  full?: boolean;
  /** Free-form. */
  state?: unknown;
}

/** What the model was told about its surroundings. */
export interface WorldStateEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: WorldState;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "world_state";
}
