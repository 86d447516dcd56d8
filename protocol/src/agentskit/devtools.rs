//! AgentEvents as the devtools send them, in server-sent events.
//!
//! The order is `hello`, buffered events, `replay-end`, live events. The buffer holds 500 by
//! default, so a late client can start in mid-run, with a first `seq` above 1.

use super::{StepAction, Usage};
use crate::wire::{family, wire};
use crate::{Json, Text, Timestamp, UnixMillis};

/// One `data:` frame. No frame ends the stream.
#[wire(tag = "type")]
pub enum DevtoolsFrame {
    /// The first frame.
    #[wire("hello")]
    Hello(Hello),
    /// An event.
    #[wire("agent-event")]
    AgentEvent(Box<EventFrame>),
    /// The buffered events are all sent.
    #[wire("replay-end")]
    ReplayEnd(ReplayEnd),
}

/// The payload of [`DevtoolsFrame::Hello`].
#[wire]
pub struct Hello {
    /// The protocol's version, 1.
    #[wire(init = 1)]
    pub protocol: Option<u64>,
    /// The server.
    #[wire(new)]
    pub server_id: Option<Text>,
    /// When the client attached.
    #[wire(now)]
    pub since: Option<Timestamp>,
}

/// The payload of [`DevtoolsFrame::AgentEvent`].
#[wire]
pub struct EventFrame {
    /// From 1, rising by 1.
    #[wire(new)]
    pub seq: Option<u64>,
    /// When it happened.
    #[wire(now)]
    pub at: Option<UnixMillis>,
    /// What happened.
    pub event: AgentEvent,
}

/// The payload of [`DevtoolsFrame::ReplayEnd`].
#[wire]
pub struct ReplayEnd {
    /// The last number given out, again; 0 if there was none.
    #[wire(new)]
    pub seq: Option<u64>,
}

/// What an agent does. [`LogEvent`](super::LogEvent) has the same types with other fields.
#[wire(tag = "type")]
pub enum AgentEvent {
    /// A step begins.
    #[wire("agent:step")]
    AgentStep(AgentStep),
    /// A model call begins.
    #[wire("llm:start")]
    LlmStart(LlmStart),
    /// The model began to answer. Only the chat controller says so.
    #[wire("llm:first-token")]
    LlmFirstToken(LlmFirstToken),
    /// A model call ends, also after an error.
    #[wire("llm:end")]
    LlmEnd(LlmEnd),
    /// A tool call begins. Calls run one after another.
    #[wire("tool:start")]
    ToolStart(ToolStart),
    /// A tool call ends. If it threw, an error came just before.
    #[wire("tool:end")]
    ToolEnd(ToolEnd),
    /// Earlier messages were loaded.
    #[wire("memory:load")]
    MemoryLoad(MemoryLoad),
    /// The conversation was saved.
    #[wire("memory:save")]
    MemorySave(MemorySave),
    /// A child agent begins. Its events follow inline, unlabelled.
    #[wire("agent:delegate:start")]
    DelegateStart(DelegateStart),
    /// A child agent succeeded. A failed one has no end.
    #[wire("agent:delegate:end")]
    DelegateEnd(DelegateEnd),
    /// The application reported progress.
    #[wire("progress")]
    Progress(Progress),
    /// The run was aborted. It comes once for each level of delegation.
    #[wire("run-aborted")]
    RunAborted(RunAborted),
    /// Something threw. It is fatal only inside a model call.
    #[wire("error")]
    Error(Box<ErrorEvent>),
}

/// The payload of [`AgentEvent::AgentStep`].
#[wire]
pub struct AgentStep {
    /// Its number, from 1. A child agent starts again.
    #[wire(new)]
    pub step: Option<u64>,
    /// Why it is taken.
    #[wire(new)]
    pub action: Option<StepAction>,
}

