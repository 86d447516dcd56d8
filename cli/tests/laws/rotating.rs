//! A container's log gives the outcomes of its guest's output, wherever its runtime rotated it.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::log::Log;
use crate::support::run;
use crate::{for_each_format, one_of};

const STAMP: &str = "2026-12-26T10:00:00.123456789Z";

#[derive(Debug, Clone, Copy)]
enum Runtime {
    Kubelet,
    Docker,
}

impl Runtime {
    /// The entries for `output`. A line of more than `longest` bytes takes several.
    fn entries(self, output: &str, longest: usize) -> Vec<String> {
        let mut entries = Vec::new();
        for mut line in output.split_inclusive('\n') {
            while !line.is_empty() {
                let (part, rest) = line.split_at(line.floor_char_boundary(longest));
                entries.push(match self {
                    Self::Kubelet if part.ends_with('\n') => format!("{STAMP} stdout F {part}"),
                    Self::Kubelet => format!("{STAMP} stdout P {part}\n"),
                    Self::Docker => {
                        format!("{}\n", json!({"log": part, "stream": "stdout", "time": STAMP}))
                    }
                });
                line = rest;
            }
        }
        entries
    }

    /// The name of the file that is `age` rotations old.
    fn name(self, age: usize) -> String {
        match (self, age) {
            (Self::Kubelet, 0) => "0.log".into(),
            (Self::Kubelet, _) => format!("0.log.20261226-10{}00", 59 - age),
            (Self::Docker, 0) => "c1-json.log".into(),
            (Self::Docker, _) => format!("c1-json.log.{age}"),
        }
    }

    /// The two newest files are plain, and the older ones compressed.
    fn write(self, folder: &Path, age: usize, text: &str) {
        if age < 2 {
            return std::fs::write(folder.join(self.name(age)), text).unwrap();
        }
        let file = std::fs::File::create(folder.join(self.name(age) + ".gz")).unwrap();
        let mut packed = GzEncoder::new(file, Compression::none());
        packed.write_all(text.as_bytes()).unwrap();
        packed.finish().unwrap();
    }
}

/// All of an entry that the runtime's times and line numbers do not change.
fn essence(entry: &Value) -> [Value; 5] {
    ["status", "cause", "tool_calls", "usage", "text"].map(|key| entry[key].clone())
}

#[test]
fn rotating_a_log_anywhere_changes_no_outcome() {
    let runtimes = prop::sample::select(&[Runtime::Kubelet, Runtime::Docker][..]);
    let strategy = |logs: Vec<Log>| {
        // Docker's entries are JSON strings, which hold only UTF-8.
        let log = one_of(logs.into_iter().filter(|log| str::from_utf8(&log.bytes).is_ok()))?;
        Some((log, runtimes.clone(), 40..2000_usize, vec(any::<Index>(), 1..12)))
    };
    for_each_format(4, strategy, |(log, runtime, longest, places)| {
        let entries = runtime.entries(str::from_utf8(&log.bytes).unwrap(), longest);
        let mut ends: Vec<_> = places.iter().map(|place| place.index(entries.len() + 1)).collect();
        ends.extend([0, entries.len()]);
        ends.sort();
        let folder = tempfile::tempdir().unwrap();
        for (age, part) in ends.windows(2).rev().enumerate() {
            runtime.write(folder.path(), age, &entries[part[0]..part[1]].concat());
        }
        let args =
            ["summary", "--json", "--format", log.format.name(), folder.path().to_str().unwrap()];
        let found = run(&args, "").stdout;
        let found: Vec<_> =
            found.lines().map(|line| essence(&serde_json::from_str(line).unwrap())).collect();
        let runs = log.follow(None).runs;
        let expected: Vec<_> =
            runs.iter().map(|run| essence(&serde_json::to_value(&**run).unwrap())).collect();
        prop_assert_eq!(found, expected);
        Ok(())
    });
}
