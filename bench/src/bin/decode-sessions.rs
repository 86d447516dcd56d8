//! Decodes a folder of saved sessions with each contestant, and prints their speeds.

use std::error::Error;
use std::time::{Duration, Instant};

use guestwire_bench::CONTESTANTS;
use guestwire_codecs::protocol::Format;
use walkdir::WalkDir;

const ROUNDS: u32 = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [format, folder] = &arguments[..] else {
        return Err("usage: decode-sessions FORMAT FOLDER".into());
    };
    let (format, files) = (format.parse::<Format>()?, read_sessions(folder)?);
    let megabytes = files.iter().map(Vec::len).sum::<usize>() as f64 / 1e6;

    // Each contestant's records, and its fastest turn.
    let mut results = [(None, Duration::MAX); CONTESTANTS.len()];
    for _ in 0..ROUNDS {
        for ((_, read), (records, fastest)) in CONTESTANTS.iter().zip(&mut results) {
            let start = Instant::now();
            *records = files.iter().map(|file| read(format, &mut &file[..])).sum::<Option<usize>>();
            *fastest = start.elapsed().min(*fastest);
        }
    }

    println!("{} files, {megabytes:.0} MB\n", files.len());
    println!("| Contestant | Records | Speed | Over the baseline |\n|---|--:|--:|--:|");
    let baseline = results[0].1;
    for ((name, _), (records, time)) in CONTESTANTS.iter().zip(results) {
        let Some(records) = records else { continue };
        let (speed, ratio) = (megabytes / time.as_secs_f64(), baseline.div_duration_f64(time));
        println!("| {name} | {records} | {speed:.0} MB/s | {ratio:.2}x |");
    }
    Ok(())
}

fn read_sessions(folder: &str) -> Result<Vec<Vec<u8>>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            files.push(std::fs::read(path)?);
        }
    }
    if files.is_empty() {
        return Err(format!("{folder} holds no `.jsonl` file").into());
    }
    Ok(files)
}
