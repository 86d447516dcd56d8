//! The steps of a run that have begun and not ended.

use crate::model::{StepId, StepKind};
use crate::recent::Key;

/// Past this, the oldest open step is ended as unfinished.
pub const MAX_OPEN_STEPS: usize = 256;

/// How a step relates to what follows it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nesting {
    /// What follows happens inside it.
    Encloses,
    /// It runs beside what follows.
    Parallel,
    /// It runs beside what follows, and inside no other step.
    Apart,
}

#[derive(Debug, Clone)]
pub struct OpenStep {
    pub key: Key,
    pub id: StepId,
    pub parent: Option<StepId>,
    pub kind: StepKind,
    pub name: String,
    pub nesting: Nesting,
}

/// The open steps of a run, oldest first.
#[derive(Debug, Clone, Default)]
pub struct OpenSteps(Vec<OpenStep>);

impl OpenSteps {
    /// The step that encloses what happens now.
    pub fn innermost(&self) -> Option<StepId> {
        self.0.iter().rfind(|step| step.nesting == Nesting::Encloses).map(|step| step.id)
    }

    pub fn find(&self, kind: StepKind, key: Key) -> Option<StepId> {
        self.0.iter().rfind(|step| step.kind == kind && step.key == key).map(|step| step.id)
    }

    pub fn find_of_any_kind(&self, key: Key) -> Option<StepId> {
        self.0.iter().rfind(|step| step.key == key).map(|step| step.id)
    }

    pub fn newest_of(&self, kind: StepKind) -> Option<Key> {
        self.0.iter().rfind(|step| step.kind == kind).map(|step| step.key)
    }

    pub fn push(&mut self, step: OpenStep) {
        self.0.push(step);
    }

    pub fn pop_newest(&mut self) -> Option<OpenStep> {
        self.0.pop()
    }

    pub fn pop_oldest_if_full(&mut self) -> Option<OpenStep> {
        (self.0.len() == MAX_OPEN_STEPS).then(|| self.0.remove(0))
    }

    /// Takes out the innermost step that `outer` encloses, or else `outer` itself. Parallel ones stay.
    pub fn pop_within(&mut self, outer: StepId) -> Option<OpenStep> {
        let outer = self.0.iter().rposition(|step| step.id == outer)?;
        let encloses = |step: &OpenStep| step.nesting == Nesting::Encloses;
        let inner = self.0.iter().rposition(encloses).filter(|_| encloses(&self.0[outer]));
        Some(self.0.remove(inner.unwrap_or(outer)))
    }
}
