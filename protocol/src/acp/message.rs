//! The table of methods.

use super::methods::{
    CancelParams, InitializeParams, InitializeResult, LoadSessionParams, NewSessionParams,
    PermissionParams, PermissionResult, PromptParams, ResumeSessionParams, SessionResult,
    SetConfigOptionParams,
};
use super::turn::PromptResult;
use super::update::UpdateParams;
use crate::rpc::{Method, messages};
use crate::{Json, Text};

messages! {
    first {
        /// Always `2.0`.
        #[wire(before = "method", init = Text::from("2.0"))]
        pub jsonrpc: Option<Text>,
    }
    last {}
    requests {
        /// The two sides agree on a version. It opens a connection.
        Client "initialize" Initialize(InitializeParams) -> InitializeResult;
        /// The client opens a session.
        Client "session/new" NewSession(NewSessionParams) -> SessionResult;
        /// The client opens an earlier session. The agent replays its history, and then responds.
        Client "session/load" LoadSession(LoadSessionParams) -> SessionResult;
        /// The client opens an earlier session, without a replay unless it asks for one.
        Client "session/resume" ResumeSession(ResumeSessionParams) -> SessionResult;
        /// The client starts a turn.
        Client "session/prompt" Prompt(PromptParams) -> PromptResult;
        /// The client changes a setting, such as the model.
        Client "session/set_config_option" SetConfigOption(SetConfigOptionParams) -> Json;
        /// The agent asks whether a tool call may run.
        Agent "session/request_permission" RequestPermission(PermissionParams) -> PermissionResult;
    }
    notifications {
        /// The client stops a session's turn, which must then end as `cancelled`.
        Client "session/cancel" Cancel(CancelParams);
        /// Something has happened in a session.
        Agent "session/update" Update(UpdateParams);
    }
    other_client_methods
        "auth/login auth/logout auth/status authenticate logout providers/disable providers/list
        providers/set proxy/initialize quota/status session/archive session/close session/delete
        session/fork session/list session/options session/set_mode session/set_model
        session/set_title session/status session/unarchive terminal/cancel tool_call/cancel"
    other_agent_methods
        "_auth/status_update auth/status_update elicitation/complete elicitation/create
        fs/read_text_file fs/write_text_file quota/status_update terminal/create terminal/kill
        terminal/output terminal/release terminal/wait_for_exit"
    methods_of_both "$/cancel_request mcp/message proxy/successor"
}

impl crate::Record for Message {
    fn can_show_format(&self) -> bool {
        match self {
            Self::Success(response) => {
                InitializeParams::read_result(&response.result).is_ok()
                    || (self.has_version() && response.result.get("stopReason").is_some())
            }
            Self::Failure(_) => false,
            Self::OtherFromClient(_) | Self::OtherFromAgent(_) => self.has_version(),
            _ => true,
        }
    }
}

impl Message {
    fn has_version(&self) -> bool {
        crate::WireForm::get(self, "jsonrpc").is_some()
    }
}
