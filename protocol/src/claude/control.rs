//! Requests and their answers. Both go both ways, with `--input-format stream-json`.

use crate::wire::wire;
use crate::{Json, Text};

/// A question that the other side must answer with a [`ControlResponse`].
#[wire(snake_case)]
pub struct ControlRequest {
    /// The id that the answer repeats.
    pub request_id: Text,
    /// The question.
    pub request: Request,
}

/// What is asked. The subtype tells which fields apply, and its other keys are free-form.
#[wire(snake_case, open)]
pub struct Request {
    /// The kind of question. New answers an unknown one with an error, and old not at all.
    pub subtype: RequestKind,
    /// In `can_use_tool`: the tool.
    pub tool_name: Option<Text>,
    /// In `hook_callback`: the id that the host gave its hook.
    pub callback_id: Option<Text>,
    /// In `can_use_tool`, the call's arguments. In `hook_callback`, the hook's input.
    pub input: Option<Json>,
    /// In `can_use_tool`: rules that would allow such calls from now on.
    pub permission_suggestions: Option<Vec<Json>>,
    /// The call that the question is about.
    pub tool_use_id: Option<Text>,
    /// In `initialize`: the host's hooks, by event.
    pub hooks: Option<Json>,
    /// In `set_permission_mode`: the mode.
    pub mode: Option<Text>,
}

/// The kind of a control request. Claude Code has some thirty more.
#[wire(open)]
pub enum RequestKind {
    /// The host registers its hooks. It is optional.
    #[wire("initialize")]
    Initialize,
    /// The host stops the current run. It succeeds even if there is none.
    #[wire("interrupt")]
    Interrupt,
    /// The host changes how calls are allowed. Old answers it twice.
    #[wire("set_permission_mode")]
    SetPermissionMode,
    /// The host asks after the MCP servers.
    #[wire("mcp_status")]
    McpStatus,
    /// Claude Code asks whether a call may run, with `--permission-prompt-tool stdio`.
    ///
    /// The answer is `{"behavior":"allow","updatedInput":…}` or `{"behavior":"deny","message":…}`.
    #[wire("can_use_tool")]
    CanUseTool,
    /// Claude Code runs a hook of the host's.
    #[wire("hook_callback")]
    HookCallback,
    /// A message to or from an MCP server inside the host.
    #[wire("mcp_message")]
    McpMessage,
    /// An MCP server asks the user.
    #[wire("elicitation")]
    Elicitation,
}

/// The answer to a [`ControlRequest`].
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
    /// The same as a code, such as `unsupported_request`.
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
