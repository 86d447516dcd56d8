//! Which run an item belongs to, and when a run concludes.

use std::collections::VecDeque;
use std::sync::Arc;

use guestwire_codecs::internal::glued_record;
use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_protocol::internal::{Stderr, leading_elements, validate};
use guestwire_protocol::{AnyRecord, DriftKind, Format, Record, WireForm};

use super::dialect::{
    BetweenRuns, Dialect, ExitContext, HasDialect, Input, Late, Lost, Phase, Source,
};
use super::emitter::Emitter;
use super::interface::{AnyEngine, HostEvent, Overlap};
use super::open_run::{Ending, Interference, OpenRun, crash_after_success};
use super::verdict::Verdict;
use crate::model::{Activity, Budget, Exit, Measure, Outcome, Pipe, RunId, Status, Stop};
use crate::recent::{Key, Recent};

/// The most runs that wait beside the current one, and the most that can begin while one is silent.
const MAX_OPEN_RUNS: usize = 4096;

/// How many bytes of other runs a [`Phase::Trailing`] run waits out for its second ending.
const TRAILING_BYTES: u64 = 1 << 20;

/// The runs of one stream. Its memory does not grow with the stream.
#[derive(Debug, Clone)]
pub struct Engine<F: HasDialect> {
    source: Source,
    overlap: Overlap,
    budget: Option<Budget>,
    context: ExitContext,
    stream: <F::Dialect as Dialect>::Stream,
    emitter: Emitter,
    bytes_read: u64,
    /// The run that was heard of last, or the place of the one to come.
    current: OpenRun<F::Dialect>,
    /// The other open runs, each with the number of runs that had begun when it was heard of.
    working: Recent<(OpenRun<F::Dialect>, u64), MAX_OPEN_RUNS>,
    /// The same, with the number of bytes that had been read.
    trailing: Recent<(OpenRun<F::Dialect>, u64), MAX_OPEN_RUNS>,
    /// The runs that have had an outcome, with the phase that they had then.
    past: Recent<(F::Dialect, Phase), MAX_OPEN_RUNS>,
    /// Whether an unfinished run has dropped out of `past`, with any failure that it had.
    has_forgotten: bool,
    last: Option<(Option<RunId>, Arc<Outcome>)>,
    stop: Option<Stop>,
    /// What applies to each run that has yet to begin.
    interference: Interference,
}

impl<F: HasDialect> Default for Engine<F> {
    fn default() -> Self {
        Self {
            source: Source::Log,
            overlap: Overlap::Allowed,
            budget: None,
            context: ExitContext::default(),
            stream: Default::default(),
            emitter: Emitter::default(),
            bytes_read: 0,
            current: OpenRun::new(F::Dialect::new(Source::Log), Interference::None),
            working: Recent::default(),
            trailing: Recent::default(),
            past: Recent::default(),
            has_forgotten: false,
            last: None,
            stop: None,
            interference: Interference::None,
        }
    }
}

/// What `item` is to a dialect. Text, which belongs to no run by itself, is left to the caller.
#[inline]
fn input_of<F: HasDialect>(item: &Item<AnyRecord>) -> Option<Input<'_, F::Record>> {
    match &item.kind {
        ItemKind::Record(record) => F::default().narrow(record).map(Input::Record),
        ItemKind::Fault(fault) => Some(Input::Lost(Lost {
            marker: fault.marker(),
            tag: fault.tag().unwrap_or_default(),
            fault: Some(fault),
            bytes: &item.bytes,
        })),
        ItemKind::Control(Control::Done) => Some(Input::Done),
        ItemKind::Control(_) | ItemKind::Text(_) => None,
    }
}

/// What is wrong with an untyped record, unless its type is merely unknown.
fn wrong_shape(record: &impl Record) -> Option<DriftKind> {
    record.drift().into_iter().map(|part| part.kind).find(|why| *why != DriftKind::UnknownType)
}

impl<F: HasDialect> Engine<F> {
    #[inline]
    fn read(&mut self, input: Input<'_, F::Record>) {
        let key = self.key_of(input);
        if let Some(named) = key.filter(|_| key != self.current.key) {
            if self.turn_to(named, input) == Late::Agrees {
                return;
            }
        } else if self.begins_another(input) {
            self.replace_current(key);
        }
        match input {
            Input::Lost(lost) => self.read_lost(lost, key),
            Input::Record(record) if !record.is_typed() => self.read_untyped(record),
            _ => self.current.read(input, &mut self.stream, &mut self.emitter),
        }
    }

