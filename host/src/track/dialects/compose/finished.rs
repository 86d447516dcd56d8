//! Workflow runs that are over, but whose records can still come.
//!
//! Agents can end after the next run has begun, and a log that merges two pipes keeps no order between them.

use std::collections::VecDeque;

use crate::Status;

const REMEMBERED: usize = 32;

/// What a record is to its run.
#[derive(Debug, Clone, Copy)]
pub(super) enum Part {
    Start,
    Progress,
    TerminalEvent { completed: bool },
    Result(Status),
}

/// The parts that a run has only one of.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Seen {
    start: bool,
    terminal_event: bool,
    result: bool,
}

impl Seen {
    pub fn add(&mut self, part: Part) {
        match part {
            Part::Start => self.start = true,
            Part::Progress => {}
            Part::TerminalEvent { .. } => self.terminal_event = true,
            Part::Result(_) => self.result = true,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct FinishedRuns(VecDeque<FinishedRun>);

#[derive(Debug)]
struct FinishedRun {
    id: String,
    status: Status,
    seen: Seen,
}

impl FinishedRuns {
    pub fn remember(&mut self, id: String, status: Status, seen: Seen) {
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front(FinishedRun { id, status, seen });
    }

    /// Whether `part` only completes a finished run. One that resumes or contradicts it does not.
    pub fn is_late(&self, id: &str, part: Part) -> bool {
        self.find(id).is_some_and(|run| match part {
            Part::Start => !run.seen.start && !run.seen.terminal_event,
            Part::Progress => true,
            Part::TerminalEvent { completed } => {
                !run.seen.terminal_event && (completed || run.status != Status::Succeeded)
            }
            Part::Result(status) => !run.seen.result && status == run.status,
        })
    }

    pub fn has_result(&self, id: &str) -> bool {
        self.find(id).is_some_and(|run| run.seen.result)
    }

    fn find(&self, id: &str) -> Option<&FinishedRun> {
        self.0.iter().find(|run| run.id == id)
    }

    pub fn add(&mut self, id: &str, part: Part) {
        if let Some(run) = self.0.iter_mut().find(|run| run.id == id) {
            run.seen.add(part);
        }
    }
}
