//! `guestwire convert`, run as a user runs it.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use guestwire_fixtures::{recording, recordings};
use guestwire_protocol::Format;
use serde_json::{Value, json};

use crate::support::{self, Printed, spawn};

fn run(args: &str, input: &[u8]) -> Printed {
    support::run(&args.split(' ').collect::<Vec<_>>(), input)
}

#[track_caller]
fn convert(args: &str, input: &[u8]) -> String {
    run(&format!("convert {args}"), input).quiet_success()
}

fn recorded(path: &str) -> Vec<u8> {
    recording(path).unwrap().bytes
}

fn first_line(lines: &str) -> Value {
    serde_json::from_str(lines.lines().next().unwrap()).unwrap()
}

fn first_span(lines: &str) -> Value {
    first_line(lines)["resourceSpans"][0]["scopeSpans"][0]["spans"][0].take()
}

#[test]
fn every_format_exports_and_exits_0_though_the_run_did_not_succeed() {
    for format in Format::ALL {
        let export = |to| convert(&format!("--format {format} --exit-code 1 --to {to}"), b"");
        assert_eq!(export("ag-ui").matches("RUN_ERROR").count(), 1, "{format}");
        assert_eq!(first_span(&export("otlp"))["status"]["code"], 2, "{format}");
        assert!(export("otlp-proto").contains("guestwire.run.status"), "{format}");
    }
}

#[test]
fn a_pair_without_a_translation_exits_2_and_names_those_with_one() {
    for pair in ["thyme --to alineo", "thyme --to agentctl", "pi-commands --to agentctl"] {
        let output = run(&format!("convert --format {pair}"), b"");
        output.assert_exit(2, &["pi to alineo, pi to agentctl"]);
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn an_option_for_another_target_is_refused() {
    for args in ["ag-ui --content", "otlp --model m", "otlp --fallback-time noon"] {
        assert_eq!(run(&format!("convert --format pi --to {args}"), b"").code, Some(2));
    }
}

#[test]
fn both_translations_of_every_recording_pass_check() {
    let streams: Vec<_> = recordings().filter(|it| it.format == Some("pi")).collect();
    assert!(streams.len() > 40);
    let (mut whole, mut halves) = (Vec::new(), Vec::new());
    for stream in streams {
        whole.extend(&stream.bytes);
        halves.extend(stream.bytes[..stream.bytes.len() / 2].iter().chain(b"\n"));
    }
    for (to, input) in [("agentctl", &whole), ("agentctl", &halves), ("alineo", &whole)] {
        let out = convert(&format!("--format pi --to {to}"), input);
        let checked = run(&format!("check --format {to}"), out.as_bytes());
        assert_eq!(checked.code, Some(0), "to {to}: {}", checked.stdout);
    }
}

#[test]
fn the_agents_name_and_model_are_options() {
    let data = |options| {
        first_line(&convert(&format!("--format pi --to agentctl{options}"), b""))["data"].take()
    };
    assert_eq!(data(""), json!({"agentName": "pi"}));
    assert_eq!(data(" --model small"), json!({"agentName": "pi", "model": {"name": "small"}}));
    assert_eq!(
        data(" --agent-name clerk --model openai/org/large"),
        json!({"agentName": "clerk", "model": {"provider": "openai", "name": "org/large"}})
    );
}

#[test]
fn content_and_the_service_name_are_options() {
    let input = recorded("agentctl/pi-traced.ndjson");
    assert!(!convert("--to otlp", &input).contains("How many nuts"));
    let json = convert("--to otlp --content --service-name depot-7", &input);
    assert!(json.contains("How many nuts") && json.contains("depot-7"));
}

#[test]
fn a_stream_without_times_is_put_at_its_files_time_or_the_given_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_modified(UNIX_EPOCH + Duration::from_secs(7)).unwrap();
    let start = |options| {
        let args =
            format!("--format thyme --exit-code 1 --to otlp {}{options}", file.path().display());
        first_span(&convert(&args, b""))["startTimeUnixNano"].take()
    };
    assert_eq!(start(""), "7000000000");
    assert_eq!(start(" --fallback-time 1970-01-01T00:00:09Z"), "9000000000");
}

#[test]
fn inputs_that_differ_in_any_byte_get_different_ids() {
    let id = |input: &str| {
        first_span(&convert("--format pi --to otlp", input.as_bytes()))["traceId"].take()
    };
    let [one, two] = [1, 2].map(|it| format!(r#"{{"type":"agent_start","new":{it}}}"#));
    assert_eq!(id(&one), id(&one));
    assert_ne!(id(&one), id(&two));
}

#[test]
fn output_comes_while_the_input_is_still_open() {
    for to in ["ag-ui", "otlp", "alineo", "agentctl"] {
        let mut child = spawn(&["convert", "--format", "pi", "--to", to]);
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        stdin.write_all(&recorded("pi/json-text-1.10.0.jsonl")).unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(stdout).lines().for_each(|it| _ = sender.send(it)));
        let line = lines.recv_timeout(Duration::from_secs(30));
        drop(stdin);
        assert!(child.wait().unwrap().success() && line.is_ok(), "{to}");
    }
}

#[test]
fn every_agents_stream_gives_agentctl_that_passes_the_checker() {
    for format in ["alineo", "agentctl", "compose-frames", "gemini", "opencode", "pi-session"] {
        let recorded = guestwire_fixtures::recordings().filter(|file| file.format == Some(format));
        let joined: Vec<_> =
            recorded.flat_map(|file| [file.bytes, b"\n\n".into()].concat()).collect();
        let out = convert(&format!("--format {format} --to agentctl"), &joined);
        let checked = run("check --format agentctl", out.as_bytes());
        assert!(out.contains("session.ended"), "{format}");
        assert_eq!(checked.code, Some(0), "{format}: {}", checked.stdout);
    }
}
