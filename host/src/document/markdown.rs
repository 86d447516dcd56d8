//! A transcript for a pull request comment or a CI job's summary.
//!
//! All of a guest's text is written as code, where GitHub renders no link, image, HTML or mention.

use std::fmt::{self, Write};

use textwrap::WordSplitter;

use super::content::{
    Block, Body, CallState, Content, DocumentRun, Language, Limits, ToolCall, Visit,
};
use super::figures::{self, Fact};
use crate::model::StepStatus;
use crate::transcript::Channel;
use crate::transcript::wording::{self, counted, first_lines, inert, last_lines, number, shorten};

/// With the verdicts, this stays under the 65,536 characters of a comment on GitHub.
pub const LIMITS: Limits =
    Limits { prose: 2000, output: 1200, total: 24_000, block: 60, model_call: None, runs: 6 };

/// How many errors and warnings, and how many failed calls, stand under a verdict.
const LISTED: usize = 5;
/// Prose is wrapped at this width, since a code block does not wrap by itself.
const PROSE_WIDTH: usize = 100;

pub fn write(content: &Content, out: &mut impl Write) -> fmt::Result {
    let session = figures::session_verdict(content);
    if let Some(verdict) = &session {
        writeln!(out, "**{verdict}**\n")?;
        write_facts(&figures::of_session(content), out)?;
        write_list(figures::session_warning(content).into_iter(), 0, out)?;
    }
    for (id, run) in &content.runs {
        let name = if session.is_some() { format!("Run {}", id.get()) } else { "Run".into() };
        writeln!(out, "### {} {name} {}\n", wording::mark(run.outcome.status), run.outcome.status)?;
        if let Some(prompt) = run.prompt.as_ref().filter(|_| session.is_some()) {
            writeln!(out, "{}\n", code(prompt))?;
        }
        write_verdict(run, out)?;
        write_transcript(run, out)?;
    }
    writeln!(out, "<sub>{}</sub>", figures::masking(content))
}

fn write_facts(facts: &[Fact], out: &mut impl Write) -> fmt::Result {
    if facts.is_empty() {
        return Ok(());
    }
    let cell = |Fact { value, note, .. }: &Fact| match note {
        Some(note) => format!(" {value} ({note}) |"),
        None => format!(" {value} |"),
    };
    let labels: String = facts.iter().map(|fact| format!(" {} |", fact.label)).collect();
    let cells: String = facts.iter().map(cell).collect();
    writeln!(out, "|{labels}\n|{}\n|{cells}\n", "---|".repeat(facts.len()))
}

fn write_verdict(run: &DocumentRun, out: &mut impl Write) -> fmt::Result {
    let outcome = &run.outcome;
    if !outcome.is_success() {
        prose(&first_lines(&outcome.reason, 4).join("\n"), out)?;
    }
    write_facts(&figures::of_run(run), out)?;
    let doubts =
        wording::doubts(outcome).map(|(label, message)| format!("{label}: {}", code(message)));
    write_list(doubts, 0, out)?;
    let failures = run.blocks.failed_calls().map(|(_, failed)| {
        let name = format!("{} {}", failed.call.name, shorten(&failed.call.title, 80));
        format!("✗ {} {}", code(&name), code(&failed.last_line()))
    });
    write_list(failures, figures::unlisted_failures(run), out)?;
    match run.answer.as_ref().or(run.result.as_ref()).filter(|_| outcome.is_success()) {
        Some(answer) => prose(&answer.to_string(), out),
        None => Ok(()),
    }
}

/// The first of `items`, and a count of the rest and of those that were left out before.
fn write_list(
    mut items: impl Iterator<Item = String>,
    left_out: u64,
    out: &mut impl Write,
) -> fmt::Result {
    let listed: String = items.by_ref().take(LISTED).map(|item| format!("- {item}\n")).collect();
    match items.count() as u64 + left_out {
        _ if listed.is_empty() => Ok(()),
        0 => writeln!(out, "{listed}"),
        more => writeln!(out, "{listed}- and {} more\n", number(more)),
    }
}

fn write_transcript(run: &DocumentRun, out: &mut impl Write) -> fmt::Result {
    if run.blocks.count() == 0 {
        return Ok(());
    }
    let open = if run.outcome.is_success() { "" } else { " open" };
    writeln!(out, "<details{open}><summary>Transcript</summary>\n")?;
    if !run.title.is_empty() {
        writeln!(out, "{}\n", code(&run.title))?;
    }
    for visit in run.blocks.walk() {
        match visit {
            Visit::Enter { block, depth, .. } => write_block(block, depth, out)?,
            Visit::Gap { count, .. } => writeln!(out, "*{} left out*\n", counted(count, "part"))?,
            Visit::Leave { .. } => {}
        }
    }
    writeln!(out, "</details>\n")
}

fn write_block(block: &Block, depth: usize, out: &mut impl Write) -> fmt::Result {
    let indent = "↳ ".repeat(depth);
    match &block.body {
        Body::Prompt(text) => {
            writeln!(out, "{indent}**Prompt**\n")?;
            prose(&text.to_string(), out)
        }
        Body::Text(Channel::Reply(_), text) => {
            writeln!(out, "{indent}**Reply**\n")?;
            prose(&text.to_string(), out)
        }
        Body::Text(_, text) => writeln!(out, "{indent}*reasoning* {}\n", code(&text.to_string())),
        Body::Output(agents, text) => {
            if !agents.is_empty() {
                writeln!(out, "{indent}*output while {agents} ran*\n")?;
            }
            fenced("text", &text.to_string(), out)
        }
        Body::ModelCall(_) => Ok(()),
        Body::Section(block) => {
            let (section, status) = (&block.section, &block.status);
            let ending = match status {
                Some(StepStatus::Succeeded) => String::new(),
                Some(StepStatus::Failed(reason)) => format!(" failed: {}", code(reason)),
                _ => " did not finish".into(),
            };
            writeln!(out, "{indent}▸ **{}** {}{ending}\n", section.label(), code(&section.title()))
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
