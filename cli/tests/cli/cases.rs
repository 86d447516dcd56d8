//! What the tables of cases in `fixtures/logs/`, and the tables of outcomes, demand.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Printed, run, run_in};
use crate::{case, json_lines, path, read};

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

/// An object is a subset, a list is a choice, and `true` is a list that is not empty.
fn fits(value: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(members) => members.iter().all(|(key, member)| fits(&value[key], member)),
        Value::Array(choices) if !choices.is_empty() => choices.contains(value),
        Value::Bool(true) if value.is_array() => value[0] != Value::Null,
        Value::Number(number) if number.is_f64() => {
            value.as_f64().is_some_and(|value| (value - number.as_f64().unwrap()).abs() < 1e-9)
        }
        _ => value == expected,
    }
}

fn all_fit(values: &[Value], expected: &[Value]) -> bool {
    values.len() == expected.len() && values.iter().zip(expected).all(|(a, b)| fits(a, b))
}

#[track_caller]
fn assert_total(entries: &[Value], pointer: &str, expected: f64) {
    let total: f64 = entries.iter().filter_map(|entry| entry.pointer(pointer)?.as_f64()).sum();
    assert!((total - expected).abs() < 1e-9, "{pointer} is {total}, not {expected}");
}

/// A line of a `cases.jsonl`. `fixtures/logs/README.md` describes its keys.
struct Case {
    folder: PathBuf,
    keys: Value,
}

impl Case {
    fn strings<'a>(&'a self, pointer: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let list = self.keys.pointer(pointer).and_then(Value::as_array);
        list.into_iter().flatten().map(|text| text.as_str().unwrap())
    }

    fn files(&self) -> Vec<&str> {
        self.keys["file"].as_str().into_iter().chain(self.strings("/files")).collect()
    }

    fn run(&self, args: &[&str]) -> Printed {
        run_in(&self.folder, &[args, &self.files()].concat())
    }

    fn check(&self) {
        let args: Vec<_> = self.strings("/args").collect();
        let stats = self.keys.get("stats").map(std::slice::from_ref);
        if let Some(groups) = stats.or(self.keys["groups"].as_array().map(Vec::as_slice)) {
            let stats = self.run(&[&["stats", "--json"], &args[..]].concat());
            assert!(all_fit(&json_lines(&stats.stdout), groups), "{stats:?}");
            self.check_summary(&[]);
        } else {
            self.check_summary(&args);
        }
        if self.keys["check_clean"] == true {
            assert_eq!(self.run(&["check", "--json"]).quiet_success(), "");
        }
        for command in ["view", "events"].into_iter().filter(|key| self.keys.get(key).is_some()) {
            let text = self.run(&[command]).stdout;
            for part in self.strings(&format!("/{command}/present")) {
                assert!(text.contains(part), "{part:?} is not in {text}");
            }
            for part in self.strings(&format!("/{command}/absent")) {
                assert!(!text.contains(part), "{part:?} is in {text}");
            }
        }
    }

    fn check_summary(&self, args: &[&str]) {
        let summary = self.run(&[&["summary", "--json"], args].concat());
        let (entries, keys) = (json_lines(&summary.stdout), &self.keys);
        if let Some(runs) = keys["runs"].as_array() {
            assert!(all_fit(&entries, runs), "{summary:?}");
        }
        if let Some(runs) = keys["any_order"].as_array() {
            let mut left = entries.clone();
            for run in runs {
                left.remove(left.iter().position(|entry| fits(entry, run)).expect(&summary.stdout));
            }
            assert!(left.is_empty(), "{summary:?}");
        }
        for (key, total) in keys["total"].as_object().into_iter().flatten() {
            assert_total(&entries, &format!("/usage/{key}"), total.as_f64().unwrap());
        }
        if let Some(text) = keys["absent"].as_str() {
            assert!(!summary.stdout.contains(text), "{summary:?}");
        }
        if let Some(text) = keys["mentions"].as_str() {
            assert!(summary.stdout.contains(text) || summary.stderr.contains(text), "{summary:?}");
        }
        if keys["warned"] == true {
            let is_warned = |entry: &Value| entry["warnings"][0].is_object();
            assert!(entries.iter().any(is_warned), "{summary:?}");
        }
        if let Some(code) = keys.get("exit") {
            assert!(fits(&summary.code.into(), code), "{summary:?}");
        }
    }
}

#[test]
fn every_case_holds() {
    let root = PathBuf::from(case(""));
    let below = std::fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().path());
    let mut cases = Vec::new();
    for folder in below.filter(|folder| folder.join("cases.jsonl").exists()).chain([root]) {
        let table = std::fs::read_to_string(folder.join("cases.jsonl")).unwrap();
        for keys in json_lines(&table) {
            let case = Case { folder: folder.clone(), keys };
            cases.push((case.files().join(" "), case));
        }
    }
    each(cases, |_, case| case.check());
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

#[test]
fn a_codex_rollout_without_an_envelope_is_named_as_the_cause() {
    let output = run(&["summary", &case("codex/before-september-2025.jsonl")], b"");
    assert!(output.stderr.contains("Codex rollout from before September 2025"));
}
