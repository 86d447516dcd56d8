//! The order of a workflow's events and its result.
//!
//! Events can follow the terminal one, agents can stay open, and either pipe can be seen alone.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::compose::{WorkflowEvent, WorkflowResult, WorkflowStatus};

use crate::check::finding::{Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::{ById, Spans};
use crate::check::rule::Rule;
use crate::check::system::{System, skips_text};

#[derive(Debug, Default)]
pub struct Workflows {
    runs: ById<WorkflowRun>,
    spans: Spans,
}

/// The lines where a run's first event and its two endings were.
#[derive(Debug, Clone, Copy, Default)]
struct WorkflowRun {
    first_event: Option<u64>,
    terminal_event: Option<u64>,
    result: Option<u64>,
    status: Option<&'static str>,
}

impl WorkflowRun {
    /// Takes a terminal event, and returns whether it is the first.
    fn end(&mut self, status: Option<&WorkflowStatus>, report: &mut Report) -> bool {
        if let Some(earlier) = self.terminal_event.replace(report.line) {
            let message = format!("the run already had a terminal event, on line {earlier}");
            report.add(Rule::DuplicateResult, message);
            return false;
        }
        self.agree_on(status.map_or("", WorkflowStatus::as_str), report);
        true
    }

    /// The two endings come on different pipes, so either can be first.
    fn agree_on(&mut self, status: &str, report: &mut Report) {
        let status = ["completed", "failed", "aborted"].into_iter().find(|known| *known == status);
        if let (Some(earlier), Some(status)) = (std::mem::replace(&mut self.status, status), status)
            && earlier != status
        {
            let message = format!("the run is `{status}` here, but was `{earlier}` before");
            report.add(Rule::ResultMismatch, message);
        }
    }
}

/// What came before a workflow's result in the same run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ResultContext {
    Alone,
    AfterEvents,
    Duplicate,
}

impl Workflows {
    pub fn event(&mut self, event: &WorkflowEvent, report: &mut Report) {
        let Some(id) = event.run_id() else { return };
        let mut run = self.runs.get(&id);
        // A resumed workflow keeps its id.
        if matches!(event, WorkflowEvent::WorkflowStart(_)) && run.first_event.is_some() {
            run = WorkflowRun::default();
        }
        let key = (&id, *run.first_event.get_or_insert(report.line));
        match event {
            WorkflowEvent::WorkflowStart(_) => self.spans.start("workflow", key),
            WorkflowEvent::AgentStart(start) => {
                self.spans.start("agent", (key, &start.agent.agent_id))
            }
            WorkflowEvent::AgentEnd(end)
                if !self.spans.end("agent", (key, &end.agent.agent_id)) =>
            {
                let agent = quote(&end.agent.agent_id);
                report.add(
                    Rule::EndWithoutStart,
                    format_args!("agent {agent} ends, but never started"),
                );
            }
            WorkflowEvent::WorkflowComplete(_)
                if run.end(Some(&WorkflowStatus::Completed), report) =>
            {
                self.spans.expect_end("workflow", key, report);
            }
            // A failure in setup has no start.
            WorkflowEvent::WorkflowError(end) if run.end(end.status.as_ref(), report) => {
                self.spans.end("workflow", key);
            }
            _ => {}
        }
        self.runs.set(&id, run);
    }

    pub fn result(&mut self, result: &WorkflowResult, report: &mut Report) -> ResultContext {
        let id = result.run_id().unwrap_or_default();
        let mut run = self.runs.get(&id);
        let context = if let Some(line) = run.result.replace(report.line) {
            let message = format!("the run already had a result, on line {line}");
            report.add(Rule::DuplicateResult, message);
            ResultContext::Duplicate
        } else {
            run.agree_on(result.tag(), report);
            run.first_event.map_or(ResultContext::Alone, |_| ResultContext::AfterEvents)
        };
        self.runs.set(&id, run);
        context
    }
}

/// The events file.
impl System for Workflows {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::ComposeEvents(event) = record {
            self.event(event, report);
        }
    }
}
