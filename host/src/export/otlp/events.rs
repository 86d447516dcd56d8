//! The activities that are events of a span.

use std::time::Duration;

use opentelemetry_proto::tonic::common::v1::KeyValue;

use super::span::{Content, integer, string};
use crate::model::{ActivityKind, Named, clip};

/// The name and attributes of the span event that `kind` is, if it is one.
pub fn event(kind: &ActivityKind, content: bool) -> Option<(&'static str, Vec<KeyValue>)> {
    let words = |key, text: &str| content.then(|| string(key, &Content::cut(text)));
    let label = |key, text: &Option<String>| Some(string(key, &clip(text.as_ref()?)));
    let millis = |duration: Duration| duration.as_millis().try_into().ok();
    let (name, attributes) = match kind {
        ActivityKind::Retry { attempt, max_attempts, delay, error } => (
            "retry",
            vec![
                integer("attempt", *attempt),
                integer("max_attempts", *max_attempts),
                integer("delay_ms", delay.and_then(millis)),
                error.as_ref().and_then(|error| words("message", error)),
            ],
        ),
        ActivityKind::Warning { message, .. } => ("warning", vec![words("message", message)]),
        ActivityKind::Error { message } => ("error", vec![words("message", message)]),
        ActivityKind::InputRequest { prompt, method, timeout, .. } => (
            "input_request",
            vec![
                words("message", prompt),
                label("method", method),
                integer("timeout_ms", timeout.and_then(millis)),
            ],
        ),
        ActivityKind::InputAnswer { answer, call, decision, args, .. } => (
            "input_answer",
            vec![
                answer.as_ref().and_then(|answer| words("answer", answer.as_str())),
                label("call", call),
                decision.map(|decision| string("decision", decision.name())),
                args.as_ref().and_then(|args| words("args", args.as_str())),
            ],
        ),
        ActivityKind::UnknownRecord { marker, tag, value } => (
            "unknown_record",
            vec![label("marker", marker), label("tag", tag), words("value", value.as_str())],
        ),
        ActivityKind::Log { level, message, payload } if content => (
            "log",
            vec![
                words("level", level.name()),
                words("message", message),
                payload.as_ref().and_then(|json| words("payload", json.as_str())),
            ],
        ),
        ActivityKind::Output { pipe, text } if content => {
            ("output", vec![words("pipe", pipe.name()), words("message", text)])
        }
        _ => return None,
    };
    Some((name, attributes.into_iter().flatten().collect()))
}
