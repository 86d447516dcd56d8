//! The chats that Gemini CLI saves under `~/.gemini/tmp/PROJECT/chats/`.
//!
//! A `.jsonl` file is a [`Header`] and then a journal, in which a message is written again
//! whenever it changes. An older `.json` file is one [`Header`] that holds its `messages`.

use crate::format::framing::{Framing, Lines};
use crate::wire::{family, wire};
use crate::{Json, Nullable, Text, TextOr, Timestamp};

pub(crate) const FRAMING: Framing =
    Framing::Lines(Lines { distinctive_key: Some("projectHash"), ..Lines::JSON });

/// One record of a saved chat.
#[wire(tag = "type")]
pub enum Entry {
    /// A prompt, the results of tools, or context that the CLI adds.
    #[wire("user")]
    User(Box<UserMessage>),
    /// A reply of the model, with the calls that it asked for.
    #[wire("gemini")]
    Reply(Box<Reply>),
    /// A notice, such as that the request was cancelled.
    #[wire("info")]
    Info(Box<Info>),
    /// A warning that the user was shown.
    #[wire("warning")]
    Warning(Box<Warning>),
    /// An error that the user was shown.
    #[wire("error")]
    Error(Box<Problem>),
    /// The first line, or a whole chat as one document.
    #[wire(has = "projectHash")]
    Header(Box<Header>),
    /// New values for fields of the header.
    #[wire(has = "$set")]
    Update(Box<Update>),
    /// Earlier messages are edited, removed or put in another order.
    #[wire(has = "$patch")]
    Patch(Box<Patch>),
    /// A message and all after it leave the conversation.
    #[wire(has = "$rewindTo")]
    Rewind(Rewind),
}

impl crate::Record for Entry {}

/// An element of a document's `messages`. It converts into the [`Entry`] that it would be as a line.
#[wire(tag = "type")]
pub enum ChatMessage {
    /// See [`Entry::User`].
    #[wire("user")]
    User(Box<UserMessage>),
    /// See [`Entry::Reply`].
    #[wire("gemini")]
    Reply(Box<Reply>),
    /// See [`Entry::Info`].
    #[wire("info")]
    Info(Box<Info>),
    /// See [`Entry::Warning`].
    #[wire("warning")]
    Warning(Box<Warning>),
    /// See [`Entry::Error`].
    #[wire("error")]
    Error(Box<Problem>),
}

impl From<ChatMessage> for Entry {
    #[allow(deprecated)]
    fn from(message: ChatMessage) -> Self {
        match message {
            ChatMessage::User(message) => Self::User(message),
            ChatMessage::Reply(reply) => Self::Reply(reply),
            ChatMessage::Info(notice) => Self::Info(notice),
            ChatMessage::Warning(notice) => Self::Warning(notice),
            ChatMessage::Error(notice) => Self::Error(notice),
            ChatMessage::Unknown(message) => Self::Unknown(message),
        }
    }
}

/// What is known of a chat as a whole.
#[wire]
pub struct Header {
    /// The session, as `init` names it on stdout.
    pub session_id: Text,
    /// A hash of the project's folder.
    pub project_hash: Text,
    /// When the chat began.
    #[wire(now)]
    pub start_time: Option<Timestamp>,
    /// When it last changed.
    pub last_updated: Option<Timestamp>,
    /// Every message, in a chat that is one document.
    pub messages: Option<Vec<ChatMessage>>,
    /// Whose chat it is.
    pub kind: Option<ChatKind>,
    /// The folders that were added to the workspace.
    pub directories: Option<Vec<Text>>,
    /// A title that a model wrote.
    pub summary: Option<Text>,
    /// Notes for the extraction of memories.
    pub memory_scratchpad: Option<Json>,
}

/// Whose chat a file holds.
#[wire]
pub enum ChatKind {
    /// The user's.
    #[wire("main")]
    Main,
    /// A sub-agent's, in a folder that is named after its parent's session.
    #[wire("subagent")]
    SubAgent,
}

/// A change to the header.
#[wire]
pub struct Update {
    /// The new values. `messages` among them restates the history that the model is sent.
    #[wire("$set")]
    pub fields: UpdatedFields,
}

/// The fields of the header that change.
#[wire]
pub struct UpdatedFields {
    /// The session, written again when it is resumed.
    pub session_id: Option<Text>,
    /// Copies of earlier messages, and summaries of them. None is new work.
    pub messages: Option<Vec<Json>>,
    /// When the chat last changed.
    pub last_updated: Option<Timestamp>,
    /// The folders that were added to the workspace.
    pub directories: Option<Vec<Text>>,
    /// A title that a model wrote.
    pub summary: Option<Text>,
    /// Notes for the extraction of memories.
    pub memory_scratchpad: Option<Json>,
}

/// A change to the history that the model is sent.
#[wire]
pub struct Patch {
    /// Any of `updates`, `removeIds` and `orderIds`.
    #[wire("$patch")]
    pub changes: Json,
}

/// The user went back to an earlier prompt, or the CLI took back a request that failed.
#[wire]
pub struct Rewind {
    /// The first message that is dropped.
    #[wire("$rewindTo")]
    pub message_id: Text,
}

