//! Law 5: every token that a stream reports is in exactly one usage event.

use std::collections::HashMap;
use std::sync::LazyLock;

use guestwire_host::ActivityKind;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Followed, Log, tokens};
use crate::{for_each_format, for_some_formats, one_of};

/// The input and output tokens that the tables of outcomes give for each recording.
static REPORTED: LazyLock<HashMap<String, [u64; 2]>> = LazyLock::new(|| {
    let tables =
        guestwire_fixtures::recordings().filter(|file| file.path.ends_with("outcomes.tsv"));
    let mut reported = HashMap::new();
    for table in tables.map(|table| String::from_utf8(table.bytes).unwrap()) {
        let mut rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let input = rows.next().unwrap().iter().position(|name| name.starts_with("input")).unwrap();
        for row in rows {
            if let (Ok(tokens_in), Ok(tokens_out)) = (row[input].parse(), row[input + 1].parse()) {
                reported.insert(row[0].to_owned(), [tokens_in, tokens_out]);
            }
        }
    }
    reported
});

fn reported(log: &Log) -> Option<[u64; 2]> {
    // These sessions have the values of their streams.
    let is_in_table = !log.name.starts_with("pi-more/");
    let name = if is_in_table { log.name.clone() } else { log.name.replace(".session", "") };
    REPORTED.get(&name).copied()
}

fn in_events(followed: &Followed) -> [u64; 4] {
    tokens(followed.activities.iter().filter_map(|activity| match activity.kind {
        ActivityKind::Usage { usage, .. } => Some(usage),
        _ => None,
    }))
}

#[test]
fn the_events_of_joined_logs_have_the_tokens_that_each_reports() {
    let strategy = |mut logs: Vec<Log>| {
        logs.retain(|log| reported(log).is_some());
        (!logs.is_empty()).then(|| Just(logs).prop_shuffle())
    };
    let tested = for_some_formats(2, strategy, |logs| {
        let guests = logs.iter().enumerate().map(|(n, log)| log.of_guest(n));
        let joined = guests.reduce(|first, second| first.joined(&second)).unwrap();
        let total =
            |kind: usize| logs.iter().filter_map(reported).map(|sums| sums[kind]).sum::<u64>();
        prop_assert_eq!(&in_events(&joined.follow(None))[..2], [total(0), total(1)]);
        Ok(())
    });
    assert!(tested.len() >= 8, "only {tested:?} were tested");
}

#[test]
fn the_entries_of_a_log_add_up_to_its_events_wherever_it_is_cut() {
    let strategy = |logs: Vec<Log>| Some((one_of(logs.clone())?, any::<Index>(), one_of(logs)?));
    for_each_format(16, strategy, |(first, killed, second)| {
        let followed = first.cut_after_record(killed).joined(&second).follow(None);
        prop_assert_eq!(tokens(followed.runs.iter().map(|run| run.usage)), in_events(&followed));
        Ok(())
    });
}
