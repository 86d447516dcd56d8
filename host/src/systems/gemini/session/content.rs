//! The text of a message, and what a message in the user's name really is.

use guestwire_protocol::TextOr;
use guestwire_protocol::gemini::session::{Content, Part, UserMessage};

/// The starts of the messages in which the CLI tells the model something, and asks for no reply.
const CONTEXT: [&str; 6] = [
    "<session_context>",
    "- **Workspace Directories:**",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:",
    "User has manually exited Plan Mode.",
];

/// The starts of the messages with which the CLI makes the model go on.
const NUDGES: [&str; 2] = ["System: Please continue.", "System: Potential loop detected."];

/// The real kind of a user message. Gemini CLI saves everything that it sends to the model as the
/// user's.
#[derive(Debug, PartialEq)]
pub enum Sent {
    /// What the user asked for. It is empty if that was only a file.
    Prompt(String),
    ToolResults,
    /// The CLI's own request to go on, after a reply that was empty or a loop.
    Nudge(String),
    Context,
    /// The summary of a compression. Copies of the latest messages follow it.
    Summary,
}

impl Sent {
    pub fn of(message: &UserMessage) -> Self {
        if parts(&message.content).iter().any(|part| part.function_response.is_some()) {
            return Self::ToolResults;
        }
        let whole = text(&message.content);
        let said = without_hook_context(&whole);
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| said.starts_with(start));
        if starts_with_any(&CONTEXT) || (said.is_empty() && !whole.trim().is_empty()) {
            Self::Context
        } else if starts_with_any(&NUDGES) {
            Self::Nudge(said.into())
        } else if said.contains("<state_snapshot>") && said.ends_with("</state_snapshot>") {
            Self::Summary
        } else {
            let typed = message.display_content.as_ref().map(text);
            Self::Prompt(typed.filter(|typed| !typed.is_empty()).unwrap_or_else(|| said.into()))
        }
    }
}

/// Hooks put their context ahead of a prompt, behind it, or in a message of its own.
fn without_hook_context(text: &str) -> &str {
    const OPEN: &str = "<hook_context>";
    const CLOSE: &str = "</hook_context>";
    let text = text.trim();
    let ahead = text.strip_prefix(OPEN).and_then(|rest| rest.split_once(CLOSE));
    let text = ahead.map_or(text, |(_, rest)| rest);
    let behind = text.strip_suffix(CLOSE).and_then(|rest| rest.rsplit_once(OPEN));
    behind.map_or(text, |(rest, _)| rest).trim()
}

pub fn parts(content: &Content) -> &[Part] {
    match content {
        TextOr::Text(_) => &[],
        TextOr::Structured(parts) => parts,
    }
}

/// All the text of `content`, without thinking.
pub fn text(content: &Content) -> String {
    match content {
        TextOr::Text(text) => text.to_string(),
        TextOr::Structured(parts) => {
            let said = parts.iter().filter(|part| part.thought != Some(true));
            said.filter_map(|part| part.text.as_deref()).collect()
        }
    }
}
