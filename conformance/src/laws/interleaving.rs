//! [`Law::Interleaving`].

use guestwire_protocol::WireForm;

use super::log::Log;
use super::report::Law;
use super::trial::{Trial, mismatch};

pub fn check(trial: &mut Trial<'_>) {
    let is_mostly_named = |log: &&Log| 2 * named_records(log).len() > log.records().count();
    let logs: Vec<_> = trial.logs.iter().filter(is_mostly_named).cloned().collect();
    for _ in 0..trial.effort() / 2 {
        let chosen = (0..trial.rng.usize(2..=3)).filter_map(|_| trial.rng.choice(&logs));
        let guests: Vec<_> =
            chosen.zip(["a", "b", "c"]).map(|(log, name)| log.of_guest(name)).collect();
        let [first, others @ ..] = &guests[..] else { return };
        let mut waiting: Vec<_> = guests.iter().map(|log| named_records(log).into_iter()).collect();
        let alone =
            waiting.iter().map(|records| first.changed("alone", &records.as_slice().concat()));
        let expected = outcomes(alone);

        let mut bytes = Vec::new();
        while waiting.iter().any(|records| records.len() > 0) {
            let records = &mut waiting[trial.rng.usize(..guests.len())];
            bytes.extend(records.take(trial.rng.usize(1..6)).flatten());
        }
        let names: Vec<_> = others.iter().map(|log| log.name.as_str()).collect();
        let mixed = first.changed(format_args!("interleaved with {}", names.join(" and ")), &bytes);
        let problem = mismatch("the outcomes are", &outcomes([mixed.clone()]), &expected);
        trial.judge(Law::Interleaving, &mixed, problem);
    }
}

/// The records that hold a run's name at their top level, whether or not the dialect looks there.
fn named_records(log: &Log) -> Vec<Vec<u8>> {
    let names = log.run_names();
    let is_name = |value: guestwire_protocol::Json| {
        value.to_text().is_some_and(|text| names.contains(text.as_str()))
    };
    let named = log.records().filter(|item| {
        item.record()
            .is_some_and(|record| record.to_json().members().any(|(_, value)| is_name(value)))
    });
    // An array's element becomes a line.
    let as_line = |bytes: &[u8]| match bytes.ends_with(b"\n") {
        true => bytes.to_vec(),
        false => [bytes.strip_suffix(b",").unwrap_or(bytes), b"\n"].concat(),
    };
    named.map(|item| as_line(&item.bytes)).collect()
}

/// The parts of each outcome that must not depend on what other guests write, sorted so that the
/// runs' order does not matter.
fn outcomes(logs: impl IntoIterator<Item = Log>) -> Vec<String> {
    let runs = logs.into_iter().flat_map(|log| log.follow(None).runs).map(|run| {
        format!("{:?}", (&run.id, run.status, run.cause, run.tool_calls, run.usage, &run.text))
    });
    let mut runs: Vec<_> = runs.collect();
    runs.sort();
    runs
}
