//! The events of an open run, in an order that a client accepts.

use std::collections::BTreeMap;

use guestwire_protocol::Json;
use serde_json::json;

use super::event::{self, Events, Member, object, string, words};
use super::fit::{ROOM, fit, fit_json};
use super::names::{Names, Prompts};
use super::usage::UsageByModel;
use crate::export::common::{Answered, OpenCalls};
use crate::model::{
    Activity, ActivityKind, Named, Outcome, RunResult, Status, StepId, StepKind, StepStatus, clip,
};

#[derive(Debug, Default)]
pub struct AgUiRun {
    thread: String,
    id: String,
    steps: BTreeMap<StepId, Step>,
    /// The sub-agent that the current text or call belongs to.
    speaker: Option<String>,
    /// The activities' number for the current message.
    message: u64,
    text: Option<String>,
    reasoning: Option<String>,
    /// The text message that the next tool calls belong to.
    caller: Option<String>,
    calls: OpenCalls<String>,
    /// The tokens that no `RUN_FINISHED` or `RUN_ERROR` has reported yet.
    spent: UsageByModel,
    was_cut: bool,
}

#[derive(Debug)]
struct Step {
    name: String,
    kind: StepKind,
    /// The `subagentRunId` of the sub-agent that this step is, or is inside.
    agent: Option<String>,
}

impl AgUiRun {
    pub fn start(thread: String, names: &mut Names, events: &mut Events) -> Self {
        let mut run = Self { thread, ..Self::default() };
        run.announce(names, events);
        run
    }

    /// Starts a run. If `activity` is a run's start, the guest's id in it names the thread.
    pub fn start_with(activity: &Activity, names: &mut Names, events: &mut Events) -> Self {
        let guest_id = match &activity.kind {
            ActivityKind::RunStart { id, .. } => id.as_deref(),
            _ => None,
        };
        Self::start(names.thread(guest_id), names, events)
    }

    /// Opens the run under a new id: at its start, and again if it goes on after a [`cut`](Self::cut).
    pub fn announce(&mut self, names: &mut Names, events: &mut Events) {
        self.id = names.run();
        let version = ("protocolVersion", string("1.0"));
        events.add("RUN_STARTED", self.identity().into_iter().chain([version]));
    }

    /// The size of the parts that the guest can make large. Steps are not counted, since few are
    /// open at once.
    pub fn bytes(&self) -> usize {
        self.thread.len() + self.calls.bytes() + self.spent.bytes()
    }

    fn identity(&self) -> [Member; 2] {
        [("threadId", string(&self.thread)), ("runId", string(&self.id))]
    }

    pub fn push(&mut self, activity: &Activity, names: &mut Names, events: &mut Events) {
        match &activity.kind {
            ActivityKind::RunEnd(outcome) => self.end(outcome, events),
            ActivityKind::StepStart { id, kind, name, call } => {
                let mut agent = self.agent_of(activity.step).map(String::from);
                self.end_speech(events);
                self.caller = None;
                if *kind == StepKind::Agent {
                    agent = Some(self.start_agent(name, agent, call.as_deref(), names, events));
                }
                self.start_step(*id, Step { name: clip(name), kind: *kind, agent }, events);
            }
            ActivityKind::StepEnd { id, status, .. } => self.end_step(*id, status, events),
            ActivityKind::Prompt { text, .. } => {
                events.aside(&activity.kind);
                if names.prompts == Prompts::AreMessages {
                    self.select_speaker(activity.step, events);
                    self.prompt(text, names, events);
                }
            }
            ActivityKind::Text { message, text } => {
                self.select_speaker(activity.step, events);
                self.move_to(*message, events);
                self.emit_text(text, names, events);
            }
            ActivityKind::Reasoning { message, text } => {
                self.select_speaker(activity.step, events);
                self.move_to(*message, events);
                self.think(text, names, events);
            }
            ActivityKind::ToolStart { id, name, args, .. } => {
                self.select_speaker(activity.step, events);
                let call = self.announce_call(id, name, args.as_ref(), names, events);
                let bytes = call.len();
                self.calls.begin(id, call, bytes);
                while self.calls.shed().is_some() {}
            }
            ActivityKind::ToolProgress { id, output } => {
                let call = event::name(self.calls.get(id).unwrap_or(id));
                events.custom("tool_progress", [("toolCallId", call), ("output", words(output))]);
            }
            ActivityKind::ToolEnd { id, name, output, is_error, .. } => {
                self.select_speaker(activity.step, events);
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
                let members = [
                    ("messageId", string(&names.fresh("result"))),
                    ("toolCallId", string(&call)),
                    ("role", string("tool")),
                    ("metadata", is_error.then(|| json!({"isError": true}).into())),
                    self.attribution(),
                ];
                let content = ("content", output.as_deref().unwrap_or_default());
                events.add_with_text("TOOL_CALL_RESULT", members, content);
            }
            ActivityKind::Usage { usage, provider, model, .. } if activity.run.is_some() => {
                self.spent.add(*usage, provider.as_deref(), model.as_deref());
            }
            other => events.aside(other),
        }
    }

