//! Codex: every recording's row, and each way in which its records mislead.

mod rollout;
mod stdout;

use std::time::Duration;

use guestwire_host::protocol::{Format, Json};
use guestwire_host::{
    Activity, ActivityKind, Cause, Outcome, Status, StepKind, StepStatus, Tracker, Usage,
};

use crate::{activities, outcomes, recording, track};

/// The recording `codex/NAME.jsonl`.
fn log(name: &str) -> String {
    String::from_utf8(recording(&format!("codex/{name}.jsonl"))).unwrap()
}

/// These records as lines, in which `'` stands for `"`.
fn lines(records: &[&str]) -> String {
    records.iter().map(|record| record.replace('\'', "\"") + "\n").collect()
}

/// `log` without the lines that have `needle`.
#[track_caller]
fn without(log: &str, needle: &str) -> String {
    assert!(log.contains(needle));
    log.split_inclusive('\n').filter(|line| !line.contains(needle)).collect()
}

/// The lines of `log` ahead of the last one that has `needle`.
fn cut_before(log: &str, needle: &str) -> String {
    log[..=log[..log.rfind(needle).unwrap()].rfind('\n').unwrap()].to_owned()
}

fn read(log: &str) -> Vec<Activity> {
    activities(if log.contains("\"payload\"") { Format::CodexSession } else { Format::Codex }, log)
}

fn runs(log: &str) -> Vec<Outcome> {
    outcomes(&read(log)).into_iter().cloned().collect()
}

#[track_caller]
fn only_run(log: &str) -> Outcome {
    let [run] = runs(log).try_into().unwrap();
    run
}

fn statuses(log: &str) -> Vec<Status> {
    runs(log).iter().map(|run| run.status).collect()
}

fn inputs(log: &str) -> Vec<Option<u64>> {
    runs(log).iter().map(|run| run.usage.input).collect()
}

fn pick<T>(log: &str, choose: impl Fn(ActivityKind) -> Option<T>) -> Vec<T> {
    read(log).into_iter().filter_map(|activity| choose(activity.kind)).collect()
}

fn texts(log: &str) -> Vec<String> {
    pick(log, |kind| if let ActivityKind::Text { text, .. } = kind { Some(text) } else { None })
}

/// All but its model calls.
fn steps(log: &str) -> Vec<(StepKind, StepStatus)> {
    pick(log, |kind| match kind {
        ActivityKind::StepEnd { kind, status, .. } if kind != StepKind::ModelCall => {
            Some((kind, status))
        }
        _ => None,
    })
}

#[track_caller]
fn assert_warns(run: &Outcome, words: &str) {
    assert!(run.warnings.iter().any(|note| note.message.contains(words)), "{:?}", run.warnings);
}

#[test]
fn every_row_of_the_table_holds() {
    let table = String::from_utf8(recording("codex/outcomes.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 100);
    for row in rows {
        let activities =
            activities(row[1].parse().unwrap(), recording(row[0].trim_end_matches(".gz")));
        let runs = outcomes(&activities);
        let (mut usage, mut in_events) = (Usage::default(), Usage::default());
        for activity in &activities {
            match &activity.kind {
                ActivityKind::RunEnd(run) => usage += run.usage,
                ActivityKind::Usage { usage, .. } => in_events += *usage,
                _ => {}
            }
        }
        let statuses: Vec<_> = runs.iter().map(|run| run.status.to_string()).collect();
        let counts = [
            runs.iter().map(|run| run.tool_calls).sum(),
            runs.iter().map(|run| run.tool_errors).sum(),
            usage.input,
            usage.output,
            usage.cache_read,
            usage.cache_write,
        ];
        assert_eq!(statuses.join(","), row[3], "{}", row[0]);
        let expected: Vec<_> = row[4..10].iter().map(|count| count.parse().ok()).collect();
        assert_eq!(counts[..], expected, "{}", row[0]);
        assert_eq!(in_events, usage, "{}", row[0]);
    }
}

#[test]
fn a_failure_has_one_cause_on_stdout_and_in_the_rollout() {
    for (name, cause) in [
        ("error-401", Cause::Auth),
        ("no-key", Cause::Auth),
        ("usage-limit", Cause::Quota),
        ("overflow", Cause::ContextLength),
        ("length", Cause::Limit),
    ] {
        for file in [format!("{name}-0.177.3"), format!("{name}-0.177.3.session")] {
            assert_eq!(only_run(&log(&file)).cause, Some(cause), "{file}");
        }
    }
}

#[test]
fn each_task_of_a_sub_agent_is_a_step_and_its_tokens_are_warned_of() {
    for name in ["subagent-0.177.3", "subagent-0.177.3.session"] {
        let steps = steps(&log(name));
        let [(StepKind::Agent, StepStatus::Succeeded), (StepKind::Agent, StepStatus::Failed(why))] =
            &steps[..]
        else {
            panic!("{name}: {steps:?}")
        };
        assert!(why.contains("Bad request from the helper"), "{why}");
        assert_warns(&only_run(&log(name)), "own rollout file");
    }
}
