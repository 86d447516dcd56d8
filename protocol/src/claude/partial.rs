//! The model's own stream, which `--include-partial-messages` passes on.

use super::{AssistantMessage, Block, StopReason, Usage};
use crate::wire::wire;
use crate::{Json, Nullable, Text};

/// One event of the main agent's model call. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct Partial {
    /// The event, as the API sent it or as Claude Code made it up to close a cut stream.
    pub event: StreamEvent,
    /// The conversation that it belongs to.
    pub session_id: Option<Text>,
    /// Only `null` has been seen, since sub-agents have no partial messages.
    pub parent_tool_use_id: Option<Nullable<Text>>,
    /// The record's own id.
    pub uuid: Option<Text>,
    /// Milliseconds until the first token. Only in Claude Code 2.1.
    pub ttft_ms: Option<u64>,
    /// How reasoning is shown. Only in Claude Code 2.1.
    pub thinking_display: Option<Text>,
    /// The `id` of the message. Only in Claude Code 2.1.
    pub api_message_id: Option<Text>,
    /// The deltas that a cut stream has made void. Only in Claude Code 2.1.
    pub abandoned_blocks: Option<Box<AbandonedBlocks>>,
}

/// The blocks of a cut message that will never be finished.
#[wire(snake_case)]
pub struct AbandonedBlocks {
    /// The `id` of the message.
    pub api_message_id: Option<Text>,
    /// The first such block.
    #[wire(new)]
    pub from_block_index: Option<u64>,
}

/// An event of the API's stream.
#[wire(tag = "type")]
pub enum StreamEvent {
    /// A reply begins.
    #[wire("message_start")]
    MessageStart(Box<MessageStart>),
    /// A block begins.
    #[wire("content_block_start")]
    BlockStart(Box<BlockStart>),
    /// A block grows.
    #[wire("content_block_delta")]
    BlockDelta(BlockDelta),
    /// A block is whole. Its `assistant` record has already come.
    #[wire("content_block_stop")]
    BlockStop(BlockStop),
    /// The reply's stop reason and tokens are known.
    #[wire("message_delta")]
    MessageDelta(Box<MessageDelta>),
    /// The reply is over.
    #[wire("message_stop")]
    MessageStop(MessageStop),
}

/// The opening of a reply.
#[wire]
pub struct MessageStart {
    /// The reply without blocks, with its input tokens.
    pub message: AssistantMessage,
}

/// The opening of a block.
#[wire(snake_case)]
pub struct BlockStart {
    /// The block's place in its message, from 0.
    #[wire(new)]
    pub index: Option<u64>,
    /// The block, with its text or arguments still empty.
    pub content_block: Block,
}

/// An addition to an open block.
#[wire]
pub struct BlockDelta {
    /// The block's place in its message.
    #[wire(new)]
    pub index: Option<u64>,
    /// What to append.
    pub delta: Delta,
}

/// The end of a block.
#[wire]
pub struct BlockStop {
    /// The block's place in its message.
    #[wire(new)]
    pub index: Option<u64>,
}

/// How a reply ended. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct MessageDelta {
    /// Why the model stopped.
    pub delta: Option<MessageEnding>,
    /// The call's total, not an increment. After an abort it is made up.
    pub usage: Option<Usage>,
    /// What the API edited out of the context.
    pub context_management: Option<Json>,
}

/// The fields of a message that are known only at its end. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct MessageEnding {
    /// `null` after an abort.
    pub stop_reason: Option<Nullable<StopReason>>,
    /// The stop sequence that the model met.
    pub stop_sequence: Option<Nullable<Text>>,
}

/// The end of a reply. It has no fields.
#[wire]
pub struct MessageStop {}

/// A piece of a block.
#[wire(tag = "type")]
pub enum Delta {
    /// Of a text block.
    #[wire("text_delta")]
    Text(TextDelta),
    /// Of a thinking block's text.
    #[wire("thinking_delta")]
    Thinking(ThinkingDelta),
    /// Of a thinking block's signature.
    #[wire("signature_delta")]
    Signature(SignatureDelta),
    /// Of a call's arguments.
    #[wire("input_json_delta")]
    InputJson(InputJsonDelta),
}

/// A piece of text.
#[wire]
pub struct TextDelta {
    /// It can end in half a surrogate pair, which [`Text::push`] joins with the next piece.
    pub text: Text,
}

/// A piece of reasoning.
#[wire]
pub struct ThinkingDelta {
    /// It can end in half a surrogate pair.
    pub thinking: Text,
}

/// The signature of a thinking block.
#[wire]
pub struct SignatureDelta {
    /// Opaque data that the API wants back.
    pub signature: Text,
}

/// A piece of a call's arguments.
#[wire(snake_case)]
pub struct InputJsonDelta {
    /// JSON text that is cut anywhere. It can be empty.
    pub partial_json: Text,
}
