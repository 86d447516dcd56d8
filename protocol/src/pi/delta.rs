//! The pieces of an assistant message as it streams.

use super::{Block, Message, StopReason};
use crate::Text;
use crate::wire::{family, wire};

/// One step of a streaming assistant message.
///
/// Blocks overlap, so key on `content_index`. A dropped connection can leave blocks without an end.
#[wire(tag = "type")]
pub enum Delta {
    /// A text block opens.
    #[wire("text_start")]
    TextStart(TextStart),
    /// More text.
    #[wire("text_delta")]
    TextDelta(TextDelta),
    /// A text block closes.
    #[wire("text_end")]
    TextEnd(TextEnd),
    /// A thinking block opens.
    #[wire("thinking_start")]
    ThinkingStart(ThinkingStart),
    /// More thinking.
    #[wire("thinking_delta")]
    ThinkingDelta(ThinkingDelta),
    /// A thinking block closes.
    #[wire("thinking_end")]
    ThinkingEnd(ThinkingEnd),
    /// A tool call opens.
    #[wire("toolcall_start")]
    ToolCallStart(Box<ToolCallStart>),
    /// More of a call's arguments.
    #[wire("toolcall_delta")]
    ToolCallDelta(ToolCallDelta),
    /// A tool call is whole.
    #[wire("toolcall_end")]
    ToolCallEnd(Box<ToolCallEnd>),
    /// The provider's stream opens. Declared by Pi, but its agent loop does not pass it on.
    #[wire("start")]
    Start(StreamStart),
    /// The provider's stream ends well. Not passed on either.
    #[wire("done")]
    Done(Box<StreamDone>),
    /// The provider's stream fails. Not passed on either.
    #[wire("error")]
    Error(Box<StreamError>),
}

family! {
    first {
        /// The block's place in the message's content.
        #[wire(new)]
        pub content_index: Option<u64>,
    }
    last {
        /// A snapshot of the message, before 0.84.0. It can run ahead of the deltas.
        pub partial: Option<Message>,
    }

    /// A text block opens.
    pub struct TextStart {}

    /// More text.
    pub struct TextDelta {
        /// The new text. It can end inside a surrogate pair, so join with [`Text::push`].
        pub delta: Text,
    }

    /// A text block closes.
    pub struct TextEnd {
        /// The block's whole text.
        #[wire(new)]
        pub content: Option<Text>,
    }

    /// A thinking block opens.
    pub struct ThinkingStart {}

    /// More thinking.
    pub struct ThinkingDelta {
        /// The new thinking. Join with [`Text::push`].
        pub delta: Text,
    }

    /// A thinking block closes.
    pub struct ThinkingEnd {
        /// The block's whole thinking.
        #[wire(new)]
        pub content: Option<Text>,
    }

    /// A tool call opens.
    pub struct ToolCallStart {
        /// The call's id. Since 0.84.3.
        pub id: Option<Text>,
        /// The tool. Since 0.84.3.
        pub tool_name: Option<Text>,
    }

    /// More of a call's arguments.
    pub struct ToolCallDelta {
        /// A piece of the arguments' JSON text. It can be empty.
        pub delta: Text,
    }

    /// A tool call is whole.
    pub struct ToolCallEnd {
        /// The finished [`Block::ToolCall`].
        pub tool_call: Block,
    }
}

/// The provider's stream opens.
#[wire]
pub struct StreamStart {
    /// A snapshot of the message.
    pub partial: Option<Message>,
}

/// The provider's stream ends well.
#[wire]
pub struct StreamDone {
    /// Why the model stopped.
    pub reason: Option<StopReason>,
    /// The finished assistant message.
    pub message: Option<Message>,
}

/// The provider's stream fails.
#[wire]
pub struct StreamError {
    /// `error` or `aborted`.
    pub reason: Option<StopReason>,
    /// The failed assistant message.
    pub error: Option<Message>,
}
