//! What the events of Codex's stdout hold. agent-compose passes them on unchecked, in its frames.

use crate::wire::{family, wire};
use crate::{Json, Map, Nullable, Text};

/// The first event of a process. Nothing in it tells a new thread from a resumed one.
#[wire]
pub struct ThreadStarted {
    /// The conversation's id: the same after `exec resume`, and a new one after `exec fork`.
    #[wire("thread_id")]
    pub thread_id: Text,
}

/// The model has been given the prompt.
#[wire]
pub struct TurnStarted {}

/// The ending of a turn that ran to its end, even if its tools failed or it said nothing.
#[wire]
pub struct TurnCompleted {
    /// The tokens of the whole thread so far, without those of sub-agents.
    pub usage: Option<Usage>,
}

/// Tokens as Codex counts them.
#[wire]
pub struct Usage {
    /// Input tokens, those read from the cache and written to it included.
    #[wire("input_tokens")]
    pub input_tokens: Option<u64>,
    /// Input tokens read from the cache.
    #[wire("cached_input_tokens")]
    pub cached_input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    #[wire("cache_write_input_tokens")]
    pub cache_write_input_tokens: Option<u64>,
    /// Output tokens, reasoning included.
    #[wire("output_tokens")]
    pub output_tokens: Option<u64>,
    /// Output tokens that were reasoning.
    #[wire("reasoning_output_tokens")]
    pub reasoning_output_tokens: Option<u64>,
}

/// The ending of a turn that could not go on. It reports no usage.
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

    /// A retry, or an error that `turn.failed` will repeat. It ends nothing.
    pub struct StreamError {}
}

family! {
    first {
        /// The item as it stands now.
        pub item: Item,
    }

    /// A call or a plan begins. Several can be open.
    pub struct ItemStarted {}

    /// An open item changed.
    pub struct ItemUpdated {}

    /// An item is final. It need not have had a start.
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
    /// A call that starts, addresses or awaits sub-agents.
    #[wire("collab_tool_call")]
    CollabToolCall(Box<CollabToolCall>),
}

family! {
    first {
        /// Pairs an item's events. Ids repeat across turns.
        #[wire(before = "type", new)]
        pub id: Option<Text>,
    }

    /// Text for the reader. The last one of a turn is its answer.
    pub struct AgentMessage {
        /// All the text so far, not an increment.
        pub text: Text,
        /// What the model meant it as. Several messages of a turn can claim to be final.
        pub phase: Option<MessagePhase>,
    }

    /// A summary of the model's reasoning.
    pub struct Reasoning {
        /// All the text so far, not an increment.
        pub text: Text,
    }

    /// A shell command. One that outlives its turn may never complete.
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

    /// The files that a patch touches, without the diff.
    pub struct FileChange {
        /// The files.
        #[wire(new)]
        pub changes: Option<Vec<Change>>,
        /// Where it stands.
        pub status: Option<ItemStatus>,
    }

    /// A call to an MCP server. A tool's own error is in `result`, and a protocol error is in
    /// `error`.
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

    /// A use of the provider's web search. It shows neither the results nor whether the search
    /// failed.
    pub struct WebSearch {
        /// The provider's id for the call. Codex 0.93.0 writes it as a second `id`, which then wins.
        #[wire("call_id")]
        pub call_id: Option<Text>,
        /// What was searched for. Empty at the start.
        #[wire(new)]
        pub query: Option<Text>,
        /// What was done.
        pub action: Option<Box<SearchAction>>,
    }

    /// The plan. It completes with the turn, whether or not its points are done.
    pub struct TodoList {
        /// The whole list.
        pub items: Vec<Todo>,
    }

    /// A warning, such as that a setting is deprecated. It can come before `turn.started`.
    pub struct ErrorItem {
        /// What went wrong.
        #[wire(new)]
        pub message: Option<Text>,
    }

    /// A call about sub-agents. Their own calls and tokens are only in their rollout files.
    pub struct CollabToolCall {
        /// Such as `spawn_agent`, `send_input`, `wait` or `close_agent`.
        #[wire(new)]
        pub tool: Option<Text>,
        /// The thread that calls.
        #[wire("sender_thread_id")]
        pub sender_thread_id: Option<Text>,
        /// The sub-agents' threads.
        #[wire("receiver_thread_ids")]
        pub receiver_thread_ids: Option<Vec<Text>>,
        /// What they are told.
        pub prompt: Option<Nullable<Text>>,
        /// How each stands, by its thread's id. Empty with second-generation sub-agents.
        #[wire("agents_states")]
        pub agents_states: Option<Map<AgentState>>,
        /// Where the call stands.
        pub status: Option<ItemStatus>,
    }
}

/// What a message is meant as.
#[wire]
pub enum MessagePhase {
    /// A remark on the way.
    #[wire("commentary")]
    Commentary,
    /// An answer, or a note or question to the user in mid-turn.
    #[wire("final_answer")]
    FinalAnswer,
}

/// One step of a web search.
#[wire]
pub struct SearchAction {
    /// `search`, `open_page` or `find_in_page`; `other` until it is known.
    #[wire("type")]
    pub kind: Text,
    /// What is searched for.
    pub query: Option<Text>,
    /// All the searches, if there are several.
    pub queries: Option<Vec<Text>>,
    /// The page that is opened or searched.
    pub url: Option<Text>,
    /// What is looked for in that page.
    pub pattern: Option<Text>,
}

/// How a sub-agent stood when a call about it ended.
#[wire]
pub struct AgentState {
    /// Where it is in its task.
    pub status: AgentStatus,
    /// Its answer or its error.
    pub message: Option<Nullable<Text>>,
}

/// Where a sub-agent is in its task.
#[wire]
pub enum AgentStatus {
    /// It was spawned, and has not begun.
    #[wire("pending_init")]
    PendingInit,
    /// It is at work.
    #[wire("running")]
    Running,
    /// It was stopped in mid-work.
    #[wire("interrupted")]
    Interrupted,
    /// It has answered.
    #[wire("completed")]
    Completed,
    /// Its turn failed.
    #[wire("errored")]
    Errored,
    /// It was closed.
    #[wire("shutdown")]
    Shutdown,
    /// No agent has that id.
    #[wire("not_found")]
    NotFound,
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
    /// Its approval was refused.
    #[wire("declined")]
    Declined,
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
