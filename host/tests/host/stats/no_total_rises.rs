//! The law of totals: copies, cut copies, repeated lines and the order of logs raise none of them.

use guestwire_host::protocol::Format;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

/// The formats whose every log names its session, and so can be known for a copy.
const FORMATS: [&str; 8] = [
    "claude",
    "claude-session",
    "codex",
    "codex-session",
    "gemini",
    "opencode",
    "pi",
    "pi-session",
];

struct Log {
    name: String,
    format: Format,
    text: String,
}

fn logs() -> Vec<Log> {
    let log = |recording: guestwire_fixtures::Recording| {
        let format =
            recording.format.filter(|format| FORMATS.contains(&&**format))?.parse().ok()?;
        let text = String::from_utf8(recording.bytes).ok().filter(|text| text.len() < 60_000)?;
        let activities = follow(Follower::new(format), text.as_bytes());
        let runs = outcomes(&activities);
        let is_known = !runs.is_empty() && runs.iter().all(|run| run.id.is_some());
        is_known.then_some(Log { name: recording.path, format, text })
    };
    guestwire_fixtures::recordings().filter_map(log).collect()
}

fn totals<'a>(logs: impl Iterator<Item = (Format, &'a str)>) -> [u64; 7] {
    let (query, mut stats) = (Query::default(), Stats::default());
    for (index, (format, text)) in logs.enumerate() {
        stats.merge(tally(
            &query,
            &index.to_string(),
            &follow(Follower::new(format), text.as_bytes()),
        ));
    }
    let Group { runs, tool_calls, tool_errors, usage, .. } = stats.into_report().total;
    let Usage { input, output, cache_read, cache_write, .. } = usage;
    [Some(runs), tool_calls, tool_errors, input, output, cache_read, cache_write]
        .map(Option::unwrap_or_default)
}

/// The first `kept` lines of `text`.
fn start_of(text: &str, kept: usize) -> String {
    text.split_inclusive('\n').take(kept).collect()
}

/// Whether a copy that is cut off here has come as far as its session's id.
fn names_session(log: &Log, text: &str) -> bool {
    outcomes(&follow(Follower::new(log.format), text.as_bytes())).iter().all(|run| run.id.is_some())
}

#[test]
fn a_copy_of_any_recording_that_is_cut_anywhere_changes_no_total() {
    let mut wrong = Vec::new();
    for log in logs() {
        let alone = totals([(log.format, &*log.text)].into_iter());
        let lines = log.text.lines().count();
        for kept in (1..lines).step_by(lines / 5 + 1).chain([lines - 1, lines]) {
            let copy = start_of(&log.text, kept);
            let both = totals([(log.format, &*copy), (log.format, &*log.text)].into_iter());
            if both != alone && names_session(&log, &copy) {
                wrong.push(format!("{} after {kept} lines: {both:?}, not {alone:?}", log.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_total_rises_when_logs_are_copied_cut_repeated_and_reordered() {
    let logs = logs();
    let config = Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(26),
        failure_persistence: None,
        ..Config::default()
    };
    // Neighbours in the list are often a stream and its saved session, or the runs of one session.
    let changes = prop::collection::vec(any::<(Index, Index, bool)>(), 1..6);
    let result = TestRunner::new(config).run(&(any::<Index>(), changes), |(first, changes)| {
        let set = &logs[first.index(logs.len() - 3)..][..4];
        let before = totals(set.iter().map(|log| (log.format, &*log.text)));
        let mut changed: Vec<_> = set.iter().map(|log| (log.format, log.text.clone())).collect();
        for (which, place, is_repeat) in changes {
            let log = which.get(set);
            let lines: Vec<_> = log.text.split_inclusive('\n').collect();
            let at = place.index(lines.len());
            let copy = match is_repeat && lines[at].ends_with('\n') {
                true => [&lines[..=at], &lines[at..]].concat().concat(),
                false => start_of(&log.text, at + 1),
            };
            if names_session(log, &copy) {
                changed.insert(place.index(changed.len()), (log.format, copy));
            }
        }
        changed.reverse();
        let after = totals(changed.iter().map(|(format, text)| (*format, &**text)));
        let names: Vec<_> = set.iter().map(|log| &log.name).collect();
        prop_assert!(
            after.iter().zip(before).all(|(after, before)| *after <= before),
            "{after:?} > {before:?}: {names:?}"
        );
        Ok(())
    });
    result.unwrap();
}
