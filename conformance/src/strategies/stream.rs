//! Records among the other output of a guest, and the reads that they arrive in.

use std::fmt;

use guestwire_codecs::Encoder;
use guestwire_protocol::internal::{Framing, Recovery};
use guestwire_protocol::{Record, WireFormat};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// No line made of these claims to be a record, in any format.
#[rustfmt::skip]
const NOISE: &[&[u8]] = &[
    b"warming up", b"42%", b" ", b"\t", b"\r", b"\x1B[32m", b"\x1B]0;job 7\x07", b"\0", b"\xFF", b"\xE2\x80",
    "潮🦋".as_bytes(), "\u{2028}".as_bytes(), b"\"", b"\\", b"}", b"[1,2]", b"= {\"level\":30}", b"__",
];

/// Bytes, and the records that a decoder with default options finds in them.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct NoisyStream<R> {
    /// The stream.
    pub bytes: Vec<u8>,
    /// Its whole records, in order.
    pub records: Vec<R>,
}

impl<R: fmt::Debug> fmt::Debug for NoisyStream<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NoisyStream")
            .field("bytes", &format_args!("b\"{}\"", self.bytes.escape_ascii()))
            .field("records", &self.records)
            .finish()
    }
}

/// Records of `format` among text, terminal escapes, invalid UTF-8, blank lines and torn records.
///
/// Lines end with LF or CRLF, and the last may have no ending. A stream can start with a BOM. Where the
/// format recovers glued records, some start in mid-line.
pub fn noisy_stream<F: WireFormat>(format: F) -> BoxedStrategy<NoisyStream<F::Record>> {
    let (ending, glue): (&[u8], &[&[u8]]) = match format.format().framing() {
        Framing::Sse { .. } => (b"\n\n", &[b"", b": ping\n\n", b"id: 7\n"]),
        Framing::Lines(lines) => match lines.recovery {
            Recovery::Never => (b"\n", &[b""]),
            Recovery::AfterEscapesOrTornRecord => (b"\n", &[b"", b"", b"\x1B[0m"]),
            Recovery::Always => (b"\n", &[b"", b"", b"\x1B[0m", b"East reads 3.9 m", b"\xE2\x80"]),
        },
    };
    let framed = super::record(format).prop_map(move |record| (frame(format, &record), record));
    let whole = (select(glue), framed.clone())
        .prop_map(move |(glue, (frame, record))| ([glue, &frame, ending].concat(), Some(record)));
    let torn = (framed, any::<Index>()).prop_map(move |((frame, _), cut)| {
        ([&frame[..cut.index(frame.len())], ending].concat(), None)
    });
    let noise =
        vec(select(NOISE), 0..4).prop_map(|noise| ([&noise.concat(), &b"\n"[..]].concat(), None));
    let piece = prop_oneof![3 => whole, 2 => noise, 1 => torn];
    let habits = [0.1, 0.2, 0.2].map(proptest::bool::weighted);
    (vec(piece, 0..8), habits).prop_map(|(pieces, habits)| join(pieces, habits)).boxed()
}

/// A record's bytes without their line endings.
fn frame<F: WireFormat>(format: F, record: &F::Record) -> Vec<u8> {
    let mut bytes = Vec::new();
    Encoder::new(format).encode(record, &mut bytes).expect("generated records can be written");
    bytes.trim_ascii_end().to_vec()
}

fn join<R: Record>(pieces: Vec<(Vec<u8>, Option<R>)>, habits: [bool; 3]) -> NoisyStream<R> {
    let [has_bom, uses_crlf, lacks_last_ending] = habits;
    let mut bytes = Vec::from(if has_bom { "\u{FEFF}" } else { "" });
    for &byte in pieces.iter().flat_map(|(piece, _)| piece) {
        bytes.extend((byte == b'\n' && uses_crlf).then_some(b'\r'));
        bytes.push(byte);
    }
    if lacks_last_ending {
        bytes.truncate(bytes.trim_ascii_end().len());
    }
    NoisyStream { bytes, records: pieces.into_iter().filter_map(|(_, record)| record).collect() }
}

/// `bytes` cut at any places, even inside a character. A chunk can be empty.
pub fn chunks(bytes: &[u8]) -> BoxedStrategy<Vec<Vec<u8>>> {
    let bytes = bytes.to_vec();
    let places = prop_oneof![
        7 => vec(0..=bytes.len(), 0..24),
        1 => Just((0..bytes.len()).collect()),
    ];
    let cut = move |mut places: Vec<usize>| {
        places.extend([0, bytes.len()]);
        places.sort_unstable();
        places.windows(2).map(|pair| bytes[pair[0]..pair[1]].to_vec()).collect()
    };
    places.prop_map(cut).boxed()
}
