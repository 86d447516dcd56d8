//! Law 4: the same bytes and exit give the same statuses and tokens by every path.

use std::io::Write;

use guestwire_host::{Connection, Exit, Status, Supervisor, Usage};
use guestwire_protocol::Json;
use guestwire_protocol::Subject;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::{Followed, Log, tokens};
use crate::support::{feed, run, spawn};
use crate::{for_each_format, one_of};

/// A recording that is whole or cut, and at times followed by another.
fn any_log(logs: Vec<Log>) -> Option<impl Strategy<Value = Log>> {
    let second = prop::option::of(one_of(logs.clone())?);
    Some((one_of(logs)?, any::<Option<Index>>(), second).prop_map(|(log, killed, second)| {
        let log = killed.map_or(log.clone(), |record| log.cut_after_record(record));
        second.map_or(log.clone(), |second| log.joined(&second))
    }))
}

fn sorted(statuses: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut statuses: Vec<_> = statuses.into_iter().map(|status| status.to_string()).collect();
    statuses.sort();
    statuses
}

/// The strings at `pointer` in lines of JSON, or in the data of server-sent events.
fn strings_at(pointer: &str, output: &str) -> Vec<String> {
    let string = |line: &str| {
        let json = serde_json::to_value(Json::from_json(line.trim_start_matches("data: ")).ok()?);
        Some(json.ok()?.pointer(pointer)?.as_str()?.to_owned())
    };
    sorted(output.lines().filter_map(string))
}

/// The word that follows each `before`.
fn words_after(before: &str, output: &str) -> Vec<String> {
    let word = |rest: &str| {
        rest.chars().take_while(|c| c.is_alphabetic() || *c == '_').collect::<String>()
    };
    sorted(output.split(before).skip(1).map(word))
}

fn in_transcript(output: &str) -> Vec<String> {
    let verdicts = ["\n✓ ", "\n✗ ", "\n! "].into_iter();
    let words = verdicts.flat_map(|mark| words_after(mark, &format!("\n{output}")));
    // Tool calls and steps have the same marks.
    let statuses = ["succeeded", "failed", "cancelled", "timed_out", "incomplete"];
    sorted(words.filter(|word| statuses.contains(&word.as_str())))
}

fn in_ag_ui(output: &str) -> Vec<String> {
    // A sub-agent's error has a code too.
    let of_runs = output.split_inclusive('\n').filter(|line| line.contains(r#"{"type":"RUN_"#));
    let output = &of_runs.collect::<String>();
    let finished = strings_at("/outcome/type", output).into_iter();
    sorted(
        finished
            .map(|status| status.replace("success", "succeeded"))
            .chain(strings_at("/code", output)),
    )
}

fn through_slow_pipe(args: &[&str], bytes: &[u8]) -> String {
    let mut child = spawn(args);
    for chunk in bytes.chunks(bytes.len() / 7 + 1) {
        child.stdin.as_mut().unwrap().write_all(chunk).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(3));
    }
    feed(child, b"").stdout
}

/// The input and output tokens at `pointer` in lines of JSON, together.
fn tokens_at(pointer: &str, output: &str) -> [u64; 2] {
    let lines =
        output.lines().filter_map(|line| serde_json::to_value(Json::from_json(line).ok()?).ok());
    let usages: Vec<_> = lines.filter_map(|line| line.pointer(pointer).cloned()).collect();
    ["input", "output"].map(|kind| usages.iter().filter_map(|usage| usage[kind].as_u64()).sum())
}

/// The same in a transcript, where the figures under `in all` replace those of the last run.
fn tokens_in_transcript(output: &str) -> [u64; 2] {
    let mut runs = Vec::new();
    for line in output.lines() {
        let is_status =
            |status| line.get(2..).or(line.get(4..)).is_some_and(|rest| rest.starts_with(status));
        if ["succeeded", "failed", "cancelled", "timed", "incomplete"].into_iter().any(is_status) {
            runs.push("");
        }
        if let (Some(figures), Some(run)) = (line.strip_prefix("  tokens  "), runs.last_mut()) {
            *run = figures.trim_start_matches(['≥', '≤', '≈']);
        }
    }
    let figures = || runs.iter().flat_map(|run| run.split(", "));
    [" in", " out"].map(|unit| {
        figures().filter_map(|it| it.strip_suffix(unit)?.replace(',', "").parse::<u64>().ok()).sum()
    })
}

fn figures(followed: &Followed) -> Vec<(Status, Option<u64>, Usage)> {
    followed.runs.iter().map(|run| (run.status, run.tool_calls, run.usage)).collect()
}

async fn supervise(log: &Log, code: i32) -> Followed {
    let connection = Connection::new(std::io::Cursor::new(log.bytes.clone()))
        .with_exit(async move { Some(Exit::Code(code)) });
    let mut guest = Supervisor::new(log.format).attach(connection).unwrap();
    let mut updates = Vec::new();
    while let Some(update) = guest.next().await {
        updates.push(update);
    }
    Followed::of(updates)
}

#[test]
fn a_supervisor_gives_the_entries_of_a_follower() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let strategy = |logs| Some((any_log(logs)?, 0..2));
    for_each_format(16, strategy, |(log, code)| {
        let expected = figures(&log.follow(Some(code)));
        prop_assert_eq!(
            &figures(&runtime.block_on(supervise(&log, code))),
            &expected,
            "a supervisor"
        );
        Ok(())
    });
}

