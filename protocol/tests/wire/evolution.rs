//! A caller that was written before something had a type behaves the same once it has one.
//!
//! Two formats stand in for two releases. alineo has no `agent_settled` and no `willRetry` on
//! `agent_end`, and Pi types both.

use guestwire_protocol::{Record, WireForm, alineo, compose, pi};
use serde::Deserialize;

const NEW_EVENT: &str = r#"{"type":"agent_settled","aborted":true}"#;
const NEW_FIELD: &str = r#"{"type":"agent_end","messages":[],"willRetry":true}"#;

#[derive(Debug, Deserialize)]
struct MySettled {
    aborted: Option<bool>,
}

/// The same source, compiled against each release.
macro_rules! caller {
    ($release:ident) => {
        |line: &str| {
            let event = $release::Event::from_json(line).unwrap();
            let reaction = match &event {
                $release::Event::AgentEnd(end) => format!("retry {:?}", end.get("willRetry")),
                other if other.tag() == "agent_settled" => {
                    format!("aborted {:?}", other.parse::<MySettled>().map(|it| it.aborted).ok())
                }
                _ => "ignored".to_owned(),
            };
            (reaction, event.to_json())
        }
    };
}

#[track_caller]
fn check(line: &str, reaction: &str) {
    let expected = (reaction.to_owned(), crate::json(line));
    assert_eq!(caller!(alineo)(line), expected, "before");
    assert_eq!(caller!(pi)(line), expected, "after");
}

#[test]
fn the_two_releases_differ_in_what_they_type() {
    assert!(!alineo::Event::from_json(NEW_EVENT).unwrap().is_typed());
    assert_eq!(alineo::Event::from_json(NEW_FIELD).unwrap().drift()[0].pointer, "/willRetry");
    for line in [NEW_EVENT, NEW_FIELD] {
        assert_eq!(pi::Event::from_json(line).unwrap().drift(), []);
    }
}

#[test]
fn a_guard_on_the_tag_and_parse_give_the_same_once_the_event_is_typed() {
    check(NEW_EVENT, "aborted Some(Some(true))");
    check(r#"{"type":"agent_settled"}"#, "aborted Some(None)");
    check(r#"{"type":"agent_settled","aborted":"yes"}"#, "aborted None");
}

#[test]
fn get_gives_the_same_once_the_field_is_typed() {
    check(NEW_FIELD, "retry Some(Json(true))");
    check(r#"{"type":"agent_end"}"#, "retry None");
    check(r#"{"type":"agent_end","willRetry":null}"#, "retry Some(Json(null))");
    check(r#"{"type":"agent_end","willRetry":{"in":3}}"#, r#"retry Some(Json({"in":3}))"#);
}

#[test]
fn a_guard_on_a_string_gives_the_same_once_it_has_a_variant() {
    let (before, after) = (compose::StopReason::from("length"), pi::StopReason::from("length"));
    assert_eq!(after, pi::StopReason::Length);
    assert_eq!([before.as_str(), after.as_str()], ["length"; 2]);
}
