//! One workflow. It has two endings, on different pipes: a terminal event, and the result that decides.

use guestwire_protocol::compose::{
    AgentStatus, AgentSummary, Meta, WorkflowEvent, WorkflowResult, WorkflowStatus,
};
use guestwire_protocol::{Record, Text};

use crate::model::{Level, RunResult, Status, StepKind, StepStatus};
use crate::runs::{Identity, Late, Opening, Run, Verdict};
use crate::systems::shared::fields::{is_ill_typed, log_message, text_or};

#[derive(Debug, Clone, Default)]
pub struct Workflow {
    events: Events,
    pub terminal_event: Option<Verdict>,
    pub result: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Events {
    #[default]
    Unseen,
    Seen,
    /// The events began after the result, either because a log has its two pipes out of order or
    /// because the workflow ran again.
    AfterResult,
}

impl Workflow {
    pub fn opening(tag: &str) -> Opening {
        match tag {
            // A script that cannot be loaded fails without a start.
            "workflow_error" => Opening::Undecided,
            _ => Opening::by_header("workflow_start", tag),
        }
    }

    pub fn begins_another(&self, tag: &str) -> bool {
        tag == "workflow_start" && self.events != Events::Unseen
    }

    /// Whether the workflow started again after its result, and has not finished since.
    pub fn is_restarted(&self) -> bool {
        self.events == Events::AfterResult && self.terminal_event.is_none()
    }

    fn count_event(&mut self, tag: &str) {
        if self.events == Events::Unseen {
            let follows_result = self.result.is_some() && tag == "workflow_start";
            self.events = if follows_result { Events::AfterResult } else { Events::Seen };
        }
    }

    pub fn read_event(&mut self, event: &WorkflowEvent, run: &mut Run) {
        if !event.is_typed() {
            return;
        }
        self.count_event(event.tag());
        let meta = match event {
            WorkflowEvent::WorkflowStart(start) => start.meta.as_ref(),
            _ => None,
        };
        begin(event.run_id(), meta, run);
        match event {
            WorkflowEvent::Phase(phase) => {
                run.end_steps(StepKind::Phase, &StepStatus::Succeeded);
                run.start_step(StepKind::Phase, phase.title.trim(), &phase.title);
            }
            WorkflowEvent::Log(log) => {
                run.log(Level::Info, log_message(log.message.as_ref(), event))
            }
            WorkflowEvent::AgentStart(start) => start_agent(&start.agent, run),
            WorkflowEvent::AgentEnd(end) => end_agent(&end.agent, run),
            WorkflowEvent::AgentCached(cached) => end_agent(&cached.agent, run),
            WorkflowEvent::WorkflowComplete(end) => {
                run.set_duration(end.duration_ms);
                self.end_events(verdict(event_status(event), None, run), run);
            }
            WorkflowEvent::WorkflowError(end) => {
                self.end_events(verdict(event_status(event), end.message.as_ref(), run), run);
            }
            _ => {}
        }
    }

    fn end_events(&mut self, verdict: Verdict, run: &mut Run) {
        if verdict.status == Status::Failed {
            run.error(&verdict.reason);
        }
        run.end_steps(StepKind::Phase, &verdict.step_status());
        // A second terminal event does not undo a failure.
        if self.terminal_event.as_ref().is_none_or(Verdict::is_success) {
            self.terminal_event = Some(verdict);
        }
    }

    pub fn lose_event(&mut self, tag: &str, run: &mut Run) {
        self.count_event(tag);
        run.begin();
        if is_terminal(tag) {
            self.terminal_event = Some(run.unreadable("the terminal event"));
        }
    }

    pub fn read_result(&mut self, result: &WorkflowResult, run: &mut Run) {
        let (meta, error, millis) = match result {
            WorkflowResult::Completed(end) => (end.meta.as_ref(), None, end.duration_ms),
            WorkflowResult::Failed(end) => (end.meta.as_ref(), end.error.as_ref(), end.duration_ms),
            WorkflowResult::Aborted(end) => {
                (end.meta.as_ref(), end.error.as_ref(), end.duration_ms)
            }
            _ => (None, None, None),
        };
        begin(result.run_id(), meta, run);
        run.set_duration(millis);
        if let WorkflowResult::Completed(end) = result {
            if let Some(text) = end.result.as_ref().and_then(|value| value.to_text()) {
                run.emit_text(&text);
            }
            run.set_result(end.result.clone().map(RunResult::Value));
        }
        let message = error.map(|error| &error.message);
        self.set_result(verdict(result_status(result), message, run), run);
    }

    pub fn lose_result(&mut self, run: &mut Run) {
        run.begin();
        self.set_result(run.unreadable("the workflow's result"), run);
    }