#[test]
fn tokens_that_follow_the_last_verdict_count_by_every_path() {
    let log = guestwire_fixtures::recording("pi/rpc-summary-retry-1.10.0.jsonl").unwrap().bytes;
    let output = |args: &[&str]| run(args, &log).stdout;
    let summary = output(&["summary", "--json", "--exit-code", "0"]);
    assert_eq!(tokens_at("/usage", summary.lines().last().unwrap())[0], 815);
    let expected = tokens_at("/usage", &summary);
    assert_eq!(tokens_in_transcript(&output(&["view"])), expected);
    assert_eq!(tokens_in_transcript(&output(&["run", "--", "cat"])), expected);
    assert_eq!(tokens_at("/usage", &output(&["events"])), expected);
    assert_eq!(tokens_at("/usage", &output(&["run", "--json", "--", "cat"])), expected);
}

#[test]
fn every_command_gives_the_same_statuses_and_tokens() {
    let strategy = |logs| Some((any_log(logs)?, prop::sample::select(&[0, 0, 1][..])));
    for_each_format(2, strategy, |(log, code)| {
        let runs = log.follow(Some(code)).runs;
        let expected = sorted(runs.iter().map(|run| run.status));
        let [input, output, ..] = tokens(runs.iter().map(|run| run.usage));
        let spent = [input, output];
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&log.bytes).unwrap();
        let (path, code) = (file.path().to_str().unwrap(), code.to_string());
        let options = ["--format", log.format.name(), "--exit-code", &code];
        let output = |command: &[&str]| run(&[command, &options, &[path]].concat(), "").stdout;

        let summary = output(&["summary", "--json"]);
        let piped = through_slow_pipe(&[&["summary", "--json"], &options[..]].concat(), &log.bytes);
        let (events, view) = (output(&["events"]), output(&["view"]));
        for (path, statuses, tokens) in [
            ("summary", strings_at("/status", &summary), tokens_at("/usage", &summary)),
            ("a slow pipe", strings_at("/status", &piped), tokens_at("/usage", &piped)),
            ("events", strings_at("/outcome/status", &events), tokens_at("/usage", &events)),
            ("view", in_transcript(&view), tokens_in_transcript(&view)),
        ] {
            prop_assert_eq!((&statuses, tokens), (&expected, spent), "{}", path);
        }
        prop_assert_eq!(&in_ag_ui(&output(&["convert", "--to", "ag-ui"])), &expected, "AG-UI");
        let key = r#""guestwire.run.status","value":{"stringValue":""#;
        prop_assert_eq!(
            &words_after(key, &output(&["convert", "--to", "otlp"])),
            &expected,
            "OTLP"
        );
        if matches!(log.format.subject(), Subject::Agent | Subject::Either) {
            let reasons = strings_at("/data/reason", &output(&["convert", "--to", "agentctl"]));
            let as_reason = |status: &String| match status.as_str() {
                "succeeded" => "completed",
                "cancelled" => "cancelled",
                _ => "error",
            };
            prop_assert_eq!(reasons, sorted(expected.iter().map(as_reason)), "agentctl");
        }

        // `run` knows that it has both pipes, which matters where stderr has records.
        let expected = match log.format.has_records_on_stderr() {
            false => expected,
            _ => strings_at("/status", &output(&["summary", "--json", "--stderr", "/dev/null"])),
        };
        let guest = ["sh", "-c", r#"cat "$0"; exit "$1""#, path, &code];
        let supervise = ["run", "--json", "--drain", "1m", "--format", log.format.name(), "--"];
        let supervised = run(&[&supervise[..], &guest].concat(), "").stdout;
        prop_assert_eq!(strings_at("/status", &supervised), expected, "run");
        prop_assert_eq!(tokens_at("/usage", &supervised), spent, "run");
        Ok(())
    });
}
