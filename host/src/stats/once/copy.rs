//! One log's copy of a run.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::model::{Billing, Status, Usage, UsageKind, WarningCode};
use crate::pricing::Rates;
use crate::recent::Key;
use crate::stats::fact::{Cost, Place, RunFact, ToolCall};

/// How far apart the times of two copies can be, since one can have its times from a log's clock.
const CLOCK_SLACK: Duration = Duration::from_secs(60);

/// One run, by the numbers of its copies. The first is the best, and gives the verdict.
pub type Run = Vec<usize>;

/// The likeness of a run that is nothing but a torn line.
pub fn torn_likeness(session: Key, is_saved: bool) -> Key {
    Key::of((session, is_saved, "torn"))
}

/// The log that holds a copy. Of two equal copies, the one whose holder sorts first is taken for
/// the original, since a fork ends later.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub ended: Option<SystemTime>,
    pub file: String,
}

#[derive(Debug, Clone)]
pub struct RunCopy {
    pub holder: Arc<Holder>,
    /// The copy's position among the runs of its log.
    pub position: usize,
    /// `None` for what a log spent between its runs.
    pub run: Option<(Place, RunFact)>,
    pub marks: RunMarks,
    pub calls: Box<[Call]>,
    pub sums: Box<[Sum]>,
    pub tools: Box<[Tool]>,
}

/// What a run is recognised and ranked by.
#[derive(Debug, Clone, Default)]
pub struct RunMarks {
    pub session: Option<Key>,
    /// The sub-agent whose own log the copy is from.
    pub agent: Option<Key>,
    pub is_saved: bool,
    pub status: Option<Status>,
    /// The run's first and last times, unless they are only the time of its thread.
    pub span: Option<(SystemTime, SystemTime)>,
    /// The id of its first prompt.
    pub prompt: Option<Key>,
    /// A hash that identifies a run which has no tokens. Its other copies have the same one.
    pub likeness: Option<Key>,
    /// The `likeness` that a copy of this run has, for each earlier point at which it can be cut
    /// off.
    pub beginnings: Box<[Key]>,
    /// How much the copy shows: a count of its activities, plus 1 if it names its model. Warnings
    /// and plain text do not count, since a damaged copy has more of them.
    pub work: u64,
    /// The sub-agents that its warnings say are missing.
    pub missing_agents: Box<[Key]>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub session: Option<Key>,
    pub id: Key,
    /// An id that a copy of the call in another session has too.
    pub original: Option<Key>,
    pub usage: Usage,
    pub model: Option<Arc<str>>,
    pub cost: Cost,
    pub place: Place,
}

/// Tokens that another log of the session can show as calls.
#[derive(Debug, Clone)]
pub struct Sum {
    /// The sum as a call. Its `usage` is the part that the sum's own log had not counted already.
    pub call: Call,
    pub kind: UsageKind,
    pub total: Usage,
    pub rates: Option<Rates>,
    pub billing: Billing,
}

#[derive(Debug, Clone)]
pub struct Tool {
    pub call: ToolCall,
    pub place: Place,
    pub role: SubAgentRole,
}

/// Which log a sub-agent's tool call is in. It can be in both its parent's and its own, which are
/// not copies of each other. The key is made from the call's id and name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SubAgentRole {
    None,
    InParentsLog(Key),
    InOwnLog(Key),
}

/// How a copy of a run ends, in order of rank. The record that ends a run is often no activity, so
/// the count of activities misses it. A later ending can replace a success, but not a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CopyEnding {
    None,
    Success,
    Failure,
}

impl RunCopy {
    pub fn warnings(&self) -> &[WarningCode] {
        self.run.as_ref().map_or(&[], |(_, run)| &run.warnings)
    }

    pub fn is_damaged(&self) -> bool {
        self.warnings()
            .iter()
            .any(|it| matches!(it, WarningCode::Unreadable | WarningCode::StartMissing))
    }

    pub fn is_unfinished(&self) -> bool {
        matches!(self.marks.status, None | Some(Status::Incomplete))
    }

    pub fn tokens(&self) -> u64 {
        let all = self.calls.iter().chain(self.sums.iter().map(|sum| &sum.call));
        all.map(|call| call.usage.tokens()).fold(0, u64::saturating_add)
    }

    /// Whether their times allow the two to be one run.
    pub fn may_coincide_with(&self, other: &Self) -> bool {
        let is_near =
            |start: SystemTime, end| start.duration_since(end).unwrap_or_default() <= CLOCK_SLACK;
        self.marks
            .span
            .zip(other.marks.span)
            .is_none_or(|(a, b)| is_near(a.0, b.1) && is_near(b.0, a.1))
    }

    /// Ranks the copies of a run, with the better one greater. An undamaged copy is best, then a
    /// stream that has its ending, which says more than a saved session, then the copy that gets
    /// furthest. No two copies tie.
    pub fn rank(&self) -> impl Ord + use<'_> {
        let ending = match self.marks.status {
            _ if self.is_unfinished() => CopyEnding::None,
            Some(Status::Succeeded) => CopyEnding::Success,
            _ => CopyEnding::Failure,
        };
        let RunMarks { is_saved, work, .. } = self.marks;
        let kind = (!is_saved && ending != CopyEnding::None, is_saved);
        let progress = (work, ending, Reverse(self.warnings().len()));
        (!self.is_damaged(), kind, progress, Reverse((&self.holder, self.position)))
    }
}
