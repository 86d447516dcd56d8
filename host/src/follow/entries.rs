//! Putting outcomes in the order of their runs' starts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::{ActivityKind, Outcome, RunId, RunResult, Update};

/// About how many bytes of entries can wait behind a run that is still open. Past this, they go
/// ahead of that run.
const MAX_WAITING_BYTES: usize = 16 << 20;

/// One outcome for each run, in the order of the runs' starts: the entries of `guestwire summary`.
///
/// The last run's entry is the one of [`Update::Finished`], which has the exit and whatever followed
/// the run. If about 16 MiB of entries wait behind a run that is still open, they go ahead of it.
///
/// ```
/// use guestwire_host::{Entries, Follower, Pipe};
///
/// let (mut follower, mut entries) = (Follower::detecting(), Entries::new());
/// follower.feed(Pipe::Stdout, b"{\"type\":\"agent_start\"}\n")?;
/// follower.finish(None)?;
/// for update in follower.updates() {
///     entries.add(&update);
///     while let Some((run, outcome)) = entries.next_due() {
///         println!("run {}: {}", run.get(), outcome.status);
///     }
/// }
/// # Ok::<(), guestwire_host::codecs::Undetected>(())
/// ```
#[derive(Debug, Default)]
pub struct Entries {
    open: BTreeSet<RunId>,
    ended: BTreeMap<RunId, Arc<Outcome>>,
    waiting_bytes: usize,
    /// The run that began last. Its entry is held back, since the exit and any later output belong
    /// to it unless another run follows.
    last: Option<RunId>,
}

impl Entries {
    /// An empty queue, for a stream that has not begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the stream's next update.
    #[inline]
    pub fn add(&mut self, update: &Update) {
        let activity = match update {
            Update::Activity(activity) => activity,
            Update::Finished(outcome) => return self.finish(outcome),
            Update::Item(..) => return,
        };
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
            _ => {}
        }
    }

    fn finish(&mut self, outcome: &Arc<Outcome>) {
        if let Some(held) = self.last.take().and_then(|last| self.ended.get_mut(&last)) {
            *held = Arc::clone(outcome);
        }
    }

    /// Whether no entry waits.
    pub fn is_empty(&self) -> bool {
        self.ended.is_empty()
    }

    /// The next entry, once every earlier run has ended and the entry can no longer change.
    #[inline]
    pub fn next_due(&mut self) -> Option<(RunId, Arc<Outcome>)> {
        let first = *self.ended.first_key_value()?.0;
        let is_in_order = self.open.first().is_none_or(|open| first < *open);
        let is_due =
            Some(first) != self.last && (is_in_order || self.waiting_bytes > MAX_WAITING_BYTES);
        is_due.then(|| self.next_concluded())?
    }

    /// The entry of the earliest run that has an outcome, even if it is not [due](Self::next_due).
    /// Use it when a live input pauses.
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
