//! One run in a document.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, SystemTime};

use crate::model::{Outcome, RunResult, Status, Usage};
use crate::transcript::{Entry, EntryKind, Section};
use guestwire_protocol::WireForm;

use super::block::{Block, Body, Limits, Opener};
use super::clipped::Clipped;

/// The most model calls that a run's timeline has, and the most points of its spending.
const MAX_POINTS: usize = 2000;

#[derive(Debug)]
pub struct DocumentRun {
    pub title: String,
    /// Without its answer and result, which are in `answer`.
    pub outcome: Outcome,
    pub answer: Option<Clipped>,
    /// By their number, from 0.
    pub blocks: BTreeMap<u64, Block>,
    pub block_count: u64,
    pub model_calls: Vec<ModelCall>,
    /// The total so far, after each usage.
    pub spending: Vec<(Option<SystemTime>, Usage)>,
    /// The latest time so far, which stands in where a record has none.
    pub clock: Option<SystemTime>,
    open_blocks: HashMap<Opener, u64>,
}

#[derive(Debug)]
pub struct ModelCall {
    pub model: String,
    pub span: (SystemTime, SystemTime),
    pub line: u64,
}

impl DocumentRun {
    pub fn new() -> Self {
        Self {
            title: String::new(),
            outcome: Outcome::new(Status::Incomplete, "the input stops ahead of this run's end"),
            answer: None,
            blocks: BTreeMap::new(),
            block_count: 0,
            model_calls: Vec::new(),
            spending: Vec::new(),
            clock: None,
            open_blocks: HashMap::new(),
        }
    }

    /// Its blocks, each with how many were left out ahead of it. The last is `None`, for those at the end.
    pub fn blocks_and_gaps(&self) -> impl Iterator<Item = (u64, Option<(u64, &Block)>)> {
        let blocks = self.blocks.iter().map(|(number, block)| Some((*number, block)));
        blocks.chain([None]).scan(0, |expected, next| {
            let number = next.map_or(self.block_count, |(number, _)| number);
            Some((number - std::mem::replace(expected, number + 1), next))
        })
    }

    pub fn set_outcome(&mut self, outcome: &Outcome, limits: &Limits) {
        self.outcome = outcome.clone();
        let result = self.outcome.result.take().and_then(|result| match result {
            RunResult::Value(value) => Some(value.to_string()),
            RunResult::Task { result, .. } => Some(result?.to_json().to_string()),
            _ => None,
        });
        self.answer =
            self.outcome.text.take().or(result).map(|text| Clipped::new(&text, limits.prose));
    }

    pub fn add_usage(&mut self, time: Option<SystemTime>, usage: Usage) {
        let mut total = self.spending.last().map(|point| point.1).unwrap_or_default();
        total += usage;
        self.spending.truncate(MAX_POINTS);
        self.spending.push((time, total));
    }

    pub fn add_model_call(&mut self, section: Section, ended: Option<SystemTime>) {
        if let Some(span) =
            section.started.zip(ended).filter(|_| self.model_calls.len() < MAX_POINTS)
        {
            self.model_calls.push(ModelCall { model: section.name, span, line: section.line });
        }
    }

    pub fn set_duration(&mut self, number: u64, duration: Duration) {
        let calls = self.blocks.values_mut().rev().filter_map(|block| match &mut block.body {
            Body::Call(tool) => Some(tool),
            _ => None,
        });
        if let Some(tool) = calls.take_while(|tool| tool.call.number >= number).last() {
            tool.duration = tool.duration.or((tool.call.number == number).then_some(duration));
        }
    }

    pub fn add_block(&mut self, block: Block) {
        self.open_blocks.extend(block.body.opener().map(|opener| (opener, self.block_count)));
        self.blocks.insert(self.block_count, block);
        self.block_count += 1;
    }

    pub fn remove_block(&mut self, number: u64) {
        if let Some(opener) = self.blocks.remove(&number).and_then(|block| block.body.opener()) {
            self.open_blocks.remove(&opener);
        }
    }

    /// The block that `entry` goes on with or ends.
    pub fn earlier_block(&mut self, entry: &Entry) -> Option<&mut Block> {
        let number = match &entry.kind {
            EntryKind::Text(..) => self.block_count.checked_sub(1)?,
            EntryKind::Result(result) => {
                self.open_blocks.remove(&Opener::Call(result.call.number))?
            }
            EntryKind::SectionEnd(section, _) => {
                self.open_blocks.remove(&Opener::Section(section.id))?
            }
            _ => return None,
        };
        self.blocks.get_mut(&number).filter(|block| match (&block.body, &entry.kind) {
            (Body::Text(channel, _), EntryKind::Text(next, _)) => channel == next,
            (_, next) => !matches!(next, EntryKind::Text(..)),
        })
    }
}
