//! Putting outcomes in the order of their runs' starts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::{Activity, ActivityKind, Outcome, RunId, RunResult};

/// About how much can wait behind a run that is still open. Past it, entries go ahead of that run.
const MAX_WAITING_BYTES: usize = 16 << 20;

#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Entries {
    open: BTreeSet<RunId>,
    ended: BTreeMap<RunId, Arc<Outcome>>,
    waiting_bytes: usize,
    /// The run that began last. If no other follows, it has yet to get the exit and what trails it.
    last: Option<RunId>,
}

impl Entries {
    /// Gives whether `activity` can have made an entry due.
    #[inline]
    pub fn add(&mut self, activity: &Activity) -> bool {
        match (&activity.kind, activity.run) {
            (ActivityKind::RunStart { .. }, Some(run)) => {
                self.open.insert(run);
                self.last = Some(run);
            }
            (ActivityKind::RunEnd(outcome), Some(run)) => {
                self.open.remove(&run);
                self.waiting_bytes += size(outcome);
                self.ended.insert(run, Arc::clone(outcome));
            }
            _ => return false,
        }
        true
    }

    /// Takes the last run's final outcome, after which every entry is due.
    pub fn finish(&mut self, outcome: Arc<Outcome>) {
        if let Some(held) = self.last.take().and_then(|last| self.ended.get_mut(&last)) {
            *held = outcome;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ended.is_empty()
    }

    /// The next entry, if its turn has come.
    pub fn next_due(&mut self) -> Option<(RunId, Arc<Outcome>)> {
        let first = *self.ended.first_key_value()?.0;
        let is_in_order = self.open.first().is_none_or(|open| first < *open);
        let is_due =
            Some(first) != self.last && (is_in_order || self.waiting_bytes > MAX_WAITING_BYTES);
        is_due.then(|| self.next_concluded())?
    }

    /// The next entry that there is, for when the input pauses.
    pub fn next_concluded(&mut self) -> Option<(RunId, Arc<Outcome>)> {
        let (run, outcome) = self.ended.pop_first()?;
        self.waiting_bytes = self.waiting_bytes.saturating_sub(size(&outcome));
        Some((run, outcome))
    }
}

fn size(outcome: &Outcome) -> usize {
    let notes = outcome.errors.iter().chain(&outcome.warnings).map(|note| note.message.len());
    let pipes =
        [&outcome.stdout, &outcome.stderr].map(|pipe| pipe.head().len() + pipe.tail().len());
    let result = match &outcome.result {
        Some(RunResult::Value(value)) => value.as_str().len(),
        _ => 0,
    };
    let text = outcome.reason.len() + outcome.text.as_ref().map_or(0, String::len);
    2 * size_of::<Outcome>() + text + result + notes.chain(pipes).sum::<usize>()
}
