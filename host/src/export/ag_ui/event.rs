//! How events are spelled.

use std::time::{Duration, SystemTime};

use guestwire_protocol::{Json, Text, UnixMillis};
use serde_json::{Value, json};

use crate::export::common::all_input;
use crate::model::{ActivityKind, Named, Usage};

/// The schemas refuse a larger integer.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The official client refuses a frame of over 10 Mi characters, and escaping makes up to 6 of a byte.
const MAX_DELTA: usize = 1 << 20;

/// A key and its value. The schemas refuse `null`, so a member without a value is left out.
pub type Member = (&'static str, Option<Json>);

/// Events in order, each as JSON.
#[derive(Debug, Default)]
pub struct Events {
    json: Vec<String>,
    bytes: usize,
    /// For those that are added next.
    timestamp: Option<u64>,
}

impl Events {
    pub fn at(time: Option<SystemTime>) -> Self {
        let mut events = Self::default();
        events.set_time(time);
        events
    }

    pub fn set_time(&mut self, time: Option<SystemTime>) {
        self.timestamp = time.map(|time| UnixMillis::from(time).get());
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn into_json(self) -> impl Iterator<Item = String> {
        self.json.into_iter()
    }

    pub fn append(&mut self, later: Self) {
        self.bytes += later.bytes;
        self.json.extend(later.json);
    }

    pub fn add(&mut self, tag: &str, members: impl IntoIterator<Item = Member>) {
        let head = [("type", string(tag)), ("timestamp", integer(self.timestamp))];
        let json = object(head.into_iter().chain(members)).as_str().to_owned();
        self.bytes += json.len() + size_of::<String>();
        self.json.push(json);
    }

    pub fn add_deltas(&mut self, tag: &str, (key, id): (&'static str, &str), mut text: &str) {
        while !text.is_empty() {
            let (delta, rest) = text.split_at(text.floor_char_boundary(MAX_DELTA));
            self.add(tag, [(key, string(id)), ("delta", string(delta))]);
            text = rest;
        }
    }

    pub fn custom(&mut self, name: &str, value: impl IntoIterator<Item = Member>) {
        let name = string(&format!("guestwire.{name}"));
        self.add("CUSTOM", [("name", name), ("value", Some(object(value)))]);
    }

    /// An activity that opens and closes nothing.
    pub fn aside(&mut self, kind: &ActivityKind) {
        let optional = |text: &Option<String>| text.as_deref().and_then(string);
        match kind {
            ActivityKind::Prompt { text, .. } => self.custom("prompt", [("text", string(text))]),
            ActivityKind::Log { level, message, payload } => self.custom(
                "log",
                [
                    ("level", string(level.name())),
                    ("message", string(message)),
                    ("payload", payload.as_ref().and_then(json_text)),
                ],
            ),
            ActivityKind::Output { pipe, text } => {
                self.custom("output", [("pipe", string(pipe.name())), ("text", string(text))]);
            }
            ActivityKind::Retry { attempt, max_attempts, delay, error } => self.custom(
                "retry",
                [
                    ("attempt", integer(*attempt)),
                    ("maxAttempts", integer(*max_attempts)),
                    ("delayMs", millis(*delay)),
                    ("error", optional(error)),
                ],
            ),
            ActivityKind::InputRequest { id, prompt, options, method, timeout } => self.custom(
                "input_request",
                [
                    ("id", optional(id)),
                    ("prompt", string(prompt)),
                    ("options", Some(json!(options).into())),
                    ("method", optional(method)),
                    ("timeoutMs", millis(*timeout)),
                ],
            ),
            ActivityKind::InputAnswer { id, answer } => {
                self.custom("input_answer", [("id", string(id)), ("answer", answer.clone())]);
            }
            ActivityKind::UnknownRecord { marker, tag, value } => self.custom(
                "unknown_record",
                [("marker", optional(marker)), ("tag", optional(tag)), ("value", json_text(value))],
            ),
            ActivityKind::Warning { message } => {
                self.custom("warning", [("message", string(message))]);
            }
            ActivityKind::Error { message } => self.custom("error", [("message", string(message))]),
            _ => {}
        }
    }
}

pub fn string(text: &str) -> Option<Json> {
    Some(Text::from(text).into())
}

/// As text, since a depth that a client's parser refuses would end its stream.
fn json_text(json: &Json) -> Option<Json> {
    string(json.as_str())
}

fn millis(duration: Option<Duration>) -> Option<Json> {
    integer(duration?.as_millis().try_into().ok())
}

fn integer(number: Option<u64>) -> Option<Json> {
    number.map(|number| Value::from(number.min(MAX_SAFE_INTEGER)).into())
}

pub fn object(members: impl IntoIterator<Item = Member>) -> Json {
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

/// A run's tokens, as a list of one `TokenUsage`.
pub fn usage(usage: &Usage) -> Option<Json> {
    let input = all_input(usage);
    input.or(usage.output)?;
    let entry = object([
        ("inputTokens", integer(input)),
        ("outputTokens", integer(usage.output)),
        ("totalTokens", integer(input.zip(usage.output).map(|(a, b)| a.saturating_add(b)))),
        ("cachedInputTokens", integer(usage.cache_read)),
        ("cacheWriteInputTokens", integer(usage.cache_write)),
    ]);
    Json::new(&[entry]).ok()
}
