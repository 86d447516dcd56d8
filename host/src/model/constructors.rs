//! Building activities, as in a host's tests.

use std::sync::Arc;
use std::time::Duration;

use guestwire_protocol::Json;

use super::activity::{ActivityKind, Level, Pipe, StepId, StepKind, StepStatus};
use super::outcome::Outcome;
use super::usage::Usage;

impl ActivityKind {
    /// A [`RunStart`](Self::RunStart) with no id, name or model.
    pub fn run_start() -> Self {
        Self::RunStart { id: None, name: None, model: None, traceparent: None }
    }

    /// A [`RunEnd`](Self::RunEnd).
    pub fn run_end(outcome: impl Into<Arc<Outcome>>) -> Self {
        Self::RunEnd(outcome.into())
    }

    /// A [`StepStart`](Self::StepStart).
    pub fn step_start(id: StepId, kind: StepKind, name: impl Into<String>) -> Self {
        Self::StepStart { id, kind, name: name.into(), call: None }
    }

    /// A [`StepEnd`](Self::StepEnd).
    pub fn step_end(
        id: StepId,
        kind: StepKind,
        name: impl Into<String>,
        status: StepStatus,
    ) -> Self {
        Self::StepEnd { id, kind, name: name.into(), status, finish_reason: None }
    }

    /// A [`Prompt`](Self::Prompt).
    pub fn prompt(text: impl Into<String>) -> Self {
        Self::Prompt { text: text.into(), id: None }
    }

    /// A piece of [`Text`](Self::Text).
    pub fn text(message: u64, text: impl Into<String>) -> Self {
        Self::Text { message, text: text.into() }
    }

    /// A piece of [`Reasoning`](Self::Reasoning).
    pub fn reasoning(message: u64, text: impl Into<String>) -> Self {
        Self::Reasoning { message, text: text.into() }
    }

    /// A [`ToolStart`](Self::ToolStart) with no parent.
    pub fn tool_start(id: impl Into<String>, name: impl Into<String>, args: Option<Json>) -> Self {
        Self::ToolStart { id: id.into(), name: name.into(), args, parent: None }
    }

    /// A [`ToolProgress`](Self::ToolProgress).
    pub fn tool_progress(id: impl Into<String>, output: impl Into<String>) -> Self {
        Self::ToolProgress { id: id.into(), output: output.into() }
    }

    /// A [`ToolEnd`](Self::ToolEnd) with no name or duration.
    pub fn tool_end(id: impl Into<String>, output: Option<String>, is_error: bool) -> Self {
        Self::ToolEnd { id: id.into(), name: None, output, is_error, duration: None }
    }

    /// A [`ToolDuration`](Self::ToolDuration).
    pub fn tool_duration(id: impl Into<String>, duration: Duration) -> Self {
        Self::ToolDuration { id: id.into(), duration }
    }

    /// A [`Log`](Self::Log) with no payload.
    pub fn log(level: Level, message: impl Into<String>) -> Self {
        Self::Log { level, message: message.into(), payload: None }
    }

    /// Plain [`Output`](Self::Output).
    pub fn output(pipe: Pipe, text: impl Into<String>) -> Self {
        Self::Output { pipe, text: text.into() }
    }

    /// A [`Retry`](Self::Retry) with no details.
    pub fn retry() -> Self {
        Self::Retry { attempt: None, max_attempts: None, delay: None, error: None }
    }

    /// A [`Usage`](Self::Usage) with no provider or model.
    pub fn usage(usage: Usage) -> Self {
        Self::Usage {
            usage,
            provider: None,
            model: None,
            id: None,
            identity: None,
            billing: Box::default(),
            estimated_cost: None,
        }
    }

    /// An [`InputRequest`](Self::InputRequest) that has only its question.
    pub fn input_request(prompt: impl Into<String>) -> Self {
        let prompt = prompt.into();
        Self::InputRequest {
            id: None,
            prompt,
            options: Vec::new(),
            method: None,
            timeout: None,
            call: None,
        }
    }

    /// An [`InputAnswer`](Self::InputAnswer).
    pub fn input_answer(id: impl Into<String>, answer: Option<Json>) -> Self {
        Self::InputAnswer { id: id.into(), answer, call: None, decision: None, args: None }
    }

    /// A [`Branch`](Self::Branch).
    pub fn branch() -> Self {
        Self::Branch {}
    }

    /// A [`Warning`](Self::Warning).
    pub fn warning(message: impl Into<String>) -> Self {
        Self::Warning { message: message.into(), code: None, sub_agents: Vec::new() }
    }

    /// An [`Error`](Self::Error).
    pub fn error(message: impl Into<String>) -> Self {
        Self::Error { message: message.into() }
    }

    /// An [`UnknownRecord`](Self::UnknownRecord) with no marker, whose tag is the `type` of `value`.
    pub fn unknown_record(value: Json) -> Self {
        let tag = value.get("type").and_then(|tag| tag.to_text()).map(Into::into);
        Self::UnknownRecord { marker: None, tag, value }
    }
}
