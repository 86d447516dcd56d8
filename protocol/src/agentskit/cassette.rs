//! Recorded model calls. A cassette is the only place where upstream serializes a [`StreamChunk`].

use super::Usage;
use crate::wire::{family, wire};
use crate::{Json, Text, Timestamp};

/// A file of recorded model calls, as one JSON document.
#[wire]
pub struct Cassette {
    /// The version. Upstream's loader takes only 1.
    #[wire(init = 1)]
    pub version: Option<u64>,
    /// The recorder's seed, as its caller gave it.
    pub seed: Option<Json>,
    /// Free-form.
    pub metadata: Option<Json>,
    /// The calls in order.
    pub entries: Vec<CassetteEntry>,
}

/// One model call.
#[wire]
pub struct CassetteEntry {
    /// What was asked.
    pub request: Request,
    /// What came back.
    pub chunks: Vec<StreamChunk>,
}

/// What a model was asked.
#[wire]
pub struct Request {
    /// The conversation.
    pub messages: Vec<Message>,
    /// The system prompt, tools and settings, free-form.
    pub context: Option<Json>,
}

/// One message of a request.
#[wire]
pub struct Message {
    /// Its id.
    pub id: Option<Text>,
    /// Who speaks, such as `user` or `tool`.
    #[wire(new)]
    pub role: Option<Text>,
    /// The text.
    pub content: Text,
    /// Where it stands, such as `complete`.
    pub status: Option<Text>,
    /// Free-form.
    pub metadata: Option<Json>,
    /// The call that a tool's message answers.
    pub tool_call_id: Option<Text>,
    /// When it was made. Upstream's loader needs it.
    #[wire(new)]
    pub created_at: Option<Timestamp>,
    /// The calls that an assistant's message made.
    pub tool_calls: Option<Vec<MessageToolCall>>,
}

/// A tool call in a message.
#[wire]
pub struct MessageToolCall {
    /// Its id.
    pub id: Text,
    /// The tool.
    #[wire(new)]
    pub name: Option<Text>,
    /// The arguments, parsed.
    pub args: Option<Json>,
    /// Where it stands, such as `complete`.
    pub status: Option<Text>,
    /// What the tool returned.
    pub result: Option<Text>,
    /// Why it failed.
    pub error: Option<Text>,
}

/// One piece of a model's reply. The runtime stops at `done` or `error`, and accepts an end without either.
#[wire(tag = "type")]
pub enum StreamChunk {
    /// More text, in `content`.
    #[wire("text")]
    Text(TextChunk),
    /// More reasoning, in `content`.
    #[wire("reasoning")]
    Reasoning(ReasoningChunk),
    /// A whole call, in `tool_call`.
    #[wire("tool_call")]
    ToolCall(ToolCallChunk),
    /// A tool's result.
    #[wire("tool_result")]
    ToolResult(ToolResultChunk),
    /// Tokens, in `usage`. The last such chunk wins.
    #[wire("usage")]
    Usage(UsageChunk),
    /// The call failed; `content` says why.
    #[wire("error")]
    Error(ErrorChunk),
    /// The reply is complete.
    #[wire("done")]
    Done(DoneChunk),
}

// Upstream has one shape for all chunks, and adapters are free to fill any field.
family! {
    first {
        /// Text, reasoning or an error's message.
        pub content: Option<Text>,
        /// A tool call.
        pub tool_call: Option<Box<ChunkToolCall>>,
        /// Tokens.
        pub usage: Option<Usage>,
        /// Free-form.
        pub metadata: Option<Json>,
    }

    /// More text, in `content`.
    pub struct TextChunk {}

    /// More reasoning, in `content`.
    pub struct ReasoningChunk {}

    /// A whole call, in `tool_call`.
    pub struct ToolCallChunk {}

    /// A tool's result.
    pub struct ToolResultChunk {}

    /// Tokens, in `usage`.
    pub struct UsageChunk {}

    /// The call failed; `content` says why.
    pub struct ErrorChunk {}

    /// The reply is complete.
    pub struct DoneChunk {}
}

/// A tool call in a chunk.
#[wire]
pub struct ChunkToolCall {
    /// Its id.
    pub id: Text,
    /// The tool.
    #[wire(new)]
    pub name: Option<Text>,
    /// The arguments, as JSON text inside a string.
    #[wire(new)]
    pub args: Option<Text>,
    /// What the tool returned.
    pub result: Option<Text>,
}
