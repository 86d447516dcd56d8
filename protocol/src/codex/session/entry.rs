//! The lines of a rollout file.

use super::{Event, ResponseItem};
use crate::wire::{transparent, wire};
use crate::{Json, Text, TextOr, Timestamp};

/// One line of a rollout file.
#[wire(tag = "type", shared(timestamp: Timestamp, ordinal: u64))]
pub enum Entry {
    /// The first names the thread. A second is the parent's, and begins the copied records.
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
    pub metadata: Option<Json>,
}

/// A thread, and where it comes from.
#[wire]
pub struct SessionMeta {
    /// Whether the thread belongs to one account.
    #[wire("account_scoped")]
    pub account_scoped: Option<bool>,
    /// The id of the root thread, which in a sub-agent's file is not this one.
    #[wire("session_id")]
    pub session_id: Option<Text>,
    /// The thread's id, a UUIDv7.
    #[wire(new)]
    pub id: Option<Text>,
    /// The thread whose history it starts with.
    #[wire("forked_from_id")]
    pub forked_from_id: Option<Text>,
    /// The thread that spawned it.
    #[wire("parent_thread_id")]
    pub parent_thread_id: Option<Text>,
    /// The first of the parent's lines that a fork does not inherit.
    #[wire("forked_from_ordinal_exclusive")]
    pub forked_from_ordinal_exclusive: Option<u64>,
    /// When the thread began.
    pub timestamp: Option<Timestamp>,
    /// Its working directory.
    pub cwd: Option<Text>,
    /// The folders that it works in.
    #[wire("runtime_workspace_roots")]
    pub runtime_workspace_roots: Option<Vec<Text>>,
    /// The program that drove Codex.
    pub originator: Option<Text>,
    /// The version that created the file. A later one may have appended to it.
    #[wire("cli_version")]
    pub cli_version: Option<Text>,
    /// What started it: a word such as `exec`, or an object with the key `subagent`.
    pub source: Option<TextOr<Json>>,
    /// `user` or `subagent`.
    #[wire("thread_source")]
    pub thread_source: Option<Text>,
    /// A sub-agent's name.
    #[wire("agent_nickname")]
    pub agent_nickname: Option<Text>,
    /// A sub-agent's place in the tree of agents.
    #[wire("agent_path")]
    pub agent_path: Option<Text>,
    /// The provider's key in the configuration.
    #[wire("model_provider")]
    pub model_provider: Option<Text>,
    /// The system prompt, under `text`.
    #[wire("base_instructions")]
    pub base_instructions: Option<Json>,
    /// `paginated` or `legacy`. Absent means legacy.
    #[wire("history_mode")]
    pub history_mode: Option<Text>,
    /// The first line that is a sub-agent's own. Those below it are copies.
    #[wire("subagent_history_start_ordinal")]
    pub subagent_history_start_ordinal: Option<u64>,
    /// The history that a paginated fork points at, rather than copying it.
    #[wire("history_base")]
    pub history_base: Option<HistoryBase>,
    /// The generation of sub-agents in use.
    #[wire("multi_agent_version")]
    pub multi_agent_version: Option<Text>,
    /// The first context window's id.
    #[wire("context_window")]
    pub context_window: Option<Json>,
    /// The repository's commit and branch.
    pub git: Option<Json>,
}

/// The part of another thread's file that a fork continues.
#[wire]
pub struct HistoryBase {
    /// That thread.
    #[wire("thread_id")]
    pub thread_id: Text,
    /// The first of its lines that is left out.
    #[wire("end_ordinal_exclusive")]
    pub end_ordinal_exclusive: Option<u64>,
    /// Where that line starts.
    #[wire("end_byte_offset")]
    pub end_byte_offset: Option<u64>,
}

/// The settings of a turn. They are free-form, since they change with every version.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TurnContext {
    /// An object with keys such as `cwd`, `approval_policy` and `sandbox_policy`.
    pub settings: Json,
}

impl TurnContext {
    /// The model that the turn asks for.
    pub fn model(&self) -> Option<Text> {
        self.settings.get("model")?.to_text()
    }
}

impl From<Json> for TurnContext {
    fn from(settings: Json) -> Self {
        Self { settings }
    }
}

transparent!(TurnContext { settings: Json });

/// The tokens of one response, and the totals after it.
#[wire]
pub struct TokenUsage {
    /// The thread that made the request.
    #[wire("thread_id")]
    pub thread_id: Option<Text>,
    /// Its turn.
    #[wire("turn_id")]
    pub turn_id: Option<Text>,
    /// The root thread.
    #[wire("session_id")]
    pub session_id: Option<Text>,
    /// The root thread's turn.
    #[wire("root_turn_id")]
    pub root_turn_id: Option<Text>,
    /// The provider's id for the response.
    #[wire("response_id")]
    pub response_id: Option<Text>,
    /// The model that gave it.
    pub model: Option<Text>,
    /// This response alone. These are the counts to add up.
    pub usage: Tokens,
    /// The turn so far.
    #[wire("turn_token_usage")]
    pub turn_token_usage: Option<Tokens>,
    /// The thread so far, with a paginated fork's parent and without turns that 0.93.0 wrote.
    #[wire("thread_token_usage")]
    pub thread_token_usage: Option<Tokens>,
}

/// Tokens as a rollout file counts them.
#[wire]
pub struct Tokens {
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
    /// Input plus output; but an estimate after a compaction, and the window's size after an overflow.
    #[wire("total_tokens")]
    pub total_tokens: Option<u64>,
}

/// A compaction, and the history that the model sees after it.
#[wire]
pub struct Compacted {
    /// The summary.
    #[wire(new)]
    pub message: Option<Text>,
    /// Copies of the response items that stay.
    #[wire("replacement_history")]
    pub replacement_history: Option<Json>,
    /// Codex's bookkeeping on each of them.
    #[wire("replacement_history_metadata")]
    pub replacement_history_metadata: Option<Json>,
    /// Messages that are kept beside the summary.
    #[wire("retained_context")]
    pub retained_context: Option<Json>,
    /// The number of the context window that begins.
    #[wire("window_number")]
    pub window_number: Option<u64>,
    /// The thread's first window.
    #[wire("first_window_id")]
    pub first_window_id: Option<Text>,
    /// The window that ends.
    #[wire("previous_window_id")]
    pub previous_window_id: Option<Text>,
    /// The window that begins.
    #[wire("window_id")]
    pub window_id: Option<Text>,
    /// The response that gave the summary.
    #[wire("compaction_response_id")]
    pub compaction_response_id: Option<Text>,
    /// A copy of the last [`TokenUsage`], which must not be counted again.
    #[wire("latest_token_usage_record")]
    pub latest_token_usage_record: Option<Json>,
    /// What Codex needs to resume from here.
    #[wire("resume_metadata")]
    pub resume_metadata: Option<Json>,
}

/// What the model was told about its surroundings.
#[wire]
pub struct WorldState {
    /// Whether this is all of it, rather than a change.
    pub full: Option<bool>,
    /// Free-form.
    pub state: Option<Json>,
}

/// How [`Mail`](super::Mail) from another agent is delivered.
#[wire]
pub struct MailDelivery {
    /// Whether it starts a turn.
    #[wire("trigger_turn")]
    pub trigger_turn: Option<bool>,
}
