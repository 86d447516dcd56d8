//! The engine, which follows the runs of one stream. Each module below holds one part of its work.

mod formats;
mod host_events;
mod outcomes;
mod reading;
mod repeats;
mod routing;
mod starts;
mod turns;

use std::collections::VecDeque;
use std::sync::Arc;

use guestwire_protocol::{Format, FormatOption};

use super::any_dialect::{AnyDialect, AnyStream, Rules};
use super::dialect::{BetweenRuns, ExitContext, InputKind, Phase};
use super::emitter::{Detail, Emitter};
use super::open_run::{OpenRun, VerdictOverride};
use super::recordless;
use crate::model::{Activity, Budget, Outcome, RunId, Stop, Usage};
use crate::pricing::Prices;
use crate::recent::Recent;
pub use host_events::HostEvent;

/// The most runs that stay open beside the current one. A silent run is also given up once more
/// than this many others have begun.
const MAX_OPEN_RUNS: usize = 4096;

/// The runs of one stream. Its memory does not grow with the stream.
#[derive(Debug, Clone)]
pub struct Engine {
    /// `None` until the guest's records have shown a format.
    format: Option<Format>,
    rules: &'static Rules,
    input_kind: InputKind,
    budget: Option<Budget>,
    context: ExitContext,
    stream: Box<dyn AnyStream>,
    /// The state of each format that the stream had before.
    other_streams: Vec<(Format, Box<dyn AnyStream>)>,
    emitter: Emitter,
    has_records: bool,
    bytes_read: u64,
    last_name: reading::LastName,
    repeats: repeats::Repeats,
    /// Whether the host has been warned that its cost budget met a model without a price.
    lacks_price: bool,
    /// The most recently active run, or a placeholder for the next one.
    current: OpenRun,
    /// The other working runs, each with the number of runs that had begun when it was last active.
    working: Recent<(OpenRun, u64), MAX_OPEN_RUNS>,
    /// The runs that wait for a second ending, each with the number of bytes that had been read
    /// when it was last active.
    trailing: Recent<(OpenRun, u64), MAX_OPEN_RUNS>,
    /// The runs that have had an outcome, with the phase that they had then.
    past: Recent<(Box<dyn AnyDialect>, Phase), MAX_OPEN_RUNS>,
    /// Whether an unfinished run has dropped out of `past`, so that a failure of it may be
    /// forgotten.
    has_forgotten: bool,
    last: Option<(Option<RunId>, Arc<Outcome>)>,
    stop: Option<Stop>,
    /// The override that each new run starts with.
    verdict_override: VerdictOverride,
}

impl Engine {
    pub fn new(format: Option<Format>) -> Self {
        let rules = format.map_or(&recordless::RULES, Rules::of);
        let stream = (rules.new_stream)();
        let first = OpenRun::new(stream.new_run(InputKind::Log), VerdictOverride::None);
        let current = OpenRun { awaits_start: true, ..first };
        let mut emitter = Emitter::default();
        emitter.accounting = rules.accounting;
        Self {
            format,
            rules,
            input_kind: InputKind::Log,
            budget: None,
            context: ExitContext::default(),
            stream,
            other_streams: Vec::new(),
            emitter,
            has_records: false,
            bytes_read: 0,
            last_name: Default::default(),
            repeats: Default::default(),
            lacks_price: false,
            current,
            working: Recent::default(),
            trailing: Recent::default(),
            past: Recent::default(),
            has_forgotten: false,
            last: None,
            stop: None,
            verdict_override: VerdictOverride::None,
        }
    }

    #[inline]
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Whether a record of a known type has been read, or the remains of a damaged record.
    pub fn has_records(&self) -> bool {
        self.has_records
    }

    #[inline]
    pub fn has_records_on_stderr(&self) -> bool {
        self.format.is_some_and(Format::has_records_on_stderr)
    }

    #[inline]
    pub fn input_kind(&self) -> InputKind {
        self.input_kind
    }

    pub fn set_input_kind(&mut self, input_kind: InputKind) {
        self.input_kind = input_kind;
        if !self.current.exists() {
            self.current.dialect = self.stream.new_run(input_kind);
        }
    }

    #[inline]
    pub fn detail(&self) -> Detail {
        self.emitter.detail
    }

    pub fn set_detail(&mut self, detail: Detail) {
        self.emitter.detail = detail;
    }

    pub fn set_prices(&mut self, prices: Prices) {
        self.emitter.prices = prices;
    }

    pub fn earlier_usage(&self) -> Option<Usage> {
        self.emitter.earlier_usage
    }

    pub fn set_earlier_usage(&mut self, usage: Usage) {
        self.emitter.earlier_usage = Some(usage);
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget.measures().next().map(|_| budget);
    }

    pub fn options(&self) -> &[FormatOption] {
        &self.context.options
    }

    pub fn set_option(&mut self, option: FormatOption) {
        self.context.options.push(option);
    }

    pub fn drops_unread_output(&self) -> bool {
        self.rules.drops_unread_output
    }

    /// The activities that the host has not taken yet.
    #[inline]
    pub fn activities(&mut self) -> &mut VecDeque<Activity> {
        &mut self.emitter.activities
    }

    /// Whether a run is open whose final ending has not come.
    pub fn is_working(&self) -> bool {
        !self.working.is_empty() || (self.current.exists() && !self.current.has_ended())
    }

    /// Whether a run has been seen, and none is working.
    pub fn has_ended(&self) -> bool {
        !self.is_working() && (self.last.is_some() || self.has_open_run())
    }

    /// Whether a run has been seen that has no outcome yet.
    pub fn has_open_run(&self) -> bool {
        self.current.exists() || !self.working.is_empty() || !self.trailing.is_empty()
    }

    pub fn between_runs(&self) -> BetweenRuns {
        self.stream.between_runs()
    }

    /// Why the guest is being stopped. The engine sets this itself when the guest goes over its
    /// budget.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}
