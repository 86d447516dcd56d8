//! One test of the laws: the recordings, the random numbers and the findings so far.

use fastrand::Rng;
use guestwire_codecs::ItemKind;
use guestwire_protocol::Format;

use super::log::Log;
use super::recording::Recording;
use super::report::{Law, Report, Violation};

/// About how many bytes of recordings the random cases of one law are made from.
const BYTES_FOR_A_LAW: usize = 400_000;
const MIN_CASES: usize = 24;
const MAX_CASES: usize = 400;

pub struct Trial<'a> {
    pub recordings: &'a [Recording],
    /// One for each recording.
    pub logs: Vec<Log>,
    pub rng: Rng,
    pub report: Report,
}

impl<'a> Trial<'a> {
    pub fn new(format: Format, recordings: &'a [Recording], seed: u64) -> Self {
        let log_of = |recording: &Recording| Log::new(format, &recording.name, &recording.bytes);
        let logs: Vec<_> = recordings.iter().map(log_of).collect();
        assert!(!logs.is_empty(), "the laws need a recording of `{format}`");
        for log in &logs {
            assert!(log.records().next().is_some(), "{} has no record of `{format}`", log.name);
        }
        Self { recordings, logs, rng: Rng::with_seed(seed), report: Report::new(format) }
    }

    /// How many random cases a law gets. Short recordings get more.
    pub fn effort(&self) -> usize {
        let bytes: usize = self.logs.iter().map(|log| log.bytes.len()).sum();
        (BYTES_FOR_A_LAW * self.logs.len() / bytes).clamp(MIN_CASES, MAX_CASES)
    }

    pub fn any_log(&mut self) -> Log {
        self.logs[self.rng.usize(..self.logs.len())].clone()
    }

    /// A random recording, either whole or cut after a record, as when its guest is killed between
    /// two writes.
    pub fn any_log_or_its_head(&mut self) -> Log {
        let log = self.any_log();
        let ends: Vec<_> = log.records().map(|item| item.offset + item.length).collect();
        let end = self.rng.choice(ends).filter(|_| self.rng.bool());
        // An array of records is one write.
        let is_whole_write = |head: &Log| {
            !head
                .items()
                .any(|item| matches!(item.kind, ItemKind::Fault(fault) if fault.is_cut_array()))
        };
        end.map(|end| log.cut(end as usize)).filter(is_whole_write).unwrap_or(log)
    }

    /// Counts a case, which has broken `law` if there is a `problem`.
    pub fn judge(&mut self, law: Law, log: &Log, problem: Option<String>) {
        let violation =
            |problem| Violation { law, case: log.name.clone(), problem, input: log.bytes.to_vec() };
        self.report.add_case(law, problem.map(violation));
    }
}

/// The problem, if `found` is not `expected`.
pub fn mismatch<T: PartialEq + std::fmt::Debug>(
    what: &str,
    found: &T,
    expected: &T,
) -> Option<String> {
    (found != expected).then(|| format!("{what} {found:?}, and not {expected:?}"))
}
