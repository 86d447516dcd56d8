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
        ("logs/odd.jsonl", &pi_run(&"潮".repeat(20), 1_234_567)),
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
        "prices": null, "tokens_bound": "exact", "tool_calls_bound": "exact", "warnings": {},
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
fn what_the_totals_lack_is_said_with_its_reason() {
    let saved = read("claude/compact-auto-2.0.76.session.jsonl");
    let undated = read("codex/plain-0.177.3.jsonl").replace("-7f31-", "-4f31-");
    let folder = Folder::of(&[("undated", &undated), ("saved", &saved)]);
    folder.run("stats --json --since 2026-01-01 undated").assert_exit(0, &["leaves out 1 run"]);
    let group = &json_lines(&folder.run("stats --json saved").stdout)[0];
    assert!(
        group["tokens_bound"] == "at_least" && group["warnings"]["compaction_missing"] == 1,
        "{group}"
    );
    for command in ["stats saved", "summary ."] {
        let shown = folder.run(command).stdout;
        assert!(shown.contains("≥ in 1 run, a compaction's tokens were not saved"), "{shown}");
    }
}

#[test]
fn a_saved_session_has_a_marked_estimate_with_no_set_up() {
    let folder = Folder::of(&[("saved", &read("claude/bare-tools-2.1.358.session.jsonl"))]);
    let date = format!("prices of {}", guestwire_host::stats::Prices::default().edition());
    for command in ["stats", "summary", "view", "convert --to html", "convert --to markdown"] {
        let shown = folder.run(&format!("{command} saved")).stdout.replace('\\', "");
        assert!(
            ["0.0323", "estimate", &date].iter().all(|it| shown.contains(it)),
            "{command}: {shown}"
        );
    }
}

#[test]
fn local_reads_the_folders_that_each_agents_variables_name() {
    let folder = Folder::of(&[
        ("home/.claude/projects/p/s.jsonl", &read("claude/text-2.0.76.session.jsonl")),
        ("home/.pi/agent/sessions/p/s.jsonl", &read("pi/json-tools-1.10.0.session.jsonl")),
        ("home/.codex/sessions/unused.jsonl", &read("codex/plain-0.93.0.session.jsonl")),
        ("codex/sessions/s.jsonl", &read("codex/plain-0.177.3.session.jsonl")),
        ("codex/archived_sessions/s.jsonl", &read("codex/commands-0.177.3.session.jsonl")),
    ]);
    let stats = |home: &str, codex: &str| {
        let unset = [
            "CLAUDE_CONFIG_DIR",
            "GEMINI_CLI_HOME",
            "PI_CODING_AGENT_DIR",
            "PI_CODING_AGENT_SESSION_DIR",
        ];
        let set = [("HOME", home), ("USERPROFILE", home), ("CODEX_HOME", codex)];
        let variables: Vec<_> = unset.map(|name| (name, "")).into_iter().chain(set).collect();
        folder.run_with(&variables, "stats --local --json --by format")
    };
    assert_eq!(column(&stats("home", "codex"), "runs"), json!([1, 2, 1]));
    stats("empty", "empty").assert_exit(2, &["--local found no sessions"]);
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
fn each_container_of_a_log_is_a_source() {
    let of = |name, input| {
        pi_run("m", input).lines().map(|line| format!("{name}  | {line}\n")).collect::<String>()
    };
    let stats = run(&["stats", "--by", "source", "--json"], of("web-1", 5) + &of("job-1", 7));
    assert_eq!(column(&stats, "source"), json!(["job-1", "web-1"]));
    assert_eq!(column(&stats, "usage/input"), json!([7, 5]));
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
    let csv = "runs,failed,tool_calls,tool_errors,input,output,cache_read,cache_write,cost,estimated_cost,unpriced_models,warned,\
        prices,tokens_bound,tool_calls_bound,warnings\n\
        2,1,0,0,5,1,0,0,,,m,0,,exact,exact,\n";
    assert_eq!(folder.run("stats --csv .").stdout, csv);
    let table = folder.run("stats .").stdout;
    assert!(table.contains("  ?  ") && table.contains("? = no price"), "{table}");
}

#[test]
fn a_file_without_prices_is_refused_by_name() {
    let folder = Folder::of(&[("a", &read(GOOD)), ("package.json", "{\"name\": \"x\"}")]);
    folder
        .run("stats --prices package.json a")
        .assert_exit(2, &["package.json", "not a price file"]);
    folder.run("stats --prices gone.json a").assert_exit(2, &["gone.json"]);
}
