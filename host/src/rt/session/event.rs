//! What a session gives its host, and the handles that answer the agent.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Json};
use tokio::sync::{mpsc, watch};

use crate::machine::{
    Answer, ApprovalForm, Ask, AskForm, CallError, Choice, QuestionForm, ToolCall,
};
use crate::model::{Activity, Outcome, Pipe, Update};

/// Something that happens in a session.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// Something that the agent does.
    Activity(Activity),
    /// The agent waits for the host to decide whether a tool call may run.
    Approval(Approval),
    /// The agent waits for the user's answer.
    Question(Question),
    /// The agent waits for a response that has to be written in its own protocol.
    Request(Request),
    /// An item of the agent's output, as it was read. Its activities come next.
    Item(Pipe, Item<AnyRecord>),
    /// The session's last event, with its last run's outcome and the agent's exit.
    Finished(Arc<Outcome>),
}

impl Event {
    /// Converts the event to the [`Update`] that a supervised guest would give, for an exporter or
    /// a redactor.
    ///
    /// # Errors
    ///
    /// An approval, a question or a request is returned unchanged, since it still needs an answer.
    #[expect(clippy::result_large_err, reason = "it is the same event, which is not kept")]
    pub fn into_update(self) -> Result<Update, Self> {
        match self {
            Self::Activity(activity) => Ok(Update::Activity(activity)),
            Self::Item(pipe, item) => Ok(Update::Item(pipe, item)),
            Self::Finished(outcome) => Ok(Update::Finished(outcome)),
            asking => Err(asking),
        }
    }

    pub(super) fn of_update(update: Update) -> Self {
        match update {
            Update::Activity(activity) => Self::Activity(activity),
            Update::Item(pipe, item) => Self::Item(pipe, item),
            Update::Finished(outcome) => Self::Finished(outcome),
        }
    }

    pub(super) fn of_request(request: Request) -> Self {
        match request.ask().form.clone() {
            AskForm::Approval(form) => Self::Approval(Approval { form, request }),
            AskForm::Question(form) => Self::Question(Question { form, request }),
            AskForm::Other => Self::Request(request),
        }
    }
}

/// The events of a session that come while no turn is open. It is a `Stream` too.
#[derive(Debug)]
pub struct Events(pub(in crate::rt) mpsc::Receiver<Event>);

impl Events {
    /// The next event, or `None` after the last. It is safe to use in `select!`.
    pub async fn next(&mut self) -> Option<Event> {
        self.0.recv().await
    }
}

impl futures_core::Stream for Events {
    type Item = Event;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Event>> {
        self.0.poll_recv(context)
    }
}

/// A tool call that waits for the host's decision. Dropping it denies the call.
///
/// It can be kept, or sent to another task, while a person makes up their mind. The idle timeout
/// does not run meanwhile, but the turn's own deadline does.
#[derive(Debug)]
pub struct Approval {
    form: ApprovalForm,
    request: Request,
}

impl Approval {
    /// The call: its id, tool, kind and arguments.
    pub fn call(&self) -> &ToolCall {
        &self.form.call
    }

    /// The agent's own words on why it asks, if it has any.
    pub fn reason(&self) -> Option<&str> {
        self.form.reason.as_deref()
    }

    /// Whether the agent supports [`allow_with`](Self::allow_with).
    pub fn can_edit(&self) -> bool {
        self.form.can_edit
    }

    /// Whether the agent supports [`allow_for_session`](Self::allow_for_session) for this call.
    pub fn can_allow_for_session(&self) -> bool {
        self.form.can_allow_for_session
    }

    /// Lets the call run.
    pub fn allow(mut self) {
        self.request.send(Answer::Allow);
    }

    /// Lets the call run, and calls like it until the agent exits.
    ///
    /// # Errors
    ///
    /// If the agent cannot do that. The call is then denied.
    pub fn allow_for_session(self) -> Result<(), CallError> {
        self.request.check_and_send(Answer::AllowForSession)
    }

