//! Thyme: the markers on a task's stdout, and the [`Invocation`] that its environment holds.
//!
//! The task shares stdout, and nothing authenticates a record. Only the last record of each marker
//! counts. The outcome needs the exit code too, since a result can precede a failure.

mod callback;
mod invocation;
mod result;
mod storage;
mod trigger;

pub use callback::*;
pub use invocation::*;
pub use result::*;
pub use storage::*;
pub use trigger::*;

use crate::format::ReadRecord;
use crate::format::framing::{Framing, Lines, Markers, Namespace, Recovery};
use crate::wire::{marked_records, transparent, wire};
use crate::{Text, UnixMillis};

pub(crate) const FRAMING: Framing = Framing::Lines(Lines {
    markers: Markers { listed: Record::MARKERS, namespace: Some(Namespace::Prefixed("__THYME_")) },
    openings: &[],
    any_key_order: false,
    // A result becomes a transaction, so echoed text must not turn into one.
    recovery: Recovery::Never,
    // Storage may be 100 MiB.
    max_bytes: 128 << 20,
    ..Lines::JSON
});

/// What a host knows of a task, and the task's output does not say.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The process was started to call a hook, and so gives no result.
    Callback,
    /// The task wrote its storage to a file, in place of a record. This is the file's content.
    StorageFile(String),
}

marked_records! {
    /// One record on a task's stdout.
    pub enum Record in Thyme {
        /// The hooks that the task defines, after `__THYME_CALLBACKS__`. It opens the run phase.
        Callbacks(Callbacks) = Some("__THYME_CALLBACKS__"),
        /// A log line, after `__THYME_LOG__`.
        Log(Log) = Some("__THYME_LOG__"),
        /// What the task returned, after `__THYME_RESULT__`.
        Result(TaskResult) = Some("__THYME_RESULT__"),
        /// The whole new storage, after `__THYME_STORAGE__`. Absent if it went to a file.
        Storage(Storage) = Some("__THYME_STORAGE__"),
        /// Figures from the local runner, after `__THYME_STATS__`.
        Stats(Stats) = Some("__THYME_STATS__"),
    }
}

/// The hooks that a task defines. On the wire it is an array.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Callbacks {
    /// In the order of [`Hook`]'s variants.
    pub hooks: Vec<Hook>,
}

impl Callbacks {
    /// The record that lists these hooks.
    pub fn new(hooks: impl Into<Vec<Hook>>) -> Self {
        Self { hooks: hooks.into() }
    }
}

transparent!(Callbacks { hooks: Vec<Hook> });

/// A line from a task's logger.
#[wire]
pub struct Log {
    /// How serious it is.
    #[wire("type", new)]
    pub level: Option<LogLevel>,
    /// The message. The logger does not check it, so any other value stays untyped.
    #[wire(new)]
    pub message: Option<Text>,
    /// When it was written. The stand-alone logger leaves it out.
    #[wire(now)]
    pub timestamp: Option<UnixMillis>,
}

/// How serious a log line is.
#[wire]
pub enum LogLevel {
    /// For information.
    #[wire("info")]
    Info,
    /// Something may be wrong.
    #[wire("warn")]
    Warn,
    /// Something is wrong. The run can still succeed.
    #[wire("error")]
    Error,
}

/// What a local run used.
#[wire]
pub struct Stats {
    /// Milliseconds.
    #[wire(new)]
    pub execution_time: Option<f64>,
    /// Bytes of heap growth. The first runners could report less than 0.
    #[wire(new)]
    pub memory_used: Option<i64>,
    /// Requests to the RPC endpoint.
    #[wire(new)]
    pub rpc_request_count: Option<u64>,
}
