// Generated from the Rust declarations by tools/types.js. Do not edit.

/** Tools that the model is offered. */
export interface AdditionalTools {
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** Who offers them. */
  role?: string;
  /** Their definitions. */
  tools?: unknown;
  type: "additional_tools";
}

/** Text for the reader. */
export interface AgentMessage {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What the model meant it as. Several messages of a turn can claim to be final. */
  phase?: MessagePhase;
  /** All the text so far, not an increment. */
  text: string;
  type: "agent_message";
}

/** Text for the reader. */
export interface AgentMessageItem {
  /** The whole text. */
  content: Array<Block>;
  /** `async` for a note or question that was sent in mid-turn. */
  delivery?: string;
  /** The item's id. */
  id?: string;
  /** What the model meant it as. */
  phase?: MessagePhase;
  /** What the user is asked. */
  questions?: unknown;
  type: "AgentMessage";
}

/** A summary of reasoning, in legacy mode. */
export interface AgentReasoning {
  /** The whole part. */
  text: string;
  type: "agent_reasoning";
}

/** How a sub-agent stood when a call about it ended. */
export interface AgentState {
  /** Its answer or its error. */
  message?: string | null;
  /** Where it is in its task. */
  status: AgentStatus;
}

/** Where a sub-agent is in its task. */
export type AgentStatus = "pending_init" | "running" | "interrupted" | "completed" | "errored" | "shutdown" | "not_found";

/** One piece of a message, a summary or a result. */
export interface Block {
  /** How closely the model is to look at it. */
  detail?: string;
  /** Text for the provider alone. */
  encrypted_content?: string;
  /** An image, mostly as a `data:` URL. */
  image_url?: string;
  /** The text of any kind that has some. */
  text?: string;
  /** Marked ranges of a prompt's text. */
  text_elements?: unknown;
  /** Such as `input_text`, `output_text`, `summary_text` or `input_image`. */
  type: string;
}

/** One file of a patch. */
export interface Change {
  /** What happened to it. */
  kind?: ChangeKind;
  /** The file. */
  path: string;
}

/** What a patch does to a file. */
export type ChangeKind = "add" | "delete" | "update";

/** A call about sub-agents. */
export interface CollabCallItem {
  /** How each stood, by its thread's id: a status, or an object whose one key is the status. */
  agents_states?: { [key: string]: unknown };
  /** The item's id. */
  id?: string;
  /** The model of a new sub-agent. */
  model?: string;
  /** What they were told. */
  prompt?: string;
  /** How hard it is to think. */
  reasoning_effort?: string;
  /** The same, with their names. */
  receiver_agents?: unknown;
  /** The sub-agents' threads. */
  receiver_thread_ids?: Array<string>;
  /** The thread that called. */
  sender_thread_id?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** Such as `spawn_agent`, `send_input`, `wait` or `close_agent`. */
  tool?: string;
  type: "CollabAgentToolCall";
}

/** A sub-agent was closed. */
export interface CollabCloseEnd {
  type: "collab_close_end";
}

/** A sub-agent was sent input. */
export interface CollabInteractionEnd {
  type: "collab_agent_interaction_end";
}

/** A sub-agent was resumed. */
export interface CollabResumeEnd {
  type: "collab_resume_end";
}

/** A sub-agent was spawned, or could not be. */
export interface CollabSpawnEnd {
  type: "collab_agent_spawn_end";
}

/** A call that starts, addresses or awaits sub-agents. */
export interface CollabToolCall {
  /** How each stands, by its thread's id. Empty with second-generation sub-agents. */
  agents_states?: { [key: string]: AgentState };
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What they are told. */
  prompt?: string | null;
  /** The sub-agents' threads. */
  receiver_thread_ids?: Array<string>;
  /** The thread that calls. */
  sender_thread_id?: string;
  /** Where the call stands. */
  status?: ItemStatus;
  /** Such as `spawn_agent`, `send_input`, `wait` or `close_agent`. */
  tool?: string;
  type: "collab_tool_call";
}

/** A wait for sub-agents has ended. */
export interface CollabWaitingEnd {
  type: "collab_waiting_end";
}

/** A shell command. */
export interface CommandExecution {
  /** Its stdout and stderr so far. */
  aggregated_output?: string;
  /** The command line. */
  command?: string;
  /** Absent or `null` while it runs. */
  exit_code?: number | null;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** Where it stands. */
  status?: ItemStatus;
  type: "command_execution";
}

