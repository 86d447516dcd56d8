//! AgentsKit: only a flow has an ending. For the other streams, the exit code decides unless something failed.

mod devtools;
mod events;
mod flow;
mod steps;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::AgentskitSteps {
    type Dialect = steps::Steps;
}

impl HasDialect for format::AgentskitEvents {
    type Dialect = events::Events;
}

impl HasDialect for format::AgentskitSse {
    type Dialect = devtools::Devtools;
}

impl HasDialect for format::AgentskitFlow {
    type Dialect = flow::Flow;
}
