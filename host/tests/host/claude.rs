//! Claude Code: every recording's row, and each way in which its records mislead.

use guestwire_host::protocol::{Format, Json};
use guestwire_host::{
    Activity, ActivityKind, Cause, Outcome, RunResult, Status, StepKind, StepStatus, Tracker, Usage,
};

use crate::{activities, outcomes, recording, track};

/// The recording `claude/NAME.jsonl`.
fn log(name: &str) -> String {
    String::from_utf8(recording(&format!("claude/{name}.jsonl"))).unwrap()
}

/// The lines of `log` ahead of the last one that has `needle`.
fn cut_before(log: &str, needle: &str) -> String {
    let line_start = log[..log.rfind(needle).unwrap()].rfind('\n').unwrap() + 1;
    log[..line_start].to_owned()
}

fn stdout(name: &str) -> Vec<Activity> {
    activities(Format::Claude, log(name))
}

fn runs_of(format: Format, input: &str) -> Vec<Outcome> {
    outcomes(&activities(format, input)).into_iter().cloned().collect()
}

fn runs(input: &str) -> Vec<Outcome> {
    runs_of(Format::Claude, input)
}

fn statuses(input: &str) -> Vec<Status> {
    runs(input).iter().map(|run| run.status).collect()
}

#[track_caller]
fn only_run(name: &str) -> Outcome {
    let format = if name.ends_with(".session") { Format::ClaudeSession } else { Format::Claude };
    let [run] = runs_of(format, &log(name)).try_into().unwrap();
    run
}

fn total(usages: impl IntoIterator<Item = Usage>) -> Usage {
    let mut total = Usage::default();
    for usage in usages {
        total += usage;
    }
    total
}

fn usage_events<'a>(activities: impl IntoIterator<Item = &'a Activity>) -> Usage {
    total(activities.into_iter().filter_map(|activity| match activity.kind {
        ActivityKind::Usage { usage, .. } => Some(usage),
        _ => None,
    }))
}

fn text(activities: &[Activity]) -> String {
    let pieces = activities.iter().filter_map(|activity| match &activity.kind {
        ActivityKind::Text { text, .. } | ActivityKind::Reasoning { text, .. } => Some(&**text),
        _ => None,
    });
    pieces.collect()
}

#[track_caller]
fn assert_warns(run: &Outcome, words: &str) {
    assert!(run.warnings.iter().any(|note| note.message.contains(words)), "{:?}", run.warnings);
}

#[test]
fn a_held_run_keeps_its_session_when_another_writes_between_the_results() {
    let held =
        String::from_utf8(crate::recording("claude/subagent-background-2.1.358.jsonl")).unwrap();
    let (first, last) = held.trim_end().rsplit_once('\n').unwrap();
    let other = r#"{"type":"system","subtype":"init","session_id":"other"}"#;
    let log = format!("{first}\n{other}\n{last}\n");
    let activities = crate::outcome_table::follow(Format::Claude, log, None);
    let runs = crate::outcomes(&activities);
    assert!(runs.len() == 3 && runs.iter().all(|run| run.id.is_some()), "{runs:?}");
}

