//! What a run adds up to.

use std::time::{Duration, SystemTime};

use guestwire_protocol::UnixMillis;

use super::spending::RunCosts;
use crate::model::{Note, Outcome, Status, Usage, WarningCode, clip};

const MAX_NOTES: usize = 20;

/// The outcome of an open run so far, without its verdict.
#[derive(Debug, Clone)]
pub struct Totals {
    pub outcome: Outcome,
    pub costs: RunCosts,
    latest: Option<SystemTime>,
}

impl Default for Totals {
    fn default() -> Self {
        Self {
            outcome: Outcome::new(Status::Incomplete, ""),
            costs: RunCosts::default(),
            latest: None,
        }
    }
}

impl Totals {
    #[inline]
    pub fn cover(&mut self, time: SystemTime) {
        self.outcome.started = Some(self.outcome.started.map_or(time, |first| first.min(time)));
        self.latest = self.latest.max(Some(time));
    }

    pub fn add_error(&mut self, line: u64, message: &str) {
        add_note(&mut self.outcome.errors, Note::new(line, clip(message)));
    }

    /// A warning without a line is about the ending, and is kept however many came before.
    pub fn add_warning(&mut self, line: Option<u64>, code: WarningCode, message: &str) {
        let note = Note { code: Some(code), ..Note::new(line, clip(message)) };
        if line.is_some() || !self.outcome.warnings.contains(&note) {
            add_note(&mut self.outcome.warnings, note);
        }
    }

    /// Completes the outcome. A run with only one timestamp gets no measured duration. The start is
    /// in whole milliseconds, as the duration is.
    pub fn finish(mut self) -> Outcome {
        let span = self.latest.zip(self.outcome.started);
        let span = span.and_then(|(latest, first)| latest.duration_since(first).ok());
        let millis = span.and_then(|span| span.as_millis().try_into().ok());
        let measured = millis.filter(|millis| *millis > 0).map(Duration::from_millis);
        self.outcome.duration = self.outcome.duration.or(measured);
        self.outcome.started =
            self.outcome.started.and_then(|time| UnixMillis::from(time).instant());
        self.outcome
    }

    /// Whether [`add_to`](Self::add_to) would add nothing.
    pub fn is_empty(&self) -> bool {
        let Outcome { usage, errors, warnings, stderr, stdout, .. } = &self.outcome;
        let has_notes = !errors.is_empty() || !warnings.is_empty();
        *usage == Usage::default() && !has_notes && stderr.is_empty() && stdout.is_empty()
    }

    /// Adds these totals, which came outside any run, to `run`, so that they are not lost.
    pub fn add_to(self, run: &mut Outcome) {
        let Outcome { usage, errors, warnings, stderr, stdout, .. } = self.outcome;
        let Outcome { estimated_cost, prices, unpriced_models, .. } = self.outcome;
        run.estimated_cost =
            run.estimated_cost.into_iter().chain(estimated_cost).reduce(|a, b| a + b);
        run.prices = run.prices.take().or(prices);
        for model in unpriced_models {
            if !run.unpriced_models.contains(&model) {
                run.unpriced_models.push(model);
            }
        }
        run.usage += usage;
        errors.into_iter().for_each(|note| add_note(&mut run.errors, note));
        warnings.into_iter().for_each(|note| add_note(&mut run.warnings, note));
        run.stderr.append(&stderr);
        run.stdout.append(&stdout);
    }
}

fn add_note(notes: &mut Vec<Note>, note: Note) {
    let most = if note.line.is_some() { MAX_NOTES } else { 2 * MAX_NOTES };
    // The first warning of each kind is kept, since it can say that a total is off.
    if notes.len() < most || notes.iter().all(|kept| kept.code != note.code) {
        notes.push(note);
    }
}
