// Generated from the Rust declarations by tools/types.js. Do not edit.

/** A file in a tool's result. */
export interface Attachment {
  /** The file's name. */
  filename?: string;
  /** The part's own id. */
  id?: string;
  /** Shared by the parts of one model call. */
  messageID?: string;
  /** The media type. */
  mime?: string;
  /** The event's session, again. */
  sessionID?: string;
  /** Always `file`. */
  type?: PartKind;
  /** The content, as a `data:` URL. */
  url?: string;
}

/** The input tokens of one step that went through the cache. */
export interface CacheTokens {
  /** Those read from it. */
  read?: number;
  /** Those written to it. */
  write?: number;
}

/** Something failed. The run can still recover. */
export interface ErrorEvent {
  /** What went wrong. */
  error: Failure;
  /** The session. */
  sessionID?: string;
  /** When it was printed. */
  timestamp?: number;
  type: "error";
}

/** One line of stdout. */
export type Event =
  | StepStartEvent
  | Text
  | ReasoningEvent
  | ToolUseEvent
  | StepFinishEvent
  | ErrorEvent
  | Retry;

/** An error: `name` and `data` in version 1, `type` and `message` in version 2. */
export interface Failure {
  /** Its details. */
  data?: FailureData;
  /** The error in words, in version 2. */
  message?: string;
  /** The class of error. */
  name?: FailureName;
  /** The class of error in version 2, such as `provider.transport` or `aborted`. */
  type?: string;
}

/** The details of an error. Each class has only some of them. */
export interface FailureData {
  /** Whether it is of a kind that OpenCode retries. It can be true after the last attempt. */
  isRetryable?: boolean;
  /** The error in words. It can be JSON text. */
  message?: string;
  /** More on the request, such as its `url`. */
  metadata?: unknown;
  /** The provider whose credentials failed. */
  providerID?: string;
  /** Finds the error in the server's log. */
  ref?: string;
  /** The provider's body, unfiltered. */
  responseBody?: string;
  /** The provider's headers, unfiltered. */
  responseHeaders?: { [key: string]: string };
  /** How often the model was asked again for a structure. */
  retries?: number;
  /** The provider's HTTP status. */
  statusCode?: number;
}

/** The class of an error. OpenCode's own server can give others. */
export type FailureName = "APIError" | "ContextOverflowError" | "ContentFilterError" | "MessageAbortedError" | "UnknownError" | "ProviderAuthError" | "StructuredOutputError" | "MessageOutputLengthError" | (string & {});

/** Why the model stopped. */
export type FinishReason = "stop" | "tool-calls" | "length" | "content-filter" | "unknown" | "error" | "other";

/** What a part calls itself. The event's `type` already tells it. */
export type PartKind = "step-start" | "text" | "reasoning" | "tool" | "step-finish" | "file";

/** What the model thought ahead of its answer. */
export interface Reasoning {
  /** The part's own id. */
  id?: string;
  /** Shared by the parts of one model call. */
  messageID?: string;
  /** The provider's notes, such as a signature. */
  metadata?: unknown;
  /** The event's session, again. */
  sessionID?: string;
  /** The whole reasoning. */
  text: string;
  /** When it was written. */
  time?: Times;
  /** Always `reasoning`. */
  type?: PartKind;
}

/** A whole block of reasoning, with `--thinking`. */
export interface ReasoningEvent {
  /** What has happened. */
  part: Reasoning;
  /** The session. `--session` keeps it from one run to the next. */
  sessionID?: string;
  /** When it was printed, which can be seconds after it happened. */
  timestamp?: number;
  type: "reasoning";
}

/** A request will be tried again, in version 2. */
export interface Retry {
  /** Which attempt this is. */
  attempt: number;
  /** Why the last one failed. */
  error?: Failure;
  /** When the next attempt is due. */
  next?: number;
  /** The session. */
  sessionID?: string;
  /** When it was printed. */
  timestamp?: number;
  type: "retry";
}

/** The end of a model call and of its tools. */
export interface StepFinish {
  /** Their price by OpenCode's list, or 0 if it has none. */
  cost?: number;
  /** The part's own id. */
  id?: string;
  /** Shared by the parts of one model call. */
  messageID?: string;
  /** Why the model stopped. */
  reason?: FinishReason;
  /** The event's session, again. */
  sessionID?: string;
  /** A Git hash of the files after the step, inside a repository. */
  snapshot?: string;
  /** The tokens of this step alone, without its sub-agents'. */
  tokens?: Tokens;
  /** Always `step-finish`. */
  type?: PartKind;
}

