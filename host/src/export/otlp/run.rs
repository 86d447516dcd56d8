//! The tree of spans of one run.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, SystemTime};

use guestwire_protocol::Json;
use guestwire_protocol::Subject;
use opentelemetry_proto::tonic::trace::v1::span::SpanKind;
use prost::Message;

use super::clock::{Clock, Moment};
use super::conventions;
use super::events::event;
use super::request::{Batch, Finished};
use super::settings::Settings;
use super::span::{Content, Span};
use crate::export::common::{Answered, OpenCalls, provider_by_name};
use crate::model::{
    Activity, ActivityKind, Cause, Named, Outcome, RunResult, StepId, StepKind, StepStatus, Usage,
    clip,
};

const PROVIDER: &str = "gen_ai.provider.name";
const MODEL: &str = "gen_ai.request.model";

/// How many calls can wait for a duration that comes after their end.
const MAX_UNTIMED_CALLS: usize = 64;

#[derive(Debug, Default)]
pub struct RunSpans {
    pub clock: Clock,
    pub traceparent: Option<String>,
    pub finished: Finished,
    root: Span,
    /// The open steps. The engine limits how many there are.
    steps: BTreeMap<StepId, Span>,
    calls: OpenCalls<Call>,
    /// The calls that ended with no time or duration, by their ids, until a step starts or ends.
    untimed_calls: VecDeque<(String, Call)>,
    spans: u64,
    has_spoken: bool,
    /// Whether the run has had a step or a tool call.
    has_work: bool,
    /// The provider that the stream named last.
    provider: Option<String>,
}

#[derive(Debug)]
struct Call {
    span: Span,
    step: Option<StepId>,
}

impl RunSpans {
    /// Takes an activity. After a `RunEnd`, call [`end`](Self::end).
    pub fn push(&mut self, activity: &Activity, settings: &Settings) {
        let (step, time) = (activity.step, self.clock.read(activity.time));
        let now = time.unwrap_or(self.clock.latest());
        self.has_work |= matches!(
            activity.kind,
            ActivityKind::StepStart { .. }
                | ActivityKind::ToolStart { .. }
                | ActivityKind::ToolEnd { .. }
        );
        match &activity.kind {
            ActivityKind::RunStart { model, traceparent, .. } => {
                self.traceparent.clone_from(traceparent);
                if let Some(model) = model {
                    self.root.set(MODEL, model);
                }
            }
            ActivityKind::StepStart { id, kind, name, .. } => {
                self.finish_untimed_calls();
                let mut span = self.new_span(step, now);
                describe_step(&mut span, *kind, name);
                self.steps.insert(*id, span);
            }
            ActivityKind::StepEnd { id, status, finish_reason, .. } => {
                self.finish_untimed_calls();
                if let Some(word) = finish_reason {
                    self.set_finish_reason(*id, word, settings);
                }
                self.end_step(*id, step, status, now, settings);
            }
            ActivityKind::ToolStart { id, name, args, parent } => {
                let mut call = self.new_call(id, name, step, now);
                if let Some(parent) = parent.as_ref().and_then(|id| self.calls.get(id)) {
                    call.span.parent = parent.span.number;
                }
                if let Some(args) = args.as_ref().filter(|_| settings.content) {
                    call.span.set("gen_ai.tool.call.arguments", &Content::cut(args.as_str()));
                }
                self.hold_call(id, call);
            }
            ActivityKind::ToolEnd { id, name, output, is_error, duration } => {
                let mut call = match self.calls.end(id) {
                    Answered::Open(call) => call,
                    // The call's span was finished when the call was dropped to save memory.
                    Answered::Forgotten => return,
                    Answered::Unseen => {
                        self.new_call(id, name.as_deref().unwrap_or("tool"), step, now)
                    }
                };
                if let Some(output) = output.as_ref().filter(|_| settings.content) {
                    call.span.set("gen_ai.tool.call.result", &Content::cut(output));
                }
                if *is_error {
                    call.span.fail("tool_error", "the tool reported an error");
                }
                self.end_call(id, call, activity.time, *duration);
            }
            ActivityKind::ToolDuration { id, duration } => {
                let place = self.untimed_calls.iter().position(|(untimed, _)| *untimed == clip(id));
                if let Some((_, call)) = place.and_then(|place| self.untimed_calls.remove(place)) {
                    self.end_call(id, call, None, Some(*duration));
                }
            }
            ActivityKind::Usage { usage, provider, model, .. } => {
                if let Some(provider) = provider {
                    self.provider = Some(clip(provider));
                }
                self.add_usage(*usage, provider.as_deref(), model.as_deref(), step, now, settings);
            }
            kind => {
                if let ActivityKind::InputAnswer { call: Some(id), args: Some(args), .. } = kind
                    && settings.content
                {
                    self.edit_call(id, args.as_str());
                }
                self.has_spoken |= matches!(kind, ActivityKind::Text { .. });
                if let Some((name, attributes)) = event(kind, settings.content) {
                    self.span(step).add_event(name, now, attributes);
                } else if settings.content {
                    self.keep_content(kind, step);
                }
            }
        }
    }

