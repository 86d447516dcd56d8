//! Which copies are of one run.

use std::collections::hash_map::Entry;
use std::time::{Duration, SystemTime};

use super::calls::Calls;
use super::copy::RunCopy;
use super::sums::{CountedSum, identity};
use crate::model::{Usage, UsageKind};
use crate::recent::{Key, KeyMap, KeySet};

/// How far apart a stream's times and its saved session's can be, where a log's clock gave the former.
const CLOCK_SLACK: Duration = Duration::from_secs(60);

/// One run, by the numbers of its copies. The first is the best, and gives the verdict.
pub type Run = Vec<usize>;

/// Copies that have a prompt, a call or a sum in common are of one run.
pub fn by_identity(copies: &[RunCopy], calls: &Calls<'_>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let (mut by_key, mut by_likeness) =
        (KeyMap::<usize>::default(), KeyMap::<Vec<usize>>::default());
    for (number, copy) in copies.iter().enumerate().filter(|(_, copy)| copy.run.is_some()) {
        // A sub-agent's run is one of its own, although its parent's log can show its calls.
        let of_calls = calls.of_run[number].iter().map(|call| Key::of((call, copy.marks.agent)));
        let spent = copy.sums.iter().filter(|sum| !sum.total.is_nothing());
        let of_sums = spent.map(|sum| identity(sum, calls));
        let keys: Vec<_> = copy.marks.prompt.into_iter().chain(of_calls).chain(of_sums).collect();
        let mut known = keys.iter().filter_map(|key| by_key.get(key).copied());
        let is_elsewhere = |run: &usize| {
            let best = &copies[runs[*run][0]];
            best.holder != copy.holder && overlap(best.marks.span, copy.marks.span)
        };
        let alike = copy.marks.likeness.and_then(|key| by_likeness.get(&key));
        let run = match known.next().or_else(|| alike?.iter().copied().find(is_elsewhere)) {
            // A copy that has lost a prompt holds two runs as one. Both have better copies.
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
        for key in copy.marks.beginnings.iter().chain(&copy.marks.likeness) {
            by_likeness.entry(*key).or_default().push(run);
        }
    }
    runs
}

/// Where a stream or its saved session shows no call of a run, the two have no id in common. So a
/// stream's run is taken for a saved one that has no stream yet: one that ended alike, or else a cut one.
pub fn pair_streams_with_saved_runs(
    mut runs: Vec<Run>,
    copies: &[RunCopy],
    sums: &[CountedSum<'_>],
) -> Vec<Run> {
    let mut saved = KeyMap::<Vec<usize>>::default();
    for (index, run) in runs.iter().enumerate() {
        let marks = &copies[run[0]].marks;
        if let (Some(session), None) = (marks.session, marks.agent)
            && run.iter().all(|copy| copies[*copy].marks.is_saved)
        {
            saved.entry(session).or_default().push(index);
        }
    }
    let goes_further =
        |it: &&CountedSum<'_>| it.sum.kind == UsageKind::Total && it.usage.tokens() > 0;
    let beyond_saved: KeySet = sums.iter().filter(goes_further).map(|it| Key::of(it.run)).collect();
    for is_cut_enough in [false, true] {
        for index in 0..runs.len() {
            let is_stream = |copy: &usize| !copies[*copy].marks.is_saved;
            let Some(&number) = runs[index].first().filter(|_| runs[index].iter().all(is_stream))
            else {
                continue;
            };
            let stream = &copies[number];
            let Some(Entry::Occupied(mut free)) = stream.marks.session.map(|it| saved.entry(it))
            else {
                continue;
            };
            let fits = |other: &usize| {
                let other = &copies[runs[*other][0]];
                let is_alike = other.marks.status == stream.marks.status
                    && !beyond_saved.contains(&Key::of(number));
                let is_cut = is_cut_enough && (other.is_unfinished() || stream.is_unfinished());
                (is_alike || is_cut)
                    && (stream.calls.is_empty() || other.calls.is_empty())
                    && overlap(stream.marks.span, other.marks.span)
            };
            let likeness = |at: &usize| {
                (tokens(&copies[runs[free.get()[*at]][0]]).abs_diff(tokens(stream)), *at)
            };
            let nearest =
                (0..free.get().len()).filter(|at| fits(&free.get()[*at])).min_by_key(likeness);
            if let Some(at) = nearest {
                let other = std::mem::take(&mut runs[free.get_mut().remove(at)]);
                runs[index].extend(other);
                runs[index].sort_unstable();
            }
        }
    }
    runs.retain(|run| !run.is_empty());
    runs
}

fn tokens(copy: &RunCopy) -> u64 {
    let calls = copy.calls.iter().chain(copy.sums.iter().map(|sum| &sum.call));
    calls.map(|call| Usage::tokens(&call.usage)).fold(0, u64::saturating_add)
}

fn overlap(a: Option<(SystemTime, SystemTime)>, b: Option<(SystemTime, SystemTime)>) -> bool {
    let is_near =
        |start: SystemTime, end| start.duration_since(end).unwrap_or_default() <= CLOCK_SLACK;
    a.zip(b).is_none_or(|(a, b)| is_near(a.0, b.1) && is_near(b.0, a.1))
}
