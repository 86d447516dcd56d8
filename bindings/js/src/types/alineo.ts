// Generated from the Rust declarations by tools/types.js. Do not edit.
import type * as pi from "./pi.js";

/** A run ends, and `[DONE]` follows. Pi may still retry, unseen. */
export interface AgentEnd {
  /** Every message of this run, again. */
  messages?: Array<pi.Message>;
  type: "agent_end";
}

/** A run begins. */
export interface AgentStart {
  type: "agent_start";
}

/** Retrying is over. */
export interface AutoRetryEnd {
  /** How many retries there were. */
  attempt?: number;
  /** The last error, if Pi gave up. */
  finalError?: string;
  /** Whether the last try worked. */
  success?: boolean;
  type: "auto_retry_end";
}

/** Pi waits to retry. Only the next prompt's stream can show it. */
export interface AutoRetryStart {
  /** Which retry this is, from 1. */
  attempt?: number;
  /** The wait before it. */
  delayMs?: number;
  /** What went wrong. */
  errorMessage?: string;
  /** How many there can be. */
  maxAttempts?: number;
  type: "auto_retry_start";
}

/** A harness begins to summarise the conversation, or has done so. */
export interface Compaction {
  /** At the end, whether it was aborted. */
  aborted?: boolean;
  /** Which of the two. */
  phase: Phase;
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  /** What set it off, in the harness's own word. */
  reason?: string;
  type: "compaction";
  /** At the end, whether the model is asked again. */
  willRetry?: boolean;
}

/** Compaction ends. */
export interface CompactionEnd {
  /** Whether it was aborted. */
  aborted?: boolean;
  /** What set it off. */
  reason?: pi.CompactionReason;
  /** The summary; `null` after a failure or abort. */
  result?: pi.CompactionResult | null;
  type: "compaction_end";
  /** Whether a new run follows. */
  willRetry?: boolean;
}

/** Pi begins to summarise the conversation. */
export interface CompactionStart {
  /** What set it off. */
  reason?: pi.CompactionReason;
  type: "compaction_start";
}

/** The answer to a permission request. */
export interface Decision {
  /** What the model is told of a rejection. */
  feedback?: string;
  /** Whether the tool may run. */
  kind: DecisionKind;
}

/** Whether a tool may run. */
export type DecisionKind = "once" | "always" | "reject";

/** A harness's run ends, and `[DONE]` follows. This decides the run. */
export interface Done {
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  /** How it went. */
  reason: DoneReason;
  type: "done";
}

/** How a harness's run went. */
export type DoneReason = "completed" | "aborted" | "error";

/** The prompt was refused, or Pi exited. It is the last frame, and no `[DONE]` follows. */
export interface ErrorFrame {
  /** `pi exited`, `pi restarted`, `bash timeout`, or Pi's reason for refusing the prompt. */
  error: string;
  type?: never;
}

/** One `data:` frame: an AgentEvent, or the error that ends a stream. */
export type Event =
  | AgentStart
  | AgentEnd
  | TurnStart
  | TurnEnd
  | MessageStart
  | MessageUpdate
  | MessageEnd
  | TextEvent
  | ToolStart
  | ToolUpdate
  | ToolEnd
  | ExtensionUi
  | AutoRetryStart
  | AutoRetryEnd
  | QueueUpdate
  | CompactionStart
  | CompactionEnd
  | ExtensionError
  | ErrorFrame
  | PermissionRequest
  | PermissionResolved
  | RunStart
  | Reasoning
  | Retry
  | Compaction
  | Queue
  | Vendor
  | HarnessError
  | Done;

/** An extension's hook threw. The run goes on, but alineo's own client takes it for the error frame. */
export interface ExtensionError {
  /** What it threw. */
  error?: string;
  /** The hook that threw. */
  event?: string;
  /** The extension's file. */
  extensionPath?: string;
  type: "extension_error";
}

/** An extension asked to show something. The bridge has already cancelled a dialog. */
export interface ExtensionUi {
  /** Whether the extension wanted an answer. */
  isDialog?: boolean;
  /** The request's method, which `params` repeats. */
  method?: string;
  /** Pi's request without its `type` and `id`. */
  params?: pi.BareRequest;
  /** Pi's id for a dialog. */
  requestId?: string;
  type: "extension_ui";
}

