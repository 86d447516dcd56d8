//! The results of prompts and commands.

use guestwire_protocol::compose::{CommandResult, StopReason};

use crate::model::{Cause, RunResult, Status};
use crate::runs::{Run, Verdict};
use crate::systems::shared::fields::{is_ill_typed, warn_of_stop_reason};

pub fn agent_verdict(reason: &StopReason, run: &mut Run) -> Verdict {
    match reason {
        StopReason::Cancelled => return run.verdict(Status::Cancelled, "the agent was cancelled"),
        StopReason::Error => return run.verdict(Status::Failed, "the agent stopped with an error"),
        // The guest passes on the provider's own stop reason.
        other if matches!(other.as_str(), "completed" | "eof" | "end_turn" | "stop") => {}
        other if matches!(other.as_str(), "max_tokens" | "length") => run.hit_output_limit(),
        other => warn_of_stop_reason(other.as_str(), run),
    }
    run.verdict(Status::Succeeded, &format!("the agent stopped with `{reason}`"))
}

pub fn command_verdict(result: CommandResult, run: &mut Run) -> Verdict {
    let exit = result
        .exit_code
        .map_or("the command ended".into(), |code| format!("the command exited with code {code}"));
    let cancelled_is_ill_typed = is_ill_typed(result.cancelled, &result, "cancelled");
    let verdict = match (result.cancelled, result.success) {
        (Some(true), _) => run.verdict(Status::Cancelled, "the command was cancelled"),
        (_, Some(false)) => run.verdict(Status::Failed, &exit).with_cause(Cause::Other),
        (_, Some(true)) if !cancelled_is_ill_typed => run.verdict(Status::Succeeded, &exit),
        _ => run.unreadable("the command's result"),
    };
    run.set_result(Some(RunResult::Command(Box::new(result))));
    verdict
}

/// Reports a result that did not succeed, now that a later one decides in its place.
pub fn overrule(earlier: Option<Verdict>, run: &mut Run) {
    if let Some(earlier) = earlier.filter(|earlier| !earlier.is_success()) {
        let place = earlier.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        run.error(&format!("an earlier result{place} did not succeed: {}", earlier.reason));
    }
}