#[test]
fn every_row_of_the_table_holds() {
    let table = String::from_utf8(recording("claude/outcomes.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 100);
    let mut wrong = Vec::new();
    for row in rows {
        let exit = row[2].strip_prefix("--exit-code ").map(|code| code.parse().unwrap());
        let input = recording(row[0].trim_end_matches(".gz"));
        let (activities, _) = track(Tracker::new(row[1].parse().unwrap()), input, exit);
        let runs = outcomes(&activities);
        let usage = total(runs.iter().map(|run| run.usage));
        let statuses: Vec<_> = runs.iter().map(|run| run.status.to_string()).collect();
        let found = [
            runs.iter().map(|run| run.tool_calls).sum(),
            runs.iter().map(|run| run.tool_errors).sum(),
            usage.input,
            usage.output,
            usage.cache_read,
            usage.cache_write,
        ];
        let found = found.map(|count| count.map(|count| count as f64));
        let agrees = |(found, expected): (Option<f64>, &&str)| match expected.parse::<f64>() {
            Ok(expected) => found.is_some_and(|found| (found - expected).abs() < 1e-8),
            Err(_) => found.is_none(),
        };
        if statuses.join(",") != row[3]
            || !found.into_iter().chain([usage.cost]).zip(&row[4..]).all(agrees)
            || usage_events(&activities).input != usage.input
        {
            wrong.push(format!("{}: {statuses:?} {found:?} {:?}", row[0], usage.cost));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_failure_has_the_cause_of_its_codes() {
    let expected = [
        ("api-401-2.0.76", Cause::Auth),
        ("api-401-2.0.76.session", Cause::Auth),
        ("api-401-2.1.358", Cause::Auth),
        ("api-500-2.0.76", Cause::Provider),
        ("bare-api-500-2.1.358", Cause::Provider),
        ("budget-2.1.358", Cause::Limit),
        ("hook-defer-2.1.358", Cause::Other),
        ("hook-prompt-blocked-2.1.358", Cause::Refused),
        ("max-turns-2.0.76", Cause::Limit),
        ("no-key-2.1.358", Cause::Auth),
        ("prompt-too-long-2.1.358", Cause::ContextLength),
        ("refusal-2.1.358", Cause::Refused),
    ];
    assert_eq!(expected.map(|(name, _)| (name, only_run(name).cause.unwrap())), expected);
}

#[test]
fn an_api_error_under_success_is_the_reason_and_no_answer() {
    let run = only_run("bare-api-500-2.1.358");
    assert!(run.reason.starts_with("API Error: 500"), "{}", run.reason);
    assert!(run.text.is_none_or(|answer| !answer.contains("API Error")));
}

#[test]
fn an_error_that_the_run_recovers_from_is_kept() {
    let run = only_run("cut-after-tool-2.1.358");
    assert_eq!((run.status, run.errors.len()), (Status::Succeeded, 1));
}

#[test]
fn a_verdict_that_cannot_be_read_is_no_success() {
    let result = r#"{"type":"result","subtype":"success","is_error":"true"}"#;
    assert_eq!(statuses(result), [Status::Incomplete]);
}

#[test]
fn a_result_that_is_torn_ahead_of_its_type_is_a_run() {
    let result = log("json-tools-2.1.358");
    let torn = format!("{result}{}", &result[..200]);
    assert_eq!(statuses(&torn), [Status::Succeeded, Status::Incomplete]);
}

#[test]
fn an_unknown_terminal_reason_gives_a_warning() {
    let log = log("text-2.1.358").replace(r#""completed""#, r#""stop_hook_prevented""#);
    assert_warns(&runs(&log)[0], "stop_hook_prevented");
}

#[test]
fn an_empty_answer_gives_a_warning() {
    assert_warns(&only_run("empty-answer-2.1.358"), "empty");
}

#[test]
fn a_denied_call_gives_a_warning() {
    assert_warns(&only_run("permission-denied-2.0.76"), "Write");
}

#[test]
fn structured_output_is_the_result() {
    let expected = Json::from_json(log("structured-2.1.358").lines().last().unwrap()).unwrap();
    let expected = RunResult::Value(expected.get("structured_output").unwrap());
    assert_eq!(only_run("structured-2.1.358").result, Some(expected));
}

#[test]
fn text_is_the_same_with_and_without_partial_messages() {
    for name in ["thinking-partial-2.0.76", "tools-partial-2.1.358", "unicode-2.1.358"] {
        let log = log(name);
        let whole: Vec<_> =
            log.split('\n').filter(|line| !line.contains("\"stream_event\"")).collect();
        let whole = whole.join("\n");
        assert!(whole.len() < log.len(), "{name} has no partial messages");
        assert_eq!(text(&stdout(name)), text(&activities(Format::Claude, whole)), "{name}");
    }
}

#[test]
fn a_retry_that_has_no_deltas_still_gives_its_text() {
    let text = text(&stdout("cut-after-block-2.0.76"));
    assert_eq!(text.matches("A finished block.").count(), 1);
    assert_eq!(text.matches("The second attempt is whole.").count(), 1);
}

#[test]
fn a_cut_model_call_gives_a_warning() {
    assert_warns(&only_run("cut-sse-error-2.1.358"), "cut short");
}

#[test]
fn tokens_are_reported_ahead_of_the_result() {
    let all = stdout("tools-2.1.358");
    let last_line = all.last().unwrap().line;
    let early = usage_events(all.iter().filter(|activity| activity.line < last_line));
    assert!(early.input > Some(700), "{early:?}");
}

#[test]
fn a_model_that_the_totals_call_by_another_name_counts_once() {
    let log = log("tools-2.1.358").replace(r#""model":"claude-sonnet-4-6""#, r#""model":"other""#);
    assert_eq!(runs(&log)[0].usage, only_run("tools-2.1.358").usage);
}

#[test]
fn a_result_that_names_no_model_gives_its_plain_totals() {
    let result = r#"{"type":"result","subtype":"success","total_cost_usd":0.5,"usage":{"input_tokens":7},"modelUsage":{}}"#;
    let usage = runs(result)[0].usage;
    assert_eq!((usage.input, usage.cost), (Some(7), Some(0.5)));
}

#[test]
fn cumulative_totals_start_again_in_a_new_process_of_the_same_session() {
    let parts = ["resume-2-resumed-2.0.76", "resume-1-first-2.0.76"];
    let joined: Vec<_> = runs(&parts.map(log).concat()).iter().map(|run| run.usage).collect();
    assert_eq!(joined, parts.map(|name| only_run(name).usage));
}

#[test]
fn the_tokens_of_a_killed_process_are_not_taken_from_the_next() {
    let parts = [cut_before(&log("tools-2.1.358"), "\"result\""), log("tools-2.1.358")];
    assert_eq!(runs(&parts.concat())[1].usage, only_run("tools-2.1.358").usage);
}

#[test]
fn the_json_result_of_a_resumed_session_warns_of_its_past() {
    assert_warns(&only_run("json-resume-2-resumed-2.1.358"), "resumed");
}

#[test]
fn the_past_is_left_out_of_a_json_result_where_the_log_shows_it() {
    let joined = log("json-resume-1-first-2.1.358") + &log("json-resume-2-resumed-2.1.358");
    assert_eq!(runs(&joined)[1].usage.input, Some(152));
}

#[test]
fn a_lone_result_warns_that_it_shows_no_calls() {
    assert_warns(&only_run("json-tools-2.1.358"), "tool calls");
}

#[test]
fn an_array_that_is_cut_never_succeeds() {
    let array = log("json-verbose-2.1.358");
    let [run] = runs(array.trim_end().strip_suffix(']').unwrap()).try_into().unwrap();
    assert_eq!((run.status, run.tool_calls), (Status::Incomplete, Some(1)));
}

/// The one sub-agent's name, how it ended, and the activities inside its step.
#[track_caller]
fn sub_agent(name: &str) -> (String, StepStatus, Vec<Activity>) {
    let mut all = stdout(name);
    let ends = all.iter().filter_map(|activity| match &activity.kind {
        ActivityKind::StepEnd { id, kind: StepKind::Agent, name, status, .. } => {
            Some((*id, name.clone(), status.clone()))
        }
        _ => None,
    });
    let [(step, name, status)] = ends.collect::<Vec<_>>().try_into().unwrap();
    let mut inside = vec![Some(step)];
    all.retain(|activity| {
        let is_inside = inside.contains(&activity.step);
        if let (ActivityKind::StepStart { id, .. }, true) = (&activity.kind, is_inside) {
            inside.push(Some(*id));
        }
        is_inside
    });
    (name, status, all)
}

#[test]
fn a_sub_agent_is_a_step_with_its_own_calls_and_tokens() {
    for (log, input) in [("subagent-2.0.76", 167 + 180), ("subagent-2.1.358", 141 + 154)] {
        let (name, status, inside) = sub_agent(log);
        let calls = inside.iter().filter(|activity| {
            matches!(activity.kind, ActivityKind::ToolStart { parent: Some(_), .. })
        });
        assert_eq!((&*name, status, calls.count()), ("scout", StepStatus::Succeeded, 2), "{log}");
        assert_eq!(usage_events(&inside).input, Some(input), "{log}");
    }
}

#[test]
fn a_background_sub_agent_outlives_its_call_and_the_result() {
    let (_, status, inside) = sub_agent("stdin-subagent-background-2.1.358");
    assert_eq!((status, &*text(&inside)), (StepStatus::Succeeded, "Three lines."));
}

#[test]
fn a_sub_agent_gives_neither_the_answer_nor_the_model() {
    let run = &runs(&log("stdin-subagent-background-2.1.358"))[0];
    assert_eq!(run.text.as_deref(), Some("The scout is still working."));
    assert_eq!(run.model.as_deref(), Some("claude-sonnet-4-6"));
}

#[test]
fn a_sub_agent_that_never_finished_gives_a_warning() {
    assert_warns(&only_run("subagent-background-sigterm-2.1.358"), "sub-agent");
}

#[test]
fn held_results_close_their_runs_oldest_first() {
    let answers: Vec<_> =
        runs(&log("subagent-background-2.1.358")).into_iter().filter_map(|run| run.text).collect();
    assert_eq!(answers, ["The scout is still working.", "The scout has now reported three lines."]);
}

#[test]
fn a_log_cut_between_two_held_results_leaves_the_second_run_incomplete() {
    let cut = cut_before(&log("subagent-background-2.1.358"), r#""type":"result""#);
    assert_eq!(statuses(&cut), [Status::Succeeded, Status::Incomplete]);
}

#[test]
fn a_second_init_with_no_task_behind_it_means_that_the_first_run_died() {
    let whole = log("subagent-background-2.1.358");
    let joined = cut_before(&whole, "task_progress") + &whole;
    assert_eq!(statuses(&joined), [Status::Incomplete, Status::Succeeded, Status::Succeeded]);
}

#[test]
fn the_empty_result_of_a_resumed_session_is_no_run() {
    let resumed = cut_before(&log("resume-task-2-resumed-2.1.358"), r#""subtype":"init""#);
    assert_eq!(statuses(&resumed), [Status::Incomplete]);
    assert_eq!(statuses(&(log("resume-task-1-first-2.1.358") + &resumed)), [Status::Succeeded]);
}

#[test]
fn a_calls_start_and_end_have_their_times() {
    let mut all = stdout("tools-2.1.358");
    all.retain(|activity| {
        matches!(activity.kind, ActivityKind::ToolStart { .. } | ActivityKind::ToolEnd { .. })
    });
    assert_eq!(all.iter().filter_map(|activity| activity.time).count(), 10);
}

#[test]
fn a_saved_reply_with_no_stop_reason_gives_a_warning() {
    assert_warns(&only_run("sigint-text-2.0.76.session"), "no stop reason");
}

#[test]
fn a_saved_placeholder_for_the_output_gives_a_warning() {
    assert_warns(&only_run("bare-cut-after-block-2.1.358.session"), "too low");
}

#[test]
fn a_saved_compaction_gives_a_warning() {
    assert_warns(&only_run("bare-compact-auto-2.1.358.session"), "compaction");
}

#[test]
fn a_sub_agents_file_is_a_run_beside_its_parents() {
    let joined = log("subagent-2.0.76.session") + &log("subagent-2.0.76.agent-afc319d.session");
    let runs = runs_of(Format::ClaudeSession, &joined);
    let found: Vec<_> = runs.iter().map(|run| (run.name.as_deref(), run.tool_calls)).collect();
    assert_eq!(found, [(None, Some(1)), (Some("afc319d"), Some(2))]);
}

#[test]
fn a_thought_that_comes_after_its_runs_outcome_is_in_a_run() {
    let thought = r#"{"type":"assistant","parentUuid":"p","sessionId":"s","message":{"id":"m","content":[{"type":"thinking","thinking":"Hm."}]}}"#;
    let other = r#"{"type":"user","isSidechain":true,"agentId":"a","message":{"content":"Go."}}"#;
    let activities = activities(Format::ClaudeSession, [thought, other, thought].join("\n"));
    let is_thought = |it: &&Activity| matches!(it.kind, ActivityKind::Reasoning { .. });
    let in_run: Vec<_> = activities.iter().filter(is_thought).map(|it| it.run.is_some()).collect();
    assert_eq!(in_run, [true, true]);
}