    /// A record of an unknown type can belong to an open run, but is no sign of a new one.
    #[inline]
    fn key_of(&self, input: Input<'_, F::Record>) -> Option<Key> {
        let key = Key::of(F::Dialect::key_in(&self.stream, input)?.as_str());
        let is_unknown = matches!(input, Input::Record(record) if !record.is_typed() && wrong_shape(record).is_none());
        let is_open = || self.working.get(key).or(self.trailing.get(key)).is_some();
        (!is_unknown || is_open()).then_some(key)
    }

    #[inline]
    fn begins_another(&self, input: Input<'_, F::Record>) -> bool {
        self.current.exists() && self.current.dialect.begins_another(input)
    }

    fn read_untyped(&mut self, record: &F::Record) {
        self.current.read(Input::Record(record), &mut self.stream, &mut self.emitter);
        let mut run = self.current.report(&mut self.emitter);
        run.unknown_record(record.marker(), record);
        if let Some(why) = wrong_shape(record) {
            run.warn(&format!("a record of a known type could not be read: {why}"));
        }
    }

    fn read_lost(&mut self, lost: Lost<'_>, key: Option<Key>) {
        if let Some(fault) = lost.fault {
            self.current.report(&mut self.emitter).warn(&fault.to_string());
        }
        self.current.read(Input::Lost(lost), &mut self.stream, &mut self.emitter);
        if key.is_none() && F::Dialect::FAILURES.contains(&lost.tag) {
            let Self { working, stream, emitter, .. } = self;
            working.for_each(|(run, _)| run.read(Input::Lost(lost), stream, emitter));
        }
    }

    /// A record at the end of a line of text may be an echo, so it is not believed. Nor is it ignored.
    fn read_glued(&mut self, text: &str) {
        // A marker's own dialect says what it means in mid-line.
        let glued = glued_record(self.format(), text).filter(|record| record.marker().is_none());
        let Some(json) = glued.as_ref().map(WireForm::to_json) else { return };
        let tag = json.get("type").and_then(|tag| tag.to_text()).unwrap_or_default();
        self.current
            .report(&mut self.emitter)
            .warn("a record in mid-line is plain text; the output before it lacks a newline");
        if F::Dialect::FAILURES.contains(&tag.as_str()) {
            let bytes = json.as_str().as_bytes();
            self.read(Input::Lost(Lost { marker: None, tag: &tag, fault: None, bytes }));
        }
    }

    /// Reads a line that holds a whole stream as one array, for as far as that is JSON.
    fn read_array(&mut self, line: &str) {
        for element in leading_elements(line) {
            if let Ok(record) = F::default().decode(None, element) {
                self.read(Input::Record(&record));
                self.conclude_finished();
            }
        }
        if let Err(error) = validate(line.as_bytes()) {
            let warning = format!("an array of records could not be read to its end: {error}");
            self.current.report(&mut self.emitter).warn(&warning);
            // Even a run whose ending was read may have been followed by another.
            if matches!(self.current.interference, Interference::None) {
                let doubt = Verdict::new(Status::Incomplete, &warning);
                self.current.interference = Interference::Doubted(doubt);
            }
        }
    }

    /// Makes the run that `input` names the current one, unless it is over and `input` changes nothing.
    fn turn_to(&mut self, named: Key, input: Input<'_, F::Record>) -> Late {
        let key = Some(named);
        if let Some((run, _)) = self.working.remove(named).or_else(|| self.trailing.remove(named)) {
            self.switch_to(run);
            if self.begins_another(input) {
                self.replace_current(key);
            }
            return Late::Reopens;
        }
        if let Some((dialect, phase)) = self.past.get_mut(named)
            && *phase != Phase::Working
            && !dialect.begins_another(input)
            && dialect.read_late(input) == Late::Agrees
        {
            return Late::Agrees;
        }
        let earlier = self.past.remove(named).filter(|(past, _)| !past.begins_another(input));
        let is_nameless = self.current.key.is_none() && !self.begins_another(input);
        match earlier {
            Some((dialect, _)) => self.switch_to(OpenRun::new(dialect, self.interference.clone())),
            // What came ahead of the first record that names a run belongs to that run.
            None if is_nameless => {}
            None => self.switch_to(self.fresh_run()),
        }
        self.current.key = key;
        if self.has_forgotten && F::Dialect::HAS_START {
            self.doubt_unless_started(input);
        }
        Late::Reopens
    }