/** A shell command. */
export interface CommandItem {
  /** Its stdout and stderr, cut to 64 KiB. */
  aggregated_output?: string;
  /** The program and its arguments. */
  command?: Array<string>;
  /** Its working directory, as a `file:` URL. */
  cwd?: string;
  /** How long it ran. */
  duration?: Elapsed;
  /** -1 if it was killed. */
  exit_code?: number;
  /** The item's id. */
  id?: string;
  /** What Codex took the command to do. */
  parsed_cmd?: unknown;
  /** The number by which later calls write to it. */
  process_id?: string;
  /** What started it. */
  source?: string;
  /** How it ended. */
  status?: ItemStatus;
  type: "CommandExecution";
}

/** A compaction. Its other keys are free-form bookkeeping. */
export interface Compacted {
  /** A copy of the last `TokenUsage`, which must not be counted again. */
  latest_token_usage_record?: unknown;
  /** The summary. */
  message?: string;
  /** Copies of the response items that the model still sees. */
  replacement_history?: unknown;
}

/** A summary replaces the history. */
export interface CompactedEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: Compacted;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "compacted";
}

/** The history was compacted. */
export interface CompactionItem {
  /** The item's id. */
  id?: string;
  type: "ContextCompaction";
}

/** The model's settings changed. */
export interface ConfigurationUpdate {
  /** The item's id. */
  id?: string;
  type: "configuration_update";
}

/** The history was compacted, in legacy mode. */
export interface ContextCompacted {
  type: "context_compacted";
}

/** The provider compacted the history. */
export interface ContextCompaction {
  /** The item's id. */
  id?: string;
  type: "context_compaction";
}

/** A call with free text as its input. */
export interface CustomToolCall {
  /** Pairs it with its result. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** The patch or the script. */
  input?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** `apply_patch`, or `exec` for a script. */
  name?: string;
  /** Whether the model finished writing it; not how it went. */
  status?: ItemStatus;
  type: "custom_tool_call";
}

/** Its result. */
export interface CustomToolCallOutput {
  /** The call. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The result. Of a patch in 0.93.0, JSON as text with `metadata.exit_code`. */
  output?: string | Array<Block>;
  type: "custom_tool_call_output";
}

/** The client is asked to run a tool of its own. */
export interface DynamicCallRequest {
  type: "dynamic_tool_call_request";
}

/** The client has run that tool. */
export interface DynamicCallResponse {
  /** The call that it is about. */
  call_id?: string;
  /** Whether the tool succeeded. */
  success?: boolean;
  type: "dynamic_tool_call_response";
}

/** A length of time. */
export interface Elapsed {
  /** Nanoseconds beyond them. */
  nanos: number;
  /** Whole seconds. */
  secs: number;
}

/** A summary that only the provider can read. */
export interface EncryptedSummary {
  /** The item's id. */
  id?: string;
  type: "compaction";
}

/** A review begins, in legacy mode. */
export interface EnteredReviewMode {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** What is reviewed. */
  target?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "entered_review_mode";
  /** The same, in words. */
  user_facing_hint?: string;
}

/** One line of a rollout file. */
export type Entry =
  | SessionMetaEntry
  | TurnContextEntry
  | ResponseItemEntry
  | EventMsg
  | TokenUsageRecord
  | CompactedEntry
  | WorldStateEntry
  | InterAgentCommunicationMetadata
  | InterAgentCommunication
  | ExternalInputEntry
  | RealtimeItemEntry
  | RetainedContextEntry
  | SecurityRiskScore;

/** Something went wrong. Only some clients have it saved. */
export interface Error {
  /** A code such as `context_window_exceeded`, or an object whose one key is the code. */
  codex_error_info?: string | { [key: string]: unknown } | null;
  /** In words. */
  message?: string;
  type: "error";
}

/** An error that does not end the turn. */
export interface ErrorItem {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What went wrong. */
  message?: string;
  type: "error";
}

/** One line of the stdout of `codex exec --json`. Text arrives whole: there are no deltas. */
export type Event =
  | ThreadStarted
  | TurnStarted
  | ItemStarted
  | ItemUpdated
  | ItemCompleted
  | StreamError
  | TurnCompleted
  | TurnFailed;

/** What the user sees. */
export interface EventMsg {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: SessionEvent;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "event_msg";
}

