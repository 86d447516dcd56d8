//! Behaviour in the middle of a pipeline.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::support::{feed, spawn};
use crate::{START, START_ITEM};

/// Only a command that holds its output back takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Asserts that `expected` is printed while stdin is still open and ends in mid-line.
#[track_caller]
fn check_live(args: &[&str], input: &str, expected: &str) {
    let mut child = spawn(args);
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|it| sender.send(it.unwrap()))
    });
    stdin.write_all(format!("{input}{{").as_bytes()).unwrap();
    let first = lines.recv_timeout(PATIENCE);
    drop(stdin);
    child.wait().unwrap();
    assert_eq!(first.as_deref(), Ok(expected.trim_end()));
}

#[test]
fn output_is_flushed_as_soon_as_the_input_pauses() {
    check_live(&["decode", "--format", "pi"], START, START_ITEM);
    check_live(&["decode"], START, START_ITEM);
    check_live(&["encode", "--format", "pi"], START_ITEM, START);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for (command, line) in [("decode", START), ("encode", START_ITEM)] {
        let mut child = spawn(&[command, "--format", "pi"]);
        drop(child.stdout.take());
        feed(child, line.repeat(10_000).as_bytes()).quiet_success();
    }
}
