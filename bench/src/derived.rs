//! What a host would write by hand with `#[serde(tag)]`: the fields in the long runs, and no more.

#![expect(dead_code, reason = "the fields are only parsed")]
#![allow(clippy::large_enum_variant, reason = "the peer is what a host would write first")]

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum PiEvent {
    AgentEnd {
        messages: Vec<Message>,
    },
    TurnEnd {
        message: Message,
        tool_results: Vec<Message>,
    },
    MessageStart {
        message: Message,
    },
    MessageUpdate {
        usage: Option<Usage>,
        assistant_message_event: Delta,
        message: Option<Message>,
    },
    MessageEnd {
        message: Message,
    },
    ToolExecutionStart(Tool),
    ToolExecutionUpdate(Tool),
    ToolExecutionEnd(Tool),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum AlineoEvent {
    AgentEnd {
        messages: Vec<Message>,
    },
    TurnEnd {
        message: Message,
        tool_results: Vec<Message>,
    },
    MessageStart {
        message: Message,
    },
    MessageUpdate {
        delta: Delta,
    },
    MessageEnd {
        message: Message,
    },
    Text {
        text: String,
    },
    ToolStart(Tool),
    ToolUpdate(Tool),
    ToolEnd(Tool),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    tool_call_id: String,
    tool_name: String,
    args: Option<Value>,
    #[serde(alias = "partialResult")]
    result: Option<ToolResult>,
    is_error: Option<bool>,
}

#[derive(Deserialize)]
pub struct ToolResult {
    content: Vec<Block>,
    details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Message {
    User {
        content: Vec<Block>,
        timestamp: u64,
    },
    Assistant(Box<Assistant>),
    ToolResult {
        tool_call_id: String,
        tool_name: String,
        content: Vec<Block>,
        is_error: bool,
        timestamp: u64,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Assistant {
    content: Vec<Block>,
    api: String,
    provider: String,
    model: String,
    usage: Usage,
    stop_reason: String,
    timestamp: u64,
    response_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    ToolCall {
        id: String,
        name: String,
        arguments: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Delta {
    r#type: String,
    content_index: u64,
    #[serde(alias = "content")]
    delta: Option<String>,
    tool_call: Option<Block>,
    partial: Option<Message>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    input: u64,
    output: u64,
    cache_read: u64,
    cache_write: u64,
    total_tokens: u64,
    cost: Cost,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    input: f64,
    output: f64,
    cache_read: f64,
    cache_write: f64,
    total: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<T> {
    v: u64,
    ts: String,
    session_id: String,
    data: T,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
pub enum AgentctlEvent {
    #[serde(rename = "message")]
    Message(Envelope<Said>),
    #[serde(rename = "tool.call")]
    ToolCall(Envelope<Call>),
    #[serde(rename = "tool.result")]
    ToolResult(Envelope<Returned>),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct Said {
    text: String,
    role: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    tool_name: String,
    call_id: String,
    args: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Returned {
    call_id: String,
    is_error: bool,
    content: ToolResult,
}
