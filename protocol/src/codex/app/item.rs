//! What a turn consists of. The other keys of each item are free-form.

use crate::wire::wire;
use crate::{Json, Listed, Map, Nullable, Text};

/// One thing that is said or done in a turn.
#[wire(tag = "type", shared(id: Text))]
pub enum Item {
    /// A prompt.
    #[wire("userMessage")]
    UserMessage(UserMessage),
    /// A reply. One that is cut off never completes.
    #[wire("agentMessage")]
    AgentMessage(AgentMessage),
    /// The model's reasoning.
    #[wire("reasoning")]
    Reasoning(Reasoning),
    /// A command. It can outlast its turn.
    #[wire("commandExecution")]
    CommandExecution(Box<CommandExecution>),
    /// A change to files.
    #[wire("fileChange")]
    FileChange(FileChange),
    /// A call of an MCP server's tool.
    #[wire("mcpToolCall")]
    McpToolCall(Box<McpToolCall>),
    /// A call of one of the client's own tools.
    #[wire("dynamicToolCall")]
    DynamicToolCall(Box<DynamicToolCall>),
    /// A call that starts, steers or awaits sub-agents.
    #[wire("collabAgentToolCall")]
    CollabToolCall(Box<CollabToolCall>),
    /// A sub-agent of a newer model has started, or has changed.
    #[wire("subAgentActivity")]
    SubAgentActivity(Box<SubAgentActivity>),
    /// A search of the web.
    #[wire("webSearch")]
    WebSearch(WebSearch),
    /// The model looks at an image.
    #[wire("imageView")]
    ImageView(ImageView),
    /// The model makes an image.
    #[wire("imageGeneration")]
    ImageGeneration(ImageGeneration),
    /// The conversation is summarised.
    #[wire("contextCompaction")]
    ContextCompaction(ContextCompaction),
    /// An item on which no verdict or total depends.
    #[wire(any_of = "enteredReviewMode exitedReviewMode functionCallOutput hookPrompt plan sleep")]
    Other(Listed<OtherItem>),
}

/// A part of a prompt.
#[wire(tag = "type")]
pub enum Input {
    /// Text.
    #[wire("text")]
    Text(TextInput),
    /// An image.
    #[wire("image")]
    Image(ImageInput),
    /// Another kind of input.
    #[wire(any_of = "audio localAudio localImage mention skill")]
    Other(Listed<OtherInput>),
}

/// Text in a prompt.
#[wire(open)]
pub struct TextInput {
    /// The text.
    pub text: Text,
}

/// An image in a prompt.
#[wire(open)]
pub struct ImageInput {
    /// Its address, which can be a `data:` URL.
    #[wire(new, skim)]
    pub url: Option<Text>,
}

/// Input that is known only by its type.
#[wire(open)]
pub struct OtherInput {}

/// How far a call has come.
#[wire]
pub enum ItemStatus {
    /// It runs, or waits for approval.
    #[wire("inProgress")]
    InProgress,
    /// It has succeeded.
    #[wire("completed")]
    Completed,
    /// It has failed, as a command has that exits non-zero.
    #[wire("failed")]
    Failed,
    /// It was not approved.
    #[wire("declined")]
    Declined,
    /// It was stopped.
    #[wire("interrupted")]
    Interrupted,
}

/// A prompt.
#[wire(open)]
pub struct UserMessage {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// What the user says.
    pub content: Vec<Input>,
}

/// A reply.
#[wire(open)]
pub struct AgentMessage {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// The text, which is empty at the start.
    pub text: Text,
}

/// The model's reasoning.
#[wire(open)]
pub struct Reasoning {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// Its summary, in parts.
    pub summary: Option<Vec<Text>>,
    /// Its own words, if the model shows them.
    pub content: Option<Vec<Text>>,
}

/// A command.
#[wire(open)]
pub struct CommandExecution {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// The command, with the shell that runs it.
    pub command: Text,
    /// How far it has come.
    #[wire(new)]
    pub status: Option<ItemStatus>,
    /// Its stdout and stderr.
    #[wire(skim)]
    pub aggregated_output: Option<Nullable<Text>>,
    /// Its exit code.
    pub exit_code: Option<Nullable<i64>>,
    /// How long it ran.
    pub duration_ms: Option<Nullable<u64>>,
}

/// A change to files.
#[wire(open)]
pub struct FileChange {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// Each file's `path`, `kind` and `diff`.
    #[wire(new, skim)]
    pub changes: Option<Json>,
    /// How far it has come.
    #[wire(new)]
    pub status: Option<ItemStatus>,
}

/// A call of an MCP server's tool.
#[wire(open)]
pub struct McpToolCall {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// The server.
    #[wire(new)]
    pub server: Option<Text>,
    /// The tool.
    pub tool: Text,
    /// The arguments.
    #[wire(skim)]
    pub arguments: Option<Json>,
    /// How far it has come.
    #[wire(new)]
    pub status: Option<ItemStatus>,
    /// What it gave.
    #[wire(skim)]
    pub result: Option<Json>,
    /// Why it failed.
    #[wire(skim)]
    pub error: Option<Json>,
}

/// A call of one of the client's own tools.
#[wire(open)]
pub struct DynamicToolCall {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// The tool.
    pub tool: Text,
    /// The arguments.
    #[wire(skim)]
    pub arguments: Option<Json>,
    /// How far it has come.
    #[wire(new)]
    pub status: Option<ItemStatus>,
    /// What it gave.
    #[wire(skim)]
    pub content_items: Option<Json>,
    /// Whether the client says that it succeeded.
    pub success: Option<Nullable<bool>>,
}

/// A call that starts, steers or awaits sub-agents.
#[wire(open)]
pub struct CollabToolCall {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// The tool, such as `spawnAgent` or `wait`.
    pub tool: Text,
    /// How far it has come.
    #[wire(new)]
    pub status: Option<ItemStatus>,
    /// The sub-agents' threads.
    pub receiver_thread_ids: Option<Vec<Text>>,
    /// What they are told.
    pub prompt: Option<Nullable<Text>>,
    /// The model of a new one.
    pub model: Option<Nullable<Text>>,
    /// How far each has come, by its thread.
    pub agents_states: Option<Map<AgentState>>,
}

/// How far a sub-agent has come.
#[wire(open)]
pub struct AgentState {
    /// Its answer, or its error.
    pub message: Option<Nullable<Text>>,
}

/// A change in a sub-agent of a newer model.
#[wire(open)]
pub struct SubAgentActivity {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// `started`, `interacted`, `interrupted` or `completed`.
    pub kind: Text,
    /// The sub-agent's thread.
    pub agent_thread_id: Text,
    /// Its name, behind those of its parents.
    pub agent_path: Option<Text>,
    /// Its model.
    pub model: Option<Nullable<Text>>,
}

/// A search of the web.
#[wire(open)]
pub struct WebSearch {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// What is searched for.
    pub query: Option<Text>,
}

/// An image that the model looks at.
#[wire(open)]
pub struct ImageView {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// Its file.
    pub path: Option<Text>,
}

/// An image that the model makes.
#[wire(open)]
pub struct ImageGeneration {
    /// Its id, which is unique in its thread.
    pub id: Text,
    /// How far it has come, in the provider's word.
    pub status: Option<Text>,
}

/// The summarising of a conversation.
#[wire(open)]
pub struct ContextCompaction {
    /// Its id, which is unique in its thread.
    pub id: Text,
}

/// An item that is known only by its type.
#[wire(open)]
pub struct OtherItem {
    /// Its id, which is unique in its thread.
    pub id: Text,
}
