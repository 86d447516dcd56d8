//! Asking the host whether a tool may run. Since alineo 0.4.0.

use crate::wire::wire;
use crate::{Json, Text};

/// A tool call waits for the host's decision.
#[wire]
pub struct PermissionRequest {
    /// What the answer names.
    pub request_id: Text,
    /// The tool.
    #[wire(new)]
    pub tool: Option<Text>,
    /// What it would act on, such as a command or a path.
    pub target: Option<Text>,
    /// The question, for a person.
    pub title: Option<Text>,
    /// From a harness, its own event that this one was made from.
    pub raw: Option<Json>,
}

/// A request has its answer.
#[wire]
pub struct PermissionResolved {
    /// The request.
    pub request_id: Text,
    /// The answer.
    #[wire(new)]
    pub decision: Option<Decision>,
    /// From a harness, its own event that this one was made from.
    pub raw: Option<Json>,
}

/// The body of `POST /permission-response`.
#[wire]
pub struct PermissionResponse {
    /// The request.
    pub request_id: Text,
    /// The answer.
    pub decision: Decision,
}

/// The answer to a permission request.
#[wire]
pub struct Decision {
    /// Whether the tool may run.
    pub kind: DecisionKind,
    /// What the model is told of a rejection.
    pub feedback: Option<Text>,
}

/// Whether a tool may run.
#[wire]
pub enum DecisionKind {
    /// This call may.
    #[wire("once")]
    Once,
    /// This call and later ones like it may.
    #[wire("always")]
    Always,
    /// It may not.
    #[wire("reject")]
    Reject,
}
