//! Adding each run, call and token to its group, once.

use std::borrow::Cow;
use std::collections::HashSet;

use super::calls::Calls;
use super::copy::{Run, RunCopy, SubAgentRole};
use super::pairs::pair_streams_with_saved_runs;
use super::runs::by_identity;
use super::sums::{CountedSum, count_sums};
use super::warnings::Evidence;
use crate::model::{UsageKind, WarningCode};
use crate::recent::KeySet;
use crate::stats::fact::{Cost, Fact, Place};
use crate::stats::groups::Groups;

/// Adds what `copies` hold to `groups`, with each run, call and token once.
pub fn count_once(mut copies: Vec<RunCopy>, groups: &mut Groups) {
    copies.sort_unstable_by(|a, b| b.rank().cmp(&a.rank()));
    let mut calls = Calls::of(&copies);
    let runs = pair_streams_with_saved_runs(by_identity(&copies, &calls), &copies, &calls);
    let sums = count_sums(&runs, &copies, &mut calls);

    let saved = SavedPlaces::of(&runs, &copies);
    add_calls(&runs, &copies, &calls, &saved, groups);
    add_sums(&runs, &sums, &saved, groups);
    let evidence = Evidence::of(&copies, &sums);
    for run in &runs {
        if let Some((place, fact)) = &copies[run[0]].run {
            groups.add(
                &saved.complete(place, run[0]),
                &Fact::Run(fact, &evidence.true_warnings(run, &copies)),
            );
        }
    }
    add_tools(&runs, &copies, &saved, groups);
}

/// For each copy that is a stream, the place of its run's saved copy, if it has one.
struct SavedPlaces<'a>(Vec<Option<&'a Place>>);

impl<'a> SavedPlaces<'a> {
    fn of(runs: &[Run], copies: &'a [RunCopy]) -> Self {
        let mut places = vec![None; copies.len()];
        for run in runs {
            let (saved, streams): (Vec<_>, Vec<_>) =
                run.iter().partition(|copy| copies[**copy].marks.is_saved);
            let place = saved
                .first()
                .and_then(|copy: &usize| copies[*copy].run.as_ref())
                .map(|(place, _)| place);
            streams.into_iter().for_each(|copy: usize| places[copy] = place);
        }
        Self(places)
    }

    /// A saved session knows the model, the project, the session and the time, which a stream may not.
    fn complete<'p>(&self, place: &'p Place, copy: usize) -> Cow<'p, Place> {
        self.0[copy].map_or(Cow::Borrowed(place), |saved| Cow::Owned(place.completed_by(saved)))
    }
}

/// Adds each model call once. A stream that is cut off can show the start of a call that the whole
/// stream reports differently or leaves out, so such a copy adds no call of its own.
fn add_calls(
    runs: &[Run],
    copies: &[RunCopy],
    calls: &Calls<'_>,
    saved: &SavedPlaces<'_>,
    groups: &mut Groups,
) {
    let mut is_superseded = vec![false; copies.len()];
    for run in runs {
        let mut streams = run.iter().filter(|copy| !copies[**copy].marks.is_saved);
        if streams.next().is_some_and(|best| !copies[*best].is_damaged()) {
            streams.for_each(|copy| is_superseded[*copy] = copies[*copy].is_unfinished());
        }
    }
    let mut counts = vec![false; calls.best.len()];
    for (numbers, _) in
        calls.of_run.iter().zip(is_superseded).filter(|(_, is_superseded)| !is_superseded)
    {
        numbers.iter().for_each(|number| counts[*number] = true);
    }
    for (best, _) in calls.best.iter().zip(counts).filter(|(_, counts)| *counts) {
        let cost = if best.is_paid { Cost::Reported } else { best.call.cost };
        groups.add(
            &saved.complete(&best.call.place, best.copy),
            &Fact::Spending(best.call.usage, cost, &best.call.model),
        );
    }
}

fn add_sums(runs: &[Run], sums: &[CountedSum<'_>], saved: &SavedPlaces<'_>, groups: &mut Groups) {
    let best_copies: HashSet<_> = runs.iter().map(|run| run[0]).collect();
    for CountedSum { sum, usage, run, .. } in sums {
        // Zeros count if they say that a run spent nothing. Other zeros must not create a group of
        // their own.
        let is_free_run = sum.total.is_nothing() && best_copies.contains(run);
        if sum.kind != UsageKind::Inherited && (is_free_run || !usage.is_nothing()) {
            let cost = match sum.call.cost {
                Cost::Reported => Cost::Reported,
                _ => Cost::estimate(*usage, sum.rates, &sum.billing),
            };
            groups.add(
                &saved.complete(&sum.call.place, *run),
                &Fact::Spending(*usage, cost, &sum.call.model),
            );
        }
    }
}

/// A run's tool calls count from the copy that has the most of the main agent's.
fn add_tools(runs: &[Run], copies: &[RunCopy], saved: &SavedPlaces<'_>, groups: &mut Groups) {
    let size = |copy: &&usize| {
        let tools = &copies[**copy].tools;
        let is_own = |role| !matches!(role, SubAgentRole::InParentsLog(_));
        let own = tools.iter().filter(|tool| tool.call.has_start && is_own(tool.role)).count();
        (own, tools.len(), tools.iter().filter(|tool| tool.call.is_error).count())
    };
    let fullest = runs.iter().filter_map(|run| {
        // A stream whose counts disagree has a sub-agent's calls mixed in, which that agent's own
        // log has too, so the saved copy is preferred.
        let is_mixed = copies[run[0]].warnings().contains(&WarningCode::CountsDisagree);
        run.iter().rev().max_by_key(|copy| (is_mixed && copies[**copy].marks.is_saved, size(copy)))
    });
    let unended = (0..copies.len()).filter(|copy| copies[*copy].run.is_none());
    let counted: Vec<_> = fullest.copied().chain(unended).collect();
    let tools =
        || counted.iter().flat_map(|copy| copies[*copy].tools.iter().map(|tool| (*copy, tool)));
    let own_key = |role| if let SubAgentRole::InOwnLog(key) = role { Some(key) } else { None };
    let in_own_logs: KeySet = tools().filter_map(|(_, tool)| own_key(tool.role)).collect();
    for (copy, tool) in tools() {
        if !matches!(tool.role, SubAgentRole::InParentsLog(key) if in_own_logs.contains(&key)) {
            groups.add(&saved.complete(&tool.place, copy), &Fact::Tool(tool.call));
        }
    }
}
