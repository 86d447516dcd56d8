//! Decodes recordings of ACP's version 1 with guestwire and with the official crate's types, in turns.

use std::hint::black_box;
use std::io::BufRead;
use std::time::{Duration, Instant};

use agent_client_protocol_schema::v1::{RequestPermissionRequest, SessionNotification};
use guestwire_codecs::Reader;
use guestwire_codecs::protocol::format;
use serde::Deserialize;
use serde_json::value::RawValue;

const RECORDINGS: [&str; 4] = [
    "claude-background-0.117.1",
    "codex-api-500-2.14.1",
    "gemini-interleaved-0.72.0",
    "opencode-permission-denied-1.19.5",
];
const REPEAT_TO: usize = 1 << 20;
const ROUNDS: usize = 200;

/// The peer leaves a result as text, as guestwire does until its request is known.
#[derive(Deserialize)]
struct Envelope<'a> {
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

fn guestwire(bytes: &[u8]) -> usize {
    let items = Reader::new(format::Acp, bytes);
    items.filter(|item| item.as_ref().is_ok_and(|item| black_box(item).record().is_some())).count()
}

fn official(mut bytes: &[u8]) -> usize {
    fn parses<'a, T: Deserialize<'a>>(json: &'a RawValue) -> bool {
        serde_json::from_str::<T>(json.get()).map(black_box).is_ok()
    }
    let (mut line, mut records) = (String::new(), 0);
    while bytes.read_line(&mut line).expect("it is UTF-8") > 0 {
        let Envelope { method, params } = serde_json::from_str(&line).expect("it is a message");
        records += usize::from(match method.zip(params) {
            Some(("session/update", params)) => parses::<SessionNotification>(params),
            Some(("session/request_permission", params)) => {
                parses::<RequestPermissionRequest>(params)
            }
            _ => true,
        });
        line.clear();
    }
    records
}

fn main() -> std::io::Result<()> {
    println!("| Recording | Official types | guestwire | |\n|---|---|---|---|");
    for name in RECORDINGS {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/recordings/acp");
        let once = std::fs::read(format!("{folder}/{name}.jsonl"))?;
        let bytes = once.repeat(REPEAT_TO.div_ceil(once.len()));
        assert_eq!(official(&bytes), guestwire(&bytes), "both must read every record of {name}");
        // A busy machine only ever adds time, so the fastest pass counts.
        let mut fastest = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            for (read, fastest) in [official, guestwire].into_iter().zip(&mut fastest) {
                let start = Instant::now();
                black_box(read(black_box(&bytes)));
                *fastest = start.elapsed().min(*fastest);
            }
        }
        let [theirs, ours] = fastest.map(|time| bytes.len() as f64 / time.as_secs_f64() / 1e6);
        println!("| {name} | {theirs:.0} MB/s | {ours:.0} MB/s | {:.2}x |", ours / theirs);
    }
    Ok(())
}
