use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{run, run_with, spawn};
use crate::{json_lines, path, read};

fn statuses(args: &[&str], input: &str) -> (Option<i32>, Vec<String>) {
    let summary = run(&[&["summary", "--json"], args].concat(), input);
    (
        summary.code,
        json_lines(&summary.stdout)
            .iter()
            .map(|entry| entry["status"].as_str().unwrap().to_owned())
            .collect(),
    )
}

#[test]
fn an_entry_has_the_status_the_answer_the_tools_and_the_usage() {
    let entry = &json_lines(
        &run(&["summary", "--json", &path("pi/json-tools-1.10.0.jsonl")], "").quiet_success(),
    )[0];
    let keys = ["status", "text", "tool_calls", "tool_errors"];
    assert_eq!(
        keys.map(|key| entry[key].clone()),
        [json!("succeeded"), json!("Both berths are free."), json!(7), json!(3)]
    );
    assert_eq!(
        ["input", "output", "cache_read", "cache_write"].map(|key| entry["usage"][key].as_u64()),
        [978, 32, 192, 0].map(Some)
    );
}

#[test]
fn any_run_that_did_not_succeed_makes_the_exit_code_one() {
    assert_eq!(
        statuses(&[], &read("pi/rpc-retry-0.80.2.jsonl")),
        (Some(1), vec!["succeeded".into(), "failed".into()])
    );
}

#[test]
fn people_see_failures_first_with_their_line_and_stderr() {
    let folder = tempfile::tempdir().unwrap();
    let stderr = folder.path().join("stderr");
    std::fs::write(&stderr, "quota exhausted\n").unwrap();
    let summary =
        run(&["summary", "--stderr", stderr.to_str().unwrap()], read("pi/rpc-retry-0.80.2.jsonl"));
    insta::assert_snapshot!(summary.stdout);
}

#[test]
fn the_two_pipes_of_several_workflows_are_merged_run_by_run() {
    let folder = tempfile::tempdir().unwrap();
    let all = |pipe| {
        ["wf-failed", "wf-parallel", "wf-aborted", "wf-completed"]
            .map(|case| read(&format!("compose/{case}.{pipe}")))
            .concat()
    };
    let stderr = folder.path().join("stderr");
    std::fs::write(&stderr, all("stderr")).unwrap();
    assert_eq!(
        statuses(&["--stderr", stderr.to_str().unwrap()], &all("stdout")).1,
        ["failed", "succeeded", "cancelled", "succeeded"]
    );
}

#[test]
fn a_killed_workflow_is_detected_from_its_stderr_and_failed_by_its_exit_code() {
    let args = ["--stderr", &path("compose/wf-completed.stderr"), "--exit-code", "137"];
    assert_eq!(statuses(&args, ""), (Some(1), vec!["failed".into()]));
}

#[test]
fn thymes_phase_and_storage_file_count() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("storage.json");
    let args = [
        "--format",
        "thyme",
        "--exit-code",
        "0",
        "--phase",
        "callback",
        "--storage",
        file.to_str().unwrap(),
    ];
    run(&[&["summary"], &args[..]].concat(), "").assert_exit(2, &["storage.json"]);
    for (storage, status) in
        [("{\"beds\":[]}", "succeeded"), ("{\"__proto__\":1}", "failed"), ("[", "failed")]
    {
        std::fs::write(&file, storage).unwrap();
        assert_eq!(statuses(&args, "").1, [status]);
    }
}

#[test]
fn a_container_log_gives_the_same_outcome_with_its_flag_and_without() {
    let log: String = read("agentctl/pi-tools.ndjson")
        .lines()
        .map(|line| format!("[pod/a/b] 2026-12-25T10:00:00.5Z {line}\n"))
        .collect();
    assert_eq!(statuses(&["--container-log"], &log), (Some(0), vec!["succeeded".into()]));
    assert_eq!(statuses(&["--format", "agentctl"], &log), (Some(0), vec!["succeeded".into()]));
}

#[test]
fn an_entry_comes_as_soon_as_a_live_input_pauses() {
    let mut child = spawn(&["summary", "--json", "--format", "pi"]);
    child.stdin.as_mut().unwrap().write_all(read("pi/json-text-1.10.0.jsonl").as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with(r#"{"status":"succeeded""#));
    assert!(child.wait().unwrap().success() && lines.next().is_none());
}

#[test]
fn the_omitted_bytes_of_a_stderr_file_are_counted_in_full() {
    let folder = tempfile::tempdir().unwrap();
    let stderr = folder.path().join("stderr");
    std::fs::write(&stderr, "123456789\n".repeat(100_000)).unwrap();
    let args = ["summary", "--json", "--stderr", stderr.to_str().unwrap()];
    let entries = json_lines(&run(&args, read("pi/json-text-1.10.0.jsonl")).quiet_success());
    let excerpt = entries[0]["stderr"].as_str().unwrap();
    assert!(excerpt.contains("\n[991808 bytes omitted]\n"), "{excerpt}");
}

#[test]
fn without_a_temporary_folder_every_run_is_still_listed_and_counted() {
    let session = |number, reason| {
        let data = json!({"reason": reason, "result": "bolt ".repeat(40)});
        let id = format!("s{number}");
        format!("{}\n", json!({"v": 1, "type": "session.ended", "sessionId": id, "data": data}))
    };
    // More successes than can wait in memory.
    let mut log: String = (1..=10_000).map(|number| session(number, "completed")).collect();
    log += &session(0, "error");
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing");
    let variables = [("TMPDIR", missing.to_str().unwrap())];
    let summary = run_with(&variables, &["summary", "--format", "agentctl"], log);
    assert!(summary.stderr.contains("no temporary file"), "{}", summary.stderr);
    assert_eq!((summary.code, summary.stdout.matches("✓ run").count()), (Some(1), 10_000));
    assert_eq!(summary.stdout.lines().last(), Some("10000 of 10001 runs succeeded"));
}