    /// A run that is first heard of in mid-work may be one whose failure was forgotten.
    fn doubt_unless_started(&mut self, input: Input<'_, F::Record>) {
        let mut trial = self.fresh_run();
        trial.read(input, &mut self.stream.clone(), &mut Emitter::default());
        // Only a start, when it is repeated, begins another run.
        if !trial.dialect.begins_another(input) {
            let reason = "its start is missing, and too many runs were open to remember it";
            self.current.interfere(Interference::Doubted(Verdict::new(Status::Incomplete, reason)));
        }
    }

    fn fresh_run(&self) -> OpenRun<F::Dialect> {
        OpenRun::new(F::Dialect::new(self.source), self.interference.clone())
    }

    /// Concludes the current run, and makes room for one under `key`.
    fn replace_current(&mut self, key: Option<Key>) {
        let next = OpenRun { key, ..self.fresh_run() };
        let run = std::mem::replace(&mut self.current, next);
        self.conclude(run, None);
    }

    fn close_current(&mut self) {
        let Some(successor) = self.current.dialect.successor() else {
            return self.replace_current(None);
        };
        self.replace_current(self.current.key);
        self.current.dialect = successor;
        self.current.report(&mut self.emitter).expect();
    }

    /// Sets the current run aside for `next`.
    fn switch_to(&mut self, next: OpenRun<F::Dialect>) {
        let mut run = std::mem::replace(&mut self.current, next);
        if !run.exists() {
            return run.state.totals.add_to(&mut self.current.state.totals.outcome);
        }
        // Runs are numbered in the order in which they are first heard of.
        run.report(&mut self.emitter).begin();
        let key = run.key.filter(|_| self.overlap == Overlap::Allowed);
        let runs = self.emitter.runs();
        let displaced = match (key, run.dialect.phase()) {
            (Some(key), Phase::Working) => self.working.insert(key, (run, runs)),
            (Some(key), Phase::Trailing) => self.trailing.insert(key, (run, self.bytes_read)),
            _ => return self.conclude(run, None),
        };
        if let Some((run, _)) = displaced {
            self.give_up(run);
        }
    }

    fn give_up(&mut self, mut run: OpenRun<F::Dialect>) {
        if !run.has_ended() && !run.dialect.ends_at_next_run() {
            let reason = format!("{MAX_OPEN_RUNS} other runs came after it, so it was given up");
            run.report(&mut self.emitter).warn_of_ending(&reason);
            run.interfere(Interference::Doubted(Verdict::new(Status::Incomplete, &reason)));
        }
        self.conclude(run, None);
    }

    /// Concludes the runs that need wait no longer, now that an item has been read.
    #[inline]
    fn conclude_finished(&mut self) {
        if self.budget.is_some() && self.stop.is_none() {
            self.enforce_budget();
        }
        if self.current.dialect.phase() == Phase::Closed {
            self.close_current();
        }
        if !self.working.is_empty() || !self.trailing.is_empty() {
            self.conclude_stale();
        }
    }

    fn conclude_stale(&mut self) {
        let (runs, bytes) = (self.emitter.runs(), self.bytes_read);
        while let Some((run, _)) = self.trailing.pop_oldest_if(|run| bytes - run.1 > TRAILING_BYTES)
        {
            self.conclude(run, None);
        }
        while let Some((run, _)) =
            self.working.pop_oldest_if(|run| runs - run.1 > MAX_OPEN_RUNS as u64)
        {
            self.give_up(run);
        }
    }

    /// The run that passes the budget is cancelled, even by the record that ends it.
    fn enforce_budget(&mut self) {
        let Some(passed) = self.budget.and_then(|budget| budget.passed_by(&self.emitter.spent))
        else {
            return;
        };
        let verdict = Verdict { reason: passed, ..Verdict::stopped(Stop::OverBudget) };
        self.stop_all(Stop::OverBudget, &verdict);
        self.current.report(&mut self.emitter).expect();
        self.current.interference = Interference::Stopped(verdict);
    }

