//! Tool calls, and the terminals that they run in.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::content::{Block, FreeForm};
use crate::wire::wire;
use crate::{Json, Listed, Nullable, Text};

/// A tool call, or the fields of one that have changed. Each field replaces its earlier value.
#[wire]
pub struct ToolCall {
    /// The call's id, which is unique in its session.
    pub tool_call_id: Text,
    /// The tool. Few agents send it.
    pub name: Option<Nullable<Text>>,
    /// What the call does, in words.
    pub title: Option<Nullable<Text>>,
    /// What kind of thing it does.
    pub kind: Option<Nullable<ToolKind>>,
    /// How far it has come.
    pub status: Option<Nullable<ToolStatus>>,
    /// What to show of it.
    pub content: Option<Nullable<Vec<ToolContent>>>,
    /// The files that it touches.
    #[wire(skim)]
    pub locations: Option<Json>,
    /// The arguments. They can be empty or partial at first.
    pub raw_input: Option<Json>,
    /// The result, in the agent's own form.
    pub raw_output: Option<Json>,
    /// In version 2, what the client can do with the call.
    #[wire(skim)]
    pub capabilities: Option<Json>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// What kind of thing a call does.
#[wire]
pub enum ToolKind {
    /// It reads files.
    #[wire("read")]
    Read,
    /// It changes files.
    #[wire("edit")]
    Edit,
    /// It deletes files.
    #[wire("delete")]
    Delete,
    /// It moves files.
    #[wire("move")]
    Move,
    /// It searches.
    #[wire("search")]
    Search,
    /// It runs a command.
    #[wire("execute")]
    Execute,
    /// It reasons, plans or delegates.
    #[wire("think")]
    Think,
    /// It uses the web.
    #[wire("fetch")]
    Fetch,
    /// It changes the session's mode.
    #[wire("switch_mode")]
    SwitchMode,
    /// It does something else.
    #[wire("other")]
    Other,
}

/// How far a call has come.
#[wire]
pub enum ToolStatus {
    /// Its arguments are still being written, or it waits for approval.
    #[wire("pending")]
    Pending,
    /// It runs.
    #[wire("in_progress")]
    InProgress,
    /// It is paused, in version 2.
    #[wire("paused")]
    Paused,
    /// It has ended. Some agents say this of a command that exited non-zero.
    #[wire("completed")]
    Completed,
    /// It has failed.
    #[wire("failed")]
    Failed,
    /// It was stopped, in version 2.
    #[wire("cancelled")]
    Cancelled,
}

/// Something to show of a call.
#[wire(tag = "type")]
pub enum ToolContent {
    /// Text or other content.
    #[wire("content")]
    Content(ShownBlock),
    /// The terminal that has its output.
    #[wire("terminal")]
    Terminal(TerminalLink),
    /// A change to files, or a sub-agent's session.
    #[wire(any_of = "diff session")]
    Other(Listed<FreeForm>),
}

/// Content that a call shows.
#[wire]
pub struct ShownBlock {
    /// The content.
    pub content: Block,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// A call's terminal.
#[wire]
pub struct TerminalLink {
    /// The terminal's id.
    pub terminal_id: Text,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// The fields of a terminal that have changed, in version 2. Its other keys are free-form.
#[wire(open)]
pub struct TerminalUpdate {
    /// The terminal's id.
    pub terminal_id: Text,
    /// The command that runs in it.
    pub command: Option<Nullable<Text>>,
    /// All its output so far.
    pub output: Option<Nullable<TerminalOutput>>,
}

/// A terminal's output. Its other keys are free-form.
#[wire(open)]
pub struct TerminalOutput {
    /// The bytes, in Base64.
    #[wire(new, skim)]
    pub data: Option<Text>,
}

impl TerminalOutput {
    /// The output as text, in which what is not UTF-8 is U+FFFD. `None` if it is not Base64.
    pub fn text(&self) -> Option<String> {
        let bytes = BASE64_STANDARD.decode(self.data.as_deref()?).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}
