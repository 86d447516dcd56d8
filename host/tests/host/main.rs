//! Tests of the host library.

mod activities;
#[cfg(feature = "tokio")]
mod agents;
#[cfg(feature = "tokio")]
mod chat;
mod claude;
#[cfg(all(unix, feature = "tokio"))]
mod client;
mod codex;
mod endings;
mod follower;
mod gemini;
mod later;
mod machine;
mod opencode;
mod outcome_table;
mod recordings;
mod redact;
#[cfg(feature = "tokio")]
mod remote;
#[cfg(feature = "tokio")]
mod replay;
mod rpc;
mod rpc_machine;
#[cfg(feature = "tokio")]
mod session;
mod skimming;
mod snapshots;
mod stats;
#[cfg(all(unix, feature = "tokio"))]
mod supervision;
#[cfg(feature = "tokio")]
mod turn_laws;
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

    /// Claude Code's.
    pub mod claude {
        use serde_json::{Value, json};

        pub const INIT: &str = "{\"type\":\"system\",\"subtype\":\"init\",\"session_id\":\"s1\"}\n";

        pub fn result(text: &str) -> String {
            let result = json!({"type": "result", "subtype": "success", "num_turns": 1, "result": text, "session_id": "s1"});
            format!("{result}\n")
        }

        pub const INTERRUPTED: &str = "{\"type\":\"result\",\"subtype\":\"error_during_execution\",\"is_error\":true,\"terminal_reason\":\"aborted_tools\",\"session_id\":\"s1\"}\n";

        pub fn call(id: &str) -> String {
            let call = json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "touch a"}});
            let message = json!({"id": id, "role": "assistant", "content": [call]});
            format!("{}\n", json!({"type": "assistant", "message": message, "session_id": "s1"}))
        }

        pub fn request(id: &str, request: Value) -> String {
            format!(
                "{}\n",
                json!({"type": "control_request", "request_id": id, "request": request})
            )
        }

        /// Asks whether the call `c1` may run.
        pub fn approval(id: &str) -> String {
            let rule = json!({"type": "addRules", "rules": [{"toolName": "Bash", "ruleContent": "touch a"}], "behavior": "allow", "destination": "localSettings"});
            let mode = json!({"type": "setMode", "mode": "acceptEdits", "destination": "session"});
            request(
                id,
                json!({"subtype": "can_use_tool", "tool_name": "Bash", "input": {"command": "touch a"}, "permission_suggestions": [rule, mode], "tool_use_id": "c1"}),
            )
        }

        pub fn response(request: &Value, data: Value) -> String {
            let response = json!({"subtype": "success", "request_id": request["request_id"], "response": data});
            format!("{}\n", json!({"type": "control_response", "response": response}))
        }
    }

    /// Lines as server-sent events.
    pub fn sse(lines: &str) -> String {
        lines.lines().map(|line| format!("data: {line}\n\n")).collect()
    }
}
