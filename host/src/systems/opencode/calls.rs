//! Tool calls, each of which comes as one record when it has ended.

use std::time::SystemTime;

use guestwire_protocol::opencode::{ToolStatus, ToolUse};
use guestwire_protocol::{Json, Text, UnixMillis};

use crate::model::{StepKind, StepStatus, WarningCode, clip};
use crate::runs::{Run, ToolEnd};
use crate::systems::shared::fields::text_or;

/// Reports the call's start and its end, each at its own time.
pub fn report(call: &ToolUse, run: &mut Run) {
    let (state, name) = (&call.state, call.tool.as_deref());
    let id = text_or(call.call_id.as_ref().or(call.id.as_ref()), "call");
    let (start, end) = state.time.as_ref().map_or((None, None), |time| (time.start, time.end));
    let (printed, is_error) = (run.time(), has_failed(call));
    let is_sub_agent = name == Some("task");

    run.set_time(started(call));
    run.start_tool(id, name, state.input.clone(), None);
    if is_sub_agent {
        start_sub_agent(call, id, run);
    }

    run.set_time(end.and_then(UnixMillis::instant).or(printed));
    if is_sub_agent {
        let failure = || StepStatus::Failed(clip(text_or(state.error.as_ref(), "it failed")));
        run.end_step(StepKind::Agent, (), if is_error { failure() } else { StepStatus::Succeeded });
    }
    let output = state.error.as_ref().or(state.output.as_ref()).map(Text::to_string);
    let millis = start.zip(end).and_then(|(start, end)| end.get().checked_sub(start.get()));
    run.end_tool(id, ToolEnd { name, output, is_error, millis });
}

pub fn started(call: &ToolUse) -> Option<SystemTime> {
    call.state.time.as_ref()?.start?.instant()
}

/// The call's error, if that says that a permission was refused.
pub fn refusal(call: &ToolUse) -> Option<&Text> {
    call.state.error.as_ref().filter(|error| error.starts_with("The user rejected permission"))
}

/// Whether the call failed. The status `completed` only says that the tool returned.
fn has_failed(call: &ToolUse) -> bool {
    match call.tool.as_deref() {
        _ if call.state.status == Some(ToolStatus::Error) => true,
        Some("invalid") => true,
        // After a timeout, the exit code is `null`.
        Some("bash") => note(call, "exit").is_some_and(|exit| exit.as_str() != "0"),
        _ => false,
    }
}

/// A member of the call's metadata. Version 2 nests the metadata a level deeper.
fn note(call: &ToolUse, key: &str) -> Option<Json> {
    let notes = call.state.metadata.as_ref()?;
    notes.get(key).or_else(|| notes.get("metadata")?.get(key))
}

/// A sub-agent prints nothing, so its step is empty.
fn start_sub_agent(call: &ToolUse, id: &str, run: &mut Run) {
    let name = call.state.input.as_ref().and_then(|input| input.get("subagent_type")?.to_text());
    run.start_sub_agent((), text_or(name.as_ref(), "task"), id);
    run.enter_step(StepKind::Agent, ());
    let model = note(call, "model").and_then(|model| model.get("modelID")?.to_text());
    let on_model = model.map(|model| format!(" on {model}")).unwrap_or_default();
    run.warn(
        WarningCode::SubAgentMissing,
        &format!("the totals leave out the tokens and calls of a sub-agent{on_model}"),
    );
}
