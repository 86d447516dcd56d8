//! One view of a run in any format: what it does, and how it ends.

mod activity;
mod outcome;
mod track;

pub use activity::{Activity, ActivityKind, Level, Pipe, StepId, StepKind, StepStatus};
pub use guestwire_codecs as codecs;
pub use guestwire_protocol as protocol;
pub use outcome::{Excerpt, Exit, Note, Outcome, RunResult, Status, Stop, Usage};
pub use track::{ThymePhase, Tracker};
