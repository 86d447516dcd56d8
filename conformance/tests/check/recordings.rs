//! The checker on the output of the real producers.

use guestwire_conformance::check::{Rule, Severity};
use guestwire_fixtures::{recording, recordings};
use guestwire_protocol::Format;

use crate::{broken, findings};

fn of(path: &str) -> Vec<(Rule, u64)> {
    let recording = recording(path).unwrap();
    broken(recording.format.unwrap().parse().unwrap(), recording.bytes)
}

#[test]
fn only_recordings_that_were_damaged_on_purpose_have_errors() {
    let has_error = |format: &str, bytes| {
        findings(format.parse().unwrap(), bytes).iter().any(|it| it.severity() == Severity::Error)
    };
    // A guest that never started leaves an empty file, which is `no-records`.
    let started = recordings().filter(|recording| !recording.bytes.is_empty());
    let mut with_errors: Vec<_> =
        started.filter_map(|it| has_error(it.format?, it.bytes).then_some(it.path)).collect();
    with_errors.sort();
    assert_eq!(
        with_errors,
        [
            "agentctl/host-bad-lines.ndjson",
            "agentskit/durable-torn-resumed.steps.jsonl",
            "agentskit/durable-torn.steps.jsonl",
            "claude/slow-reader-2.1.358.jsonl",
            "compose-frames/bad-input.in.jsonl",
            "opencode/slow-reader-1.19.5.jsonl",
            "pi/rpc-sweep-0.80.2.commands.jsonl",
            "pi/rpc-sweep-1.10.0.commands.jsonl",
            "thyme/cloud-forged-marker.stdout",
        ]
    );
}

#[test]
fn the_three_events_that_the_sdk_lost_are_the_three_warnings() {
    let rules: Vec<_> = of("compose/wf-parallel.stderr").into_iter().map(|it| it.0).collect();
    assert_eq!(rules, [Rule::GluedRecord; 3]);
}

#[test]
fn warnings_match_what_the_real_consumers_did() {
    for (path, rule, times) in [
        // The SDK accepted 9 of 12 events.
        ("compose/wf-odd-values.stderr", Rule::SdkRefusesRecord, 3),
        ("alineo/extension-error-pi1.10.0.sse", Rule::ClientThrows, 1),
        ("alineo/line-separator-node24-pi1.10.0.pi.jsonl", Rule::LineSeparator, 6),
        ("compose-frames/bad-input.in.jsonl", Rule::LineSeparator, 1),
        ("thyme/cloud-glued-marker.stdout", Rule::GluedRecord, 2),
        ("thyme/cloud-forged-marker.stdout", Rule::RepeatedRecord, 2),
        ("pi/rpc-killed-1.10.0.jsonl", Rule::StopsEarly, 1),
    ] {
        assert_eq!(of(path).iter().filter(|it| it.0 == rule).count(), times, "{path}");
    }
}

#[test]
fn the_two_pipes_of_a_workflow_can_be_joined_in_either_order() {
    for run in ["completed", "failed", "aborted", "bad-script"] {
        let [out, err] = ["stdout", "stderr"]
            .map(|it| recording(&format!("compose/wf-{run}.{it}")).unwrap().bytes);
        assert_eq!(broken(Format::Compose, [&out[..], &err].concat()), [], "{run}");
        assert_eq!(broken(Format::Compose, [&err[..], &out].concat()), [], "{run}");
    }
}

#[test]
fn a_run_that_is_killed_after_any_line_has_no_error() {
    for (format, path) in [
        (Format::Pi, "pi/rpc-retry-1.10.0.jsonl"),
        (Format::Alineo, "alineo/retry-next-stream-pi1.10.0.sse"),
        (Format::Compose, "compose/wf-aborted.stderr"),
        (Format::ComposeFrames, "compose-frames/codex-turns.out.jsonl"),
        (Format::Agentctl, "agentctl/host-chat.ndjson"),
        (Format::AgentskitSse, "agentskit/agent-delegate.sse"),
    ] {
        let bytes = recording(path).unwrap().bytes;
        for end in (0..bytes.len()).filter(|&at| bytes[at] == b'\n') {
            let rules = broken(format, &bytes[..=end]);
            assert!(rules.iter().all(|it| it.0 == Rule::StopsEarly), "{path} at {end}: {rules:?}");
        }
    }
}
