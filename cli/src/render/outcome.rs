//! One run's entry in a summary.

use std::io::{self, Write};

use anstyle::Style;
use guestwire_host::stats::{Group, Prices};
use guestwire_host::{Cause, Note, Outcome, RunResult};
use guestwire_protocol::WireForm;

use super::stats::bound_notes;
use super::verdict::Cost;
use super::{DIM, PLAIN, Palette, RED, YELLOW, counted, first_lines, shorten, verdict};

const OUTPUT_LINES: usize = 8;
const NOTES: usize = 5;

/// One run among those of many logs. Its first error or warning follows in brackets.
pub fn write_run_line(
    out: &mut impl Write,
    palette: Palette,
    file: &str,
    outcome: &Outcome,
) -> io::Result<()> {
    let (symbol, style) = verdict::mark(outcome.status);
    let line = outcome.line.map(|line| format!(":{line}")).unwrap_or_default();
    let source = outcome.source.as_ref().map(|source| format!(" [{}]", shorten(source, 60)));
    let mut text = format!("{file}{line}{}", source.unwrap_or_default());
    let first_line = |message| first_lines(message, 1).into_iter().next().unwrap_or_default();
    if !outcome.is_success() {
        text += &format!(": {}", first_line(&outcome.reason));
    }
    // The stream says little about a crash, so the last line of stderr is added.
    if outcome.cause == Some(Cause::Crash) {
        let stderr = outcome.stderr.to_string();
        let last_words = stderr.lines().rfind(|line| !line.trim().is_empty());
        text.extend(last_words.map(|line| format!(": {}", shorten(line.trim(), 160))));
    }
    let mut doubts = verdict::doubts(outcome);
    let doubt = doubts.next().map(|(_, message)| match doubts.count() {
        0 => format!(" ({})", first_line(message)),
        more => format!(" ({}, and {more} more)", first_line(message)),
    });
    writeln!(
        out,
        "{} {}{}",
        palette.paint(style.bold(), &format!("{symbol} {:10}", outcome.status)),
        palette.paint(PLAIN, &text),
        palette.paint(YELLOW, &doubt.unwrap_or_default())
    )
}

/// What the runs of many logs add up to. `entries` counts each copy of a run.
pub fn write_totals(
    out: &mut impl Write,
    palette: Palette,
    total: &Group,
    prices: &Prices,
    entries: u64,
) -> io::Result<()> {
    writeln!(out, "{} of {} succeeded", total.runs - total.failed, counted(total.runs, "run"))?;
    let copies = Some(entries.saturating_sub(total.runs)).filter(|copies| *copies > 0);
    let copies = copies.map(|copies| format!("{} left out, as copies", counted(copies, "run")));
    write_field(out, palette, "copies", PLAIN, copies)?;
    let cost = Cost {
        reported: total.usage.cost,
        estimated: total.estimated_cost,
        prices: Some(prices.edition()),
        has_unpriced: !total.unpriced_models.is_empty(),
        bound: total.bound_on_tokens(),
    };
    for (label, text) in verdict::figures(total.tool_calls, total.tool_errors, &total.usage, cost) {
        write_field(out, palette, label, PLAIN, [text])?;
    }
    write_field(out, palette, "bounds", YELLOW, bound_notes(total))
}

/// The verdict, and all else that an operator wants to know of the run.
pub fn write_outcome(
    out: &mut impl Write,
    palette: Palette,
    number: u64,
    outcome: &Outcome,
) -> io::Result<()> {
    let (symbol, style) = verdict::mark(outcome.status);
    let heading = format!("{symbol} run {number} {}", verdict::status_and_line(outcome));
    let mut reason = first_lines(&outcome.reason, 6).into_iter();
    let first = reason.next().unwrap_or_default();
    writeln!(out, "{}: {}", palette.paint(style.bold(), &heading), palette.paint(PLAIN, &first))?;
    reason.try_for_each(|line| writeln!(out, "  {}", palette.paint(PLAIN, &line)))?;
    let Outcome { tool_calls, tool_errors, usage, .. } = outcome;
    for (label, text) in verdict::figures(*tool_calls, *tool_errors, usage, Cost::of(outcome)) {
        write_field(out, palette, label, PLAIN, [text])?;
    }

    let names: Vec<_> =
        outcome.name.iter().chain(&outcome.id).map(|name| shorten(name, 80)).collect();
    write_field(out, palette, "run", PLAIN, (!names.is_empty()).then(|| names.join(", ")))?;
    write_field(
        out,
        palette,
        "answer",
        PLAIN,
        first_lines(outcome.text.as_deref().unwrap_or_default(), 4),
    )?;
    let result = match &outcome.result {
        Some(RunResult::Value(value)) if outcome.text.is_none() => Some(value.to_string()),
        Some(RunResult::Task { result: Some(result), .. }) if result.can_exec => {
            Some(result.to_json().to_string())
        }
        _ => None,
    };
    write_field(out, palette, "result", PLAIN, result.map(|json| shorten(&json, 160)))?;
    write_field(
        out,
        palette,
        "error",
        RED,
        notes(outcome.errors.iter().filter(|note| note.message != outcome.reason)),
    )?;
    write_field(out, palette, "warning", YELLOW, notes(outcome.warnings.iter()))?;
    if !outcome.is_success() {
        let (label, text) = verdict::plain_output(outcome);
        let lines: Vec<_> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| shorten(line, 160))
            .collect();
        write_field(
            out,
            palette,
            label,
            PLAIN,
            lines[lines.len().saturating_sub(OUTPUT_LINES)..].iter().cloned(),
        )?;
    }
    Ok(())
}

fn notes<'a>(mut notes: impl Iterator<Item = &'a Note>) -> Vec<String> {
    let spell = |note: &Note| {
        let place = note.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        place + &shorten(note.message.lines().next().unwrap_or_default(), 160)
    };
    let mut lines: Vec<_> = notes.by_ref().take(NOTES).map(spell).collect();
    lines.extend(notes.next().map(|_| "… and more".to_owned()));
    lines
}

fn write_field(
    out: &mut impl Write,
    palette: Palette,
    label: &str,
    style: Style,
    lines: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    for (index, line) in lines.into_iter().enumerate() {
        let label = format!("{:8}", if index == 0 { label } else { "" });
        writeln!(out, "  {}{}", palette.paint(DIM, &label), palette.paint(style, &line))?;
    }
    Ok(())
}
