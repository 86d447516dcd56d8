//! One view of a run in any format: what it does, and how it ends.
//!
//! | To | Use |
//! |---|---|
//! | Start a guest, watch it and get its outcome | `Supervisor` (feature `tokio`, on by default) |
//! | Drive Pi in RPC mode | `pi::Client` (feature `tokio`) |
//! | Judge items that you read yourself | [`Tracker`] |
//!
//! All three give [`Activity`]s, which are the same for every format, and an [`Outcome`] a run.
//! Exit code 0 never overrules the stream, and a run whose ending is missing is never a success.
//!
//! The module `export` writes runs for other tools (features `ag-ui`, `otlp` and `translate`).

mod activity;
#[cfg(any(feature = "ag-ui", feature = "otlp", feature = "translate"))]
pub mod export;
mod outcome;
#[cfg(feature = "tokio")]
pub mod pi;
#[cfg(feature = "tokio")]
mod supervise;
mod track;

pub use activity::{Activity, ActivityKind, Level, Pipe, StepId, StepKind, StepStatus};
pub use guestwire_codecs as codecs;
pub use guestwire_protocol as protocol;
pub use outcome::{Excerpt, Exit, Note, Outcome, RunResult, Status, Stop, Usage};
#[cfg(feature = "tokio")]
pub use supervise::{Canceller, Guest, GuestStdin, Supervisor, Update};
pub use track::{ThymePhase, Tracker};

/// Compiles the examples of the manual.
#[cfg(all(doctest, feature = "tokio"))]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/hosts.md")]
#[doc = include_str!("../../docs/guests.md")]
struct Manual;
