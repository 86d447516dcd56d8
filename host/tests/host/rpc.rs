//! ACP and Codex's app-server: their recordings, and what no recording shows.

use guestwire_codecs::Detector;
use guestwire_host::Status::{self, Cancelled, Failed, Incomplete, Succeeded};
use guestwire_host::protocol::Format;
use guestwire_host::{ActivityKind, Cause, Outcome, WarningCode};
use serde_json::{Value, json};

use crate::{activities, outcomes, recording};

/// In the order of their starts.
fn runs_of(format: Format, input: impl AsRef<[u8]>) -> Vec<Outcome> {
    let mut all = activities(format, input);
    all.sort_by_key(|activity| activity.run);
    outcomes(&all).into_iter().cloned().collect()
}

fn recorded(name: &str) -> Vec<Outcome> {
    let format = name.split('/').next().unwrap().parse().unwrap();
    runs_of(format, recording(&format!("{name}.jsonl")))
}

fn made(format: Format, messages: &[Value]) -> Vec<Outcome> {
    runs_of(format, messages.iter().map(|it| format!("{it}\n")).collect::<String>())
}

fn statuses(runs: &[Outcome]) -> Vec<Status> {
    runs.iter().map(|run| run.status).collect()
}

fn warns(run: &Outcome, code: WarningCode) -> bool {
    run.warnings.iter().any(|note| note.code == Some(code))
}

fn greeting(agent: &str, version: u64) -> Value {
    json!({"id": 0, "result": {"protocolVersion": version, "agentInfo": {"name": agent}}})
}

fn update(update: Value) -> Value {
    json!({"method": "session/update", "params": {"sessionId": "s", "update": update}})
}

fn text(text: &str) -> Value {
    update(
        json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}),
    )
}

fn call(kind: &str, status: &str) -> Value {
    update(json!({"sessionUpdate": kind, "toolCallId": "c", "status": status}))
}

fn prompt(id: u64) -> Value {
    json!({"id": id, "method": "session/prompt", "params": {"sessionId": "s", "prompt": []}})
}

fn end_turn(id: u64) -> Value {
    json!({"id": id, "result": {"stopReason": "end_turn"}})
}

#[test]
fn every_row_of_the_tables_holds_and_is_detected() {
    for folder in ["acp", "codex-app"] {
        let table = String::from_utf8(recording(&format!("{folder}/outcomes.tsv"))).unwrap();
        assert!(table.lines().count() > 5);
        for row in table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
            let runs = recorded(row[0].trim_end_matches(".jsonl"));
            let found: Vec<_> = runs.iter().map(|run| run.status.to_string()).collect();
            assert_eq!(found.join(","), row[3], "{}", row[0]);
            let figures = |run: &Outcome| {
                let usage = run.usage;
                let billionths = usage.cost.map(|cost| (cost * 1e9).round() as u64);
                [
                    run.tool_calls,
                    run.tool_errors,
                    usage.input,
                    usage.output,
                    usage.cache_read,
                    usage.cache_write,
                    billionths,
                ]
            };
            for (column, cell) in row[4..11].iter().enumerate().filter(|(_, cell)| **cell != "-") {
                let sum: u64 = runs.iter().filter_map(|run| figures(run)[column]).sum();
                let expected = cell.parse::<f64>().unwrap() * if column == 6 { 1e9 } else { 1.0 };
                assert_eq!(sum, expected.round() as u64, "column {column} of {}", row[0]);
            }
            let lacks_tokens = runs.iter().any(|run| warns(run, WarningCode::TokensMissing));
            // Nothing shows whether OpenCode's last model call was its only one.
            let may_lack_tokens = row[6] == "-" || row[0].contains("opencode-permission");
            assert_eq!(lacks_tokens, may_lack_tokens, "{}", row[0]);

            let mut detector = Detector::new().with_second_record(true);
            detector.feed(&recording(row[0]));
            detector.finish();
            assert_eq!(detector.format().map(Format::name), Ok(folder), "{}", row[0]);
        }
    }
}

#[test]
fn other_json_rpc_is_neither_format() {
    let mut detector = Detector::new();
    for message in [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "clientInfo": {"name": "a"}}}),
        json!({"jsonrpc": "2.0", "id": 0, "result": {"protocolVersion": "2025-06-18"}}),
        json!({"id": 1, "result": {"tools": []}}),
        json!({"id": 2, "error": {"code": -32601, "message": "no"}}),
    ] {
        detector.feed(format!("{message}\n").as_bytes());
    }
    detector.finish();
    assert_eq!(detector.format().unwrap_err().candidates(), []);
}

