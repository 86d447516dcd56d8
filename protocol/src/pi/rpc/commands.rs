//! Each command, its arguments and the type of its answer.

use super::data::*;
use super::{Model, Reply, Request, RequestId};
use crate::pi::{Block, CompactionResult, ThinkingLevel, ui};
use crate::wire::{family, wire};
use crate::{Nullable, Text};

macro_rules! commands {
    ($($(#[$doc:meta])* $wire:literal $name:ident $arguments:tt -> $data:ty;)*) => {
        /// One line of Pi's stdin in RPC mode.
        #[wire(tag = "type")]
        pub enum Command {
            $($(#[$doc])* #[wire($wire)] $name($name),)*
            /// Answers an extension's dialog.
            #[wire("extension_ui_response")]
            ExtensionUiResponse(ui::Answer),
        }

        /// Pi's answer to a command. One that names a command which this release does not know, or
        /// none, still has an [`id`](Self::id), [`success`](Self::success) and [`error`](Self::error).
        #[wire(tag = "command", shared(id: RequestId, success: bool, error: Text))]
        pub enum Response {
            $(#[doc = concat!("Answers [`", stringify!($name), "`].")] #[wire($wire)] $name(Box<Reply<$data>>),)*
            /// Answers a line that was not JSON. It has no id.
            #[wire("parse")]
            Parse(Box<Reply<ParseData>>),
        }

        family! {
            first {
                /// Echoed in the response.
                #[wire(before = "type")]
                pub id: Option<RequestId>,
            }
            $($(#[$doc])* pub struct $name $arguments)*
        }

        $(impl Request for $name {
            type Data = $data;

            fn into_command(self, id: RequestId) -> Command {
                self.with_id(id).into()
            }

            fn reply(response: Response) -> Option<Reply<$data>> {
                if let Response::$name(reply) = response { Some(*reply) } else { None }
            }
        })*
    };
}

commands! {
    /// Starts a run. It is refused if Pi is busy and no streaming behaviour is given.
    "prompt" Prompt {
        /// The prompt, or a slash command.
        pub message: Text,
        /// Image blocks.
        pub images: Option<Vec<Block>>,
        /// What to do with it if a run is under way.
        pub streaming_behavior: Option<StreamingBehavior>,
    } -> PromptData;
    /// Queues a message for the run's next turn.
    "steer" Steer {
        /// The text.
        pub message: Text,
        /// Image blocks.
        pub images: Option<Vec<Block>>,
    } -> SteerData;
    /// Queues a message for when the run would otherwise end.
    "follow_up" FollowUp {
        /// The text.
        pub message: Text,
        /// Image blocks.
        pub images: Option<Vec<Block>>,
    } -> FollowUpData;
    /// Stops the run. The response comes after the run's last event.
    "abort" Abort {} -> AbortData;
    /// Gives up a retry that is waiting.
    "abort_retry" AbortRetry {} -> AbortRetryData;
    /// Stops a [`Bash`] command.
    "abort_bash" AbortBash {} -> AbortBashData;
    /// Empties both queues. Since 0.84.4.
    "clear_queue" ClearQueue {} -> ClearedQueues;
    /// Asks for the session's settings and state.
    "get_state" GetState {} -> State;
    /// Asks for the conversation.
    "get_messages" GetMessages {} -> Messages;
    /// Asks for the last answer.
    "get_last_assistant_text" GetLastAssistantText {} -> LastAssistantText;
    /// Asks for counts, tokens and cost.
    "get_session_stats" GetSessionStats {} -> SessionStats;
    /// Asks for the slash commands.
    "get_commands" GetCommands {} -> SlashCommands;
    /// Asks for the models that can be used.
    "get_available_models" GetAvailableModels {} -> AvailableModels;
    /// Chooses the model.
    "set_model" SetModel {
        /// Its provider.
        pub provider: Text,
        /// Its id.
        pub model_id: Text,
    } -> Model;
    /// Moves to the next model. The data is `null` if there is no other.
    "cycle_model" CycleModel {} -> Nullable<CycledModel>;
    /// Chooses the thinking level.
    "set_thinking_level" SetThinkingLevel {
        /// The new level.
        pub level: ThinkingLevel,
    } -> SetThinkingLevelData;
    /// Moves to the next thinking level. The data is `null` if the model has none.
    "cycle_thinking_level" CycleThinkingLevel {} -> Nullable<CycledThinkingLevel>;
    /// Asks for the model's thinking levels. Since 0.81.0.
    "get_available_thinking_levels" GetAvailableThinkingLevels {} -> AvailableThinkingLevels;
    /// Chooses how steering messages are delivered.
    "set_steering_mode" SetSteeringMode {
        /// The new mode.
        pub mode: QueueMode,
    } -> SetSteeringModeData;
    /// Chooses how follow-up messages are delivered.
    "set_follow_up_mode" SetFollowUpMode {
        /// The new mode.
        pub mode: QueueMode,
    } -> SetFollowUpModeData;
    /// Turns automatic compaction on or off.
    "set_auto_compaction" SetAutoCompaction {
        /// The new setting.
        pub enabled: bool,
    } -> SetAutoCompactionData;
    /// Turns automatic retries on or off.
    "set_auto_retry" SetAutoRetry {
        /// The new setting.
        pub enabled: bool,
    } -> SetAutoRetryData;
    /// Compacts the conversation now.
    "compact" Compact {
        /// What the summary should attend to.
        pub custom_instructions: Option<Text>,
    } -> CompactionResult;
    /// Runs a shell command. A non-zero exit is still a successful response.
    "bash" Bash {
        /// The command line.
        pub command: Text,
        /// Whether to hide it from the model.
        pub exclude_from_context: Option<bool>,
    } -> BashResult;
    /// Starts an empty session.
    "new_session" NewSession {
        /// The file of a session to name as its parent.
        pub parent_session: Option<Text>,
    } -> NewSessionData;
    /// Opens another session.
    "switch_session" SwitchSession {
        /// Its file.
        pub session_path: Text,
    } -> SwitchSessionData;
    /// Copies the current branch into a new session.
    "clone" CloneSession {} -> CloneSessionData;
    /// Starts a new session from an earlier user message.
    "fork" Fork {
        /// That message's entry.
        pub entry_id: Text,
    } -> ForkData;
    /// Asks for the messages that [`Fork`] can start from.
    "get_fork_messages" GetForkMessages {} -> ForkMessages;
    /// Asks for the session's entries. Since 0.80.3.
    "get_entries" GetEntries {
        /// Only those after the entry with this id.
        pub since: Option<Text>,
    } -> Entries;
    /// Asks for the session as a tree. Since 0.80.3.
    "get_tree" GetTree {} -> SessionTree;
    /// Names the session.
    "set_session_name" SetSessionName {
        /// The name, which must not be blank.
        pub name: Text,
    } -> SetSessionNameData;
    /// Writes the session to an HTML file.
    "export_html" ExportHtml {
        /// Where to.
        pub output_path: Option<Text>,
    } -> ExportedHtml;
}

/// What to do with a prompt that arrives during a run.
#[wire]
pub enum StreamingBehavior {
    /// As [`Steer`].
    #[wire("steer")]
    Steer,
    /// As [`FollowUp`].
    #[wire("followUp")]
    FollowUp,
}

/// How the messages of a queue are delivered.
#[wire]
pub enum QueueMode {
    /// Together, in one turn.
    #[wire("all")]
    All,
    /// One a turn.
    #[wire("one-at-a-time")]
    OneAtATime,
}
