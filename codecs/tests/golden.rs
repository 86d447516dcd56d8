//! The golden cases, through each way of reading, and back through the encoder.

use std::io::Read;

use guestwire_codecs::protocol::{AnyRecord, Format};
use guestwire_codecs::{Decoder, Encoder, Item, Reader};
use guestwire_fixtures::Case;

/// Those that a decoder reads alone. The conformance suite also runs the ones with a wrapper.
fn cases() -> impl Iterator<Item = Case> {
    guestwire_fixtures::cases().into_iter().filter(|case| !case.options.container_log)
}

fn decoder(case: &Case) -> Decoder<Format> {
    let options = &case.options;
    let mut decoder = Decoder::new(case.format.parse().unwrap());
    if let Some(max_bytes) = options.max_bytes {
        decoder = decoder.with_max_bytes(max_bytes);
    }
    if let Some(recover) = options.recover {
        decoder = decoder.with_recovery(recover);
    }
    decoder
}

#[track_caller]
fn assert_expected(case: &Case, items: impl IntoIterator<Item = Item<AnyRecord>>) {
    let lines: String = items.into_iter().map(|item| item.to_json() + "\n").collect();
    assert_eq!(lines, case.expected, "{}", case.name);
}

#[test]
fn decode_all_gives_the_expected_items() {
    for case in cases() {
        assert_expected(&case, decoder(&case).decode_all(&case.input));
    }
}

#[test]
fn a_reader_gives_the_expected_items() {
    for case in cases() {
        let (first, second) = case.input.split_at(case.input.len() / 2);
        assert_expected(
            &case,
            Reader::new(decoder(&case), first.chain(second)).map(Result::unwrap),
        );
    }
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn framed_read_gives_the_expected_items() {
    use futures_util::TryStreamExt;
    use tokio_util::codec::FramedRead;

    for case in cases() {
        let items = FramedRead::with_capacity(&case.input[..], decoder(&case), 16);
        assert_expected(&case, items.try_collect::<Vec<_>>().await.unwrap());
    }
}

#[test]
fn every_record_survives_the_encoder() {
    for case in cases() {
        let format = decoder(&case).format();
        for record in decoder(&case).decode_all(&case.input).filter_map(Item::into_record) {
            let mut wire = Vec::new();
            Encoder::new(format).encode(&record, &mut wire).unwrap();
            let again: Vec<_> =
                Decoder::new(format).decode_all(&wire).map(Item::into_record).collect();
            assert_eq!(again, [Some(record)], "{}", case.name);
        }
    }
}
