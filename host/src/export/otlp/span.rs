//! A span while it is open, and its attributes by the conventions.

use opentelemetry_proto::tonic::common::v1::{AnyValue, ArrayValue, KeyValue, any_value::Value};
use opentelemetry_proto::tonic::trace::v1::{self as proto, span::SpanKind, status::StatusCode};
use prost::Message;
use serde_json::json;

use super::clock::Moment;
use crate::export::common::all_input;
use crate::model::{Usage, clip};

/// The limit on one piece of content, and on all the events of one span.
const MAX_CONTENT: usize = 64 << 10;

/// As in OpenTelemetry's SDKs.
const MAX_EVENTS: usize = 128;

/// What an event takes in memory beyond its encoded size.
const EVENT_OVERHEAD: usize = 256;

/// A span under construction. Its ids and times are filled in when it is sent.
#[derive(Debug, Default)]
pub struct Span {
    /// The span's number within its run. The run's own span is 0.
    pub number: u64,
    pub parent: u64,
    pub start: Moment,
    pub end: Moment,
    pub proto: proto::Span,
    /// One for each of `proto.events`.
    pub event_times: Vec<Moment>,
    event_bytes: usize,
    usage: Usage,
    pub prompt: Content,
    pub reasoning: Content,
    pub reply: Content,
    /// Why the model stopped, in the conventions' word.
    pub finish_reason: Option<String>,
}

impl Span {
    pub fn new(number: u64, parent: u64, start: Moment) -> Self {
        Self { number, parent, start, end: start, ..Self::default() }
    }

    /// Names the span `operation subject`, as the conventions do, with the subject also under `key`.
    pub fn describe(&mut self, operation: &str, key: &str, subject: Option<&str>) {
        let subject = subject.filter(|subject| !subject.is_empty()).map(clip);
        self.proto.name = operation.into();
        self.set("gen_ai.operation.name", operation);
        if let Some(subject) = subject {
            self.proto.name = format!("{operation} {subject}");
            self.set(key, &subject);
        }
    }

    pub fn is_model_call(&self) -> bool {
        self.proto.kind() == SpanKind::Client
    }

    pub fn has_usage(&self) -> bool {
        !self.usage.is_nothing()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let attribute = self.proto.attributes.iter().find(|attribute| attribute.key == key)?;
        match attribute.value.as_ref()?.value.as_ref()? {
            Value::StringValue(text) => Some(text),
            _ => None,
        }
    }

    pub fn set(&mut self, key: &str, text: &str) {
        self.proto.attributes.retain(|attribute| attribute.key != key);
        self.proto.attributes.push(string(key, text));
    }

    /// `kind` is the `error.type`, so it must be one of a few fixed words.
    pub fn fail(&mut self, kind: &str, message: &str) {
        self.set("error.type", kind);
        self.proto.status =
            Some(proto::Status { code: StatusCode::Error.into(), message: clip(message) });
    }

    pub fn add_usage(&mut self, usage: Usage) {
        self.usage += usage;
    }

    pub fn add_event(&mut self, name: &str, time: Moment, attributes: Vec<KeyValue>) {
        if self.event_times.len() == MAX_EVENTS || self.event_bytes >= MAX_CONTENT {
            self.proto.dropped_events_count = self.proto.dropped_events_count.saturating_add(1);
            return;
        }
        let name = format!("guestwire.{name}");
        let event = proto::span::Event { name, attributes, ..Default::default() };
        self.event_bytes += event.encoded_len();
        self.proto.events.push(event);
        self.event_times.push(time);
    }

    /// The size of the events and the text that it has gathered.
    pub fn gathered_bytes(&self) -> usize {
        let texts = [&self.prompt, &self.reasoning, &self.reply];
        let events = self.event_bytes + self.event_times.len() * EVENT_OVERHEAD;
        events + texts.iter().map(|content| content.text.len()).sum::<usize>()
    }

