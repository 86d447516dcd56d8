//! Choosing one among the copies that saved sessions hold of a run or a call.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::SystemTime;

use super::fact::Fact;
use crate::recent::{Key, KeyMap};

/// Facts of a saved session, which count unless a better copy is found.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// Stands for it in every copy.
    pub identity: Key,
    pub facts: Facts,
    /// Stands for its run, in every copy that has the run's start.
    pub run: Key,
    /// How many activities its run has in this copy.
    pub run_length: u64,
    /// For a run, its first model call. If that is another run's too, only one of the two counts.
    pub first_call: Option<Key>,
}

/// What is taken from one copy as a whole.
#[derive(Debug, Clone)]
pub enum Facts {
    /// A run, or a call that has an id.
    One(Fact),
    /// A run's model calls that have no id, or its tool calls that have none.
    Nameless { calls: Box<[Fact]>, tokens: u64 },
}

impl Facts {
    pub fn nameless(calls: Vec<Fact>) -> Self {
        let tokens = calls.iter().map(Fact::tokens).fold(0, u64::saturating_add);
        Self::Nameless { calls: calls.into(), tokens }
    }

    fn as_slice(&self) -> &[Fact] {
        match self {
            Self::One(fact) => std::slice::from_ref(fact),
            Self::Nameless { calls, .. } => calls,
        }
    }

    fn tokens(&self) -> u64 {
        match self {
            Self::One(fact) => fact.tokens(),
            Self::Nameless { tokens, .. } => *tokens,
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
        (self.candidate.facts.tokens(), self.candidate.run_length, Reverse(&self.holder))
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
