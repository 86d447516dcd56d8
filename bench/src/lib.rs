//! The inputs and the contestants of the benchmark.

mod derived;

use std::hint::black_box;
use std::io::Read;

use bytes::BytesMut;
use guestwire_codecs::protocol::Format;
use guestwire_codecs::{Item, Reader};
use serde::de::{DeserializeOwned, IgnoredAny};
use simd_json::Tape;
use tokio_util::codec::{Decoder, LinesCodec};

/// A stream to measure.
pub struct Input {
    pub name: &'static str,
    pub format: Format,
    pub bytes: Vec<u8>,
}

/// The long runs, and a stream for each framing that they leave out.
pub fn inputs() -> Vec<Input> {
    const REPEAT_TO: usize = 1 << 20;
    let input = |(name, format, path): (_, _, &str)| {
        let once = guestwire_fixtures::recording(path).expect("a shipped recording").bytes;
        let bytes = once.repeat(REPEAT_TO.div_ceil(once.len()));
        Input { name, format, bytes }
    };
    [
        ("pi-1.10.0", Format::Pi, "pi/long-run-1.10.0.jsonl"),
        ("pi-0.80.2", Format::Pi, "pi/long-run-0.80.2.jsonl"),
        ("alineo", Format::Alineo, "alineo/long-run-pi1.10.0.sse"),
        ("agentctl", Format::Agentctl, "agentctl/long-run.ndjson"),
        ("claude", Format::Claude, "claude/long-run-2.1.358.jsonl"),
        ("codex", Format::Codex, "codex/long-run-0.177.3.jsonl"),
        ("codex-session", Format::CodexSession, "codex/long-run-0.177.3.session.jsonl"),
        ("opencode", Format::Opencode, "opencode/long-run-1.19.5.jsonl"),
        ("agentctl-sse", Format::AgentctlSse, "agentctl/pi-traced.sse"),
        ("compose", Format::Compose, "compose/wf-completed.stderr"),
        ("thyme", Format::Thyme, "thyme/cloud-exec-calls.stdout"),
    ]
    .map(input)
    .into()
}

/// Reads a stream and counts its records. `None` if it cannot read that format.
pub type Contestant = fn(Format, &mut dyn Read) -> Option<usize>;

/// The baseline comes first.
pub const CONTESTANTS: [(&str, Contestant); 8] = [
    ("baseline", |format, source| Some(lines_codec(format, source, parses::<serde_json::Value>))),
    ("guestwire", |format, source| {
        let is_record = |item: &Item<_>| black_box(item).record().is_some();
        Some(Reader::new(format, source).filter(|item| item.as_ref().is_ok_and(is_record)).count())
    }),
    ("serde-derive", |format, source| match format {
        Format::Pi => Some(lines_codec(format, source, parses::<derived::PiEvent>)),
        Format::Alineo => Some(lines_codec(format, source, parses::<derived::AlineoEvent>)),
        Format::Agentctl | Format::AgentctlSse => {
            Some(lines_codec(format, source, parses::<derived::AgentctlEvent>))
        }
        _ => None,
    }),
    ("pi-codes", |format, source| {
        let typed = |json: &str| {
            serde_json::from_str(json)
                .and_then(pi_codes::PiEvent::from_value)
                .map(black_box)
                .is_ok()
        };
        (format == Format::Pi).then(|| lines_codec(format, source, typed))
    }),
    ("sonic-rs", |format, source| {
        Some(memchr_lines(format, source, |json| {
            sonic_rs::from_slice::<sonic_rs::Value>(json).map(black_box).is_ok()
        }))
    }),
    ("simd-json", |format, source| {
        let mut buffers = simd_json::Buffers::default();
        Some(memchr_lines(format, source, |json| {
            simd_json::to_borrowed_value_with_buffers(json, &mut buffers).map(black_box).is_ok()
        }))
    }),
    ("simd-json-tape", |format, source| {
        let (mut buffers, mut spare) = (simd_json::Buffers::default(), None::<Tape<'static>>);
        Some(memchr_lines(format, source, |json| {
            let mut tape = spare.take().unwrap_or_else(Tape::null).reset();
            let is_json = simd_json::fill_tape(json, &mut buffers, &mut tape).is_ok();
            spare = Some(black_box(tape).reset());
            is_json
        }))
    }),
    ("sonic-rs-validate", |format, source| {
        Some(memchr_lines(format, source, |json| sonic_rs::from_slice::<IgnoredAny>(json).is_ok()))
    }),
];

fn parses<T: DeserializeOwned>(json: &str) -> bool {
    serde_json::from_str::<T>(json).map(black_box).is_ok()
}

/// Where a line's JSON starts, as a host's own decoder would look for it.
pub fn json_start(format: Format, line: &[u8]) -> Option<usize> {
    match format {
        Format::Compose | Format::Thyme => {
            line.starts_with(b"__").then(|| memchr::memchr2(b'{', b'[', line))?
        }
        Format::Alineo | Format::AgentctlSse => {
            line.starts_with(b"data: {").then_some("data: ".len())
        }
        _ => line.starts_with(b"{").then_some(0),
    }
}

/// Reads as guestwire's `Reader` does: 64 KiB at a time, into one growing buffer.
fn each_read(source: &mut dyn Read, mut drain: impl FnMut(&mut BytesMut)) {
    let (mut chunk, mut buffer) = (vec![0; 64 * 1024], BytesMut::new());
    while let Ok(length @ 1..) = source.read(&mut chunk) {
        buffer.extend_from_slice(&chunk[..length]);
        drain(&mut buffer);
    }
}

fn lines_codec(format: Format, source: &mut dyn Read, parse: impl Fn(&str) -> bool) -> usize {
    let (mut codec, mut records) = (LinesCodec::new(), 0);
    each_read(source, |buffer| {
        while let Ok(Some(line)) = codec.decode(buffer) {
            records += usize::from(
                json_start(format, line.as_bytes()).is_some_and(|start| parse(&line[start..])),
            );
        }
    });
    records
}

/// The SIMD parsers get the fastest framing, so that `LinesCodec` does not hold them back.
fn memchr_lines(
    format: Format,
    source: &mut dyn Read,
    mut parse: impl FnMut(&mut [u8]) -> bool,
) -> usize {
    let mut records = 0;
    each_read(source, |buffer| {
        while let Some(end) = memchr::memchr(b'\n', buffer) {
            let mut line = buffer.split_to(end + 1);
            records += usize::from(
                json_start(format, &line).is_some_and(|start| parse(&mut line[start..end])),
            );
        }
    });
    records
}
