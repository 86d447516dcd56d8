//! Law 2: where records name their run, any interleaving gives each run the outcome that it has alone.

use guestwire_protocol::Format;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::log::{Log, RUN_KEYS, json_of};
use crate::{for_some_formats, one_of};

/// The records that name their run.
fn named_records(log: &Log) -> Vec<Vec<u8>> {
    let names_run = |record: serde_json::Value| RUN_KEYS.iter().any(|key| record[key].is_string());
    let records = log.items().filter(|item| json_of(item).is_some_and(names_run));
    // An array's element becomes a line.
    let as_line = |bytes: &[u8]| match bytes.ends_with(b"\n") {
        true => bytes.to_vec(),
        false => [bytes.strip_suffix(b",").unwrap_or(bytes), b"\n"].concat(),
    };
    records.map(|item| as_line(&item.bytes)).collect()
}

/// Whether most of the log is left when only those are.
fn names_its_runs(log: &Log) -> bool {
    let records = log.records().count();
    // In a chat, agentctl's own records name the stored session, and the adapter's do not.
    2 * named_records(log).len() > records && !log.name.contains("host-")
}

/// All that must not depend on what other guests write, in no order.
fn outcomes(log: &Log) -> Vec<String> {
    let runs = log.follow(None).runs.into_iter().map(|run| {
        format!("{:?}", (&run.id, run.status, run.cause, run.tool_calls, run.usage, &run.text))
    });
    let mut runs: Vec<_> = runs.collect();
    runs.sort();
    runs
}

#[test]
fn interleaved_runs_have_the_outcomes_that_they_have_alone() {
    let strategy = |logs: Vec<Log>| {
        let log = one_of(logs.into_iter().filter(names_its_runs))?;
        Some((vec(log, 2..=3), vec((0..3_usize, 1..6_usize), 0..60)))
    };
    let tested = for_some_formats(24, strategy, |(logs, turns)| {
        let guests = logs.iter().zip(["a", "b", "c"]).map(|(log, guest)| log.of_guest(guest));
        let mut guests: Vec<_> = guests.map(|log| named_records(&log).into_iter()).collect();
        let alone =
            guests.iter().map(|records| logs[0].with_bytes("", records.as_slice().concat()));
        let mut expected: Vec<_> = alone.flat_map(|log| outcomes(&log)).collect();
        expected.sort();

        let mut bytes = Vec::new();
        for (guest, records) in turns {
            bytes.extend(guests[guest % logs.len()].by_ref().take(records).flatten());
        }
        bytes.extend(guests.into_iter().flatten().flatten());
        prop_assert_eq!(outcomes(&logs[0].with_bytes("interleaved", bytes)), expected);
        Ok(())
    });
    use Format::*;
    let keyed = [Compose, ComposeEvents, Agentctl, AgentskitSteps, AgentskitFlow, Claude, Opencode];
    assert!(keyed.iter().all(|format| tested.contains(format)), "only {tested:?} were tested");
}
