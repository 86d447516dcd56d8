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
  | ErrorFrame;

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

/** A message is complete. */
export interface MessageEnd {
  /** The whole message. */
  message: pi.Message;
  type: "message_end";
}

/** A message of any role begins. */
export interface MessageStart {
  /** The message so far. */
  message: pi.Message;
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

/** The queues of waiting messages changed. */
export interface QueueUpdate {
  /** Messages for when the agent would otherwise stop. */
  followUp?: Array<string>;
  /** Messages for the next turn. */
  steering?: Array<string>;
  type: "queue_update";
}

/** A copy of the text delta just before it, or the whole output of `/bash`. */
export interface TextEvent {
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  text: string;
  type: "text";
}

/** A tool call ends. */
export interface ToolEnd {
  /** Whether it failed. */
  isError?: boolean;
  /** What the tool returned. */
  result?: pi.ToolResult;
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
  /** Pairs a call's events. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_start";
}

/** A running tool has more output. */
export interface ToolUpdate {
  /** The output so far, not an increment. */
  partialResult?: pi.ToolResult;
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
  /** The turn's tool results, again. */
  toolResults?: Array<pi.Message>;
  /** The turn's number. The bridge would copy it, but Pi does not send it. */
  turnIndex?: number;
  type: "turn_end";
}

/** One model call and its tool calls begin. */
export interface TurnStart {
  /** When the turn began. Pi does not send this either. */
  timestamp?: number;
  /** The turn's number. The bridge would copy it, but Pi does not send it. */
  turnIndex?: number;
  type: "turn_start";
}
