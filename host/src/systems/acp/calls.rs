//! A turn's tool calls and sub-agents.

use guestwire_protocol::Json;
use guestwire_protocol::acp::{
    StateUpdate, StopReason, SubAgentUpdate, TerminalUpdate, ToolCall, ToolContent, ToolKind,
    ToolStatus,
};

use super::connection::{Connection, call_key};
use super::extensions;
use crate::model::{StepKind, StepStatus, WarningCode, clip};
use crate::recent::{Key, Recent};
use crate::runs::{AskedCall, Run, ToolEnd};
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{self, RunNumber};

const MAX_OPEN_CALLS: usize = 1024;

/// How much output is gathered from the pieces of one call.
const MAX_OUTPUT: usize = 1 << 20;

const SUB_AGENT_TOOL: &str = "subagent";

#[derive(Debug, Clone, Default)]
pub struct Calls {
    open: Recent<OpenCall, MAX_OPEN_CALLS>,
    /// The call that shows each terminal.
    terminals: Recent<Key, MAX_OPEN_CALLS>,
}

/// Whose call it is.
#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub session: Key,
    pub run: RunNumber,
    pub is_sub_agent: bool,
}

#[derive(Debug, Clone, Default)]
struct OpenCall {
    id: String,
    name: String,
    parent: Option<String>,
    /// A call's start waits until its arguments are known.
    has_started: bool,
    args: Option<Json>,
    output: String,
}

impl OpenCall {
    fn start(&mut self, run: &mut Run) {
        if !std::mem::replace(&mut self.has_started, true) {
            run.start_tool(&self.id, Some(&self.name), self.args.clone(), self.parent.as_deref());
        }
    }

    fn end(mut self, is_error: bool, run: &mut Run) {
        self.start(run);
        let output = Some(self.output).filter(|output| !output.is_empty());
        run.end_tool(&self.id, ToolEnd { name: Some(&self.name), output, is_error, millis: None });
    }
}

/// The tool's name, or else its kind.
fn name_of(call: &ToolCall) -> &str {
    let kind = present(&call.kind).filter(|kind| **kind != ToolKind::Other).map(ToolKind::as_str);
    present(&call.name)
        .map(|name| name.as_str())
        .or(kind)
        .or(present(&call.title).map(|it| it.as_str()))
        .unwrap_or("tool")
}

/// The arguments, or else the title, which for a command is the command.
fn args_of(call: &ToolCall) -> Option<Json> {
    let key =
        if present(&call.kind) == Some(&ToolKind::Execute) { "command" } else { "description" };
    let by_title = || Some(Json::object([(key, present(&call.title)?.clone().into())]));
    call.raw_input.clone().filter(|args| !args.is_null()).or_else(by_title)
}

/// The call that a request for permission asks about. The request can leave out the name and the
/// arguments, which then come from `announced`.
pub fn as_asked(call: &ToolCall, announced: Option<(&str, Option<&Json>)>) -> AskedCall {
    let (name, args) = announced.unwrap_or((name_of(call), None));
    let args = args.filter(|_| call.raw_input.is_none()).cloned().or_else(|| args_of(call));
    AskedCall { id: Some(clip(&call.tool_call_id)), tool: clip(name), args }
}

/// The text of the result, if this update has any.
fn output_of(call: &ToolCall) -> Option<String> {
    let shown = present(&call.content).into_iter().flatten().filter_map(|content| match content {
        ToolContent::Content(shown) => Some(shown.content.text()?.as_str()),
        _ => None,
    });
    let raw = call.raw_output.as_ref().and_then(Json::to_text).map(String::from);
    raw.or_else(|| Some(shown.collect::<Vec<_>>().join("\n"))).filter(|text| !text.is_empty())
}

impl Calls {
    pub fn are_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_open(&self, session: Key, call: &ToolCall) -> bool {
        self.open.get(call_key(session, &call.tool_call_id)).is_some()
    }

