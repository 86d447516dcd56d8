//! What `codex exec --json` writes.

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
    let log = log("resume-first-0.177.3") + &log("plain-0.93.0") + &log("resume-second-0.177.3");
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
    let tags = pick(&lines(&[THREAD, &item("completed", "'type':'sketch'")]), |kind| match kind {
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
