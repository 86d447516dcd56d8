use guestwire_host::Status;
use guestwire_host::export::PiToAlineo;

use super::*;

fn translate(input: impl AsRef<[u8]>) -> String {
    let mut bridge = PiToAlineo::new();
    Decoder::new(Format::Pi).decode_all(input.as_ref()).map(|item| bridge.push(&item)).collect()
}

#[track_caller]
fn check(input: &[&str], frames: &[&str]) {
    let expected: String = frames.iter().map(|it| format!("data: {it}\n\n")).collect();
    assert_eq!(translate(input.join("\n")), expected);
}

#[test]
fn each_recording_gives_the_bytes_of_the_real_bridge() {
    let mut compared = 0;
    for it in recordings() {
        let Some(case) = it.path.strip_suffix(".pi.jsonl") else { continue };
        // On Node 24 the real bridge loses records.
        if case.contains("node24") {
            continue;
        }
        let text = |end| String::from_utf8(recorded(&format!("{case}.{end}"))).unwrap();
        let facts = parse(&text("expected.json"));
        let [first, last] = ["piFirstLine", "piLastLine"].map(|it| facts[it].as_u64().unwrap());
        let lines = it.bytes.split_inclusive(|&byte| byte == b'\n');
        let input: Vec<_> = lines.take(last as usize).skip(first as usize - 1).collect();
        let without_pi_line = match case {
            "alineo/abort-pi1.10.0" => "data: [DONE]\n\n",
            "alineo/pi-exited-pi1.10.0" => "data: {\"error\":\"pi exited\"}\n\n",
            _ => "",
        };
        // We escape the two characters that some line readers split at.
        let real = text("sse").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
        let real = real.replace(": ping\n\n", "");
        assert!(translate(input.concat()) + without_pi_line == real, "{case}");
        compared += 1;
    }
    assert_eq!(compared, 19);
}

#[test]
fn copied_members_pass_whatever_they_hold_and_the_others_are_dropped() {
    check(
        &[
            r#"{"type":"message_end","new":1,"message":{"z":1e999,"role":7,"half":"\ud83d"}}"#,
            r#"{"type":"tool_execution_start","toolCallId":4,"args":null,"parentToolCallId":"p"}"#,
            r#"{"type":"turn_start","timestamp":"soon","turnIndex":-1}"#,
            r#"{"type":"extension_ui_request","id":"u1","new":[],"method":"paint"}"#,
            r#"{"type":"message_update","assistantMessageEvent":{"type":"text_delta","delta":5}}"#,
            r#"{"type":"from_the_future"}"#,
            "not JSON",
        ],
        &[
            r#"{"type":"message_end","message":{"z":1e999,"role":7,"half":"\ud83d"}}"#,
            r#"{"type":"tool_start","toolCallId":4,"args":null}"#,
            r#"{"type":"turn_start","turnIndex":-1,"timestamp":"soon"}"#,
            r#"{"type":"extension_ui","method":"paint","params":{"new":[],"method":"paint"},"isDialog":false}"#,
            r#"{"type":"message_update","delta":{"type":"text_delta","delta":5}}"#,
            r#"{"type":"text","text":5}"#,
        ],
    );
}

#[test]
fn a_default_replaces_any_falsy_value() {
    check(
        &[
            r#"{"type":"compaction_end","result":"","aborted":-0.0,"willRetry":"yes"}"#,
            r#"{"type":"queue_update","steering":null,"followUp":{}}"#,
            r#"{"type":"auto_retry_start","errorMessage":false}"#,
            r#"{"type":"response","command":"prompt","success":false}"#,
        ],
        &[
            r#"{"type":"compaction_end","result":null,"aborted":false,"willRetry":"yes"}"#,
            r#"{"type":"queue_update","steering":[],"followUp":{}}"#,
            r#"{"type":"auto_retry_start","errorMessage":""}"#,
            r#"{"error":"prompt rejected"}"#,
        ],
    );
}

#[test]
fn what_comes_between_streams_is_dropped() {
    let (start, end) = (r#"{"type":"agent_start"}"#, r#"{"type":"agent_end","messages":[]}"#);
    let bash = r#"{"type":"response","command":"bash","success":true,"data":{"output":"hi"}}"#;
    check(
        &[start, bash, end, r#"{"type":"compaction_start"}"#, start, end],
        &[start, end, "[DONE]", start, end, "[DONE]"],
    );
}

#[test]
fn a_retry_is_a_stream_of_its_own() {
    let body = translate(recorded("alineo/retry-first-stream-pi1.10.0.pi.jsonl"));
    let activities = activities(Format::Alineo, body.as_bytes());
    let statuses: Vec<_> = outcomes(&activities).iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Succeeded]);
}
