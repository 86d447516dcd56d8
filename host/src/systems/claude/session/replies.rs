//! Counting each saved reply once.
//!
//! Every block of a reply is an entry, and repeats the reply's tokens so far. Tool results and even
//! prompts can stand between those blocks. A gateway can also give all its replies one id.

use guestwire_protocol::claude::{
    AssistantEntry, AssistantMessage, Block, CostStateEntry, Iteration, IterationKind,
};

use super::cost_state::Counted;
use crate::model::Usage;
use crate::recent::{Key, Recent};
use crate::runs::Run;
use crate::systems::claude::by_model::ByModel;
use crate::systems::claude::content::{blocks, finish_reason, note_blocks, usage_of};
use crate::systems::claude::identity::{FirstBlock, ModelCall};
use crate::systems::shared::model_calls::ModelCalls;

/// The most replies that are remembered.
const MAX_REPLIES: usize = 256;

/// The most sessions in one file whose tokens are remembered.
const MAX_SESSIONS: usize = 256;

/// No real text has as many bytes to a token, so a count that low is the opening one.
const MAX_BYTES_PER_TOKEN: u64 = 24;

/// The most bytes of an answer that can really be one token.
const ONE_WORD: usize = 12;

/// The replies of a whole file, since one can outlast its run.
#[derive(Debug, Clone, Default)]
pub struct Replies {
    by_id: Recent<Reply, MAX_REPLIES>,
    /// How many prompts and tool results have been read.
    inputs: u64,
    /// The tokens counted for each session, which its `cost-state` totals are compared with.
    counted: Recent<Counted, MAX_SESSIONS>,
}

#[derive(Debug, Clone)]
struct Reply {
    call: ModelCall,
    request: Option<Key>,
    /// The run that the reply's latest block is in.
    run: u64,
    /// How many inputs came ahead of its latest block.
    inputs: u64,
    counted: Usage,
    advice: ByModel,
}

/// Who gives a reply, and in which run.
#[derive(Debug, Clone, Copy)]
pub struct Speaker {
    pub session: Key,
    /// Whether the speaker is a sub-agent whose entries are in its parent's file.
    pub is_sub_agent: bool,
    pub agent: Key,
    pub run: u64,
}

impl Replies {
    pub fn note_input(&mut self) {
        self.inputs += 1;
    }

    /// Counts the tokens by which a session's own totals exceed its replies, if this file has any
    /// reply of that session.
    pub fn read_totals(&mut self, totals: &CostStateEntry, run: &mut Run) {
        if let Some(counted) = self.counted.get_mut(Key::of(totals.session_id.as_ref())) {
            counted.read_totals(totals, run);
        }
    }

    /// Takes `entry` as a part of its model call, and counts what it has beyond the earlier parts.
    pub fn count(
        &mut self,
        entry: &AssistantEntry,
        speaker: Speaker,
        calls: &mut ModelCalls,
        run: &mut Run,
    ) {
        let message = &entry.message;
        let usage = usage_of(message.usage.as_ref(), message, run);
        let key = message.id.as_ref().map(|id| Key::of((speaker.agent, id)));
        let request = entry.request_id.as_ref().map(Key::of);
        let block =
            FirstBlock::saved(entry, speaker.is_sub_agent || entry.is_sidechain == Some(true));
        let fresh = |call| Reply {
            call,
            request,
            run: speaker.run,
            inputs: self.inputs,
            counted: Usage::default(),
            advice: ByModel::default(),
        };
        let mut reply = match key.and_then(|key| self.by_id.remove(key)) {
            None => fresh(ModelCall::new(message, block)),
            Some(earlier) if earlier.is_another(request, usage, self.inputs) => {
                calls.start(message.id.as_deref(), message.model.as_deref(), run);
                fresh(ModelCall::under_reused_id(message, block))
            }
            // Under the same id, the two runs' parts would be taken for copies of each other.
            Some(earlier) if earlier.run != speaker.run => Reply {
                call: ModelCall::under_reused_id(message, block),
                run: speaker.run,
                ..earlier
            },
            Some(earlier) => earlier,
        };
        note_blocks(message, calls, run);
        let mut counted = self.counted.remove(speaker.session).unwrap_or_default();
        calls.within(run, |run| reply.count(message, usage, &mut counted, run));
        self.counted.insert(speaker.session, counted);
        if let Some(key) = key {
            self.by_id.insert(key, Reply { inputs: self.inputs, ..reply });
        }
    }
}

