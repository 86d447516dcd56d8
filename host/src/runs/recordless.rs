//! A guest that ended before its first record. It has no format, so no dialect can judge it.

use super::Verdict;
use crate::model::{Cause, ExitFile, Outcome, Status, Stop};

/// The one run that such a guest stands for.
pub fn recordless_outcome(ending: ExitFile) -> Outcome {
    let stop = ending.stop.map(|point| point.stop).or(ending.was_stopped.then_some(Stop::Cancel));
    let verdict = match (stop, ending.exit) {
        (Some(stop), _) => {
            Verdict { reason: "the guest was stopped".into(), ..Verdict::stopped(stop) }
        }
        (None, Some(exit)) if !exit.is_success() => {
            Verdict::new(Status::Failed, &format!("the guest {exit}")).with_cause(Cause::Crash)
        }
        (None, _) => Verdict::new(Status::Incomplete, "the guest ended"),
    };
    let reason = format!("{} before its first record", verdict.reason);
    let mut outcome = Outcome::new(verdict.status, reason);
    outcome.cause = verdict.cause;
    outcome.exit = ending.exit;
    outcome.was_stopped = ending.was_stopped;
    outcome
}
