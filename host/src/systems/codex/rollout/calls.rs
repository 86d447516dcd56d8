//! The model's calls in a saved turn.
//!
//! No flag marks a failed call. An event or an item with the call's id can, and so can its output.

use std::borrow::Cow;
use std::time::Duration;

use guestwire_protocol::codex::ItemStatus;
use guestwire_protocol::codex::session::{
    Block, Elapsed, Event, Item, ItemCompleted, McpToolCallEnd, ResponseItem,
};
use guestwire_protocol::{Json, Text, TextOr, WireForm};

use super::output::{Output, State};
use crate::model::clip;
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};
use crate::systems::shared::codex::{MAX_OPEN_CALLS, has_failed, report_untyped};
use crate::systems::shared::fields::text_or;

/// The tool whose commands can go on in the background.
const EXEC_COMMAND: &str = "exec_command";

/// How a file shows that a command in the background has ended.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum CommandEnds {
    /// By an item, or only by the `write_stdin` that sees it exit. A failure counts once, as on stdout.
    #[default]
    AsOnStdout,
    /// By `exec_command_end`. The command and a `write_stdin` then each have a result of their own.
    ByEvent,
}

#[derive(Debug, Clone, Default)]
pub struct Calls {
    /// The calls whose result the model has not been given.
    open: Recent<Call, MAX_OPEN_CALLS>,
    /// The ids of the calls whose command goes on, though the model has been given a result.
    background: Recent<String, MAX_OPEN_CALLS>,
    /// The id of the call that started each command in the background, by its session id.
    sessions: Recent<String, MAX_OPEN_CALLS>,
    /// Numbers the calls that have no id.
    unnamed: u64,
    has_spawned_agent: bool,
}

#[derive(Debug, Clone, Default)]
struct Call {
    name: String,
    /// For `write_stdin`, the session of the command that the call asks about.
    session: Option<Key>,
    /// What an event or an item has said, ahead of the call's result.
    finish: Finish,
}

#[derive(Debug, Clone, Copy, Default)]
struct Finish {
    is_error: bool,
    millis: Option<u64>,
}

impl Calls {
    pub fn are_all_answered(&self) -> bool {
        self.open.is_empty()
    }

    pub fn has_spawned_agent(&self) -> bool {
        self.has_spawned_agent
    }

    /// Ends the calls whose command outlives its turn, as a server does. They have had their result.
    pub fn leave_in_background(&mut self, run: &mut Run) {
        for id in self.background.drain() {
            end_command(&id, Finish::default(), None, run);
        }
    }

    /// Takes a response item, which does nothing unless it is a call or an output.
    pub fn read(&mut self, item: &ResponseItem, ends: CommandEnds, run: &mut Run) {
        match item {
            ResponseItem::FunctionCall(call) => {
                let parse =
                    |text: &Text| Json::from_json(text).unwrap_or_else(|_| text.clone().into());
                let name = text_or(call.name.as_ref(), "tool");
                let args = run.content(|| call.arguments.as_ref().map(parse));
                let id = self.start(call.call_id.as_ref(), name, args, run);
                if name == "write_stdin"
                    && ends == CommandEnds::AsOnStdout
                    && let Some(open) = self.open.get_mut(Key::of(&*id))
                {
                    open.session = call.arguments.as_ref().and_then(session_in);
                }
            }
            ResponseItem::CustomToolCall(call) => {
                let wrap = |input: Text| Json::object([("input", input.into())]);
                let args = run.content(|| call.input.clone().map(wrap));
                let id = self.start(
                    call.call_id.as_ref(),
                    text_or(call.name.as_ref(), "tool"),
                    args,
                    run,
                );
                self.note_status(&id, call.status.as_ref(), run);
            }
            ResponseItem::ToolSearchCall(call) => {
                let id =
                    self.start(call.call_id.as_ref(), "tool_search", call.arguments.clone(), run);
                self.note_status(&id, call.status.as_ref(), run);
            }
            ResponseItem::WebSearchCall(call) => {
                let args = call.action.as_ref().map(WireForm::to_json);
                let id = self.start(call.id.as_ref(), "web_search", args, run);
                self.end(&id, None, has_failed(call.status.as_ref()), run);
            }
            ResponseItem::FunctionCallOutput(result) => {
                self.read_output(result.call_id.as_ref(), result.output.as_ref(), run);
            }
            ResponseItem::CustomToolCallOutput(result) => {
                self.read_output(result.call_id.as_ref(), result.output.as_ref(), run);
            }
            ResponseItem::ToolSearchOutput(result) => {
                if let Some(id) = &result.call_id {
                    let tools = result.tools.as_ref().map(Json::to_string);
                    self.end(id, tools, has_failed(result.status.as_ref()), run);
                }
            }
            ResponseItem::Message(_) => {}
            other => self.read_other(other, run),
        }
    }

