//! The items of a paginated file. They are not those of stdout.

use super::{Block, ImageGenerationItem, OutputItem, SleepItem};
use crate::codex::{Failure, ItemStatus, MessagePhase, SearchAction};
use crate::wire::{any_start, family, wire};
use crate::{Json, Map, Nullable, Text};

/// One thing that was said or done in a turn.
///
/// A tool's item has the `call_id` of its [`ResponseItem`](super::ResponseItem) as its id, unless
/// the call was made by a script.
#[wire(tag = "type", shared(id: Text))]
pub enum Item {
    /// A prompt.
    #[wire("UserMessage")]
    UserMessage(UserMessageItem),
    /// Text for the reader.
    #[wire("AgentMessage")]
    AgentMessage(AgentMessageItem),
    /// The model's reasoning.
    #[wire("Reasoning")]
    Reasoning(ReasoningItem),
    /// A shell command.
    #[wire("CommandExecution")]
    CommandExecution(Box<CommandItem>),
    /// A patch.
    #[wire("FileChange")]
    FileChange(Box<FileChangeItem>),
    /// A call to an MCP server.
    #[wire("McpToolCall")]
    McpToolCall(Box<McpCallItem>),
    /// A search of the web.
    #[wire("WebSearch")]
    WebSearch(Box<WebSearchItem>),
    /// A call about sub-agents.
    #[wire("CollabAgentToolCall")]
    CollabAgentToolCall(Box<CollabCallItem>),
    /// A second-generation sub-agent began or ended.
    #[wire("SubAgentActivity")]
    SubAgentActivity(Box<SubAgentItem>),
    /// The history was compacted.
    #[wire("ContextCompaction")]
    ContextCompaction(CompactionItem),
    /// The model looked at an image.
    #[wire("ImageView")]
    ImageView(ImageViewItem),
    /// A review begins.
    #[wire("EnteredReviewMode")]
    EnteredReviewMode(ReviewStart),
    /// A review ends.
    #[wire("ExitedReviewMode")]
    ExitedReviewMode(ReviewEnd),
    /// What one of Codex's extensions did.
    #[wire("Extension")]
    Extension(ExtensionItem),
    /// A plan that the model proposes. It is saved in legacy mode too.
    #[wire("Plan")]
    Plan(PlanItem),
    /// An image was generated.
    #[wire("ImageGeneration")]
    ImageGeneration(ImageGenerationItem),
    /// A tool's result that came without a call.
    #[wire("FunctionCallOutput")]
    FunctionCallOutput(OutputItem),
    /// The model waited.
    #[wire("Sleep")]
    Sleep(SleepItem),
}

