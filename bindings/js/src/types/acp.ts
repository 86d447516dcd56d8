// Generated from the Rust declarations by tools/types.js. Do not edit.
import type * as rpc from "./rpc.js";

/** A whole reply, in version 2. It replaces the pieces so far. */
export interface AgentMessage {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** All its content. */
  content?: Array<Block> | null;
  /** The message's id. */
  messageId: string;
  sessionUpdate: "agent_message";
}

/** Whole reasoning, in version 2. It replaces the pieces so far. */
export interface AgentThought {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** All its content. */
  content?: Array<Block> | null;
  /** The message's id. */
  messageId: string;
  sessionUpdate: "agent_thought";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AuthLogout {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "auth/logout";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface AuthStatus {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "auth/status";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AuthStatusUpdate {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "_auth/status_update";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface AuthStatusUpdateCall {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "auth/status_update";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface Authenticate {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "authenticate";
  /** The parameters. */
  params?: unknown;
}

/** An update on which no verdict or total depends. */
export interface AvailableCommandsUpdate {
  sessionUpdate: "available_commands_update";
}

/** What a session is doing, in version 2, or what a sub-agent is doing. Its other keys are free-form. */
export interface BareStateUpdate {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** What went wrong, if the reason is `error`. */
  error?: rpc.RpcError | null;
  /** The state. It can repeat. */
  state: State;
  /** Why the work has ended. An `idle` without a reason ends nothing. */
  stopReason?: StopReason | null;
  /** The tokens of the work that has ended. */
  usage?: Usage | null;
}

/** A part of a prompt, a message or a tool's output. */
export type Block =
  | TextBlock
  | ImageBlock
  | FreeForm
  | Resource
  | ResourceLink
  | Skill;

/** Another request or notification of the client's, with free-form parameters. */
export interface Call {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "auth/login";
  /** The parameters. */
  params?: unknown;
}

/** Whose turn is stopped. */
export interface CancelParams {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The session. */
  sessionId: string;
}

/** A request or notification that either side can send, with free-form parameters. */
export interface CancelRequest {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "$/cancel_request";
  /** The parameters. */
  params?: unknown;
}

/** An update on which no verdict or total depends. */
export interface CompactionSummaryChunk {
  sessionUpdate: "compaction_summary_chunk";
}

/** An update on which no verdict or total depends. */
export interface CompactionUpdate {
  sessionUpdate: "compaction_update";
}

/** An update on which no verdict or total depends. */
export interface ConfigOptionUpdate {
  sessionUpdate: "config_option_update";
}

/** An amount of money. */
export interface Cost {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The amount. */
  amount: number;
  /** Its currency, such as `USD`. */
  currency?: string;
}

/** An update on which no verdict or total depends. */
export interface CurrentModeUpdate {
  sessionUpdate: "current_mode_update";
}

/** An update on which no verdict or total depends. */
export interface CursorUpdate {
  sessionUpdate: "cursor_update";
}

/** A change to files, or a sub-agent's session. */
export interface Diff {
  type: "diff";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ElicitationComplete {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "elicitation/complete";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface ElicitationCreate {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "elicitation/create";
  /** The parameters. */
  params?: unknown;
}

/** A request has failed. */
export interface Failure {
  /** Why it failed. */
  error: rpc.RpcError;
  /** The request's id, or `null` if the request could not be read. */
  id?: string | number | null;
  /** Always `2.0`. */
  jsonrpc?: string;
  method?: never;
}

/** Another kind of content. */
export interface FreeForm {
  type: "audio";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface FsReadTextFile {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "fs/read_text_file";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface FsWriteTextFile {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "fs/write_text_file";
  /** The parameters. */
  params?: unknown;
}

/** An image. */
export interface ImageBlock {
  /** The bytes, in Base64. */
  data?: string;
  /** Their type, such as `image/png`. */
  mimeType?: string;
  type: "image";
}

/** A program. Its other keys are free-form. */
export interface Implementation {
  /** Its name. */
  name: string;
  /** Its version. */
  version?: string;
}

/** The two sides agree on a version. It opens a connection. */
export interface Initialize {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "initialize";
  /** What is asked. */
  params: InitializeParams;
}

/** What the client offers. Its other keys are free-form. */
export interface InitializeParams {
  /** In version 2, what it offers. */
  capabilities?: unknown;
  /** In version 1, what it offers, such as a file system. */
  clientCapabilities?: unknown;
  /** In version 1, who it is. */
  clientInfo?: Implementation | null;
  /** In version 2, who it is. */
  info?: Implementation;
  /** The latest version that it speaks. */
  protocolVersion: number;
}

/** Which session is loaded. Its other keys are free-form. */
export interface LoadSessionParams {
  /** The folder to work in, as an absolute path. */
  cwd?: string;
  /** The MCP servers that the agent is to use. */
  mcpServers?: Array<unknown>;
  /** The session. */
  sessionId: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface Logout {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "logout";
  /** The parameters. */
  params?: unknown;
}

/** A request or notification that either side can send, with free-form parameters. */
export interface McpMessage {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "mcp/message";
  /** The parameters. */
  params?: unknown;
}

/** One message of either side. */
export type Message =
  | Initialize
  | SessionNew
  | SessionLoad
  | SessionResume
  | SessionPrompt
  | SessionSetConfigOption
  | SessionRequestPermission
  | SessionCancel
  | SessionUpdate
  | Call
  | AuthLogout
  | AuthStatus
  | Authenticate
  | Logout
  | ProvidersDisable
  | ProvidersList
  | ProvidersSet
  | ProxyInitialize
  | QuotaStatus
  | SessionArchive
  | SessionClose
  | SessionDelete
  | SessionFork
  | SessionList
  | SessionOptions
  | SessionSetMode
  | SessionSetModel
  | SessionSetTitle
  | SessionStatus
  | SessionUnarchive
  | TerminalCancel
  | ToolCallCancel
  | AuthStatusUpdate
  | AuthStatusUpdateCall
  | ElicitationComplete
  | ElicitationCreate
  | FsReadTextFile
  | FsWriteTextFile
  | QuotaStatusUpdate
  | TerminalCreate
  | TerminalKill
  | TerminalOutputCall
  | TerminalRelease
  | TerminalWaitForExit
  | CancelRequest
  | McpMessage
  | ProxySuccessor
  | Failure
  | Success;

/** A piece of the reply. */
export interface MessageChunk {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The piece. */
  content: Block;
  /** What the pieces of one message share. */
  messageId?: string | null;
  sessionUpdate: "agent_message_chunk";
}

/** How a session is opened. Its other keys are free-form. */
export interface NewSessionParams {
  /** The folder to work in, as an absolute path. */
  cwd?: string;
  /** The MCP servers that the agent is to use. */
  mcpServers?: Array<unknown>;
}

/** Something for the user to know. */
export interface Notice {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** More about it. */
  description?: string | null;
  sessionUpdate: "notice";
  /** How serious it is, such as `warning`. */
  severity?: string;
  /** What it is. */
  title: string;
}

/** What an answer does. */
export type PermissionKind = "allow_once" | "allow_always" | "reject_once" | "reject_always";

/** One answer. Choose it by its kind, since each agent has its own ids. */
export interface PermissionOption {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** What it does. */
  kind: PermissionKind;
  /** Its label. */
  name?: string;
  /** What the response names. */
  optionId: string;
}

/** A question on whether a call may run. */
export interface PermissionParams {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** In version 2, why it is asked. */
  description?: string | null;
  /** The answers to choose from. */
  options: Array<PermissionOption>;
  /** The session. */
  sessionId: string;
  /** In version 2, what it is about. */
  subject?: PermissionSubject | null;
  /** In version 2, the question. */
  title?: string;
  /** In version 1, the call. */
  toolCall?: ToolCall;
}

/** What a permission is for. Its other keys are free-form. */
export interface PermissionSubject {
  /** The call, if it is for one. */
  toolCall?: ToolCall;
}

/** The agent's whole plan. */
export interface Plan {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The steps. */
  entries: Array<PlanEntry>;
  sessionUpdate: "plan";
}

/** A step of a plan. Its other keys are free-form. */
export interface PlanEntry {
  /** What is to be done. */
  content: string;
  /** `pending`, `in_progress` or `completed`. */
  status?: string;
}

/** An update on which no verdict or total depends. */
export interface PlanRemoved {
  sessionUpdate: "plan_removed";
}

/** An update on which no verdict or total depends. */
export interface PlanUpdate {
  sessionUpdate: "plan_update";
}

/** A prompt. Its other keys are free-form. */
export interface PromptParams {
  /** What the user says. */
  prompt: Array<Block>;
  /** The session. */
  sessionId: string;
}

/** An update on which no verdict or total depends. */
export interface PromptSuggestionsUpdate {
  sessionUpdate: "prompt_suggestions_update";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ProvidersDisable {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "providers/disable";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ProvidersList {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "providers/list";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ProvidersSet {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "providers/set";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ProxyInitialize {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "proxy/initialize";
  /** The parameters. */
  params?: unknown;
}

/** A request or notification that either side can send, with free-form parameters. */
export interface ProxySuccessor {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "proxy/successor";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface QuotaStatus {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "quota/status";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface QuotaStatusUpdate {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "quota/status_update";
  /** The parameters. */
  params?: unknown;
}

/** The history has been replayed, in version 2. */
export interface ReplayComplete {
  sessionUpdate: "replay_complete";
}

/** Another kind of content. */
export interface Resource {
  type: "resource";
}

/** Another kind of content. */
export interface ResourceLink {
  type: "resource_link";
}

/** Which session is resumed. Its other keys are free-form. */
export interface ResumeSessionParams {
  /** The folder to work in, as an absolute path. */
  cwd?: string;
  /** The MCP servers that the agent is to use. */
  mcpServers?: Array<unknown>;
  /** In version 2, where a replay is to start. */
  replayFrom?: unknown;
  /** The session. */
  sessionId: string;
}

/** A change to files, or a sub-agent's session. */
export interface Session {
  type: "session";
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionArchive {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/archive";
  /** The parameters. */
  params?: unknown;
}

/** The client stops a session's turn, which must then end as `cancelled`. */
export interface SessionCancel {
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/cancel";
  /** What is told. */
  params: CancelParams;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionClose {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/close";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionDelete {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/delete";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionFork {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/fork";
  /** The parameters. */
  params?: unknown;
}

/** The session's title, or only what an agent adds beyond the protocol. */
export interface SessionInfo {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  sessionUpdate: "session_info_update";
  /** The title. */
  title?: string | null;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionList {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/list";
  /** The parameters. */
  params?: unknown;
}

/** The client opens an earlier session. The agent replays its history, and then responds. */
export interface SessionLoad {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/load";
  /** What is asked. */
  params: LoadSessionParams;
}

/** An update on which no verdict or total depends. */
export interface SessionMessage {
  sessionUpdate: "session_message";
}

/** An update on which no verdict or total depends. */
export interface SessionMessageChunk {
  sessionUpdate: "session_message_chunk";
}

/** The client opens a session. */
export interface SessionNew {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/new";
  /** What is asked. */
  params: NewSessionParams;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionOptions {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/options";
  /** The parameters. */
  params?: unknown;
}

/** The client starts a turn. */
export interface SessionPrompt {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/prompt";
  /** What is asked. */
  params: PromptParams;
}

/** The agent asks whether a tool call may run. */
export interface SessionRequestPermission {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/request_permission";
  /** What is asked. */
  params: PermissionParams;
}

/** The client opens an earlier session, without a replay unless it asks for one. */
export interface SessionResume {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/resume";
  /** What is asked. */
  params: ResumeSessionParams;
}

/** The client changes a setting, such as the model. */
export interface SessionSetConfigOption {
  /** What the response repeats. Each side numbers its own requests. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/set_config_option";
  /** What is asked. */
  params: SetConfigOptionParams;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionSetMode {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/set_mode";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionSetModel {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/set_model";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionSetTitle {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/set_title";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionStatus {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/status";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface SessionUnarchive {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/unarchive";
  /** The parameters. */
  params?: unknown;
}

/** Something has happened in a session. */
export interface SessionUpdate {
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "session/update";
  /** What is told. */
  params: UpdateParams;
}

/** A new value for a setting. Its other keys are free-form. */
export interface SetConfigOptionParams {
  /** The setting. */
  configId: string;
  /** The session. */
  sessionId: string;
  /** The type of the value, such as `id` in version 2. */
  type?: string;
  /** The value. */
  value: unknown;
}

/** Text or other content. */
export interface ShownBlock {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The content. */
  content: Block;
  type: "content";
}

/** Another kind of content. */
export interface Skill {
  type: "skill";
}

/** What a session is doing. */
export type State = "running" | "requires_action" | "idle" | "unknown";

/** The session's state, in version 2. */
export interface StateUpdate {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** What went wrong, if the reason is `error`. */
  error?: rpc.RpcError | null;
  sessionUpdate: "state_update";
  /** The state. It can repeat. */
  state: State;
  /** Why the work has ended. An `idle` without a reason ends nothing. */
  stopReason?: StopReason | null;
  /** The tokens of the work that has ended. */
  usage?: Usage | null;
}

/** Why a turn has ended. */
export type StopReason = "end_turn" | "max_tokens" | "max_turn_requests" | "refusal" | "cancelled" | "error";

/** A sub-agent is announced, or has changed. */
export interface SubAgentUpdate {
  /** The sub-agent's own session, which its updates name. */
  sessionId: string;
  sessionUpdate: "subagent_update";
  /** What it is doing. */
  state?: BareStateUpdate | null;
  /** Its task, in a few words. */
  title?: string | null;
}

/** A request has succeeded. */
export interface Success {
  error?: never;
  /** The request's id. */
  id: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method?: never;
  /** The result, whose type the request's method gives. */
  result: unknown;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface TerminalCancel {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "terminal/cancel";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TerminalCreate {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "terminal/create";
  /** The parameters. */
  params?: unknown;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TerminalKill {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "terminal/kill";
  /** The parameters. */
  params?: unknown;
}

/** The terminal that has its output. */
export interface TerminalLink {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The terminal's id. */
  terminalId: string;
  type: "terminal";
}

/** A terminal's output. Its other keys are free-form. */
export interface TerminalOutput {
  /** The bytes, in Base64. */
  data?: string;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TerminalOutputCall {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "terminal/output";
  /** The parameters. */
  params?: unknown;
}

/** An update on which no verdict or total depends. */
export interface TerminalOutputChunk {
  sessionUpdate: "terminal_output_chunk";
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TerminalRelease {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "terminal/release";
  /** The parameters. */
  params?: unknown;
}

/** A terminal has changed, in version 2. */
export interface TerminalUpdate {
  /** The command that runs in it. */
  command?: string | null;
  /** All its output so far. */
  output?: TerminalOutput | null;
  sessionUpdate: "terminal_update";
  /** The terminal's id. */
  terminalId: string;
}

/** Another request or notification of the agent's, with free-form parameters. */
export interface TerminalWaitForExit {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "terminal/wait_for_exit";
  /** The parameters. */
  params?: unknown;
}

/** Text. */
export interface TextBlock {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** Hints on who it is for. */
  annotations?: unknown;
  /** The text, or the next piece of it. */
  text: string;
  type: "text";
}

/** A piece of reasoning. */
export interface ThoughtChunk {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The piece. */
  content: Block;
  /** What the pieces of one message share. */
  messageId?: string | null;
  sessionUpdate: "agent_thought_chunk";
}

/** A tool call, or the fields of one that have changed. Each field replaces its earlier value. */
export interface ToolCall {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** In version 2, what the client can do with the call. */
  capabilities?: unknown;
  /** What to show of it. */
  content?: Array<ToolContent> | null;
  /** What kind of thing it does. */
  kind?: ToolKind | null;
  /** The files that it touches. */
  locations?: unknown;
  /** The tool. Few agents send it. */
  name?: string | null;
  /** The arguments. They can be empty or partial at first. */
  rawInput?: unknown;
  /** The result, in the agent's own form. */
  rawOutput?: unknown;
  /** How far it has come. */
  status?: ToolStatus | null;
  /** What the call does, in words. */
  title?: string | null;
  /** The call's id, which is unique in its session. */
  toolCallId: string;
}

/** Another request or notification of the client's, with free-form parameters. */
export interface ToolCallCancel {
  /** What the response repeats, if it is a request. */
  id?: string | number;
  /** Always `2.0`. */
  jsonrpc?: string;
  method: "tool_call/cancel";
  /** The parameters. */
  params?: unknown;
}

/** An update on which no verdict or total depends. */
export interface ToolCallContentChunk {
  sessionUpdate: "tool_call_content_chunk";
}

/** A call is announced, in version 1. */
export interface ToolCallToolCall {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** In version 2, what the client can do with the call. */
  capabilities?: unknown;
  /** What to show of it. */
  content?: Array<ToolContent> | null;
  /** What kind of thing it does. */
  kind?: ToolKind | null;
  /** The files that it touches. */
  locations?: unknown;
  /** The tool. Few agents send it. */
  name?: string | null;
  /** The arguments. They can be empty or partial at first. */
  rawInput?: unknown;
  /** The result, in the agent's own form. */
  rawOutput?: unknown;
  sessionUpdate: "tool_call";
  /** How far it has come. */
  status?: ToolStatus | null;
  /** What the call does, in words. */
  title?: string | null;
  /** The call's id, which is unique in its session. */
  toolCallId: string;
}

/** A call has changed. In version 2, the first one announces it. */
export interface ToolCallUpdate {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** In version 2, what the client can do with the call. */
  capabilities?: unknown;
  /** What to show of it. */
  content?: Array<ToolContent> | null;
  /** What kind of thing it does. */
  kind?: ToolKind | null;
  /** The files that it touches. */
  locations?: unknown;
  /** The tool. Few agents send it. */
  name?: string | null;
  /** The arguments. They can be empty or partial at first. */
  rawInput?: unknown;
  /** The result, in the agent's own form. */
  rawOutput?: unknown;
  sessionUpdate: "tool_call_update";
  /** How far it has come. */
  status?: ToolStatus | null;
  /** What the call does, in words. */
  title?: string | null;
  /** The call's id, which is unique in its session. */
  toolCallId: string;
}

/** Something to show of a call. */
export type ToolContent =
  | ShownBlock
  | TerminalLink
  | Diff
  | Session;

/** What kind of thing a call does. */
export type ToolKind = "read" | "edit" | "delete" | "move" | "search" | "execute" | "think" | "fetch" | "switch_mode" | "other";

/** How far a call has come. */
export type ToolStatus = "pending" | "in_progress" | "paused" | "completed" | "failed" | "cancelled";

/** Something that has happened in a session, or that a replay repeats. */
export type Update =
  | UserChunk
  | MessageChunk
  | ThoughtChunk
  | UserMessage
  | AgentMessage
  | AgentThought
  | ToolCallToolCall
  | ToolCallUpdate
  | TerminalUpdate
  | Plan
  | UsageUpdate
  | SessionInfo
  | StateUpdate
  | SubAgentUpdate
  | Notice
  | ReplayComplete
  | AvailableCommandsUpdate
  | CompactionSummaryChunk
  | CompactionUpdate
  | ConfigOptionUpdate
  | CurrentModeUpdate
  | CursorUpdate
  | PlanRemoved
  | PlanUpdate
  | PromptSuggestionsUpdate
  | SessionMessage
  | SessionMessageChunk
  | TerminalOutputChunk
  | ToolCallContentChunk;

/** The parameters of `session/update`. */
export interface UpdateParams {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The session, which can be a sub-agent's. */
  sessionId: string;
  /** What has happened. */
  update: Update;
}

/** A turn's tokens. Agents differ on whether the input includes the cache, and on whether the output includes reasoning. */
export interface Usage {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** Input tokens read from the cache. */
  cachedReadTokens?: number | null;
  /** Input tokens written to the cache. */
  cachedWriteTokens?: number | null;
  /** Input tokens. */
  inputTokens?: number;
  /** Output tokens. */
  outputTokens?: number;
  /** Tokens of reasoning. */
  thoughtTokens?: number | null;
  /** All tokens. */
  totalTokens?: number;
}

/** How full the context is, and what the session has cost. */
export interface UsageUpdate {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** What the whole session has cost, in earlier processes too. */
  cost?: Cost | null;
  sessionUpdate: "usage_update";
  /** How many it can hold. */
  size?: number | null;
  /** The tokens in the context. */
  used?: number | null;
}

/** A piece of a prompt. In version 1, agents send it only in a replay. */
export interface UserChunk {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** The piece. */
  content: Block;
  /** What the pieces of one message share. */
  messageId?: string | null;
  sessionUpdate: "user_message_chunk";
}

/** A whole prompt, in version 2. */
export interface UserMessage {
  /** What the sender adds beyond the protocol. */
  _meta?: unknown;
  /** All its content. */
  content?: Array<Block> | null;
  /** The message's id. */
  messageId: string;
  sessionUpdate: "user_message";
}
