//! Pi, with `--mode rpc`.

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::internal::leading_string;
use guestwire_protocol::pi::rpc::{self, Abort, GetState, Request, SetModel, StreamingBehavior};
use guestwire_protocol::pi::{Block, Command, Event, ImageBlock, Response, ui};
use guestwire_protocol::{AnyRecord, Text, WireForm, format};

use crate::machine::ask::{
    Answer, ApprovalForm, AskForm, Choice, QuestionForm, ToolCall, ToolKind,
};
use crate::machine::calls::{AgentCommand, CallError};
use crate::machine::prompt::{Image, Prompt};
use crate::machine::protocol::{Handshake, Message, Protocol};
use crate::runs::{AskedCall, Questions};

pub const ARGUMENTS: &[&str] = &["--mode", "rpc"];
pub const RESUME: &str = "--session";

/// The choices of a `confirm` that is about no tool call.
const YES: &str = "Yes";
const NO: &str = "No";

#[derive(Debug)]
pub struct Pi;

impl Protocol for Pi {
    /// Pi reports its session's id only when it is asked.
    fn handshake(&mut self, id: &str, response: Option<AnyRecord>) -> Result<Handshake, CallError> {
        let Some(response) = response else {
            return Ok(Handshake::Send(vec![GetState::new().into_record(id)]));
        };
        let state = <GetState as AgentCommand<_>>::reply(response)?;
        Ok(Handshake::Done(state.and_then(|state| state.session_id).map(Into::into)))
    }

    /// The prompt is sent as a follow-up, since an extension may have begun a run of its own, and
    /// Pi would then refuse a plain prompt.
    fn prompt(&self, id: &str, prompt: &Prompt) -> AnyRecord {
        let block = |image: &Image| {
            Block::from(ImageBlock::new(image.base64.as_str(), image.media_type.as_str()))
        };
        let mut command = rpc::Prompt::new(prompt.text.as_str());
        command.images =
            (!prompt.images.is_empty()).then(|| prompt.images.iter().map(block).collect());
        command.with_streaming_behavior(StreamingBehavior::FollowUp).into_record(id)
    }

    fn interrupt(&self, id: &str) -> Option<AnyRecord> {
        Some(Abort::new().into_record(id))
    }

    fn set_model(&mut self, id: &str, model: &str) -> Result<AnyRecord, CallError> {
        let why = || CallError::Unsupported("Pi needs a model's name as PROVIDER/MODEL".into());
        let (provider, model) = model.split_once('/').ok_or_else(why)?;
        Ok(SetModel::new(provider, model).into_record(id))
    }

    fn answer(&self, id: &str, request: &AnyRecord, answers: &[Answer]) -> AnyRecord {
        let is_confirm = matches!(request, AnyRecord::Pi(Event::ExtensionUiRequest(it)) if it.tag() == "confirm");
        let reply = ui::Answer::new(id);
        let reply = match answers.first() {
            Some(Answer::Allow) => reply.with_confirmed(true),
            Some(Answer::Deny(_)) => reply.with_confirmed(false),
            Some(Answer::Chosen(texts)) if is_confirm => reply.with_confirmed(*texts == [YES]),
            Some(Answer::Chosen(texts)) => reply.with_value(texts.concat()),
            _ => reply.with_cancelled(true),
        };
        AnyRecord::PiCommands(reply.into())
    }

    /// Pi answers an abort only when its run is over, and an open dialog holds that up.
    fn dismissal(&self, id: &str) -> Option<AnyRecord> {
        Some(AnyRecord::PiCommands(ui::Answer::new(id).with_cancelled(true).into()))
    }

    fn is_interrupt(&self, command: &AnyRecord) -> bool {
        matches!(command, AnyRecord::PiCommands(Command::Abort(_)))
    }

