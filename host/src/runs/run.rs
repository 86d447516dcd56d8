//! What a dialect reports into. Each report becomes an activity, and counts in the run's totals.

mod steps;
mod stored;

use std::time::{Duration, SystemTime};

use guestwire_protocol::{AnyRecord, Json, Record, Timestamp, WireForm};

use super::accounting::Accounting;
use super::emitter::{Detail, Emitter};
use super::exchange::Reception;
use super::spending::Spending;
use super::steps::OpenSteps;
use super::totals::Totals;
use super::verdict::Verdict;
use crate::model::{
    ActivityKind, Cause, Level, Outcome, Pipe, RunId, RunResult, Status, StepId, Usage,
    WarningCode, clip,
};

/// What a format says of a run at its start.
#[derive(Debug, Default)]
pub struct Identity<'a> {
    pub id: Option<&'a str>,
    pub name: Option<&'a str>,
    pub model: Option<&'a str>,
    pub traceparent: Option<&'a str>,
}

impl<'a> Identity<'a> {
    /// A run of which only the id is known, if that.
    pub fn of(id: Option<&'a str>) -> Self {
        Self { id, ..Self::default() }
    }
}

/// What a format says of a tool call at its end.
#[derive(Debug, Default)]
pub struct ToolEnd<'a> {
    pub name: Option<&'a str>,
    pub output: Option<String>,
    pub is_error: bool,
    pub millis: Option<u64>,
}

/// Whether there is a run yet. What comes before a run is kept for it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Existence {
    #[default]
    Unseen,
    /// The run must get an outcome, but its `RunStart` waits for its first work.
    Expected,
    Begun(RunId),
}

/// The part of a run's state that is the same for every format.
#[derive(Debug, Clone, Default)]
pub struct RunState {
    pub existence: Existence,
    pub totals: Totals,
    /// The verdict for what last blocked the run, or for a limit that it hit, if no answer has come
    /// since.
    pub obstacle: Option<Verdict>,
    /// Why the run cannot succeed, whatever follows.
    pub doubt: Option<Verdict>,
    /// The ids of the session's prompts that get this run's outcome.
    pub prompts: Vec<String>,
    /// What the guest did with the prompt, if this run only stands for a prompt that no run of the
    /// guest's answered.
    pub reception: Option<Reception>,
    steps: OpenSteps,
    traceparent: Option<String>,
}

/// The handle through which a dialect reports on one run while it reads an item.
#[derive(Debug)]
pub struct Run<'a> {
    pub(super) state: &'a mut RunState,
    pub(super) emitter: &'a mut Emitter,
    /// The step that this item says it happens in.
    chosen_step: Option<StepId>,
}

impl<'a> Run<'a> {
    pub(super) fn new(state: &'a mut RunState, emitter: &'a mut Emitter) -> Self {
        Self { state, emitter, chosen_step: None }
    }

    fn outcome(&mut self) -> &mut Outcome {
        &mut self.state.totals.outcome
    }

    /// The line of the current item.
    pub fn line(&self) -> u64 {
        self.emitter.line
    }

    /// When the current item was written, if that is known.
    pub fn time(&self) -> Option<SystemTime> {
        self.emitter.time
    }

    /// Sets the current item's time from its record, which takes precedence over the time in its
    /// log.
    pub fn set_time(&mut self, time: Option<SystemTime>) {
        self.emitter.set_time(time);
    }

    /// Like [`set_time`](Self::set_time), for a timestamp as the record has it.
    pub fn set_timestamp(&mut self, stamp: Option<&Timestamp>) {
        let time = stamp.and_then(|stamp| self.emitter.clock.instant(stamp));
        self.set_time(time);
    }

    /// Stamps the activities that `report` emits with `time`, since they did not happen at the time
    /// of the current item.
    pub fn at(&mut self, time: Option<SystemTime>, report: impl FnOnce(&mut Self)) {
        let now = self.emitter.time.take();
        self.set_time(time);
        report(self);
        self.emitter.time = now;
    }

