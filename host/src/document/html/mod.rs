//! A transcript as one page that requests nothing. The templates escape all that they are given.

mod reply;
mod timeline;

use std::fmt::{self, Write};

use crate::model::{Level, Status, StepStatus};
use crate::transcript::Channel;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::content::{Block, Body, CallState, Clipped, Content, DocumentRun, Language, Limits};
use super::figures;
use crate::transcript::wording::{self, counted, inert};
use timeline::Timeline;

pub const LIMITS: Limits =
    Limits { prose: 64 << 10, output: 16 << 10, total: 8 << 20, block: 2048, runs: 200 };

const STYLE: &str = include_str!("../../../templates/page.css");
const SCRIPT: &str = include_str!("../../../templates/page.js");

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    totals: Option<String>,
    runs: Vec<RunSection<'a>>,
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunSection<'a> {
    number: u64,
    run: &'a DocumentRun,
    timeline: Option<Timeline>,
}

pub fn write(content: &Content, out: &mut impl Write) -> fmt::Result {
    let sections = content.runs.iter().map(|(id, run)| RunSection {
        number: id.get(),
        run,
        timeline: Timeline::of(run),
    });
    let (totals, runs) = (content.totals(), sections.collect::<Vec<_>>());
    let of_only_run = || runs.first().map(|only| format!("Run {}", only.run.outcome.status));
    let title = totals.clone().or_else(of_only_run).unwrap_or_default();
    Page { title, totals, runs }.render_into(out).map_err(|_| fmt::Error)
}

impl Page<'_> {
    /// It lets only our own style and script run, and nothing be fetched.
    fn policy(&self) -> String {
        let [style, script] =
            [STYLE, SCRIPT].map(|source| BASE64_STANDARD.encode(Sha256::digest(source)));
        format!(
            "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; \
             base-uri 'none'; form-action 'none'"
        )
    }
}

impl RunSection<'_> {
    fn mark(&self) -> char {
        wording::mark(self.run.outcome.status)
    }

    /// The class that colours the verdict.
    fn tone(&self) -> &'static str {
        match self.run.outcome.status {
            Status::Succeeded => "good",
            Status::Failed => "bad",
            _ => "unsure",
        }
    }

    fn text(&self, text: &str) -> Clipped {
        Clipped::new(text, LIMITS.output)
    }

    fn last_failure(&self) -> Option<u64> {
        self.run.blocks.iter().rfind(|(_, block)| block.is_failure()).map(|(number, _)| *number)
    }

    /// How long after the run's start a block began.
    fn offset(&self, block: &Block) -> String {
        let times = block.time.zip(self.run.outcome.started);
        let elapsed = times.and_then(|(time, start)| time.duration_since(start).ok());
        elapsed.map(|elapsed| format!("+{}", wording::duration(elapsed))).unwrap_or_default()
    }
}

/// Each line of a diff, with its class.
fn diff_lines(diff: &Clipped) -> Vec<(&'static str, String)> {
    let class = |line: &str| match line.chars().next() {
        Some('+') => "added",
        Some('-') => "removed",
        _ => "context",
    };
    diff.to_string().lines().map(|line| (class(line), line.to_owned())).collect()
}
