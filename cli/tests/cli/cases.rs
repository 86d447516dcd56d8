//! The summaries that `fixtures/logs/cases.jsonl` and the tables of outcomes demand.

use serde_json::Value;

use crate::support::run;
use crate::{json_lines, path, read};

/// Runs `test` on each case, whatever the others do, and names those that fail.
fn each<T>(cases: impl IntoIterator<Item = (String, T)>, test: fn(&str, &T)) {
    let (mut count, mut failed) = (0, Vec::new());
    for (name, case) in cases {
        count += 1;
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&name, &case))).is_err() {
            failed.push(name);
        }
    }
    assert!(count > 0 && failed.is_empty(), "of {count} cases, these failed: {failed:?}");
}

/// A list is a choice, and `true` is a list that is not empty.
fn fits(entry: &Value, expected: &Value) -> bool {
    expected.as_object().unwrap().iter().all(|(key, expected)| match expected {
        Value::Array(choices) if !choices.is_empty() => choices.contains(&entry[key]),
        Value::Bool(true) => entry[key].as_array().is_some_and(|list| !list.is_empty()),
        _ => entry[key] == *expected,
    })
}

#[track_caller]
fn assert_total(entries: &[Value], pointer: &str, expected: f64) {
    let total: f64 = entries.iter().filter_map(|entry| entry.pointer(pointer)?.as_f64()).sum();
    assert!((total - expected).abs() < 1e-9, "{pointer} is {total}, not {expected}");
}

fn summarize_case(name: &str, case: &Value) {
    let list = |key| case.get(key).map(|list: &Value| list.as_array().unwrap());
    let file = path(&format!("../logs/{name}"));
    let mut args = vec!["summary", "--json", &file];
    args.extend(list("args").into_iter().flatten().map(|arg| arg.as_str().unwrap()));
    let summary = run(&args, "");
    let entries = json_lines(&summary.stdout);
    if let Some(runs) = list("runs") {
        assert_eq!(entries.len(), runs.len(), "{summary:?}");
        assert!(entries.iter().zip(runs).all(|(entry, run)| fits(entry, run)), "{summary:?}");
    }
    if let Some(runs) = list("any_order") {
        let mut left = entries.clone();
        for run in runs {
            left.remove(left.iter().position(|entry| fits(entry, run)).expect(&summary.stdout));
        }
        assert!(left.is_empty(), "{summary:?}");
    }
    for (key, total) in case["total"].as_object().into_iter().flatten() {
        assert_total(&entries, &format!("/usage/{key}"), total.as_f64().unwrap());
    }
    if let Some(code) = case["exit"].as_i64() {
        assert_eq!(summary.code.map(i64::from), Some(code), "{summary:?}");
    }
}

#[test]
fn every_case_about_runs_holds() {
    let cases =
        json_lines(str::from_utf8(guestwire_fixtures::log("cases.jsonl").unwrap()).unwrap());
    let cases = cases.into_iter().filter(|case| case["topic"] == "runs");
    each(cases.map(|case| (case["file"].as_str().unwrap().into(), case)), summarize_case);
}

/// A row of a table of outcomes, with the place in an entry of each of its totals.
struct Row {
    cells: Vec<String>,
    totals: &'static [&'static str],
}

fn rows(table: &str, totals: &'static [&'static str]) -> Vec<(String, Row)> {
    let row = |line: &str| Row { cells: line.split('\t').map(Into::into).collect(), totals };
    read(table).lines().skip(1).map(row).map(|row| (row.cells[0].clone(), row)).collect()
}

fn summarize_row(name: &str, Row { cells, totals }: &Row) {
    let flags = cells[2].split(' ').filter(|flag| *flag != "-");
    let flags: Vec<_> =
        flags.map(|flag| if flag.contains('/') { path(flag) } else { flag.into() }).collect();
    let mut args = vec!["summary", "--json", "--format", &cells[1]];
    args.extend(flags.iter().map(String::as_str));
    let entries =
        json_lines(&run(&args, guestwire_fixtures::recording(name).unwrap().bytes).stdout);
    let statuses: Vec<_> = entries.iter().map(|entry| entry["status"].as_str().unwrap()).collect();
    assert_eq!(statuses.join(","), cells[3]);
    for (pointer, total) in totals.iter().zip(&cells[4..]).filter(|(_, total)| *total != "-") {
        assert_total(&entries, pointer, total.parse().unwrap());
    }
}

const PI_TOTALS: &[&str] = &[
    "/tool_calls",
    "/tool_errors",
    "/usage/input",
    "/usage/output",
    "/usage/cache_read",
    "/usage/cache_write",
    "/usage/cost",
];

#[test]
fn every_recording_has_the_outcome_in_its_row() {
    each(rows("outcomes.tsv", &["/tool_calls", "/usage/input", "/usage/output"]), summarize_row);
}

#[test]
fn every_further_pi_stream_has_the_outcome_in_its_row() {
    each(rows("pi-more/outcomes.tsv", PI_TOTALS), summarize_row);
}

#[test]
fn a_saved_pi_session_has_the_outcome_of_its_stream() {
    let sessions = rows("pi-more/outcomes.tsv", PI_TOTALS).into_iter().map(|(name, mut row)| {
        row.cells[1] = "pi-session".into();
        (name.replace(".jsonl", ".session.jsonl"), row)
    });
    each(sessions, summarize_row);
}