/** A command has ended. Only some clients have it saved. */
export interface ExecCommandEnd {
  /** Its stdout and stderr, cut short. */
  aggregated_output?: string;
  /** The call that has ended. */
  call_id?: string;
  /** The program and its arguments. */
  command?: Array<string>;
  /** When it ended. */
  completed_at_ms?: number;
  /** Its working directory. */
  cwd?: string;
  /** How long it ran. */
  duration?: Elapsed;
  /** -1 if it was killed. */
  exit_code?: number;
  /** What the model is told. Mostly emptied when it is saved. */
  formatted_output?: string;
  /** What Codex took the command to do. */
  parsed_cmd?: unknown;
  /** The number by which later calls write to it. */
  process_id?: string;
  /** What started it. `user_shell` is a command that the user typed after `!`. */
  source?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** Mostly emptied when it is saved. */
  stderr?: string;
  /** Mostly emptied when it is saved. */
  stdout?: string;
  /** Its turn. */
  turn_id?: string;
  type: "exec_command_end";
}

/** A review ends, in legacy mode. */
export interface ExitedReviewMode {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** The findings and the verdict. */
  review_output?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "exited_review_mode";
}

/** What one of Codex's extensions did. */
export interface ExtensionItem {
  /** The item's id. */
  id?: string;
  /** The extension and its action, such as `clock.sleep`. */
  kind?: string;
  type: "Extension";
}

/** Input that reached the thread from outside the conversation. */
export interface ExternalInput {
}

/** Input from outside the conversation. */
export interface ExternalInputEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: ExternalInput;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "external_input";
}

/** Why a turn or an MCP call failed. */
export interface Failure {
  /** What went wrong. */
  message?: string;
}

/** A patch. */
export interface FileChange {
  /** The files. */
  changes?: Array<Change>;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** Where it stands. */
  status?: ItemStatus;
  type: "file_change";
}

/** A patch. */
export interface FileChangeItem {
  /** The new content or the diff of each file, by its path. */
  changes?: { [key: string]: unknown };
  /** The item's id. */
  id?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** Why it could not be applied. */
  stderr?: string;
  /** What applying it printed. */
  stdout?: string;
  type: "FileChange";
}

/** A call with JSON arguments. */
export interface FunctionCall {
  /** JSON as text, which the model may have got wrong. */
  arguments?: string;
  /** Pairs it with its result. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The tool. */
  name?: string;
  /** The group that it belongs to. */
  namespace?: string;
  type: "function_call";
}

/** Its result. */
export interface FunctionCallOutput {
  /** The call. Absent in an injected result. */
  call_id?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The tool, in a result that Codex injects without a call. */
  name?: string;
  /** That tool's group. */
  namespace?: string;
  /** The result. A command's starts with a header that has its exit code. */
  output?: string | Array<Block>;
  type: "function_call_output";
}

/** A commit that `/undo` can go back to. */
export interface GhostSnapshot {
  /** The item's id. */
  id?: string;
  type: "ghost_snapshot";
}

/** A request for approval was reviewed. */
export interface GuardianAssessment {
  type: "guardian_assessment";
}

/** The part of another thread's file that a fork continues. */
export interface HistoryBase {
  /** Where that line starts. */
  end_byte_offset?: number;
  /** The first of its lines that is left out. */
  end_ordinal_exclusive?: number;
  /** That thread. */
  thread_id: string;
}

/** An image that the provider generated. No result follows. */
export interface ImageGenerationCall {
  /** The item's id. */
  id?: string;
  type: "image_generation_call";
}

/** An image was generated, in legacy mode. */
export interface ImageGenerationEnd {
  type: "image_generation_end";
}

/** An image was generated. */
export interface ImageGenerationItem {
  /** The item's id. */
  id?: string;
  type: "ImageGeneration";
}

/** The model looked at an image. */
export interface ImageViewItem {
  /** The item's id. */
  id?: string;
  /** Its file. */
  path?: string;
  type: "ImageView";
}

/** Mail from another agent. */
export interface InterAgentCommunication {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: SavedMail;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "inter_agent_communication";
}

/** How mail from another agent is delivered. */
export interface InterAgentCommunicationMetadata {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: MailDelivery;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "inter_agent_communication_metadata";
}

/** One thing that Codex says or does in a turn. */
export type Item =
  | AgentMessage
  | Reasoning
  | CommandExecution
  | FileChange
  | McpToolCall
  | WebSearch
  | TodoList
  | ErrorItem
  | CollabToolCall;

/** An item is final. */
export interface ItemCompleted {
  /** The item as it stands now. */
  item: Item;
  type: "item.completed";
}

/** An item began. */
export interface ItemStarted {
  /** The item as it stands now. */
  item: Item;
  type: "item.started";
}

/** Where an item stands. */
export type ItemStatus = "in_progress" | "completed" | "failed" | "declined";

/** An item changed. */
export interface ItemUpdated {
  /** The item as it stands now. */
  item: Item;
  type: "item.updated";
}

/** A command for the provider's built-in shell tool. */
export interface LocalShellCall {
  /** The item's id. */
  id?: string;
  type: "local_shell_call";
}

