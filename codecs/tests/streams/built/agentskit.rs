use guestwire_codecs::protocol::agentskit::*;
use guestwire_codecs::protocol::format::{
    AgentskitEvents, AgentskitFlow, AgentskitSse, AgentskitSteps,
};
use guestwire_codecs::protocol::{Json, Text, Timestamp};
use serde_json::json;

use super::{check, records};

fn at(seconds: &str) -> Timestamp {
    format!("2026-12-25T15:16:{seconds}Z").as_str().into()
}

#[test]
fn steps() {
    check(
        AgentskitSteps,
        &records![
            SucceededStep::new("morning-1", "node:warm", "warm")
                .with_started_at(at("09.011"))
                .with_ended_at(at("09.011")),
            FailedStep::new("bakery-2", "bake", "bake", "oven door jammed\nsecond line")
                .with_started_at(at("07.997"))
                .with_ended_at(at("07.997"))
                .with_attempt(2),
        ],
    );
}

#[test]
fn logger_events() {
    use logger::*;
    check(
        AgentskitEvents,
        &records![
            AgentStep::new(1, StepAction::Initial).with_timestamp(at("09.402")),
            LlmStart::new(2).with_timestamp(at("09.402")),
            LlmFirstToken::new(3).with_timestamp(at("09.880")),
            LlmEnd::new(7, 0).with_timestamp(at("09.440")),
            ToolStart::new("scale", json!({})).with_timestamp(at("09.690")),
            ToolEnd::new("slice", 0, 0).with_timestamp(at("09.691")),
            MemoryLoad::new(0).with_timestamp(at("09.401")),
            MemorySave::new(5).with_timestamp(at("09.459")),
            DelegateStart::new("pricer", 1)
                .with_task("price two rye loaves")
                .with_timestamp(at("09.432")),
            DelegateEnd::new("pricer", 27, 13, 1).with_timestamp(at("09.460")),
            Progress::new().with_timestamp(at("09.874")),
            ErrorEvent::new("model went away").with_timestamp(at("09.698")),
        ],
    );
}

#[test]
fn devtools_frames() {
    use devtools::*;
    check(
        AgentskitSse,
        &records![
            Hello::new("ak-6t2fzkma").with_since(at("09.394")),
            EventFrame::new(3, LlmStart::new(2)).with_at(1_798_211_769_402),
            ReplayEnd::new(0),
        ],
    );
}

#[test]
fn flow_events() {
    let outputs = [
        ("flour", Json::from_json(r#"{"item":"flour","grams":1000}"#).unwrap()),
        ("mix", json!({"dough": "1 inputs", "note": "小麦 🍞"}).into()),
        ("bake", Text::from("baked").into()),
    ];
    let error = "oven tripped the fuse\ncall the electrician";
    check(
        AgentskitFlow,
        &records![
            FlowStart::new("sourdough", "morning-1"),
            NodeStart::new("sourdough", "morning-1", "mix"),
            NodeSuccess::new("sourdough", "morning-1", "warm"),
            NodeFailure::new("baguette", "flow-baguette-1798211769226-yig6ig", "bake", error),
            FlowDone::new("sourdough", "morning-1", outputs),
        ],
    );
}
