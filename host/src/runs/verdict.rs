//! A run's status, with its reason and cause.

use crate::model::{Cause, Exit, Status, StepStatus, Stop, clip};

#[derive(Debug, Clone)]
pub struct Verdict {
    pub status: Status,
    pub reason: String,
    pub line: Option<u64>,
    /// `None` for a success.
    pub cause: Option<Cause>,
}

impl Verdict {
    /// A verdict that no line decides. The cause of a failure is guessed from the words of
    /// `reason`.
    pub fn new(status: Status, reason: &str) -> Self {
        let reason = clip(reason);
        let cause = match status {
            Status::Succeeded => None,
            Status::Failed => Some(Cause::from_words(&reason).unwrap_or(Cause::Other)),
            Status::Cancelled => Some(Cause::Cancelled),
            Status::TimedOut => Some(Cause::Timeout),
            Status::Incomplete => Some(Cause::CutOff),
        };
        Self { status, reason, line: None, cause }
    }

    /// The verdict on a stream that stops without the ending that `missing` names.
    pub fn no_ending(missing: &str) -> Self {
        Self::new(Status::Incomplete, &format!("the stream stops without {missing}"))
    }

    /// The verdict on a stream that is complete, and still does not say how its run went.
    pub fn untold(reason: &str) -> Self {
        Self::new(Status::Incomplete, reason).with_cause(Cause::Other)
    }

    /// The verdict by the guest's exit, for a format that has no ending of its own.
    pub fn by_exit(exit: Option<Exit>) -> Self {
        match exit {
            Some(exit) if exit.is_success() => {
                Self::new(Status::Succeeded, &format!("the guest {exit}"))
            }
            Some(exit) => {
                Self::new(Status::Failed, &format!("the guest {exit}")).with_cause(Cause::Crash)
            }
            None => {
                Self::untold("only the exit code can tell how this run ended, and it is not known")
            }
        }
    }

    pub fn stopped(stop: Stop) -> Self {
        match stop {
            Stop::Cancel => Self::new(Status::Cancelled, "the host cancelled the run"),
            Stop::Timeout => Self::new(Status::TimedOut, "the run reached its time limit"),
            Stop::IdleTimeout => Self::new(Status::TimedOut, "the guest was silent for too long"),
            Stop::OverBudget => Self::new(Status::Cancelled, "the run went over its budget")
                .with_cause(Cause::Limit),
        }
    }

    /// Replaces the cause with the one that the format's own error code gives, if any. A success
    /// keeps no cause.
    #[must_use]
    pub fn with_cause(self, cause: impl Into<Option<Cause>>) -> Self {
        Self { cause: self.cause.map(|by_words| cause.into().unwrap_or(by_words)), ..self }
    }

    /// Sets `cause`, unless the words of the reason already gave one.
    #[must_use]
    pub fn or_cause(self, cause: Cause) -> Self {
        if self.cause == Some(Cause::Other) { self.with_cause(cause) } else { self }
    }

    pub fn is_success(&self) -> bool {
        self.status == Status::Succeeded
    }

    /// The status of a step that ends with this verdict.
    pub fn step_status(&self) -> StepStatus {
        match self.status {
            Status::Succeeded => StepStatus::Succeeded,
            Status::Failed => StepStatus::Failed(self.reason.clone()),
            _ => StepStatus::Unfinished,
        }
    }
}
