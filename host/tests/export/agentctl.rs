use std::collections::HashSet;
use std::time::UNIX_EPOCH;

use guestwire_host::Status;
use guestwire_host::export::PiToAgentctl;

use super::*;

fn translate(input: &[u8]) -> String {
    let (mut tracker, mut adapter) = (Tracker::new(Format::Pi), PiToAgentctl::new());
    let mut out = String::new();
    for item in Decoder::new(Format::Pi).decode_all(input) {
        out += &adapter.push_item(&item, UNIX_EPOCH);
        out.extend(tracker.push(&item).map(|it| adapter.push_activity(&it, UNIX_EPOCH)));
    }
    out.extend(tracker.finish(None).0.iter().map(|it| adapter.push_activity(it, UNIX_EPOCH)));
    out
}

/// Each line's type and data, as spelled.
fn events(input: &[&str]) -> Vec<String> {
    let event = |line| {
        let json = Json::from_json(line).unwrap();
        format!("{} {}", json.get("type").unwrap().to_text().unwrap(), json.get("data").unwrap())
    };
    translate(input.join("\n").as_bytes()).lines().map(event).collect()
}

const STARTED: &str = r#"session.started {"agentName":"pi"}"#;
const SETTLED: &str = r#"{"type":"agent_settled"}"#;

#[test]
fn every_run_is_a_session_with_the_same_verdict_and_calls() {
    each_stream(|name, format, input| {
        if format != Format::Pi {
            return;
        }
        let out = translate(input);
        let (before, after) =
            (activities(format, input), activities(Format::Agentctl, out.as_bytes()));
        let (before, after) = (outcomes(&before), outcomes(&after));
        let facts = |it: &&Outcome| match it.status {
            Status::Incomplete => (Status::Failed, it.tool_calls),
            status => (status, it.tool_calls),
        };
        assert!(before.iter().map(facts).eq(after.iter().map(facts)), "{name}");
        let ids: HashSet<_> = after.iter().map(|it| &it.id).collect();
        assert_eq!(ids.len(), after.len(), "{name}");
        assert_eq!(parse(out.lines().last().unwrap())["type"], "session.ended", "{name}");
    });
}

#[test]
fn the_envelope_has_the_adapters_key_order() {
    let out = translate(b"");
    let id = parse(out.lines().next().unwrap())["sessionId"].take();
    let head = r#"{"v":1,"type":"session.started","ts":"1970-01-01T00:00:00.000Z","sessionId":"#;
    assert!(out.starts_with(&format!(r#"{head}{id},"data":{{"agentName":"pi"}}}}"#)), "{out}");
}

#[test]
fn members_pass_as_they_do_in_the_adapter() {
    let events = events(&[
        r#"{"type":"message_end","message":{"role":"poet","content":[{"type":"text","text":"\ud83e"},7,{"type":"image"},{"type":"text","text":"\udd8b <invoke>"}]}}"#,
        r#"{"type":"message_end","message":{"content":"half \ud83d"}}"#,
        r#"{"type":"message_end"}"#,
        r#"{"type":"tool_execution_start","toolCallId":4,"args":[1],"new":1}"#,
        r#"{"type":"tool_execution_end","toolCallId":4,"isError":"no","result":{"z":1,"content":2}}"#,
        r#"{"type":"after_provider_response","tokensOut":3}"#,
    ]);
    let expected = [
        STARTED,
        r#"message {"text":"🦋 <invoke>","role":"poet"}"#,
        r#"message {"text":"half \ud83d","role":"unknown"}"#,
        r#"message {"text":"","role":"unknown"}"#,
        r#"tool.call {"callId":4,"args":[1]}"#,
        r#"tool.result {"callId":4,"isError":"no","content":{"z":1,"content":2}}"#,
        r#"model.response {"tokensOut":3}"#,
    ];
    assert_eq!(events[..7], expected);
}

#[test]
fn a_failure_is_in_the_adapters_words_unless_a_retry_overcame_it() {
    let failed = r#"{"type":"message_end","message":{"role":"assistant","stopReason":"error","errorMessage":"no credit"}}"#;
    let message = r#""message":"Pi message ended with stopReason=error: no credit""#;
    assert_eq!(
        events(&[failed, SETTLED])[2..],
        [
            format!("error {{{message}}}"),
            format!(r#"session.ended {{"reason":"error",{message}}}"#)
        ]
    );

    let retry = r#"{"type":"agent_end","willRetry":true}"#;
    let answer = r#"{"type":"message_end","message":{"role":"assistant","stopReason":"stop"}}"#;
    let events = events(&[failed, retry, r#"{"type":"agent_start"}"#, answer, SETTLED]);
    assert_eq!(events[3..], [r#"session.ended {"reason":"completed"}"#]);
}

#[test]
fn between_runs_only_a_record_that_begins_one_opens_a_session() {
    let custom = r#"{"type":"message_end","message":{"role":"custom","content":"note"}}"#;
    let user = r#"{"type":"message_end","message":{"role":"user","content":"go"}}"#;
    let events = events(&[SETTLED, custom, user, SETTLED, custom]);
    assert_eq!(events[3..5], [STARTED, r#"message {"text":"go","role":"user"}"#]);
    assert!(events.last().unwrap().starts_with("session.ended"));
}

#[test]
fn two_open_calls_with_one_id_can_be_told_apart() {
    let events = events(&[
        r#"{"type":"tool_execution_start","toolCallId":"x","toolName":"read"}"#,
        r#"{"type":"tool_execution_start","toolCallId":"x","toolName":"bash"}"#,
        r#"{"type":"tool_execution_end","toolCallId":"x","toolName":"bash","result":"B failed"}"#,
        r#"{"type":"tool_execution_end","toolCallId":"x","toolName":"read","result":"A text"}"#,
        r#"{"type":"tool_execution_start","toolCallId":"x","toolName":"read"}"#,
    ]);
    let expected = [
        r#"tool.call {"toolName":"read","callId":"x"}"#,
        r#"tool.call {"toolName":"bash","callId":"x#2"}"#,
        r#"tool.result {"callId":"x#2","content":"B failed"}"#,
        r#"tool.result {"callId":"x","content":"A text"}"#,
        r#"tool.call {"toolName":"read","callId":"x"}"#,
    ];
    assert_eq!(events[1..6], expected);
}
