//! Recognising a copy of a run that has no tokens to identify it, because it failed at once or was
//! cut off early. A *likeness* is a hash of the run's session, start and tool calls.

use std::time::SystemTime;

use super::once::torn_likeness;
use super::run_facts::RunFacts;
use crate::model::{Outcome, Status, WarningCode};
use crate::recent::{Key, KeyMap};

/// Makes the likenesses of one log's runs.
#[derive(Debug, Default)]
pub struct Likenesses {
    /// How many of the log's runs have had the same start. Within one log they are different runs.
    starts: KeyMap<u64>,
}

impl Likenesses {
    /// The likeness of this run, and that of every copy of it that is cut off or torn.
    pub fn of(
        &mut self,
        facts: &RunFacts,
        outcome: &Outcome,
        started: Option<SystemTime>,
        is_saved: bool,
    ) -> (Option<Key>, Box<[Key]>) {
        if outcome.id.is_none() && started.is_none() {
            return (None, Box::default());
        }
        let session = Key::of((&outcome.id, &outcome.name, outcome.format));
        let mut seed = |time: Option<SystemTime>| {
            let earlier = self.starts.entry(Key::of((session, time))).or_default();
            *earlier += 1;
            Key::of((session, time, *earlier))
        };
        // The place where a copy is cut off decides which time counts as its start, so an id is
        // preferred to a time.
        let timed = started.map(|_| seed(started));
        let start = if outcome.id.is_some() { seed(None) } else { timed.unwrap_or(session) };
        let steps =
            facts.tools.iter().filter_map(|tool| tool.content).scan(start, |so_far, tool| {
                *so_far = Key::of((*so_far, tool));
                Some(*so_far)
            });
        let mut beginnings: Vec<_> = [start].into_iter().chain(steps).collect();
        let whole = beginnings.last().copied();
        beginnings.extend(timed);

        let is_torn =
            outcome.warnings.iter().any(|note| note.code == Some(WarningCode::Unreadable));
        let likeness = match (outcome.status, outcome.usage.tokens()) {
            (Status::Incomplete, 1..) => timed,
            (Status::Incomplete, 0)
                if is_torn && facts.tools.is_empty() && outcome.id.is_some() =>
            {
                outcome.id.as_deref().map(|id| torn_likeness(Key::of(id), is_saved))
            }
            (Status::Incomplete, 0) => whole,
            (_, 1..) => None,
            (status, 0) => Some(Key::of((whole, timed, status, &outcome.reason, &outcome.text))),
        };
        (likeness, beginnings.into())
    }
}
