//! Any agent that speaks the Agent Client Protocol.

use guestwire_codecs::Item;
use guestwire_protocol::acp::{
    self, Block, Call, CancelParams, Dismissed, ImageBlock, Implementation, InitializeParams,
    InitializeResult, LoadSessionParams, NewSessionParams, Notification, PermissionKind,
    PermissionOption, PermissionParams, PermissionResult, PromptParams, ResumeSessionParams,
    Selected, SetConfigOptionParams, TextBlock,
};
use guestwire_protocol::rpc::{Method, RpcMessage};
use guestwire_protocol::{AnyRecord, Json, Text, WireForm, WireFormat, format};

use super::rpc;
use crate::machine::ask::{
    Answer, ApprovalForm, AskForm, Choice, QuestionForm, ToolCall, ToolKind,
};
use crate::machine::calls::{AgentCommand, CallError};
use crate::machine::prompt::Prompt;
use crate::machine::protocol::{Handshake, Message, Protocol, SessionOptions};
use crate::runs::{AskedCall, Questions};
use crate::systems::shared::fields::present;

/// The session asks for this version of ACP, since version 1 reports many failures as a success.
const LATEST_VERSION: u64 = 2;

#[derive(Debug)]
pub struct Acp {
    folder: Option<String>,
    /// The session to resume, and after the handshake the one that is open.
    session: Option<String>,
    /// `None` until the agent has answered `initialize`.
    version: Option<u64>,
    /// The id of the setting that chooses the model.
    model_option: Option<Text>,
}

impl Acp {
    pub fn new(options: SessionOptions) -> Self {
        Self { folder: options.folder, session: options.resume, version: None, model_option: None }
    }

    fn session(&self) -> &str {
        self.session.as_deref().unwrap_or_default()
    }

    fn open_session(&self, id: &str, greeting: &InitializeResult) -> Result<AnyRecord, CallError> {
        let unsupported = |why: String| Err(CallError::Unsupported(why));
        let (version, offered) = (greeting.protocol_version, greeting.agent_capabilities.as_ref());
        let can_resume = offered.and_then(|it| it.get("sessionCapabilities")?.get("resume"));
        let can_load = offered.and_then(|it| it.get("loadSession"));
        let Some(folder) = self.folder.as_deref() else {
            return unsupported("an ACP agent must be told which folder to work in".into());
        };
        match self.session.as_deref() {
            _ if !(1..=LATEST_VERSION).contains(&version) => {
                unsupported(format!("the agent speaks only version {version} of ACP"))
            }
            None => Ok(NewSessionParams::new(folder).into_record(id)),
            Some(session) if version > 1 || can_resume.is_some_and(|it| it.as_str() != "null") => {
                Ok(ResumeSessionParams::new(session, folder).into_record(id))
            }
            Some(session) if can_load.is_some_and(|it| it.as_str() == "true") => {
                Ok(LoadSessionParams::new(session, folder).into_record(id))
            }
            Some(_) => unsupported("the agent cannot resume a session".into()),
        }
    }
}

/// The `initialize` request. It has the fields of ACP 1 and 2, since the agent has yet to choose a
/// version, and it offers no capabilities.
fn greeting() -> InitializeParams {
    let client = Implementation::new(rpc::CLIENT_NAME, rpc::CLIENT_VERSION);
    let nothing = Json::object::<&str>([]);
    InitializeParams::new(LATEST_VERSION)
        .with_client_capabilities(nothing.clone())
        .with_client_info(Some(client.clone()))
        .with_capabilities(nothing)
        .with_info(client)
}

impl Protocol for Acp {
    fn handshake(&mut self, id: &str, response: Option<AnyRecord>) -> Result<Handshake, CallError> {
        let Some(response) = response else {
            return Ok(Handshake::Send(vec![greeting().into_record(id)]));
        };
        if self.version.is_none() {
            let greeting = InitializeParams::reply(response)?;
            self.version = Some(greeting.protocol_version);
            return Ok(Handshake::Send(vec![self.open_session(id, &greeting)?]));
        }
        // ACP 1 lets the result of `session/load` be `null`.
        let opened = NewSessionParams::reply(response).unwrap_or_default();
        self.model_option =
            opened.model_option().and_then(|it| it.config_id.clone().or(it.id.clone()));
        let session = self.session.take().or(opened.session_id.map(Into::into));
        self.session = Some(session.ok_or(CallError::Unreadable)?);
        Ok(Handshake::Done(self.session.clone()))
    }

    fn prompt(&self, id: &str, prompt: &Prompt) -> AnyRecord {
        let images =
            prompt.images.iter().map(|it| Block::from(ImageBlock::new(&it.base64, &it.media_type)));
        let blocks: Vec<_> = images.chain([TextBlock::new(&prompt.text).into()]).collect();
        PromptParams::new(self.session(), blocks).into_record(id)
    }

    fn interrupt(&self, _: &str) -> Option<AnyRecord> {
        Some(AnyRecord::Acp(Notification::new(CancelParams::new(self.session())).into()))
    }

