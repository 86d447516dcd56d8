//! Renumbering each source's runs, steps and activities, so that the numbers are unique in the log.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{Activity, ActivityKind, RunId, StepId};

/// How many activities, runs and sources the whole log has had.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    activities: u64,
    runs: u64,
    /// Counts only the sources that have had an activity.
    sources: u64,
}

/// Maps one source's numbers to the log's.
#[derive(Debug, Clone)]
pub struct Numbering {
    source: u64,
    open_runs: HashMap<RunId, RunId>,
    last_run: Option<RunId>,
    /// An offset for the source's step and message numbers, which need only differ from other
    /// sources'.
    base: Option<u64>,
}

impl Numbering {
    /// The numbering of the log's source with this number.
    pub fn new(source: u64) -> Self {
        Self { source, open_runs: HashMap::new(), last_run: None, base: None }
    }

    pub fn source(&self) -> u64 {
        self.source
    }

    /// The log's number for the run that this source began last.
    pub fn last_run(&self) -> Option<RunId> {
        self.last_run
    }

    pub fn apply(&mut self, activity: &mut Activity, name: Option<&str>, counts: &mut Counts) {
        activity.seq = counts.activities;
        counts.activities += 1;
        let base = *self.base.get_or_insert_with(|| {
            counts.sources += 1;
            (counts.sources - 1) << 32
        });
        let moved = |step: StepId| StepId::new(base.wrapping_add(step.get()));
        activity.step = activity.step.map(moved);
        let own_run = activity.run;
        activity.run = own_run.and_then(|run| self.open_runs.get(&run).copied());
        match (&mut activity.kind, own_run) {
            (ActivityKind::RunStart { .. }, Some(own_run)) => {
                counts.runs += 1;
                let run = RunId::new(counts.runs);
                self.open_runs.insert(own_run, run);
                self.last_run = Some(run);
                activity.run = Some(run);
            }
            (ActivityKind::RunEnd(outcome), Some(own_run)) => {
                self.open_runs.remove(&own_run);
                if let Some(name) = name {
                    Arc::make_mut(outcome).source = Some(name.into());
                }
            }
            (ActivityKind::StepStart { id, .. } | ActivityKind::StepEnd { id, .. }, _) => {
                *id = moved(*id);
            }
            (ActivityKind::Text { message, .. } | ActivityKind::Reasoning { message, .. }, _) => {
                *message = base.wrapping_add(*message);
            }
            _ => {}
        }
    }
}
