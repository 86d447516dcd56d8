//! AgentEvents, from the logger or the devtools. They have no ids, so starts and ends pair by nesting.

use guestwire_codecs::Fault;
use guestwire_protocol::agentskit::devtools::{AgentEvent, ProgressStatus};
use guestwire_protocol::agentskit::{self, DevtoolsFrame, LogEvent};
use guestwire_protocol::{AnyRecord, Json, Record, Text, Timestamp, UnixMillis};

use super::by_exit;
use crate::outcome::clip;
use crate::track::dialects::{Circumstances, Dialect, Verdict};
use crate::track::run::{MAX_OPEN_STEPS, Run, words};
use crate::{Level, Status, StepKind, StepStatus, Usage};

#[derive(Debug, Default)]
pub(in crate::track::dialects) struct Events {
    open: Vec<Open>,
    calls: u64,
    /// The error that the last event reported. An end that follows it at once has failed.
    just_threw: Option<String>,
    setback: Option<Verdict>,
    lost: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Open {
    ModelCall,
    /// With the call's number.
    Tool(u64),
    Delegate,
}

impl Events {
    fn read_logged(&mut self, event: &LogEvent, threw: Option<String>, run: &mut Run) {
        match event {
            LogEvent::AgentStep(it) => self.start_turn(it.step, run),
            LogEvent::LlmStart(it) => self.start_model_call(it.model.as_ref(), run),
            LogEvent::LlmEnd(it) => self.end_model_call(None, it.usage.as_ref(), threw, run),
            LogEvent::ToolStart(it) => self.start_tool(&it.name, it.args.clone(), run),
            LogEvent::ToolEnd(it) => self.end_tool(&it.name, None, it.duration_ms, threw, run),
            LogEvent::DelegateStart(it) => self.start_delegate(&it.name, run),
            LogEvent::DelegateEnd(_) => self.end_delegate(StepStatus::Succeeded, run),
            LogEvent::RunAborted(_) => self.abort(run),
            LogEvent::Error(it) => {
                self.throw(words(it.error.as_ref(), "something threw"), false, run)
            }
            _ => {}
        }
    }

    fn read_sent(&mut self, event: &AgentEvent, threw: Option<String>, run: &mut Run) {
        match event {
            AgentEvent::AgentStep(it) => self.start_turn(it.step, run),
            AgentEvent::LlmStart(it) => self.start_model_call(it.model.as_ref(), run),
            AgentEvent::LlmEnd(it) => {
                self.end_model_call(it.content.as_deref(), it.usage.as_ref(), threw, run)
            }
            AgentEvent::ToolStart(it) => self.start_tool(&it.name, it.args.clone(), run),
            AgentEvent::ToolEnd(it) => {
                self.end_tool(&it.name, it.result.as_deref(), it.duration_ms, threw, run)
            }
            AgentEvent::DelegateStart(it) => self.start_delegate(&it.name, run),
            AgentEvent::DelegateEnd(_) => self.end_delegate(StepStatus::Succeeded, run),
            AgentEvent::RunAborted(_) => self.abort(run),
            AgentEvent::Error(it) => {
                let parts = it
                    .error
                    .iter()
                    .flat_map(|error| [&error.name, &error.code])
                    .flatten()
                    .map(Text::as_str)
                    .collect::<Vec<_>>();
                let message =
                    if parts.is_empty() { "something threw".into() } else { parts.join(": ") };
                self.throw(&message, parts.contains(&"ToolError"), run);
            }
            AgentEvent::Progress(it) => {
                let parts = [
                    it.label.as_deref(),
                    it.status.as_ref().map(ProgressStatus::as_str),
                    it.detail.as_deref(),
                ];
                let level = if it.status == Some(ProgressStatus::Error) {
                    Level::Error
                } else {
                    Level::Info
                };
                run.log(level, parts.into_iter().flatten().collect::<Vec<_>>().join(": "));
            }
            _ => {}
        }
    }

    /// How many delegations are open. It keeps apart the steps of parent and child.
    fn depth(&self) -> usize {
        self.open.iter().filter(|open| **open == Open::Delegate).count()
    }

    fn push(&mut self, open: Open) {
        if self.open.len() == MAX_OPEN_STEPS {
            self.open.remove(0);
        }
        self.open.push(open);
    }

    fn start_turn(&mut self, step: Option<u64>, run: &mut Run) {
        run.end_step(StepKind::Turn, self.depth(), StepStatus::Succeeded);
        run.start_step(
            StepKind::Turn,
            self.depth(),
            &step.map_or("step".into(), |step| format!("step {step}")),
        );
    }

