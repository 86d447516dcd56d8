//! `check`, `suite` and `schema`, and the golden cases through the built binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use guestwire_fixtures::{cases, recording};
use serde_json::{Value, json};

use crate::support::{self, GUESTWIRE, spawn};

/// The exit code, and stdout followed by stderr.
fn run(args: &[&str], input: impl AsRef<[u8]>) -> (i32, String) {
    let ran = support::run(args, input);
    (ran.code.unwrap(), ran.stdout + &ran.stderr)
}

#[test]
fn decode_passes_every_golden_case() {
    let passed = format!("{} passed, 0 failed\n", cases().len());
    assert_eq!(run(&["suite", "--timeout", "1m", "--", GUESTWIRE, "decode"], ""), (0, passed));
}

#[test]
fn the_suite_tests_the_built_in_decoder_by_default() {
    let args = ["suite", "--format", "thyme", "--filter", "record-"];
    assert_eq!(run(&args, ""), (0, "5 passed, 0 failed\n".into()));
}

#[test]
fn a_wrong_decoder_fails_unless_its_failures_are_known() {
    let list = tempfile::NamedTempFile::new().unwrap();
    let known = ["--known-failures", list.path().to_str().unwrap()];
    let suite = |decoder: &[&str]| {
        run(&[&["suite", "--filter", "compose/glued-after-text"], &known[..], decoder].concat(), "")
    };
    let wrong = ["--", GUESTWIRE, "decode", "--no-recover"];
    let (code, said) = suite(&wrong);
    assert!(code == 1 && said.starts_with("FAIL compose/glued-after-text: "), "{said}");

    fs::write(&list, "compose/glued-*\n").unwrap();
    assert_eq!(suite(&wrong), (0, "0 passed, 0 failed, 1 known to fail\n".into()));
    let (code, said) = suite(&[]);
    assert!(code == 1 && said.starts_with("STALE compose/glued-after-text: "), "{said}");
}

#[test]
fn exported_cases_stand_alone_and_can_be_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    assert_eq!(run(&["suite", "--filter", "compose/real-wf-parallel", "--export", path], "").0, 0);
    let input = folder.path().join("compose/real-wf-parallel-stderr.input");
    assert_eq!(fs::read(&input).unwrap(), recording("compose/wf-parallel.stderr").unwrap().bytes);
    assert_eq!(run(&["suite", "--cases", path], ""), (0, "2 passed, 0 failed\n".into()));
    assert_eq!(run(&["suite", "--cases", path, "--list"], "").1.lines().count(), 2);

    fs::write(&input, "other\n").unwrap();
    assert_eq!(run(&["suite", "--cases", path], "").0, 1);
}

#[test]
fn a_suite_that_cannot_run_exits_2_and_says_why() {
    for (args, why) in [
        (["suite", "--filter", "no such case"], "no case is selected"),
        (["suite", "--", "./no-such-decoder"], "cannot run ./no-such-decoder"),
        (["suite", "--cases", "no-such-folder"], "cannot read no-such-folder"),
        (["suite", "--known-failures", "no-such-list"], "cannot read no-such-list"),
        (["suite", "--timeout", "soon"], "expected number"),
    ] {
        let (code, said) = run(&args, "");
        assert!(code == 2 && said.contains(why), "{said}");
    }
}

#[test]
fn check_reads_like_a_compiler() {
    let input = "{\"type\":\"agent_start\",\"\\u001b[2J\":1}\n{\"type\":\"turn_end\"}\n";
    let (code, said) = run(&["check", "--format", "pi"], input);
    assert_eq!(code, 1);
    assert_eq!(
        said.lines()
            .take_while(|line| !line.is_empty())
            .filter(|line| !line.starts_with("  = note: "))
            .collect::<Vec<_>>(),
        [
            r"<stdin>:1: warning[unknown-field]: `/\u{1b}[2J`: unknown field",
            "<stdin>:2: error[end-without-start]: this turn ends, but never started",
            "<stdin>:2: warning[stops-early]: the run that started on line 1 is unfinished: the stream stops without an `agent_end`",
            "<stdin>: 1 error and 2 warnings in 2 pi records",
        ]
    );
}

#[test]
fn warnings_alone_exit_0() {
    let (code, said) =
        run(&["check", "--json"], recording("compose/wf-parallel.stderr").unwrap().bytes);
    assert_eq!((code, said.matches(r#""rule":"glued-record""#).count()), (0, 3));
}

#[test]
fn a_flood_of_one_warning_is_counted_for_people_and_listed_for_programs() {
    let input = "noise\n".repeat(50)
        + "{\"type\":\"agent_start\"}\n{\"type\":\"agent_end\",\"messages\":[]}\n";
    let (_, said) = run(&["check", "--format", "pi"], &input);
    assert_eq!(said.matches("warning[stray-text]").count(), 20);
    assert!(said.contains("30 more of `stray-text`") && said.contains("50 warnings"), "{said}");
    assert_eq!(run(&["check", "--format", "pi", "--json"], &input).1.lines().count(), 50);
}

#[test]
fn a_finding_is_printed_while_the_input_is_still_open() {
    let mut child = spawn(&["check", "--format", "agentctl", "--json"]);
    child.stdin.as_mut().unwrap().write_all(b"\n\n\n\n").unwrap();
    let (mut stdout, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut line).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&line).unwrap(),
        json!({"rule": "host-rejects-line", "severity": "error", "line": 1, "message": "the line is blank"})
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn schema_prints_the_librarys_schema() {
    let (code, said) = run(&["schema", "--format", "alineo"], "");
    let expected = guestwire_conformance::schema(guestwire_protocol::Format::Alineo);
    assert_eq!((code, serde_json::from_str::<Value>(&said).unwrap()), (0, expected));
}
