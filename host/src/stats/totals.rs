//! The totals of any number of logs, in which what several logs hold counts once.

use super::groups::Groups;
use super::once::{RunCopy, count_once};
use super::report::Report;

/// The totals of some logs under one query. Each comes from a [`Tally`](crate::stats::Tally).
///
/// A later log can hold a copy of any run that has a session or a time, so those runs and their
/// calls are kept until the report. Of the rest it keeps only the sums.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    pub(super) groups: Groups,
    pub(super) copies: Vec<RunCopy>,
}

impl Stats {
    /// Adds the totals of other logs, which must come from the same query.
    pub fn merge(&mut self, mut other: Self) {
        self.groups.merge(other.groups);
        self.copies.append(&mut other.copies);
    }

    /// The totals, once every log is in.
    pub fn into_report(mut self) -> Report {
        count_once(self.copies, &mut self.groups);
        self.groups.into_report()
    }
}
