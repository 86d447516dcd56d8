//! One view of a run in any format: what it does, and how it ends.
//!
//! | To | Use |
//! |---|---|
//! | Start a guest or attach to one, watch it and get its outcome | `Supervisor` (feature `tokio`, on by default) |
//! | Drive Pi in RPC mode | `pi::Client` (feature `tokio`) |
//! | Follow bytes that you read yourself | [`Follower`] |
//! | Follow a log of Docker, Kubernetes, the journal or CI | [`LogFollower`] |
//! | Judge items that you decode yourself | [`Tracker`] |
//!
//! All of them give [`Activity`]s, which are the same for every format, and an [`Outcome`] a run.
//! Exit code 0 never overrules the stream, and a run whose ending is missing is never a success.
//!
//! A [`Redactor`] takes secrets out of them. The module [`stats`] totals many logs, and [`transcript`]
//! makes a run readable. The module `export` writes runs for other tools (features `ag-ui`, `otlp` and `translate`).

// Parts of the engine serve only supervision. With every feature on, nothing is excused.
#![cfg_attr(not(feature = "tokio"), allow(dead_code, unused_imports))]

#[cfg(any(feature = "ag-ui", feature = "otlp", feature = "translate"))]
pub mod export;
mod follow;
mod model;
mod recent;
mod redact;
#[cfg(feature = "tokio")]
mod rt;
mod runs;
pub mod stats;
mod systems;
pub mod transcript;
#[cfg(feature = "tokio")]
mod watch;

pub use follow::{Follower, LogFollower, LogSource, Tracker};
pub use guestwire_codecs as codecs;
pub use guestwire_protocol as protocol;
pub use model::{
    Activity, ActivityKind, Budget, Cause, Excerpt, Exit, Level, Note, Outcome, Pipe, RunId,
    RunResult, Status, StepId, StepKind, StepStatus, Stop, ThymePhase, UnknownActivity, Update,
    Usage,
};
pub use redact::Redactor;
#[cfg(feature = "tokio")]
pub use rt::{Canceller, Connection, Guest, GuestStdin, Supervisor, pi};
#[cfg(feature = "tokio")]
pub use watch::StopSignal;

/// For the other guestwire crates, which depend on this one's exact version. Not a stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::follow::{Entries, Following, Step};
    pub use crate::model::{ExitFile, activity_shape, outcome_shape};
    pub use crate::recent::{Key, Recent};
    #[cfg(feature = "tokio")]
    pub use crate::rt::interrupt;
    pub use crate::runs::{Detail, recordless_outcome, run_key};
}

/// Compiles the examples of the manual.
#[cfg(all(doctest, feature = "tokio"))]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/hosts.md")]
#[doc = include_str!("../../docs/supervision.md")]
#[doc = include_str!("../../docs/guests.md")]
struct Manual;
