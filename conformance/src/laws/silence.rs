//! [`Law::NoSilence`].

use guestwire_host::{Exit, Outcome};

use super::log::Log;
use super::report::Law;
use super::trial::Trial;

/// The keys, or their ends, under which formats count a model's output.
const OUTPUT_KEYS: [&str; 5] =
    ["\"output", "output_tokens", "outputTokens", "tokensOut", "tokens_out"];
/// The keys under which formats say why something stopped.
const REASON_KEYS: [&str; 3] = ["\"stopReason", "\"stop_reason", "\"reason"];

#[derive(Debug, Clone, Copy)]
enum Damage {
    /// A record loses its second half.
    Torn,
    /// Text without a newline comes ahead of a record.
    Glued,
    /// A record's count of tokens is no number.
    Garbled,
    /// Something stops for a reason that nobody knows.
    NewReason,
}

impl Damage {
    const ALL: [Self; 4] = [Self::Torn, Self::Glued, Self::Garbled, Self::NewReason];

    fn apply(self, record: &str) -> String {
        let replace = |keys: &[&str], old: &str, new: &str| {
            keys.iter().fold(record.to_owned(), |record, key| {
                record.replace(&format!("{key}\":{old}"), &format!("{key}\":{new}"))
            })
        };
        let line = record.trim_end();
        match self {
            Self::Torn => {
                [&line[..line.floor_char_boundary(line.len() / 2 + 4)], &record[line.len()..]]
                    .concat()
            }
            Self::Glued if record.starts_with('{') => format!("Loading {record}"),
            Self::Glued => record.to_owned(),
            Self::Garbled => replace(&OUTPUT_KEYS, "", "\"many\",\"was\":"),
            Self::NewReason => replace(&REASON_KEYS, "\"", "\"new_"),
        }
    }
}

pub fn check(trial: &mut Trial<'_>) {
    for damage in Damage::ALL.into_iter().cycle().take(trial.effort().max(48)) {
        let log = trial.any_log();
        if let Some(damaged) = damage_a_record(trial, &log, damage) {
            let problem = goes_unnoticed(&log, &damaged)
                .then(|| "a verdict or a total changes without a word".into());
            trial.judge(Law::NoSilence, &damaged, problem);
        }
    }
    for _ in 0..trial.effort().min(16) {
        let (log, code) = (trial.any_log(), trial.rng.i32(1..=255));
        let last = log.follow(Some(Exit::Code(code))).runs.pop();
        let is_silent = last.is_some_and(|run| {
            run.is_success() && !notes(&run).any(|note| note.contains(&format!("code {code}")))
        });
        let problem =
            is_silent.then(|| format!("it succeeds without a word of the exit code {code}"));
        trial.judge(Law::NoSilence, &log, problem);
    }
}

/// `None` if this damage fits no record.
fn damage_a_record(trial: &mut Trial<'_>, log: &Log, damage: Damage) -> Option<Log> {
    let candidates = log.records().filter_map(|item| {
        let text = str::from_utf8(&item.bytes).ok()?;
        let damaged = Some(damage.apply(text)).filter(|damaged| damaged != text)?;
        Some((item, damaged))
    });
    let (item, damaged) = trial.rng.choice(candidates.collect::<Vec<_>>())?;
    let (start, end) = (item.offset as usize, (item.offset + item.length) as usize);
    let bytes = [&log.bytes[..start], damaged.as_bytes(), &log.bytes[end..]].concat();
    Some(log.changed(format_args!("{damage:?} on line {}", item.line), &bytes))
}

fn goes_unnoticed(whole: &Log, damaged: &Log) -> bool {
    let (whole, damaged) = (whole.follow(None), damaged.follow(None));
    let known: Vec<_> = whole.runs.iter().flat_map(|run| notes(run)).collect();
    let has_new_note =
        damaged.runs.iter().flat_map(|run| notes(run)).any(|note| !known.contains(&note));
    let has_new_reason = damaged.runs.iter().any(|run| {
        !run.is_success() && whole.runs.iter().all(|before| before.reason != run.reason)
    });
    whole.figures() != damaged.figures() && !has_new_note && !has_new_reason
}

fn notes(run: &Outcome) -> impl Iterator<Item = &str> {
    run.errors.iter().chain(&run.warnings).map(|note| note.message.as_str())
}