/// A message's text, or its parts.
pub type Content = TextOr<Vec<Part>>;

/// What the model is sent.
#[wire]
pub struct UserMessage {
    /// The message's id.
    #[wire(before = "type")]
    pub id: Text,
    /// When it was first saved.
    #[wire(before = "type", now)]
    pub timestamp: Option<Timestamp>,
    /// What is sent, with commands and `@` files expanded.
    pub content: Content,
    /// What the user typed, if that differs.
    pub display_content: Option<Content>,
}

/// What the model answered.
#[wire]
pub struct Reply {
    /// The message's id, which is the same each time that it is written.
    #[wire(before = "type")]
    pub id: Text,
    /// When it was first saved.
    #[wire(before = "type", now)]
    pub timestamp: Option<Timestamp>,
    /// Its text. A reply that the CLI made up or copied has parts instead.
    #[wire(new)]
    pub content: Option<Content>,
    /// Summaries of its thinking.
    pub thoughts: Option<Vec<Thought>>,
    /// What the call used. It can be `null` until the message is written again.
    pub tokens: Option<Nullable<Tokens>>,
    /// The model.
    pub model: Option<Text>,
    /// The calls that it asked for, which are added after it is first written.
    pub tool_calls: Option<Vec<ToolCall>>,
}

family! {
    first {
        /// The message's id.
        #[wire(before = "type")]
        pub id: Text,
        /// When it was saved.
        #[wire(before = "type", now)]
        pub timestamp: Option<Timestamp>,
        /// The words.
        pub content: Content,
    }

    /// A notice that the terminal showed beside the conversation.
    pub struct Info {}

    /// A warning that the terminal showed. A headless run saves none.
    pub struct Warning {}

    /// An error that the terminal showed. A headless run saves none.
    pub struct Problem {}
}

/// A part of a message, as in the Gemini API. Its other keys, such as `inlineData`, are free-form.
#[wire(open)]
pub struct Part {
    /// Text.
    pub text: Option<Text>,
    /// Whether the text is thinking.
    pub thought: Option<bool>,
    /// A call, in a reply that the CLI copied.
    pub function_call: Option<Json>,
    /// What a tool gave.
    pub function_response: Option<Box<FunctionResponse>>,
}

/// What the model is told of a call.
#[wire(open)]
pub struct FunctionResponse {
    /// The call's id.
    pub id: Option<Text>,
    /// The tool.
    pub name: Option<Text>,
    /// The result.
    pub response: Option<ToolOutput>,
}

/// A tool's result. A tool can add keys of its own.
#[wire(open)]
pub struct ToolOutput {
    /// What it gave.
    pub output: Option<Text>,
    /// Why it failed or was cancelled.
    pub error: Option<Text>,
}

/// A summary of some thinking.
#[wire]
pub struct Thought {
    /// Its heading.
    pub subject: Option<Text>,
    /// Its text.
    pub description: Option<Text>,
    /// When it came.
    pub timestamp: Option<Timestamp>,
}

/// The tokens of one model call.
#[wire]
pub struct Tokens {
    /// Input tokens, with the cached ones.
    pub input: Option<u64>,
    /// Output tokens, without thinking.
    pub output: Option<u64>,
    /// Input tokens read from the cache.
    pub cached: Option<u64>,
    /// Tokens of thinking.
    pub thoughts: Option<u64>,
    /// Input tokens that the provider's own tools added.
    pub tool: Option<u64>,
    /// All tokens.
    pub total: Option<u64>,
}

/// A tool call, as far as it has come.
#[wire]
pub struct ToolCall {
    /// The call's id.
    pub id: Text,
    /// The tool.
    #[wire(new)]
    pub name: Option<Text>,
    /// The arguments.
    pub args: Option<Json>,
    /// What the model is sent back.
    pub result: Option<Nullable<Content>>,
    /// How far it has come. A shell command that exits non-zero is a `success`.
    #[wire(new)]
    pub status: Option<CallStatus>,
    /// When it reached that status.
    pub timestamp: Option<Timestamp>,
    /// The session of the sub-agent that it started.
    pub agent_id: Option<Text>,
    /// The result as the user saw it: text, or an object such as a diff.
    pub result_display: Option<Json>,
    /// The call in words, or else the tool's description.
    pub description: Option<Text>,
    /// The tool's name for people.
    pub display_name: Option<Text>,
    /// Whether `result_display` is Markdown.
    pub render_output_as_markdown: Option<bool>,
}

/// How far a tool call has come.
#[wire]
pub enum CallStatus {
    /// Its arguments are being checked.
    #[wire("validating")]
    Validating,
    /// It waits to run.
    #[wire("scheduled")]
    Scheduled,
    /// It waits for the user's approval.
    #[wire("awaiting_approval")]
    AwaitingApproval,
    /// It runs.
    #[wire("executing")]
    Executing,
    /// It has ended.
    #[wire("success")]
    Success,
    /// It failed, or a hook or a policy refused it.
    #[wire("error")]
    Error,
    /// The user declined or interrupted it.
    #[wire("cancelled")]
    Cancelled,
}
