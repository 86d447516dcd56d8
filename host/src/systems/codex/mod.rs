//! Codex: its stdout, its rollout files and its app-server.

mod app;
mod failure;
mod rollout;
mod stdout;

use guestwire_protocol::format;

use crate::runs::HasDialect;

impl HasDialect for format::Codex {
    type Dialect = stdout::Stdout;
}

impl HasDialect for format::CodexSession {
    type Dialect = rollout::Rollout;
}

impl HasDialect for format::CodexApp {
    type Dialect = app::AppServer;
}
