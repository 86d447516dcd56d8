//! The wording that the command and the documents use, so that a printer of your own can match them.
//!
//! The results are for people. A later release can word them differently.

use std::borrow::Cow;
use std::time::Duration;

use crate::model::{Bound, Cause, Outcome, Status, Usage};

/// How many characters are shown of a guest's line that is shortened.
const MAX_LINE: usize = 160;
/// JSON that is nested deeper is indented no further, so that its size stays linear.
const MAX_INDENTS: usize = 12;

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

/// Valid JSON with a line for each member. A `\n` in a string becomes a real line break.
pub fn indented(json: &str) -> String {
    let new_line = |out: &mut String, depth: usize| {
        out.push('\n');
        out.push_str(&"  ".repeat(depth.min(MAX_INDENTS)));
    };
    let (mut out, mut depth, mut is_in_string) = (String::new(), 0_usize, false);
    let mut characters = json.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' => {
                is_in_string = !is_in_string;
                out.push('"');
            }
            '\\' => match characters.next() {
                Some('n') => new_line(&mut out, depth + 1),
                escaped => out.extend(['\\'].into_iter().chain(escaped)),
            },
            _ if is_in_string => out.push(character),
            '{' | '[' => {
                out.push(character);
                if let Some(end) = characters.next_if(|next| matches!(next, '}' | ']')) {
                    out.push(end);
                } else {
                    depth += 1;
                    new_line(&mut out, depth);
                }
            }
            '}' | ']' => {
                depth = depth.saturating_sub(1);
                new_line(&mut out, depth);
                out.push(character);
            }
            ',' => {
                out.push(',');
                new_line(&mut out, depth);
            }
            ':' => out.push_str(": "),
            _ => out.extend((!character.is_whitespace()).then_some(character)),
        }
    }
    out
}

/// A number with its separators, as in `20,379`.
pub fn number(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", self::number(thousands), number % 1000),
    }
}

/// A count with its noun, as in `1 call` and `2 calls`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// An amount of US dollars, in which every guest reports its cost: `$0.0083`, or `$1,204.50`.
pub fn dollars(amount: f64) -> String {
    if amount < 1.0 {
        return format!("${amount:.4}");
    }
    let cents = (amount * 100.0).round() as u64;
    format!("${}.{:02}", number(cents / 100), cents % 100)
}

/// What went wrong, in plain words. `None` for a cause that adds nothing to the verdict.
pub fn cause(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::RateLimit => "too many requests",
        Cause::Auth => "key or login refused",
        Cause::Quota => "credit or plan used up",
        Cause::ContextLength => "conversation too long",
        Cause::Provider => "the provider failed",
        Cause::Refused => "work refused",
        Cause::Limit => "limit reached",
        Cause::Timeout => "took too long",
        Cause::Crash => "the process failed",
        Cause::CutOff => "the log stops early",
        Cause::Cancelled | Cause::Other => return None,
    })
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
    Some(if let Some(errors @ 1..) = errors {
        format!("{calls}, {} failed", number(errors))
    } else {
        calls
    })
}

/// A cost and where it comes from, for a run or for many.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost<'a> {
    /// What guests reported.
    pub reported: Option<f64>,
    /// The estimate of the rest.
    pub estimated: Option<f64>,
    /// The [edition](crate::stats::Prices::edition) of the prices that gave the estimate.
    pub prices: Option<&'a str>,
    /// Whether some tokens have neither a reported cost nor an estimate.
    pub has_unpriced: bool,
    /// Whether the count of tokens is exact, or in which direction it may be off.
    pub bound: Bound,
}

impl<'a> Cost<'a> {
    /// The cost of one run.
    pub fn of(outcome: &'a Outcome) -> Self {
        // An entry that release 0.1.0 stored has no `unpriced_models`, so tokens without any cost
        // count as unpriced too.
        let has_no_cost = outcome.usage.cost.or(outcome.estimated_cost).is_none();
        Self {
            reported: outcome.usage.cost,
            estimated: outcome.estimated_cost,
            prices: outcome.prices.as_deref(),
            has_unpriced: !outcome.unpriced_models.is_empty()
                || (has_no_cost && outcome.usage.tokens() > 0),
            bound: outcome.bound_on_tokens(),
        }
    }

    /// As in `$0.42`, `≥$0.42 + ?` or `?`. `None` if nothing was spent.
    pub fn amount(&self) -> Option<String> {
        let known = self.reported.unwrap_or(0.0) + self.estimated.unwrap_or(0.0);
        let unknown = if self.has_unpriced { " + ?" } else { "" };
        match known > 0.0 {
            true => Some(format!("{}{}{unknown}", self.bound.sign(), dollars(known))),
            false => self.has_unpriced.then(|| "?".into()),
        }
    }

    /// The note to print beside an amount that is wholly or partly an estimate.
    pub fn mark(&self) -> Option<String> {
        let estimated = self.estimated.filter(|estimated| *estimated > 0.0)?;
        let prices =
            self.prices.map(|edition| format!(" by the prices of {edition}")).unwrap_or_default();
        Some(match self.reported.filter(|reported| *reported > 0.0) {
            Some(_) => format!("{} of it estimated{prices}", dollars(estimated)),
            None => format!("estimated{prices}"),
        })
    }
}

/// As in `770 in, 380 out, 90 from cache`. `None` if no tokens were reported.
pub fn tokens(usage: &Usage) -> Option<String> {
    let cached = [(usage.cache_read, "from cache"), (usage.cache_write, "to cache")];
    let cached = cached.into_iter().filter(|(count, _)| *count != Some(0));
    let counts = [(usage.input, "in"), (usage.output, "out")].into_iter().chain(cached);
    let counts: Vec<_> =
        counts.filter_map(|(count, label)| Some(format!("{} {label}", number(count?)))).collect();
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
