//! Every command, run as a user runs it.

mod cases;
#[cfg(unix)]
mod chat;
mod conformance;
mod convert;
mod decode;
mod encode;
mod endpoint;
mod events;
mod flags;
mod folders;
mod gemini;
mod input;
mod logs;
mod own_format;
mod pipes;
mod redact;
#[cfg(unix)]
mod run;
mod sharing;
mod stats;
mod summary;
mod support;
mod view;

use serde_json::{Value, json};

const START: &str = "{\"type\":\"turn_start\"}\n";
const START_ITEM: &str = "{\"kind\":\"record\",\"line\":1,\"offset\":0,\"length\":22,\"value\":{\"type\":\"turn_start\"}}\n";

fn path(recording: &str) -> String {
    format!("{}/../fixtures/recordings/{recording}", env!("CARGO_MANIFEST_DIR"))
}

fn read(recording: &str) -> String {
    std::fs::read_to_string(path(recording)).unwrap()
}

/// One of the logs in `fixtures/logs/`.
fn case(name: &str) -> String {
    path(&format!("../logs/{name}"))
}

fn to_lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// A run of agentctl's that has `text` wherever a guest can put some.
fn everywhere(text: &str) -> String {
    let records = [
        ("session.started", json!({"agentName": text, "model": text})),
        ("message", json!({"role": "user", "text": text})),
        ("message", json!({"role": "assistant", "text": text})),
        ("tool.call", json!({"callId": text, "toolName": text, "args": {text: text}})),
        ("tool.result", json!({"callId": text, "content": text, "isError": true})),
        ("private", json!({"note": text})),
        ("warning", json!({"message": text})),
        ("error", json!({"message": text})),
    ];
    let with_output = |(kind, data)| {
        format!("{}\n{text}\n", json!({"type": kind, "sessionId": text, "data": data}))
    };
    records.map(with_output).concat()
}

fn json_lines(stdout: &str) -> Vec<Value> {
    stdout.split_terminator('\n').map(|line| serde_json::from_str(line).unwrap()).collect()
}
