//! Messages and their blocks, which stdout, stdin and saved sessions share.

use super::Usage;
use crate::wire::{any_start, wire};
use crate::{Json, Nullable, Text, TextOr};

/// One block of a model's reply. The records of one reply share its `id`, and each repeats `usage`.
///
/// Its other keys are free-form.
#[wire(snake_case, open)]
pub struct AssistantMessage {
    /// The model that replied. See [`is_synthetic`](Self::is_synthetic).
    pub model: Option<Text>,
    /// The id of the model call.
    #[wire(new)]
    pub id: Option<Text>,
    /// Always `message`.
    #[wire("type", init = "message".into())]
    pub kind: Option<Text>,
    /// Always `assistant`.
    #[wire(init = "assistant".into())]
    pub role: Option<Text>,
    /// One block as a rule, and none in a `message_start`.
    #[wire(new)]
    pub content: Option<Vec<Block>>,
    /// Why the model stopped. It is `null` if the record was written before that was known.
    pub stop_reason: Option<Nullable<StopReason>>,
    /// The stop sequence that the model met.
    pub stop_sequence: Option<Nullable<Text>>,
    /// The call's tokens so far. On stdout, `output_tokens` is mostly still its opening value.
    pub usage: Option<Usage>,
    /// What the API edited out of the context.
    pub context_management: Option<Json>,
}

impl AssistantMessage {
    /// Whether Claude Code wrote it without a model: an error, or a slash command's output.
    pub fn is_synthetic(&self) -> bool {
        self.model.as_deref() == Some("<synthetic>")
    }
}

/// What goes to the model: a prompt, a tool's result, or a note of Claude Code's own.
#[wire]
pub struct UserMessage {
    /// Always `user`.
    #[wire(init = "user".into())]
    pub role: Option<Text>,
    /// Text, or blocks.
    pub content: Content,
}

/// Content that is a plain string or a list of blocks.
pub type Content = TextOr<Vec<Block>>;

/// One part of a message.
#[wire(tag = "type")]
pub enum Block {
    /// Text for the reader.
    #[wire("text")]
    Text(TextBlock),
    /// The model's reasoning.
    #[wire("thinking")]
    Thinking(ThinkingBlock),
    /// Reasoning that the API withheld.
    #[wire("redacted_thinking")]
    RedactedThinking(RedactedThinkingBlock),
    /// The model calls a tool.
    #[wire("tool_use")]
    ToolUse(ToolUseBlock),
    /// A call is over. Results do not come in the order of their calls.
    #[wire("tool_result")]
    ToolResult(ToolResultBlock),
    /// An inline image.
    #[wire("image")]
    Image(ImageBlock),
    /// An inline document, such as a PDF.
    #[wire("document")]
    Document(DocumentBlock),
    /// A call of a tool that the API runs itself, such as `advisor`.
    #[wire("server_tool_use")]
    ServerToolUse(ServerToolUseBlock),
    /// What an advisor said.
    #[wire("advisor_tool_result")]
    AdvisorResult(AdvisorResultBlock),
    /// What a search by the API found.
    #[wire("web_search_tool_result")]
    WebSearchResult(WebSearchResultBlock),
}

/// One part of a tool's output.
#[wire(tag = "type")]
pub enum OutputBlock {
    /// Text for the model.
    #[wire("text")]
    Text(TextBlock),
    /// An image for the model.
    #[wire("image")]
    Image(ImageBlock),
    /// A document for the model.
    #[wire("document")]
    Document(DocumentBlock),
    /// A tool that a search for tools has loaded.
    #[wire("tool_reference")]
    ToolReference(ToolReferenceBlock),
}

/// A block of text. Its other keys are free-form.
#[wire(open)]
pub struct TextBlock {
    /// It can be empty, and can hold half a surrogate pair.
    pub text: Text,
}

/// A block of reasoning.
#[wire]
pub struct ThinkingBlock {
    /// The reasoning, or its summary.
    pub thinking: Text,
    /// Opaque data that the API wants back.
    #[wire(skim)]
    pub signature: Option<Text>,
}

