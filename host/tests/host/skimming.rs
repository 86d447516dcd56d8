//! A follower that leaves out details gives the same outcomes and totals, whatever it reads.

use std::collections::HashSet;

use guestwire_host::Detail;
use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::internal::leading_members;
use guestwire_host::protocol::{Format, Record};
use guestwire_host::stats::{By, Query};
use guestwire_host::{Follower, Pipe, Update};
use serde_json::{Value, json};

use crate::stats::{follow, tally};
use crate::{outcomes, recording};

fn with_detail(format: Format, detail: Detail) -> Follower {
    Follower::new(format).with_detail(detail)
}

/// Gives whether anything was left out.
#[track_caller]
fn assert_same_counts(format: Format, log: &[u8], what: &str) -> bool {
    let [all, counts] =
        [Detail::All, Detail::Counts].map(|it| follow(with_detail(format, it), log));
    let query = Query::by(By::ALL.iter().copied());
    let report = |activities| tally(&query, "log", activities).into_report();
    assert_eq!(counts.len(), all.len(), "{what}");
    assert_eq!(outcomes(&counts), outcomes(&all), "{what}");
    assert_eq!(report(&counts), report(&all), "{what}");
    counts != all
}

fn recordings() -> impl Iterator<Item = (String, Format, Vec<u8>)> {
    let files = guestwire_fixtures::recordings();
    files.filter_map(|file| Some((file.path.to_string(), file.format?.parse().ok()?, file.bytes)))
}

#[test]
fn every_recording_counts_the_same_whole_and_cut() {
    let mut shortened = 0;
    for (path, format, bytes) in recordings() {
        for log in [&bytes[..], &bytes[..bytes.len() / 2]] {
            shortened += usize::from(assert_same_counts(format, log, &path));
        }
    }
    assert!(shortened > 100);
}

#[test]
fn every_recording_has_the_same_outcomes_without_its_activities() {
    for (path, format, bytes) in recordings() {
        let [all, bare] =
            [Detail::All, Detail::Outcomes].map(|it| follow(with_detail(format, it), &bytes));
        assert_eq!(outcomes(&bare), outcomes(&all), "{path}");
    }
}

#[test]
fn an_untidy_log_counts_the_same_in_reads_of_any_size() {
    const LIMIT: usize = 2000;
    let tidy = String::from_utf8(recording("codex/commands-0.177.3.session.jsonl")).unwrap();
    let mess = |(number, line): (usize, &str)| {
        let padded = |length: usize| format!("{line}{}", " ".repeat(length - line.len()));
        match number % 11 {
            1 => format!("\u{FEFF}{line}\n"),
            2 => format!("{}\r\n", padded(LIMIT)),
            3 => format!("{0}\n{1}\n{line}\n", padded(LIMIT + 1), padded(3 * LIMIT)),
            5 => format!("{}{line}\n", &line[..40]),
            7 => format!("\nbanner\n{{\"type\":\"new\"}}\n{line}\n"),
            _ => format!("{line}\n"),
        }
    };
    let log: String = tidy.lines().enumerate().map(mess).collect();
    let follow = |detail, read| {
        let mut follower = Follower::new(Decoder::new(Format::CodexSession).with_max_bytes(LIMIT))
            .with_detail(detail);
        let mut updates = Vec::new();
        for chunk in log.trim_end().as_bytes().chunks(read) {
            follower.feed(Pipe::Stdout, chunk).unwrap();
            updates.extend(follower.updates());
        }
        follower.finish(None).unwrap();
        // What follows the end is not read.
        follower.feed(Pipe::Stdout, tidy.as_bytes()).unwrap();
        updates.extend(follower.updates());

        let (mut activities, mut typed) = (Vec::new(), 0);
        for update in updates {
            match update {
                Update::Activity(activity) => activities.push(activity),
                Update::Item(_, item) if item.record().is_some_and(Record::is_typed) => typed += 1,
                _ => {}
            }
        }
        let lines: Vec<_> = activities.iter().map(|activity| activity.line).collect();
        ((outcomes(&activities).into_iter().cloned().collect::<Vec<_>>(), lines), typed)
    };
    let (whole, records) = follow(Detail::All, usize::MAX);
    assert_eq!(records, tidy.lines().count());
    for read in [1, 2, 3, 61, 700, 1999, 5000, usize::MAX] {
        let (skimmed, shown_records) = follow(Detail::Counts, read);
        assert_eq!(skimmed, whole, "reads of {read}");
        assert_eq!(shown_records, 0, "reads of {read}");
    }
}

