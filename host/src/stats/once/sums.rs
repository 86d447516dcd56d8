//! What a session's sums add to its calls.
//!
//! A run's sum can include calls that another log shows, of the same run or of a sub-agent. A
//! running total includes all of its session's calls. Only what remains after subtracting those is
//! counted.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::calls::Calls;
use super::copy::{Run, RunCopy, Sum};
use crate::model::{Cause, Usage, UsageKind};
use crate::recent::{Key, KeyMap, KeySet};

/// A sum, and the part of it that nothing else has counted.
#[derive(Debug)]
pub struct CountedSum<'a> {
    pub sum: &'a Sum,
    /// The number of the run that it is from.
    pub run: usize,
    pub usage: Usage,
    /// Whether the tokens of earlier runs have been taken out of it.
    pub knows_past: bool,
}

#[derive(Debug, Default)]
struct Session<'a> {
    sums: Vec<CountedSum<'a>>,
    calls: BTreeMap<usize, SessionCall>,
    /// Whether a context overflow has started its running total again.
    has_restarted: bool,
    /// Whether some of its calls are a copy of another session's.
    is_fork: bool,
}

#[derive(Debug, Default)]
struct SessionCall {
    /// The most tokens that any stream shows of the call.
    streamed: Option<Usage>,
    /// Whether a stream's sum for a run can include the call.
    is_in_rest: bool,
}

/// The key that identifies a sum. Each value of a running total belongs to a different run, so the
/// value is part of its key.
pub fn identity(sum: &Sum, calls: &Calls<'_>) -> Key {
    let value = (sum.kind == UsageKind::Total).then(|| sum.total.counts());
    Key::of((calls.session_of(&sum.call), sum.call.id, sum.kind, value))
}

pub fn count_sums<'a>(
    runs: &[Run],
    copies: &'a [RunCopy],
    calls: &mut Calls<'a>,
) -> Vec<CountedSum<'a>> {
    let is_stream = |copy: &usize| !copies[*copy].marks.is_saved;
    let streamed: HashSet<_> =
        runs.iter().filter(|run| run.iter().any(is_stream)).flatten().collect();
    let (mut sessions, mut seen) = (KeyMap::<Session<'_>>::default(), KeySet::default());
    let mut counted = Vec::new();
    for (run, copy) in copies.iter().enumerate() {
        for sum in copy.sums.iter().filter(|sum| seen.insert(identity(sum, calls))) {
            let sum = CountedSum { sum, run, usage: sum.call.usage, knows_past: false };
            match calls.session_of(&sum.sum.call) {
                Some(session) => sessions.entry(session).or_default().sums.push(sum),
                None => counted.push(sum),
            }
        }
    }
    for (index, (copy, numbers)) in copies.iter().zip(&calls.of_run).enumerate() {
        let Some(session) = copy.marks.session.and_then(|key| sessions.get_mut(&key)) else {
            continue;
        };
        let has_overflowed =
            copy.run.as_ref().is_some_and(|(_, it)| it.cause == Some(Cause::ContextLength));
        session.has_restarted |= has_overflowed;
        for (call, number) in copy.calls.iter().zip(numbers) {
            session.is_fork |= calls.session_of(calls.best[*number].call) != calls.session_of(call);
            let known = session.calls.entry(*number).or_default();
            known.is_in_rest |= streamed.contains(&index) || copy.marks.agent.is_some();
            if !copy.marks.is_saved {
                let most = known.streamed.get_or_insert_default();
                *most += call.usage.beyond(*most);
            }
        }
    }
    for mut session in sessions.into_values() {
        session.take_out_earlier_totals();
        session.take_out_calls(copies, calls);
        counted.append(&mut session.sums);
    }
    counted
}

impl<'a> Session<'a> {
    /// Leaves each running total with what it gained. Logs need not have times, but totals only grow.
    fn take_out_earlier_totals(&mut self) {
        let mut totals: Vec<_> =
            self.sums.iter_mut().filter(|it| it.sum.kind == UsageKind::Total).collect();
        totals.sort_by_key(|it| (it.sum.total.tokens(), it.sum.total.counts()));
        let mut latest = KeyMap::<Usage>::default();
        for counted in totals {
            let total = counted.sum.total;
            let earlier = latest.insert(counted.sum.call.id, total);
            let is_included =
                |earlier: &Usage| earlier.beyond(total).tokens() == 0 && !self.has_restarted;
            counted.usage = match earlier.filter(is_included) {
                Some(earlier) => total.beyond(earlier),
                None if earlier.is_some() => counted.usage,
                None => total,
            };
            counted.knows_past = counted.usage != total;
        }
    }

