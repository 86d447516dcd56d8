//! Hostile input costs memory in proportion to its size, up to a bound.
//!
//! These tests count allocated bytes. `fuzz/limits.py` counts instructions, at full size.

use std::io::{self, Read};

use allocation_counter::{AllocationInfo, measure};
use bytes::BytesMut;
use guestwire_codecs::log::{Unwrapper, Wrapper, WrapperDetector};
use guestwire_codecs::protocol::{AnyRecord, Format, WireForm, thyme};
use guestwire_codecs::{Decoder, Detector, ItemKind, Reader};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Gives at most 1 KiB a read.
struct SmallReads<'a>(&'a [u8]);

impl Read for SmallReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(KIB);
        self.0.read(&mut buffer[..length])
    }
}

/// What it takes to decode `input`, print every item, and validate storage.
fn cost(decoder: impl Into<Decoder<Format>>, input: &str) -> AllocationInfo {
    measure(|| {
        let mut length = 0;
        for item in Reader::new(decoder, SmallReads(input.as_bytes())).map(Result::unwrap) {
            length += item.length;
            item.to_json();
            if let ItemKind::Record(AnyRecord::Thyme(thyme::Record::Storage(storage))) = item.kind {
                _ = storage.validate();
            }
        }
        assert_eq!(length, input.len() as u64);
    })
}

/// Asserts that a shape costs about ten times as much at ten times the size, and that at its peak
/// it holds at most 12 times its size.
#[track_caller]
fn check_linear(format: Format, size: usize, shape: impl Fn(usize) -> String) {
    let large_input = shape(10 * size);
    let (small, large) = (cost(format, &shape(size)), cost(format, &large_input));
    // Buffers grow by doubling, which can add a factor of two. Quadratic work would give 100.
    assert!(large.bytes_total <= 20 * small.bytes_total, "{small:?} {large:?}");
    assert!(large.bytes_max <= 12 * large_input.len() as u64, "{large:?}");
}

/// Asserts that a shape holds no more memory at ten times the size.
#[track_caller]
fn check_bounded(decoder: Decoder<Format>, size: usize, shape: impl Fn(usize) -> String) {
    let (small, large) = (cost(decoder.clone(), &shape(size)), cost(decoder, &shape(10 * size)));
    assert!(large.bytes_max <= small.bytes_max + KIB as u64, "{small:?} {large:?}");
}

fn nested(depth: usize, leaf: &str) -> String {
    "[".repeat(depth) + leaf + &"]".repeat(depth)
}

#[test]
fn one_long_string() {
    let event = |size| format!("data: {{\"type\":\"text\",\"text\":\"{}\"}}\n\n", "x".repeat(size));
    check_linear(Format::Alineo, 800_000, event);
}

#[test]
fn a_line_of_nothing_but_markers() {
    check_linear(Format::Compose, 5000, |count| "__WORKFLOW_EVENT__".repeat(count) + "{}\n");
}

#[test]
fn a_line_of_nested_record_starts() {
    let starts = |count| r#"{"type":"turn_start","a":"#.repeat(count) + r#"{"type":"turn_start"}"#;
    check_linear(Format::Pi, 5000, starts);
}

