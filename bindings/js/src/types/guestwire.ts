// Generated from the Rust declarations by tools/types.js. Do not edit.

/** What changes the price of a model call, beside its model and its counts. */
export interface Billing {
  /** How many of the tokens written to the cache stay there for an hour. */
  cache_write_1h?: number;
  /** The region that the call was kept to, such as `us`. */
  region?: string;
  /** The tier, such as `fast`, `priority` or `flex`, unless it is the standard one. */
  tier?: string;
  /** How often the provider searched the web. */
  web_searches?: number;
}

/** In a saved session, the conversation goes back to an earlier point and on from there. What came between was still done and paid for. */
export interface Branch {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "branch";
}

/** What kind of thing went wrong with a run. */
export type Cause = "rate_limit" | "auth" | "quota" | "context_length" | "provider" | "refused" | "limit" | "timeout" | "cancelled" | "crash" | "cut_off" | "other";

/** What a host decided about a tool call that needed approval. */
export type Decision = "allow" | "allow_for_session" | "deny";

/** Something failed. The run can still succeed, as after a retry. */
export interface Error {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** What went wrong. */
  message: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "error";
}

/** One thing that a run does. */
export type Event =
  | RunStart
  | RunEnd
  | StepStart
  | StepEnd
  | Prompt
  | Text
  | Reasoning
  | ToolStart
  | ToolProgress
  | ToolEnd
  | ToolDuration
  | Log
  | Output
  | Retry
  | UsageEvent
  | InputRequest
  | InputAnswer
  | Branch
  | Warning
  | Error
  | UnknownRecord;

/** How a guest's process ended. */
export type Exit =
  | ExitCode
  | ExitSignal;

/** The guest exited. */
export interface ExitCode {
  /** Its exit code. */
  code: number;
}

/** A signal killed the guest. */
export interface ExitSignal {
  code?: never;
  /** The signal's number. */
  signal: number;
}

/** The host answered a question, or the question lapsed. */
export interface InputAnswer {
  /** The answer in the format's own form. Absent if the question was cancelled, or its time ran out. */
  answer?: unknown;
  /** The arguments that the call really runs with, if the host has changed them. */
  args?: unknown;
  /** The tool call that waited for it. */
  call?: string;
  /** For an approval, whether the call may run. */
  decision?: Decision;
  /** The question's id. */
  id: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "input_answer";
}

/** The guest asks its user a question. */
export interface InputRequest {
  /** The tool call that waits for the answer, such as one that needs approval. */
  call?: string;
  /** What an answer names. */
  id?: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The guest's word for the kind of question, such as `confirm` or `select`. */
  method?: string;
  /** The answers to choose from, if there is a list. */
  options?: Array<string>;
  /** The question. */
  prompt: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  /** How long the guest waits for the answer. */
  timeout_ms?: number;
  type: "input_request";
}

/** How serious a log record is. */
export type Level = "info" | "warning" | "error";

/** A record from the guest's logger, or a supervisor's hint. */
export interface Log {
  /** How serious the guest says it is. It never changes the outcome. */
  level?: Level;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The message; JSON text if the guest logged another value. */
  message: string;
  /** Data that goes with it. */
  payload?: unknown;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "log";
}

/** A warning or error, with its place. */
export interface Note {
  /** For a warning, what kind it is. Release 0.1.0 wrote none. */
  code?: WarningCode | null;
  /** The line that it comes from, if one does. */
  line?: number | null;
  /** What it says, cut to 4 KiB. */
  message: string;
}

