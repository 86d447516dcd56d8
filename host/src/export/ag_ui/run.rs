//! The events of an open run, in an order that a client accepts.

use std::collections::{BTreeMap, HashSet};

use guestwire_protocol::Json;
use serde_json::json;

use super::event::{self, Events, object, string};
use crate::export::common::{Answered, Ids, OpenCalls, digest};
use crate::model::{Named, clip};
use crate::{Activity, ActivityKind, Outcome, RunResult, Status, StepId, StepStatus};

/// Past this many tool calls in a stream, every id gets a suffix.
const MAX_CALL_IDS: usize = 65_536;

/// The ids of a stream. A client merges messages or calls that share one, even across runs.
#[derive(Debug, Default)]
pub struct Names {
    pub ids: Ids,
    pub given_thread: Option<String>,
    pub guest_thread: Option<String>,
    own_thread: Option<String>,
    used_calls: HashSet<u128>,
}

impl Names {
    fn fresh(&mut self, prefix: &str) -> String {
        format!("{prefix}-{:016x}", self.ids.fresh() as u64)
    }

    fn thread(&mut self) -> String {
        let own = self.fresh("thread");
        let known = self.given_thread.clone().or(self.guest_thread.take());
        known.unwrap_or_else(|| self.own_thread.get_or_insert(own).clone())
    }

    /// The guest's own id, unless it may have been used before.
    fn call(&mut self, id: &str) -> String {
        let id = clip(id);
        let is_new = !id.is_empty()
            && self.used_calls.len() < MAX_CALL_IDS
            && self.used_calls.insert(digest(id.as_bytes()));
        if is_new { id } else { self.fresh(&id) }
    }
}

#[derive(Debug, Default)]
pub struct Run {
    thread: String,
    id: String,
    steps: BTreeMap<StepId, String>,
    /// The tracker's number for the message that is being spoken.
    message: u64,
    text: Option<String>,
    reasoning: Option<String>,
    /// The text message that the next tool calls belong to.
    caller: Option<String>,
    calls: OpenCalls<String>,
}

impl Run {
    pub fn start(names: &mut Names, events: &mut Events) -> Self {
        let run = Self { thread: names.thread(), id: names.fresh("run"), ..Self::default() };
        let version = ("protocolVersion", string("1.0"));
        events.add("RUN_STARTED", run.identity().into_iter().chain([version]));
        run
    }

    fn identity(&self) -> [event::Member; 2] {
        [("threadId", string(&self.thread)), ("runId", string(&self.id))]
    }

    pub fn push(&mut self, activity: &Activity, names: &mut Names, events: &mut Events) {
        match &activity.kind {
            ActivityKind::RunEnd(outcome) => self.end(outcome, events),
            ActivityKind::StepStart { id, name, .. } => self.start_step(*id, name, events),
            ActivityKind::StepEnd { id, status, .. } => self.end_step(*id, status, events),
            ActivityKind::Text { message, text } => {
                self.move_to(*message, events);
                self.say(text, names, events);
            }
            ActivityKind::Reasoning { message, text } => {
                self.move_to(*message, events);
                self.think(text, names, events);
            }
            ActivityKind::ToolStart { id, name, args, .. } => {
                let call = self.announce_call(id, name, args.as_ref(), names, events);
                let bytes = call.len();
                self.calls.begin(id, call, bytes);
                while self.calls.shed().is_some() {}
            }
            ActivityKind::ToolProgress { id, output } => {
                let call = string(self.calls.get(id).unwrap_or(id));
                events.custom("tool_progress", [("toolCallId", call), ("output", string(output))]);
            }
            ActivityKind::ToolEnd { id, name, output, is_error, .. } => {
                self.end_speech(events);
                let call = match self.calls.end(id) {
                    Answered::Open(call) => call,
                    Answered::Forgotten => clip(id),
                    Answered::Unseen => {
                        let name = name.as_deref().unwrap_or("tool");
                        self.announce_call(id, name, None, names, events)
                    }
                };
                self.caller = None;
                events.add(
                    "TOOL_CALL_RESULT",
                    [
                        ("messageId", string(&names.fresh("result"))),
                        ("toolCallId", string(&call)),
                        ("content", string(output.as_deref().unwrap_or_default())),
                        ("role", string("tool")),
                        ("metadata", is_error.then(|| json!({"isError": true}).into())),
                    ],
                );
            }
            other => events.aside(other),
        }
    }

