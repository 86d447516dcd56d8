//! When a run gets its outcome.

use std::sync::Arc;

use super::{Engine, MAX_OPEN_RUNS};
use crate::model::{Exit, Outcome, RunId, Status, WarningCode};
use crate::runs::dialect::{BetweenRuns, Phase};
use crate::runs::open_run::{GuestFacts, OpenRun, VerdictOverride, crash_after_success};
use crate::runs::verdict::Verdict;

/// For how many bytes of other runs a [`Phase::Trailing`] run waits for its second ending.
const TRAILING_BYTES: u64 = 1 << 20;

impl Engine {
    /// Gives an outcome to each run that need wait no longer, now that an item has been read.
    #[inline]
    pub(super) fn give_due_outcomes(&mut self) {
        if self.budget.is_some() && self.stop.is_none() {
            self.enforce_budget();
        }
        match self.current.dialect.phase() {
            Phase::Closed => self.close_current(),
            Phase::Answered => self.replace_current(self.current.key),
            Phase::Trailing if !self.current.state.prompts.is_empty() => self.end_turns_early(),
            Phase::Working | Phase::Trailing | Phase::Ended => {}
        }
        self.end_runless_prompts();
        if !self.working.is_empty() || !self.trailing.is_empty() {
            self.end_stale_runs();
        }
    }

    fn end_stale_runs(&mut self) {
        let (runs, bytes) = (self.emitter.runs(), self.bytes_read);
        while let Some((run, _)) = self.trailing.pop_oldest_if(|run| bytes - run.1 > TRAILING_BYTES)
        {
            self.give_outcome(run, None);
        }
        while let Some((run, _)) =
            self.working.pop_oldest_if(|run| runs - run.1 > MAX_OPEN_RUNS as u64)
        {
            self.give_up(run);
        }
    }

    pub(super) fn give_up(&mut self, mut run: OpenRun) {
        if !run.has_ended() && !run.dialect.ends_at_next_run() {
            let reason = format!("{MAX_OPEN_RUNS} other runs came after it, so it was given up");
            run.report(&mut self.emitter).warn_of_ending(WarningCode::EndingInDoubt, &reason);
            run.override_verdict(VerdictOverride::Doubted(Verdict::new(
                Status::Incomplete,
                &reason,
            )));
        }
        self.give_outcome(run, None);
    }

    pub(super) fn give_outcome(&mut self, run: OpenRun, exit: Option<Exit>) {
        if let Some(key) = run.key {
            let forgotten = self.past.insert(key, (run.dialect.clone(), run.dialect.phase()));
            self.has_forgotten |= forgotten.is_some_and(|(_, phase)| phase == Phase::Working);
        }
        self.context.exit = exit;
        let (format, crash) = (self.format(), self.crash(exit));
        let (stream, context, was_stopped) = (&*self.stream, &self.context, self.stop.is_some());
        let guest = GuestFacts { format, stream, context, crash, was_stopped };
        let judged = run.into_outcome(&guest, &mut self.emitter);
        self.context.options.retain(|option| !option.is_for_one_run());
        if self.last.as_ref().is_none_or(|last| last.0 < judged.0) {
            self.last = Some(judged);
        }
    }

    /// Gives every open run its outcome, and returns the outcome of the run that began last.
    pub fn finish(&mut self, exit: Option<Exit>) -> Arc<Outcome> {
        if self.between_runs() == BetweenRuns::MayBeginRun && !self.is_working() {
            let warning = "the guest accepted a prompt, and no run followed";
            self.current
                .report(&mut self.emitter)
                .warn_of_ending(WarningCode::EndingInDoubt, warning);
        }
        let owes_prompt = self.exchange().prompts.has_unanswered();
        if self.last.is_none()
            && !self.has_open_run()
            && !owes_prompt
            && !self.is_whole_without_run(exit)
        {
            self.current.report(&mut self.emitter).expect();
        }
        for mut run in self.take_open_runs() {
            let is_last = run.id().is_none_or(|id| id.get() == self.emitter.runs());
            if is_last && !owes_prompt {
                let outside = std::mem::take(&mut self.current.state.totals);
                outside.add_to(&mut run.state.totals.outcome);
            }
            // A crash belongs to the run under way, even if further prompts wait behind it.
            let has_exit = is_last && !(owes_prompt && run.has_ended());
            self.give_outcome(run, exit.filter(|_| has_exit));
        }
        self.end_unanswered_prompts(exit);
        let crash = self.crash(exit);
        let mut last = self.last.take().map_or_else(
            || Arc::new(Outcome::new(Status::Incomplete, "the stream has no run")),
            |(_, outcome)| outcome,
        );
        // The last run may have got its outcome before the exit was known.
        if let Some(exit) = crash.filter(|_| last.is_success() && last.exit != exit) {
            self.current
                .report(&mut self.emitter)
                .warn_of_ending(WarningCode::Process, &crash_after_success(exit));
        }
        let outside = std::mem::take(&mut self.current.state.totals);
        let (exit, was_stopped) = (exit.or(last.exit), self.stop.is_some() || last.was_stopped);
        if (last.exit, last.was_stopped) != (exit, was_stopped) || !outside.is_empty() {
            let last = Arc::make_mut(&mut last);
            outside.add_to(last);
            last.exit = exit;
            last.was_stopped = was_stopped;
        }
        last
    }

    /// A failed exit that the host did not cause.
    fn crash(&self, exit: Option<Exit>) -> Option<Exit> {
        exit.filter(|exit| !exit.is_success() && self.stop.is_none())
    }

    /// Whether an input without a run is complete as it is, so that it needs no `incomplete` entry.
    fn is_whole_without_run(&self, exit: Option<Exit>) -> bool {
        let Outcome { errors, warnings, .. } = &self.current.state.totals.outcome;
        self.rules.may_have_no_run
            && self.has_records
            && errors.is_empty()
            && warnings.is_empty()
            && matches!(self.current.verdict_override, VerdictOverride::None)
            && exit.is_none_or(Exit::is_success)
    }

    /// Takes every run that lacks an outcome, in the order of their starts. `current` keeps only
    /// what came outside any run.
    pub(super) fn take_open_runs(&mut self) -> Vec<OpenRun> {
        let mut runs: Vec<_> =
            self.working.drain().chain(self.trailing.drain()).map(|(run, _)| run).collect();
        if self.current.exists() {
            let next = self.fresh_run();
            runs.push(std::mem::replace(&mut self.current, next));
        }
        // A start that was read late can put a run back to work after it got its outcome.
        let restarted = self.past.drain().filter(|(dialect, phase_at_outcome)| {
            *phase_at_outcome != Phase::Working && dialect.phase() == Phase::Working
        });
        runs.extend(
            restarted.map(|(dialect, _)| OpenRun::new(dialect, self.verdict_override.clone())),
        );
        runs.sort_by_key(|run| run.id().map_or(u64::MAX, RunId::get));
        runs
    }
}