/** A harness failed, and `done` follows. */
export interface HarnessError {
  /** What went wrong. */
  message?: string;
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  type: "error";
}

/** A message is complete. */
export interface MessageEnd {
  /** The whole message. A harness has none. */
  message?: pi.Message;
  /** From a harness, the id to fork at; `null` if it has none. */
  messageId?: string | null;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  type: "message_end";
}

/** A message of any role begins. */
export interface MessageStart {
  /** The message so far. A harness has none. */
  message?: pi.Message;
  /** From a harness, the id to fork at; `null` if it has none. */
  messageId?: string | null;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  type: "message_start";
}

/** A piece of an assistant message. */
export interface MessageUpdate {
  /** What is new. */
  delta: pi.Delta;
  /** A snapshot, with Pi before 0.84.0. It can run ahead of the deltas. */
  message?: pi.Message;
  type: "message_update";
}

/** A tool call waits for the host's decision. */
export interface PermissionRequest {
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** What the answer names. */
  requestId: string;
  /** What it would act on, such as a command or a path. */
  target?: string;
  /** The question, for a person. */
  title?: string;
  /** The tool. */
  tool?: string;
  type: "permission_request";
}

/** A permission request has its answer. */
export interface PermissionResolved {
  /** The answer. */
  decision?: Decision;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** The request. */
  requestId: string;
  type: "permission_resolved";
}

/** Whether something begins or ends. */
export type Phase = "start" | "end";

/** A harness's queues of waiting messages changed. */
export interface Queue {
  /** Messages for when the agent would otherwise stop. */
  followUp?: Array<string>;
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  /** Messages for the next turn. */
  steering?: Array<string>;
  type: "queue";
}

/** The queues of waiting messages changed. */
export interface QueueUpdate {
  /** Messages for when the agent would otherwise stop. */
  followUp?: Array<string>;
  /** Messages for the next turn. */
  steering?: Array<string>;
  type: "queue_update";
}

/** More of the model's reasoning, from a harness. */
export interface Reasoning {
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type: "reasoning";
}

/** A harness waits to try again, or has stopped trying. */
export interface Retry {
  /** Which retry this is, from 1. */
  attempt?: number;
  /** The wait before it. */
  delayMs?: number;
  /** What went wrong. */
  error?: string;
  /** How many there can be. */
  maxAttempts?: number;
  /** Which of the two. */
  phase: Phase;
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  /** At the end, whether the last try worked. */
  success?: boolean;
  type: "retry";
}

/** A harness's run begins. */
export interface RunStart {
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  /** The harness's id for the conversation. */
  sessionRef?: string;
  type: "run_start";
}

/** A copy of Pi's text delta just before it, a harness's delta, or the whole output of `/bash`. */
export interface TextEvent {
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type: "text";
}

/** A tool call ends. */
export interface ToolEnd {
  /** Whether it failed. */
  isError?: boolean;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** What the tool returned: Pi's result, or from a harness a string or `null`. */
  result?: string | pi.ToolResult | null;
  /** Pairs a call's events. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_end";
}

/** A tool call begins. */
export interface ToolStart {
  /** The arguments. */
  args?: unknown;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** Pairs a call's events. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_start";
}

/** A running tool has more output. */
export interface ToolUpdate {
  /** The output so far, in whatever form a harness has it. */
  partial?: unknown;
  /** The output so far, not an increment. */
  partialResult?: pi.ToolResult;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** Pairs a call's events. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_update";
}

/** The turn's tool results are all in. */
export interface TurnEnd {
  /** The turn's assistant message, again. */
  message?: pi.Message;
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** The turn's tool results, again. */
  toolResults?: Array<pi.Message>;
  /** The turn's number, from a harness. Pi does not send it. */
  turnIndex?: number;
  type: "turn_end";
}

/** One model call and its tool calls begin. */
export interface TurnStart {
  /** From a harness, its own event that this one was made from. */
  raw?: unknown;
  /** When the turn began. Pi does not send it. */
  timestamp?: number;
  /** The turn's number, from a harness. Pi does not send it. */
  turnIndex?: number;
  type: "turn_start";
}

/** Something that only one harness has. */
export interface Vendor {
  /** Free-form. */
  data?: unknown;
  /** The harness. */
  harness?: string;
  /** Its name for the event. */
  name?: string;
  /** The harness's own event that this one was made from. */
  raw?: unknown;
  type: "vendor";
}
