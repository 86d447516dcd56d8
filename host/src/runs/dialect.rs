//! What the engine needs to know of a format.

use std::fmt::Debug;

use guestwire_codecs::{Fault, FaultKind};
use guestwire_protocol::internal::leading_string;
use guestwire_protocol::{AnyRecord, FormatOption, Text, WireFormat};

use super::accounting::Accounting;
use super::run::Run;
use super::verdict::Verdict;
use crate::model::{Exit, Measure};

/// A format, with its dialect. Every format must have one.
pub trait HasDialect: WireFormat + Default {
    type Dialect: Dialect<Record = Self::Record>;
}

/// A dialect, with the conversion from a record of any format to the dialect's own record type.
pub trait Binding: Debug + Clone + 'static {
    type Dialect: Dialect;

    fn narrow(record: &AnyRecord) -> Option<&<Self::Dialect as Dialect>::Record>;
}

impl<F: HasDialect> Binding for F {
    type Dialect = F::Dialect;

    #[inline]
    fn narrow(record: &AnyRecord) -> Option<&F::Record> {
        F::default().narrow(record)
    }
}

/// The state of one run in one format. Each run has a fresh one.
///
/// `key`, `opening`, `begins_another` and `phase` are the format's life cycle. Outcomes,
/// supervision, the Pi client and the checker all rely on them.
pub trait Dialect: Debug + Clone + Default + Send + Sync + 'static {
    type Record;

    /// What outlives a run, such as a session's id or a thread's totals.
    type Stream: Debug + Clone + Default + Send + Sync;

    /// What the stream reports, and a budget can therefore limit.
    const MEASURES: &'static [Measure] = &[];

    const ACCOUNTING: Accounting = Accounting::PerCall;

    /// The `type`s that can report a failure which a later ending does not repeat. Such a record
    /// counts as lost when it is glued to text, and as lost to every open run when it is torn and
    /// names none.
    const FAILURES: &'static [&'static str] = &[];

    /// For a format in which one record can hold others, as a saved document holds its messages.
    /// They are read after it, as if each had a line of its own, so they can be of many runs.
    const NESTED: Option<fn(&AnyRecord) -> NestedRecords<'_>> = None;

    /// Whether the guest drops the end of its output if it is read slowly.
    const DROPS_UNREAD_OUTPUT: bool = false;

    /// Whether a log can be whole with no run, as a saved session is that has no prompt. That holds
    /// only if a record was read, nothing was lost, and the dialect neither began nor expected a run.
    const MAY_HAVE_NO_RUN: bool = false;

    fn new(_input_kind: InputKind) -> Self {
        Self::default()
    }

    /// The run that `input` names. An input that names none belongs to the most recently active
    /// run.
    fn key(_input: Input<'_, Self::Record>) -> Option<Text> {
        None
    }

    /// Like [`key`](Self::key), for a format in which earlier records can change which run a name
    /// stands for.
    #[inline]
    fn key_in(_stream: &Self::Stream, input: Input<'_, Self::Record>) -> Option<Text> {
        Self::key(input)
    }

    /// What `input` says about its run's start, if it is the first of its log or the first to name
    /// its run.
    fn opening(_input: Input<'_, Self::Record>) -> Opening {
        Opening::Undecided
    }

    /// Whether a guest can write this very record twice. If not, the engine drops a second copy.
    fn recurrence(_record: &Self::Record) -> Recurrence {
        Recurrence::Possible
    }

    /// Whether `input` begins another run, although it names this one or none.
    fn begins_another(&self, _input: Input<'_, Self::Record>) -> bool {
        false
    }

    fn phase(&self) -> Phase {
        Phase::Working
    }

    /// What this run reports, in a format where some guests report less than [`MEASURES`](Self::MEASURES).
    fn measures(&self) -> &'static [Measure] {
        Self::MEASURES
    }

    /// The run that takes this one's place when it is [`Phase::Closed`]. That run began while the
    /// guest held this one's ending back, and its own ending comes next.
    fn successor(&self) -> Option<Self> {
        None
    }

    /// Whether a run that is still [`Phase::Working`] has an ending that becomes final when another
    /// run begins.
    fn ends_at_next_run(&self) -> bool {
        false
    }

    fn between_runs(_stream: &Self::Stream) -> BetweenRuns {
        BetweenRuns::Exits
    }

    fn read(&mut self, input: Input<'_, Self::Record>, stream: &mut Self::Stream, run: &mut Run);

    /// Reads an input that names this run after the run has ended and got its outcome.
    fn read_late(&mut self, _input: Input<'_, Self::Record>) -> Late {
        Late::Reopens
    }

    /// Judges the run by the format's own rules.
    fn judge(self, stream: &Self::Stream, context: &ExitContext, run: &mut Run) -> Verdict;
}

/// The records that one record holds, if it holds any.
pub type NestedRecords<'a> = Option<Box<dyn Iterator<Item = AnyRecord> + 'a>>;

