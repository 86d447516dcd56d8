//! Records that are indented, or the elements of an array.

use guestwire_codecs::protocol::Format;
use guestwire_codecs::protocol::format::{AgentskitEvents, Compose, Pi};
use guestwire_codecs::{Decoder, Detector, EncodeError, Encoder, ItemKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{check, decode, describe};

const LINE: &str = "{\"type\":\"turn_start\"}";
const INDENTED: &str = "{\n  \"type\": \"turn_start\"\n}";
const ELEMENT: &str = "  {\n    \"type\": \"turn_start\"\n  }";
const RECORD: &str = "record turn_start";

fn detect(input: &str, read: usize) -> Option<Format> {
    let mut detector = Detector::new();
    input.as_bytes().chunks(read).for_each(|chunk| detector.feed(chunk));
    detector.finish();
    detector.format().ok()
}

#[test]
fn an_indented_record_is_one_item_with_its_own_lines() {
    let items = check(Pi, format!("up\n{INDENTED}\n{INDENTED}"), &["text up", RECORD, RECORD]);
    assert_eq!(items.iter().map(|item| item.line).collect::<Vec<_>>(), [1, 2, 5]);
}

#[test]
fn every_layout_gives_the_same_records_and_is_detected() {
    let array = format!("[\n{ELEMENT},\n{ELEMENT}\n]\n");
    for input in [
        array.replace("  ", "\t"),
        array.replace("  ", ""),
        array.replace('\n', "\r\n"),
        array.replace('\n', "\n    "),
        format!("\u{FEFF}{array}"),
        format!("[{LINE},{LINE}]"),
        format!("[ {LINE} , {LINE} ]\n"),
        format!("[\n{LINE},\n\n{LINE}\n]\n"),
        format!("[{LINE}\n,{LINE}\n]\n"),
        format!("[{INDENTED}, {INDENTED}]\n"),
        format!("[{LINE}][{LINE}]"),
        format!("{INDENTED}{INDENTED}"),
        format!("{ELEMENT}\n{ELEMENT}\n"),
    ] {
        let mut items = decode(Pi, &input);
        items.retain(|item| !matches!(item.kind, ItemKind::Control(_)) && item.bytes != "    ");
        assert_eq!(items.iter().map(describe).collect::<Vec<_>>(), [RECORD; 2], "{input}");
        assert_eq!(
            [1, 99].map(|read| detect(&format!("up\n{input}"), read)),
            [Some(Format::Pi); 2],
            "{input}"
        );
    }
}

#[test]
fn a_value_is_what_its_single_line_would_be() {
    check(Pi, "{\n  \"type\": \"new\"\n}\n", &["untyped new"]);
    check(Pi, "{\n  \"a\": 1 2\n}\n", &["malformed"]);
    check(AgentskitEvents, "{\n  \"a\": 1\n}\n", &["text {\n  \"a\": 1\n}"]);
    let array = format!("[{LINE},null,{{\"a\":oops}},{LINE}]\n");
    check(Pi, array, &["blank", RECORD, "text null,", "malformed", RECORD, "blank"]);
}

#[test]
fn lines_of_a_log_that_start_with_a_bracket_stay_text() {
    for line in ["[INFO] up", "[1, 2]", "[]", "[", "  {", "[{x}]", "  {\"type\":\"turn_start\"}"] {
        check(Pi, format!("{line}\nup\n{LINE}\n"), &[&format!("text {line}"), "text up", RECORD]);
    }
}

#[test]
fn a_format_with_markers_keeps_printed_json_as_text() {
    let printed = "{\n\"type\": \"agent-compose.runtime.log\"\n}\n";
    check(Compose, printed, &["text {", "text \"type\": \"agent-compose.runtime.log\"", "text }"]);
    assert_eq!(detect(printed, 1), None);
}

#[test]
fn a_value_that_is_torn_anywhere_holds_back_no_later_line() {
    let value = "{\n  \"type\": \"new\",\n  \"a\": [\n    {\n      \"b\": \"c\\\"\"\n    }\n  ]\n}";
    for value in [value.to_owned(), value.replace("  ", "")] {
        for cut in 1..value.len() {
            for next in [LINE, "warning: restarted"] {
                let mut buffer = format!("{}\n{next}\n", &value[..cut]).as_str().into();
                let mut decoder = Decoder::new(Pi);
                let last = std::iter::from_fn(|| decoder.decode(&mut buffer)).last().unwrap();
                assert_eq!(last.bytes, format!("{next}\n"), "{cut}");
            }
        }
    }
}

#[test]
fn an_object_that_was_nested_in_a_damaged_record_is_no_record() {
    let nested = "    {\n      \"type\": \"agent_end\"\n    }\n  ]\n}\n";
    for start in ["{\n  \"a\": [\nnoise\n", "  \"a\": [\n"] {
        let items = decode(Pi, format!("{start}{nested}{INDENTED}\n"));
        let tags: Vec<_> = items.iter().filter_map(|item| Some(item.record()?.tag())).collect();
        assert_eq!(tags, ["turn_start"]);
    }
}

#[test]
fn an_array_goes_on_past_text_and_a_torn_element() {
    let input = format!("[\n{ELEMENT},\nnoise\n  {{\n    \"a\": \"b\n{ELEMENT}\n]\n");
    check(Pi, input, &["blank", RECORD, "text noise", "malformed", RECORD, "blank"]);
}

#[test]
fn an_array_that_is_cut_after_any_record_ends_with_a_fault() {
    for array in [format!("[\n{ELEMENT},\n{ELEMENT}\n]"), format!("[{LINE},{LINE}]")] {
        for cut in array.find('}').unwrap() + 1..array.len() {
            let last = decode(Pi, &array[..cut]).pop().unwrap();
            assert!(matches!(last.kind, ItemKind::Fault(fault) if fault.is_cut_array()), "{cut}");
        }
    }
}

#[test]
fn a_cut_array_ends_ahead_of_what_follows_it() {
    let cut = format!("[\n{ELEMENT},\n");
    check(Pi, format!("{cut}{LINE}\n"), &["blank", RECORD, "truncated", RECORD]);
    check(Pi, format!("{cut}[{LINE}]"), &["blank", RECORD, "truncated", "blank", RECORD, "blank"]);
    check(
        Pi,
        format!("[{LINE},{{\"a\n{LINE}\n"),
        &["blank", RECORD, "malformed", "truncated", RECORD],
    );
}

#[test]
fn a_cut_array_without_a_known_record_casts_no_doubt() {
    check(Pi, format!("[{{\"id\":1}} ...\n{LINE}\n"), &["blank", "untyped -", "text ...", RECORD]);
}

#[test]
fn the_limit_holds_for_each_element() {
    let long = format!("{{\n \"type\": \"long\",\n \"a\": \"{}\"\n}}", "x".repeat(400));
    let decoder = Decoder::new(Pi).with_max_bytes(40);
    let items = check(decoder, format!("[{long},{LINE}]"), &["blank", "too_long", RECORD, "blank"]);
    assert!(matches!(&items[1].kind, ItemKind::Fault(fault) if fault.tag() == Some("long")));
}

#[test]
fn a_record_of_5_mb_tells_its_format_in_any_layout() {
    let message = r#"{"role": "user", "content": "Is the pond full?", "timestamp": 1}"#;
    let messages = vec![message; 80_000].join(",\n    ");
    let indented =
        format!("{{\n  \"type\": \"agent_end\",\n  \"messages\": [\n    {messages}\n  ]\n}}");
    for input in [indented.replace('\n', ""), format!("[{indented}]"), indented] {
        assert_eq!([1000, usize::MAX].map(|read| detect(&input, read)), [Some(Format::Pi); 2]);
    }
}

#[test]
fn text_that_would_be_read_as_a_record_is_refused() {
    let encode = |text: &str| Encoder::new(Pi).encode_text(text, &mut Vec::new());
    for text in [INDENTED, ELEMENT, &format!("[{LINE}]"), "[", "  {", "[ {"] {
        assert_eq!(encode(text), Err(EncodeError::NotText), "{text}");
    }
    for text in ["[INFO] up", "[1, 2]", "if (a) {", "list: ["] {
        assert_eq!(encode(text), Ok(()), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_is_tiled_the_same_however_it_is_cut(
        parts in prop::collection::vec(prop::sample::select(&[
            "[", "]", "{", "}", ",", "\n", "\r", "  ", "\"", "\\", "\"a\": ", "x", "1", "\u{FEFF}", "{\n\"",
            LINE, INDENTED, ELEMENT, "[{\"type\":\"turn_start\"},",
        ][..]), 0..24),
        padding in prop::sample::select(&[1, 300][..]),
        limit in prop::sample::select(&[0, 30, usize::MAX][..]),
    ) {
        let input = parts.concat().replacen('1', &"1".repeat(padding), 1);
        let mut line = 1;
        for item in decode(Decoder::new(Pi).with_max_bytes(limit), &input) {
            prop_assert_eq!(item.line, line);
            let bytes = &input.as_bytes()[item.offset as usize..][..item.length as usize];
            line += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
        prop_assert_eq!(detect(&input, 1), detect(&input, usize::MAX));
    }
}
