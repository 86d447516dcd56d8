//! When a guest is stopped.

use std::sync::Arc;

use super::dialogs::Dialogs;
use super::event::Event;
use super::hints::Hints;
use super::limits::{Limits, Time, earliest, is_due};
use super::merge::Merge;
use super::meter::Meter;
use super::read_ahead::ReadAhead;
use super::shutdown::{Action, Overdue, Presence, Shutdown, Transport};
use super::silence::Silence;
use super::stay::Stay;
use super::stdin::{Stdin, StdinKind};
use guestwire_protocol::FormatOption;

use crate::follow::{Flow, Follower};
use crate::model::{
    ActivityKind, Budget, ExitFile, Gap, Outcome, PerPipe, Pipe, RunId, Stop, StopPoint, Update,
};
use crate::runs::{BetweenRuns, Engine, HostEvent};

/// How long a guest must be silent before one record is enough to tell its format.
const PAUSE: Time = Time::from_millis(100);

const PIPES: [Pipe; 2] = [Pipe::Stdout, Pipe::Stderr];

/// One supervised guest.
///
/// In a loop: take [`poll_update`](Self::poll_update) as fast as the host allows, do what
/// [`poll_action`](Self::poll_action) says, wait for a read of [`read_size`](Self::read_size), another
/// event or [`poll_timeout`](Self::poll_timeout), and [`handle`](Self::handle) it. No deadline waits for the host.
#[derive(Debug, Clone)]
pub struct Watch {
    follower: Follower,
    limits: Limits,
    shutdown: Shutdown,
    silence: Silence,
    dialogs: Dialogs,
    stdin: Stdin,
    merge: Merge,
    read_ahead: ReadAhead,
    meter: Option<Meter>,
    stay: Stay,
    hints: Hints,
    /// When a guest whose format is still in doubt will have been quiet for a while.
    pause_at: Option<Time>,
    stop: Option<StopPoint>,
    gap: Option<Gap>,
}

impl Watch {
    /// A pipe that the guest does not have must be closed in `follower`.
    pub fn new(follower: Follower, limits: Limits, transport: Transport, stdin: StdinKind) -> Self {
        Self {
            stdin: Stdin::new(stdin, follower.engine.format()),
            meter: Meter::new(&follower, limits.budget),
            follower,
            limits,
            shutdown: Shutdown::new(transport, limits),
            silence: Silence::default(),
            dialogs: Dialogs::default(),
            merge: Merge::default(),
            read_ahead: ReadAhead::default(),
            stay: Stay::default(),
            hints: Hints::default(),
            pause_at: None,
            stop: None,
            gap: None,
        }
    }

