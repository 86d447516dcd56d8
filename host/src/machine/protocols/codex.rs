//! Codex, as `codex app-server`.

use guestwire_codecs::Item;
use guestwire_protocol::codex::app::{
    self, Answers, ApprovalResult, ClientInfo, ImageInput, InitializeParams, Input,
    InterruptParams, Question, ReadThreadParams, ResumeThreadParams, StartThreadParams,
    StartTurnParams, TextInput, UserInputResult,
};
use guestwire_protocol::rpc::{Method, RequestId, RpcMessage};
use guestwire_protocol::{AnyRecord, Map, Text, WireForm, WireFormat, format};

use super::rpc;
use crate::machine::ask::{
    Answer, ApprovalForm, AskForm, Choice, QuestionForm, ToolCall, ToolKind,
};
use crate::machine::calls::{AgentCommand, CallError};
use crate::machine::prompt::Prompt;
use crate::machine::protocol::{Handshake, Message, Protocol, SessionOptions};
use crate::runs::Questions;
use crate::systems::shared::fields::present;

pub const SUBCOMMAND: &str = "app-server";

#[derive(Debug)]
pub struct Codex {
    folder: Option<String>,
    /// The thread to resume, and after the handshake the one that is open.
    thread: Option<String>,
    is_greeted: bool,
    /// The thread's turn under way, which an interrupt has to name.
    turn: Option<Text>,
    model: Option<Text>,
}

impl Codex {
    pub fn new(options: SessionOptions) -> Self {
        Self {
            folder: options.folder,
            thread: options.resume,
            is_greeted: false,
            turn: None,
            model: None,
        }
    }

    fn thread(&self) -> &str {
        self.thread.as_deref().unwrap_or_default()
    }

    fn open_thread(&self, id: &str) -> AnyRecord {
        let folder = self.folder.as_ref().map(Text::from);
        match &self.thread {
            Some(thread) => ResumeThreadParams::new(thread).with_cwd(folder).into_record(id),
            None => StartThreadParams::new().with_cwd(folder).into_record(id),
        }
    }
}

impl Protocol for Codex {
    fn handshake(&mut self, id: &str, response: Option<AnyRecord>) -> Result<Handshake, CallError> {
        let Some(response) = response else {
            let client = ClientInfo::new(rpc::CLIENT_NAME, rpc::CLIENT_VERSION);
            return Ok(Handshake::Send(vec![InitializeParams::new(client).into_record(id)]));
        };
        if !std::mem::replace(&mut self.is_greeted, true) {
            let initialized = AnyRecord::CodexApp(app::Message::initialized());
            return Ok(Handshake::Send(vec![initialized, self.open_thread(id)]));
        }
        self.thread = Some(StartThreadParams::reply(response)?.thread.id.into());
        Ok(Handshake::Done(self.thread.clone()))
    }

    fn prompt(&self, id: &str, prompt: &Prompt) -> AnyRecord {
        let urls =
            prompt.images.iter().map(|it| format!("data:{};base64,{}", it.media_type, it.base64));
        let images = urls.map(|url| Input::from(ImageInput::new(url)));
        let input: Vec<_> = images.chain([TextInput::new(&prompt.text).into()]).collect();
        StartTurnParams::new(self.thread(), input).with_model(self.model.clone()).into_record(id)
    }

    fn interrupt(&self, id: &str) -> Option<AnyRecord> {
        Some(InterruptParams::new(self.thread(), self.turn.clone()?).into_record(id))
    }

    /// Codex takes a model only with a prompt, so the name is kept for later prompts. The request
    /// that is sent now only checks that the thread still exists.
    fn set_model(&mut self, id: &str, model: &str) -> Result<AnyRecord, CallError> {
        self.model = Some(model.into());
        Ok(ReadThreadParams::new(self.thread()).into_record(id))
    }

    fn answer(&self, id: &str, request: &AnyRecord, answers: &[Answer]) -> AnyRecord {
        let result = match (format::CodexApp.narrow(request), answers.first()) {
            (Some(app::Message::RequestUserInput(request)), _) => {
                let given =
                    request.params.questions.iter().zip(answers).filter_map(|(asked, answer)| {
                        let Answer::Chosen(texts) = answer else { return None };
                        Some((
                            asked.id.clone(),
                            Answers::new(texts.iter().map(Text::from).collect::<Vec<_>>()),
                        ))
                    });
                UserInputResult::new(given.collect::<Map<_>>()).to_json()
            }
            (_, Some(Answer::Allow)) => ApprovalResult::new("accept").to_json(),
            (_, Some(Answer::AllowForSession)) => ApprovalResult::new("acceptForSession").to_json(),
            _ => ApprovalResult::new("decline").to_json(),
        };
        AnyRecord::CodexApp(app::Message::success(rpc::request_id(id), result))
    }

    fn read(&mut self, item: &Item<AnyRecord>, questions: &Questions) -> Message {
        let Some(message) = item.record().and_then(|record| format::CodexApp.narrow(record)) else {
            return rpc::classify_unreadable(item);
        };
        match message {
            app::Message::ApproveCommand(it) => {
                approval(&it.id, ToolKind::Execute, present(&it.params.reason), questions)
            }
            app::Message::ApproveFileChange(it) => {
                approval(&it.id, ToolKind::Edit, present(&it.params.reason), questions)
            }
            app::Message::RequestUserInput(it) if !it.params.questions.is_empty() => {
                Message::Request(
                    it.id.to_string(),
                    it.params.questions.iter().map(question_form).collect(),
                )
            }
            app::Message::TurnStarted(it) | app::Message::TurnCompleted(it)
                if it.params.thread_id == self.thread() =>
            {
                let has_started = matches!(message, app::Message::TurnStarted(_));
                self.turn = has_started.then(|| it.params.turn.id.clone());
                Message::Event
            }
            _ => rpc::classify(message, AnyRecord::CodexApp),
        }
    }
}

impl<M: Method<Message = app::Message>> AgentCommand<format::CodexApp> for M {
    type Reply = M::Result;

    fn into_record(self, id: &str) -> AnyRecord {
        AnyRecord::CodexApp(self.into_request(id.into()))
    }

    fn reply(response: AnyRecord) -> Result<Self::Reply, CallError> {
        rpc::result_of::<M>(format::CodexApp.narrow(&response))
    }
}

fn approval(
    id: &RequestId,
    kind: ToolKind,
    reason: Option<&Text>,
    questions: &Questions,
) -> Message {
    let id = id.to_string();
    let Some(call) = questions.get(&id).and_then(|question| question.call.clone()) else {
        return Message::Event;
    };
    let form = ApprovalForm {
        call: ToolCall { id: call.id, tool: call.tool, kind, args: call.args },
        reason: reason.map(Text::to_string),
        can_edit: false,
        can_allow_for_session: true,
    };
    Message::Request(id, vec![AskForm::Approval(form)])
}

fn question_form(question: &Question) -> AskForm {
    let choices = present(&question.options).into_iter().flatten().map(|option| Choice {
        label: option.label.to_string(),
        description: option.description.as_ref().map(Text::to_string),
    });
    let choices: Vec<_> = choices.collect();
    AskForm::Question(QuestionForm {
        text: question.question.to_string(),
        takes_other: choices.is_empty() || question.is_other == Some(true),
        takes_several: false,
        choices,
    })
}
