//! A transcript as one page that requests nothing. The templates escape all that they are given.

mod rankings;
mod reply;
mod spending;
mod timeline;

use std::fmt::{self, Write};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::content::{
    Body, CallState, Clipped, Content, DocumentRun, Language, Limits, ModelCall, ToolCall, Visit,
};
use super::figures::{self, Fact};
use crate::model::{Level, Status, StepStatus};
use crate::transcript::Channel;
use crate::transcript::wording::{self, counted, inert, number};
use rankings::RankingList;
use spending::SpendingChart;
use timeline::Timeline;

pub const LIMITS: Limits = Limits {
    prose: 64 << 10,
    output: 16 << 10,
    total: 8 << 20,
    block: 2048,
    model_call: Some(256),
    runs: 200,
};

/// How many errors and warnings, and how many failed calls, a verdict shows without a click.
const LISTED: usize = 5;

const STYLE: &str = include_str!("../../../templates/page.css");
const SCRIPT: &str = include_str!("../../../templates/page.js");

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    masking: String,
    estimates: Option<String>,
    session: Option<Session>,
    runs: Vec<RunSection<'a>>,
}

/// What stands ahead of the runs, where there are several.
struct Session {
    verdict: String,
    tone: &'static str,
    facts: Vec<Fact>,
    warning: Option<String>,
    rankings: Vec<RankingList>,
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunSection<'a> {
    run: &'a DocumentRun,
    is_alone: bool,
    facts: Vec<Fact>,
    failures: Vec<(u64, &'a ToolCall)>,
    timeline: Option<Timeline>,
    spending: Option<SpendingChart>,
    rankings: Vec<RankingList>,
}

pub fn write(content: &Content, out: &mut impl Write) -> fmt::Result {
    let session = figures::session_verdict(content).map(|verdict| Session {
        verdict,
        tone: if content.succeeded == content.begun { "good" } else { "unsure" },
        facts: figures::of_session(content),
        warning: figures::session_warning(content),
        rankings: RankingList::of_session(content),
    });
    let sections = content.runs.values().map(|run| RunSection {
        run,
        is_alone: session.is_none(),
        facts: figures::of_run(run),
        failures: run.blocks.failed_calls().collect(),
        timeline: Timeline::of(run),
        spending: SpendingChart::of(run),
        rankings: RankingList::of_run(run, content),
    });
    let runs: Vec<_> = sections.collect();
    let of_only_run = || runs.first().map(|only| format!("Run {}", only.run.outcome.status));
    let verdict = session.as_ref().map(|session| session.verdict.clone()).or_else(of_only_run);
    let page = Page {
        title: verdict.unwrap_or_default(),
        masking: figures::masking(content),
        estimates: figures::estimates(content),
        session,
        runs,
    };
    page.render_into(out).map_err(|_| fmt::Error)
}

impl Page<'_> {
    /// The page's Content Security Policy. It lets only our own style and script run, and nothing
    /// be fetched.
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

    /// The run's name in a list of runs.
    fn name(&self) -> String {
        let DocumentRun { prompt, title, .. } = self.run;
        let name = prompt.as_ref().or(Some(title).filter(|title| !title.is_empty()));
        name.map_or("No prompt".into(), |name| inert(name).into())
    }

    fn text(&self, text: &str) -> Clipped {
        Clipped::new(text, LIMITS.output)
    }

    fn folded_failures(&self) -> String {
        counted(self.failures.len().saturating_sub(LISTED) as u64, "more failed call")
    }

    /// The run's result, or else its answer if the page shows no reply.
    fn result(&self) -> Option<&Clipped> {
        let mut blocks = self.run.blocks.from(0);
        let has_reply =
            blocks.any(|(_, block)| matches!(block.body, Body::Text(Channel::Reply(_), _)));
        self.run.result.as_ref().or(self.run.answer.as_ref().filter(|_| !has_reply))
    }

    /// The line ahead of a reply: its model, time, tokens and cost.
    fn figures_of(&self, call: &ModelCall) -> String {
        // Claude Code's stream can give a reply's tokens as they stood at its start, and the rest with the total.
        let is_partial = self.run.unassigned.output.is_some_and(|output| output > 0);
        let at_least = if is_partial { "at least " } else { "" };
        let tokens =
            wording::tokens(&call.charge.usage).map(|tokens| format!("{at_least}{tokens}"));
        let model = Some(inert(&call.model).into_owned()).filter(|model| !model.is_empty());
        let parts =
            [model, call.duration.map(wording::duration), tokens, figures::cost(&call.charge)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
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
