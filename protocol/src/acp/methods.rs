//! The parameters and results of requests.

use super::content::Block;
use super::tool::ToolCall;
use crate::wire::wire;
use crate::{Json, Nullable, Text};

/// What the client offers. Its other keys are free-form.
#[wire(open)]
pub struct InitializeParams {
    /// The latest version that it speaks.
    pub protocol_version: u64,
    /// In version 1, what it offers, such as a file system.
    pub client_capabilities: Option<Json>,
    /// In version 1, who it is.
    pub client_info: Option<Nullable<Implementation>>,
    /// In version 2, what it offers.
    pub capabilities: Option<Json>,
    /// In version 2, who it is.
    pub info: Option<Implementation>,
}

/// What the agent offers. Its other keys are free-form.
#[wire(open)]
pub struct InitializeResult {
    /// The version that both now speak.
    pub protocol_version: u64,
    /// In version 1, what it offers.
    pub agent_capabilities: Option<Json>,
    /// In version 1, who it is.
    pub agent_info: Option<Nullable<Implementation>>,
    /// In version 2, what it offers.
    pub capabilities: Option<Json>,
    /// In version 2, who it is.
    pub info: Option<Implementation>,
}

/// A program. Its other keys are free-form.
#[wire(open)]
pub struct Implementation {
    /// Its name.
    pub name: Text,
    /// Its version.
    #[wire(new)]
    pub version: Option<Text>,
}

/// How a session is opened. Its other keys are free-form.
#[wire(open)]
pub struct NewSessionParams {
    /// The folder to work in, as an absolute path.
    #[wire(new)]
    pub cwd: Option<Text>,
    /// The MCP servers that the agent is to use.
    #[wire(init = Vec::new())]
    pub mcp_servers: Option<Vec<Json>>,
}

/// Which session is loaded. Its other keys are free-form.
#[wire(open)]
pub struct LoadSessionParams {
    /// The session.
    pub session_id: Text,
    /// The folder to work in, as an absolute path.
    #[wire(new)]
    pub cwd: Option<Text>,
    /// The MCP servers that the agent is to use.
    #[wire(init = Vec::new())]
    pub mcp_servers: Option<Vec<Json>>,
}

/// Which session is resumed. Its other keys are free-form.
#[wire(open)]
pub struct ResumeSessionParams {
    /// The session.
    pub session_id: Text,
    /// The folder to work in, as an absolute path.
    #[wire(new)]
    pub cwd: Option<Text>,
    /// The MCP servers that the agent is to use.
    #[wire(init = Vec::new())]
    pub mcp_servers: Option<Vec<Json>>,
    /// In version 2, where a replay is to start.
    pub replay_from: Option<Json>,
}

/// A session that has been opened. Its other keys are free-form.
#[wire(open)]
pub struct SessionResult {
    /// The id of a new session.
    pub session_id: Option<Text>,
    /// Its settings.
    pub config_options: Option<Nullable<Vec<ConfigOption>>>,
    /// Its models, with `currentModelId`, in agents from before there were settings.
    pub models: Option<Json>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// A setting. Its other keys are free-form.
#[wire(open)]
pub struct ConfigOption {
    /// Its id, in version 1.
    pub id: Option<Text>,
    /// Its id, in version 2.
    pub config_id: Option<Text>,
    /// What it is about, such as `model`.
    pub category: Option<Nullable<Text>>,
    /// Its value.
    pub current_value: Option<Json>,
}

/// A new value for a setting. Its other keys are free-form.
#[wire(open)]
pub struct SetConfigOptionParams {
    /// The session.
    pub session_id: Text,
    /// The setting.
    pub config_id: Text,
    /// The type of the value, such as `id` in version 2.
    #[wire("type")]
    pub kind: Option<Text>,
    /// The value.
    pub value: Json,
}

/// A prompt. Its other keys are free-form.
#[wire(open)]
pub struct PromptParams {
    /// The session.
    pub session_id: Text,
    /// What the user says.
    pub prompt: Vec<Block>,
}

/// Whose turn is stopped.
#[wire]
pub struct CancelParams {
    /// The session.
    pub session_id: Text,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// A question on whether a call may run.
#[wire]
pub struct PermissionParams {
    /// The session.
    pub session_id: Text,
    /// In version 1, the call.
    pub tool_call: Option<ToolCall>,
    /// In version 2, the question.
    pub title: Option<Text>,
    /// In version 2, why it is asked.
    pub description: Option<Nullable<Text>>,
    /// In version 2, what it is about.
    pub subject: Option<Nullable<PermissionSubject>>,
    /// The answers to choose from.
    pub options: Vec<PermissionOption>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// What a permission is for. Its other keys are free-form.
#[wire(open)]
pub struct PermissionSubject {
    /// The call, if it is for one.
    pub tool_call: Option<ToolCall>,
}

/// One answer. Choose it by its kind, since each agent has its own ids.
#[wire]
pub struct PermissionOption {
    /// What the response names.
    pub option_id: Text,
    /// Its label.
    #[wire(new)]
    pub name: Option<Text>,
    /// What it does.
    pub kind: PermissionKind,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// What an answer does.
#[wire]
pub enum PermissionKind {
    /// The call runs.
    #[wire("allow_once")]
    AllowOnce,
    /// The call runs, and so do later ones like it.
    #[wire("allow_always")]
    AllowAlways,
    /// The call does not run.
    #[wire("reject_once")]
    RejectOnce,
    /// The call does not run, and nor do later ones like it.
    #[wire("reject_always")]
    RejectAlways,
}

/// The client's answer. Its other keys are free-form.
#[wire(open)]
pub struct PermissionResult {
    /// What it has chosen.
    pub outcome: PermissionOutcome,
}

/// What became of a question.
#[wire(tag = "outcome")]
pub enum PermissionOutcome {
    /// The client has chosen an option.
    #[wire("selected")]
    Selected(Selected),
    /// The client has cancelled the turn, or has no answer.
    #[wire("cancelled")]
    Cancelled(Dismissed),
}

/// A chosen option. Its other keys are free-form.
#[wire(open)]
pub struct Selected {
    /// The option.
    pub option_id: Text,
}

/// No option. Its keys are free-form.
#[wire(open)]
pub struct Dismissed {}

impl InitializeResult {
    /// Who the agent is, in either version.
    pub fn agent(&self) -> Option<&Implementation> {
        self.info.as_ref().or(self.agent_info.as_ref().and_then(Option::as_ref))
    }
}

impl SessionResult {
    /// The setting that chooses the model.
    pub fn model_option(&self) -> Option<&ConfigOption> {
        let is_model = |option: &&ConfigOption| matches!(&option.category, Some(Some(category)) if category == "model");
        self.config_options.iter().flatten().flatten().find(is_model)
    }

    /// The session's model.
    pub fn model(&self) -> Option<Text> {
        let by_option = self.model_option().and_then(|option| option.current_value.clone());
        by_option.or_else(|| self.models.as_ref()?.get("currentModelId"))?.to_text()
    }
}

impl PermissionParams {
    /// The call that it is about, in either version.
    pub fn call(&self) -> Option<&ToolCall> {
        self.tool_call.as_ref().or_else(|| self.subject.as_ref()?.as_ref()?.tool_call.as_ref())
    }
}