    /// Lets the call run with `args` in place of its own.
    ///
    /// # Errors
    ///
    /// If the agent cannot do that, or `args` is no object. The call is then denied.
    pub fn allow_with(self, args: impl Into<Json>) -> Result<(), CallError> {
        self.request.check_and_send(Answer::AllowWith(args.into()))
    }

    /// Keeps the call from running. Only Claude Code passes the reason on to its model.
    pub fn deny(mut self, reason: impl Into<String>) {
        self.request.send(Answer::Deny(reason.into()));
    }

    /// See [`Request::withdrawn`].
    pub async fn withdrawn(&self) {
        self.request.withdrawn().await;
    }
}

/// A question that waits for the user. Dropping it leaves it unanswered, and the agent goes on.
#[derive(Debug)]
pub struct Question {
    form: QuestionForm,
    request: Request,
}

impl Question {
    /// The question.
    pub fn text(&self) -> &str {
        &self.form.text
    }

    /// The answers to choose from. The list is empty if the question asks for free text.
    pub fn choices(&self) -> &[Choice] {
        &self.form.choices
    }

    /// Whether it takes [several answers](Self::answer_several).
    pub fn takes_several(&self) -> bool {
        self.form.takes_several
    }

    /// Whether an answer can be other text than a choice's label.
    pub fn takes_other(&self) -> bool {
        self.form.takes_other
    }

    /// Answers with a choice's label, or with other text.
    ///
    /// # Errors
    ///
    /// If the question does not accept this answer. The question then stays unanswered.
    pub fn answer(self, answer: impl Into<String>) -> Result<(), CallError> {
        self.answer_several([answer])
    }

    /// Answers with several labels.
    ///
    /// # Errors
    ///
    /// As [`answer`](Self::answer).
    pub fn answer_several(
        self,
        answers: impl IntoIterator<Item: Into<String>>,
    ) -> Result<(), CallError> {
        self.request.check_and_send(Answer::Chosen(answers.into_iter().map(Into::into).collect()))
    }

    /// See [`Request::withdrawn`].
    pub async fn withdrawn(&self) {
        self.request.withdrawn().await;
    }
}

/// A request in the agent's own terms, such as the callback of a hook that the host has registered.
/// Dropping it answers with an error, so that the agent never hangs.
#[derive(Debug)]
pub struct Request {
    /// `None` once it has been answered.
    ask: Option<Box<Ask>>,
    answers: mpsc::UnboundedSender<(Box<Ask>, Answer)>,
    open_requests: watch::Receiver<Vec<String>>,
}

impl Request {
    pub(super) fn new(
        ask: Box<Ask>,
        answers: mpsc::UnboundedSender<(Box<Ask>, Answer)>,
        open_requests: watch::Receiver<Vec<String>>,
    ) -> Self {
        Self { ask: Some(ask), answers, open_requests }
    }

    /// The id that the response must name.
    pub fn id(&self) -> &str {
        &self.ask().id
    }

    /// The agent's record.
    pub fn record(&self) -> &AnyRecord {
        &self.ask().record
    }

    /// Sends `response`, a record of the agent's input format.
    ///
    /// # Errors
    ///
    /// If `response` is of another format. The request then fails.
    pub fn respond(self, response: AnyRecord) -> Result<(), CallError> {
        self.check_and_send(Answer::Record(Box::new(response)))
    }

    /// Completes when the agent has stopped waiting: at an interrupt, its own timeout or its exit.
    /// An answer does nothing from then on.
    pub async fn withdrawn(&self) {
        let is_gone = |open: &Vec<String>| !open.iter().any(|id| id == self.id());
        _ = self.open_requests.clone().wait_for(is_gone).await;
    }

    fn ask(&self) -> &Ask {
        self.ask.as_ref().expect("every way to answer consumes the request")
    }

    fn check_and_send(mut self, answer: Answer) -> Result<(), CallError> {
        self.ask().accepts(&answer).map(|()| self.send(answer))
    }

    fn send(&mut self, answer: Answer) {
        if let Some(ask) = self.ask.take() {
            _ = self.answers.send((ask, answer));
        }
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.send(Answer::Dismiss);
    }
}
