//! `summary`, `view`, `run` and `replay`, run as a user runs them.

mod flags;
#[cfg(unix)]
mod run;
mod summary;
#[path = "../support/mod.rs"]
mod support;
mod view;

use serde_json::Value;

fn path(recording: &str) -> String {
    format!("{}/../fixtures/recordings/{recording}", env!("CARGO_MANIFEST_DIR"))
}

fn read(recording: &str) -> String {
    std::fs::read_to_string(path(recording)).unwrap()
}

fn json_lines(stdout: &str) -> Vec<Value> {
    stdout.split_terminator('\n').map(|line| serde_json::from_str(line).unwrap()).collect()
}