/** Mail between agents, unlike the event of that name. */
export interface Mail {
  /** The sender's place in the tree of agents. */
  author?: string;
  /** Its text, which can be encrypted. */
  content: Array<Block>;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The receiver's. */
  recipient?: string;
  type: "agent_message";
}

/** How `Mail` from another agent is delivered. */
export interface MailDelivery {
  /** Whether it starts a turn. */
  trigger_turn?: boolean;
}

/** A call to an MCP server. */
export interface McpCallItem {
  /** The arguments. */
  arguments?: unknown;
  /** How long it took. */
  duration?: Elapsed;
  /** An error of the protocol. */
  error?: Failure;
  /** The item's id. */
  id?: string;
  /** Whether the server says that the tool changes nothing. */
  readOnlyHint?: boolean | null;
  /** The server's result, in MCP's own spelling. */
  result?: unknown;
  /** The server. */
  server?: string;
  /** How it ended. */
  status?: ItemStatus;
  /** The tool. */
  tool?: string;
  type: "McpToolCall";
}

/** A call to an MCP server. */
export interface McpToolCall {
  /** The arguments. */
  arguments?: unknown;
  /** Why the call failed. */
  error?: Failure | null;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** The server's result. */
  result?: unknown;
  /** The server. */
  server?: string;
  /** Where it stands. */
  status?: ItemStatus;
  /** The tool. */
  tool?: string;
  type: "mcp_tool_call";
}

/** An MCP call has ended, in legacy mode. Not in 0.93.0. */
export interface McpToolCallEnd {
  /** The tool's name in that app. */
  action_name?: string;
  /** That app's name. */
  app_name?: string;
  /** The call that has ended. */
  call_id?: string;
  /** The app that the tool belongs to. */
  connector_id?: string;
  /** How long it took. */
  duration?: Elapsed;
  /** The server, the tool and the arguments. */
  invocation?: unknown;
  /** The account's link to that app. */
  link_id?: string;
  /** Whether the server says that the tool changes nothing. */
  read_only_hint?: boolean | null;
  /** The server's result under `Ok`, or an error of the protocol under `Err`. */
  result?: unknown;
  /** Its turn. */
  turn_id?: string;
  type: "mcp_tool_call_end";
}

/** A prompt, a reply, injected context or a compaction's summary. */
export interface Message {
  /** Its text and images. */
  content: Array<Block>;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** What the model meant it as. */
  phase?: MessagePhase;
  /** `developer`, `user` or `assistant`. */
  role: string;
  type: "message";
}

/** What a message is meant as. */
export type MessagePhase = "commentary" | "final_answer";

/** A tool's result that came without a call. */
export interface OutputItem {
  /** The item's id. */
  id?: string;
  type: "FunctionCallOutput";
}

/** A patch has ended, in legacy mode. Not in 0.93.0. */
export interface PatchApplyEnd {
  /** The call that has ended. */
  call_id?: string;
  /** The new content or the diff of each file, by its path. */
  changes?: { [key: string]: unknown };
  /** How it ended. */
  status?: ItemStatus;
  /** Why it could not be applied. */
  stderr?: string;
  /** What applying it printed. */
  stdout?: string;
  /** Whether it was applied. */
  success?: boolean;
  /** Its turn. */
  turn_id?: string;
  type: "patch_apply_end";
}

/** A plan that the model proposes. It is saved in legacy mode too. */
export interface PlanItem {
  /** The item's id. */
  id?: string;
  /** The plan, in Markdown. */
  text: string;
  type: "Plan";
}

/** The reasoning itself, in legacy mode. */
export interface RawReasoning {
  /** The whole text. */
  text?: string;
  type: "agent_reasoning_raw_content";
}

/** A part of a voice conversation, in paginated mode. */
export interface RealtimeItem {
}

/** A part of a voice conversation. */
export interface RealtimeItemEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: RealtimeItem;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "realtime_item";
}

/** The model's reasoning. */
export interface Reasoning {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** All the text so far, not an increment. */
  text: string;
  type: "reasoning";
}

/** The model's reasoning. */
export interface ReasoningItem {
  /** The item's id. */
  id?: string;
  /** The reasoning itself. Mostly empty. */
  raw_content?: unknown;
  /** The parts of its summary. */
  summary_text?: Array<string>;
  type: "Reasoning";
}

