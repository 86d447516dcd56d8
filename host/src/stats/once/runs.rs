//! Finding the copies of one run in different logs.

use std::collections::HashSet;
use std::sync::Arc;

use super::calls::Calls;
use super::copy::{Run, RunCopy, torn_likeness};
use super::sums::identity;
use crate::recent::{Key, KeyMap};

/// How many runs that began alike a copy is compared with, so that time stays linear.
const MAX_ALIKE: usize = 64;

/// Copies that have a prompt, a call or a sum in common are of one run, and so are those that look alike.
pub fn by_identity(copies: &[RunCopy], calls: &Calls<'_>) -> Vec<Run> {
    let damaged = copies.iter().filter(|copy| copy.is_damaged());
    let damaged_logs: HashSet<_> = damaged.map(|copy| Arc::as_ptr(&copy.holder)).collect();
    let mut runs: Vec<Run> = Vec::new();
    let mut by_key = KeyMap::<usize>::default();
    let mut by_likeness = KeyMap::<Vec<(usize, &RunCopy)>>::default();
    for (number, copy) in copies.iter().enumerate().filter(|(_, copy)| copy.run.is_some()) {
        // A sub-agent's run is one of its own, although its parent's log can show its calls.
        let of_calls = calls.of_run[number].iter().map(|call| Key::of((call, copy.marks.agent)));
        let spent = copy.sums.iter().filter(|sum| !sum.total.is_nothing());
        let of_sums = spent.map(|sum| identity(sum, calls));
        let keys: Vec<_> = copy.marks.prompt.into_iter().chain(of_calls).chain(of_sums).collect();
        let mut known = keys.iter().filter_map(|key| by_key.get(key).copied());
        let alike = || {
            let mut others = by_likeness.get(&copy.marks.likeness?)?.iter().rev().take(MAX_ALIKE);
            let is_copy =
                |other: &RunCopy| other.holder != copy.holder && other.may_coincide_with(copy);
            others.rfind(|(_, other)| is_copy(other)).map(|(run, _)| *run)
        };
        let run = match known.next().or_else(alike) {
            // A damaged copy that has lost a prompt holds two runs as one. It is skipped, since
            // both have better copies.
            Some(run) if known.any(|other| other != run) && copy.is_damaged() => continue,
            Some(run) => run,
            None => {
                runs.push(Vec::new());
                runs.len() - 1
            }
        };
        runs[run].push(number);
        for key in keys {
            by_key.entry(key).or_insert(run);
        }
        // A torn line can look like a run. It was not one if the session also has an undamaged log.
        let is_whole = !damaged_logs.contains(&Arc::as_ptr(&copy.holder));
        let torn = copy
            .marks
            .session
            .filter(|_| is_whole)
            .map(|it| torn_likeness(it, copy.marks.is_saved));
        for key in copy.marks.beginnings.iter().chain(&copy.marks.likeness).chain(&torn) {
            by_likeness.entry(*key).or_default().push((run, copy));
        }
    }
    runs
}
