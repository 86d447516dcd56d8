//! Writing AG-UI events as JSON.

use std::time::{Duration, SystemTime};

use guestwire_protocol::internal::write_string;
use guestwire_protocol::{Json, Text, UnixMillis};
use serde_json::Value;

use super::fit::{ROOM, fit, fit_json};
use crate::model::{ActivityKind, Named, clip};

/// The schemas refuse a larger integer.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// A delta of this many bytes fits in a frame however it is escaped.
const MAX_DELTA: usize = 1 << 20;

/// A key and its value. The schemas refuse `null`, so a member without a value is left out.
pub type Member = (&'static str, Option<Json>);

/// Events in order, each as JSON.
#[derive(Debug, Default)]
pub struct Events {
    json: Vec<String>,
    bytes: usize,
    /// The timestamp of the events that are added next.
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
        self.push(self.event(tag, members));
    }

    /// An event with one more member, whose text can be large and so is copied only once.
    pub fn add_with_text(
        &mut self,
        tag: &str,
        members: impl IntoIterator<Item = Member>,
        (key, text): (&str, &str),
    ) {
        let mut json = self.event(tag, members);
        json.pop();
        json.reserve(key.len() + text.len() + 8);
        json.extend([",\"", key, "\":"]);
        write_string(text, &mut json);
        self.push(json + "}");
    }

    /// Adds `text` as deltas that each fit in a frame. `members` name the message or call that it
    /// belongs to.
    pub fn add_deltas(&mut self, tag: &str, members: &[Member], mut text: &str) {
        while !text.is_empty() {
            let (delta, rest) = text.split_at(text.floor_char_boundary(MAX_DELTA));
            self.add_with_text(tag, members.to_vec(), ("delta", delta));
            text = rest;
        }
    }

    fn event(&self, tag: &str, members: impl IntoIterator<Item = Member>) -> String {
        let head = [("type", string(tag)), ("timestamp", integer(self.timestamp))];
        object(head.into_iter().chain(members)).as_str().to_owned()
    }

    fn push(&mut self, json: String) {
        self.bytes += json.len() + size_of::<String>();
        self.json.push(json);
    }

    pub fn custom(&mut self, name: &str, value: impl IntoIterator<Item = Member>) {
        let name = string(&format!("guestwire.{name}"));
        self.add("CUSTOM", [("name", name), ("value", Some(object(value)))]);
    }

    /// Adds the `CUSTOM` event for an activity that opens and closes nothing, such as a log line.
    pub fn aside(&mut self, kind: &ActivityKind) {
        let label = |text: &Option<String>| name(text.as_deref()?);
        let half = |text: &str| string(&fit(text, ROOM / 2));
        match kind {
            ActivityKind::Prompt { text, .. } => self.custom("prompt", [("text", words(text))]),
            // A payload is sent as a string, since a depth that a client's parser refuses would end
            // its stream.
            ActivityKind::Log { level, message, payload } => self.custom(
                "log",
                [
                    ("level", string(level.name())),
                    ("message", half(message)),
                    ("payload", payload.as_ref().and_then(|json| half(json.as_str()))),
                ],
            ),
            ActivityKind::Output { pipe, text } => {
                self.custom("output", [("pipe", string(pipe.name())), ("text", words(text))]);
            }
            ActivityKind::Retry { attempt, max_attempts, delay, error } => self.custom(
                "retry",
                [
                    ("attempt", integer(*attempt)),
                    ("maxAttempts", integer(*max_attempts)),
                    ("delayMs", millis(*delay)),
                    ("error", error.as_deref().and_then(words)),
                ],
            ),
            ActivityKind::InputRequest { id, prompt, options, method, timeout, call } => self
                .custom(
                    "input_request",
                    [
                        ("id", label(id)),
                        ("prompt", half(prompt)),
                        ("options", Json::new(options).ok().map(|list| fit_json(&list, ROOM / 2))),
                        ("method", label(method)),
                        ("timeoutMs", millis(*timeout)),
                        ("call", label(call)),
                    ],
                ),
            ActivityKind::InputAnswer { id, answer, call, decision, args } => self.custom(
                "input_answer",
                [
                    ("id", name(id)),
                    ("answer", answer.as_ref().map(|answer| fit_json(answer, ROOM / 2))),
                    ("call", label(call)),
                    ("decision", decision.and_then(|decision| name(decision.name()))),
                    ("args", args.as_ref().map(|args| fit_json(args, ROOM / 2))),
                ],
            ),
            ActivityKind::UnknownRecord { marker, tag, value } => self.custom(
                "unknown_record",
                [("marker", label(marker)), ("tag", label(tag)), ("value", words(value.as_str()))],
            ),
            ActivityKind::Warning { message, .. } => {
                self.custom("warning", [("message", words(message))])
            }
            ActivityKind::Error { message } => self.custom("error", [("message", words(message))]),
            _ => {}
        }
    }
}

pub fn string(text: &str) -> Option<Json> {
    Some(Text::from(text).into())
}

/// A guest's id or name.
pub fn name(text: &str) -> Option<Json> {
    string(&clip(text))
}

/// The one large text of a frame, cut to fit.
pub fn words(text: &str) -> Option<Json> {
    string(&fit(text, ROOM))
}

fn millis(duration: Option<Duration>) -> Option<Json> {
    integer(duration?.as_millis().try_into().ok())
}

pub fn integer(number: Option<u64>) -> Option<Json> {
    number.map(|number| Value::from(number.min(MAX_SAFE_INTEGER)).into())
}

pub fn object(members: impl IntoIterator<Item = Member>) -> Json {
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
