//! What a run does and how it ends, in the same terms for every format.

mod activity;
mod budget;
mod cause;
mod constructors;
mod excerpt;
mod exit_file;
mod outcome;
mod per_pipe;
mod spending;
mod stdin_file;
mod stored;
mod update;
mod usage;
mod warning;

pub use activity::{
    Activity, ActivityKind, Decision, Level, Pipe, RunId, StepId, StepKind, StepStatus,
    UnknownActivity,
};
pub use budget::{Budget, Measure, Spent};
pub use cause::Cause;
pub use excerpt::{Excerpt, clip, clipped_start};
pub use exit_file::{ExitFile, Gap, StopPoint};
pub use outcome::{Exit, Note, Outcome, RunResult, Status, Stop};
pub use per_pipe::PerPipe;
pub use spending::{Billing, UsageIdentity, UsageKind};
pub use stdin_file::{HostAct, PlacedAct};
pub use stored::{Named, is_writable, utc_day};
pub use update::Update;
pub use usage::Usage;
pub use warning::{Bound, WarningCode};
