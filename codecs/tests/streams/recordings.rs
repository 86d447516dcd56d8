//! What the real producers wrote.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use guestwire_codecs::protocol::format::{AgentskitSteps, Alineo, Compose, Thyme};
use guestwire_codecs::protocol::{AnyRecord, Format, Record, Text, WireForm, alineo};
use guestwire_codecs::{Decoder, Encoder, Item, ItemKind};

use crate::javascript;
use crate::support::{assert_tiles, check, decode, describe, encode, feed, recorded};

pub struct Stream {
    pub path: String,
    pub format: Format,
    pub bytes: Vec<u8>,
    pub items: Vec<Item<AnyRecord>>,
}

pub static STREAMS: LazyLock<Vec<Stream>> = LazyLock::new(|| {
    let decoded = guestwire_fixtures::recordings().filter_map(|it| {
        let format: Format = it.format?.parse().unwrap();
        let items = Decoder::new(format).decode_all(&it.bytes).collect();
        Some(Stream { path: it.path, format, bytes: it.bytes, items })
    });
    decoded.collect()
});

fn paths_with(has: impl Fn(&Item<AnyRecord>) -> bool) -> Vec<&'static str> {
    let streams = STREAMS.iter().filter(|stream| stream.items.iter().any(&has));
    streams.map(|stream| &*stream.path).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn every_format_has_recorded_records() {
    let has_records = |stream: &&Stream| stream.items.iter().any(|item| item.record().is_some());
    let recorded: Vec<_> = STREAMS.iter().filter(has_records).map(|it| it.format).collect();
    for format in Format::ALL {
        assert!(recorded.contains(format), "{format}");
    }
}

#[test]
fn items_tile_the_input_and_keep_its_bytes() {
    for Stream { path, bytes, items, .. } in &*STREAMS {
        assert_tiles(items, bytes);
        let kept: Vec<_> = items.iter().map(|item| &item.bytes[..]).collect();
        assert!(kept.concat() == *bytes, "{path}");
    }
}

#[test]
fn the_size_of_reads_does_not_matter() {
    for Stream { path, format, bytes, items } in &*STREAMS {
        let size = 1 + bytes.len() / 4000;
        assert!(feed(Decoder::new(*format), bytes.chunks(size)) == *items, "{path}");
    }
}

#[test]
fn each_value_is_what_javascript_reads_from_its_line() {
    for Stream { path, items, .. } in &*STREAMS {
        for (item, record) in items.iter().filter_map(|item| Some((item, item.record()?))) {
            // An array's element has its comma.
            let line = str::from_utf8(&item.bytes).unwrap().trim_end_matches(',');
            let (ahead, json) = match record.format().name() {
                "alineo" | "agentctl-sse" | "agentskit-sse" => line.split_once("data: ").unwrap(),
                _ => line.split_at(record.marker().map_or(0, str::len)),
            };
            assert!(record.marker().is_none_or(|marker| marker == ahead));
            let ours = javascript::parse(record.to_json().as_str());
            assert_eq!(ours, javascript::parse(json), "{path}:{}", item.line);
        }
    }
}

#[test]
fn only_scenarios_that_send_odd_values_have_anything_untyped() {
    assert_eq!(
        paths_with(|item| item.record().is_some_and(|record| !record.drift().is_empty())),
        [
            "agentctl/host-bad-lines.ndjson",
            "claude/stdin-control-2.0.76.stdin.jsonl",
            "claude/stdin-control-2.1.358.stdin.jsonl",
            "compose-frames/bad-input.in.jsonl",
            "compose/log-payloads.stdout",
            "compose/wf-odd-values.events.jsonl",
            "compose/wf-odd-values.stderr",
            "compose/wf-odd-values.stdout",
            "pi/rpc-sweep-0.80.2.commands.jsonl",
            "pi/rpc-sweep-0.80.2.jsonl",
            "pi/rpc-sweep-1.10.0.commands.jsonl",
            "pi/rpc-sweep-1.10.0.jsonl",
            "thyme/cloud-bigint-trigger.stdout",
            "thyme/cloud-forged-marker.stdout",
            "thyme/cloud-log-shapes.stdout",
        ]
    );
}

