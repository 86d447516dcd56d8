//! Rules about how runs end. The host's engine decides that, so no system has rules of its own for it.

use std::collections::HashMap;

use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_host::recent::Key;
use guestwire_host::{Activity, ActivityKind, Cause, Outcome, RunId, Status, Tracker};
use guestwire_protocol::{AnyRecord, Format};

use crate::check::finding::Report;
use crate::check::memory::CAPACITY;
use crate::check::rule::Rule;

#[derive(Debug)]
pub struct Runs {
    tracker: Tracker,
    open: OpenRuns,
    has_records: bool,
}

impl Runs {
    pub fn new(format: Format) -> Self {
        Self { tracker: Tracker::new(format), open: OpenRuns::default(), has_records: false }
    }

    /// Whether the input has had anything that is meant as a record, including a torn record or
    /// `[DONE]`.
    pub fn has_records(&self) -> bool {
        self.has_records
    }

    pub fn leaves_run(&self, item: &Item<AnyRecord>) -> bool {
        self.tracker.leaves_run(item)
    }

    pub fn check(&mut self, item: &Item<AnyRecord>, report: &mut Report) {
        self.has_records |= match &item.kind {
            ItemKind::Record(_) | ItemKind::Fault(_) | ItemKind::Control(Control::Done) => true,
            ItemKind::Text(_) | ItemKind::Control(_) => false,
        };
        for activity in self.tracker.push(item) {
            self.open.follow(&activity, report);
        }
    }

    pub fn finish(mut self, report: &mut Report) {
        if self.has_records {
            for activity in self.tracker.finish(None).0 {
                self.open.follow(&activity, report);
            }
        }
    }
}

/// The open runs. The engine limits how many there are.
#[derive(Debug, Default)]
struct OpenRuns {
    runs: HashMap<RunId, OpenRun>,
    /// How many open calls the runs hold in all.
    calls: usize,
}

#[derive(Debug)]
struct OpenRun {
    line: u64,
    /// The line on which each open call started.
    calls: HashMap<Key, u64>,
}

impl OpenRuns {
    fn follow(&mut self, activity: &Activity, report: &mut Report) {
        let (Some(id), line) = (activity.run, activity.line) else { return };
        match (&activity.kind, self.runs.get_mut(&id)) {
            (ActivityKind::RunStart { .. }, _) => {
                self.runs.insert(id, OpenRun { line, calls: HashMap::new() });
            }
            (ActivityKind::ToolStart { id, .. }, Some(run)) if self.calls < CAPACITY => {
                self.calls += usize::from(run.calls.insert(Key::of(id), line).is_none());
            }
            (ActivityKind::ToolEnd { id, .. }, Some(run)) => {
                self.calls -= usize::from(run.calls.remove(&Key::of(id)).is_some());
            }
            (ActivityKind::RunEnd(outcome), Some(run)) => {
                run.judge(outcome, report);
                self.calls -= run.calls.len();
                self.runs.remove(&id);
            }
            _ => {}
        }
    }
}

impl OpenRun {
    fn judge(&self, outcome: &Outcome, report: &mut Report) {
        let Outcome { status, cause, reason, .. } = outcome;
        match (status, cause, self.calls.values().min()) {
            (Status::Incomplete, Some(Cause::CutOff), _) => report.add(
                Rule::StopsEarly,
                format_args!("the run that started on line {} is unfinished: {reason}", self.line),
            ),
            (Status::Succeeded, _, Some(line)) => report.add(
                Rule::CallLeftOpen,
                format_args!("the tool call on line {line} never ends, but its run succeeds"),
            ),
            _ => {}
        }
    }
}
