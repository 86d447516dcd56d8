//! The command `stats`. What is counted is tested with the library.

use serde_json::json;

use crate::folders::{BAD, Folder, GOOD, column};
use crate::support::run;
use crate::{json_lines, read};

/// A Pi run that ends at 23:30 UTC on 2026-12-24.
fn pi_run(model: &str, input: u64) -> String {
    let reply = json!({
        "role": "assistant", "model": model, "stopReason": "stop", "timestamp": 1_798_155_000_000_u64,
        "content": [{"type": "text", "text": "Done."}], "usage": {"input": input, "output": 1},
    });
    let records = [
        json!({"type": "agent_start"}),
        json!({"type": "message_end", "message": reply}),
        json!({"type": "agent_end", "messages": []}),
    ];
    records.map(|record| format!("{record}\n")).concat()
}

fn mixed() -> Folder {
    Folder::of(&[
        ("logs/claude.jsonl", &read("claude/tools-2.1.358.jsonl")),
        ("logs/denied.jsonl", &read(BAD)),
        ("logs/codex.jsonl", &read("codex/commands-0.177.3.session.jsonl")),
        ("logs/pi.jsonl", &read("pi/json-tools-1.10.0.session.jsonl")),
        ("logs/odd.jsonl", &pi_run(&"潮".repeat(50), 1_234_567)),
        (
            "prices.json",
            r#"{"gpt-5.5": {"input_cost_per_token": 5e-6, "output_cost_per_token": 3e-5}}"#,
        ),
    ])
}

#[test]
fn without_keys_there_is_one_group_and_a_failed_run_is_no_error() {
    let stats = run(&["stats", "--json"], read(BAD)).quiet_success();
    let usage = json!({"input": 0, "output": 0, "cache_read": 0, "cache_write": 0, "cost": 0.0});
    let group = json!({
        "runs": 1, "failed": 1, "tool_calls": 0, "tool_errors": 0, "usage": usage,
        "estimated_cost": null, "unpriced_models": [], "warned": 0,
    });
    assert_eq!(json_lines(&stats), [group]);
}

#[test]
fn tables_for_people() {
    let folder = mixed();
    let table = |args: &str| {
        let command = format!("stats {args} logs");
        format!(
            "$ {command}\n{}\n",
            folder.run_with(&[("COLUMNS", "100")], &command).quiet_success()
        )
    };
    let args =
        ["--by model --prices prices.json", "--by day --timezone UTC", "--by tool", "--by cause"];
    insta::assert_snapshot!(args.map(table).concat());
}

#[test]
fn a_table_fits_the_terminal_and_keeps_a_bar_for_each_row() {
    let folder = mixed();
    for (by, rows) in [("model", 4), ("file,model", 5), ("cause", 2)] {
        for width in [30, 40, 60, 80, 120] {
            let stats = folder
                .run_with(&[("COLUMNS", &width.to_string())], &format!("stats --by {by} logs"));
            let text = stats.quiet_success();
            assert!(text.lines().all(|line| console::measure_text_width(line) <= width), "{text}");
            let bars =
                text.lines().filter(|line| line.ends_with(|end| matches!(end, '█'..='▏' | '·')));
            assert_eq!(bars.count(), rows, "{text}");
        }
    }
}

#[test]
fn days_are_local_unless_a_zone_is_given() {
    let folder = Folder::of(&[("a", &pi_run("m", 5))]);
    let day = |local, flags| {
        column(
            &folder.run_with(&[("TZ", local)], &format!("stats --by day --json {flags}a")),
            "day",
        )
    };
    assert_eq!(day("UTC", ""), json!(["2026-12-24"]));
    assert_eq!(day("Asia/Tokyo", ""), json!(["2026-12-25"]));
    assert_eq!(day("Asia/Tokyo", "--timezone -08:00 "), json!(["2026-12-24"]));
    assert_eq!(day("UTC", "--timezone Europe/Berlin "), json!(["2026-12-25"]));
    folder.run("stats --timezone Mars/Olympus a").assert_exit(2, &["Mars/Olympus"]);
}

