//! agent-compose 0.9.0: its guests' stdout and stderr, a workflow's events file, and stream frames.
//!
//! On a pipe, a [`Record`] is one write that ends a line but need not start one: a model's reply
//! rarely ends in a newline, so the next event is glued to it. A workflow exits with 0 whether it
//! completed, failed or was aborted.

mod input;
mod neutral;
mod output;
mod results;
mod workflow;

pub use input::*;
pub use neutral::*;
pub use output::*;
pub use results::*;
pub use workflow::*;

use crate::format::ReadRecord;
use crate::format::framing::{Framing, Lines, Markers, Recovery};
use crate::wire::{marked_records, wire};
use crate::{Json, Text, Timestamp};

pub(crate) const FRAMING: Framing = Framing::Lines(Lines {
    markers: Markers { listed: Record::MARKERS, namespace: None },
    openings: &[r#"{"type":"agent-compose.runtime.log""#],
    any_key_order: true,
    recovery: Recovery::Always,
    ..Lines::JSON
});

marked_records! {
    /// One record on a guest's stdout or stderr.
    pub enum Record in Compose {
        /// A line from the SDK's `runtime.log`, on stdout. It has no marker.
        Log(RuntimeLog) = None,
        /// Progress of a workflow, on stderr, after `__WORKFLOW_EVENT__`.
        WorkflowEvent(WorkflowEvent) = Some("__WORKFLOW_EVENT__"),
        /// How a workflow ended, on stdout, after `__WORKFLOW_RESULT__`.
        WorkflowResult(WorkflowResult) = Some("__WORKFLOW_RESULT__"),
        /// How a prompt ended, on stdout, after `__AGENT_RESULT__`.
        AgentResult(Box<AgentResult>) = Some("__AGENT_RESULT__"),
        /// How a command ended, on stdout, after `__COMMAND_RESULT__`.
        CommandResult(Box<CommandResult>) = Some("__COMMAND_RESULT__"),
    }
}

impl From<AgentResult> for Record {
    fn from(result: AgentResult) -> Self {
        Box::new(result).into()
    }
}

impl From<CommandResult> for Record {
    fn from(result: CommandResult) -> Self {
        Box::new(result).into()
    }
}

impl crate::Record for WorkflowEvent {}
impl crate::Record for OutputFrame {}
impl crate::Record for InputFrame {}

/// A line from the SDK's `runtime.log`. It has no level and no sequence number.
#[wire("agent-compose.runtime.log", tag = "type")]
pub struct RuntimeLog {
    /// The message. The SDK does not check it, so any other value stays untyped.
    #[wire(new)]
    pub message: Option<Text>,
    /// Free-form; `{}` if the script gave none.
    #[wire(init = Json::trusted("{}"))]
    pub payload: Option<Json>,
    /// When it was written.
    #[wire(now)]
    pub created_at: Option<Timestamp>,
}

/// The program behind an agent.
#[wire]
pub enum Provider {
    /// OpenAI's Codex.
    #[wire("codex")]
    Codex,
    /// Claude Code.
    #[wire("claude")]
    Claude,
    /// The Gemini CLI.
    #[wire("gemini")]
    Gemini,
    /// opencode.
    #[wire("opencode")]
    Opencode,
    /// Pi. Since 0.8.0.
    #[wire("pi")]
    Pi,
    /// The dsh agent. Since 0.11.0.
    #[wire("dsh")]
    Dsh,
}
