//! Tests of the host library.

mod activities;
#[cfg(feature = "tokio")]
mod agents;
mod claude;
#[cfg(all(unix, feature = "tokio"))]
mod client;
mod codex;
mod endings;
mod follower;
mod gemini;
mod later;
mod opencode;
mod outcome_table;
mod recordings;
mod redact;
#[cfg(feature = "tokio")]
mod remote;
#[cfg(feature = "tokio")]
mod replay;
mod rpc;
#[cfg(feature = "tokio")]
mod session;
mod skimming;
mod snapshots;
mod stats;
#[cfg(all(unix, feature = "tokio"))]
mod supervision;
#[cfg(feature = "tokio")]
mod watching;

use std::sync::Arc;

use guestwire_host::codecs::Decoder;
use guestwire_host::protocol::Format;
use guestwire_host::{Activity, ActivityKind, Exit, Outcome, Tracker};

/// All that a tracker gives for `input`.
fn track(
    mut tracker: Tracker,
    input: impl AsRef<[u8]>,
    exit: Option<i32>,
) -> (Vec<Activity>, Arc<Outcome>) {
    let mut activities = Vec::new();
    for item in Decoder::new(tracker.format()).decode_all(input.as_ref()) {
        activities.extend(tracker.push(&item));
    }
    let (rest, last) = tracker.finish(exit.map(Exit::Code));
    activities.extend(rest);
    (activities, last)
}

fn activities(format: Format, input: impl AsRef<[u8]>) -> Vec<Activity> {
    track(Tracker::new(format), input, None).0
}

fn outcomes(activities: &[Activity]) -> Vec<&Outcome> {
    activities
        .iter()
        .filter_map(|it| {
            if let ActivityKind::RunEnd(outcome) = &it.kind { Some(&**outcome) } else { None }
        })
        .collect()
}

fn recording(path: &str) -> Vec<u8> {
    guestwire_fixtures::recording(path).unwrap().bytes
}

/// Records for small streams. Each ends with a newline.
mod wire {
    pub const START: &str = "{\"type\":\"agent_start\"}\n";
    pub const END: &str = "{\"type\":\"agent_end\",\"messages\":[],\"willRetry\":false}\n";
    pub const END_TO_RETRY: &str = "{\"type\":\"agent_end\",\"messages\":[],\"willRetry\":true}\n";
    pub const SETTLED: &str = "{\"type\":\"agent_settled\"}\n";

    pub fn assistant(stop_reason: &str) -> String {
        let usage = r#"{"input":10,"output":2,"cost":{"total":0.5}}"#;
        let message = format!(
            r#"{{"role":"assistant","content":[],"usage":{usage},"stopReason":"{stop_reason}","errorMessage":"no credit"}}"#
        );
        format!("{{\"type\":\"message_end\",\"message\":{message}}}\n")
    }

    pub fn agentctl(kind: &str, data: &str) -> String {
        format!(
            "{{\"v\":1,\"type\":\"{kind}\",\"ts\":\"2026-12-25T10:00:00Z\",\"sessionId\":\"s1\",\"data\":{data}}}\n"
        )
    }

    pub fn event(kind: &str, run: &str, rest: &str) -> String {
        format!("__WORKFLOW_EVENT__{{\"type\":\"{kind}\",\"runId\":\"{run}\"{rest}}}\n")
    }

    pub fn result(run: &str, status: &str) -> String {
        format!("__WORKFLOW_RESULT__{{\"runId\":\"{run}\",\"status\":\"{status}\",\"result\":7}}\n")
    }

    /// Lines as server-sent events.
    pub fn sse(lines: &str) -> String {
        lines.lines().map(|line| format!("data: {line}\n\n")).collect()
    }
}
