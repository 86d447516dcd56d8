//! agentctl. Its text lines are its events without their envelope.

mod events;
mod text;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::Agentctl {
    type Dialect = events::Agentctl;
}

impl HasDialect for format::AgentctlSse {
    type Dialect = events::Agentctl;
}

impl HasDialect for format::AgentctlText {
    type Dialect = text::TextLines;
}
