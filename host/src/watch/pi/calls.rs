//! What a host asks of Pi, and what it gets.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use guestwire_protocol::pi::rpc::RequestId;

use crate::model::{Budget, Outcome};

const ID_PREFIX: &str = "guestwire-";

/// Pairs a command with its response.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallId(pub(super) u64);

impl CallId {
    pub(super) fn parse(id: &str) -> Option<Self> {
        id.strip_prefix(ID_PREFIX)?.parse().ok().map(Self)
    }

    pub(super) fn on_wire(self) -> RequestId {
        format!("{ID_PREFIX}{}", self.0).as_str().into()
    }
}

/// The limits of one prompt. Past either, its run is aborted, and Pi lives on for the next prompt.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PromptLimits {
    pub(super) timeout: Option<Duration>,
    pub(super) budget: Budget,
}

impl PromptLimits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Aborts the run this long after the prompt is sent. It is then `timed_out`.
    #[must_use]
    pub fn with_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// Aborts the run once it has spent more than this since the prompt was accepted. It is then `cancelled`.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }
}

/// What became of a prompt.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Prompted {
    /// It started or joined a run, which ended like this.
    Ran(Arc<Outcome>),
    /// An extension took it, as with a slash command, and no run followed.
    Handled,
}

/// The host's answer to an extension's dialog.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DialogAnswer {
    /// For `select`, `input` and `editor`.
    Value(String),
    /// For `confirm`.
    Confirmed(bool),
    /// For any: the user gives no answer.
    Cancel,
}

/// Why a call has no result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum CallError {
    /// Pi refused the command, for this reason.
    Refused(String),
    /// The response was malformed, too long or of the wrong shape.
    Unreadable,
    /// Pi is gone. The outcome has its exit and its stderr.
    Gone(Arc<Outcome>),
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(reason) => write!(f, "Pi refused the command: {reason}"),
            Self::Unreadable => f.write_str("Pi's response could not be read"),
            Self::Gone(outcome) => match outcome.exit {
                Some(exit) => write!(f, "Pi {exit} before it answered"),
                None => f.write_str("Pi was gone before it answered"),
            },
        }
    }
}

impl std::error::Error for CallError {}
