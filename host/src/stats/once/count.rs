//! Adding each run, call and token to its group, once.

use std::collections::HashSet;

use super::calls::Calls;
use super::copy::{RunCopy, SubAgentRole};
use super::runs::{Run, by_identity, pair_streams_with_saved_runs};
use super::sums::{CountedSum, count_sums};
use super::warnings::Evidence;
use crate::model::UsageKind;
use crate::recent::KeySet;
use crate::stats::fact::{Cost, Fact};
use crate::stats::groups::Groups;

/// Adds what `copies` hold to `groups`, with each run, call and token once.
pub fn count_once(mut copies: Vec<RunCopy>, groups: &mut Groups) {
    copies.sort_unstable_by(|a, b| b.rank().cmp(&a.rank()));
    let mut calls = Calls::of(&copies);
    let sums = count_sums(&copies, &mut calls);
    let runs = pair_streams_with_saved_runs(by_identity(&copies, &calls), &copies, &sums);

    add_calls(&runs, &copies, &calls, groups);
    add_sums(&runs, &sums, groups);
    let evidence = Evidence::of(&copies, &sums);
    for run in &runs {
        add_verdict(run, &copies, &evidence, groups);
    }
    add_tools(&runs, &copies, groups);
}

/// A stream that is cut off can show the start of a call that the whole stream has otherwise, or
/// that its result leaves out. So such a copy adds no call of its own.
fn add_calls(runs: &[Run], copies: &[RunCopy], calls: &Calls<'_>, groups: &mut Groups) {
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
        groups.add(&best.call.place, &Fact::Spending(best.call.usage, cost, &best.call.model));
    }
}

fn add_sums(runs: &[Run], sums: &[CountedSum<'_>], groups: &mut Groups) {
    let best_copies: HashSet<_> = runs.iter().map(|run| run[0]).collect();
    for CountedSum { sum, usage, run, .. } in sums {
        // Zeros that say that a run spent nothing count. Other zeros must not make a group of their own.
        let is_free_run = sum.total.is_nothing() && best_copies.contains(run);
        if sum.kind != UsageKind::Inherited && (is_free_run || !usage.is_nothing()) {
            let cost = match sum.call.cost {
                Cost::Reported => Cost::Reported,
                _ => Cost::estimate(*usage, sum.rates, &sum.billing),
            };
            groups.add(&sum.call.place, &Fact::Spending(*usage, cost, &sum.call.model));
        }
    }
}

fn add_verdict(run: &Run, copies: &[RunCopy], evidence: &Evidence, groups: &mut Groups) {
    let best = &copies[run[0]];
    // A saved session knows the model and the project, which a stream may not.
    let agrees = |copy: &&RunCopy| {
        copy.marks.is_saved && copy.marks.status == best.marks.status && !copy.is_damaged()
    };
    let told = run.iter().map(|copy| &copies[*copy]).find(agrees).unwrap_or(best);
    if let Some((place, fact)) = &told.run {
        groups.add(place, &Fact::Run(fact, &evidence.true_warnings(run, copies)));
    }
}

/// A run's tool calls count from the copy that has the most of the main agent's.
fn add_tools(runs: &[Run], copies: &[RunCopy], groups: &mut Groups) {
    let size = |copy: &&RunCopy| {
        let is_own = |role| !matches!(role, SubAgentRole::InParentsLog(_));
        let own = copy.tools.iter().filter(|tool| tool.call.has_start && is_own(tool.role)).count();
        (own, copy.tools.len(), copy.tools.iter().filter(|tool| tool.call.is_error).count())
    };
    let fullest =
        runs.iter().filter_map(|run| run.iter().rev().map(|it| &copies[*it]).max_by_key(size));
    let unended = copies.iter().filter(|copy| copy.run.is_none());
    let tools = || fullest.clone().chain(unended.clone()).flat_map(|copy| &copy.tools);
    let in_own_logs: KeySet = tools()
        .filter_map(
            |tool| if let SubAgentRole::InOwnLog(key) = tool.role { Some(key) } else { None },
        )
        .collect();
    for tool in tools() {
        if !matches!(tool.role, SubAgentRole::InParentsLog(key) if in_own_logs.contains(&key)) {
            groups.add(&tool.place, &Fact::Tool(tool.call));
        }
    }
}
