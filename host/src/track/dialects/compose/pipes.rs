//! agent-compose's pipes: a workflow's result decides, or else a prompt's or a command's.

use guestwire_codecs::{Fault, FaultKind};
use guestwire_protocol::compose::{
    AgentStatus, AgentSummary, ErrorInfo, Meta, Record, RuntimeLog, WorkflowEvent, WorkflowResult,
    WorkflowStatus,
};
use guestwire_protocol::{AnyRecord, Record as _, Text, Timestamp};

use super::finished::{FinishedRuns, Part, Seen};
use super::{agent_verdict, command_verdict};
use crate::outcome::clip;
use crate::track::dialects::{
    Circumstances, Dialect, Progress, Verdict, is_ill_typed, log_message,
};
use crate::track::run::{Identity, Run, words};
use crate::{ActivityKind, Level, RunResult, Status, StepKind, StepStatus};

const WORKFLOW_EVENT: &str = "__WORKFLOW_EVENT__";
const WORKFLOW_RESULT: &str = "__WORKFLOW_RESULT__";
const TWO_RESULTS: &str = "the workflow gave two results";
const RESULT_MARKERS: [&str; 3] = [WORKFLOW_RESULT, "__AGENT_RESULT__", "__COMMAND_RESULT__"];

#[derive(Debug, Default)]
pub(in crate::track::dialects) struct Compose {
    state: RunState,
    finished: FinishedRuns,
    /// With stdout at hand, no event makes up for the missing result of a workflow that completed.
    needs_result: bool,
}

#[derive(Debug, Default)]
struct RunState {
    /// Present for a workflow. Empty if none of its records named it.
    run_id: Option<String>,
    seen: Seen,
    terminal_event: Option<Verdict>,
    workflow_result: Option<Verdict>,
    /// The last result of a prompt or a command.
    other_result: Option<Verdict>,
    /// A line that may have held a result.
    doubt: Option<Verdict>,
    has_logged: bool,
}

fn workflow_event(record: &AnyRecord) -> Option<&WorkflowEvent> {
    if let AnyRecord::Compose(Record::WorkflowEvent(event)) | AnyRecord::ComposeEvents(event) =
        record
    {
        Some(event)
    } else {
        None
    }
}

/// The run that a record of a known type names, and what the record is to it.
fn part_of_run(record: &AnyRecord) -> Option<(String, Part)> {
    let (id, part) = match record {
        AnyRecord::Compose(Record::WorkflowResult(result)) => {
            (result.run_id(), Part::Result(status_of(&result.tag().into())))
        }
        other => {
            let event = workflow_event(other).filter(|event| event.is_typed())?;
            let part = match event {
                WorkflowEvent::WorkflowStart(_) => Part::Start,
                WorkflowEvent::WorkflowComplete(_) => Part::TerminalEvent { completed: true },
                WorkflowEvent::WorkflowError(_) => Part::TerminalEvent { completed: false },
                _ => Part::Progress,
            };
            (event.run_id(), part)
        }
    };
    Some((clip(&id?), part))
}

impl Compose {
    fn is_another_run(&self, id: &str) -> bool {
        self.state.run_id.as_ref().is_some_and(|current| !current.is_empty() && current != id)
    }

    fn begin_workflow(&mut self, id: Option<&Text>, meta: Option<&Meta>, run: &mut Run) {
        let known = self.state.run_id.get_or_insert_default();
        if known.is_empty() {
            *known = id.map(|id| clip(id)).unwrap_or_default();
        }
        run.begin_as(&Identity {
            id: Some(known),
            name: meta.and_then(|meta| meta.name.as_deref()),
            ..Identity::default()
        });
    }

    fn read_event(&mut self, event: &WorkflowEvent, run: &mut Run) {
        if !event.is_typed() {
            return;
        }
        let meta = if let WorkflowEvent::WorkflowStart(start) = event {
            start.meta.as_ref()
        } else {
            None
        };
        self.begin_workflow(event.run_id().as_ref(), meta, run);
        match event {
            WorkflowEvent::Phase(phase) => {
                run.end_step(StepKind::Phase, (), StepStatus::Succeeded);
                run.start_step(StepKind::Phase, (), &phase.title);
            }
            WorkflowEvent::Log(log) => {
                run.log(Level::Info, log_message(log.message.as_ref(), event))
            }
            WorkflowEvent::AgentStart(it) => start_agent(&it.agent, run),
            WorkflowEvent::AgentEnd(it) => end_agent(&it.agent, run),
            WorkflowEvent::AgentCached(it) => end_agent(&it.agent, run),
            WorkflowEvent::WorkflowComplete(it)
                if is_ill_typed(it.status.as_ref(), it, "status") =>
            {
                self.lose(None, Some(event.tag()), run)
            }
            WorkflowEvent::WorkflowComplete(it) => {
                self.read_terminal_event(
                    it.status.as_ref().unwrap_or(&WorkflowStatus::Completed),
                    None,
                    run,
                );
            }
            WorkflowEvent::WorkflowError(it) => {
                let status = it
                    .status
                    .as_ref()
                    .filter(|it| **it == WorkflowStatus::Aborted)
                    .unwrap_or(&WorkflowStatus::Failed);
                self.read_terminal_event(status, it.message.as_ref(), run);
            }
            _ => {}
        }
    }

