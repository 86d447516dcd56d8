//! Telling a stream's format from its content.

use guestwire_codecs::protocol::{Format, Record, WireForm};
use guestwire_codecs::{Decoder, Detector, Item, Undetected};

use crate::recordings::{STREAMS, Stream};

fn detect(mut detector: Detector, input: impl AsRef<[u8]>) -> Result<Format, Undetected> {
    detector.feed(input.as_ref());
    detector.finish();
    detector.format()
}

const START: &str = "{\"type\":\"turn_start\"}\n";
const FOREIGN: &str = "{\"level\":30,\"msg\":\"up\"}\n";

/// The decision on a stream that has not ended, which must be the same however the stream is cut.
#[track_caller]
fn detect_live(input: impl AsRef<[u8]>) -> Option<Format> {
    let input = input.as_ref();
    let in_reads_of = |size| {
        let mut detector = Detector::new();
        input.chunks(size).for_each(|read| detector.feed(read));
        (detector.format().ok(), detector.wants_more())
    };
    let whole = in_reads_of(usize::MAX);
    for size in [1 + input.len() / 20_000, 7 + input.len() / 1000] {
        assert_eq!(in_reads_of(size), whole, "in reads of {size}");
    }
    whole.0
}

#[test]
fn every_recording_with_a_record_is_detected() {
    for Stream { path, format, bytes, items } in &*STREAMS {
        if items.iter().any(|item| item.record().is_some()) {
            assert_eq!(detect(Detector::new(), bytes), Ok(*format), "{path}");
        }
    }
}

#[test]
fn every_recording_is_detected_by_the_first_record_that_only_its_format_reads_whole() {
    let reads_whole = |format: Format, bytes: &[u8]| {
        let mut records = Decoder::new(format).decode_all(bytes).filter_map(Item::into_record);
        records.any(|record| record.drift().is_empty() && record.can_show_format())
    };
    for Stream { path, format, bytes, items } in &*STREAMS {
        let is_distinctive = |item: &&Item<_>| {
            Format::ALL.iter().all(|&other| reads_whole(other, &item.bytes) == (other == *format))
        };
        let Some(first) = items.iter().find(is_distinctive) else { continue };
        let start = &bytes[..(first.offset + first.length) as usize];
        if start.ends_with(b"\n") {
            assert_eq!(detect_live(start), Some(*format), "{path}");
        }
    }
}

#[test]
fn every_rule_of_framing_holds_in_detection() {
    let is_on_framing = |name: &str| name.contains("/framing-") || name.contains("/glued-");
    for case in guestwire_fixtures::cases().iter().filter(|case| is_on_framing(&case.name)) {
        let format: Format = case.format.parse().unwrap();
        let mut records =
            Decoder::new(format).decode_all(&case.input).filter_map(Item::into_record);
        if records.any(|record| record.drift().is_empty() && record.can_show_format()) {
            let found = detect(Detector::new(), &case.input)
                .map_or_else(|tie| tie.candidates().to_vec(), |one| vec![one]);
            assert!(found.contains(&format), "{}: {found:?}", case.name);
        }
    }
}