#[test]
fn codexs_end_turn_after_a_system_error_is_a_failure_with_its_text_as_the_reason() {
    let run = &recorded("acp/codex-api-500-2.14.1")[0];
    assert!(run.reason.contains("high demand"), "{}", run.reason);
    assert_eq!((run.status, run.cause, &run.text), (Failed, Some(Cause::Provider), &None));
}

#[test]
fn a_failure_in_the_results_meta_is_one_whoever_the_agent_is() {
    let failure = json!({"sessionFailure": {"severity": "error", "title": "Bad request"}});
    let result = json!({"stopReason": "end_turn", "_meta": {"jetbrains": {"air": failure}}});
    let runs = made(Format::Acp, &[greeting("new", 1), json!({"id": 2, "result": result})]);
    assert_eq!((runs[0].status, runs[0].reason.as_str()), (Failed, "Bad request"));
}

#[test]
fn a_success_is_in_doubt_only_from_an_agent_that_hides_failures() {
    for (agent, is_in_doubt) in [
        ("gemini-cli", true),
        ("OpenCode", true),
        ("pi-acp", true),
        ("@agentclientprotocol/codex-acp", false),
    ] {
        let runs = made(Format::Acp, &[greeting(agent, 1), text("Nine."), end_turn(2)]);
        assert_eq!(
            (runs[0].status, warns(&runs[0], WarningCode::EndingInDoubt)),
            (Succeeded, is_in_doubt),
            "{agent}"
        );
    }
}

#[test]
fn a_turn_with_nothing_in_it_means_what_it_does_for_its_agent() {
    for (agent, status) in [("gemini-cli", Failed), ("pi-acp", Incomplete), ("new", Succeeded)] {
        assert_eq!(statuses(&made(Format::Acp, &[greeting(agent, 1), end_turn(2)])), [status]);
    }
}

#[test]
fn the_answer_leaves_out_history_sub_agents_and_another_prompts_text() {
    let answer = |name, run: usize| recorded(name)[run].text.clone();
    assert_eq!(answer("acp/gemini-load-0.72.0", 0).unwrap(), "It will fall by noon.");
    assert_eq!(answer("acp/claude-v2-subagent-0.117.1", 0).unwrap(), "The tide is at 42 cm.");
    assert_eq!(answer("acp/gemini-overlap-0.72.0.both", 0), None);
    assert_eq!(answer("acp/gemini-overlap-0.72.0.both", 1).unwrap(), "It will fall by noon.");
    assert_eq!(answer("acp/pi-api-500-0.0.34", 0), None);
}

#[test]
fn one_model_call_that_ends_two_prompts_counts_once() {
    let inputs: Vec<_> =
        recorded("acp/opencode-overlap-1.19.5").iter().map(|run| run.usage.input).collect();
    assert_eq!(inputs, [Some(1100), None]);
}

#[test]
fn an_unknown_agents_total_shows_what_its_counts_include() {
    // 100 new tokens of input, 30 from the cache, 20 of text and 7 of thoughts.
    for (input, output, total) in [(100, 27, 157), (100, 20, 157), (130, 27, 157), (130, 20, 157)] {
        let usage = json!({"inputTokens": input, "outputTokens": output, "cachedReadTokens": 30, "thoughtTokens": 7, "totalTokens": total});
        let ending = json!({"id": 2, "result": {"stopReason": "end_turn", "usage": usage}});
        let usage = made(Format::Acp, &[greeting("new", 1), ending])[0].usage;
        assert_eq!((usage.input, usage.output), (Some(100), Some(27)), "{input} in, {output} out");
    }
}

#[test]
fn a_call_starts_with_its_whole_arguments() {
    for name in ["claude-background-0.117.1", "opencode-permission-denied-1.19.5"] {
        let all = activities(Format::Acp, recording(&format!("acp/{name}.jsonl")));
        let start = all.iter().find_map(|activity| match &activity.kind {
            ActivityKind::ToolStart { name, args, .. } => {
                Some((name.to_lowercase(), args.clone()?))
            }
            _ => None,
        });
        let (tool, args) = start.unwrap();
        assert!(tool == "bash" && args.get("command").is_some(), "{name}: {tool} {args}");
    }
}

#[test]
fn a_call_that_fails_after_its_turn_is_that_turns_error() {
    let late = call("tool_call_update", "failed");
    let first = [greeting("new", 1), call("tool_call", "in_progress"), end_turn(2)];
    let runs = made(Format::Acp, &[&first[..], &[text("Nine."), late, end_turn(3)]].concat());
    assert_eq!(runs.iter().map(|run| run.tool_errors).collect::<Vec<_>>(), [Some(1), Some(0)]);
}

