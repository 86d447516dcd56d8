//! What a guest's stdin tells of its silence.

use bytes::BytesMut;
use guestwire_codecs::Decoder;
use guestwire_protocol::pi::{Command, Event, Response, ui};
use guestwire_protocol::{AnyRecord, Format, Json, claude};

/// What a guest's stdin is at its start.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StdinKind {
    /// It is empty or closed.
    Closed,
    /// The host does not hold it, so it may be open.
    Elsewhere,
    Open,
    /// It is open, and the guest is known to wait for its first command there.
    AwaitsCommand,
}

#[derive(Debug, Clone)]
pub struct Stdin {
    pub kind: StdinKind,
    /// Commands are read as they pass, to know of prompts and of the answers to dialogs.
    commands: Option<(Decoder<Format>, BytesMut)>,
    unanswered_prompts: u64,
}

impl Stdin {
    pub fn new(kind: StdinKind, format: Option<Format>) -> Self {
        let commands = format
            .and_then(Format::input_format)
            .filter(|_| matches!(kind, StdinKind::Open | StdinKind::AwaitsCommand))
            .map(|commands| (Decoder::new(commands), BytesMut::new()));
        Self { kind, commands, unanswered_prompts: 0 }
    }

    /// Whether the answers to dialogs can be seen here.
    pub fn shows_answers(&self) -> bool {
        self.commands.is_some()
    }

    /// Whether a guest that waits for a prompt may still get one, and has none to answer.
    pub fn may_bring_prompt(&self) -> bool {
        self.kind != StdinKind::Closed && self.unanswered_prompts == 0
    }

    pub fn close(&mut self) {
        self.kind = StdinKind::Closed;
        self.commands = None;
    }

    /// Gives each answer that `bytes` complete: the dialog's id, and its value unless it is cancelled.
    pub fn on_write(&mut self, bytes: &[u8]) -> Vec<(String, Option<Json>)> {
        if self.kind == StdinKind::AwaitsCommand {
            self.kind = StdinKind::Open;
        }
        let mut answers = Vec::new();
        let Some((decoder, buffer)) = &mut self.commands else { return answers };
        buffer.extend_from_slice(bytes);
        while let Some(item) = decoder.decode(buffer) {
            match item.record() {
                Some(
                    AnyRecord::PiCommands(Command::Prompt(_))
                    | AnyRecord::ClaudeInput(claude::Input::Prompt(_)),
                ) => self.unanswered_prompts += 1,
                Some(AnyRecord::PiCommands(Command::ExtensionUiResponse(answer))) => {
                    answers.push((answer.id.to_string(), value_of(answer)));
                }
                Some(AnyRecord::ClaudeInput(claude::Input::ControlResponse(control))) => {
                    let answer = &control.response;
                    answers.push((answer.request_id.to_string(), answer.response.clone()));
                }
                _ => {}
            }
        }
        answers
    }

    pub fn on_record(&mut self, record: &AnyRecord) {
        match record {
            AnyRecord::Pi(Event::Response(Response::Prompt(_))) => {
                self.unanswered_prompts = self.unanswered_prompts.saturating_sub(1);
            }
            // It acknowledges no prompt, and can take several into one run.
            AnyRecord::Claude(_) => self.unanswered_prompts = 0,
            _ => {}
        }
    }
}

fn value_of(answer: &ui::Answer) -> Option<Json> {
    let confirmed = answer.confirmed.and_then(|confirmed| Json::new(&confirmed).ok());
    answer.value.clone().map(Json::from).or(confirmed).filter(|_| answer.cancelled != Some(true))
}
