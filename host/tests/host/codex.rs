//! Codex: every recording's row, and each way in which its records mislead.

use std::time::Duration;

use guestwire_host::protocol::{Format, Json};
use guestwire_host::{
    Activity, ActivityKind, Cause, Outcome, Status, StepKind, StepStatus, Tracker, Usage,
};

use crate::{activities, outcomes, recording, track};

/// The recording `codex/NAME.jsonl`.
fn log(name: &str) -> String {
    String::from_utf8(recording(&format!("codex/{name}.jsonl"))).unwrap()
}

/// These records as lines, in which `'` stands for `"`.
fn lines(records: &[&str]) -> String {
    records.iter().map(|record| record.replace('\'', "\"") + "\n").collect()
}

/// `log` without the lines that have `needle`.
#[track_caller]
fn without(log: &str, needle: &str) -> String {
    assert!(log.contains(needle));
    log.split_inclusive('\n').filter(|line| !line.contains(needle)).collect()
}

/// The lines of `log` ahead of the last one that has `needle`.
fn cut_before(log: &str, needle: &str) -> String {
    log[..=log[..log.rfind(needle).unwrap()].rfind('\n').unwrap()].to_owned()
}

fn read(log: &str) -> Vec<Activity> {
    activities(if log.contains("\"payload\"") { Format::CodexSession } else { Format::Codex }, log)
}

fn runs(log: &str) -> Vec<Outcome> {
    outcomes(&read(log)).into_iter().cloned().collect()
}

#[track_caller]
fn only_run(log: &str) -> Outcome {
    let [run] = runs(log).try_into().unwrap();
    run
}

fn statuses(log: &str) -> Vec<Status> {
    runs(log).iter().map(|run| run.status).collect()
}

fn inputs(log: &str) -> Vec<Option<u64>> {
    runs(log).iter().map(|run| run.usage.input).collect()
}

fn pick<T>(log: &str, choose: impl Fn(ActivityKind) -> Option<T>) -> Vec<T> {
    read(log).into_iter().filter_map(|activity| choose(activity.kind)).collect()
}

fn texts(log: &str) -> Vec<String> {
    pick(log, |kind| if let ActivityKind::Text { text, .. } = kind { Some(text) } else { None })
}

/// All but its model calls.
fn steps(log: &str) -> Vec<(StepKind, StepStatus)> {
    pick(log, |kind| match kind {
        ActivityKind::StepEnd { kind, status, .. } if kind != StepKind::ModelCall => {
            Some((kind, status))
        }
        _ => None,
    })
}

#[track_caller]
fn assert_warns(run: &Outcome, words: &str) {
    assert!(run.warnings.iter().any(|note| note.message.contains(words)), "{:?}", run.warnings);
}

