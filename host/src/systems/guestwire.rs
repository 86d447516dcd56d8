//! guestwire's own events, as `guestwire events` stored them or as a guest writes them.
//!
//! Runs, steps and messages get new numbers, and the totals are counted and priced anew. The rest
//! of an outcome is taken from the entry in `run_end`.

use guestwire_protocol::guestwire::Event;
use guestwire_protocol::{Record, Text, format};

use super::shared::replay::Replay;
use crate::model::{ActivityKind, Measure, StepId};
use crate::runs::{
    Dialect, ExitContext, HasDialect, Input, Opening, Phase, Recurrence, Run, Verdict,
};

impl HasDialect for format::Guestwire {
    type Dialect = Events;
}

#[derive(Debug, Clone, Default)]
pub struct Events {
    replay: Replay,
    verdict: Option<Verdict>,
    /// Whether the run's events carry a run number. If not, every event belongs to the run until it
    /// ends.
    has_number: bool,
    record: Option<SharedRecord>,
}

/// Events in a row that came from one record of their log, of which the first starts a tool call.
///
/// They are reported on one line, which is how totals know that the call's duration was not
/// measured.
#[derive(Debug, Clone, Copy)]
struct SharedRecord {
    line_in_log: u64,
    first_line: u64,
    last_line: u64,
}

impl Events {
    fn read_event(&mut self, event: &Event, run: &mut Run) {
        run.set_timestamp(event.time().as_ref());
        self.has_number |= event.run().is_some();
        let Some(activity) = ActivityKind::from_event(event) else {
            if event.is_typed() {
                run.unknown_event(event);
            }
            return self.read_unreadable(event.tag(), event.run().is_some(), run);
        };
        if let (Event::RunEnd(end), ActivityKind::RunEnd(entry)) = (event, &activity) {
            // Only guestwire writes `format`.
            self.verdict = Some(self.replay.end(entry, end.outcome.format.is_some(), run));
            return;
        }
        if event.run().is_some() && !matches!(event, Event::RunStart(_)) {
            run.begin();
        }
        if let Some(step) = event.step() {
            run.enter_step_by_id(StepId::new(step));
        }
        let encloses = event.seq().is_none() && event.step().is_none();
        let line = self.line_of(event, run.line());
        run.on_line(line, |run| self.replay.report(activity, encloses, run));
    }

    /// A torn ending may be that of another run, if runs have numbers. Its own run then stays incomplete.
    fn read_unreadable(&mut self, tag: &str, names_run: bool, run: &mut Run) {
        if tag == "run_end" && (names_run || !self.has_number) {
            run.begin();
            run.count_tools();
            self.verdict = Some(run.unreadable("`run_end`"));
        }
    }

    fn line_of(&mut self, event: &Event, line: u64) -> u64 {
        let goes_on = |record: &SharedRecord| {
            event.line() == Some(record.line_in_log) && line == record.last_line + 1
        };
        self.record = match (self.record.filter(goes_on), event) {
            (Some(record), _) => Some(SharedRecord { last_line: line, ..record }),
            (None, Event::ToolStart(start)) => start.line.map(|line_in_log| SharedRecord {
                line_in_log,
                first_line: line,
                last_line: line,
            }),
            (None, _) => None,
        };
        self.record.map_or(line, |record| record.first_line)
    }
}

impl Dialect for Events {
    type Record = Event;
    type Stream = ();

    const MEASURES: &'static [Measure] =
        &[Measure::Cost, Measure::Tokens, Measure::ToolCalls, Measure::Models];

    /// A stored event without `run` is outside every run, so it gets an empty name, which no run
    /// has.
    fn key(input: Input<'_, Event>) -> Option<Text> {
        let Input::Record(event) = input else { return None };
        let number = event.run().map(|run| run.to_string().into());
        number.or_else(|| event.seq().map(|_| Text::default()))
    }

    fn opening(input: Input<'_, Event>) -> Opening {
        match input.tag(Event::tag) {
            "run_start" => Opening::Start,
            "run_end" | "step_start" | "step_end" | "prompt" | "text" | "reasoning"
            | "tool_start" | "tool_progress" | "tool_end" | "tool_duration" | "branch" => {
                Opening::AfterStart
            }
            _ if matches!(input, Input::Record(event) if event.run().is_some()) => {
                Opening::AfterStart
            }
            _ => Opening::Undecided,
        }
    }

    /// A start that comes again begins a copy of its run, as where a file is joined to itself.
    fn recurrence(event: &Event) -> Recurrence {
        Recurrence::never_if(event.seq().is_some() && !matches!(event, Event::RunStart(_)))
    }

    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        self.verdict.is_some() || matches!(input, Input::Record(Event::RunStart(_)))
    }

    fn phase(&self) -> Phase {
        if self.verdict.is_some() { Phase::Closed } else { Phase::Working }
    }

    fn read(&mut self, input: Input<'_, Event>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(event) => self.read_event(event, run),
            Input::Lost(lost) => self.read_unreadable(lost.tag, false, run),
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn judge(mut self, (): &(), _: &ExitContext, run: &mut Run) -> Verdict {
        self.replay.end_messages(run);
        self.verdict.unwrap_or_else(|| {
            run.count_tools();
            Verdict::no_ending("`run_end`")
        })
    }
}
