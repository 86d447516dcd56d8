//! What each format's records mean, and which of them end a run.
//!
//! A record of a known type that could not be read still has its tag. Dialects look at that, so
//! that a broken ending is never taken for an unknown event.

mod agentctl;
mod agentskit;
mod alineo;
mod compose;
mod conversation;
mod pi;
mod thyme;

use std::fmt::Debug;

use guestwire_codecs::{Control, Fault};
use guestwire_protocol::{AnyRecord, Format, Text, WireForm};

use super::run::Run;
use crate::{Exit, Status, ThymePhase};

pub(super) fn of(format: Format) -> Box<dyn Dialect> {
    match format {
        Format::Compose | Format::ComposeEvents => Box::<compose::Compose>::default(),
        Format::ComposeFrames => Box::<compose::Frames>::default(),
        Format::Alineo => Box::<alineo::Alineo>::default(),
        Format::Pi => Box::<pi::Pi>::default(),
        Format::PiSession => Box::<pi::SessionFile>::default(),
        Format::Agentctl | Format::AgentctlSse => Box::<agentctl::Agentctl>::default(),
        Format::Thyme => Box::<thyme::Thyme>::default(),
        Format::AgentskitSteps => Box::<agentskit::Steps>::default(),
        Format::AgentskitEvents | Format::AgentskitSse => Box::<agentskit::Events>::default(),
        Format::AgentskitFlow => Box::<agentskit::Flow>::default(),
        _ => Box::new(HostInput),
    }
}

pub(super) trait Dialect: Debug + Send + Sync {
    /// Says whether the items are all that one process wrote, and not a log of one pipe or of many guests.
    fn set_both_pipes(&mut self, _both_pipes: bool) {}

    /// Whether `record` begins another run, given that one has begun.
    fn begins_run(&self, _record: &AnyRecord) -> bool {
        false
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run);

    fn read_fault(&mut self, _fault: &Fault, _run: &mut Run) {}

    fn read_control(&mut self, _control: Control, _run: &mut Run) {}

    fn read_text(&mut self, _text: &str, _run: &mut Run) {}

    fn read_storage_file(&mut self, _json: &str) {}

    fn progress(&self) -> Progress {
        Progress::Open
    }

    /// Judges the run by the format's own rules, and gets ready for the next.
    fn conclude(&mut self, circumstances: &Circumstances, run: &mut Run) -> Verdict;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Progress {
    #[default]
    Open,
    /// Its ending has come, but later records still belong to it.
    Ended,
    /// Later records belong to the next run.
    Closed,
}

impl Progress {
    fn ended_if(has_ended: bool) -> Self {
        if has_ended { Self::Ended } else { Self::Open }
    }
}

/// What a verdict can need beyond the records.
#[derive(Debug, Default)]
pub(super) struct Circumstances {
    /// Known only for the last run.
    pub exit: Option<Exit>,
    pub thyme_phase: ThymePhase,
}

#[derive(Debug, Clone)]
pub(super) struct Verdict {
    pub status: Status,
    pub reason: String,
    pub line: Option<u64>,
}

impl Verdict {
    pub fn new(status: Status, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), line: None }
    }

    /// `missing` names the ending.
    fn no_ending(missing: &str) -> Self {
        Self::new(Status::Incomplete, format!("the stream stops without {missing}"))
    }

    /// For a stream that has no ending of its own.
    fn by_exit(exit: Option<Exit>) -> Self {
        match exit {
            Some(exit) => Self::new(
                if exit.is_success() { Status::Succeeded } else { Status::Failed },
                format!("the guest {exit}"),
            ),
            None => Self::new(
                Status::Incomplete,
                "only the exit code can tell how this run ended, and it is not known",
            ),
        }
    }

    fn is_success(&self) -> bool {
        self.status == Status::Succeeded
    }
}

/// A logger's `message` as text, whatever value the guest gave it.
fn log_message(typed: Option<&Text>, record: &impl WireForm) -> String {
    typed
        .map(Text::to_string)
        .or_else(|| record.get("message").map(|json| json.to_string()))
        .unwrap_or_default()
}

/// Whether `key`, whose field is `typed`, holds a value that the field could not take.
fn is_ill_typed<T>(typed: Option<T>, record: &impl WireForm, key: &str) -> bool {
    typed.is_none() && record.get(key).is_some_and(|value| value.as_str() != "null")
}

/// What a host writes to its guest.
#[derive(Debug)]
struct HostInput;

impl Dialect for HostInput {
    fn read(&mut self, _: &AnyRecord, _: &mut Run) {}

    fn conclude(&mut self, _: &Circumstances, _: &mut Run) -> Verdict {
        Verdict::new(
            Status::Incomplete,
            "this format holds a host's input, which does not tell how a run ended",
        )
    }
}
