//! Pi: its stdout, its stdin and its saved sessions.

mod exchange;
mod life_cycle;
mod session;
mod stdout;

use guestwire_protocol::{format, pi};

use super::shared::host_input::HostInput;
use crate::runs::HasDialect;

impl HasDialect for format::Pi {
    type Dialect = stdout::Stdout;
}

impl HasDialect for format::PiCommands {
    type Dialect = HostInput<pi::Command>;
}

impl HasDialect for format::PiSession {
    type Dialect = session::Session;
}
