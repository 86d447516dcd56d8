//! A run's activities as they happen.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};

use anstyle::Style;
use guestwire_host::{Activity, ActivityKind, Level, RunId, StepId, StepKind, StepStatus};

use super::outcome::{write_note_counts, write_verdict};
use super::{BLUE, BOLD, CYAN, DIM, GREEN, PLAIN, Palette, RED, YELLOW, first_lines, shorten};

/// How many open tool calls have their names remembered, for the formats whose ends do not repeat it.
const OPEN_CALLS: usize = 64;
const MAX_INDENT: usize = 8;

pub struct Transcript {
    palette: Palette,
    /// The open steps that have a heading.
    headings: Vec<(StepId, usize)>,
    /// The run, id and name of the latest calls.
    calls: VecDeque<(Option<RunId>, String, String)>,
    /// What each open run is called, and the one that was shown last.
    runs: BTreeMap<RunId, String>,
    shown_run: Option<RunId>,
    /// The pod, container or unit that is being heard.
    source: Option<String>,
    /// What the last line holds, if it is still open for more.
    open_line: Option<Flow>,
    indent: usize,
}

/// A kind of text that arrives in pieces.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Text(u64),
    Reasoning(u64),
    Output,
}

impl Transcript {
    pub fn new() -> Self {
        Self {
            palette: Palette::for_stdout(),
            headings: Vec::new(),
            calls: VecDeque::new(),
            runs: BTreeMap::new(),
            shown_run: None,
            source: None,
            open_line: None,
            indent: 0,
        }
    }

    pub fn set_source(&mut self, name: Option<&str>) {
        self.source = name.map(Into::into);
    }

    pub fn show(&mut self, activity: &Activity, out: &mut impl Write) -> io::Result<()> {
        self.turn_to(activity, out)?;
        if let Some(step) = activity.step {
            self.indent = self
                .headings
                .iter()
                .find(|(id, _)| *id == step)
                .map_or(self.indent, |(_, indent)| *indent);
        } else {
            self.indent = 0;
        }
        match &activity.kind {
            ActivityKind::RunStart { id, name, model, .. } => {
                let names: Vec<_> = [&self.source, name, model, id]
                    .into_iter()
                    .flatten()
                    .map(|it| shorten(it, 80))
                    .collect();
                self.runs.extend(activity.run.map(|run| (run, names.join(", "))));
                self.entry(out, BOLD, "● run", [names.join(", ")])
            }
            ActivityKind::RunEnd(outcome) => {
                self.close_line(out)?;
                activity.run.and_then(|run| self.runs.remove(&run));
                write_verdict(out, self.palette, "", outcome)?;
                write_note_counts(out, self.palette, outcome)
            }
            ActivityKind::StepStart { id, kind, name, .. } => {
                let label = heading(*kind);
                self.headings
                    .push((*id, (self.indent + usize::from(label.is_some())).min(MAX_INDENT)));
                label.map_or(Ok(()), |label| {
                    self.entry(out, BLUE, &format!("▸ {label}"), first_lines(name, 1))
                })
            }
            ActivityKind::StepEnd { id, kind, name, status, .. } => {
                self.headings.retain(|(open, _)| open != id);
                match (kind, status) {
                    (StepKind::Agent, StepStatus::Succeeded) => {
                        self.entry(out, GREEN, "✓ agent", first_lines(name, 1))
                    }
                    (StepKind::Agent, StepStatus::Failed(_)) => {
                        self.entry(out, RED, "✗ agent", first_lines(name, 1))
                    }
                    (StepKind::Agent, _) => self.entry(
                        out,
                        YELLOW,
                        "! agent",
                        [format!("{} did not finish", shorten(name, 80))],
                    ),
                    _ => Ok(()),
                }
            }
            ActivityKind::Prompt { text, .. } => self.entry(out, BOLD, ">", first_lines(text, 12)),
            ActivityKind::Text { message, text, .. } => self.flow(out, Flow::Text(*message), text),
            ActivityKind::Reasoning { message, text, .. } => {
                self.flow(out, Flow::Reasoning(*message), text)
            }
            ActivityKind::Output { text, .. } => self.flow(out, Flow::Output, text),
            ActivityKind::ToolStart { id, name, args, .. } => {
                let name = shorten(name, 60);
                self.calls.truncate(OPEN_CALLS);
                self.calls.push_front((activity.run, shorten(id, 200), name.clone()));
                self.entry(
                    out,
                    CYAN,
                    &format!("→ {name}"),
                    args.iter().map(|args| shorten(&args.to_string(), 120)),
                )
            }
            ActivityKind::ToolEnd { id, name, output, is_error, .. } => {
                let id = shorten(id, 200);
                let started_as = self
                    .calls
                    .iter()
                    .find(|call| (call.0, &call.1) == (activity.run, &id))
                    .map(|call| &call.2);
                let name = shorten(name.as_ref().or(started_as).map_or("tool", |name| name), 60);
                let (style, symbol) = if *is_error { (RED, '✗') } else { (GREEN, '←') };
                self.entry(
                    out,
                    style,
                    &format!("{symbol} {name}"),
                    first_lines(output.as_deref().unwrap_or_default(), 3),
                )
            }
            ActivityKind::Log { level, message, payload, .. } => {
                let (style, label) = match level {
                    Level::Error => (RED, "log error"),
                    Level::Warning => (YELLOW, "log warning"),
                    _ => (DIM, "log"),
                };
                let text = payload
                    .as_ref()
                    .map_or(message.clone(), |payload| format!("{message} {payload}"));
                self.entry(out, style, label, first_lines(&text, 20))
            }
            ActivityKind::Retry { attempt, max_attempts, delay, .. } => {
                let parts = [
                    attempt.map(|it| it.to_string()),
                    max_attempts.map(|it| format!("of {it}")),
                    delay.map(|it| format!("in {it:?}")),
                ];
                self.entry(
                    out,
                    YELLOW,
                    "↻ retry",
                    [parts.into_iter().flatten().collect::<Vec<_>>().join(" ")],
                )
            }
            ActivityKind::InputRequest { prompt, options, .. } => {
                let options = if options.is_empty() {
                    String::new()
                } else {
                    format!(" [{}]", options.join(", "))
                };
                self.entry(out, CYAN, "?", first_lines(&format!("{prompt}{options}"), 6))
            }
            ActivityKind::InputAnswer { answer, .. } => {
                let answer = answer.as_ref().map_or("none".into(), |answer| answer.to_string());
                self.entry(out, CYAN, "answer", [shorten(&answer, 120)])
            }
            ActivityKind::UnknownRecord { marker, value, .. } => {
                let record = format!("{}{value}", marker.as_deref().unwrap_or_default());
                self.entry(out, DIM, "record", [shorten(&record, 160)])
            }
            ActivityKind::Warning { message, .. } => {
                self.entry(out, YELLOW, "warning", first_lines(message, 6))
            }
            ActivityKind::Error { message, .. } => {
                self.entry(out, RED, "error", first_lines(message, 6))
            }
            _ => Ok(()),
        }
    }

