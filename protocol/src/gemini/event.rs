//! The types of event, and those that come ahead of the result.

use super::{Failure, RunResult, Status};
use crate::wire::wire;
use crate::{Json, Text, Timestamp};

/// One line of stdout.
#[wire(tag = "type", shared(timestamp: Timestamp))]
pub enum Event {
    /// A run begins.
    #[wire("init")]
    Init(Init),
    /// The prompt, or a piece of the model's text.
    #[wire("message")]
    Message(Message),
    /// A tool call begins. All the calls of a step come ahead of its results.
    #[wire("tool_use")]
    ToolUse(ToolUse),
    /// A tool call ends.
    #[wire("tool_result")]
    ToolResult(Box<ToolResult>),
    /// Something is amiss. It is no ending, but it can explain the `result` that follows.
    #[wire("error")]
    Error(Problem),
    /// The run ends.
    #[wire("result")]
    Result(Box<RunResult>),
}

/// The first record of a run, and the only one that names its session.
#[wire(snake_case)]
pub struct Init {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// The session.
    #[wire(new)]
    pub session_id: Option<Text>,
    /// The model that is configured. The result names those that were used.
    pub model: Option<Text>,
}

/// The whole prompt, or a piece of a reply. Nothing marks where a reply starts or ends.
#[wire]
pub struct Message {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// Who speaks.
    pub role: Role,
    /// The text. A piece can start or end inside a surrogate pair, and is never repeated.
    pub content: Text,
    /// True in every piece of a reply.
    pub delta: Option<bool>,
}

/// Who speaks in a message.
#[wire]
pub enum Role {
    /// The prompt, echoed.
    #[wire("user")]
    User,
    /// The model.
    #[wire("assistant")]
    Assistant,
}

/// A call that the model asks for.
#[wire(snake_case)]
pub struct ToolUse {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// The tool, which need not exist.
    #[wire(new)]
    pub tool_name: Option<Text>,
    /// Pairs the call with its result.
    pub tool_id: Text,
    /// The arguments.
    pub parameters: Option<Json>,
}

/// What came of a call. It does not name the tool.
#[wire(snake_case)]
pub struct ToolResult {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// The call that this answers.
    pub tool_id: Text,
    /// How it ended. A shell command that exits non-zero is a `success`.
    #[wire(new)]
    pub status: Option<Status>,
    /// What a person would be shown, not what the model got. It can be empty or absent.
    pub output: Option<Text>,
    /// Why it failed.
    pub error: Option<Failure>,
}

/// A loop, a row of empty replies, the ceiling on turns, or a hook that blocks the agent.
#[wire]
pub struct Problem {
    /// When it was printed.
    #[wire(now)]
    pub timestamp: Option<Timestamp>,
    /// How grave Gemini takes it to be.
    pub severity: Severity,
    /// The problem in words.
    #[wire(new)]
    pub message: Option<Text>,
}

/// How grave a problem is.
#[wire]
pub enum Severity {
    /// The run goes on, unless this reports a loop.
    #[wire("warning")]
    Warning,
    /// The run is given up, though its `result` can still say `success`.
    #[wire("error")]
    Error,
}
