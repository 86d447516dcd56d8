//! What the exporters of activities share.

mod calls;
mod ids;

pub(super) use calls::{Answered, OpenCalls};
pub(super) use ids::{Ids, digest};

use crate::{Level, Pipe, Status, Usage};

/// Input tokens as AG-UI and OpenTelemetry both count them: with the cached ones.
pub(super) fn all_input(usage: &Usage) -> Option<u64> {
    [usage.input, usage.cache_read, usage.cache_write]
        .into_iter()
        .flatten()
        .reduce(u64::saturating_add)
}

pub(super) fn status_name(status: Status) -> &'static str {
    match status {
        Status::Succeeded => "succeeded",
        Status::Failed => "failed",
        Status::Cancelled => "cancelled",
        Status::TimedOut => "timed_out",
        Status::Incomplete => "incomplete",
    }
}

pub(super) fn level_name(level: Level) -> &'static str {
    match level {
        Level::Info => "info",
        Level::Warning => "warning",
        Level::Error => "error",
    }
}

pub(super) fn pipe_name(pipe: Pipe) -> &'static str {
    match pipe {
        Pipe::Stdout => "stdout",
        Pipe::Stderr => "stderr",
    }
}