#[test]
fn a_later_turn_can_use_a_calls_id_again() {
    let turn =
        |id| [call("tool_call", "completed"), call("tool_call_update", "completed"), end_turn(id)];
    let runs = made(Format::Acp, &[&[greeting("new", 1)][..], &turn(2), &turn(3)].concat());
    assert_eq!(runs.iter().map(|run| run.tool_calls).collect::<Vec<_>>(), [Some(1), Some(1)]);
}

#[test]
fn with_the_clients_side_a_stray_text_or_a_refused_setting_is_no_run() {
    let setting = json!({"id": 3, "method": "session/set_mode", "params": {}});
    let refusal = json!({"id": 3, "error": {"code": -32602, "message": "no such mode"}});
    let log = [
        greeting("new", 1),
        prompt(2),
        text("One."),
        setting,
        refusal,
        end_turn(2),
        text("Stray."),
        prompt(4),
        text("Two."),
        end_turn(4),
        prompt(5),
    ];
    let runs = made(Format::Acp, &log);
    assert_eq!(statuses(&runs), [Succeeded, Succeeded, Incomplete]);
    assert_eq!(runs[1].text.as_deref(), Some("Two."));
}

#[test]
fn the_agents_own_open_request_does_not_take_the_ending_with_its_id() {
    let question = json!({"id": 2, "method": "session/request_permission", "params": {"sessionId": "s", "options": []}});
    let cancelled = json!({"id": 2, "result": {"stopReason": "cancelled"}});
    let error = json!({"id": 2, "error": {"code": -32603, "message": "no"}});
    let both = made(Format::Acp, &[greeting("new", 1), prompt(2), question.clone(), cancelled]);
    let alone = made(Format::Acp, &[greeting("new", 1), text("Wait."), question, error]);
    assert_eq!([statuses(&both), statuses(&alone)], [[Cancelled], [Failed]]);
}

#[test]
fn the_first_cost_of_a_session_from_before_the_log_may_include_its_past() {
    let cost = update(
        json!({"sessionUpdate": "usage_update", "cost": {"amount": 0.5, "currency": "USD"}}),
    );
    for (opened, is_new) in
        [(json!({"sessionId": "s"}), true), (json!({"configOptions": []}), false)]
    {
        let opened = json!({"id": 1, "result": opened});
        let runs = made(
            Format::Acp,
            &[greeting("new", 1), opened, text("Nine."), cost.clone(), end_turn(2)],
        );
        assert_eq!(
            (runs[0].usage.cost, warns(&runs[0], WarningCode::IncludesPast)),
            (Some(0.5), !is_new)
        );
    }
}

#[test]
fn the_app_servers_codes_give_the_cause() {
    assert_eq!(recorded("codex-app/codex-overflow-0.177.3")[0].cause, Some(Cause::ContextLength));
    assert_eq!(recorded("codex-app/codex-no-key-0.177.3")[0].cause, Some(Cause::Auth));
}

#[test]
fn a_sub_agent_that_outlasts_its_root_still_counts_in_that_run() {
    let turn = |method: &str, thread: &str, status: &str| json!({"method": method, "params": {"threadId": thread, "turn": {"id": thread, "rootTurnId": "root", "status": status}}});
    let total = json!({"total": {"inputTokens": 9, "outputTokens": 2}});
    let runs = made(
        Format::CodexApp,
        &[
            turn("turn/started", "root", "inProgress"),
            turn("turn/started", "child", "inProgress"),
            turn("turn/completed", "root", "completed"),
            json!({"method": "thread/tokenUsage/updated", "params": {"threadId": "child", "turnId": "child", "tokenUsage": total}}),
            turn("turn/completed", "child", "failed"),
        ],
    );
    assert_eq!((statuses(&runs), runs[0].usage.input), (vec![Succeeded], Some(9)));
}

#[test]
fn streamed_output_past_its_limit_has_one_warning() {
    let meta = json!({"terminal_output_delta": {"data": "a".repeat(400_000)}});
    let piece =
        update(json!({"sessionUpdate": "tool_call_update", "toolCallId": "c", "_meta": meta}));
    for (pieces, warnings) in [(2, 0), (5, 1)] {
        let mut messages = vec![greeting("any", 1), call("tool_call", "in_progress")];
        messages.extend(vec![piece.clone(); pieces]);
        messages.extend([call("tool_call_update", "completed"), end_turn(1)]);
        let notes = &made(Format::Acp, &messages)[0].warnings;
        assert_eq!(notes.iter().filter(|note| note.message.contains("1 MiB")).count(), warnings);
    }
}