impl Reply {
    /// Whether an entry with this reply's id is of another call.
    fn is_another(&self, request: Option<Key>, usage: Usage, inputs: u64) -> bool {
        if let Some((earlier, later)) = self.request.zip(request) {
            return earlier != later;
        }
        // A gateway can open a reply with no counts at all.
        let size = |usage| Usage { output: None, ..usage }.tokens();
        inputs != self.inputs && size(self.counted) > 0 && size(self.counted) != size(usage)
    }

    fn count(
        &mut self,
        message: &AssistantMessage,
        usage: Usage,
        all: &mut Counted,
        run: &mut Run,
    ) {
        // Advice comes first, since a tool call belongs to the model that was counted last.
        for (model, growth) in advice_in(message).beyond(&self.advice).iter() {
            self.advice.add(model, growth);
            let pass = advisors(message).find(|pass| model_of(pass) == model);
            let advice =
                self.call.advice(model, pass.and_then(|pass| pass.cache_creation.as_ref()));
            all.add(model, growth, 0);
            run.spend(advice.spending(growth));
        }
        let searches = |call: &ModelCall| call.billing().web_searches.unwrap_or(0);
        let earlier = if self.counted.is_nothing() { 0 } else { searches(&self.call) };
        self.call.note_usage(message.usage.as_ref());
        let growth = usage.beyond(self.counted);
        self.counted += growth;
        if !growth.is_nothing() {
            all.add(self.call.model(), growth, searches(&self.call).saturating_sub(earlier));
            run.spend(self.call.spending(growth));
        }
    }
}

fn advisors(message: &AssistantMessage) -> impl Iterator<Item = &Iteration> {
    let passes = message.usage.as_ref().and_then(|usage| usage.iterations.as_ref()?.as_deref());
    passes.unwrap_or_default().iter().filter(|pass| pass.kind == Some(IterationKind::Advisor))
}

fn model_of(pass: &Iteration) -> Option<&str> {
    pass.model.as_ref()?.as_deref()
}

/// The tokens of the advisors that a reply asked, which its own counts leave out.
fn advice_in(message: &AssistantMessage) -> ByModel {
    let mut advice = ByModel::default();
    for pass in advisors(message) {
        let usage = Usage {
            input: pass.input_tokens,
            output: pass.output_tokens,
            cache_read: pass.cache_read_input_tokens,
            cache_write: pass.cache_creation_input_tokens,
            cost: None,
        };
        advice.add(model_of(pass), usage);
    }
    advice
}

/// Whether any reply of a run was saved with its opening count of output tokens instead of the
/// final one.
#[derive(Debug, Clone, Default)]
pub struct OpeningCounts {
    /// The latest reply, while it has only that count.
    latest: Option<Key>,
    has_earlier: bool,
}

impl OpeningCounts {
    pub fn note(&mut self, message: &AssistantMessage) {
        let id = Key::of(&message.id);
        self.has_earlier |= self.latest.is_some_and(|earlier| earlier != id);
        self.latest = has_opening_count(message).then_some(id);
    }

    pub fn any(&self) -> bool {
        self.has_earlier || self.latest.is_some()
    }
}

fn has_opening_count(message: &AssistantMessage) -> bool {
    let Some(output) = message.usage.as_ref().and_then(|usage| usage.output_tokens) else {
        return false;
    };
    let length = |block: &Block| match block {
        Block::Text(block) => block.text.len(),
        Block::Thinking(block) => block.thinking.len(),
        Block::ToolUse(call) => call.input.as_ref().map_or(0, |input| input.as_str().len()),
        _ => 0,
    };
    let bytes: usize = blocks(message).iter().map(length).sum();
    match finish_reason(message.stop_reason.as_ref()) {
        None => output == 1 || output.saturating_mul(MAX_BYTES_PER_TOKEN) < bytes as u64,
        // A reply that was cut can have a made-up reason.
        Some(_) => output == 1 && bytes > ONE_WORD,
    }
}
