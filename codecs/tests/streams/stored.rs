//! Items through serde.

use std::fmt::Debug;
use std::time::{Duration, UNIX_EPOCH};

use guestwire_codecs::protocol::format::{Pi, Thyme};
use guestwire_codecs::protocol::{AnyRecord, Format, pi};
use guestwire_codecs::{Control, Decoder, Fault, FaultKind, Item, ItemKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::decode;

/// Asserts that `item` comes back equal from text, from a `Value`, and from text read as a `Value`.
#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(item: &T) {
    let text = serde_json::to_string(item).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), item);
    for value in [json!(item), serde_json::from_str(&text).unwrap()] {
        assert_eq!(&serde_json::from_value::<T>(value).unwrap(), item);
    }
}

fn sse_record(json: &str) -> Item<AnyRecord> {
    Decoder::new(Format::Alineo).decode_all(format!("data: {json}\n\n").as_bytes()).next().unwrap()
}

fn error(item: Value) -> String {
    let mut whole = json!({"line": 1, "offset": 0, "length": 1});
    whole.as_object_mut().unwrap().extend(item.as_object().unwrap().clone());
    serde_json::from_value::<Item<AnyRecord>>(whole).unwrap_err().to_string()
}

#[test]
fn every_item_of_every_golden_case_comes_back_equal() {
    for case in guestwire_fixtures::cases() {
        let decoder = Decoder::new(case.format.parse::<Format>().unwrap())
            .with_max_bytes(case.options.max_bytes.unwrap_or(usize::MAX));
        for item in decoder.decode_all(&case.input) {
            assert_comes_back(&item);
        }
    }
}

#[test]
fn an_item_has_the_keys_of_decode_and_its_format_and_bytes() {
    let line = "__THYME_LOG__{\"type\":\"info\",\"message\":\"a\",\"eta\":3}\n";
    let item = &decode(Format::Thyme, line)[0];
    let mut expected: Value = serde_json::from_str(&item.to_json()).unwrap();
    expected["format"] = "thyme".into();
    expected["bytes"] = line.into();
    assert_eq!(json!(item), expected);
}

#[test]
fn typed_records_come_back_equal() {
    assert_comes_back(&decode(
        Pi,
        "{\"type\":\"turn_start\",\"a\":\"\\ud83d\"}\n{\"type\":\"x\"}\n",
    ));
    assert_comes_back(&decode(Thyme, "__THYME_CALLBACKS__[]\n__THYME_NEW__7\n__THYME_LOG__{\n"));
}

#[test]
fn values_that_serde_would_change_come_back_equal() {
    for value in
        [r#""\udc00""#, "1e999", "-0", "0.00008081999999999999", "null", r#"{"a":1,"a":2}"#]
    {
        assert_comes_back(&sse_record(value));
        assert_comes_back(&sse_record(&format!(r#"{{"type":"text","text":"a","more":{value}}}"#)));
    }
}

#[test]
fn any_depth_comes_back_equal() {
    for depth in [100, 101, 127, 128, 5000] {
        assert_comes_back(&[sse_record(&("[".repeat(depth) + &"]".repeat(depth)))]);
    }
}

#[test]
fn any_time_comes_back_equal() {
    let far = Duration::new(400_000_000_000, 1);
    for time in [UNIX_EPOCH, UNIX_EPOCH - Duration::new(1, 5), UNIX_EPOCH + far] {
        let mut item = Item::<AnyRecord>::new(ItemKind::Control(Control::Blank));
        item.logged_at = Some(time);
        assert_comes_back(&item);
    }
}

#[test]
fn a_built_fault_comes_back_equal() {
    let fault = Fault::new(FaultKind::Truncated, "cut").with_marker("__A__").with_tag("error");
    assert_eq!((fault.marker(), fault.tag()), (Some("__A__"), Some("error")));
    assert_comes_back(&Item::<pi::Event>::new(ItemKind::Fault(fault)));
}

#[test]
fn an_item_can_be_flattened_into_a_callers_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Row {
        pod: String,
        #[serde(flatten)]
        item: Item<AnyRecord>,
    }
    assert_comes_back(&Row {
        pod: "a".into(),
        item: sse_record(r#"{"type":"text","text":"\ud83d"}"#),
    });
}

#[test]
fn a_line_of_decode_reads_as_a_typed_item_without_its_bytes() {
    let mut item = decode(Pi, "{\"type\":\"turn_start\",\"a\":\"\\ud83d\"}\n").remove(0);
    item.bytes.clear();
    assert_eq!(serde_json::from_str::<Item<pi::Event>>(&item.to_json()).unwrap(), item);
}

#[test]
fn an_error_names_the_key_at_fault() {
    for (item, key) in [
        (json!({"kind": "other"}), "`kind`"),
        (json!({"kind": "record", "format": "pi"}), "`value`"),
        (json!({"kind": "record", "value": {}}), "`format`"),
        (json!({"kind": "record", "format": "thyme", "value": {}}), "marker"),
        (json!({"kind": "control", "control": "other"}), "`control`"),
        (json!({"kind": "fault"}), "`fault`"),
        (json!({"kind": "text", "text": "", "time": "noon"}), "`time`"),
        (json!({"kind": "text", "text": "", "time_ns": "9".repeat(38)}), "`time_ns`"),
        (json!({"kind": "text", "text": "", "bytes_base64": "?"}), "`bytes_base64`"),
    ] {
        assert!(error(item).contains(key), "{key}");
    }
}