    fn read_terminal_event(
        &mut self,
        status: &WorkflowStatus,
        message: Option<&Text>,
        run: &mut Run,
    ) {
        let verdict = workflow_verdict(status, message, run);
        let phase = match verdict.status {
            Status::Succeeded => StepStatus::Succeeded,
            Status::Failed => StepStatus::Failed(verdict.reason.clone()),
            _ => StepStatus::Unfinished,
        };
        if verdict.status == Status::Failed {
            run.error(&verdict.reason);
        }
        run.end_step(StepKind::Phase, (), phase);
        self.state.terminal_event = Some(verdict);
    }

    fn read_result(&mut self, result: &WorkflowResult, run: &mut Run) {
        let (meta, error): (_, Option<&ErrorInfo>) = match result {
            WorkflowResult::Completed(it) => (it.meta.as_ref(), None),
            WorkflowResult::Failed(it) => (it.meta.as_ref(), it.error.as_ref()),
            WorkflowResult::Aborted(it) => (it.meta.as_ref(), it.error.as_ref()),
            _ => (None, None),
        };
        self.begin_workflow(result.run_id().as_ref(), meta, run);
        if let WorkflowResult::Completed(it) = result {
            it.result.iter().filter_map(|value| value.to_text()).for_each(|text| run.say(&text));
            run.set_result(it.result.clone().map(RunResult::Value));
        }
        let verdict =
            workflow_verdict(&result.tag().into(), error.map(|error| &error.message), run);
        self.set_workflow_result(verdict, run);
    }

    fn set_workflow_result(&mut self, verdict: Verdict, run: &mut Run) {
        let is_readable = |verdict: &Verdict| verdict.status != Status::Incomplete;
        self.state.workflow_result = Some(match self.state.workflow_result.take() {
            None => verdict,
            Some(first) if is_readable(&first) && is_readable(&verdict) => {
                run.verdict(Status::Failed, TWO_RESULTS)
            }
            Some(first) => {
                if is_readable(&first) {
                    verdict
                } else {
                    first
                }
            }
        });
        if !self.state.workflow_result.as_ref().is_some_and(Verdict::is_success) {
            run.set_result(None);
        }
    }

    fn lose(&mut self, marker: Option<&str>, tag: Option<&str>, run: &mut Run) {
        match (marker, tag) {
            (Some(WORKFLOW_RESULT), _) => {
                self.set_workflow_result(run.unreadable("the workflow's result"), run)
            }
            (_, Some("workflow_complete" | "workflow_error")) => {
                self.state.terminal_event = Some(run.unreadable("the terminal event"))
            }
            (Some(WORKFLOW_EVENT) | None, _) => {}
            (Some(_), _) => self.state.other_result = Some(run.unreadable("the result")),
        }
        if matches!(marker, Some(WORKFLOW_EVENT | WORKFLOW_RESULT))
            || self.state.terminal_event.is_some()
        {
            self.begin_workflow(None, None, run);
        }
    }
}

fn status_of(status: &WorkflowStatus) -> Status {
    match status {
        WorkflowStatus::Completed => Status::Succeeded,
        WorkflowStatus::Failed => Status::Failed,
        WorkflowStatus::Aborted => Status::Cancelled,
        _ => Status::Incomplete,
    }
}

fn workflow_verdict(status: &WorkflowStatus, message: Option<&Text>, run: &Run) -> Verdict {
    let status = status_of(status);
    match status {
        Status::Succeeded => run.verdict(status, "the workflow completed"),
        Status::Failed => run.verdict(status, words(message, "the workflow failed")),
        Status::Cancelled => run.verdict(status, words(message, "the workflow was aborted")),
        _ => run.unreadable("the workflow's status"),
    }
}

fn start_agent(agent: &AgentSummary, run: &mut Run) {
    run.start_parallel_step(
        StepKind::Agent,
        &agent.agent_id,
        words(agent.label.as_ref(), &agent.agent_id),
    );
}

