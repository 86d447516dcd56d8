//! stdout and stderr. Guest text never reaches a terminal with its control characters live.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use guestwire_host::Redactor;

pub use guestwire_host::transcript::wording::inert;

/// Buffered stdout. Commands flush it when their input pauses, and before they return.
pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    is_terminal: bool,
}

impl Output {
    pub fn new() -> Self {
        Self {
            stdout: BufWriter::with_capacity(64 * 1024, io::stdout().lock()),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// Writes one line of JSON.
    pub fn json_line(&mut self, json: &str) -> io::Result<()> {
        let json: Cow<str> =
            if self.is_terminal { escape_controls(json).into() } else { json.into() };
        self.stdout.write_all(json.as_bytes())?;
        self.stdout.write_all(b"\n")
    }

    /// Writes lines that are JSON, or SSE frames around it.
    pub fn json_lines(&mut self, lines: &str) -> io::Result<()> {
        lines.lines().try_for_each(|line| self.json_line(line))
    }

    /// Writes whole lines of a guest's stream, which a terminal gets as inert text.
    pub fn wire(&mut self, lines: &[u8]) -> io::Result<()> {
        if self.is_terminal {
            write_inert(lines, &mut self.stdout)
        } else {
            self.stdout.write_all(lines)
        }
    }

    pub fn has_unflushed(&self) -> bool {
        !self.stdout.buffer().is_empty()
    }

    /// Flushes, and gives the exit code: 0 if `fine`, else 1.
    pub fn finish(mut self, fine: bool) -> anyhow::Result<ExitCode> {
        self.flush()?;
        Ok(if fine { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// What masks the notes on stderr, which can quote a log. Without it, they are masked as by default.
static NOTE_REDACTOR: OnceLock<Redactor> = OnceLock::new();

pub fn mask_notes_with(redactor: Redactor) {
    _ = NOTE_REDACTOR.set(redactor);
}

/// Tells the user something on stderr. Unlike `eprintln!`, it survives a closed pipe.
pub fn note(message: impl Display) {
    let message = NOTE_REDACTOR.get().unwrap_or(&Redactor::new()).text(&message.to_string());
    _ = writeln!(io::stderr(), "guestwire: {}", inert(&message));
}

/// Writes whole lines for a terminal.
pub fn write_inert(lines: &[u8], mut terminal: impl Write) -> io::Result<()> {
    String::from_utf8_lossy(lines)
        .lines()
        .try_for_each(|line| writeln!(terminal, "{}", inert(line)))
}

/// JSON lets DEL and the C1 controls stand raw in strings, and terminals obey the latter.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
