// Generated from the Rust declarations by tools/types.js. Do not edit.

/** What an agent does. `LogEvent` has the same types with other fields. */
export type AgentEvent =
  | DevtoolsAgentStep
  | DevtoolsLlmStart
  | DevtoolsLlmFirstToken
  | DevtoolsLlmEnd
  | DevtoolsToolStart
  | DevtoolsToolEnd
  | DevtoolsMemoryLoad
  | DevtoolsMemorySave
  | DevtoolsDelegateStart
  | DevtoolsDelegateEnd
  | DevtoolsProgress
  | DevtoolsRunAborted
  | DevtoolsErrorEvent;

/** A step begins. */
export interface AgentStep {
  /** Why it is taken. */
  action?: StepAction;
  /** Its number, from 1. A child agent starts again. */
  step?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "agent:step";
}

/** A child agent succeeded. A failed one has no end. */
export interface DelegateEnd {
  /** As at its start. */
  depth?: number;
  /** How long it ran. */
  durationMs?: number;
  /** The child. */
  name: string;
  /** The length of its answer. */
  resultLength?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "agent:delegate:end";
}

/** A child agent begins. Its events follow inline, unlabelled. */
export interface DelegateStart {
  /** From 1. It can restart, so pair starts and ends by nesting. */
  depth?: number;
  /** The child. */
  name: string;
  /** What the model asked of it. Unchecked, so any other value stays untyped. */
  task?: string;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "agent:delegate:start";
}

/** A step begins. */
export interface DevtoolsAgentStep {
  /** Why it is taken. */
  action?: StepAction;
  /** Its number, from 1. A child agent starts again. */
  step?: number;
  type: "agent:step";
}

/** A child agent succeeded. A failed one has no end. */
export interface DevtoolsDelegateEnd {
  /** As at its start. */
  depth?: number;
  /** How long it ran. */
  durationMs?: number;
  /** The tool, or the child agent. */
  name: string;
  /** Its answer. */
  result?: string;
  type: "agent:delegate:end";
}

/** A child agent begins. Its events follow inline, unlabelled. */
export interface DevtoolsDelegateStart {
  /** From 1. It can restart, so pair starts and ends by nesting. */
  depth?: number;
  /** The tool, or the child agent. */
  name: string;
  /** What the model asked of it. Unchecked, so any other value stays untyped. */
  task?: string;
  type: "agent:delegate:start";
}

/** Something threw. It is fatal only inside a model call. */
export interface DevtoolsErrorEvent {
  /** The error. */
  error?: ErrorInfo;
  type: "error";
}

/** One `data:` frame. No frame ends the stream. */
export type DevtoolsFrame =
  | Hello
  | EventFrame
  | ReplayEnd;

/** A model call ends, also after an error. */
export interface DevtoolsLlmEnd {
  /** The model's text, partial after an error. */
  content?: string;
  /** How long it took. */
  durationMs?: number;
  type: "llm:end";
  /** The call's tokens. */
  usage?: Usage;
}

/** The model began to answer. Only the chat controller says so. */
export interface DevtoolsLlmFirstToken {
  /** The wait for it. */
  latencyMs?: number;
  type: "llm:first-token";
}

/** A model call begins. */
export interface DevtoolsLlmStart {
  /** The number of messages. */
  messageCount?: number;
  /** The model. No built-in producer sets it. */
  model?: string;
  type: "llm:start";
}

/** Earlier messages were loaded. */
export interface DevtoolsMemoryLoad {
  /** The number of messages. */
  messageCount?: number;
  type: "memory:load";
}

/** The conversation was saved. */
export interface DevtoolsMemorySave {
  /** The number of messages. */
  messageCount?: number;
  type: "memory:save";
}

/** The application reported progress. */
export interface DevtoolsProgress {
  /** More about it. */
  detail?: string;
  /** How long it took, by the application's own clock. */
  durationMs?: number;
  /** What is being done. */
  label?: string;
  /** Where it stands. */
  status?: ProgressStatus;
  type: "progress";
}

/** The run was aborted. It comes once for each level of delegation. */
export interface DevtoolsRunAborted {
  type: "run-aborted";
}

/** A tool call ends. If it threw, an error came just before. */
export interface DevtoolsToolEnd {
  /** How long it ran. */
  durationMs?: number;
  /** The tool, or the child agent. */
  name: string;
  /** Always a string: JSON text for an object, and `Error: ` and the message after a throw. */
  result?: string;
  type: "tool:end";
}

/** A tool call begins. Calls run one after another. */
export interface DevtoolsToolStart {
  /** The arguments: an object, or an array if the model gave one. */
  args?: unknown;
  /** The tool, or the child agent. */
  name: string;
  type: "tool:start";
}

/** Something threw. It is fatal only inside a model call. */
export interface ErrorEvent {
  /** The error's message. */
  error?: string;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "error";
}

/** An error without its message, which serializing loses. A plain `Error` gives no field at all. */
export interface ErrorInfo {
  /** What it wraps, free-form. */
  cause?: unknown;
  /** Its code, such as `AK_TOOL_NOT_FOUND`. An open set. */
  code?: string;
  /** Where to read more. */
  docsUrl?: string;
  /** What to try. */
  hint?: string;
  /** Its class, such as `ToolError`. */
  name?: string;
}

/** An event. */
export interface EventFrame {
  /** When it happened. */
  at?: number;
  /** What happened. */
  event: AgentEvent;
  /** From 1, rising by 1. */
  seq?: number;
  type: "agent-event";
}