#[test]
fn a_period_has_its_first_and_its_last_day() {
    let folder = Folder::of(&[("a", &pi_run("m", 5))]);
    let cases = [
        ("UTC --since 2026-12-24 --until 2026-12-24", 1),
        ("UTC --since 2026-12-25", 0),
        ("UTC --since 2026-12-24T23:30", 1),
        ("UTC --until 2026-12-24T23:30", 0),
        ("Asia/Tokyo --until 2026-12-24", 0),
        ("Asia/Tokyo --since 2026-12-24T23:31:00Z", 0),
        ("UTC --since 1000y", 1),
        ("UTC --until 1000y", 0),
    ];
    for (flags, runs) in cases {
        let stats = folder.run(&format!("stats --json --timezone {flags} a"));
        assert_eq!(column(&stats, "runs"), json!([runs]), "{flags}: {stats:?}");
    }
    folder.run("stats --since soon a").assert_exit(2, &["--since", "`soon`"]);
    folder.run("stats --since 2026-12-26 --until 2026-12-24 a").assert_exit(2, &["after --until"]);
}

#[test]
fn what_the_totals_lack_or_have_twice_is_noted() {
    let folder = Folder::of(&[
        ("stream", &read("codex/plain-0.177.3.jsonl")),
        ("saved", &read("codex/plain-0.177.3.session.jsonl")),
    ]);
    folder.run("stats --json --since 2026-01-01 stream").assert_exit(0, &["leaves out 1 run"]);
    folder.run("stats --json .").assert_exit(0, &["1 session twice"]);
}

#[test]
fn each_tool_has_percentiles_and_each_cause_an_example() {
    let folder = mixed();
    let tools = json_lines(&folder.run("stats --by tool --json logs/pi.jsonl").quiet_success());
    let bash = tools.iter().find(|group| group["tool"] == "bash").unwrap();
    let keys = ["tool_calls", "tool_errors", "median_ms", "p95_ms"];
    assert_eq!(keys.map(|key| &bash[key]), [2, 1, 28, 782]);

    let causes = folder.run("stats --by cause --json logs");
    assert_eq!(column(&causes, "cause"), json!([null, "auth"]));
    assert_eq!(column(&causes, "example_file"), json!([null, "logs/denied.jsonl"]));
    assert_eq!(column(&causes, "example_line"), json!([null, 5]));
}

#[test]
fn a_guests_text_is_never_a_formula_in_csv() {
    let models = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "a;=1", "a,\"=1\n=2"];
    let log = models.map(|model| pi_run(model, 5)).concat();
    let text = run(&["stats", "--by", "model", "--csv"], log).quiet_success();
    let rows: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), models.len());
    for part in rows.iter().flatten().flat_map(|cell| cell.split(';')) {
        assert!(!part.trim_start().starts_with(['=', '+', '-', '@']), "{part:?}");
        assert!(!part.contains(char::is_control), "{part:?}");
    }
}

#[test]
fn an_unknown_cost_is_never_zero() {
    let folder = Folder::of(&[("a", &pi_run("m", 5)), ("b", &read(BAD))]);
    assert_eq!(column(&folder.run("stats --json ."), "usage/cost"), json!([null]));
    let csv = "runs,failed,tool_calls,tool_errors,input,output,cache_read,cache_write,cost,estimated_cost,unpriced_models,warned\n\
        2,1,0,0,5,1,0,0,,,m,0\n";
    assert_eq!(folder.run("stats --csv .").stdout, csv);
    let table = folder.run("stats .").stdout;
    assert!(table.contains("  ?  ") && table.contains("? = no reported cost"), "{table}");
}

#[test]
fn a_file_without_prices_is_refused_by_name() {
    let folder = Folder::of(&[("a", &read(GOOD)), ("package.json", "{\"name\": \"x\"}")]);
    folder
        .run("stats --prices package.json a")
        .assert_exit(2, &["package.json", "not a price file"]);
    folder.run("stats --prices gone.json a").assert_exit(2, &["gone.json"]);
}
