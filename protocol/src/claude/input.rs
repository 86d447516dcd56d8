//! The lines of stdin.

use super::{ControlCancel, ControlRequest, HostResponse, KeepAlive, UserMessage};
use crate::wire::wire;
use crate::{Nullable, Text};

/// One line of stdin, with `--input-format stream-json`.
///
/// A line that is not JSON ends the process with exit code 1, and with no record.
#[wire(tag = "type")]
pub enum Input {
    /// A prompt. One that is sent during a tool call joins that run, and gets no result of its own.
    #[wire("user")]
    Prompt(Box<Prompt>),
    /// The host asks Claude Code.
    #[wire("control_request")]
    ControlRequest(Box<ControlRequest>),
    /// The host answers Claude Code.
    #[wire("control_response")]
    ControlResponse(Box<HostResponse>),
    /// The host withdraws a question.
    #[wire("control_cancel_request")]
    ControlCancel(ControlCancel),
    /// A sign of life.
    #[wire("keep_alive")]
    KeepAlive(KeepAlive),
}

/// What the user says.
#[wire(snake_case)]
pub struct Prompt {
    /// The text or blocks.
    pub message: UserMessage,
    /// `null`, since a prompt goes to the main agent.
    #[wire(init = None)]
    pub parent_tool_use_id: Option<Nullable<Text>>,
    /// It can be empty.
    #[wire(init = Text::default())]
    pub session_id: Option<Text>,
    /// An id of the host's choice. With one, Claude Code 2.1 reports the prompt in
    /// `command_lifecycle` records.
    pub uuid: Option<Text>,
}
