//! Claude Code: its stdout, its stdin and its saved sessions.

mod by_model;
mod calls;
mod content;
mod control;
mod ending;
mod identity;
mod ledger;
mod life_cycle;
mod markup;
mod notices;
mod prompts;
mod reply;
mod session;
mod stdout;
mod sub_agents;

use guestwire_protocol::{claude, format};

use super::shared::host_input::HostInput;
use crate::runs::HasDialect;

impl HasDialect for format::Claude {
    type Dialect = stdout::Stdout;
}

impl HasDialect for format::ClaudeInput {
    type Dialect = HostInput<claude::Input>;
}

impl HasDialect for format::ClaudeSession {
    type Dialect = session::SavedSession;
}
