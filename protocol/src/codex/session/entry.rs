//! The lines of a rollout file.

use super::{
    Event, ExternalInput, RealtimeItem, ResponseItem, RetainedContext, RiskScore, SavedMail, Tokens,
};
use crate::wire::wire;
use crate::{Json, Nullable, Text, TextOr, Timestamp};

/// One line of a rollout file.
#[wire(tag = "type", shared(timestamp: Timestamp, ordinal: u64))]
pub enum Entry {
    /// The first names the thread. A later one repeats it, or is the parent's among copied records.
    #[wire("session_meta")]
    SessionMeta(Box<Line<SessionMeta>>),
    /// The settings of a turn. Codex 0.93.0 writes them for each request.
    #[wire("turn_context")]
    TurnContext(Box<Line<TurnContext>>),
    /// What the model reads or writes.
    #[wire("response_item")]
    ResponseItem(Box<Line<ResponseItem>>),
    /// What the user sees.
    #[wire("event_msg")]
    Event(Box<Line<Event>>),
    /// The tokens of one response. Not in 0.93.0.
    #[wire("token_usage_record")]
    TokenUsage(Box<Line<TokenUsage>>),
    /// A summary replaces the history.
    #[wire("compacted")]
    Compacted(Box<Line<Compacted>>),
    /// What the model was told about its surroundings.
    #[wire("world_state")]
    WorldState(Box<Line<WorldState>>),
    /// How mail from another agent is delivered.
    #[wire("inter_agent_communication_metadata")]
    MailDelivery(Box<Line<MailDelivery>>),
    /// Mail from another agent.
    #[wire("inter_agent_communication")]
    Mail(Box<Line<SavedMail>>),
    /// Input from outside the conversation.
    #[wire("external_input")]
    ExternalInput(Box<Line<ExternalInput>>),
    /// A part of a voice conversation.
    #[wire("realtime_item")]
    Realtime(Box<Line<RealtimeItem>>),
    /// Context that Codex keeps.
    #[wire("retained_context")]
    RetainedContext(Box<Line<RetainedContext>>),
    /// A rating of risk.
    #[wire("security_risk_score")]
    RiskScore(Box<Line<RiskScore>>),
}

/// What every line holds. `P` is its payload.
#[wire]
pub struct Line<P> {
    /// When it was written. A copied record has the time of the copy.
    #[wire(before = "type", now)]
    pub timestamp: Option<Timestamp>,
    /// Its number, in paginated mode. Numbers need not start at 0, and can repeat.
    #[wire(before = "type")]
    pub ordinal: Option<u64>,
    /// The record itself.
    pub payload: P,
    /// Codex's bookkeeping on a response item.
    #[wire(skim)]
    pub metadata: Option<Json>,
}

