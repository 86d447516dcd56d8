//! What a host answers to each of Claude Code's requests.

use super::Permission;
use crate::wire::{self, Blank, DriftReport, Encode, Reader, Shape, Stop, Wire, wire};
use crate::{Json, Text};

/// The host's answer to a request. No tag tells the kinds apart, so their keys do.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// For `can_use_tool`. It has the key `behavior`.
    Permission(Permission),
    /// For `elicitation`. It has the key `action`.
    Elicitation(ElicitationAnswer),
    /// For `mcp_message`. It has the key `mcp_response`.
    Mcp(McpAnswer),
    /// For `hook_callback`. It needs no key.
    Hook(HookAnswer),
}

/// What a hook of the host's has decided. Its other keys are free-form.
#[wire(open)]
pub struct HookAnswer {
    /// `false` stops the run.
    #[wire("continue")]
    pub goes_on: Option<bool>,
    /// Why the run is stopped.
    pub stop_reason: Option<Text>,
    /// `approve` or `block`.
    pub decision: Option<Text>,
    /// Why it was so decided.
    pub reason: Option<Text>,
    /// A message for the user.
    pub system_message: Option<Text>,
    /// What depends on the hook's event, such as the `permissionDecision` of `PreToolUse`.
    pub hook_specific_output: Option<Json>,
}

/// The user's answer to an MCP server. Its other keys are free-form.
#[wire(open)]
pub struct ElicitationAnswer {
    /// `accept`, `decline` or `cancel`.
    pub action: Text,
    /// What the user has filled in.
    pub content: Option<Json>,
}

/// The reply of an MCP server inside the host.
#[wire(snake_case)]
pub struct McpAnswer {
    /// The JSON-RPC response.
    pub mcp_response: Json,
}

impl Answer {
    fn inner(&self) -> &dyn Encode {
        match self {
            Self::Permission(answer) => answer,
            Self::Elicitation(answer) => answer,
            Self::Mcp(answer) => answer,
            Self::Hook(answer) => answer,
        }
    }
}

impl From<Permission> for Answer {
    fn from(answer: Permission) -> Self {
        Self::Permission(answer)
    }
}

impl From<ElicitationAnswer> for Answer {
    fn from(answer: ElicitationAnswer) -> Self {
        Self::Elicitation(answer)
    }
}

impl From<McpAnswer> for Answer {
    fn from(answer: McpAnswer) -> Self {
        Self::Mcp(answer)
    }
}

impl From<HookAnswer> for Answer {
    fn from(answer: HookAnswer) -> Self {
        Self::Hook(answer)
    }
}

impl Blank for Answer {
    fn blank() -> Self {
        Self::Permission(Blank::blank())
    }
}

impl Wire for Answer {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        let start = *reader;
        let has = |key| start.member(key).is_some();
        *self = if has("behavior") {
            Self::Permission(wire::read(reader)?)
        } else if has("action") {
            Self::Elicitation(wire::read(reader)?)
        } else if has("mcp_response") {
            Self::Mcp(wire::read(reader)?)
        } else {
            Self::Hook(wire::read(reader)?)
        };
        Ok(())
    }

    fn shape() -> Shape {
        Shape::Either(vec![
            Permission::shape(),
            ElicitationAnswer::shape(),
            McpAnswer::shape(),
            HookAnswer::shape(),
        ])
    }
}

impl Encode for Answer {
    fn write(&self, out: &mut String) {
        self.inner().write(out);
    }

    fn report_drift(&self, report: &mut DriftReport) {
        self.inner().report_drift(report);
    }
}

impl crate::WireForm for Answer {}

wire::serde_by_wire_form!(Answer);
