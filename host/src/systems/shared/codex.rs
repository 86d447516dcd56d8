//! Codex's items and tokens, which agent-compose and agentctl pass on.

use guestwire_protocol::compose::codex::{self, Item, ItemStatus};
use guestwire_protocol::{Json, Text, WireForm};

use super::fields::text_or;
use super::message::{Channel, StreamedMessage};
use crate::model::{Level, Usage};
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};

const MAX_THREADS: usize = 4096;
const MAX_OPEN_CALLS: usize = 256;

/// The latest total of each thread. Codex reports a thread's total, never a turn's own tokens.
#[derive(Debug, Clone, Default)]
pub struct ThreadTotals(Recent<Usage, MAX_THREADS>);

impl ThreadTotals {
    pub fn has(&self, thread: Key) -> bool {
        self.0.get(thread).is_some()
    }

    /// Reports what `total` adds to its thread's total before it, or all of it if the thread is unknown.
    pub fn add_usage(&mut self, thread: Option<Key>, total: &codex::Usage, run: &mut Run) {
        let total = usage(total);
        // Codex writes zeros where the provider reported nothing.
        if total.is_nothing() {
            return;
        }
        // A context overflow starts the count again.
        let has_fallen = |before: &Usage| {
            before.counts().into_iter().zip(total.counts()).any(|(before, now)| now < before)
        };
        let before =
            thread.and_then(|thread| self.0.get(thread)).filter(|before| !has_fallen(before));
        run.add_usage(total.beyond(before.copied().unwrap_or_default()), None, None);
        if let Some(thread) = thread {
            self.0.insert(thread, total);
        }
    }
}

/// Codex counts what it read from the cache, and what it wrote there, as part of its input.
pub fn usage(tokens: &codex::Usage) -> Usage {
    let (cache_read, cache_write) = (tokens.cached_input_tokens, tokens.cache_write_input_tokens);
    let cached = cache_read.unwrap_or(0).saturating_add(cache_write.unwrap_or(0));
    let input = tokens.input_tokens.map(|input| input.saturating_sub(cached));
    Usage { input, output: tokens.output_tokens, cache_read, cache_write, cost: None }
}

/// Which event an item comes in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ItemState {
    Open,
    Completed,
}

/// The items of one turn. Each event repeats all of its item.
#[derive(Debug, Clone, Default)]
pub struct Items {
    message: StreamedMessage,
    /// The item whose text `message` follows.
    message_id: Option<Text>,
    has_text: bool,
    open_calls: Recent<(), MAX_OPEN_CALLS>,
}

impl Items {
    /// Whether any of the agent's text has been given.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn end_turn(mut self, run: &mut Run) {
        self.message.end(None, run);
    }

    pub fn read(&mut self, item: &Item, state: ItemState, run: &mut Run) {
        let argument = |key| item.get(key).map(|value| Json::object([(key, value)]));
        let (name, args, output, status) = match item {
            Item::AgentMessage(message) => {
                return self.follow(item.id(), Channel::Text, &message.text, state, run);
            }
            Item::Reasoning(summary) => {
                return self.follow(item.id(), Channel::Reasoning, &summary.text, state, run);
            }
            Item::Error(error) if state == ItemState::Completed => {
                return run.warn(text_or(error.message.as_ref(), "Codex reported an error"));
            }
            Item::TodoList(plan) => return run.log(Level::Info, checklist(&plan.items)),
            Item::CommandExecution(command) => {
                let output = command.aggregated_output.as_ref().map(Text::to_string);
                (item.tag(), argument("command"), output, &command.status)
            }
            Item::FileChange(change) => (item.tag(), argument("changes"), None, &change.status),
            Item::McpToolCall(call) => (
                text_or(call.tool.as_ref(), item.tag()),
                call.arguments.clone(),
                call.result.as_ref().map(Json::to_string),
                &call.status,
            ),
            Item::WebSearch(_) => (item.tag(), argument("query"), None, &None),
            _ => return,
        };
        let id = item.id().unwrap_or_default();
        let key = Key::of(id.as_str());
        if self.open_calls.remove(key).is_none() {
            run.start_tool(&id, Some(name), args, None);
        }
        if state == ItemState::Completed {
            let is_error = *status == Some(ItemStatus::Failed);
            run.end_tool(&id, ToolEnd { name: Some(name), output, is_error, millis: None });
        } else {
            run.tool_progress(&id, output.unwrap_or_default());
            self.open_calls.insert(key, ());
        }
    }

    fn follow(
        &mut self,
        id: Option<Text>,
        channel: Channel,
        text: &Text,
        state: ItemState,
        run: &mut Run,
    ) {
        if self.message_id != id {
            self.message.end(None, run);
            self.message_id = id;
        }
        let mut whole = text.clone();
        if state == ItemState::Open {
            whole.split_off_open_pair();
        }
        self.message.catch_up(channel, &whole, run);
        self.has_text |= self.message.has_text();
        if state == ItemState::Completed {
            self.message.end(matches!(channel, Channel::Text).then_some(text.as_str()), run);
        }
    }
}

fn checklist(todos: &[codex::Todo]) -> String {
    let line = |todo: &codex::Todo| {
        format!("[{}] {}", if todo.completed == Some(true) { 'x' } else { ' ' }, todo.text)
    };
    todos.iter().map(line).collect::<Vec<_>>().join("\n")
}
