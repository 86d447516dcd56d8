//! The parameters and results of requests. The other keys of each are free-form.

use super::item::Input;
use super::turn::{Thread, Turn};
use crate::wire::wire;
use crate::{Json, Map, Nullable, Text, TextOr};

/// What the client says of itself.
#[wire(open)]
pub struct InitializeParams {
    /// Who it is.
    pub client_info: ClientInfo,
    /// What it opts into, or out of.
    pub capabilities: Option<Json>,
}

/// A client.
#[wire(open)]
pub struct ClientInfo {
    /// Its name.
    pub name: Text,
    /// Its version.
    #[wire(new)]
    pub version: Option<Text>,
}

/// What the server says of itself.
#[wire(open)]
pub struct InitializeResult {
    /// The client's name, and then the version of Codex.
    pub user_agent: Text,
}

/// How a thread is opened.
#[wire(open)]
pub struct StartThreadParams {
    /// The folder to work in.
    pub cwd: Option<Nullable<Text>>,
    /// The model.
    pub model: Option<Nullable<Text>>,
    /// When to ask, such as `never` or `on-request`.
    pub approval_policy: Option<Json>,
    /// What commands may do, such as `read-only`.
    pub sandbox: Option<Nullable<Text>>,
}

/// Which thread is resumed.
#[wire(open)]
pub struct ResumeThreadParams {
    /// The thread.
    pub thread_id: Text,
    /// The folder to work in.
    pub cwd: Option<Nullable<Text>>,
    /// The model.
    pub model: Option<Nullable<Text>>,
    /// When to ask, such as `never` or `on-request`.
    pub approval_policy: Option<Json>,
    /// What commands may do, such as `read-only`.
    pub sandbox: Option<Nullable<Text>>,
    /// Whether the result is to leave out the history.
    pub exclude_turns: Option<bool>,
}

/// Which thread is copied.
#[wire(open)]
pub struct ForkThreadParams {
    /// The thread.
    pub thread_id: Text,
    /// The folder to work in.
    pub cwd: Option<Nullable<Text>>,
    /// The model.
    pub model: Option<Nullable<Text>>,
    /// When to ask, such as `never` or `on-request`.
    pub approval_policy: Option<Json>,
    /// What commands may do, such as `read-only`.
    pub sandbox: Option<Nullable<Text>>,
}

/// Which thread is read.
#[wire(open)]
pub struct ReadThreadParams {
    /// The thread.
    pub thread_id: Text,
}

/// A thread that has been opened.
#[wire(open)]
pub struct ThreadResult {
    /// The thread, with its history.
    pub thread: Thread,
    /// Its model.
    pub model: Option<Text>,
    /// That model's provider.
    pub model_provider: Option<Text>,
}

/// A prompt.
#[wire(open)]
pub struct StartTurnParams {
    /// The thread.
    pub thread_id: Text,
    /// What the user says.
    pub input: Vec<Input>,
    /// The model, for this turn and those after it.
    pub model: Option<Nullable<Text>>,
}

/// A prompt that has been accepted.
#[wire(open)]
pub struct TurnResult {
    /// The turn that it starts or joins, which has not ended.
    pub turn: Turn,
}

/// Which turn is stopped.
#[wire(open)]
pub struct InterruptParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
}

/// The client's answer on a command or a change.
#[wire(open)]
pub struct ApprovalResult {
    /// `accept`, `acceptForSession`, `decline` or `cancel`, or an object that also changes a policy.
    pub decision: TextOr<Map<Json>>,
}

/// A question for the user.
#[wire(open)]
pub struct Question {
    /// What its answer is filed under.
    pub id: Text,
    /// The question.
    pub question: Text,
    /// The answers to choose from.
    pub options: Option<Nullable<Vec<QuestionOption>>>,
    /// Whether an answer can be other text.
    pub is_other: Option<bool>,
}

/// One possible answer.
#[wire(open)]
pub struct QuestionOption {
    /// The answer.
    pub label: Text,
    /// What it means.
    pub description: Option<Text>,
}

/// The user's answers.
#[wire(open)]
pub struct UserInputResult {
    /// By the id of each question.
    pub answers: Map<Answers>,
}

/// The answers to one question.
#[wire(open)]
pub struct Answers {
    /// The labels that were chosen, or other text.
    pub answers: Vec<Text>,
}

/// A question on whether a command may run.
#[wire(open)]
pub struct CommandApprovalParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
    /// The item that waits for the answer.
    pub item_id: Text,
    /// Why it is asked.
    pub reason: Option<Nullable<Text>>,
    /// The command.
    pub command: Option<Nullable<Text>>,
    /// The folder that it would run in.
    pub cwd: Option<Nullable<Text>>,
}

/// A question on whether files may be changed. The item has the changes.
#[wire(open)]
pub struct FileApprovalParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
    /// The item that waits for the answer.
    pub item_id: Text,
    /// Why it is asked.
    pub reason: Option<Nullable<Text>>,
}

/// Questions for the user.
#[wire(open)]
pub struct UserInputParams {
    /// The thread.
    pub thread_id: Text,
    /// The turn.
    pub turn_id: Text,
    /// The item that waits for the answer.
    pub item_id: Text,
    /// The questions.
    pub questions: Vec<Question>,
}
