//! What the SDK's `workflow` demands of each event and result. It asks for more than our types do.

use guestwire_protocol::compose::{WorkflowEvent, WorkflowResult};
use guestwire_protocol::{Json, WireForm};

/// What a value must be.
#[derive(Debug, Clone, Copy)]
enum Demand {
    Present,
    String,
    Number,
    Array,
    OneOf(&'static [&'static str]),
}

/// Keys of nested objects are joined by dots.
type Demands = &'static [(&'static str, Demand)];

const RUN_ID: Demands = &[("runId", Demand::String)];
const DURATION: Demands = &[("durationMs", Demand::Number)];
const MESSAGE: Demands = &[("message", Demand::String)];
const META: Demands = &[("meta.name", Demand::String), ("meta.description", Demand::String)];
const LISTS: Demands =
    &[("phases", Demand::Array), ("logs", Demand::Array), ("agents", Demand::Array)];
const SUMMARY: Demands = &[
    ("agent.agentId", Demand::String),
    ("agent.invocationKey", Demand::String),
    ("agent.label", Demand::String),
    ("agent.phase", Demand::String),
    ("agent.provider", Demand::String),
    ("agent.status", Demand::String),
];

pub fn judge_event(event: &WorkflowEvent) -> Result<(), String> {
    let demands: &[Demands] = match event.tag() {
        "workflow_start" => &[META],
        "phase" => &[&[("title", Demand::String)]],
        "log" => &[MESSAGE],
        "agent_start" | "agent_end" | "agent_cached" => &[SUMMARY],
        "workflow_complete" => &[&[("status", Demand::OneOf(&["completed"]))], DURATION],
        "workflow_error" => &[&[("status", Demand::OneOf(&["failed", "aborted"]))], MESSAGE],
        _ => return Err("the SDK knows no event of this `type`".into()),
    };
    judge(&event.to_json(), demands)
}

pub fn judge_result(result: &WorkflowResult) -> Result<(), String> {
    let demands: &[Demands] = match result.tag() {
        "completed" => {
            &[LISTS, DURATION, META, &[("agentCount", Demand::Number), ("result", Demand::Present)]]
        }
        "failed" | "aborted" => &[LISTS, DURATION, &[("error.message", Demand::String)]],
        _ => return Err("the SDK knows no result of this `status`".into()),
    };
    judge(&result.to_json(), demands)
}

fn judge(record: &Json, demands: &[Demands]) -> Result<(), String> {
    for (path, demand) in RUN_ID.iter().chain(demands.iter().copied().flatten()) {
        let value = match path.split_once('.') {
            Some((outer, inner)) => record.get(outer).and_then(|outer| outer.get(inner)),
            None => record.get(path),
        };
        if !value.is_some_and(|value| demand.is_met_by(&value)) {
            return Err(format!("the SDK needs `{path}` to be {}", demand.describe()));
        }
    }
    Ok(())
}

impl Demand {
    fn is_met_by(self, value: &Json) -> bool {
        match self {
            Self::Present => true,
            Self::String => value.as_str().starts_with('"'),
            Self::Number => value.as_str().parse::<f64>().is_ok(),
            Self::Array => value.as_str().starts_with('['),
            Self::OneOf(names) => {
                value.to_text().is_some_and(|name| names.contains(&name.as_str()))
            }
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Present => "present".into(),
            Self::String => "a string".into(),
            Self::Number => "a number".into(),
            Self::Array => "an array".into(),
            Self::OneOf(names) => format!("`{}`", names.join("` or `")),
        }
    }
}