/** How a run ended, and what it did. */
export interface Outcome {
  /** What kind of thing went wrong. `null` for a success. */
  cause?: Cause | null;
  /** How long it took: what the guest reports, or else the span of its records' times. */
  duration_ms?: number | null;
  /** The first 20 errors, those that a retry overcame included. */
  errors?: Array<Note>;
  /** What the tokens that `usage.cost` does not cover cost at list prices, in US dollars. */
  estimated_cost?: number | null;
  /** The whole entry, if it had a lone surrogate. */
  exact?: string;
  /** How the guest's process ended. Only the last run of a stream has this. */
  exit?: Exit | null;
  /** The file that it was read from, where several are read. */
  file?: string | null;
  /** The format of the stream that the run was first read from. */
  format?: string | null;
  /** The guest's id for the run or its session. */
  id?: string | null;
  /** The line that decided it, if one did. */
  line?: number | null;
  /** The model of its last model call, or else the one that it was set up with. */
  model?: string | null;
  /** The name of the workflow, flow or agent. */
  name?: string | null;
  /** Which prices gave its estimate and those of its events: the built-in table's date, or `your file`. */
  prices?: string | null;
  /** The folder that the agent worked in, if its log says. */
  project?: string | null;
  /** Why, in words. It can quote the guest, so it can hold terminal escapes. */
  reason?: string;
  /** What the run returned. */
  result?: unknown;
  /** What `result` is. */
  result_kind?: ResultKind | null;
  /** The pod, container or unit that wrote it, where the log names one. */
  source?: string | null;
  /** The earliest time that its records give. */
  started?: string | null;
  /** The verdict. */
  status: Status;
  /** The plain text on stderr. */
  stderr?: string;
  /** The plain text on stdout, or in a log that holds both pipes. */
  stdout?: string;
  /** Whether the host stopped the guest, even if that was after the run's ending. */
  stopped?: boolean;
  /** A Thyme task's new storage. */
  storage?: unknown;
  /** The last answer. */
  text?: string | null;
  /** How many tool calls began. `null` if the format does not report them. */
  tool_calls?: number | null;
  /** How many of them failed. */
  tool_errors?: number | null;
  /** The models that spent tokens which are in neither cost. `null` stands for an unnamed one. */
  unpriced_models?: Array<string | null>;
  /** The tokens of every model call, tool and compaction. */
  usage?: Usage;
  /** The first 20 warnings, and any about how the run ended. */
  warnings?: Array<Note>;
}

/** Plain output: a line of text with its newline, or a chunk from a command that the guest runs. */
export interface Output {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** Where it was written. */
  pipe?: Pipe;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** The text. It can hold terminal escapes. */
  text: string;
  /** When it happened, if that is known. */
  time?: string;
  type: "output";
}

/** One of a guest's two outputs. */
export type Pipe = "stdout" | "stderr";

/** What the agent was asked. */
export interface Prompt {
  /** The prompt's id, where another log can hold an unmarked copy of its run. */
  id?: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** The whole prompt. */
  text: string;
  /** When it happened, if that is known. */
  time?: string;
  type: "prompt";
}

/** More of the model's reasoning. Each piece comes once, as with `text`. */
export interface Reasoning {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The pieces of one message share this number. */
  message?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** The new piece. */
  text: string;
  /** When it happened, if that is known. */
  time?: string;
  type: "reasoning";
}

/** What a run's `result` is, since a workflow can return anything. */
export type ResultKind = "value" | "command" | "task";

/** The guest waits to try again after a failure. */
export interface Retry {
  /** Which retry this is, from 1. */
  attempt?: number;
  /** The wait. */
  delay_ms?: number;
  /** What went wrong. */
  error?: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** How many there can be. */
  max_attempts?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "retry";
}

/** A run is over. */
export interface RunEnd {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** How it ended. */
  outcome: Outcome;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "run_end";
}

/** A run begins, or the input begins inside one. */
export interface RunStart {
  /** The guest's id for the run or its session. */
  id?: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The model that the run is set up with. */
  model?: string;
  /** The name of the workflow, flow or agent. */
  name?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  /** The W3C trace context that the run belongs to. */
  traceparent?: string;
  type: "run_start";
}

/** The verdict on a run. */
export type Status = "succeeded" | "failed" | "cancelled" | "timed_out" | "incomplete";

/** A part of the run ends. Where only a later record shows that, it comes late, with its own time. */
export interface StepEnd {
  /** Why it failed. */
  error?: string;
  /** For a model call, why the model stopped, in the guest's own word, such as `toolUse`. */
  finish_reason?: string;
  /** Pairs it with its start. */
  id: number;
  /** As at its start. */
  kind: StepKind;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** As at its start. */
  name?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** How it ended. */
  status: StepStatus;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "step_end";
}

/** What kind of part of a run a step is. */
export type StepKind = "phase" | "turn" | "node" | "agent" | "model_call" | "compaction";

/** A part of the run begins. Steps nest, and a workflow's agents overlap. */
export interface StepStart {
  /** For a sub-agent, the tool call that started it, if the format says. */
  call?: string;
  /** Pairs it with its end. */
  id: number;
  /** What kind of part it is. */
  kind: StepKind;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** A name to show, which need not be unique. For a model call, the model if it is known. */
  name?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "step_start";
}

/** How a step ended. */
export type StepStatus = "succeeded" | "failed" | "unfinished";

/** More of the agent's reply. Each piece comes once, and no character is split between two. */
export interface Text {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The pieces of one message share this number. Without it, a prompt, a tool call or a step ends the message. */
  message?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** The new piece. */
  text: string;
  /** When it happened, if that is known. */
  time?: string;
  type: "text";
}

