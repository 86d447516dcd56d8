//! `run`, with `replay` as one of its guests.

use std::io::{BufRead, BufReader, Read};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::Value;

use crate::support::{GUESTWIRE, Printed, feed, run, spawn};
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
fn a_guest_that_cannot_start_is_a_usage_error() {
    run(&["run", "--format", "pi", "--", "/no/such/guest"], "").assert_exit(2, &["/no/such/guest"]);
}

#[test]
fn the_format_is_detected_and_a_wrong_one_is_named() {
    let log = path("pi/json-tools-1.10.0.jsonl");
    let script = format!("echo warming up; cat {log}");
    let detected = run(&["run", "--", "sh", "-c", &script], "").quiet_success();
    assert!(detected.contains("warming up") && detected.contains("succeeded"), "{detected}");

    let wrong = run(&["run", "--format", "codex", "--", "cat", &log], "");
    assert!(wrong.code == Some(1) && wrong.stdout.contains("the format `pi`"), "{wrong:?}");

    let silent = run(&["run", "--", "sh", "-c", "echo no key >&2; exit 3"], "");
    assert!(silent.stdout.contains("code 3 before its first record"), "{silent:?}");
}

#[test]
fn a_budget_that_the_detected_format_cannot_keep_stops_the_guest() {
    let log = path("thyme/cloud-exec-calls.stdout");
    let stopped = run(&["run", "--max-tokens", "9", "--", "cat", &log], "");
    assert!(stopped.code == Some(1) && stopped.stdout.contains("cannot be kept"), "{stopped:?}");
}

#[test]
fn a_flood_of_short_lines_is_not_read_far_ahead() {
    let args = ["run", "--format", "claude", "--timeout", "1s", "--grace", "1s", "--", "yes"];
    let started = std::time::Instant::now();
    let flood = run(&args, "");
    // The timeout, the grace and the drain take a few seconds. The rest is for a busy machine.
    assert!(started.elapsed().as_secs() < 30);
    // The bytes that are read ahead for Claude Code would be 32 million such lines.
    assert!(flood.stdout.contains("timed out") && flood.stdout.lines().count() < 8_000_000);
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

/// Whether `process` is gone within a minute. An orphan that init has not reaped is gone too.
#[cfg(target_os = "linux")]
fn dies(process: Pid) -> bool {
    let stat = format!("/proc/{}/stat", process.as_raw_nonzero());
    (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z "))
    })
}

#[cfg(target_os = "linux")]
#[test]
fn a_guest_and_its_children_do_not_outlive_a_host_that_is_killed() {
    for signal in [Signal::KILL, Signal::HUP] {
        let guest = "trap '' TERM HUP; sleep 600 & echo $!; echo $$; wait";
        // The tests themselves may be running under `nohup`.
        let mut host = std::process::Command::new("env");
        host.args(["--default-signal=HUP", GUESTWIRE, "run", "--json", "-f", "pi", "--"]);
        host.args(["sh", "-c", guest]).stdin(std::process::Stdio::null());
        let mut host = host.stdout(std::process::Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(host.stdout.take().unwrap()).lines();
        let process =
            |line: String| json_lines(&line)[0]["text"].as_str().unwrap().parse().unwrap();
        let processes: Vec<_> =
            lines.take(2).map(|line| Pid::from_raw(process(line.unwrap())).unwrap()).collect();
        kill_process(Pid::from_child(&host), signal).unwrap();
        host.wait().unwrap();
        assert!(processes.into_iter().all(dies), "{signal:?}");
    }
}

#[test]
fn under_nohup_a_hangup_ends_neither_host_nor_guest() {
    let mut host = std::process::Command::new("nohup");
    let guest = "echo ready; read -r _; cat \"$0\"";
    host.args([
        GUESTWIRE,
        "run",
        "-f",
        "agentctl",
        "--",
        "sh",
        "-c",
        guest,
        &path("agentctl/pi-plain.ndjson"),
    ]);
    let pipe = std::process::Stdio::piped;
    let mut host = host.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
    host.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&host), Signal::HUP).unwrap();
    feed(host, b"go\n").assert_exit(0, &[]);
}

fn run_script(flags: &[&str], script: &str) -> Printed {
    let recording = path("pi/json-tools-1.10.0.jsonl");
    run(&[&["run", "--format", "pi"], flags, &["--", "sh", "-c", script, &recording]].concat(), "")
}

#[test]
fn run_and_view_show_a_crash_after_a_good_ending() {
    let view = run(&["view", "--exit-code", "3", &path("pi/json-tools-1.10.0.jsonl")], "");
    for shown in [run_script(&[], "cat \"$0\"; exit 3"), view] {
        let last = "warning the guest exited with code 3 after its run had succeeded\n";
        assert!(shown.quiet_success().ends_with(last));
    }
}

