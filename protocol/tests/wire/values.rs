//! Strings, payloads, numbers, maps and times, as JavaScript has them.

use std::time::{Duration, UNIX_EPOCH};

use guestwire_protocol::pi::{Cost, Usage, rpc::RequestId};
use guestwire_protocol::{
    DecodeErrorKind, Json, Map, Text, Timestamp, UnixMillis, WireForm, alineo,
};
use serde_json::json;

use crate::{json, on_small_stack};

/// The string that is spelled so between quotes.
fn text(spelled: &str) -> Text {
    json(&format!("\"{spelled}\"")).to_text().unwrap()
}

#[track_caller]
fn check_text(spelled: &str, reads_as: &str, written: &str) {
    assert_eq!(text(spelled).as_str(), reads_as);
    assert_eq!(Json::from(text(spelled)).as_str(), format!("\"{written}\""));
}

#[test]
fn strings_are_written_as_json_stringify_does() {
    let short = r#"\"\\\b\f\n\r\t"#;
    check_text(short, "\"\\\x08\x0C\n\r\t", short);
    check_text(r"\u0000\u001F", "\0\x1F", r"\u0000\u001f");
    check_text(r"\/\u00e9\u007f\u0085<", "/é\x7F\u{85}<", "/é\x7F\u{85}<");
    check_text(r"\uD83E\udd8b", "🦋", "🦋");
}

