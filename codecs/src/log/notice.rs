//! The lines that a wrapper's tool prints of its own, without a prefix.

use memchr::memmem;

use super::wrapper::Wrapper;
use crate::escapes;

const KUBECTL: &[&str] = &["Defaulted container ", "Found ", "Error from server", "error: "];
const TIMESTAMPS: &[&str] = &["Defaulted container ", "Error from server", "error from daemon "];
/// What `docker compose up` says as it builds, starts and stops. Its progress lines are indented.
const COMPOSE: &[&str] = &[
    " ",
    "[+] ",
    "#",
    "WARN[",
    "time=\"",
    "Attaching to ",
    "Creating ",
    "Recreating ",
    "Starting ",
    "Stopping ",
    "Gracefully ",
    "Aborting on ",
];
/// The journal's headings, the further lines of a message, and its hint on permissions.
const JOURNAL: &[&str] = &["-- ", " ", "Hint: "];
/// How a build's log starts, ahead of the steps that have a time.
const JENKINS: &[&str] = &["Started by ", "  Started by ", "Branch indexing", "[Pipeline] "];

/// Whether `line` is one of the tool's notices, or the command that printed the log.
pub(super) fn is_notice(wrapper: Wrapper, line: &[u8]) -> bool {
    let line = escapes::skip_all(line);
    let has = |words: &str| memmem::find(line, words.as_bytes()).is_some();
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start.as_bytes()));
    let is_from_shell = starts(&["Script started ", "Script done "])
        || (starts(&["$ ", "+ "]) && (has(" logs") || has(" journalctl")));
    match wrapper {
        Wrapper::Kubectl => is_from_shell || starts(KUBECTL),
        Wrapper::Timestamps => is_from_shell || starts(TIMESTAMPS),
        Wrapper::DockerCompose => is_from_shell || starts(COMPOSE) || has(" exited with code "),
        Wrapper::Journal => is_from_shell || starts(JOURNAL),
        Wrapper::Jenkins => starts(JENKINS),
        Wrapper::AwsLogs | Wrapper::Terminal => is_from_shell,
        Wrapper::Ts => is_from_shell && has("aws logs"),
        _ => false,
    }
}
