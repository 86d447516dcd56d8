//! What an agent asks its host, and the host's answers, in the same terms for every agent.

use guestwire_protocol::{AnyRecord, Json};

use super::calls::CallError;

/// Something that an agent waits for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Ask {
    /// The id of its [`InputRequest`](crate::ActivityKind::InputRequest).
    pub id: String,
    /// What kind of answer it needs.
    pub form: AskForm,
    /// The agent's own record.
    pub record: AnyRecord,
    /// One request can hold several questions. Each becomes an `Ask`, and this one has the index
    /// `part` among `parts`.
    pub(super) part: usize,
    pub(super) parts: usize,
}

/// What kind of answer an [`Ask`] needs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum AskForm {
    /// Whether a tool call may run.
    Approval(ApprovalForm),
    /// A question for the user.
    Question(QuestionForm),
    /// Anything else, such as the callback of a hook that the host has registered.
    Other,
}

/// A tool call that needs approval, and what the agent offers beyond allowing and denying it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ApprovalForm {
    /// The call.
    pub call: ToolCall,
    /// The agent's own words on why it asks, if it has any.
    pub reason: Option<String>,
    /// Whether the agent accepts [`Answer::AllowWith`].
    pub can_edit: bool,
    /// Whether the agent accepts [`Answer::AllowForSession`].
    pub can_allow_for_session: bool,
}

/// A tool call that has yet to run.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ToolCall {
    /// The id in the call's [`ToolStart`](crate::ActivityKind::ToolStart).
    pub id: Option<String>,
    /// The tool, by the agent's name for it.
    pub tool: String,
    /// What the tool does.
    pub kind: ToolKind,
    /// The arguments.
    pub args: Option<Json>,
}

/// What a tool does. It is known only for an agent's built-in tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToolKind {
    /// It runs a command.
    Execute,
    /// It reads, lists or searches files.
    Read,
    /// It changes files.
    Edit,
    /// It uses the web.
    Fetch,
    /// It does something else, or is not built into the agent.
    Other,
}

/// A question for the user.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct QuestionForm {
    /// The question.
    pub text: String,
    /// The answers to choose from. The list is empty if the question asks for free text.
    pub choices: Vec<Choice>,
    /// Whether several answers can be given.
    pub takes_several: bool,
    /// Whether an answer can be other text than a choice's label.
    pub takes_other: bool,
}

/// One possible answer to a question.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The answer that chooses it.
    pub label: String,
    /// What it means.
    pub description: Option<String>,
}

/// A host's answer to an [`Ask`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// The call runs.
    Allow,
    /// The call runs, and the agent asks no more about calls like it until the session ends.
    AllowForSession,
    /// The call runs with these arguments in place of its own.
    AllowWith(Json),
    /// The call does not run. The model is told this reason, if the agent can pass one on.
    Deny(String),
    /// The answer to a question, or its answers if it takes several.
    Chosen(Vec<String>),
    /// A record of the agent's input format, which answers the whole request.
    Record(Box<AnyRecord>),
    /// The host has no answer. A call is denied, a question stays unanswered, and anything else fails.
    Dismiss,
}

impl Ask {
    /// Checks that the agent accepts `answer`.
    ///
    /// # Errors
    ///
    /// [`CallError::Unsupported`], with the reason.
    pub fn accepts(&self, answer: &Answer) -> Result<(), CallError> {
        let is_choice = |form: &QuestionForm, text| form.choices.iter().any(|it| it.label == text);
        let why = match (&self.form, answer) {
            (_, Answer::Record(record))
                if self.record.format().input_format() != Some(record.format()) =>
            {
                "the record is not of the agent's input format"
            }
            (AskForm::Approval(form), Answer::AllowWith(_)) if !form.can_edit => {
                "the agent cannot run a call with other arguments"
            }
            (AskForm::Approval(_), Answer::AllowWith(args)) if args.members().next().is_none() => {
                "the arguments must be an object that is not empty"
            }
            (AskForm::Approval(form), Answer::AllowForSession) if !form.can_allow_for_session => {
                "the agent cannot allow this call for the session"
            }
            (AskForm::Question(form), Answer::Chosen(texts))
                if texts.len() != 1 && !form.takes_several =>
            {
                "the question takes exactly one answer"
            }
            (AskForm::Question(form), Answer::Chosen(texts))
                if !form.takes_other
                    && !texts.iter().all(|text| is_choice(form, text.as_str())) =>
            {
                "the answer is none of the question's choices"
            }
            (_, Answer::Record(_) | Answer::Dismiss)
            | (AskForm::Question(_), Answer::Chosen(_))
            | (
                AskForm::Approval(_),
                Answer::Allow | Answer::AllowForSession | Answer::AllowWith(_) | Answer::Deny(_),
            ) => return Ok(()),
            _ => "that is no answer to this kind of request",
        };
        Err(CallError::Unsupported(why.into()))
    }
}

impl Choice {
    pub(super) fn new(label: &str) -> Self {
        Self { label: label.into(), description: None }
    }
}
