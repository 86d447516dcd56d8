//! What a dialect reports of the host's prompts and answers.

use guestwire_protocol::Json;

use super::exchange::{OpenQuestion, Prompts, Questions, SentPrompt};
use super::run::Run;
use crate::model::{ActivityKind, Decision, Usage, WarningCode};

/// What the host has answered. The default is no answer, as to a question that was withdrawn.
#[derive(Debug, Default)]
pub struct HostAnswer {
    pub value: Option<Json>,
    pub decision: Option<Decision>,
    /// The arguments that the call is to run with, whether or not the host changed them.
    pub args: Option<Json>,
}

impl Run<'_> {
    /// Whether any record of the host's has been read, so that the guest stays for more prompts.
    #[inline]
    pub fn has_host_input(&self) -> bool {
        self.emitter.exchange.has_host_input
    }

    /// Says that the host wrote the current item, in a log that mixes both directions.
    pub fn note_host_input(&mut self) {
        self.emitter.exchange.has_host_input = true;
    }

    /// What the host says that the session had spent before this stream. Only the first call
    /// returns it.
    pub fn take_earlier_usage(&mut self) -> Option<Usage> {
        self.emitter.earlier_usage.take()
    }

    /// The prompts that no run has taken.
    #[inline]
    pub fn prompts(&mut self) -> &mut Prompts {
        &mut self.emitter.exchange.prompts
    }

    /// Takes a prompt of the host's. Unless a run [answers](Self::answer_prompt) it, it gets an outcome of its own.
    pub fn add_sent_prompt(&mut self, id: Option<&str>, text: &str) {
        if !self.prompts().add(id, text) {
            let warning = "too many prompts wait, so this one may lack an outcome";
            self.warn(WarningCode::EndingInDoubt, warning);
        }
    }

    /// Says that this run's outcome is that of `prompt`.
    pub fn answer_prompt(&mut self, prompt: SentPrompt) {
        self.expect();
        if self.prompts().keeps_ends() {
            self.state.prompts.extend(prompt.id);
        }
    }

    pub fn questions(&mut self) -> &mut Questions {
        &mut self.emitter.exchange.questions
    }

    /// Reports `request`, an [`InputRequest`](ActivityKind::InputRequest), and gives its entry among the open questions.
    pub fn ask(&mut self, request: ActivityKind) -> &mut OpenQuestion {
        let id = match &request {
            ActivityKind::InputRequest { id: Some(id), .. } => id.clone(),
            _ => String::new(),
        };
        self.emit(request);
        self.open_question(&id)
    }

    /// Opens a question that the guest puts to the host's program. It is not for a person, so it is
    /// no activity.
    pub fn await_host(&mut self, id: &str) -> &mut OpenQuestion {
        let question = self.open_question(id);
        question.is_shown = false;
        question
    }

    fn open_question(&mut self, id: &str) -> &mut OpenQuestion {
        let line = self.line();
        self.questions().open(id, line)
    }

    /// Closes the question `id`, and returns whether it was open. A guest ignores an answer to a
    /// question that is not.
    pub fn answer_question(&mut self, id: &str, answer: HostAnswer) -> bool {
        let Some(question) = self.questions().close(id) else { return false };
        if question.is_shown {
            let (call, asked_args) = question.call.map(|it| (it.id, it.args)).unwrap_or_default();
            self.emit(ActivityKind::InputAnswer {
                id: question.id,
                answer: answer.value,
                call,
                decision: answer.decision,
                args: answer.args.filter(|args| Some(args) != asked_args.as_ref()),
            });
        }
        true
    }
}