    /// Where runs overlap, says which one goes on.
    fn turn_to(&mut self, activity: &Activity, out: &mut impl Write) -> io::Result<()> {
        let Some(run) = activity.run.filter(|run| Some(*run) != self.shown_run) else {
            return Ok(());
        };
        self.shown_run = Some(run);
        self.indent = 0;
        match self.runs.get(&run).cloned() {
            Some(name) => self.entry(out, BOLD, "● back in run", [name]),
            None => Ok(()),
        }
    }

    /// A label, and lines that hang beside it.
    fn entry(
        &mut self,
        out: &mut impl Write,
        style: Style,
        label: &str,
        lines: impl IntoIterator<Item = String>,
    ) -> io::Result<()> {
        self.close_line(out)?;
        let (margin, palette, mut lines) = (2 * self.indent, self.palette, lines.into_iter());
        write!(out, "{:margin$}{}", "", palette.paint(style, label))?;
        match lines.next().filter(|line| !line.is_empty()) {
            Some(first) => writeln!(out, " {}", palette.paint(PLAIN, &first))?,
            None => writeln!(out)?,
        }
        let hang = margin + label.chars().count() + 1;
        lines.try_for_each(|line| writeln!(out, "{:hang$}{}", "", palette.paint(PLAIN, &line)))
    }

    /// Goes on with the open line. Each line has a bar in its margin, so no text can pass for an entry.
    fn flow(&mut self, out: &mut impl Write, flow: Flow, text: &str) -> io::Result<()> {
        if self.open_line != Some(flow) {
            self.close_line(out)?;
        }
        let (bar, style) = match flow {
            Flow::Text(_) => ("┃", PLAIN),
            Flow::Reasoning(_) => ("┊", DIM.italic()),
            Flow::Output => ("│", DIM),
        };
        for piece in text.split_inclusive('\n') {
            if self.open_line.replace(flow).is_none() {
                write!(
                    out,
                    "{:margin$}{} ",
                    "",
                    self.palette.paint(DIM, bar),
                    margin = 2 * self.indent
                )?;
            }
            let line = piece.strip_suffix('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
            write!(out, "{}", self.palette.paint(style, line.unwrap_or(piece)))?;
            if line.is_some() {
                self.close_line(out)?;
            }
        }
        Ok(())
    }

    fn close_line(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.open_line.take().map_or(Ok(()), |_| writeln!(out))
    }
}

/// Turns and model calls get no heading: what happens in them says enough.
fn heading(kind: StepKind) -> Option<&'static str> {
    match kind {
        StepKind::Phase => Some("phase"),
        StepKind::Node => Some("step"),
        StepKind::Agent => Some("agent"),
        StepKind::Compaction => Some("context"),
        _ => None,
    }
}
