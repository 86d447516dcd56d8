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

/// The first frame.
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

/// An event.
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

/// The buffered events are all sent.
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

/// A step begins.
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

    /// A model call begins.
    pub struct LlmStart {
        /// The model. No built-in producer sets it.
        pub model: Option<Text>,
    }

    /// Earlier messages were loaded.
    pub struct MemoryLoad {}

    /// The conversation was saved.
    pub struct MemorySave {}
}

/// The model began to answer.
#[wire]
pub struct LlmFirstToken {
    /// The wait for it.
    #[wire(new)]
    pub latency_ms: Option<u64>,
}

/// A model call ends, also after an error.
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

    /// A tool call begins.
    pub struct ToolStart {
        /// The arguments: an object, or an array if the model gave one.
        #[wire(new)]
        pub args: Option<Json>,
    }

    /// A tool call ends.
    pub struct ToolEnd {
        /// Always a string: JSON text for an object, and `Error: ` and the message after a throw.
        #[wire(new)]
        pub result: Option<Text>,
        /// How long it ran.
        #[wire(new)]
        pub duration_ms: Option<u64>,
    }

    /// A child agent begins.
    pub struct DelegateStart {
        /// What the model asked of it. Unchecked, so any other value stays untyped.
        pub task: Option<Text>,
        /// From 1. It can restart, so pair starts and ends by nesting.
        #[wire(new)]
        pub depth: Option<u64>,
    }

    /// A child agent succeeded.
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

/// The application reported progress.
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

/// The run was aborted.
#[wire]
pub struct RunAborted {}

/// Something threw.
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