fn end_agent(agent: &AgentSummary, run: &mut Run) {
    if !run.has_step(StepKind::Agent, &agent.agent_id) {
        start_agent(agent, run);
    }
    let status = match agent.status {
        Some(AgentStatus::Done | AgentStatus::Cached) => StepStatus::Succeeded,
        Some(AgentStatus::Error) => StepStatus::Failed("the agent failed".into()),
        _ => StepStatus::Unfinished,
    };
    run.end_step(StepKind::Agent, &agent.agent_id, status);
}

fn log(log: &RuntimeLog, run: &mut Run) {
    run.set_time(log.created_at.as_ref().and_then(Timestamp::instant));
    let (message, payload) = (
        log_message(log.message.as_ref(), log),
        log.payload.clone().filter(|it| it.as_str() != "{}"),
    );
    run.emit(ActivityKind::Log { level: Level::Info, message, payload });
}

impl Dialect for Compose {
    fn set_both_pipes(&mut self, both_pipes: bool) {
        self.needs_result = both_pipes;
    }

    fn begins_run(&self, record: &AnyRecord) -> bool {
        part_of_run(record)
            .is_some_and(|(id, part)| self.is_another_run(&id) && !self.finished.is_late(&id, part))
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        match part_of_run(record) {
            // It began no run, so it is late.
            Some((id, part)) if self.is_another_run(&id) => return self.finished.add(&id, part),
            Some((id, part)) => {
                // With no start between them, two results are not of a run that was resumed.
                if matches!(part, Part::Result(_))
                    && self.state.run_id.is_none()
                    && self.finished.has_result(&id)
                {
                    self.state.workflow_result = Some(run.verdict(Status::Failed, TWO_RESULTS));
                }
                self.state.seen.add(part);
            }
            None => {}
        }
        if let Some(event) = workflow_event(record) {
            return self.read_event(event, run);
        }
        let AnyRecord::Compose(record) = record else { return };
        match record {
            Record::Log(it) => {
                self.state.has_logged = true;
                log(it, run);
            }
            Record::WorkflowResult(result) => self.read_result(result, run),
            Record::AgentResult(it) => {
                run.begin_as(&Identity {
                    id: it.thread_id.as_deref(),
                    name: it.provider.as_ref().map(|it| it.as_str()),
                    ..Identity::default()
                });
                run.say(words(it.final_text.as_ref(), ""));
                self.state.other_result = Some(agent_verdict(&it.stop_reason, run));
            }
            Record::CommandResult(it) => {
                run.begin();
                self.state.other_result = Some(command_verdict((**it).clone(), run));
            }
            other => self.lose(other.marker(), None, run),
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        self.lose(fault.marker(), fault.tag(), run);
        // A result can be glued to the end of any line that was skipped.
        if fault.kind() == FaultKind::TooLong && fault.marker().is_none() && fault.tag().is_none() {
            self.state.doubt = Some(run.unreadable("a line that may hold the result"));
        }
    }

    fn read_text(&mut self, text: &str, run: &mut Run) {
        let opens_result = |marker| {
            text.match_indices(marker)
                .any(|(at, it): (_, &str)| text[at + it.len()..].starts_with('{'))
        };
        if RESULT_MARKERS.into_iter().any(opens_result) {
            self.state.doubt = Some(run.unreadable("a result in mid-line"));
        }
    }

    fn progress(&self) -> Progress {
        let RunState { run_id, terminal_event, workflow_result, other_result, .. } = &self.state;
        Progress::ended_if(if run_id.is_some() {
            workflow_result.is_some() || (terminal_event.is_some() && !self.needs_result)
        } else {
            other_result.is_some()
        })
    }

    fn conclude(&mut self, circumstances: &Circumstances, run: &mut Run) -> Verdict {
        let RunState {
            run_id,
            seen,
            terminal_event,
            workflow_result,
            other_result,
            doubt,
            has_logged,
        } = std::mem::take(&mut self.state);
        let Some(run_id) = run_id else {
            let by_exit = has_logged.then(|| Verdict::by_exit(circumstances.exit));
            return other_result
                .or(doubt)
                .or(by_exit)
                .unwrap_or_else(|| Verdict::no_ending("a result"));
        };
        let is_finished = terminal_event.is_some() || workflow_result.is_some();
        let terminal_event = terminal_event
            .filter(|it| !(it.is_success() && (self.needs_result || doubt.is_some())));
        let verdict = workflow_result
            .or(terminal_event)
            .or(doubt)
            .unwrap_or_else(|| Verdict::no_ending("the workflow's result"));
        if is_finished {
            self.finished.remember(run_id, verdict.status, seen);
        }
        if let Some(other) =
            other_result.filter(|other| verdict.is_success() && !other.is_success())
        {
            run.warn(&format!("the workflow completed despite another result: {}", other.reason));
        }
        verdict
    }
}
