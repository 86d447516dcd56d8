//! A user's judgement on a run.

use crate::model::{Cause, Status};
use crate::runs::{self, Run};

/// How a run went by its format's own rules, and why.
///
/// What only the host knows still overrules it: a stop, a budget, or output that could not be read.
#[derive(Debug, Clone)]
#[must_use]
pub struct Verdict {
    judgement: runs::Verdict,
    answer: Option<String>,
}

impl Verdict {
    /// A verdict of any status. `reason` is a few words for people.
    pub fn new(status: Status, reason: impl AsRef<str>) -> Self {
        Self { judgement: runs::Verdict::new(status, reason.as_ref()), answer: None }
    }

    /// A success.
    pub fn succeeded(reason: impl AsRef<str>) -> Self {
        Self::new(Status::Succeeded, reason)
    }

    /// A failure. Its [`Cause`] is inferred from `reason`, such as `Auth` for `401 Unauthorized`.
    pub fn failed(reason: impl AsRef<str>) -> Self {
        Self::new(Status::Failed, reason)
    }

    /// A run that was interrupted.
    pub fn cancelled(reason: impl AsRef<str>) -> Self {
        Self::new(Status::Cancelled, reason)
    }

    /// Sets the cause, where the format has a code for it. A success has none.
    pub fn with_cause(self, cause: impl Into<Option<Cause>>) -> Self {
        Self { judgement: self.judgement.with_cause(cause), ..self }
    }

    /// Sets the run's answer, which is otherwise its last reply.
    pub fn with_answer(self, answer: impl Into<String>) -> Self {
        Self { answer: Some(answer.into()), ..self }
    }

    /// Gives the run its answer, and the engine its verdict.
    pub(super) fn apply(self, run: &mut Run) -> runs::Verdict {
        if self.answer.is_some() {
            run.set_answer(self.answer);
        }
        self.judgement
    }
}
