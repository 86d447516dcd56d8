//! The laws, and what a test of them found.

use std::collections::BTreeMap;
use std::fmt;

use guestwire_protocol::Format;

/// One fault shows in many cases, and the first few are enough to find it.
const MAX_VIOLATIONS_OF_A_LAW: usize = 5;

/// What holds for every format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Law {
    /// Two logs, joined, give the runs of both, if the second opens with its own start.
    Joining,
    /// Where records name their run, any interleaving gives each run the outcome that it has alone.
    Interleaving,
    /// A log that is cut ahead of its final ending never succeeds.
    Cutting,
    /// The same bytes and exit give the same outcomes, however they are read.
    OneVerdict,
    /// Every token that a stream reports is in exactly one usage activity.
    EachTokenOnce,
    /// Whatever makes a verdict or a total doubtful is among the outcome's errors or warnings.
    NoSilence,
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Joining => "joining",
            Self::Interleaving => "interleaving",
            Self::Cutting => "cutting",
            Self::OneVerdict => "one verdict",
            Self::EachTokenOnce => "each token once",
            Self::NoSilence => "no silence",
        })
    }
}

/// A case in which a law does not hold.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The recordings, and what was done to them.
    pub case: String,
    /// What was found, in words.
    pub problem: String,
    /// The stream that breaks the law, for a test of your own.
    pub input: Vec<u8>,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", self.law, self.case, self.problem)
    }
}

/// What [`check`](super::check) found. `Display` lists the violations.
#[derive(Debug, Clone)]
#[must_use = "a report fails no test until `assert_kept` is called"]
pub struct Report {
    format: Format,
    cases: BTreeMap<Law, usize>,
    violations: Vec<Violation>,
}

impl Report {
    pub(super) fn new(format: Format) -> Self {
        Self { format, cases: BTreeMap::new(), violations: Vec::new() }
    }

    pub(super) fn add_case(&mut self, law: Law, violation: Option<Violation>) {
        *self.cases.entry(law).or_default() += 1;
        if self.violations.iter().filter(|known| known.law == law).count() < MAX_VIOLATIONS_OF_A_LAW
        {
            self.violations.extend(violation);
        }
    }

    /// The first few violations of each law.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// How many cases tested `law`. It is 0 for a law that does not apply, such as interleaving
    /// where no record names its run.
    pub fn cases(&self, law: Law) -> usize {
        self.cases.get(&law).copied().unwrap_or(0)
    }

    /// Fails a test unless every law was kept.
    ///
    /// # Panics
    ///
    /// With the violations, if there are any.
    #[track_caller]
    pub fn assert_kept(&self) {
        assert!(self.violations.is_empty(), "{self}");
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.violations.is_empty() { "keeps" } else { "breaks" };
        write!(
            f,
            "`{}` {verdict} the laws ({} cases)",
            self.format,
            self.cases.values().sum::<usize>()
        )?;
        self.violations.iter().try_for_each(|violation| write!(f, "\n  {violation}"))
    }
}
