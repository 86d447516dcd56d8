//! Who wrote the text of a `user` message, and how it reads without Claude Code's markup.
//!
//! Commands, their output, notices and the remarks of hooks all go to the model in the user's name.
//! Mostly only the way in which the text starts tells them from a prompt.

/// The start of the note that Claude Code gives the model after an interrupt.
pub const INTERRUPTED: &str = "[Request interrupted by user";

/// The starts of the texts which say that a hook kept a prompt from the model.
const BLOCKED: [&str; 2] =
    ["Operation stopped by hook", "UserPromptSubmit operation blocked by hook"];

/// The starts of the answers to a slash command that does not exist.
const UNKNOWN_COMMAND: [&str; 2] = ["Unknown skill: ", "Unknown slash command: "];

/// The elements that an editor, or Claude Code, puts ahead of what the user typed.
const CONTEXT: [&str; 5] = [
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "system-reminder",
    "local-command-caveat",
];

/// The elements that hold what a command printed.
const OUTPUT: [&str; 4] =
    ["local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr"];

/// The kind of a `user` message's text. Each string is without markup, ready for a person to read.
#[derive(Debug, Clone, PartialEq)]
pub enum UserText {
    /// What the user typed for the model, including a slash command that stands for a prompt.
    Prompt(String),
    /// News of a background task, which the model answers as it does a prompt.
    Notice { summary: String, details: String },
    /// A built-in slash command, a `!` command or a `#` memory. Few of them call the model.
    Command(String),
    /// What such a command printed.
    Output(String),
    /// The user has interrupted.
    Interrupt,
    /// A `Stop` hook sends the model back to work.
    HookFeedback,
    /// A hook kept the prompt from the model.
    Blocked,
    /// Only context, with nothing that the user typed.
    Context,
}

impl UserText {
    pub fn of(whole: &str) -> Self {
        let text = without_context(whole);
        let inner = |name| element(text, name).unwrap_or_default();
        match opening_tag(text) {
            // Built-in commands put their name first, and those that stand for a prompt second.
            Some("command-name") => Self::Command(slash_command(text)),
            Some("command-message") => Self::Prompt(slash_command(text)),
            Some("bash-input") => Self::Command(format!("! {}", inner("bash-input"))),
            Some("user-memory-input") => Self::Command(format!("# {}", inner("user-memory-input"))),
            Some("task-notification" | "bash-notification" | "agent-notification") => {
                let summary = element(text, "summary").unwrap_or("a background task has news");
                Self::Notice {
                    summary: summary.into(),
                    details: joined(text, &["event", "result"]),
                }
            }
            Some(tag) if OUTPUT.contains(&tag) => {
                Self::Output(without_styles(&joined(text, &OUTPUT)))
            }
            _ if text.is_empty() && !whole.is_empty() => Self::Context,
            _ if text.starts_with(INTERRUPTED) => Self::Interrupt,
            _ if text.starts_with("Stop hook feedback") => Self::HookFeedback,
            _ if says_blocked(text) => Self::Blocked,
            _ if is_unknown_command(text) => Self::Output(text.into()),
            _ => Self::Prompt(text.into()),
        }
    }

    /// The text to show, if the model is to answer it.
    pub fn into_prompt(self) -> Option<String> {
        match self {
            Self::Prompt(text) => Some(text),
            Self::Notice { summary, details } if details.is_empty() => Some(summary),
            Self::Notice { summary, details } => Some(format!("{summary}\n\n{details}")),
            _ => None,
        }
    }
}

pub fn says_blocked(text: &str) -> bool {
    BLOCKED.iter().any(|start| text.starts_with(start))
}

/// Whether `text` answers an unknown command. If more than a name follows, the user has pasted that
/// answer into a prompt.
fn is_unknown_command(text: &str) -> bool {
    let name = UNKNOWN_COMMAND.iter().find_map(|start| text.strip_prefix(start));
    name.is_some_and(|name| !name.trim_end().contains(char::is_whitespace))
}

fn opening_tag(text: &str) -> Option<&str> {
    Some(text.strip_prefix('<')?.split_once('>')?.0)
}

/// What the first element called `name` holds. One that is not closed runs to the end.
fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>")).map_or(rest, |(inner, _)| inner).trim())
}

fn joined(text: &str, names: &[&str]) -> String {
    let parts = names.iter().filter_map(|name| element(text, name));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn without_context(mut text: &str) -> &str {
    while let Some(tag) = opening_tag(text).filter(|tag| CONTEXT.contains(tag))
        && let Some((_, rest)) = text.split_once(&format!("</{tag}>"))
    {
        text = rest.trim_start();
    }
    text
}

/// Commands print for a terminal, with escapes for bold and colour.
fn without_styles(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.trim_start_matches(|it: char| it.is_ascii_digit() || it == ';').strip_prefix('m')
        {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\x1b[", part]),
        }
    }
    plain
}

/// The command as the user typed it.
fn slash_command(text: &str) -> String {
    let name = element(text, "command-name").or_else(|| element(text, "command-message"));
    let name = name.unwrap_or_default().trim_start_matches('/');
    match element(text, "command-args") {
        None | Some("") => format!("/{name}"),
        Some(arguments) => format!("/{name} {arguments}"),
    }
}
