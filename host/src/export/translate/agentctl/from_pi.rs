//! Pi to agentctl, as agentctl's Pi adapter translates.

use std::hash::Hasher;
use std::time::{SystemTime, UNIX_EPOCH};

use guestwire_codecs::Item;
use guestwire_protocol::agentctl::ModelSpec;
use guestwire_protocol::{AnyRecord, Json, Text, pi};
use siphasher::sip::SipHasher13;

use super::lines::Lines;
use crate::export::translate::members::{Source, object, string};
use crate::model::{Activity, ActivityKind, Outcome};
use crate::systems::shared::call_ids::CallIds;

/// Turns Pi's stdout into the lines that agentctl's Pi adapter makes of it, with a session for each run.
///
/// It departs from the adapter in three ways. It has no guardrail. The run's [`Outcome`] decides
/// the ending, so a retry that succeeded is no error, and an abort is `cancelled`. And a call whose
/// id an open call has gets a suffix, since a result does not name its tool.
///
/// Give it each item, then the activities that a [`Tracker`](crate::Tracker) makes of that item.
/// `now` becomes the `ts` of the lines.
///
/// ```
/// use std::time::SystemTime;
/// use guestwire_host::{Tracker, codecs::Decoder, export::PiToAgentctl, protocol::Format};
///
/// let stdout = br#"{"type":"message_end","message":{"role":"assistant","content":[],"stopReason":"stop"}}
/// {"type":"agent_end","messages":[],"willRetry":false}"#;
/// let (mut tracker, mut adapter) = (Tracker::new(Format::Pi), PiToAgentctl::new());
/// let (mut lines, now) = (String::new(), SystemTime::now());
/// for item in Decoder::new(Format::Pi).decode_all(stdout) {
///     lines += &adapter.push_item(&item, now);
///     lines.extend(tracker.push(&item).map(|activity| adapter.push_activity(&activity, now)));
/// }
/// lines.extend(tracker.finish(None).0.iter().map(|activity| adapter.push_activity(activity, now)));
/// assert!(lines.ends_with("\"data\":{\"reason\":\"completed\"}}\n"));
/// ```
#[derive(Debug)]
pub struct PiToAgentctl {
    agent_name: Text,
    model: Option<ModelSpec>,
    session: Option<String>,
    sessions: u64,
    /// Of the items that came outside a session, for the ids.
    hasher: SipHasher13,
    /// What the current item gives, if it turns out to begin a run.
    waiting: Option<(&'static str, Json)>,
    /// The latest message that failed: its line, and the adapter's words for it.
    failure: Option<(u64, Text)>,
    calls: CallIds,
}

impl Default for PiToAgentctl {
    fn default() -> Self {
        Self::new()
    }
}

impl PiToAgentctl {
    /// A translator at the start of Pi's output.
    pub fn new() -> Self {
        Self {
            agent_name: "pi".into(),
            model: None,
            session: None,
            sessions: 0,
            hasher: SipHasher13::new(),
            waiting: None,
            failure: None,
            calls: CallIds::default(),
        }
    }

    /// Sets the `agentName` of `session.started`. By default it is `pi`.
    #[must_use]
    pub fn with_agent_name(mut self, name: impl Into<Text>) -> Self {
        self.agent_name = name.into();
        self
    }

    /// Sets the `model` of `session.started`. By default it is left out.
    #[must_use]
    pub fn with_model(mut self, model: ModelSpec) -> Self {
        self.model = Some(model);
        self
    }

    /// Takes the next item of Pi's stdout, and gives the lines to write. There may be none.
    #[must_use]
    pub fn push_item(&mut self, item: &Item<AnyRecord>, now: SystemTime) -> String {
        if self.session.is_none() {
            self.hasher.write(&item.bytes);
        }
        self.waiting = self.translate(item);
        // Every stream has a first run, but a session opened between runs might never be ended.
        let has_place = self.session.is_some() || self.sessions == 0;
        if has_place && self.waiting.is_some() { self.write_waiting(now) } else { String::new() }
    }

