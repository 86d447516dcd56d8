//! What `check` tells those who write an ACP agent.

use guestwire_conformance::check::Rule::*;
use guestwire_fixtures::recording;
use guestwire_protocol::Format::{Acp, CodexApp};

use crate::{broken, check};

pub const GREETING: &str = "{'id':0,'result':{'protocolVersion':1}}";
pub const PROMPT: &str =
    "{'id':2,'method':'session/prompt','params':{'sessionId':'s','prompt':[]}}";
pub const CANCEL: &str = "{'method':'session/cancel','params':{'sessionId':'s'}}";
pub const END: &str = "{'id':2,'result':{'stopReason':'end_turn'}}";
pub const TEXT: &str = "{'method':'session/update','params':{'sessionId':'s','update':\
    {'sessionUpdate':'agent_message_chunk','content':{'type':'text','text':'Nine.'}}}}";

fn update(fields: &str) -> String {
    format!("{{'method':'session/update','params':{{'sessionId':'s','update':{{{fields}}}}}}}")
}

#[test]
fn real_agents_with_colliding_ids_a_cancel_or_a_replay_pass() {
    for (format, name) in [
        (Acp, "acp/gemini-permission-allowed-0.72.0.both"),
        (Acp, "acp/codex-v2-permission-denied-2.14.1.both"),
        (Acp, "acp/gemini-load-0.72.0"),
        (Acp, "acp/claude-v2-subagent-0.117.1"),
        (CodexApp, "codex-app/codex-permission-denied-0.177.3.both"),
        (CodexApp, "codex-app/codex-subagent-fails-0.177.3"),
    ] {
        assert_eq!(
            broken(format, recording(&format!("{name}.jsonl")).unwrap().bytes),
            [],
            "{name}"
        );
    }
}

#[test]
fn a_plugins_output_is_noise() {
    let found = broken(Acp, recording("acp/opencode-plugin-noise-1.19.5.jsonl").unwrap().bytes);
    let rules: Vec<_> = found.into_iter().map(|(rule, _)| rule).collect();
    assert_eq!(rules, [StrayText, StrayText, StrayText, GluedRecord]);
}

#[test]
fn a_call_must_be_announced_only_in_version_1() {
    let call = update("'sessionUpdate':'tool_call_update','toolCallId':'c','status':'completed'");
    check(Acp, &[GREETING, PROMPT, &call, &call, END], &[OutOfOrder]);
    check(Acp, &[&GREETING.replace('1', "2"), PROMPT, &call, END], &[WrongShape]);
}

#[test]
fn a_prompt_gets_one_response_with_a_known_reason() {
    check(Acp, &[GREETING, PROMPT, END, TEXT, END], &[UpdateAfterTurn, EndWithoutStart]);
    check(Acp, &[GREETING, PROMPT, "{'id':2,'result':{}}"], &[WrongShape, StopsEarly]);
    check(Acp, &[GREETING, PROMPT, &END.replace("end_turn", "done")], &[UnknownValue]);
    check(Acp, &[GREETING, PROMPT, TEXT], &[NoResponse, StopsEarly]);
}

#[test]
fn a_cancel_must_not_end_in_an_error_and_means_nothing_between_turns() {
    let error = "{'id':2,'error':{'code':-32603,'message':'aborted'}}";
    check(Acp, &[GREETING, PROMPT, CANCEL, error], &[CancelIgnored]);
    check(Acp, &[GREETING, CANCEL, PROMPT, END], &[]);
}

#[test]
fn in_version_2_the_state_ends_the_turn() {
    let greeting = GREETING.replace('1', "2");
    let running = update("'sessionUpdate':'state_update','state':'running'");
    let idle = update("'sessionUpdate':'state_update','state':'idle','stopReason':'end_turn'");
    let accepted = "{'id':2,'result':{'messageId':'m'}}";
    check(Acp, &[&greeting, PROMPT, accepted, &running, TEXT, &idle], &[]);
    check(Acp, &[&greeting, PROMPT, accepted, &running, CANCEL, &idle], &[CancelIgnored]);
    check(Acp, &[&greeting, &running, &idle, TEXT], &[UpdateAfterTurn]);
}