    /// Tokens are put only on leaf spans. Some backends add up a whole tree, and others skip every
    /// span under one that has tokens, so only this way do all get the run's total.
    fn add_usage(
        &mut self,
        usage: Usage,
        provider: Option<&str>,
        model: Option<&str>,
        step: Option<StepId>,
        now: Moment,
        settings: &Settings,
    ) {
        let span = self.span(step);
        // The first tokens of a call name its model. Those of another, such as an advisor, are not its own.
        let is_own = !span.has_usage() || model.is_none_or(|it| span.get(MODEL) == Some(&clip(it)));
        if span.is_model_call() && is_own {
            span.add_usage(usage);
            if model.is_some() {
                span.describe("chat", MODEL, model);
            }
            if let Some(provider) = provider {
                span.set(PROVIDER, conventions::provider(&clip(provider)));
            }
        } else if !usage.is_nothing() {
            let mut leaf = self.new_span(step, now);
            leaf.add_usage(usage);
            leaf.set("guestwire.step.kind", "usage");
            leaf.proto.name = "usage".into();
            if let Some(model) = model.map(clip) {
                leaf.proto.name = format!("usage {model}");
                leaf.set(MODEL, &model);
            }
            self.set_provider(&mut leaf, settings);
            self.finished.push(leaf);
        }
    }

    /// The conventions require a provider, and most streams name none.
    fn set_provider(&mut self, span: &mut Span, settings: &Settings) {
        let by_names = || {
            let names = span.get(MODEL).into_iter().chain([settings.format.name()]);
            names.filter_map(provider_by_name).next()
        };
        let known = span.get(PROVIDER).or(self.provider.as_deref()).or_else(by_names);
        let provider = known.map(|name| conventions::provider(name).to_owned());
        span.set(PROVIDER, provider.as_deref().unwrap_or("unknown"));
        if let Some(provider) = provider {
            self.root.set(PROVIDER, &provider);
        }
    }

    /// Takes the spans of `later`, which holds what followed this run's end.
    pub fn adopt(&mut self, later: &mut Self) {
        while let Some(spans) = later.finished.take(Batch::Any) {
            for mut span in spans {
                span.number += self.spans;
                span.start = span.start.max(self.clock.latest());
                self.finished.push_sealed(span);
            }
        }
    }

    /// Ends the trace as one that holds only activities outside any run.
    pub fn end_without_run(&mut self) {
        let mut root = std::mem::take(&mut self.root);
        root.proto.name = "outside a run".into();
        root.end = self.clock.latest();
        self.finished.push(root);
    }

    /// Whether the trace has any span beside the run's own.
    pub fn has_spans(&self) -> bool {
        self.spans > 0
    }