#[test]
fn strict_fails_a_guest_that_crashes_or_stays_after_a_good_ending() {
    let strict = ["--strict", "--drain", "500ms"];
    run_script(&["--strict", "--drain", "60s"], "cat \"$0\"").assert_exit(0, &[]);
    run_script(&strict, "cat \"$0\"; exit 3").assert_exit(1, &[]);
    let stays = "trap 'exit 0' TERM; cat \"$0\"; sleep 600 & wait";
    run_script(&strict[1..], stays).assert_exit(0, &[]);
    run_script(&strict, stays).assert_exit(1, &[]);
}

#[test]
fn each_budget_cancels_the_run_with_the_cause_limit() {
    for budget in [["--max-cost", "0.0001"], ["--max-tokens", "500"], ["--max-tool-calls", "6"]] {
        let ran = run_script(&[&["--json"], &budget[..]].concat(), "cat \"$0\"");
        let entry = json_lines(&ran.stdout).pop().unwrap();
        assert_eq!(
            (ran.code, &entry["status"], &entry["cause"]),
            (Some(1), &"cancelled".into(), &"limit".into())
        );
    }
    run_script(&["--max-tool-calls", "7"], "cat \"$0\"").assert_exit(0, &[]);
}

#[test]
fn a_budget_that_cannot_be_kept_is_refused_before_the_guest_starts() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("started");
    let ran = run(
        &["run", "-f", "agentctl", "--max-cost", "1", "--", "touch", trace.to_str().unwrap()],
        "",
    );
    ran.assert_exit(2, &["does not report cost"]);
    assert!(!trace.exists());
    run_script(&["--max-cost", "NaN"], "true").assert_exit(2, &["0 or more"]);
}

#[test]
fn a_recording_gives_summary_the_entry_of_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let ran = run_script(
        &["--json", "--max-tokens", "9999", "--record", &file("run")],
        "head -n 9 \"$0\"; echo oops >&2; exit 4",
    );
    let code = std::fs::read_to_string(file("run.exit")).unwrap();
    let again = [
        "summary",
        "--json",
        &file("run.stdout"),
        "--stderr",
        &file("run.stderr"),
        "--exit-code",
        code.trim(),
    ];
    assert_eq!(json_lines(&run(&again, "").stdout).pop(), json_lines(&ran.stdout).pop());
}

#[test]
fn a_recorded_folder_has_the_verdict_that_the_host_gave() {
    let ends_when_stopped = "trap 'tail -n +10 \"$0\"; exit' TERM; head -n 9 \"$0\"; kill $PPID; while sleep 0.05; do :; done";
    for (flags, script, cause) in [
        (&["--max-tool-calls", "6"][..], "cat \"$0\"", "limit"),
        (&["--grace", "60s"], ends_when_stopped, "cancelled"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().to_str().unwrap();
        let prefix = format!("{folder}/run");
        let ran = run_script(&[&["--json", "--record", &prefix], flags].concat(), script);
        for shown in [ran, run(&["summary", "--json", folder], "")] {
            let entry = json_lines(&shown.stdout).pop().unwrap();
            assert_eq!((shown.code, &entry["cause"]), (Some(1), &cause.into()), "{entry}");
        }
    }
}

#[test]
fn a_recorded_callback_needs_no_result() {
    let hook = path("thyme/cloud-callback-success.stdout");
    for (phase, code) in [("callback", 0), ("run", 1)] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().to_str().unwrap();
        let prefix = format!("{folder}/run");
        let flags = ["--format", "thyme", "--phase", phase, "--record", &prefix];
        run(&[&["run"], &flags[..], &["--", "cat", &hook]].concat(), "").assert_exit(code, &[]);
        run(&["summary", folder], "").assert_exit(code, &[]);
    }
}

#[test]
fn a_recording_that_cannot_be_made_is_an_error() {
    run_script(&["--record", "/no/such/folder/run"], "cat \"$0\"")
        .assert_exit(2, &["/no/such/folder/run.stdout"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_recording_on_a_full_disk_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("run.stdout")).unwrap();
    let prefix = folder.path().join("run");
    run_script(&["--record", prefix.to_str().unwrap()], "cat \"$0\"")
        .assert_exit(2, &["run.stdout"]);
}

#[test]
fn stdin_can_be_closed_for_a_guest_that_waits_for_its_end() {
    let guest = ["sh", "-c", "cat; cat \"$0\"", &path("agentctl/pi-plain.ndjson")];
    let mut host = spawn(&[&["run", "-f", "agentctl", "--close-stdin", "--"], &guest[..]].concat());
    let _open = host.stdin.take();
    assert_eq!(host.wait_with_output().unwrap().status.code(), Some(0));
}
