//! A transcript for a pull request comment or a CI job's summary.
//!
//! All of a guest's text stands in code, where no link, image, HTML or mention is live.

use std::fmt::{self, Write};

use textwrap::WordSplitter;

use crate::model::StepStatus;
use crate::transcript::Channel;

use super::content::{Block, Body, CallState, Content, DocumentRun, Language, Limits, ToolCall};
use super::figures;
use crate::transcript::wording::{self, counted, first_lines, inert, last_lines, shorten};

/// With the verdicts, this stays under the 65,536 characters of a comment on GitHub.
pub const LIMITS: Limits = Limits { prose: 2000, output: 1200, total: 24_000, block: 60, runs: 6 };

const DOUBTS: usize = 5;
/// Code does not wrap by itself.
const PROSE_WIDTH: usize = 100;

pub fn write(content: &Content, out: &mut impl Write) -> fmt::Result {
    let totals = content.totals();
    if let Some(totals) = &totals {
        writeln!(out, "**{totals}**\n")?;
    }
    for (id, run) in &content.runs {
        let name = if totals.is_some() { format!("Run {}", id.get()) } else { "Run".into() };
        write_verdict(&name, run, out)?;
        write_transcript(run, out)?;
    }
    Ok(())
}

fn write_verdict(name: &str, run: &DocumentRun, out: &mut impl Write) -> fmt::Result {
    let outcome = &run.outcome;
    writeln!(out, "### {} {name} {}\n", wording::mark(outcome.status), outcome.status)?;
    if !outcome.is_success() {
        prose(&first_lines(&outcome.reason, 4).join("\n"), out)?;
    }
    let (labels, facts): (Vec<_>, Vec<_>) = figures::facts(outcome).into_iter().unzip();
    if !facts.is_empty() {
        let rule = "---|".repeat(facts.len());
        writeln!(out, "| {} |\n|{rule}\n| {} |\n", labels.join(" | "), facts.join(" | "))?;
    }
    let mut doubts = wording::doubts(outcome).peekable();
    let has_doubts = doubts.peek().is_some();
    for (label, message) in doubts.by_ref().take(DOUBTS) {
        writeln!(out, "- {label}: {}", code(message))?;
    }
    match doubts.count() {
        0 if has_doubts => writeln!(out)?,
        0 => {}
        more => writeln!(out, "- and {more} more\n")?,
    }
    if let Some(answer) = run.answer.as_ref().filter(|_| outcome.is_success()) {
        prose(&answer.to_string(), out)?;
    }
    Ok(())
}

fn write_transcript(run: &DocumentRun, out: &mut impl Write) -> fmt::Result {
    if run.block_count == 0 {
        return Ok(());
    }
    let open = if run.outcome.is_success() { "" } else { " open" };
    writeln!(out, "<details{open}><summary>Transcript</summary>\n")?;
    if !run.title.is_empty() {
        writeln!(out, "{}\n", code(&run.title))?;
    }
    for (gap, block) in run.blocks_and_gaps() {
        if gap > 0 {
            writeln!(out, "*{} left out*\n", counted(gap, "part"))?;
        }
        block.map_or(Ok(()), |(_, block)| write_block(block, out))?;
    }
    writeln!(out, "</details>\n")
}

fn write_block(block: &Block, out: &mut impl Write) -> fmt::Result {
    let indent = "↳ ".repeat(block.depth.min(8));
    match &block.body {
        Body::Prompt(text) => {
            writeln!(out, "{indent}**Prompt**\n")?;
            prose(&text.to_string(), out)
        }
        Body::Text(Channel::Reply(_), text) => {
            writeln!(out, "{indent}**Reply**\n")?;
            prose(&text.to_string(), out)
        }
        Body::Text(Channel::Reasoning(_), text) => {
            writeln!(out, "{indent}*reasoning* {}\n", code(&text.to_string()))
        }
        Body::Text(_, text) => fenced("text", &text.to_string(), out),
        Body::Section(section, status) => {
            let ending = match status {
                Some(StepStatus::Succeeded) => String::new(),
                Some(StepStatus::Failed(reason)) => format!(" failed: {}", code(reason)),
                _ => " did not finish".into(),
            };
            writeln!(out, "{indent}▸ **{}** {}{ending}\n", section.label(), code(&section.name))
        }
        Body::BackInSection(section) => {
            writeln!(out, "{indent}▸ back in {} {}\n", section.label(), code(&section.name))
        }
        Body::Call(call) => write_call(&indent, call, out),
        Body::Note(label, _, text) => {
            writeln!(out, "{indent}*{label}* {}\n", code(&text.to_string()))
        }
    }
}

/// Only an edit and a failure show more than a line.
fn write_call(indent: &str, call: &ToolCall, out: &mut impl Write) -> fmt::Result {
    let (mark, ending) = match call.state {
        CallState::Succeeded => ('✓', ""),
        CallState::Failed => ('✗', " **failed**"),
        CallState::Unfinished => ('!', " has no result"),
    };
    writeln!(out, "{indent}{mark} {} {}{ending}\n", code(&call.call.name), code(&call.call.title))?;
    if let Some((Language::Diff, diff)) = &call.input {
        fenced("diff", &diff.to_string(), out)?;
    }
    if call.state == CallState::Failed {
        fenced("text", &last_lines(&call.output.to_string(), 12).join("\n"), out)?;
    }
    Ok(())
}

/// A run of backticks that `text` does not have.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|next| next != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// The start of `text`, as inline code.
fn code(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(200).collect();
    let text = shorten(&inert(&words.join(" ")), 200);
    let ticks = backticks(&text, 1);
    match text.contains('`') {
        _ if text.is_empty() => text,
        true => format!("{ticks} {text} {ticks}"),
        false => format!("`{text}`"),
    }
}

fn fenced(language: &str, text: &str, out: &mut impl Write) -> fmt::Result {
    if text.trim().is_empty() {
        return Ok(());
    }
    let fence = backticks(text, 3);
    writeln!(out, "{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn prose(text: &str, out: &mut impl Write) -> fmt::Result {
    let options = textwrap::Options::new(PROSE_WIDTH).word_splitter(WordSplitter::NoHyphenation);
    let lines: Vec<_> = text.lines().map(|line| textwrap::fill(&inert(line), &options)).collect();
    fenced("text", &lines.join("\n"), out)
}
