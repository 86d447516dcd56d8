// Generated from the Rust declarations by tools/types.js. Do not edit.

/** The guest got SIGTERM. */
export interface AbortedWorkflow {
  /** The agents in call order. */
  agents?: Array<AgentRecord>;
  /** How long the run took. */
  durationMs?: number;
  /** What went wrong. */
  error?: ErrorInfo;
  /** The log messages, with `null` where one was absent. */
  logs?: Array<string | null>;
  /** What the script says of itself; absent if it could not be read. */
  meta?: Meta;
  /** The distinct phase titles, in the order they first came. */
  phases?: Array<string>;
  /** The run. */
  runId?: string;
  status: "aborted";
}

/** An agent's result was taken from an earlier run. It replaces both start and end. */
export interface AgentCached {
  /** The agent, `cached`. */
  agent: AgentSummary;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  type: "agent_cached";
}

/** An agent ends. Its result or error is only in the workflow's result. */
export interface AgentEnd {
  /** The agent: `done`, `error` or `skipped`. */
  agent: AgentSummary;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  type: "agent_end";
}

/** Progress of a turn. */
export interface AgentEventFrame {
  /** What happened. */
  event: ProviderEvent;
  /** The frame's number, from 0. */
  seq?: number;
  type: "agent_event";
  /** The protocol's version, 1. */
  v?: number;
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

/** An agent as the result shows it. A string that is unset is empty, not absent. */
export interface AgentRecord {
  /** `a1`, `a2` and so on, in call order. */
  agentId: string;
  /** The kind of agent that was asked for. */
  agentType?: string;
  /** Absent while it is queued or running. */
  completedAt?: string;
  /** How long it took; 0 if it was cached. */
  durationMs?: number;
  /** How hard it was asked to think. */
  effort?: Effort;
  /** Why it failed or was skipped. */
  error?: ErrorInfo;
  /** The state of that worktree. */
  gitStatus?: string;
  /** The number in its id. */
  index?: number;
  /** `sha256:` and 64 hex digits. */
  inputHash?: string;
  /** The call's path through the script. Unique in a run. */
  invocationKey?: string;
  /** Whether it got its own copy of the workspace. */
  isolation?: Isolation;
  /** A name to show. */
  label?: string;
  /** The model that was asked for. */
  model?: string;
  /** Its phase, which need not be among the result's. */
  phase?: string;
  /** The prompt's first 200 UTF-16 units, so it can end in a lone surrogate. */
  promptPreview?: string;
  /** The program behind it. */
  provider?: Provider;
  /** The provider's id for the conversation. */
  providerSessionId?: string;
  /** A string, or any JSON if the call had a schema. */
  result?: unknown;
  /** Always 1. */
  schemaVersion?: number;
  /** Absent if it is queued or cached. */
  startedAt?: string;
  /** Where it stands. */
  status?: AgentStatus;
  /** The commit of its worktree. */
  worktreeHead?: string;
  /** Its git worktree. */
  worktreePath?: string;
}

/** How a prompt ended. A provider failure gives no result, but exit code 1. */
export interface AgentResult {
  /** Its answer. */
  finalText?: string;
  /** Where the answer was taken from. Since 0.8.0. */
  finalTextSource?: FinalTextSource;
  /** The program behind the agent. */
  provider?: Provider;
  /** Pi's stderr, up to 64 KiB; empty for the other providers. */
  stderr?: string;
  /** Why the agent stopped. */
  stopReason: StopReason;
  /** The provider's id for the conversation; may be empty. */
  threadId?: string;
  /** All that it showed while it worked. */
  transcript?: string;
}

/** Of a session. */
export interface AgentResultFrame {
  exitCode?: never;
  /** Its answer. */
  finalText?: string;
  /** Where the answer was taken from. Since 0.8.0. */
  finalTextSource?: FinalTextSource;
  /** The program behind the agent. */
  provider: Provider;
  /** The frame's number, from 0. */
  seq?: number;
  /** Pi's stderr, up to 64 KiB; empty for the other providers. */
  stderr?: string;
  /** Why the agent stopped. */
  stopReason: StopReason;
  /** The provider's id for the conversation; may be empty. */
  threadId?: string;
  /** All that it showed while it worked. */
  transcript?: string;
  type: "result";
  /** The protocol's version, 1. */
  v?: number;
}

export interface AgentResultRecord {
  marker: "__AGENT_RESULT__";
  value: AgentResult;
}

/** An agent begins. Up to 16 run at once. */
export interface AgentStart {
  /** The agent, `running`. */
  agent: AgentSummary;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  type: "agent_start";
}

/** How a sub-agent stood when a call about it ended. */
export interface AgentState {
  /** Its answer or its error. */
  message?: string | null;
  /** Where it is in its task. */
  status: CodexAgentStatus;
}

/** Where an agent of a workflow stands. */
export type AgentStatus = "queued" | "running" | "done" | "error" | "cached" | "skipped" | "interrupted";

/** An agent as events show it. */
export interface AgentSummary {
  /** `a1`, `a2` and so on, in call order. */
  agentId: string;
  /** The call's path through the script, such as `root/parallel:0/agent:1`. Unique in a run. */
  invocationKey?: string;
  /** A name to show. Labels repeat across branches. */
  label?: string;
  /** Its phase; may be empty. */
  phase?: string;
  /** The program behind it. */
  provider?: Provider;
  /** Where it stands. */
  status?: AgentStatus;
}

/** Paths in the guest. */
export interface Artifacts {
  /** Both together. */
  output?: string;
  /** The request, as JSON. */
  request?: string;
  /** The result, as JSON. */
  result?: string;
  /** Its stderr. */
  stderr?: string;
  /** The command's stdout. */
  stdout?: string;
}

/** Of a stream in which no session was open. */
export interface BareResultFrame {
  exitCode?: never;
  provider?: never;
  /** The frame's number, from 0. */
  seq?: number;
  /** `eof` or `cancelled`. */
  stopReason: StopReason;
  type: "result";
  /** The protocol's version, 1. */
  v?: number;
}

/** Ends the session as cancelled, once the running turn is over. */
export interface CancelFrame {
  /** The host's reason, which the guest ignores. */
  message?: string;
  /** The frame's number, from 0. */
  seq?: number;
  type: "cancel";
  /** The protocol's version, 1. */
  v?: number;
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

/** Where a sub-agent is in its task. */
export type CodexAgentStatus = "pending_init" | "running" | "interrupted" | "completed" | "errored" | "shutdown" | "not_found";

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

/** Runs a command. */
export interface CommandFrame {
  /** Where its output is saved. */
  artifactDir?: string;
  /** The home directory. */
  home?: string;
  /** The command to run. */
  request: CommandRequest;
  /** The frame's number, from 0. */
  seq?: number;
  /** Where the guest keeps its state. */
  stateRoot?: string;
  type: "command";
  /** The protocol's version, 1. */
  v?: number;
  /** The working directory. */
  workspace?: string;
}

/** How a command is given. */
export type CommandMode = "exec" | "shell";

/** A chunk of either, again. */
export interface CommandOutputFrame {
  /** The frame's number, from 0. */
  seq?: number;
  /** The pipe that it came from. */
  source?: OutputSource;
  /** The chunk. */
  text: string;
  type: "output";
  /** The protocol's version, 1. */
  v?: number;
}

/** A command for the guest to run. */
export interface CommandRequest {
  /** The program's arguments. */
  args?: Array<string>;
  /** Where its output is saved. */
  artifactDir?: string;
  /** The program, for `exec`. */
  command?: string;
  /** Its working directory. */
  cwd?: string;
  /** Further environment variables. */
  env?: { [key: string]: string };
  /** The home directory. */
  home?: string;
  /** How much of each output the result keeps; 1 MiB by default. */
  maxOutputBytes?: number;
  /** Whether it is a program or a script. */
  mode: CommandMode;
  /** Where the guest's runtime is. */
  runtimeRoot?: string;
  /** The script, for `shell`. */
  script?: string;
  /** Where the guest keeps its state. */
  stateRoot?: string;
  /** How long it may run. */
  timeoutMs?: number;
}

/** How a command ended. The guest itself exits with 0 when the command fails. */
export interface CommandResult {
  /** The files that hold everything uncut. */
  artifacts?: Artifacts;
  /** Whether the host stopped it. Since 0.9.0. */
  cancelled?: boolean;
  /** Its exit code. After a signal it is 143 if cancelled, else 1. */
  exitCode?: number;
  /** The start of both, in the order they arrived. */
  output?: string;
  /** Whether `output` was cut. */
  outputTruncated?: boolean;
  /** The start of its stderr. */
  stderr?: string;
  /** Whether `stderr` was cut. */
  stderrTruncated?: boolean;
  /** The start of its stdout, with U+FFFD for bytes that are not UTF-8. */
  stdout?: string;
  /** Whether `stdout` was cut. */
  stdoutTruncated?: boolean;
  /** Whether it exited with 0 and was not cancelled. */
  success?: boolean;
}

/** Of a command. */
export interface CommandResultFrame {
  /** The files that hold everything uncut. */
  artifacts?: Artifacts;
  /** Whether the host stopped it. Since 0.9.0. */
  cancelled?: boolean;
  /** Its exit code. After a signal it is 143 if cancelled, else 1. */
  exitCode: number;
  /** The start of both, in the order they arrived. */
  output?: string;
  /** Whether `output` was cut. */
  outputTruncated?: boolean;
  /** The frame's number, from 0. */
  seq?: number;
  /** The start of its stderr. */
  stderr?: string;
  /** Whether `stderr` was cut. */
  stderrTruncated?: boolean;
  /** The start of its stdout, with U+FFFD for bytes that are not UTF-8. */
  stdout?: string;
  /** Whether `stdout` was cut. */
  stdoutTruncated?: boolean;
  /** Whether it exited with 0 and was not cancelled. */
  success?: boolean;
  type: "result";
  /** The protocol's version, 1. */
  v?: number;
}

export interface CommandResultRecord {
  marker: "__COMMAND_RESULT__";
  value: CommandResult;
}

/** The script returned. */
export interface CompletedWorkflow {
  /** Their number, cached ones included. */
  agentCount?: number;
  /** The agents in call order. */
  agents?: Array<AgentRecord>;
  /** How long the run took. */
  durationMs?: number;
  /** The log messages, with `null` where one was absent. */
  logs?: Array<string | null>;
  /** What the script says of itself. */
  meta?: Meta;
  /** The distinct phase titles, in the order they first came. */
  phases?: Array<string>;
  /** What the script returned; it may be `null`. */
  result?: unknown;
  /** The run. */
  runId?: string;
  status: "completed";
}

/** A phase that a script declares. */
export interface DeclaredPhase {
  /** What happens in it. */
  detail?: string;
  /** The model it uses. */
  model?: string;
  /** Its title. */
  title: string;
}

/** How hard an agent is asked to think. */
export type Effort = "" | "low" | "medium" | "high" | "xhigh" | "max";

/** Ends the session. */
export interface EofFrame {
  /** The frame's number, from 0. */
  seq?: number;
  type: "eof";
  /** The protocol's version, 1. */
  v?: number;
}

/** What kind of error a frame reports. */
export type ErrorCode = "runtime_stream_error" | "unsupported_provider";

/** An input frame was refused, or a turn failed. */
export interface ErrorFrame {
  /** What kind of error. */
  code?: ErrorCode;
  /** The input frame at fault, if that could be decoded. */
  inputSeq?: number;
  /** What went wrong. */
  message?: string;
  /** The provider that was refused. */
  provider?: Provider;
  /** The frame's number, from 0. */
  seq?: number;
  type: "error";
  /** The protocol's version, 1. */
  v?: number;
}

/** A JavaScript error. What the script itself throws has only a message. */
export interface ErrorInfo {
  /** What went wrong. */
  message: string;
  /** The error's class, such as `WorkflowAbortError`. */
  name?: string;
  /** The stack trace. */
  stack?: string;
}

/** An error that does not end the turn. */
export interface ErrorItem {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What went wrong. */
  message?: string;
  type: "error";
}

/** The script threw, or could not be read. */
export interface FailedWorkflow {
  /** The agents in call order. */
  agents?: Array<AgentRecord>;
  /** How long the run took. */
  durationMs?: number;
  /** What went wrong. */
  error?: ErrorInfo;
  /** The log messages, with `null` where one was absent. */
  logs?: Array<string | null>;
  /** What the script says of itself; absent if it could not be read. */
  meta?: Meta;
  /** The distinct phase titles, in the order they first came. */
  phases?: Array<string>;
  /** The run. */
  runId?: string;
  status: "failed";
}

/** Why a turn or an MCP call failed. */
export interface Failure {
  /** What went wrong. */
  message?: string;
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

/** Where an agent's answer was taken from. */
export type FinalTextSource = "provider_message" | "transcript_fallback" | "none";

/** Starts a turn. */
export interface HumanMessageFrame {
  /** The prompt. */
  message?: string;
  /** The frame's number, from 0. */
  seq?: number;
  /** The prompt, if `message` is absent. */
  text?: string;
  type: "human_message";
  /** The protocol's version, 1. */
  v?: number;
}

/** One line of a streaming guest's stdin. The guest handles one at a time, and never checks `seq`'s order. */
export type InputFrame =
  | StartFrame
  | CommandFrame
  | HumanMessageFrame
  | EofFrame
  | CancelFrame;

/** Whether an agent gets its own copy of the workspace. */
export type Isolation = "" | "worktree";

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

/** An item is final. */
export interface ItemCompleted {
  /** The item as it stands now. */
  item: Item;
  type: "item.completed";
}

/** An item began. */
export interface ItemStarted {
  /** The item as it stands now. */
  item: Item;
  type: "item.started";
}

/** Where an item stands. */
export type ItemStatus = "in_progress" | "completed" | "failed" | "declined";

/** An item changed. */
export interface ItemUpdated {
  /** The item as it stands now. */
  item: Item;
  type: "item.updated";
}

/** A record, with the marker that tells its type. */
export type MarkedRecord =
  | UnmarkedRecord
  | WorkflowEventRecord
  | WorkflowResultRecord
  | AgentResultRecord
  | CommandResultRecord;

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

/** What a message is meant as. */
export type MessagePhase = "commentary" | "final_answer";

/** What a workflow script says of itself. */
export interface Meta {
  /** What it does. */
  description?: string;
  /** Its name. */
  name?: string;
  /** The phases it declares, which need not be those it runs. */
  phases?: Array<DeclaredPhase>;
  /** When to choose it. */
  whenToUse?: string;
}

/** One line of a streaming guest's stdout. `seq` counts from 0 without gaps. */
export type OutputFrame =
  | StartedFrame
  | AgentEventFrame
  | TurnCompletedFrame
  | StdoutFrame
  | StderrFrame
  | CommandOutputFrame
  | ResultFrame
  | ErrorFrame;

/** One of a command's pipes. */
export type OutputSource = "stdout" | "stderr";

/** A phase begins. No event ends it. */
export interface Phase {
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  /** The phase's title. Titles can repeat. */
  title: string;
  type: "phase";
}

/** The program behind an agent. */
export type Provider = "codex" | "claude" | "gemini" | "opencode" | "pi" | "dsh";

/** Progress of a turn: a piece of transcript, or one of Codex's own events. */
export type ProviderEvent =
  | TranscriptPiece
  | ThreadStarted
  | TurnStarted
  | TurnCompleted
  | TurnFailed
  | ItemStarted
  | ItemUpdated
  | ItemCompleted
  | StreamError;

/** The model's reasoning. */
export interface Reasoning {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** All the text so far, not an increment. */
  text: string;
  type: "reasoning";
}

/** The session or command is over. */
export type ResultFrame =
  | CommandResultFrame
  | AgentResultFrame
  | BareResultFrame;

/** A line from the SDK's `runtime.log`. It has no level and no sequence number. */
export interface RuntimeLog {
  /** When it was written. */
  createdAt?: string;
  /** The message. The SDK does not check it, so any other value stays untyped. */
  message?: string;
  /** Free-form; `{}` if the script gave none. */
  payload?: unknown;
  type: "agent-compose.runtime.log";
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

/** Opens a session, or runs a command if its mode says so. */
export interface StartFrame {
  /** Where the command's output is saved. */
  artifactDir?: string;
  /** The home directory. */
  home?: string;
  /** Present for a command. */
  mode?: StartMode;
  /** The model to use. */
  model?: string;
  /** A file with the JSON Schema that answers must fit. */
  outputSchemaFile?: string;
  /** The session's provider. */
  provider?: Provider;
  /** The command to run. */
  request?: CommandRequest;
  /** The frame's number, from 0. */
  seq?: number;
  /** Where the guest keeps its state. */
  stateRoot?: string;
  type: "start";
  /** The protocol's version, 1. */
  v?: number;
  /** The working directory. */
  workspace?: string;
}

/** What a stream does other than hold a session. */
export type StartMode = "command";

/** A session or command begins. */
export interface StartedFrame {
  /** Present, and alone, for a command. */
  mode?: StartMode;
  /** The session's provider. */
  provider?: Provider;
  /** The frame's number, from 0. */
  seq?: number;
  /** The conversation that is resumed; otherwise empty. */
  threadId?: string;
  type: "started";
  /** The protocol's version, 1. */
  v?: number;
}

/** A chunk of a command's stderr. An `output` frame with the same text follows. */
export interface StderrFrame {
  /** The frame's number, from 0. */
  seq?: number;
  /** The chunk. A character that two chunks share is U+FFFD in both. */
  text: string;
  type: "stderr";
  /** The protocol's version, 1. */
  v?: number;
}

/** A chunk of a command's stdout. An `output` frame with the same text follows. */
export interface StdoutFrame {
  /** The frame's number, from 0. */
  seq?: number;
  /** The chunk. A character that two chunks share is U+FFFD in both. */
  text: string;
  type: "stdout";
  /** The protocol's version, 1. */
  v?: number;
}

/** Why an agent stopped. Providers add words of their own, such as `end_turn`, and those mean success. */
export type StopReason = "completed" | "cancelled" | "error" | "eof" | (string & {});

/** A request to the model failed. It may be retried. */
export interface StreamError {
  /** What went wrong. */
  message?: string;
  type: "error";
}

/** The process has opened, resumed or forked its thread. */
export interface ThreadStarted {
  /** The conversation's id: the same after `exec resume`, and a new one after `exec fork`. */
  thread_id: string;
  type: "thread.started";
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

/** A piece of transcript from claude, opencode or Pi. */
export interface TranscriptPiece {
  /** Who wrote it. */
  provider?: Provider;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type: "output";
}

/** The run succeeded. */
export interface TurnCompleted {
  type: "turn.completed";
  /** The tokens of the whole thread so far, without those of sub-agents. */
  usage?: Usage;
}

/** A turn succeeded. A failed one ends with an error instead. */
export interface TurnCompletedFrame {
  /** The turn's answer. */
  finalText?: string;
  /** Where the answer was taken from. */
  finalTextSource?: FinalTextSource;
  /** The session's provider. */
  provider?: Provider;
  /** The frame's number, from 0. */
  seq?: number;
  /** Why the agent stopped. Absent for codex. */
  stopReason?: StopReason;
  /** The provider's id for the conversation. */
  threadId?: string;
  type: "agent_turn_completed";
  /** The protocol's version, 1. */
  v?: number;
}

/** The run failed. */
export interface TurnFailed {
  /** Why. */
  error?: Failure;
  type: "turn.failed";
}

/** The turn begins. Codex 0.93.0 repeats it for each turn of a sub-agent. */
export interface TurnStarted {
  type: "turn.started";
}

export interface UnmarkedRecord {
  marker?: null;
  value: RuntimeLog;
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

/** The script returned. */
export interface WorkflowComplete {
  /** How long the run took. */
  durationMs?: number;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  /** Always `completed`. */
  status?: WorkflowStatus;
  type: "workflow_complete";
}

/** The script threw, or the run was aborted. */
export interface WorkflowError {
  /** What went wrong. */
  message?: string;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  /** `failed` or `aborted`. */
  status?: WorkflowStatus;
  type: "workflow_error";
}

/** Progress of a workflow. Events have no time and no sequence number. */
export type WorkflowEvent =
  | WorkflowStart
  | Phase
  | WorkflowLog
  | AgentStart
  | AgentEnd
  | AgentCached
  | WorkflowComplete
  | WorkflowError;

export interface WorkflowEventRecord {
  marker: "__WORKFLOW_EVENT__";
  value: WorkflowEvent;
}

/** The script, or the runtime, logged something. */
export interface WorkflowLog {
  /** The text; JSON text if the script logged another value, and absent if it logged `undefined`. */
  message?: string;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  type: "log";
}

/** How a workflow ended. It is a snapshot, so agents in it can still be `running` or `queued`. */
export type WorkflowResult =
  | CompletedWorkflow
  | FailedWorkflow
  | AbortedWorkflow;

export interface WorkflowResultRecord {
  marker: "__WORKFLOW_RESULT__";
  value: WorkflowResult;
}

/** The script was read. A failure before that gives a lone `workflow_error`. */
export interface WorkflowStart {
  /** What the script says of itself. */
  meta?: Meta;
  /** The run. A nested workflow uses its parent's, and a resumed one gets a new one. */
  runId?: string;
  type: "workflow_start";
}

/** How a workflow ended. */
export type WorkflowStatus = "completed" | "failed" | "aborted";
