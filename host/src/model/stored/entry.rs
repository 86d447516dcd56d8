//! An outcome as a summary entry. Every key is always written, and only `status` is needed to read one.

use std::time::Duration;

use guestwire_protocol::compose::CommandResult;
use guestwire_protocol::guestwire::{self as wire, ResultKind};
use guestwire_protocol::thyme::{Storage, TaskResult};
use guestwire_protocol::{Json, Text, WireForm};

use super::exact;
use super::names::{Named, warning_code};
use super::values::{Gaps, millis, string, text, timestamp, usage_from_wire, usage_to_wire};
use crate::model::cause::Cause;
use crate::model::excerpt::Excerpt;
use crate::model::outcome::{Exit, Note, Outcome, RunResult, Status};

/// The `outcome` of a `run_end` in the format `guestwire`.
impl From<&Outcome> for wire::Outcome {
    fn from(outcome: &Outcome) -> Self {
        let (kind, storage) = match &outcome.result {
            None => (None, None),
            Some(RunResult::Value(_)) => (Some(ResultKind::Value), None),
            Some(RunResult::Command(_)) => (Some(ResultKind::Command), None),
            Some(RunResult::Task { storage, .. }) => (Some(ResultKind::Task), storage.as_ref()),
        };
        let entry = Self::new(outcome.status.to_wire())
            .with_reason(&outcome.reason)
            .with_line(outcome.line)
            .with_id(text(&outcome.id))
            .with_name(text(&outcome.name))
            .with_text(text(&outcome.text))
            .with_tool_calls(outcome.tool_calls)
            .with_tool_errors(outcome.tool_errors)
            .with_usage(usage_to_wire(outcome.usage, Gaps::Null))
            .with_exit(outcome.exit.map(exit_to_wire))
            .with_errors(outcome.errors.iter().map(note_to_wire).collect::<Vec<_>>())
            .with_warnings(outcome.warnings.iter().map(note_to_wire).collect::<Vec<_>>())
            .with_stderr(outcome.stderr.to_string())
            .with_stdout(outcome.stdout.to_string())
            .with_file(text(&outcome.file))
            .with_source(text(&outcome.source))
            .with_model(text(&outcome.model))
            .with_started(outcome.started.map(timestamp))
            .with_duration_ms(outcome.duration.map(millis))
            .with_stopped(outcome.was_stopped)
            .with_project(text(&outcome.project))
            .with_estimated_cost(outcome.estimated_cost)
            .with_prices(text(&outcome.prices))
            .with_unpriced_models(outcome.unpriced_models.iter().map(text).collect::<Vec<_>>())
            .with_format(outcome.format.map(|format| format.name().into()))
            .with_cause(outcome.cause.as_ref().map(Named::to_wire))
            .with_result(outcome.result.as_ref().map_or_else(Json::null, result_to_json))
            .with_result_kind(kind)
            .with_storage(storage.map_or_else(Json::null, |storage| storage.as_json().clone()));
        exact::without_lone_surrogates(entry)
    }
}

impl Outcome {
    /// The entry that `guestwire summary --json` prints: one JSON object, without a newline.
    ///
    /// Unlike serde, it keeps the spelling of a payload's numbers, and escapes U+2028 and U+2029.
    pub fn to_json(&self) -> String {
        wire::Outcome::from(self).to_json().as_str().into()
    }