    /// Drops the gathered events and text. The events are counted as dropped, and each text becomes
    /// an ellipsis.
    pub fn shed(&mut self) {
        let events = std::mem::take(&mut self.proto.events).len() as u32;
        self.proto.dropped_events_count = self.proto.dropped_events_count.saturating_add(events);
        self.event_times = Vec::new();
        self.event_bytes = 0;
        for content in [&mut self.prompt, &mut self.reasoning, &mut self.reply] {
            if !content.text.is_empty() {
                *content = Content { text: "…".into(), is_cut: true };
            }
        }
    }

    /// Turns the gathered usage and text into attributes.
    pub fn seal(&mut self) {
        let Usage { output, cache_read, cache_write, cost, .. } = self.usage;
        let cost = cost.filter(|cost| cost.is_finite());
        let counts = [
            integer("gen_ai.usage.input_tokens", all_input(&self.usage)),
            integer("gen_ai.usage.output_tokens", output),
            integer("gen_ai.usage.cache_read.input_tokens", cache_read),
            integer("gen_ai.usage.cache_creation.input_tokens", cache_write),
            cost.map(|cost| attribute("guestwire.usage.cost", Value::DoubleValue(cost))),
        ];
        self.proto.attributes.extend(counts.into_iter().flatten());

        if let Some(part) = self.prompt.take_part("text") {
            let messages = json!([{"role": "user", "parts": [part]}]);
            self.set("gen_ai.input.messages", &messages.to_string());
        }
        let parts = [self.reasoning.take_part("reasoning"), self.reply.take_part("text")];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if !parts.is_empty() {
            // The conventions require a reason, also where the stream has none.
            let by_status = if self.proto.status.is_some() { "error" } else { "stop" };
            let reason = self.finish_reason.as_deref().unwrap_or(by_status);
            let messages = json!([{"role": "assistant", "parts": parts, "finish_reason": reason}]);
            self.set("gen_ai.output.messages", &messages.to_string());
        }
        if !self.is_model_call() {
            self.proto.set_kind(SpanKind::Internal);
        } else if let Some(reason) = self.finish_reason.take() {
            let values = vec![AnyValue { value: Some(Value::StringValue(reason)) }];
            let reasons = Value::ArrayValue(ArrayValue { values });
            self.proto.attributes.push(attribute("gen_ai.response.finish_reasons", reasons));
        }
        self.proto.status.get_or_insert_default();
    }
}

/// The guest's text, up to the limit. An ellipsis marks a cut.
#[derive(Debug, Default)]
pub struct Content {
    text: String,
    is_cut: bool,
}

impl Content {
    pub fn cut(text: &str) -> String {
        let mut content = Self::default();
        content.push(text);
        content.text
    }

    pub fn push(&mut self, text: &str) {
        if !self.is_cut {
            let kept = text.floor_char_boundary(MAX_CONTENT - self.text.len());
            self.is_cut = kept < text.len();
            self.text.extend([&text[..kept], if self.is_cut { "…" } else { "" }]);
        }
    }

    pub fn push_paragraph(&mut self, text: &str) {
        self.push(if self.text.is_empty() { "" } else { "\n\n" });
        self.push(text);
    }

    fn take_part(&mut self, kind: &str) -> Option<serde_json::Value> {
        let text = std::mem::take(self).text;
        (!text.is_empty()).then(|| json!({"type": kind, "content": text}))
    }
}

fn attribute(key: &str, value: Value) -> KeyValue {
    KeyValue { key: key.into(), value: Some(AnyValue { value: Some(value) }), ..Default::default() }
}

pub fn string(key: &str, text: &str) -> KeyValue {
    attribute(key, Value::StringValue(text.into()))
}

pub fn integer(key: &str, number: Option<u64>) -> Option<KeyValue> {
    Some(attribute(key, Value::IntValue(number?.try_into().unwrap_or(i64::MAX))))
}
