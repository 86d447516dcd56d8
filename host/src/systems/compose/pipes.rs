//! agent-compose's pipes: a workflow's result decides, or else the last prompt's or command's.

use guestwire_protocol::compose::{Record, RuntimeLog, WorkflowEvent};
use guestwire_protocol::{Record as _, Text};

use super::results::{agent_verdict, command_verdict, overrule};
use super::workflow::Workflow;
use crate::model::{ActivityKind, Level, Status, WarningCode};
use crate::runs::{
    Dialect, ExitContext, Identity, Input, InputKind, Late, Opening, Phase, Run, Verdict,
};
use crate::systems::shared::fields::{log_message, text_or};

const WORKFLOW_EVENT: &str = "__WORKFLOW_EVENT__";
const WORKFLOW_RESULT: &str = "__WORKFLOW_RESULT__";
const RESULT_MARKERS: [&str; 3] = [WORKFLOW_RESULT, "__AGENT_RESULT__", "__COMMAND_RESULT__"];

#[derive(Debug, Clone, Default)]
pub struct Pipes {
    input_kind: InputKind,
    workflow: Option<Workflow>,
    /// The last result of a prompt or a command. A script can go on after it, so it is never final.
    other_result: Option<Verdict>,
    /// A line that may have held a result.
    maybe_lost_result: Option<Verdict>,
    has_logged: bool,
}

impl Pipes {
    fn read_record(&mut self, record: &Record, run: &mut Run) {
        match record {
            Record::Log(line) => {
                self.has_logged = true;
                log(line, run);
            }
            Record::WorkflowEvent(event) if event.is_typed() => {
                self.workflow.get_or_insert_default().read_event(event, run);
            }
            Record::WorkflowEvent(_) => {}
            Record::WorkflowResult(result) => {
                self.workflow.get_or_insert_default().read_result(result, run)
            }
            Record::AgentResult(result) => {
                let name = result.provider.as_ref().map(|provider| provider.as_str());
                run.begin_as(&Identity { name, ..Identity::of(result.thread_id.as_deref()) });
                run.emit_text(text_or(result.final_text.as_ref(), ""));
                let verdict = agent_verdict(&result.stop_reason, run);
                overrule(self.other_result.replace(verdict), run);
            }
            Record::CommandResult(result) => {
                run.begin();
                let verdict = command_verdict((**result).clone(), run);
                overrule(self.other_result.replace(verdict), run);
            }
            other => self.on_unreadable(other.marker(), "", run),
        }
    }

    fn on_unreadable(&mut self, marker: Option<&str>, tag: &str, run: &mut Run) {
        match marker {
            Some(WORKFLOW_RESULT) => self.workflow.get_or_insert_default().lose_result(run),
            Some(WORKFLOW_EVENT) => self.workflow.get_or_insert_default().lose_event(tag, run),
            Some(_) => overrule(self.other_result.replace(run.unreadable("the result")), run),
            None => {}
        }
    }

    fn judge_workflow(self, workflow: Workflow, run: &mut Run) -> Verdict {
        if self.input_kind == InputKind::Log && workflow.is_restarted() {
            return Verdict::no_ending("an end to the run that started after this id's result");
        }
        // If stdout is being read, a terminal event that reports success does not make up for a
        // missing result.
        let needs_result =
            self.input_kind == InputKind::Process || self.maybe_lost_result.is_some();
        let Workflow { result, terminal_event, .. } = workflow;
        if let (Some(result), Some(event)) = (&result, &terminal_event)
            && result.is_success()
            && !event.is_success()
        {
            let ending = if event.status == Status::Cancelled { "`aborted`" } else { "a failure" };
            run.warn_of_ending(
                WarningCode::EndingInDoubt,
                &format!("the result says `completed`, but the terminal event {ending}"),
            );
        }
        let stand_in = terminal_event.filter(|event| !(event.is_success() && needs_result));
        let ending = result.or(stand_in).or(self.maybe_lost_result);
        let verdict = ending.unwrap_or_else(|| Verdict::no_ending("the workflow's result"));
        if let Some(other) = self.other_result.filter(|other| !other.is_success())
            && verdict.is_success()
        {
            let reason = other.reason;
            run.warn_of_ending(
                WarningCode::EndingInDoubt,
                &format!("the workflow completed despite another result: {reason}"),
            );
        }
        verdict
    }
}

fn log(line: &RuntimeLog, run: &mut Run) {
    run.set_timestamp(line.created_at.as_ref());
    let message = log_message(line.message.as_ref(), line);
    let payload = line.payload.clone().filter(|payload| payload.as_str() != "{}");
    run.emit(ActivityKind::Log { level: Level::Info, message, payload });
}

fn opens_a_result(text: &str) -> bool {
    RESULT_MARKERS.into_iter().any(|marker| {
        text.match_indices(marker).any(|(at, _)| text[at + marker.len()..].starts_with('{'))
    })
}

impl Dialect for Pipes {
    type Record = Record;
    type Stream = ();