    fn keep_content(&mut self, kind: &ActivityKind, step: Option<StepId>) {
        let model_call =
            step.and_then(|id| self.steps.get_mut(&id)).filter(|span| span.is_model_call());
        match (kind, model_call) {
            (ActivityKind::Prompt { text, .. }, _) => self.root.prompt.push_paragraph(text),
            (ActivityKind::Text { text, .. }, Some(span)) => span.reply.push(text),
            (ActivityKind::Reasoning { text, .. }, Some(span)) => span.reasoning.push(text),
            _ => {}
        }
    }

    /// The step's span, or the run's if there is no such step or it has ended.
    fn span(&mut self, step: Option<StepId>) -> &mut Span {
        step.and_then(|id| self.steps.get_mut(&id)).unwrap_or(&mut self.root)
    }

    fn new_span(&mut self, step: Option<StepId>, start: Moment) -> Span {
        self.spans += 1;
        // A model call has tokens, so it must stay a leaf.
        let holder = self.span(step);
        let parent = if holder.is_model_call() { holder.parent } else { holder.number };
        Span::new(self.spans, parent, start)
    }

    /// A call's span has the arguments that it ran with.
    fn edit_call(&mut self, id: &str, args: &str) {
        if self.calls.get(id).is_some()
            && let Answered::Open(mut call) = self.calls.end(id)
        {
            call.span.set("gen_ai.tool.call.arguments", &Content::cut(args));
            self.hold_call(id, call);
        }
    }

    fn hold_call(&mut self, id: &str, call: Call) {
        let bytes = call.span.proto.encoded_len();
        self.calls.begin(id, call, bytes);
        while let Some(call) = self.calls.shed() {
            self.abandon(call);
        }
    }

    fn new_call(&mut self, id: &str, name: &str, step: Option<StepId>, start: Moment) -> Call {
        let mut span = self.new_span(step, start);
        span.describe("execute_tool", "gen_ai.tool.name", Some(name));
        span.set("gen_ai.tool.call.id", &clip(id));
        Call { span, step }
    }

    /// A reported duration is more accurate than the time of the call's start, which can be when
    /// the model asked for it.
    fn end_call(
        &mut self,
        id: &str,
        mut call: Call,
        time: Option<SystemTime>,
        duration: Option<Duration>,
    ) {
        let began = time.zip(duration).and_then(|(end, duration)| end.checked_sub(duration));
        call.span.start = self.clock.read(began).unwrap_or(call.span.start);
        if let Some(end) = self.clock.read(time).or(duration.map(|took| call.span.start.plus(took)))
        {
            return self.finish(call.span, call.step, end);
        }
        if self.untimed_calls.len() == MAX_UNTIMED_CALLS {
            self.finish_untimed_calls();
        }
        call.span.end = self.clock.latest();
        self.untimed_calls.push_back((clip(id), call));
    }

    pub fn finish_untimed_calls(&mut self) {
        while let Some((_, Call { span, step })) = self.untimed_calls.pop_front() {
            let end = span.end;
            self.finish(span, step, end);
        }
    }

    /// The run's answer is that of its last model call, so the run's span gets the reason too.
    fn set_finish_reason(&mut self, id: StepId, word: &str, settings: &Settings) {
        let unknown = if settings.content { word } else { "unknown" };
        let reason = conventions::finish_reason(word).unwrap_or(unknown);
        self.root.finish_reason = Some(reason.into());
        self.span(Some(id)).finish_reason = Some(reason.into());
    }

    /// Ends a span, and widens the step that holds it, since a stream's times need not rise.
    fn finish(&mut self, mut span: Span, step: Option<StepId>, end: Moment) {
        span.end = span.end.max(end);
        self.clock.cover(span.end);
        let holder = self.span(step);
        (holder.start, holder.end) = (holder.start.min(span.start), holder.end.max(span.end));
        self.finished.push(span);
    }

