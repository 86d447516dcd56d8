//! Measures decoding and encoding, then prints each contestant's speed over the baseline's.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use guestwire_bench::{CONTESTANTS, Input, inputs, json_start};
use guestwire_codecs::{Decoder, Encoder, Item};
use serde_json::Value;

/// A shared machine is slow for seconds at a time, so each contestant gets turns that lie far apart.
const ROUNDS: u32 = 8;

fn main() {
    let results = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("criterion");
    // The tables must hold this run's figures alone.
    _ = std::fs::remove_dir_all(&results);
    let inputs = inputs();
    for round in 0..ROUNDS {
        let mut criterion = Criterion::default()
            .output_directory(&results.join(round.to_string()))
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(500))
            .sample_size(10)
            .nresamples(1001)
            .configure_from_args();
        for input in &inputs {
            decode(&mut criterion, input);
            encode(&mut criterion, input);
        }
    }
    print_table(&results, "decode", &inputs, &CONTESTANTS.map(|(name, _)| name));
    print_table(&results, "encode", &inputs, &["baseline", "guestwire", "sonic-rs"]);
}

fn decode(criterion: &mut Criterion, input: &Input) {
    let mut group = criterion.benchmark_group(format!("decode-{}", input.name));
    group.throughput(Throughput::Bytes(input.bytes.len() as u64)).sampling_mode(SamplingMode::Flat);
    let expected =
        Decoder::new(input.format).decode_all(&input.bytes).filter_map(Item::into_record).count();
    for (name, read) in CONTESTANTS {
        let read = || read(input.format, &mut black_box(&input.bytes[..]));
        if let Some(records) = read() {
            assert_eq!(records, expected, "{name} must read every record of {}", input.name);
            group.bench_function(name, |bencher| bencher.iter(read));
        }
    }
    group.finish();
}

fn encode(criterion: &mut Criterion, input: &Input) {
    let mut group = criterion.benchmark_group(format!("encode-{}", input.name));
    group.throughput(Throughput::Bytes(input.bytes.len() as u64)).sampling_mode(SamplingMode::Flat);
    let lines = || {
        input
            .bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| Some(&line[json_start(input.format, line)?..]))
    };
    let values: Vec<Value> = lines().map(|json| serde_json::from_slice(json).unwrap()).collect();
    let documents: Vec<sonic_rs::Value> =
        lines().map(|json| sonic_rs::from_slice(json).unwrap()).collect();
    let records: Vec<_> =
        Decoder::new(input.format).decode_all(&input.bytes).filter_map(Item::into_record).collect();
    let encoder = Encoder::new(input.format);

    let mut out = Vec::new();
    let mut measure = |name: &str, write: &dyn Fn(&mut Vec<u8>)| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                out.clear();
                write(black_box(&mut out));
            });
        });
    };
    measure("baseline", &|out| {
        values.iter().for_each(|value| serde_json::to_writer(&mut *out, value).unwrap())
    });
    measure("guestwire", &|out| {
        records.iter().for_each(|record| encoder.encode(record, out).unwrap())
    });
    measure("sonic-rs", &|out| {
        documents.iter().for_each(|value| sonic_rs::to_writer(&mut *out, value).unwrap())
    });
    group.finish();
}

/// The time of one pass in the fastest sample, in nanoseconds. A busy machine only ever adds time.
fn fastest(results: &Path, task: &str, input: &Input, contestant: &str) -> Option<f64> {
    let fastest_of = |round| {
        let path = format!("{round}/{task}-{}/{contestant}/new/sample.json", input.name);
        let Samples { iters, times } =
            serde_json::from_slice(&std::fs::read(results.join(path)).ok()?).ok()?;
        times.iter().zip(&iters).map(|(time, passes)| time / passes).reduce(f64::min)
    };
    (0..ROUNDS).filter_map(fastest_of).reduce(f64::min)
}

#[derive(serde::Deserialize)]
struct Samples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

fn print_table(results: &Path, task: &str, inputs: &[Input], contestants: &[&str]) {
    let (baseline, others) = (contestants[0], &contestants[1..]);
    let speedup = |input: &Input, name: &str| {
        Some(fastest(results, task, input, baseline)? / fastest(results, task, input, name)?)
    };
    let cells = |value: &dyn Fn(&str) -> Option<f64>| {
        others
            .iter()
            .map(|name| value(name).map_or("-".into(), |it| format!("{it:.2}x")))
            .collect::<Vec<_>>()
            .join(" | ")
    };
    println!(
        "\n| {task} | {baseline} | {} |\n|{}",
        others.join(" | "),
        "---|".repeat(contestants.len() + 1)
    );
    for input in inputs {
        let Some(nanoseconds) = fastest(results, task, input, baseline) else { continue };
        let megabytes_a_second = input.bytes.len() as f64 * 1e3 / nanoseconds;
        println!(
            "| {} | {megabytes_a_second:.0} MB/s | {} |",
            input.name,
            cells(&|name| speedup(input, name))
        );
    }
    let mean = |name: &str| {
        let product: Option<f64> = inputs.iter().map(|input| speedup(input, name)).product();
        product.map(|product| product.powf(1.0 / inputs.len() as f64))
    };
    println!("| Geometric mean | | {} |", cells(&mean));
}
