//! What the host's stops, errors and budget do to the open runs.

use super::Engine;
use crate::model::{ActivityKind, Measure, Outcome, Status, Stop, WarningCode};
use crate::runs::accounting::Accounting;
use crate::runs::dialect::BetweenRuns;
use crate::runs::open_run::VerdictOverride;
use crate::runs::run_exchange::HostAnswer;
use crate::runs::verdict::Verdict;

/// What the host knows and the stream does not.
#[derive(Debug, Clone)]
pub enum HostEvent {
    /// The guest is being stopped. The stop decides the verdict of every run whose final ending has
    /// not come.
    Stop(Stop),
    /// All that the guest wrote before the stop has been read, so later output cannot change a run
    /// that has ended.
    Freeze,
    /// The run under way is being aborted, for this reason. The guest lives on.
    Abort(Stop, String),
    /// The guest was stopped for this reason while it waited between runs. The stop gets an entry
    /// of its own.
    StoppedBetweenRuns(Stop),
    /// The time to answer the question with this id has run out.
    Lapse(String),
    /// The guest says that it is idle, so nothing more belongs to a run that has ended.
    Idle,
    /// A pipe that can hold records broke, so a run without a final ending cannot succeed.
    ReadError(String),
    Warning(String),
    Error(String),
    /// The host's own part in the run, such as a hint.
    Activity(ActivityKind),
}

impl Engine {
    pub fn handle(&mut self, event: HostEvent) {
        match event {
            HostEvent::Stop(stop) => self.stop_all(stop, &Verdict::stopped(stop)),
            HostEvent::Freeze => {
                if self.current.has_ended()
                    && matches!(self.current.verdict_override, VerdictOverride::None)
                {
                    self.current.verdict_override = VerdictOverride::Frozen;
                }
            }
            HostEvent::Abort(stop, reason) if self.current.exists() => {
                let verdict = Verdict { reason, ..Verdict::stopped(stop) };
                self.current.override_verdict(VerdictOverride::Stopped(verdict));
            }
            HostEvent::StoppedBetweenRuns(stop) => self.add_entry_for_stop(stop),
            HostEvent::Lapse(id) => {
                self.current.report(&mut self.emitter).answer_question(&id, HostAnswer::default());
            }
            HostEvent::Idle => {
                if self.current.has_ended() {
                    self.replace_current(None);
                }
                self.end_accepted_prompts();
            }
            HostEvent::Abort(..) => {}
            HostEvent::ReadError(error) => {
                let reason = format!("the guest's output could not be read to its end: {error}");
                self.current
                    .report(&mut self.emitter)
                    .warn_of_ending(WarningCode::Unreadable, &reason);
                let doubt = Verdict::new(Status::Incomplete, &reason);
                self.override_all_verdicts(VerdictOverride::Doubted(doubt));
            }
            HostEvent::Warning(message) => {
                self.current
                    .report(&mut self.emitter)
                    .warn_of_ending(WarningCode::Process, &message);
            }
            HostEvent::Error(message) => self.current.report(&mut self.emitter).error(&message),
            HostEvent::Activity(kind) => self.current.report(&mut self.emitter).emit(kind),
        }
    }

    fn add_entry_for_stop(&mut self, stop: Stop) {
        if self.exchange().prompts.has_unanswered() {
            return;
        }
        let had_no_prompt =
            stop == Stop::Timeout && self.between_runs() == BetweenRuns::AwaitsPrompt;
        if self.current.has_ended() {
            self.replace_current(None);
        }
        let mut run = self.current.report(&mut self.emitter);
        run.expect();
        if had_no_prompt {
            let warning = "the session reached its time limit while it waited for a prompt";
            run.warn_of_ending(WarningCode::NoPrompt, warning);
        }
    }

    /// Why the budget cannot be kept, if the format does not report what it limits.
    pub fn unmeasured_budget(&self) -> Option<String> {
        let format = self.format?;
        let reported = self.current.dialect.measures();
        let measure = self.budget?.measures().find(|it| {
            let is_estimated = *it == Measure::Cost && reported.contains(&Measure::Models);
            !reported.contains(it) && !is_estimated
        })?;
        let whose = if self.current.exists() { " for this agent" } else { "" };
        Some(format!(
            "the format `{format}` does not report {measure}{whose}, so that budget cannot be kept"
        ))
    }

    /// Stops a guest whose format turns out not to report what its budget limits, since it would
    /// otherwise run on unchecked.
    pub(super) fn enforce_measures(&mut self) {
        if let Some(reason) = self.unmeasured_budget() {
            self.stop_all(
                Stop::OverBudget,
                &Verdict { reason, ..Verdict::stopped(Stop::OverBudget) },
            );
        }
    }

    /// Cancels the run that goes over the budget, even if it does so with the record that ends it.
    pub(super) fn enforce_budget(&mut self) {
        self.check_prices();
        self.enforce_measures();
        let Some(passed) = self.budget.and_then(|budget| budget.passed_by(&self.emitter.spent))
        else {
            return;
        };
        let verdict = Verdict { reason: passed, ..Verdict::stopped(Stop::OverBudget) };
        self.stop_all(Stop::OverBudget, &verdict);
        self.current.report(&mut self.emitter).expect();
        self.current.verdict_override = VerdictOverride::Stopped(verdict);
    }

    /// Warns as soon as a cost budget meets a model that has no price. If the guest has spent such
    /// tokens and will not report their cost either, it is stopped, since it would otherwise run on
    /// unchecked.
    fn check_prices(&mut self) {
        if self.budget.is_none_or(|it| it.measures().all(|it| it != Measure::Cost)) {
            return;
        }
        let Outcome { model, unpriced_models, usage, .. } = &self.current.state.totals.outcome;
        let reports_cost = self.current.dialect.measures().contains(&Measure::Cost);
        let must_stop = !reports_cost && !unpriced_models.is_empty();
        if self.lacks_price && !must_stop {
            return;
        }
        // A guest that reports the cost of each call can have prices of its own.
        let is_due = usage.cost.is_none() && self.rules.accounting != Accounting::PerCall;
        let announced = model.as_ref().filter(|it| is_due && !self.emitter.prices.has_model(it));
        let Some(model) = unpriced_models.first().map(Option::as_ref).or(announced.map(Some))
        else {
            return;
        };
        self.lacks_price = true;
        let model =
            model.map_or("a model that the guest does not name".into(), |it| format!("`{it}`"));
        let reason =
            format!("{model} has no price, so the budget of cost cannot act on an estimate");
        self.current.report(&mut self.emitter).warn_of_ending(WarningCode::NoPrice, &reason);
        if must_stop {
            self.stop_all(
                Stop::OverBudget,
                &Verdict { reason, ..Verdict::stopped(Stop::OverBudget) },
            );
        }
    }

    fn stop_all(&mut self, stop: Stop, verdict: &Verdict) {
        if self.stop.is_none() {
            self.stop = Some(stop);
            self.override_all_verdicts(VerdictOverride::Stopped(verdict.clone()));
        }
    }

    fn override_all_verdicts(&mut self, verdict_override: VerdictOverride) {
        self.current.override_verdict(verdict_override.clone());
        self.working.for_each(|(run, _)| {
            if !run.dialect.ends_at_next_run() {
                run.override_verdict(verdict_override.clone());
            }
        });
        if !matches!(self.verdict_override, VerdictOverride::Stopped(_)) {
            self.verdict_override = verdict_override;
        }
    }
}
