//! Every command, run as a user runs it.

mod cases;
mod conformance;
mod convert;
mod decode;
mod encode;
mod events;
mod flags;
mod folders;
mod gemini;
mod input;
mod logs;
mod pipes;
#[cfg(unix)]
mod run;
mod stats;
mod summary;
mod support;
mod view;

use serde_json::Value;

const START: &str = "{\"type\":\"turn_start\"}\n";
const START_ITEM: &str = "{\"kind\":\"record\",\"line\":1,\"offset\":0,\"length\":22,\"value\":{\"type\":\"turn_start\"}}\n";

fn path(recording: &str) -> String {
    format!("{}/../fixtures/recordings/{recording}", env!("CARGO_MANIFEST_DIR"))
}

fn read(recording: &str) -> String {
    std::fs::read_to_string(path(recording)).unwrap()
}

fn json_lines(stdout: &str) -> Vec<Value> {
    stdout.split_terminator('\n').map(|line| serde_json::from_str(line).unwrap()).collect()
}
