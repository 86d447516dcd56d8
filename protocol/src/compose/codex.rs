//! Codex's own events, as its SDK 0.144.1 declares them. A guest passes them on unchecked.

use crate::wire::{family, wire};
use crate::{Json, Nullable, Text};

/// The payload of `thread.started`.
#[wire]
pub struct ThreadStarted {
    /// The conversation's id.
    #[wire("thread_id")]
    pub thread_id: Text,
}

/// The payload of `turn.started`.
#[wire]
pub struct TurnStarted {}

/// The payload of `turn.completed`.
#[wire]
pub struct TurnCompleted {
    /// The turn's tokens.
    pub usage: Option<Usage>,
}

/// Tokens as Codex counts them.
#[wire]
pub struct Usage {
    /// Input tokens.
    #[wire("input_tokens")]
    pub input_tokens: Option<u64>,
    /// Input tokens read from the cache.
    #[wire("cached_input_tokens")]
    pub cached_input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    #[wire("cache_write_input_tokens")]
    pub cache_write_input_tokens: Option<u64>,
    /// Output tokens.
    #[wire("output_tokens")]
    pub output_tokens: Option<u64>,
    /// Output tokens that were reasoning.
    #[wire("reasoning_output_tokens")]
    pub reasoning_output_tokens: Option<u64>,
}

/// The payload of `turn.failed`.
#[wire]
pub struct TurnFailed {
    /// Why.
    #[wire(new)]
    pub error: Option<Failure>,
}

family! {
    first {
        /// What went wrong.
        #[wire(new)]
        pub message: Option<Text>,
    }

    /// Why a turn or an MCP call failed.
    pub struct Failure {}

    /// The payload of `error`.
    pub struct StreamError {}
}

family! {
    first {
        /// The item as it stands now.
        pub item: Item,
    }

    /// The payload of `item.started`.
    pub struct ItemStarted {}

    /// The payload of `item.updated`.
    pub struct ItemUpdated {}

    /// The payload of `item.completed`.
    pub struct ItemCompleted {}
}

/// One thing that Codex says or does in a turn.
#[wire(tag = "type", shared(id: Text))]
pub enum Item {
    /// Text for the reader.
    #[wire("agent_message")]
    AgentMessage(AgentMessage),
    /// The model's reasoning.
    #[wire("reasoning")]
    Reasoning(Reasoning),
    /// A shell command.
    #[wire("command_execution")]
    CommandExecution(Box<CommandExecution>),
    /// A patch.
    #[wire("file_change")]
    FileChange(Box<FileChange>),
    /// A call to an MCP server.
    #[wire("mcp_tool_call")]
    McpToolCall(Box<McpToolCall>),
    /// A search of the web.
    #[wire("web_search")]
    WebSearch(WebSearch),
    /// The agent's plan.
    #[wire("todo_list")]
    TodoList(TodoList),
    /// An error that does not end the turn.
    #[wire("error")]
    Error(ErrorItem),
}

family! {
    first {
        /// Pairs an item's events. Ids repeat across turns.
        #[wire(before = "type", new)]
        pub id: Option<Text>,
    }

    /// The payload of [`Item::AgentMessage`].
    pub struct AgentMessage {
        /// All the text so far, not an increment.
        pub text: Text,
    }

    /// The payload of [`Item::Reasoning`].
    pub struct Reasoning {
        /// All the text so far, not an increment.
        pub text: Text,
    }

    /// The payload of [`Item::CommandExecution`].
    pub struct CommandExecution {
        /// The command line.
        #[wire(new)]
        pub command: Option<Text>,
        /// Its stdout and stderr so far.
        #[wire("aggregated_output")]
        pub aggregated_output: Option<Text>,
        /// Absent or `null` while it runs.
        #[wire("exit_code")]
        pub exit_code: Option<Nullable<i64>>,
        /// Where it stands.
        pub status: Option<ItemStatus>,
    }

    /// The payload of [`Item::FileChange`].
    pub struct FileChange {
        /// The files.
        #[wire(new)]
        pub changes: Option<Vec<Change>>,
        /// Where it stands.
        pub status: Option<ItemStatus>,
    }

    /// The payload of [`Item::McpToolCall`].
    pub struct McpToolCall {
        /// The server.
        #[wire(new)]
        pub server: Option<Text>,
        /// The tool.
        #[wire(new)]
        pub tool: Option<Text>,
        /// The arguments.
        pub arguments: Option<Json>,
        /// The server's result.
        pub result: Option<Json>,
        /// Why the call failed.
        pub error: Option<Nullable<Failure>>,
        /// Where it stands.
        pub status: Option<ItemStatus>,
    }

    /// The payload of [`Item::WebSearch`].
    pub struct WebSearch {
        /// What was searched for.
        #[wire(new)]
        pub query: Option<Text>,
    }

    /// The payload of [`Item::TodoList`].
    pub struct TodoList {
        /// The whole list.
        pub items: Vec<Todo>,
    }

    /// The payload of [`Item::Error`].
    pub struct ErrorItem {
        /// What went wrong.
        #[wire(new)]
        pub message: Option<Text>,
    }
}

/// Where an item stands.
#[wire]
pub enum ItemStatus {
    /// It is running.
    #[wire("in_progress")]
    InProgress,
    /// It succeeded.
    #[wire("completed")]
    Completed,
    /// It failed.
    #[wire("failed")]
    Failed,
}

/// One file of a patch.
#[wire]
pub struct Change {
    /// The file.
    pub path: Text,
    /// What happened to it.
    #[wire(new)]
    pub kind: Option<ChangeKind>,
}

/// What a patch does to a file.
#[wire]
pub enum ChangeKind {
    /// Creates it.
    #[wire("add")]
    Add,
    /// Removes it.
    #[wire("delete")]
    Delete,
    /// Edits it.
    #[wire("update")]
    Update,
}

/// One point of a plan.
#[wire]
pub struct Todo {
    /// What is to be done.
    pub text: Text,
    /// Whether it is done.
    #[wire(new)]
    pub completed: Option<bool>,
}
