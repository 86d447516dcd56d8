//! The reports that only a run read from guestwire's stored events needs.

use super::Run;
use crate::model::{Outcome, StepId, StepKind, StepStatus, Usage, clip};
use crate::recent::Key;
use crate::runs::steps::Nesting;

impl Run<'_> {
    /// Starts the step that the events call `id`. If it `encloses`, it holds all that follows.
    pub fn start_step_by_id(
        &mut self,
        (kind, id): (StepKind, StepId),
        name: &str,
        call: Option<String>,
        encloses: bool,
    ) {
        let nesting = if encloses { Nesting::Encloses } else { Nesting::Parallel };
        self.open_step(kind, Key::of(id), name, nesting, call);
    }

    /// Puts the rest of this item's activities inside that step, if it is open.
    pub fn enter_step_by_id(&mut self, id: StepId) {
        self.chosen_step = self.state.steps.find_of_any_kind(Key::of(id));
    }

    pub fn end_step_by_id(
        &mut self,
        (kind, id): (StepKind, StepId),
        status: StepStatus,
        finish_reason: Option<&str>,
    ) {
        self.close_step(kind, Key::of(id), status, finish_reason);
    }

    /// Gives the activities that `report` emits an earlier line.
    pub fn on_line(&mut self, line: u64, report: impl FnOnce(&mut Self)) {
        let now = std::mem::replace(&mut self.emitter.line, line);
        report(self);
        self.emitter.line = now;
    }

    /// The totals so far.
    pub fn so_far(&self) -> &Outcome {
        &self.state.totals.outcome
    }

    /// Lowers the totals without a warning, since the stored events already hold one.
    pub fn lower_usage(&mut self, excess: Usage) {
        self.outcome().usage = self.outcome().usage.beyond(excess);
    }

    /// Copies from a run's stored `entry` the fields that cannot be computed from its events.
    ///
    /// `is_whole` says that guestwire wrote the entry, so a field that it lacks is cleared. An
    /// entry that a guest wrote only adds names and text.
    pub fn adopt(&mut self, entry: &Outcome, is_whole: bool) {
        if let Some(time) = self.emitter.time.filter(|_| !is_whole) {
            self.state.totals.cover(time);
        }
        let outcome = self.outcome();
        for (own, stored) in [
            (&mut outcome.id, &entry.id),
            (&mut outcome.name, &entry.name),
            (&mut outcome.model, &entry.model),
            (&mut outcome.project, &entry.project),
            (&mut outcome.source, &entry.source),
        ] {
            if is_whole || stored.is_some() {
                *own = stored.as_deref().map(clip);
            }
        }
        if is_whole || entry.text.is_some() {
            outcome.text.clone_from(&entry.text);
        }
        outcome.result.clone_from(&entry.result);
        outcome.started = entry.started.or(outcome.started);
        outcome.duration = entry.duration;
        (outcome.format, outcome.exit) = (entry.format, entry.exit);
        outcome.was_stopped = entry.was_stopped;
    }
}
