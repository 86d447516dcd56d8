//! What came of a run of the suite.

use std::fmt;

/// The results of a run. It displays what went wrong, then the totals.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// One for each selected case.
    pub results: Vec<CaseResult>,
    /// The known failures that match no case, selected or not.
    pub unmatched_entries: Vec<String>,
}

/// The result of one case. It displays as a heading and a diff.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CaseResult {
    /// The case's name.
    pub name: String,
    /// What the case shows.
    pub about: String,
    /// How it went.
    pub status: Status,
    /// Why it failed, on several lines. It quotes the decoder, so escape it for a terminal.
    pub problem: Option<String>,
}

/// How a case went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The items were right.
    Passed,
    /// The items were wrong, or the decoder crashed or hung.
    Failed,
    /// The case failed, as the list of known failures says.
    KnownFailure,
    /// The case passed, so its entry in the list of known failures is stale.
    UnexpectedPass,
}

impl Status {
    /// Whether a run can succeed with such a case.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Passed | Self::KnownFailure)
    }
}

impl Report {
    /// Whether some cases ran, all went as expected, and no known failure is stale.
    pub fn is_success(&self) -> bool {
        !self.results.is_empty()
            && self.results.iter().all(|result| result.status.is_success())
            && self.unmatched_entries.is_empty()
    }

    /// The end of the report's `Display` text: the entries that match no case, and a line of totals.
    pub fn summary(&self) -> String {
        let count = |status| self.results.iter().filter(|it| it.status == status).count();
        let entries = self.unmatched_entries.iter();
        let mut summary: String =
            entries.map(|it| format!("STALE {it}: no case matches this known failure\n")).collect();
        summary += &format!("{} passed, {} failed", count(Status::Passed), count(Status::Failed));
        let stale = count(Status::UnexpectedPass) + self.unmatched_entries.len();
        for (number, what) in [(count(Status::KnownFailure), "known to fail"), (stale, "stale")] {
            if number > 0 {
                summary += &format!(", {number} {what}");
            }
        }
        summary
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for result in self.results.iter().filter(|result| !result.status.is_success()) {
            writeln!(f, "{result}")?;
        }
        f.write_str(&self.summary())
    }
}

impl fmt::Display for CaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, about, .. } = self;
        match self.status {
            Status::Passed => write!(f, "PASS {name}: {about}")?,
            Status::Failed => write!(f, "FAIL {name}: {about}")?,
            Status::KnownFailure => write!(f, "KNOWN {name}: {about}")?,
            Status::UnexpectedPass => write!(f, "STALE {name}: this known failure passes")?,
        }
        self.problem.iter().flat_map(|it| it.lines()).try_for_each(|line| write!(f, "\n  {line}"))
    }
}