    /// Sets the duration that the guest reports, which takes precedence over the measured one.
    pub fn set_duration(&mut self, millis: Option<u64>) {
        if let Some(millis) = millis {
            self.outcome().duration = Some(Duration::from_millis(millis));
        }
    }

    #[inline]
    pub fn emit(&mut self, kind: ActivityKind) {
        self.emit_in(self.current_step(), kind);
    }

    #[inline]
    fn emit_in(&mut self, step: Option<StepId>, kind: ActivityKind) {
        let run = if let Existence::Begun(run) = self.state.existence { Some(run) } else { None };
        if let (Some(_), Some(time)) = (run, self.emitter.time) {
            self.state.totals.cover(time);
        }
        self.emitter.emit(run, step, kind);
    }

    /// A verdict that the current item decides, with that item's line.
    pub fn verdict(&self, status: Status, reason: &str) -> Verdict {
        Verdict { line: Some(self.emitter.line), ..Verdict::new(status, reason) }
    }

    /// The verdict on a run whose ending is the current item, and cannot be read.
    pub fn unreadable(&self, what: &str) -> Verdict {
        self.verdict(Status::Incomplete, &format!("{what} could not be read"))
    }

    #[inline]
    pub fn has_begun(&self) -> bool {
        matches!(self.state.existence, Existence::Begun(_))
    }

    /// Sets the run's id, name and model without beginning it. Once it has begun, this changes
    /// nothing.
    pub fn identify(&mut self, identity: &Identity<'_>) {
        if !self.has_begun() {
            let keep = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(clip);
            self.outcome().id = keep(identity.id);
            self.outcome().name = keep(identity.name);
            self.outcome().model = keep(identity.model);
            self.state.traceparent = keep(identity.traceparent);
        }
    }

    /// Says that there is a run, which gets an outcome even if it does no work.
    pub fn expect(&mut self) {
        if !self.has_begun() {
            self.state.existence = Existence::Expected;
        }
    }

    /// Undoes [`expect`](Self::expect), when what looked like a run was not one.
    pub fn dismiss(&mut self) {
        if !self.has_begun() && !self.holds_saved_tokens() {
            self.state.existence = Existence::Unseen;
        }
    }

    /// Tokens that a saved session spent ahead of any prompt still need a run to count in.
    fn holds_saved_tokens(&self) -> bool {
        self.emitter.accounting == Accounting::SavedSession && self.has_usage()
    }

    /// Begins the run, unless it has begun. Steps, prompts, text and tools do so by themselves.
    #[inline]
    pub fn begin(&mut self) {
        if !self.has_begun() {
            self.emit_start();
        }
    }

    pub fn begin_as(&mut self, identity: &Identity<'_>) {
        self.identify(identity);
        self.begin();
    }

    fn emit_start(&mut self) {
        self.state.existence = Existence::Begun(self.emitter.next_run());
        let traceparent = self.state.traceparent.take();
        let Outcome { id, name, model, .. } = self.outcome();
        let (id, name, model) = (id.clone(), name.clone(), model.clone());
        self.emit(ActivityKind::RunStart { id, name, model, traceparent });
    }

    #[inline]
    fn current_step(&self) -> Option<StepId> {
        self.chosen_step.or_else(|| self.state.steps.innermost())
    }

    /// Whether an activity that changes no outcome is worth making.
    pub fn wants_activities(&self) -> bool {
        self.emitter.detail != Detail::Outcomes
    }

    /// Calls `make` for the content of an activity. If the host did not ask for content, this is
    /// the empty value.
    #[inline]
    pub fn content<T: Default>(&self, make: impl FnOnce() -> T) -> T {
        if self.emitter.detail == Detail::All { make() } else { T::default() }
    }

    /// Numbers a message, and begins the run that it is in.
    pub fn next_message(&mut self) -> u64 {
        self.begin();
        self.emitter.next_message()
    }