    /// Subtracts from each log's sums the tokens that are counted already, and that the log does
    /// not show itself.
    fn take_out_calls(&mut self, copies: &[RunCopy], calls: &mut Calls<'a>) {
        let mut counted = Pool::default();
        for number in self.calls.keys() {
            let call = calls.best[*number].call;
            counted.add(&call.model, call.usage);
        }
        for inherited in self.sums.extract_if(.., |it| it.sum.kind == UsageKind::Inherited) {
            counted.add(&None, inherited.sum.total);
        }
        // A fork's saved totals include all that its parent spent outside the copied replies.
        self.sums.retain(|it| !(self.is_fork && copies[it.run].marks.is_saved));

        // Streams come first, since their sums have a cost. A running total includes every call.
        let log_of = |it: &CountedSum<'_>| (copies[it.run].marks.is_saved, it.sum.kind);
        self.sums.sort_by_key(|it| (log_of(it), it.sum.total.tokens()));
        for sums in self.sums.chunk_by_mut(|a, b| log_of(a) == log_of(b)) {
            let (_, kind) = log_of(&sums[0]);
            let (mut elsewhere, mut unshown) = (counted.clone(), Vec::new());
            if kind == UsageKind::Rest {
                elsewhere = Pool::default();
                for (number, known) in self.calls.iter().filter(|(_, known)| known.is_in_rest) {
                    let call = calls.best[*number].call;
                    elsewhere
                        .add(&call.model, call.usage.beyond(known.streamed.unwrap_or_default()));
                    unshown.extend(known.streamed.is_none().then_some(*number));
                }
            } else {
                unshown.extend(self.calls.keys());
            }
            mark_paid(sums, &unshown, calls);
            for sum in sums.iter_mut() {
                sum.usage = elsewhere.take_of_model(&sum.sum.call.model, sum.usage);
            }
            for sum in sums {
                sum.usage = elsewhere.take(&None, sum.usage);
                sum.knows_past |= kind == UsageKind::Total && !unshown.is_empty();
                counted.add(&sum.sum.call.model, sum.usage);
            }
        }
    }
}

/// Marks each call that a log does not show as covered by the cost of its sums, if their tokens are
/// enough to include the call.
fn mark_paid(sums: &[CountedSum<'_>], unshown: &[usize], calls: &mut Calls<'_>) {
    let mut room = Usage::default();
    for paid in sums.iter().filter(|it| it.sum.kind.pays_for_calls(it.usage)) {
        room += paid.usage;
    }
    for number in unshown {
        let best = &mut calls.best[*number];
        if best.call.usage.beyond(room).tokens() == 0 {
            room = room.beyond(best.call.usage);
            best.is_paid = true;
        }
    }
}

/// Tokens by model.
#[derive(Debug, Clone, Default)]
struct Pool(BTreeMap<Option<Arc<str>>, Usage>);

impl Pool {
    fn add(&mut self, model: &Option<Arc<str>>, usage: Usage) {
        *self.0.entry(model.clone()).or_default() += usage;
    }

    /// Takes out as much of `usage` as `model` has, and gives what is left of it.
    fn take_of_model(&mut self, model: &Option<Arc<str>>, usage: Usage) -> Usage {
        self.0.get_mut(model).map_or(usage, |pool| take_from(pool, usage))
    }

    /// Like [`take_of_model`](Self::take_of_model), and then takes from any model, since a sum can
    /// name its model differently from the calls.
    fn take(&mut self, model: &Option<Arc<str>>, usage: Usage) -> Usage {
        let rest = self.take_of_model(model, usage);
        self.0.values_mut().fold(rest, |rest, pool| take_from(pool, rest))
    }
}

fn take_from(pool: &mut Usage, usage: Usage) -> Usage {
    let rest = usage.beyond(*pool);
    *pool = pool.beyond(usage);
    rest
}
