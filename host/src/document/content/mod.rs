//! A whole transcript, for the outputs that put the verdict first. Past its limits, it loses its middle.

mod block;
mod blocks;
mod charge;
mod clipped;
mod run;
mod totals;
mod work;

use std::collections::{BTreeMap, VecDeque};

pub use block::{Block, Body, CallState, Language, Limits, ModelCall, ToolCall};
pub use blocks::Visit;
pub use charge::Charge;
pub use clipped::Clipped;
pub use run::DocumentRun;
pub use totals::Totals;
pub use work::{Lane, Rankings, Span, Work};

use crate::model::{RunId, Update};
use crate::redact::Redactor;
use crate::transcript::{Entry, EntryKind, Transcript};

#[derive(Debug)]
pub struct Content {
    limits: Limits,
    transcript: Transcript,
    pub runs: BTreeMap<RunId, DocumentRun>,
    /// How many runs there were, and how many succeeded. Not all need be in `runs`.
    pub begun: u64,
    pub succeeded: u64,
    /// What the runs that were left out add to the whole.
    left_out: (Totals, Rankings),
    /// The runs that succeeded, which are the first to be left out.
    successes: VecDeque<RunId>,
    weight: usize,
    /// The blocks that came once the document was half full, which are left out oldest first.
    middle: VecDeque<(RunId, u64)>,
    /// The weight of the blocks from `middle` that were kept because they are failures.
    spared_failures: usize,
    /// The weight of those that were kept because a reader navigates by them: prompts, sections and
    /// ranked work.
    spared_landmarks: usize,
}

impl Content {
    pub fn new(limits: Limits) -> Self {
        let first = RunId::new(1);
        Self {
            limits,
            transcript: Transcript::new(),
            runs: BTreeMap::from([(first, DocumentRun::new(first, limits))]),
            begun: 0,
            succeeded: 0,
            left_out: Default::default(),
            successes: VecDeque::new(),
            weight: 0,
            middle: VecDeque::new(),
            spared_failures: 0,
            spared_landmarks: 0,
        }
    }

    pub fn with_redactor(self, redactor: Option<Redactor>) -> Self {
        Self { transcript: self.transcript.with_redactor(redactor), ..self }
    }

    /// How many different values were masked. `None` if nothing was looked for.
    pub fn masked_values(&self) -> Option<u64> {
        self.transcript.redactor().map(|redactor| redactor.masked_values() as u64)
    }

    pub fn set_source(&mut self, name: Option<&str>) {
        self.transcript.set_source(name);
    }

    pub fn push(&mut self, update: Update) {
        match update {
            Update::Activity(activity) => {
                self.transcript.push(activity).for_each(|entry| self.add(entry));
            }
            // This is the last run's outcome again, with what followed its end.
            Update::Finished(outcome) => {
                self.finish();
                if let Some(run) = self.runs.get_mut(&RunId::new(self.begun)) {
                    run.set_outcome(&self.transcript.outcome(&outcome));
                }
            }
            Update::Item(..) => {}
        }
    }

    pub fn finish(&mut self) {
        self.transcript.finish().for_each(|entry| self.add(entry));
    }

    /// The totals of every run, also of those that were left out.
    pub fn totals(&self) -> Totals {
        let mut totals = self.left_out.0.clone();
        self.runs.values().for_each(|run| totals.add(&run.outcome, run.time()));
        totals
    }

    /// The rankings over every run, including those that were left out.
    pub fn rankings(&self) -> Rankings {
        let mut rankings = self.left_out.1.clone();
        self.runs.values().for_each(|run| rankings.add_all(&run.rankings));
        rankings
    }

    fn add(&mut self, entry: Entry) {
        // What comes outside a run goes with the run before it, or with the first run.
        let (id, limits) = (entry.run.unwrap_or(RunId::new(self.begun.max(1))), self.limits);
        match &entry.kind {
            EntryKind::RunStart(_) => {
                self.begun += 1;
                self.runs.entry(id).or_insert_with(|| DocumentRun::new(id, limits));
            }
            EntryKind::RunEnd(outcome) => {
                self.succeeded += u64::from(outcome.is_success());
                if !self.runs.contains_key(&id) {
                    self.left_out.0.add(outcome, outcome.duration);
                } else if outcome.is_success() {
                    self.successes.push_back(id);
                }
            }
            _ => {}
        }
        let Some(run) = self.runs.get_mut(&id) else { return };
        let (weight, count) = (run.blocks.weight(), run.blocks.count());
        run.add(entry);
        if self.weight > limits.total / 2 || !self.middle.is_empty() {
            self.middle.extend((count..run.blocks.count()).map(|number| (id, number)));
        }
        self.weight = self.weight - weight + run.blocks.weight();
        self.trim_runs();
        self.trim_blocks();
    }

    fn trim_runs(&mut self) {
        while self.runs.len() > self.limits.runs {
            let middle = || self.runs.keys().nth(self.limits.runs / 2).copied();
            let id = self.successes.pop_front().or_else(middle);
            if let Some(run) = id.and_then(|id| self.runs.remove(&id)) {
                self.weight -= run.blocks.weight();
                self.left_out.0.add(&run.outcome, run.time());
                self.left_out.1.add_all(&run.rankings);
            }
        }
    }

    fn trim_blocks(&mut self) {
        let limits = self.limits;
        // More blocks than this cannot fit, so any excess belongs to runs that were left out.
        let most_blocks = limits.total / limits.model_call.unwrap_or(limits.block);
        while (self.weight > limits.total || self.middle.len() > most_blocks)
            && let Some((id, number)) = self.middle.pop_front()
        {
            let Some(run) = self.runs.get_mut(&id) else { continue };
            let Some(block) = run.blocks.get(number) else { continue };
            let weight = block.weight(&limits);
            let is_heading = matches!(block.body, Body::Prompt(_) | Body::Section(_));
            // The headings get only half of the landmarks' room, so that room is left for ranked work.
            let landmarks_room = match run.rankings.has_block(number) {
                true => limits.total / 8,
                false if is_heading => limits.total / 16,
                false => 0,
            };
            if block.is_failure() && self.spared_failures < limits.total / 4 {
                self.spared_failures += weight;
            } else if self.spared_landmarks < landmarks_room {
                self.spared_landmarks += weight;
            } else {
                run.blocks.remove(number);
                self.weight -= weight;
            }
        }
    }
}