    pub fn prompt(&mut self, text: &str) {
        self.prompt_with_id(text, None);
    }

    /// Reports a prompt. `id` is one that a fork's copy of the prompt has too.
    pub fn prompt_with_id(&mut self, text: &str, id: Option<&str>) {
        self.begin();
        let id = id.filter(|id| !id.is_empty()).map(clip);
        self.emit(ActivityKind::Prompt { text: self.content(|| text.into()), id });
    }

    pub fn branch(&mut self) {
        self.begin();
        self.emit(ActivityKind::branch());
    }

    /// Reports a reply that comes whole. Unless it is empty, it becomes the run's answer so far.
    pub fn emit_text(&mut self, text: &str) {
        self.begin();
        if !text.is_empty() {
            let message = self.next_message();
            self.emit(ActivityKind::text(message, self.content(|| text)));
            self.set_answer(Some(text.into()));
        }
    }

    /// Says that the run was blocked or hit a limit. Unless an answer follows, `verdict` replaces
    /// a success that the run's ending reports.
    pub fn obstruct(&mut self, verdict: Verdict) {
        self.state.obstacle = Some(verdict);
    }

    /// Says that a record which could hold a failure was lost, so `verdict` replaces a success.
    pub fn doubt(&mut self, verdict: Verdict) {
        self.state.doubt = Some(verdict);
    }

    pub fn obstacle(&self) -> Option<&Verdict> {
        self.state.obstacle.as_ref()
    }

    pub fn is_obstructed(&self) -> bool {
        self.state.obstacle.is_some()
    }

    pub fn set_answer(&mut self, text: Option<String>) {
        if text.as_ref().is_some_and(|text| !text.trim().is_empty()) {
            self.state.obstacle = None;
        }
        self.outcome().text = text;
    }

    pub fn has_answer(&self) -> bool {
        self.state.totals.outcome.text.is_some()
    }

    /// Says that the current reply, whose text is the answer so far, reached the model's output
    /// limit.
    pub fn hit_output_limit(&mut self) {
        self.warn(WarningCode::AnswerInDoubt, "the reply was cut off at the model's output limit");
        if self.outcome().text.as_ref().is_none_or(|text| text.trim().is_empty()) {
            let reason = "the model reached its output limit before it gave an answer";
            self.obstruct(self.verdict(Status::Failed, reason).with_cause(Cause::Limit));
        }
    }

    pub fn set_result(&mut self, result: Option<RunResult>) {
        self.outcome().result = result;
    }

    /// Says that the format reports tool calls, so that a run without any has a count of 0 rather
    /// than an unknown count.
    pub fn count_tools(&mut self) {
        self.add_tools(0, 0);
    }

    fn add_tools(&mut self, calls: u64, errors: u64) {
        *self.outcome().tool_calls.get_or_insert(0) += calls;
        *self.outcome().tool_errors.get_or_insert(0) += errors;
    }

    pub fn start_tool(
        &mut self,
        id: &str,
        name: Option<&str>,
        args: Option<Json>,
        parent: Option<&str>,
    ) {
        self.begin();
        self.add_tools(1, 0);
        let name = name.unwrap_or("tool").to_owned();
        self.emit(ActivityKind::ToolStart {
            id: id.into(),
            name,
            args,
            parent: parent.map(Into::into),
        });
    }

    pub fn tool_progress(&mut self, id: &str, output: String) {
        self.begin();
        if !output.is_empty() {
            self.emit(ActivityKind::tool_progress(id, output));
        }
    }

    pub fn end_tool(&mut self, id: &str, end: ToolEnd<'_>) {
        let ToolEnd { name, output, is_error, millis } = end;
        self.begin();
        self.add_tools(0, is_error.into());
        let (name, duration) = (name.map(Into::into), millis.map(Duration::from_millis));
        self.emit(ActivityKind::ToolEnd { id: id.into(), name, output, is_error, duration });
    }

