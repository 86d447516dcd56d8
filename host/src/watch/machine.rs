//! When a guest is stopped.

use std::sync::Arc;
use std::time::Duration;

use guestwire_protocol::internal::Stderr;

use super::dialogs::Dialogs;
use super::limits::{Limits, Time, earliest, is_due};
use super::merge::Merge;
use super::read_ahead::ReadAhead;
use super::shutdown::{Action, Overdue, Presence, Shutdown, Transport};
use super::silence::Silence;
use super::stdin::{Stdin, StdinKind};
use crate::follow::{Flow, PerPipe, Pipeline};
use crate::model::{ActivityKind, Exit, Outcome, Pipe, RunId, Stop, Update};
use crate::runs::{AnyEngine, BetweenRuns, HostEvent};

const PIPES: [Pipe; 2] = [Pipe::Stdout, Pipe::Stderr];

/// How long a guest with an open stdin can be without a record before the host gets a hint.
const STDIN_HINT_AFTER: Duration = Duration::from_secs(5);

const STDIN_HINT: &str = "the guest is silent while its stdin is open; it may be waiting for input, or for the end of it";
const TERMINAL_HINT: &str = "the guest is suspended because it used the terminal, as for a password \
    or a confirmation; a supervised guest cannot, so give it that input another way";