    fn start_model_call(&mut self, model: Option<&Text>, run: &mut Run) {
        // After a stream error, the chat controller sends no end.
        self.open.pop_if(|open| *open == Open::ModelCall);
        self.push(Open::ModelCall);
        run.start_step(StepKind::ModelCall, self.depth(), words(model, "model"));
    }

    fn end_model_call(
        &mut self,
        text: Option<&str>,
        usage: Option<&agentskit::Usage>,
        threw: Option<String>,
        run: &mut Run,
    ) {
        self.open.pop_if(|open| *open == Open::ModelCall);
        run.say(text.unwrap_or_default());
        if let Some(usage) = usage {
            let count = |tokens: Option<f64>| tokens.map(|tokens| tokens.round() as u64);
            run.spend(
                Usage {
                    input: count(usage.prompt_tokens),
                    output: count(usage.completion_tokens),
                    ..Usage::default()
                },
                None,
                None,
            );
        }
        run.end_step(
            StepKind::ModelCall,
            self.depth(),
            threw.map_or(StepStatus::Succeeded, StepStatus::Failed),
        );
    }

    fn start_tool(&mut self, name: &str, args: Option<Json>, run: &mut Run) {
        self.calls += 1;
        self.push(Open::Tool(self.calls));
        run.start_tool(&format!("call-{}", self.calls), Some(name), args, None);
    }

    fn end_tool(
        &mut self,
        name: &str,
        output: Option<&str>,
        millis: Option<u64>,
        threw: Option<String>,
        run: &mut Run,
    ) {
        let mut call = 0;
        if let Some(at) = self.open.iter().rposition(|open| matches!(open, Open::Tool(_))) {
            // A child that failed has no end of its own.
            while self.open[at..].contains(&Open::Delegate) {
                self.end_delegate(
                    threw.clone().map_or(StepStatus::Unfinished, StepStatus::Failed),
                    run,
                );
            }
            if let Some(Open::Tool(number)) = self.open.drain(at..).next() {
                call = number;
            }
        }
        let is_error = threw.is_some();
        run.end_tool(
            &format!("call-{call}"),
            Some(name),
            output.map(Into::into).or(threw),
            is_error,
            millis,
        );
    }

    fn start_delegate(&mut self, name: &str, run: &mut Run) {
        self.push(Open::Delegate);
        run.start_step(StepKind::Agent, self.depth(), name);
    }

    fn end_delegate(&mut self, status: StepStatus, run: &mut Run) {
        if let Some(at) = self.open.iter().rposition(|open| *open == Open::Delegate) {
            run.end_step(StepKind::Turn, self.depth(), status.clone());
            run.end_step(StepKind::Agent, self.depth(), status);
            self.open.truncate(at);
        }
    }

    fn abort(&mut self, run: &mut Run) {
        self.setback = Some(run.verdict(Status::Cancelled, "the run was aborted"));
    }

    fn throw(&mut self, message: &str, is_tool_error: bool, run: &mut Run) {
        run.error(message);
        // A child's failure is only a failed tool call to its parent.
        if self.open.last() == Some(&Open::ModelCall) && self.depth() == 0 && !is_tool_error {
            self.setback = Some(run.verdict(Status::Failed, message));
        }
        self.just_threw = Some(clip(message));
    }
}

impl Dialect for Events {
    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        match record {
            AnyRecord::AgentskitEvents(event) if event.is_typed() => {
                run.set_time(event.timestamp().as_ref().and_then(Timestamp::instant));
                run.begin();
                let threw = self.just_threw.take();
                self.read_logged(event, threw, run);
            }
            AnyRecord::AgentskitSse(DevtoolsFrame::AgentEvent(frame))
                if frame.event.tag() != "" =>
            {
                run.set_time(frame.at.and_then(UnixMillis::instant));
                run.begin();
                let threw = self.just_threw.take();
                self.read_sent(&frame.event, threw, run);
            }
            _ => {}
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        let in_model_call = self.open.last() == Some(&Open::ModelCall);
        if fault.tag() == Some("run-aborted")
            || (in_model_call && matches!(fault.tag(), None | Some("error" | "agent-event")))
        {
            self.lost = Some(run.unreadable("an event that may have ended the run"));
        }
    }

    fn conclude(&mut self, circumstances: &Circumstances, run: &mut Run) -> Verdict {
        let Self { setback, lost, .. } = std::mem::take(self);
        let verdict = setback.or(lost).unwrap_or_else(|| by_exit(circumstances, run));
        if verdict.is_success() {
            run.end_step(StepKind::Turn, 0_usize, StepStatus::Succeeded);
        }
        run.tools();
        verdict
    }
}
