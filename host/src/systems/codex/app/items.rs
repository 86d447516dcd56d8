//! A run's prompts, replies and tool calls.

use guestwire_protocol::codex::app::{Delta, Input, Item, ItemParams, ItemStatus};
use guestwire_protocol::{Json, Text};

use super::server::Server;
use crate::model::{ActivityKind, StepKind, StepStatus};
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};
use crate::systems::shared::codex::{ItemState, report_untyped};
use crate::systems::shared::fields::present;
use crate::systems::shared::message::{Channel, StreamedMessage};

pub const COMMAND_TOOL: &str = "command_execution";
pub const FILE_TOOL: &str = "file_change";

const MAX_OPEN_CALLS: usize = 1024;

/// Whose turn an item is in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speaker {
    Root,
    SubAgent,
}

#[derive(Debug, Clone, Default)]
pub struct Items {
    message: StreamedMessage,
    message_id: Option<Key>,
    /// The open calls, each with its arguments.
    open_calls: Recent<Option<Json>, MAX_OPEN_CALLS>,
}

/// A tool call, under the name that `codex exec` gives it.
#[derive(Debug, Default)]
struct Call {
    name: String,
    args: Option<Json>,
    output: Option<String>,
    has_failed: bool,
    millis: Option<u64>,
}

/// The text of a prompt.
pub fn text_of(input: &[Input]) -> String {
    let texts = input.iter().filter_map(|part| match part {
        Input::Text(part) => Some(part.text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}

impl Items {
    pub fn has_open_calls(&self) -> bool {
        !self.open_calls.is_empty()
    }

    pub fn args_of(&self, thread: &str, item: &str) -> Option<Json> {
        self.open_calls.get(Key::of((thread, Some(item))))?.clone()
    }

    pub fn read_text(&mut self, delta: &Delta, run: &mut Run) {
        self.select_message(&delta.item_id);
        self.message.piece(Channel::Text, &delta.delta, run);
    }

    /// Switches to the message `id`. An earlier message that never completed is dropped, so it does
    /// not become the answer.
    fn select_message(&mut self, id: &str) {
        if self.message_id.replace(Key::of(id)) != Some(Key::of(id)) {
            self.message = StreamedMessage::default();
        }
    }

    /// Reads an item, and returns whether it is the model's own work.
    pub fn read(
        &mut self,
        params: &ItemParams,
        state: ItemState,
        speaker: Speaker,
        server: &mut Server,
        run: &mut Run,
    ) -> bool {
        let is_complete = state == ItemState::Completed;
        match &params.item {
            Item::UserMessage(prompt) => {
                if !is_complete && speaker == Speaker::Root {
                    run.prompt(&text_of(&prompt.content));
                }
                return false;
            }
            Item::AgentMessage(reply) if is_complete && speaker == Speaker::Root => {
                self.select_message(&reply.id);
                self.message.catch_up(Channel::Text, &reply.text, run);
                self.message.end(Some(&reply.text), run);
            }
            Item::AgentMessage(reply) if is_complete && !reply.text.is_empty() => {
                let message = run.next_message();
                run.emit(ActivityKind::text(message, run.content(|| reply.text.as_str())));
            }
            Item::Reasoning(thought) if is_complete => {
                let parts = [&thought.summary, &thought.content]
                    .into_iter()
                    .flatten()
                    .find(|it| !it.is_empty());
                let text =
                    parts.into_iter().flatten().map(Text::as_str).collect::<Vec<_>>().join("\n\n");
                if !text.is_empty() {
                    let message = run.next_message();
                    run.emit(ActivityKind::reasoning(message, run.content(|| text)));
                }
            }
            Item::AgentMessage(_) | Item::Reasoning(_) => {}
            Item::ContextCompaction(it) if is_complete => {
                run.end_step(StepKind::Compaction, it.id.as_str(), StepStatus::Succeeded);
            }
            Item::ContextCompaction(it) => {
                run.start_parallel_step(StepKind::Compaction, it.id.as_str(), "compaction")
            }
            item => {
                name_models(item, server);
                report_untyped(item, run);
                let Some(call) = call_in(item) else { return false };
                self.read_call(params, call, state, run);
            }
        }
        true
    }

    fn read_call(&mut self, params: &ItemParams, call: Call, state: ItemState, run: &mut Run) {
        let id = params.item.id().unwrap_or_default();
        let Call { name, args, output, has_failed, millis } = call;
        if self.open_calls.remove(call_key(params)).is_none() {
            run.start_tool(&id, Some(&name), args.clone(), None);
        }
        match state {
            ItemState::Open => _ = self.open_calls.insert(call_key(params), args),
            ItemState::Completed => run
                .end_tool(&id, ToolEnd { name: Some(&name), output, is_error: has_failed, millis }),
        }
    }
}

fn call_key(params: &ItemParams) -> Key {
    Key::of((params.thread_id.as_str(), params.item.id().as_deref()))
}

/// A sub-agent's thread is never announced, so only the call that starts it names its model.
fn name_models(item: &Item, server: &mut Server) {
    match item {
        Item::SubAgentActivity(it) => server.set_model(&it.agent_thread_id, present(&it.model)),
        Item::CollabToolCall(it) => {
            it.receiver_thread_ids
                .iter()
                .flatten()
                .for_each(|thread| server.set_model(thread, present(&it.model)));
        }
        _ => {}
    }
}

fn call_in(item: &Item) -> Option<Call> {
    let call = |name: &str, args, status: Option<&ItemStatus>| {
        let has_failed = matches!(
            status,
            Some(ItemStatus::Failed | ItemStatus::Declined | ItemStatus::Interrupted)
        );
        Call { name: name.into(), args, has_failed, ..Call::default() }
    };
    let one = |key: &str, value: Option<&Text>| Some(Json::object([(key, value?.clone().into())]));
    let shown = |json: &Option<Json>| json.as_ref().filter(|it| !it.is_null()).map(Json::to_string);
    Some(match item {
        Item::CommandExecution(it) => Call {
            output: present(&it.aggregated_output).map(Text::to_string),
            millis: it.duration_ms.flatten(),
            ..call(COMMAND_TOOL, one("command", Some(&it.command)), it.status.as_ref())
        },
        Item::FileChange(it) => {
            let args = it.changes.clone().map(|changes| Json::object([("changes", changes)]));
            call(FILE_TOOL, args, it.status.as_ref())
        }
        Item::McpToolCall(it) => Call {
            output: shown(&it.result).or_else(|| shown(&it.error)),
            ..call(&it.tool, it.arguments.clone(), it.status.as_ref())
        },
        Item::DynamicToolCall(it) => {
            let call = call(&it.tool, it.arguments.clone(), it.status.as_ref());
            let has_failed = call.has_failed || it.success.flatten() == Some(false);
            Call { output: shown(&it.content_items), has_failed, ..call }
        }
        Item::CollabToolCall(it) => {
            let states = it.agents_states.iter().flat_map(|states| states.iter());
            let answers: Vec<_> =
                states.filter_map(|(_, agent)| present(&agent.message)).map(Text::as_str).collect();
            Call {
                output: (!answers.is_empty()).then(|| answers.join("\n")),
                ..call(&it.tool, one("prompt", present(&it.prompt)), it.status.as_ref())
            }
        }
        Item::SubAgentActivity(it) if it.kind == "started" => {
            call("spawnAgent", one("description", it.agent_path.as_ref()), None)
        }
        Item::WebSearch(it) => call("web_search", one("query", it.query.as_ref()), None),
        Item::ImageView(it) => call("view_image", one("path", it.path.as_ref()), None),
        Item::ImageGeneration(it) => Call {
            has_failed: it.status.as_deref() == Some("failed"),
            ..call("image_generation", None, None)
        },
        _ => return None,
    })
}
