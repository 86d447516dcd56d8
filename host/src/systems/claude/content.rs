//! Reading the messages that stdout and saved sessions share.

use guestwire_protocol::claude::{
    AssistantMessage, Block, Content, ErrorKind, OutputBlock, StopReason, ToolResultBlock,
};
use guestwire_protocol::{Nullable, TextOr, WireForm, claude};

use crate::model::{ActivityKind, Cause, Status, Usage};
use crate::runs::{Run, Verdict};
use crate::systems::shared::fields::checked_usage;
use crate::systems::shared::model_calls::ModelCalls;

pub fn blocks(message: &AssistantMessage) -> &[Block] {
    message.content.as_deref().unwrap_or_default()
}

pub fn finish_reason(reason: Option<&Nullable<StopReason>>) -> Option<&str> {
    Some(reason?.as_ref()?.as_str())
}

/// Adds a record of whole blocks to its model call. The first such record starts the call.
pub fn note_blocks(message: &AssistantMessage, calls: &mut ModelCalls, run: &mut Run) {
    if !calls.gives(message.id.as_deref()) {
        calls.start(message.id.as_deref(), message.model.as_deref(), run);
    }
    calls.note_output(run);
    calls.note_finish_reason(finish_reason(message.stop_reason.as_ref()));
}

pub fn tool_results(content: &Content) -> impl Iterator<Item = &ToolResultBlock> {
    let blocks = match content {
        TextOr::Structured(blocks) => blocks.as_slice(),
        TextOr::Text(_) => &[],
    };
    blocks.iter().filter_map(|block| match block {
        Block::ToolResult(result) => Some(result),
        _ => None,
    })
}

pub fn text_of_blocks(blocks: &[Block]) -> String {
    let texts = blocks.iter().filter_map(|block| match block {
        Block::Text(block) => Some(block.text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}

pub fn text_of(content: &Content) -> String {
    match content {
        TextOr::Text(text) => text.to_string(),
        TextOr::Structured(blocks) => text_of_blocks(blocks),
    }
}

pub fn output_of(result: &ToolResultBlock) -> Option<String> {
    let blocks = match result.content.as_ref()? {
        TextOr::Text(text) => return Some(text.to_string()),
        TextOr::Structured(blocks) => blocks,
    };
    let texts = blocks.iter().filter_map(|block| match block {
        OutputBlock::Text(block) => Some(block.text.as_str()),
        OutputBlock::ToolReference(tool) => tool.tool_name.as_deref(),
        _ => None,
    });
    Some(texts.collect::<Vec<_>>().join("\n"))
}

/// Emits a block of text or reasoning that had no deltas. It does not become the run's answer.
pub fn emit_block(block: &Block, run: &mut Run) {
    let kind = match block {
        Block::Text(block) if !block.text.is_empty() => {
            ActivityKind::text(run.next_message(), block.text.as_str())
        }
        Block::Thinking(block) if !block.thinking.is_empty() => {
            ActivityKind::reasoning(run.next_message(), block.thinking.as_str())
        }
        _ => return,
    };
    run.emit(kind);
}

/// Converts `tokens`, the field `usage` of `record`, and warns if a part of it cannot be read.
pub fn usage_of(tokens: Option<&claude::Usage>, record: &impl WireForm, run: &mut Run) -> Usage {
    checked_usage(tokens, record, "usage", run).map(usage).unwrap_or_default()
}

pub fn usage(tokens: &claude::Usage) -> Usage {
    Usage {
        input: tokens.input_tokens,
        output: tokens.output_tokens,
        cache_read: tokens.cache_read_input_tokens,
        cache_write: tokens.cache_creation_input_tokens,
        cost: None,
    }
}

/// The cause that a failed model call's codes point to. With `None`, the error's words decide.
pub fn cause_of(error: Option<&ErrorKind>, message: &AssistantMessage) -> Option<Cause> {
    if message.stop_reason == Some(Some(StopReason::Refusal)) {
        return Some(Cause::Refused);
    }
    match error? {
        ErrorKind::AuthenticationFailed => Some(Cause::Auth),
        ErrorKind::Billing => Some(Cause::Quota),
        ErrorKind::RateLimit => Some(Cause::RateLimit),
        ErrorKind::Overloaded | ErrorKind::Server | ErrorKind::ModelNotFound => {
            Some(Cause::Provider)
        }
        ErrorKind::MaxOutputTokens => Some(Cause::Limit),
        _ => None,
    }
}

/// The verdict on a run whose last reply has no text, if `reason` says that something prevented an
/// answer.
pub fn obstacle_of(reason: &StopReason, run: &Run) -> Option<Verdict> {
    let (words, cause) = match reason {
        StopReason::MaxTokens => ("the model reached its limit on output", Cause::Limit),
        StopReason::ContextWindowExceeded => ("the model filled its context", Cause::ContextLength),
        StopReason::Refusal => ("the model declined", Cause::Refused),
        _ => return None,
    };
    Some(run.verdict(Status::Failed, &format!("{words}, and gave no answer")).with_cause(cause))
}