/** The payload of a `response_item` line. Those whose type ends in `_call` are the model's calls. */
export type ResponseItem =
  | Message
  | SessionReasoning
  | FunctionCall
  | FunctionCallOutput
  | CustomToolCall
  | CustomToolCallOutput
  | WebSearchCall
  | ToolSearchCall
  | ToolSearchOutput
  | AdditionalTools
  | Mail
  | LocalShellCall
  | ImageGenerationCall
  | GhostSnapshot
  | EncryptedSummary
  | ContextCompaction
  | ConfigurationUpdate;

/** What the model reads or writes. */
export interface ResponseItemEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: ResponseItem;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "response_item";
}

/** Context that Codex keeps beside the history. */
export interface RetainedContext {
}

/** Context that Codex keeps. */
export interface RetainedContextEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: RetainedContext;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "retained_context";
}

/** A review ends. */
export interface ReviewEnd {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** The findings and the verdict. */
  review_output?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "ExitedReviewMode";
}

/** A review begins. */
export interface ReviewStart {
  /** The item's id. */
  id?: string;
  /** The item's id, in legacy mode. */
  item_id?: string;
  /** What is reviewed. */
  target?: unknown;
  /** Its turn, in legacy mode. */
  turn_id?: string;
  type: "EnteredReviewMode";
  /** The same, in words. */
  user_facing_hint?: string;
}

/** How risky Codex rated the thread's actions. */
export interface RiskScore {
}

/** Mail between agents, saved as a line of its own. */
export interface SavedMail {
}

/** One step of a web search. */
export interface SearchAction {
  /** What is looked for in that page. */
  pattern?: string;
  /** All the searches, if there are several. */
  queries?: Array<string>;
  /** What is searched for. */
  query?: string;
  /** `search`, `open_page` or `find_in_page`; `other` until it is known. */
  type: string;
  /** The page that is opened or searched. */
  url?: string;
}

/** A rating of risk. */
export interface SecurityRiskScore {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: RiskScore;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "security_risk_score";
}

/** Text for the reader, in legacy mode. */
export interface SessionAgentMessage {
  /** The memories that it draws on. */
  memory_citation?: unknown;
  /** The whole text. */
  message: string;
  /** What the model meant it as. */
  phase?: MessagePhase | null;
  type: "agent_message";
}

/** The payload of an `event_msg` line. */
export type SessionEvent =
  | TaskStarted
  | TaskComplete
  | SessionTurnStarted
  | TurnComplete
  | TurnAborted
  | TokenCount
  | SessionItemCompleted
  | ThreadSettingsApplied
  | UserMessage
  | SessionAgentMessage
  | AgentReasoning
  | ContextCompacted
  | PatchApplyEnd
  | McpToolCallEnd
  | WebSearchEnd
  | EnteredReviewMode
  | ExitedReviewMode
  | Error
  | ExecCommandEnd
  | RawReasoning
  | DynamicCallRequest
  | DynamicCallResponse
  | ViewImage
  | ImageGenerationEnd
  | GuardianAssessment
  | CollabSpawnEnd
  | CollabInteractionEnd
  | CollabWaitingEnd
  | CollabCloseEnd
  | CollabResumeEnd
  | SubAgentActivity
  | ThreadNameUpdated
  | ThreadGoalUpdated
  | ThreadRolledBack
  | UndoCompleted;

/** One thing that was said or done in a turn. */
export type SessionItem =
  | UserMessageItem
  | AgentMessageItem
  | ReasoningItem
  | CommandItem
  | FileChangeItem
  | McpCallItem
  | WebSearchItem
  | CollabCallItem
  | SubAgentItem
  | CompactionItem
  | ImageViewItem
  | ReviewStart
  | ReviewEnd
  | ExtensionItem
  | PlanItem
  | ImageGenerationItem
  | OutputItem
  | SleepItem;

/** An item is final, in paginated mode. */
export interface SessionItemCompleted {
  /** When it ended. */
  completed_at_ms?: number;
  /** What was said or done. */
  item: SessionItem;
  /** When it began. */
  started_at_ms?: number;
  /** Its thread. */
  thread_id?: string;
  /** Its turn. */
  turn_id?: string;
  type: "item_completed";
}

