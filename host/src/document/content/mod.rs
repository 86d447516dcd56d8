//! A whole transcript, for the outputs that put the verdict first. Past its limits, it loses its middle.

mod block;
mod clipped;
mod run;

use std::collections::{BTreeMap, VecDeque};

use crate::model::{RunId, Update};
use crate::transcript::{Entry, EntryKind, Transcript};

pub use block::{Block, Body, CallState, Language, Limits, ToolCall};
pub use clipped::Clipped;
pub use run::DocumentRun;

#[derive(Debug)]
pub struct Content {
    limits: Limits,
    transcript: Transcript,
    pub runs: BTreeMap<RunId, DocumentRun>,
    /// How many runs there were, and how many succeeded. Not all need be in `runs`.
    pub begun: u64,
    pub succeeded: u64,
    /// The runs that are left out first.
    successes: VecDeque<RunId>,
    weight: usize,
    /// The blocks that came once it was half full, which are left out oldest first.
    middle: VecDeque<(RunId, u64)>,
    /// The weight of the failures among those, which were kept.
    spared: usize,
}

impl Content {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            transcript: Transcript::new(),
            runs: BTreeMap::from([(RunId::new(1), DocumentRun::new())]),
            begun: 0,
            succeeded: 0,
            successes: VecDeque::new(),
            weight: 0,
            middle: VecDeque::new(),
            spared: 0,
        }
    }

    pub fn set_source(&mut self, name: Option<&str>) {
        self.transcript.set_source(name);
    }

    pub fn push(&mut self, update: Update) {
        match update {
            Update::Activity(activity) => {
                for entry in self.transcript.push(activity) {
                    self.add(entry);
                    self.trim();
                }
            }
            // This is the last run's outcome again, with what followed its end.
            Update::Finished(outcome) => {
                if let Some(run) = self.runs.get_mut(&RunId::new(self.begun)) {
                    run.set_outcome(&outcome, &self.limits);
                }
            }
            Update::Item(..) => {}
        }
    }

    pub fn finish(&mut self) {
        if let Some(entry) = self.transcript.finish() {
            self.add(entry);
        }
    }

    /// As in `3 of 5 runs succeeded`, if there are several.
    pub fn totals(&self) -> Option<String> {
        let totals = format!("{} of {} runs succeeded", self.succeeded, self.begun);
        match self.begun.saturating_sub(self.runs.len() as u64) {
            0 => (self.begun > 1).then_some(totals),
            left_out => Some(format!("{totals}, and {left_out} are left out here")),
        }
    }

    fn add(&mut self, entry: Entry) {
        // What comes outside a run goes with the one before it, or with the first.
        let id = entry.run.unwrap_or(RunId::new(self.begun.max(1)));
        match &entry.kind {
            EntryKind::RunStart(title) => {
                self.begun += 1;
                self.runs.entry(id).or_insert_with(DocumentRun::new).title.clone_from(title);
            }
            EntryKind::RunEnd(outcome) if outcome.is_success() => {
                self.succeeded += 1;
                self.successes.push_back(id);
            }
            _ => {}
        }
        let (limits, Some(run)) = (&self.limits, self.runs.get_mut(&id)) else { return };
        run.clock = run.clock.max(entry.time);
        if let Some(block) = run.earlier_block(&entry) {
            self.weight -= block.weight(limits);
            block.body.extend(entry.kind);
            block.ended = entry.time;
            self.weight += block.weight(limits);
            let ended = block.span_of_call().map(|(_, end)| end);
            run.clock = run.clock.max(ended);
            return;
        }
        match entry.kind {
            EntryKind::RunEnd(outcome) => run.set_outcome(&outcome, limits),
            EntryKind::Usage(usage) => run.add_usage(entry.time, usage),
            EntryKind::ModelCall(section) => run.add_model_call(section, entry.time),
            EntryKind::CallDuration(number, duration) => run.set_duration(number, duration),
            kind => {
                let Some(body) = Body::new(kind, limits) else { return };
                let block = Block {
                    depth: entry.depth,
                    line: entry.line,
                    time: entry.time.or(run.clock),
                    ended: None,
                    body,
                };
                if self.weight > limits.total / 2 || !self.middle.is_empty() {
                    self.middle.push_back((id, run.block_count));
                }
                self.weight += block.weight(limits);
                run.add_block(block);
            }
        }
    }

    fn trim(&mut self) {
        let limits = self.limits;
        while self.runs.len() > limits.runs {
            let id = self
                .successes
                .pop_front()
                .or_else(|| self.runs.keys().nth(limits.runs / 2).copied());
            let blocks =
                id.and_then(|id| self.runs.remove(&id)).into_iter().flat_map(|run| run.blocks);
            self.weight -= blocks.map(|(_, block)| block.weight(&limits)).sum::<usize>();
        }
        // No block weighs less than `limits.block`, so the excess is of runs that were left out.
        while (self.weight > limits.total || self.middle.len() > limits.total / limits.block)
            && let Some((id, number)) = self.middle.pop_front()
        {
            let Some(run) = self.runs.get_mut(&id) else { continue };
            let Some(block) = run.blocks.get(&number) else { continue };
            let weight = block.weight(&limits);
            if block.is_failure() && self.spared < limits.total / 4 {
                self.spared += weight;
            } else {
                run.remove_block(number);
                self.weight -= weight;
            }
        }
    }
}
