//! The `[type] {json}` lines that `agentctl run` and `agentctl chat` print by default.

use super::event::{Envelope, Event};
use super::payloads::*;
use crate::format::ReadRecord;
use crate::format::framing::{Framing, Lines, Markers, Namespace, Recovery};
use crate::wire::marked_records;

pub(crate) const TEXT_FRAMING: Framing = Framing::Lines(Lines {
    markers: Markers { listed: TextLine::MARKERS, namespace: Some(Namespace::Brackets) },
    openings: &[],
    // A chat's prompt, `> `, stands ahead of the first line of each turn.
    recovery: Recovery::Always,
    ..Lines::JSON
});

macro_rules! text_lines {
    ($($(#[$doc:meta])* $variant:ident($payload:ty) = $marker:literal,)*) => {
        marked_records! {
            /// An event as agentctl prints it for people: its type in brackets, and then its data,
            /// which gains `ts`. The rest of the envelope is lost, the session's id included.
            pub enum TextLine in AgentctlText {
                $($(#[$doc])* $variant($payload) = Some($marker),)*
            }
        }

        impl TextLine {
            /// The event that was printed, without a session's id. `None` if the line has no type.
            pub fn to_event(&self) -> Option<Event> {
                match self {
                    $(Self::$variant(data) => {
                        let mut envelope = Envelope::new("", <$payload>::clone(data));
                        (envelope.ts, envelope.session_id) = (envelope.data.ts.take(), None);
                        Some(Event::$variant(envelope.into()))
                    })*
                    _ => None,
                }
            }
        }
    };
}

text_lines! {
    /// An adapter's run begins.
    SessionStarted(SessionStarted) = "[session.started]",
    /// A whole message.
    Message(Message) = "[message]",
    /// A tool call begins.
    ToolCall(ToolCall) = "[tool.call]",
    /// A tool call ends.
    ToolResult(ToolResult) = "[tool.result]",
    /// Something is amiss.
    Warning(Warning) = "[warning]",
    /// Something failed, and so has the run.
    Error(Failure) = "[error]",
    /// An adapter's run, or a chat, ends.
    SessionEnded(SessionEnded) = "[session.ended]",
    /// A chat was left, to be resumed.
    SessionPaused(SessionPaused) = "[session.paused]",
    /// A chat was resumed.
    SessionResumed(SessionResumed) = "[session.resumed]",
    /// A chat is too old to go on.
    SessionExpired(SessionExpired) = "[session.expired]",
    /// A model call begins. No adapter emits it.
    ModelRequest(ModelRequest) = "[model.request]",
    /// A model call ends. No adapter emits it.
    ModelResponse(ModelResponse) = "[model.response]",
}
