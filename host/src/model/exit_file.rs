//! The `.exit` file of a recording.

use std::fmt;

use super::outcome::Exit;

/// How a recorded guest ended. The first line is its exit code, `signal N` or `unknown`, and a
/// second line `stopped` says that the host stopped it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ExitFile {
    /// How the process ended, if that is known.
    pub exit: Option<Exit>,
    /// Whether the host stopped the guest, so that its exit is no crash.
    pub was_stopped: bool,
}

impl ExitFile {
    /// `None` if `text` is no such file. An empty one, which a broken recording leaves, tells nothing.
    pub fn parse(text: &str) -> Option<Self> {
        let lines = text.trim_start_matches('\u{FEFF}').lines();
        let mut lines = lines.map(str::trim).filter(|line| !line.is_empty());
        let exit = match lines.next() {
            None | Some("unknown") => None,
            Some(line) => Some(match line.strip_prefix("signal ") {
                Some(signal) => Exit::Signal(signal.parse().ok()?),
                None => Exit::Code(line.parse().ok()?),
            }),
        };
        Some(Self { exit, was_stopped: lines.next() == Some("stopped") })
    }
}

impl fmt::Display for ExitFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exit {
            Some(Exit::Code(code)) => writeln!(f, "{code}")?,
            Some(Exit::Signal(signal)) => writeln!(f, "signal {signal}")?,
            None => writeln!(f, "unknown")?,
        }
        if self.was_stopped { writeln!(f, "stopped") } else { Ok(()) }
    }
}