/** A thread, and where it comes from. */
export interface SessionMeta {
  /** Whether the thread belongs to one account. */
  account_scoped?: boolean;
  /** A sub-agent's name. */
  agent_nickname?: string;
  /** A sub-agent's place in the tree of agents. */
  agent_path?: string;
  /** The kind of sub-agent, such as `explorer`. */
  agent_role?: string;
  /** The system prompt, under `text`. */
  base_instructions?: unknown;
  /** The version that created the file. A later one may have appended to it. */
  cli_version?: string;
  /** The first context window's id. */
  context_window?: unknown;
  /** Its working directory. */
  cwd?: string;
  /** The tools that the client has defined. */
  dynamic_tools?: unknown;
  /** The thread whose history it starts with. */
  forked_from_id?: string;
  /** The first of the parent's lines that a fork does not inherit. */
  forked_from_ordinal_exclusive?: number;
  /** The repository's commit and branch. */
  git?: unknown;
  /** The history that a paginated fork points at, rather than copying it. */
  history_base?: HistoryBase;
  /** `paginated` or `legacy`. Absent means legacy. */
  history_mode?: string;
  /** The thread's id, a UUID of version 7. */
  id?: string;
  /** The user's own instructions, in versions of 2025. */
  instructions?: string | null;
  /** Whether memories are made of the thread. */
  memory_mode?: string;
  /** The provider's key in the configuration. */
  model_provider?: string;
  /** The generation of sub-agents in use. */
  multi_agent_version?: string;
  /** The program that drove Codex. */
  originator?: string;
  /** The thread that spawned it. */
  parent_thread_id?: string;
  /** The folders that it works in. */
  runtime_workspace_roots?: Array<string>;
  /** The id of the root thread, which in a sub-agent's file is not this one. */
  session_id?: string;
  /** What started it: a word such as `exec`, or an object with the key `subagent`. */
  source?: string | unknown;
  /** The first line that is a sub-agent's own. Those below it are copies. */
  subagent_history_start_ordinal?: number;
  /** `user` or `subagent`. */
  thread_source?: string;
  /** When the thread began. */
  timestamp?: string;
}

/** The first names the thread. A later one repeats it, or is the parent's among copied records. */
export interface SessionMetaEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: SessionMeta;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "session_meta";
}

/** The model's reasoning. */
export interface SessionReasoning {
  /** The reasoning itself. Mostly `null`. */
  content?: unknown;
  /** The same, for the provider alone. */
  encrypted_content?: string | null;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** The parts of its summary. */
  summary?: Array<Block>;
  type: "reasoning";
}

/** Another name for `task_started`. */
export interface SessionTurnStarted {
  /** The mode that the turn runs in. */
  collaboration_mode_kind?: string;
  /** The model's limit, in tokens. */
  model_context_window?: number | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** What set the turn off. */
  turn_attribution?: unknown;
  /** The turn's id, a UUID of version 7. */
  turn_id?: string;
  type: "turn_started";
}

/** The model waited. */
export interface SleepItem {
  /** The item's id. */
  id?: string;
  type: "Sleep";
}

/** A request to the model failed. It may be retried. */
export interface StreamError {
  /** What went wrong. */
  message?: string;
  type: "error";
}

/** A second-generation sub-agent began or got mail, in legacy mode. */
export interface SubAgentActivity {
  type: "sub_agent_activity";
}

/** A second-generation sub-agent began or ended. */
export interface SubAgentItem {
  /** Its place in the tree of agents. */
  agent_path?: string;
  /** Its thread. */
  agent_thread_id?: string;
  /** The item's id. */
  id?: string;
  /** Such as `started` or `completed`. */
  kind?: string;
  /** Its model. */
  model?: string | null;
  /** How hard it is to think. */
  reasoning_effort?: string | null;
  type: "SubAgentActivity";
}

/** A turn ends, well or badly. Not in 0.93.0. */
export interface TaskComplete {
  /** When it ended, in seconds since 1970. */
  completed_at?: number;
  /** How long it took. */
  duration_ms?: number;
  /** Present if the turn failed. */
  error?: TurnError | null;
  /** The answer. */
  last_agent_message?: string | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** How long the model took to begin. */
  time_to_first_token_ms?: number;
  /** The turn that ends. */
  turn_id?: string;
  type: "task_complete";
}

/** A turn begins. Not in 0.93.0. */
export interface TaskStarted {
  /** The mode that the turn runs in. */
  collaboration_mode_kind?: string;
  /** The model's limit, in tokens. */
  model_context_window?: number | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** What set the turn off. */
  turn_attribution?: unknown;
  /** The turn's id, a UUID of version 7. */
  turn_id?: string;
  type: "task_started";
}

/** The thread's goal changed. */
export interface ThreadGoalUpdated {
  type: "thread_goal_updated";
}

/** The thread was named. */
export interface ThreadNameUpdated {
  /** The thread. */
  thread_id?: string;
  /** Its name. */
  thread_name?: string | null;
  type: "thread_name_updated";
}

/** The user took turns back. */
export interface ThreadRolledBack {
  /** How many of the latest turns. */
  num_turns?: number;
  type: "thread_rolled_back";
}

