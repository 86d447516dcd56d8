//! One view of a run in any format: what it does, and how it ends.
//!
//! | To | Use |
//! |---|---|
//! | Start a guest or attach to one, watch it and get its outcome | `Supervisor` (feature `tokio`, on by default) |
//! | Chat with Claude Code, Codex, Pi or an ACP agent: prompts, approvals and interrupts | `session::Session` (feature `tokio`) |
//! | Drive Pi by its own commands | `pi::Client` (feature `tokio`) |
//! | Do any of those with I/O and a clock of your own | [`machine`] |
//! | Read a stored log, also of Docker, Kubernetes, the journal or CI | [`LogReader`] |
//! | Follow such a log's bytes, which you read yourself | [`LogFollower`] |
//! | Follow the bytes of one guest's pipes | [`Follower`] |
//! | Judge items that you decode yourself | [`Tracker`] |
//! | Do any of that with a format of your own | [`dialect`] |
//!
//! All of them give [`Activity`]s, which are the same for every format, and an [`Outcome`] a run.
//! Exit code 0 never overrules the stream, and a run whose ending is missing is never a success.
//!
//! A [`Redactor`] takes secrets out of them. The module [`stats`] totals many logs, and [`transcript`]
//! makes a run readable. `Document` writes it as a page or as Markdown (feature `document`).
//! The module `export` writes runs for other tools (features `ag-ui`, `otlp` and `translate`).

pub mod dialect;
#[cfg(feature = "document")]
mod document;
#[cfg(any(feature = "ag-ui", feature = "otlp", feature = "translate"))]
pub mod export;
mod follow;
pub mod machine;
mod model;
mod pricing;
pub mod recent;
mod redact;
#[cfg(feature = "tokio")]
mod rt;
mod runs;
pub mod stats;
mod systems;
pub mod transcript;
mod watch;

#[cfg(feature = "document")]
pub use document::Document;
pub use follow::{Entries, Follower, LogFollower, LogReader, LogSource, ReadError, Tracker};
pub use guestwire_codecs as codecs;
pub use guestwire_protocol as protocol;
pub use model::{
    Activity, ActivityKind, Billing, Bound, Budget, Cause, Decision, Excerpt, Exit, ExitFile,
    Level, Note, Outcome, Pipe, RunId, RunResult, Status, StepId, StepKind, StepStatus, Stop,
    UnknownActivity, Update, Usage, UsageIdentity, UsageKind, WarningCode,
};
pub use redact::Redactor;
#[cfg(feature = "tokio")]
pub use rt::{Canceller, Connection, Guest, GuestStdin, Supervisor, interrupt_signal, pi, session};
pub use runs::Detail;
pub use watch::StopSignal;

/// Compiles the examples of the manual.
#[cfg(all(doctest, feature = "tokio"))]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/hosts.md")]
#[doc = include_str!("../../docs/sessions.md")]
#[doc = include_str!("../../docs/supervision.md")]
#[doc = include_str!("../../docs/guests.md")]
#[doc = include_str!("../../docs/your-format.md")]
struct Manual;

/// Compiles the examples of the manual that need a document.
#[cfg(all(doctest, feature = "document"))]
#[doc = include_str!("../../docs/sharing.md")]
struct SharingManual;
