// Generated from the Rust declarations by tools/types.js. Do not edit.
import type * as codex from "./codex.js";
import type * as pi from "./pi.js";

/** A reserved name. */
export interface ArtifactCreated {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: unknown;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "artifact.created";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

/** A reserved name. */
export interface AuditEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: unknown;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "audit.event";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

/** Why a session ended or paused. */
export type EndReason = "completed" | "error" | "cancelled" | "ended" | "paused";

/** Something failed. The run can go on, but it has failed. */
export interface Error {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: Failure;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "error";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface ErrorRecord {
  marker: "[error]";
  value: Failure;
}

/** One line of an adapter's stdout, or one server-sent event of `agentctl serve`. */
export type Event =
  | SessionStartedEvent
  | MessageEvent
  | ToolCallEvent
  | ToolResultEvent
  | WarningEvent
  | Error
  | SessionEndedEvent
  | SessionPausedEvent
  | SessionResumedEvent
  | SessionExpiredEvent
  | ModelRequestEvent
  | ModelResponseEvent
  | ToolStarted
  | ToolCompleted
  | ToolFailed
  | ArtifactCreated
  | AuditEvent;

/** The data of `error`. */
export interface Failure {
  /** What kind of error, from claude and from guardrails. */
  kind?: FailureKind;
  /** What went wrong. */
  message?: string;
  /** `block`, from a guardrail. */
  mode?: GuardMode;
  /** What the guardrail found. */
  patterns?: Array<string>;
  /** `KubernetesBackend`, from that backend. */
  source?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** What kind of error an adapter reports. */
export type FailureKind = "hallucinated_tool_call" | "invalid_spec" | "unsupported_spec" | "error" | "runtime_error" | "error_during_execution" | "error_max_turns" | "error_max_budget_usd" | "error_max_structured_output_retries";

/** What a guardrail does about a hit. */
export type GuardMode = "warn" | "block" | "correct";

/** A record, with the marker that tells its type. */
export type MarkedRecord =
  | SessionStartedRecord
  | MessageRecord
  | ToolCallRecord
  | ToolResultRecord
  | WarningRecord
  | ErrorRecord
  | SessionEndedRecord
  | SessionPausedRecord
  | SessionResumedRecord
  | SessionExpiredRecord
  | ModelRequestRecord
  | ModelResponseRecord;

/** The data of `message`. */
export interface Message {
  /** Who speaks. */
  role?: Role;
  /** The whole text. It is empty if the model only called tools, or failed. */
  text: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A whole message. There are no deltas. */
export interface MessageEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: Message;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "message";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface MessageRecord {
  marker: "[message]";
  value: Message;
}

/** Who serves a model. */
export type ModelProvider = "anthropic" | "openai" | "google";

/** The data of `model.request`. */
export interface ModelRequest {
  /** Messages in the request. */
  messageCount?: number;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A model call begins. Declared, but no adapter emits it. */
export interface ModelRequestEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: ModelRequest;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "model.request";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface ModelRequestRecord {
  marker: "[model.request]";
  value: ModelRequest;
}

/** The data of `model.response`. */
export interface ModelResponse {
  /** The provider's word for why the model stopped. */
  finishReason?: string;
  /** Input tokens. */
  tokensIn?: number;
  /** Output tokens. */
  tokensOut?: number;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A model call ends. Declared, but no adapter emits it. */
export interface ModelResponseEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: ModelResponse;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "model.response";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface ModelResponseRecord {
  marker: "[model.response]";
  value: ModelResponse;
}

/** The model that an agent calls. */
export interface ModelSpec {
  /** The provider's name for it. */
  name: string;
  /** Its provider. */
  provider?: ModelProvider;
  /** From 0 to 2. */
  temperature?: number;
}

/** Who speaks in a message. The Pi adapter passes on any role of Pi's. */
export type Role = "user" | "assistant" | "toolResult" | (string & {});

/** The data of `session.ended`. */
export interface SessionEnded {
  /** What went wrong. claude leaves it out. */
  message?: string;
  /** The number of turns, from claude. */
  numTurns?: number;
  /** Why it ended. */
  reason?: EndReason;
  /** The final answer, unscrubbed, from claude. */
  result?: string;
  /** The stored session, when a chat ends. */
  sessionId?: string;
  /** `KubernetesBackend`, from that backend. */
  source?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
  /** The run's tokens, from codex. */
  usage?: codex.Usage;
}

/** An adapter's run, or a chat, ends. */
export interface SessionEndedEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: SessionEnded;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "session.ended";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface SessionEndedRecord {
  marker: "[session.ended]";
  value: SessionEnded;
}

/** The data of `session.expired`. */
export interface SessionExpired {
  /** When it was last used; absent if it expired in mid-chat. */
  lastActiveAt?: string;
  /** The stored session. */
  sessionId?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A chat is too old to go on. */
export interface SessionExpiredEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: SessionExpired;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "session.expired";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface SessionExpiredRecord {
  marker: "[session.expired]";
  value: SessionExpired;
}

/** The data of `session.paused`. */
export interface SessionPaused {
  /** Always `paused`. */
  reason?: EndReason;
  /** The stored session. */
  sessionId?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A chat was left, to be resumed. */
export interface SessionPausedEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: SessionPaused;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "session.paused";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface SessionPausedRecord {
  marker: "[session.paused]";
  value: SessionPaused;
}

/** The data of `session.resumed`. */
export interface SessionResumed {
  /** The spec's name. */
  agentName?: string;
  /** When the session began. */
  createdAt?: string;
  /** When it was last used. */
  previousLastActiveAt?: string;
  /** How it was left. */
  previousStatus?: SessionStatus;
  /** The stored session. */
  sessionId?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A chat was resumed. */
export interface SessionResumedEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: SessionResumed;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "session.resumed";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface SessionResumedRecord {
  marker: "[session.resumed]";
  value: SessionResumed;
}

/** The data of `session.started`. */
export interface SessionStarted {
  /** The spec's name, from Pi and opencode. */
  agentName?: string;
  /** The spec's model from Pi and opencode; its name alone from claude. */
  model?: string | ModelSpec;
  /** The conversation's id, from claude. */
  sdkSessionId?: string;
  /** The conversation's id, from codex. */
  threadId?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** An adapter's run begins. */
export interface SessionStartedEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: SessionStarted;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "session.started";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface SessionStartedRecord {
  marker: "[session.started]";
  value: SessionStarted;
}

/** The state of a stored session. */
export type SessionStatus = "active" | "paused" | "ended" | "failed" | "expired";

/** The data of `tool.call`. */
export interface ToolCall {
  /** The arguments. */
  args?: unknown;
  /** Pairs the call with its result. */
  callId: string;
  /** The tool. */
  toolName?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A tool call begins. Several can be open. */
export interface ToolCallEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: ToolCall;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "tool.call";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface ToolCallRecord {
  marker: "[tool.call]";
  value: ToolCall;
}

/** A reserved name. */
export interface ToolCompleted {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: unknown;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "tool.completed";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

/** A reserved name. */
export interface ToolFailed {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: unknown;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "tool.failed";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

/** The data of `tool.result`. It does not name the tool. */
export interface ToolResult {
  /** The call that this answers. */
  callId: string;
  /** Pi's whole result, or a string from the other adapters. */
  content?: string | pi.ToolResult;
  /** Whether it failed. opencode says `false` for a shell command that exits non-zero. */
  isError?: boolean;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** A tool call ends. From opencode, a result can repeat or lack its call. */
export interface ToolResultEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: ToolResult;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "tool.result";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

export interface ToolResultRecord {
  marker: "[tool.result]";
  value: ToolResult;
}

/** A reserved name. */
export interface ToolStarted {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: unknown;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "tool.started";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

/** The data of `warning`. */
export interface Warning {
  /** The binding that lacks a capability, from the host. */
  binding?: string;
  /** What the guardrail found, from claude. */
  detected?: Array<string>;
  /** What it is about. */
  kind?: WarningKind;
  /** The pod's log line that was no event, from the Kubernetes backend. */
  line?: string;
  /** The warning in words. */
  message?: string;
  /** What the guardrail did. claude leaves it out. */
  mode?: GuardMode;
  /** What the guardrail found, from the other adapters. */
  patterns?: Array<string>;
  /** The capability that is lacking, from the host. */
  requirement?: string;
  /** When it happened. Only a `TextLine` has it here. */
  ts?: string;
}

/** Something is amiss. It never changes the outcome. */
export interface WarningEvent {
  /** `agent-controller.dev/events/v1alpha1`, when tracing is on. */
  apiVersion?: string;
  /** The payload. */
  data: Warning;
  /** The adapter's own id for its run. It can change within a stream, and can be empty. */
  sessionId?: string;
  /** The W3C trace context of the run, when tracing is on. */
  traceparent?: string;
  /** When it happened. Times need not rise. */
  ts?: string;
  type: "warning";
  /** The protocol's version. The host rejects anything but 1. */
  v?: number;
}

/** What a warning is about. */
export type WarningKind = "hallucinated_tool_call" | "unmet_runtime_requirement" | "pod_log_non_ndjson";

export interface WarningRecord {
  marker: "[warning]";
  value: Warning;
}
