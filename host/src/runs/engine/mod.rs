//! The runs of one stream. Each of the modules below holds one part of what is done with them.

mod concluding;
mod host_events;
mod reading;
mod routing;

use std::collections::VecDeque;
use std::sync::Arc;

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Format};

use super::dialect::{BetweenRuns, Dialect, ExitContext, HasDialect, Phase, Source};
use super::emitter::{Detail, Emitter};
use super::interface::{AnyEngine, HostEvent, Overlap};
use super::open_run::{Interference, OpenRun};
use crate::model::{Activity, Budget, Exit, Measure, Outcome, Pipe, RunId, Stop};
use crate::recent::Recent;

/// The most runs that wait beside the current one, and the most that can begin while one is silent.
const MAX_OPEN_RUNS: usize = 4096;

/// The runs of one stream. Its memory does not grow with the stream.
#[derive(Debug, Clone)]
pub struct Engine<F: HasDialect> {
    source: Source,
    overlap: Overlap,
    budget: Option<Budget>,
    context: ExitContext,
    stream: <F::Dialect as Dialect>::Stream,
    emitter: Emitter,
    bytes_read: u64,
    last_name: reading::LastName,
    /// The run that was heard of last, or the place of the one to come.
    current: OpenRun<F::Dialect>,
    /// The other open runs, each with the number of runs that had begun when it was heard of.
    working: Recent<(OpenRun<F::Dialect>, u64), MAX_OPEN_RUNS>,
    /// The same, with the number of bytes that had been read.
    trailing: Recent<(OpenRun<F::Dialect>, u64), MAX_OPEN_RUNS>,
    /// The runs that have had an outcome, with the phase that they had then.
    past: Recent<(F::Dialect, Phase), MAX_OPEN_RUNS>,
    /// Whether an unfinished run has dropped out of `past`, with any failure that it had.
    has_forgotten: bool,
    last: Option<(Option<RunId>, Arc<Outcome>)>,
    stop: Option<Stop>,
    /// What applies to each run that has yet to begin.
    interference: Interference,
}

impl<F: HasDialect> Default for Engine<F> {
    fn default() -> Self {
        Self {
            source: Source::Log,
            overlap: Overlap::Allowed,
            budget: None,
            context: ExitContext::default(),
            stream: Default::default(),
            emitter: Emitter::default(),
            bytes_read: 0,
            last_name: Default::default(),
            current: OpenRun::new(F::Dialect::new(Source::Log), Interference::None),
            working: Recent::default(),
            trailing: Recent::default(),
            past: Recent::default(),
            has_forgotten: false,
            last: None,
            stop: None,
            interference: Interference::None,
        }
    }
}

impl<F: HasDialect> AnyEngine for Engine<F> {
    fn format(&self) -> Format {
        F::default().format()
    }

    fn set_source(&mut self, source: Source) {
        self.source = source;
        if !self.current.exists() {
            self.current.dialect = F::Dialect::new(source);
        }
    }

    fn set_overlap(&mut self, overlap: Overlap) {
        self.overlap = overlap;
    }

    fn set_detail(&mut self, detail: Detail) {
        self.emitter.detail = detail;
    }

    fn set_budget(&mut self, budget: Budget) {
        self.budget = budget.measures().next().map(|_| budget);
    }

    fn context(&mut self) -> &mut ExitContext {
        &mut self.context
    }

    fn measures(&self) -> &'static [Measure] {
        F::Dialect::MEASURES
    }

    fn drops_unread_output(&self) -> bool {
        F::Dialect::DROPS_UNREAD_OUTPUT
    }

    fn push(&mut self, pipe: Pipe, item: &Item<AnyRecord>) {
        self.read_item(pipe, item);
        self.conclude_finished();
    }

    fn handle(&mut self, event: HostEvent) {
        self.on_host_event(event);
    }

    fn finish(&mut self, exit: Option<Exit>) -> Arc<Outcome> {
        self.conclude_all(exit)
    }

    #[inline]
    fn activities(&mut self) -> &mut VecDeque<Activity> {
        &mut self.emitter.activities
    }

    fn leaves_run(&self, item: &Item<AnyRecord>) -> bool {
        self.is_of_another_run(item)
    }

    fn is_working(&self) -> bool {
        !self.working.is_empty() || (self.current.exists() && !self.current.has_ended())
    }

    fn has_ended(&self) -> bool {
        !self.is_working() && (self.last.is_some() || self.has_open_run())
    }

    fn has_open_run(&self) -> bool {
        self.current.exists() || !self.working.is_empty() || !self.trailing.is_empty()
    }

    fn between_runs(&self) -> BetweenRuns {
        F::Dialect::between_runs(&self.stream)
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
    }

    fn clone_box(&self) -> Box<dyn AnyEngine> {
        Box::new(self.clone())
    }
}
