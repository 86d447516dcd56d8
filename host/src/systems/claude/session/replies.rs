//! Counting each saved reply once.
//!
//! Every block of a reply is an entry, and repeats the reply's tokens so far. Tool results and even
//! prompts can stand between those blocks. A gateway can also give all its replies one id.

use guestwire_protocol::claude::{AssistantEntry, AssistantMessage, Block, IterationKind};

use crate::model::{Usage, clip};
use crate::recent::{Key, Recent};
use crate::runs::Run;
use crate::systems::claude::content::{blocks, finish_reason, note_blocks, usage_of};
use crate::systems::claude::ledger::ByModel;
use crate::systems::shared::model_calls::ModelCalls;

/// The most replies that are remembered.
const MAX_REPLIES: usize = 256;

/// A provider's ids are random, and so at least this long. Anthropic's start with `msg_`.
const MIN_UNIQUE_ID: usize = 20;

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
}

#[derive(Debug, Clone)]
struct Reply {
    /// The id of its usage activities, which tells it from every other call and is the same in a copy.
    identity: Option<String>,
    request: Option<Key>,
    /// The run that its latest block is in.
    run: u64,
    /// How many inputs came ahead of its latest block.
    inputs: u64,
    counted: Usage,
    advice: ByModel,
}

/// Who gives a reply, and in which run.
#[derive(Debug, Clone, Copy)]
pub struct Speaker {
    pub agent: Key,
    pub run: u64,
}

impl Replies {
    pub fn note_input(&mut self) {
        self.inputs += 1;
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
        let fresh = |identity| Reply {
            identity,
            request,
            run: speaker.run,
            inputs: self.inputs,
            counted: Usage::default(),
            advice: ByModel::default(),
        };
        let mut reply = match key.and_then(|key| self.by_id.remove(key)) {
            None => fresh(unique_id(message).or_else(|| id_with_uuid(entry))),
            Some(earlier) if earlier.is_another(request, usage, self.inputs) => {
                calls.start(message.id.as_deref(), message.model.as_deref(), run);
                fresh(id_with_uuid(entry))
            }
            // Under the same id, the two runs' parts would be taken for copies of each other.
            Some(earlier) if earlier.run != speaker.run => {
                Reply { identity: id_with_uuid(entry), run: speaker.run, ..earlier }
            }
            Some(earlier) => earlier,
        };
        note_blocks(message, calls, run);
        calls.within(run, |run| reply.count(message, usage, run));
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

    fn count(&mut self, message: &AssistantMessage, usage: Usage, run: &mut Run) {
        // Advice comes first, since a tool call belongs to the model that was counted last.
        let advice = advice_in(message).beyond(&self.advice);
        for (model, growth) in advice.iter() {
            self.advice.add(model, growth);
            let id =
                self.identity.as_ref().map(|id| format!("{id}/{}", model.unwrap_or("advisor")));
            run.add_usage_with_id(growth, None, model, id.as_deref());
        }
        let growth = usage.beyond(self.counted);
        self.counted += growth;
        if !growth.is_nothing() {
            run.add_usage_with_id(growth, None, message.model.as_deref(), self.identity.as_deref());
        }
    }
}

fn unique_id(message: &AssistantMessage) -> Option<String> {
    let id = message.id.as_deref()?;
    (id.starts_with("msg_") || id.len() >= MIN_UNIQUE_ID).then(|| clip(id))
}

fn id_with_uuid(entry: &AssistantEntry) -> Option<String> {
    Some(clip(&format!("{}/{}", entry.message.id.as_ref()?, entry.uuid.as_ref()?)))
}

/// The tokens of the advisors that a reply asked, which its own counts leave out.
fn advice_in(message: &AssistantMessage) -> ByModel {
    let passes = message.usage.as_ref().and_then(|usage| usage.iterations.as_ref()?.as_deref());
    let mut advice = ByModel::default();
    for pass in passes.unwrap_or_default() {
        if pass.kind == Some(IterationKind::Advisor) {
            let usage = Usage {
                input: pass.input_tokens,
                output: pass.output_tokens,
                cache_read: pass.cache_read_input_tokens,
                cache_write: pass.cache_creation_input_tokens,
                cost: None,
            };
            advice.add(pass.model.as_ref().and_then(Option::as_deref), usage);
        }
    }
    advice
}

/// Whether any reply of a run kept the count of output that it opened with.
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