/** How long a tool call ran, where the format says so only after the call's end, in the same step. */
export interface ToolDuration {
  /** How long it ran. */
  duration_ms: number;
  /** The call. */
  id: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "tool_duration";
}

/** A tool call ends. Its start is missing if the input began after it. */
export interface ToolEnd {
  /** How long it ran, if the format says. It is truer than the times of its start and end. */
  duration_ms?: number;
  /** The call. */
  id: string;
  /** Whether it failed. */
  is_error?: boolean;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The tool, if the format repeats it here. */
  name?: string;
  /** The text of its result, if the format has that. */
  output?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "tool_end";
}

/** A running tool has more output. */
export interface ToolProgress {
  /** The call. */
  id: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** All its output so far, not an increment. */
  output: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "tool_progress";
}

/** A tool call begins. Calls can overlap, and one that was cut off has no end. */
export interface ToolStart {
  /** The arguments. */
  args?: unknown;
  /** Pairs a call's events. No other open call has it, but a later call can. */
  id: string;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The tool. */
  name: string;
  /** The call that made this one. */
  parent?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "tool_start";
}

/** The guest wrote a record that has no type, such as a private event. */
export interface UnknownRecord {
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The marker ahead of its JSON, if it has one. */
  marker?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** Its `type`, if it has one. */
  tag?: string;
  /** When it happened, if that is known. */
  time?: string;
  type: "unknown_record";
  /** The whole record. */
  value: unknown;
}

/** Tokens and their price. What is not reported is never 0: an event leaves it out, and an entry has `null`. */
export interface Usage {
  /** Input tokens read from the cache. */
  cache_read?: number | null;
  /** Input tokens written to the cache. */
  cache_write?: number | null;
  /** The price, as the guest reckons it. */
  cost?: number | null;
  /** Input tokens, without the cached ones. */
  input?: number | null;
  /** Output tokens, reasoning included. */
  output?: number | null;
}

/** Tokens were spent. Each model call is counted once. */
export interface UsageEvent {
  /** What changes the price of the whole call so far. */
  billing?: Billing;
  /** What these tokens cost at list prices, if `usage` has no cost. A later event of the run that is no call and has a cost takes the place of such estimates. */
  estimated_cost?: number;
  /** The provider's id for the call, or else a hash of its time and counts. If a call's tokens come in parts, each has this id. */
  id?: string;
  /** What is needed, beside `id`, to count these tokens once over many logs. */
  identity?: UsageIdentity;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** The model. */
  model?: string;
  /** The model's provider. */
  provider?: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** When it happened, if that is known. */
  time?: string;
  type: "usage";
  /** The tokens of this call alone. */
  usage: Usage;
}

/** What tells these tokens from all others, together with the event's `id`. It is the same in every log that holds them, so that a total can count them once. */
export interface UsageIdentity {
  /** What the tokens are. */
  kind: UsageKind;
  /** Which of the session's logs this is: `stream`, `saved`, or `saved/` and a sub-agent's id. */
  log: string;
  /** An id that the call keeps where a fork copies it into another session. */
  original?: string;
  /** The session within which `id` is unique, if the log names it. */
  session?: string;
  /** All tokens under this `id` so far, this event's included. Of several copies, the largest counts. */
  total: Usage;
}

/** What the tokens of a usage event are. */
export type UsageKind = "call" | "rest" | "total" | "inherited";

/** Something is amiss, such as a line that could not be read. */
export interface Warning {
  /** What kind of thing it is. Release 0.1.0 wrote none. */
  code?: WarningCode;
  /** The line of the log that it comes from. 0 before any line. */
  line?: number;
  /** What it is. */
  message: string;
  /** The run that it belongs to. Absent outside a run. A guest that writes no `seq` needs it only if its runs overlap. */
  run?: number;
  /** Its place in the stream, from 0. The same bytes give the same numbers. */
  seq?: number;
  /** The step that it happens in. For a step's start or end, that step's parent. A step that starts with neither this nor `seq` holds all that follows until its end. */
  step?: number;
  /** For sub-agents that are missing, the id of each one's session, or of the call that started it. */
  sub_agents?: Array<string>;
  /** When it happened, if that is known. */
  time?: string;
  type: "warning";
}

/** What kind of thing a warning is about. */
export type WarningCode = "unreadable" | "start_missing" | "other_format" | "tokens_missing" | "calls_missing" | "sub_agent_missing" | "compaction_missing" | "includes_past" | "counts_disagree" | "answer_in_doubt" | "ending_in_doubt" | "permission_denied" | "guest" | "process" | "no_price" | "no_prompt" | "other";
