//! Changing a decoder's format in mid-stream.

use bytes::BytesMut;
use guestwire_codecs::Decoder;
use guestwire_codecs::protocol::Format;

use crate::support::{assert_tiles, describe};

/// The line and name of each item, when item number `at` is put back and read as `format`.
#[track_caller]
fn switch(decoder: &Decoder<Format>, at: usize, format: Format, input: &str) -> Vec<String> {
    let in_reads_of = |size: usize| {
        let (mut decoder, mut buffer, mut items) = (decoder.clone(), BytesMut::new(), Vec::new());
        for read in input.as_bytes().chunks(size).map(Some).chain([None]) {
            buffer.extend_from_slice(read.unwrap_or_default());
            let next = if read.is_some() { Decoder::decode } else { Decoder::decode_eof };
            while let Some(item) = next(&mut decoder, &mut buffer) {
                if items.len() == at && decoder.format() != format {
                    decoder.switch_to(format, Some(&item), &mut buffer);
                } else {
                    items.push(item);
                }
            }
        }
        assert_tiles(&items, input.as_bytes());
        items.iter().map(|item| format!("{} {}", item.line, describe(item))).collect::<Vec<_>>()
    };
    let whole = in_reads_of(usize::MAX);
    assert_eq!(in_reads_of(1), whole);
    whole
}

#[test]
fn lines_and_events_can_follow_each_other() {
    let (line, event) = ("{\"type\":\"turn_start\"}\n", "data: {\"type\":\"turn_start\"}\n\n");
    assert_eq!(
        switch(&Format::Pi.into(), 1, Format::Alineo, &[line, event, event].concat()),
        ["1 record turn_start", "2 record turn_start", "4 record turn_start"]
    );
    assert_eq!(
        switch(&Format::Alineo.into(), 1, Format::Pi, &[event, line, line, line].concat()),
        ["1", "3", "4", "5"].map(|line| format!("{line} record turn_start"))
    );
}

#[test]
fn the_rest_of_a_glued_line_is_read_again() {
    let input = "{\"type\":\"agent_start\"}{\"type\":\"turn_start\"}\nend\n";
    assert_eq!(
        switch(&Format::Pi.into(), 1, Format::Codex, input),
        ["1 record agent_start", "1 untyped turn_start", "2 text end"]
    );
    assert_eq!(switch(&Format::Pi.into(), 0, Format::Codex, input), ["1 malformed", "2 text end"]);
}

#[test]
fn options_that_were_set_stay_and_defaults_change() {
    let input = "a\nb__THYME_CALLBACKS__[]\n";
    let compose = Decoder::new(Format::Compose);
    let second = |decoder| switch(&decoder, 0, Format::Thyme, input).remove(1);
    assert_eq!(second(compose.clone()), "2 text b__THYME_CALLBACKS__[]");
    assert_eq!(second(compose.clone().with_recovery(true)), "2 text b");
    assert_eq!(second(compose.with_max_bytes(5)), "2 too_long");
}

#[test]
fn an_array_goes_on_in_the_new_format() {
    let input =
        "[{\"type\":\"turn.started\"},{\"type\":\"turn_start\"},\n{\"type\":\"turn_start\"}]";
    assert_eq!(
        switch(&Format::Codex.into(), 2, Format::Pi, input),
        [
            "1 blank",
            "1 record turn.started",
            "1 record turn_start",
            "2 record turn_start",
            "2 blank"
        ]
    );
}
