// Generated from the Rust declarations by tools/types.js. Do not edit.

/** One line of stdout. */
export type Event =
  | Init
  | Message
  | ToolUse
  | ToolResult
  | Problem
  | RunResult;

/** Why a run or a tool call failed. */
export interface Failure {
  /** The error in words. */
  message?: string;
  /** The class of error. */
  type?: FailureKind;
}

/** The class of a run's error. Tools have their own, such as `file_not_found`, which can end a run too. */
export type FailureKind = "Error" | "FatalTurnLimitedError" | "FatalCancellationError" | "FatalAuthenticationError" | "FatalInputError" | "FatalConfigError" | "FatalToolExecutionError" | (string & {});

/** A run begins. */
export interface Init {
  /** The model that is configured. The result names those that were used. */
  model?: string;
  /** The session. */
  session_id?: string;
  /** When it was printed. */
  timestamp?: string;
  type: "init";
}

/** The prompt, or a piece of the model's text. */
export interface Message {
  /** The text. A piece can start or end inside a surrogate pair, and is never repeated. */
  content: string;
  /** True in every piece of a reply. */
  delta?: boolean;
  /** Who speaks. */
  role: Role;
  /** When it was printed. */
  timestamp?: string;
  type: "message";
}

/** One model's share of the tokens. */
export interface ModelStats {
  /** Input tokens read from the cache. */
  cached?: number;
  /** Input tokens, without the cached ones. */
  input?: number;
  /** Input tokens, with the cached ones. */
  input_tokens?: number;
  /** Output tokens, without thinking. */
  output_tokens?: number;
  /** All tokens. Thinking is counted only here. */
  total_tokens?: number;
}

/** Something is amiss. It is no ending, but it can explain the `result` that follows. */
export interface Problem {
  /** The problem in words. */
  message?: string;
  /** How grave Gemini takes it to be. */
  severity: Severity;
  /** When it was printed. */
  timestamp?: string;
  type: "error";
}

/** Who speaks in a message. */
export type Role = "user" | "assistant";

/** The run ends. */
export interface RunResult {
  /** Why it failed. After empty replies, only the `error` record ahead says so. */
  error?: Failure;
  /** The only usage in the stream. */
  stats?: Stats;
  /** Gemini's verdict. It is `success` also after a loop, a safety stop or the token limit. */
  status: Status;
  /** When it was printed. */
  timestamp?: string;
  type: "result";
}

/** How grave a problem is. */
export type Severity = "warning" | "error";

/** What the whole process used, without the model calls that it broke off. */
export interface Stats {
  /** Input tokens read from the cache. */
  cached?: number;
  /** How long the run took. It is 0 if the result has an `error`. */
  duration_ms?: number;
  /** Input tokens, without the cached ones. */
  input?: number;
  /** Input tokens, with the cached ones. */
  input_tokens?: number;
  /** The same tokens again, by the model's name. */
  models?: { [key: string]: ModelStats };
  /** Output tokens, without thinking. */
  output_tokens?: number;
  /** How many tools were called. */
  tool_calls?: number;
  /** All tokens. Thinking is counted only here. */
  total_tokens?: number;
}

/** How a run or a tool call ended. */
export type Status = "success" | "error";

/** A tool call ends. */
export interface ToolResult {
  /** Why it failed. */
  error?: Failure;
  /** What a person would be shown, not what the model got. It can be empty or absent. */
  output?: string;
  /** How it ended. A shell command that exits non-zero is a `success`. */
  status?: Status;
  /** When it was printed. */
  timestamp?: string;
  /** The call that this answers. */
  tool_id: string;
  type: "tool_result";
}

/** A tool call begins. All the calls of a step come ahead of its results. */
export interface ToolUse {
  /** The arguments. */
  parameters?: unknown;
  /** When it was printed. */
  timestamp?: string;
  /** Pairs the call with its result. */
  tool_id: string;
  /** The tool, which need not exist. */
  tool_name?: string;
  type: "tool_use";
}