family! {
    first {
        /// The number of messages.
        #[wire(new)]
        pub message_count: Option<u64>,
    }

    /// The payload of [`AgentEvent::LlmStart`].
    pub struct LlmStart {
        /// The model. No built-in producer sets it.
        pub model: Option<Text>,
    }

    /// The payload of [`AgentEvent::MemoryLoad`].
    pub struct MemoryLoad {}

    /// The payload of [`AgentEvent::MemorySave`].
    pub struct MemorySave {}
}

/// The payload of [`AgentEvent::LlmFirstToken`].
#[wire]
pub struct LlmFirstToken {
    /// The wait for it.
    #[wire(new)]
    pub latency_ms: Option<u64>,
}

/// The payload of [`AgentEvent::LlmEnd`].
#[wire]
pub struct LlmEnd {
    /// The model's text, partial after an error.
    #[wire(new)]
    pub content: Option<Text>,
    /// The call's tokens.
    pub usage: Option<Usage>,
    /// How long it took.
    #[wire(new)]
    pub duration_ms: Option<u64>,
}

family! {
    first {
        /// The tool, or the child agent.
        pub name: Text,
    }

    /// The payload of [`AgentEvent::ToolStart`].
    pub struct ToolStart {
        /// The arguments: an object, or an array if the model gave one.
        #[wire(new)]
        pub args: Option<Json>,
    }

    /// The payload of [`AgentEvent::ToolEnd`].
    pub struct ToolEnd {
        /// Always a string: JSON text for an object, and `Error: ` and the message after a throw.
        #[wire(new)]
        pub result: Option<Text>,
        /// How long it ran.
        #[wire(new)]
        pub duration_ms: Option<u64>,
    }

    /// The payload of [`AgentEvent::DelegateStart`].
    pub struct DelegateStart {
        /// What the model asked of it. Unchecked, so any other value stays untyped.
        pub task: Option<Text>,
        /// From 1. It can restart, so pair starts and ends by nesting.
        #[wire(new)]
        pub depth: Option<u64>,
    }

    /// The payload of [`AgentEvent::DelegateEnd`].
    pub struct DelegateEnd {
        /// Its answer.
        #[wire(new)]
        pub result: Option<Text>,
        /// How long it ran.
        #[wire(new)]
        pub duration_ms: Option<u64>,
        /// As at its start.
        #[wire(new)]
        pub depth: Option<u64>,
    }
}

/// The payload of [`AgentEvent::Progress`].
#[wire]
pub struct Progress {
    /// What is being done.
    #[wire(new)]
    pub label: Option<Text>,
    /// Where it stands.
    #[wire(new)]
    pub status: Option<ProgressStatus>,
    /// More about it.
    pub detail: Option<Text>,
    /// How long it took, by the application's own clock.
    pub duration_ms: Option<f64>,
}

/// Where a piece of an application's work stands.
#[wire]
pub enum ProgressStatus {
    /// It begins.
    #[wire("start")]
    Start,
    /// It succeeded.
    #[wire("ok")]
    Ok,
    /// It was left out.
    #[wire("skip")]
    Skip,
    /// It failed.
    #[wire("error")]
    Error,
}

/// The payload of [`AgentEvent::RunAborted`].
#[wire]
pub struct RunAborted {}

/// The payload of [`AgentEvent::Error`].
#[wire]
pub struct ErrorEvent {
    /// The error.
    #[wire(new)]
    pub error: Option<ErrorInfo>,
}

/// An error without its message, which serializing loses. A plain `Error` gives no field at all.
#[wire]
pub struct ErrorInfo {
    /// Its class, such as `ToolError`.
    pub name: Option<Text>,
    /// Its code, such as `AK_TOOL_NOT_FOUND`. An open set.
    pub code: Option<Text>,
    /// What to try.
    pub hint: Option<Text>,
    /// Where to read more.
    pub docs_url: Option<Text>,
    /// What it wraps, free-form.
    pub cause: Option<Json>,
}
