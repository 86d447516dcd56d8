//! Control requests and their answers, with `--input-format stream-json`. The host and Claude Code
//! each send both.

use super::{Answer, Request};
use crate::wire::wire;
use crate::{Json, Text};

/// A question that the other side must answer, with a [`ControlResponse`] or a [`HostResponse`].
#[wire(snake_case)]
pub struct ControlRequest {
    /// The id that the answer repeats.
    pub request_id: Text,
    /// Set on some hook callbacks. It changes nothing for a host.
    pub flush: Option<bool>,
    /// The question.
    pub request: Request,
}

/// The host's answer to a [`ControlRequest`] of Claude Code's.
#[wire]
pub struct HostResponse {
    /// The answer. The request's id is inside it.
    pub response: HostReply,
}

/// What the host answers. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct HostReply {
    /// Whether the request was carried out. An error fails the call that it was about.
    pub subtype: ResponseKind,
    /// The id of the request. Claude Code ignores a wrong or a late one.
    pub request_id: Text,
    /// The answer to a request that succeeded.
    pub response: Option<Answer>,
    /// Why it failed.
    pub error: Option<Text>,
}

/// Claude Code's answer to a [`ControlRequest`]. With `--replay-user-messages`, the host's own
/// answers come back in this form too.
#[wire]
pub struct ControlResponse {
    /// The answer. The request's id is inside it.
    pub response: Response,
}

/// What is answered. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct Response {
    /// Whether the request was carried out.
    pub subtype: ResponseKind,
    /// The id of the request.
    pub request_id: Text,
    /// What a request that succeeded gives, if anything.
    pub response: Option<Json>,
    /// Why it failed.
    pub error: Option<Text>,
    /// Why it failed, as a code such as `unsupported_request`.
    pub error_code: Option<Text>,
}

/// Whether a control request was carried out.
#[wire(open)]
pub enum ResponseKind {
    /// It was. Denying a call is a success too.
    #[wire("success")]
    Success,
    /// It was not.
    #[wire("error")]
    Error,
}

/// A request that needs no answer any more.
#[wire(snake_case)]
pub struct ControlCancel {
    /// The id of the request.
    pub request_id: Text,
}

/// A record that only keeps a connection open. It has no fields.
#[wire]
pub struct KeepAlive {}