/// The path and the text of each value in `json`, down to `depth`. Of a list, only the first counts.
fn values(json: &str, depth: usize) -> Vec<(String, &str)> {
    let members = leading_members(json.trim_start_matches('[')).filter(|_| depth > 0);
    let within = |(key, value)| {
        let all = values(value, depth - 1).into_iter().chain([(String::new(), value)]);
        all.map(move |(path, value)| (format!("/{key}{path}"), value))
    };
    members.flat_map(within).collect()
}

#[test]
fn a_damaged_member_of_a_codex_session_counts_the_same() {
    let mut sessions: Vec<_> = recordings().filter(|it| it.1 == Format::CodexSession).collect();
    sessions.sort_by_key(|(_, _, bytes)| bytes.len());
    let mut tried = HashSet::new();
    for (file, format, bytes) in sessions {
        let log = String::from_utf8(bytes).unwrap();
        for values in log.lines().map(|line| values(line, 3)) {
            let tags = values.iter().filter(|(path, _)| path.ends_with("/type"));
            let kind: String = tags.map(|(_, tag)| *tag).collect();
            for (path, value) in values.iter().filter(|it| tried.insert(format!("{kind}{}", it.0)))
            {
                let start = value.as_ptr().addr() - log.as_ptr().addr();
                for damage in ["[7]", r#""1\n2\n3\n4\n5\n6\x""#] {
                    let damaged = [&log[..start], damage, &log[start + value.len()..]].concat();
                    let what = format!("{file} with {damage} at {path} of {kind}");
                    assert_same_counts(format, damaged.as_bytes(), &what);
                }
            }
        }
    }
    assert!(tried.len() > 500, "{}", tried.len());
}

#[test]
fn only_the_header_of_a_tools_output_can_fail_its_call() {
    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let call = item(json!({"type": "function_call", "name": "shell", "call_id": "c"}));
    let blocks = |text: &str| {
        let block = |text| json!({"type": "input_text", "text": text});
        text.splitn(2, '\n').map(block).collect()
    };
    let long_command = format!("Command: {}Chunk ID: 1\n", "echo \"\u{1F600}\"\n".repeat(9));
    for (ahead, errors) in [("", 1), (&*long_command, 1), ("Wall time: 1 seconds\nOutput:\n", 0)] {
        let text = format!("{ahead}Exit code: 10\nmore\n");
        for output in [json!(text), blocks(&text)] {
            let result = json!({"type": "function_call_output", "call_id": "c", "output": output});
            let log = format!("{call}\n{}\n", item(result));
            for detail in [Detail::All, Detail::Counts] {
                let activities = follow(with_detail(Format::CodexSession, detail), log.as_bytes());
                assert_eq!(outcomes(&activities)[0].tool_errors, Some(errors), "{log}");
            }
        }
    }
}

#[test]
fn a_long_result_counts_the_same_wherever_its_header_ends() {
    let tail = "é\"\\\n".repeat(200);
    let line =
        |payload: Value| format!("{}\n", json!({"type": "response_item", "payload": payload}));
    let call = line(json!({"type": "function_call", "name": "shell", "call_id": "c"}));
    for length in 0..400 {
        let command = "x".repeat(length);
        for output in [
            format!("Command: {command}\nChunk ID: 1\nExit code: 1\nOutput:\n{tail}"),
            format!("Command: a\nOutput:\n{command}\nChunk ID: 1\nExit code: 1\nOutput:\n{tail}"),
            format!("Wall time: {command}\nExit code: 1\nOutput:\n{tail}"),
            format!(r#"{{"output":"{command}",{}"metadata":{{"exit_code":1}}}}"#, "\n".repeat(99)),
        ] {
            let result = json!({"type": "function_call_output", "call_id": "c", "output": output});
            let log = [call.clone(), line(result)].concat();
            let skimmed = follow(with_detail(Format::CodexSession, Detail::Counts), log.as_bytes());
            assert_eq!(outcomes(&skimmed)[0].tool_errors, Some(1), "{output}");
        }
    }
}
