//! agent-compose. Its pipes and its stream frames carry the same results of prompts and commands.

mod finished;
mod frames;
mod pipes;

use guestwire_protocol::compose::{CommandResult, StopReason};

use super::{Verdict, is_ill_typed};
use crate::track::run::Run;
use crate::{RunResult, Status};
pub(super) use frames::{Frames, codex_usage};
pub(super) use pipes::Compose;

fn agent_verdict(reason: &StopReason, run: &Run) -> Verdict {
    match reason {
        StopReason::Cancelled => run.verdict(Status::Cancelled, "the agent was cancelled"),
        StopReason::Error => run.verdict(Status::Failed, "the agent stopped with an error"),
        other => run.verdict(Status::Succeeded, &format!("the agent stopped with `{other}`")),
    }
}

fn command_verdict(result: CommandResult, run: &mut Run) -> Verdict {
    let exit = result
        .exit_code
        .map_or("the command ended".into(), |code| format!("the command exited with code {code}"));
    let cancelled_is_ill_typed = is_ill_typed(result.cancelled, &result, "cancelled");
    let verdict = match (result.cancelled, result.success) {
        (Some(true), _) => run.verdict(Status::Cancelled, "the command was cancelled"),
        (_, Some(false)) => run.verdict(Status::Failed, &exit),
        (_, Some(true)) if !cancelled_is_ill_typed => run.verdict(Status::Succeeded, &exit),
        _ => run.unreadable("the command's result"),
    };
    run.set_result(Some(RunResult::Command(Box::new(result))));
    verdict
}
