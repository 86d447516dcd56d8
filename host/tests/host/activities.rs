//! What holds for the activities of every stream.

use std::collections::HashSet;

use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::{Format, Json};
use guestwire_host::{Activity, ActivityKind, Pipe, StepKind, StepStatus, Tracker};

use crate::wire::{START, agentctl, event, sse};
use crate::{activities, recording, track};

fn text(activities: &[Activity]) -> String {
    activities
        .iter()
        .filter_map(|it| {
            if let ActivityKind::Text { text, .. } = &it.kind { Some(text.as_str()) } else { None }
        })
        .collect()
}

#[track_caller]
fn assert_balanced(activities: &[Activity], name: &str) {
    let mut open_runs = std::collections::HashMap::new();
    for activity in activities {
        match (&activity.kind, open_runs.get_mut(&activity.run)) {
            (ActivityKind::RunStart { .. }, steps) => {
                assert!(steps.is_none(), "{name}");
                open_runs.insert(activity.run, HashSet::new());
            }
            (ActivityKind::RunEnd(_), _) => {
                assert!(open_runs.remove(&activity.run).is_some_and(|it| it.is_empty()), "{name}")
            }
            (ActivityKind::StepStart { id, .. }, steps) => {
                assert!(steps.is_some_and(|steps| steps.insert(*id)), "{name}")
            }
            (ActivityKind::StepEnd { id, .. }, steps) => {
                assert!(steps.is_some_and(|steps| steps.remove(id)), "{name}")
            }
            (ActivityKind::Text { text, .. } | ActivityKind::Reasoning { text, .. }, steps) => {
                assert!(steps.is_some() && !text.is_empty(), "{name}")
            }
            (
                ActivityKind::Prompt { .. }
                | ActivityKind::ToolStart { .. }
                | ActivityKind::ToolEnd { .. },
                steps,
            ) => assert!(steps.is_some(), "{name}"),
            _ => {}
        }
    }
    assert!(open_runs.is_empty() && !crate::outcomes(activities).is_empty(), "{name}");
}

#[test]
fn runs_and_steps_are_balanced_in_every_recording_and_each_half_of_it() {
    let has_run = |path: &str| !path.contains("fork-no-prompt-0.177.3.session");
    let recordings = guestwire_fixtures::recordings().filter(|it| has_run(&it.path));
    for recording in recordings.filter(|it| !it.path.contains("long-run")) {
        let Some(format) = recording.format else { continue };
        let (head, tail) = recording.bytes.split_at(recording.bytes.len() / 2);
        for part in [&recording.bytes[..], head, tail] {
            assert_balanced(&activities(format.parse().unwrap(), part), &recording.path);
        }
    }
}

#[test]
fn each_piece_of_text_comes_once_however_often_the_stream_repeats_it() {
    for case in [
        "text-thinking-pi0.80.2",
        "text-thinking-pi1.10.0",
        "tools-pi0.80.2",
        "unicode-image-pi1.10.0",
        "queue-pi1.10.0",
    ] {
        let expected = Json::from_json(
            &String::from_utf8(recording(&format!("alineo/{case}.expected.json"))).unwrap(),
        )
        .unwrap();
        let joined = expected.get("text").unwrap().to_text().unwrap();
        assert_eq!(
            text(&activities(Format::Alineo, recording(&format!("alineo/{case}.sse")))),
            joined.as_str(),
            "{case}"
        );
        assert_eq!(
            text(&activities(Format::Pi, recording(&format!("alineo/{case}.pi.jsonl")))),
            joined.as_str(),
            "{case}"
        );
    }
    let frames = |case| {
        activities(Format::ComposeFrames, recording(&format!("compose-frames/{case}.out.jsonl")))
    };
    assert_eq!(text(&frames("codex-turns")), "Three boats ⛵ are in.The 海燕, 14 m.");
    assert_eq!(
        text(&frames("claude-cancel")),
        "\n[tool:Grep]\n{\n  \"pattern\": \"moth\"\n}\n\nLuna moth 🦋Stag beetle."
    );
    assert_eq!(
        frames("command")
            .iter()
            .filter(|it| matches!(it.kind, ActivityKind::Output { .. }))
            .count(),
        3
    );
}

