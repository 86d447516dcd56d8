//! A prompt that has no outcome yet, with its deadline and its budget.

use std::sync::Arc;
use std::time::Duration;

use super::prompt::{Prompt, PromptLimits, TurnId};
use crate::model::{ActivityKind, Budget, Outcome, Spent, Stop};
use crate::runs::{Reception, TurnEnd, Verdict};
use crate::watch::Time;

#[derive(Debug)]
pub struct Turn {
    pub id: TurnId,
    /// The id of the turn's prompt on the wire.
    pub request_id: String,
    /// The prompt, while it waits for the handshake or for earlier turns.
    pub unsent: Option<Prompt>,
    pub interruption: Option<Interruption>,
    deadline: Option<Time>,
    budget: Budget,
    spent: Spent,
}

#[derive(Debug, Clone)]
pub struct Interruption {
    pub stop: Stop,
    pub reason: String,
    /// When the interrupt was last sent. The grace period counts from then.
    pub told_at: Option<Time>,
    /// Whether the interrupt was sent while the turn's run was under way. One that arrives before
    /// the run begins does nothing, and has to be repeated.
    pub has_reached_run: bool,
}

impl Turn {
    pub fn new(id: TurnId, request_id: String, limits: PromptLimits, now: Time) -> Self {
        Self {
            id,
            request_id,
            unsent: None,
            interruption: None,
            deadline: limits.timeout.and_then(|timeout| now.checked_add(timeout)),
            budget: limits.budget,
            spent: Spent::default(),
        }
    }

    /// Marks the turn as interrupted. If it already is, the earlier reason is kept.
    pub fn interrupt(&mut self, stop: Stop, reason: &str) {
        let interruption =
            || Interruption { stop, reason: reason.into(), told_at: None, has_reached_run: false };
        self.interruption.get_or_insert_with(interruption);
    }

    pub fn charge(&mut self, kind: &ActivityKind) {
        self.spent.add(kind);
        if let Some(reason) = self.budget.passed_by(&self.spent) {
            self.interrupt(Stop::OverBudget, &reason);
        }
    }

    /// The turn's time limit or, once it is interrupted, the end of the grace period.
    pub fn deadline(&self, grace: Duration) -> Option<Time> {
        match &self.interruption {
            None => self.deadline,
            Some(interruption) => interruption.told_at?.checked_add(grace),
        }
    }
}

/// The end of a turn that the engine knows nothing of. `last` is the guest's last outcome, if it is gone.
pub fn unanswered(verdict: Verdict, last: Option<&Outcome>) -> TurnEnd {
    let mut outcome = Outcome::new(verdict.status, verdict.reason);
    outcome.cause = verdict.cause;
    if let Some(last) = last {
        (outcome.exit, outcome.was_stopped) = (last.exit, last.was_stopped);
        (outcome.format, outcome.stderr) = (last.format, last.stderr.clone());
    }
    TurnEnd { outcome: Arc::new(outcome), reception: Reception::Unanswered }
}
