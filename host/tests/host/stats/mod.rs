//! Totals over many logs. True values are from the recordings' `outcomes.tsv`.

mod budgets;
mod copies;
mod cost;
mod groups;
mod no_total_rises;

use std::time::{Duration, SystemTime};

use guestwire_host::stats::{By, Group, Prices, Query, Report, Stats, Tally};
use guestwire_host::{
    Activity, ActivityKind, Bound, Follower, Outcome, Pipe, RunId, Status, Usage, WarningCode,
};

use crate::outcome_table::take_activities;
use crate::{outcomes, recording};

const PRICES: &str = r#"{
    "claude-sonnet-4-6": {"input_cost_per_token": 1, "output_cost_per_token": 1},
    "gemini-2.5-pro": {"input_cost_per_token": 1, "output_cost_per_token": 1, "input_cost_per_token_above_1k_tokens": 9},
    "m": {"input_cost_per_token": 1, "output_cost_per_token": 10, "cache_read_input_token_cost": 0.5,
          "input_cost_per_token_above_1k_tokens": 2, "input_cost_per_token_batches": 99},
    "reseller/m": {"input_cost_per_token": 3},
    "painter": {"output_cost_per_image": 0.04}
}"#;

fn log(name: &str) -> String {
    String::from_utf8(recording(&format!("{name}.jsonl"))).unwrap()
}

pub fn follow(mut follower: Follower, log: &[u8]) -> Vec<Activity> {
    follower.feed(Pipe::Stdout, log).unwrap();
    follower.finish(None).unwrap();
    take_activities(&mut follower)
}

pub fn tally(query: &Query, file: &str, activities: &[Activity]) -> Stats {
    let mut tally = Tally::new(query, file);
    for activity in activities {
        tally.add(activity);
    }
    tally.finish()
}

/// The logs are named `0`, `1` and so on. It checks that their order changes nothing.
#[track_caller]
fn report(query: &Query, logs: &[String]) -> Report {
    let tally = |(index, log): (usize, &String)| {
        tally(query, &index.to_string(), &follow(Follower::detecting(), log.as_bytes()))
    };
    let mut tallies: Vec<_> = logs.iter().enumerate().map(tally).collect();
    let merge = |tallies: &[Stats]| {
        let mut stats = Stats::default();
        for tally in tallies {
            stats.merge(tally.clone());
        }
        stats.into_report()
    };
    let report = merge(&tallies);
    tallies.reverse();
    for _ in logs {
        assert_eq!(merge(&tallies), report);
        tallies.rotate_left(1);
    }
    report
}

fn total(logs: &[String]) -> Group {
    report(&Query::default(), logs).total
}

/// Runs, tool calls and input tokens.
fn figures(group: &Group) -> [u64; 3] {
    [group.runs, group.tool_calls.unwrap_or(0), group.usage.input.unwrap_or(0)]
}

fn rows(report: &Report) -> Vec<(&str, [u64; 3])> {
    report
        .groups
        .iter()
        .map(|group| (group.keys[0].as_deref().unwrap_or("-"), figures(group)))
        .collect()
}

fn with_prices() -> Query {
    Query::default().with_prices(PRICES.parse().unwrap())
}

/// A Pi run of one reply with these members.
fn pi_run(reply: &str) -> String {
    let message = format!("{{'role':'assistant','stopReason':'stop',{reply}}}");
    let records =
        format!("{{'type':'agent_start'}}\n{{'type':'message_end','message':{message}}}\n");
    records.replace('\'', "\"") + crate::wire::END
}

/// A Pi session of one run, with a reply of each model at each time.
fn pi_session(replies: &[(&str, &str, u64)]) -> String {
    let start = "'timestamp':'2026-12-24T23:58:00.000Z'";
    let mut entries = vec![
        format!("{{'type':'session','version':3,'id':'s',{start},'cwd':'/'}}"),
        format!("{{'type':'message',{start},'message':{{'role':'user','content':'Go'}}}}"),
    ];
    entries.extend(replies.iter().map(|(time, model, input)| {
        let reply = format!("'model':'{model}','stopReason':'stop','usage':{{'input':{input}}}");
        format!(
            "{{'type':'message','timestamp':'{time}','message':{{'role':'assistant',{reply}}}}}"
        )
    }));
    entries.join("\n").replace('\'', "\"")
}

#[test]
fn the_groups_of_any_recording_add_up_to_its_outcomes() {
    let query = Query::by(By::ALL.iter().copied().filter(|key| *key != By::Tool));
    for recording in guestwire_fixtures::recordings().filter(|file| !file.path.contains("long-run"))
    {
        let Some(format) = recording.format else { continue };
        let format: guestwire_host::protocol::Format = format.parse().unwrap();
        let activities = follow(Follower::new(format), &recording.bytes);
        let runs = outcomes(&activities);
        let inputs = activities.iter().filter_map(|activity| match &activity.kind {
            ActivityKind::Usage { usage, .. } => usage.input,
            _ => None,
        });
        let calls = runs.iter().filter_map(|run| run.tool_calls).sum();
        let expected = [runs.len() as u64, calls, inputs.sum()];

        let Report { groups, total, .. } = tally(&query, "log", &activities).into_report();
        let sums = [0, 1, 2].map(|at| groups.iter().map(|group| figures(group)[at]).sum::<u64>());
        assert_eq!((figures(&total), sums), (expected, expected), "{}", recording.path);
        let errors: u64 = runs.iter().filter_map(|run| run.tool_errors).sum();
        assert_eq!(total.tool_errors.unwrap_or(0), errors, "{}", recording.path);
    }
}
