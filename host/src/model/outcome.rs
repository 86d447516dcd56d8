//! How a run ended.

use std::fmt;
use std::process::ExitStatus;
use std::time::{Duration, SystemTime};

use guestwire_protocol::thyme::{Storage, TaskResult};
use guestwire_protocol::{Format, Json, compose};

use super::cause::Cause;
use super::excerpt::Excerpt;
use super::usage::Usage;
use super::warning::{Bound, WarningCode};

/// How a run ended, and what it did. With serde, it is the entry that `guestwire summary --json` prints.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict.
    pub status: Status,
    /// Why, in words. It can quote the guest, so it can hold terminal escapes.
    pub reason: String,
    /// The line that decided the verdict, if one did.
    pub line: Option<u64>,
    /// The guest's id for the run or its session.
    pub id: Option<String>,
    /// The name of the workflow, flow or agent.
    pub name: Option<String>,
    /// The last answer.
    pub text: Option<String>,
    /// What the run returned, in the formats that have a result.
    pub result: Option<RunResult>,
    /// How many tool calls began. `None` if the format does not report them.
    pub tool_calls: Option<u64>,
    /// How many of them failed.
    pub tool_errors: Option<u64>,
    /// The tokens of every model call, tool and compaction.
    pub usage: Usage,
    /// How the guest's process ended. Only the last run of a stream has this.
    pub exit: Option<Exit>,
    /// The first 20 errors, including those that a retry overcame.
    pub errors: Vec<Note>,
    /// The first 20 warnings, and any about how the run ended.
    pub warnings: Vec<Note>,
    /// The plain text on stderr.
    pub stderr: Excerpt,
    /// The plain text on stdout, or in a log that holds both pipes.
    pub stdout: Excerpt,
    /// The file that it was read from, where several are read.
    pub file: Option<String>,
    /// The pod, container or unit that wrote it, where the log names one.
    pub source: Option<String>,
    /// The format of its stream.
    pub format: Option<Format>,
    /// The model of its last model call, or else the one that it was set up with.
    pub model: Option<String>,
    /// The earliest time that its records give.
    pub started: Option<SystemTime>,
    /// How long it took, in whole milliseconds: what the guest reports, or else the span of its records' times.
    pub duration: Option<Duration>,
    /// What kind of thing went wrong. `None` for a success.
    pub cause: Option<Cause>,
    /// Whether the host stopped the guest, even if that was after the run's ending.
    pub was_stopped: bool,
    /// The folder that the agent worked in, if its log says.
    pub project: Option<String>,
    /// The estimate, at list prices and in US dollars, for the tokens that `usage.cost` does not cover.
    pub estimated_cost: Option<f64>,
    /// Which prices the run's estimates use: the built-in table's date, or `your file`.
    pub prices: Option<String>,
    /// The models whose tokens have neither a reported cost nor an estimate. `None` stands for an
    /// unnamed model.
    pub unpriced_models: Vec<Option<String>>,
}

impl Outcome {
    /// An outcome that has nothing but its verdict. Set the fields that you need.
    pub fn new(status: Status, reason: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
            line: None,
            id: None,
            name: None,
            text: None,
            result: None,
            tool_calls: None,
            tool_errors: None,
            usage: Usage::default(),
            exit: None,
            errors: Vec::new(),
            warnings: Vec::new(),
            stderr: Excerpt::default(),
            stdout: Excerpt::default(),
            file: None,
            source: None,
            format: None,
            model: None,
            started: None,
            duration: None,
            cause: None,
            was_stopped: false,
            project: None,
            estimated_cost: None,
            prices: None,
            unpriced_models: Vec::new(),
        }
    }

    /// Whether the run's tokens and cost are exact, too low or too high, according to its warnings.
    pub fn bound_on_tokens(&self) -> Bound {
        self.warnings
            .iter()
            .filter_map(|note| note.code)
            .map(WarningCode::bound_on_tokens)
            .collect()
    }

    /// Whether the run succeeded.
    pub fn is_success(&self) -> bool {
        self.status == Status::Succeeded
    }

    /// Whether the run succeeded, and its guest neither failed nor had to be stopped after that.
    ///
    /// Call this on the outcome in [`Update::Finished`](crate::Update::Finished), which has the
    /// guest's exit.
    pub fn is_strict_success(&self) -> bool {
        self.is_success() && self.exit.is_none_or(Exit::is_success) && !self.was_stopped
    }
}

/// The verdict on a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The stream has an ending that reports success.
    Succeeded,
    /// The stream reports a failure, or it has no ending and the process failed.
    Failed,
    /// The stream reports a cancellation, or the host cancelled the guest before an ending came.
    Cancelled,
    /// The host stopped the guest at a time limit, before an ending came.
    TimedOut,
    /// The stream has no ending that could be read.
    Incomplete,
}

/// In words for people: `timed out`, where JSON has `timed_out`.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::TimedOut => "timed out",
            Self::Incomplete => "incomplete",
        })
    }
}

/// What a run returned. With serde, it is the value or the result record; storage is left out.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum RunResult {
    /// What a workflow's script returned, or a flow's outputs by node.
    Value(Json),
    /// How a command ended, and its output.
    Command(Box<compose::CommandResult>),
    /// What a Thyme task asks for. Only a run that succeeded has it, so all of it is valid.
    #[non_exhaustive]
    Task {
        /// The calls, or the reason to skip. `None` in the callback phase.
        result: Option<TaskResult>,
        /// The new storage. `None` if the task wrote none, which means that the old one stays.
        storage: Option<Storage>,
    },
}

impl RunResult {
    /// What a Thyme task asks for.
    pub fn task(result: Option<TaskResult>, storage: Option<Storage>) -> Self {
        Self::Task { result, storage }
    }
}

/// A warning or error, with its place.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The line that it comes from, if one does.
    pub line: Option<u64>,
    /// What it says, cut to 4 KiB.
    pub message: String,
    /// For a warning, what kind it is. `None` for an error, and in entries that release 0.1.0 stored.
    pub code: Option<WarningCode>,
}

impl Note {
    /// A note on `line`.
    pub fn new(line: impl Into<Option<u64>>, message: impl Into<String>) -> Self {
        Self { line: line.into(), message: message.into(), code: None }
    }
}

/// How a guest's process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exit {
    /// It exited with this code.
    Code(i32),
    /// This signal ended it.
    Signal(i32),
}

impl Exit {
    /// Whether it exited with 0.
    pub fn is_success(self) -> bool {
        self == Self::Code(0)
    }
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        Self::Code(status.code().unwrap_or(-1))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => write!(f, "was killed by signal {signal}"),
        }
    }
}

/// Why a host stops its guest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The host, or its user, no longer wants the run.
    Cancel,
    /// The run took too long.
    Timeout,
    /// The guest was silent for too long.
    IdleTimeout,
    /// The guest spent more than its [`Budget`](crate::Budget).
    OverBudget,
}
