//! The laws on the recordings of every built-in format. `LAWS_SEED` asks for other cases.

use std::collections::HashMap;

use guestwire_codecs::{Decoder, Item};
use guestwire_conformance::laws::{self, Law, Recording, Report};
use guestwire_protocol::{Format, Record, Subject};
use serde_json::Value;

/// Longer recordings add time, and no kind of record.
const MAX_BYTES: usize = 100_000;

/// The rows of a table, each by the names of its columns.
fn rows(table: &[u8]) -> Vec<HashMap<String, String>> {
    let mut rows =
        str::from_utf8(table).unwrap().lines().map(|row| row.split('\t').map(String::from));
    let header = rows.next().unwrap();
    rows.map(|row| header.clone().zip(row).collect()).collect()
}

/// Whether the first record is one that only a new run, or a new process, writes. This goes by the
/// formats' pages, and not by their dialects.
fn is_start(first: &impl Record) -> bool {
    let json: Value = first.parse().unwrap();
    match json["type"].as_str().unwrap_or_default() {
        "agent_start" | "session" | "session.started" | "workflow_start" | "started" => true,
        "flow:start" | "hello" | "thread.started" | "session_meta" | "init" | "run_start" => true,
        "system" => json["subtype"] == "init",
        "response" => json["command"] == "prompt",
        "" if json["method"] == "initialize" || json["id"] == 0 => true,
        "" => json["projectHash"].is_string() || first.marker() == Some("[session.started]"),
        _ => false,
    }
}

fn recordings() -> HashMap<Format, Vec<Recording>> {
    use Format::{AgentskitEvents, AgentskitSse, AgentskitSteps, ClaudeSession, Compose, Opencode};
    let files: Vec<_> =
        guestwire_fixtures::recordings().filter(|file| file.bytes.len() < MAX_BYTES).collect();
    let table = |name: &str| -> HashMap<_, _> {
        let tables = files.iter().filter(|file| file.path.ends_with(name));
        tables.flat_map(|file| rows(&file.bytes)).map(|row| (row["file"].clone(), row)).collect()
    };
    let (outcomes, endings) = (table("outcomes.tsv"), table("endings.tsv"));
    let tokens = |path: &str, kind: &str| {
        // These sessions have the values of their streams.
        let path =
            if path.starts_with("pi-more/") { path.replace(".session", "") } else { path.into() };
        let row = outcomes.get(&path)?;
        row.get(kind).or(row.get(&format!("{kind} tokens")))?.parse().ok()
    };
    let mut recordings = HashMap::<_, Vec<_>>::new();
    for file in &files {
        let Some(format) = file.format.map(|name| name.parse::<Format>().unwrap()) else {
            continue;
        };
        let Some(first) = Decoder::new(format).decode_all(&file.bytes).find_map(Item::into_record)
        else {
            continue;
        };
        let lines = endings.get(&file.path).into_iter().flat_map(|row| row["lines"].split(','));
        let mut recording = Recording::new(&file.path, &file.bytes[..])
            .with_endings(lines.map(|line| line.parse().unwrap()));
        if matches!(format, AgentskitSteps | ClaudeSession | Opencode) {
            recording = recording.starting_by_id();
        } else if !is_start(&first) {
            recording = recording.without_start();
        }
        if matches!(format, Compose | AgentskitSteps | AgentskitEvents | AgentskitSse) {
            recording = recording.ending_by_exit();
        }
        if let Some((input, output)) = tokens(&file.path, "input").zip(tokens(&file.path, "output"))
        {
            recording = recording.with_tokens(input, output);
        }
        recordings.entry(format).or_default().push(recording);
    }
    recordings
}

#[test]
fn every_format_keeps_every_law_that_applies_to_it() {
    use Format::*;
    let seed = std::env::var("LAWS_SEED").map_or(1, |seed| seed.parse().unwrap());
    let recordings = recordings();
    let formats =
        Format::ALL.iter().copied().filter(|format| format.subject() != Subject::HostInput);
    let reports: Vec<_> = formats
        .map(|format| (format, laws::check_with_seed(format, &recordings[&format], seed)))
        .collect();

    let broken =
        reports.iter().map(|(_, report)| report).filter(|report| !report.violations().is_empty());
    let broken: Vec<_> = broken.map(Report::to_string).collect();
    assert!(broken.is_empty(), "{}", broken.join("\n"));

    let untested = |law| -> Vec<_> {
        reports
            .iter()
            .filter(|(_, report)| report.cases(law) == 0)
            .map(|(format, _)| *format)
            .collect()
    };
    for law in [Law::Cutting, Law::OneVerdict, Law::EachTokenOnce, Law::NoSilence] {
        assert_eq!(untested(law), [], "{law}");
    }
    // In these, neither a record nor a new name tells of another run.
    assert_eq!(untested(Law::Joining), [Thyme, AgentskitEvents]);
    let named = [Compose, ComposeEvents, Agentctl, AgentskitSteps, AgentskitFlow, Claude, Opencode];
    assert!(!untested(Law::Interleaving).iter().any(|format| named.contains(format)));
}
