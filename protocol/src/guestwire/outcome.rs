//! A summary entry. guestwire writes every key of one, with `null` for what it does not know.

use super::names::{Cause, ResultKind, Status, WarningCode};
use super::usage::Usage;
use crate::wire::wire;
use crate::{Json, Nullable, Text, Timestamp};

/// How a run ended, and what it did.
#[wire(snake_case)]
pub struct Outcome {
    /// The verdict.
    pub status: Status,
    /// Why, in words. It can quote the guest, so it can hold terminal escapes.
    pub reason: Option<Text>,
    /// The line that decided it, if one did.
    pub line: Option<Nullable<u64>>,
    /// The guest's id for the run or its session.
    pub id: Option<Nullable<Text>>,
    /// The name of the workflow, flow or agent.
    pub name: Option<Nullable<Text>>,
    /// The last answer.
    pub text: Option<Nullable<Text>>,
    /// How many tool calls began. `null` if the format does not report them.
    pub tool_calls: Option<Nullable<u64>>,
    /// How many of them failed.
    pub tool_errors: Option<Nullable<u64>>,
    /// The tokens of every model call, tool and compaction.
    pub usage: Option<Usage>,
    /// How the guest's process ended. Only the last run of a stream has this.
    pub exit: Option<Nullable<Exit>>,
    /// The first 20 errors, those that a retry overcame included.
    pub errors: Option<Vec<Note>>,
    /// The first 20 warnings, and any about how the run ended.
    pub warnings: Option<Vec<Note>>,
    /// The plain text on stderr.
    pub stderr: Option<Text>,
    /// The plain text on stdout, or in a log that holds both pipes.
    pub stdout: Option<Text>,
    /// The file that it was read from, where several are read.
    pub file: Option<Nullable<Text>>,
    /// The pod, container or unit that wrote it, where the log names one.
    pub source: Option<Nullable<Text>>,
    /// The model of its last model call, or else the one that it was set up with.
    pub model: Option<Nullable<Text>>,
    /// The earliest time that its records give.
    pub started: Option<Nullable<Timestamp>>,
    /// How long it took: what the guest reports, or else the span of its records' times.
    pub duration_ms: Option<Nullable<u64>>,
    /// Whether the host stopped the guest, even if that was after the run's ending.
    pub stopped: Option<bool>,
    /// The folder that the agent worked in, if its log says.
    pub project: Option<Nullable<Text>>,
    /// What the tokens that `usage.cost` does not cover cost at list prices, in US dollars.
    pub estimated_cost: Option<Nullable<f64>>,
    /// Which prices gave its estimate and those of its events: the built-in table's date, or `your file`.
    pub prices: Option<Nullable<Text>>,
    /// The models that spent tokens which are in neither cost. `null` stands for an unnamed one.
    pub unpriced_models: Option<Vec<Nullable<Text>>>,
    /// The format of the stream that the run was first read from.
    pub format: Option<Nullable<Text>>,
    /// What kind of thing went wrong. `null` for a success.
    pub cause: Option<Nullable<Cause>>,
    /// What the run returned.
    pub result: Option<Json>,
    /// What `result` is.
    pub result_kind: Option<Nullable<ResultKind>>,
    /// A Thyme task's new storage.
    pub storage: Option<Json>,
    /// The whole entry, if it had a lone surrogate.
    pub exact: Option<Text>,
}

/// A warning or error, with its place.
#[wire(snake_case)]
pub struct Note {
    /// The line that it comes from, if one does.
    pub line: Option<Nullable<u64>>,
    /// What it says, cut to 4 KiB.
    pub message: Text,
    /// For a warning, what kind it is. Release 0.1.0 wrote none.
    pub code: Option<Nullable<WarningCode>>,
}

/// How a guest's process ended.
#[wire]
pub enum Exit {
    /// The guest exited.
    #[wire(has = "code")]
    Code(ExitCode),
    /// A signal killed the guest.
    #[wire(has = "signal")]
    Signal(ExitSignal),
}

/// The guest exited.
#[wire(snake_case)]
pub struct ExitCode {
    /// Its exit code.
    pub code: i64,
}

/// A signal killed the guest.
#[wire(snake_case)]
pub struct ExitSignal {
    /// The signal's number.
    pub signal: i64,
}