#[test]
fn a_half_pair_that_is_never_completed_ends_as_a_replacement_character() {
    assert_eq!(
        text(&activities(Format::Alineo, sse(r#"{"type":"text","text":"cut \ud83d"}"#))),
        "cut \u{FFFD}"
    );
}

#[test]
fn a_message_without_deltas_is_given_whole() {
    let end = r#"{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"whole"}]}}"#;
    assert_eq!(text(&activities(Format::Pi, [START, end].concat())), "whole");
}

#[test]
fn a_message_too_long_to_keep_is_still_given_once_and_whole() {
    let piece = "x".repeat(3 << 20);
    let delta = format!(
        "{{\"type\":\"message_update\",\"assistantMessageEvent\":{{\"type\":\"text_delta\",\"delta\":\"{piece}\"}}}}\n"
    );
    let end = format!(
        r#"{{"type":"message_end","message":{{"role":"assistant","content":[{{"type":"text","text":"{piece}{piece}!"}}]}}}}"#
    );
    let (all, last) = track(Tracker::new(Format::Pi), [&*delta, &delta, &end].concat(), None);
    let whole = 2 * piece.len() + 1;
    assert_eq!((text(&all).len(), last.text.as_ref().map(String::len)), (whole, Some(whole)));

    let (_, cut) =
        track(Tracker::new(Format::Pi), crate::wire::START.to_owned() + &delta.repeat(2), None);
    assert_eq!(cut.warnings[0].message, "of an answer of 6291456 bytes, only the start is kept");
}

#[test]
fn a_repeated_tool_result_counts_once() {
    let (call, result) = (
        agentctl("tool.call", r#"{"callId":"c"}"#),
        agentctl("tool.result", r#"{"callId":"c","isError":true}"#),
    );
    let (_, last) = track(
        Tracker::new(Format::Agentctl),
        [&*call, &result, &result, &call, &result].concat(),
        None,
    );
    assert_eq!((last.tool_calls, last.tool_errors), (Some(2), Some(2)));
}

#[test]
fn a_workflows_agents_overlap_inside_their_phase() {
    let all = activities(Format::Compose, recording("compose/wf-parallel.stderr"));
    let phase = all.iter().find_map(|it| {
        if let ActivityKind::StepStart { id, kind: StepKind::Phase, .. } = it.kind {
            Some(id)
        } else {
            None
        }
    });
    let agents: Vec<_> = all
        .iter()
        .filter(|it| it.step == phase)
        .filter_map(|it| match &it.kind {
            ActivityKind::StepStart { .. } => Some("start"),
            ActivityKind::StepEnd { status: StepStatus::Succeeded, .. } => Some("done"),
            ActivityKind::StepEnd { .. } => Some("failed"),
            _ => None,
        })
        .collect();
    assert_eq!(agents, ["start", "start", "failed", "start", "done", "done"]);
}

#[test]
fn a_trackers_state_does_not_grow_with_its_stream() {
    let line = |format, n: usize| {
        match format {
        Format::Compose => event("agent_start", "r", &format!(r#","agent":{{"agentId":"a{n}"}}"#)) + "noise\n__WORKFLOW_EVENT__{\n",
        Format::Agentctl => agentctl("tool.call", &format!(r#"{{"callId":"{n}"}}"#)) + &agentctl("tool.result", &format!(r#"{{"callId":"x{n}"}}"#)) + &agentctl("error", "{}"),
        _ => "{\"timestamp\":\"\",\"type\":\"tool:start\",\"name\":\"n\"}\n{\"timestamp\":\"\",\"type\":\"agent:delegate:start\",\"name\":\"n\"}\n".to_owned(),
    }
    };
    for format in [Format::Compose, Format::Agentctl, Format::AgentskitEvents] {
        let state_size = |lines| {
            let mut tracker = Tracker::new(format);
            let input: String = (0..lines).map(|n| line(format, n)).collect();
            Decoder::new(format)
                .decode_all(input.as_bytes())
                .for_each(|item| tracker.push(&item).for_each(drop));
            format!("{tracker:?}").len()
        };
        assert!(state_size(10_000) < state_size(1000) * 3 / 2, "{format}");
    }
}

#[test]
fn stderr_keeps_its_head_and_its_tail() {
    let mut tracker = Tracker::new(Format::Pi);
    let stderr = format!("first\n{}last\n", "é is noise\n".repeat(5000));
    for item in Decoder::new(Format::Pi).decode_all(stderr.as_bytes()) {
        tracker.push_from(Pipe::Stderr, &item).for_each(drop);
    }
    let (_, last) = tracker.finish(None);
    let (head, tail) = (last.stderr.head(), last.stderr.tail());
    assert!(stderr.starts_with(head) && stderr.ends_with(tail));
    assert!((4090..=4096).contains(&head.len()) && (4090..=4096).contains(&tail.len()));
    assert_eq!(last.stderr.omitted(), (stderr.len() - head.len() - tail.len()) as u64);
}
