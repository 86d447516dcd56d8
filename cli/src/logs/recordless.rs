//! A guest that ended before its first record. It has no format, and to skip it would hide a failure.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use guestwire_host::internal::ExitFile;
use guestwire_host::{Activity, ActivityKind, Cause, Excerpt, Outcome, RunId, Status};

use super::log::Log;
use crate::input::{Observer, Source};

/// How much of each pipe is searched for its excerpt.
const MAX_OUTPUT: u64 = 16 << 20;

/// Shows `observer` the one run that such a guest stands for.
pub fn report(log: &Log, ending: ExitFile, observer: &mut impl Observer) -> Result<()> {
    let mut outcome = judge(ending);
    outcome.stdout = excerpt(&log.path)?;
    outcome.stderr = log.stderr.as_deref().map(excerpt).transpose()?.unwrap_or_default();
    let outcome = Arc::new(outcome);
    for kind in [ActivityKind::run_start(), ActivityKind::run_end(Arc::clone(&outcome))] {
        let mut activity = Activity::new(kind);
        activity.run = Some(RunId::new(1));
        observer.activity(activity)?;
    }
    observer.finished(outcome)
}

fn judge(ExitFile { exit, was_stopped }: ExitFile) -> Outcome {
    let (status, cause, what) = match exit {
        _ if was_stopped => (Status::Cancelled, Cause::Cancelled, "was stopped".into()),
        Some(exit) if !exit.is_success() => (Status::Failed, Cause::Crash, exit.to_string()),
        _ => (Status::Incomplete, Cause::CutOff, "ended".into()),
    };
    let mut outcome = Outcome::new(status, format!("the guest {what} before its first record"));
    outcome.cause = Some(cause);
    outcome.exit = exit;
    outcome.was_stopped = was_stopped;
    outcome
}

fn excerpt(path: &Path) -> Result<Excerpt> {
    let Source { name, bytes } = Source::open(Some(path), None)?;
    let mut text = Vec::new();
    bytes.take(MAX_OUTPUT).read_to_end(&mut text).with_context(|| format!("cannot read {name}"))?;
    Ok(Excerpt::from(&*String::from_utf8_lossy(&text)))
}
