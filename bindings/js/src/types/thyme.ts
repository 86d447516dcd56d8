// Generated from the Rust declarations by tools/types.js. Do not edit.

/** One call to a contract. */
export interface Call {
  /** The call data: `0x` and hex digits, perhaps none. */
  data: string;
  /** The address: `0x` and 40 hex digits, in any case. */
  to: string;
}

/** A function that a task can define beside `run`. */
export type Hook = "onSuccess" | "onSkip" | "onError" | "onFail";

/** A line from a task's logger. */
export interface Log {
  /** The message. The logger does not check it, so any other value stays untyped. */
  message?: string;
  /** When it was written. The stand-alone logger leaves it out. */
  timestamp?: number;
  /** How serious it is. */
  type?: LogLevel;
}

/** How serious a log line is. */
export type LogLevel = "info" | "warn" | "error";

/** A record, with the marker that tells its type. */
export type MarkedRecord =
  | ThymeCallbacksRecord
  | ThymeLogRecord
  | ThymeResultRecord
  | ThymeStorageRecord
  | ThymeStatsRecord;

/** What a local run used. */
export interface Stats {
  /** Milliseconds. */
  executionTime?: number;
  /** Bytes of heap growth. The first runners could report less than 0. */
  memoryUsed?: number;
  /** Requests to the RPC endpoint. */
  rpcRequestCount?: number;
}

/** What a task returned. No wrapper checks it, so call `validate` before you act on it. */
export interface TaskResult {
  /** The calls. */
  calls?: Array<Call>;
  /** Whether there are calls to send. */
  canExec: boolean;
  /** Why the task skips. */
  message?: string;
}

export interface ThymeCallbacksRecord {
  marker: "__THYME_CALLBACKS__";
  value: Array<Hook>;
}

export interface ThymeLogRecord {
  marker: "__THYME_LOG__";
  value: Log;
}

export interface ThymeResultRecord {
  marker: "__THYME_RESULT__";
  value: TaskResult;
}

export interface ThymeStatsRecord {
  marker: "__THYME_STATS__";
  value: Stats;
}

export interface ThymeStorageRecord {
  marker: "__THYME_STORAGE__";
  value: { [key: string]: unknown };
}
