//! Every command on logs as they are stored.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::support::{run, spawn};
use crate::{START, json_lines, path, read};

const STAMP: &str = "2026-12-26T10:00:00.123456789Z ";
const PI: &str = "pi/json-text-1.10.0.jsonl";

fn prefixed(prefix: &str, recording: &str) -> String {
    read(recording).lines().map(|line| format!("{prefix}{line}\n")).collect()
}

/// Two guests of different formats and a sidecar, line by line in turn.
fn pods() -> String {
    let logs = [prefixed("[pod/a/x] ", PI), prefixed("[pod/b/x] ", "agentctl/pi-tools.ndjson")];
    let mut lines: Vec<_> =
        logs.iter().flat_map(|log| log.split_inclusive('\n').enumerate()).collect();
    lines.sort_by_key(|(number, _)| *number);
    lines.into_iter().map(|(_, line)| line).collect::<String>() + "[pod/a/proxy] bye\n"
}

fn values(lines: &[Value], key: &str) -> Vec<String> {
    lines.iter().filter_map(|line| line[key].as_str().map(String::from)).collect()
}

#[test]
fn summary_gives_each_source_its_format_and_names_those_without_records() {
    let summary = run(&["summary", "--json"], pods());
    summary.assert_exit(0, &["no records from a/proxy"]);
    let entries = json_lines(&summary.stdout);
    let mut found: Vec<_> =
        values(&entries, "source").into_iter().zip(values(&entries, "format")).collect();
    found.sort();
    assert_eq!(found, [("a/x".into(), "pi".into()), ("b/x".into(), "agentctl".into())]);
}

#[test]
fn check_takes_each_source_by_its_own_rules() {
    let check = run(&["check"], pods());
    check.assert_exit(0, &[]);
    assert!(
        ["0 errors", " pi records", " agentctl records"]
            .iter()
            .all(|part| check.stdout.contains(part)),
        "{check:?}"
    );

    let cut = run(&["check", "--json"], pods() + "[pod/c/x] {\"type\":\"agent_start\"}\n");
    assert!(values(&json_lines(&cut.stdout), "rule").contains(&"stops-early".into()));
}

#[test]
fn check_leaves_a_guests_stderr_alone() {
    let log = prefixed(&format!("{STAMP}stdout F "), PI) + STAMP + "stderr F {oops\n";
    assert_eq!(
        run(&["check", "--json"], log).quiet_success(),
        run(&["check", "--json", &path(PI)], "").stdout
    );
}

#[test]
fn view_and_events_show_a_wrapped_log_as_they_show_its_stream() {
    let log = prefixed(&format!("{STAMP}stdout F "), PI);
    let types = |input: &str| values(&json_lines(&run(&["events"], input).quiet_success()), "type");
    assert_eq!(types(&log), types(&read(PI)));
    let view = run(&["view"], &log).quiet_success();
    assert!(view.contains("succeeded") && !view.contains("stdout F"), "{view}");
    assert!(run(&["view"], pods()).stdout.contains("● back in run b/x"));
}

#[test]
fn convert_keeps_the_runs_of_each_source_apart() {
    let twins = prefixed("[pod/c/x] ", PI) + &pods();
    let translated = run(&["convert", "--to", "agentctl"], &twins).stdout;
    let entries = json_lines(&run(&["summary", "--json"], translated).quiet_success());
    assert_eq!(values(&entries, "status"), ["succeeded"; 3]);
    run(&["convert", "--to", "alineo"], &twins).assert_exit(2, &["several sources"]);
}

#[test]
fn decode_and_replay_unwrap_only_when_asked() {
    let log = format!("{STAMP}stdout F {START}");
    run(&["decode"], &log).assert_exit(2, &["a CRI log"]);
    assert_eq!(
        values(&json_lines(&run(&["decode", "--format", "pi"], &log).stdout), "kind"),
        ["text"]
    );
    assert_eq!(run(&["replay", "--format", "pi"], &log).stdout, log);
}

#[test]
fn an_echoed_log_is_text_unless_the_flag_says_otherwise() {
    let log = format!("yesterday:\n{}", prefixed(STAMP, PI));
    run(&["summary"], &log).assert_exit(2, &["but not all", "--container-log"]);
    run(&["summary", "--format", "pi"], &log).assert_exit(1, &["--container-log"]);
    run(&["summary", "--container-log"], &log).assert_exit(0, &[]);
}

#[test]
fn both_pipes_are_unwrapped_when_they_were_stored_apart() {
    for prefix in [STAMP, "[pod/a/x] ", "agent-1  | "] {
        let mut stderr = tempfile::NamedTempFile::new().unwrap();
        stderr.write_all(prefixed(prefix, "compose/wf-parallel.stderr").as_bytes()).unwrap();
        let args = ["events", "--stderr", stderr.path().to_str().unwrap()];
        let bare = ["events", "--stderr", &path("compose/wf-parallel.stderr")];
        let types = |args: &[&str], stdout: &str| {
            values(&json_lines(&run(args, stdout).quiet_success()), "type")
        };
        let stdout = "compose/wf-parallel.stdout";
        assert_eq!(
            types(&args, &prefixed(prefix, stdout)),
            types(&bare, &read(stdout)),
            "{prefix}"
        );
        assert_eq!(types(&args, ""), types(&bare, ""), "{prefix}");
    }
}

#[test]
fn a_live_log_is_read_as_soon_as_it_pauses() {
    let mut child = spawn(&["summary", "--json"]);
    child.stdin.as_mut().unwrap().write_all(prefixed("[pod/a/x] ", PI).as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with(r#"{"status":"succeeded""#));
    assert!(child.wait().unwrap().success());
}

fn pack(format: niffler::Format, text: &str) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut writer =
        niffler::get_writer(Box::new(&mut packed), format, niffler::Level::One).unwrap();
    writer.write_all(text.as_bytes()).unwrap();
    drop(writer);
    packed
}

#[test]
fn a_wrapped_log_is_unpacked_also_when_files_were_joined_or_cut() {
    let log = prefixed(STAMP, PI);
    for format in [niffler::Format::Gzip, niffler::Format::Zstd] {
        let joined = [pack(format, &log[..99]), pack(format, &log[99..])].concat();
        run(&["summary"], &joined).assert_exit(0, &[]);
        let cut = run(&["summary", "--json"], [&joined, &pack(format, &log)[..12]].concat());
        cut.assert_exit(2, &["cut or damaged"]);
        assert_eq!(values(&json_lines(&cut.stdout), "status"), ["succeeded"]);
    }
}

#[test]
fn another_compression_is_named_and_text_that_resembles_one_is_read() {
    for (start, name) in [(&b"\xFD7zXZ\0"[..], "xz"), (b"BZh91AY", "bzip2"), (b"PK\x03\x04", "zip")]
    {
        run(&["summary"], start).assert_exit(2, &[&format!("packed with {name}")]);
    }
    run(&["decode"], format!("BZ is ready\n{START}")).assert_exit(0, &[]);
}

#[test]
fn pretty_printed_json_is_read() {
    let records = json_lines(&read(PI));
    let objects: String = records.iter().map(|record| format!("{record:#}\n")).collect();
    for input in [&objects, &format!("{:#}\n", Value::from(records))] {
        run(&["summary"], input).assert_exit(0, &[]);
    }
    run(&["summary"], "{\n  \"name\": \"a\"\n}\n").assert_exit(2, &["no record"]);
}
