//! The figures of a run, as a page and a comment show them.

use std::time::SystemTime;

use chrono::DateTime;

use crate::model::Outcome;
use crate::transcript::wording::{calls, duration, tokens};

/// What stands under a verdict.
pub fn facts(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let facts = [
        ("Cause", outcome.cause.map(|cause| cause.to_string())),
        ("Time", outcome.duration.map(duration)),
        ("Cost", outcome.usage.cost.map(cost)),
        ("Tokens", tokens(&outcome.usage)),
        ("Tools", calls(outcome.tool_calls, outcome.tool_errors)),
        ("Exit", outcome.exit.map(|exit| exit.to_string())),
    ];
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}

pub fn cost(amount: f64) -> String {
    format!("{amount:.4}")
}

pub fn started(outcome: &Outcome) -> Option<String> {
    let seconds = outcome.started?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs();
    Some(DateTime::from_timestamp(seconds.try_into().ok()?, 0)?.to_string())
}
