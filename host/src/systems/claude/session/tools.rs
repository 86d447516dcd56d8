//! The tool calls of a saved run, and the sub-agents whose entries stand in the same file.

use std::collections::VecDeque;
use std::time::SystemTime;

use guestwire_protocol::claude::{AssistantEntry, Block, ToolResultBlock, ToolUseBlock, UserEntry};

use super::lineage::Place;
use super::replies::{OpeningCounts, Replies, Speaker};
use crate::model::{StepStatus, WarningCode, clip};
use crate::recent::{Key, Recent};
use crate::runs::{MAX_OPEN_STEPS, Run};
use crate::systems::claude::calls::{Calls, end_agent, starts_agent};
use crate::systems::claude::content::{
    blocks, emit_block, output_of, text_of, text_of_blocks, tool_results,
};
use crate::systems::claude::markup::UserText;
use crate::systems::shared::model_calls::ModelCalls;

/// The most results that wait for their calls.
const MAX_EARLY_RESULTS: usize = 16;

/// The most calls of one agent that can be open at once.
const MAX_PARALLEL_CALLS: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Tools {
    calls: Calls,
    /// The ids of the main agent's latest calls, oldest first.
    latest_calls: VecDeque<String>,
    /// The calls that were open at a compaction, which can drop a result before it is saved.
    compacted_calls: VecDeque<String>,
    /// A quick tool's result can be saved ahead of its call.
    early_results: VecDeque<(ToolResultBlock, Option<SystemTime>)>,
    /// The sub-agents that have not returned, oldest first.
    agents: Vec<Agent>,
    /// The call that each recent entry of an inline sub-agent belongs to, by its `uuid`.
    inline_entries: Recent<String, MAX_OPEN_STEPS>,
    /// The calls whose sub-agent's replies are not all in this file.
    lacking_agents: Vec<String>,
}

#[derive(Debug, Clone)]
struct Agent {
    /// The id of the call that started it.
    call: String,
    /// The sub-agent's prompt, until an inline entry has repeated it.
    prompt: Option<Key>,
    /// Whether this file has all of its replies.
    is_whole: bool,
    /// The ids of its latest tool calls, oldest first.
    latest_calls: VecDeque<String>,
    model_calls: ModelCalls,
    opening_counts: OpeningCounts,
}

impl Tools {
    pub fn start(
        &mut self,
        call: &ToolUseBlock,
        entry: &AssistantEntry,
        parent: Option<&str>,
        run: &mut Run,
    ) {
        // The entry's `uuid` tells a repeat from a new call, since a gateway can reuse the ids of
        // both messages and calls.
        let origin = entry.uuid.as_deref().or(entry.message.id.as_deref());
        self.calls.start(call, origin, parent, run);
        let latest = match parent {
            Some(parent) => &mut self.agent(parent, run).latest_calls,
            None => &mut self.latest_calls,
        };
        if latest.len() == MAX_PARALLEL_CALLS {
            latest.pop_front();
        }
        latest.push_back(clip(&call.id));
        if starts_agent(call.name.as_deref()) {
            let prompt = call.input.as_ref().and_then(|input| input.get("prompt")?.to_text());
            self.agent(&call.id, run).prompt = prompt.map(|prompt| Key::of(prompt.as_str()));
        }
        let early = self.early_results.iter().position(|(result, _)| result.tool_use_id == call.id);
        if let Some((result, time)) = early.and_then(|index| self.early_results.remove(index)) {
            run.at(time, |run| self.end_call(&result, run));
        }
    }

    /// Takes a result, and returns whether it is new. A resumed session can repeat one.
    pub fn end(&mut self, result: &ToolResultBlock, run: &mut Run) -> bool {
        match self.calls.is_open(&result.tool_use_id) {
            Some(false) => return false,
            Some(true) => self.end_call(result, run),
            None => {
                if self.early_results.len() == MAX_EARLY_RESULTS {
                    self.release_early_results(run);
                }
                self.early_results.push_back((result.clone(), run.time()));
            }
        }
        true
    }

    pub fn note_compaction(&mut self) {
        self.compacted_calls.append(&mut self.latest_calls);
        self.compacted_calls.retain(|id| self.calls.is_open(id) == Some(true));
        self.compacted_calls.truncate(MAX_PARALLEL_CALLS);
    }

    fn end_unseen(&mut self, calls: &VecDeque<String>, run: &mut Run) {
        calls.iter().for_each(|id| self.calls.end_unseen(id, run));
    }

    /// Reports the results whose calls have not come.
    pub fn release_early_results(&mut self, run: &mut Run) {
        while let Some((result, time)) = self.early_results.pop_front() {
            run.at(time, |run| self.end_call(&result, run));
        }
    }

    fn end_call(&mut self, result: &ToolResultBlock, run: &mut Run) {
        if let Some(index) = self.position(&result.tool_use_id) {
            let mut agent = self.agents.remove(index);
            let mut status = StepStatus::Succeeded;
            if result.is_error == Some(true) {
                let error = output_of(result).unwrap_or_default();
                // The call was not valid, so no sub-agent ran.
                agent.is_whole |= error.starts_with("<tool_use_error>");
                status = StepStatus::Failed(clip(&error));
            }
            self.end_agent(agent, status, run);
        }
        self.calls.end(result, run);
    }

