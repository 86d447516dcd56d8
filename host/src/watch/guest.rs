//! One supervised guest: its output, its deadlines and its end.

use std::sync::Arc;

use guestwire_protocol::{Format, FormatOption};

use super::exit_wait::ExitWait;
use super::hints::Hints;
use super::input::Input;
use super::limits::{Limits, Time, earliest, is_due};
use super::merge::Merge;
use super::read_ahead::{ReadAhead, Urgency};
use super::shutdown::{Action, Overdue, Presence, Shutdown};
use super::silence::Silence;
use super::wiring::{StdinState, Wiring};
use crate::follow::{Flow, Follower};
use crate::model::{
    ActivityKind, Budget, ExitFile, Gap, HostAct, Outcome, PerPipe, Pipe, Stop, StopPoint, Update,
    Usage,
};
use crate::runs::{BetweenRuns, Detail, Engine, InputKind};

/// How long a guest must be silent before one record is enough to detect its format.
const PAUSE: Time = Time::from_millis(100);

const PIPES: [Pipe; 2] = [Pipe::Stdout, Pipe::Stderr];

/// Whether the follower must be told that the guest has gone quiet while its format is being detected.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Pause {
    NotNeeded,
    DueAt(Time),
    /// The follower has been told, and nothing has been read since.
    Told,
}

/// Reads one guest's output, and decides when the guest is stopped. After each input, call
/// [`judge_next`](Self::judge_next) until it returns `None`, and pass each update to
/// [`on_delivered`](Self::on_delivered) once the host has taken it.
#[derive(Debug)]
pub struct Watch {
    pub follower: Follower,
    pub limits: Limits,
    /// Whether the host waits for the guest's answer to a request.
    pub awaits_response: bool,
    /// Whether the host waits for the handshake, during which silence counts towards the idle timeout.
    pub awaits_handshake: bool,
    shutdown: Shutdown,
    silence: Silence,
    stdin: StdinState,
    merge: Merge,
    read_ahead: ReadAhead,
    exit_wait: ExitWait,
    hints: Hints,
    pause: Pause,
    /// A stop whose position in the output is not known yet. It gets one when the engine has
    /// processed all that was read before the stop.
    unplaced_stop: Option<StopPoint>,
    stop: Option<StopPoint>,
    gap: Option<Gap>,
    earlier_usage: Option<Usage>,
    outcome: Option<Arc<Outcome>>,
}