    /// Closes the run ahead of its end. It keeps its open calls, whose results can still come.
    pub fn cut(&mut self, reason: &str, events: &mut Events) {
        self.close_all(events);
        fail(Status::Incomplete, reason, &std::mem::take(&mut self.spent), events);
        self.was_cut = true;
    }

    /// Closes the run with no verdict, as waiting for the answer to a question.
    pub fn interrupt(mut self, question: &str, prompt: &str, events: &mut Events) {
        self.close_all(events);
        let interrupt =
            json!({"id": clip(question), "message": fit(prompt, ROOM), "reason": "input_required"});
        let interrupts = ("interrupts", Some(json!([interrupt]).into()));
        let ending = object([("type", string("interrupt")), interrupts]);
        events.add("RUN_FINISHED", self.identity().into_iter().chain([("outcome", Some(ending))]));
    }

    fn end(&mut self, outcome: &Outcome, events: &mut Events) {
        self.close_all(events);
        // After a cut, the outcome's total includes tokens that were already reported, so it is not
        // used.
        if !self.was_cut {
            self.spent.fit_to(outcome.usage);
        }
        let usage = &self.spent;
        let (ending, result) = match outcome.status {
            Status::Succeeded => ("success", outcome.result.as_ref().and_then(result_json)),
            Status::Cancelled => ("cancelled", None),
            status => return fail(status, &outcome.reason, usage, events),
        };
        let ending = ("outcome", Some(object([("type", string(ending))])));
        let members = [("result", result), ending, ("usage", usage.to_json())];
        events.add("RUN_FINISHED", self.identity().into_iter().chain(members));
    }

    fn close_all(&mut self, events: &mut Events) {
        self.end_speech(events);
        self.caller = None;
        while let Some(&id) = self.steps.keys().next_back() {
            self.end_step(id, &StepStatus::Unfinished, events);
        }
    }

    fn agent_of(&self, step: Option<StepId>) -> Option<&str> {
        self.steps.get(&step?)?.agent.as_deref()
    }

    /// A message and its calls have one owner, so another agent's words begin a new one.
    fn select_speaker(&mut self, step: Option<StepId>, events: &mut Events) {
        if self.agent_of(step) != self.speaker.as_deref() {
            self.end_speech(events);
            self.caller = None;
            self.speaker = self.agent_of(step).map(String::from);
        }
    }

    fn attribution(&self) -> Member {
        ("subagentRunId", self.speaker.as_deref().and_then(string))
    }

    /// The members of every event of a message.
    fn of_message(&self, id: &str) -> [Member; 2] {
        [("messageId", string(id)), self.attribution()]
    }

    /// Gives the sub-agent's id.
    fn start_agent(
        &self,
        name: &str,
        parent: Option<String>,
        call: Option<&str>,
        names: &mut Names,
        events: &mut Events,
    ) -> String {
        let id = names.fresh("subagent");
        let members = [
            ("subagentRunId", string(&id)),
            ("name", event::name(if name.is_empty() { "sub-agent" } else { name })),
            ("parentSubagentRunId", parent.as_deref().and_then(string)),
            ("parentToolCallId", call.and_then(|call| string(self.calls.get(call)?))),
        ];
        events.add("SUBAGENT_STARTED", members);
        id
    }

    fn start_step(&mut self, id: StepId, mut step: Step, events: &mut Events) {
        // The name is all that pairs a step's start with its end.
        while self.steps.values().any(|open| open.name == step.name) {
            step.name = format!("{} #{}", step.name, id.get());
        }
        events.add("STEP_STARTED", [("stepName", string(&step.name))]);
        self.steps.insert(id, step);
    }

