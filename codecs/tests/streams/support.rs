//! Feeding a decoder in every way, and naming what comes out.

use bytes::BytesMut;
use guestwire_codecs::protocol::{Record, WireFormat};
use guestwire_codecs::{Decoder, Encoder, Item, ItemKind};

/// Past this size, cutting at every offset takes too long.
const MAX_CUT_EVERYWHERE: usize = 600;

/// Asserts that `input` gives the `expected` items, as [`describe`] names them.
#[track_caller]
pub fn check<F: WireFormat>(
    decoder: impl Into<Decoder<F>>,
    input: impl AsRef<[u8]>,
    expected: &[&str],
) -> Vec<Item<F::Record>> {
    let items = decode(decoder, input);
    assert_eq!(items.iter().map(describe).collect::<Vec<_>>(), expected);
    items
}

/// The items of `input`, which must tile it and be the same whole, bytewise and cut in two anywhere.
#[track_caller]
pub fn decode<F: WireFormat>(
    decoder: impl Into<Decoder<F>>,
    input: impl AsRef<[u8]>,
) -> Vec<Item<F::Record>> {
    let (decoder, input) = (decoder.into(), input.as_ref());
    let items: Vec<_> = decoder.clone().decode_all(input).collect();
    assert_tiles(&items, input);
    assert_eq!(feed(decoder.clone(), input.chunks(1)), items, "bytewise");
    for cut in (0..=input.len()).filter(|_| input.len() <= MAX_CUT_EVERYWHERE) {
        assert_eq!(feed(decoder.clone(), [&input[..cut], &input[cut..]]), items, "cut at {cut}");
    }
    items
}

pub fn feed<'a, F: WireFormat>(
    mut decoder: Decoder<F>,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<Item<F::Record>> {
    let (mut items, mut buffer) = (Vec::new(), BytesMut::new());
    for chunk in chunks {
        buffer.extend_from_slice(chunk);
        items.extend(std::iter::from_fn(|| decoder.decode(&mut buffer)));
    }
    items.extend(std::iter::from_fn(|| decoder.decode_eof(&mut buffer)));
    items
}

#[track_caller]
pub fn assert_tiles<R>(items: &[Item<R>], input: &[u8]) {
    let mut end = 0;
    for item in items {
        assert_eq!(item.offset, end, "a gap or overlap before line {}", item.line);
        let is_cut_array = matches!(&item.kind, ItemKind::Fault(fault) if fault.is_cut_array());
        assert_eq!(item.length == 0, is_cut_array, "the item on line {}", item.line);
        end += item.length;
        // Fewer bytes are kept of an oversized line, and in a container's log.
        if item.bytes.len() as u64 == item.length {
            assert!(item.bytes == input[item.offset as usize..end as usize], "line {}", item.line);
        }
    }
    assert_eq!(end, input.len() as u64);
}

/// `text …`, a control's or fault's name, or `record`, `untyped` or `recovered` with the record's
/// `type` or else its marker.
pub fn describe<R: Record>(item: &Item<R>) -> String {
    match &item.kind {
        ItemKind::Record(record) => {
            let kind = match (item.recovered, record.is_typed()) {
                (true, _) => "recovered",
                (false, true) => "record",
                (false, false) => "untyped",
            };
            let tag = record.get("type").and_then(|tag| tag.to_text());
            format!("{kind} {}", tag.as_deref().or(record.marker()).unwrap_or("-"))
        }
        ItemKind::Text(text) => format!("text {text}"),
        ItemKind::Control(control) => control.name().into(),
        ItemKind::Fault(fault) => fault.kind().name().into(),
    }
}

#[track_caller]
pub fn encode<F: WireFormat>(format: F, record: &F::Record) -> String {
    let mut wire = Vec::new();
    Encoder::new(format).encode(record, &mut wire).unwrap();
    String::from_utf8(wire).unwrap()
}

#[track_caller]
pub fn recorded(path: &str) -> Vec<u8> {
    guestwire_fixtures::recording(path).expect(path).bytes
}
