//! The trait by which a user describes a format.

use std::fmt::Debug;

use serde::de::DeserializeOwned;

use super::report::Report;
use super::verdict::Verdict;
use crate::model::{Exit, Measure};

/// What the records of one format mean. A value is the state of one run, and each run gets a default one.
///
/// guestwire does the rest: it cuts the stream into records, keeps plain text, warns of what cannot
/// be read, tells runs apart, counts, and weighs the exit code. A run that gets no verdict never succeeds.
pub trait Dialect: Debug + Clone + Default + Send + Sync + 'static {
    /// One record, usually an enum with `#[serde(tag = "type")]`.
    ///
    /// A record whose tag the enum lacks is passed on as an
    /// [`UnknownRecord`](crate::ActivityKind::UnknownRecord). So is a record that serde refuses for
    /// any other reason, with a warning. The enum therefore needs no `#[serde(other)]`.
    type Record: DeserializeOwned + Send + Sync + 'static;

    /// The format's name in outcomes, totals and exports. No two formats may share one.
    const NAME: &'static str;

    /// How the stream is cut into records.
    const FRAMING: Framing = Framing::Lines;

    /// The top-level key whose value is a record's type.
    const TAG_KEY: &'static str = "type";

    /// What every run reports. A guest is not started under a [`Budget`](crate::Budget) that limits anything else.
    const MEASURES: &'static [Measure] = &[];

    /// The types of record that can report a failure which the run's ending does not repeat. A run
    /// in which such a record cannot be read does not succeed.
    const FAILURES: &'static [&'static str] = &[];

    /// Where in a run `record` can stand.
    fn position(record: &Self::Record) -> Position;

    /// Reports what `record` means, and [ends](Report::end) the run if it is the final ending.
    fn read(&mut self, record: &Self::Record, report: &mut Report<'_, '_>);

    /// The run that `record` names, in a format whose runs can interleave. A record without a name
    /// belongs to the run that had a record most recently.
    fn run_name(_record: &Self::Record) -> Option<&str> {
        None
    }

    /// Whether `record` shows that a stream is of this format, to a
    /// [`Detector`](crate::codecs::Detector::with_format). One such record decides, ahead of every
    /// built-in format. By default, a run's start does.
    fn recognises(record: &Self::Record) -> bool {
        Self::position(record) == Position::Start
    }

    /// The verdict on a run that no record has ended, in a format that has no final ending of its
    /// own. With `None`, the run is incomplete, or has failed if its process did.
    fn verdict_at(&self, _end: StreamEnd) -> Option<Verdict> {
        None
    }
}

/// How a stream is cut into records. Whatever lies between them is plain text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Framing {
    /// Each line that starts with `{` is a record. Indented records and arrays of them are read too.
    Lines,
    /// Each line that starts with this text has a record after it. Any other JSON is plain text.
    Marker(&'static str),
    /// Each server-sent event has a record as its data.
    Sse,
}

/// Where in a run a record can stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// The record is the first of its run, so an unfinished run of the same name is over.
    Start,
    /// The record only ever follows a start. A log that begins with it gets a warning that its
    /// start is missing.
    Inside,
    /// The record can come with no start, as an error can, or as any record does in a format that
    /// has none.
    Anywhere,
}

/// How the records of a run came to an end, when none of them was its final ending.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamEnd {
    /// A server-sent stream said `data: [DONE]`.
    Done,
    /// The guest's process ended.
    Exit(Exit),
    /// The input ended or another run began, and nothing says why.
    Unknown,
}