/** A model call and all its tools have ended. More steps can follow, whatever the reason. */
export interface StepFinishEvent {
  /** What has happened. */
  part: StepFinish;
  /** The session. `--session` keeps it from one run to the next. */
  sessionID?: string;
  /** When it was printed, which can be seconds after it happened. */
  timestamp?: number;
  type: "step_finish";
}

/** The start of a model call. Starts and finishes do not balance. */
export interface StepStart {
  /** The part's own id. */
  id?: string;
  /** Shared by the parts of one model call. */
  messageID?: string;
  /** The event's session, again. */
  sessionID?: string;
  /** A Git hash of the files before the step, inside a repository. */
  snapshot?: string;
  /** Always `step-start`. */
  type?: PartKind;
}

/** The model has begun to answer. A second one with the same `messageID` is a retry. */
export interface StepStartEvent {
  /** What has happened. */
  part: StepStart;
  /** The session. `--session` keeps it from one run to the next. */
  sessionID?: string;
  /** When it was printed, which can be seconds after it happened. */
  timestamp?: number;
  type: "step_start";
}

/** A whole block of text. There are no deltas. */
export interface Text {
  /** What has happened. */
  part: TextPart;
  /** The session. `--session` keeps it from one run to the next. */
  sessionID?: string;
  /** When it was printed, which can be seconds after it happened. */
  timestamp?: number;
  type: "text";
}

/** Words of the model, or a prompt that OpenCode wrote to it. */
export interface TextPart {
  /** The part's own id. */
  id?: string;
  /** Whether the text is kept from the model. */
  ignored?: boolean;
  /** Shared by the parts of one model call. */
  messageID?: string;
  /** The provider's notes, or `{"compaction_continue": true}` in the prompt after a compaction. */
  metadata?: unknown;
  /** The event's session, again. */
  sessionID?: string;
  /** Whether this is OpenCode's prompt to the model, as after a compaction. */
  synthetic?: boolean;
  /** The whole text. A compaction's summary looks like any answer. */
  text: string;
  /** When it was written. */
  time?: Times;
  /** Always `text`. */
  type?: PartKind;
}

/** When a part began and ended. Parts are printed in the order of their ends. */
export interface Times {
  /** When a tool's output was dropped from the model's context. */
  compacted?: number;
  /** The end. */
  end?: number;
  /** The beginning. */
  start?: number;
}

/** The tokens of one step. They are all zero if the provider reported none. */
export interface Tokens {
  /** Input tokens that went through the cache. */
  cache?: CacheTokens;
  /** Input tokens, without cache reads and writes. */
  input?: number;
  /** Output tokens, without reasoning. Some releases left it in, which `total` then shows. */
  output?: number;
  /** Output tokens that were reasoning. */
  reasoning?: number;
  /** The sum of the other five counts. Absent if the provider reported none. */
  total?: number;
}

/** What a tool was given, and what came of it. */
export interface ToolState {
  /** Files that the model was shown, such as an image. */
  attachments?: Array<Attachment>;
  /** What the model was told, if the call failed. */
  error?: string;
  /** The arguments. */
  input?: unknown;
  /** The tool's own notes, such as `exit` from `bash`, or the sub-agent's `model` from `task`. */
  metadata?: unknown;
  /** What the model was told, if the call completed. */
  output?: string;
  /** How it ended. `completed` need not be a success. */
  status?: ToolStatus;
  /** When the tool ran. */
  time?: Times;
  /** A line for people. It can be empty. */
  title?: string;
}

/** How far a tool call has come. */
export type ToolStatus = "completed" | "error" | "pending" | "running";

/** A tool call together with its result. */
export interface ToolUse {
  /** The provider's id of the call. Version 2 has it in `id`. */
  callID?: string;
  /** The part's own id. In version 2, the call's. */
  id?: string;
  /** Shared by the parts of one model call. */
  messageID?: string;
  /** The provider's notes. */
  metadata?: unknown;
  /** The part's own id, in version 2. */
  partID?: string;
  /** The event's session, again. */
  sessionID?: string;
  /** The arguments and the result. */
  state: ToolState;
  /** The tool. `invalid` stands in for an unknown tool or for arguments that are not JSON. */
  tool?: string;
  /** Always `tool`. */
  type?: PartKind;
}

/** A tool call that has ended. Its start is never printed. */
export interface ToolUseEvent {
  /** What has happened. */
  part: ToolUse;
  /** The session. `--session` keeps it from one run to the next. */
  sessionID?: string;
  /** When it was printed, which can be seconds after it happened. */
  timestamp?: number;
  type: "tool_use";
}