/// A block of reasoning that only the API can read.
#[wire]
pub struct RedactedThinkingBlock {
    /// Opaque data that the API wants back.
    #[wire(new)]
    pub data: Option<Text>,
}

/// A call of a tool. Its other keys are free-form.
#[wire(open)]
pub struct ToolUseBlock {
    /// The `tool_use_id` of its result, and the `parent_tool_use_id` of a sub-agent that it starts.
    pub id: Text,
    /// The tool. The one that starts a sub-agent is `Task` in Claude Code 2.0, and `Agent` in 2.1.
    #[wire(new)]
    pub name: Option<Text>,
    /// An object of arguments. It is empty in a `content_block_start`.
    #[wire(new)]
    pub input: Option<Json>,
}

/// What a call gave.
#[wire(snake_case)]
pub struct ToolResultBlock {
    /// The `id` of the call.
    #[wire(before = "type")]
    pub tool_use_id: Text,
    /// The output as the model sees it.
    #[wire(new, skim_tail = any_start)]
    pub content: Option<TextOr<Vec<OutputBlock>>>,
    /// Whether the call was unknown, invalid or denied, or its command exited with an error.
    pub is_error: Option<bool>,
}

/// An image in a prompt or in a tool's output.
#[wire]
pub struct ImageBlock {
    /// The image, as the API takes it.
    #[wire(new)]
    pub source: Option<Json>,
}

/// A document in a prompt or in a tool's output. Its keys are free-form.
#[wire(open)]
pub struct DocumentBlock {}

/// A tool that the model may call from now on.
#[wire(snake_case)]
pub struct ToolReferenceBlock {
    /// The tool.
    #[wire(new)]
    pub tool_name: Option<Text>,
}

/// A call that the API runs within a reply. Its other keys are free-form.
#[wire(open)]
pub struct ServerToolUseBlock {
    /// The `tool_use_id` of its result.
    #[wire(new)]
    pub id: Option<Text>,
    /// The tool.
    #[wire(new)]
    pub name: Option<Text>,
}

/// An advisor's answer. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct AdvisorResultBlock {
    /// The `id` of the call.
    #[wire(new)]
    pub tool_use_id: Option<Text>,
}

/// The pages that a search found. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct WebSearchResultBlock {
    /// The `id` of the call.
    #[wire(new)]
    pub tool_use_id: Option<Text>,
}

/// Why a model stopped.
#[wire(open)]
pub enum StopReason {
    /// It had finished.
    #[wire("end_turn")]
    EndTurn,
    /// It waits for tools.
    #[wire("tool_use")]
    ToolUse,
    /// It met a stop sequence. Synthetic messages say so too.
    #[wire("stop_sequence")]
    StopSequence,
    /// It reached the limit on output.
    #[wire("max_tokens")]
    MaxTokens,
    /// It filled its context.
    #[wire("model_context_window_exceeded")]
    ContextWindowExceeded,
    /// It declined.
    #[wire("refusal")]
    Refusal,
    /// A hook put off its call. In a result only.
    #[wire("tool_deferred")]
    ToolDeferred,
}

/// What kind of error a model call met.
#[wire(open)]
pub enum ErrorKind {
    /// The key is missing or was refused.
    #[wire("authentication_failed")]
    AuthenticationFailed,
    /// The account cannot pay.
    #[wire("billing_error")]
    Billing,
    /// Too many requests.
    #[wire("rate_limit")]
    RateLimit,
    /// The API is too busy.
    #[wire("overloaded")]
    Overloaded,
    /// The API refused the request, as when the prompt is too long.
    #[wire("invalid_request")]
    InvalidRequest,
    /// There is no such model.
    #[wire("model_not_found")]
    ModelNotFound,
    /// The API failed, or its stream broke off.
    #[wire("server_error")]
    Server,
    /// The reply kept reaching the limit on output.
    #[wire("max_output_tokens")]
    MaxOutputTokens,
    /// Claude Code could not tell.
    #[wire("unknown")]
    Unclassified,
}

/// What started a run, if no prompt did. Its other keys are free-form.
#[wire(open)]
pub struct Origin {
    /// `task-notification` for a background task that has finished.
    #[wire(new)]
    pub kind: Option<Text>,
}
