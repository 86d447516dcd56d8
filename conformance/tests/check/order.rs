//! The order of records: what real producers may do, beside what they never do.

use guestwire_conformance::check::Rule::*;
use guestwire_protocol::Format::*;

use crate::{check, check_piece};

const RUN_START: &str = "{'type':'agent_start'}";
const RUN_END: &str = "{'type':'agent_end'}";
const MESSAGE_START: &str = "{'type':'message_start','message':{'role':'assistant'}}";
const MESSAGE_END: &str =
    "{'type':'message_end','message':{'role':'assistant','stopReason':'stop'}}";

fn delta(kind: &str, index: u32) -> String {
    format!(
        "{{'type':'message_update','assistantMessageEvent':{{'type':'{kind}','contentIndex':{index}}}}}"
    )
}

fn tool(kind: &str, id: &str) -> String {
    format!("{{'type':'{kind}','toolCallId':'{id}'}}")
}

#[test]
fn pi_blocks_overlap_and_may_stay_open() {
    let [a, b, end_a] = [delta("text_start", 0), delta("thinking_start", 1), delta("text_end", 0)];
    check_piece(Pi, &[MESSAGE_START, &a, &b, &end_a, MESSAGE_END], &[]);
    check_piece(Pi, &[MESSAGE_START, &b, &end_a, MESSAGE_END], &[EndWithoutStart]);
}

#[test]
fn pi_messages_never_overlap_and_hold_their_updates() {
    check_piece(Pi, &[MESSAGE_START, MESSAGE_START, MESSAGE_END], &[OutOfOrder]);
    check_piece(Pi, &[&delta("text_start", 0)], &[OutOfOrder]);
    check_piece(Pi, &[MESSAGE_END], &[EndWithoutStart]);
}

#[test]
fn pi_tools_end_in_any_order_and_can_share_an_id() {
    let [start_a, start_b] = ["a", "b"].map(|id| tool("tool_execution_start", id));
    let [end_a, end_b] = ["a", "b"].map(|id| tool("tool_execution_end", id));
    check_piece(Pi, &[&start_a, &start_b, &start_a, &end_b, &end_a, &end_a], &[]);
    check_piece(Pi, &[&start_a, &end_a, &end_a], &[EndWithoutStart]);
    check_piece(Pi, &[&tool("tool_execution_update", "a")], &[OutOfOrder]);
}

#[test]
fn pi_compaction_may_end_without_a_start() {
    check(Pi, &["{'type':'compaction_end','reason':'overflow'}", RUN_START, RUN_END], &[]);
    check(Pi, &["{'type':'compaction_start'}"], &[StopsEarly]);
}

#[test]
fn pi_retries_share_one_end() {
    let (start, end) = ("{'type':'auto_retry_start'}", "{'type':'auto_retry_end','success':false}");
    let failed = "{'type':'agent_end','willRetry':true}";
    check(Pi, &[RUN_START, failed, start, RUN_START, failed, start, end], &[]);
    check(Pi, &[RUN_START, failed, start], &[StopsEarly]);
    check(Pi, &[end], &[EndWithoutStart]);
}

#[test]
fn pi_restarted_in_mid_run_is_no_error() {
    check(
        Pi,
        &[RUN_START, MESSAGE_START, RUN_START, MESSAGE_START, MESSAGE_END, RUN_END],
        &[StopsEarly],
    );
}

#[test]
fn an_alineo_stream_can_open_with_the_rest_of_another_prompt() {
    let head = ["{'type':'auto_retry_end'}", "{'type':'compaction_end'}"];
    check(Alineo, &[head[0], head[1], RUN_START, RUN_END, "[DONE]"], &[]);
    check(Alineo, &[MESSAGE_END, "{'error':'busy'}"], &[StartNotSeen]);
    check(Alineo, &[RUN_START, &tool("tool_end", "a"), RUN_END, "[DONE]"], &[EndWithoutStart]);
}

#[test]
fn an_alineo_stream_needs_a_closing_frame() {
    check(Alineo, &["[DONE]", "{'error':'pi exited'}"], &[]);
    check(Alineo, &[RUN_START, RUN_END], &[StopsEarly]);
    check(Alineo, &[RUN_START, "[DONE]", RUN_START, RUN_END, "[DONE]"], &[]);
}

#[test]
fn workflow_events_can_follow_the_terminal_one() {
    let event =
        |kind, run| format!("{{'type':'{kind}','runId':'{run}','agent':{{'agentId':'a1'}}}}");
    let (start, done) =
        ("{'type':'workflow_start','runId':'r'}", "{'type':'workflow_complete','runId':'r'}");
    let (agent_start, agent_end) = (event("agent_start", "r"), event("agent_end", "r"));
    check(ComposeEvents, &[start, &agent_start, done, &agent_end, &agent_start], &[]);
    check(ComposeEvents, &[start, &agent_end, done], &[EndWithoutStart]);
    check(
        ComposeEvents,
        &[start, &agent_start, &event("agent_end", "other"), done],
        &[EndWithoutStart, StopsEarly],
    );
    check(ComposeEvents, &[start, done, done], &[DuplicateResult]);
    check(ComposeEvents, &[done], &[EndWithoutStart]);
    check(ComposeEvents, &["{'type':'workflow_error','runId':'r'}"], &[]);
}

