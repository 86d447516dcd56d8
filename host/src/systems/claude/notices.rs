//! The records of stdout that need no state.

use std::time::Duration;

use guestwire_protocol::claude::{self, ApiRetry, Event, Init, System};

use super::control::{read_cancel, read_request, read_response};
use crate::model::{ActivityKind, Cause, Level, Status, StepKind, StepStatus, WarningCode};
use crate::runs::Run;
use crate::systems::shared::fields::text_or;

pub fn report(event: &Event, run: &mut Run) {
    match event {
        Event::ControlRequest(request) => read_request(request, run),
        Event::ControlCancel(cancel) => read_cancel(&cancel.request_id, run),
        Event::ControlResponse(control) => read_response(&control.response, run),
        Event::RateLimit(limit) => {
            let status = limit.rate_limit_info.as_ref().and_then(|info| info.status.as_deref());
            if status == Some("rejected") {
                run.warn(WarningCode::Guest, "the account has reached its rate limit");
            }
        }
        _ => {}
    }
}

pub fn report_system(notice: &System, run: &mut Run) {
    match notice {
        System::Init(init) => warn_of_failed_servers(init, run),
        System::ApiRetry(next) => run.emit(retry(next)),
        System::Informational(remark) => {
            let is_warning = remark.level.as_deref() == Some("warning");
            let level = if is_warning { Level::Warning } else { Level::Info };
            run.log(level, text_or(remark.content.as_ref(), ""));
            if remark.prevent_continuation == Some(true) {
                obstruct(text_or(remark.content.as_ref(), "a hook stopped the run"), run);
            }
        }
        System::Notification(alert) => run.log(Level::Info, text_or(alert.text.as_ref(), "")),
        System::LocalCommandOutput(output) => {
            run.log(Level::Info, text_or(output.content.as_ref(), ""))
        }
        System::HookResponse(hook) if hook.outcome.as_deref() == Some("error") => {
            let name = text_or(hook.hook_name.as_ref(), "a hook");
            let output = text_or(hook.stderr.as_ref(), "it failed").trim_end();
            run.log(Level::Warning, format!("{name}: {output}"));
        }
        System::ModelFallback(change) => {
            run.warn(
                WarningCode::Guest,
                text_or(change.content.as_ref(), "another model took over"),
            );
        }
        System::ModelRefusalFallback(_) => {
            run.warn(WarningCode::Guest, "the model declined, and another took over")
        }
        _ => {}
    }
}

/// Says that a hook has kept the model from its work.
fn obstruct(reason: &str, run: &mut Run) {
    run.obstruct(run.verdict(Status::Failed, reason).with_cause(Cause::Refused));
}

/// Makes a step of a compaction inside a run.
pub fn report_compaction(status: &claude::Status, run: &mut Run) {
    match status.status.as_ref().and_then(|now| now.as_deref()) {
        // The status is repeated as the summary grows, so only the first one starts the step.
        Some("compacting") if !run.has_step(StepKind::Compaction, ()) => {
            run.start_step(StepKind::Compaction, (), "compaction");
        }
        Some(_) => {}
        None if status.compact_result.as_deref() == Some("failed") => {
            let error = text_or(status.compact_error.as_ref(), "the compaction failed");
            run.warn(WarningCode::Guest, error);
            run.end_step(StepKind::Compaction, (), StepStatus::Failed(error.into()));
        }
        None => run.end_step(StepKind::Compaction, (), StepStatus::Succeeded),
    }
}

fn warn_of_failed_servers(init: &Init, run: &mut Run) {
    for server in init.mcp_servers.iter().flatten() {
        if server.status.as_deref() == Some("failed") {
            run.warn(
                WarningCode::Guest,
                &format!("the MCP server `{}` failed to start", text_or(server.name.as_ref(), "")),
            );
        }
    }
}

fn retry(next: &ApiRetry) -> ActivityKind {
    let error = next.error.as_ref().map(|kind| match next.error_status.flatten() {
        Some(status) => format!("{status} {kind}"),
        None => kind.to_string(),
    });
    let delay = next.retry_delay_ms.and_then(delay_of);
    ActivityKind::Retry { attempt: next.attempt, max_attempts: next.max_retries, delay, error }
}

/// A wait in whole milliseconds.
pub fn delay_of(millis: f64) -> Option<Duration> {
    (millis >= 0.0).then(|| Duration::from_millis(millis as u64))
}
