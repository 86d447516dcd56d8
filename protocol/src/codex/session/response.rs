//! What the model reads and writes.

use super::{
    ConfigurationUpdate, ContextCompaction, EncryptedSummary, GhostSnapshot, ImageGenerationCall,
    LocalShellCall,
};
use crate::codex::{ItemStatus, MessagePhase, SearchAction};
use crate::wire::{any_start, family, wire};
use crate::{Json, Nullable, Text, TextOr};

/// The payload of a `response_item` line. Those whose type ends in `_call` are the model's calls.
#[wire(tag = "type", shared(id: Text))]
pub enum ResponseItem {
    /// A prompt, a reply, injected context or a compaction's summary.
    #[wire("message")]
    Message(Message),
    /// The model's reasoning.
    #[wire("reasoning")]
    Reasoning(Reasoning),
    /// A call with JSON arguments.
    #[wire("function_call")]
    FunctionCall(FunctionCall),
    /// Its result.
    #[wire("function_call_output")]
    FunctionCallOutput(FunctionCallOutput),
    /// A call with free text as its input.
    #[wire("custom_tool_call")]
    CustomToolCall(CustomToolCall),
    /// Its result.
    #[wire("custom_tool_call_output")]
    CustomToolCallOutput(CustomToolCallOutput),
    /// A search that the provider ran. No result follows.
    #[wire("web_search_call")]
    WebSearchCall(WebSearchCall),
    /// A search for tools.
    #[wire("tool_search_call")]
    ToolSearchCall(ToolSearchCall),
    /// The tools that it found.
    #[wire("tool_search_output")]
    ToolSearchOutput(ToolSearchOutput),
    /// Tools that the model is offered.
    #[wire("additional_tools")]
    AdditionalTools(AdditionalTools),
    /// Mail between agents, unlike the event of that name.
    #[wire("agent_message")]
    Mail(Mail),
    /// A command for the provider's built-in shell tool.
    #[wire("local_shell_call")]
    LocalShellCall(LocalShellCall),
    /// An image that the provider generated. No result follows.
    #[wire("image_generation_call")]
    ImageGenerationCall(ImageGenerationCall),
    /// A commit that `/undo` can go back to.
    #[wire("ghost_snapshot")]
    GhostSnapshot(GhostSnapshot),
    /// A summary that only the provider can read.
    #[wire("compaction")]
    Compaction(EncryptedSummary),
    /// The provider compacted the history.
    #[wire("context_compaction")]
    ContextCompaction(ContextCompaction),
    /// The model's settings changed.
    #[wire("configuration_update")]
    ConfigurationUpdate(ConfigurationUpdate),
}