    /// Pi before 0.80.4 does not report that a run is over for good, with no retry to follow. Pi
    /// before 0.99.0 does not report whether a prompt starts a run.
    fn idle_query(&self, id: &str) -> Option<AnyRecord> {
        Some(GetState::new().into_record(id))
    }

    fn says_idle(&self, response: &AnyRecord) -> bool {
        let AnyRecord::Pi(Event::Response(Response::GetState(reply))) = response else {
            return false;
        };
        (reply.data.as_ref()).is_some_and(|state| {
            state.is_streaming != Some(true) && state.is_compacting != Some(true)
        })
    }

    fn read(&mut self, item: &Item<AnyRecord>, questions: &Questions) -> Message {
        let response =
            |id: Option<Text>, result| Message::Response(id.unwrap_or_default().into(), result);
        match &item.kind {
            ItemKind::Record(AnyRecord::Pi(Event::Response(reply))) => {
                let result = match reply.success() {
                    Some(true) => Ok(()),
                    Some(false) => {
                        Err(CallError::Refused(reply.error().unwrap_or_default().into()))
                    }
                    None => Err(CallError::Unreadable),
                };
                response(reply.id().and_then(|id| id.to_text()), result)
            }
            ItemKind::Fault(fault) if fault.tag() == Some("response") => {
                let id = leading_string(&String::from_utf8_lossy(&item.bytes), "id");
                response(id, Err(CallError::Unreadable))
            }
            ItemKind::Record(AnyRecord::Pi(Event::ExtensionUiRequest(request))) => {
                let Some(id) = request.id().filter(|_| request.is_dialog()) else {
                    return Message::Event;
                };
                let call = questions.get(&id).and_then(|question| question.call.clone());
                Message::Request(id.into(), vec![form_of(request, call)])
            }
            _ => Message::Event,
        }
    }
}

impl<R: Request> AgentCommand<format::Pi> for R {
    type Reply = Option<R::Data>;

    fn into_record(self, id: &str) -> AnyRecord {
        AnyRecord::PiCommands(self.into_command(id.into()))
    }

    fn reply(response: AnyRecord) -> Result<Self::Reply, CallError> {
        let AnyRecord::Pi(Event::Response(response)) = response else {
            return Err(CallError::Unreadable);
        };
        let data_is_ill_typed = response.drift().iter().any(|drift| drift.pointer == "/data");
        let reply = <R as Request>::reply(response).filter(|_| !data_is_ill_typed);
        reply.map(|reply| reply.data).ok_or(CallError::Unreadable)
    }
}

fn form_of(request: &ui::Request, call: Option<AskedCall>) -> AskForm {
    let (title, detail, choices) = match request {
        ui::Request::Confirm(ask) => {
            (&ask.title, ask.message.as_ref(), [YES, NO].map(Choice::new).into())
        }
        ui::Request::Select(ask) => {
            (&ask.title, None, ask.options.iter().flatten().map(|it| Choice::new(it)).collect())
        }
        ui::Request::Input(ask) => (&ask.title, None, Vec::new()),
        ui::Request::Editor(ask) => (&ask.title, None, Vec::new()),
        _ => return AskForm::Other,
    };
    let text = title.iter().chain(detail).map(Text::as_str).collect::<Vec<_>>().join("\n");
    match call {
        Some(AskedCall { id, tool, args }) => AskForm::Approval(ApprovalForm {
            call: ToolCall { id, kind: kind_of(&tool), tool, args },
            reason: Some(text),
            can_edit: false,
            can_allow_for_session: false,
        }),
        None => {
            let takes_other = choices.is_empty();
            AskForm::Question(QuestionForm { text, choices, takes_several: false, takes_other })
        }
    }
}

fn kind_of(tool: &str) -> ToolKind {
    match tool {
        "bash" | "powershell" => ToolKind::Execute,
        "read" | "grep" | "find" | "ls" => ToolKind::Read,
        "write" | "edit" => ToolKind::Edit,
        _ => ToolKind::Other,
    }
}
