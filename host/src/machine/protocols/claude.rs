//! Claude Code, with `--input-format stream-json`.

use std::collections::BTreeMap;

use guestwire_codecs::Item;
use guestwire_protocol::claude::{
    self, Allow, Block, CanUseToolRequest, ControlRequest, Deny, Destination, Event, HostReply,
    HostRequest, HostResponse, ImageBlock, InterruptRequest, Permission, PermissionUpdate,
    PermissionUpdateKind, Request, ResponseKind, SetModelRequest, TextBlock, UserMessage,
};
use guestwire_protocol::{AnyRecord, Json, Text, format};

use crate::machine::ask::{
    Answer, ApprovalForm, AskForm, Choice, QuestionForm, ToolCall, ToolKind,
};
use crate::machine::calls::{AgentCommand, CallError};
use crate::machine::prompt::{Image, Prompt};
use crate::machine::protocol::{Handshake, Message, Protocol, SessionOptions};
use crate::runs::Questions;

pub const ARGUMENTS: &[&str] = &[
    "--print",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--permission-prompt-tool=stdio",
];
pub const RESUME: &str = "--resume";

const NO_ANSWER: &str = "The host gave no answer.";

#[derive(Debug)]
pub struct Claude(pub SessionOptions);

impl Protocol for Claude {
    /// A UUID of version 4, since Claude Code then says which run answers a prompt.
    fn request_id(&self, number: u64) -> String {
        let hex = format!("{:032x}", self.0.nonce.wrapping_add(number.into()));
        format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
    }

    /// Claude Code needs no handshake, and reports the id of a new session only in its first run.
    fn handshake(&mut self, _: &str, _: Option<AnyRecord>) -> Result<Handshake, CallError> {
        Ok(Handshake::Done(self.0.resume.clone()))
    }

    fn prompt(&self, id: &str, prompt: &Prompt) -> AnyRecord {
        let message = match &prompt.images[..] {
            [] => UserMessage::new(prompt.text.as_str()),
            images => {
                let text = Block::from(TextBlock::new(prompt.text.as_str()));
                UserMessage::new(images.iter().map(image_block).chain([text]).collect::<Vec<_>>())
            }
        };
        AnyRecord::ClaudeInput(claude::Prompt::new(message).with_uuid(id).into())
    }

    fn interrupt(&self, id: &str) -> Option<AnyRecord> {
        Some(InterruptRequest::new().into_record(id))
    }

    fn set_model(&mut self, id: &str, model: &str) -> Result<AnyRecord, CallError> {
        Ok(SetModelRequest::new(Some(Text::from(model))).into_record(id))
    }

    fn answer(&self, id: &str, request: &AnyRecord, answers: &[Answer]) -> AnyRecord {
        let reply = match tool_request(request) {
            Some(request) => HostReply::new(ResponseKind::Success, id)
                .with_response(permission(request, answers)),
            None => HostReply::new(ResponseKind::Error, id).with_error(NO_ANSWER),
        };
        AnyRecord::ClaudeInput(HostResponse::new(reply).into())
    }

    fn read(&mut self, item: &Item<AnyRecord>, _: &Questions) -> Message {
        match item.record() {
            Some(AnyRecord::Claude(Event::ControlResponse(control))) => {
                let response = &control.response;
                let result = match &response.subtype {
                    ResponseKind::Success => Ok(()),
                    _ => Err(CallError::Refused(response.error.clone().unwrap_or_default().into())),
                };
                Message::Response(response.request_id.to_string(), result)
            }
            Some(AnyRecord::Claude(Event::ControlRequest(control))) => {
                let forms = match &control.request {
                    Request::CanUseTool(request) => forms_of(request),
                    _ => vec![AskForm::Other],
                };
                Message::Request(control.request_id.to_string(), forms)
            }
            _ => Message::Event,
        }
    }
}

impl<R: HostRequest> AgentCommand<format::Claude> for R {
    type Reply = Option<R::Data>;

    fn into_record(self, id: &str) -> AnyRecord {
        AnyRecord::ClaudeInput(ControlRequest::new(id, self.into()).into())
    }