    fn end_agent(&mut self, mut agent: Agent, status: StepStatus, run: &mut Run) {
        let is_lacking = !agent.is_whole || agent.opening_counts.any();
        if is_lacking && self.lacking_agents.len() < MAX_OPEN_STEPS {
            self.lacking_agents.push(agent.call.clone());
        }
        agent.model_calls.end(StepStatus::Succeeded, run);
        if status == StepStatus::Succeeded {
            // Its calls are over too, although `progress` entries need not show every result.
            self.end_unseen(&agent.latest_calls, run);
        }
        end_agent(&agent.call, status, run);
    }

    fn position(&self, call: &str) -> Option<usize> {
        let call = clip(call);
        self.agents.iter().position(|agent| agent.call == call)
    }

    fn agent(&mut self, call: &str, run: &mut Run) -> &mut Agent {
        let index = self.position(call).unwrap_or_else(|| {
            if self.agents.len() == MAX_OPEN_STEPS {
                let oldest = self.agents.remove(0);
                self.end_agent(oldest, StepStatus::Unfinished, run);
            }
            self.agents.push(Agent {
                call: clip(call),
                prompt: None,
                is_whole: false,
                latest_calls: VecDeque::new(),
                model_calls: ModelCalls::of_sub_agent(Key::of(call)),
                opening_counts: OpeningCounts::default(),
            });
            self.agents.len() - 1
        });
        &mut self.agents[index]
    }

    /// The call that started the inline sub-agent whose entry stands at `place`.
    ///
    /// Its first entry repeats that call's prompt, and each later one names the one before.
    pub fn inline_call(&mut self, place: Place<'_>, text: Option<&str>) -> String {
        let of_parent = place.parent_uuid.and_then(|uuid| self.inline_entries.get(Key::of(uuid)));
        let call = of_parent.cloned().unwrap_or_else(|| {
            let prompt = text.map(Key::of);
            let asked = self.agents.iter().position(|agent| agent.prompt == prompt);
            let waiting = || self.agents.iter().position(|agent| agent.prompt.is_some());
            let index = asked.or_else(waiting);
            let Some(agent) = index.map(|index| &mut self.agents[index]) else {
                return place.uuid.map_or_else(String::new, |uuid| clip(uuid));
            };
            agent.prompt = None;
            agent.call.clone()
        });
        if let Some(uuid) = place.uuid {
            self.inline_entries.insert(Key::of(uuid), call.clone());
        }
        call
    }

    /// Takes the prompt or a tool's result of the sub-agent that `call` started.
    pub fn read_agent_input(&mut self, call: &str, entry: &UserEntry, run: &mut Run) {
        self.calls.enter_agent(call, None, run);
        self.agent(call, run).model_calls.note_input(run);
        let content = &entry.message.content;
        for result in tool_results(content) {
            self.end(result, run);
        }
        let prompt = UserText::of(&text_of(content)).into_prompt();
        if let Some(prompt) = prompt.filter(|text| !text.is_empty() && entry.is_meta != Some(true))
        {
            run.prompt(&prompt);
        }
    }

    /// Takes a block of the sub-agent that `call` started.
    pub fn read_agent_reply(
        &mut self,
        call: &str,
        entry: &AssistantEntry,
        speaker: Speaker,
        replies: &mut Replies,
        run: &mut Run,
    ) {
        let message = &entry.message;
        self.calls.enter_agent(call, None, run);
        if entry.is_api_error_message == Some(true) {
            return run.error(&text_of_blocks(blocks(message)));
        }
        if message.is_synthetic() {
            return;
        }
        let agent = self.agent(call, run);
        let speaker =
            Speaker { agent: Key::of((speaker.agent, call)), is_sub_agent: true, ..speaker };
        replies.count(entry, speaker, &mut agent.model_calls, run);
        agent.opening_counts.note(message);
        agent.is_whole = matches!(blocks(message).last(), Some(Block::Text(_)));
        for block in blocks(message) {
            match block {
                Block::ToolUse(own) => self.start(own, entry, Some(call), run),
                _ => self.agent(call, run).model_calls.within(run, |run| emit_block(block, run)),
            }
        }
    }

    pub fn finish(mut self, run: &mut Run) {
        self.release_early_results(run);
        let compacted = std::mem::take(&mut self.compacted_calls);
        self.end_unseen(&compacted, run);
        for agent in std::mem::take(&mut self.agents) {
            self.end_agent(agent, StepStatus::Unfinished, run);
        }
        if self.lacking_agents.is_empty() {
            return;
        }
        if self.inline_entries.is_empty() {
            let message = "a sub-agent's calls and tokens are in a file of its own, and this one lacks some or all";
            run.warn_of_sub_agents(message, self.lacking_agents);
        } else {
            let message = "a sub-agent's last counts were not saved, so the totals may be too low";
            run.warn_of_ending(WarningCode::TokensMissing, message);
        }
    }
}
