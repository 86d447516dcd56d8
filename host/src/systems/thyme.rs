//! Thyme: a non-zero exit fails, and only the last record of each marker counts. A result can be
//! forged, or be followed by a throw, so nothing but the exit is a final ending.

use std::fmt::Display;

use guestwire_protocol::thyme::{Decision, LogLevel, Record, Setting, Storage, TaskResult};
use guestwire_protocol::{FormatOption, Record as _, UnixMillis, format};

use super::shared::fields::log_message;
use crate::model::{Cause, Level, RunResult, Status, WarningCode, clip};
use crate::runs::{Dialect, ExitContext, HasDialect, Input, InputKind, Opening, Run, Verdict};

const RESULT: &str = "__THYME_RESULT__";
const STORAGE: &str = "__THYME_STORAGE__";

/// The prefixes of the wrappers' line that says what a task threw.
const THROWN: [&str; 2] = ["Task execution error: ", "Callback execution error: "];

impl HasDialect for format::Thyme {
    type Dialect = Thyme;
}

#[derive(Debug, Clone, Default)]
pub struct Thyme {
    input_kind: InputKind,
    has_callbacks: bool,
    /// The last result if it is valid, and the verdict on it either way.
    result: Option<(Option<TaskResult>, Verdict)>,
    storage: Option<Result<Storage, Verdict>>,
    thrown: Option<String>,
}

impl Thyme {
    fn read_record(&mut self, record: &Record, run: &mut Run) {
        if let Record::Log(log) = record {
            run.set_time(log.timestamp.and_then(UnixMillis::instant));
        }
        run.begin();
        match record {
            Record::Callbacks(_) => self.has_callbacks = true,
            Record::Log(log) => {
                let level = match log.level {
                    Some(LogLevel::Error) => Level::Error,
                    Some(LogLevel::Warn) => Level::Warning,
                    _ => Level::Info,
                };
                run.log(level, log_message(log.message.as_ref(), log));
            }
            Record::Result(result) => self.set_result(Ok(result), run),
            Record::Storage(storage) => {
                // The earlier storage is dropped first, since each can be 100 MiB.
                self.storage = None;
                let refuse = |error| run.verdict(Status::Failed, &invalid_storage(error));
                self.storage = Some(storage.validate().map(|()| storage.clone()).map_err(refuse));
            }
            other if other.marker() == Some(RESULT) => {
                self.set_result(Err("it is no object with a boolean `canExec`"), run);
            }
            other => self.on_unreadable(other.marker(), "it is no object", run),
        }
    }

    fn set_result(&mut self, result: Result<&TaskResult, &str>, run: &mut Run) {
        if self.result.is_some() {
            run.warn(
                WarningCode::EndingInDoubt,
                "the task gave a second result, and only the last counts",
            );
        }
        let decision = result
            .map_err(str::to_owned)
            .and_then(|result| result.validate().map_err(|error| error.to_string()));
        let success = |reason: &str| run.verdict(Status::Succeeded, reason);
        let verdict = match &decision {
            Ok(Decision::Execute([_])) => success("the task asks for 1 call"),
            Ok(Decision::Execute(calls)) => {
                success(&format!("the task asks for {} calls", calls.len()))
            }
            Ok(Decision::Skip(None)) => success("the task skips"),
            Ok(Decision::Skip(Some(message))) => success(&format!("the task skips: {message}")),
            Err(cause) => run.verdict(Status::Failed, &format!("the result is invalid: {cause}")),
        };
        self.result = Some((result.ok().filter(|_| decision.is_ok()).cloned(), verdict));
    }

    fn on_unreadable(&mut self, marker: Option<&str>, cause: &str, run: &mut Run) {
        match marker {
            Some(RESULT) => self.set_result(Err(cause), run),
            Some(STORAGE) => {
                self.storage = Some(Err(run.verdict(Status::Failed, &invalid_storage(cause))));
            }
            _ => {}
        }
    }
}

fn invalid_storage(cause: impl Display) -> String {
    format!("the storage is invalid: {cause}")
}

fn read_storage_file(json: &str) -> Result<Storage, Verdict> {
    let refuse = |reason: String| Verdict::new(Status::Failed, &reason);
    let storage = Storage::from_json(json).map_err(invalid_storage).map_err(refuse)?;
    storage.validate().map_err(invalid_storage).map_err(refuse)?;
    Ok(storage)
}

impl Dialect for Thyme {
    type Record = Record;
    type Stream = ();

    fn new(input_kind: InputKind) -> Self {
        Self { input_kind, ..Self::default() }
    }

    fn opening(input: Input<'_, Record>) -> Opening {
        match input {
            Input::Record(Record::Callbacks(_)) => Opening::Start,
            _ => Opening::Undecided,
        }
    }

    /// A module can print a result while it loads, so within one process only a second CALLBACKS counts.
    fn begins_another(&self, input: Input<'_, Record>) -> bool {
        matches!(input, Input::Record(Record::Callbacks(_)))
            && (self.has_callbacks || (self.result.is_some() && self.input_kind == InputKind::Log))
    }

    fn read(&mut self, input: Input<'_, Record>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(record) => self.read_record(record, run),
            Input::Lost(lost) => {
                let cause = lost.fault.map(ToString::to_string).unwrap_or_default();
                self.on_unreadable(lost.marker, &cause, run);
            }
            Input::Text(text) if THROWN.iter().any(|prefix| text.starts_with(prefix)) => {
                self.thrown = Some(clip(text));
            }
            Input::Text(text) if text.contains(RESULT) => run.warn(
                WarningCode::Unreadable,
                "a result marker in mid-line is plain text; the output before it lacks a newline",
            ),
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn judge(self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        let exit = context.exit;
        if let Some(exit) = exit.filter(|exit| !exit.is_success()) {
            let reason = self.thrown.unwrap_or_else(|| format!("the task {exit}"));
            return Verdict::new(Status::Failed, &reason).or_cause(Cause::Crash);
        }
        if let Some(thrown) = &self.thrown {
            run.warn_of_ending(WarningCode::EndingInDoubt, thrown);
        }
        let file = context.options.iter().rev().find_map(|option| match option {
            FormatOption::Thyme(Setting::StorageFile(json)) => Some(json.as_str()),
            _ => None,
        });
        let storage = file.map(read_storage_file).or(self.storage);
        let storage = match storage.transpose() {
            Ok(storage) => storage,
            Err(invalid) => return invalid.with_cause(Cause::Other),
        };
        let (result, verdict) = match self.result {
            _ if context.options.contains(&Setting::Callback.into()) => {
                (None, Verdict::by_exit(exit))
            }
            Some(result) => result,
            None if exit.is_some() => {
                (None, Verdict::new(Status::Failed, "the task exited without a result"))
            }
            // Only the run phase writes CALLBACKS, so this may be a whole callback.
            None if run.has_begun() && !self.has_callbacks => {
                (None, Verdict::no_ending("a result").with_cause(Cause::Other))
            }
            None => (None, Verdict::no_ending("a result")),
        };
        run.set_result(verdict.is_success().then_some(RunResult::Task { result, storage }));
        verdict
    }
}
