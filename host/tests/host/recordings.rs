//! The outcome of every recorded run.

use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::{Format, Json, thyme};
use guestwire_host::{Pipe, RunResult, Status, Tracker};

use crate::{activities, outcomes, recording, track};

#[test]
fn every_row_of_the_outcome_table_holds() {
    let table = String::from_utf8(recording("outcomes.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 100);
    for row in rows {
        let flags: Vec<_> = row[2].split(' ').collect();
        let flag = |name| flags.iter().position(|it| *it == name).map(|at| flags[at + 1]);
        let format: Format = row[1].parse().unwrap();
        let callback = (flag("--phase") == Some("callback")).then_some(thyme::Setting::Callback);
        let mut tracker =
            Tracker::new(format).with_options(callback).with_both_pipes(flag("--stderr").is_some());
        for item in
            Decoder::new(format).decode_all(&flag("--stderr").map(recording).unwrap_or_default())
        {
            tracker.push_from(Pipe::Stderr, &item).for_each(drop);
        }
        let (activities, _) = track(
            tracker,
            recording(row[0]),
            flag("--exit-code").map(|code| code.parse().unwrap()),
        );

        let runs = outcomes(&activities);
        let sum = |count: fn(&guestwire_host::Outcome) -> Option<u64>| {
            runs.iter().filter_map(|run| count(run)).sum::<u64>().to_string()
        };
        let statuses = runs.iter().map(|run| run.status.to_string()).collect::<Vec<_>>().join(",");
        let found = [
            statuses,
            sum(|run| run.tool_calls),
            sum(|run| run.usage.input),
            sum(|run| run.usage.output),
        ];
        for (found, expected) in
            found.iter().zip(&row[3..]).filter(|(_, expected)| **expected != "-")
        {
            assert_eq!(found, expected, "{}", row[0]);
        }
    }
}

#[test]
fn two_copies_of_a_recording_are_twice_its_runs() {
    for (format, path) in [
        (Format::Pi, "pi/rpc-retry-0.80.2.jsonl"),
        (Format::Pi, "pi/rpc-killed-1.10.0.jsonl"),
        (Format::Alineo, "alineo/abort-pi1.10.0.sse"),
        (Format::Agentctl, "agentctl/pi-cancel.ndjson"),
        (Format::ComposeFrames, "compose-frames/claude-cancel.out.jsonl"),
        (Format::Thyme, "thyme/cloud-exec-calls.stdout"),
        (Format::AgentskitFlow, "agentskit/flow-failure.stderr"),
    ] {
        let statuses = |copies| {
            outcomes(&activities(format, recording(path).repeat(copies)))
                .iter()
                .map(|it| it.status)
                .collect::<Vec<_>>()
        };
        assert_eq!(statuses(2), statuses(1).repeat(2), "{path}");
    }
}

#[test]
fn a_recording_cut_before_its_ending_never_succeeds() {
    for (format, path, ending) in [
        (Format::Pi, "pi/json-tools-1.10.0.jsonl", r#"{"type":"agent_end""#),
        (Format::Pi, "pi/json-tools-0.80.2.jsonl", r#"{"type":"agent_end""#),
        (Format::Alineo, "alineo/tools-pi1.10.0.sse", "data: [DONE]"),
        (Format::Agentctl, "agentctl/pi-tools.ndjson", r#"{"v":1,"type":"session.ended""#),
        (
            Format::Compose,
            "compose/wf-completed.stderr",
            r#"__WORKFLOW_EVENT__{"type":"workflow_complete""#,
        ),
        (Format::AgentskitFlow, "agentskit/flow-ok.stderr", r#"{"type":"flow:done""#),
        (Format::Thyme, "thyme/cloud-exec-calls.stdout", "__THYME_RESULT__"),
    ] {
        let text = String::from_utf8(recording(path)).unwrap();
        let start = text.find(ending).unwrap();
        let end = start + text[start..].find('\n').unwrap();
        for cut in (0..end).step_by(end / 40).chain([start, start + ending.len() - 1, end - 1]) {
            let (_, last) = track(Tracker::new(format), &text.as_bytes()[..cut], Some(0));
            assert_ne!(last.status, Status::Succeeded, "{path} cut at {cut}");
        }
    }
}

#[test]
fn a_log_that_starts_in_mid_run_has_the_runs_ending() {
    for (format, path, status) in [
        (Format::Pi, "pi/json-tools-1.10.0.jsonl", Status::Succeeded),
        (Format::Alineo, "alineo/retry-first-stream-pi1.10.0.sse", Status::Failed),
        (Format::Agentctl, "agentctl/opencode-cancel.ndjson", Status::Cancelled),
        (Format::ComposeEvents, "compose/wf-failed.events.jsonl", Status::Failed),
    ] {
        let bytes = recording(path);
        let tail = activities(format, &bytes[bytes.len() / 3..]);
        assert_eq!(
            outcomes(&tail).iter().map(|it| it.status).collect::<Vec<_>>(),
            [status],
            "{path}"
        );
    }
}

#[test]
fn the_answer_of_an_alineo_stream_ends_the_text_that_its_real_client_joins() {
    for case in [
        "text-thinking-pi0.80.2",
        "tools-pi1.10.0",
        "unicode-image-pi1.10.0",
        "bash-heartbeat-pi1.10.0",
    ] {
        let expected = Json::from_json(
            &String::from_utf8(recording(&format!("alineo/{case}.expected.json"))).unwrap(),
        )
        .unwrap();
        let joined = expected.get("text").unwrap().to_text().unwrap();
        let (_, last) =
            track(Tracker::new(Format::Alineo), recording(&format!("alineo/{case}.sse")), None);
        assert!(
            joined.ends_with(last.text.as_deref().filter(|text| !text.is_empty()).unwrap()),
            "{case}"
        );
    }
}

#[test]
fn a_thyme_run_gives_the_last_result_and_storage() {
    let (_, last) =
        track(Tracker::new(Format::Thyme), recording("thyme/cloud-forged-marker.stdout"), Some(0));
    let Some(RunResult::Task { result: Some(result), storage: Some(storage), .. }) = &last.result
    else {
        panic!("{last:?}")
    };
    assert_eq!(result.message.as_deref(), Some("the real result"));
    assert_eq!(storage.as_json().as_str(), r#"{"owner":"timer"}"#);
    assert!(last.warnings.iter().any(|note| note.message.contains("second result")));
}

#[test]
fn what_a_format_does_not_report_is_null() {
    let (_, last) =
        track(Tracker::new(Format::Compose), recording("compose/wf-odd-values.stdout"), Some(0));
    insta::assert_snapshot!(serde_json::to_string(&*last).unwrap(), @r#"{"status":"succeeded","reason":"the workflow completed","line":1,"id":"odd-1","name":"odd","text":null,"tool_calls":null,"tool_errors":null,"usage":{"input":null,"output":null,"cache_read":null,"cache_write":null,"cost":null},"exit":{"code":0},"errors":[],"warnings":[],"stderr":"","stdout":"","file":null,"source":null,"model":null,"started":null,"duration_ms":175,"stopped":false,"project":null,"estimated_cost":null,"prices":null,"unpriced_models":[],"format":"compose","cause":null,"result":null,"result_kind":"value","storage":null}"#);
}

#[test]
fn codex_input_is_counted_without_its_cached_tokens() {
    let (_, last) =
        track(Tracker::new(Format::Agentctl), recording("agentctl/codex-tools.ndjson"), None);
    assert_eq!(
        (last.usage.input, last.usage.cache_read, last.usage.output),
        (Some(2709 - 768), Some(768), Some(144))
    );
}