    /// Takes the next activity, and gives the lines to write. Only a run's start and end give any.
    #[must_use]
    pub fn push_activity(&mut self, activity: &Activity, now: SystemTime) -> String {
        match &activity.kind {
            ActivityKind::RunStart { .. } => self.write_waiting(now),
            ActivityKind::RunEnd(outcome) => self.end(outcome, now),
            _ => String::new(),
        }
    }

    fn translate(&mut self, item: &Item<AnyRecord>) -> Option<(&'static str, Json)> {
        Some(match Source::tag(item)? {
            "message_end" => {
                let message = Source::read(item).get("message");
                let message = Source(message.iter().flat_map(Json::members).collect());
                self.failure =
                    failure(&message).map(|words| (item.line, words)).or(self.failure.take());
                let role = message.get("role").filter(|role| role.as_str() != "null");
                let role = ("role", role.or_else(|| string("unknown")));
                ("message", object([("text", string(text(&message))), role]))
            }
            "tool_execution_start" => {
                let pi = Source::read(item);
                let id = call_id(&pi, |id, name| self.calls.start(id, name).into());
                ("tool.call", object([pi.copy("toolName"), ("callId", id), pi.copy("args")]))
            }
            "tool_execution_end" => {
                let pi = Source::read(item);
                let id = call_id(&pi, |id, name| self.calls.end(id, name).into());
                (
                    "tool.result",
                    object([("callId", id), pi.copy("isError"), ("content", pi.get("result"))]),
                )
            }
            "before_provider_request" => {
                ("model.request", object([Source::read(item).copy("messageCount")]))
            }
            "after_provider_response" => {
                let pi = Source::read(item);
                (
                    "model.response",
                    object(["tokensIn", "tokensOut", "finishReason"].map(|key| pi.copy(key))),
                )
            }
            // No call outlives its turn.
            "agent_start" | "turn_start" => {
                self.calls = CallIds::default();
                return None;
            }
            _ => return None,
        })
    }

    /// Starts a session unless one is open, and writes what waited for that.
    fn write_waiting(&mut self, now: SystemTime) -> String {
        let mut written = String::new();
        let session = self.session.get_or_insert_with(|| {
            self.sessions += 1;
            self.hasher.write_u64(self.sessions);
            self.hasher.write_u128(now.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos());
            let session = format!("s_{:08x}", self.hasher.finish() as u32);
            written =
                Lines { session: &session, time: now }.start(&self.agent_name, self.model.as_ref());
            session
        });
        if let Some((tag, data)) = self.waiting.take() {
            written += &Lines { session, time: now }.event(tag, data);
        }
        written
    }

    fn end(&mut self, outcome: &Outcome, now: SystemTime) -> String {
        let failure = self.failure.take().filter(|(line, _)| outcome.line == Some(*line));
        let reason = failure.map_or_else(|| (&outcome.reason).into(), |(_, words)| words);
        let session = self.session.take().unwrap_or_default();
        Lines { session: &session, time: now }.end(outcome.status, reason)
    }
}

/// The call's id as Pi spelled it, unless `distinct` makes another of it and the tool's name.
fn call_id(pi: &Source, distinct: impl FnOnce(&str, Option<&str>) -> String) -> Option<Json> {
    let spelled = pi.get("toolCallId")?;
    let Some(id) = spelled.to_text() else { return Some(spelled) };
    let distinct = distinct(&id, Some(&pi.text("toolName")));
    if id == distinct { Some(spelled) } else { string(distinct) }
}

/// The content if it is a string, or else its text blocks joined.
fn text(message: &Source) -> Text {
    let content = message.get("content");
    content.as_ref().and_then(Json::to_text).unwrap_or_else(|| {
        // A tool result is the type that holds blocks and needs nothing else.
        let blocks = pi::ToolResult::from_json(object([("content", content)]).as_str());
        blocks.map(|blocks| blocks.text()).unwrap_or_default()
    })
}

fn failure(message: &Source) -> Option<Text> {
    (message.text("stopReason") == "error").then(|| {
        let mut words = Text::from("Pi message ended with stopReason=error");
        let error = message.text("errorMessage");
        words.push_str(if error.is_empty() { "" } else { ": " });
        words.push(&error);
        words
    })
}