    /// `None` if this release does not know the entry's status.
    pub(super) fn from_entry(entry: &wire::Outcome) -> Option<Self> {
        let whole = entry.exact.as_ref().and_then(|json| wire::Outcome::from_json(json).ok());
        let entry = whole.as_ref().unwrap_or(entry);
        let nullable = |text: &Option<Option<Text>>| text.as_ref().and_then(string);
        let notes = |notes: &Option<Vec<_>>| notes.iter().flatten().map(note_from_wire).collect();
        let excerpt = |text: &Option<Text>| Excerpt::from_display(text.as_deref().unwrap_or(""));
        let cause = entry.cause.iter().flatten().next();
        Some(Self {
            status: Status::from_wire(&entry.status)?,
            reason: string(&entry.reason).unwrap_or_default(),
            line: entry.line.flatten(),
            id: nullable(&entry.id),
            name: nullable(&entry.name),
            text: nullable(&entry.text),
            result: result_of(entry),
            tool_calls: entry.tool_calls.flatten(),
            tool_errors: entry.tool_errors.flatten(),
            usage: entry.usage.as_ref().map(usage_from_wire).unwrap_or_default(),
            exit: entry.exit.iter().flatten().find_map(exit_from_wire),
            errors: notes(&entry.errors),
            warnings: notes(&entry.warnings),
            stderr: excerpt(&entry.stderr),
            stdout: excerpt(&entry.stdout),
            file: nullable(&entry.file),
            source: nullable(&entry.source),
            // A later release can have more formats, and more causes.
            format: entry.format.iter().flatten().find_map(|name| name.parse().ok()),
            cause: cause.map(|cause| Cause::from_wire(cause).unwrap_or(Cause::Other)),
            model: nullable(&entry.model),
            started: entry.started.iter().flatten().find_map(|time| time.instant()),
            duration: entry.duration_ms.flatten().map(Duration::from_millis),
            was_stopped: entry.stopped.unwrap_or(false),
            project: nullable(&entry.project),
            estimated_cost: entry.estimated_cost.flatten(),
            prices: nullable(&entry.prices),
            unpriced_models: entry.unpriced_models.iter().flatten().map(string).collect(),
        })
    }
}

pub fn result_to_json(result: &RunResult) -> Json {
    match result {
        RunResult::Value(value) => value.clone(),
        RunResult::Command(result) => result.to_json(),
        RunResult::Task { result: Some(result), .. } => result.to_json(),
        RunResult::Task { result: None, .. } => Json::object::<Text>([]),
    }
}

/// A result that is not what its kind says is kept as a plain value.
fn result_of(entry: &wire::Outcome) -> Option<RunResult> {
    let present = |json: &Option<Json>| json.clone().filter(|json| !json.is_null());
    let json = entry.result.as_ref()?;
    let typed = entry.result_kind.iter().flatten().find_map(|kind| match kind {
        ResultKind::Value => Some(RunResult::Value(json.clone())),
        ResultKind::Command => {
            Some(RunResult::Command(CommandResult::from_json(json.as_str()).ok()?.into()))
        }
        ResultKind::Task => {
            let storage = present(&entry.storage).map(Storage::try_from).transpose().ok()?;
            Some(RunResult::task(TaskResult::from_json(json.as_str()).ok(), storage))
        }
        _ => None,
    });
    typed.or_else(|| present(&entry.result).map(RunResult::Value))
}

pub fn note_to_wire(note: &Note) -> wire::Note {
    let code = note.code.as_ref().map(Named::to_wire);
    wire::Note::new(&note.message).with_line(note.line).with_code(code)
}

pub fn note_from_wire(note: &wire::Note) -> Note {
    let code = note.code.iter().flatten().next().map(warning_code);
    Note { code, ..Note::new(note.line.flatten(), note.message.as_str()) }
}

pub fn exit_to_wire(exit: Exit) -> wire::Exit {
    match exit {
        Exit::Code(code) => wire::ExitCode::new(code.into()).into(),
        Exit::Signal(signal) => wire::ExitSignal::new(signal.into()).into(),
    }
}

pub fn exit_from_wire(exit: &wire::Exit) -> Option<Exit> {
    match exit {
        wire::Exit::Code(exit) => exit.code.try_into().ok().map(Exit::Code),
        wire::Exit::Signal(exit) => exit.signal.try_into().ok().map(Exit::Signal),
        _ => None,
    }
}