family! {
    first {
        /// The item's id. Not in 0.93.0.
        #[wire(skim)]
        pub id: Option<Text>,
    }
    last {
        /// Codex's bookkeeping, such as the turn's id.
        #[wire("internal_chat_message_metadata_passthrough", skim)]
        pub passthrough: Option<Json>,
    }

    /// A message as the model sees it. Prompts and answers are better taken from the events.
    pub struct Message {
        /// `developer`, `user` or `assistant`.
        pub role: Text,
        /// Its text and images.
        #[wire(skim_tail = any_start)]
        pub content: Vec<Block>,
        /// What the model meant it as.
        pub phase: Option<MessagePhase>,
    }

    /// The model's reasoning, as it is sent back to the provider.
    pub struct Reasoning {
        /// The parts of its summary.
        #[wire(new, skim)]
        pub summary: Option<Vec<Block>>,
        /// The reasoning itself. Mostly `null`.
        #[wire(skim)]
        pub content: Option<Json>,
        /// The reasoning, encrypted so that only the provider can read it.
        #[wire("encrypted_content", skim)]
        pub encrypted_content: Option<Nullable<Text>>,
    }

    /// A call of a built-in or MCP tool.
    pub struct FunctionCall {
        /// The tool.
        #[wire(new)]
        pub name: Option<Text>,
        /// The group that it belongs to.
        pub namespace: Option<Text>,
        /// JSON as text, which the model may have got wrong.
        #[wire(new)]
        pub arguments: Option<Text>,
        /// Pairs it with its result.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
    }

    /// What the model is told of a [`FunctionCall`]. No flag marks an error.
    pub struct FunctionCallOutput {
        /// The tool, in a result that Codex injects without a call.
        pub name: Option<Text>,
        /// That tool's group.
        pub namespace: Option<Text>,
        /// The call. Absent in an injected result.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
        /// The result. A command's starts with a header that has its exit code.
        #[wire(new, skim_tail = has_whole_header)]
        pub output: Option<TextOr<Vec<Block>>>,
    }

    /// A patch, or a script that calls other tools.
    pub struct CustomToolCall {
        /// Whether the model finished writing it; not how it went.
        pub status: Option<ItemStatus>,
        /// Pairs it with its result.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
        /// `apply_patch`, or `exec` for a script.
        #[wire(new)]
        pub name: Option<Text>,
        /// The patch or the script.
        #[wire(new, skim)]
        pub input: Option<Text>,
    }

    /// What the model is told of a [`CustomToolCall`]. No flag marks an error.
    pub struct CustomToolCallOutput {
        /// The call.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
        /// The result. Of a patch in 0.93.0, JSON as text with `metadata.exit_code`.
        #[wire(new, skim_tail = has_whole_header)]
        pub output: Option<TextOr<Vec<Block>>>,
    }

    /// A search for tools that the model was not offered at first.
    pub struct ToolSearchCall {
        /// Pairs it with its result.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
        /// Whether the model finished writing it.
        pub status: Option<ItemStatus>,
        /// Who runs the search.
        pub execution: Option<Text>,
        /// An object, unlike those of a [`FunctionCall`].
        pub arguments: Option<Json>,
    }

    /// The result of a [`ToolSearchCall`].
    pub struct ToolSearchOutput {
        /// The call.
        #[wire("call_id", new)]
        pub call_id: Option<Text>,
        /// How it ended.
        pub status: Option<ItemStatus>,
        /// Who ran the search.
        pub execution: Option<Text>,
        /// The definitions of the tools.
        pub tools: Option<Json>,
    }

    /// Tools that are offered within the conversation.
    pub struct AdditionalTools {
        /// Who offers them.
        pub role: Option<Text>,
        /// Their definitions.
        #[wire(skim)]
        pub tools: Option<Json>,
    }

    /// A message from one agent to another. In a second-generation sub-agent, it is the prompt.
    pub struct Mail {
        /// The sender's place in the tree of agents.
        pub author: Option<Text>,
        /// The receiver's.
        pub recipient: Option<Text>,
        /// Its text, which can be encrypted.
        pub content: Vec<Block>,
    }
}

/// A use of the provider's web search, from start to end.
#[wire]
pub struct WebSearchCall {
    /// The item's id, which stands for the call too. Not in 0.93.0.
    pub id: Option<Text>,
    /// How it ended.
    pub status: Option<ItemStatus>,
    /// What was done.
    pub action: Option<SearchAction>,
    /// Codex's bookkeeping, such as the turn's id.
    #[wire("internal_chat_message_metadata_passthrough", skim)]
    pub passthrough: Option<Json>,
}

/// One piece of a message, a summary or a result.
#[wire(snake_case)]
pub struct Block {
    /// Such as `input_text`, `output_text`, `summary_text` or `input_image`.
    #[wire("type")]
    pub kind: Text,
    /// The text of any kind that has some.
    pub text: Option<Text>,
    /// Marked ranges of a prompt's text.
    #[wire(skim)]
    pub text_elements: Option<Json>,
    /// An image, mostly as a `data:` URL.
    #[wire(skim)]
    pub image_url: Option<Text>,
    /// How closely the model is to look at it.
    pub detail: Option<Text>,
    /// Text for the provider alone.
    pub encrypted_content: Option<Text>,
}

/// Whether the start of a result holds all of its header, which says how the call went.
fn has_whole_header(start: &str) -> bool {
    // Some versions first repeat the command, which can hold any text.
    let header = match start.strip_prefix("Command: ") {
        Some(command) => command.split_once("\nChunk ID: ").map(|(_, header)| header),
        None => Some(start).filter(|start| !start.starts_with('{')),
    };
    header.is_some_and(|header| header.contains("\nOutput:\n"))
}