/// A thread, and where it comes from.
#[wire(snake_case)]
pub struct SessionMeta {
    /// Whether the thread belongs to one account.
    pub account_scoped: Option<bool>,
    /// The id of the root thread, which in a sub-agent's file is not this one.
    #[wire(skim)]
    pub session_id: Option<Text>,
    /// The thread's id, a UUID of version 7.
    #[wire(new)]
    pub id: Option<Text>,
    /// The thread whose history it starts with.
    pub forked_from_id: Option<Text>,
    /// The thread that spawned it.
    pub parent_thread_id: Option<Text>,
    /// The first of the parent's lines that a fork does not inherit.
    pub forked_from_ordinal_exclusive: Option<u64>,
    /// When the thread began.
    pub timestamp: Option<Timestamp>,
    /// Its working directory.
    pub cwd: Option<Text>,
    /// The folders that it works in.
    #[wire(skim)]
    pub runtime_workspace_roots: Option<Vec<Text>>,
    /// The program that drove Codex.
    pub originator: Option<Text>,
    /// The version that created the file. A later one may have appended to it.
    pub cli_version: Option<Text>,
    /// The user's own instructions, in versions of 2025.
    #[wire(skim)]
    pub instructions: Option<Nullable<Text>>,
    /// What started it: a word such as `exec`, or an object with the key `subagent`.
    pub source: Option<TextOr<Json>>,
    /// `user` or `subagent`.
    pub thread_source: Option<Text>,
    /// A sub-agent's name.
    pub agent_nickname: Option<Text>,
    /// The kind of sub-agent, such as `explorer`.
    pub agent_role: Option<Text>,
    /// A sub-agent's place in the tree of agents.
    pub agent_path: Option<Text>,
    /// The provider's key in the configuration.
    pub model_provider: Option<Text>,
    /// The system prompt, under `text`.
    #[wire(skim)]
    pub base_instructions: Option<Json>,
    /// The tools that the client has defined.
    #[wire(skim)]
    pub dynamic_tools: Option<Json>,
    /// Whether memories are made of the thread.
    pub memory_mode: Option<Text>,
    /// `paginated` or `legacy`. Absent means legacy.
    pub history_mode: Option<Text>,
    /// The first line that is a sub-agent's own. Those below it are copies.
    pub subagent_history_start_ordinal: Option<u64>,
    /// The history that a paginated fork points at, rather than copying it.
    pub history_base: Option<HistoryBase>,
    /// The generation of sub-agents in use.
    pub multi_agent_version: Option<Text>,
    /// The first context window's id.
    #[wire(skim)]
    pub context_window: Option<Json>,
    /// The repository's commit and branch.
    #[wire(skim)]
    pub git: Option<Json>,
}

/// The part of another thread's file that a fork continues.
#[wire(snake_case)]
pub struct HistoryBase {
    /// That thread.
    pub thread_id: Text,
    /// The first of its lines that is left out.
    pub end_ordinal_exclusive: Option<u64>,
    /// Where that line starts.
    pub end_byte_offset: Option<u64>,
}

/// The settings of a turn. Its other keys are free-form, since they change with every version.
#[wire(snake_case, open)]
pub struct TurnContext {
    /// The turn. Not in 0.93.0.
    #[wire(skim)]
    pub turn_id: Option<Text>,
    /// Its working directory.
    pub cwd: Option<Text>,
    /// The model that it asks for.
    #[wire(new)]
    pub model: Option<Text>,
}

/// The tokens of one response, and the totals after it.
#[wire(snake_case)]
pub struct TokenUsage {
    /// The thread that made the request.
    #[wire(skim)]
    pub thread_id: Option<Text>,
    /// Its turn.
    #[wire(skim)]
    pub turn_id: Option<Text>,
    /// The root thread.
    #[wire(skim)]
    pub session_id: Option<Text>,
    /// The root thread's turn.
    #[wire(skim)]
    pub root_turn_id: Option<Text>,
    /// The provider's id for the response.
    #[wire(skim)]
    pub response_id: Option<Text>,
    /// The model that gave it.
    pub model: Option<Text>,
    /// This response alone. These are the counts to add up.
    pub usage: Tokens,
    /// The turn so far.
    pub turn_token_usage: Option<Tokens>,
    /// The thread so far, with a paginated fork's parent and without turns that 0.93.0 wrote.
    pub thread_token_usage: Option<Tokens>,
}

/// A compaction. Its other keys are free-form bookkeeping.
#[wire(snake_case, open)]
pub struct Compacted {
    /// The summary.
    #[wire(new, skim)]
    pub message: Option<Text>,
    /// Copies of the response items that the model still sees.
    #[wire(skim)]
    pub replacement_history: Option<Json>,
    /// A copy of the last [`TokenUsage`], which must not be counted again.
    #[wire(skim)]
    pub latest_token_usage_record: Option<Json>,
}

/// What the model was told about its surroundings.
#[wire]
pub struct WorldState {
    /// Whether this is all of it, rather than a change.
    pub full: Option<bool>,
    /// Free-form.
    #[wire(skim)]
    pub state: Option<Json>,
}

/// How [`Mail`](super::Mail) from another agent is delivered.
#[wire(snake_case)]
pub struct MailDelivery {
    /// Whether it starts a turn.
    pub trigger_turn: Option<bool>,
}
