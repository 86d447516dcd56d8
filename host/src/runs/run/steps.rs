//! How a dialect starts, enters and ends a run's steps.

use std::hash::Hash;

use super::Run;
use crate::model::{ActivityKind, StepKind, StepStatus, clip};
use crate::recent::Key;
use crate::runs::steps::{Nesting, OpenStep};

impl Run<'_> {
    /// Starts a step that holds what follows. An open one of the same kind and key is ended first.
    pub fn start_step(&mut self, kind: StepKind, key: impl Hash, name: &str) {
        self.open_step(kind, Key::of(key), name, Nesting::Encloses, None);
    }

    /// Starts a step that runs beside others. [`enter_step`](Self::enter_step) reports into it.
    pub fn start_parallel_step(&mut self, kind: StepKind, key: impl Hash, name: &str) {
        self.open_step(kind, Key::of(key), name, Nesting::Parallel, None);
    }

    /// Starts a parallel step that is not inside the current step.
    pub fn start_step_apart(&mut self, kind: StepKind, key: impl Hash, name: &str) {
        self.open_step(kind, Key::of(key), name, Nesting::Apart, None);
    }

    /// Starts the parallel step of a sub-agent that the tool call `call` has asked for.
    pub fn start_sub_agent(&mut self, key: impl Hash, name: &str, call: &str) {
        self.open_step(StepKind::Agent, Key::of(key), name, Nesting::Parallel, Some(call.into()));
    }

    pub(super) fn open_step(
        &mut self,
        kind: StepKind,
        key: Key,
        name: &str,
        nesting: Nesting,
        call: Option<String>,
    ) {
        self.begin();
        self.close_step(kind, key, StepStatus::Unfinished, None);
        if let Some(oldest) = self.state.steps.pop_oldest_if_full() {
            self.emit_step_end(oldest, StepStatus::Unfinished, None);
        }
        let (id, name) = (self.emitter.next_step(), self.content(|| clip(name)));
        let parent = self.current_step().filter(|_| nesting != Nesting::Apart);
        self.emit_in(parent, ActivityKind::StepStart { id, kind, name: name.clone(), call });
        self.state.steps.push(OpenStep { key, id, parent, kind, name, nesting });
    }

    pub fn has_step(&self, kind: StepKind, key: impl Hash) -> bool {
        self.state.steps.find(kind, Key::of(key)).is_some()
    }

    /// Puts the rest of this item's activities inside a step, if it is open.
    pub fn enter_step(&mut self, kind: StepKind, key: impl Hash) {
        self.chosen_step = self.state.steps.find(kind, Key::of(key)).or(self.chosen_step);
    }

    /// Puts only what `report` emits inside a step, if it is open.
    pub fn within(&mut self, kind: StepKind, key: impl Hash, report: impl FnOnce(&mut Self)) {
        let outer = self.chosen_step;
        self.enter_step(kind, key);
        report(self);
        self.chosen_step = outer;
    }

    /// Ends a step, if it is open, after the steps that it holds. Parallel ones go on.
    pub fn end_step(&mut self, kind: StepKind, key: impl Hash, status: StepStatus) {
        self.close_step(kind, Key::of(key), status, None);
    }

    /// Ends every open step of this kind.
    pub fn end_steps(&mut self, kind: StepKind, status: &StepStatus) {
        while let Some(key) = self.state.steps.newest_of(kind) {
            self.close_step(kind, key, status.clone(), None);
        }
    }

    /// Ends a model call's step, with the guest's word for why the model stopped.
    pub fn end_model_call(&mut self, key: impl Hash, status: StepStatus, reason: Option<&str>) {
        self.close_step(StepKind::ModelCall, Key::of(key), status, reason);
    }

    pub(super) fn close_step(
        &mut self,
        kind: StepKind,
        key: Key,
        status: StepStatus,
        reason: Option<&str>,
    ) {
        let Some(id) = self.state.steps.find(kind, key) else { return };
        while let Some(step) = self.state.steps.pop_within(id) {
            if step.id == id {
                return self.emit_step_end(step, status, reason);
            }
            self.emit_step_end(step, StepStatus::Unfinished, None);
        }
    }

    pub(in crate::runs) fn abandon_steps(&mut self) {
        while let Some(step) = self.state.steps.pop_newest() {
            self.emit_step_end(step, StepStatus::Unfinished, None);
        }
    }

    fn emit_step_end(&mut self, step: OpenStep, status: StepStatus, reason: Option<&str>) {
        let OpenStep { id, parent, kind, name, .. } = step;
        if self.chosen_step == Some(id) {
            self.chosen_step = parent;
        }
        let finish_reason = reason.filter(|reason| !reason.is_empty()).map(clip);
        self.emit_in(parent, ActivityKind::StepEnd { id, kind, name, status, finish_reason });
    }
}