#[test]
fn frames_can_follow_an_error_or_a_result() {
    let frame = |seq, rest| format!("{{'v':1,'seq':{seq},'type':{rest}}}");
    let (error, started, result) = ("'error'", "'started'", "'result','stopReason':'eof'");
    let frames = [frame(0, error), frame(1, started), frame(2, result), frame(3, result)];
    let [error, started, result, again] = frames.each_ref().map(String::as_str);
    check(ComposeFrames, &[error, started, result, again, error], &[]);
    check(ComposeFrames, &[error, started], &[]);
    check(ComposeFrames, &[started, result], &[SeqGap]);
    check(ComposeFrames, &[error, "{'v':1,'seq':1,", result], &[Malformed]);
    check_piece(ComposeFrames, &[&frame(0, "'result','exitCode':0")], &[EndWithoutStart]);
    check(ComposeFrames, &["{'v':1,'seq':-1,'type':'error'}"], &[IllTyped, BadEnvelope]);
}

#[test]
fn only_opencode_has_results_without_calls() {
    let event = |kind, data| format!("{{'v':1,'type':'{kind}','data':{data}}}");
    let ended = event("session.ended", "{'reason':'completed'}");
    let (text, object) = ("{'callId':'c','content':'x'}", "{'callId':'c','content':{}}");
    for (started, result, rule) in [
        ("{'agentName':'a'}", text, StartNotSeen),
        ("{'agentName':'a'}", object, EndWithoutStart),
        ("{'threadId':'t'}", text, EndWithoutStart),
        ("{'sdkSessionId':'s'}", text, EndWithoutStart),
    ] {
        let records = [&event("session.started", started), &event("tool.result", result), &ended];
        check(Agentctl, &records.map(String::as_str), &[rule]);
    }
    check(Agentctl, &[&ended, &ended], &[]);
    check(AgentctlSse, &[&ended.replace("'v':1", "'v':2")], &[BadEnvelope]);
}

#[test]
fn thyme_runs_follow_each_other_and_old_ones_have_no_callbacks() {
    let (callbacks, result) = ("__THYME_CALLBACKS__[]", "__THYME_RESULT__{'canExec':false}");
    check(Thyme, &[callbacks, result, callbacks, result, "__THYME_LOG__{}"], &[]);
    check(Thyme, &[result], &[]);
    check(Thyme, &["__THYME_STORAGE__{}"], &[]);
    check(Thyme, &[callbacks, callbacks, result], &[StopsEarly]);
    check(Thyme, &[result, callbacks, result], &[RepeatedRecord]);
}

#[test]
fn agentskit_leaves_spans_open_after_an_error_or_an_abort() {
    let event = |rest| format!("{{'timestamp':'t','type':{rest}}}");
    let [start, end, aborted] = ["'llm:start'", "'llm:end'", "'run-aborted'"].map(event);
    check(AgentskitEvents, &[&start, &aborted, &start, &end], &[]);
    check(AgentskitEvents, &[&start], &[StopsEarly]);
    check(AgentskitEvents, &[&event("'tool:end','name':'read'")], &[EndWithoutStart]);
}

#[test]
fn a_late_devtools_client_misses_starts_but_no_numbers() {
    let frame =
        |seq, kind| format!("{{'type':'agent-event','seq':{seq},'event':{{'type':'{kind}'}}}}");
    let (hello, replay_end) = ("{'type':'hello','protocol':1}", "{'type':'replay-end','seq':7}");
    let (late_end, first_end) = (frame(7, "llm:end"), frame(1, "llm:end"));
    check(
        AgentskitSse,
        &[hello, &late_end, replay_end, &frame(8, "progress"), hello, &late_end],
        &[],
    );
    check(AgentskitSse, &[hello, &first_end], &[EndWithoutStart]);
    check(AgentskitSse, &[hello, &late_end, &frame(9, "progress")], &[SeqGap]);
    check(AgentskitSse, &[hello, &frame(6, "progress"), replay_end], &[SeqGap]);
}

#[test]
fn a_failed_node_ends_its_flow() {
    let node = |kind| format!("{{'type':'node:{kind}','runId':'r','nodeId':'n'}}");
    let start = "{'type':'flow:start','runId':'r'}";
    check(AgentskitFlow, &[start, &node("start"), &node("failure"), "Error: no gauge"], &[]);
    check(AgentskitFlow, &[start, &node("success")], &[EndWithoutStart, StopsEarly]);
}

const STEP_START: &str = "{'type':'step_start','sessionID':'a','part':{}}";
const STEP_FINISH: &str = "{'type':'step_finish','sessionID':'a','part':{'reason':'stop'}}";

#[test]
fn an_opencode_step_can_start_twice_but_finishes_once() {
    check(Opencode, &[STEP_START, STEP_START, STEP_FINISH, STEP_FINISH], &[EndWithoutStart]);
}

#[test]
fn opencode_sessions_can_interleave() {
    let [start, finish] = [STEP_START, STEP_FINISH].map(|record| record.replace("'a'", "'b'"));
    check(Opencode, &[STEP_START, &start, STEP_FINISH, &finish], &[]);
}

#[test]
fn a_gemini_tool_result_needs_its_call() {
    let result = "{'type':'tool_result','tool_id':'t'}";
    let end = "{'type':'result','status':'success'}";
    check(Gemini, &["{'type':'init'}", result, end], &[EndWithoutStart]);
}

#[test]
fn gemini_can_fail_ahead_of_its_init() {
    check(Gemini, &["{'type':'result','status':'error'}"], &[]);
}

#[test]
fn gemini_cannot_succeed_without_its_init() {
    check(Gemini, &["{'type':'result','status':'success'}"], &[EndWithoutStart]);
}
