//! The `.exit` file of a recording: what the host knew, and the guest's output does not say.

use std::fmt;

use guestwire_protocol::FormatOption;

use super::budget::Budget;
use super::outcome::{Exit, Stop};
use super::usage::Usage;

const STOPS: [(Stop, &str); 4] = [
    (Stop::Cancel, "cancel"),
    (Stop::Timeout, "timeout"),
    (Stop::IdleTimeout, "idle-timeout"),
    (Stop::OverBudget, "budget"),
];

/// How a recorded guest ended: the `.exit` file of a recording, for [`Follower::with_exit_file`](crate::Follower::with_exit_file).
///
/// The first line is the exit code, `signal N` or `unknown`. Each further line is one fact, such as
/// where the host stopped the guest, so that the recording is judged as the guest was.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ExitFile {
    /// How the process ended, if that is known.
    pub exit: Option<Exit>,
    /// Whether the host stopped the guest, in which case its exit does not count as a crash.
    pub was_stopped: bool,
    /// Why and where the host stopped the guest. A stop for the budget is left out, since a replay
    /// finds that from `budget`.
    pub(crate) stop: Option<StopPoint>,
    /// The budget, if the guest exceeded it.
    pub(crate) budget: Budget,
    /// What a resumed session had already spent, according to the host.
    pub(crate) earlier_usage: Option<Usage>,
    /// Why the recording may lack the end of the guest's output.
    pub(crate) gap: Option<Gap>,
    /// The format option that the host had set, if it is one that recordings keep.
    pub(crate) option: Option<&'static FormatOption>,
}

/// A stop, and its place in the guest's output.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StopPoint {
    /// Why the guest was stopped.
    pub stop: Stop,
    /// The offset in stdout of the end of the last item that was read before the stop.
    pub stdout_bytes: u64,
    /// The same offset in stderr, if stderr holds records.
    pub stderr_bytes: u64,
    /// Whether the host had read all that the guest had written, as far as can be known.
    pub was_all: bool,
    /// Whether the guest could still have been given a prompt.
    pub was_stdin_open: bool,
}

/// Why a recording may stop before the guest's output did.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gap {
    /// A pipe that holds records could not be read to its end.
    ReadError,
    /// The guest still runs, its host died, or the recording could not be written.
    Unfinished,
}

impl ExitFile {
    /// Parses a `.exit` file, or returns `None` if `text` is not one. Empty text gives the default,
    /// and unknown lines are ignored.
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
        let mut file = Self { exit, ..Self::default() };
        for line in lines {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("stopped", _) => file.was_stopped = true,
                ("stop", point) => file.stop = Some(StopPoint::parse(point)?),
                ("max-cost", most) => file.budget.cost = Some(most.parse().ok()?),
                ("max-tokens", most) => file.budget.tokens = Some(most.parse().ok()?),
                ("max-tool-calls", most) => file.budget.tool_calls = Some(most.parse().ok()?),
                ("spent", usage) => file.budget.spent = parse_usage(usage)?,
                ("earlier-usage", usage) => file.earlier_usage = Some(parse_usage(usage)?),
                ("read-error", _) => file.gap = Some(Gap::ReadError),
                ("unfinished", _) => file.gap = Some(Gap::Unfinished),
                _ => file.option = FormatOption::from_recorded(line).or(file.option),
            }
        }
        Some(file)
    }
}

impl fmt::Display for ExitFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exit {
            Some(Exit::Code(code)) => writeln!(f, "{code}")?,
            Some(Exit::Signal(signal)) => writeln!(f, "signal {signal}")?,
            None => writeln!(f, "unknown")?,
        }
        if let Some(line) = self.option.and_then(FormatOption::recorded_as) {
            writeln!(f, "{line}")?;
        }
        if self.was_stopped {
            writeln!(f, "stopped")?;
        }
        if let Some(point) = self.stop {
            writeln!(f, "stop {point}")?;
        }
        if let Some(most) = self.budget.cost {
            writeln!(f, "max-cost {most:?}")?;
        }
        if let Some(most) = self.budget.tokens {
            writeln!(f, "max-tokens {most}")?;
        }
        if let Some(most) = self.budget.tool_calls {
            writeln!(f, "max-tool-calls {most}")?;
        }
        if self.budget.spent != Usage::default() {
            write_usage("spent", self.budget.spent, f)?;
        }
        if let Some(usage) = self.earlier_usage {
            write_usage("earlier-usage", usage, f)?;
        }
        match self.gap {
            Some(Gap::ReadError) => writeln!(f, "read-error"),
            Some(Gap::Unfinished) => writeln!(f, "unfinished"),
            None => Ok(()),
        }
    }
}

fn write_usage(name: &str, usage: Usage, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let [input, output, cache_read, cache_write] = usage.counts().map(Option::unwrap_or_default);
    let cost = usage.cost.unwrap_or_default();
    writeln!(f, "{name} {input} {output} {cache_read} {cache_write} {cost:?}")
}

fn parse_usage(text: &str) -> Option<Usage> {
    let mut words = text.split_whitespace();
    let mut count = || words.next()?.parse().ok().map(Some);
    let (input, output, cache_read, cache_write) = (count()?, count()?, count()?, count()?);
    Some(Usage { input, output, cache_read, cache_write, cost: Some(words.next()?.parse().ok()?) })
}

impl Stop {
    /// The stop's name in a recording.
    pub(super) fn name(self) -> &'static str {
        STOPS.iter().find(|(stop, _)| *stop == self).map_or("cancel", |row| row.1)
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        STOPS.iter().find(|(_, known)| *known == name).map(|row| row.0)
    }
}

impl StopPoint {
    fn parse(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().collect();
        let [name, stdout_bytes, stderr_bytes, marks @ ..] = &words[..] else { return None };
        Some(Self {
            stop: Stop::named(name)?,
            stdout_bytes: stdout_bytes.parse().ok()?,
            stderr_bytes: stderr_bytes.parse().ok()?,
            was_all: !marks.contains(&"behind"),
            was_stdin_open: marks.contains(&"stdin-open"),
        })
    }
}

impl fmt::Display for StopPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.stop.name();
        let behind = if self.was_all { "" } else { " behind" };
        let stdin = if self.was_stdin_open { " stdin-open" } else { "" };
        write!(f, "{name} {} {}{behind}{stdin}", self.stdout_bytes, self.stderr_bytes)
    }
}
