//! Wire types with ordinary serde, alone and inside a caller's own types.

use std::fmt::Debug;

use guestwire_protocol::format::Thyme;
use guestwire_protocol::{AnyRecord, Format, Json, Text, WireForm, WireFormat, pi, thyme};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::recorded;

/// It has a float, a free-form payload, an ill-typed value and an unknown field.
const EVENT: &str = r#"{"type":"tool_execution_end","toolCallId":"c","result":{"details":[-1,2.5,null],"usage":{"cost":{"total":1e-7}}},"isError":"no","new":{"a":true}}"#;

fn event() -> pi::Event {
    pi::Event::from_json(EVENT).unwrap()
}

/// Asserts that `value` comes back by way of a string, a reader and a `Value`.
#[track_caller]
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let text = serde_json::to_string_pretty(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value);
    assert_eq!(serde_json::from_reader::<_, T>(text.as_bytes()).unwrap(), value);
    assert_eq!(serde_json::from_value::<T>(serde_json::to_value(&value).unwrap()).unwrap(), value);
}

#[test]
fn a_record_is_its_wire_form() {
    assert_eq!(serde_json::to_string(&event()).unwrap(), EVENT);
    check(event());
}

#[test]
fn recorded_events_come_back() {
    for line in recorded("pi/rpc-sweep-1.10.0.jsonl").lines() {
        check(pi::Event::from_json(line).unwrap());
    }
}

#[test]
fn a_record_can_be_a_field() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Row {
        events: Vec<Option<pi::Event>>,
        text: Text,
        payload: Json,
        reason: pi::StopReason,
    }
    let payload = json!({"a": [1.5]}).into();
    check(Row {
        events: vec![Some(event()), None],
        text: "é".into(),
        payload,
        reason: "new".into(),
    });
}

#[test]
fn a_record_can_be_flattened() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Row {
        guest: u8,
        #[serde(flatten)]
        event: pi::Event,
    }
    let row = Row { guest: 1, event: event() };
    assert_eq!(serde_json::to_string(&row).unwrap(), format!(r#"{{"guest":1,{}"#, &EVENT[1..]));
    check(row);
}

#[test]
fn a_record_can_be_in_an_untagged_or_tagged_enum() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Result(thyme::TaskResult),
        Event(pi::Event),
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "from")]
    enum Tagged {
        Guest(pi::Event),
    }
    check(Untagged::Result(thyme::TaskResult::skip("a")));
    check(Untagged::Event(event()));
    check(Tagged::Guest(event()));
}

#[test]
fn a_marked_record_carries_its_marker_and_any_record_its_format() {
    let record = thyme::Record::from(thyme::Callbacks::default());
    let expected = json!({"marker": "__THYME_CALLBACKS__", "value": []});
    assert_eq!(serde_json::to_value(&record).unwrap(), expected);
    check(record);
    check(Thyme.decode(Some("__THYME_NEW__"), "null").unwrap());
    check(Format::Thyme.decode(Some("__THYME_STORAGE__"), "{}").unwrap());
    check(AnyRecord::Pi(event()));
    assert!(serde_json::from_value::<AnyRecord>(expected).is_err());
}

#[test]
fn from_str_keeps_a_lone_surrogate_and_serializing_replaces_it() {
    let line = r#"{"type":"session_info_changed","name":"\ud83e"}"#;
    let event: pi::Event = serde_json::from_str(line).unwrap();
    assert_eq!(event.to_json().as_str(), line);
    assert_eq!(serde_json::to_value(&event).unwrap()["name"], "\u{FFFD}");
}

#[test]
fn a_struct_that_lacks_a_required_key_is_an_error_that_names_it() {
    let error = serde_json::from_str::<thyme::Call>(r#"{"to":"0x"}"#).unwrap_err();
    assert!(error.to_string().contains("`data`"), "{error}");
}