    /// Any other kind of call counts too, even if it has no type yet.
    fn read_other(&mut self, item: &ResponseItem, run: &mut Run) {
        report_untyped(item, run);
        let Some(name) = item.tag().strip_suffix("_call") else { return };
        let text = |key| item.get(key).and_then(|value| value.to_text());
        let (call_id, status) = (text("call_id"), text("status"));
        let status = status.as_deref().map(ItemStatus::from);
        let id = self.start(call_id.as_ref(), name, run.content(|| item.get("action")), run);
        match call_id {
            Some(_) => self.note_status(&id, status.as_ref(), run),
            None => self.end(&id, None, has_failed(status.as_ref()), run),
        }
    }

    /// Reads an event that says how a call ended, and ignores any other.
    pub fn read_event(&mut self, event: &Event, run: &mut Run) {
        match event {
            Event::ItemCompleted(completed) => self.read_item(completed, run),
            Event::PatchApplyEnd(patch) => {
                let is_error = has_failed(patch.status.as_ref()) || patch.success == Some(false);
                self.finish(patch.call_id.as_deref(), Finish { is_error, millis: None }, None, run);
            }
            Event::ExecCommandEnd(command) => {
                let is_error = has_failed(command.status.as_ref())
                    || command.exit_code.is_some_and(|code| code != 0);
                let finish =
                    Finish { is_error, millis: command.duration.as_ref().and_then(millis) };
                self.finish(
                    command.call_id.as_deref(),
                    finish,
                    command.aggregated_output.as_ref(),
                    run,
                );
            }
            Event::DynamicCallResponse(call) => {
                let finish = Finish { is_error: call.success == Some(false), millis: None };
                self.finish(call.call_id.as_deref(), finish, None, run);
            }
            Event::McpToolCallEnd(call) => {
                let millis = call.duration.as_ref().and_then(millis);
                let finish = Finish { is_error: is_mcp_error(call), millis };
                self.finish(call.call_id.as_deref(), finish, None, run);
            }
            _ => {}
        }
    }

    fn read_item(&mut self, completed: &ItemCompleted, run: &mut Run) {
        let (status, duration, output) = match &completed.item {
            Item::CommandExecution(command) => {
                (&command.status, command.duration.as_ref(), command.aggregated_output.as_ref())
            }
            Item::McpToolCall(call) => (&call.status, call.duration.as_ref(), None),
            Item::FileChange(patch) => (&patch.status, None, None),
            Item::CollabAgentToolCall(call) => (&call.status, None, None),
            _ => return,
        };
        let span = || completed.completed_at_ms?.get().checked_sub(completed.started_at_ms?.get());
        let millis = duration.and_then(millis).or_else(span);
        let finish = Finish { is_error: has_failed(status.as_ref()), millis };
        self.finish(completed.item.id().as_deref(), finish, output, run);
    }

