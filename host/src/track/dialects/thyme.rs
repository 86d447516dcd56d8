//! Thyme: a non-zero exit fails, and only the last record of each marker counts.

use guestwire_codecs::Fault;
use guestwire_protocol::thyme::{Decision, LogLevel, Record, Storage, TaskResult};
use guestwire_protocol::{AnyRecord, Record as _, UnixMillis};

use super::{Circumstances, Dialect, Verdict, log_message};
use crate::outcome::clip;
use crate::track::run::Run;
use crate::{Level, RunResult, Status, ThymePhase};

const RESULT: &str = "__THYME_RESULT__";
const STORAGE: &str = "__THYME_STORAGE__";

/// How the wrappers start the line that says what a task threw.
const THROWN: [&str; 2] = ["Task execution error: ", "Callback execution error: "];

/// Each of the two is valid, with the success that it means, or else the failure.
#[derive(Debug, Default)]
pub(super) struct Thyme {
    /// One process is one run, so there only a second CALLBACKS can begin another.
    is_one_process: bool,
    has_callbacks: bool,
    result: Option<(Option<TaskResult>, Verdict)>,
    storage: Option<Result<Storage, Verdict>>,
    thrown: Option<String>,
}

impl Thyme {
    fn set_result(&mut self, result: Result<&TaskResult, &str>, run: &mut Run) {
        if self.result.is_some() {
            run.warn("the task gave a second result, and only the last counts");
        }
        let decision = result
            .map_err(str::to_owned)
            .and_then(|result| result.validate().map_err(|error| error.to_string()));
        let verdict = match &decision {
            Ok(Decision::Execute([_])) => {
                run.verdict(Status::Succeeded, "the task asks for 1 call")
            }
            Ok(Decision::Execute(calls)) => {
                run.verdict(Status::Succeeded, &format!("the task asks for {} calls", calls.len()))
            }
            Ok(Decision::Skip(None)) => run.verdict(Status::Succeeded, "the task skips"),
            Ok(Decision::Skip(Some(message))) => {
                run.verdict(Status::Succeeded, &format!("the task skips: {message}"))
            }
            Err(cause) => run.verdict(Status::Failed, &format!("the result is invalid: {cause}")),
        };
        self.result = Some((result.ok().filter(|_| decision.is_ok()).cloned(), verdict));
    }

    fn lose(&mut self, marker: Option<&str>, cause: &str, run: &mut Run) {
        match marker {
            Some(RESULT) => self.set_result(Err(cause), run),
            Some(STORAGE) => {
                self.storage = Some(Err(run.verdict(Status::Failed, &invalid_storage(cause))))
            }
            _ => {}
        }
    }
}

fn invalid_storage(cause: impl std::fmt::Display) -> String {
    format!("the storage is invalid: {cause}")
}

impl Dialect for Thyme {
    fn set_both_pipes(&mut self, both_pipes: bool) {
        self.is_one_process = both_pipes;
    }

    fn begins_run(&self, record: &AnyRecord) -> bool {
        matches!(record, AnyRecord::Thyme(Record::Callbacks(_)))
            && (self.has_callbacks || (self.result.is_some() && !self.is_one_process))
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::Thyme(record) = record else { return };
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
                // The old one goes first, since each can be 100 MiB.
                self.storage = None;
                let verdict = |error| run.verdict(Status::Failed, &invalid_storage(error));
                self.storage = Some(storage.validate().map(|()| storage.clone()).map_err(verdict));
            }
            other if other.marker() == Some(RESULT) => {
                self.set_result(Err("it is no object with a boolean `canExec`"), run)
            }
            other => self.lose(other.marker(), "it is no object", run),
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        self.lose(fault.marker(), &fault.to_string(), run);
    }

    fn read_text(&mut self, text: &str, run: &mut Run) {
        if THROWN.iter().any(|prefix| text.starts_with(prefix)) {
            self.thrown = Some(clip(text));
        } else if text.contains(RESULT) {
            run.warn(
                "a result marker in mid-line is plain text; the output before it lacks a newline",
            );
        }
    }

    fn read_storage_file(&mut self, json: &str) {
        let storage = Storage::from_json(json).map_err(invalid_storage);
        let storage = storage
            .and_then(|storage| storage.validate().map(|()| storage).map_err(invalid_storage));
        self.storage = Some(storage.map_err(|reason| Verdict::new(Status::Failed, reason)));
    }

    fn conclude(&mut self, circumstances: &Circumstances, run: &mut Run) -> Verdict {
        let next = Self { is_one_process: self.is_one_process, ..Self::default() };
        let Self { result, storage, thrown, .. } = std::mem::replace(self, next);
        let exit = circumstances.exit;
        if let Some(exit) = exit.filter(|exit| !exit.is_success()) {
            return Verdict::new(
                Status::Failed,
                thrown.unwrap_or_else(|| format!("the task {exit}")),
            );
        }
        let storage = match storage.transpose() {
            Ok(storage) => storage,
            Err(invalid) => return invalid,
        };
        let (result, verdict) = match (circumstances.thyme_phase, result) {
            (ThymePhase::Callback, _) => (None, Verdict::by_exit(exit)),
            (ThymePhase::Run, Some(result)) => result,
            (ThymePhase::Run, None) if exit.is_some() => {
                (None, Verdict::new(Status::Failed, "the task exited without a result"))
            }
            (ThymePhase::Run, None) => (None, Verdict::no_ending("a result")),
        };
        run.set_result(verdict.is_success().then_some(RunResult::Task { result, storage }));
        verdict
    }
}
