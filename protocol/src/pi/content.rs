//! Content blocks and tool results.

use super::Usage;
use crate::wire::wire;
use crate::{Json, Text, TextOr};

/// Content that is a plain string or a list of blocks.
pub type Content = TextOr<Vec<Block>>;

impl Content {
    /// The string, or the text blocks joined with nothing between them.
    pub fn text(&self) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            Self::Structured(blocks) => Block::join_text(blocks),
        }
    }
}

/// One part of a message or tool result.
#[wire(tag = "type")]
pub enum Block {
    /// Text for the reader.
    #[wire("text")]
    Text(TextBlock),
    /// The model's reasoning.
    #[wire("thinking")]
    Thinking(ThinkingBlock),
    /// An inline image.
    #[wire("image")]
    Image(ImageBlock),
    /// A request to run a tool.
    #[wire("toolCall")]
    ToolCall(Box<ToolCallBlock>),
}

impl Block {
    /// The text blocks among `blocks`, joined with nothing between them.
    pub fn join_text(blocks: &[Self]) -> Text {
        blocks
            .iter()
            .filter_map(|block| if let Self::Text(it) = block { Some(&it.text) } else { None })
            .collect()
    }
}

/// Text for the reader.
#[wire]
pub struct TextBlock {
    /// The text.
    pub text: Text,
    /// Opaque data that the provider wants back.
    pub text_signature: Option<Text>,
    /// The index that Anthropic's API gave it. Only in a snapshot of an unfinished block, which Pi
    /// wrote before 0.84.0.
    pub index: Option<u64>,
}

/// The model's reasoning.
#[wire]
pub struct ThinkingBlock {
    /// The reasoning.
    pub thinking: Text,
    /// Opaque data that the provider wants back.
    pub thinking_signature: Option<Text>,
    /// Whether the provider withheld the text.
    pub redacted: Option<bool>,
    /// The index that Anthropic's API gave it. Only in a snapshot of an unfinished block, which Pi
    /// wrote before 0.84.0.
    pub index: Option<u64>,
}

/// An inline image.
#[wire]
pub struct ImageBlock {
    /// The image in base64.
    pub data: Text,
    /// Its media type.
    #[wire(new)]
    pub mime_type: Option<Text>,
}

/// A request to run a tool.
#[wire]
pub struct ToolCallBlock {
    /// The `toolCallId` of its events and result.
    pub id: Text,
    /// The tool.
    #[wire(new)]
    pub name: Option<Text>,
    /// An object of arguments.
    #[wire(new)]
    pub arguments: Option<Json>,
    /// Opaque data that the provider wants back.
    pub thought_signature: Option<Text>,
    /// The tool's namespace.
    pub namespace: Option<Text>,
    /// Why the model's arguments could not be parsed.
    pub arguments_error: Option<Text>,
    /// The arguments' text so far. Only in a snapshot of an unfinished call, which Pi wrote before
    /// 0.84.0.
    pub partial_args: Option<Text>,
    /// The provider's index of the call. Only in a snapshot of an unfinished call, which Pi wrote
    /// before 0.84.0.
    pub stream_index: Option<u64>,
    /// What `partial_args` is called with Anthropic's API.
    pub partial_json: Option<Text>,
    /// The index that Anthropic's API gave it. Only in a snapshot of an unfinished block, which Pi
    /// wrote before 0.84.0.
    pub index: Option<u64>,
}

/// What a tool returns. Tools choose which keys to write.
#[wire]
pub struct ToolResult {
    /// Text and images for the model. It can be empty.
    #[wire(new)]
    pub content: Option<Vec<Block>>,
    /// Free-form data for a user interface.
    pub details: Option<Json>,
    /// Free-form data for a calling program.
    pub structured_content: Option<Json>,
    /// Whether the tool reports a failure.
    pub is_error: Option<bool>,
    /// Whether the agent should stop after this batch of calls.
    pub terminate: Option<bool>,
    /// What the tool's own model calls cost.
    pub usage: Option<Box<Usage>>,
    /// Tools that this call made available.
    pub added_tool_names: Option<Vec<Text>>,
}

impl ToolResult {
    /// The text blocks, joined with nothing between them.
    pub fn text(&self) -> Text {
        Block::join_text(self.content.as_deref().unwrap_or_default())
    }
}