/** The settings of a thread. Its other keys are free-form. */
export interface ThreadSettings {
  /** The model that it asks for. */
  model?: string;
  /** The provider's key in the configuration. */
  model_provider_id?: string;
  /** Such as `priority`, which changes the price of its tokens. */
  service_tier?: string | null;
}

/** A process has taken up the thread. */
export interface ThreadSettingsApplied {
  /** The thread. In a copied record it is the parent. */
  thread_id?: string;
  /** What holds from now on. */
  thread_settings?: ThreadSettings;
  type: "thread_settings_applied";
}

/** The process has opened, resumed or forked its thread. */
export interface ThreadStarted {
  /** The conversation's id: the same after `exec resume`, and a new one after `exec fork`. */
  thread_id: string;
  type: "thread.started";
}

/** One point of a plan. */
export interface Todo {
  /** Whether it is done. */
  completed?: boolean;
  /** What is to be done. */
  text: string;
}

/** The agent's plan. */
export interface TodoList {
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** The whole list. */
  items: Array<Todo>;
  type: "todo_list";
}

/** The thread's totals. They repeat unchanged. */
export interface TokenCount {
  /** `null` before the first response. */
  info?: TokenInfo | null;
  /** What the provider said of its limits. */
  rate_limits?: unknown;
  type: "token_count";
}

/** The counts in a `TokenCount`. */
export interface TokenInfo {
  /** The latest response. It is new only if the total has changed. */
  last_token_usage?: Tokens;
  /** Whether the latest counts cover reasoning. */
  last_usage_includes_reasoning?: boolean;
  /** The model's limit, in tokens. */
  model_context_window?: number | null;
  /** The thread so far. A context overflow sets it back to zero. */
  total_token_usage: Tokens;
}

/** The tokens of one response, and the totals after it. */
export interface TokenUsage {
  /** The model that gave it. */
  model?: string;
  /** The provider's id for the response. */
  response_id?: string;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** The root thread. */
  session_id?: string;
  /** The thread that made the request. */
  thread_id?: string;
  /** The thread so far, with a paginated fork's parent and without turns that 0.93.0 wrote. */
  thread_token_usage?: Tokens;
  /** Its turn. */
  turn_id?: string;
  /** The turn so far. */
  turn_token_usage?: Tokens;
  /** This response alone. These are the counts to add up. */
  usage: Tokens;
}

/** The tokens of one response. Not in 0.93.0. */
export interface TokenUsageRecord {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: TokenUsage;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "token_usage_record";
}

/** Tokens as a rollout file counts them. */
export interface Tokens {
  /** Input tokens written to the cache. */
  cache_write_input_tokens?: number;
  /** Input tokens read from the cache. */
  cached_input_tokens?: number;
  /** Input tokens, those read from the cache and written to it included. */
  input_tokens?: number;
  /** Output tokens, reasoning included. */
  output_tokens?: number;
  /** Output tokens that were reasoning. */
  reasoning_output_tokens?: number;
  /** Input plus output; but an estimate after a compaction, and the window's size after an overflow. */
  total_tokens?: number;
}

/** A search for tools. */
export interface ToolSearchCall {
  /** An object, unlike those of a `FunctionCall`. */
  arguments?: unknown;
  /** Pairs it with its result. */
  call_id?: string;
  /** Who runs the search. */
  execution?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** Whether the model finished writing it. */
  status?: ItemStatus;
  type: "tool_search_call";
}

/** The tools that it found. */
export interface ToolSearchOutput {
  /** The call. */
  call_id?: string;
  /** Who ran the search. */
  execution?: string;
  /** The item's id. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** How it ended. */
  status?: ItemStatus;
  /** The definitions of the tools. */
  tools?: unknown;
  type: "tool_search_output";
}

/** A turn was interrupted. */
export interface TurnAborted {
  /** When it ended, in seconds since 1970. */
  completed_at?: number;
  /** How long it ran. */
  duration_ms?: number;
  /** Such as `interrupted`. */
  reason?: string;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** The turn that ends. */
  turn_id?: string | null;
  type: "turn_aborted";
}

/** Another name for `task_complete`. */
export interface TurnComplete {
  /** When it ended, in seconds since 1970. */
  completed_at?: number;
  /** How long it took. */
  duration_ms?: number;
  /** Present if the turn failed. */
  error?: TurnError | null;
  /** The answer. */
  last_agent_message?: string | null;
  /** The root thread's turn. */
  root_turn_id?: string;
  /** When it began, in seconds since 1970. */
  started_at?: number;
  /** How long the model took to begin. */
  time_to_first_token_ms?: number;
  /** The turn that ends. */
  turn_id?: string;
  type: "turn_complete";
}

