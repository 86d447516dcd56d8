//! What the text of a tool's result says.
//!
//! Codex saves a result as the model reads it, with no flag for an error. A command that ran has a
//! header or a JSON envelope around its output. A call that could not run has only a sentence.

use std::borrow::Cow;

use guestwire_protocol::Json;

/// The starts of Codex's messages to the model that a call was refused, was aborted or could not
/// run.
const FAILURES: &[&str] = &[
    "aborted by user",
    "apply_patch verification failed",
    "approval policy is ",
    "approval request failed",
    "collab spawn failed",
    "err: ",
    "exec command rejected",
    "execution error: ",
    "failed in sandbox",
    "failed to parse function arguments",
    "patch rejected",
    "Rejected(",
    "resources/list failed",
    "resources/read failed",
    "tool call error: ",
    "unable to locate image",
    "unsupported call: ",
    "unsupported custom tool call: ",
    "user cancelled MCP tool call",
    "user rejected MCP tool call",
];

/// The lines of a header that do not say how the call went.
const HEADER_DETAILS: &[&str] =
    &["Chunk ID: ", "Wall time", "Original token count: ", "Total output lines: "];

/// A tool's result, taken apart.
#[derive(Debug)]
pub struct Output<'a> {
    /// The tool's own output. If it has none, the header's line on a failure or a running command.
    pub text: Cow<'a, str>,
    pub state: State<'a>,
}

/// The state of a call when the model was given its result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum State<'a> {
    /// The call is over, and nothing says that it failed.
    Done,
    /// Its command has exited.
    Exited { has_failed: bool },
    /// It failed without an exit code.
    Failed,
    /// Its command goes on, and `write_stdin` can ask for more under this session id.
    Running(&'a str),
}

impl State<'_> {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Exited { has_failed: true })
    }

    fn of_exit_code(code: &str) -> Option<Self> {
        Some(Self::Exited { has_failed: code.parse::<i64>().ok()? != 0 })
    }
}

impl<'a> Output<'a> {
    /// Reads what the tool named `tool` gave.
    pub fn read(tool: &str, result: &'a str) -> Self {
        Self::in_envelope(result).or_else(|| Self::after_header(result)).unwrap_or_else(|| {
            let state = if tells_of_failure(tool, result) { State::Failed } else { State::Done };
            Self { text: result.into(), state }
        })
    }

    /// Reads `{"output":"…","metadata":{"exit_code":0}}`, the form of `shell` and of older patches.
    fn in_envelope(result: &str) -> Option<Self> {
        if !result.starts_with(r#"{"output":"#) {
            return None;
        }
        let envelope = Json::from_json(result).ok()?;
        let state = State::of_exit_code(envelope.get("metadata")?.get("exit_code")?.as_str())?;
        Some(Self { text: String::from(envelope.get("output")?.to_text()?).into(), state })
    }

    /// Reads a header, which ends with the line `Output:`.
    fn after_header(result: &'a str) -> Option<Self> {
        // Some versions first repeat the command, which can have any number of lines.
        let mut rest = match result.strip_prefix("Command: ") {
            Some(command) => &command[command.find("\nChunk ID: ")? + 1..],
            None => result,
        };
        let (mut state, mut status_line) = (State::Done, "");
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            if line == "Output:" {
                rest = after;
                break;
            } else if let Some(told) = state_in(line) {
                (state, status_line) = (told, line);
            } else if !HEADER_DETAILS.iter().any(|detail| line.starts_with(detail)) {
                if status_line.is_empty() {
                    return None;
                }
                break;
            }
            rest = after;
        }
        let is_notable = state.is_failure() || matches!(state, State::Running(_));
        let text = if rest.is_empty() && is_notable { status_line } else { rest };
        Some(Self { text: text.into(), state })
    }
}

/// What one line of a header says of its call.
fn state_in(line: &str) -> Option<State<'_>> {
    let code = line.strip_prefix("Exit code: ").or(line.strip_prefix("Process exited with code "));
    match line {
        "Script completed" => Some(State::Done),
        "Script failed" | "aborted by user" => Some(State::Failed),
        _ if line.starts_with("Script running with cell ID ") => Some(State::Done),
        _ => code
            .and_then(State::of_exit_code)
            .or_else(|| line.strip_prefix("Process running with session ID ").map(State::Running)),
    }
}

/// Whether a result that has no header is Codex's message that the call failed.
fn tells_of_failure(tool: &str, result: &str) -> bool {
    let is_prose = !result.is_empty() && !result.starts_with('{');
    match tool {
        // These tools answer in JSON whenever they succeed.
        "spawn_agent" | "send_input" | "resume_agent" => is_prose,
        // On stdout, a call that finds its sub-agent in error has failed too.
        "wait_agent" | "close_agent" => is_prose || result.contains(r#"{"errored":"#),
        _ => {
            result.strip_prefix(tool).is_some_and(|rest| rest.starts_with(" failed"))
                || FAILURES.iter().any(|start| result.starts_with(start))
        }
    }
}