/** Its last attempt failed. A resumed run does not try it again. */
export interface FailedStep {
  /** The attempts it used, from 1. Earlier ones leave no record. */
  attempt?: number;
  /** When it ended. */
  endedAt?: string;
  /** The error's message. */
  error?: string;
  /** A name to show. */
  name?: string;
  /** The run. */
  runId: string;
  /** When its last attempt began. After a failure it is the end time. */
  startedAt?: string;
  status: "failure";
  /** The step; `node:` and the node's id in a flow. */
  stepId: string;
}

/** Every node succeeded. */
export interface FlowDone {
  /** The flow's name. */
  flow?: string;
  /** Each node's result by its id. A node that returned nothing is missing. */
  outputs?: { [key: string]: unknown };
  /** The run. */
  runId?: string;
  type: "flow:done";
}

/** One line on the stderr of a flow. Nodes run one at a time, and retries are invisible. */
export type FlowEvent =
  | FlowStart
  | NodeStart
  | NodeSuccess
  | NodeFailure
  | FlowDone;

/** The flow begins. A resumed run repeats this with the same id. */
export interface FlowStart {
  /** The flow's name. */
  flow?: string;
  /** The run. */
  runId?: string;
  type: "flow:start";
}

/** The first frame. */
export interface Hello {
  /** The protocol's version, 1. */
  protocol?: number;
  /** The server. */
  serverId?: string;
  /** When the client attached. */
  since?: string;
  type: "hello";
}

/** A model call ends, also after an error. */
export interface LlmEnd {
  /** The length of its text. */
  contentLength?: number;
  /** How long the call took. */
  durationMs?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "llm:end";
  /** Its tokens. */
  usage?: Usage;
}

/** The model began to answer. Only the chat controller says so. */
export interface LlmFirstToken {
  /** The wait for it. */
  latencyMs?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "llm:first-token";
}

/** A model call begins. */
export interface LlmStart {
  /** Messages in the request. */
  messageCount?: number;
  /** The model. No built-in producer sets it. */
  model?: string;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "llm:start";
}

/** One line from the logger. */
export type LogEvent =
  | AgentStep
  | LlmStart
  | LlmFirstToken
  | LlmEnd
  | ToolStart
  | ToolEnd
  | MemoryLoad
  | MemorySave
  | DelegateStart
  | DelegateEnd
  | Progress
  | RunAborted
  | ErrorEvent;

/** Earlier messages were loaded. */
export interface MemoryLoad {
  /** Messages that were loaded. */
  messageCount?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "memory:load";
}

/** The conversation was saved. */
export interface MemorySave {
  /** Messages that were saved. */
  messageCount?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "memory:save";
}

/** A node failed. It is the last event: none reports that the flow failed. */
export interface NodeFailure {
  /** The error's message. */
  error?: string;
  /** The flow's name. */
  flow?: string;
  /** The node. */
  nodeId?: string;
  /** The run. */
  runId?: string;
  type: "node:failure";
}

/** A node begins. */
export interface NodeStart {
  /** The flow's name. */
  flow?: string;
  /** The node. */
  nodeId: string;
  /** The run. */
  runId?: string;
  type: "node:start";
}

/** A node succeeded. */
export interface NodeSuccess {
  /** The flow's name. */
  flow?: string;
  /** The node. */
  nodeId: string;
  /** What it returned; absent for nothing. */
  result?: unknown;
  /** The run. */
  runId?: string;
  type: "node:success";
}

/** The application reported progress. The logger drops all its fields. */
export interface Progress {
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "progress";
}

/** Where a piece of an application's work stands. */
export type ProgressStatus = "start" | "ok" | "skip" | "error";

/** The buffered events are all sent. */
export interface ReplayEnd {
  /** The last number given out, again; 0 if there was none. */
  seq?: number;
  type: "replay-end";
}

/** The run was aborted. It comes once for each level of delegation. */
export interface RunAborted {
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "run-aborted";
}

/** One finished step. Several runs share a file, and the last record of a run and step counts. */
export type Step =
  | SucceededStep
  | FailedStep;

/** Why the agent takes a step. Any string can stand here. */
export type StepAction = "initial" | "tool-result-loop" | (string & {});

/** It succeeded. A resumed run takes its result from here. */
export interface SucceededStep {
  /** The attempts it used, from 1. Earlier ones leave no record. */
  attempt?: number;
  /** When it ended. */
  endedAt?: string;
  /** A name to show. */
  name?: string;
  /** What it returned. Absent for nothing, which differs from `null`. */
  result?: unknown;
  /** The run. */
  runId: string;
  /** When its last attempt began. After a failure it is the end time. */
  startedAt?: string;
  status: "success";
  /** The step; `node:` and the node's id in a flow. */
  stepId: string;
}

/** A tool call ends. If it threw, an error came just before. */
export interface ToolEnd {
  /** How long it ran. */
  durationMs?: number;
  /** The tool. */
  name: string;
  /** The length of its result. */
  resultLength?: number;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "tool:end";
}

/** A tool call begins. Calls run one after another. */
export interface ToolStart {
  /** The arguments: an object, or an array if the model gave one. */
  args?: unknown;
  /** The tool. */
  name: string;
  /** When it was logged. A line counts as an event only if it starts with this key. */
  timestamp?: string;
  type: "tool:start";
}

/** The tokens of one model call. Counts pass through from the adapter, so they can have a fraction. */
export interface Usage {
  /** Output tokens. */
  completionTokens?: number;
  /** Input tokens. */
  promptTokens?: number;
  /** Their sum. Chunks have it, and events do not. */
  totalTokens?: number;
}
