//! Pi's events that need no state, which alineo passes on too.

use std::time::Duration;

use guestwire_protocol::pi::{self, ui};
use guestwire_protocol::{Text, WireForm};

use super::fields::{checked_usage, text_or};
use crate::model::{ActivityKind, Level, StepKind, StepStatus, Usage, WarningCode};
use crate::runs::{AskedCall, KnownBy, Run, Spending};

#[inline]
pub fn usage(tokens: &pi::Usage) -> Usage {
    Usage {
        input: tokens.input,
        output: tokens.output,
        cache_read: tokens.cache_read,
        cache_write: tokens.cache_write,
        cost: tokens.cost.as_ref().and_then(|cost| cost.total),
    }
}

/// Converts `tokens`, the field `usage` of `record`, and warns if a part of it cannot be read.
pub fn usage_of(
    tokens: Option<&pi::Usage>,
    record: &impl WireForm,
    run: &mut Run,
) -> Option<Usage> {
    checked_usage(tokens, record, "usage", run).map(usage)
}

/// Counts tokens that belong to no reply. Only the saved session gives them a time, so they are
/// identified by the last reply's time, which the stream has too.
pub fn add_untimed_usage(usage: Usage, provider: Option<&str>, model: Option<&str>, run: &mut Run) {
    run.spend(Spending {
        usage,
        provider,
        model,
        known_by: KnownBy::LastTime,
        ..Spending::default()
    });
}

/// Compaction outside a run is no step, but its tokens count.
pub fn start_compaction(run: &mut Run) {
    if run.has_begun() {
        run.start_step(StepKind::Compaction, (), "compaction");
    }
}

pub fn end_compaction(result: Option<&pi::CompactionResult>, error: Option<&Text>, run: &mut Run) {
    if let Some(usage) = result.and_then(|result| usage_of(result.usage.as_ref(), result, run)) {
        add_untimed_usage(usage, None, None, run);
    }
    let status = match (result, error) {
        (Some(_), _) => StepStatus::Succeeded,
        (None, None) => StepStatus::Unfinished,
        (None, Some(error)) => {
            run.warn(WarningCode::Guest, error);
            StepStatus::Failed(error.to_string())
        }
    };
    run.end_step(StepKind::Compaction, (), status);
}

pub fn retry(
    attempt: Option<u64>,
    max_attempts: Option<u64>,
    millis: Option<u64>,
    error: Option<&Text>,
) -> ActivityKind {
    let (delay, error) = (millis.map(Duration::from_millis), error.map(Text::to_string));
    ActivityKind::Retry { attempt, max_attempts, delay, error }
}

pub fn extension_error(path: Option<&Text>, error: Option<&Text>, run: &mut Run) {
    run.warn(
        WarningCode::Guest,
        &format!("{}: {}", text_or(path, "an extension"), text_or(error, "it threw")),
    );
}

/// Reports an extension's dialog or notice. `call` is the tool call that a dialog asks about.
pub fn ui_request(request: &ui::Request, id: Option<&str>, call: Option<AskedCall>, run: &mut Run) {
    let (title, detail, options, timeout) = match request {
        ui::Request::Select(ask) => (&ask.title, None, ask.options.as_deref(), ask.timeout),
        ui::Request::Confirm(ask) => (&ask.title, ask.message.as_ref(), None, ask.timeout),
        ui::Request::Input(ask) => (&ask.title, None, None, ask.timeout),
        ui::Request::Editor(ask) => (&ask.title, None, None, None),
        ui::Request::Notify(notice) => {
            let level = match notice.notify_type {
                Some(ui::NotifyType::Error) => Level::Error,
                Some(ui::NotifyType::Warning) => Level::Warning,
                _ => Level::Info,
            };
            return run.log(level, notice.message.as_str());
        }
        _ => return,
    };
    let question = run.ask(ActivityKind::InputRequest {
        id: id.map(Into::into),
        prompt: title.iter().chain(detail).map(Text::as_str).collect::<Vec<_>>().join("\n"),
        options: options.unwrap_or_default().iter().map(Text::to_string).collect(),
        method: Some(request.tag().into()),
        // To Pi, a timeout of 0 means none.
        timeout: timeout.filter(|millis| *millis > 0).map(Duration::from_millis),
        call: call.as_ref().and_then(|call| call.id.clone()),
    });
    question.call = call;
}
