//! Events and summary entries as data: their schemas, and reading them back.

use std::collections::BTreeMap;

use guestwire_host::{Activity, Outcome, RunResult};
use guestwire_protocol::Json;
use serde_json::Value;

use crate::json_lines;
use crate::support::run;

/// Makes every object with listed keys refuse others.
fn close(schema: &mut Value) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(close),
        Value::Object(members) => {
            members.values_mut().for_each(close);
            if members.contains_key("properties") && !members.contains_key("allOf") {
                members.insert("additionalProperties".into(), false.into());
            }
        }
        _ => {}
    }
}

/// Checks each line that `command` prints for the short recordings of each format.
fn check_output(command: &[&str], of: &str, rewrite: fn(&str) -> String) {
    let schema = run(&["schema", "--of", of], "").quiet_success();
    let mut schema = serde_json::from_str(&schema).unwrap();
    close(&mut schema);
    let validator = jsonschema::validator_for(&schema).unwrap();
    let mut logs = BTreeMap::<_, Vec<u8>>::new();
    for recording in guestwire_fixtures::recordings().filter(|file| file.bytes.len() < 100_000) {
        if let Some(format) = recording.format {
            logs.entry(format).or_default().extend(recording.bytes.iter().chain(b"\n"));
        }
    }
    for (format, log) in logs {
        let stdout = run(&[command, &["--format", format]].concat(), log).stdout;
        assert!(!stdout.is_empty() && !stdout.contains(['\u{2028}', '\u{2029}']), "{format}");
        for line in stdout.lines() {
            // serde_json refuses a lone surrogate, which our own `Json` gives it as U+FFFD.
            let value = serde_json::to_value(Json::from_json(line).unwrap()).unwrap();
            assert!(validator.is_valid(&value), "{format}: {line}");
            assert_eq!(rewrite(line), line, "{format}");
        }
    }
}

#[test]
fn every_event_fits_its_schema_and_reads_back() {
    check_output(&["events"], "event", |line| {
        serde_json::from_str::<Activity>(line).unwrap().to_json()
    });
}

#[test]
fn every_summary_entry_fits_its_schema_and_reads_back() {
    check_output(&["summary", "--json"], "outcome", |line| {
        serde_json::from_str::<Outcome>(line).unwrap().to_json()
    });
}

#[test]
fn an_event_of_an_unknown_type_is_kept() {
    let line = r#"{"seq":3,"run":1,"line":2,"type":"weather","degrees":1.50}"#;
    assert_eq!(serde_json::from_str::<Activity>(line).unwrap().to_json(), line);
}

#[test]
fn numbers_keep_their_spelling_and_line_separators_are_escaped() {
    let input = "{\"type\":\"mine\",\"n\":1.50e0,\"text\":\"\u{2028}\u{2029}\"}\n";
    let stdout = run(&["events", "--format", "pi"], input).stdout;
    assert!(stdout.contains(r#""n":1.50e0,"text":"\u2028\u2029""#), "{stdout}");
}

#[test]
fn an_entry_has_no_lone_surrogate_and_still_reads_back() {
    let result = r#"["\ud83d\ude00","\\ud83d","\ud83d \ude00"]"#;
    let input =
        format!(r#"__WORKFLOW_RESULT__{{"runId":"a","status":"completed","result":{result}}}"#);
    let line = run(&["summary", "--json", "--format", "compose"], input).quiet_success();
    assert_eq!(
        json_lines(&line)[0]["result"],
        serde_json::json!(["😀", "\\ud83d", "\u{FFFD} \u{FFFD}"])
    );
    let outcome: Outcome = serde_json::from_str(&line).unwrap();
    assert_eq!(outcome.result, Some(RunResult::Value(Json::from_json(result).unwrap())));
}

#[test]
fn schema_needs_a_format_or_an_output() {
    run(&["schema"], "").assert_exit(2, &["--format", "--of"]);
}

#[test]
fn schema_refuses_both_a_format_and_an_output() {
    run(&["schema", "--format", "pi", "--of", "item"], "").assert_exit(2, &["cannot be used with"]);
}
