//! The words for an outcome in a terminal.

use anstyle::Style;
use guestwire_host::transcript::wording::{self, calls, tokens};
pub use guestwire_host::transcript::wording::{Cost, doubts, duration, note_counts};
use guestwire_host::{Outcome, Status, Usage};

use super::{GREEN, RED, YELLOW};

pub fn mark(status: Status) -> (char, Style) {
    let style = match status {
        Status::Succeeded => GREEN,
        Status::Failed => RED,
        _ => YELLOW,
    };
    (wording::mark(status), style)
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
    cost: Cost<'_>,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let mark = cost.mark().map(|mark| format!(" ({mark})")).unwrap_or_default();
    let amount = cost.amount().map(|amount| format!("cost {amount}{mark}"));
    let tokens = tokens(usage).map(|tokens| format!("{}{tokens}", cost.bound.sign()));
    let spent: Vec<_> = tokens.into_iter().chain(amount).collect();
    let spent = (!spent.is_empty()).then(|| ("tokens", spent.join(", ")));
    calls(tool_calls, tool_errors).map(|calls| ("tools", calls)).into_iter().chain(spent)
}

/// The pipe whose plain text most likely explains why a run failed, and that text.
pub fn plain_output(outcome: &Outcome) -> (&'static str, String) {
    match outcome.stderr.is_empty() {
        true => ("output", outcome.stdout.to_string()),
        false => ("stderr", outcome.stderr.to_string()),
    }
}