    fn end(&mut self, outcome: &Outcome, events: &mut Events) {
        self.end_speech(events);
        while let Some(&id) = self.steps.keys().next_back() {
            self.end_step(id, &StepStatus::Unfinished, events);
        }
        let usage = ("usage", event::usage(&outcome.usage));
        let (ending, result) = match outcome.status {
            Status::Succeeded => ("success", outcome.result.as_ref().and_then(result_json)),
            Status::Cancelled => ("cancelled", None),
            status => {
                let code = ("code", string(status.name()));
                return events
                    .add("RUN_ERROR", [("message", string(&outcome.reason)), code, usage]);
            }
        };
        let ending = ("outcome", Some(object([("type", string(ending))])));
        let members = [("result", result), ending, usage];
        events.add("RUN_FINISHED", self.identity().into_iter().chain(members));
    }

    fn start_step(&mut self, id: StepId, name: &str, events: &mut Events) {
        self.end_speech(events);
        self.caller = None;
        // The name is all that pairs a step's start with its end.
        let mut name = name.to_owned();
        while self.steps.values().any(|open| *open == name) {
            name = format!("{name} #{}", id.get());
        }
        events.add("STEP_STARTED", [("stepName", string(&name))]);
        self.steps.insert(id, name);
    }

    fn end_step(&mut self, id: StepId, status: &StepStatus, events: &mut Events) {
        self.end_speech(events);
        let Some(name) = self.steps.remove(&id) else { return };
        let metadata = match status {
            StepStatus::Succeeded => None,
            StepStatus::Failed(error) => Some(json!({"error": error, "status": "failed"}).into()),
            StepStatus::Unfinished => Some(json!({"status": "unfinished"}).into()),
        };
        events.add("STEP_FINISHED", [("stepName", string(&name)), ("metadata", metadata)]);
    }

    /// `TOOL_CALL_END` ends the arguments, not the work, so it follows at once.
    fn announce_call(
        &mut self,
        id: &str,
        name: &str,
        args: Option<&Json>,
        names: &mut Names,
        events: &mut Events,
    ) -> String {
        self.end_speech(events);
        let id = names.call(id);
        let caller = ("parentMessageId", self.caller.as_deref().and_then(string));
        let members = [("toolCallId", string(&id)), ("toolCallName", string(name)), caller];
        events.add("TOOL_CALL_START", members);
        // A front end parses the arguments, and empty text is not JSON.
        let args = args.map_or_else(|| "{}".into(), Json::to_string);
        events.add_deltas("TOOL_CALL_ARGS", ("toolCallId", &id), &args);
        events.add("TOOL_CALL_END", [("toolCallId", string(&id))]);
        id
    }

    fn move_to(&mut self, message: u64, events: &mut Events) {
        if std::mem::replace(&mut self.message, message) != message {
            self.end_speech(events);
            self.caller = None;
        }
    }

    fn say(&mut self, text: &str, names: &mut Names, events: &mut Events) {
        self.end_reasoning(events);
        let id = self.text.get_or_insert_with(|| {
            let id = names.fresh("message");
            let members = [("messageId", string(&id)), ("role", string("assistant"))];
            events.add("TEXT_MESSAGE_START", members);
            self.caller.insert(id).clone()
        });
        events.add_deltas("TEXT_MESSAGE_CONTENT", ("messageId", id), text);
    }

    /// Open text stays open, so that a reply is one message however the two alternate.
    fn think(&mut self, text: &str, names: &mut Names, events: &mut Events) {
        let id = self.reasoning.get_or_insert_with(|| {
            let id = names.fresh("reasoning");
            events.add("REASONING_START", [("messageId", string(&id))]);
            let members = [("messageId", string(&id)), ("role", string("reasoning"))];
            events.add("REASONING_MESSAGE_START", members);
            id
        });
        events.add_deltas("REASONING_MESSAGE_CONTENT", ("messageId", id), text);
    }

    fn end_reasoning(&mut self, events: &mut Events) {
        if let Some(id) = self.reasoning.take() {
            events.add("REASONING_MESSAGE_END", [("messageId", string(&id))]);
            events.add("REASONING_END", [("messageId", string(&id))]);
        }
    }

    fn end_speech(&mut self, events: &mut Events) {
        self.end_reasoning(events);
        if let Some(id) = self.text.take() {
            events.add("TEXT_MESSAGE_END", [("messageId", string(&id))]);
        }
    }
}

fn result_json(result: &RunResult) -> Option<Json> {
    let json = match result {
        // serde would limit its depth.
        RunResult::Value(json) => json.clone(),
        other => Json::new(other).ok()?,
    };
    (json.as_str() != "null").then_some(json)
}