/// An item, as a dialect sees it.
#[derive(Debug)]
pub enum Input<'a, R> {
    /// A record. One of a known type that has the wrong shape is the enum's fallback, with its tag.
    Record(&'a R),
    /// A record that could not be read.
    Lost(Lost<'a>),
    /// A line of plain text, from either pipe.
    Text(&'a str),
    /// `data: [DONE]`.
    Done,
    /// A record that the host wrote to stdin. Only a format that has an input format gets any.
    Sent(&'a AnyRecord),
}

impl<'a, R> Input<'a, R> {
    /// The `type` of a record, read or lost. Empty for anything else.
    #[inline]
    pub fn tag(self, of_record: impl FnOnce(&'a R) -> &'a str) -> &'a str {
        match self {
            Self::Record(record) => of_record(record),
            Self::Lost(lost) => lost.tag,
            Self::Text(_) | Self::Done | Self::Sent(_) => "",
        }
    }

    /// The string under `key` in a record, read or lost.
    #[inline]
    pub fn member(self, key: &str, of_record: impl FnOnce(&R) -> Option<Text>) -> Option<Text> {
        match self {
            Self::Record(record) => of_record(record),
            Self::Lost(lost) => lost.member(key),
            Self::Text(_) | Self::Done | Self::Sent(_) => None,
        }
    }
}

impl<R> Clone for Input<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Input<'_, R> {}

/// What is known of a record that could not be read.
#[derive(Debug, Clone, Copy)]
pub struct Lost<'a> {
    pub marker: Option<&'a str>,
    /// Its `type`. Empty if that was lost too.
    pub tag: &'a str,
    /// `None` if it was read as text, being glued to some or lacking its beginning.
    pub fault: Option<&'a Fault>,
    pub(super) bytes: &'a [u8],
}

impl Lost<'_> {
    /// The string under `key`, if the record's first bytes give it.
    pub fn member(&self, key: &str) -> Option<Text> {
        let start = self.bytes.iter().position(|byte| *byte == b'{')?;
        leading_string(&String::from_utf8_lossy(&self.bytes[start..]), key)
    }

    /// Whether the record's first bytes are `start`.
    pub fn starts_with(&self, start: &str) -> bool {
        self.bytes.starts_with(start.as_bytes())
    }

    /// Whether it is a line that was skipped unread, and so could hold any record.
    pub fn is_skipped_line(&self) -> bool {
        let is_too_long = self.fault.is_some_and(|fault| fault.kind() == FaultKind::TooLong);
        is_too_long && self.marker.is_none() && self.tag.is_empty()
    }
}

/// What a record says about the start of its log or run, if no earlier record has shown the start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// The record is the start.
    Start,
    /// The record is a whole run if it comes alone, as Claude Code's `result` is.
    WholeRun,
    /// A run can begin with the record, but it also comes in mid-run, so the start may or may not
    /// be missing.
    PossibleStart,
    /// The record only ever follows a start, so that start is missing.
    AfterStart,
    /// The record can come before a start or after one, so a later record has to decide.
    Undecided,
}

impl Opening {
    /// For a log in which every other record follows a header with this `type`.
    pub fn by_header(header: &str, tag: &str) -> Self {
        match tag {
            "" => Self::Undecided,
            _ if tag == header => Self::Start,
            _ => Self::AfterStart,
        }
    }

    /// Whether a run surely begins with the record.
    pub fn is_start(self) -> bool {
        matches!(self, Self::Start | Self::WholeRun)
    }
}

/// Whether a guest can write a record twice, byte for byte, within one run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recurrence {
    /// The record can repeat anywhere, as a piece of text can.
    Possible,
    /// The record can repeat, but only with another record between the two.
    NotInARow,
    /// The record has an id or a time of its own, so a second one is a copy.
    Never,
}

impl Recurrence {
    pub fn never_if(is_unique: bool) -> Self {
        if is_unique { Self::Never } else { Self::Possible }
    }
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// No final ending has come. The run can still have a verdict, if the input ends here.
    Working,
    /// One of the run's two endings has come. The run stays open for a while beside later runs, and
    /// waits for the other ending.
    Trailing,
    /// The final ending has come. What follows belongs to the run until another run's first record.
    Ended,
    /// The final ending has come in a guest that stays for more prompts, so the run gets its
    /// outcome at once. Later records under its name are read as coming between runs.
    Answered,
    /// The final ending has come, and nothing more belongs to the run.
    Closed,
}

impl Phase {
    pub fn ended_if(has_ended: bool) -> Self {
        if has_ended { Self::Ended } else { Self::Working }
    }
}

/// What a guest does while it has no run under way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BetweenRuns {
    Exits,
    /// It waits for the next prompt, for as long as its stdin is open.
    AwaitsPrompt,
    /// It has accepted a prompt, and does not say whether a run will follow.
    MayBeginRun,
    /// It has work of its own, such as a compaction.
    Works,
}

/// What a record does to a run that has had its outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Late {
    /// The record repeats or completes what is known, and is ignored.
    Agrees,
    /// The record could change the verdict, so the run goes on as a new entry.
    Reopens,
}

/// What the items come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum InputKind {
    /// A log, which can hold one pipe, both pipes merged, or the output of many guests.
    #[default]
    Log,
    /// Both pipes of one process.
    Process,
}

/// What a verdict can need beyond the records.
#[derive(Debug, Clone, Default)]
pub struct ExitContext {
    /// The guest's exit, which is known only for the last run.
    pub exit: Option<Exit>,
    /// The format options that the host has set, in order.
    pub options: Vec<FormatOption>,
}
