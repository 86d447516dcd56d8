//! Choosing one among the copies that saved sessions hold of a run or a call.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::SystemTime;

use super::fact::Fact;
use super::grouping::Labels;
use super::run_facts::RunFacts;
use crate::model::Status;
use crate::recent::{Key, KeyMap};

/// Facts of a saved session, which count unless a better copy is found.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// Stands for it in every copy.
    pub identity: Key,
    pub facts: Facts,
    /// Stands for its run, in every copy that has the run's start.
    pub run: Key,
    pub progress: Progress,
    /// For a run, its first model call. If that is another run's too, only one of the two counts.
    pub first_call: Option<Key>,
}

/// How far a run has come in one copy. The greater goes further.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progress {
    work: u64,
    ending: Ending,
    has_model: bool,
    /// At equal work, a copy that has more is damaged.
    warnings: Reverse<u64>,
}

/// The record that ends a run is often no activity. A later one can undo a success, but no failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    None,
    Success,
    Failure,
}

impl Progress {
    pub fn of(run: &RunFacts, labels: Labels<'_>) -> Self {
        let ending = match labels.status {
            None | Some(Status::Incomplete) => Ending::None,
            Some(Status::Succeeded) => Ending::Success,
            Some(_) => Ending::Failure,
        };
        Self {
            work: run.work,
            ending,
            has_model: labels.model.is_some(),
            warnings: Reverse(run.warnings),
        }
    }
}

/// What is taken from one copy as a whole.
#[derive(Debug, Clone)]
pub enum Facts {
    One(Fact),
    /// A run, with those of its calls that have no id.
    Many {
        facts: Box<[Fact]>,
        tokens: u64,
    },
}

impl Facts {
    pub fn together(facts: Vec<Fact>) -> Self {
        let tokens = facts.iter().map(Fact::tokens).fold(0, u64::saturating_add);
        match <[Fact; 1]>::try_from(facts) {
            Ok([fact]) => Self::One(fact),
            Err(facts) => Self::Many { facts: facts.into(), tokens },
        }
    }

    fn as_slice(&self) -> &[Fact] {
        match self {
            Self::One(fact) => std::slice::from_ref(fact),
            Self::Many { facts, .. } => facts,
        }
    }

    fn tokens(&self) -> u64 {
        match self {
            Self::One(fact) => fact.tokens(),
            Self::Many { tokens, .. } => *tokens,
        }
    }
}

/// Of two logs with equal copies, the lesser is taken for the original, since a fork goes on longer.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub ended: Option<SystemTime>,
    pub file: String,
}

/// The best copy so far of each thing.
#[derive(Debug, Clone, Default)]
pub struct Copies {
    /// Boxed, so that neither growing nor merging copies them.
    #[expect(clippy::vec_box)]
    held: Vec<Box<Held>>,
    /// Where in `held` each identity is.
    places: KeyMap<usize>,
}

#[derive(Debug, Clone)]
struct Held {
    candidate: Candidate,
    holder: Arc<Holder>,
}

impl Held {
    /// A copy can have been made while the original still grew. No two files tie, so their order
    /// does not matter.
    fn rank(&self) -> impl Ord {
        (self.candidate.facts.tokens(), self.candidate.progress, Reverse(&self.holder))
    }
}

impl Copies {
    pub fn add_log(&mut self, holder: Holder, candidates: Vec<Candidate>) {
        let holder = Arc::new(holder);
        let hold = |candidate| Box::new(Held { candidate, holder: Arc::clone(&holder) });
        self.offer(candidates.into_iter().map(hold));
    }

    pub fn merge(&mut self, other: Self) {
        self.offer(other.held.into_iter());
    }

    fn offer(&mut self, copies: impl ExactSizeIterator<Item = Box<Held>>) {
        self.held.reserve(copies.len());
        self.places.reserve(copies.len());
        for copy in copies {
            let place = *self.places.entry(copy.candidate.identity).or_insert(self.held.len());
            match self.held.get_mut(place) {
                None => self.held.push(copy),
                Some(best) if best.rank() < copy.rank() => *best = copy,
                Some(_) => {}
            }
        }
    }

    /// Each thing once.
    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        let is_original = |candidate: &&Candidate| {
            let first_call = candidate.first_call.and_then(|call| self.places.get(&call));
            first_call.is_none_or(|&place| self.held[place].candidate.run == candidate.run)
        };
        let candidates = self.held.iter().map(|held| &held.candidate);
        candidates.filter(is_original).flat_map(|candidate| candidate.facts.as_slice())
    }
}
