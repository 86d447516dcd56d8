// Generated from the Rust declarations by tools/types.js. Do not edit.

/** How far a tool call has come. */
export type CallStatus = "validating" | "scheduled" | "awaiting_approval" | "executing" | "success" | "error" | "cancelled";

/** Whose chat a file holds. */
export type ChatKind = "main" | "subagent";

/** An element of a document's `messages`. It converts into the `Entry` that it would be as a line. */
export type ChatMessage =
  | UserMessage
  | Reply
  | Info
  | Warning
  | SessionProblem;

/** One record of a saved chat. */
export type Entry =
  | UserMessage
  | Reply
  | Info
  | Warning
  | SessionProblem
  | Header
  | Update
  | Patch
  | Rewind;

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

/** What the model is told of a call. */
export interface FunctionResponse {
  /** The call's id. */
  id?: string;
  /** The tool. */
  name?: string;
  /** The result. */
  response?: ToolOutput;
}

/** The first line, or a whole chat as one document. */
export interface Header {
  /** The folders that were added to the workspace. */
  directories?: Array<string>;
  /** Whose chat it is. */
  kind?: ChatKind;
  /** When it last changed. */
  lastUpdated?: string;
  /** Notes for the extraction of memories. */
  memoryScratchpad?: unknown;
  /** Every message, in a chat that is one document. */
  messages?: Array<ChatMessage>;
  /** A hash of the project's folder. */
  projectHash: string;
  /** The session, as `init` names it on stdout. */
  sessionId: string;
  /** When the chat began. */
  startTime?: string;
  /** A title that a model wrote. */
  summary?: string;
  type?: never;
}

/** A notice, such as that the request was cancelled. */
export interface Info {
  /** The words. */
  content: string | Array<Part>;
  /** The message's id. */
  id: string;
  /** When it was saved. */
  timestamp?: string;
  type: "info";
}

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

/** A part of a message, as in the Gemini API. Its other keys, such as `inlineData`, are free-form. */
export interface Part {
  /** A call, in a reply that the CLI copied. */
  functionCall?: unknown;
  /** What a tool gave. */
  functionResponse?: FunctionResponse;
  /** Text. */
  text?: string;
  /** Whether the text is thinking. */
  thought?: boolean;
}

/** Earlier messages are edited, removed or put in another order. */
export interface Patch {
  /** Any of `updates`, `removeIds` and `orderIds`. */
  "$patch": unknown;
  "$set"?: never;
  projectHash?: never;
  type?: never;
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

/** A reply of the model, with the calls that it asked for. */
export interface Reply {
  /** Its text. A reply that the CLI made up or copied has parts instead. */
  content?: string | Array<Part>;
  /** The message's id, which is the same each time that it is written. */
  id: string;
  /** The model. */
  model?: string;
  /** Summaries of its thinking. */
  thoughts?: Array<Thought>;
  /** When it was first saved. */
  timestamp?: string;
  /** What the call used. It can be `null` until the message is written again. */
  tokens?: Tokens | null;
  /** The calls that it asked for, which are added after it is first written. */
  toolCalls?: Array<ToolCall>;
  type: "gemini";
}

/** A message and all after it leave the conversation. */
export interface Rewind {
  "$patch"?: never;
  /** The first message that is dropped. */
  "$rewindTo": string;
  "$set"?: never;
  projectHash?: never;
  type?: never;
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

/** An error that the user was shown. */
export interface SessionProblem {
  /** The words. */
  content: string | Array<Part>;
  /** The message's id. */
  id: string;
  /** When it was saved. */
  timestamp?: string;
  type: "error";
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

/** A summary of some thinking. */
export interface Thought {
  /** Its text. */
  description?: string;
  /** Its heading. */
  subject?: string;
  /** When it came. */
  timestamp?: string;
}

/** The tokens of one model call. */
export interface Tokens {
  /** Input tokens read from the cache. */
  cached?: number;
  /** Input tokens, with the cached ones. */
  input?: number;
  /** Output tokens, without thinking. */
  output?: number;
  /** Tokens of thinking. */
  thoughts?: number;
  /** Input tokens that the provider's own tools added. */
  tool?: number;
  /** All tokens. */
  total?: number;
}

/** A tool call, as far as it has come. */
export interface ToolCall {
  /** The session of the sub-agent that it started. */
  agentId?: string;
  /** The arguments. */
  args?: unknown;
  /** The call in words, or else the tool's description. */
  description?: string;
  /** The tool's name for people. */
  displayName?: string;
  /** The call's id. */
  id: string;
  /** The tool. */
  name?: string;
  /** Whether `result_display` is Markdown. */
  renderOutputAsMarkdown?: boolean;
  /** What the model is sent back. */
  result?: string | Array<Part> | null;
  /** The result as the user saw it: text, or an object such as a diff. */
  resultDisplay?: unknown;
  /** How far it has come. A shell command that exits non-zero is a `success`. */
  status?: CallStatus;
  /** When it reached that status. */
  timestamp?: string;
}

/** A tool's result. A tool can add keys of its own. */
export interface ToolOutput {
  /** Why it failed or was cancelled. */
  error?: string;
  /** What it gave. */
  output?: string;
}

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

/** New values for fields of the header. */
export interface Update {
  /** The new values. `messages` among them restates the history that the model is sent. */
  "$set": UpdatedFields;
  projectHash?: never;
  type?: never;
}

/** The fields of the header that change. */
export interface UpdatedFields {
  /** The folders that were added to the workspace. */
  directories?: Array<string>;
  /** When the chat last changed. */
  lastUpdated?: string;
  /** Notes for the extraction of memories. */
  memoryScratchpad?: unknown;
  /** Copies of earlier messages, and summaries of them. None is new work. */
  messages?: Array<unknown>;
  /** The session, written again when it is resumed. */
  sessionId?: string;
  /** A title that a model wrote. */
  summary?: string;
}

/** A prompt, the results of tools, or context that the CLI adds. */
export interface UserMessage {
  /** What is sent, with commands and `@` files expanded. */
  content: string | Array<Part>;
  /** What the user typed, if that differs. */
  displayContent?: string | Array<Part>;
  /** The message's id. */
  id: string;
  /** When it was first saved. */
  timestamp?: string;
  type: "user";
}

/** A warning that the user was shown. */
export interface Warning {
  /** The words. */
  content: string | Array<Part>;
  /** The message's id. */
  id: string;
  /** When it was saved. */
  timestamp?: string;
  type: "warning";
}
