//! One log's copy of a run.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::model::{Billing, Status, Usage, UsageKind, WarningCode};
use crate::pricing::Rates;
use crate::recent::Key;
use crate::stats::fact::{Cost, Place, RunFact, ToolCall};

/// How far apart two copies' times can be, where a log's clock gave those of one.
const CLOCK_SLACK: Duration = Duration::from_secs(60);

/// One run, by the numbers of its copies. The first is the best, and gives the verdict.
pub type Run = Vec<usize>;

/// The likeness of a run that is nothing but a torn line.
pub fn torn_likeness(session: Key, is_saved: bool) -> Key {
    Key::of((session, is_saved, "torn"))
}

/// Of two logs with equal copies, the lesser is taken for the original, since a fork goes on longer.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub ended: Option<SystemTime>,
    pub file: String,
}

#[derive(Debug, Clone)]
pub struct RunCopy {
    pub holder: Arc<Holder>,
    /// Its place among the runs of its log.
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
    /// The sub-agent whose own log it is from.
    pub agent: Option<Key>,
    pub is_saved: bool,
    pub status: Option<Status>,
    /// Its first and last times, unless they are only its thread's.
    pub span: Option<(SystemTime, SystemTime)>,
    /// The id of its first prompt.
    pub prompt: Option<Key>,
    /// What another copy has too, of a run that has no tokens to be known by.
    pub likeness: Option<Key>,
    /// The `likeness` of each copy that is cut off earlier.
    pub beginnings: Box<[Key]>,
    /// How much it tells: its model, and its activities but for warnings and plain text, which a damaged copy has more of.
    pub work: u64,
    /// The sub-agents that its warnings say are missing.
    pub missing_agents: Box<[Key]>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub session: Option<Key>,
    pub id: Key,
    /// What a copy in another session has too.
    pub original: Option<Key>,
    pub usage: Usage,
    pub model: Option<Arc<str>>,
    pub cost: Cost,
    pub place: Place,
}

/// Tokens that another log of the session can show as calls.
#[derive(Debug, Clone)]
pub struct Sum {
    /// Its `usage` is what its own log could tell.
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

/// A sub-agent's tool call can be in two logs that are no copies of each other. The key is its id and name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SubAgentRole {
    None,
    InParentsLog(Key),
    InOwnLog(Key),
}

/// The record that ends a run is often no activity. A later one can undo a success, but no failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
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

    /// The better copy is the greater: a clean one, and of those the one that comes furthest. A
    /// stream that has its ending knows more of it than a saved session. No two copies tie.
    pub fn rank(&self) -> impl Ord + use<'_> {
        let ending = match self.marks.status {
            _ if self.is_unfinished() => Ending::None,
            Some(Status::Succeeded) => Ending::Success,
            _ => Ending::Failure,
        };
        let RunMarks { is_saved, work, .. } = self.marks;
        let kind = (!is_saved && ending != Ending::None, is_saved);
        let progress = (work, ending, Reverse(self.warnings().len()));
        (!self.is_damaged(), kind, progress, Reverse((&self.holder, self.position)))
    }
}