#[test]
fn only_scenarios_that_break_lines_have_faults() {
    assert_eq!(
        paths_with(|item| matches!(item.kind, ItemKind::Fault(_))),
        [
            "agentskit/durable-torn-resumed.steps.jsonl",
            "agentskit/durable-torn.steps.jsonl",
            "claude/slow-reader-2.1.358.jsonl",
            "opencode/slow-reader-1.19.5.jsonl",
            "pi/rpc-sweep-0.80.2.commands.jsonl",
            "pi/rpc-sweep-1.10.0.commands.jsonl",
            "thyme/cloud-forged-marker.stdout",
        ]
    );
}

#[test]
fn encoding_and_decoding_again_gives_the_same_items() {
    for Stream { path, format, items, .. } in &*STREAMS {
        let (encoder, mut wire) = (Encoder::new(*format), Vec::new());
        let kinds = items.iter().map(|item| &item.kind);
        let kinds: Vec<_> = kinds.filter(|kind| !matches!(kind, ItemKind::Fault(_))).collect();
        for kind in &kinds {
            match kind {
                ItemKind::Record(record) => encoder.encode(record, &mut wire),
                ItemKind::Text(text) => encoder.encode_text(text, &mut wire),
                ItemKind::Control(control) => encoder.encode_control(*control, &mut wire),
                ItemKind::Fault(_) => unreachable!(),
            }
            .expect(path);
        }
        let again: Vec<_> = Decoder::new(*format).decode_all(&wire).map(|item| item.kind).collect();
        assert!(again.iter().eq(kinds), "{path}");
    }
}

#[test]
fn the_events_that_the_upstream_sdk_loses_are_recovered() {
    let items = decode(Compose, recorded("compose/wf-parallel.stderr"));
    let events: Vec<_> = items.iter().filter_map(Item::record).map(WireForm::to_json).collect();
    let file = String::from_utf8(recorded("compose/wf-parallel.events.jsonl")).unwrap();
    assert_eq!(events.len(), 13);
    assert_eq!(items.iter().filter(|item| item.recovered).count(), 3);
    assert!(events.iter().map(|event| event.as_str()).eq(file.lines()));
}

#[test]
fn lone_surrogates_survive_decode_and_encode() {
    let stdout = String::from_utf8(recorded("thyme/cloud-lone-surrogate.stdout")).unwrap();
    let records = decode(Thyme, &stdout).into_iter().filter_map(Item::into_record);
    let written: Vec<_> = records.map(|record| encode(Thyme, &record)).collect();
    assert_eq!(written.iter().filter(|line| line.contains(r"\ud")).count(), 3);
    assert!(written.iter().all(|line| stdout.contains(line)), "{written:?}");
}

#[test]
fn an_emoji_split_over_two_deltas_is_whole_once_they_are_joined() {
    let items = decode(Alineo, recorded("alineo/unicode-image-pi1.10.0.sse"));
    let deltas = items.iter().filter_map(|item| match item.record()? {
        alineo::Event::Text(event) => Some(&event.text),
        _ => None,
    });
    assert_eq!(deltas.clone().filter(|delta| !delta.is_well_formed()).count(), 2);
    let joined: Text = deltas.collect();
    assert!(joined.is_well_formed() && joined.contains("split:😀"), "{joined:?}");
}

#[test]
fn a_torn_step_log_keeps_its_whole_records() {
    let log = recorded("agentskit/durable-torn.steps.jsonl");
    check(AgentskitSteps, log, &["record -", "record -", "truncated"]);
}

#[test]
fn a_step_glued_to_a_torn_one_is_recovered() {
    let items = decode(AgentskitSteps, recorded("agentskit/durable-torn-resumed.steps.jsonl"));
    assert_eq!(
        items.iter().map(describe).collect::<Vec<_>>(),
        ["record -", "record -", "malformed", "recovered -", "record -", "record -"]
    );
}
