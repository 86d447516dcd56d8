//! The prompts that have been sent, and have no result yet.

use std::time::Duration;

use super::calls::{CallId, PromptLimits};
use crate::model::{ActivityKind, Budget, Spent, Stop};
use crate::watch::limits::{Time, earliest, is_due};

#[derive(Debug, Default)]
pub struct Prompts(Vec<OpenPrompt>);

#[derive(Debug)]
struct OpenPrompt {
    call: CallId,
    place: Place,
    budget: Budget,
    spent: Spent,
    standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// Pi has not answered it.
    Sent,
    /// Its run has yet to begin.
    Accepted,
    InRun,
}

#[derive(Debug, Clone)]
enum Standing {
    Within {
        deadline: Option<Time>,
    },
    /// It passed a limit, and Pi's time to obey the abort counts from then.
    Past(Breach, Time),
}

/// A limit that a prompt has passed.
#[derive(Debug, Clone)]
pub struct Breach {
    pub stop: Stop,
    pub reason: String,
}

impl Prompts {
    pub fn add(&mut self, call: CallId, limits: PromptLimits, now: Time) {
        let deadline = limits.timeout.and_then(|timeout| now.checked_add(timeout));
        let (budget, standing) = (limits.budget, Standing::Within { deadline });
        self.0.push(OpenPrompt {
            call,
            place: Place::Sent,
            budget,
            spent: Spent::default(),
            standing,
        });
    }

    pub fn accept(&mut self, call: CallId, place: Place) {
        if let Some(prompt) = self.0.iter_mut().find(|prompt| prompt.call == call) {
            prompt.place = place;
        }
    }

    pub fn remove(&mut self, call: CallId) {
        self.0.retain(|prompt| prompt.call != call);
    }

    pub fn has(&self, place: Place) -> bool {
        self.0.iter().any(|prompt| prompt.place == place)
    }

    pub fn take(&mut self, place: Place) -> Vec<CallId> {
        self.0.extract_if(.., |prompt| prompt.place == place).map(|prompt| prompt.call).collect()
    }

    pub fn on_run_start(&mut self) {
        for prompt in self.0.iter_mut().filter(|prompt| prompt.place == Place::Accepted) {
            prompt.place = Place::InRun;
        }
    }

    /// Gives whether that took a prompt past its budget.
    pub fn charge_budgets(&mut self, kind: &ActivityKind, now: Time) -> bool {
        let mut has_passed = false;
        for prompt in self.0.iter_mut().filter(|prompt| prompt.place == Place::InRun) {
            prompt.spent.add(kind);
            if let (Standing::Within { .. }, Some(reason)) =
                (&prompt.standing, prompt.budget.passed_by(&prompt.spent))
            {
                prompt.standing = Standing::Past(Breach { stop: Stop::OverBudget, reason }, now);
                has_passed = true;
            }
        }
        has_passed
    }

    /// Gives whether a prompt has just passed its deadline.
    pub fn expire(&mut self, now: Time) -> bool {
        let mut has_passed = false;
        for prompt in &mut self.0 {
            if matches!(prompt.standing, Standing::Within { deadline } if is_due(deadline, now)) {
                let reason = "the prompt reached its time limit".into();
                prompt.standing = Standing::Past(Breach { stop: Stop::Timeout, reason }, now);
                has_passed = true;
            }
        }
        has_passed
    }

    /// The first limit that a prompt at `place` has passed.
    pub fn breach(&self, place: Place) -> Option<&Breach> {
        self.0.iter().filter(|prompt| prompt.place == place).find_map(|prompt| {
            match &prompt.standing {
                Standing::Past(breach, _) => Some(breach),
                Standing::Within { .. } => None,
            }
        })
    }

    pub fn deadline(&self) -> Option<Time> {
        earliest(self.0.iter().map(|prompt| match prompt.standing {
            Standing::Within { deadline } => deadline,
            Standing::Past(..) => None,
        }))
    }

    pub fn restart_grace(&mut self, now: Time) {
        for prompt in &mut self.0 {
            if let Standing::Past(_, since) = &mut prompt.standing {
                *since = now;
            }
        }
    }

    /// When Pi will have ignored an abort for `grace`, and why it was aborted.
    pub fn abort_deadline(&self, grace: Duration) -> Option<(Time, Stop)> {
        let deadlines = self.0.iter().filter_map(|prompt| match &prompt.standing {
            Standing::Past(breach, at) => Some((at.checked_add(grace)?, breach.stop)),
            Standing::Within { .. } => None,
        });
        deadlines.min_by_key(|(deadline, _)| *deadline)
    }
}
