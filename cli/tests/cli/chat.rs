//! `run --prompt`, and a guest's stdin, with a shell script that stands in for Claude Code.

use serde_json::{Value, json};

use crate::json_lines;
use crate::support::{Printed, run};

const SECRET: &str = "ghp_0aB1cD2eF3gH4iJ5kL6mN7oP8qR9sT0uV1wX";

/// For each prompt it asks for one approval, and succeeds only if that is given. It prints its arguments on stderr.
const AGENT: &str = r#"echo "$*" >&2
while read -r _; do
    echo '{"type":"system","subtype":"init","session_id":"s1"}'
    echo '{"type":"control_request","request_id":"q","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"login '$0'"}}}'
    read -r answer
    case $answer in *'"allow"'*) failed=false ;; *) failed=true ;; esac
    echo '{"type":"result","subtype":"success","is_error":'$failed',"result":"Done.","session_id":"s1"}'
done"#;

fn chat(options: &[&str], stdin: &str) -> Printed {
    let start = ["run", "-f", "claude", "--prompt", "One.", "--prompt", "Two."];
    run(&[&start, options, &["--", "sh", "-c", AGENT, SECRET]].concat(), stdin)
}

fn entries(printed: &Printed) -> Vec<Value> {
    json_lines(&printed.stdout).into_iter().filter(|line| line["pipe"].is_null()).collect()
}

fn statuses(printed: &Printed) -> Vec<Value> {
    entries(printed).iter().map(|entry| entry["status"].clone()).collect()
}

#[test]
fn each_prompt_is_a_turn_and_the_agent_gets_the_flags_that_it_needs() {
    let printed = chat(&["--json", "--approve", "all", "--resume", "s1", "--strict"], "");
    assert_eq!((printed.code, statuses(&printed)), (Some(0), vec![json!("succeeded"); 2]));
    assert!(printed.stdout.contains("--permission-prompt-tool=stdio --resume s1"), "{printed:?}");
}

#[test]
fn off_a_terminal_nothing_is_approved_and_the_first_failure_ends_the_session() {
    let printed = chat(&["--json"], "y\n");
    printed.assert_exit(1, &["prompts that were not sent: 1"]);
    assert_eq!(statuses(&printed), ["failed"]);
}

#[test]
fn asking_masks_the_call_and_takes_the_end_of_stdin_for_no() {
    let printed = chat(&["--json", "--approve", "ask"], "y\n");
    printed.assert_exit(1, &["Allow Bash {\"command\":\"login "]);
    assert!(!printed.stderr.contains(SECRET), "{printed:?}");
    assert_eq!(statuses(&printed), ["succeeded", "failed"]);
}

#[test]
fn a_recorded_session_is_shown_as_it_was_live() {
    let folder = tempfile::tempdir().unwrap();
    let prefix = folder.path().join("chat");
    let live =
        chat(&["--approve", "all", "--record", prefix.to_str().unwrap()], "").quiet_success();
    assert!(live.contains("Two."), "{live}");
    assert_eq!(run(&["view", prefix.to_str().unwrap()], "").quiet_success(), live);
}

#[test]
fn a_timeout_between_turns_is_no_failed_run_in_stats() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    let stdout = "{\"type\":\"system\",\"subtype\":\"init\",\"session_id\":\"s1\"}\n{\"type\":\"result\",\"subtype\":\"success\",\"result\":\"Done.\",\"session_id\":\"s1\"}\n";
    write("a.stdout", stdout.to_owned());
    write("a.exit", format!("signal 15\nstopped\nstop timeout {} 0 stdin-open\n", stdout.len()));
    let path = folder.path().to_str().unwrap();
    assert_eq!(statuses(&run(&["summary", "--json", path], "")), ["succeeded", "timed_out"]);
    let row = json_lines(&run(&["stats", "--json", path], "").stdout).remove(0);
    assert_eq!((&row["runs"], &row["failed"]), (&json!(1), &json!(0)), "{row}");
}

#[test]
fn a_piped_prompt_that_is_never_answered_is_incomplete_also_when_the_format_is_detected() {
    let prompt = "{\"type\":\"user\",\"message\":{\"role\":\"user\",\"content\":\"Go.\"}}\n";
    let agent = r#"read -r _; read -r _; echo '{"type":"system","subtype":"init","session_id":"s1"}'
        echo '{"type":"result","subtype":"success","result":"Done.","session_id":"s1"}'"#;
    let printed = run(&["run", "--json", "--", "sh", "-c", agent], prompt.repeat(2));
    assert_eq!(
        (printed.code, statuses(&printed)),
        (Some(1), vec![json!("succeeded"), json!("incomplete")])
    );
}

#[test]
fn an_agent_whose_name_tells_no_format_is_not_started() {
    run(&["run", "--prompt", "Go.", "--", "true"], "").assert_exit(2, &["--format"]);
}

#[test]
fn a_handshake_that_reaches_the_time_limit_names_that_and_not_the_signal() {
    let args = ["run", "-f", "acp", "--prompt", "One.", "--timeout", "200ms", "--", "sleep", "60"];
    run(&args, "").assert_exit(2, &["the agent was stopped before it answered: ", "time limit"]);
}
