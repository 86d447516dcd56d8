//! Codex's saved sessions.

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
    let (enter, next) = (event("entered_review_mode", "'target':{}"), prompt().replace('?', "!"));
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
    let log = lines(&[HEADER, &started("6"), &prompt(), &prompt(), REPLY, &complete("6")]);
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
    let log = log("legacy-resumed-0.177.3.session") + &lines(&[&prompt(), REPLY, &count(9000, 7)]);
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
fn a_command_that_outlives_its_turn_is_no_open_call() {
    let running = output("Process running with session ID 7\nOutput:\n");
    let log = lines(&[HEADER, &started("6"), &call(), &running, &complete("6")]);
    let ends = pick(&log, |kind| match kind {
        ActivityKind::ToolEnd { is_error, .. } => Some(is_error),
        _ => None,
    });
    assert_eq!(ends, [false]);
}

#[test]
fn a_response_that_is_counted_ahead_of_its_items_is_one_model_call() {
    let shown = event("agent_message", "'message':'High.'");
    let log = lines(&[HEADER, &prompt(), &shown, &count(5, 5), REPLY]);
    let calls = pick(&log, |kind| match kind {
        ActivityKind::StepEnd { kind: StepKind::ModelCall, status, .. } => Some(status),
        _ => None,
    });
    assert_eq!(calls, [StepStatus::Succeeded]);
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

#[test]
fn tokens_without_a_prompt_get_a_run_to_count_in() {
    let log = lines(&[HEADER, &count(30, 30), &event("thread_name_updated", "'thread_name':'a'")]);
    let run = only_run(&log);
    assert_eq!((run.status, run.usage.input), (Status::Incomplete, Some(30)));
}
