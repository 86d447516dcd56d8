//! What Claude Code's types do beyond their declarations.

use guestwire_protocol::claude::Event;
use guestwire_protocol::{Record, WireForm};

use crate::json;

#[track_caller]
fn event(line: &str) -> Event {
    Event::from_json(line).unwrap()
}

#[test]
fn a_free_form_key_is_kept_but_is_no_drift() {
    let line = r#"{"subtype":"success","ttft_ms":665,"type":"result"}"#;
    assert_eq!(event(line).drift(), []);
    assert_eq!(event(line).to_json(), json(line));
}

#[test]
fn an_ill_typed_field_is_drift_even_beside_free_form_keys() {
    let drift = event(r#"{"type":"result","subtype":"success","is_error":"no","a":1}"#).drift();
    assert_eq!(drift.iter().map(|drift| &drift.pointer).collect::<Vec<_>>(), ["/is_error"]);
}

#[test]
fn a_record_of_an_unknown_type_names_its_session() {
    let record = event(r#"{"type":"quota_note","session_id":"s1"}"#);
    assert!(!record.is_typed());
    assert_eq!(record.session_id().as_deref(), Some("s1"));
}

#[test]
fn a_record_of_an_unknown_subtype_names_its_session() {
    let record = event(r#"{"type":"system","subtype":"quota_note","session_id":"s1"}"#);
    assert!(!record.is_typed());
    assert_eq!(record.session_id().as_deref(), Some("s1"));
}