    /// As in the SDK, a second result fails the run, even an identical one.
    fn set_result(&mut self, verdict: Verdict, run: &mut Run) {
        let verdict = match self.result.take() {
            Some(first) if first.status == Status::Incomplete => first,
            Some(_) if verdict.status != Status::Incomplete => {
                run.verdict(Status::Failed, "the workflow gave two results")
            }
            _ => verdict,
        };
        if !verdict.is_success() {
            run.set_result(None);
        }
        self.result = Some(verdict);
    }

    /// Agents can end after the next run has begun, and a log of two pipes keeps no order between them.
    pub fn read_late_event(&mut self, event: &WorkflowEvent) -> Late {
        self.count_event(event.tag());
        if !is_terminal(event.tag()) {
            return Late::Agrees;
        }
        let status = event_status(event);
        let ending = self.result.as_ref().or(self.terminal_event.as_ref());
        if status != Status::Succeeded && ending.is_some_and(Verdict::is_success) {
            *self = Self::default();
            return Late::Reopens;
        }
        self.terminal_event.get_or_insert_with(|| Verdict::new(status, "the workflow ended"));
        Late::Agrees
    }

    pub fn read_late_result(&mut self, result: &WorkflowResult) -> Late {
        let agrees = |event: &&Verdict| event.status == result_status(result);
        match (&self.result, self.terminal_event.as_ref().filter(agrees)) {
            (None, Some(event)) => {
                self.result = Some(event.clone());
                Late::Agrees
            }
            _ => Late::Reopens,
        }
    }
}

fn begin(id: Option<Text>, meta: Option<&Meta>, run: &mut Run) {
    let name = meta.and_then(|meta| meta.name.as_deref());
    run.begin_as(&Identity { name, ..Identity::of(id.as_deref()) });
}

fn is_terminal(tag: &str) -> bool {
    matches!(tag, "workflow_complete" | "workflow_error")
}

/// What a terminal event says.
fn event_status(event: &WorkflowEvent) -> Status {
    match event {
        WorkflowEvent::WorkflowComplete(end)
            if !is_ill_typed(end.status.as_ref(), end, "status") =>
        {
            end.status.as_ref().map_or(Status::Succeeded, status_of)
        }
        WorkflowEvent::WorkflowError(end) if end.status == Some(WorkflowStatus::Aborted) => {
            Status::Cancelled
        }
        WorkflowEvent::WorkflowError(_) => Status::Failed,
        _ => Status::Incomplete,
    }
}

fn result_status(result: &WorkflowResult) -> Status {
    status_of(&result.tag().into())
}

fn status_of(status: &WorkflowStatus) -> Status {
    match status {
        WorkflowStatus::Completed => Status::Succeeded,
        WorkflowStatus::Failed => Status::Failed,
        WorkflowStatus::Aborted => Status::Cancelled,
        _ => Status::Incomplete,
    }
}

fn verdict(status: Status, message: Option<&Text>, run: &Run) -> Verdict {
    match status {
        Status::Succeeded => run.verdict(status, "the workflow completed"),
        Status::Failed => run.verdict(status, text_or(message, "the workflow failed")),
        Status::Cancelled => run.verdict(status, text_or(message, "the workflow was aborted")),
        _ => run.unreadable("the workflow's status"),
    }
}

/// An agent can name a phase of its own, which no `phase` event announces.
fn start_agent(agent: &AgentSummary, run: &mut Run) {
    if let Some(phase) = agent.phase.as_deref().map(str::trim).filter(|phase| !phase.is_empty()) {
        if !run.has_step(StepKind::Phase, phase) {
            run.start_step_apart(StepKind::Phase, phase, phase);
        }
        run.enter_step(StepKind::Phase, phase);
    }
    let name = text_or(agent.label.as_ref(), &agent.agent_id);
    run.start_parallel_step(StepKind::Agent, &agent.agent_id, name);
}

fn end_agent(agent: &AgentSummary, run: &mut Run) {
    if !run.has_step(StepKind::Agent, &agent.agent_id) {
        start_agent(agent, run);
    }
    let status = match agent.status {
        Some(AgentStatus::Done | AgentStatus::Cached) => StepStatus::Succeeded,
        Some(AgentStatus::Error) => {
            // The script can go on without the agent, and the workflow can still complete.
            let name = text_or(agent.label.as_ref(), &agent.agent_id);
            run.error(&format!("the agent `{name}` failed"));
            StepStatus::Failed("the agent failed".into())
        }
        _ => StepStatus::Unfinished,
    };
    run.end_step(StepKind::Agent, &agent.agent_id, status);
}