    fn stop_all(&mut self, stop: Stop, verdict: &Verdict) {
        if self.stop.is_none() {
            self.stop = Some(stop);
            self.interfere_with_all(Interference::Stopped(verdict.clone()));
        }
    }

    fn interfere_with_all(&mut self, interference: Interference) {
        self.current.interfere(interference.clone());
        self.working.for_each(|(run, _)| {
            if !run.dialect.ends_at_next_run() {
                run.interfere(interference.clone());
            }
        });
        if !matches!(self.interference, Interference::Stopped(_)) {
            self.interference = interference;
        }
    }

    fn conclude(&mut self, run: OpenRun<F::Dialect>, exit: Option<Exit>) {
        if let Some(key) = run.key {
            let forgotten = self.past.insert(key, (run.dialect.clone(), run.dialect.phase()));
            self.has_forgotten |= forgotten.is_some_and(|(_, phase)| phase == Phase::Working);
        }
        self.context.exit = exit;
        let (format, crash) = (self.format(), self.crash(exit));
        let (stream, context, was_stopped) = (&self.stream, &self.context, self.stop.is_some());
        let ending = Ending { format, stream, context, crash, was_stopped };
        let concluded = run.conclude(&ending, &mut self.emitter);
        self.context.thyme_storage = None;
        if self.last.as_ref().is_none_or(|last| last.0 < concluded.0) {
            self.last = Some(concluded);
        }
    }

    /// A failed exit that the host did not cause.
    fn crash(&self, exit: Option<Exit>) -> Option<Exit> {
        exit.filter(|exit| !exit.is_success() && self.stop.is_none())
    }

    /// Every run that lacks an outcome, in the order of their starts. `current` is left with what is in none.
    fn take_open_runs(&mut self) -> Vec<OpenRun<F::Dialect>> {
        let mut runs: Vec<_> =
            self.working.drain().chain(self.trailing.drain()).map(|(run, _)| run).collect();
        if self.current.exists() || (self.last.is_none() && runs.is_empty()) {
            let next = self.fresh_run();
            runs.push(std::mem::replace(&mut self.current, next));
        }
        // A late start can leave a run working that was over.
        let restarted = self.past.drain().filter(|(dialect, phase_at_outcome)| {
            *phase_at_outcome != Phase::Working && dialect.phase() == Phase::Working
        });
        runs.extend(restarted.map(|(dialect, _)| OpenRun::new(dialect, self.interference.clone())));
        runs.sort_by_key(|run| run.id().map_or(u64::MAX, RunId::get));
        runs
    }
}

impl<F: HasDialect> AnyEngine for Engine<F> {
    fn format(&self) -> Format {
        F::default().format()
    }

    fn set_source(&mut self, source: Source) {
        self.source = source;
        if !self.current.exists() {
            self.current.dialect = F::Dialect::new(source);
        }
    }

    fn set_overlap(&mut self, overlap: Overlap) {
        self.overlap = overlap;
    }

    fn set_budget(&mut self, budget: Budget) {
        self.budget = budget.measures().next().map(|_| budget);
    }

    fn context(&mut self) -> &mut ExitContext {
        &mut self.context
    }

