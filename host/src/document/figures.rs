//! The figures of a run or a session, as a page and a comment show them.

use std::time::SystemTime;

use chrono::DateTime;

use super::content::{Charge, Content, DocumentRun, Totals};
use crate::model::Outcome;
use crate::transcript::wording::{self, Cost, counted, dollars, duration, number};

/// One figure under a verdict.
pub struct Fact {
    pub label: &'static str,
    pub value: String,
    /// What the value is made of, or why it is incomplete.
    pub note: Option<String>,
}

impl Fact {
    fn new(label: &'static str, value: Option<String>, note: Option<String>) -> Option<Self> {
        Some(Self { label, value: value?, note })
    }
}

pub fn of_run(run: &DocumentRun) -> Vec<Fact> {
    let (outcome, mut totals) = (&run.outcome, Totals::default());
    totals.add(outcome, run.time());
    let reported =
        outcome.duration.map(duration).filter(|it| Some(it) != run.time().map(duration).as_ref());
    let cause = Fact::new("Cause", outcome.cause.and_then(wording::cause).map(Into::into), None);
    let exit = Fact::new("Process", outcome.exit.map(|exit| exit.to_string()), None);
    let time_note = reported.map(|reported| format!("the agent counts {reported}"));
    cause.into_iter().chain(of_totals(&totals, time_note)).chain(exit).collect()
}

pub fn of_session(content: &Content) -> Vec<Fact> {
    let totals = content.totals();
    let time_note = without(totals.untimed_runs, "time").or(Some("inside the runs".into()));
    of_totals(&totals, time_note).collect()
}

fn of_totals(totals: &Totals, time_note: Option<String>) -> impl Iterator<Item = Fact> + use<> {
    let Totals { usage, tool_calls, tool_errors, .. } = *totals;
    let tokens = wording::tokens(&usage);
    let failed = (tool_errors > 0).then(|| format!("{} failed", number(tool_errors)));
    let cost = Cost {
        reported: usage.cost,
        estimated: totals.estimated_cost,
        prices: totals.prices.as_deref(),
        has_unpriced: totals.unpriced_runs > 0,
        bound: totals.bound,
    };
    let unpriced = cost.has_unpriced.then(|| "some tokens have no price".into());
    let cost_note =
        cost.mark().into_iter().chain(unpriced).reduce(|mark, more| format!("{mark}; {more}"));
    let all_tokens = format!("{}{}", totals.bound.sign(), number(usage.tokens()));
    let facts = [
        Fact::new("Time", totals.time.map(duration), time_note),
        Fact::new("Cost", cost.amount(), cost_note),
        Fact::new("Tool calls", (tool_calls > 0).then(|| number(tool_calls)), failed),
        Fact::new("Tokens", tokens.is_some().then_some(all_tokens), tokens),
    ];
    facts.into_iter().flatten()
}

fn without(runs: u64, figure: &str) -> Option<String> {
    (runs > 0).then(|| format!("without {} of unknown {figure}", counted(runs, "run")))
}

/// A cost where there is no room for more than a short mark, which [`estimates`] explains.
pub fn cost(charge: &Charge) -> Option<String> {
    let mark = if charge.estimated_cost > 0.0 { " est." } else { "" };
    (charge.cost() > 0.0).then(|| format!("{}{mark}", dollars(charge.cost())))
}

pub fn estimates(content: &Content) -> Option<String> {
    let prices = content.totals().prices?;
    Some(format!("A cost marked “est.” is an estimate by the prices of {prices}."))
}

/// The cost if that is known, or else the tokens.
pub fn spent(charge: &Charge) -> Option<String> {
    let tokens = charge.usage.tokens();
    cost(charge).or_else(|| (tokens > 0).then(|| counted(tokens, "token")))
}

/// Like [`spent`], for a run in a list, with the signs that mark a bound or tokens without a price.
pub fn spent_by_run(outcome: &Outcome) -> Option<String> {
    let charge = Charge::of(outcome);
    let rest = if charge.cost() > 0.0 && !outcome.unpriced_models.is_empty() { " + ?" } else { "" };
    Some(format!("{}{}{rest}", outcome.bound_on_tokens().sign(), spent(&charge)?))
}

/// As in `3 of 5 runs succeeded`, if there are several.
pub fn session_verdict(content: &Content) -> Option<String> {
    let verdict =
        format!("{} of {} succeeded", number(content.succeeded), counted(content.begun, "run"));
    match content.begun.saturating_sub(content.runs.len() as u64) {
        0 => (content.begun > 1).then_some(verdict),
        1 => Some(format!("{verdict}, and 1 is left out here")),
        left_out => Some(format!("{verdict}, and {} are left out here", number(left_out))),
    }
}

/// A run's warnings can be about its figures, so the totals of a session point to them.
pub fn session_warning(content: &Content) -> Option<String> {
    match content.totals().warned_runs {
        0 => None,
        1 => Some("1 run has warnings, which can bear on these totals".into()),
        runs => {
            Some(format!("{} runs have warnings, which can bear on these totals", number(runs)))
        }
    }
}

/// How many of a run's failed calls were left out of the document.
pub fn unlisted_failures(run: &DocumentRun) -> u64 {
    run.outcome.tool_errors.unwrap_or(0).saturating_sub(run.blocks.failed_calls().count() as u64)
}

pub fn masking(content: &Content) -> String {
    match content.masked_values() {
        None => "Secrets were not masked.".into(),
        Some(0) => "No secret was found, so 0 values were masked.".into(),
        Some(1) => "1 value was masked as a secret.".into(),
        Some(count) => format!("{} values were masked as secrets.", number(count)),
    }
}

pub fn started(outcome: &Outcome) -> Option<String> {
    let seconds = outcome.started?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs();
    Some(DateTime::from_timestamp(seconds.try_into().ok()?, 0)?.to_string())
}
