//! `Reader`, the adapter for `std::io::Read`.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};

use guestwire_codecs::Reader;
use guestwire_codecs::protocol::format::Pi;

use crate::support::describe;

/// Gives each of these in turn, and then the end of input.
struct Reads(VecDeque<Result<&'static str, ErrorKind>>);

impl Read for Reads {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.pop_front().unwrap_or(Ok(""))?.as_bytes().read(buffer)
    }
}

#[track_caller]
fn check(reads: &[Result<&'static str, ErrorKind>], expected: &[&str]) {
    let items = Reader::new(Pi, Reads(reads.iter().copied().collect()));
    let items =
        items.map(|item| item.map_or_else(|it| format!("{:?}", it.kind()), |it| describe(&it)));
    assert_eq!(items.collect::<Vec<_>>(), expected);
}

#[test]
fn an_interrupted_read_is_tried_again() {
    check(&[Ok("a"), Err(ErrorKind::Interrupted), Ok("b")], &["text ab"]);
}

#[test]
fn reading_goes_on_after_a_timeout() {
    check(&[Ok("a"), Err(ErrorKind::TimedOut), Ok("b")], &["TimedOut", "text ab"]);
}

#[test]
fn any_other_error_ends_the_input_and_loses_nothing_before_it() {
    let reads = [Ok("a\n{"), Err(ErrorKind::ConnectionReset), Ok("}")];
    check(&reads, &["text a", "ConnectionReset", "truncated"]);
}

#[test]
fn buffered_items_come_without_another_read() {
    let mut reader = Reader::new(Pi, Reads([Ok("a\nb\n"), Ok("c\n")].into()));
    assert_eq!(describe(&reader.next().unwrap().unwrap()), "text a");
    assert_eq!(describe(&reader.next_buffered().unwrap()), "text b");
    assert_eq!(reader.next_buffered(), None);
}

#[test]
fn a_decoder_keeps_its_options_and_position_when_its_records_become_any() {
    use guestwire_codecs::protocol::{Format, format::Pi};
    use guestwire_codecs::{Decoder, FaultKind, ItemKind};

    let mut decoder = Decoder::new(Pi).with_max_bytes(30);
    let mut buffer = bytes::BytesMut::from("first\n{\"type\":\"turn_start\"}\n");
    buffer.extend_from_slice(&[b'x'; 31]);
    decoder.decode(&mut buffer).unwrap();

    let mut decoder = decoder.into_any();
    let item = decoder.decode(&mut buffer).unwrap();
    assert_eq!((item.line, item.offset, item.record().unwrap().format()), (2, 6, Format::Pi));
    let long = decoder.decode_eof(&mut buffer).unwrap().kind;
    assert!(matches!(long, ItemKind::Fault(fault) if fault.kind() == FaultKind::TooLong));
}