#[test]
fn a_line_of_glued_records() {
    check_linear(Format::ComposeInput, 5000, |count| r#"{"type":"eof"}"#.repeat(count));
}

#[test]
fn a_million_unknown_keys() {
    let keys = |count| (0..count).map(|key| format!(r#","{key:07}":0"#)).collect::<String>();
    check_linear(Format::Pi, 100_000, |count| format!(r#"{{"type":"turn_start"{}}}"#, keys(count)));
}

#[test]
fn a_million_repeated_keys() {
    let keys = |count| r#","type":"log","runId":0"#.repeat(count / 2);
    check_linear(Format::ComposeEvents, 100_000, |count| format!(r#"{{"a":0{}}}"#, keys(count)));
}

#[test]
fn a_payload_200_000_deep() {
    let log = |depth| {
        format!(r#"{{"type":"agent-compose.runtime.log","payload":{}}}"#, nested(depth, ""))
    };
    check_linear(Format::Compose, 200_000, log);
}

#[test]
fn storage_200_000_deep() {
    let storage = |depth| format!(r#"__THYME_STORAGE__{{"a":{}}}"#, nested(depth, "-0"));
    check_linear(Format::Thyme, 200_000, storage);
}

#[test]
fn a_session_tree_that_is_one_long_chain() {
    let node =
        r#"{"entry":{"type":"session_info","id":"00000000","parentId":"00000000"},"children":["#;
    let start = r#"{"type":"response","command":"get_tree","success":true,"data":{"tree":["#;
    check_linear(Format::Pi, 500, |length| {
        [start, &node.repeat(length), &"]}".repeat(length), "]}}"].concat()
    });
}

#[test]
fn an_event_that_never_ends() {
    let decoder = Decoder::new(Format::Alineo).with_max_bytes(64 * KIB);
    check_bounded(decoder, 50_000, |lines| "data: x\n".repeat(lines));
}

#[test]
fn a_line_that_never_ends() {
    check_bounded(Decoder::new(Format::Pi).with_max_bytes(64 * KIB), MIB, |size| "{".repeat(size));
}

#[test]
fn a_long_stream_of_small_records() {
    let line = "{\"type\":\"tool_execution_start\",\"toolCallId\":\"c\"}\n";
    check_bounded(Decoder::new(Format::Pi), 2000, |lines| line.repeat(lines));
}

#[test]
fn a_large_array_is_never_held_whole() {
    let text = "x".repeat(KIB);
    let indented = format!("\n  {{\n    \"type\": \"turn_start\",\n    \"a\": \"{text}\"\n  }},");
    for element in [indented.replace(['\n', ' '], ""), indented] {
        let array = format!("[{}{{}}]", element.repeat(20_000));
        assert!(cost(Format::Pi, &array).bytes_max < MIB as u64);
    }
}

#[test]
fn an_indented_value_that_never_ends() {
    let decoder = Decoder::new(Format::Pi).with_max_bytes(64 * KIB);
    check_bounded(decoder, 20_000, |lines| "{\n".to_owned() + &"  \"a\": {\n".repeat(lines));
}

#[test]
fn a_line_that_never_ends_during_detection() {
    let peak = |chunks| {
        let mut detector = Detector::new();
        measure(|| (0..chunks).for_each(|_| detector.feed(&[b'x'; 64 * KIB]))).bytes_max
    };
    assert!(peak(40) <= peak(20));
}

#[test]
fn a_line_that_never_ends_behind_any_prefix() {
    // A JSON entry is held whole, up to its own limit.
    let entries = [Wrapper::DockerJson, Wrapper::JournalJson, Wrapper::Directions];
    for &wrapper in Wrapper::ALL.iter().filter(|wrapper| !entries.contains(wrapper)) {
        let peak = |chunks| {
            let (mut unwrapper, mut buffer) = (Unwrapper::new(wrapper), BytesMut::new());
            let read = |_| {
                buffer.extend_from_slice(&[b'x'; 8 * KIB]);
                while unwrapper.unwrap(&mut buffer).is_some() {}
            };
            measure(|| (0..chunks).for_each(read)).bytes_max
        };
        assert!(peak(200) <= peak(20), "{wrapper}");
    }
}

#[test]
fn a_line_that_never_ends_while_the_wrapper_is_sought() {
    let mut detector = WrapperDetector::new();
    let peak = measure(|| (0..64).for_each(|_| detector.feed(&[b'x'; 64 * KIB]))).bytes_max;
    assert!(!detector.wants_more() && peak <= 2 * MIB as u64);
}

#[test]
fn a_decoder_gives_back_the_memory_of_a_huge_record() {
    let input = format!("{{\"a\":\"{}\"}}\n{{}}\n{{", "x".repeat(4 * MIB));
    for read in [KIB, 8 * MIB] {
        let mut decoder = Decoder::new(Format::Pi);
        let (mut buffer, mut items) = (BytesMut::new(), 0);
        let held = measure(|| {
            for chunk in input.as_bytes().chunks(read) {
                buffer.extend_from_slice(chunk);
                items += std::iter::from_fn(|| decoder.decode(&mut buffer)).count();
            }
        });
        assert_eq!(items, 2);
        assert!(held.bytes_current < 512 * KIB as i64, "{read}: {held:?}");
    }
}

#[test]
fn only_so_many_elements_of_a_record_are_typed_and_the_rest_are_kept() {
    let decode = |messages: &[String]| {
        let line = format!(
            r#"{{"type":"agent_end","messages":[{}],"willRetry":true}}"#,
            messages.join(",")
        );
        let record = Decoder::new(Format::Pi)
            .decode_all(line.as_bytes())
            .next()
            .unwrap()
            .into_record()
            .unwrap();
        assert!(record.to_json().as_str() == line);
        record.drift().into_iter().map(|drift| drift.pointer).collect::<Vec<_>>()
    };
    let message = |names| {
        format!(
            r#"{{"role":"system","toolsRemoved":[{}]}}"#,
            vec![r#"{"name":""}"#; names].join(",")
        )
    };
    assert_eq!(decode(&[message(124_999), message(124_999)]), [""; 0]);
    assert_eq!(decode(&[message(124_999), message(125_000)]), ["/messages/1/toolsRemoved"]);
}

#[test]
fn only_so_much_drift_is_listed() {
    let line = format!("__THYME_CALLBACKS__[{}]", vec![r#""""#; 20_000].join(","));
    let item = Decoder::new(Format::Thyme).decode_all(line.as_bytes()).next().unwrap();
    assert_eq!(item.record().unwrap().drift().len(), 10_000);
}
