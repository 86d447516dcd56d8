//! The `data` of each response.

use super::{Model, QueueMode, Tree};
use crate::pi::{Entry, Message, ThinkingLevel};
use crate::wire::{family, wire};
use crate::{Nullable, Text};

/// Each gets a type of its own, so that data which a later Pi adds can be typed without a break.
macro_rules! no_data_yet {
    ($($name:ident),*) => {$(
        /// The data of a response that carries none.
        #[wire]
        pub struct $name {}
    )*};
}

no_data_yet! {
    AbortData, AbortRetryData, AbortBashData, SetThinkingLevelData, SetSteeringModeData, SetFollowUpModeData,
    SetAutoCompactionData, SetAutoRetryData, SetSessionNameData, ParseData
}

family! {
    first {
        /// What became of the message.
        pub disposition: Option<Disposition>,
    }

    /// The data of a `prompt` response. Since 0.99.0.
    pub struct PromptData {}

    /// The data of a `steer` response. Since 0.99.0.
    pub struct SteerData {}

    /// The data of a `follow_up` response. Since 0.99.0.
    pub struct FollowUpData {}
}

/// What became of a message.
#[wire]
pub enum Disposition {
    /// It starts a run.
    #[wire("started")]
    Started,
    /// It waits in a queue.
    #[wire("queued")]
    Queued,
    /// An extension took it, and it starts no run.
    #[wire("handled")]
    Handled,
}

/// What `clear_queue` removed.
#[wire]
pub struct ClearedQueues {
    /// Steering messages.
    pub steering: Option<Vec<Text>>,
    /// Follow-up messages.
    pub follow_up: Option<Vec<Text>>,
}

/// A session's settings and state.
#[wire]
pub struct State {
    /// The model, if one is chosen.
    pub model: Option<Model>,
    /// The thinking level.
    pub thinking_level: Option<ThinkingLevel>,
    /// Whether a run is under way.
    pub is_streaming: Option<bool>,
    /// Whether a compaction is under way.
    pub is_compacting: Option<bool>,
    /// How steering messages are delivered.
    pub steering_mode: Option<QueueMode>,
    /// How follow-up messages are delivered.
    pub follow_up_mode: Option<QueueMode>,
    /// The session's file, if it has one.
    pub session_file: Option<Text>,
    /// The session's id.
    pub session_id: Option<Text>,
    /// The session's name, if it has one.
    pub session_name: Option<Text>,
    /// Whether Pi compacts by itself.
    pub auto_compaction_enabled: Option<bool>,
    /// Messages in the conversation.
    pub message_count: Option<u64>,
    /// Messages in the queues.
    pub pending_message_count: Option<u64>,
}

/// The conversation.
#[wire]
pub struct Messages {
    /// Oldest first.
    pub messages: Vec<Message>,
}

/// The last answer.
#[wire]
pub struct LastAssistantText {
    /// Absent if there is none, although Pi's own types say `null`.
    pub text: Option<Nullable<Text>>,
}

/// A session's counts. After a compaction, Pi 0.80.2 counts only what is left in the context.
#[wire]
pub struct SessionStats {
    /// The session's file, if it has one.
    pub session_file: Option<Text>,
    /// The session's id.
    pub session_id: Option<Text>,
    /// Messages from the user.
    pub user_messages: Option<u64>,
    /// Messages from the model.
    pub assistant_messages: Option<u64>,
    /// Tool calls.
    pub tool_calls: Option<u64>,
    /// Tool results.
    pub tool_results: Option<u64>,
    /// Messages of every role.
    pub total_messages: Option<u64>,
    /// Tokens.
    pub tokens: Option<TokenTotals>,
    /// Their price.
    pub cost: Option<f64>,
    /// How full the context is.
    pub context_usage: Option<ContextUsage>,
}

/// A session's tokens.
#[wire]
pub struct TokenTotals {
    /// Input tokens, without the cached ones.
    pub input: Option<u64>,
    /// Output tokens.
    pub output: Option<u64>,
    /// Input tokens read from the cache.
    pub cache_read: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_write: Option<u64>,
    /// The sum of the four.
    pub total: Option<u64>,
}

/// How full a model's context is.
#[wire]
pub struct ContextUsage {
    /// Tokens in use; `null` right after compaction.
    pub tokens: Option<Nullable<u64>>,
    /// Tokens that fit.
    pub context_window: Option<u64>,
    /// 100 is full; `null` right after compaction.
    pub percent: Option<Nullable<f64>>,
}

