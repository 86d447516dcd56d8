//! Tool calls, which a chat writes again each time that their message changes.

use guestwire_protocol::Text;
use guestwire_protocol::gemini::session::{CallStatus, Reply, ToolCall};

use super::content;
use crate::model::{Cause, Status};
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd, Verdict};
use crate::systems::gemini::HOOK_STOPPED;

/// How many of the latest calls are remembered, so that their repeats are recognised.
const RECENT_CALLS: usize = 4096;

const SHELL: &str = "run_shell_command";

/// The tool with which a sub-agent hands in its result.
const COMPLETE_TASK: &str = "complete_task";

#[derive(Debug, Clone, Default)]
pub struct Calls {
    /// By the call's id, since a call can end in another message than the one that began it.
    open: Recent<(), RECENT_CALLS>,
    /// By the message's id and the call's, since a later message can use a call's id again.
    ended: Recent<(), RECENT_CALLS>,
}

impl Calls {
    /// Reports the starts and ends that are new in `reply`, and returns whether there were any.
    pub fn report(&mut self, reply: &Reply, run: &mut Run) -> bool {
        let mut has_news = false;
        for (place, call) in reply.tool_calls.iter().flatten().enumerate() {
            let id = Key::of(call.id.as_str());
            let in_reply = Key::of((reply.id.as_str(), place, id));
            if self.ended.get(in_reply).is_some() {
                continue;
            }
            if self.open.get(id).is_none() {
                self.open.insert(id, ());
                let args = run.content(|| call.args.clone());
                run.start_tool(&call.id, call.name.as_deref(), args, None);
                has_news = true;
            }
            if has_ended(call) {
                self.open.remove(id);
                self.ended.insert(in_reply, ());
                end(call, run);
                has_news = true;
            }
        }
        has_news
    }
}

fn has_ended(call: &ToolCall) -> bool {
    matches!(call.status, Some(CallStatus::Success | CallStatus::Error | CallStatus::Cancelled))
        || matches!(call.result, Some(Some(_)))
}

fn end(call: &ToolCall, run: &mut Run) {
    let output = output(call);
    let is_error = matches!(call.status, Some(CallStatus::Error | CallStatus::Cancelled))
        || (call.name.as_deref() == Some(SHELL) && output.is_some_and(shows_failed_command));
    let output = run.content(|| output.map(Into::into).or_else(|| shown(call).map(Into::into)));
    let time = call.timestamp.as_ref().and_then(|stamp| stamp.instant()).or(run.time());
    let end = ToolEnd { name: call.name.as_deref(), output, is_error, millis: None };
    run.at(time, |run| run.end_tool(&call.id, end));
}

/// What the model was told, without the tags that mark it as untrusted.
fn output(call: &ToolCall) -> Option<&str> {
    let parts = content::parts(call.result.as_ref()?.as_ref()?);
    let responses = || parts.iter().filter_map(|part| part.function_response.as_deref());
    // After a resume, a call's result can hold those of all the calls beside it.
    let own = responses().find(|response| response.id.as_ref() == Some(&call.id));
    let response = own.or_else(|| responses().next())?.response.as_ref()?;
    let text = response.error.as_deref().or(response.output.as_deref())?;
    let inside = text.strip_prefix("<untrusted_context>\n");
    Some(inside.and_then(|rest| rest.strip_suffix("\n</untrusted_context>")).unwrap_or(text))
}

/// What the user was shown, if that is text.
fn shown(call: &ToolCall) -> Option<Text> {
    call.result_display.as_ref()?.to_text()
}

/// Whether the shell tool's result has an exit code other than 0. The result ends with one line for
/// each detail, such as the exit code and the signal.
fn shows_failed_command(output: &str) -> bool {
    const AFTER_EXIT_CODE: [&str; 3] = ["Signal: ", "Background PIDs: ", "Process Group PGID: "];
    let mut lines = output.lines().rev();
    let line = lines.find(|line| !AFTER_EXIT_CODE.iter().any(|fact| line.starts_with(fact)));
    let code = line.and_then(|line| line.strip_prefix("Exit Code: ")?.parse::<i64>().ok());
    code.is_some_and(|code| code != 0)
}

/// The verdict on a run that stops after these calls. `None` if the model is to be asked again.
pub fn ending(calls: &[ToolCall], run: &mut Run) -> Option<Verdict> {
    let failed = calls.iter().filter(|call| call.status == Some(CallStatus::Error));
    if let Some(words) = failed.filter_map(shown).find(|words| words.starts_with(HOOK_STOPPED)) {
        return Some(run.verdict(Status::Failed, &words).with_cause(Cause::Refused));
    }
    if calls.iter().all(|call| call.status == Some(CallStatus::Cancelled)) {
        return Some(run.verdict(Status::Cancelled, "the user cancelled the tool calls"));
    }
    let completion = calls.iter().find(|call| {
        call.name.as_deref() == Some(COMPLETE_TASK) && call.status == Some(CallStatus::Success)
    })?;
    let result = completion.args.as_ref().and_then(|args| args.get("result")?.to_text());
    run.set_answer(result.map(Into::into));
    Some(run.verdict(Status::Succeeded, "the sub-agent completed its task"))
}
