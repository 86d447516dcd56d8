//! A transcript on a terminal, as it happens.
//!
//! Every line of a guest's text has a mark in its gutter, so that the guest cannot fake an entry.

use std::io::{self, Write};

use anstyle::Style;
use clap::ColorChoice;
use guestwire_host::transcript::wording::indented;
use guestwire_host::transcript::{Action, Call, CallResult, Channel, Entry, EntryKind, Transcript};
use guestwire_host::{
    Activity, Level, Outcome, Redactor, RunId, RunResult, StepKind, StepStatus, Usage,
};
use jiff::Timestamp;

use super::lines::{Gutter, Lines};
use crate::render::verdict;
use crate::render::{
    BLUE, BOLD, CYAN, DIM, GREEN, PLAIN, Palette, RED, YELLOW, first_lines, last_lines, shorten,
    stdout_width,
};

const MAX_DEPTH: usize = 8;

/// How many lines are shown without `--full`.
const PROMPT_LINES: usize = 12;
const COMMAND_LINES: usize = 6;
const DIFF_LINES: usize = 20;
const RESULT_LINES: usize = 3;
const FAILURE_LINES: usize = 12;
const NOTE_LINES: usize = 8;

#[derive(Debug, Clone, Copy, Default, clap::Args)]
pub struct TerminalArgs {
    /// Show all of each prompt, call and result, and each record of an unknown type
    #[arg(long)]
    full: bool,

    /// Show only what went wrong
    #[arg(long)]
    errors: bool,

    /// Show each entry's line in the log, and its time in UTC
    #[arg(long)]
    times: bool,

    /// When to use colour. After the file, `--color` alone means always
    #[arg(long, value_name = "WHEN", default_value_t, num_args = 0..=1, default_missing_value = "always")]
    color: ColorChoice,
}

pub struct Terminal {
    args: TerminalArgs,
    transcript: Transcript,
    lines: Lines,
    /// What the open line holds.
    channel: Option<Channel>,
    /// The call that was shown last, if nothing has followed it.
    last_call: Option<(Option<RunId>, u64)>,
    /// With `--errors`, the heading of the current run, which is held back until that run has a
    /// problem.
    unshown_heading: Option<Entry>,
    /// The latest run whose verdict was shown, with the tokens that it had then.
    last_verdict: Option<(Option<RunId>, Usage)>,
    /// The margins of the current entry: of its first line, and of the rest.
    margins: [String; 2],
}

impl Terminal {
    /// The terminal masks what it shows, so give it activities that are not masked.
    pub fn new(args: TerminalArgs, redactor: Option<Redactor>) -> Self {
        Self {
            args,
            transcript: Transcript::new().with_unknown_records(args.full).with_redactor(redactor),
            lines: Lines::new(Palette::chosen(args.color), stdout_width()),
            channel: None,
            last_call: None,
            unshown_heading: None,
            last_verdict: None,
            margins: Default::default(),
        }
    }

    pub fn set_source(&mut self, name: Option<&str>) {
        self.transcript.set_source(name);
    }

