//! The types of event, and the envelope of those that hold a part.

use super::{ErrorEvent, Reasoning, Retry, StepFinish, StepStart, TextPart, ToolUse};
use crate::wire::wire;
use crate::{Text, UnixMillis};

/// One line of stdout.
#[wire(tag = "type", shared(timestamp: UnixMillis))]
pub enum Event {
    /// The model has begun to answer. A second one with the same `messageID` is a retry.
    #[wire("step_start")]
    StepStart(Box<Envelope<StepStart>>),
    /// A whole block of text. There are no deltas.
    #[wire("text")]
    Text(Box<Envelope<TextPart>>),
    /// A whole block of reasoning, with `--thinking`.
    #[wire("reasoning")]
    Reasoning(Box<Envelope<Reasoning>>),
    /// A tool call that has ended. Its start is never printed.
    #[wire("tool_use")]
    ToolUse(Box<Envelope<ToolUse>>),
    /// A model call and all its tools have ended. More steps can follow, whatever the reason.
    #[wire("step_finish")]
    StepFinish(Box<Envelope<StepFinish>>),
    /// Something failed. The run can still recover.
    #[wire("error")]
    Error(Box<ErrorEvent>),
    /// A request will be tried again, in version 2.
    #[wire("retry")]
    Retry(Box<Retry>),
}

impl Event {
    /// The `sessionID` that every variant has, an unknown one included.
    pub fn session_id(&self) -> Option<Text> {
        match self {
            Self::StepStart(event) => event.session_id.clone(),
            Self::Text(event) => event.session_id.clone(),
            Self::Reasoning(event) => event.session_id.clone(),
            Self::ToolUse(event) => event.session_id.clone(),
            Self::StepFinish(event) => event.session_id.clone(),
            Self::Error(event) => event.session_id.clone(),
            Self::Retry(event) => event.session_id.clone(),
            #[expect(deprecated)]
            Self::Unknown(event) => event.field("sessionID"),
        }
    }
}

/// An event that holds one finished part `P` of a message.
#[wire]
pub struct Envelope<P> {
    /// When it was printed, which can be seconds after it happened.
    #[wire(now)]
    pub timestamp: Option<UnixMillis>,
    /// The session. `--session` keeps it from one run to the next.
    #[wire("sessionID", new)]
    pub session_id: Option<Text>,
    /// What has happened.
    pub part: P,
}
