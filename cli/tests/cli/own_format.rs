//! The format `guestwire`: events that were stored, and those that a guest writes.

use guestwire_host::{Activity, Outcome};
use guestwire_protocol::Json;
use serde_json::{Value, json};

use crate::support::run;
use crate::{json_lines, path, read, to_lines};

/// Whether `new` has all that `old` has. A number can be spelled anew, and an object can gain keys.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            .all(|(key, old)| key == "exact" || new.get(key).is_some_and(|new| keeps(old, new))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        (Value::Number(old), Value::Number(new)) => old.as_f64() == new.as_f64(),
        _ => old == new,
    }
}

#[track_caller]
fn assert_whole(old: &str, new: &str) {
    // serde_json refuses a lone surrogate, which our own `Json` gives it as U+FFFD.
    let value = |line| serde_json::to_value(Json::from_json(line).unwrap()).unwrap();
    assert!(keeps(&value(old), &value(new)), "{old}\n{new}");
    assert_eq!(old.contains(r"\ud83d"), new.contains(r"\ud83d"), "{old}\n{new}");
}

#[test]
fn the_events_of_the_last_release_open_whole() {
    let mut files = 0;
    for file in guestwire_fixtures::recordings().filter(|file| file.format == Some("guestwire")) {
        if file.path.contains("-0.1.0") {
            files += 1;
            let items = run(&["decode", &path(&file.path)], "").quiet_success();
            assert!(!items.contains(r#""untyped""#), "{items}");
            for line in str::from_utf8(&file.bytes).unwrap().lines() {
                assert_whole(line, &serde_json::from_str::<Activity>(line).unwrap().to_json());
            }
        }
    }
    assert_eq!(files, 5);
    // These two are from that release's manual.
    for line in [
        r#"{"seq":7,"run":1,"line":12,"step":2,"type":"tool_start","id":"c1","name":"read","args":{"path":"a"}}"#,
        r#"{"seq":9,"run":1,"line":15,"time":"2026-12-26T10:00:01.250Z","type":"usage","usage":{"input":210,"output":4},"model":"m1"}"#,
    ] {
        assert_eq!(serde_json::from_str::<Activity>(line).unwrap().to_json(), line);
    }
}

#[test]
fn the_entries_of_the_last_release_open_whole() {
    // This one is from a snapshot in that release's tests.
    let snapshot = r#"{"status":"succeeded","reason":"the workflow completed","line":1,"id":"odd-1","name":"odd","text":null,"tool_calls":null,"tool_errors":null,"usage":{"input":null,"output":null,"cache_read":null,"cache_write":null,"cost":null},"exit":{"code":0},"errors":[],"warnings":[],"stderr":"","stdout":"","file":null,"source":null,"model":null,"started":null,"duration_ms":175,"stopped":false,"format":"compose","cause":null,"result":null,"result_kind":"value","storage":null}"#;
    for line in read("guestwire/summary-0.1.0-rebuilt.entries").lines().chain([snapshot]) {
        assert_whole(line, &serde_json::from_str::<Outcome>(line).unwrap().to_json());
    }
}

#[test]
fn stored_events_give_the_transcript_and_the_totals_of_their_log() {
    let log = read("claude/subagent-2.1.358.jsonl");
    let events = run(&["events"], &log).quiet_success();
    for command in [&["view"][..], &["stats", "--json", "--by", "format,model,tool"]] {
        assert_eq!(run(command, &events).stdout, run(command, &log).stdout, "{command:?}");
    }
}

fn summary(events: impl IntoIterator<Item = Value>) -> Vec<Value> {
    json_lines(&run(&["summary", "--json"], to_lines(events)).stdout)
}

fn start() -> Value {
    json!({"type": "run_start"})
}

fn end(outcome: Value) -> Value {
    json!({"type": "run_end", "outcome": outcome})
}

#[test]
fn pieces_without_a_number_are_one_reply_until_a_tool_call() {
    let text = |text| json!({"type": "text", "text": text});
    let call = json!({"type": "tool_start", "id": "c1", "name": "read"});
    let ending = end(json!({"status": "succeeded"}));
    let entries =
        summary([start(), text("Let me look."), call, text("Nine "), text("bolts."), ending]);
    assert_eq!(entries[0]["text"], "Nine bolts.");
}

#[test]
fn a_step_without_a_place_holds_what_follows() {
    let events = to_lines([
        start(),
        json!({"type": "step_start", "id": 40, "kind": "phase", "name": "Read"}),
        json!({"type": "text", "text": "in"}),
        json!({"type": "step_end", "id": 40, "kind": "phase", "status": "succeeded"}),
        json!({"type": "text", "text": "out"}),
    ]);
    let events = json_lines(&run(&["events"], events).stdout);
    assert_eq!([&events[2]["step"], &events[4]["step"]], [&json!(1), &Value::Null]);
}

#[test]
fn totals_in_an_ending_count_once_beside_the_usage_events() {
    let usage = json!({"type": "usage", "usage": {"input": 10, "output": 2}});
    let entries = summary([
        start(),
        usage.clone(),
        end(json!({"status": "succeeded", "usage": {"input": 25}})),
        start(),
        usage,
        end(json!({"status": "succeeded", "usage": {"input": 4}, "tool_calls": 1})),
    ]);
    let totals = |entry: &Value| json!([entry["usage"]["input"], entry["usage"]["output"]]);
    assert_eq!([totals(&entries[0]), totals(&entries[1])], [json!([25, 2]), json!([4, 2])]);
    let codes = entries[1]["warnings"].as_array().unwrap().iter().map(|note| &note["code"]);
    assert_eq!(Vec::from_iter(codes), ["counts_disagree", "calls_missing"]);
}

#[test]
fn only_a_known_success_is_one() {
    let entries = summary([
        start(),
        end(json!({"status": "failed", "reason": "429 Too Many Requests"})),
        start(),
        end(json!({"status": "ok"})),
        start(),
        end(json!({})),
        start(),
    ]);
    let verdicts = entries.iter().map(|entry| json!([entry["status"], entry["cause"]]));
    let cut_off = json!(["incomplete", "cut_off"]);
    let expected = [json!(["failed", "rate_limit"]), cut_off.clone(), cut_off.clone(), cut_off];
    assert_eq!(Vec::from_iter(verdicts), expected);
}

#[test]
fn lines_that_any_logger_can_write_do_not_show_the_format() {
    let line = json!({"type": "warning", "message": "low on disk"});
    run(&["summary"], to_lines([line.clone(), line])).assert_exit(2, &["no record"]);
}

#[cfg(unix)]
#[test]
fn the_guest_of_the_manual_is_supervised_and_kept_to_its_budget() {
    let manual = include_str!("../../../docs/your-format.md");
    let guest = manual.split_once("```python\n").unwrap().1.split_once("```").unwrap().0;
    let entry = |most| {
        let args = ["run", "--json", "--max-tokens", most, "--", "python3", "-c", guest];
        json_lines(&run(&args, "").stdout).pop().unwrap()
    };
    let within = entry("200000");
    let told = ["status", "format", "text", "tool_calls"].map(|key| &within[key]);
    assert_eq!(json!(told), json!(["succeeded", "guestwire", "There are three files.", 1]));
    assert!(within["estimated_cost"].as_f64().unwrap() > 0.0);
    assert_eq!(entry("100")["cause"], "limit");
}