    fn end_step(&mut self, id: StepId, status: &StepStatus, events: &mut Events) {
        self.end_speech(events);
        let Some(Step { name, kind, agent }) = self.steps.remove(&id) else { return };
        let (metadata, failure) = match status {
            StepStatus::Succeeded => (None, None),
            StepStatus::Failed(error) => (
                Some(json!({"error": clip(error), "status": "failed"})),
                Some(("failed", &**error)),
            ),
            StepStatus::Unfinished => {
                (Some(json!({"status": "unfinished"})), Some(("unfinished", "it did not finish")))
            }
        };
        events.add(
            "STEP_FINISHED",
            [("stepName", string(&name)), ("metadata", metadata.map(Json::from))],
        );
        let Some(agent) = agent.filter(|_| kind == StepKind::Agent) else { return };
        let agent = ("subagentRunId", string(&agent));
        match failure {
            None => events.add("SUBAGENT_FINISHED", [agent]),
            Some((code, message)) => {
                events.add(
                    "SUBAGENT_ERROR",
                    [agent, ("message", words(message)), ("code", string(code))],
                );
            }
        }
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
        let of_call = [("toolCallId", string(&id)), self.attribution()];
        let members = [("toolCallName", event::name(name)), caller];
        events.add("TOOL_CALL_START", of_call.clone().into_iter().chain(members));
        // A front end parses the arguments, and empty text is not JSON.
        let args = args.map_or_else(|| "{}".into(), Json::to_string);
        events.add_deltas("TOOL_CALL_ARGS", &of_call, &args);
        events.add("TOOL_CALL_END", of_call);
        id
    }

    fn move_to(&mut self, message: u64, events: &mut Events) {
        if std::mem::replace(&mut self.message, message) != message {
            self.end_speech(events);
            self.caller = None;
        }
    }

    fn prompt(&mut self, text: &str, names: &mut Names, events: &mut Events) {
        self.end_speech(events);
        self.caller = None;
        let message = self.of_message(&names.fresh("prompt"));
        events.add("TEXT_MESSAGE_START", with_role(&message, "user"));
        events.add_deltas("TEXT_MESSAGE_CONTENT", &message, text);
        events.add("TEXT_MESSAGE_END", message);
    }

    fn emit_text(&mut self, text: &str, names: &mut Names, events: &mut Events) {
        self.end_reasoning(events);
        let id = self.text.take().unwrap_or_else(|| {
            let id = names.fresh("message");
            events.add("TEXT_MESSAGE_START", with_role(&self.of_message(&id), "assistant"));
            self.caller.insert(id).clone()
        });
        events.add_deltas("TEXT_MESSAGE_CONTENT", &self.of_message(&id), text);
        self.text = Some(id);
    }

    /// Open text stays open, so that a reply is one message however text and reasoning alternate.
    fn think(&mut self, text: &str, names: &mut Names, events: &mut Events) {
        let id = self.reasoning.take().unwrap_or_else(|| {
            let id = names.fresh("reasoning");
            events.add("REASONING_START", self.of_message(&id));
            events.add("REASONING_MESSAGE_START", with_role(&self.of_message(&id), "reasoning"));
            id
        });
        events.add_deltas("REASONING_MESSAGE_CONTENT", &self.of_message(&id), text);
        self.reasoning = Some(id);
    }

    fn end_reasoning(&mut self, events: &mut Events) {
        if let Some(id) = self.reasoning.take() {
            events.add("REASONING_MESSAGE_END", self.of_message(&id));
            events.add("REASONING_END", self.of_message(&id));
        }
    }

    fn end_speech(&mut self, events: &mut Events) {
        self.end_reasoning(events);
        if let Some(id) = self.text.take() {
            events.add("TEXT_MESSAGE_END", self.of_message(&id));
        }
    }
}

fn with_role(message: &[Member], role: &str) -> Vec<Member> {
    [message, &[("role", string(role))]].concat()
}

fn fail(status: Status, reason: &str, usage: &UsageByModel, events: &mut Events) {
    let (message, code) = (("message", words(reason)), ("code", string(status.name())));
    events.add("RUN_ERROR", [message, code, ("usage", usage.to_json())]);
}

fn result_json(result: &RunResult) -> Option<Json> {
    let json = match result {
        // serde would limit its depth.
        RunResult::Value(json) => fit_json(json, ROOM),
        other => fit_json(&Json::new(other).ok()?, ROOM),
    };
    (!json.is_null()).then_some(json)
}
