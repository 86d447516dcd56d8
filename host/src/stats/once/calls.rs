//! Finding the copies of one model call in different logs.

use super::copy::{Call, RunCopy};
use crate::recent::{Key, KeyMap};
use crate::stats::fact::Cost;

/// Each model call once. A call's number is its place in `best`.
#[derive(Debug)]
pub struct Calls<'a> {
    pub best: Vec<BestCall<'a>>,
    /// For each copy of a run, the numbers of its calls.
    pub of_run: Vec<Vec<usize>>,
    /// The session of each id that a log without a session has too.
    sessions: KeyMap<Option<Key>>,
}

#[derive(Debug)]
pub struct BestCall<'a> {
    pub call: &'a Call,
    /// The number of the run's copy that it is from.
    pub copy: usize,
    /// Whether a reported cost covers it, in any log.
    pub is_paid: bool,
}

impl<'a> Calls<'a> {
    /// `runs` are in the order of their rank.
    pub fn of(runs: &'a [RunCopy]) -> Self {
        let mut calls =
            Self { best: Vec::new(), of_run: Vec::new(), sessions: sessions_by_id(runs) };
        let mut numbers = KeyMap::<usize>::default();
        for (copy, run) in runs.iter().enumerate() {
            let own = run.calls.iter().map(|call| calls.add(call, copy, &mut numbers)).collect();
            calls.of_run.push(own);
        }
        calls
    }

    /// The session of `call`. Pi's RPC mode names no session, and nor does a log that lacks its
    /// start, so such a call belongs to the session that has a call with the same id.
    pub fn session_of(&self, call: &Call) -> Option<Key> {
        call.session.or_else(|| *self.sessions.get(&call.id)?)
    }

    fn add(&mut self, call: &'a Call, copy: usize, numbers: &mut KeyMap<usize>) -> usize {
        let keys = [Some(Key::of((self.session_of(call), call.id))), call.original];
        let known = keys.iter().flatten().find_map(|key| numbers.get(key).copied());
        let number = known.unwrap_or(self.best.len());
        for key in keys.into_iter().flatten() {
            numbers.entry(key).or_insert(number);
        }
        let is_paid = matches!(call.cost, Cost::Reported);
        match self.best.get_mut(number) {
            None => self.best.push(BestCall { call, copy, is_paid }),
            Some(best) => {
                best.is_paid |= is_paid;
                // A copy can have been made while the reply still grew.
                if call.usage.tokens() > best.call.usage.tokens() {
                    (best.call, best.copy) = (call, copy);
                }
            }
        }
        number
    }
}

fn sessions_by_id(runs: &[RunCopy]) -> KeyMap<Option<Key>> {
    let calls =
        || runs.iter().flat_map(|run| run.calls.iter().chain(run.sums.iter().map(|it| &it.call)));
    let mut sessions: KeyMap<_> =
        calls().filter(|it| it.session.is_none()).map(|it| (it.id, None)).collect();
    for call in calls().take(if sessions.is_empty() { 0 } else { usize::MAX }) {
        if let Some(session @ None) = sessions.get_mut(&call.id) {
            *session = call.session;
        }
    }
    sessions
}