    fn end_step(
        &mut self,
        id: StepId,
        parent: Option<StepId>,
        status: &StepStatus,
        end: Moment,
        settings: &Settings,
    ) {
        let Some(mut span) = self.steps.remove(&id) else { return };
        match status {
            StepStatus::Succeeded => {}
            StepStatus::Failed(reason) => {
                let cause = Cause::from_words(reason).unwrap_or(Cause::Other);
                span.fail("failed", if settings.content { reason } else { cause.name() });
            }
            StepStatus::Unfinished => span.fail("unfinished", "the step did not finish"),
        }
        if span.is_model_call() {
            self.set_provider(&mut span, settings);
        }
        self.finish(span, parent, end);
    }

    fn abandon(&mut self, Call { mut span, step }: Call) {
        span.fail("unfinished", "the call has no result");
        self.finish(span, step, self.clock.latest());
    }

    fn abandon_calls(&mut self) {
        self.finish_untimed_calls();
        while let Some(call) = self.calls.forget_oldest() {
            self.abandon(call);
        }
    }

    /// The memory that can be freed: the finished spans by sending them, the rest by
    /// [`shed`](Self::shed).
    pub fn bytes(&self) -> usize {
        let gathered: usize =
            self.steps.values().chain([&self.root]).map(Span::gathered_bytes).sum();
        let untimed: usize =
            self.untimed_calls.iter().map(|(_, call)| call.span.proto.encoded_len()).sum();
        self.finished.bytes() + self.calls.bytes() + untimed + gathered
    }

    /// Ends the open calls as unfinished, and drops the events and text of the open spans.
    pub fn shed(&mut self) {
        self.abandon_calls();
        for span in self.steps.values_mut().chain([&mut self.root]) {
            span.shed();
        }
    }

    pub fn end(&mut self, outcome: &Outcome, settings: &Settings) {
        self.abandon_calls();
        // The spans inside a step need it as their parent, even if its end never came.
        while let Some(&id) = self.steps.keys().next_back() {
            self.end_step(id, None, &StepStatus::Unfinished, self.clock.latest(), settings);
        }
        let is_workflow = match settings.format.subject() {
            Subject::Workflow => true,
            Subject::Either => self.has_work || !self.has_spoken,
            _ => {
                matches!(outcome.result, Some(RunResult::Command(_)))
            }
        };
        let (operation, key) = match is_workflow {
            true => ("invoke_workflow", "gen_ai.workflow.name"),
            false => ("invoke_agent", "gen_ai.agent.name"),
        };
        let mut root = std::mem::take(&mut self.root);
        root.describe(operation, key, outcome.name.as_deref());
        if let Some(id) = &outcome.id {
            root.set("gen_ai.conversation.id", id);
        }
        root.set("guestwire.format", settings.format.name());
        root.set("guestwire.run.status", outcome.status.name());
        if !outcome.is_success() {
            let cause = outcome.cause.unwrap_or(Cause::Other).name();
            root.set("guestwire.run.cause", cause);
            root.fail(
                outcome.status.name(),
                if settings.content { &outcome.reason } else { cause },
            );
            // The last reply can have been fine, and the run not.
            root.finish_reason.take_if(|reason| matches!(&**reason, "stop" | "tool_call"));
        }
        if settings.content {
            root.reply.push(outcome.text.as_deref().unwrap_or_default());
            if let Some(result) = outcome.result.as_ref().and_then(|result| Json::new(result).ok())
            {
                root.set("guestwire.run.result", &Content::cut(result.as_str()));
            }
        }
        root.end = self.clock.latest();
        self.finished.push(root);
    }
}

fn describe_step(span: &mut Span, kind: StepKind, name: &str) {
    let kind = match kind {
        StepKind::ModelCall => {
            span.proto.set_kind(SpanKind::Client);
            // The engine's word for a model that is not named.
            let model = Some(name).filter(|&name| name != "model");
            return span.describe("chat", MODEL, model);
        }
        StepKind::Agent => return span.describe("invoke_agent", "gen_ai.agent.name", Some(name)),
        StepKind::Phase => "phase",
        StepKind::Turn => "turn",
        StepKind::Node => "node",
        StepKind::Compaction => "compaction",
    };
    span.proto.name = if name.is_empty() { kind } else { name }.into();
    span.set("guestwire.step.kind", kind);
}
