//! The parts of a message.

use crate::wire::wire;
use crate::{Json, Text, UnixMillis};

/// What a part calls itself. The event's `type` already tells it.
#[wire]
pub enum PartKind {
    /// In `step_start`.
    #[wire("step-start")]
    StepStart,
    /// In `text`.
    #[wire("text")]
    Text,
    /// In `reasoning`.
    #[wire("reasoning")]
    Reasoning,
    /// In `tool_use`.
    #[wire("tool")]
    Tool,
    /// In `step_finish`.
    #[wire("step-finish")]
    StepFinish,
    /// In a tool's attachments.
    #[wire("file")]
    File,
}

/// The start of a model call. Starts and finishes do not balance.
#[wire]
pub struct StepStart {
    /// The part's own id.
    pub id: Option<Text>,
    /// Shared by the parts of one model call.
    #[wire("messageID", new)]
    pub message_id: Option<Text>,
    /// The event's session, again.
    #[wire("sessionID")]
    pub session_id: Option<Text>,
    /// A Git hash of the files before the step, inside a repository.
    pub snapshot: Option<Text>,
    /// Always `step-start`.
    #[wire("type", init = PartKind::StepStart)]
    pub kind: Option<PartKind>,
}

/// Words of the model, or a prompt that OpenCode wrote to it.
#[wire]
pub struct TextPart {
    /// The part's own id.
    pub id: Option<Text>,
    /// Shared by the parts of one model call.
    #[wire("messageID", new)]
    pub message_id: Option<Text>,
    /// The event's session, again.
    #[wire("sessionID")]
    pub session_id: Option<Text>,
    /// Always `text`.
    #[wire("type", init = PartKind::Text)]
    pub kind: Option<PartKind>,
    /// Whether this is OpenCode's prompt to the model, as after a compaction.
    pub synthetic: Option<bool>,
    /// The whole text. A compaction's summary looks like any answer.
    pub text: Text,
    /// When it was written.
    pub time: Option<Times>,
    /// The provider's notes, or `{"compaction_continue": true}` in the prompt after a compaction.
    pub metadata: Option<Json>,
    /// Whether the text is kept from the model.
    pub ignored: Option<bool>,
}

/// What the model thought ahead of its answer.
#[wire]
pub struct Reasoning {
    /// The part's own id.
    pub id: Option<Text>,
    /// Shared by the parts of one model call.
    #[wire("messageID", new)]
    pub message_id: Option<Text>,
    /// The event's session, again.
    #[wire("sessionID")]
    pub session_id: Option<Text>,
    /// Always `reasoning`.
    #[wire("type", init = PartKind::Reasoning)]
    pub kind: Option<PartKind>,
    /// The whole reasoning.
    pub text: Text,
    /// When it was written.
    pub time: Option<Times>,
    /// The provider's notes, such as a signature.
    pub metadata: Option<Json>,
}

/// When a part began and ended. Parts are printed in the order of their ends.
#[wire]
pub struct Times {
    /// The beginning.
    #[wire(new)]
    pub start: Option<UnixMillis>,
    /// The end.
    #[wire(new)]
    pub end: Option<UnixMillis>,
    /// When a tool's output was dropped from the model's context.
    pub compacted: Option<UnixMillis>,
}

/// A tool call together with its result.
#[wire]
pub struct ToolUse {
    /// Always `tool`.
    #[wire("type", init = PartKind::Tool)]
    pub kind: Option<PartKind>,
    /// The tool. `invalid` stands in for an unknown tool or for arguments that are not JSON.
    #[wire(new)]
    pub tool: Option<Text>,
    /// The provider's id of the call. Version 2 has it in `id`.
    #[wire("callID", new)]
    pub call_id: Option<Text>,
    /// The arguments and the result.
    pub state: ToolState,
    /// The provider's notes.
    pub metadata: Option<Json>,
    /// The part's own id. In version 2, the call's.
    pub id: Option<Text>,
    /// The part's own id, in version 2.
    #[wire("partID")]
    pub part_id: Option<Text>,
    /// The event's session, again.
    #[wire("sessionID")]
    pub session_id: Option<Text>,
    /// Shared by the parts of one model call.
    #[wire("messageID", new)]
    pub message_id: Option<Text>,
}