impl Watch {
    pub fn new(mut follower: Follower, limits: Limits, wiring: Wiring) -> Self {
        follower.begin(follower.format());
        follower.engine.set_budget(limits.budget);
        match wiring.has_stderr {
            true => follower.engine.set_input_kind(InputKind::Process),
            false => follower.pipes.stderr.end(Flow::Closed),
        }
        Self {
            earlier_usage: follower.engine.earlier_usage(),
            follower,
            limits,
            awaits_response: false,
            awaits_handshake: false,
            shutdown: Shutdown::new(wiring.transport, limits),
            silence: Silence::default(),
            stdin: wiring.stdin,
            merge: Merge::default(),
            read_ahead: ReadAhead::default(),
            exit_wait: ExitWait::default(),
            hints: Hints::default(),
            pause: Pause::NotNeeded,
            unplaced_stop: None,
            stop: None,
            gap: None,
            outcome: None,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.follower.engine
    }

    /// Whether the guest runs, and has not been told to stop.
    pub fn is_undisturbed(&self) -> bool {
        self.shutdown.is_undisturbed()
    }

    pub fn is_open(&self, pipe: Pipe) -> bool {
        self.follower.pipes.get(pipe).is_open()
    }

    /// The outcome in [`Update::Finished`], once `judge_next` has returned that update.
    pub fn outcome(&self) -> Option<&Arc<Outcome>> {
        self.outcome.as_ref()
    }

    /// How the guest ended, for its recording.
    pub fn exit_file(&self) -> ExitFile {
        let has_passed_budget = self.engine().stop() == Some(Stop::OverBudget);
        let mut options = self.engine().options().iter();
        ExitFile {
            exit: self.shutdown.exit(),
            was_stopped: self.shutdown.was_stopped(),
            stop: self.stop,
            budget: if has_passed_budget { self.limits.budget } else { Budget::new() },
            earlier_usage: self.earlier_usage,
            gap: self.gap,
            option: options.find_map(|option| FormatOption::from_recorded(option.recorded_as()?)),
        }
    }

    /// How much to read from `pipe`. `None` while the host has yet to take what was read before.
    pub fn read_size(&mut self, pipe: Pipe) -> Option<usize> {
        let urgency = match (self.awaits_response, self.exit_wait.has_begun()) {
            (true, _) => Urgency::AwaitsResponse,
            (false, true) => Urgency::HasEnded,
            (false, false) => Urgency::None,
        };
        self.read_ahead.size(pipe, &mut self.follower, &self.shutdown, urgency)
    }

    pub fn handle(&mut self, input: Input<'_>, now: Time) {
        match input {
            Input::Read(pipe, bytes) => {
                self.follower.pipes.get_mut(pipe).feed(bytes);
                self.merge.on_read(now);
                self.read_ahead.on_read(pipe, self.shutdown.presence);
                self.pause = Pause::NotNeeded;
                if self.follower.is_detecting() {
                    self.silence.restart(now);
                }
            }
            Input::Closed(pipe) => self.follower.pipes.get_mut(pipe).end(Flow::Closed),
            Input::Broken(pipe, error) => {
                self.break_pipe(pipe, error);
                if pipe == Pipe::Stdout {
                    self.shutdown.on_stdout_broken(now);
                }
            }
            Input::Wrote(bytes) => self.on_write(bytes, now),
            Input::StdinClosed if self.stdin == StdinState::Closed => {}
            Input::StdinClosed => {
                self.stdin = StdinState::Closed;
                self.tell(HostAct::CloseStdin);
                self.silence.restart(now);
            }
            Input::Cancel => self.stop(Stop::Cancel, now),
            Input::StuckOnTerminal => self.hints.on_stuck_on_terminal(&mut self.follower),
            Input::Exited(exit) => self.shutdown.on_exit(exit, now),
            Input::CleanedUp { left_behind } => {
                if let Some(warning) = self.shutdown.on_cleaned_up(left_behind) {
                    self.warn(warning);
                }
            }
            Input::Timer => self.on_timer(now),
        }
        self.advance(now);
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.shutdown.actions.pop_front()
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        let pause_at = if let Pause::DueAt(at) = self.pause { Some(at) } else { None };
        let always = earliest([self.shutdown.deadline(), self.merge.deadline(), pause_at]);
        if !self.is_undisturbed() {
            return always;
        }
        let questions = self.engine().exchange().questions.iter();
        earliest([
            always,
            self.limits.timeout,
            self.idle_deadline(),
            self.exit_wait.deadline(self.limits.drain),
            self.hints.deadline(self.engine(), self.stdin),
            earliest(questions.map(|question| question.lapses_at)),
        ])
    }

    /// The next update from the bytes read so far. `None` means that another input is needed.
    pub fn judge_next(&mut self, now: Time) -> Option<Update> {
        let update = self.next_update(now).or_else(|| {
            self.place_stop()?;
            self.next_update(now)
        });
        match &update {
            Some(Update::Item(_, item)) if item.record().is_some() => {
                self.hints.on_record();
                // If the host's answers are not visible here, the guest's next record shows that
                // its questions were answered.
                if !self.sees_answers() {
                    self.follower.engine.exchange_mut().questions.forget_before(item.line);
                }
            }
            Some(Update::Activity(activity)) => self.on_activity(&activity.kind, now),
            Some(Update::Finished(outcome)) => self.outcome = Some(Arc::clone(outcome)),
            Some(_) => {}
            None if self.pause == Pause::NotNeeded && self.follower.is_detecting() => {
                self.pause = Pause::DueAt(now + PAUSE);
            }
            None => {}
        }
        self.advance(now);
        update.inspect(|_| self.read_ahead.on_judged())
    }

    /// Notes that the host has taken `update`. `place` is how far each pipe had been processed when
    /// the update was made.
    pub fn on_delivered(&mut self, update: &Update, place: PerPipe<u64>, now: Time) {
        self.read_ahead.on_delivered(place);
        match update {
            Update::Item(_, item) => self.silence.on_item(item, now),
            _ if self.engine().detail() != Detail::All => self.silence.restart(now),
            _ => {}
        }
    }

    /// Begins to stop the guest, unless it is stopping or has exited.
    pub fn stop(&mut self, stop: Stop, now: Time) {
        if !self.is_undisturbed() {
            return;
        }
        self.hints.on_stop(stop, &mut self.follower, self.stdin);
        let was_all = (self.record_pipes().iter())
            .all(|pipe| !self.is_open(*pipe) || self.read_size(*pipe).is_some());
        let was_stdin_open = self.stdin != StdinState::Closed;
        self.unplaced_stop =
            Some(StopPoint { stop, stdout_bytes: 0, stderr_bytes: 0, was_all, was_stdin_open });
        self.follower.pause();
        self.shutdown.terminate(now);
    }

    /// Passes a host's act to the engine. After the last outcome it is dropped, since no update may
    /// follow that.
    pub fn tell(&mut self, act: HostAct) {
        if self.outcome.is_none() {
            self.follower.tell(act);
        }
    }

    pub fn warn(&mut self, message: &str) {
        self.tell(HostAct::Warn(message.into()));
    }

    fn next_update(&mut self, now: Time) -> Option<Update> {
        if self.follower.engine.activities().is_empty() {
            let may_wait = self.unplaced_stop.is_none();
            if self.read_ahead.is_full() || (may_wait && self.merge.holds(&mut self.follower, now))
            {
                return None;
            }
            let is_gone = self.shutdown.presence == Presence::Gone;
            if is_gone && may_wait && self.follower.next_pipe().is_none() {
                // Only a follower that holds its output back for detection can fail.
                _ = self.follower.finish(self.shutdown.exit());
            }
        }
        self.follower.next_update()
    }

    fn place_stop(&mut self) -> Option<()> {
        let mut point = self.unplaced_stop.take()?;
        let judged = self.follower.judged();
        point.stdout_bytes = judged.stdout;
        if self.engine().has_records_on_stderr() {
            point.stderr_bytes = judged.stderr;
        }
        self.stop = Some(point);
        self.follower.host_actions.stop = self.stop;
        Some(())
    }

    /// Brings the shutdown, the pipes and the wait for the exit up to date after an input or an update.
    fn advance(&mut self, now: Time) {
        // The engine enforces the budget, since that stop must take effect ahead of a run's ending.
        if self.engine().stop().is_some() {
            self.shutdown.terminate(now);
        }
        if !PIPES.into_iter().any(|pipe| self.is_open(pipe)) {
            self.shutdown.on_pipes_closed(now);
        }
        if !self.shutdown.reads_pipes() {
            self.follower.pipes.stdout.end(Flow::Closed);
            self.follower.pipes.stderr.end(Flow::Closed);
        }
        self.exit_wait.update(&self.follower.engine, self.stdin, now);
    }

    fn on_activity(&mut self, kind: &ActivityKind, now: Time) {
        self.silence.on_activity(kind, now);
        match kind {
            ActivityKind::RunStart { .. } => self.exit_wait.on_run_start(now),
            ActivityKind::InputRequest { id, timeout: Some(timeout), .. } => {
                let questions = &mut self.follower.engine.exchange_mut().questions;
                if let Some(question) = questions.get_mut(id.as_deref().unwrap_or_default()) {
                    question.lapses_at = now.checked_add(*timeout);
                }
            }
            _ => {}
        }
    }

    fn on_write(&mut self, bytes: &[u8], now: Time) {
        // What the guest waited for has come, so its silence counts from now.
        if self.awaits_input() {
            self.silence.restart(now);
        }
        if self.stdin == StdinState::AwaitsCommand {
            self.stdin = StdinState::Open;
        }
        if !self.sees_answers() {
            self.follower.engine.exchange_mut().questions.forget_all();
        }
        self.tell(HostAct::Write(bytes.into()));
    }

    fn on_timer(&mut self, now: Time) {
        self.merge.on_timer(now);
        if matches!(self.pause, Pause::DueAt(at) if at <= now) {
            self.pause = Pause::Told;
            self.follower.pause();
        }
        if let Some(overdue) = self.shutdown.on_timer(now) {
            self.on_overdue(overdue);
        }
        if !self.is_undisturbed() {
            return;
        }
        let questions = self.engine().exchange().questions.iter();
        let lapsed = questions.filter(|it| is_due(it.lapses_at, now)).map(|it| it.id.clone());
        for id in lapsed.collect::<Vec<_>>() {
            self.silence.restart(now);
            self.tell(HostAct::Lapse(id));
        }
        self.hints.on_timer(&mut self.follower, self.stdin, now);
        let drain = self.limits.drain;
        if is_due(self.limits.timeout, now) {
            self.stop(Stop::Timeout, now);
        } else if is_due(self.idle_deadline(), now) {
            self.stop(Stop::IdleTimeout, now);
        } else if is_due(self.exit_wait.deadline(drain), now) {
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

    fn break_pipe(&mut self, pipe: Pipe, error: String) {
        if self.is_open(pipe) && self.record_pipes().contains(&pipe) {
            self.gap = Some(Gap::ReadError);
        }
        self.follower.pipes.get_mut(pipe).end(Flow::Broken(error));
    }

    fn record_pipes(&self) -> &'static [Pipe] {
        if self.engine().has_records_on_stderr() { &PIPES } else { &PIPES[..1] }
    }

    fn sees_answers(&self) -> bool {
        matches!(self.stdin, StdinState::Open | StdinState::AwaitsCommand)
            && self.engine().format().and_then(Format::input_format).is_some()
    }

    /// Whether the guest waits for a prompt or an answer, so that the idle timeout does not apply.
    fn awaits_input(&self) -> bool {
        let (engine, exchange) = (self.engine(), self.engine().exchange());
        let awaits_prompt = self.stdin != StdinState::Closed
            && !self.awaits_handshake
            && !exchange.prompts.has_unanswered()
            && !engine.is_working()
            && engine.between_runs() == BetweenRuns::AwaitsPrompt;
        awaits_prompt
            || self.stdin == StdinState::AwaitsCommand
            || exchange.questions.hold_guest_up()
    }

    fn idle_deadline(&self) -> Option<Time> {
        let limit = self.limits.idle_timeout.filter(|_| !self.awaits_input())?;
        self.silence.deadline(limit, self.read_ahead.has_waiting_updates())
    }
}