    fn new(input_kind: InputKind) -> Self {
        Self { input_kind, ..Self::default() }
    }

    fn key(input: Input<'_, Record>) -> Option<Text> {
        input.member("runId", |record| match record {
            Record::WorkflowEvent(event) => event.run_id(),
            Record::WorkflowResult(result) => result.run_id(),
            _ => None,
        })
    }

    fn opening(input: Input<'_, Record>) -> Opening {
        match input {
            Input::Record(Record::WorkflowEvent(event)) => Workflow::opening(event.tag()),
            Input::Lost(lost) => Workflow::opening(lost.tag),
            _ => Opening::Undecided,
        }
    }

    fn begins_another(&self, input: Input<'_, Record>) -> bool {
        let tag = input.tag(|record| match record {
            Record::WorkflowEvent(event) => event.tag(),
            _ => "",
        });
        match &self.workflow {
            Some(workflow) => workflow.begins_another(tag),
            // In a log, a result before a workflow's start was another process's.
            None => {
                tag == "workflow_start"
                    && self.input_kind == InputKind::Log
                    && self.other_result.is_some()
            }
        }
    }

    fn phase(&self) -> Phase {
        let Some(workflow) = &self.workflow else { return Phase::Working };
        match (workflow.terminal_event.is_some(), workflow.result.is_some(), self.input_kind) {
            (_, _, InputKind::Log) if workflow.is_restarted() => Phase::Working,
            (true, true, _) => Phase::Ended,
            (false, true, _) | (true, false, InputKind::Log) => Phase::Trailing,
            _ => Phase::Working,
        }
    }

    fn read(&mut self, input: Input<'_, Record>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(record) => self.read_record(record, run),
            // A result can be glued to the end of any line that was skipped.
            Input::Lost(lost) if lost.is_skipped_line() => {
                self.maybe_lost_result = Some(run.unreadable("a line that may hold the result"));
            }
            Input::Lost(lost) => {
                run.identify(&Identity::of(Self::key(input).as_deref()));
                self.on_unreadable(lost.marker, lost.tag, run);
            }
            Input::Text(text) if opens_a_result(text) => {
                run.warn(WarningCode::Unreadable, "a result in mid-line could not be read");
                self.maybe_lost_result = Some(run.unreadable("a result in mid-line"));
            }
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn read_late(&mut self, input: Input<'_, Record>) -> Late {
        let workflow = self.workflow.get_or_insert_default();
        match input {
            Input::Record(Record::WorkflowEvent(event)) => workflow.read_late_event(event),
            Input::Record(Record::WorkflowResult(result)) => workflow.read_late_result(result),
            Input::Lost(lost) if lost.marker == Some(WORKFLOW_EVENT) => Late::Agrees,
            _ => Late::Reopens,
        }
    }

    fn judge(mut self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        if let Some(workflow) = self.workflow.take() {
            return self.judge_workflow(workflow, run);
        }
        // A line that may hold a later result puts an earlier success in doubt.
        let doubt_line = self.maybe_lost_result.as_ref().and_then(|doubt| doubt.line);
        let result = self.other_result.filter(|last| !last.is_success() || last.line >= doubt_line);
        let by_exit = self.has_logged.then(|| Verdict::by_exit(context.exit));
        let ending = result.or(self.maybe_lost_result).or(by_exit);
        ending.unwrap_or_else(|| Verdict::no_ending("a result"))
    }
}

/// A workflow's `events.jsonl`, which never holds the result.
#[derive(Debug, Clone, Default)]
pub struct EventsFile(Workflow);

impl Dialect for EventsFile {
    type Record = WorkflowEvent;
    type Stream = ();

    fn key(input: Input<'_, WorkflowEvent>) -> Option<Text> {
        input.member("runId", WorkflowEvent::run_id)
    }

    fn opening(input: Input<'_, WorkflowEvent>) -> Opening {
        Workflow::opening(input.tag(WorkflowEvent::tag))
    }

    fn begins_another(&self, input: Input<'_, WorkflowEvent>) -> bool {
        self.0.begins_another(input.tag(WorkflowEvent::tag))
    }

    fn phase(&self) -> Phase {
        Phase::ended_if(self.0.terminal_event.is_some())
    }

    fn read(&mut self, input: Input<'_, WorkflowEvent>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(event) => self.0.read_event(event, run),
            Input::Lost(lost) if !lost.tag.is_empty() => {
                run.identify(&Identity::of(Self::key(input).as_deref()));
                self.0.lose_event(lost.tag, run);
            }
            _ => {}
        }
    }

    fn read_late(&mut self, input: Input<'_, WorkflowEvent>) -> Late {
        if let Input::Record(event) = input { self.0.read_late_event(event) } else { Late::Agrees }
    }

    fn judge(self, (): &(), _: &ExitContext, _: &mut Run) -> Verdict {
        self.0.terminal_event.unwrap_or_else(|| Verdict::no_ending("the workflow's result"))
    }
}