    pub fn engine(&mut self) -> &mut Engine {
        &mut self.follower.engine
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// How the guest ended, for its recording.
    pub fn ending(&self) -> ExitFile {
        ExitFile {
            exit: self.shutdown.exit(),
            was_stopped: self.shutdown.was_stopped(),
            stop: self.stop,
            budget: self.passed_budget().unwrap_or_default(),
            gap: self.gap,
            option: self
                .follower
                .engine
                .options()
                .iter()
                .find_map(|option| FormatOption::from_recorded(option.recorded_as()?)),
        }
    }

    /// Whether [`Event::Wrote`] needs its bytes.
    pub fn reads_stdin(&self) -> bool {
        self.stdin.shows_answers()
    }

    pub fn is_open(&mut self, pipe: Pipe) -> bool {
        self.follower.pipes.get_mut(pipe).is_open()
    }

    /// How much to read from `pipe`. `None` while the host has yet to take what was read before.
    pub fn read_size(&mut self, pipe: Pipe) -> Option<usize> {
        self.read_ahead.size(pipe, &mut self.follower, &self.shutdown, self.stay.has_begun())
    }

    pub fn handle(&mut self, event: Event<'_>, now: Time) {
        match event {
            Event::Read(pipe, bytes) => {
                self.follower.pipes.get_mut(pipe).feed(bytes);
                self.merge.on_read(now);
                self.read_ahead.on_read(pipe, bytes, self.shutdown.presence);
                if self.follower.is_detecting() {
                    self.silence.restart(now);
                }
                if pipe == Pipe::Stdout
                    && self.meter.as_mut().is_some_and(|meter| meter.feed(bytes))
                {
                    self.shutdown.terminate(now);
                }
            }
            Event::Closed(pipe) => self.follower.pipes.get_mut(pipe).end(Flow::Closed),
            Event::Broken(pipe, error) => {
                self.break_pipe(pipe, error);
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
            Event::StuckOnTerminal => self.hints.on_stuck_on_terminal(&mut self.follower.engine),
            Event::Exited(exit) => self.shutdown.on_exit(exit, now),
            Event::CleanedUp { left_behind } => {
                if let Some(warning) = self.shutdown.on_cleaned_up(left_behind) {
                    self.warn(warning);
                }
            }
            Event::Timer => self.on_timer(now),
        }
        self.advance(now);
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.shutdown.actions.pop_front()
    }

    pub fn poll_timeout(&mut self) -> Option<Time> {
        let always = earliest([self.shutdown.deadline(), self.merge.deadline(), self.pause_at]);
        if !self.shutdown.is_undisturbed() {
            return always;
        }
        earliest([
            always,
            self.limits.timeout,
            self.idle_deadline(),
            self.stay.deadline(self.limits.drain),
            self.hints.deadline(&self.follower.engine, &self.stdin),
            self.dialogs.deadline(),
        ])
    }

    /// The next update. `None` means that an event is needed, or that [`Update::Finished`] has come.
    pub fn poll_update(&mut self, now: Time) -> Option<Update> {
        if self.follower.engine.activities().is_empty() {
            if self.merge.holds(&mut self.follower, now) {
                return None;
            }
            if self.shutdown.presence == Presence::Gone && self.follower.next_pipe().is_none() {
                // Only a follower that holds its output back for detection can fail.
                _ = self.follower.finish(self.shutdown.exit());
            }
        }
        let Some(update) = self.follower.next_update() else {
            if self.follower.is_detecting() && self.read_ahead.has_news() {
                self.pause_at = Some(now + PAUSE);
            }
            return None;
        };
        match &update {
            Update::Item(_, item) => {
                self.silence.on_item(item, now);
                if let Some(record) = item.record() {
                    self.hints.on_record();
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
        self.hints.on_stop(stop, &mut self.follower.engine, &self.stdin);
        let (mut read, mut was_all) = (PerPipe::<u64>::default(), true);
        for &pipe in self.record_pipes() {
            *read.get_mut(pipe) = self.follower.pipes.get(pipe).last_end();
            was_all &= !self.is_open(pipe) || self.read_size(pipe).is_some();
        }
        self.stop = Some(StopPoint {
            stop,
            stdout_bytes: read.stdout,
            stderr_bytes: read.stderr,
            was_all,
            was_stdin_open: self.stdin.kind != StdinKind::Closed,
        });
        self.follower.intervention.stop = self.stop;
        self.shutdown.terminate(now);
        self.advance(now);
    }

    pub fn warn(&mut self, message: &str) {
        self.follower.engine.handle(HostEvent::Warning(message.into()));
    }

    /// Draws the consequences of whatever has just happened.
    fn advance(&mut self, now: Time) {
        // The engine keeps the budget, since it must act ahead of a run's ending.
        if self.follower.engine.stop().is_some() {
            self.shutdown.terminate(now);
        }
        if !PIPES.into_iter().any(|pipe| self.is_open(pipe)) {
            self.shutdown.on_pipes_closed(now);
        }
        if !self.shutdown.reads_pipes() {
            self.follower.pipes.stdout.end(Flow::Closed);
            self.follower.pipes.stderr.end(Flow::Closed);
        }
        self.stay.update(&self.follower.engine, &self.stdin, now);
    }

    fn on_activity(&mut self, kind: &ActivityKind, run: Option<RunId>, now: Time) {
        self.silence.on_activity(kind, now);
        match kind {
            ActivityKind::RunStart { .. } => self.stay.on_run_start(run, now),
            ActivityKind::RunEnd(_) => self.dialogs.on_run_end(),
            // The guest has withdrawn its question.
            ActivityKind::InputAnswer { id, .. } => _ = self.dialogs.close(id),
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
                self.follower
                    .engine
                    .handle(HostEvent::Activity(ActivityKind::input_answer(id, answer)));
            }
        }
    }

    fn on_timer(&mut self, now: Time) {
        self.merge.on_timer(now);
        if self.pause_at.take_if(|pause_at| *pause_at <= now).is_some() {
            self.follower.pause();
        }
        if let Some(overdue) = self.shutdown.on_timer(now) {
            self.on_overdue(overdue);
        }
        if !self.shutdown.is_undisturbed() {
            return;
        }
        while let Some(id) = self.dialogs.pop_lapsed(now) {
            self.silence.restart(now);
            self.follower.engine.handle(HostEvent::Activity(ActivityKind::input_answer(id, None)));
        }
        self.hints.on_timer(&mut self.follower.engine, &self.stdin, now);
        let drain = self.limits.drain;
        if is_due(self.limits.timeout, now) {
            self.stop(Stop::Timeout, now);
        } else if is_due(self.idle_deadline(), now) {
            self.stop(Stop::IdleTimeout, now);
        } else if is_due(self.stay.deadline(drain), now)
            && self.stay.is_over(&self.follower, &self.stdin, now)
        {
            self.warn(&format!(
                "the guest was still there {drain:?} after its ending, and was stopped"
            ));
            self.stop(Stop::Cancel, now);
        }
    }

    fn on_overdue(&mut self, overdue: Overdue) {
        match overdue {
            Overdue::Exit => self.warn("the guest was killed, and is not known to be gone"),
            Overdue::Connection => {
                let error = format!("it was still open {:?} after the exit", self.limits.drain);
                for pipe in PIPES {
                    self.break_pipe(pipe, error.clone());
                }
            }
        }
    }

    /// The budget, if the guest has passed it in what was read, whether or not the host has taken that.
    fn passed_budget(&self) -> Option<Budget> {
        let budget = Some(self.limits.budget).filter(|budget| *budget != Budget::new())?;
        let mut ahead = self.follower.clone();
        while ahead.next_update().is_some() {}
        (ahead.engine.stop() == Some(Stop::OverBudget)).then_some(budget)
    }

    fn break_pipe(&mut self, pipe: Pipe, error: String) {
        if self.is_open(pipe) && self.record_pipes().contains(&pipe) {
            self.gap = Some(Gap::ReadError);
        }
        self.follower.pipes.get_mut(pipe).end(Flow::Broken(error));
    }

    fn record_pipes(&self) -> &'static [Pipe] {
        if self.follower.engine.has_records_on_stderr() { &PIPES } else { &PIPES[..1] }
    }

    /// Whether the guest is rightly silent: it waits for a prompt, or for a person's answer.
    fn awaits_input(&self) -> bool {
        let engine = &self.follower.engine;
        let awaits_prompt = self.stdin.may_bring_prompt()
            && !engine.is_working()
            && engine.between_runs() == BetweenRuns::AwaitsPrompt;
        awaits_prompt || self.stdin.kind == StdinKind::AwaitsCommand || self.dialogs.hold_guest_up()
    }

    fn idle_deadline(&mut self) -> Option<Time> {
        let limit = self.limits.idle_timeout.filter(|_| !self.awaits_input())?;
        let has_unread_item = self.follower.next_pipe().is_some() && !self.follower.is_detecting();
        let has_unread_output = has_unread_item || !self.follower.engine.activities().is_empty();
        self.silence.deadline(limit, has_unread_output)
    }
}