#[test]
fn a_records_own_tag_counts_wherever_another_formats_is_nested() {
    let (tag, nested) = (r#""type":"turn_start""#, r#""x":{"type":"thread.started"}"#);
    for record in [format!("{{{tag},{nested}}}\n"), format!("{{{nested},{tag}}}\n")] {
        assert_eq!(detect(Detector::new(), record.repeat(2)), Ok(Format::Pi), "{record}");
    }
}

#[test]
fn a_decision_is_final() {
    let others = "{\"type\":\"get_state\"}\n".repeat(5);
    assert_eq!(detect_live(format!("{START}{others}")), Some(Format::Pi));
}

#[test]
fn a_stream_is_found_behind_long_plain_text() {
    let text = "Compiling some_crate v1.0.0 (data: 3 of 7)\n".repeat(200_000);
    assert_eq!(detect_live(text + START), Some(Format::Pi));
}

#[test]
fn a_stream_is_found_behind_foreign_json() {
    assert_eq!(detect_live(FOREIGN.repeat(5000) + START), Some(Format::Pi));
}

#[test]
fn a_stream_is_found_behind_a_huge_line() {
    assert_eq!(detect_live(format!("{{{}\n{START}", "x".repeat(3 << 20))), Some(Format::Pi));
}

#[test]
fn an_event_is_found_over_several_lines_with_any_ending() {
    for end in ["\n", "\r", "\r\n"] {
        let event =
            "\u{FEFF}data: {\nx: 1\ndata: \"type\" : \"turn_start\"}\n\n".replace('\n', end);
        assert_eq!(detect_live(event), Some(Format::Alineo));
    }
}

#[test]
fn one_weak_match_is_no_format() {
    let log = guestwire_fixtures::log("foreign-app-log.jsonl").unwrap();
    assert_eq!(detect(Detector::new(), log).unwrap_err().candidates(), []);
}

#[test]
fn a_common_tag_among_foreign_members_is_no_format_however_often_it_comes() {
    let log = "{\"level\":50,\"msg\":\"down\",\"type\":\"error\"}\n".repeat(100);
    assert_eq!(detect(Detector::new(), log).unwrap_err().candidates(), []);
}

#[test]
fn more_foreign_members_than_drift_lists_are_still_foreign() {
    let members: String = (0..25_000).map(|key| format!(r#","{key}":1"#)).collect();
    assert!(detect(Detector::new(), format!(r#"{{"type":"abort"{members}}}"#)).is_err());
}

#[test]
fn lines_that_happen_to_fit_are_outweighed_by_misses() {
    let log = (FOREIGN.repeat(10) + "{\"type\":\"abort\"}\n").repeat(100);
    assert_eq!(detect(Detector::new(), log).unwrap_err().candidates(), []);
}

#[test]
fn many_misses_end_the_search() {
    let mut detector = Detector::new();
    detector.feed(FOREIGN.repeat(60_000).as_bytes());
    assert!(!detector.wants_more());
    detector.feed(START.as_bytes());
    assert!(detector.format().is_err());
}

#[test]
fn the_search_ends_after_32_mib() {
    let mut detector = Detector::new();
    detector.feed(&vec![b'\n'; (32 << 20) - 1]);
    assert!(detector.wants_more());
    detector.feed(format!("\n{START}").as_bytes());
    assert!(!detector.wants_more() && detector.format().is_err());
}

#[test]
fn text_and_foreign_json_fit_no_format() {
    let undetected = detect(Detector::new(), "hello\n{\"level\":30}\ndata: {}\n\n").unwrap_err();
    assert_eq!(undetected.candidates(), []);
}

#[test]
fn a_record_that_two_formats_share_names_both_until_another_decides() {
    let mut detector = Detector::new();
    detector.feed(b"{\"type\":\"session\",\"version\":3}\n");
    assert_eq!(detector.format().unwrap_err().candidates(), [Format::Pi, Format::PiSession]);
    detector.feed(b"{\"type\":\"turn_start\"}\n");
    assert_eq!(detector.format(), Ok(Format::Pi));
}

#[test]
fn a_last_line_without_a_newline_counts_once_the_input_has_ended() {
    let mut detector = Detector::new();
    detector.feed(b"__THYME_CALLBACKS__[]");
    assert!(detector.format().is_err());
    detector.finish();
    assert_eq!(detector.format(), Ok(Format::Thyme));
}

#[test]
fn one_record_that_half_fits_decides_only_at_the_end() {
    let mut detector = Detector::new();
    detector.feed(b"{\"type\":\"turn_start\",\"level\":30}\n");
    assert!(detector.format().is_err());
    detector.finish();
    assert_eq!(detector.format(), Ok(Format::Pi));
}

#[test]
fn a_marker_tells_the_format_of_a_very_long_line() {
    let line = format!("__THYME_STORAGE__{{\"k\":\"{}\"}}\n", "x".repeat(1 << 20));
    assert_eq!(detect(Detector::new(), line), Ok(Format::Thyme));
}

#[test]
fn of_two_formats_that_take_a_record_the_one_that_declares_its_members_wins() {
    let reply = r#"{"type":"assistant","message":{},"uuid":"u","sessionId":"s"}"#;
    assert_eq!(detect_live(format!("{reply}\n")), Some(Format::ClaudeSession));
}

#[test]
fn a_common_tag_among_free_form_members_is_no_format() {
    let log = "{\"type\":\"system\",\"msg\":\"up\",\"pid\":7}\n".repeat(100);
    assert_eq!(detect(Detector::new(), log).unwrap_err().candidates(), []);
}

#[test]
fn prompts_that_nothing_answers_are_a_hosts_input() {
    let prompt = "{\"type\":\"user\",\"message\":{\"content\":\"a\"},\"session_id\":\"\"}\n";
    assert_eq!(detect_live(prompt), None);
    assert_eq!(detect(Detector::new(), prompt), Ok(Format::ClaudeInput));
}

#[test]
fn an_array_of_records_tells_its_format_however_long_it_is() {
    let array = format!(
        r#"[{{"type":"system","subtype":"init","session_id":"s","tools":[],"cwd":"{}"}}]"#,
        "x".repeat(2 << 20)
    );
    assert_eq!(detect(Detector::new(), array), Ok(Format::Claude));
}

#[test]
fn a_second_record_or_a_pause_confirms_the_first() {
    let mut detector = Detector::new().with_second_record(true);
    detector.feed(START.as_bytes());
    assert!(detector.wants_more() && detector.format().is_err());
    let mut paused = detector.clone();
    paused.pause();
    detector.feed(START.as_bytes());
    for detector in [detector, paused] {
        assert_eq!((detector.wants_more(), detector.format()), (false, Ok(Format::Pi)));
    }
}

#[test]
fn a_stray_line_of_any_format_loses_to_the_stream_behind_it() {
    let first_record = |stream: &Stream| {
        let item = stream.items.iter().find(|item| item.record().is_some())?;
        item.bytes.ends_with(b"\n").then(|| item.bytes.clone())
    };
    let mut wrong = Vec::new();
    for &other in Format::ALL {
        let mut streams = STREAMS.iter().filter(|stream| stream.format == other);
        let Some(stray) = streams.find_map(first_record) else { continue };
        for stream in STREAMS.iter().filter(|stream| first_record(stream).is_some()) {
            let input = [&stray[..], &stream.bytes].concat();
            let found = detect(Detector::new().with_second_record(true), input);
            // Claude Code echoes its input, so this is a stream of its output.
            let is_echo = (other, stream.format) == (Format::Claude, Format::ClaudeInput);
            if found != Ok(stream.format) && !is_echo {
                wrong.push(format!("{other} ahead of {}: {found:?}", stream.path));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_lone_result_wins_on_either_side_of_a_stray_line() {
    let result = r#"{"type":"result","subtype":"success","is_error":false,"num_turns":1}"#;
    for input in [format!("{START}{result}\n"), format!("{result}\n{START}")] {
        assert_eq!(detect(Detector::new().with_second_record(true), input), Ok(Format::Claude));
    }
}
