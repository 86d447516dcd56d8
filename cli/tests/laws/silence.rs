//! Law 6: whatever makes a verdict or a total doubtful is among the errors or warnings.

use guestwire_host::Outcome;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::Log;
use crate::{for_each_format, one_of};

#[derive(Debug, Clone, Copy)]
pub enum Damage {
    /// A record loses its second half.
    Tear,
    /// Text without a newline comes ahead of a record.
    Glue,
    /// A record's counts are no numbers.
    GarbleNumbers,
    /// A reply stops for a reason that nobody knows.
    NewStopReason,
}

impl Damage {
    pub fn any() -> impl Strategy<Value = Self> {
        prop::sample::select(
            &[Self::Tear, Self::Glue, Self::GarbleNumbers, Self::NewStopReason][..],
        )
    }

    fn apply_to(self, record: &str) -> String {
        let replace = |keys: &[&str], after: &str, with: &str| {
            keys.iter().fold(record.to_owned(), |record, key| {
                record.replace(&format!("\"{key}\":{after}"), &format!("\"{key}\":{with}"))
            })
        };
        let line = record.trim_end();
        match self {
            Self::Tear => format!(
                "{}{}",
                &line[..line.floor_char_boundary(line.len() / 2 + 4)],
                &record[line.len()..]
            ),
            Self::Glue if record.starts_with('{') => format!("Loading {record}"),
            Self::Glue => record.to_owned(),
            Self::GarbleNumbers => replace(
                &["output", "output_tokens", "outputTokens", "tokensOut"],
                "",
                "\"many\",\"was\":",
            ),
            Self::NewStopReason => {
                replace(&["stopReason", "stop_reason", "reason"], "\"", "\"new_")
            }
        }
    }

    /// The log with one of its records damaged, or as it is if this damage fits none.
    pub fn apply(self, log: &Log, record: Index) -> Log {
        let damaged = log.records().filter_map(|item| {
            let text = str::from_utf8(&item.bytes).ok()?;
            let damaged = Some(self.apply_to(text)).filter(|damaged| damaged != text)?;
            Some((item, damaged))
        });
        let damaged: Vec<_> = damaged.collect();
        if damaged.is_empty() {
            return log.clone();
        }
        let (item, text) = record.get(&damaged);
        let (start, end) = (item.offset as usize, (item.offset + item.length) as usize);
        let bytes = [&log.bytes[..start], text.as_bytes(), &log.bytes[end..]].concat();
        log.with_bytes(format_args!("{self:?} on line {}", item.line), bytes)
    }
}

fn notes(runs: &[std::sync::Arc<Outcome>]) -> Vec<&str> {
    let notes = runs.iter().flat_map(|run| run.errors.iter().chain(&run.warnings));
    notes.map(|note| note.message.as_str()).collect()
}

#[test]
fn damage_that_changes_a_verdict_or_a_total_is_named() {
    let strategy = |logs: Vec<Log>| Some((one_of(logs)?, Damage::any(), any::<Index>()));
    for_each_format(48, strategy, |(log, damage, record)| {
        let log_damaged = damage.apply(&log, record);
        let (whole, damaged) = (log.follow(None).runs, log_damaged.follow(None).runs);
        let figures = |run: &std::sync::Arc<Outcome>| (run.status, run.tool_calls, run.usage);
        if !whole.iter().map(figures).eq(damaged.iter().map(figures)) {
            let known = notes(&whole);
            let is_named = notes(&damaged).iter().any(|note| !known.contains(note));
            let is_in_verdict = damaged.iter().any(|run| {
                !run.is_success() && whole.iter().all(|before| before.reason != run.reason)
            });
            prop_assert!(is_named || is_in_verdict, "{:?}", log_damaged);
        }
        Ok(())
    });
}

#[test]
fn a_crash_after_a_good_ending_is_named() {
    let strategy = |logs: Vec<Log>| Some((one_of(logs)?, 1..=255));
    for_each_format(16, strategy, |(log, code)| {
        let runs = log.follow(Some(code)).runs;
        let last = &runs[runs.len() - 1..];
        let names_exit = notes(last).iter().any(|note| note.contains(&format!("code {code}")));
        prop_assert!(!last[0].is_success() || names_exit);
        Ok(())
    });
}

#[cfg(unix)]
#[test]
fn people_see_a_doubt_wherever_they_see_the_verdict() {
    let strategy = |logs: Vec<Log>| Some((one_of(logs)?, Damage::any(), any::<Index>(), 0..2));
    for_each_format(2, strategy, |(log, damage, record, code)| {
        let log = damage.apply(&log, record);
        let runs = log.follow(Some(code)).runs;
        let firsts =
            runs.iter().flat_map(|run| [run.errors.first(), run.warnings.first()]).flatten();
        let starts: Vec<String> = firsts
            .map(|note| {
                note.message.chars().take_while(|c| (' '..='~').contains(c)).take(40).collect()
            })
            .collect();
        for command in ["summary", "view"] {
            let args = [command, "--format", log.format.name(), "--exit-code", &code.to_string()];
            let shown = crate::support::run(&args, &log.bytes).stdout;
            for start in &starts {
                prop_assert!(
                    shown.contains(start.trim()),
                    "`{}` of {:?} lacks: {}",
                    command,
                    log,
                    start
                );
            }
        }
        Ok(())
    });
}
