//! How events are spelled and framed.

use std::fmt::Write;
use std::time::SystemTime;

use guestwire_protocol::{Json, Text, UnixMillis};
use serde_json::{Value, json};

use crate::export::common::all_input;
use crate::model::Named;
use crate::{ActivityKind, Usage};

/// The schemas refuse a larger integer.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The official client refuses a frame of over 10 Mi characters, and escaping makes up to 6 of a byte.
const MAX_DELTA: usize = 1 << 20;

/// A key and its value. The schemas refuse `null`, so a member without a value is left out.
pub type Member = (&'static str, Option<Json>);

/// The frames that one activity gives.
#[derive(Debug)]
pub struct Events {
    frames: String,
    timestamp: Option<u64>,
}

impl Events {
    pub fn at(time: Option<SystemTime>) -> Self {
        Self { frames: String::new(), timestamp: time.map(|it| UnixMillis::from(it).get()) }
    }

    pub fn into_frames(self) -> String {
        self.frames
    }

    pub fn append(&mut self, frames: &str) {
        self.frames.push_str(frames);
    }

    pub fn add(&mut self, tag: &str, members: impl IntoIterator<Item = Member>) {
        let head = [("type", string(tag)), ("timestamp", integer(self.timestamp))];
        _ = write!(self.frames, "data: {}\n\n", object(head.into_iter().chain(members)).as_str());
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
                    // As text, since a depth that a client's parser refuses would end its stream.
                    ("payload", payload.as_ref().and_then(|it| string(it.as_str()))),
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
                    ("delayMs", integer(delay.and_then(|it| it.as_millis().try_into().ok()))),
                    ("error", optional(error)),
                ],
            ),
            ActivityKind::InputRequest { id, prompt, options, .. } => self.custom(
                "input_request",
                [
                    ("id", optional(id)),
                    ("prompt", string(prompt)),
                    ("options", Some(json!(options).into())),
                ],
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

fn integer(number: Option<u64>) -> Option<Json> {
    number.map(|it| Value::from(it.min(MAX_SAFE_INTEGER)).into())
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
