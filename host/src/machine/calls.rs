//! An agent's own commands, and what can go wrong with one.

use std::fmt;
use std::sync::Arc;

use guestwire_protocol::AnyRecord;

use crate::model::{Outcome, Status};

/// Pairs a call with its response.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallId(pub(super) u64);

impl CallId {
    /// The call's number, which no other call or turn of the session has.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// One of an agent's own commands, with the type of its reply. `F` is the agent's format, and is inferred.
///
/// Each of Pi's [commands](guestwire_protocol::pi::rpc::Request) is one, and so is each of Claude
/// Code's [control requests](guestwire_protocol::claude::HostRequest), and each
/// [method](guestwire_protocol::rpc::Method) of ACP and of Codex's app-server.
pub trait AgentCommand<F>: Send + 'static {
    /// What a successful response carries.
    type Reply;

    /// The command as a record for stdin, under this id.
    fn into_record(self, id: &str) -> AnyRecord;

    /// Extracts the reply from a successful response.
    ///
    /// # Errors
    ///
    /// If the response has another shape than this command's.
    fn reply(response: AnyRecord) -> Result<Self::Reply, CallError>;
}

/// Why something that was asked of an agent was not done.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum CallError {
    /// The agent refused, for this reason.
    Refused(String),
    /// The response was malformed, too long or of the wrong shape.
    Unreadable,
    /// The agent is gone. The outcome has its exit and its stderr.
    Gone(Arc<Outcome>),
    /// The agent does not support the request, for this reason. Nothing was sent.
    Unsupported(String),
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(reason) => write!(f, "the agent refused the command: {reason}"),
            Self::Unreadable => f.write_str("the agent's response could not be read"),
            Self::Gone(outcome) if outcome.was_stopped && outcome.status == Status::TimedOut => {
                write!(f, "the agent was stopped before it answered: {}", outcome.reason)
            }
            Self::Gone(outcome) => match outcome.exit {
                Some(exit) => write!(f, "the agent {exit} before it answered"),
                None => f.write_str("the agent was gone before it answered"),
            },
            Self::Unsupported(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for CallError {}