/** The run succeeded. */
export interface TurnCompleted {
  type: "turn.completed";
  /** The tokens of the whole thread so far, without those of sub-agents. */
  usage?: Usage;
}

/** The settings of a turn. Its other keys are free-form, since they change with every version. */
export interface TurnContext {
  /** Its working directory. */
  cwd?: string;
  /** The model that it asks for. */
  model?: string;
  /** The turn. Not in 0.93.0. */
  turn_id?: string;
}

/** The settings of a turn. Codex 0.93.0 writes them for each request. */
export interface TurnContextEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: TurnContext;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "turn_context";
}

/** Why a turn failed, in its ending or in an `error` event. */
export interface TurnError {
  /** A code such as `context_window_exceeded`, or an object whose one key is the code. */
  codex_error_info?: string | { [key: string]: unknown } | null;
  /** In words. */
  message?: string;
}

/** The run failed. */
export interface TurnFailed {
  /** Why. */
  error?: Failure;
  type: "turn.failed";
}

/** The turn begins. Codex 0.93.0 repeats it for each turn of a sub-agent. */
export interface TurnStarted {
  type: "turn.started";
}

/** The user undid a turn's edits. */
export interface UndoCompleted {
  type: "undo_completed";
}

/** Tokens as Codex counts them. */
export interface Usage {
  /** Input tokens written to the cache. */
  cache_write_input_tokens?: number;
  /** Input tokens read from the cache. */
  cached_input_tokens?: number;
  /** Input tokens, those read from the cache and written to it included. */
  input_tokens?: number;
  /** Output tokens, reasoning included. */
  output_tokens?: number;
  /** Output tokens that were reasoning. */
  reasoning_output_tokens?: number;
}

/** A prompt, in legacy mode. */
export interface UserMessage {
  /** Attached sound. */
  audio?: unknown;
  /** The client's id for it. */
  client_id?: string;
  /** Attached images. */
  images?: unknown;
  /** In autumn 2025: `plain`, or `user_instructions` or `environment_context`, which are no prompt. */
  kind?: string | null;
  /** Attached sound files. */
  local_audio?: unknown;
  /** Attached image files. */
  local_images?: unknown;
  /** Its text. */
  message: string;
  /** Marked ranges of the text. */
  text_elements?: unknown;
  type: "user_message";
}

/** A prompt. */
export interface UserMessageItem {
  /** Its text and attachments. */
  content: Array<Block>;
  /** The item's id. */
  id?: string;
  type: "UserMessage";
}

/** The model looked at an image. */
export interface ViewImage {
  type: "view_image_tool_call";
}

/** A search of the web. */
export interface WebSearch {
  /** What was done. */
  action?: SearchAction;
  /** The provider's id for the call. Codex 0.93.0 writes it as a second `id`, which then wins. */
  call_id?: string;
  /** Pairs an item's events. Ids repeat across turns. */
  id?: string;
  /** What was searched for. Empty at the start. */
  query?: string;
  type: "web_search";
}

/** A search that the provider ran. No result follows. */
export interface WebSearchCall {
  /** What was done. */
  action?: SearchAction;
  /** The item's id, which stands for the call too. Not in 0.93.0. */
  id?: string;
  /** Codex's bookkeeping, such as the turn's id. */
  internal_chat_message_metadata_passthrough?: unknown;
  /** How it ended. */
  status?: ItemStatus;
  type: "web_search_call";
}

/** A web search has ended, in legacy mode. Not in 0.93.0. */
export interface WebSearchEnd {
  /** What was done. */
  action?: SearchAction;
  /** The call that has ended. */
  call_id?: string;
  /** What was searched for. */
  query?: string;
  /** What was found, in the versions that save it. */
  results?: unknown;
  type: "web_search_end";
}

/** A search of the web. */
export interface WebSearchItem {
  /** What was done. */
  action?: SearchAction;
  /** The item's id. */
  id?: string;
  /** What was searched for. */
  query?: string;
  type: "WebSearch";
}

/** What the model was told about its surroundings. */
export interface WorldState {
  /** Whether this is all of it, rather than a change. */
  full?: boolean;
  /** Free-form. */
  state?: unknown;
}

/** What the model was told about its surroundings. */
export interface WorldStateEntry {
  /** Codex's bookkeeping on a response item. */
  metadata?: unknown;
  /** Its number, in paginated mode. Numbers need not start at 0, and can repeat. */
  ordinal?: number;
  /** The record itself. */
  payload: WorldState;
  /** When it was written. A copied record has the time of the copy. */
  timestamp?: string;
  type: "world_state";
}