    pub fn show(&mut self, activity: Activity, out: &mut impl Write) -> io::Result<()> {
        for entry in self.transcript.push(activity) {
            match entry.kind {
                _ if entry.kind.is_figure() => {}
                _ if !self.args.errors => self.write(&entry, out)?,
                EntryKind::RunStart(_) | EntryKind::BackInRun(_) => {
                    self.unshown_heading = Some(entry)
                }
                // A run whose problems were shown gets its verdict too, even if it succeeded.
                EntryKind::RunEnd(_) if self.unshown_heading.is_none() => {
                    self.write(&entry, out)?
                }
                _ if entry.kind.is_problem() => {
                    if let Some(heading) = self.unshown_heading.take() {
                        self.write(&heading, out)?;
                    }
                    self.write(&entry, out)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Shows what followed the last run, whose entry is `last`, and ends a line that the input left open.
    pub fn finish(&mut self, last: &Outcome, out: &mut impl Write) -> io::Result<()> {
        let shows_all = !self.args.errors;
        for entry in self.transcript.finish().filter(|_| shows_all) {
            self.write(&entry, out)?;
        }
        // A verdict is shown at once, but a compaction can spend tokens after it.
        if shows_all && self.last_verdict.is_some_and(|(_, usage)| usage != last.usage) {
            self.heading(out, BOLD, "● in all", "for the last run, with what followed it")?;
            self.write_figures(last, out)?;
        }
        self.lines.end(out)
    }

    fn write(&mut self, entry: &Entry, out: &mut impl Write) -> io::Result<()> {
        self.margins = self.margins_of(entry);
        let last_call = self.last_call.take();
        if let EntryKind::Text(channel, text) = &entry.kind {
            return self.write_piece(*channel, text, out);
        }
        match &entry.kind {
            EntryKind::RunStart(title) => self.heading(out, BOLD, "● run", title),
            EntryKind::BackInRun(title) => self.heading(out, BOLD, "● back in run", title),
            EntryKind::RunEnd(outcome) => {
                if self.last_verdict.is_none_or(|(run, _)| run < entry.run) {
                    self.last_verdict = Some((entry.run, outcome.usage));
                }
                self.write_verdict(outcome, out)
            }
            EntryKind::SectionStart(section) => {
                self.heading(out, BLUE, &format!("▸ {}", section.label()), &section.title())
            }
            EntryKind::BackInSection(section) => {
                self.heading(out, BLUE, &format!("▸ back in {}", section.label()), &section.title())
            }
            EntryKind::SectionEnd(section, status) => {
                let (label, name) = (section.label(), &section.title());
                match status {
                    StepStatus::Succeeded if section.kind != StepKind::Agent => Ok(()),
                    StepStatus::Succeeded => self.heading(out, GREEN, &format!("✓ {label}"), name),
                    StepStatus::Failed(reason) => {
                        let lines = self.start_of(&format!("{name}: {reason}"), 1);
                        self.labelled(out, RED, &format!("✗ {label}"), lines)
                    }
                    _ => self.heading(
                        out,
                        YELLOW,
                        &format!("! {label}"),
                        &format!("{name} did not finish"),
                    ),
                }
            }
            EntryKind::Prompt(text) => {
                self.start_of(text, PROMPT_LINES).iter().try_for_each(|line| {
                    self.begin(out, ["> "; 2], BOLD)?;
                    self.lines.push(out, PLAIN, line)
                })
            }
            EntryKind::Call(call, action) | EntryKind::CallEdited(call, action) => {
                self.last_call = Some((entry.run, call.number));
                self.write_call(call, action, out)
            }
            EntryKind::Result(result) => {
                self.write_result(result, last_call == Some((entry.run, result.call.number)), out)
            }
            EntryKind::Note { label, level, text, .. } => {
                let style = match level {
                    Level::Error => RED,
                    Level::Warning => YELLOW,
                    _ => CYAN,
                };
                self.labelled(out, style, label, self.start_of(text, NOTE_LINES))
            }
            _ => Ok(()),
        }?;
        self.lines.end(out)
    }

    fn margins_of(&self, entry: &Entry) -> [String; 2] {
        let indent = "  ".repeat(entry.depth.min(MAX_DEPTH));
        if !self.args.times {
            return [indent.clone(), indent];
        }
        let time = entry.time.and_then(|time| Timestamp::try_from(time).ok());
        let time = time.map(|time| time.strftime("%T%.3f").to_string()).unwrap_or_default();
        let place = format!("{:>5} {time:12} ", entry.line);
        [format!("{place}{indent}"), format!("{}{indent}", " ".repeat(place.len()))]
    }

    fn start_of(&self, text: &str, lines: usize) -> Vec<String> {
        if self.args.full {
            text.lines().map(Into::into).collect()
        } else {
            first_lines(text, lines)
        }
    }

    fn write_call(&mut self, call: &Call, action: &Action, out: &mut impl Write) -> io::Result<()> {
        let label = format!("→ #{} {}", call.number, shorten(&call.name, 60));
        match action {
            Action::Command(command) => self.labelled(
                out,
                CYAN,
                &label,
                self.start_of(&format!("$ {command}"), COMMAND_LINES),
            ),
            Action::Diff(diff) => {
                self.heading(out, CYAN, &label, &call.title)?;
                self.start_of(diff, DIFF_LINES).iter().try_for_each(|line| {
                    let style = match line.chars().next() {
                        Some('+') => GREEN,
                        Some('-') => RED,
                        _ => DIM,
                    };
                    self.detail(out, style, line)
                })
            }
            Action::Arguments(json) if self.args.full => {
                self.labelled(out, CYAN, &label, self.start_of(&indented(json), usize::MAX))
            }
            _ => self.heading(out, CYAN, &label, &call.title),
        }
    }

    fn write_result(
        &mut self,
        result: &CallResult,
        follows_call: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let CallResult { call, output, is_error, duration, .. } = result;
        let (style, mark) = if *is_error { (RED, '✗') } else { (GREEN, '←') };
        let mut label = format!("{mark} #{} {}", call.number, shorten(&call.name, 60));
        label.extend(
            duration
                .filter(|_| self.args.times)
                .map(|time| format!(" ({})", verdict::duration(time))),
        );
        // The cause of a failure is mostly at the end.
        let lines = match is_error {
            true if !self.args.full => last_lines(output, FAILURE_LINES),
            _ => self.start_of(output, RESULT_LINES),
        };
        if follows_call && lines.len() == 1 {
            return self.labelled(out, style, &label, lines);
        }
        self.heading(out, style, &label, if follows_call { "" } else { &call.title })?;
        lines.iter().try_for_each(|line| self.detail(out, PLAIN, line))
    }

    fn write_verdict(&mut self, outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
        let (mark, style) = verdict::mark(outcome.status);
        let label = format!("{mark} {}:", verdict::status_and_line(outcome));
        self.labelled(out, style.bold(), &label, self.start_of(&outcome.reason, NOTE_LINES))?;
        // A result that is a text has been shown as a reply.
        if let (Some(RunResult::Value(value)), None) = (&outcome.result, &outcome.text) {
            self.write_field("result", PLAIN, &self.start_of(value.as_str(), 1).concat(), out)?;
        }
        self.write_figures(outcome, out)?;
        // `--errors` left out the plain output, which may be the only sign of why the guest crashed.
        if self.args.errors && !outcome.is_success() {
            let lines = last_lines(&verdict::plain_output(outcome).1, FAILURE_LINES);
            lines.iter().try_for_each(|line| self.detail(out, PLAIN, line))?;
        }
        Ok(())
    }

    fn write_figures(&mut self, outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
        for (label, text) in verdict::figures(
            outcome.tool_calls,
            outcome.tool_errors,
            &outcome.usage,
            verdict::Cost::of(outcome),
        ) {
            self.write_field(label, PLAIN, &text, out)?;
        }
        // The notes have scrolled by, so a success says that it had some.
        match verdict::note_counts(outcome).filter(|_| outcome.is_success()) {
            Some(notes) => self.write_field("despite", YELLOW, &(notes + " above"), out),
            None => Ok(()),
        }
    }

    fn write_field(
        &mut self,
        label: &str,
        style: Style,
        text: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.begin(out, ["  ", "          "], PLAIN)?;
        self.lines.push(out, DIM, &format!("{label:8}"))?;
        self.lines.push(out, style, text)
    }

    fn write_piece(
        &mut self,
        channel: Channel,
        text: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.channel.replace(channel) != Some(channel) {
            self.lines.end(out)?;
        }
        let (bar, style) = match channel {
            Channel::Reply(_) => ("┃ ", PLAIN),
            Channel::Reasoning(_) => ("┊ ", DIM.italic()),
            _ => ("│ ", DIM),
        };
        for piece in text.split_inclusive('\n') {
            if !self.lines.is_open() {
                self.begin(out, [bar; 2], DIM)?;
            }
            let line = piece.strip_suffix('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
            self.lines.push(out, style, line.unwrap_or(piece))?;
            if line.is_some() {
                self.lines.end(out)?;
            }
        }
        Ok(())
    }

    /// Begins a line with the first of `marks`. It wraps onto lines with the second.
    fn begin(
        &mut self,
        out: &mut impl Write,
        marks: [&'static str; 2],
        style: Style,
    ) -> io::Result<()> {
        let [first, rest] = &mut self.margins;
        let first =
            Gutter { margin: std::mem::replace(first, rest.clone()), mark: marks[0], style };
        self.lines.begin(out, &first, Gutter { margin: rest.clone(), mark: marks[1], style })
    }

    fn heading(
        &mut self,
        out: &mut impl Write,
        style: Style,
        label: &str,
        text: &str,
    ) -> io::Result<()> {
        self.begin(out, ["", "  │ "], DIM)?;
        self.lines.push(out, style, label)?;
        if text.is_empty() { Ok(()) } else { self.lines.push(out, PLAIN, &format!(" {text}")) }
    }

    /// A label with the first of `lines` beside it, and the others below.
    fn labelled(
        &mut self,
        out: &mut impl Write,
        style: Style,
        label: &str,
        lines: Vec<String>,
    ) -> io::Result<()> {
        self.heading(out, style, label, lines.first().map_or("", String::as_str))?;
        lines.iter().skip(1).try_for_each(|line| self.detail(out, PLAIN, line))
    }

    fn detail(&mut self, out: &mut impl Write, style: Style, line: &str) -> io::Result<()> {
        self.begin(out, ["  │ "; 2], DIM)?;
        self.lines.push(out, style, line)
    }
}