    fn reply(response: AnyRecord) -> Result<Self::Reply, CallError> {
        let AnyRecord::Claude(Event::ControlResponse(control)) = response else {
            return Err(CallError::Unreadable);
        };
        let data = control.response.response.map(|data| data.parse());
        data.transpose().map_err(|_| CallError::Unreadable)
    }
}

fn image_block(image: &Image) -> Block {
    let source = [("type", "base64"), ("media_type", &image.media_type), ("data", &image.base64)];
    let source = Json::new(&BTreeMap::from(source)).expect("it holds only strings");
    ImageBlock::new(source).into()
}

fn tool_request(record: &AnyRecord) -> Option<&CanUseToolRequest> {
    let AnyRecord::Claude(Event::ControlRequest(control)) = record else { return None };
    if let Request::CanUseTool(request) = &control.request { Some(request) } else { None }
}

fn forms_of(request: &CanUseToolRequest) -> Vec<AskForm> {
    let questions = request.questions();
    if !questions.is_empty() {
        return questions.into_iter().map(question_form).collect();
    }
    let tool = request.tool_name.clone().unwrap_or_default();
    let call = ToolCall {
        id: request.tool_use_id.clone().map(Into::into),
        kind: kind_of(&tool),
        tool: tool.into(),
        args: request.input.clone(),
    };
    vec![AskForm::Approval(ApprovalForm {
        call,
        reason: request.decision_reason.clone().map(Into::into),
        can_edit: true,
        can_allow_for_session: !session_permissions(request).is_empty(),
    })]
}

fn question_form(question: claude::Question) -> AskForm {
    let choice = |option: claude::QuestionOption| Choice {
        label: option.label.into(),
        description: option.description.map(Into::into),
    };
    AskForm::Question(QuestionForm {
        text: question.question.into(),
        choices: question.options.into_iter().flatten().map(choice).collect(),
        takes_several: question.multi_select == Some(true),
        takes_other: true,
    })
}

fn kind_of(tool: &str) -> ToolKind {
    match tool {
        "Bash" | "PowerShell" => ToolKind::Execute,
        "Read" | "Grep" | "Glob" => ToolKind::Read,
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => ToolKind::Edit,
        "WebFetch" | "WebSearch" => ToolKind::Fetch,
        _ => ToolKind::Other,
    }
}

fn permission(request: &CanUseToolRequest, answers: &[Answer]) -> Permission {
    let questions = request.questions();
    if !questions.is_empty() {
        let given = questions.into_iter().zip(answers).filter_map(|(asked, answer)| match answer {
            Answer::Chosen(texts) => Some((asked.question, Text::from(texts.join(", ")))),
            _ => None,
        });
        return request.answer_questions(&given.collect()).into();
    }
    // Claude Code 2.0 needs the arguments in the answer, even if they are unchanged.
    let mut allow = Allow::new();
    allow.updated_input = request.input.clone();
    match answers.first() {
        Some(Answer::Allow) => allow.into(),
        Some(Answer::AllowWith(args)) => allow.with_updated_input(args.clone()).into(),
        Some(Answer::AllowForSession) => {
            allow.with_updated_permissions(session_permissions(request)).into()
        }
        Some(Answer::Deny(reason)) if !reason.is_empty() => Deny::new(reason.as_str()).into(),
        _ => Deny::new(NO_ANSWER).into(),
    }
}

/// The narrowest of the permissions that Claude Code suggests: its rules if it has any, and
/// otherwise its folders and mode. Each is limited to the session, so that none is written to a
/// settings file.
fn session_permissions(request: &CanUseToolRequest) -> Vec<PermissionUpdate> {
    let is_offered = request.suppress_always_allow_rule != Some(true);
    let suggestions = request.permission_suggestions.iter().flatten().filter(|_| is_offered);
    let is_rule = |update: &PermissionUpdate| update.kind == PermissionUpdateKind::AddRules;
    let has_rules = suggestions.clone().any(is_rule);
    let chosen = suggestions.filter(|update| is_rule(update) || !has_rules);
    chosen.map(|update| update.clone().with_destination(Destination::Session)).collect()
}
