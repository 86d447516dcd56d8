//! The model calls of sub-agents, whose blocks come whole, each with its call's tokens so far.

use guestwire_protocol::claude::{Assistant, Block};

use super::calls::end_agent;
use super::content::{emit_block, finish_reason, note_blocks, usage_of};
use super::ledger::{Ledger, Replies};
use crate::model::StepStatus;
use crate::recent::{Key, Recent};
use crate::runs::{MAX_OPEN_STEPS, Run};
use crate::systems::shared::model_calls::ModelCalls;

/// A run's sub-agents. Each is known by the id of the tool call that started it.
#[derive(Debug, Clone, Default)]
pub struct SubAgents {
    replies: Replies,
    model_calls: Recent<ModelCalls, MAX_OPEN_STEPS>,
}

impl SubAgents {
    pub fn note_input(&mut self, agent: &str, run: &Run) {
        let mut calls = self.take_calls(agent);
        calls.note_input(run);
        self.model_calls.insert(Key::of(agent), calls);
    }

    /// Takes the model and tokens of an `assistant` record, ahead of its blocks.
    pub fn read_message(
        &mut self,
        agent: &str,
        reply: &Assistant,
        ledger: &mut Ledger,
        run: &mut Run,
    ) {
        let (mut calls, message) = (self.take_calls(agent), &reply.message);
        note_blocks(message, &mut calls, run);
        let usage = usage_of(message.usage.as_ref(), message, run);
        if let Some((call, growth)) = self.replies.growth(reply, usage) {
            calls.within(run, |run| ledger.count(&call, growth, run));
            if finish_reason(message.stop_reason.as_ref()).is_none() {
                ledger.note_opening(growth);
            }
        }
        self.model_calls.insert(Key::of(agent), calls);
    }

    pub fn read_block(&self, agent: &str, block: &Block, run: &mut Run) {
        match self.model_calls.get(Key::of(agent)) {
            Some(calls) => calls.within(run, |run| emit_block(block, run)),
            None => emit_block(block, run),
        }
    }

    /// Ends the sub-agent's last model call, and its step.
    pub fn end(&mut self, agent: &str, status: StepStatus, run: &mut Run) {
        self.take_calls(agent).end(StepStatus::Succeeded, run);
        end_agent(agent, status, run);
    }

    /// Ends every model call, and forgets them all.
    pub fn finish(&mut self, run: &mut Run) {
        for mut calls in std::mem::take(self).model_calls.drain() {
            calls.end(StepStatus::Succeeded, run);
        }
    }

    fn take_calls(&mut self, agent: &str) -> ModelCalls {
        let key = Key::of(agent);
        self.model_calls.remove(key).unwrap_or_else(|| ModelCalls::of_sub_agent(key))
    }
}
