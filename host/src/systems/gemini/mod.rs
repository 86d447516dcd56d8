//! Gemini CLI: its stdout and its saved chats.

mod session;
mod stdout;
mod tokens;

use guestwire_protocol::format;

use crate::runs::HasDialect;

/// How Gemini CLI starts its message when a hook refuses a prompt or a reply.
const HOOK_BLOCKED: &str = "Agent execution blocked";

/// How Gemini CLI starts its message when a hook ends the run.
const HOOK_STOPPED: &str = "Agent execution stopped";

impl HasDialect for format::Gemini {
    type Dialect = stdout::Stdout;
}

impl HasDialect for format::GeminiSession {
    type Dialect = session::Chat;
}
