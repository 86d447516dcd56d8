//! The verdict that a finished step or an error gives its run, if nothing follows.

use guestwire_protocol::opencode::{Failure, FailureName, FinishReason};

use crate::model::{Cause, Status};
use crate::runs::{Run, Verdict};
use crate::systems::shared::fields::{text_or, warn_of_stop_reason};
use crate::systems::shared::http_status::cause_of_status;

/// `None` if another step must follow.
pub fn of_step(reason: Option<&FinishReason>, run: &mut Run) -> Option<Verdict> {
    let Some(reason) = reason else { return Some(run.unreadable("the last step's `reason`")) };
    let (status, cause) = match reason {
        FinishReason::Stop => (Status::Succeeded, None),
        FinishReason::Length => {
            run.hit_output_limit();
            (Status::Succeeded, None)
        }
        FinishReason::ContentFilter => (Status::Failed, Some(Cause::Refused)),
        FinishReason::Error => (Status::Failed, Some(Cause::Provider)),
        FinishReason::ToolCalls => return None,
        other => {
            warn_of_stop_reason(other.as_str(), run);
            return None;
        }
    };
    Some(run.verdict(status, &format!("the model stopped with `{reason}`")).with_cause(cause))
}

pub fn of_error(error: &Failure, run: &Run) -> Verdict {
    let words = words(error);
    let cause = match &error.name {
        Some(FailureName::MessageAborted) => return run.verdict(Status::Cancelled, words),
        None if error.kind.as_deref() == Some("aborted") => {
            return run.verdict(Status::Cancelled, words);
        }
        Some(FailureName::Api) => match error.data.as_ref().and_then(|data| data.status_code) {
            Some(status) => Some(cause_of_status(status, words)),
            None => return run.verdict(Status::Failed, words).or_cause(Cause::Provider),
        },
        Some(FailureName::ContextOverflow) => Some(Cause::ContextLength),
        Some(FailureName::ContentFilter) => Some(Cause::Refused),
        Some(FailureName::ProviderAuth) => Some(Cause::Auth),
        _ => None,
    };
    run.verdict(Status::Failed, words).with_cause(cause)
}

/// The error's message, or else its class.
pub fn words(error: &Failure) -> &str {
    let class = error.name.as_ref().map(FailureName::as_str).or(error.kind.as_deref());
    let message = error.data.as_ref().and_then(|data| data.message.as_ref());
    text_or(message.or(error.message.as_ref()), class.unwrap_or("the guest reported an error"))
}
