//! Judging a run by its `result`.

use guestwire_protocol::Text;
use guestwire_protocol::claude::{ResultKind, RunResult, StopReason, TerminalReason};

use super::content::obstacle_of;
use super::markup::says_blocked;
use crate::model::{self, Cause, Status, WarningCode};
use crate::runs::{Run, Verdict};
use crate::systems::shared::fields::{is_ill_typed, text_or, warn_of_stop_reason};

/// What the records ahead of a result add to it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hints {
    /// Whether the last text for the model says that the user interrupted. Claude Code 2.0 gives no
    /// other sign of an interrupt.
    pub was_interrupted: bool,
    /// Whether the main agent's last block is text, which is then its answer.
    pub ends_in_text: bool,
    /// The cause that the codes of the last failed model call point to.
    pub cause: Option<Cause>,
}

/// Gives the verdict, and reports the answer and whatever casts doubt on it.
pub fn judge(result: &RunResult, hints: Hints, run: &mut Run) -> Verdict {
    run.set_duration(result.duration_ms);
    for denial in result.permission_denials.iter().flatten() {
        run.warn(
            WarningCode::PermissionDenied,
            &format!(
                "permission to use {} was denied",
                text_or(denial.tool_name.as_ref(), "a tool")
            ),
        );
    }
    let verdict = verdict(result, hints, run);
    if verdict.is_success() {
        report_answer(result, hints, run);
    }
    verdict
}

fn verdict(result: &RunResult, hints: Hints, run: &Run) -> Verdict {
    use TerminalReason::{HookStopped, ToolDeferred};

    let has_failed = result.is_error == Some(true)
        || result.subtype != ResultKind::Success
        || is_blocked(result);
    let was_interrupted = match &result.terminal_reason {
        Some(reason) => reason.as_str().starts_with("aborted_"),
        None => result.subtype == ResultKind::ErrorDuringExecution && hints.was_interrupted,
    };
    match result.terminal_reason {
        _ if was_interrupted => run.verdict(Status::Cancelled, "the run was interrupted"),
        Some(HookStopped) => run.verdict(Status::Cancelled, "a hook stopped the run"),
        _ if has_failed => failure(result, hints, run),
        Some(ToolDeferred) => {
            run.verdict(Status::Incomplete, "a hook deferred a tool call").with_cause(Cause::Other)
        }
        _ if has_unreadable_verdict(result) => run.unreadable("`result`"),
        _ => run.verdict(Status::Succeeded, "the result reports success"),
    }
}

/// Whether a hook kept the prompt from the model. In versions without `prompt_ending`, only the
/// result's text says so.
fn is_blocked(result: &RunResult) -> bool {
    result.prompt_ending.is_some()
        || (result.num_turns <= Some(1) && result.result.as_deref().is_some_and(says_blocked))
}

fn has_unreadable_verdict(result: &RunResult) -> bool {
    is_ill_typed(result.is_error, result, "is_error")
        || is_ill_typed(result.terminal_reason.as_ref(), result, "terminal_reason")
        || is_ill_typed(result.prompt_ending.as_ref(), result, "prompt_ending")
}

fn failure(result: &RunResult, hints: Hints, run: &Run) -> Verdict {
    let errors: Vec<_> = result.errors.iter().flatten().map(Text::as_str).collect();
    let errors = errors.join("; ");
    let reason = match errors.as_str() {
        "" => text_or(result.result.as_ref(), describe(&result.subtype)),
        errors => errors,
    };
    let verdict = run.verdict(Status::Failed, reason);
    match (&result.subtype, &result.terminal_reason) {
        (
            ResultKind::MaxTurns | ResultKind::MaxBudget | ResultKind::MaxStructuredOutputRetries,
            _,
        ) => verdict.with_cause(Cause::Limit),
        (_, Some(TerminalReason::PromptTooLong)) => verdict.with_cause(Cause::ContextLength),
        _ if is_blocked(result) => verdict.with_cause(Cause::Refused),
        (ResultKind::Success, _) => verdict.with_cause(hints.cause).or_cause(Cause::Provider),
        _ => verdict,
    }
}

/// The reason for a failure whose result gives none, as in Claude Code 2.0.
fn describe(subtype: &ResultKind) -> &str {
    match subtype {
        ResultKind::Success => "the result reports an error",
        ResultKind::ErrorDuringExecution => "an error occurred during execution",
        ResultKind::MaxTurns => "the run reached its limit of turns",
        ResultKind::MaxBudget => "the run reached its budget",
        ResultKind::MaxStructuredOutputRetries => "the output never met its schema",
        other => other.as_str(),
    }
}

fn report_answer(result: &RunResult, hints: Hints, run: &mut Run) {
    let answer = result.result.as_deref().filter(|answer| !answer.is_empty());
    // Some versions leave the result empty although the model answered.
    if answer.is_some() || (result.result.is_some() && !hints.ends_in_text) {
        run.set_answer(answer.map(Into::into));
    }
    if answer.is_none()
        && !hints.ends_in_text
        && result.structured_output.is_none()
        && let Some(Some(reason)) = &result.stop_reason
        && let Some(obstacle) = obstacle_of(reason, run)
    {
        return run.obstruct(obstacle);
    }
    run.set_result(result.structured_output.clone().map(model::RunResult::Value));
    // A slash command calls no model, and need not print anything.
    if !run.has_answer() && result.structured_output.is_none() && result.num_turns != Some(0) {
        run.warn(WarningCode::AnswerInDoubt, "the answer is empty");
    }
    if let Some(reason) =
        result.terminal_reason.as_ref().filter(|reason| **reason != TerminalReason::Completed)
    {
        warn_of_stop_reason(reason.as_str(), run);
    } else if let Some(Some(reason)) = &result.stop_reason
        && !matches!(reason, StopReason::EndTurn | StopReason::StopSequence | StopReason::ToolUse)
    {
        warn_of_stop_reason(reason.as_str(), run);
    }
}
