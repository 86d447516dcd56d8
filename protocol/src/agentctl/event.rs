//! The envelope, and the types of event.

use super::payloads::*;
use crate::wire::wire;
use crate::{Text, Timestamp};

/// One line of an adapter's stdout, or one server-sent event of `agentctl serve`.
#[wire(tag = "type", shared(ts: Timestamp, session_id: Text, traceparent: Text))]
pub enum Event {
    /// An adapter's run begins.
    #[wire("session.started")]
    SessionStarted(Box<Envelope<SessionStarted>>),
    /// A whole message. There are no deltas.
    #[wire("message")]
    Message(Box<Envelope<Message>>),
    /// A tool call begins. Several can be open.
    #[wire("tool.call")]
    ToolCall(Box<Envelope<ToolCall>>),
    /// A tool call ends. From opencode, a result can repeat or lack its call.
    #[wire("tool.result")]
    ToolResult(Box<Envelope<ToolResult>>),
    /// Something is amiss. It never changes the outcome.
    #[wire("warning")]
    Warning(Box<Envelope<Warning>>),
    /// Something failed. The run can go on, but it has failed.
    #[wire("error")]
    Error(Box<Envelope<Failure>>),
    /// An adapter's run, or a chat, ends.
    #[wire("session.ended")]
    SessionEnded(Box<Envelope<SessionEnded>>),
    /// A chat was left, to be resumed.
    #[wire("session.paused")]
    SessionPaused(Box<Envelope<SessionPaused>>),
    /// A chat was resumed.
    #[wire("session.resumed")]
    SessionResumed(Box<Envelope<SessionResumed>>),
    /// A chat is too old to go on.
    #[wire("session.expired")]
    SessionExpired(Box<Envelope<SessionExpired>>),
    /// A model call begins. Declared, but no adapter emits it.
    #[wire("model.request")]
    ModelRequest(Box<Envelope<ModelRequest>>),
    /// A model call ends. Declared, but no adapter emits it.
    #[wire("model.response")]
    ModelResponse(Box<Envelope<ModelResponse>>),
    /// A reserved name.
    #[wire("tool.started")]
    ToolStarted(Box<Envelope<ToolStarted>>),
    /// A reserved name.
    #[wire("tool.completed")]
    ToolCompleted(Box<Envelope<ToolCompleted>>),
    /// A reserved name.
    #[wire("tool.failed")]
    ToolFailed(Box<Envelope<ToolFailed>>),
    /// A reserved name.
    #[wire("artifact.created")]
    ArtifactCreated(Box<Envelope<ArtifactCreated>>),
    /// A reserved name.
    #[wire("audit.event")]
    AuditEvent(Box<Envelope<AuditEvent>>),
}

/// What every event holds. `D` is the event's own payload.
#[wire]
pub struct Envelope<D> {
    /// The protocol's version. The host rejects anything but 1.
    #[wire(before = "type", init = 1)]
    pub v: Option<u64>,
    /// When it happened. Times need not rise.
    #[wire(now)]
    pub ts: Option<Timestamp>,
    /// The adapter's own id for its run. It can change within a stream, and can be empty.
    #[wire(new)]
    pub session_id: Option<Text>,
    /// The payload.
    pub data: D,
    /// `agent-controller.dev/events/v1alpha1`, when tracing is on.
    #[wire(also_before = "type")]
    pub api_version: Option<Text>,
    /// The W3C trace context of the run, when tracing is on.
    #[wire(also_before = "data")]
    pub traceparent: Option<Text>,
}
