//! What a machine gives its caller.

use guestwire_protocol::AnyRecord;

use super::ask::Ask;
use super::calls::{CallError, CallId};
use super::prompt::TurnId;
use crate::model::Update;
use crate::runs::TurnEnd;

/// Something for the host, in the order in which it happened. Outside a session, every output is an
/// update.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "most outputs are updates")]
pub enum Output {
    /// An item, an activity, or the last outcome.
    Update(Update),
    /// The agent waits for an [answer](super::Machine::answer).
    Ask(Box<Ask>),
    /// A prompt has its outcome. Every prompt gets one.
    TurnEnd(TurnId, TurnEnd),
    /// A call has its result. Read a response with [`AgentCommand::reply`](super::AgentCommand::reply).
    Response(CallId, Result<Box<AnyRecord>, CallError>),
}
