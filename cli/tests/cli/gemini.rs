//! Gemini CLI's other output, which is no stream.

use crate::support::run;

const INDENTED: &str = r#"{
  "session_id": "s1",
  "response": "Nine bolts.",
  "stats": {
    "models": {}
  }
}
"#;

const FLAG: &str = "--output-format stream-json";

#[test]
fn without_a_format_it_names_the_flag_to_use() {
    run(&["summary"], INDENTED).assert_exit(2, &[FLAG]);
}

#[test]
fn as_gemini_it_is_no_success_and_the_reason_names_the_flag() {
    let output = run(&["summary", "--json", "--format", "gemini", "--exit-code", "0"], INDENTED);
    assert!(output.code == Some(1) && output.stdout.contains(FLAG), "{output:?}");
}

#[test]
fn the_checker_names_the_flag() {
    run(&["check", "--format", "gemini"], INDENTED).assert_exit(0, &[FLAG]);
}

#[test]
fn other_indented_json_is_not_taken_for_it() {
    let output = run(&["summary"], "{\n  \"session_id\": \"s1\",\n  \"level\": 3\n}\n");
    assert!(output.code == Some(2) && !output.stderr.contains(FLAG), "{output:?}");
}
