// Generated from the Rust declarations by tools/types.js. Do not edit.

/** Stops the run. The response comes after the run's last event. */
export interface Abort {
  /** Echoed in the response. */
  id?: string | number;
  type: "abort";
}

/** Stops a `Bash` command. */
export interface AbortBash {
  /** Echoed in the response. */
  id?: string | number;
  type: "abort_bash";
}

/** The data of a response that carries none. */
export interface AbortBashData {
}

export interface AbortBashResponse {
  command: "abort_bash";
  /** The result. Many commands have none. */
  data?: AbortBashData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** The data of a response that carries none. */
export interface AbortData {
}

export interface AbortResponse {
  command: "abort";
  /** The result. Many commands have none. */
  data?: AbortData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Gives up a retry that is waiting. */
export interface AbortRetry {
  /** Echoed in the response. */
  id?: string | number;
  type: "abort_retry";
}

/** The data of a response that carries none. */
export interface AbortRetryData {
}

export interface AbortRetryResponse {
  command: "abort_retry";
  /** The result. Many commands have none. */
  data?: AbortRetryData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** A run ends. A retry or compaction can still follow. */
export interface AgentEnd {
  /** `false` if the prompt is not over. Reported of the fork oh-my-pi; Pi does not write it. */
  isTerminal?: boolean;
  /** Every message of this run, again. */
  messages?: Array<Message>;
  type: "agent_end";
  /** `true` if another run follows. Reported of the fork oh-my-pi; Pi does not write it. */
  willContinue?: boolean;
  /** Whether an automatic retry follows. It is `false` even if a retry after compaction does. */
  willRetry?: boolean;
}

/** The prompt is over, retries and compaction included. Since 0.80.4. */
export interface AgentSettled {
  /** Whether the prompt was aborted. Since 1.1.0. */
  aborted?: boolean;
  type: "agent_settled";
}

/** A run begins: a prompt, or another try at one. */
export interface AgentStart {
  type: "agent_start";
}

/** Answers an extension's dialog. */
export interface Answer {
  /** `true` if the user gave no answer. */
  cancelled?: boolean;
  /** The answer to `confirm`. */
  confirmed?: boolean;
  /** The request's id. */
  id: string;
  type: "extension_ui_response";
  /** The answer to `select`, `input` or `editor`. */
  value?: string;
}

/** The model's reply, or the record of a failed request. */
export interface AssistantMessage {
  /** The provider's API, an open set. */
  api?: string;
  /** Text, thinking and tool calls. It is empty after a failed request. */
  content?: Array<Block>;
  /** An object that identifies a deferred reply. */
  deferred?: unknown;
  /** Notes on trouble during the call. */
  diagnostics?: Array<Diagnostic>;
  /** How long the call took. */
  durationMs?: number;
  /** Whether the provider says that the model ended its turn. */
  endTurn?: boolean;
  /** What went wrong, with `error` or `aborted`. */
  errorMessage?: string;
  /** The model that was asked. */
  model?: string;
  /** The provider, an open set. */
  provider?: string;
  /** The provider's own word for the thinking level. */
  providerThinkingLevel?: string;
  /** The provider's own word for why it stopped. Since 0.83.0. */
  rawStopReason?: string;
  /** The provider's id for the reply. */
  responseId?: string;
  /** The model that answered, if it is another. */
  responseModel?: string;
  role: "assistant";
  /** Why the model stopped. It means nothing before `message_end`. */
  stopReason?: StopReason;
  /** The thinking level that was asked for. */
  thinkingLevel?: ThinkingLevel;
  /** When the call began. */
  timestamp?: number;
  /** The tokens of this call. */
  usage?: Usage;
}

/** What `Event::CompactionEnd` was called in 0.58. */
export interface AutoCompactionEnd {
  /** Whether it was aborted. */
  aborted?: boolean;
  /** Why it failed. */
  errorMessage?: string;
  /** What set it off. */
  reason?: CompactionReason;
  /** The summary; absent after a failure or abort. */
  result?: CompactionResult;
  type: "auto_compaction_end";
  /** Whether a new run follows. */
  willRetry?: boolean;
}

/** What `Event::CompactionStart` was called in 0.58. */
export interface AutoCompactionStart {
  /** What set it off. */
  reason?: CompactionReason;
  type: "auto_compaction_start";
}

/** Retrying is over: inside the run that succeeded, or after the last that failed. */
export interface AutoRetryEnd {
  /** How many retries there were. */
  attempt?: number;
  /** The last error, if it gave up. */
  finalError?: string;
  /** Whether the last try worked. */
  success?: boolean;
  type: "auto_retry_end";
}

/** Pi waits before it tries a failed run again. */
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

/** The models that can be used. */
export interface AvailableModels {
  /** One for each. */
  models: Array<Model>;
}

/** The thinking levels of the current model. */
export interface AvailableThinkingLevels {
  /** One for each. */
  levels: Array<ThinkingLevel>;
}

/** A request from an extension. */
export type BareRequest =
  | SelectSelect
  | ConfirmConfirm
  | InputInput
  | EditorEditor
  | NotifyNotify
  | SetStatusSetStatus
  | SetWidgetSetWidget
  | SetTitleSetTitle
  | SetEditorTextSetEditorText;

/** Runs a shell command. A non-zero exit is still a successful response. */
export interface Bash {
  /** The command line. */
  command: string;
  /** Whether to hide it from the model. */
  excludeFromContext?: boolean;
  /** Echoed in the response. */
  id?: string | number;
  type: "bash";
}

/** A shell command that the user ran. Only in responses and entries. */
export interface BashExecutionMessage {
  /** Whether it was aborted. */
  cancelled?: boolean;
  /** The command line. */
  command: string;
  /** Whether it is hidden from the model. */
  excludeFromContext?: boolean;
  /** Absent if it was cancelled. */
  exitCode?: number;
  /** Why the uncut output could not be saved. */
  fullOutputError?: string;
  /** The file that holds the uncut output. */
  fullOutputPath?: string;
  /** Its stdout and stderr together. */
  output?: string;
  role: "bashExecution";
  /** When it ended. */
  timestamp?: number;
  /** Whether `output` was cut. */
  truncated?: boolean;
}

/** Output of the RPC command `bash`. Since 0.82.0. */
export interface BashExecutionUpdate {
  /** A new chunk of output. */
  delta: string;
  /** The id of the `bash` command. */
  id?: string | number;
  type: "bash_execution_update";
}

export interface BashResponse {
  command: "bash";
  /** The result. Many commands have none. */
  data?: BashResult;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** How a `bash` command ended. */
export interface BashResult {
  /** Whether it was aborted. */
  cancelled?: boolean;
  /** Absent if it was cancelled. */
  exitCode?: number;
  /** Why the uncut output could not be saved. */
  fullOutputError?: string;
  /** The file that holds the uncut output. */
  fullOutputPath?: string;
  /** Its stdout and stderr together. */
  output?: string;
  /** Whether `output` was cut. */
  truncated?: boolean;
}

/** One part of a message or tool result. */
export type Block =
  | TextBlock
  | ThinkingBlock
  | ImageBlock
  | ToolCallBlock;

/** A summary of a branch that was left. */
export interface BranchSummaryEntry {
  /** Free-form. */
  details?: unknown;
  /** Whether an extension wrote the summary. */
  fromHook?: boolean;
  /** The entry at which the branch was left. */
  fromId?: string | null;
  /** Eight hex digits. */
  id?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** The text that stands for the branch. */
  summary?: string;
  /** When it was appended. */
  timestamp?: string;
  type: "branch_summary";
  /** What writing the summary cost. */
  usage?: Usage;
}

/** What stands for a branch that was left. Only in responses and entries. */
export interface BranchSummaryMessage {
  /** The entry at which the branch was left. */
  fromId?: string | null;
  role: "branchSummary";
  /** The text that stands for the branch. */
  summary: string;
  /** When it was made. */
  timestamp?: number;
}

/** Empties both queues. Since 0.84.4. */
export interface ClearQueue {
  /** Echoed in the response. */
  id?: string | number;
  type: "clear_queue";
}

export interface ClearQueueResponse {
  command: "clear_queue";
  /** The result. Many commands have none. */
  data?: ClearedQueues;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** What `clear_queue` removed. */
export interface ClearedQueues {
  /** Follow-up messages. */
  followUp?: Array<string>;
  /** Steering messages. */
  steering?: Array<string>;
}

export interface Clone {
  command: "clone";
  /** The result. Many commands have none. */
  data?: CloneSessionData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Copies the current branch into a new session. */
export interface CloneSession {
  /** Echoed in the response. */
  id?: string | number;
  type: "clone";
}

/** The data of a `clone` response. */
export interface CloneSessionData {
  /** Whether an extension called it off. */
  cancelled?: boolean;
}

/** One line of Pi's stdin in RPC mode. */
export type Command =
  | Prompt
  | Steer
  | FollowUp
  | Abort
  | AbortRetry
  | AbortBash
  | ClearQueue
  | GetState
  | GetMessages
  | GetLastAssistantText
  | GetSessionStats
  | GetCommands
  | GetAvailableModels
  | SetModel
  | CycleModel
  | SetThinkingLevel
  | CycleThinkingLevel
  | GetAvailableThinkingLevels
  | SetSteeringMode
  | SetFollowUpMode
  | SetAutoCompaction
  | SetAutoRetry
  | Compact
  | Bash
  | NewSession
  | SwitchSession
  | CloneSession
  | Fork
  | GetForkMessages
  | GetEntries
  | GetTree
  | SetSessionName
  | ExportHtml
  | Answer;

/** What kind of thing provides a slash command. */
export type CommandSource = "extension" | "prompt" | "skill";

/** Compacts the conversation now. */
export interface Compact {
  /** What the summary should attend to. */
  customInstructions?: string;
  /** Echoed in the response. */
  id?: string | number;
  type: "compact";
}

export interface CompactResponse {
  command: "compact";
  /** The result. Many commands have none. */
  data?: CompactionResult;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Compaction ends. When overflow recovery gives up, this comes with no start. */
export interface CompactionEnd {
  /** Whether it was aborted. */
  aborted?: boolean;
  /** Why it failed. */
  errorMessage?: string;
  /** What set it off. */
  reason?: CompactionReason;
  /** The summary; absent after a failure or abort. */
  result?: CompactionResult;
  type: "compaction_end";
  /** Whether a new run follows. */
  willRetry?: boolean;
}

/** A summary replaces older messages. */
export interface CompactionEntry {
  /** Free-form. */
  details?: unknown;
  /** The first entry that stays as it is. */
  firstKeptEntryId?: string;
  /** Whether an extension wrote the summary. */
  fromHook?: boolean;
  /** Eight hex digits. */
  id?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** The text that replaces the older messages. */
  summary?: string;
  /** A copy of the system message in force. */
  systemMessage?: Message;
  /** When it was appended. */
  timestamp?: string;
  /** The size of the context before. */
  tokensBefore?: number;
  type: "compaction";
  /** What writing the summary cost. */
  usage?: Usage;
}

/** What sets off a compaction. */
export type CompactionReason = "manual" | "threshold" | "overflow";

/** What a compaction produced. */
export interface CompactionResult {
  /** Free-form. Built-in compaction gives `readFiles` and `modifiedFiles`. */
  details?: unknown;
  /** A guess at its size after. */
  estimatedTokensAfter?: number;
  /** The first entry that stays as it is. */
  firstKeptEntryId?: string;
  /** The text that replaces the older messages. */
  summary?: string;
  /** The size of the context before. */
  tokensBefore?: number;
  /** What writing the summary cost. */
  usage?: Usage;
}

/** Pi begins to summarise the conversation. */
export interface CompactionStart {
  /** What set it off. */
  reason?: CompactionReason;
  type: "compaction_start";
}

/** What stands for compacted messages. Only in responses and entries. */
export interface CompactionSummaryMessage {
  role: "compactionSummary";
  /** The text that stands for the older messages. */
  summary: string;
  /** When it was made. */
  timestamp?: number;
  /** The size of the context before. */
  tokensBefore?: number;
}

/** A dialog: yes or no. Answer with `confirmed`. */
export interface Confirm {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  /** The question. */
  message?: string;
  method: "confirm";
  /** Milliseconds after which Pi goes on without an answer, and without an event. */
  timeout?: number;
  /** The heading. */
  title?: string;
  type: "extension_ui_request";
}

/** A dialog: yes or no. Answer with `confirmed`. */
export interface ConfirmConfirm {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  /** The question. */
  message?: string;
  method: "confirm";
  /** Milliseconds after which Pi goes on without an answer, and without an event. */
  timeout?: number;
  /** The heading. */
  title?: string;
}

/** A change to what the model sees of another entry. Since 0.87.0. */
export interface ContextEditEntry {
  /** Eight hex digits. */
  id?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** What the model sees instead; `null` hides the target. */
  replacement?: Replacement | null;
  /** The entry that is changed. */
  targetId: string;
  /** When it was appended. */
  timestamp?: string;
  type: "context_edit";
}

/** How full a model's context is. */
export interface ContextUsage {
  /** Tokens that fit. */
  contextWindow?: number;
  /** 100 is full; `null` right after compaction. */
  percent?: number | null;
  /** Tokens in use; `null` right after compaction. */
  tokens?: number | null;
}

/** The price of one model call. */
export interface Cost {
  /** Of cache reads. */
  cacheRead?: number;
  /** Of cache writes. */
  cacheWrite?: number;
  /** Of input tokens. */
  input?: number;
  /** Of output tokens. */
  output?: number;
  /** Of the whole call. */
  total?: number;
  /** Whether the provider named the total, rather than Pi's price list. */
  totalFromProvider?: boolean;
}

/** A model's prices for a million tokens, in calls whose input passes a threshold. */
export interface CostTier {
  /** Of cache reads. */
  cacheRead?: number;
  /** Of cache writes. */
  cacheWrite?: number;
  /** Of input. */
  input?: number;
  /** The threshold, in tokens. */
  inputTokensAbove?: number;
  /** Of output. */
  output?: number;
}

/** An extension's data, hidden from the model. */
export interface CustomEntry {
  /** The extension's name for this kind of entry. */
  customType: string;
  /** Free-form. */
  data?: unknown;
  /** Eight hex digits. */
  id?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** When it was appended. */
  timestamp?: string;
  type: "custom";
}

/** A message from an extension. */
export interface CustomMessage {
  /** What the model sees. */
  content?: string | Array<Block>;
  /** The extension's name for this kind of message. */
  customType?: string;
  /** Free-form data for the extension. */
  details?: unknown;
  /** Whether a user interface shows it. */
  display?: boolean;
  role: "custom";
  /** When it was sent. */
  timestamp?: number;
}

/** An extension's message to the model. */
export interface CustomMessageEntry {
  /** What the model sees. */
  content?: string | Array<Block>;
  /** The extension's name for this kind of message. */
  customType?: string;
  /** Free-form data for the extension. */
  details?: unknown;
  /** Whether a user interface shows it. */
  display?: boolean;
  /** Eight hex digits. */
  id?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** When it was appended. */
  timestamp?: string;
  type: "custom_message";
}

/** Moves to the next model. The data is `null` if there is no other. */
export interface CycleModel {
  /** Echoed in the response. */
  id?: string | number;
  type: "cycle_model";
}

export interface CycleModelResponse {
  command: "cycle_model";
  /** The result. Many commands have none. */
  data?: CycledModel | null;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Moves to the next thinking level. The data is `null` if the model has none. */
export interface CycleThinkingLevel {
  /** Echoed in the response. */
  id?: string | number;
  type: "cycle_thinking_level";
}

export interface CycleThinkingLevelResponse {
  command: "cycle_thinking_level";
  /** The result. Many commands have none. */
  data?: CycledThinkingLevel | null;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Where `cycle_model` arrived. */
export interface CycledModel {
  /** Whether the cycle is limited to a chosen set of models. */
  isScoped?: boolean;
  /** The new model. */
  model: Model;
  /** The thinking level that goes with it. */
  thinkingLevel?: ThinkingLevel;
}

/** Where `cycle_thinking_level` arrived. */
export interface CycledThinkingLevel {
  /** The new level. */
  level: ThinkingLevel;
}

/** One step of a streaming assistant message. */
export type Delta =
  | TextStart
  | TextDelta
  | TextEnd
  | ThinkingStart
  | ThinkingDelta
  | ThinkingEnd
  | ToolCallStart
  | ToolCallDelta
  | ToolCallEnd
  | StreamStart
  | StreamDone
  | StreamError;

/** A note on trouble during a model call. */
export interface Diagnostic {
  /** Anything else, free-form. */
  details?: unknown;
  /** The error, free-form. */
  error?: unknown;
  /** When it happened. */
  timestamp?: number;
  /** What kind of trouble. */
  type: string;
}

/** What became of a message. */
export type Disposition = "started" | "queued" | "handled";

/** A dialog: several lines of text. Answer with a value. */
export interface Editor {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "editor";
  /** The text to start from. */
  prefill?: string;
  /** The heading. */
  title?: string;
  type: "extension_ui_request";
}

/** A dialog: several lines of text. Answer with a value. */
export interface EditorEditor {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "editor";
  /** The text to start from. */
  prefill?: string;
  /** The heading. */
  title?: string;
}

/** A session's entries as a list. */
export interface Entries {
  /** In the order they were appended. */
  entries: Array<Entry>;
  /** The entry that the conversation ends at; `null` in an empty session. */
  leafId?: string | null;
}

/** One line of a session file. */
export type Entry =
  | SessionHeader
  | MessageEntry
  | ModelChangeEntry
  | ThinkingLevelChangeEntry
  | CompactionEntry
  | BranchSummaryEntry
  | CustomEntry
  | CustomMessageEntry
  | LabelEntry
  | SessionInfoEntry
  | ContextEditEntry
  | UsageEntry;

/** The session gained an entry. Only some kinds are announced. */
export interface EntryAppended {
  /** The entry, as in the session file. */
  entry: Entry;
  type: "entry_appended";
}

/** One line of Pi's stdout. */
export type Event =
  | SessionHeader
  | AgentStart
  | AgentEnd
  | AgentSettled
  | TurnStart
  | TurnEnd
  | MessageStart
  | MessageUpdate
  | MessageEnd
  | ToolExecutionStart
  | ToolExecutionUpdate
  | ToolExecutionEnd
  | QueueUpdate
  | CompactionStart
  | CompactionEnd
  | AutoCompactionStart
  | AutoCompactionEnd
  | AutoRetryStart
  | AutoRetryEnd
  | SummarizationRetryScheduled
  | SummarizationRetryAttemptStart
  | SummarizationRetryFinished
  | EntryAppended
  | SessionInfoChanged
  | ThinkingLevelChanged
  | BashExecutionUpdate
  | ExtensionError
  | Request
  | Response;

/** Writes the session to an HTML file. */
export interface ExportHtml {
  /** Echoed in the response. */
  id?: string | number;
  /** Where to. */
  outputPath?: string;
  type: "export_html";
}

export interface ExportHtmlResponse {
  command: "export_html";
  /** The result. Many commands have none. */
  data?: ExportedHtml;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** What `export_html` wrote. */
export interface ExportedHtml {
  /** The file. */
  path: string;
}

/** An extension's hook threw. The run goes on. */
export interface ExtensionError {
  /** What it threw. */
  error?: string;
  /** The hook that threw. */
  event?: string;
  /** The extension's file. */
  extensionPath?: string;
  type: "extension_error";
}

/** Queues a message for when the run would otherwise end. */
export interface FollowUp {
  /** Echoed in the response. */
  id?: string | number;
  /** Image blocks. */
  images?: Array<Block>;
  /** The text. */
  message: string;
  type: "follow_up";
}

/** The data of a `follow_up` response. Since 0.99.0. */
export interface FollowUpData {
  /** What became of the message. */
  disposition?: Disposition;
}

export interface FollowUpResponse {
  command: "follow_up";
  /** The result. Many commands have none. */
  data?: FollowUpData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Starts a new session from an earlier user message. */
export interface Fork {
  /** That message's entry. */
  entryId: string;
  /** Echoed in the response. */
  id?: string | number;
  type: "fork";
}

/** The data of a `fork` response. */
export interface ForkData {
  /** Whether an extension called it off. */
  cancelled?: boolean;
  /** The text of the message that was forked from. */
  text?: string;
}

/** A user message that a fork can start from. */
export interface ForkMessage {
  /** Its entry. */
  entryId: string;
  /** Its text. */
  text?: string;
}

/** The user messages that a fork can start from. */
export interface ForkMessages {
  /** Oldest first. */
  messages: Array<ForkMessage>;
}

export interface ForkResponse {
  command: "fork";
  /** The result. Many commands have none. */
  data?: ForkData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the models that can be used. */
export interface GetAvailableModels {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_available_models";
}

export interface GetAvailableModelsResponse {
  command: "get_available_models";
  /** The result. Many commands have none. */
  data?: AvailableModels;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the model's thinking levels. Since 0.81.0. */
export interface GetAvailableThinkingLevels {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_available_thinking_levels";
}

export interface GetAvailableThinkingLevelsResponse {
  command: "get_available_thinking_levels";
  /** The result. Many commands have none. */
  data?: AvailableThinkingLevels;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the slash commands. */
export interface GetCommands {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_commands";
}

export interface GetCommandsResponse {
  command: "get_commands";
  /** The result. Many commands have none. */
  data?: SlashCommands;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the session's entries. Since 0.80.3. */
export interface GetEntries {
  /** Echoed in the response. */
  id?: string | number;
  /** Only those after the entry with this id. */
  since?: string;
  type: "get_entries";
}

export interface GetEntriesResponse {
  command: "get_entries";
  /** The result. Many commands have none. */
  data?: Entries;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the messages that `Fork` can start from. */
export interface GetForkMessages {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_fork_messages";
}

export interface GetForkMessagesResponse {
  command: "get_fork_messages";
  /** The result. Many commands have none. */
  data?: ForkMessages;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the last answer. */
export interface GetLastAssistantText {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_last_assistant_text";
}

export interface GetLastAssistantTextResponse {
  command: "get_last_assistant_text";
  /** The result. Many commands have none. */
  data?: LastAssistantText;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the conversation. */
export interface GetMessages {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_messages";
}

export interface GetMessagesResponse {
  command: "get_messages";
  /** The result. Many commands have none. */
  data?: Messages;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for counts, tokens and cost. */
export interface GetSessionStats {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_session_stats";
}

export interface GetSessionStatsResponse {
  command: "get_session_stats";
  /** The result. Many commands have none. */
  data?: SessionStats;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the session's settings and state. */
export interface GetState {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_state";
}

export interface GetStateResponse {
  command: "get_state";
  /** The result. Many commands have none. */
  data?: State;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Asks for the session as a tree. Since 0.80.3. */
export interface GetTree {
  /** Echoed in the response. */
  id?: string | number;
  type: "get_tree";
}

export interface GetTreeResponse {
  command: "get_tree";
  /** The result. Many commands have none. */
  data?: SessionTree;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** What `Message::Custom` was called in session files of version 2. */
export interface HookMessage {
  /** What the model sees. */
  content?: string | Array<Block>;
  /** The extension's name for this kind of message. */
  customType?: string;
  /** Free-form data for the extension. */
  details?: unknown;
  /** Whether a user interface shows it. */
  display?: boolean;
  role: "hookMessage";
  /** When it was sent. */
  timestamp?: number;
}

/** An inline image. */
export interface ImageBlock {
  /** The image in base64. */
  data: string;
  /** Its media type. */
  mimeType?: string;
  type: "image";
}

/** A dialog: one line of text. Answer with a value. */
export interface Input {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "input";
  /** A hint for the empty field. */
  placeholder?: string;
  /** Milliseconds after which Pi goes on without an answer, and without an event. */
  timeout?: number;
  /** The question. */
  title?: string;
  type: "extension_ui_request";
}

/** A dialog: one line of text. Answer with a value. */
export interface InputInput {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "input";
  /** A hint for the empty field. */
  placeholder?: string;
  /** Milliseconds after which Pi goes on without an answer, and without an event. */
  timeout?: number;
  /** The question. */
  title?: string;
}

/** A bookmark on another entry. */
export interface LabelEntry {
  /** Eight hex digits. */
  id?: string;
  /** The label; absent to remove it. */
  label?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** The entry that is labelled. */
  targetId: string;
  /** When it was appended. */
  timestamp?: string;
  type: "label";
}

/** The last answer. */
export interface LastAssistantText {
  /** Absent if there is none, although Pi's own types say `null`. */
  text?: string | null;
}

/** One message. Hosts can add roles of their own. */
export type Message =
  | SystemMessage
  | UserMessage
  | AssistantMessage
  | ToolResultMessage
  | CustomMessage
  | HookMessage
  | BashExecutionMessage
  | CompactionSummaryMessage
  | BranchSummaryMessage;

/** A message is complete. Count its usage here: `turn_end` and `agent_end` repeat it. */
export interface MessageEnd {
  /** The whole message. */
  message: Message;
  type: "message_end";
}

/** A message, failed ones included. */
export interface MessageEntry {
  /** Eight hex digits. */
  id?: string;
  /** The message. */
  message: Message;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** When it was appended. */
  timestamp?: string;
  type: "message";
}

/** A message of any role begins. Messages never overlap. */
export interface MessageStart {
  /** The message so far. */
  message: Message;
  type: "message_start";
}

/** A piece of an assistant message. */
export interface MessageUpdate {
  /** What is new. */
  assistantMessageEvent: Delta;
  /** A snapshot, before 0.84.0. It can run ahead of the deltas, so never add a delta to it. */
  message?: Message;
  type: "message_update";
  /** The message's usage so far. Since 0.84.2. */
  usage?: Usage;
}

/** The conversation. */
export interface Messages {
  /** Oldest first. */
  messages: Array<Message>;
}

/** A kind of input. */
export type Modality = "text" | "image";

/** A model that Pi can call. */
export interface Model {
  /** The API that it speaks, an open set. */
  api?: string;
  /** Where requests go. */
  baseUrl?: string;
  /** Provider-specific switches. */
  compat?: unknown;
  /** Tokens that fit in its context. */
  contextWindow?: number;
  /** Its prices. */
  cost?: ModelCost;
  /** HTTP headers for its requests. */
  headers?: { [key: string]: string };
  /** The provider's id for it. */
  id: string;
  /** What it takes as input. */
  input?: Array<Modality>;
  /** Provider-specific limits on input. */
  inputLimits?: unknown;
  /** A short tag to show beside it. */
  label?: string;
  /** The most tokens in one reply. */
  maxTokens?: number;
  /** A name to show. */
  name?: string;
  /** Provider-specific cache settings. */
  promptCache?: unknown;
  /** Its provider, an open set. */
  provider?: string;
  /** Its place in a list of models. */
  rank?: number;
  /** Whether it can think. */
  reasoning?: boolean;
  /** Sampling parameters, passed to the provider. */
  samplingParams?: unknown;
  /** Sampling parameters for each thinking level. */
  samplingParamsByThinkingLevel?: unknown;
  /** The provider's word for each of Pi's thinking levels; `null` where it has none. */
  thinkingLevelMap?: { [key: string]: string | null };
  /** What kind of model it is. */
  type?: string;
}

/** Later calls go to another model. */
export interface ModelChangeEntry {
  /** Eight hex digits. */
  id?: string;
  /** The new model. */
  modelId: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** The new provider. */
  provider?: string;
  /** When it was appended. */
  timestamp?: string;
  type: "model_change";
}

/** A model's prices for a million tokens. */
export interface ModelCost {
  /** Of cache reads. */
  cacheRead?: number;
  /** Of cache writes. */
  cacheWrite?: number;
  /** Of input. */
  input?: number;
  /** Of output. */
  output?: number;
  /** Other prices for calls with much input. */
  tiers?: Array<CostTier>;
}

/** One call that a tool made. */
export interface NestedCall {
  /** The arguments, unless they were left out. */
  arguments?: unknown;
  /** The size of arguments that were left out. */
  argumentsBytes?: number;
  /** How long it ran. */
  durationMs?: number;
  /** Why it failed. */
  error?: string;
  /** The parent's id, a slash and a number. */
  id: string;
  /** The tool. */
  name?: string;
  /** How it ended. */
  status?: NestedCallStatus;
}

/** How a nested call ended. */
export type NestedCallStatus = "ok" | "error" | "unfinished";

/** The calls that a tool made itself. They have no result message of their own. */
export interface NestedCalls {
  /** In call order. */
  calls: Array<NestedCall>;
  /** Whether the list holds everything. */
  complete?: boolean;
}

/** Starts an empty session. */
export interface NewSession {
  /** Echoed in the response. */
  id?: string | number;
  /** The file of a session to name as its parent. */
  parentSession?: string;
  type: "new_session";
}

/** The data of a `new_session` response. */
export interface NewSessionData {
  /** Whether an extension called it off. */
  cancelled?: boolean;
}

export interface NewSessionResponse {
  command: "new_session";
  /** The result. Many commands have none. */
  data?: NewSessionData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** One entry of a tree. */
export interface Node {
  /** The entries that follow this one. */
  children: Array<Node>;
  /** The entry. */
  entry: Entry;
  /** The entry's bookmark. */
  label?: string;
  /** When the bookmark was set. */
  labelTimestamp?: string;
}

/** Show a message. */
export interface Notify {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  /** What to show. */
  message: string;
  method: "notify";
  /** How serious it is. */
  notifyType?: NotifyType;
  type: "extension_ui_request";
}

/** Show a message. */
export interface NotifyNotify {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  /** What to show. */
  message: string;
  method: "notify";
  /** How serious it is. */
  notifyType?: NotifyType;
}

/** How serious a notification is. */
export type NotifyType = "info" | "warning" | "error";

/** Answers a line that was not JSON. It has no id. */
export interface Parse {
  command: "parse";
  /** The result. Many commands have none. */
  data?: ParseData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** The data of a response that carries none. */
export interface ParseData {
}

/** Starts a run. It is refused if Pi is busy and no streaming behaviour is given. */
export interface Prompt {
  /** Echoed in the response. */
  id?: string | number;
  /** Image blocks. */
  images?: Array<Block>;
  /** The prompt, or a slash command. */
  message: string;
  /** What to do with it if a run is under way. */
  streamingBehavior?: StreamingBehavior;
  type: "prompt";
}

/** The data of a `prompt` response. Since 0.99.0. */
export interface PromptData {
  /** What became of the message. */
  disposition?: Disposition;
}

export interface PromptResponse {
  command: "prompt";
  /** The result. Many commands have none. */
  data?: PromptData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** How the messages of a queue are delivered. */
export type QueueMode = "all" | "one-at-a-time";

/** The queues of waiting messages changed. */
export interface QueueUpdate {
  /** Messages for when the agent would otherwise stop. */
  followUp?: Array<string>;
  /** Messages for the next turn. */
  steering?: Array<string>;
  type: "queue_update";
}

/** What the model sees in place of an entry. */
export interface Replacement {
  /** The new content. */
  content: string | Array<Block>;
}

/** An extension asks the host to show something. */
export type Request =
  | Select
  | Confirm
  | Input
  | Editor
  | Notify
  | SetStatus
  | SetWidget
  | SetTitle
  | SetEditorText;

/** The answer to a command. Answers can come out of order. */
export type Response =
  | PromptResponse
  | SteerResponse
  | FollowUpResponse
  | AbortResponse
  | AbortRetryResponse
  | AbortBashResponse
  | ClearQueueResponse
  | GetStateResponse
  | GetMessagesResponse
  | GetLastAssistantTextResponse
  | GetSessionStatsResponse
  | GetCommandsResponse
  | GetAvailableModelsResponse
  | SetModelResponse
  | CycleModelResponse
  | SetThinkingLevelResponse
  | CycleThinkingLevelResponse
  | GetAvailableThinkingLevelsResponse
  | SetSteeringModeResponse
  | SetFollowUpModeResponse
  | SetAutoCompactionResponse
  | SetAutoRetryResponse
  | CompactResponse
  | BashResponse
  | NewSessionResponse
  | SwitchSessionResponse
  | Clone
  | ForkResponse
  | GetForkMessagesResponse
  | GetEntriesResponse
  | GetTreeResponse
  | SetSessionNameResponse
  | ExportHtmlResponse
  | Parse;

/** A dialog: choose one of several strings. Answer with a value. */
export interface Select {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "select";
  /** The choices. */
  options?: Array<string>;
  /** Milliseconds after which Pi goes on without an answer, and without an event. */
  timeout?: number;
  /** The question. */
  title?: string;
  type: "extension_ui_request";
}

/** A dialog: choose one of several strings. Answer with a value. */
export interface SelectSelect {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "select";
  /** The choices. */
  options?: Array<string>;
  /** Milliseconds after which Pi goes on without an answer, and without an event. */
  timeout?: number;
  /** The question. */
  title?: string;
}

/** The first line. It is no part of the tree. */
export interface SessionHeader {
  /** What version 1 writes in place of `parentSession`. */
  branchedFrom?: string;
  /** Its working directory. */
  cwd?: string;
  /** The session's id. */
  id?: string;
  /** In version 1, the model that it began with. */
  modelId?: string;
  /** The file of the session that it was forked from. */
  parentSession?: string;
  /** In version 1, the provider that the session began with. */
  provider?: string;
  /** In version 1, the thinking level that it began with. */
  thinkingLevel?: ThinkingLevel;
  /** When the session began. */
  timestamp?: string;
  type: "session";
  /** The version of the file format. */
  version?: number;
}

/** The session was renamed. */
export interface SessionInfoChanged {
  /** The new name. */
  name?: string;
  type: "session_info_changed";
}

/** The session's name. */
export interface SessionInfoEntry {
  /** Eight hex digits. */
  id?: string;
  /** The session's name. */
  name?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** When it was appended. */
  timestamp?: string;
  type: "session_info";
}

/** A session's counts. After a compaction, Pi 0.80.2 counts only what is left in the context. */
export interface SessionStats {
  /** Messages from the model. */
  assistantMessages?: number;
  /** How full the context is. */
  contextUsage?: ContextUsage;
  /** Their price. */
  cost?: number;
  /** The session's file, if it has one. */
  sessionFile?: string;
  /** The session's id. */
  sessionId?: string;
  /** Tokens. */
  tokens?: TokenTotals;
  /** Tool calls. */
  toolCalls?: number;
  /** Tool results. */
  toolResults?: number;
  /** Messages of every role. */
  totalMessages?: number;
  /** Messages from the user. */
  userMessages?: number;
}

/** A session's entries as a tree. */
export interface SessionTree {
  /** The entry that the conversation ends at; `null` in an empty session. */
  leafId?: string | null;
  /** The roots and all below them. */
  tree: Array<Node>;
}

/** Turns automatic compaction on or off. */
export interface SetAutoCompaction {
  /** The new setting. */
  enabled: boolean;
  /** Echoed in the response. */
  id?: string | number;
  type: "set_auto_compaction";
}

/** The data of a response that carries none. */
export interface SetAutoCompactionData {
}

export interface SetAutoCompactionResponse {
  command: "set_auto_compaction";
  /** The result. Many commands have none. */
  data?: SetAutoCompactionData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Turns automatic retries on or off. */
export interface SetAutoRetry {
  /** The new setting. */
  enabled: boolean;
  /** Echoed in the response. */
  id?: string | number;
  type: "set_auto_retry";
}

/** The data of a response that carries none. */
export interface SetAutoRetryData {
}

export interface SetAutoRetryResponse {
  command: "set_auto_retry";
  /** The result. Many commands have none. */
  data?: SetAutoRetryData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Replace what the user has typed. */
export interface SetEditorText {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "set_editor_text";
  /** The new text. */
  text: string;
  type: "extension_ui_request";
}

/** Replace what the user has typed. */
export interface SetEditorTextSetEditorText {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "set_editor_text";
  /** The new text. */
  text: string;
}

/** Chooses how follow-up messages are delivered. */
export interface SetFollowUpMode {
  /** Echoed in the response. */
  id?: string | number;
  /** The new mode. */
  mode: QueueMode;
  type: "set_follow_up_mode";
}

/** The data of a response that carries none. */
export interface SetFollowUpModeData {
}

export interface SetFollowUpModeResponse {
  command: "set_follow_up_mode";
  /** The result. Many commands have none. */
  data?: SetFollowUpModeData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Chooses the model. */
export interface SetModel {
  /** Echoed in the response. */
  id?: string | number;
  /** Its id. */
  modelId: string;
  /** Its provider. */
  provider: string;
  type: "set_model";
}

export interface SetModelResponse {
  command: "set_model";
  /** The result. Many commands have none. */
  data?: Model;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Names the session. */
export interface SetSessionName {
  /** Echoed in the response. */
  id?: string | number;
  /** The name, which must not be blank. */
  name: string;
  type: "set_session_name";
}

/** The data of a response that carries none. */
export interface SetSessionNameData {
}

export interface SetSessionNameResponse {
  command: "set_session_name";
  /** The result. Many commands have none. */
  data?: SetSessionNameData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Set or clear a status text. */
export interface SetStatus {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "setStatus";
  /** Which status. */
  statusKey: string;
  /** Its text; absent to clear it. */
  statusText?: string;
  type: "extension_ui_request";
}

/** Set or clear a status text. */
export interface SetStatusSetStatus {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "setStatus";
  /** Which status. */
  statusKey: string;
  /** Its text; absent to clear it. */
  statusText?: string;
}

/** Chooses how steering messages are delivered. */
export interface SetSteeringMode {
  /** Echoed in the response. */
  id?: string | number;
  /** The new mode. */
  mode: QueueMode;
  type: "set_steering_mode";
}

/** The data of a response that carries none. */
export interface SetSteeringModeData {
}

export interface SetSteeringModeResponse {
  command: "set_steering_mode";
  /** The result. Many commands have none. */
  data?: SetSteeringModeData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Chooses the thinking level. */
export interface SetThinkingLevel {
  /** Echoed in the response. */
  id?: string | number;
  /** The new level. */
  level: ThinkingLevel;
  type: "set_thinking_level";
}

/** The data of a response that carries none. */
export interface SetThinkingLevelData {
}

export interface SetThinkingLevelResponse {
  command: "set_thinking_level";
  /** The result. Many commands have none. */
  data?: SetThinkingLevelData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Set the window's title. */
export interface SetTitle {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "setTitle";
  /** The new title. */
  title: string;
  type: "extension_ui_request";
}

/** Set the window's title. */
export interface SetTitleSetTitle {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "setTitle";
  /** The new title. */
  title: string;
}

/** Set or clear some lines beside the editor. */
export interface SetWidget {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "setWidget";
  type: "extension_ui_request";
  /** Which widget. */
  widgetKey: string;
  /** Its lines; absent to clear it. */
  widgetLines?: Array<string>;
  /** Where it goes. */
  widgetPlacement?: WidgetPlacement;
}

/** Set or clear some lines beside the editor. */
export interface SetWidgetSetWidget {
  /** What an answer names. alineo leaves it out of its copy of the request. */
  id?: string;
  method: "setWidget";
  /** Which widget. */
  widgetKey: string;
  /** Its lines; absent to clear it. */
  widgetLines?: Array<string>;
  /** Where it goes. */
  widgetPlacement?: WidgetPlacement;
}

/** One slash command. */
export interface SlashCommand {
  /** What it does. */
  description?: string;
  /** Without the slash. */
  name: string;
  /** What kind of thing provides it. */
  source?: CommandSource;
  /** Where that was loaded from. */
  sourceInfo?: SourceInfo;
}

/** The slash commands that a prompt can use. */
export interface SlashCommands {
  /** One for each. */
  commands: Array<SlashCommand>;
}

/** Where an extension, template or skill was loaded from. */
export interface SourceInfo {
  /** The folder that its paths start from. */
  baseDir?: string;
  /** Its package's changelog. */
  changelogPath?: string;
  /** Whether it is part of a package. */
  origin?: SourceOrigin;
  /** Its file. */
  path?: string;
  /** Whose settings those are. */
  scope?: SourceScope;
  /** The package or setting that named it. */
  source?: string;
}

/** Whether something is part of a package. */
export type SourceOrigin = "package" | "top-level";

/** Whose settings loaded something. */
export type SourceScope = "user" | "project" | "temporary";

/** A session's settings and state. */
export interface State {
  /** Whether Pi compacts by itself. */
  autoCompactionEnabled?: boolean;
  /** How follow-up messages are delivered. */
  followUpMode?: QueueMode;
  /** Whether a compaction is under way. */
  isCompacting?: boolean;
  /** Whether a run is under way. */
  isStreaming?: boolean;
  /** Messages in the conversation. */
  messageCount?: number;
  /** The model, if one is chosen. */
  model?: Model;
  /** Messages in the queues. */
  pendingMessageCount?: number;
  /** The session's file, if it has one. */
  sessionFile?: string;
  /** The session's id. */
  sessionId?: string;
  /** The session's name, if it has one. */
  sessionName?: string;
  /** How steering messages are delivered. */
  steeringMode?: QueueMode;
  /** The thinking level. */
  thinkingLevel?: ThinkingLevel;
}

/** Queues a message for the run's next turn. */
export interface Steer {
  /** Echoed in the response. */
  id?: string | number;
  /** Image blocks. */
  images?: Array<Block>;
  /** The text. */
  message: string;
  type: "steer";
}

/** The data of a `steer` response. Since 0.99.0. */
export interface SteerData {
  /** What became of the message. */
  disposition?: Disposition;
}

export interface SteerResponse {
  command: "steer";
  /** The result. Many commands have none. */
  data?: SteerData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** Why a model stopped. */
export type StopReason = "stop" | "length" | "toolUse" | "error" | "aborted" | "pending" | "deferred";

/** The provider's stream ends well. Not passed on either. */
export interface StreamDone {
  /** The finished assistant message. */
  message?: Message;
  /** Why the model stopped. */
  reason?: StopReason;
  type: "done";
}

/** The provider's stream fails. Not passed on either. */
export interface StreamError {
  /** The failed assistant message. */
  error?: Message;
  /** `error` or `aborted`. */
  reason?: StopReason;
  type: "error";
}

/** The provider's stream opens. Declared by Pi, but its agent loop does not pass it on. */
export interface StreamStart {
  /** A snapshot of the message. */
  partial?: Message;
  type: "start";
}

/** What to do with a prompt that arrives during a run. */
export type StreamingBehavior = "steer" | "followUp";

/** Another try at a summary begins. */
export interface SummarizationRetryAttemptStart {
  /** What set off the compaction. */
  reason?: CompactionReason;
  /** What the summary is for. */
  source?: SummarySource;
  type: "summarization_retry_attempt_start";
}

/** Retrying a summary is over. */
export interface SummarizationRetryFinished {
  type: "summarization_retry_finished";
}

/** Pi waits before it tries a failed summary again. Since 0.81.1. */
export interface SummarizationRetryScheduled {
  /** Which retry this is, from 1. */
  attempt?: number;
  /** The wait before it. */
  delayMs?: number;
  /** What went wrong. */
  errorMessage?: string;
  /** How many there can be. */
  maxAttempts?: number;
  type: "summarization_retry_scheduled";
}

/** What a summary is for. */
export type SummarySource = "compaction" | "branchSummary";

/** Opens another session. */
export interface SwitchSession {
  /** Echoed in the response. */
  id?: string | number;
  /** Its file. */
  sessionPath: string;
  type: "switch_session";
}

/** The data of a `switch_session` response. */
export interface SwitchSessionData {
  /** Whether an extension called it off. */
  cancelled?: boolean;
}

export interface SwitchSessionResponse {
  command: "switch_session";
  /** The result. Many commands have none. */
  data?: SwitchSessionData;
  /** Why the command was refused. */
  error?: string;
  /** The command's id, echoed unchecked. */
  id?: string | number;
  /** Whether Pi accepted the command. */
  success: boolean;
  type: "response";
}

/** The system prompt and the tools. In the stream since 0.86.0. */
export interface SystemMessage {
  /** The prompt; empty when sections are used. */
  content?: string | Array<Block>;
  role: "system";
  /** Named parts of the prompt. `null` removes one. */
  sections?: { [key: string]: string | null };
  /** When it was made. */
  timestamp?: number;
  /** Tools that become available. */
  toolsAdded?: Array<ToolDefinition>;
  /** Tools that are withdrawn. */
  toolsRemoved?: Array<ToolReference>;
}

/** Text for the reader. */
export interface TextBlock {
  /** The index that Anthropic's API gave it. Only in a snapshot of an unfinished block, which Pi wrote before 0.84.0. */
  index?: number;
  /** The text. */
  text: string;
  /** Opaque data that the provider wants back. */
  textSignature?: string;
  type: "text";
}

/** More text. */
export interface TextDelta {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** The new text. It can end inside a surrogate pair, so join with `Text::push`. */
  delta: string;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "text_delta";
}

/** A text block closes. */
export interface TextEnd {
  /** The block's whole text. */
  content?: string;
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "text_end";
}

/** A text block opens. */
export interface TextStart {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "text_start";
}

/** The model's reasoning. */
export interface ThinkingBlock {
  /** The index that Anthropic's API gave it. Only in a snapshot of an unfinished block, which Pi wrote before 0.84.0. */
  index?: number;
  /** Whether the provider withheld the text. */
  redacted?: boolean;
  /** The reasoning. */
  thinking: string;
  /** Opaque data that the provider wants back. */
  thinkingSignature?: string;
  type: "thinking";
}

/** More thinking. */
export interface ThinkingDelta {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** The new thinking. Join with `Text::push`. */
  delta: string;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "thinking_delta";
}

/** A thinking block closes. */
export interface ThinkingEnd {
  /** The block's whole thinking. */
  content?: string;
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "thinking_end";
}

/** How hard a model is asked to think. */
export type ThinkingLevel = "off" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/** Later calls use another thinking level. */
export interface ThinkingLevelChangeEntry {
  /** Eight hex digits. */
  id?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** The new level. */
  thinkingLevel: ThinkingLevel;
  /** When it was appended. */
  timestamp?: string;
  type: "thinking_level_change";
}

/** The thinking level changed. */
export interface ThinkingLevelChanged {
  /** The new level. */
  level: ThinkingLevel;
  type: "thinking_level_changed";
}

/** A thinking block opens. */
export interface ThinkingStart {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "thinking_start";
}

/** A session's tokens. */
export interface TokenTotals {
  /** Input tokens read from the cache. */
  cacheRead?: number;
  /** Input tokens written to the cache. */
  cacheWrite?: number;
  /** Input tokens, without the cached ones. */
  input?: number;
  /** Output tokens. */
  output?: number;
  /** The sum of the four. */
  total?: number;
}

/** A request to run a tool. */
export interface ToolCallBlock {
  /** An object of arguments. */
  arguments?: unknown;
  /** Why the model's arguments could not be parsed. */
  argumentsError?: string;
  /** The `toolCallId` of its events and result. */
  id: string;
  /** The index that Anthropic's API gave it. Only in a snapshot of an unfinished block, which Pi wrote before 0.84.0. */
  index?: number;
  /** The tool. */
  name?: string;
  /** The tool's namespace. */
  namespace?: string;
  /** The arguments' text so far. Only in a snapshot of an unfinished call, which Pi wrote before 0.84.0. */
  partialArgs?: string;
  /** What `partial_args` is called with Anthropic's API. */
  partialJson?: string;
  /** The provider's index of the call. Only in a snapshot of an unfinished call, which Pi wrote before 0.84.0. */
  streamIndex?: number;
  /** Opaque data that the provider wants back. */
  thoughtSignature?: string;
  type: "toolCall";
}

/** More of a call's arguments. */
export interface ToolCallDelta {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** A piece of the arguments' JSON text. It can be empty. */
  delta: string;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  type: "toolcall_delta";
}

/** A tool call is whole. */
export interface ToolCallEnd {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  /** The finished `Block::ToolCall`. */
  toolCall: Block;
  type: "toolcall_end";
}

/** A tool call opens. */
export interface ToolCallStart {
  /** The block's place in the message's content. */
  contentIndex?: number;
  /** The call's id. Since 0.84.3. */
  id?: string;
  /** A snapshot of the message, before 0.84.0. It can run ahead of the deltas. */
  partial?: Message;
  /** The tool. Since 0.84.3. */
  toolName?: string;
  type: "toolcall_start";
}

/** A tool as the model sees it. */
export interface ToolDefinition {
  /** Provider-specific settings, or `false`. */
  constrainedSampling?: unknown;
  /** What it does. */
  description?: string;
  /** What calls name it by. */
  name: string;
  /** The JSON Schema of its arguments. */
  parameters?: unknown;
}

/** A tool call ends. Ends come in finishing order. */
export interface ToolExecutionEnd {
  /** How long it ran; absent if it never did. Since 1.1.0. */
  durationMs?: number;
  /** Whether it failed, or was unknown, invalid or blocked. */
  isError?: boolean;
  /** The call that made this one, if it is nested. */
  parentToolCallId?: string;
  /** What the tool returned. */
  result?: ToolResult;
  /** Pairs a call's events. A nested call's id looks like `call_001/1`. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_execution_end";
}

/** A tool call begins. Calls run in parallel. */
export interface ToolExecutionStart {
  /** The arguments. */
  args?: unknown;
  /** The call that made this one, if it is nested. */
  parentToolCallId?: string;
  /** Pairs a call's events. A nested call's id looks like `call_001/1`. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_execution_start";
}

/** A running tool has more output. */
export interface ToolExecutionUpdate {
  /** The arguments, again. */
  args?: unknown;
  /** The call that made this one, if it is nested. */
  parentToolCallId?: string;
  /** The output so far, not an increment. */
  partialResult?: ToolResult;
  /** Pairs a call's events. A nested call's id looks like `call_001/1`. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  type: "tool_execution_update";
}

/** A tool, by name. */
export interface ToolReference {
  /** What calls name it by. */
  name: string;
}

/** What a tool returns. Tools choose which keys to write. */
export interface ToolResult {
  /** Tools that this call made available. */
  addedToolNames?: Array<string>;
  /** Text and images for the model. It can be empty. */
  content?: Array<Block>;
  /** Free-form data for a user interface. */
  details?: unknown;
  /** Whether the tool reports a failure. */
  isError?: boolean;
  /** Free-form data for a calling program. */
  structuredContent?: unknown;
  /** Whether the agent should stop after this batch of calls. */
  terminate?: boolean;
  /** What the tool's own model calls cost. */
  usage?: Usage;
}

/** What a tool returned. */
export interface ToolResultMessage {
  /** Text and images for the model. */
  content?: Array<Block>;
  /** Free-form data for a user interface. */
  details?: unknown;
  /** How long the tool ran. */
  durationMs?: number;
  /** Whether the call failed. */
  isError?: boolean;
  /** The calls that the tool made itself. */
  nestedCalls?: NestedCalls;
  role: "toolResult";
  /** When it ended. */
  timestamp?: number;
  /** The call that this answers. */
  toolCallId: string;
  /** The tool. */
  toolName?: string;
  /** What the tool's own model calls cost. */
  usage?: Usage;
}

/** The turn's tool results are all in. */
export interface TurnEnd {
  /** The turn's assistant message, again. */
  message?: Message;
  /** The turn's tool results, again, in call order. */
  toolResults?: Array<Message>;
  type: "turn_end";
}

/** One model call and its tool calls begin. */
export interface TurnStart {
  type: "turn_start";
}

/** The tokens of one model call. They stay zero until the provider reports them. */
export interface Usage {
  /** Input tokens read from the cache. */
  cacheRead?: number;
  /** Input tokens written to the cache. */
  cacheWrite?: number;
  /** Cache writes that are kept for an hour. */
  cacheWrite1h?: number;
  /** The price. */
  cost?: Cost;
  /** Output tokens of images. */
  imageOutput?: number;
  /** Input tokens, without the cached ones. */
  input?: number;
  /** Output tokens. */
  output?: number;
  /** The part of `output` that was reasoning. */
  reasoning?: number;
  /** The sum of `input`, `output`, `cacheRead` and `cacheWrite`. */
  totalTokens?: number;
}

/** Tokens that were spent outside a message. */
export interface UsageEntry {
  /** Eight hex digits. */
  id?: string;
  /** What the tokens were spent on. */
  kind?: string;
  /** The model. */
  model?: string;
  /** A remark for a reader. */
  note?: string;
  /** The entry before this one; `null` at a root. */
  parentId?: string | null;
  /** The provider. */
  provider?: string;
  /** When it was appended. */
  timestamp?: string;
  type: "usage";
  /** The tokens. */
  usage: Usage;
}

/** A prompt, or a steering or follow-up message. */
export interface UserMessage {
  /** Text and images. */
  content: string | Array<Block>;
  role: "user";
  /** When it was sent. */
  timestamp?: number;
}

/** Where a widget goes. */
export type WidgetPlacement = "aboveEditor" | "belowEditor";