    /// Reads a call or an update to it. Returns the call's status if this update ends it.
    pub fn read<'a>(
        &mut self,
        caller: Caller,
        call: &'a ToolCall,
        connection: &mut Connection,
        run: &mut Run,
    ) -> Option<&'a ToolStatus> {
        let (key, status) = (call_key(caller.session, &call.tool_call_id), present(&call.status));
        let is_new = self.open.get(key).is_none();
        if is_new {
            self.announce(caller, call, connection, run);
        }
        let open = self.open.get_mut(key)?;
        if !open.has_started {
            let has_args = |args: &Json| args.members().next().is_some();
            let is_whole = call.raw_input.as_ref().map_or(is_new, has_args);
            if is_whole && !is_new {
                open.args = args_of(call);
            }
            let is_early = is_new && connection.agent.announces_early;
            if (is_whole && !is_early) || status.is_some_and(|it| *it != ToolStatus::Pending) {
                open.start(run);
            }
        }
        if let Some(more) = extensions::terminal_output(call.meta.as_ref())
            .filter(|_| open.output.len() < MAX_OUTPUT)
        {
            open.output.push_str(&more);
            if open.output.len() >= MAX_OUTPUT {
                run.warn(WarningCode::Other, "a command's output is kept only up to 1 MiB");
            }
        }
        for content in present(&call.content).into_iter().flatten() {
            if let ToolContent::Terminal(link) = content {
                self.terminals.insert(call_key(caller.session, &link.terminal_id), key);
            }
        }
        let status = status.filter(|it| {
            matches!(it, ToolStatus::Completed | ToolStatus::Failed | ToolStatus::Cancelled)
        })?;
        let mut open = self.open.remove(key)?;
        connection.remember_call(key, caller.run, true);
        let output = output_of(call);
        let is_error = *status != ToolStatus::Completed
            || extensions::has_failed_exit(call)
            || (connection.agent.hides_failure)(call, output.as_deref().unwrap_or_default());
        open.output = output.unwrap_or(open.output);
        open.end(is_error, run);
        Some(status)
    }

    fn announce(
        &mut self,
        caller: Caller,
        call: &ToolCall,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        let key = call_key(caller.session, &call.tool_call_id);
        let by_title = present(&call.title).filter(|_| connection.agent.announces_early);
        let name = clip(by_title.map_or(name_of(call), |title| title.as_str()));
        let parent = match connection.session(caller.session).filter(|_| caller.is_sub_agent) {
            Some(sub_agent) => Some(sub_agent.id.clone()),
            None => extensions::parent_call(call.meta.as_ref()).as_deref().map(clip),
        };
        let id = clip(&call.tool_call_id);
        self.insert(
            key,
            OpenCall { id, name, parent, args: args_of(call), ..OpenCall::default() },
            run,
        );
        connection.remember_call(key, caller.run, false);
        if (connection.agent.hides_sub_agent)(call) {
            run.warn_of_ending(
                WarningCode::SubAgentMissing,
                "the totals leave out the tokens and calls of a sub-agent",
            );
        }
    }

    fn insert(&mut self, key: Key, call: OpenCall, run: &mut Run) {
        if let Some(mut forgotten) = self.open.insert(key, call) {
            forgotten.start(run);
        }
    }

    /// Reports the start of a call that needs approval, without waiting any longer for its arguments.
    pub fn start(&mut self, session: Key, call: &ToolCall, run: &mut Run) -> AskedCall {
        let mut open = self.open.get_mut(call_key(session, &call.tool_call_id));
        if let Some(open) = &mut open {
            open.start(run);
        }
        as_asked(call, open.map(|open| (open.name.as_str(), open.args.as_ref())))
    }

    pub fn start_all(&mut self, run: &mut Run) {
        self.open.for_each(|call| call.start(run));
    }

    pub fn read_terminal(&mut self, session: Key, terminal: &TerminalUpdate, run: &Run) {
        let call = self.terminals.get(call_key(session, &terminal.terminal_id));
        let output = run.content(|| present(&terminal.output)?.text());
        if let Some((open, output)) = call.and_then(|key| self.open.get_mut(*key)).zip(output) {
            open.output = output;
        }
    }

    pub fn start_sub_agent(&mut self, key: Key, child: &SubAgentUpdate, run: &mut Run) {
        let (id, title) = (clip(&child.session_id), present(&child.title));
        let args = title.map(|title| Json::object([("description", title.clone().into())]));
        let mut call = OpenCall { id, name: SUB_AGENT_TOOL.into(), args, ..OpenCall::default() };
        call.start(run);
        run.start_sub_agent(key, title.map_or("sub-agent", |it| it.as_str()), &call.id);
        self.insert(key, call, run);
    }

    pub fn end_sub_agent(&mut self, key: Key, state: &StateUpdate, run: &mut Run) {
        let Some(call) = self.open.remove(key) else { return };
        let status = match (present(&state.stop_reason), present(&state.error)) {
            (_, Some(error)) => StepStatus::Failed(clip(rpc::words(error))),
            (None | Some(StopReason::EndTurn), _) => StepStatus::Succeeded,
            (Some(StopReason::Cancelled), _) => StepStatus::Unfinished,
            (Some(reason), _) => StepStatus::Failed(clip(reason.as_str())),
        };
        let is_error = status != StepStatus::Succeeded;
        run.end_step(StepKind::Agent, key, status);
        call.end(is_error, run);
    }
}
