//! AgentEvents, from the logger or the devtools. They have no ids, so starts and ends pair by nesting.

use guestwire_protocol::agentskit::devtools::{AgentEvent, ProgressStatus};
use guestwire_protocol::agentskit::{self, LogEvent};
use guestwire_protocol::{Json, Record, Text};

use crate::model::{Cause, Level, Measure, Status, StepKind, StepStatus, Usage, clip};
use crate::runs::{Dialect, ExitContext, Input, MAX_OPEN_STEPS, Opening, Run, ToolEnd, Verdict};
use crate::systems::shared::fields::{checked_usage, is_untyped, text_or};

#[derive(Debug, Clone, Default)]
pub struct Events {
    open: Vec<Open>,
    calls: u64,
    /// The error that the last event reported. An end that follows it at once has failed.
    just_threw: Option<String>,
    failure: Option<Verdict>,
    lost: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Open {
    ModelCall,
    /// A tool call, with its number.
    Tool(u64),
    Delegate,
}

impl Events {
    fn read_logged(&mut self, event: &LogEvent, run: &mut Run) {
        run.begin();
        let threw = self.just_threw.take();
        match event {
            LogEvent::AgentStep(data) => self.start_turn(data.step, run),
            LogEvent::LlmStart(data) => self.start_model_call(data.model.as_ref(), run),
            LogEvent::LlmEnd(data) => {
                let usage = checked_usage(data.usage.as_ref(), event, "usage", run);
                self.end_model_call(None, usage, threw, run);
            }
            LogEvent::ToolStart(data) => self.start_tool(&data.name, data.args.clone(), run),
            LogEvent::ToolEnd(data) => {
                self.end_tool(&data.name, None, data.duration_ms, threw, run)
            }
            LogEvent::DelegateStart(data) => self.start_delegate(&data.name, run),
            LogEvent::DelegateEnd(_) => self.end_delegate(StepStatus::Succeeded, run),
            LogEvent::RunAborted(_) => self.abort(run),
            LogEvent::Error(data) => {
                self.throw(text_or(data.error.as_ref(), "something threw"), false, run)
            }
            _ => {}
        }
    }

    pub fn read_sent(&mut self, event: &AgentEvent, run: &mut Run) {
        run.begin();
        let threw = self.just_threw.take();
        match event {
            AgentEvent::AgentStep(data) => self.start_turn(data.step, run),
            AgentEvent::LlmStart(data) => self.start_model_call(data.model.as_ref(), run),
            AgentEvent::LlmEnd(data) => {
                let usage = checked_usage(data.usage.as_ref(), event, "usage", run);
                self.end_model_call(data.content.as_deref(), usage, threw, run);
            }
            AgentEvent::ToolStart(data) => self.start_tool(&data.name, data.args.clone(), run),
            AgentEvent::ToolEnd(data) => {
                self.end_tool(&data.name, data.result.as_deref(), data.duration_ms, threw, run)
            }
            AgentEvent::DelegateStart(data) => self.start_delegate(&data.name, run),
            AgentEvent::DelegateEnd(_) => self.end_delegate(StepStatus::Succeeded, run),
            AgentEvent::RunAborted(_) => self.abort(run),
            AgentEvent::Error(data) => {
                let parts = data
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
            AgentEvent::Progress(data) => {
                let parts = [
                    data.label.as_deref(),
                    data.status.as_ref().map(ProgressStatus::as_str),
                    data.detail.as_deref(),
                ];
                let level = if data.status == Some(ProgressStatus::Error) {
                    Level::Error
                } else {
                    Level::Info
                };
                run.log(level, parts.into_iter().flatten().collect::<Vec<_>>().join(": "));
            }
            other if is_untyped(other) => run.unknown_event(other),
            _ => {}
        }
    }

    /// Takes a record of which only the tag could be read.
    pub fn on_unreadable(&mut self, tag: &str, run: &mut Run) {
        let in_model_call = self.open.last() == Some(&Open::ModelCall);
        let may_be_fatal = in_model_call && matches!(tag, "" | "error" | "agent-event");
        if may_be_fatal || tag == "run-aborted" {
            self.lost = Some(run.unreadable("an event that may have ended the run"));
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
        run.start_step(StepKind::ModelCall, self.depth(), text_or(model, "model"));
        run.set_model(model.map(Text::as_str).filter(|_| self.depth() == 0));
    }

    fn end_model_call(
        &mut self,
        text: Option<&str>,
        usage: Option<&agentskit::Usage>,
        threw: Option<String>,
        run: &mut Run,
    ) {
        self.open.pop_if(|open| *open == Open::ModelCall);
        run.emit_text(text.unwrap_or_default());
        if let Some(usage) = usage {
            let count = |tokens: Option<f64>| tokens.map(|tokens| tokens.round() as u64);
            run.add_usage(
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
        let output = output.map(Into::into).or(threw);
        run.end_tool(
            &format!("call-{call}"),
            ToolEnd { name: Some(name), output, is_error, millis },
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
        self.failure = Some(run.verdict(Status::Cancelled, "the run was aborted"));
    }

    fn throw(&mut self, message: &str, is_tool_error: bool, run: &mut Run) {
        run.error(message);
        // A child's failure is only a failed tool call to its parent.
        if self.open.last() == Some(&Open::ModelCall) && self.depth() == 0 && !is_tool_error {
            self.failure = Some(run.verdict(Status::Failed, message).or_cause(Cause::Provider));
        }
        self.just_threw = Some(clip(message));
    }
}

/// The dialect of the logger's stream.
impl Dialect for Events {
    type Record = LogEvent;
    type Stream = ();

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::ToolCalls];
    const FAILURES: &'static [&'static str] = &["error", "run-aborted"];

    fn opening(input: Input<'_, LogEvent>) -> Opening {
        match (input.tag(LogEvent::tag), input) {
            (_, Input::Record(LogEvent::AgentStep(data))) if data.step > Some(1) => {
                Opening::AfterStart
            }
            ("agent:step" | "llm:start" | "tool:start" | "agent:delegate:start", _) => {
                Opening::PossibleStart
            }
            ("llm:first-token" | "llm:end" | "tool:end" | "agent:delegate:end", _) => {
                Opening::AfterStart
            }
            _ => Opening::Undecided,
        }
    }

    fn read(&mut self, input: Input<'_, LogEvent>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(event) if event.is_typed() => {
                run.set_timestamp(event.timestamp().as_ref());
                self.read_logged(event, run);
            }
            Input::Lost(lost) => self.on_unreadable(lost.tag, run),
            _ => {}
        }
    }

    fn judge(self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        let Self { failure, lost, open, .. } = self;
        let verdict = failure.or(lost).unwrap_or_else(|| match open.last() {
            Some(Open::ModelCall) => Verdict::no_ending("the end of a model call"),
            Some(_) => Verdict::no_ending("the end of a tool call"),
            None if run.has_begun() => Verdict::by_exit(context.exit),
            None => Verdict::no_ending("any record"),
        });
        if verdict.is_success() {
            run.end_step(StepKind::Turn, 0_usize, StepStatus::Succeeded);
        }
        run.count_tools();
        verdict
    }
}
