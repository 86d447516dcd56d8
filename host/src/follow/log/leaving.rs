//! The sources of a log that get no more pieces. They give their last updates, and then only a
//! summary of them is kept.

use std::collections::VecDeque;
use std::sync::Arc;

use super::numbering::Counts;
use super::source::{SourceEnd, SourceFollower};
use crate::model::{Outcome, Pipe, RunId, Update, Usage};

const MAX_PASSED_OVER: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Leaving {
    queue: VecDeque<LeavingSource>,
    passed_over: Vec<Arc<str>>,
    had_records: bool,
    last: Option<LastRun>,
    /// What the other sources spent after their last runs.
    trailing_usage: Usage,
}

/// A source that is being ended step by step. Its updates are taken before each step.
#[derive(Debug, Clone)]
struct LeavingSource {
    source: SourceFollower,
    ending: SourceEnd,
    next_step: Step,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Close(Pipe),
    Finish,
    Leave,
}

/// The run that began last, among the sources that have ended.
#[derive(Debug, Clone)]
struct LastRun {
    id: Option<RunId>,
    outcome: Arc<Outcome>,
    trailing_usage: Usage,
}

impl Leaving {
    pub fn push(&mut self, source: SourceFollower, ending: SourceEnd) {
        if source.is_followed() {
            let next_step = Step::Close(Pipe::Stdout);
            self.queue.push_back(LeavingSource { source, ending, next_step });
        } else if let Some(name) = source.name()
            && self.passed_over.len() < MAX_PASSED_OVER
            && !self.passed_over.contains(name)
        {
            self.passed_over.push(Arc::clone(name));
        }
    }

    /// The source whose updates come next.
    pub fn first(&self) -> Option<&SourceFollower> {
        self.queue.front().map(|leaving| &leaving.source)
    }

    pub fn passed_over(&self) -> &[Arc<str>] {
        &self.passed_over
    }

    pub fn had_records(&self) -> bool {
        self.had_records
    }

    pub fn has_outcome(&self) -> bool {
        self.last.is_some()
    }

    pub fn next_update(&mut self, counts: &mut Counts) -> Option<Update> {
        loop {
            let LeavingSource { source, ending, next_step } = self.queue.front_mut()?;
            match (source.next_update(counts), *next_step) {
                (Some(Update::Finished(outcome)), _) => {
                    self.had_records |= source.has_records();
                    let (id, trailing_usage) = (source.last_run(), source.trailing_usage());
                    self.keep_if_last(LastRun { id, outcome, trailing_usage });
                }
                (Some(update), _) => return Some(update),
                (None, Step::Close(pipe)) => {
                    let flow = std::mem::take(ending.flows.get_mut(pipe));
                    source.close(pipe, flow.or_closed());
                    *next_step = match pipe {
                        Pipe::Stdout => Step::Close(Pipe::Stderr),
                        Pipe::Stderr => Step::Finish,
                    };
                }
                (None, Step::Finish) => {
                    source.finish(std::mem::take(ending));
                    *next_step = Step::Leave;
                }
                (None, Step::Leave) => _ = self.queue.pop_front(),
            }
        }
    }

    /// The outcome for `Update::Finished`. It is the only outcome that is given a second time, so
    /// it also takes the tokens that other sources spent after their last runs.
    pub fn last_outcome(&mut self) -> Option<Arc<Outcome>> {
        let mut outcome = self.last.take()?.outcome;
        Arc::make_mut(&mut outcome).usage += self.trailing_usage;
        Some(outcome)
    }

    fn keep_if_last(&mut self, run: LastRun) {
        let is_last = self.last.as_ref().is_none_or(|last| last.id <= run.id);
        if let Some(earlier) = if is_last { self.last.replace(run) } else { Some(run) } {
            self.trailing_usage += earlier.trailing_usage;
        }
    }
}
