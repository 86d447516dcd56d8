//! JSON that is no stream: specs, cassettes, chat events and the alineo bridge's bodies.

use guestwire_protocol::agentctl::CompiledSpec;
use guestwire_protocol::agentskit::cassette::{Cassette, StreamChunk};
use guestwire_protocol::agentskit::surface::ChatSurfaceEvent;
use guestwire_protocol::alineo::bridge::{Method, ReloadEnv, Reply, Request};
use guestwire_protocol::compose::Base64Field;
use guestwire_protocol::pi::{Command, ImageBlock, rpc};
use guestwire_protocol::{DecodeError, WireForm};
use serde_json::Value;

use crate::{json, recorded, recorded_like};

/// Asserts that `text` is fully typed, and is written back with the same value.
#[track_caller]
fn check<T: WireForm>(read: fn(&str) -> Result<T, DecodeError>, text: &str) -> T {
    let document = read(text).unwrap();
    assert_eq!(document.drift(), [], "{text}");
    let value = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(value(document.to_json().as_str()), value(text));
    document
}

#[test]
fn every_recorded_spec_is_fully_typed() {
    for (_, text) in recorded_like("agentctl/", ".spec.json") {
        check(CompiledSpec::from_json, &text);
    }
}

#[test]
fn the_recorded_cassette_is_fully_typed() {
    let cassette = check(Cassette::from_json, &recorded("agentskit/agent-delegate.cassette.json"));
    assert_eq!(cassette.entries.len(), 4);
}

#[test]
fn a_document_may_start_with_a_bom() {
    assert_eq!(
        Cassette::from_json("\u{FEFF}{\"version\":1,\"entries\":[]}\r\n"),
        Ok(Cassette::new([]))
    );
}

#[test]
fn every_kind_of_stream_chunk_is_typed() {
    for chunk in [
        r#"{"type":"text","content":"a"}"#,
        r#"{"content":"a","type":"reasoning","metadata":{"a":1}}"#,
        r#"{"type":"tool_call","toolCall":{"id":"c","name":"n","args":"{}"}}"#,
        r#"{"type":"tool_result","toolCall":{"id":"c","name":"n","args":"{}","result":"a"}}"#,
        r#"{"type":"usage","usage":{"promptTokens":1,"completionTokens":2,"totalTokens":3}}"#,
        r#"{"type":"error","content":"a"}"#,
        r#"{"type":"done"}"#,
    ] {
        check(StreamChunk::from_json, chunk);
    }
}

#[test]
fn every_kind_of_chat_surface_event_is_typed() {
    let common = r#""surface":"irc","channel":{"id":"c","name":"n","kind":"dm"},"user":{"id":"u","name":"n","isBot":false},"eventId":"e","threadId":"t","receivedAt":"2026-12-25T10:00:00.000Z""#;
    for (tag, own) in [
        ("message", r#""text":"a""#),
        ("mention", r#""text":"a","command":"b""#),
        ("reply", r#""text":"a","parentId":"p""#),
        ("reaction", r#""messageId":"m","emoji":"a","added":true"#),
        ("file_upload", r#""name":"a","contentType":"b","url":"c","sizeBytes":1"#),
        ("installation", r#""action":"uninstalled","tenantId":"t""#),
    ] {
        let event =
            check(ChatSurfaceEvent::from_json, &format!(r#"{{"type":"{tag}",{common},{own}}}"#));
        assert_eq!((event.tag(), event.event_id()), (tag, Some("e".into())));
    }
}

#[test]
fn a_base64_field_holds_any_bytes() {
    let field = check(Base64Field::from_json, r#"{"encoding":"base64","data":"AP/+aGk="}"#);
    assert_eq!(field.to_bytes().unwrap(), b"\x00\xFF\xFEhi");
    assert_eq!(Base64Field::from_bytes(b"\x00\xFF\xFEhi"), field);
    assert_eq!(Base64Field::new("!").to_bytes(), None);
    assert!(Base64Field::from_json(r#"{"encoding":"hex","data":""}"#).is_err());
}

#[track_caller]
fn check_route(command: impl Into<Command>, method: Method, path: &str, body: Option<&str>) {
    let command = command.into();
    let request = Request::for_command(&command).unwrap();
    assert_eq!((request.method, request.path, &request.body), (method, path, &body.map(json)));
    assert_eq!(Request::to_command(method, path, request.body.as_ref()), Some(command));
}

#[test]
fn a_bridge_route_is_a_pi_command() {
    check_route(rpc::GetState::new(), Method::Get, "/state", None);
    check_route(rpc::GetAvailableModels::new(), Method::Get, "/available-models", None);
    check_route(rpc::GetSessionStats::new(), Method::Post, "/get-session-stats", Some("{}"));
    check_route(rpc::FollowUp::new("a"), Method::Post, "/follow-up", Some(r#"{"message":"a"}"#));
    let reload = Request::reload_env(&ReloadEnv::new([("A", "b")]));
    assert_eq!((reload.path, reload.body), ("/reload-env", Some(json(r#"{"env":{"A":"b"}}"#))));
}

#[test]
fn what_the_bridge_cannot_pass_on_has_no_request() {
    let with_image = rpc::Prompt::new("a").with_images([ImageBlock::new("", "image/png").into()]);
    assert_eq!(Request::for_command(&with_image.into()), None);
    assert_eq!(Request::for_command(&rpc::GetTree::new().into()), None);
    assert_eq!(Request::to_command(Method::Get, "/abort", None), None);
}

#[test]
fn a_body_cannot_turn_a_route_into_another_command() {
    let command = Request::to_command(Method::Post, "/abort", Some(&json(r#"{"type":"bash"}"#)));
    assert_eq!(command, Some(rpc::Abort::new().into()));
}

#[test]
fn bridge_replies_are_typed() {
    let read = Reply::<rpc::ExportedHtml>::from_json;
    let reply = check(read, r#"{"ok":true,"data":{"path":"a"}}"#);
    assert_eq!(reply.data, Some(Some(rpc::ExportedHtml::new("a"))));
    assert_eq!(check(read, r#"{"ok":true,"data":null}"#).data, Some(None));
    assert_eq!(check(read, r#"{"ok":false,"error":"no"}"#).ok, Some(false));
    assert_eq!(check(read, r#"{"error":"timeout"}"#).error, Some("timeout".into()));
}