/// The slash commands that a prompt can use.
#[wire]
pub struct SlashCommands {
    /// One for each.
    pub commands: Vec<SlashCommand>,
}

/// One slash command.
#[wire]
pub struct SlashCommand {
    /// Without the slash.
    pub name: Text,
    /// What it does.
    pub description: Option<Text>,
    /// What kind of thing provides it.
    pub source: Option<CommandSource>,
    /// Where that was loaded from.
    pub source_info: Option<SourceInfo>,
}

/// What kind of thing provides a slash command.
#[wire]
pub enum CommandSource {
    /// An extension.
    #[wire("extension")]
    Extension,
    /// A prompt template.
    #[wire("prompt")]
    Prompt,
    /// A skill.
    #[wire("skill")]
    Skill,
}

/// Where an extension, template or skill was loaded from.
#[wire]
pub struct SourceInfo {
    /// Its file.
    pub path: Option<Text>,
    /// The package or setting that named it.
    pub source: Option<Text>,
    /// Whose settings those are.
    pub scope: Option<SourceScope>,
    /// Whether it is part of a package.
    pub origin: Option<SourceOrigin>,
    /// The folder that its paths start from.
    pub base_dir: Option<Text>,
    /// Its package's changelog.
    pub changelog_path: Option<Text>,
}

/// Whose settings loaded something.
#[wire]
pub enum SourceScope {
    /// The user's.
    #[wire("user")]
    User,
    /// The project's.
    #[wire("project")]
    Project,
    /// This process's alone.
    #[wire("temporary")]
    Temporary,
}

/// Whether something is part of a package.
#[wire]
pub enum SourceOrigin {
    /// It is.
    #[wire("package")]
    Package,
    /// It stands alone.
    #[wire("top-level")]
    TopLevel,
}

/// The models that can be used.
#[wire]
pub struct AvailableModels {
    /// One for each.
    pub models: Vec<Model>,
}

/// Where `cycle_model` arrived.
#[wire]
pub struct CycledModel {
    /// The new model.
    pub model: Model,
    /// The thinking level that goes with it.
    pub thinking_level: Option<ThinkingLevel>,
    /// Whether the cycle is limited to a chosen set of models.
    pub is_scoped: Option<bool>,
}

/// Where `cycle_thinking_level` arrived.
#[wire]
pub struct CycledThinkingLevel {
    /// The new level.
    pub level: ThinkingLevel,
}

/// The thinking levels of the current model.
#[wire]
pub struct AvailableThinkingLevels {
    /// One for each.
    pub levels: Vec<ThinkingLevel>,
}

/// How a `bash` command ended.
#[wire]
pub struct BashResult {
    /// Its stdout and stderr together.
    #[wire(new)]
    pub output: Option<Text>,
    /// Absent if it was cancelled.
    pub exit_code: Option<i64>,
    /// Whether it was aborted.
    pub cancelled: Option<bool>,
    /// Whether `output` was cut.
    pub truncated: Option<bool>,
    /// The file that holds the uncut output.
    pub full_output_path: Option<Text>,
    /// Why the uncut output could not be saved.
    pub full_output_error: Option<Text>,
}

family! {
    last {
        /// Whether an extension called it off.
        #[wire(new)]
        pub cancelled: Option<bool>,
    }

    /// The data of a `new_session` response.
    pub struct NewSessionData {}

    /// The data of a `switch_session` response.
    pub struct SwitchSessionData {}

    /// The data of a `clone` response.
    pub struct CloneSessionData {}

    /// The data of a `fork` response.
    pub struct ForkData {
        /// The text of the message that was forked from.
        pub text: Option<Text>,
    }
}

/// The user messages that a fork can start from.
#[wire]
pub struct ForkMessages {
    /// Oldest first.
    pub messages: Vec<ForkMessage>,
}

/// A user message that a fork can start from.
#[wire]
pub struct ForkMessage {
    /// Its entry.
    pub entry_id: Text,
    /// Its text.
    #[wire(new)]
    pub text: Option<Text>,
}

family! {
    last {
        /// The entry that the conversation ends at; `null` in an empty session.
        pub leaf_id: Option<Nullable<Text>>,
    }

    /// A session's entries as a list.
    pub struct Entries {
        /// In the order they were appended.
        pub entries: Vec<Entry>,
    }

    /// A session's entries as a tree.
    pub struct SessionTree {
        /// The roots and all below them.
        pub tree: Tree,
    }
}

/// What `export_html` wrote.
#[wire]
pub struct ExportedHtml {
    /// The file.
    pub path: Text,
}