#[test]
fn every_row_of_the_table_holds() {
    let table = String::from_utf8(recording("codex/outcomes.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 100);
    for row in rows {
        let activities =
            activities(row[1].parse().unwrap(), recording(row[0].trim_end_matches(".gz")));
        let runs = outcomes(&activities);
        let (mut usage, mut in_events) = (Usage::default(), Usage::default());
        for activity in &activities {
            match &activity.kind {
                ActivityKind::RunEnd(run) => usage += run.usage,
                ActivityKind::Usage { usage, .. } => in_events += *usage,
                _ => {}
            }
        }
        let statuses: Vec<_> = runs.iter().map(|run| run.status.to_string()).collect();
        let counts = [
            runs.iter().map(|run| run.tool_calls).sum(),
            runs.iter().map(|run| run.tool_errors).sum(),
            usage.input,
            usage.output,
            usage.cache_read,
            usage.cache_write,
        ];
        assert_eq!(statuses.join(","), row[3], "{}", row[0]);
        let expected: Vec<_> = row[4..10].iter().map(|count| count.parse().ok()).collect();
        assert_eq!(counts[..], expected, "{}", row[0]);
        assert_eq!(in_events, usage, "{}", row[0]);
    }
}

#[test]
fn a_failure_has_one_cause_on_stdout_and_in_the_rollout() {
    for (name, cause) in [
        ("error-401", Cause::Auth),
        ("no-key", Cause::Auth),
        ("usage-limit", Cause::Quota),
        ("overflow", Cause::ContextLength),
        ("length", Cause::Limit),
    ] {
        for file in [format!("{name}-0.177.3"), format!("{name}-0.177.3.session")] {
            assert_eq!(only_run(&log(&file)).cause, Some(cause), "{file}");
        }
    }
}

mod stdout {
    use super::*;

    const THREAD: &str = "{'type':'thread.started','thread_id':'t1'}";
    const TURN: &str = "{'type':'turn.started'}";
    const FAILED: &str = "{'type':'turn.failed','error':{'message':'no'}}";

    fn completed(input: u64) -> String {
        format!("{{'type':'turn.completed','usage':{{'input_tokens':{input},'output_tokens':1}}}}")
    }

    fn item(event: &str, members: &str) -> String {
        format!("{{'type':'item.{event}','item':{{'id':'item_0',{members}}}}}")
    }

    #[test]
    fn a_plain_run_has_nothing_to_note() {
        let run = only_run(&log("commands-0.177.3"));
        assert_eq!((run.errors, run.warnings), (vec![], vec![]));
    }

    #[test]
    fn retries_end_nothing_and_are_listed_as_errors() {
        let run = only_run(&log("reconnect-0.177.3"));
        assert_eq!((run.status, run.errors.len()), (Status::Succeeded, 2));
        assert_eq!(run.text.as_deref(), Some("Recovered."));
    }

    fn retries(log: &str) -> Vec<(Option<u64>, Option<u64>, Option<String>)> {
        pick(log, |kind| match kind {
            ActivityKind::Retry { attempt, max_attempts, error, .. } => {
                Some((attempt, max_attempts, error))
            }
            _ => None,
        })
    }

    #[test]
    fn a_retry_has_its_numbers_and_its_cause() {
        let log = lines(&["{'type':'error','message':'Reconnecting... 2/5 (cut (twice))'}"]);
        assert_eq!(retries(&log), [(Some(2), Some(5), Some("cut (twice)".into()))]);
    }

    #[test]
    fn a_wait_for_the_network_is_a_retry_without_numbers() {
        let cause = "Connection failed: error sending request";
        assert_eq!(retries(&log("offline-0.177.3"))[0], (None, None, Some(cause.into())));
    }

    #[test]
    fn the_last_error_is_the_reason_of_a_run_without_an_ending() {
        let (_, run) = track(Tracker::new(Format::Codex), log("offline-0.177.3"), Some(1));
        assert_eq!(run.status, Status::Failed);
        assert!(run.reason.contains("waiting for network"), "{}", run.reason);
    }

    #[test]
    fn a_fatal_error_is_listed_once() {
        assert_eq!(only_run(&log("no-key-0.177.3")).errors.len(), 1);
    }

    #[test]
    fn a_failure_in_other_words_is_the_providers() {
        assert_eq!(only_run(&log("error-500-0.93.0")).cause, Some(Cause::Provider));
    }

    #[test]
    fn error_items_are_warnings_even_ahead_of_the_turn() {
        let run = only_run(&log("warnings-0.177.3"));
        assert_eq!((run.status, run.warnings.len()), (Status::Succeeded, 3));
    }

    #[test]
    fn runs_of_one_thread_get_the_differences_of_its_totals() {
        let log =
            log("resume-first-0.177.3") + &log("plain-0.93.0") + &log("resume-second-0.177.3");
        assert_eq!(inputs(&log), [Some(1745), Some(1226), Some(2037)]);
    }

    #[test]
    fn a_further_turn_continues_the_thread() {
        let log = lines(&[THREAD, TURN, &completed(10), TURN, &completed(25)]);
        assert_eq!(inputs(&log), [Some(10), Some(15)]);
    }

    #[test]
    fn a_total_that_fell_has_started_again() {
        let log = lines(&[THREAD, &completed(10), THREAD, &completed(7)]);
        assert_eq!(inputs(&log), [Some(10), Some(7)]);
    }

    #[test]
    fn after_an_overflow_even_a_higher_total_has_started_again() {
        let overflow = FAILED.replace("no", "out of room in the context window");
        let log = lines(&[THREAD, &completed(10), THREAD, &overflow, THREAD, &completed(25)]);
        assert_eq!(inputs(&log), [Some(10), None, Some(25)]);
    }

    #[test]
    fn a_start_that_is_glued_to_text_still_names_its_thread() {
        let glued = format!("banner {}", THREAD.replace("t1", "t2"));
        let log = lines(&[THREAD, TURN, &completed(10), &glued, TURN, &completed(25)]);
        assert_eq!(inputs(&log), [Some(10), Some(25)]);
    }

    #[test]
    fn work_without_tokens_is_warned_of() {
        for name in ["review-0.177.3", "usage-limit-0.177.3", "sigint-0.177.3"] {
            assert_warns(&only_run(&log(name)), "no tokens");
        }
    }

    #[test]
    fn an_unreadable_count_is_warned_of() {
        let log = lines(&[THREAD, "{'type':'turn.completed','usage':{'input_tokens':'many'}}"]);
        assert_warns(&only_run(&log), "could not be read");
    }

    #[test]
    fn a_success_without_text_is_warned_of() {
        assert_warns(&only_run(&log("empty-0.177.3")), "without any text");
    }

    #[test]
    fn the_last_of_several_final_answers_is_the_answer() {
        assert_eq!(only_run(&log("code-mode-0.177.3")).text.as_deref(), Some("Done."));
    }

    #[test]
    fn a_doubled_answer_comes_once_and_shows_a_resumed_thread() {
        let log = log("legacy-fork-0.177.3");
        assert_eq!(texts(&log), ["Forked."]);
        assert_warns(&only_run(&log), "resumed or forked");
    }

    #[test]
    fn a_search_starts_with_the_query_that_comes_at_its_end() {
        for name in ["web-search-0.93.0", "web-search-0.177.3"] {
            let queries = pick(&log(name), |kind| match kind {
                ActivityKind::ToolStart { args, .. } => args?.get("query")?.to_text(),
                _ => None,
            });
            assert_eq!(queries[0], "jsonl framing", "{name}");
        }
    }

    #[test]
    fn a_search_that_is_cut_off_still_counts() {
        let run = only_run(&lines(&[THREAD, &item("started", "'type':'web_search','query':''")]));
        assert_eq!((run.tool_calls, run.tool_errors), (Some(1), Some(0)));
    }

    #[test]
    fn a_declined_command_without_a_start_is_a_failed_call() {
        let declined = item("completed", "'type':'command_execution','status':'declined'");
        let run = only_run(&lines(&[THREAD, &declined]));
        assert_eq!((run.tool_calls, run.tool_errors), (Some(1), Some(1)));
    }

    #[test]
    fn an_mcp_call_without_a_result_has_its_error_as_output() {
        let outputs = pick(&log("mcp-0.177.3"), |kind| match kind {
            ActivityKind::ToolEnd { output, .. } => output,
            _ => None,
        });
        assert!(outputs[2].ends_with("warehouse offline"), "{outputs:?}");
    }

    #[test]
    fn an_item_of_a_new_type_is_passed_on() {
        let tags =
            pick(&lines(&[THREAD, &item("completed", "'type':'sketch'")]), |kind| match kind {
                ActivityKind::UnknownRecord { tag, .. } => tag,
                _ => None,
            });
        assert_eq!(tags, ["sketch"]);
    }

    #[test]
    fn a_message_that_cannot_be_read_is_warned_of() {
        let log = lines(&[THREAD, &item("completed", "'type':'agent_message','text':7")]);
        assert_warns(&only_run(&log), "`text`");
    }

    #[test]
    fn an_old_sub_agents_turns_begin_no_run_and_are_warned_of() {
        assert_warns(&only_run(&log("subagent-0.93.0")), "mixed in");
    }

    #[test]
    fn a_killed_run_does_not_take_the_next_ones_ending() {
        let log = log("sigkill-0.177.3") + &log("plain-0.177.3");
        assert_eq!(statuses(&log), [Status::Incomplete, Status::Succeeded]);
    }

    #[test]
    fn an_ending_whose_start_is_lost_is_another_run() {
        let log = lines(&[THREAD, TURN, &completed(10), FAILED]);
        assert_eq!(statuses(&log), [Status::Succeeded, Status::Failed]);
    }

    #[test]
    fn a_torn_ending_is_no_success() {
        let log = log("plain-0.177.3");
        assert_eq!(statuses(&log[..log.len() - 3]), [Status::Incomplete]);
    }
}

#[test]
fn each_task_of_a_sub_agent_is_a_step_and_its_tokens_are_warned_of() {
    for name in ["subagent-0.177.3", "subagent-0.177.3.session"] {
        let steps = steps(&log(name));
        let [(StepKind::Agent, StepStatus::Succeeded), (StepKind::Agent, StepStatus::Failed(why))] =
            &steps[..]
        else {
            panic!("{name}: {steps:?}")
        };
        assert!(why.contains("Bad request from the helper"), "{why}");
        assert_warns(&only_run(&log(name)), "own rollout file");
    }
}

mod rollout {
    use super::*;

    const HEADER: &str = "{'type':'session_meta','payload':{'id':'5'}}";
    const FORK: &str = "{'type':'session_meta','payload':{'id':'7','forked_from_id':'5'}}";
    const REPLY: &str =
        "{'type':'response_item','payload':{'type':'message','role':'assistant','content':[]}}";

    fn event(kind: &str, members: &str) -> String {
        format!("{{'type':'event_msg','payload':{{'type':'{kind}',{members}}}}}")
    }

    fn response(kind: &str, members: &str) -> String {
        format!("{{'ordinal':1,'type':'response_item','payload':{{'type':'{kind}',{members}}}}}")
    }

    fn started(turn: &str) -> String {
        event("task_started", &format!("'turn_id':'{turn}'"))
    }

    fn complete(turn: &str) -> String {
        event("task_complete", &format!("'turn_id':'{turn}'"))
    }

    fn prompt() -> String {
        event("user_message", "'message':'Tide?'")
    }

    fn count(total: u64, last: u64) -> String {
        let [total, last] = [total, last].map(|input| format!("{{'input_tokens':{input}}}"));
        event(
            "token_count",
            &format!("'info':{{'total_token_usage':{total},'last_token_usage':{last}}}"),
        )
    }

    fn call() -> String {
        response("function_call", "'name':'exec_command','arguments':'{','call_id':'c1'")
    }

    fn output(text: &str) -> String {
        let text = Json::new(text).unwrap();
        response("function_call_output", &format!("'call_id':'c1','output':{text}"))
    }

    /// The failed calls of a turn that has one call, and then these records.
    fn tool_errors(records: &[&str]) -> Option<u64> {
        only_run(&(lines(&[HEADER, &started("6"), &call()]) + &lines(records))).tool_errors
    }

    #[test]
    fn a_turn_has_its_model_and_its_times() {
        let run = only_run(&log("review-0.177.3.child.session"));
        assert_eq!(run.model.as_deref(), Some("gpt-5.5"));
        assert_eq!(run.duration, Some(Duration::from_millis(1350)));
        assert!(run.started.is_some());
    }

    #[test]
    fn each_turn_and_its_tokens_have_their_own_model() {
        let models = pick(&log("legacy-resumed-0.177.3.session"), |kind| match kind {
            ActivityKind::Usage { model, .. } => model,
            ActivityKind::RunEnd(run) => run.model.clone(),
            _ => None,
        });
        assert_eq!(models, [&["gpt-5.1-codex"; 4][..], &["gpt-5.5"; 2]].concat());
    }

    #[test]
    fn injected_context_is_no_prompt() {
        for name in ["plain-0.93.0.session", "plain-0.177.3.session"] {
            let prompts = pick(&log(name), |kind| match kind {
                ActivityKind::Prompt { text, .. } => Some(text),
                _ => None,
            });
            assert_eq!(prompts, ["Do the task."], "{name}");
        }
    }

    #[test]
    fn a_compaction_is_a_step_and_its_summary_is_no_text() {
        let log = log("compaction-0.177.3.session");
        assert_eq!(steps(&log), [(StepKind::Compaction, StepStatus::Succeeded)]);
        assert_eq!(texts(&log), ["Finished after compaction."]);
    }

    #[test]
    fn a_second_generation_sub_agent_is_a_step() {
        let steps = steps(&log("subagent-v2-0.177.3.session"));
        assert_eq!(steps, [(StepKind::Agent, StepStatus::Succeeded)]);
    }

    #[test]
    fn a_review_warns_of_the_reviewers_file() {
        assert_warns(&only_run(&log("review-0.177.3.session")), "reviewer");
    }

    #[test]
    fn an_old_review_with_its_doubled_prompt_is_one_run() {
        let enter = event("entered_review_mode", "'target':{}");
        let exit = event("exited_review_mode", "'review_output':{}");
        let log = lines(&[HEADER, &enter, &prompt(), &prompt(), &exit, REPLY]);
        assert_eq!(statuses(&log), [Status::Succeeded]);
    }

    #[test]
    fn an_old_review_that_is_cut_off_does_not_take_the_next_prompt() {
        let (enter, next) =
            (event("entered_review_mode", "'target':{}"), prompt().replace('?', "!"));
        let log = lines(&[HEADER, &enter, &prompt(), &next, REPLY, &count(5, 5)]);
        assert_eq!(statuses(&log), [Status::Incomplete, Status::Succeeded]);
    }

    #[test]
    fn an_error_of_the_wrong_type_still_fails_the_turn() {
        let run = only_run(&lines(&[&started("6"), &event("task_complete", "'error':'no'")]));
        assert_eq!((run.status, &*run.reason), (Status::Failed, "no"));
    }

    #[test]
    fn an_http_status_gives_the_cause_where_the_words_do_not() {
        let error = "'error':{'message':'no','codex_error_info':{'x':{'http_status_code':429}}}";
        let run = only_run(&lines(&[&event("task_complete", error)]));
        assert_eq!(run.cause, Some(Cause::RateLimit));
    }

    #[test]
    fn the_other_names_of_the_task_events_mean_the_same() {
        let log = log("overflow-resumed-0.177.3.session").replace("\"task_", "\"turn_");
        assert_eq!(statuses(&log), [Status::Failed, Status::Succeeded]);
    }

    #[test]
    fn a_prompt_in_mid_turn_begins_no_run() {
        let log = lines(&[HEADER, &started("6"), &prompt(), &prompt(), &complete("6")]);
        assert_eq!(statuses(&log), [Status::Succeeded]);
    }

    #[test]
    fn an_ending_whose_start_is_lost_is_another_run() {
        let abort = event("turn_aborted", "'turn_id':'7'");
        let log = lines(&[HEADER, &started("6"), &complete("6"), &abort]);
        assert_eq!(statuses(&log), [Status::Succeeded, Status::Cancelled]);
    }

    #[test]
    fn a_new_turn_without_its_ending_is_incomplete_although_the_model_replied() {
        let log = cut_before(&log("legacy-fork-0.177.3.session"), "task_complete");
        assert_eq!(statuses(&log), [Status::Incomplete]);
    }

    #[test]
    fn an_old_reply_is_not_whole_until_the_total_changes() {
        let log = lines(&[HEADER, &prompt(), &count(5, 5), REPLY, &count(5, 5)]);
        assert_eq!(statuses(&log), [Status::Incomplete]);
    }

    #[test]
    fn an_old_reply_beside_an_open_call_is_no_answer() {
        let log = lines(&[HEADER, &prompt(), &call(), REPLY, &count(5, 5)]);
        assert_eq!(statuses(&log), [Status::Incomplete]);
    }

    #[test]
    fn an_old_reply_is_no_answer_if_a_call_may_have_been_lost() {
        let torn = "{'type':'response_item','payload':{'type':'function_call','na";
        let log = lines(&[HEADER, &prompt(), REPLY, torn, &count(5, 5)]);
        assert_eq!(statuses(&log), [Status::Incomplete]);
    }

    #[test]
    fn an_old_codex_that_goes_on_with_a_new_ones_file_has_its_tokens() {
        let log =
            log("legacy-resumed-0.177.3.session") + &lines(&[&prompt(), REPLY, &count(9000, 7)]);
        let last = runs(&log).pop().unwrap();
        assert_eq!((last.status, last.usage.input), (Status::Succeeded, Some(7)));
    }

    #[test]
    fn copies_end_at_a_turn_that_is_younger_than_the_thread() {
        let log = without(&log("legacy-fork-0.177.3.session"), "thread_settings_applied");
        assert_eq!(inputs(&log), [Some(1112)]);
    }

    #[test]
    fn a_copied_total_is_the_baseline_of_the_forks_own() {
        let (copy, own) = (count(5, 5), count(12, 7));
        let log = lines(&[FORK, HEADER, &started("6"), &copy, &started("8"), &copy, &own]);
        assert_eq!(inputs(&log), [Some(7)]);
    }

    #[test]
    fn a_fork_of_a_fork_skips_both_histories() {
        let header = FORK.replace('7', "9").replace('5', "7");
        let log = lines(&[&header, FORK, HEADER, &started("6"), &started("8"), &started("a")]);
        assert_eq!(only_run(&log).id.as_deref(), Some("9"));
    }

    #[test]
    fn a_paginated_fork_does_not_count_its_parents_last_response() {
        let header = FORK.replace("}}", ",'history_base':{'thread_id':'5'}}}");
        let log = lines(&[&header, &started("8"), &count(5, 5), REPLY, &count(12, 7)]);
        assert_eq!(inputs(&log), [Some(7)]);
    }

    #[test]
    fn copies_without_an_end_are_warned_of() {
        assert_warns(&only_run(&lines(&[FORK, HEADER, &prompt()])), "parent's history");
    }

    #[test]
    fn a_parents_file_after_its_childs_is_no_copy() {
        let log = log("subagent-0.177.3.child.session") + &log("subagent-0.177.3.session");
        assert_eq!(statuses(&log), [Status::Succeeded, Status::Failed, Status::Succeeded]);
    }

    #[test]
    fn an_exit_code_in_a_commands_own_output_is_no_error() {
        assert_eq!(tool_errors(&[&output("Exit code: 0\nOutput:\nExit code: 3\n")]), Some(0));
    }

    #[test]
    fn an_old_patch_fails_by_the_exit_code_in_its_json() {
        let result = output(r#"{"output":"","metadata":{"exit_code":1}}"#);
        assert_eq!(tool_errors(&[&result]), Some(1));
    }

    #[test]
    fn a_command_that_fails_in_the_background_is_a_failed_call() {
        let running = output("Process running with session ID 7\nOutput:\n");
        let item = "'item':{'type':'CommandExecution','id':'c1','status':'failed'}";
        assert_eq!(tool_errors(&[&running, &event("item_completed", item)]), Some(1));
    }

    #[test]
    fn an_mcp_error_in_a_legacy_file_is_a_failed_call() {
        let end = event("mcp_tool_call_end", "'call_id':'c1','result':{'Ok':{'isError':true}}");
        assert_eq!(tool_errors(&[&end, &output("no")]), Some(1));
    }

    #[test]
    fn a_call_of_a_new_kind_counts() {
        let log = lines(&[HEADER, &started("6"), &response("sketch_call", "'status':'failed'")]);
        let run = only_run(&log);
        assert_eq!((run.tool_calls, run.tool_errors), (Some(1), Some(1)));
    }

    #[test]
    fn a_call_lasts_as_long_as_its_item_says() {
        let item = "'item':{'type':'McpToolCall','id':'c1','duration':{'secs':2,'nanos':5000000}}";
        let log = lines(&[&call(), &event("item_completed", item), &output("")]);
        let durations = pick(&log, |kind| match kind {
            ActivityKind::ToolEnd { duration, .. } => duration,
            _ => None,
        });
        assert_eq!(durations, [Duration::from_millis(2005)]);
    }
}
