//! A run's tool calls, and the sub-agents that some of them start.

use guestwire_protocol::claude::{ToolResultBlock, ToolUseBlock};
use guestwire_protocol::{Json, Text};

use super::content::output_of;
use crate::model::{StepKind, StepStatus, clip};
use crate::recent::{Key, Recent};
use crate::runs::{Run, ToolEnd};

/// The most calls whose name and place are remembered.
const MAX_CALLS: usize = 1024;

#[derive(Debug, Clone, Default)]
pub struct Calls(Recent<Call, MAX_CALLS>);

#[derive(Debug, Clone)]
struct Call {
    name: Option<String>,
    /// The reply that asked for the call.
    reply: Key,
    /// The call that started the sub-agent that made this one.
    parent: Option<Key>,
    /// The kind of sub-agent that the call asks for.
    agent: Option<String>,
    has_ended: bool,
}

impl Calls {
    /// Starts a call, unless the same reply has asked for it before.
    pub fn start(
        &mut self,
        block: &ToolUseBlock,
        reply: Option<&str>,
        parent: Option<&str>,
        run: &mut Run,
    ) {
        let key = Key::of(block.id.as_str());
        let reply = Key::of(reply);
        if self.0.get(key).is_some_and(|known| known.reply == reply) {
            return;
        }
        let name = block.name.as_deref();
        let agent = block.input.as_ref().filter(|_| starts_agent(name)).and_then(agent_name);
        let parent_key = parent.map(Key::of);
        let call =
            Call { name: name.map(clip), reply, parent: parent_key, agent, has_ended: false };
        self.0.insert(key, call);
        run.start_tool(&block.id, name, run.content(|| block.input.clone()), parent);
    }

    /// Whether the call `id` still lacks its result. `None` if no such call is known.
    pub fn is_open(&self, id: &str) -> Option<bool> {
        self.0.get(Key::of(id)).map(|call| !call.has_ended)
    }

    pub fn end(&mut self, result: &ToolResultBlock, run: &mut Run) {
        let call = self.0.get_mut(Key::of(result.tool_use_id.as_str())).map(|call| {
            call.has_ended = true;
            &*call
        });
        let end = ToolEnd {
            name: call.and_then(|call| call.name.as_deref()),
            output: run.content(|| output_of(result)),
            is_error: result.is_error == Some(true),
            millis: None,
        };
        run.end_tool(&result.tool_use_id, end);
    }

    /// Ends the call `id`, if it is open, without a result.
    pub fn end_unseen(&mut self, id: &str, run: &mut Run) {
        if let Some(call) = self.0.get_mut(Key::of(id)).filter(|call| !call.has_ended) {
            call.has_ended = true;
            run.end_tool(id, ToolEnd { name: call.name.as_deref(), ..ToolEnd::default() });
        }
    }

    /// Puts the rest of this item inside the step of the sub-agent that `call_id` started.
    pub fn enter_agent(&self, call_id: &str, name: Option<&str>, run: &mut Run) {
        let key = Key::of(call_id);
        if !run.has_step(StepKind::Agent, key) {
            let call = self.0.get(key);
            if let Some(parent) = call.and_then(|call| call.parent) {
                run.enter_step(StepKind::Agent, parent);
            }
            let name = name.or(call.and_then(|call| call.agent.as_deref()));
            run.start_sub_agent(key, name.unwrap_or("sub-agent"), call_id);
        }
        run.enter_step(StepKind::Agent, key);
    }
}

/// Ends the step of the sub-agent that `call_id` started, if there is one.
pub fn end_agent(call_id: &str, status: StepStatus, run: &mut Run) {
    run.end_step(StepKind::Agent, Key::of(call_id), status);
}

pub fn has_agent(call_id: &str, run: &Run) -> bool {
    run.has_step(StepKind::Agent, Key::of(call_id))
}

pub fn starts_agent(tool: Option<&str>) -> bool {
    matches!(tool, Some("Task" | "Agent"))
}

fn agent_name(arguments: &Json) -> Option<String> {
    let name: Text = arguments.get("subagent_type")?.to_text()?;
    Some(clip(&name))
}