family! {
    first {
        /// The item's id.
        #[wire(new)]
        pub id: Option<Text>,
    }

    /// A prompt, without the context that Codex adds for the model.
    pub struct UserMessageItem {
        /// Its text and attachments.
        pub content: Vec<Block>,
    }

    /// Text for the reader. The last one of a turn is its answer.
    pub struct AgentMessageItem {
        /// The whole text.
        pub content: Vec<Block>,
        /// What the model meant it as.
        pub phase: Option<MessagePhase>,
        /// `async` for a note or question that was sent in mid-turn.
        pub delivery: Option<Text>,
        /// What the user is asked.
        pub questions: Option<Json>,
    }

    /// The answer of a turn in plan mode.
    pub struct PlanItem {
        /// The plan, in Markdown.
        pub text: Text,
    }

    /// The model's reasoning, as far as the provider shows it.
    pub struct ReasoningItem {
        /// The parts of its summary.
        #[wire("summary_text", new, skim_tail = any_start)]
        pub summary_text: Option<Vec<Text>>,
        /// The reasoning itself. Mostly empty.
        #[wire("raw_content", skim)]
        pub raw_content: Option<Json>,
    }

    /// A shell command that has ended or was refused.
    pub struct CommandItem {
        /// The number by which later calls write to it.
        #[wire("process_id")]
        pub process_id: Option<Text>,
        /// The program and its arguments.
        #[wire(new, skim)]
        pub command: Option<Vec<Text>>,
        /// Its working directory, as a `file:` URL.
        #[wire(skim)]
        pub cwd: Option<Text>,
        /// What Codex took the command to do.
        #[wire("parsed_cmd", skim)]
        pub parsed_cmd: Option<Json>,
        /// What started it.
        pub source: Option<Text>,
        /// How it ended.
        pub status: Option<ItemStatus>,
        /// Its stdout and stderr, cut to 64 KiB.
        #[wire("aggregated_output", skim)]
        pub aggregated_output: Option<Text>,
        /// -1 if it was killed.
        #[wire("exit_code")]
        pub exit_code: Option<i64>,
        /// How long it ran.
        pub duration: Option<Elapsed>,
    }

    /// A patch that was applied, failed or was refused.
    pub struct FileChangeItem {
        /// The new content or the diff of each file, by its path.
        #[wire(new, skim)]
        pub changes: Option<Map<Json>>,
        /// How it ended.
        pub status: Option<ItemStatus>,
        /// What applying it printed.
        #[wire(skim)]
        pub stdout: Option<Text>,
        /// Why it could not be applied.
        pub stderr: Option<Text>,
    }

    /// A call to an MCP server. It has a `result` or an `error`.
    pub struct McpCallItem {
        /// The server.
        #[wire(new)]
        pub server: Option<Text>,
        /// The tool.
        #[wire(new)]
        pub tool: Option<Text>,
        /// The arguments.
        #[wire(skim)]
        pub arguments: Option<Json>,
        /// Whether the server says that the tool changes nothing.
        #[wire("readOnlyHint")]
        pub read_only_hint: Option<Nullable<bool>>,
        /// How it ended.
        pub status: Option<ItemStatus>,
        /// The server's result, in MCP's own spelling.
        #[wire(skim)]
        pub result: Option<Json>,
        /// An error of the protocol.
        pub error: Option<Failure>,
        /// How long it took.
        pub duration: Option<Elapsed>,
    }

    /// A use of the provider's web search, without its results.
    pub struct WebSearchItem {
        /// What was searched for.
        #[wire(new)]
        pub query: Option<Text>,
        /// What was done.
        pub action: Option<SearchAction>,
    }

    /// A call that started, addressed or awaited sub-agents.
    pub struct CollabCallItem {
        /// Such as `spawn_agent`, `send_input`, `wait` or `close_agent`.
        #[wire(new)]
        pub tool: Option<Text>,
        /// How it ended.
        pub status: Option<ItemStatus>,
        /// The thread that called.
        #[wire("sender_thread_id")]
        pub sender_thread_id: Option<Text>,
        /// The sub-agents' threads.
        #[wire("receiver_thread_ids")]
        pub receiver_thread_ids: Option<Vec<Text>>,
        /// The sub-agents' threads, with their names.
        #[wire("receiver_agents")]
        pub receiver_agents: Option<Json>,
        /// What they were told.
        pub prompt: Option<Text>,
        /// The model of a new sub-agent.
        pub model: Option<Text>,
        /// How hard it is to think.
        #[wire("reasoning_effort")]
        pub reasoning_effort: Option<Text>,
        /// How each stood, by its thread's id: a status, or an object whose one key is the status.
        #[wire("agents_states")]
        pub agents_states: Option<Map<Json>>,
    }

    /// A notice that follows [`Compacted`](super::Compacted), and adds nothing to it.
    pub struct CompactionItem {}

    /// An image that was put before the model.
    pub struct ImageViewItem {
        /// Its file.
        pub path: Option<Text>,
    }

    /// The start of a review. The reviewer's calls and tokens are in a file of its own.
    pub struct ReviewStart {
        /// What is reviewed.
        pub target: Option<Json>,
        /// What is reviewed, in words.
        #[wire("user_facing_hint")]
        pub user_facing_hint: Option<Text>,
    /// Its turn, in legacy mode.
    #[wire("turn_id")]
    pub turn_id: Option<Text>,
    /// The item's id, in legacy mode.
    #[wire("item_id")]
    pub item_id: Option<Text>,
    }

    /// The end of a review.
    pub struct ReviewEnd {
    /// Its turn, in legacy mode.
    #[wire("turn_id")]
    pub turn_id: Option<Text>,
    /// The item's id, in legacy mode.
    #[wire("item_id")]
    pub item_id: Option<Text>,
        /// The findings and the verdict.
        #[wire("review_output")]
        pub review_output: Option<Json>,
    }
}

/// News of a second-generation sub-agent. Its calls and tokens are in a file of its own.
#[wire(snake_case)]
pub struct SubAgentItem {
    /// Its model.
    pub model: Option<Nullable<Text>>,
    /// How hard it is to think.
    pub reasoning_effort: Option<Nullable<Text>>,
    /// The item's id.
    #[wire(new)]
    pub id: Option<Text>,
    /// Such as `started` or `completed`.
    #[wire(new)]
    pub kind: Option<Text>,
    /// Its thread.
    pub agent_thread_id: Option<Text>,
    /// Its place in the tree of agents.
    pub agent_path: Option<Text>,
}

/// What one of Codex's extensions did. Its other keys are free-form, and depend on `kind`.
#[wire(open)]
pub struct ExtensionItem {
    /// The extension and its action, such as `clock.sleep`.
    #[wire(new)]
    pub kind: Option<Text>,
    /// The item's id.
    #[wire(new)]
    pub id: Option<Text>,
}

/// A length of time.
#[wire]
pub struct Elapsed {
    /// Whole seconds.
    pub secs: u64,
    /// Nanoseconds beyond them.
    pub nanos: u64,
}