    /// Starts a call, and returns the id that it is reported under.
    fn start<'a>(
        &mut self,
        id: Option<&'a Text>,
        name: &str,
        args: Option<Json>,
        run: &mut Run,
    ) -> Cow<'a, str> {
        let id = id.map(|id| Cow::Borrowed(id.as_str())).unwrap_or_else(|| {
            self.unnamed += 1;
            format!("{}_{}", clip(name), self.unnamed).into()
        });
        run.start_tool(&id, Some(name), args, None);
        self.open.insert(Key::of(&*id), Call { name: clip(name), ..Call::default() });
        id
    }

    fn note_status(&mut self, id: &str, status: Option<&ItemStatus>, run: &mut Run) {
        if has_failed(status) {
            self.finish(Some(id), Finish { is_error: true, millis: None }, None, run);
        }
    }

    /// Notes how the call `id` ended. The calls that a script makes have items too, but they are
    /// not the model's, and are ignored.
    fn finish(&mut self, id: Option<&str>, finish: Finish, output: Option<&Text>, run: &mut Run) {
        let Some(id) = id else { return };
        if let Some(call) = self.open.get_mut(Key::of(id)) {
            call.finish = finish;
        } else if self.background.remove(Key::of(id)).is_some() {
            end_command(id, finish, run.content(|| output.map(Text::to_string)), run);
        }
    }

    /// Ends the call `id` with its output. An output that Codex injects has no call, and is
    /// ignored.
    fn read_output(
        &mut self,
        id: Option<&Text>,
        output: Option<&TextOr<Vec<Block>>>,
        run: &mut Run,
    ) {
        let Some(id) = id else { return };
        let result = match output {
            Some(TextOr::Text(text)) => Cow::Borrowed(text.as_str()),
            Some(TextOr::Structured(blocks)) => join_text(blocks),
            None => return self.end(id, None, false, run),
        };
        let key = Key::of(id.as_str());
        let call = self.open.get(key).cloned().unwrap_or_default();
        let Output { text, state } = Output::read(&call.name, &result);
        let mut is_error = state.is_failure();
        match state {
            State::Running(session) if call.name == EXEC_COMMAND => {
                self.sessions.insert(Key::of(session), clip(id));
                // The command may already have ended while Codex was writing that it goes on.
                if call.finish.millis.is_none() && !call.finish.is_error {
                    self.open.remove(key);
                    if let Some(oldest) = self.background.insert(key, clip(id)) {
                        end_command(&oldest, Finish::default(), None, run);
                    }
                    return run.tool_progress(id, text.into_owned());
                }
            }
            // The failure is the command's, not that of the call which saw it exit.
            State::Exited { .. } => {
                if let Some(command) = call.session.and_then(|key| self.sessions.remove(key)) {
                    let finish = Finish { is_error: std::mem::take(&mut is_error), millis: None };
                    self.finish(Some(&command), finish, None, run);
                }
            }
            _ => self.has_spawned_agent |= call.name == "spawn_agent" && !is_error,
        }
        self.end(id, run.content(|| Some(text.into_owned())), is_error, run);
    }

    fn end(&mut self, id: &str, output: Option<String>, is_error: bool, run: &mut Run) {
        let call = self.open.remove(Key::of(id));
        let finish = call.as_ref().map(|call| call.finish).unwrap_or_default();
        let name = call.as_ref().map(|call| call.name.as_str());
        let is_error = is_error || finish.is_error;
        run.end_tool(id, ToolEnd { name, output, is_error, millis: finish.millis });
    }
}

fn end_command(id: &str, finish: Finish, output: Option<String>, run: &mut Run) {
    let Finish { is_error, millis } = finish;
    run.end_tool(id, ToolEnd { name: Some(EXEC_COMMAND), output, is_error, millis });
}

/// The session that the arguments of a `write_stdin` call name.
fn session_in(arguments: &Text) -> Option<Key> {
    let session = Json::from_json(arguments).ok()?.get("session_id")?;
    Some(Key::of(session.as_str().trim_matches('"')))
}

/// The text of `blocks`, each on a line of its own.
pub fn join_text(blocks: &[Block]) -> Cow<'_, str> {
    let mut texts = blocks.iter().filter_map(|block| block.text.as_deref());
    let mut joined = Cow::Borrowed(texts.next().unwrap_or_default());
    for text in texts {
        if !joined.is_empty() && !joined.ends_with('\n') {
            joined.to_mut().push('\n');
        }
        joined.to_mut().push_str(text);
    }
    joined
}

fn is_mcp_error(call: &McpToolCallEnd) -> bool {
    call.result.as_ref().is_some_and(|result| match result.get("Ok") {
        Some(result) => result.get("isError").is_some_and(|flag| flag.as_str() == "true"),
        None => result.get("Err").is_some(),
    })
}

fn millis(elapsed: &Elapsed) -> Option<u64> {
    let duration =
        Duration::from_secs(elapsed.secs).checked_add(Duration::from_nanos(elapsed.nanos));
    duration?.as_millis().try_into().ok()
}
