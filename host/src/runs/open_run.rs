//! A run that has no outcome yet, and the rules that give it one.

use std::sync::Arc;

use guestwire_protocol::Format;

use super::any_dialect::{AnyDialect, AnyInput, AnyStream};
use super::dialect::{ExitContext, Phase};
use super::emitter::Emitter;
use super::exchange::{Reception, TurnEnd};
use super::run::{Existence, Run, RunState};
use super::verdict::Verdict;
use crate::model::{ActivityKind, Cause, Exit, Outcome, RunId, Status, WarningCode};
use crate::recent::Key;

#[derive(Debug, Clone)]
pub struct OpenRun {
    pub key: Option<Key>,
    pub dialect: Box<dyn AnyDialect>,
    pub state: RunState,
    pub verdict_override: VerdictOverride,
    /// Whether this is the first run of its log or of its name, and no record has yet shown whether
    /// its start is missing.
    pub awaits_start: bool,
}

/// What the host did or saw that bears on a run's verdict.
#[derive(Debug, Clone, Default)]
pub enum VerdictOverride {
    #[default]
    None,
    /// The run was stopped before its final ending, or never ran. This verdict holds whatever
    /// follows.
    Stopped(Verdict),
    /// Some of the run's records may be missing, so this verdict replaces a success.
    Doubted(Verdict),
    /// The run had ended when the guest was stopped. What the guest writes as it dies does not
    /// count.
    Frozen,
}

/// What the engine knows of the guest when a run gets its outcome.
pub struct GuestFacts<'a> {
    pub format: Option<Format>,
    pub stream: &'a dyn AnyStream,
    pub context: &'a ExitContext,
    /// A failed exit that the host did not cause.
    pub crash: Option<Exit>,
    pub was_stopped: bool,
}

impl OpenRun {
    pub fn new(dialect: Box<dyn AnyDialect>, verdict_override: VerdictOverride) -> Self {
        Self {
            key: None,
            dialect,
            state: RunState::default(),
            verdict_override,
            awaits_start: false,
        }
    }

    /// False for the placeholder that collects what comes before a run.
    #[inline]
    pub fn exists(&self) -> bool {
        self.state.existence != Existence::Unseen
    }

    pub fn id(&self) -> Option<RunId> {
        if let Existence::Begun(id) = self.state.existence { Some(id) } else { None }
    }

    pub fn has_ended(&self) -> bool {
        self.exists() && self.dialect.phase() != Phase::Working
    }

    pub fn report<'a>(&'a mut self, emitter: &'a mut Emitter) -> Run<'a> {
        Run::new(&mut self.state, emitter)
    }

    #[inline]
    pub fn read(&mut self, input: AnyInput<'_>, stream: &mut dyn AnyStream, out: &mut Emitter) {
        if !matches!(self.verdict_override, VerdictOverride::Frozen) {
            self.dialect.read(input, stream, &mut Run::new(&mut self.state, out));
        }
    }

    /// Sets the override, unless the run's final ending has come or the run was already stopped.
    pub fn override_verdict(&mut self, verdict_override: VerdictOverride) {
        if !self.has_ended() && !matches!(self.verdict_override, VerdictOverride::Stopped(_)) {
            self.verdict_override = verdict_override;
        }
    }

    /// Judges the run, emits its last activities, and returns its id and outcome.
    pub fn into_outcome(
        mut self,
        guest: &GuestFacts<'_>,
        emitter: &mut Emitter,
    ) -> (Option<RunId>, Arc<Outcome>) {
        let mut run = Run::new(&mut self.state, emitter);
        let reported = self.dialect.judge(guest.stream, guest.context, &mut run);
        let obstacle = self
            .state
            .doubt
            .take()
            .or(self.state.obstacle.take())
            .filter(|_| reported.is_success());
        let verdict = obstacle.unwrap_or(reported);
        let mut run = Run::new(&mut self.state, emitter);
        let overruled = match self.verdict_override {
            VerdictOverride::Stopped(stopped) => Some(stopped),
            VerdictOverride::Doubted(doubt) if verdict.is_success() => Some(doubt),
            _ => None,
        };
        if overruled.is_some() {
            run.set_result(None);
        }
        let verdict = overruled.unwrap_or(verdict);
        let verdict = match (guest.crash, verdict.status) {
            (Some(exit), Status::Incomplete) => Verdict {
                line: verdict.line,
                ..Verdict::new(Status::Failed, &format!("the guest {exit}, and {}", verdict.reason))
                    .with_cause(Cause::Crash)
            },
            _ => verdict,
        };
        run.begin();
        run.abandon_steps();
        if let Some(exit) = guest.crash.filter(|_| verdict.is_success()) {
            run.warn_of_ending(WarningCode::Process, &crash_after_success(exit));
        }

        let id = if let Existence::Begun(id) = self.state.existence { Some(id) } else { None };
        let Verdict { status, reason, line, cause } = verdict;
        // The totals have a format, an exit or a stop only if the run was read from stored events.
        let totals = self.state.totals.finish();
        let outcome = Outcome {
            status,
            reason,
            line,
            cause,
            exit: guest.context.exit.or(totals.exit),
            format: totals.format.or(guest.format),
            was_stopped: guest.was_stopped || totals.was_stopped,
            ..totals
        };
        let outcome = Arc::new(outcome);
        emitter.emit(id, None, ActivityKind::RunEnd(Arc::clone(&outcome)));
        let reception = self.state.reception.unwrap_or(Reception::Ran);
        if reception == Reception::Ran {
            emitter.exchange.questions.on_run_end();
        }
        let end = TurnEnd { outcome, reception };
        emitter.exchange.prompts.end(self.state.prompts, &end);
        (id, end.outcome)
    }
}

pub fn crash_after_success(exit: Exit) -> String {
    format!("the guest {exit} after its run had succeeded")
}
