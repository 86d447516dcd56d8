//! Telling a stream's format from its content.

use guestwire_codecs::protocol::Format;
use guestwire_codecs::{Detector, Undetected};

use crate::recordings::{STREAMS, Stream};

fn detect(mut detector: Detector, input: impl AsRef<[u8]>) -> Result<Format, Undetected> {
    detector.feed(input.as_ref());
    detector.finish();
    detector.format()
}

#[test]
fn every_recording_with_a_record_is_detected() {
    for Stream { path, format, bytes, items } in &*STREAMS {
        if items.iter().any(|item| item.record().is_some()) {
            let start = &bytes[..bytes.len().min(8192)];
            assert_eq!(detect(Detector::new(), start), Ok(*format), "{path}");
        }
    }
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
fn a_container_log_is_detected_only_as_such() {
    let log = "2026-12-25T10:00:00Z {\"type\":\"turn_start\"}\n";
    assert!(detect(Detector::new(), log).is_err());
    assert_eq!(detect(Detector::new().with_container_log(true), log), Ok(Format::Pi));
}