    fn set_model(&mut self, id: &str, model: &str) -> Result<AnyRecord, CallError> {
        let model = Json::from(Text::from(model));
        let Some(option) = self.model_option.clone() else {
            // An agent with no config option for its model, such as Gemini CLI, takes the older
            // method `session/set_model`.
            let params = Json::object([
                ("sessionId", Text::from(self.session()).into()),
                ("modelId", model),
            ]);
            let call = Call::new().with_id(id).with_params(params).to_json();
            let method = ("method".into(), Text::from("session/set_model").into());
            let request = Json::object(call.members().chain([method]));
            return Ok(AnyRecord::Acp(
                acp::Message::from_json(request.as_str()).expect("it is an object"),
            ));
        };
        let mut params = SetConfigOptionParams::new(self.session(), option, model);
        params.kind = self.version.filter(|version| *version > 1).map(|_| "id".into());
        Ok(params.into_record(id))
    }

    fn answer(&self, id: &str, request: &AnyRecord, answers: &[Answer]) -> AnyRecord {
        let options = match format::Acp.narrow(request) {
            Some(acp::Message::RequestPermission(request)) => &request.params.options[..],
            _ => &[],
        };
        let chosen = match answers.first() {
            Some(Answer::Allow) => of_kind(options, &PermissionKind::AllowOnce),
            Some(Answer::AllowForSession) => lasting_option(options),
            Some(Answer::Chosen(labels)) => {
                options.iter().find(|it| labels.contains(&label(it).into()))
            }
            _ => of_kind(options, &PermissionKind::RejectOnce),
        };
        permission(id, chosen)
    }

    fn dismissal(&self, id: &str) -> Option<AnyRecord> {
        Some(permission(id, None))
    }

    fn read(&mut self, item: &Item<AnyRecord>, questions: &Questions) -> Message {
        match item.record().and_then(|record| format::Acp.narrow(record)) {
            Some(acp::Message::RequestPermission(request)) => {
                let id = request.id.to_string();
                let call = questions.get(&id).and_then(|question| question.call.clone());
                Message::Request(id, vec![form_of(&request.params, call)])
            }
            Some(message) => rpc::classify(message, AnyRecord::Acp),
            None => rpc::classify_unreadable(item),
        }
    }
}

impl<M: Method<Message = acp::Message>> AgentCommand<format::Acp> for M {
    type Reply = M::Result;

    fn into_record(self, id: &str) -> AnyRecord {
        AnyRecord::Acp(self.into_request(id.into()))
    }

    fn reply(response: AnyRecord) -> Result<Self::Reply, CallError> {
        rpc::result_of::<M>(format::Acp.narrow(&response))
    }
}

fn permission(id: &str, chosen: Option<&PermissionOption>) -> AnyRecord {
    let result = match chosen {
        Some(option) => PermissionResult::new(Selected::new(option.option_id.clone())),
        None => PermissionResult::new(Dismissed::new()),
    };
    AnyRecord::Acp(acp::Message::success(rpc::request_id(id), result.to_json()))
}

fn label(option: &PermissionOption) -> &str {
    option.name.as_ref().unwrap_or(&option.option_id)
}

fn of_kind<'a>(
    options: &'a [PermissionOption],
    kind: &PermissionKind,
) -> Option<&'a PermissionOption> {
    options.iter().find(|option| option.kind == *kind)
}

/// The protocol does not say how long `allow_always` lasts, so an option whose label mentions the
/// session is preferred.
fn lasting_option(options: &[PermissionOption]) -> Option<&PermissionOption> {
    let lasting = options.iter().filter(|option| option.kind == PermissionKind::AllowAlways);
    lasting.min_by_key(|option| !label(option).contains("session"))
}

/// A permission request is an approval only if it is about a tool call and offers `allow_once`. Any
/// other becomes a question with the options as its choices.
fn form_of(params: &PermissionParams, call: Option<AskedCall>) -> AskForm {
    let Some(call) =
        call.filter(|_| of_kind(&params.options, &PermissionKind::AllowOnce).is_some())
    else {
        let title = params.title.as_ref().or_else(|| present(&params.call()?.title));
        return AskForm::Question(QuestionForm {
            text: title.map(Text::to_string).unwrap_or_default(),
            choices: params.options.iter().map(|option| Choice::new(label(option))).collect(),
            takes_several: false,
            takes_other: false,
        });
    };
    let kind = match params.call().and_then(|call| present(&call.kind)) {
        Some(acp::ToolKind::Execute) => ToolKind::Execute,
        Some(acp::ToolKind::Read | acp::ToolKind::Search) => ToolKind::Read,
        Some(acp::ToolKind::Edit | acp::ToolKind::Delete | acp::ToolKind::Move) => ToolKind::Edit,
        Some(acp::ToolKind::Fetch) => ToolKind::Fetch,
        _ => ToolKind::Other,
    };
    AskForm::Approval(ApprovalForm {
        call: ToolCall { id: call.id, tool: call.tool, kind, args: call.args },
        reason: present(&params.description).map(Text::to_string),
        can_edit: false,
        can_allow_for_session: lasting_option(&params.options).is_some(),
    })
}