#[test]
fn an_escape_or_a_wide_character_is_read_wherever_it_falls_in_a_long_string() {
    for piece in [r"\n", r#"\\\""#, r"\u00e9", r"\ud83e\udd8b", "é", "🦋", r"🦋\t"] {
        for offset in (0..200).chain(950..1200) {
            let quoted = format!(r#""\r{}{piece}{piece}.""#, "x".repeat(offset));
            let expected: String = serde_json::from_str(&quoted).unwrap();
            assert_eq!(json(&quoted).to_text().unwrap(), expected, "{piece} at {offset}");
        }
    }
}

#[test]
fn a_bad_escape_in_a_typed_string_is_refused_wherever_it_falls() {
    for bad in [r"\x", r"\u12", "\n", r"\é", r"\"] {
        for offset in (0..200).chain(950..1200) {
            let event = format!(r#"{{"type":"text","text":"\r{}{bad}"}}"#, "x".repeat(offset));
            assert!(alineo::Event::from_json(&event).is_err(), "{bad} at {offset}");
        }
    }
}

#[test]
fn line_separators_are_written_as_escapes() {
    check_text("a\u{2028}é\u{2029}", "a\u{2028}é\u{2029}", r"a\u2028é\u2029");
}

#[test]
fn a_lone_surrogate_reads_as_a_replacement_and_is_written_as_it_came() {
    check_text(r"a\ud83e", "a\u{FFFD}", r"a\ud83e");
    check_text(r"\udd8b\ud83e", "\u{FFFD}\u{FFFD}", r"\udd8b\ud83e");
    check_text(r"\ud83e\ud83e\udd8b\n", "\u{FFFD}🦋\n", r"\ud83e🦋\n");
    assert_ne!(text(r"\ud83e"), text(r"\ud83d"));
    assert_ne!(text(r"\ud83e"), "\u{FFFD}");
}

#[test]
fn joining_mends_only_halves_that_meet() {
    let joined = |pieces: [&str; 3]| pieces.map(text).iter().collect::<Text>();
    assert_eq!(joined([r"a\ud83e", "", r"\udd8bb"]), "a🦋b");
    assert_eq!(joined([r"\ud83e", "-", r"\udd8b"]), text(r"\ud83e-\udd8b"));
}

#[test]
fn an_open_pair_can_be_held_back_for_the_next_delta() {
    let mut delta = text(r"a\ud83e");
    let mut held = delta.split_off_open_pair().unwrap();
    held.push(&text(r"\udd8b"));
    assert_eq!((delta, held), ("a".into(), "🦋".into()));
    assert_eq!(text(r"a\udd8b").split_off_open_pair(), None);
}

#[test]
fn payloads_are_equal_when_json_parse_gives_equal_values() {
    for (a, b) in [
        (r#"{"a":1,"b":[ ]}"#, r#"{ "b":[], "\u0061":1.0 }"#),
        (r#"{"a":1,"a":2}"#, r#"{"a":2}"#),
        ("18446744073709552000", "1.8446744073709551616e19"),
        (r#""\uD83E""#, r#""\ud83e""#),
    ] {
        assert_eq!(json(a), json(b));
    }
    for (a, b) in [
        ("[1,2]", "[2,1]"),
        ("[[1],2]", "[1,[2]]"),
        (r#"{"a":null}"#, "{}"),
        (r#"{"a":"b"}"#, r#"["a","b"]"#),
        ("1", r#""1""#),
        (r#""\ud83e""#, "\"\u{FFFD}\""),
    ] {
        assert_ne!(json(a), json(b));
    }
}

#[test]
fn what_is_not_json_is_refused_with_its_place() {
    let cases =
        [("01", 1), ("[1,]", 3), ("{a:1}", 1), ("1.e1", 2), ("nul1", 3), ("+1", 0), ("1 2", 2)];
    let strings = [("\"\t\"", 1), (r#""\x""#, 2), (r#""\u12g4""#, 5), ("\u{A0}1", 0), ("[}", 1)];
    for (text, offset) in cases.into_iter().chain(strings) {
        let error = Json::from_json(text).unwrap_err();
        assert!(matches!(error.kind(), DecodeErrorKind::Syntax { .. }), "{text}");
        assert_eq!(error.offset(), offset, "{text}");
    }
    assert_eq!(Json::from_json("[1,").unwrap_err().kind(), DecodeErrorKind::Unfinished);
}

#[test]
fn a_payload_stays_raw_until_a_type_is_asked_for() {
    let payload = json("{\"n\": 1E3, \"s\": \"\\ud83e\",\n\"n\": 18446744073709552000}");
    assert_eq!(payload.to_string(), r#"{"n":1E3,"s":"\ud83e","n":18446744073709552000}"#);
    assert_eq!(payload.get("n").unwrap().parse::<f64>().unwrap(), 2_f64.powi(64));
    assert_eq!(payload.get("s").unwrap().parse::<String>().unwrap(), "\u{FFFD}");
}

#[test]
fn no_depth_overflows_the_stack() {
    on_small_stack(|| {
        let nested = |leaf| r#"[{"a":"#.repeat(100_000) + leaf + &"}]".repeat(100_000);
        let payload = json(&nested("1"));
        assert!(payload == json(&nested("1.0")) && payload != json(&nested("2")));
        assert!(payload.to_string() == nested("1"));
        assert!(serde_json::to_string(&payload).unwrap() == nested("1"));
        assert!(payload.parse::<serde_json::Value>().is_err());
    });
}

#[test]
fn floats_are_spelled_as_in_javascript() {
    for (number, spelled) in [
        (1.0, "1"),
        (-0.0, "0"),
        (1e-6, "0.000001"),
        (1e-7, "1e-7"),
        (1e21, "1e+21"),
        (2_f64.powi(64), "18446744073709552000"),
        (0.1 + 0.2, "0.30000000000000004"),
        (f64::NAN, "null"),
        (f64::INFINITY, "null"),
    ] {
        assert_eq!(Cost::new().with_total(number).get("total").unwrap().as_str(), spelled);
        assert_eq!(Json::new(&number).unwrap().as_str(), spelled);
        assert_eq!(Json::from(json!(number)).as_str(), spelled);
    }
}

#[test]
fn an_integer_field_takes_any_spelling_of_a_whole_number() {
    let input = |spelled| Usage::from_json(&format!(r#"{{"input":{spelled}}}"#)).unwrap().input;
    assert_eq!(["1000", "1e3", "1000.0"].map(input), [Some(1000); 3]);
    assert_eq!(["1.5", "-1", "-0", "1e999", "18446744073709552000", "\"1\""].map(input), [None; 6]);
}

#[test]
fn a_map_keeps_a_repeated_key_at_its_first_place_with_its_last_value() {
    let map: Map<bool> = serde_json::from_str(r#"{"b":true,"a":true,"b":false}"#).unwrap();
    assert_eq!(serde_json::to_string(&map).unwrap(), r#"{"b":false,"a":true}"#);
    assert_eq!(map, Map::from([("a", true), ("b", false)]));
}

#[test]
fn a_numeric_request_id_differs_from_its_string() {
    assert_ne!(RequestId::from(7), RequestId::from("7"));
}

#[test]
fn a_timestamp_stays_as_sent_and_gives_an_instant() {
    let sent = Timestamp::from("1970-01-01T02:00:01.5+02:00");
    assert_eq!(sent.as_str(), "1970-01-01T02:00:01.5+02:00");
    assert_eq!(sent.instant(), Some(UNIX_EPOCH + Duration::from_millis(1500)));
    assert_eq!(sent.instant(), UnixMillis::from(1500).instant());
    assert_eq!(Timestamp::from(sent.instant().unwrap()).as_str(), "1970-01-01T00:00:01.500Z");
    assert_eq!(Timestamp::from("yesterday").instant(), None);
}

#[test]
fn a_field_with_two_forms_takes_either_as_it_is() {
    use guestwire_protocol::agentctl::{ModelSpec, SessionStarted, ToolResult};

    let (name, spec) = (String::from("small"), r#"{"provider":"openai","name":"small"}"#);
    let started = || SessionStarted::from_json("{}").unwrap();
    let model = |started: SessionStarted| started.get("model").unwrap();
    assert_eq!(model(started().with_model(&name)), json(r#""small""#));
    assert_eq!(model(started().with_model(name)), json(r#""small""#));
    assert_eq!(model(started().with_model(ModelSpec::from_json(spec).unwrap())), json(spec));

    let content = guestwire_protocol::pi::ToolResult::from_json(r#"{"content":[]}"#).unwrap();
    let result = ToolResult::from_json(r#"{"callId":"c"}"#).unwrap().with_content(content);
    assert_eq!(result.get("content"), Some(json(r#"{"content":[]}"#)));
}
