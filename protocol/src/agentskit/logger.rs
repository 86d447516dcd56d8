//! AgentEvents as the JSON console logger writes them, on a stdout that the program shares.
//!
//! The logger replaces text by its length in UTF-16 units. For the text, read [`devtools`](super::devtools).
//! There is no start or end of a run, no run id and no tool call id.

use super::{StepAction, Usage};
use crate::wire::{family, wire};
use crate::{Json, Text, Timestamp};

/// One line from the logger.
#[wire(tag = "type", shared(timestamp: Timestamp))]
pub enum LogEvent {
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
    LlmEnd(Box<LlmEnd>),
    /// A tool call begins. Calls run one after another.
    #[wire("tool:start")]
    ToolStart(ToolStart),
    /// A tool call ends. If it threw, an error came just before.
    #[wire("tool:end")]
    ToolEnd(Box<ToolEnd>),
    /// Earlier messages were loaded.
    #[wire("memory:load")]
    MemoryLoad(MemoryLoad),
    /// The conversation was saved.
    #[wire("memory:save")]
    MemorySave(MemorySave),
    /// A child agent begins. Its events follow inline, unlabelled.
    #[wire("agent:delegate:start")]
    DelegateStart(Box<DelegateStart>),
    /// A child agent succeeded. A failed one has no end.
    #[wire("agent:delegate:end")]
    DelegateEnd(Box<DelegateEnd>),
    /// The application reported progress. The logger drops all its fields.
    #[wire("progress")]
    Progress(Progress),
    /// The run was aborted. It comes once for each level of delegation.
    #[wire("run-aborted")]
    RunAborted(RunAborted),
    /// Something threw. It is fatal only inside a model call.
    #[wire("error")]
    Error(ErrorEvent),
}

family! {
    first {
        /// When it was logged. A line counts as an event only if it starts with this key.
        #[wire(before = "type", now)]
        pub timestamp: Option<Timestamp>,
    }

    /// A step begins.
    pub struct AgentStep {
        /// Its number, from 1. A child agent starts again.
        #[wire(new)]
        pub step: Option<u64>,
        /// Why it is taken.
        #[wire(new)]
        pub action: Option<StepAction>,
    }

    /// A model call begins.
    pub struct LlmStart {
        /// Messages in the request.
        #[wire(new)]
        pub message_count: Option<u64>,
        /// The model. No built-in producer sets it.
        pub model: Option<Text>,
    }

    /// The model began to answer.
    pub struct LlmFirstToken {
        /// The wait for it.
        #[wire(new)]
        pub latency_ms: Option<u64>,
    }

    /// A model call ends, also after an error.
    pub struct LlmEnd {
        /// How long the call took.
        #[wire(new)]
        pub duration_ms: Option<u64>,
        /// Its tokens.
        pub usage: Option<Usage>,
        /// The length of its text.
        #[wire(new)]
        pub content_length: Option<u64>,
    }

    /// A tool call begins.
    pub struct ToolStart {
        /// The tool.
        pub name: Text,
        /// The arguments: an object, or an array if the model gave one.
        #[wire(new)]
        pub args: Option<Json>,
    }

    /// A tool call ends.
    pub struct ToolEnd {
        /// The tool.
        pub name: Text,
        /// How long it ran.
        #[wire(new)]
        pub duration_ms: Option<u64>,
        /// The length of its result.
        #[wire(new)]
        pub result_length: Option<u64>,
    }

    /// Earlier messages were loaded.
    pub struct MemoryLoad {
        /// Messages that were loaded.
        #[wire(new)]
        pub message_count: Option<u64>,
    }

    /// The conversation was saved.
    pub struct MemorySave {
        /// Messages that were saved.
        #[wire(new)]
        pub message_count: Option<u64>,
    }

    /// A child agent begins.
    pub struct DelegateStart {
        /// The child.
        pub name: Text,
        /// What the model asked of it. Unchecked, so any other value stays untyped.
        pub task: Option<Text>,
        /// From 1. It can restart, so pair starts and ends by nesting.
        #[wire(new)]
        pub depth: Option<u64>,
    }

    /// A child agent succeeded.
    pub struct DelegateEnd {
        /// The child.
        pub name: Text,
        /// How long it ran.
        #[wire(new)]
        pub duration_ms: Option<u64>,
        /// The length of its answer.
        #[wire(new)]
        pub result_length: Option<u64>,
        /// As at its start.
        #[wire(new)]
        pub depth: Option<u64>,
    }

    /// The application reported progress.
    pub struct Progress {}

    /// The run was aborted.
    pub struct RunAborted {}

    /// Something threw.
    pub struct ErrorEvent {
        /// The error's message.
        #[wire(new)]
        pub error: Option<Text>,
    }
}
