//! Codex's items and tokens, as it writes them and as agent-compose and agentctl pass them on.

use guestwire_protocol::codex::{self, AgentStatus, CollabToolCall, Item, ItemStatus, McpToolCall};
use guestwire_protocol::{DriftKind, Json, Text, WireForm};

use super::fields::{is_untyped, text_or};
use super::message::{Channel, StreamedMessage};
use crate::model::{Level, StepKind, StepStatus, Usage, WarningCode, clip};
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};

const MAX_THREADS: usize = 4096;
pub const MAX_OPEN_CALLS: usize = 256;

/// The latest total of each thread. Codex reports a thread's total, never a turn's own tokens.
#[derive(Debug, Clone, Default)]
pub struct ThreadTotals(Recent<(Usage, u64), MAX_THREADS>);

/// What a thread's total has gained.
#[derive(Debug, Clone, Copy)]
pub struct Gain {
    pub usage: Usage,
    pub total: Usage,
    /// How often the thread's count has started again.
    pub restarts: u64,
}

impl ThreadTotals {
    pub fn has(&self, thread: Key) -> bool {
        self.0.get(thread).is_some()
    }

    /// Takes the total that a resumed thread had before the stream.
    pub fn resume(&mut self, thread: Key, total: Usage) {
        // A zero is stored as absent. It would otherwise compare as more than a count that Codex
        // leaves out, and look like a restart.
        let [input, output, cache_read, cache_write] =
            total.counts().map(|count| count.filter(|count| *count > 0));
        self.0.insert(thread, (Usage { input, output, cache_read, cache_write, cost: None }, 0));
    }

    /// Reports what `total` has [gained](Self::gain), and returns whether there was a total at all.
    pub fn add_usage(&mut self, thread: Option<Key>, total: &codex::Usage, run: &mut Run) -> bool {
        self.gain(thread, total).inspect(|gain| run.add_usage(gain.usage, None, None)).is_some()
    }

    /// What `total` adds to its thread's total before it, or all of it if the thread is unknown.
    /// `None` for the zeros that Codex writes where the provider reported nothing.
    pub fn gain(&mut self, thread: Option<Key>, total: &codex::Usage) -> Option<Gain> {
        let total = Some(usage(total)).filter(|total| !total.is_nothing())?;
        let (mut before, mut restarts) =
            thread.and_then(|it| self.0.get(it).copied()).unwrap_or_default();
        // A context overflow starts the count again.
        if before.counts().into_iter().zip(total.counts()).any(|(before, now)| now < before) {
            (before, restarts) = (Usage::default(), restarts + 1);
        }
        if let Some(thread) = thread {
            self.0.insert(thread, (total, restarts));
        }
        Some(Gain { usage: total.beyond(before), total, restarts })
    }

