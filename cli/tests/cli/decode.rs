use guestwire_protocol::{Format, Json};

use crate::support::run;
use crate::{START, START_ITEM};

/// Asserts the `kind` of each item, or for a fault its name.
#[track_caller]
fn check(options: &[&str], input: &str, expected: &[&str]) {
    let stdout = run(&[&["decode"], options].concat(), input).quiet_success();
    let kinds = stdout.lines().map(|line| {
        let item = Json::from_json(line).unwrap();
        item.get("fault").or_else(|| item.get("kind")).unwrap().to_text().unwrap()
    });
    assert_eq!(kinds.collect::<Vec<_>>(), expected);
}

#[test]
fn it_exits_0_whatever_the_items_are() {
    check(
        &["--format", "pi"],
        "a\n\n{}\n{]\n{",
        &["text", "control", "record", "malformed", "truncated"],
    );
    check(&["--format", "pi"], "", &[]);
}

#[test]
fn max_bytes_sets_the_limit() {
    check(&["--format", "pi", "--max-bytes", "2"], "{}\n{ }\n", &["record", "too_long"]);
}

#[test]
fn recovery_can_be_switched_and_the_last_flag_wins() {
    let glued = format!("a{START}");
    check(&["--format", "pi"], &glued, &["text"]);
    check(&["--format", "pi", "--no-recover", "--recover"], &glued, &["text", "record"]);
    let escaped = format!("\x1B[0m{START}");
    check(&["--format", "pi"], &escaped, &["text", "record"]);
    check(&["--format", "pi", "--recover", "--no-recover"], &escaped, &["text"]);
}

#[test]
fn the_format_is_detected_when_it_is_left_out() {
    assert_eq!(run(&["decode"], START).quiet_success(), START_ITEM);
    check(
        &[],
        &("noise\n".repeat(20_000) + START),
        &[vec!["text"; 20_000], vec!["record"]].concat(),
    );
}

#[test]
fn content_that_tells_no_format_exits_2_with_the_choices() {
    run(&["decode"], "hello\n").assert_exit(2, &["--format", "agentskit-flow"]);
    run(&["decode"], r#"{"type":"session"}"#).assert_exit(2, &["--format", "pi, pi-session"]);
}

#[test]
fn an_unknown_format_exits_2_with_the_choices() {
    let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).chain(["yaml"]).collect();
    for command in ["decode", "encode"] {
        run(&[command, "--format", "yaml"], "").assert_exit(2, &names);
    }
}

#[test]
fn a_container_log_gets_one_hint_unless_the_flag_is_given() {
    let log = format!("2026-12-25T10:00:00Z {START}").repeat(2);
    check(&["--container-log"], &log, &["record", "record"]);
    run(&["decode"], &log).assert_exit(2, &["--container-log"]);
    let named = run(&["decode", "--format", "pi"], &log);
    assert_eq!((named.code, named.stderr.matches("--container-log").count()), (Some(0), 1));
    check(&["--format", "pi"], "2026-12-25T10:00:00Z an ordinary log line\n", &["text"]);
}
