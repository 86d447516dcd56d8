//! The exporters and translations, on every recording and on what no recording has.
#![cfg(all(feature = "ag-ui", feature = "otlp", feature = "translate"))]

mod ag_ui;
mod alineo;
#[cfg(feature = "document")]
mod document;
mod otlp;
mod overlap;
mod to_agentctl;

use guestwire_fixtures::{recording, recordings};
use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::{Format, Json};
use guestwire_host::{Activity, ActivityKind, Follower, Outcome, Pipe, Tracker, Update};
use serde_json::{Value, json};

fn recorded(path: &str) -> Vec<u8> {
    recording(path).unwrap().bytes
}

fn activities(format: Format, input: &[u8]) -> Vec<Activity> {
    let (mut tracker, mut all) = (Tracker::new(format), Vec::new());
    for item in Decoder::new(format).decode_all(input) {
        all.extend(tracker.push(&item));
    }
    all.extend(tracker.finish(None).0);
    all
}

fn follow(format: Format, input: &[u8]) -> Vec<Activity> {
    let mut follower = Follower::new(format);
    follower.feed(Pipe::Stdout, input).unwrap();
    follower.finish(None).unwrap();
    let activity = |update| if let Update::Activity(next) = update { Some(next) } else { None };
    follower.updates().filter_map(activity).collect()
}

fn outcomes(activities: &[Activity]) -> Vec<&Outcome> {
    let ends = activities.iter().filter_map(|it| match &it.kind {
        ActivityKind::RunEnd(outcome) => Some(&**outcome),
        _ => None,
    });
    ends.collect()
}

/// Empty input in every format, and each recorded stream: whole, twice, and without its head or tail.
fn each_stream(mut check: impl FnMut(&str, Format, &[u8])) {
    Format::ALL.iter().for_each(|&format| check(&format!("empty {format}"), format, b""));
    let mut formats = std::collections::HashSet::new();
    for it in recordings().filter(|it| !it.path.contains("long-run")) {
        let Some(format) = it.format.map(|name| name.parse().unwrap()) else { continue };
        let (head, tail) = it.bytes.split_at(it.bytes.len() * 3 / 5);
        let twice = it.bytes.repeat(2);
        for (part, input) in [("", &*it.bytes), ("twice", &twice), ("head", head), ("tail", tail)] {
            check(&format!("{} {part}", it.path), format, input);
        }
        formats.insert(format);
    }
    assert_eq!(formats.len(), Format::ALL.len());
}

fn lines(records: impl IntoIterator<Item = Value>) -> Vec<u8> {
    records.into_iter().flat_map(|it| format!("{it}\n").into_bytes()).collect()
}

/// A lone surrogate reads as U+FFFD.
fn parse(json: &str) -> Value {
    Json::from_json(json).unwrap().parse().unwrap()
}

/// `record` with one more member, since the very same line twice in a row is read as one.
fn other(mut record: Value) -> Value {
    record["note"] = "other".into();
    record
}

fn tool_start(id: &str) -> Value {
    json!({"type": "tool_execution_start", "toolCallId": id, "toolName": "bash", "args": {}})
}

fn tool_end(id: &str) -> Value {
    json!({"type": "tool_execution_end", "toolCallId": id, "toolName": "bash", "isError": false})
}