/// What the shell saw.
#[derive(Debug)]
pub enum Event<'a> {
    Read(Pipe, &'a [u8]),
    Closed(Pipe),
    Broken(Pipe, String),
    /// The host wrote this to the guest's stdin.
    Wrote(&'a [u8]),
    StdinClosed,
    Cancel,
    StuckOnTerminal,
    Exited(Option<Exit>),
    /// The answer to [`Action::CleanUp`].
    CleanedUp {
        left_behind: bool,
    },
    /// The pipes have been given their turn, so a deadline that has passed counts.
    Timer,
}

/// One supervised guest.
///
/// In a loop: take [`poll_update`](Self::poll_update) as fast as the host allows, do what
/// [`poll_action`](Self::poll_action) says, wait for a read of [`read_size`](Self::read_size), another
/// event or [`poll_timeout`](Self::poll_timeout), and [`handle`](Self::handle) it. No deadline waits for the host.
#[derive(Debug, Clone)]
pub struct Watch {
    pipeline: Pipeline,
    limits: Limits,
    shutdown: Shutdown,
    silence: Silence,
    dialogs: Dialogs,
    stdin: Stdin,
    merge: Merge,
    read_ahead: ReadAhead,
    /// When the wait for a guest that stays began.
    ended_at: Option<Time>,
    /// The last run that has been seen to begin, if only by looking ahead.
    last_run: Option<RunId>,
    stop: Option<PendingStop>,
    /// Whether a time limit was reached while the guest waited for its next run.
    owes_run: bool,
    held_pipes: bool,
    has_hinted_at_stdin: bool,
    has_hinted_at_terminal: bool,
}

/// A stop takes its place in the stream after the bytes that were read before it.
#[derive(Debug, Clone, Copy)]
struct PendingStop {
    stop: Stop,
    read_before: PerPipe<u64>,
    /// Whether those were all that the guest had written, as far as can be known.
    was_all: bool,
}

impl Watch {
    /// A pipe that the guest does not have must be closed in `pipeline`.
    pub fn new(pipeline: Pipeline, limits: Limits, transport: Transport, stdin: StdinKind) -> Self {
        Self {
            stdin: Stdin::new(stdin, pipeline.engine.format()),
            pipeline,
            limits,
            shutdown: Shutdown::new(transport, limits),
            silence: Silence::default(),
            dialogs: Dialogs::default(),
            merge: Merge::default(),
            read_ahead: ReadAhead::default(),
            ended_at: None,
            last_run: None,
            stop: None,
            owes_run: false,
            held_pipes: false,
            has_hinted_at_stdin: false,
            has_hinted_at_terminal: false,
        }
    }

    pub fn engine(&mut self) -> &mut dyn AnyEngine {
        &mut *self.pipeline.engine
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The guest's exit, and whether it was told to stop.
    pub fn ending(&self) -> (Option<Exit>, bool) {
        (self.shutdown.exit, self.shutdown.has_signalled())
    }

    /// Whether [`Event::Wrote`] needs its bytes.
    pub fn reads_stdin(&self) -> bool {
        self.stdin.shows_answers()
    }

    pub fn is_open(&mut self, pipe: Pipe) -> bool {
        self.pipeline.pipes.get_mut(pipe).is_open()
    }

    /// How much to read from `pipe`. `None` while the host has yet to take what was read before.
    pub fn read_size(&mut self, pipe: Pipe) -> Option<usize> {
        self.read_ahead.size(pipe, &mut self.pipeline, &self.shutdown, self.ended_at.is_some())
    }

    pub fn handle(&mut self, event: Event<'_>, now: Time) {
        match event {
            Event::Read(pipe, bytes) => {
                self.pipeline.pipes.get_mut(pipe).feed(bytes);
                self.merge.on_read(now);
                self.read_ahead.on_read(pipe, self.shutdown.presence);
            }
            Event::Closed(pipe) => self.pipeline.pipes.get_mut(pipe).end(Flow::Closed),
            Event::Broken(pipe, error) => {
                self.pipeline.pipes.get_mut(pipe).end(Flow::Broken(error));
                if pipe == Pipe::Stdout {
                    self.shutdown.on_stdout_broken(now);
                }
            }
            Event::Wrote(bytes) => self.on_write(bytes, now),
            Event::StdinClosed => {
                self.stdin.close();
                self.silence.restart(now);
            }
            Event::Cancel => self.stop(Stop::Cancel, now),
            Event::StuckOnTerminal => {
                if !std::mem::replace(&mut self.has_hinted_at_terminal, true) {
                    self.warn(TERMINAL_HINT);
                }
            }
            Event::Exited(exit) => self.shutdown.on_exit(exit, now),
            Event::CleanedUp { left_behind } => self.on_gone(left_behind),
            Event::Timer => self.on_timer(now),
        }
        self.advance(now);
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.shutdown.actions.pop_front()
    }

    pub fn poll_timeout(&mut self) -> Option<Time> {
        let always = earliest([self.shutdown.deadline(), self.merge.deadline()]);
        if !self.shutdown.is_undisturbed() {
            return always;
        }
        let waits = [self.idle_deadline(), self.stay_deadline()];
        let others = [always, self.limits.timeout, self.hint_deadline(), self.dialogs.deadline()];
        earliest(waits.into_iter().chain(others))
    }

    /// The next update. `None` means that an event is needed, or that [`Update::Finished`] has come.
    pub fn poll_update(&mut self, now: Time) -> Option<Update> {
        if self.pipeline.engine.activities().is_empty() {
            self.apply_stop();
            if self.merge.holds(&mut self.pipeline, now) {
                return None;
            }
            if self.shutdown.presence == Presence::Gone && self.pipeline.next_pipe().is_none() {
                self.conclude();
            }
        }
        let update = self.pipeline.next_update()?;
        match &update {
            Update::Item(_, item) => {
                self.silence.on_item(item, now);
                if let Some(record) = item.record() {
                    self.stdin.on_record(record);
                    // Where answers cannot be seen, the guest's next record is the sign of one.
                    if !self.stdin.shows_answers() {
                        self.dialogs.forget_all();
                    }
                }
                self.advance(now);
            }
            Update::Activity(activity) => self.on_activity(&activity.kind, activity.run, now),
            Update::Finished(_) => {}
        }
        Some(update)
    }

    /// Once the guest is gone, what [`Update::Finished`] will hold, however much the host has yet to take.
    pub fn final_outcome(&self, now: Time) -> Option<Arc<Outcome>> {
        let mut ahead = (self.shutdown.presence == Presence::Gone).then(|| self.clone())?;
        std::iter::from_fn(|| ahead.poll_update(now)).find_map(|update| {
            if let Update::Finished(outcome) = update { Some(outcome) } else { None }
        })
    }

    /// Begins to stop the guest, unless it is stopping or has exited.
    pub fn stop(&mut self, stop: Stop, now: Time) {
        if !self.shutdown.is_undisturbed() {
            return;
        }
        let pipes = &self.pipeline.pipes;
        let read_before = PerPipe { stdout: pipes.stdout.fed(), stderr: pipes.stderr.fed() };
        let was_all = self
            .record_pipes()
            .iter()
            .all(|&pipe| !self.is_open(pipe) || self.read_size(pipe).is_some());
        self.stop = Some(PendingStop { stop, read_before, was_all });
        self.shutdown.terminate(now);
        self.advance(now);
    }

    pub fn warn(&mut self, message: &str) {
        self.pipeline.engine.handle(HostEvent::Warning(message.into()));
    }

    /// Draws the consequences of whatever has just happened.
    fn advance(&mut self, now: Time) {
        // The engine keeps the budget, since it must act ahead of a run's ending.
        if self.pipeline.engine.stop().is_some() {
            self.shutdown.terminate(now);
        }
        if !PIPES.into_iter().any(|pipe| self.is_open(pipe)) {
            self.shutdown.on_pipes_closed(now);
        }
        if !self.shutdown.reads_pipes() {
            self.pipeline.pipes.stdout.end(Flow::Closed);
            self.pipeline.pipes.stderr.end(Flow::Closed);
        }
        let is_finished = has_nothing_left(&*self.pipeline.engine, &self.stdin);
        self.ended_at = is_finished.then(|| self.ended_at.unwrap_or(now));
    }

    fn on_activity(&mut self, kind: &ActivityKind, run: Option<RunId>, now: Time) {
        self.silence.on_activity(kind, now);
        match kind {
            ActivityKind::RunStart { .. } if run > self.last_run => {
                self.last_run = run;
                self.ended_at = self.ended_at.map(|_| now);
            }
            ActivityKind::RunEnd(_) => self.dialogs.on_run_end(),
            ActivityKind::InputRequest { id, timeout, .. } => {
                self.dialogs.open(id.as_deref(), *timeout, now)
            }
            _ => {}
        }
    }

    fn on_write(&mut self, bytes: &[u8], now: Time) {
        // What the guest waited for has come, so its silence counts from now.
        if self.awaits_input() {
            self.silence.restart(now);
        }
        if !self.stdin.shows_answers() {
            self.dialogs.forget_all();
        }
        for (id, answer) in self.stdin.on_write(bytes) {
            if self.dialogs.close(&id) {
                self.pipeline
                    .engine
                    .handle(HostEvent::Activity(ActivityKind::input_answer(id, answer)));
            }
        }
    }

    fn on_timer(&mut self, now: Time) {
        self.merge.on_timer(now);
        if let Some(overdue) = self.shutdown.on_timer(now) {
            self.on_overdue(overdue);
        }
        if !self.shutdown.is_undisturbed() {
            return;
        }
        while let Some(id) = self.dialogs.pop_lapsed(now) {
            self.silence.restart(now);
            self.pipeline.engine.handle(HostEvent::Activity(ActivityKind::input_answer(id, None)));
        }
        let is_idle = is_due(self.idle_deadline(), now);
        let is_late = is_due(self.limits.timeout, now);
        if self.hint_deadline().is_some_and(|hint| hint <= now || is_late)
            || (is_idle && self.may_wait_on_stdin())
        {
            self.has_hinted_at_stdin = true;
            self.warn(STDIN_HINT);
        }
        if is_late || is_idle {
            self.stop(if is_late { Stop::Timeout } else { Stop::IdleTimeout }, now);
        } else if is_due(self.stay_deadline(), now) {
            self.on_stay(now);
        }
    }

    /// The guest is still there after its ending. Behind a slow host, it may have begun another run since.
    fn on_stay(&mut self, now: Time) {
        let (mut ahead, mut last_run) = (self.pipeline.clone(), self.last_run);
        while let Some(update) = ahead.next_update() {
            if let Update::Activity(activity) = update {
                last_run = last_run.max(activity.run);
            }
        }
        if last_run == self.last_run && has_nothing_left(&*ahead.engine, &self.stdin) {
            let drain = self.limits.drain;
            self.warn(&format!(
                "the guest was still there {drain:?} after its ending, and was stopped"
            ));
            self.stop(Stop::Cancel, now);
        } else {
            self.last_run = last_run;
            self.ended_at = Some(now);
        }
    }

    fn on_overdue(&mut self, overdue: Overdue) {
        match (overdue, self.shutdown.transport) {
            (Overdue::Exit, _) => self.warn("the guest was killed, and is not known to be gone"),
            (Overdue::Pipes, Transport::Child) => self.held_pipes = true,
            // Unlike a pipe, a connection can still have the guest's own output in flight.
            (Overdue::Pipes, Transport::Attached { .. }) => {
                let error = format!("it was still open {:?} after the exit", self.limits.drain);
                for pipe in PIPES {
                    self.pipeline.pipes.get_mut(pipe).end(Flow::Broken(error.clone()));
                }
            }
        }
    }

    fn on_gone(&mut self, left_behind: bool) {
        self.shutdown.presence = Presence::Gone;
        let what = match (left_behind, self.held_pipes) {
            // After a stop, the rest of its group is expected to take its time.
            (true, _) if self.shutdown.has_signalled() => return,
            (true, true) => {
                "that the guest started held its pipes open after the exit, and was stopped"
            }
            (true, false) => {
                "that the guest started was still running after the exit, and was stopped"
            }
            (false, true) => "outside the guest's group still holds its pipes open",
            (false, false) => return,
        };
        self.warn(&format!("a process {what}"));
    }

    /// Tells the engine of a stop, once all that was read before it has been taken.
    fn apply_stop(&mut self) {
        let Some(PendingStop { stop, mut read_before, was_all }) = self.stop else { return };
        let has_earlier_item = self.record_pipes().iter().any(|&pipe| {
            let end = self.pipeline.pipes.get_mut(pipe).next_end();
            end.is_some_and(|end| end <= *read_before.get_mut(pipe))
        });
        if has_earlier_item {
            return;
        }
        self.stop = None;
        let engine = &mut self.pipeline.engine;
        let is_between_runs = !engine.is_working()
            && engine.between_runs() != BetweenRuns::Exits
            && (self.stdin.kind != StdinKind::Closed
                || engine.between_runs() == BetweenRuns::MayBeginRun);
        self.owes_run = is_between_runs && stop != Stop::Cancel;
        engine.handle(HostEvent::Stop(stop));
        if was_all {
            engine.handle(HostEvent::Freeze);
        }
    }

    fn conclude(&mut self) {
        if std::mem::take(&mut self.owes_run) {
            self.pipeline.engine.handle(HostEvent::RunWasDue);
        }
        self.pipeline.finish(self.shutdown.exit);
    }

    fn record_pipes(&self) -> &'static [Pipe] {
        if self.pipeline.engine.format().stderr() == Stderr::Records { &PIPES } else { &PIPES[..1] }
    }

    /// Whether the guest is rightly silent: it waits for a prompt, or for a person's answer.
    fn awaits_input(&self) -> bool {
        let engine = &self.pipeline.engine;
        let awaits_prompt = self.stdin.may_bring_prompt()
            && !engine.is_working()
            && engine.between_runs() == BetweenRuns::AwaitsPrompt;
        awaits_prompt || self.stdin.kind == StdinKind::AwaitsCommand || self.dialogs.hold_guest_up()
    }

    /// Whether an open stdin could be what holds the guest up, and that has not been said.
    fn may_wait_on_stdin(&self) -> bool {
        self.stdin.kind == StdinKind::Open
            && self.stdin.may_bring_prompt()
            && !self.has_hinted_at_stdin
            && self.pipeline.engine.between_runs() == BetweenRuns::Exits
    }

    fn idle_deadline(&mut self) -> Option<Time> {
        let limit = self.limits.idle_timeout.filter(|_| !self.awaits_input())?;
        let has_unread_output =
            self.pipeline.next_pipe().is_some() || !self.pipeline.engine.activities().is_empty();
        self.silence.deadline(limit, has_unread_output)
    }

    fn stay_deadline(&self) -> Option<Time> {
        self.ended_at?.checked_add(self.limits.drain)
    }

    fn hint_deadline(&self) -> Option<Time> {
        (!self.silence.has_seen_record && self.may_wait_on_stdin()).then_some(STDIN_HINT_AFTER)
    }
}

/// Whether a final ending has come, and the guest has no reason to stay.
fn has_nothing_left(engine: &dyn AnyEngine, stdin: &Stdin) -> bool {
    engine.has_ended()
        && match engine.between_runs() {
            BetweenRuns::Exits => true,
            BetweenRuns::AwaitsPrompt => stdin.kind == StdinKind::Closed,
            BetweenRuns::MayBeginRun | BetweenRuns::Works => false,
        }
}
