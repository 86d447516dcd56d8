//! Any bytes, as any format, with any options.
#![no_main]

use bytes::BytesMut;
use guestwire_codecs::{Decoder, EncodeError, Encoder, FaultKind, Item, ItemKind};
use guestwire_fuzz::Case;
use guestwire_protocol::{AnyRecord, Format, Record};
use serde::de::IgnoredAny;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let items: Vec<_> = case.decoder().decode_all(case.stream).collect();
    assert!(in_chunks(&case) == items, "chunking changed the items");
    check_tiling(&case, &items);
    for item in &items {
        serde_json::from_str::<IgnoredAny>(&item.to_json()).unwrap();
        assert!(!item.recovered || item.record().is_some_and(Record::is_typed));
        check_written_back(case.format, &item.kind);
    }
});

fn in_chunks(case: &Case<'_>) -> Vec<Item<AnyRecord>> {
    let (mut decoder, mut buffer, mut items) = (case.decoder(), BytesMut::new(), Vec::new());
    let (mut rest, mut state) = (case.stream, usize::from(case.seed));
    let longest = 1 << (case.seed % 8);
    while !rest.is_empty() {
        state = (state * 75 + 74) % 65537;
        let chunk;
        (chunk, rest) = rest.split_at((1 + state % longest).min(rest.len()));
        buffer.extend_from_slice(chunk);
        items.extend(std::iter::from_fn(|| decoder.decode(&mut buffer)));
    }
    items.extend(std::iter::from_fn(|| decoder.decode_eof(&mut buffer)));
    assert!(buffer.is_empty());
    items
}

fn check_tiling(case: &Case<'_>, items: &[Item<AnyRecord>]) {
    let (mut rest, mut line) = (case.stream, 1);
    for item in items {
        assert_eq!(item.offset as usize, case.stream.len() - rest.len());
        let own;
        (own, rest) = rest.split_at(item.length as usize);
        let is_cut_array = matches!(&item.kind, ItemKind::Fault(it) if it.is_cut_array());
        assert_eq!(own.is_empty(), is_cut_array);
        let too_long = matches!(&item.kind, ItemKind::Fault(it) if it.kind() == FaultKind::TooLong);
        assert_eq!(item.bytes, own[..if too_long { own.len().min(256) } else { own.len() }]);
        assert_eq!(item.line, line);
        line += line_endings(case.format, own);
    }
    assert!(rest.is_empty());
}

fn line_endings(format: Format, bytes: &[u8]) -> u64 {
    let is_sse = matches!(format, Format::Alineo | Format::AgentctlSse | Format::AgentskitSse);
    let ends_line = |&at: &usize| {
        bytes[at] == b'\n' || (is_sse && bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    (0..bytes.len()).filter(ends_line).count() as u64
}

fn check_written_back(format: Format, kind: &ItemKind<AnyRecord>) {
    let (encoder, mut wire) = (Encoder::new(format), Vec::new());
    match kind {
        // A reader skips the BOM.
        ItemKind::Text(text) if text.starts_with('\u{FEFF}') => return,
        // It was one value only where it stood.
        ItemKind::Text(text) if text.contains('\n') => return,
        ItemKind::Record(record) => encoder.encode(record, &mut wire).unwrap(),
        ItemKind::Control(control) => encoder.encode_control(*control, &mut wire).unwrap(),
        // It was text only under the case's options, or only as a part of its line.
        ItemKind::Text(text)
            if encoder.encode_text(text, &mut wire) == Err(EncodeError::NotText) =>
        {
            return;
        }
        ItemKind::Text(_) => {}
        ItemKind::Fault(_) => return,
    }
    let again: Vec<_> = Decoder::new(format).decode_all(&wire).map(|it| it.kind).collect();
    assert_eq!(again, std::slice::from_ref(kind));
}