/// What a tool was given, and what came of it.
#[wire]
pub struct ToolState {
    /// How it ended. `completed` need not be a success.
    #[wire(new)]
    pub status: Option<ToolStatus>,
    /// The arguments.
    #[wire(new)]
    pub input: Option<Json>,
    /// What the model was told, if the call completed.
    pub output: Option<Text>,
    /// What the model was told, if the call failed.
    pub error: Option<Text>,
    /// The tool's own notes, such as `exit` from `bash`, or the sub-agent's `model` from `task`.
    pub metadata: Option<Json>,
    /// A line for people. It can be empty.
    pub title: Option<Text>,
    /// When the tool ran.
    pub time: Option<Times>,
    /// Files that the model was shown, such as an image.
    pub attachments: Option<Vec<Attachment>>,
}

/// How far a tool call has come.
#[wire]
pub enum ToolStatus {
    /// The tool returned, as does a command that exits non-zero or times out.
    #[wire("completed")]
    Completed,
    /// The tool threw, or was not allowed to run.
    #[wire("error")]
    Error,
    /// Its arguments are still coming. Declared, but never printed.
    #[wire("pending")]
    Pending,
    /// It has not returned yet. Declared, but never printed.
    #[wire("running")]
    Running,
}

/// A file in a tool's result.
#[wire]
pub struct Attachment {
    /// Always `file`.
    #[wire("type", init = PartKind::File)]
    pub kind: Option<PartKind>,
    /// The media type.
    #[wire(new)]
    pub mime: Option<Text>,
    /// The content, as a `data:` URL.
    #[wire(new)]
    pub url: Option<Text>,
    /// The part's own id.
    pub id: Option<Text>,
    /// The event's session, again.
    #[wire("sessionID")]
    pub session_id: Option<Text>,
    /// Shared by the parts of one model call.
    #[wire("messageID")]
    pub message_id: Option<Text>,
    /// The file's name.
    pub filename: Option<Text>,
}

/// The end of a model call and of its tools.
#[wire]
pub struct StepFinish {
    /// The part's own id.
    pub id: Option<Text>,
    /// Why the model stopped.
    #[wire(new)]
    pub reason: Option<FinishReason>,
    /// A Git hash of the files after the step, inside a repository.
    pub snapshot: Option<Text>,
    /// Shared by the parts of one model call.
    #[wire("messageID", new)]
    pub message_id: Option<Text>,
    /// The event's session, again.
    #[wire("sessionID")]
    pub session_id: Option<Text>,
    /// Always `step-finish`.
    #[wire("type", init = PartKind::StepFinish)]
    pub kind: Option<PartKind>,
    /// The tokens of this step alone, without its sub-agents'.
    pub tokens: Option<Tokens>,
    /// Their price by OpenCode's list, or 0 if it has none.
    pub cost: Option<f64>,
}

/// Why the model stopped.
#[wire]
pub enum FinishReason {
    /// It has answered. A compaction, or a call that came along with it, still brings more steps.
    #[wire("stop")]
    Stop,
    /// It called tools. The run goes on, unless a permission was refused.
    #[wire("tool-calls")]
    ToolCalls,
    /// It reached its limit of output tokens.
    #[wire("length")]
    Length,
    /// The provider blocked the answer. An `error` follows.
    #[wire("content-filter")]
    ContentFilter,
    /// The provider's stream closed without a reason. Another step follows.
    #[wire("unknown")]
    NotGiven,
    /// The provider reported an error.
    #[wire("error")]
    Error,
    /// The provider gave a reason that is none of these.
    #[wire("other")]
    Other,
}

/// The tokens of one step. They are all zero if the provider reported none.
#[wire]
pub struct Tokens {
    /// The sum of the other five counts. Absent if the provider reported none.
    pub total: Option<u64>,
    /// Input tokens, without cache reads and writes.
    #[wire(new)]
    pub input: Option<u64>,
    /// Output tokens, without reasoning. Some releases left it in, which `total` then shows.
    #[wire(new)]
    pub output: Option<u64>,
    /// Output tokens that were reasoning.
    pub reasoning: Option<u64>,
    /// Input tokens that went through the cache.
    pub cache: Option<CacheTokens>,
}

/// The input tokens of one step that went through the cache.
#[wire]
pub struct CacheTokens {
    /// Those written to it.
    pub write: Option<u64>,
    /// Those read from it.
    pub read: Option<u64>,
}