    /// Notes a context overflow. The next total has started from zero, even if it is higher than
    /// the last.
    pub fn reset(&mut self, thread: Key) {
        let restarts = self.0.get(thread).map_or(0, |(_, restarts)| *restarts);
        self.0.insert(thread, (Usage::default(), restarts + 1));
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
    open_calls: Recent<OpenCall, MAX_OPEN_CALLS>,
    sub_agents: SubAgents,
}

#[derive(Debug, Clone)]
enum OpenCall {
    Reported,
    /// A search with this id. Its start is reported with its query, which comes only at its end.
    AwaitsQuery(String),
}

impl OpenCall {
    fn leave_open(self, run: &mut Run) {
        if let Self::AwaitsQuery(id) = self {
            run.start_tool(&id, Some("web_search"), None, None);
        }
    }
}

impl Items {
    /// Whether any of the agent's text has been emitted.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn end_turn(mut self, run: &mut Run) {
        self.message.end(None, run);
        self.sub_agents.warn(false, run);
        for call in self.open_calls.drain() {
            call.leave_open(run);
        }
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
                return run.warn(
                    WarningCode::Guest,
                    text_or(error.message.as_ref(), "Codex reported an error"),
                );
            }
            Item::TodoList(plan) => return run.log(Level::Info, checklist(&plan.items)),
            Item::CommandExecution(command) => {
                let output = command.aggregated_output.as_ref().map(Text::to_string);
                let line = command.command.clone().map(|line| ("command", line.into()));
                (item.tag(), line.map(|line| Json::object([line])), output, &command.status)
            }
            Item::FileChange(change) => (item.tag(), argument("changes"), None, &change.status),
            Item::McpToolCall(call) => {
                let name = text_or(call.tool.as_ref(), item.tag());
                (name, call.arguments.clone(), mcp_output(call), &call.status)
            }
            Item::WebSearch(search)
                if state == ItemState::Open && search.query.as_deref() == Some("") =>
            {
                let id = item.id().unwrap_or_default();
                return self.keep_open(&id, OpenCall::AwaitsQuery(clip(&id)), run);
            }
            Item::WebSearch(_) => (item.tag(), argument("query"), None, &None),
            Item::CollabToolCall(call) => {
                let name = text_or(call.tool.as_ref(), item.tag());
                let prompt = call.prompt.clone().flatten().map(|prompt| ("prompt", prompt.into()));
                (name, Some(Json::object(prompt)), sub_agents_output(call), &call.status)
            }
            other => return report_untyped(other, run),
        };
        let id = item.id().unwrap_or_default();
        if !matches!(self.open_calls.remove(Key::of(id.as_str())), Some(OpenCall::Reported)) {
            run.start_tool(&id, Some(name), args, None);
        }
        if state == ItemState::Open {
            run.tool_progress(&id, output.unwrap_or_default());
            return self.keep_open(&id, OpenCall::Reported, run);
        }
        let is_error = has_failed(status.as_ref());
        run.end_tool(&id, ToolEnd { name: Some(name), output, is_error, millis: None });
        if let Item::CollabToolCall(call) = item
            && !self.sub_agents.give_task(name, call.receiver_thread_ids.as_deref(), run)
        {
            for (thread, agent) in call.agents_states.iter().flat_map(|states| states.iter()) {
                let message = agent.message.as_ref().and_then(Option::as_ref);
                SubAgents::report(thread, &agent.status, message, run);
            }
        }
    }

    fn keep_open(&mut self, id: &str, call: OpenCall, run: &mut Run) {
        if let Some(oldest) = self.open_calls.insert(Key::of(id), call) {
            oldest.leave_open(run);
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

pub fn checklist(todos: &[codex::Todo]) -> String {
    let line = |todo: &codex::Todo| {
        format!("[{}] {}", if todo.completed == Some(true) { 'x' } else { ' ' }, todo.text)
    };
    todos.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The server's result, or else the error of the protocol.
fn mcp_output(call: &McpToolCall) -> Option<String> {
    let result = call.result.as_ref().filter(|result| !result.is_null());
    let error = || Some(call.error.as_ref()?.as_ref()?.message.as_ref()?.to_string());
    result.map(Json::to_string).or_else(error)
}

/// The answers and errors of the sub-agents that a call is about.
fn sub_agents_output(call: &CollabToolCall) -> Option<String> {
    let states = call.agents_states.as_ref()?.iter();
    let messages: Vec<_> =
        states.filter_map(|(_, agent)| agent.message.as_ref()?.as_deref()).collect();
    (!messages.is_empty()).then(|| messages.join("\n"))
}

pub fn has_failed(status: Option<&ItemStatus>) -> bool {
    matches!(status, Some(ItemStatus::Failed | ItemStatus::Declined))
}

/// Passes on an item or a payload that has no type, inside a record that has one.
pub fn report_untyped(inner: &impl WireForm, run: &mut Run) {
    if !is_untyped(inner) {
        return;
    }
    run.unknown_event(inner);
    if let Some(whole) = inner.drift().first().filter(|whole| whole.kind != DriftKind::UnknownType)
    {
        run.warn(
            WarningCode::Unreadable,
            &format!("a record of a known type could not be read: {}", whole.kind),
        );
    }
}

/// A run's sub-agents, as one step for each task. Only their own rollout files say what they did.
#[derive(Debug, Clone, Default)]
pub struct SubAgents {
    threads: Vec<String>,
}

impl SubAgents {
    /// Warns at the run's end that the sub-agents' tokens are missing. `has_spawned` covers a
    /// sub-agent whose thread the log does not name.
    pub fn warn(self, has_spawned: bool, run: &mut Run) {
        if has_spawned || !self.threads.is_empty() {
            run.warn_of_sub_agents(
                "a sub-agent's tokens are only in its own rollout file",
                self.threads,
            );
        }
    }

    pub fn start(&mut self, thread: &str, name: &str, run: &mut Run) {
        if self.threads.len() < MAX_THREADS && !self.threads.contains(&clip(thread)) {
            self.threads.push(clip(thread));
        }
        if !run.has_step(StepKind::Agent, thread) {
            run.start_parallel_step(StepKind::Agent, thread, name);
        }
    }

    /// Starts a step for each thread if `tool` gives agents a task, and returns whether it does.
    /// The agents' states in such a call are from before the task.
    pub fn give_task(&mut self, tool: &str, threads: Option<&[Text]>, run: &mut Run) -> bool {
        let gives_task = matches!(tool, "spawn_agent" | "send_input");
        for thread in threads.filter(|_| gives_task).unwrap_or_default() {
            self.start(thread, thread, run);
        }
        gives_task
    }

    /// Ends an agent's step if its task is over.
    pub fn report(thread: &str, status: &AgentStatus, message: Option<&Text>, run: &mut Run) {
        let status = match status {
            AgentStatus::Completed => StepStatus::Succeeded,
            AgentStatus::Errored => {
                StepStatus::Failed(clip(text_or(message, "the sub-agent failed")))
            }
            AgentStatus::Interrupted | AgentStatus::Shutdown | AgentStatus::NotFound => {
                StepStatus::Unfinished
            }
            _ => return,
        };
        run.end_step(StepKind::Agent, thread, status);
    }
}
