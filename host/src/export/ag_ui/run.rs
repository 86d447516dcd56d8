//! The events of an open run, in an order that a client accepts.

use std::collections::BTreeMap;

use guestwire_protocol::Json;
use serde_json::json;

use super::event::{self, Events, Member, object, string};
use super::names::Names;
use crate::export::common::{Answered, OpenCalls};
use crate::model::{
    Activity, ActivityKind, Named, Outcome, RunResult, Status, StepId, StepStatus, Usage, clip,
};

#[derive(Debug, Default)]
pub struct Run {
    thread: String,
    id: String,
    steps: BTreeMap<StepId, String>,
    /// The activities' number for the message that is being spoken.
    message: u64,
    text: Option<String>,
    reasoning: Option<String>,
    /// The text message that the next tool calls belong to.
    caller: Option<String>,
    calls: OpenCalls<String>,
    /// The tokens that no ending has reported.
    spent: Usage,
    was_cut: bool,
}

impl Run {
    pub fn start(thread: String, names: &mut Names, events: &mut Events) -> Self {
        let mut run = Self { thread, ..Self::default() };
        run.announce(names, events);
        run
    }

    /// Starts it on the thread that `activity` names, if that is its start.
    pub fn start_with(activity: &Activity, names: &mut Names, events: &mut Events) -> Self {
        let guest_id = match &activity.kind {
            ActivityKind::RunStart { id, .. } => id.as_deref(),
            _ => None,
        };
        Self::start(names.thread(guest_id), names, events)
    }

    /// Opens it under a new id: at its start, and again if it goes on after a [`cut`](Self::cut).
    pub fn announce(&mut self, names: &mut Names, events: &mut Events) {
        self.id = names.run();
        let version = ("protocolVersion", string("1.0"));
        events.add("RUN_STARTED", self.identity().into_iter().chain([version]));
    }

    /// What it holds that the guest can make large. Its steps are few.
    pub fn bytes(&self) -> usize {
        self.thread.len() + self.calls.bytes()
    }

    fn identity(&self) -> [Member; 2] {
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
            ActivityKind::Usage { usage, .. } if activity.run.is_some() => self.spent += *usage,
            other => events.aside(other),
        }
    }

    /// Closes it ahead of its end. It keeps its open calls, whose results can still come.
    pub fn cut(&mut self, reason: &str, events: &mut Events) {
        self.close_all(events);
        fail(Status::Incomplete, reason, &std::mem::take(&mut self.spent), events);
        self.was_cut = true;
    }

    /// Closes it with no verdict, as waiting for the answer to a question.
    pub fn interrupt(mut self, question: &str, prompt: &str, events: &mut Events) {
        self.close_all(events);
        let interrupt = json!({"id": question, "message": prompt, "reason": "input_required"});
        let interrupts = ("interrupts", Some(json!([interrupt]).into()));
        let ending = object([("type", string("interrupt")), interrupts]);
        events.add("RUN_FINISHED", self.identity().into_iter().chain([("outcome", Some(ending))]));
    }

    fn end(&mut self, outcome: &Outcome, events: &mut Events) {
        self.close_all(events);
        // The outcome counts the tokens that a cut has reported.
        let usage = if self.was_cut { &self.spent } else { &outcome.usage };
        let (ending, result) = match outcome.status {
            Status::Succeeded => ("success", outcome.result.as_ref().and_then(result_json)),
            Status::Cancelled => ("cancelled", None),
            status => return fail(status, &outcome.reason, usage, events),
        };
        let ending = ("outcome", Some(object([("type", string(ending))])));
        let members = [("result", result), ending, ("usage", event::usage(usage))];
        events.add("RUN_FINISHED", self.identity().into_iter().chain(members));
    }

    fn close_all(&mut self, events: &mut Events) {
        self.end_speech(events);
        self.caller = None;
        while let Some(&id) = self.steps.keys().next_back() {
            self.end_step(id, &StepStatus::Unfinished, events);
        }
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

fn fail(status: Status, reason: &str, usage: &Usage, events: &mut Events) {
    let (message, code) = (("message", string(reason)), ("code", string(status.name())));
    events.add("RUN_ERROR", [message, code, ("usage", event::usage(usage))]);
}

fn result_json(result: &RunResult) -> Option<Json> {
    let json = match result {
        // serde would limit its depth.
        RunResult::Value(json) => json.clone(),
        other => Json::new(other).ok()?,
    };
    (json.as_str() != "null").then_some(json)
}