    /// Reports tokens that have no id, and are identified by their counts and the time of their
    /// record.
    pub fn add_usage(&mut self, usage: Usage, provider: Option<&str>, model: Option<&str>) {
        self.spend(Spending { usage, provider, model, ..Spending::default() });
    }

    pub fn spend(&mut self, mut spending: Spending<'_>) {
        let has_tokens = spending.usage.tokens() > 0;
        if spending.usage.cost.take_if(|cost| !cost.is_finite()).is_some() {
            self.warn(
                WarningCode::TokensMissing,
                "a cost is too large to be a number, so the total leaves it out",
            );
        }
        // Guests write 0 where they have no price.
        spending.usage.cost.take_if(|cost| *cost == 0.0 && has_tokens);
        self.outcome().usage += spending.usage;
        if self.holds_saved_tokens() {
            self.expect();
        }
        let event = self.emitter.usage_event(spending, &mut self.state.totals);
        self.emit(event);
    }

    /// Sets the folder that the agent works in, unless it is already set.
    pub fn set_project(&mut self, folder: Option<&str>) {
        if self.outcome().project.is_none() {
            self.outcome().project = folder.filter(|folder| !folder.is_empty()).map(clip);
        }
    }

    /// Lowers the totals by tokens that usage activities have overstated.
    pub fn take_back_usage(&mut self, excess: Usage) {
        self.outcome().usage = self.outcome().usage.beyond(excess);
        self.warn(WarningCode::CountsDisagree, &format!(
            "the final totals are {} tokens below what the calls opened with, so their usage events are too high",
            excess.tokens()
        ));
    }

    pub fn has_usage(&self) -> bool {
        self.state.totals.outcome.usage != Usage::default()
    }

    /// Names the model that answers, as against one that a tool or a sub-agent uses.
    pub fn set_model(&mut self, model: Option<&str>) {
        if model.is_some() && self.outcome().model.as_deref() != model {
            self.outcome().model = model.map(clip);
        }
    }

    pub fn log(&mut self, level: Level, message: impl Into<String>) {
        self.emit(ActivityKind::log(level, message));
    }

    pub fn output(&mut self, pipe: Pipe, text: String) {
        match pipe {
            Pipe::Stdout => self.outcome().stdout.push(&text),
            Pipe::Stderr => self.outcome().stderr.push(&text),
        }
        self.emit(ActivityKind::Output { pipe, text });
    }

    /// Passes on an event that has no type, inside a record that has one.
    pub fn unknown_event(&mut self, event: &impl WireForm) {
        self.emit(ActivityKind::unknown_record(event.to_json()));
    }

    pub(super) fn unknown_record(&mut self, record: &AnyRecord) {
        let (marker, tag) = (record.marker().map(Into::into), record.tag().map(Into::into));
        self.emit(ActivityKind::UnknownRecord { marker, tag, value: record.to_json() });
    }

    pub fn warn(&mut self, code: WarningCode, message: &str) {
        self.add_warning(Some(self.emitter.line), code, message, Vec::new());
    }

    /// Warns of how the run ended. The warning has no line, so it is kept even past the limit on
    /// other warnings.
    pub fn warn_of_ending(&mut self, code: WarningCode, message: &str) {
        self.add_warning(None, code, message, Vec::new());
    }

    /// Warns that these sub-agents have logs of their own. A total that also reads those logs is
    /// complete.
    pub fn warn_of_sub_agents(&mut self, message: &str, sub_agents: Vec<String>) {
        self.add_warning(None, WarningCode::SubAgentMissing, message, sub_agents);
    }

    fn add_warning(
        &mut self,
        line: Option<u64>,
        code: WarningCode,
        message: &str,
        sub_agents: Vec<String>,
    ) {
        self.state.totals.add_warning(line, code, message);
        self.emit(ActivityKind::Warning { message: message.into(), code: Some(code), sub_agents });
    }

    pub fn error(&mut self, message: &str) {
        self.state.totals.add_error(self.emitter.line, message);
        self.emit(ActivityKind::error(message));
    }
}