    fn measures(&self) -> &'static [Measure] {
        F::Dialect::MEASURES
    }

    fn drops_unread_output(&self) -> bool {
        F::Dialect::DROPS_UNREAD_OUTPUT
    }

    fn push(&mut self, pipe: Pipe, item: &Item<AnyRecord>) {
        self.emitter.line = item.line;
        self.emitter.time = None;
        self.emitter.set_time(item.logged_at);
        self.bytes_read += item.length;
        let can_hold_records = pipe == Pipe::Stdout || self.format().stderr() == Stderr::Records;
        match &item.kind {
            ItemKind::Text(text)
                if can_hold_records && self.format().framing().opens_array(text.as_bytes()) =>
            {
                self.read_array(text);
            }
            ItemKind::Text(text) => {
                self.current.read(Input::Text(text), &mut self.stream, &mut self.emitter);
                self.current.report(&mut self.emitter).output(pipe, format!("{text}\n"));
                if can_hold_records {
                    self.read_glued(text);
                }
            }
            _ if !can_hold_records => {
                let text = String::from_utf8_lossy(&item.bytes).into_owned();
                self.current.report(&mut self.emitter).output(pipe, text);
            }
            _ => {
                if let Some(input) = input_of::<F>(item) {
                    self.read(input);
                }
            }
        }
        self.conclude_finished();
    }

    fn handle(&mut self, event: HostEvent) {
        match event {
            HostEvent::Stop(stop) => self.stop_all(stop, &Verdict::stopped(stop)),
            HostEvent::Freeze => {
                if self.current.has_ended()
                    && matches!(self.current.interference, Interference::None)
                {
                    self.current.interference = Interference::Frozen;
                }
            }
            HostEvent::Abort(stop, reason) if self.current.exists() => {
                let verdict = Verdict { reason, ..Verdict::stopped(stop) };
                self.current.interfere(Interference::Stopped(verdict));
            }
            HostEvent::RunWasDue => {
                if self.current.has_ended() {
                    self.replace_current(None);
                }
                self.current.report(&mut self.emitter).expect();
            }
            HostEvent::Idle if self.current.has_ended() => self.replace_current(None),
            HostEvent::Abort(..) | HostEvent::Idle => {}
            HostEvent::ReadError(error) => {
                let reason = format!("the guest's output could not be read to its end: {error}");
                self.current.report(&mut self.emitter).warn_of_ending(&reason);
                let doubt = Verdict::new(Status::Incomplete, &reason);
                self.interfere_with_all(Interference::Doubted(doubt));
            }
            HostEvent::Warning(message) => {
                self.current.report(&mut self.emitter).warn_of_ending(&message);
            }
            HostEvent::Error(message) => self.current.report(&mut self.emitter).error(&message),
            HostEvent::Activity(kind) => self.current.report(&mut self.emitter).emit(kind),
        }
    }

    fn finish(&mut self, exit: Option<Exit>) -> Arc<Outcome> {
        if self.between_runs() == BetweenRuns::MayBeginRun && !self.is_working() {
            let warning = "the guest accepted a prompt, and no run followed";
            self.current.report(&mut self.emitter).warn_of_ending(warning);
        }
        for mut run in self.take_open_runs() {
            let is_last = run.id().is_none_or(|id| id.get() == self.emitter.runs());
            if is_last {
                let outside = std::mem::take(&mut self.current.state.totals);
                outside.add_to(&mut run.state.totals.outcome);
            }
            self.conclude(run, exit.filter(|_| is_last));
        }
        let crash = self.crash(exit);
        let mut last = self.last.take().map_or_else(
            || Arc::new(Outcome::new(Status::Incomplete, "the stream has no run")),
            |(_, outcome)| outcome,
        );
        // The last run can have concluded before the input ended.
        if let Some(exit) = crash.filter(|_| last.is_success() && last.exit.is_none()) {
            self.current.report(&mut self.emitter).warn_of_ending(&crash_after_success(exit));
        }
        let outside = std::mem::take(&mut self.current.state.totals);
        let was_stopped = self.stop.is_some();
        if (last.exit, last.was_stopped) != (exit, was_stopped) || !outside.is_empty() {
            let last = Arc::make_mut(&mut last);
            outside.add_to(last);
            last.exit = exit;
            last.was_stopped = was_stopped;
        }
        last
    }

    #[inline]
    fn activities(&mut self) -> &mut VecDeque<Activity> {
        &mut self.emitter.activities
    }

    fn leaves_run(&self, item: &Item<AnyRecord>) -> bool {
        input_of::<F>(item).is_some_and(|input| {
            let names_another =
                self.key_of(input).zip(self.current.key).is_some_and(|(a, b)| a != b);
            names_another || self.begins_another(input)
        })
    }

    fn is_working(&self) -> bool {
        !self.working.is_empty() || (self.current.exists() && !self.current.has_ended())
    }

    fn has_ended(&self) -> bool {
        !self.is_working() && (self.last.is_some() || self.has_open_run())
    }

    fn has_open_run(&self) -> bool {
        self.current.exists() || !self.working.is_empty() || !self.trailing.is_empty()
    }

    fn between_runs(&self) -> BetweenRuns {
        F::Dialect::between_runs(&self.stream)
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
    }

    fn clone_box(&self) -> Box<dyn AnyEngine> {
        Box::new(self.clone())
    }
}
