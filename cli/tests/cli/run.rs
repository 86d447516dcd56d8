//! `run`, with `replay` as one of its guests.

use std::io::{BufRead, BufReader, Read};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::Value;

use crate::support::{GUESTWIRE, run, spawn};
use crate::{json_lines, path, read};

fn last_entry(args: &[&str], stdin: &str) -> (Option<i32>, Value) {
    let ran = run(&[&["run", "--json"], args].concat(), stdin);
    (ran.code, json_lines(&ran.stdout).pop().unwrap())
}

#[test]
fn replay_writes_a_recordings_own_bytes_and_exits_as_told() {
    let (stdout, stderr) = ("compose/wf-parallel.stdout", "compose/wf-parallel.stderr");
    let replayed = run(
        &[
            "replay",
            &path(stdout),
            "--stderr",
            &path(stderr),
            "--chunk",
            "7",
            "--delay",
            "1ms",
            "--exit-code",
            "9",
        ],
        "",
    );
    assert_eq!(
        (replayed.code, replayed.stdout, replayed.stderr),
        (Some(9), read(stdout), read(stderr))
    );
}

#[test]
fn the_last_line_of_a_run_is_the_entry_that_summary_gives() {
    let recording = path("alineo/tools-pi1.10.0.sse");
    let (code, entry) = last_entry(
        &["--format", "alineo", "--", GUESTWIRE, "replay", "--chunk", "100", &recording],
        "",
    );
    let summary = run(&["summary", "--json", "--exit-code", "0", &recording], "").quiet_success();
    assert_eq!((code, vec![entry]), (Some(0), json_lines(&summary)));
}

#[test]
fn a_paced_guest_runs_into_each_timeout() {
    for limit in ["--timeout", "--idle-timeout"] {
        let guest = [GUESTWIRE, "replay", "--delay", "10m", &path("pi/json-text-1.10.0.jsonl")];
        let (code, entry) =
            last_entry(&[&["--format", "pi", limit, "200ms", "--"], &guest[..]].concat(), "");
        assert_eq!((code, &entry["status"]), (Some(1), &"timed_out".into()));
    }
}

#[test]
fn the_guest_gets_stdin_and_is_shown_as_view_shows_it() {
    let stream = read("agentctl/pi-tools.ndjson");
    assert_eq!(
        run(&["run", "--format", "agentctl", "--", "cat"], &stream).quiet_success(),
        run(&["view"], &stream).quiet_success()
    );
}

#[test]
fn a_guest_that_cannot_start_or_a_missing_format_is_a_usage_error() {
    run(&["run", "--format", "pi", "--", "/no/such/guest"], "").assert_exit(2, &["/no/such/guest"]);
    run(&["run", "--", "true"], "").assert_exit(2, &["--format"]);
}

/// Starts a guest that prints its process id again and again.
fn chatty_guest() -> (std::process::Child, Pid, impl Iterator<Item = Value>) {
    let mut host = spawn(&[
        "run",
        "--json",
        "--format",
        "pi",
        "--",
        "sh",
        "-c",
        "while echo $$; do sleep 0.05; done",
    ]);
    let mut lines = BufReader::new(host.stdout.take().unwrap())
        .lines()
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let guest =
        Pid::from_raw(lines.next().unwrap()["text"].as_str().unwrap().parse().unwrap()).unwrap();
    (host, guest, lines)
}

#[test]
fn a_signal_to_end_cancels_the_guest() {
    for signal in [Signal::INT, Signal::TERM, Signal::QUIT] {
        let (mut host, guest, lines) = chatty_guest();
        kill_process(Pid::from_child(&host), signal).unwrap();
        assert_eq!(lines.last().unwrap()["status"], "cancelled");
        assert_eq!(host.wait().unwrap().code(), Some(1));
        assert!(test_kill_process(guest).is_err());
    }
}

#[test]
fn a_closed_pipe_stops_the_guest_and_is_no_success() {
    let (host, guest, lines) = chatty_guest();
    drop(lines);
    let output = host.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(2), vec![]));
    assert!(test_kill_process(guest).is_err());
}

#[test]
fn a_signal_ends_the_command_even_if_nobody_reads_its_output() {
    let mut host = spawn(&[
        "run",
        "--format",
        "pi",
        "--grace",
        "100ms",
        "--drain",
        "100ms",
        "--",
        "yes",
        &"x".repeat(100_000),
    ]);
    // One line is more than the pipe holds, so the command is blocked from its first byte on.
    host.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&host), Signal::TERM).unwrap();
    assert_eq!(host.wait().unwrap().code(), Some(2));
}
