//! The model's calls in a saved turn.
//!
//! No flag marks a failed call. An item with the call's id can, and so can the header of its output.

use std::borrow::Cow;
use std::time::Duration;

use guestwire_protocol::codex::ItemStatus;
use guestwire_protocol::codex::session::{
    Block, Elapsed, Event, Item, ItemCompleted, McpToolCallEnd, ResponseItem,
};
use guestwire_protocol::internal::CODEX_HEADER_LINES;
use guestwire_protocol::{Json, Text, TextOr, WireForm};

use crate::model::clip;
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};
use crate::systems::shared::codex::{MAX_OPEN_CALLS, has_failed, report_untyped};
use crate::systems::shared::fields::text_or;

#[derive(Debug, Clone, Default)]
pub struct Calls {
    open: Recent<Call, MAX_OPEN_CALLS>,
    /// Numbers the calls that have no id.
    unnamed: u64,
}

#[derive(Debug, Clone)]
struct Call {
    name: String,
    progress: Progress,
}

#[derive(Debug, Clone, Copy)]
enum Progress {
    Asked,
    /// Its item has come, and its output will follow.
    Finished(Finish),
    /// The model was told that the command goes on. Its item will follow if it ends in this turn.
    Background,
}

#[derive(Debug, Clone, Copy, Default)]
struct Finish {
    is_error: bool,
    millis: Option<u64>,
}

/// Whether a file has items, which tell how a command in the background ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Paginated,
    Legacy,
}

impl Calls {
    pub fn are_all_answered(&self) -> bool {
        self.open.is_empty()
    }

    /// Takes a response item, which does nothing unless it is a call or an output.
    pub fn read(&mut self, item: &ResponseItem, mode: Mode, run: &mut Run) {
        match item {
            ResponseItem::FunctionCall(call) => {
                let parse =
                    |text: &Text| Json::from_json(text).unwrap_or_else(|_| text.clone().into());
                let name = text_or(call.name.as_ref(), "tool");
                let args = run.content(|| call.arguments.as_ref().map(parse));
                self.start(call.call_id.as_ref(), name, args, run);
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
                self.read_output(result.call_id.as_ref(), result.output.as_ref(), mode, run);
            }
            ResponseItem::CustomToolCallOutput(result) => {
                self.read_output(result.call_id.as_ref(), result.output.as_ref(), mode, run);
            }
            ResponseItem::ToolSearchOutput(result) => {
                if let Some(id) = &result.call_id {
                    let tools = result.tools.as_ref().map(Json::to_string);
                    self.end(id, tools, has_failed(result.status.as_ref()), run);
                }
            }
            ResponseItem::Message(_) => {}
            other => self.read_unknown(other, run),
        }
    }

    /// A kind of call that has no type yet still counts.
    fn read_unknown(&mut self, item: &ResponseItem, run: &mut Run) {
        report_untyped(item, run);
        let Some(name) = item.tag().strip_suffix("_call") else { return };
        let text = |key| item.get(key).and_then(|value| value.to_text());
        let (call_id, status) = (text("call_id"), text("status"));
        let status = status.as_deref().map(ItemStatus::from);
        let id = self.start(call_id.as_ref(), name, None, run);
        match call_id {
            Some(_) => self.note_status(&id, status.as_ref(), run),
            None => self.end(&id, None, has_failed(status.as_ref()), run),
        }
    }

    /// Takes an event, which does nothing unless it tells how an open call ended.
    pub fn read_event(&mut self, event: &Event, run: &mut Run) {
        match event {
            Event::ItemCompleted(completed) => self.read_item(completed, run),
            Event::PatchApplyEnd(patch) => {
                let is_error = has_failed(patch.status.as_ref()) || patch.success == Some(false);
                self.finish(patch.call_id.as_deref(), Finish { is_error, millis: None }, None, run);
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

    /// Gives the id that the call is reported under.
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
        self.open.insert(Key::of(&*id), Call { name: clip(name), progress: Progress::Asked });
        id
    }

    fn note_status(&mut self, id: &str, status: Option<&ItemStatus>, run: &mut Run) {
        if has_failed(status) {
            self.finish(Some(id), Finish { is_error: true, millis: None }, None, run);
        }
    }

    /// The calls that a script makes have items too, but are not open: they are not the model's.
    fn finish(&mut self, id: Option<&str>, finish: Finish, output: Option<&Text>, run: &mut Run) {
        let Some((id, call)) = id.and_then(|id| Some((id, self.open.get_mut(Key::of(id))?))) else {
            return;
        };
        let before = std::mem::replace(&mut call.progress, Progress::Finished(finish));
        if matches!(before, Progress::Background) {
            self.end(id, run.content(|| output.map(Text::to_string)), false, run);
        }
    }

    /// An output that Codex injects has no call.
    fn read_output(
        &mut self,
        id: Option<&Text>,
        output: Option<&TextOr<Vec<Block>>>,
        mode: Mode,
        run: &mut Run,
    ) {
        let Some(id) = id else { return };
        let text = match output {
            Some(TextOr::Text(text)) => Cow::Borrowed(text.as_str()),
            Some(TextOr::Structured(blocks)) => join_text(blocks),
            None => return self.end(id, None, false, run),
        };
        if let Some(call) = self.open.get_mut(Key::of(id.as_str()))
            && matches!(call.progress, Progress::Asked)
            // `write_stdin` has the same header, but no item.
            && call.name == "exec_command"
            && mode == Mode::Paginated
            && header(&text).any(|line| line.starts_with("Process running"))
        {
            call.progress = Progress::Background;
            return run.tool_progress(id, text.into_owned());
        }
        let is_error = reports_failure(&text);
        self.end(id, run.content(|| Some(text.into_owned())), is_error, run);
    }

    fn end(&mut self, id: &str, output: Option<String>, is_error: bool, run: &mut Run) {
        let call = self.open.remove(Key::of(id));
        let finish = match call {
            Some(Call { progress: Progress::Finished(finish), .. }) => finish,
            _ => Finish::default(),
        };
        let name = call.as_ref().map(|call| call.name.as_str());
        let is_error = is_error || finish.is_error;
        run.end_tool(id, ToolEnd { name, output, is_error, millis: finish.millis });
    }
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

fn header(output: &str) -> impl Iterator<Item = &str> {
    output.lines().take(CODEX_HEADER_LINES.into()).take_while(|line| *line != "Output:")
}

fn reports_failure(output: &str) -> bool {
    let is_failure = |code: &str| code.parse::<i64>().is_ok_and(|code| code != 0);
    // Codex 0.93.0 gives a patch's result as one line of JSON.
    if output.starts_with(r#"{"output":"#) {
        let code =
            || Json::from_json(output.lines().next()?).ok()?.get("metadata")?.get("exit_code");
        return code().is_some_and(|code| is_failure(code.as_str()));
    }
    header(output).any(|line| {
        let code =
            line.strip_prefix("Exit code: ").or(line.strip_prefix("Process exited with code "));
        line == "Script failed" || code.is_some_and(is_failure)
    })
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
