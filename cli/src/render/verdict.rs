//! The words for an outcome, wherever it is shown.

use std::time::Duration;

use anstyle::Style;
use guestwire_host::{Outcome, Status, Usage};

use super::{GREEN, RED, YELLOW, counted};

pub fn mark(status: Status) -> (char, Style) {
    match status {
        Status::Succeeded => ('✓', GREEN),
        Status::Failed => ('✗', RED),
        _ => ('!', YELLOW),
    }
}

/// As in `failed at line 12`.
pub fn status_and_line(outcome: &Outcome) -> String {
    match outcome.line.filter(|_| !outcome.is_success()) {
        Some(line) => format!("{} at line {line}", outcome.status),
        None => outcome.status.to_string(),
    }
}

/// The tool calls and the tokens with their cost, each with a label, as far as there are any.
pub fn figures(
    tool_calls: Option<u64>,
    tool_errors: Option<u64>,
    usage: &Usage,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let cost = usage.cost.filter(|cost| *cost > 0.0).map(|amount| format!("cost {}", cost(amount)));
    let spent: Vec<_> = tokens(usage).into_iter().chain(cost).collect();
    let spent = (!spent.is_empty()).then(|| ("tokens", spent.join(", ")));
    calls(tool_calls, tool_errors).map(|calls| ("tools", calls)).into_iter().chain(spent)
}

/// What a page has at its top.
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

pub fn started(outcome: &Outcome) -> Option<String> {
    Some(jiff::Timestamp::try_from(outcome.started?).ok()?.strftime("%F %T UTC").to_string())
}

fn calls(calls: Option<u64>, errors: Option<u64>) -> Option<String> {
    let calls = counted(calls.filter(|calls| *calls > 0)?, "call");
    Some(if let Some(errors @ 1..) = errors { format!("{calls}, {errors} failed") } else { calls })
}

fn tokens(usage: &Usage) -> Option<String> {
    let cached = [(usage.cache_read, "from cache"), (usage.cache_write, "to cache")];
    let cached = cached.into_iter().filter(|(count, _)| *count != Some(0));
    let counts = [(usage.input, "in"), (usage.output, "out")].into_iter().chain(cached);
    let counts: Vec<_> =
        counts.filter_map(|(count, label)| Some(format!("{} {label}", count?))).collect();
    (!counts.is_empty()).then(|| counts.join(", "))
}

pub fn cost(amount: f64) -> String {
    format!("{amount:.4}")
}

pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// As in `1 error and 2 warnings`.
pub fn note_counts(outcome: &Outcome) -> Option<String> {
    let counts = [(&outcome.errors, "error"), (&outcome.warnings, "warning")].into_iter();
    let counts = counts.filter(|(notes, _)| !notes.is_empty());
    let counts: Vec<_> = counts.map(|(notes, noun)| counted(notes.len() as u64, noun)).collect();
    (!counts.is_empty()).then(|| counts.join(" and "))
}

/// The errors and warnings that the verdict does not repeat, each with its label.
pub fn doubts(outcome: &Outcome) -> impl Iterator<Item = (&'static str, &str)> {
    let errors = outcome.errors.iter().map(|note| ("error", note.message.as_str()));
    let warnings = outcome.warnings.iter().map(|note| ("warning", note.message.as_str()));
    errors.chain(warnings).filter(|(_, message)| *message != outcome.reason)
}

/// The pipe whose plain text most likely tells why a run failed, and that text.
pub fn plain_output(outcome: &Outcome) -> (&'static str, String) {
    match outcome.stderr.is_empty() {
        true => ("output", outcome.stdout.to_string()),
        false => ("stderr", outcome.stderr.to_string()),
    }
}
