//! The blocks of one run, of which some can be left out.

use std::collections::{BTreeMap, HashMap};

use super::block::{Block, Body, CallState, Limits, ToolCall};

/// A group that is nested deeper than this is shown at the level of its parent.
const MAX_DEPTH: usize = 8;

/// Blocks by their number, from 0, in the order in which they began.
#[derive(Debug)]
pub struct Blocks {
    limits: Limits,
    kept: BTreeMap<u64, Block>,
    /// How many blocks there have been, including those that were left out.
    count: u64,
    weight: usize,
}

/// A step of the walk through the blocks, on which each group follows the block that it is under.
#[derive(Debug, Clone, Copy)]
pub enum Visit<'a> {
    /// A block begins. The blocks up to the matching `Leave` are nested under it.
    Enter {
        number: u64,
        block: &'a Block,
        depth: usize,
        has_group: bool,
    },
    Leave {
        has_group: bool,
    },
    /// This many blocks were left out, from the block with this number on.
    Gap {
        number: u64,
        count: u64,
    },
}

impl Blocks {
    pub fn new(limits: Limits) -> Self {
        Self { limits, kept: BTreeMap::new(), count: 0, weight: 0 }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn get(&self, number: u64) -> Option<&Block> {
        self.kept.get(&number)
    }

    /// The blocks that are kept, from this number on.
    pub fn from(&self, number: u64) -> impl Iterator<Item = (u64, &Block)> {
        self.kept.range(number..).map(|(number, block)| (*number, block))
    }

    pub fn failed_calls(&self) -> impl Iterator<Item = (u64, &ToolCall)> {
        self.from(0).filter_map(|(number, block)| match &block.body {
            Body::Call(call) if call.state == CallState::Failed => Some((number, &**call)),
            _ => None,
        })
    }

    /// Gives the new block's number.
    pub fn push(&mut self, parent: Option<u64>, body: Body) -> u64 {
        let block = Block { parent, body };
        self.weight += block.weight(&self.limits);
        self.kept.insert(self.count, block);
        self.count += 1;
        self.count - 1
    }

    /// Changes a block. `None` if it was left out.
    pub fn change<T>(&mut self, number: u64, change: impl FnOnce(&mut Body) -> T) -> Option<T> {
        let block = self.kept.get_mut(&number)?;
        self.weight -= block.weight(&self.limits);
        let changed = change(&mut block.body);
        self.weight += block.weight(&self.limits);
        Some(changed)
    }

    pub fn remove(&mut self, number: u64) {
        self.weight -= self.kept.remove(&number).map_or(0, |block| block.weight(&self.limits));
    }

    /// Where a link to a block goes: to that block, or to the gap that stands for it.
    pub fn anchor(&self, number: u64) -> u64 {
        match self.kept.range(..=number).next_back() {
            Some((kept, _)) if *kept == number => number,
            Some((kept, _)) => kept + 1,
            None => 0,
        }
    }

    /// Every block and gap, in the order in which a reader meets them.
    pub fn walk(&self) -> Vec<Visit<'_>> {
        let mut groups: HashMap<Option<u64>, Vec<u64>> = HashMap::new();
        for (number, block) in self.from(0) {
            let parent = block.parent.filter(|parent| self.kept.contains_key(parent));
            groups.entry(parent).or_default().push(number);
        }
        let mut visits = Vec::new();
        // Each level holds what is left of a group, and the step that ends it.
        let mut levels = vec![(groups.remove(&None).unwrap_or_default().into_iter(), None)];
        while let Some((group, leave)) = levels.last_mut() {
            let Some((number, block)) = group.find_map(|it| Some((it, self.get(it)?))) else {
                visits.extend(*leave);
                levels.pop();
                continue;
            };
            let (depth, under) = (levels.len() - 1, groups.remove(&Some(number)));
            let has_group = under.is_some() && depth < MAX_DEPTH;
            visits.extend(self.gap_ahead_of(number));
            visits.push(Visit::Enter { number, block, depth: depth.min(MAX_DEPTH), has_group });
            let leave = Visit::Leave { has_group };
            visits.extend((!has_group).then_some(leave));
            levels.extend(under.map(|under| (under.into_iter(), has_group.then_some(leave))));
        }
        visits.extend(self.gap_ahead_of(self.count));
        visits
    }

    fn gap_ahead_of(&self, next: u64) -> Option<Visit<'_>> {
        let number = self.kept.range(..next).next_back().map_or(0, |(kept, _)| kept + 1);
        (number < next).then(|| Visit::Gap { number, count: next - number })
    }
}
