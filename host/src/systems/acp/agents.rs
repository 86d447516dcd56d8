//! Where each agent departs from the protocol, or leaves it open. `docs/formats/acp.md` has the same table.

use guestwire_protocol::acp::{ToolCall, ToolKind};

use crate::systems::shared::fields::present;

#[derive(Debug)]
pub struct Agent {
    /// The end of its name in the response to `initialize`.
    name: &'static str,
    pub tokens: Tokens,
    /// Whether the agent's tokens include an estimate for a reply that broke off and was tried
    /// again.
    pub estimates_cut_replies: bool,
    /// The failures that the agent reports as `end_turn` in version 1, with no sign that tells them
    /// from a success.
    pub hidden_failures: Option<&'static str>,
    /// What an `end_turn` means when no text has followed the last call.
    pub silence: Silence,
    /// Whether a second prompt cancels the turn under way. Otherwise the prompt waits for that
    /// turn, or joins it.
    pub prompt_cancels_turn: bool,
    /// Whether the agent works without a prompt in version 1, as when a command in the background
    /// has ended.
    pub works_unprompted: bool,
    /// Whether the agent announces a call with the tool's name as its title, and with incomplete
    /// arguments.
    pub announces_early: bool,
    /// The prefixes of the agent's own notes, which it sends as if the model had written them.
    pub notes: &'static [&'static str],
    /// Whether a call starts a sub-agent whose calls and tokens the stream leaves out.
    pub hides_sub_agent: fn(&ToolCall) -> bool,
    /// Whether a call that the agent reports as `completed` has in fact failed, given the call and
    /// its output.
    pub hides_failure: fn(&ToolCall, &str) -> bool,
}

/// Where an agent reports its tokens, and what the counts include.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tokens {
    /// The tokens by model under `_meta`, which unlike `usage` include those of sub-agents.
    ByModel,
    /// `usage`, whose output includes the thoughts.
    WithThoughts,
    /// `usage`, whose input includes the cache, and whose output lacks the thoughts.
    WithCache,
    /// `usage`, which covers only the turn's last model call, and whose output lacks the thoughts.
    LastCall,
    /// `usage`, if there is one. Its total shows what its other counts include.
    ByTotal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    /// The model had nothing to say.
    Succeeds,
    /// If the turn had no call either, the agent has run out of retries of an empty reply.
    FailsWithoutCall,
    /// After a failed call, a refused permission has ended the turn.
    FailsAfterFailedCall,
    /// The silence can stand for any error of the provider's, so the verdict is unknown.
    CannotTell,
}

/// An agent that keeps to the protocol, as far as is known.
pub const OTHER: Agent = Agent {
    name: "",
    tokens: Tokens::ByTotal,
    estimates_cut_replies: false,
    hidden_failures: None,
    silence: Silence::Succeeds,
    prompt_cancels_turn: false,
    works_unprompted: false,
    announces_early: false,
    notes: &[],
    hides_sub_agent: |_| false,
    hides_failure: |_, _| false,
};

static AGENTS: [Agent; 5] = [
    Agent {
        name: "claude-agent-acp",
        tokens: Tokens::ByModel,
        estimates_cut_replies: true,
        works_unprompted: true,
        ..OTHER
    },
    Agent {
        name: "codex-acp",
        tokens: Tokens::WithThoughts,
        hides_sub_agent: |call| {
            call.raw_input.as_ref().is_some_and(|args| args.get("senderThreadId").is_some())
        },
        ..OTHER
    },
    Agent {
        name: "gemini-cli",
        tokens: Tokens::WithCache,
        hidden_failures: Some("a token limit or a safety stop"),
        silence: Silence::FailsWithoutCall,
        prompt_cancels_turn: true,
        notes: &["[Retry "],
        hides_sub_agent: |call| call.tool_call_id.starts_with("invoke_agent"),
        hides_failure: |_, output| output.starts_with("Command cancelled by user"),
        ..OTHER
    },
    Agent {
        name: "OpenCode",
        tokens: Tokens::LastCall,
        hidden_failures: Some("a token limit"),
        silence: Silence::FailsAfterFailedCall,
        announces_early: true,
        hides_sub_agent: |call| {
            has_title(call, "task") && present(&call.kind) == Some(&ToolKind::Think)
        },
        hides_failure: |call, _| has_title(call, "Invalid Tool"),
        ..OTHER
    },
    Agent {
        name: "pi-acp",
        hidden_failures: Some("a token limit, a safety stop or an error of the provider's"),
        silence: Silence::CannotTell,
        notes: &[
            "Retrying (attempt",
            "Retry finished, resuming.",
            "Queued message (position",
            "Starting queued message.",
        ],
        ..OTHER
    },
];

impl Agent {
    pub fn named(name: &str) -> &'static Self {
        AGENTS.iter().find(|agent| name.ends_with(agent.name)).unwrap_or(&OTHER)
    }

    pub fn is_note(&self, text: &str) -> bool {
        self.notes.iter().any(|start| text.starts_with(start))
    }
}

fn has_title(call: &ToolCall, title: &str) -> bool {
    present(&call.title).is_some_and(|own| own == title)
}
