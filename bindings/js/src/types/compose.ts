// Generated from the Rust declarations by tools/types.js. Do not edit.
import type * as codex from "./codex.js";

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

/** The conversation is summarised. Claude gives only the end. */
export interface Compaction {
  kind: "compaction";
  /** Whether that begins or ends. */
  phase: CompactionPhase;
  type?: never;
}

/** Whether a compaction begins or ends. */
export type CompactionPhase = "start" | "end";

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
export type ErrorCode = "runtime_stream_error" | "unsupported_provider" | "prompt_failed";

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

/** A record, with the marker that tells its type. */
export type MarkedRecord =
  | UnmarkedRecord
  | WorkflowEventRecord
  | WorkflowResultRecord
  | AgentResultRecord
  | CommandResultRecord;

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

/** What later versions write in place of all the others. */
export type NeutralEvent =
  | StepStart
  | StepEnd
  | TextDelta
  | ReasoningDelta
  | ToolCall
  | ToolResult
  | TodoList
  | TokenUsage
  | Retry
  | Compaction
  | ProviderError;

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

/** The provider reports a problem. Only an `error` frame says that the turn failed. */
export interface ProviderError {
  /** The provider's code, such as `AUTH`. */
  code?: string;
  kind: "error";
  /** What went wrong. */
  message?: string;
  /** Whether another try could work. */
  retryable?: boolean;
  /** How bad it is. Pi says `error` even when a retry follows. */
  severity?: Severity;
  type?: never;
}

/** Progress of a turn. Up to 0.9.0 it is a piece of transcript, or one of Codex's own events. */
export type ProviderEvent =
  | TranscriptPiece
  | codex.ThreadStarted
  | codex.TurnStarted
  | codex.TurnCompleted
  | codex.TurnFailed
  | codex.ItemStarted
  | codex.ItemUpdated
  | codex.ItemCompleted
  | codex.StreamError
  | NeutralEvent;

/** More of the model's reasoning. */
export interface ReasoningDelta {
  /** The content block that it belongs to. */
  blockIndex?: number;
  kind: "reasoning_delta";
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type?: never;
}

/** The session or command is over. */
export type ResultFrame =
  | CommandResultFrame
  | AgentResultFrame
  | BareResultFrame;

/** The provider tries again. dsh writes two for each retry. */
export interface Retry {
  /** Which retry this is, from 1. It is 0 where the provider does not say. */
  attempt?: number;
  kind: "retry";
  /** How many there can be. */
  maxAttempts?: number;
  /** What went wrong. */
  message?: string;
  /** What kind of failure it follows. */
  reason?: RetryReason;
  type?: never;
}

/** What kind of failure a retry follows. */
export type RetryReason = "rate_limit" | "overloaded" | "network" | "other";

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

/** How much of a session an event covers. */
export type Scope = "step" | "turn" | "run";

/** How bad a provider's problem is. */
export type Severity = "warning" | "error" | "fatal";

/** Opens a session, or runs a command if its mode says so. */
export interface StartFrame {
  /** Where the command's output is saved. */
  artifactDir?: string;
  /** How hard the model thinks. After 0.9.0. */
  effort?: string;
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
  /** The names of the skills to load. After 0.9.0. */
  skills?: Array<string>;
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

/** A model call ends, or with the scope `run`, the provider's work on a prompt. */
export interface StepEnd {
  kind: "step_end";
  /** The provider's own word for that. */
  rawStopReason?: string;
  /** What ends. Without it, a model call. */
  scope?: Scope;
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  /** Why the model stopped. Pi and dsh leave it out at the token limit. */
  stopReason?: StepStopReason;
  type?: never;
}

/** A model call begins. Codex has none. */
export interface StepStart {
  kind: "step_start";
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  type?: never;
}

/** Why a model stopped. */
export type StepStopReason = "stop" | "tool_use" | "max_tokens" | "cancelled" | "error";

/** Why an agent stopped. Providers add words of their own, such as `end_turn`, and those mean success. */
export type StopReason = "completed" | "cancelled" | "error" | "eof" | (string & {});

/** More of the reply. */
export interface TextDelta {
  /** The content block that it belongs to. */
  blockIndex?: number;
  kind: "text_delta";
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type?: never;
}

/** The agent's plan, whole. */
export interface TodoList {
  /** Its steps. */
  items: Array<codex.Todo>;
  kind: "todo";
  type?: never;
}

/** Tokens were spent. Events of different scopes cover the same tokens. */
export interface TokenUsage {
  /** Input tokens written to the cache. dsh's are dropped. */
  cacheWriteTokens?: number;
  /** Input tokens read from the cache. */
  cachedTokens?: number;
  /** The price, as the provider reckons it. */
  costUsd?: number;
  /** Input tokens, without those read from the cache. Codex's include those written to it. */
  inputTokens?: number;
  kind: "usage";
  /** The model. */
  model?: string;
  /** Output tokens, reasoning included. */
  outputTokens?: number;
  /** The part of the output that is reasoning. */
  reasoningTokens?: number;
  /** What it covers. Codex says `turn`, and gives its thread's total so far. */
  scope?: Scope;
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  type?: never;
}

/** A tool call begins, or more is known of it. Codex and Claude announce each call twice. */
export interface ToolCall {
  /** The files that Codex's patch changes, each with its `path` and `kind`. */
  changes?: unknown;
  /** The shell command, from Codex. */
  command?: string;
  /** That command's exit code. */
  exitCode?: number;
  /** Pairs a call's events. Codex can use it again in a later turn. */
  id: string;
  /** The arguments. */
  input?: unknown;
  kind: "tool_call";
  /** The tool. */
  name?: string;
  /** The call that started the sub-agent which makes this one. */
  parentToolUseId?: string;
  /** How far the call has come. From Claude, `completed` only means that `input` is whole. */
  status?: ToolStatus;
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  /** What kind of tool it is. */
  toolKind?: ToolKind;
  type?: never;
}

/** What a tool does. For every provider but Codex, the runtime guesses it from the tool's name. */
export type ToolKind = "read" | "edit" | "delete" | "move" | "search" | "execute" | "think" | "fetch" | "other";

/** A tool call ends. Codex's web search has no such event. */
export interface ToolResult {
  /** What went wrong. It is often a fixed phrase, with the cause in `output`. */
  error?: string;
  /** The call. */
  id: string;
  kind: "tool_result";
  /** Whether it worked. */
  ok?: boolean;
  /** What it returned. From Pi, this is the JSON of a `pi::ToolResult`. */
  output?: string;
  /** The call that started the sub-agent which made this one. */
  parentToolUseId?: string;
  /** The model call's number. It keeps rising for Pi, and starts again in each turn for dsh. */
  step?: number;
  type?: never;
}

/** How far a tool call has come. */
export type ToolStatus = "pending" | "in_progress" | "completed" | "failed";

/** A piece of transcript from claude, opencode or Pi. */
export interface TranscriptPiece {
  /** Who wrote it. */
  provider?: Provider;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type: "output";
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
  /** The provider's stderr, when `prompt` writes frames. */
  stderr?: string;
  /** Why the agent stopped. Absent for codex. */
  stopReason?: StopReason;
  /** The provider's id for the conversation. */
  threadId?: string;
  /** All that the agent showed, when `prompt` writes frames. */
  transcript?: string;
  type: "agent_turn_completed";
  /** The protocol's version, 1. */
  v?: number;
}

export interface UnmarkedRecord {
  marker?: null;
  value: RuntimeLog;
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
