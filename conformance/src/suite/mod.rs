//! Running the golden cases against a decoder: ours, one in Rust, or any command.
//!
//! ```
//! use guestwire_conformance::suite::{Reference, Suite};
//! use guestwire_protocol::Format;
//!
//! let report = Suite::new().with_format(Format::Thyme).run(&mut Reference::new());
//! assert!(report.is_success(), "{report}");
//! ```
//!
//! Items are compared by meaning. Key order, the spelling of JSON, a fault's `message` and keys of
//! an implementation's own do not matter.

mod command;
mod compare;
mod reference;
mod report;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use command::Command;
pub use guestwire_fixtures::{Case, Options, cases, read_cases};
use guestwire_protocol::Format;
pub use reference::Reference;
pub use report::{CaseResult, Report, Status};
use wildmatch::WildMatch;

/// A decoder under test.
///
/// ```
/// use guestwire_conformance::suite::{Implementation, Options, Suite};
/// use guestwire_protocol::Format;
///
/// struct Silent;
///
/// impl Implementation for Silent {
///     fn decode(&mut self, _: Format, _: &Options, _: &[u8]) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
///         Ok(String::new())
///     }
/// }
///
/// assert!(!Suite::new().with_filter("pi/record-agent_start").run(&mut Silent).is_success());
/// ```
pub trait Implementation {
    /// The items of `input` as JSON Lines, in the form that `guestwire decode` prints.
    ///
    /// # Errors
    ///
    /// If the decoder failed, which fails the case, as a panic does. Bad input is no such failure:
    /// it gives a `fault` item.
    fn decode(
        &mut self,
        format: Format,
        options: &Options,
        input: &[u8],
    ) -> Result<String, Box<dyn Error + Send + Sync>>;

    /// Whether `untyped` and `time` are compared too, which are guestwire's own additions to an item.
    fn is_guestwire(&self) -> bool {
        false
    }
}

/// Golden cases, and which of them to run.
///
/// In a pattern, `*` stands for any text and `?` for one character.
#[derive(Debug, Clone)]
pub struct Suite {
    cases: Vec<Case>,
    formats: Vec<Format>,
    filters: Vec<WildMatch>,
    known_failures: Vec<WildMatch>,
}

impl Default for Suite {
    fn default() -> Self {
        Self::new()
    }
}

impl Suite {
    /// The cases of this release.
    pub fn new() -> Self {
        Self::from_cases(cases())
    }

    /// Other cases, such as those of [`read_cases`].
    pub fn from_cases(cases: Vec<Case>) -> Self {
        Self { cases, formats: Vec::new(), filters: Vec::new(), known_failures: Vec::new() }
    }

    /// Selects the cases of this format. A further call adds another format.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> Self {
        self.formats.push(format);
        self
    }

    /// Selects the cases with this pattern anywhere in their name. A further call adds another pattern.
    #[must_use]
    pub fn with_filter(mut self, pattern: &str) -> Self {
        self.filters.push(WildMatch::new(&format!("*{pattern}*")));
        self
    }

    /// Expects these cases to fail. `list` has one whole name or pattern a line, and `#` starts a comment.
    ///
    /// A listed case that passes fails the run, and so does an entry that matches no case.
    #[must_use]
    pub fn with_known_failures(mut self, list: &str) -> Self {
        let lines = list.trim_start_matches('\u{FEFF}').lines();
        let entries = lines.filter_map(|line| line.split('#').next()).map(str::trim);
        self.known_failures.extend(entries.filter(|it| !it.is_empty()).map(WildMatch::new));
        self
    }

    /// The cases that [`run`](Self::run) runs.
    pub fn selected(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| {
            (self.formats.is_empty() || self.formats.iter().any(|it| it.name() == case.format))
                && (self.filters.is_empty() || self.filters.iter().any(|it| it.matches(&case.name)))
        })
    }

    /// Runs the selected cases.
    pub fn run(&self, implementation: &mut dyn Implementation) -> Report {
        self.run_with_progress(implementation, |_| {})
    }

    /// As [`run`](Self::run), and shows `progress` each result as it comes.
    pub fn run_with_progress(
        &self,
        implementation: &mut dyn Implementation,
        mut progress: impl FnMut(&CaseResult),
    ) -> Report {
        let results = self.selected().map(|case| self.run_case(case, implementation));
        let unmatched = self
            .known_failures
            .iter()
            .filter(|entry| !self.cases.iter().any(|case| entry.matches(&case.name)));
        Report {
            results: results.inspect(|result| progress(result)).collect(),
            unmatched_entries: unmatched.map(ToString::to_string).collect(),
        }
    }

    fn run_case(&self, case: &Case, implementation: &mut dyn Implementation) -> CaseResult {
        let problem = judge(case, implementation).err();
        let is_listed = self.known_failures.iter().any(|entry| entry.matches(&case.name));
        let status = match (&problem, is_listed) {
            (None, false) => Status::Passed,
            (None, true) => Status::UnexpectedPass,
            (Some(_), false) => Status::Failed,
            (Some(_), true) => Status::KnownFailure,
        };
        CaseResult { name: case.name.clone(), about: case.about.clone(), status, problem }
    }
}

fn judge(case: &Case, implementation: &mut dyn Implementation) -> Result<(), String> {
    let format = case.format.parse::<Format>().map_err(|error| error.to_string())?;
    let decode = AssertUnwindSafe(|| implementation.decode(format, &case.options, &case.input));
    let actual = catch_unwind(decode)
        .map_err(|_| "the decoder panicked")?
        .map_err(|error| error.to_string())?;
    compare::compare(&case.expected, &actual, implementation.is_guestwire())
}
