//! How the rest of the crate talks to the engine, whatever its format.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::sync::Arc;

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Format};

use super::dialect::{BetweenRuns, ExitContext, Source};
use super::emitter::Detail;
use crate::model::{Activity, ActivityKind, Budget, Exit, Measure, Outcome, Pipe, Stop};

/// Whether a run stays open while another is heard of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Overlap {
    Allowed,
    /// It concludes, and goes on as a new entry if it is heard of again.
    Never,
}

/// What the host knows and the stream does not.
#[derive(Debug, Clone)]
pub enum HostEvent {
    /// The guest is being stopped. That decides every run whose final ending has not come.
    Stop(Stop),
    /// All that the guest wrote before the stop has been read, so an ending that has come stands.
    Freeze,
    /// The run under way is being aborted, for this reason. The guest lives on.
    Abort(Stop, String),
    /// The guest was due to begin another run, which gets an outcome of its own.
    RunWasDue,
    /// The guest says that it is idle, so nothing more belongs to a run that has ended.
    Idle,
    /// A pipe that can hold records broke. What was read of it is no ending.
    ReadError(String),
    Warning(String),
    Error(String),
    /// The host's own part in the run, such as its answer to a question.
    Activity(ActivityKind),
}

/// An engine of any format.
pub trait AnyEngine: Debug + Send + Sync {
    fn format(&self) -> Format;
    fn set_source(&mut self, source: Source);
    fn set_overlap(&mut self, overlap: Overlap);
    fn set_detail(&mut self, detail: Detail);
    fn set_budget(&mut self, budget: Budget);
    fn context(&mut self) -> &mut ExitContext;
    fn measures(&self) -> &'static [Measure];
    fn drops_unread_output(&self) -> bool;

    fn push(&mut self, pipe: Pipe, item: &Item<AnyRecord>);
    fn handle(&mut self, event: HostEvent);
    /// Concludes every run, and gives the outcome of the one that began last.
    fn finish(&mut self, exit: Option<Exit>) -> Arc<Outcome>;
    /// What has happened and has not been taken.
    fn activities(&mut self) -> &mut VecDeque<Activity>;

    /// Whether `item` leaves the current run for another.
    fn leaves_run(&self, item: &Item<AnyRecord>) -> bool;
    /// Whether a run is open whose final ending has not come.
    fn is_working(&self) -> bool;
    /// Whether a run has been seen, and none is working.
    fn has_ended(&self) -> bool;
    /// Whether a run has been seen that has no outcome yet.
    fn has_open_run(&self) -> bool;
    fn between_runs(&self) -> BetweenRuns;
    /// Why the guest is being stopped, which can also be its budget.
    fn stop(&self) -> Option<Stop>;
    fn clone_box(&self) -> Box<dyn AnyEngine>;
}

impl Clone for Box<dyn AnyEngine> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}
