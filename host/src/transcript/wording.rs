//! How the command and the documents put things, for a printer of your own that is to match them.
//!
//! The results are for people. A later release can word them differently.

use std::borrow::Cow;
use std::time::Duration;

use crate::model::{Outcome, Status, Usage};

/// How many characters of a guest's line are shown where not all is.
const MAX_LINE: usize = 160;

/// `text` as one harmless line: controls, line breaks and direction overrides are spelled out.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_live = |character: char| {
        (character.is_control() && character != '\t')
            || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_live) {
        return text.into();
    }
    let mut spelled = String::with_capacity(text.len());
    for character in text.chars() {
        if is_live(character) {
            spelled.extend(character.escape_default());
        } else {
            spelled.push(character);
        }
    }
    spelled.into()
}

/// The first `width` characters of a line, and an ellipsis if there are more.
pub fn shorten(line: &str, width: usize) -> String {
    line.char_indices()
        .nth(width)
        .map_or_else(|| line.to_owned(), |(cut, _)| format!("{}…", &line[..cut]))
}

/// The first `most` lines of `text` that are not blank, shortened, and then a count of the rest.
pub fn first_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut shown: Vec<_> = lines.by_ref().take(most).map(|line| shorten(line, MAX_LINE)).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("… {}", counted(more as u64, "more line"))),
    }
    shown
}

/// A count of what is left out, and then the last `most` lines of `text` that are not blank.
pub fn last_lines(text: &str, most: usize) -> Vec<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut shown: Vec<_> = lines.by_ref().rev().take(most).map(both_ends).collect();
    match lines.count() {
        0 => {}
        earlier => shown.push(format!("… {}", counted(earlier as u64, "earlier line"))),
    }
    shown.reverse();
    shown
}

/// A line, without its middle if it is long.
fn both_ends(line: &str) -> String {
    let mut places = line.char_indices().map(|(place, _)| place);
    match (places.nth(MAX_LINE), places.nth_back(MAX_LINE)) {
        (Some(start), Some(end)) => format!("{}…{}", &line[..start], &line[end..]),
        _ => line.to_owned(),
    }
}

/// A count with its noun, as in `1 call` and `2 calls`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A length of time, as in `250 ms` or `3 min 12 s`.
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// The sign that stands ahead of a verdict.
pub fn mark(status: Status) -> char {
    match status {
        Status::Succeeded => '✓',
        Status::Failed => '✗',
        _ => '!',
    }
}

/// As in `7 calls, 2 failed`. `None` if there were no calls.
pub fn calls(calls: Option<u64>, errors: Option<u64>) -> Option<String> {
    let calls = counted(calls.filter(|calls| *calls > 0)?, "call");
    Some(if let Some(errors @ 1..) = errors { format!("{calls}, {errors} failed") } else { calls })
}

/// As in `770 in, 380 out, 90 from cache`. `None` if no tokens were reported.
pub fn tokens(usage: &Usage) -> Option<String> {
    let cached = [(usage.cache_read, "from cache"), (usage.cache_write, "to cache")];
    let cached = cached.into_iter().filter(|(count, _)| *count != Some(0));
    let counts = [(usage.input, "in"), (usage.output, "out")].into_iter().chain(cached);
    let counts: Vec<_> =
        counts.filter_map(|(count, label)| Some(format!("{} {label}", count?))).collect();
    (!counts.is_empty()).then(|| counts.join(", "))
}

/// As in `1 error and 2 warnings`. `None` if there are neither.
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
