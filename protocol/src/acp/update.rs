//! What an agent reports about a session.

use super::content::{Block, FreeForm};
use super::tool::{TerminalUpdate, ToolCall};
use super::turn::StateUpdate;
use crate::wire::{family, wire};
use crate::{Json, Listed, Nullable, Text};

/// The parameters of `session/update`.
#[wire]
pub struct UpdateParams {
    /// The session, which can be a sub-agent's.
    pub session_id: Text,
    /// What has happened.
    pub update: Update,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// Something that has happened in a session, or that a replay repeats.
#[wire(tag = "sessionUpdate")]
pub enum Update {
    /// A piece of a prompt. In version 1, agents send it only in a replay.
    #[wire("user_message_chunk")]
    UserMessageChunk(UserChunk),
    /// A piece of the reply.
    #[wire("agent_message_chunk")]
    AgentMessageChunk(MessageChunk),
    /// A piece of reasoning.
    #[wire("agent_thought_chunk")]
    AgentThoughtChunk(ThoughtChunk),
    /// A whole prompt, in version 2.
    #[wire("user_message")]
    UserMessage(UserMessage),
    /// A whole reply, in version 2. It replaces the pieces so far.
    #[wire("agent_message")]
    AgentMessage(AgentMessage),
    /// Whole reasoning, in version 2. It replaces the pieces so far.
    #[wire("agent_thought")]
    AgentThought(AgentThought),
    /// A call is announced, in version 1.
    #[wire("tool_call")]
    ToolCall(Box<ToolCall>),
    /// A call has changed. In version 2, the first one announces it.
    #[wire("tool_call_update")]
    ToolCallUpdate(Box<ToolCall>),
    /// A terminal has changed, in version 2.
    #[wire("terminal_update")]
    TerminalUpdate(Box<TerminalUpdate>),
    /// The agent's whole plan.
    #[wire("plan")]
    Plan(Plan),
    /// How full the context is, and what the session has cost.
    #[wire("usage_update")]
    UsageUpdate(UsageUpdate),
    /// The session's title, or only what an agent adds beyond the protocol.
    #[wire("session_info_update")]
    SessionInfo(SessionInfo),
    /// The session's state, in version 2.
    #[wire("state_update")]
    StateUpdate(Box<StateUpdate>),
    /// A sub-agent is announced, or has changed.
    #[wire("subagent_update")]
    SubAgentUpdate(Box<SubAgentUpdate>),
    /// Something for the user to know.
    #[wire("notice")]
    Notice(Notice),
    /// The history has been replayed, in version 2.
    #[wire("replay_complete")]
    ReplayComplete(ReplayComplete),
    /// An update on which no verdict or total depends.
    #[wire(any_of = "available_commands_update compaction_summary_chunk compaction_update
        config_option_update current_mode_update cursor_update plan_removed plan_update
        prompt_suggestions_update session_message session_message_chunk terminal_output_chunk
        tool_call_content_chunk")]
    Other(Listed<FreeForm>),
}

/// The agent's plan. It replaces the one before.
#[wire]
pub struct Plan {
    /// The steps.
    pub entries: Vec<PlanEntry>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// A step of a plan. Its other keys are free-form.
#[wire(open)]
pub struct PlanEntry {
    /// What is to be done.
    pub content: Text,
    /// `pending`, `in_progress` or `completed`.
    pub status: Option<Text>,
}

/// How full the context is, which says nothing of the tokens spent.
#[wire]
pub struct UsageUpdate {
    /// The tokens in the context.
    pub used: Option<Nullable<u64>>,
    /// How many it can hold.
    pub size: Option<Nullable<u64>>,
    /// What the whole session has cost, in earlier processes too.
    pub cost: Option<Nullable<Cost>>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// An amount of money.
#[wire]
pub struct Cost {
    /// The amount.
    pub amount: f64,
    /// Its currency, such as `USD`.
    #[wire(new)]
    pub currency: Option<Text>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// The fields of a session that have changed. Its other keys are free-form.
#[wire(open)]
pub struct SessionInfo {
    /// The title.
    pub title: Option<Nullable<Text>>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// A sub-agent of the session. Its other keys are free-form.
#[wire(open)]
pub struct SubAgentUpdate {
    /// The sub-agent's own session, which its updates name.
    pub session_id: Text,
    /// Its task, in a few words.
    pub title: Option<Nullable<Text>>,
    /// What it is doing.
    pub state: Option<Nullable<StateUpdate>>,
}

/// Something for the user to know.
#[wire]
pub struct Notice {
    /// How serious it is, such as `warning`.
    #[wire(new)]
    pub severity: Option<Text>,
    /// What it is.
    pub title: Text,
    /// More about it.
    pub description: Option<Nullable<Text>>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// The end of a replay. Its keys are free-form.
#[wire(open)]
pub struct ReplayComplete {}

family! {
    first {
        /// The piece.
        pub content: Block,
        /// What the pieces of one message share.
        pub message_id: Option<Nullable<Text>>,
        /// What the sender adds beyond the protocol.
        #[wire("_meta")]
        pub meta: Option<Json>,
    }

    /// A piece of a prompt.
    pub struct UserChunk {}

    /// A piece of a reply.
    pub struct MessageChunk {}

    /// A piece of reasoning.
    pub struct ThoughtChunk {}
}

family! {
    first {
        /// The message's id.
        pub message_id: Text,
        /// All its content.
        pub content: Option<Nullable<Vec<Block>>>,
        /// What the sender adds beyond the protocol.
        #[wire("_meta")]
        pub meta: Option<Json>,
    }

    /// A whole prompt.
    pub struct UserMessage {}

    /// A whole reply.
    pub struct AgentMessage {}

    /// Whole reasoning.
    pub struct AgentThought {}
}
