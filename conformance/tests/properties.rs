//! The decoder's guarantees, on generated records, noise and cuts.

use bytes::BytesMut;
use guestwire_codecs::{Decoder, Encoder, Item};
use guestwire_conformance::check::{Checker, Finding};
use guestwire_conformance::strategies::{chunks, drifted_json, noisy_stream, record};
use guestwire_protocol::{AnyRecord, Format, Record, WireForm, WireFormat};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

/// Runs `test` for every format. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` ask for other or more cases.
fn for_each_format<S: Strategy>(
    strategy: impl Fn(Format) -> S,
    test: impl Fn(Format, S::Value) -> TestCaseResult,
) {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 64;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    for &format in Format::ALL {
        let result = TestRunner::new(config.clone()).run(&strategy(format), |it| test(format, it));
        result.unwrap_or_else(|failure| panic!("{format}: {failure}"));
    }
}

/// A noisy stream with some of its bytes overwritten, so that it follows no rule at all.
fn damaged(format: Format) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop::sample::select(&b"\n\r\"\\{}_:\xFF"[..]);
    let damage = vec((any::<prop::sample::Index>(), byte), 0..4);
    (noisy_stream(format), damage).prop_map(|(stream, damage)| {
        let mut bytes = stream.bytes;
        for (at, byte) in damage.into_iter().take(bytes.len()) {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}

fn decoder(format: Format) -> impl Strategy<Value = Decoder<Format>> {
    (prop::option::of(0..400_usize), any::<Option<bool>>()).prop_map(move |(limit, recover)| {
        let decoder = Decoder::new(format).with_max_bytes(limit.unwrap_or(usize::MAX));
        match recover {
            Some(recover) => decoder.with_recovery(recover),
            None => decoder,
        }
    })
}

fn decode_chunks(mut decoder: Decoder<Format>, chunks: &[Vec<u8>]) -> Vec<Item<AnyRecord>> {
    let (mut buffer, mut items) = (BytesMut::new(), Vec::new());
    for chunk in chunks {
        buffer.extend_from_slice(chunk);
        items.extend(std::iter::from_fn(|| decoder.decode(&mut buffer)));
    }
    items.extend(std::iter::from_fn(|| decoder.decode_eof(&mut buffer)));
    items
}

#[test]
fn chunking_never_matters() {
    let cut = |format| (decoder(format), damaged(format).prop_flat_map(|bytes| chunks(&bytes)));
    for_each_format(cut, |_, (decoder, chunks)| {
        let whole: Vec<_> = decoder.clone().decode_all(&chunks.concat()).collect();
        prop_assert_eq!(decode_chunks(decoder, &chunks), whole);
        Ok(())
    });
}

#[test]
fn every_byte_is_accounted_for() {
    for_each_format(
        |format| (decoder(format), damaged(format)),
        |_, (decoder, input)| {
            let mut at = 0;
            for item in decoder.decode_all(&input) {
                prop_assert_eq!(item.offset, at as u64);
                let original = &input[at..at + item.length as usize];
                let is_skipped = item.to_json().contains(r#""fault":"too_long""#);
                let kept = if is_skipped { &original[..original.len().min(256)] } else { original };
                prop_assert_eq!(&item.bytes[..], kept);
                at += original.len();
            }
            prop_assert_eq!(at, input.len());
            Ok(())
        },
    );
}

#[test]
fn noise_costs_no_record_and_makes_none_up() {
    for_each_format(noisy_stream, |format, stream| {
        let items = Decoder::new(format).decode_all(&stream.bytes);
        prop_assert_eq!(items.filter_map(Item::into_record).collect::<Vec<_>>(), stream.records);
        Ok(())
    });
}

#[test]
fn generated_records_are_fully_typed() {
    for_each_format(record, |_, record| {
        prop_assert_eq!(record.drift(), []);
        Ok(())
    });
}

#[test]
fn drift_loses_nothing() {
    let drifted = std::cell::Cell::new(0);
    for_each_format(drifted_json, |format, (marker, json)| {
        let record = format.decode(marker, json.as_str())?;
        prop_assert_eq!((record.marker(), record.to_json()), (marker, json.clone()));
        drifted.set(drifted.get() + usize::from(!record.drift().is_empty()));

        // Not every value starts as the format's records must.
        let mut wire = Vec::new();
        if Encoder::new(format).encode(&record, &mut wire).is_ok() {
            let again: Vec<_> =
                Decoder::new(format).decode_all(&wire).map(Item::into_record).collect();
            prop_assert_eq!(again, [Some(record)]);
        }
        Ok(())
    });
    assert!(drifted.get() > 16 * Format::ALL.len(), "only {} records drifted", drifted.get());
}

#[test]
fn findings_name_lines_that_have_been_read() {
    for_each_format(
        |format| (decoder(format), damaged(format)),
        |format, (decoder, input)| {
            let (mut checker, mut last_line) = (Checker::new(format), 1);
            // Claude Code saves entries out of order, so a missing one is known only some lines later.
            let is_at = |finding: &Finding, line| match format {
                Format::ClaudeSession => (1..=line).contains(&finding.line),
                _ => finding.line == line,
            };
            for item in decoder.decode_all(&input) {
                prop_assert!(checker.check(&item).iter().all(|finding| is_at(finding, item.line)));
                last_line = item.line;
            }
            prop_assert!(checker.finish().iter().all(|finding| is_at(finding, last_line)));
            Ok(())
        },
    );
}
