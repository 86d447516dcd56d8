//! The order of a workflow's events and its result.
//!
//! Events can follow the terminal one, agents can stay open, and either pipe can be seen alone.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::compose::{WorkflowEvent, WorkflowResult, WorkflowStatus};

use crate::check::framing::Consumer;
use crate::check::memory::{Recent, Spans, never_ends};
use crate::check::systems::{System, skips_text};
use crate::check::{Report, Rule, quote};

#[derive(Debug, Default)]
pub struct Workflows {
    runs: Recent<Run>,
    spans: Spans,
}

/// The lines where a run's first event and its two endings were.
#[derive(Debug, Default)]
struct Run {
    first_event: Option<u64>,
    terminal_event: Option<u64>,
    result: Option<u64>,
    status: Option<&'static str>,
}

impl Run {
    /// The two endings come on different pipes, so either can be first.
    fn agree_on(&mut self, status: &str, report: &mut Report) {
        let status = ["completed", "failed", "aborted"].into_iter().find(|it| *it == status);
        if let (Some(earlier), Some(status)) = (std::mem::replace(&mut self.status, status), status)
            && earlier != status
        {
            let message = format!("the run is `{status}` here, but was `{earlier}` before");
            report.add(Rule::ResultMismatch, message);
        }
    }
}

impl Workflows {
    pub fn event(&mut self, event: &WorkflowEvent, report: &mut Report) {
        let Some(id) = event.run_id() else { return };
        let run = self.runs.entry(&id);
        run.first_event.get_or_insert(report.line);
        let status = match event {
            WorkflowEvent::WorkflowStart(_) => return self.spans.start("workflow", &id, report),
            WorkflowEvent::AgentStart(it) => {
                return self.spans.start("agent", (&id, &it.agent.agent_id), report);
            }
            WorkflowEvent::AgentEnd(it) => {
                if !self.spans.end("agent", (&id, &it.agent.agent_id)) {
                    let agent = quote(&it.agent.agent_id);
                    let message = format!("agent {agent} ends, but never started");
                    report.add(Rule::EndWithoutStart, message);
                }
                return;
            }
            WorkflowEvent::WorkflowComplete(_) => Some(&WorkflowStatus::Completed),
            WorkflowEvent::WorkflowError(it) => it.status.as_ref(),
            _ => return,
        };
        if let Some(earlier) = run.terminal_event.replace(report.line) {
            let message = format!("the run already had a terminal event, on line {earlier}");
            return report.add(Rule::DuplicateResult, message);
        }
        run.agree_on(status.map_or("", WorkflowStatus::as_str), report);
        match event {
            // A failure in setup has no start.
            WorkflowEvent::WorkflowError(_) => _ = self.spans.end("workflow", &id),
            _ => self.spans.expect_end("workflow", &id, report),
        }
    }

    /// Gives whether it is the run's first result.
    pub fn result(&mut self, result: &WorkflowResult, report: &mut Report) -> bool {
        let run = self.runs.entry(result.run_id().unwrap_or_default());
        let earlier = run.result.replace(report.line);
        match earlier {
            Some(line) => report.add(
                Rule::DuplicateResult,
                format_args!("the run already had a result, on line {line}"),
            ),
            None => run.agree_on(result.tag(), report),
        }
        earlier.is_none()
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

    fn finish(&mut self, report: &mut Report) {
        let open = self.runs.values().filter(|run| run.terminal_event.or(run.result).is_none());
        if let Some(line) = open.filter_map(|run| run.first_event).min() {
            never_ends("workflow", line, report);
        }
    }
}
