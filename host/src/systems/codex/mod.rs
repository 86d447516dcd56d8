//! Codex: its stdout and its rollout files.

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
