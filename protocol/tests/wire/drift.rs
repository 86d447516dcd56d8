//! Unknown and ill-typed parts are kept, reported and written back.

use guestwire_protocol::compose::{OutputFrame, WorkflowEvent};
use guestwire_protocol::pi::{Event, Message, StopReason};
use guestwire_protocol::{DecodeErrorKind, Format, Record, WireForm, WireFormat};

use crate::json;

/// Asserts the drift of `line`, and that the same value is written back.
#[track_caller]
fn check(format: Format, line: &str, expected: &[&str]) {
    let record = format.decode(None, line).unwrap();
    let drift: Vec<_> =
        record.drift().iter().map(|it| format!("{} {}", it.pointer, it.kind)).collect();
    assert_eq!(drift, expected);
    assert_eq!(record.is_typed(), !drift.iter().any(|it| it.starts_with(' ')));
    assert_eq!(record.to_json(), json(line));
    assert_eq!(format.decode(None, record.to_json().as_str()).unwrap(), record);
}

#[track_caller]
fn check_same(line: &str, plain: &str) {
    let event = WorkflowEvent::from_json(line).unwrap();
    assert_eq!(event, WorkflowEvent::from_json(plain).unwrap());
    assert_eq!(event.to_json().as_str(), plain);
}

#[test]
fn an_unknown_field_is_told_from_an_ill_typed_one() {
    let line = r#"{"type":"phase","title":"a","a/b~":[1],"runId":7}"#;
    check(
        Format::ComposeEvents,
        line,
        &["/runId value of the wrong type", "/a~1b~0 unknown field"],
    );
}

#[test]
fn null_is_told_from_absent() {
    check(Format::ComposeEvents, r#"{"type":"log"}"#, &[]);
    check(
        Format::ComposeEvents,
        r#"{"type":"log","message":null}"#,
        &["/message value of the wrong type"],
    );
    check(Format::Alineo, r#"{"type":"compaction_end","result":null}"#, &[]);
    check(
        Format::AgentskitSteps,
        r#"{"runId":"r","stepId":"s","status":"success","result":null}"#,
        &[],
    );
}

#[test]
fn a_record_without_a_usable_type_is_kept_whole() {
    let needs = |key| format!(" wrong shape: `{key}` is absent or ill-typed");
    check(Format::ComposeEvents, r#"{"type":"new","a":1}"#, &[" unknown type"]);
    check(Format::ComposeEvents, "{}", &[" unknown type"]);
    check(Format::ComposeEvents, r#"{"type":1}"#, &[&needs("type")]);
    check(Format::ComposeEvents, r#"{"type":"phase","title":1}"#, &[&needs("title")]);
    check(Format::Alineo, "[1]", &[" wrong shape"]);
}

#[test]
fn an_unknown_block_costs_only_itself() {
    let line = r#"{"type":"message_end","message":{"role":"user","content":[{"type":"text","text":""},{"type":"new"}]}}"#;
    check(Format::Pi, line, &["/message/content/1 unknown type"]);
}

#[test]
fn a_new_string_is_drift_only_in_a_closed_set() {
    check(Format::Pi, r#"{"type":"compaction_start","reason":"new"}"#, &["/reason unknown value"]);
    check(Format::ComposeFrames, r#"{"type":"result","stopReason":"end_turn"}"#, &[]);
}

#[test]
fn free_form_payloads_are_not_drift() {
    check(Format::Pi, r#"{"type":"tool_execution_start","toolCallId":"c","args":{"a":[]}}"#, &[]);
    check(Format::Agentctl, r#"{"type":"audit.event","data":{"a":1}}"#, &[]);
}

#[test]
fn a_null_cost_does_not_hide_the_stop_reason() {
    let line = r#"{"type":"message_end","message":{"role":"assistant","usage":{"cost":{"total":null}},"stopReason":"error"}}"#;
    check(Format::Pi, line, &["/message/usage/cost/total value of the wrong type"]);
    let Event::MessageEnd(end) = Event::from_json(line).unwrap() else { panic!() };
    let Message::Assistant(message) = end.message else { panic!() };
    assert_eq!(message.stop_reason, Some(StopReason::Error));
}

#[test]
fn an_agent_event_of_an_unknown_kind_stays_untyped_and_whole() {
    let line = r#"{"event":{"kind":"weather","text":"a"},"v":1,"seq":3,"type":"agent_event"}"#;
    check(Format::ComposeFrames, line, &["/event unknown type"]);
    assert_eq!(OutputFrame::from_json(line).unwrap().seq(), Some(3));
}

#[test]
fn key_order_white_space_and_escapes_in_keys_and_tags_do_not_matter() {
    let plain = r#"{"type":"workflow_error","status":"failed"}"#;
    check_same(r#" { "status" : "failed" , "type" : "workflow_error" } "#, plain);
    check_same(r#"{"t\u0079pe":"workflow_error","st\u0061tus":"failed"}"#, plain);
    check_same(r#"{"type":"workflow\u005ferror","status":"f\u0061iled"}"#, plain);
}

#[test]
fn a_tag_that_only_seems_to_be_the_objects_own_chooses_nothing() {
    let title = "x".repeat(64);
    for decoy in [r#""a\"type":"log""#, r#""a":{"type":"log"}"#, r#""a":["type"]"#] {
        check_same(
            &format!(r#"{{{decoy},"type":"phase","title":"{title}"}}"#),
            &format!(r#"{{"type":"phase","title":"{title}",{decoy}}}"#),
        );
    }
    // This `role` stands after the message, so it is not the message's.
    let line =
        format!(r#"{{"message":{{"a":1}},"role":"user","type":"message_end","b":"{title}"}}"#);
    check(Format::Pi, &line, &["/message unknown type", "/role unknown field", "/b unknown field"]);
}

#[test]
fn the_last_of_repeated_keys_wins() {
    let plain = r#"{"type":"phase","title":"b"}"#;
    check_same(r#"{"type":"phase","title":"a","title":"b"}"#, plain);
    check_same(r#"{"type":"phase","title":1,"title":"b"}"#, plain);
    check_same(r#"{"type":"log","message":"a","message":1}"#, r#"{"type":"log","message":1}"#);
    check(Format::ComposeEvents, r#"{"type":"log","a":1,"\u0061":2}"#, &["/a unknown field"]);
}

#[test]
fn the_last_of_repeated_tags_chooses_the_type() {
    let plain = r#"{"type":"phase","title":"b"}"#;
    for first in [r#""log""#, r#""phase""#, r#""new""#, "1"] {
        check_same(&format!(r#"{{"type":{first},"title":"b","type":"phase"}}"#), plain);
        check_same(&format!(r#"{{"type":{first},"title":"b","t\u0079pe":"phase"}}"#), plain);
    }
    check(Format::ComposeEvents, r#"{"type":"log","type":"new"}"#, &[" unknown type"]);
    let response = r#"{"type":"response","command":"abort","success":true,"type":"turn_start"}"#;
    assert_eq!(Event::from_json(response).unwrap().tag(), "turn_start");
}

#[test]
fn a_marker_of_another_format_is_an_error() {
    for (format, marker) in [(Format::Thyme, None), (Format::Pi, Some("__THYME_LOG__"))] {
        assert_eq!(format.decode(marker, "{}").unwrap_err().kind(), DecodeErrorKind::WrongMarker);
    }
}
