//! Turning one log's activities into copies of runs, with each fact assigned to its group.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use guestwire_protocol::Format;

use super::fact::{Cost, Fact, Place, RunFact, ToolCall};
use super::grouping::{Grouping, Labels};
use super::likeness::Likenesses;
use super::once::{Call, Holder, RunCopy, RunMarks, SubAgentRole, Sum, Tool};
use super::query::{By, Query};
use super::report::Example;
use super::run_facts::{Identity, RunFacts, Tokens};
use super::totals::Stats;
use crate::model::{Activity, ActivityKind, Outcome, RunId, UsageKind, WarningCode};
use crate::pricing::plain_name;
use crate::recent::Key;
use crate::runs::{Accounting, Rules, prompt_size};

/// Counts one log. It holds the calls of each run until that run ends.
#[derive(Debug)]
pub struct Tally<'a> {
    grouping: Grouping<'a>,
    stats: Stats,
    open: BTreeMap<RunId, RunFacts>,
    between_runs: RunFacts,
    /// The labels that all the log's runs share, which tokens spent between runs get too.
    origin: Option<Origin>,
    ended: Option<SystemTime>,
    likenesses: Likenesses,
    /// The placeholder for each copy's holder, until the log has ended.
    unfinished_holder: Arc<Holder>,
}

#[derive(Debug, Default)]
struct Origin {
    format: Option<Format>,
    source: Option<String>,
    session: Option<String>,
    project: Option<String>,
}

impl<'a> Tally<'a> {
    /// An empty tally. `file` is the log's name in [`By::File`] and in examples.
    pub fn new(query: &'a Query, file: &str) -> Self {
        Self {
            grouping: Grouping::new(query, file),
            stats: Stats::default(),
            open: BTreeMap::new(),
            between_runs: RunFacts::default(),
            origin: None,
            ended: None,
            likenesses: Likenesses::default(),
            unfinished_holder: Arc::default(),
        }
    }

    /// Takes the log's next activity.
    pub fn add(&mut self, activity: &Activity) {
        self.ended = self.ended.max(activity.time);
        match (activity.run, &activity.kind) {
            // A session that had no prompt is not counted as a run, since nothing has failed.
            (Some(run), ActivityKind::RunEnd(outcome))
                if outcome.warnings.iter().any(|it| it.code == Some(WarningCode::NoPrompt)) =>
            {
                self.open.remove(&run);
            }
            (Some(run), ActivityKind::RunEnd(outcome)) => {
                let mut facts = self.open.remove(&run).unwrap_or_default();
                if outcome.warnings.iter().any(|it| it.code == Some(WarningCode::CountsDisagree)) {
                    facts.limit_to(outcome.usage);
                }
                self.end_run(&facts, outcome, activity.time);
            }
            (Some(run), _) => self.open.entry(run).or_default().add(activity),
            (None, _) => self.between_runs.add(activity),
        }
    }

    /// The log's totals. The calls of a run that has had no end count like those between runs.
    pub fn finish(mut self) -> Stats {
        let Origin { format, source, session, project } = self.origin.take().unwrap_or_default();
        let [source, session, project] = [&source, &session, &project].map(Option::as_deref);
        let labels = Labels { format, source, session, project, ..Labels::default() };
        let between_runs = std::mem::take(&mut self.between_runs);
        for facts in std::mem::take(&mut self.open).values().chain([&between_runs]) {
            let marks = RunMarks { session: session.map(Key::of), ..RunMarks::default() };
            self.keep(facts, labels, None, marks);
        }
        let holder = Arc::new(Holder { ended: self.ended, file: self.grouping.file });
        self.stats.copies.iter_mut().for_each(|copy| copy.holder = Arc::clone(&holder));
        self.stats
    }

    fn end_run(&mut self, facts: &RunFacts, outcome: &Outcome, ended: Option<SystemTime>) {
        let model = outcome.model.as_deref().map(plain_name);
        let labels = Labels {
            time: outcome.started,
            model: model.as_deref(),
            tool: None,
            format: outcome.format,
            source: outcome.source.as_deref(),
            status: Some(outcome.status),
            cause: outcome.cause,
            project: outcome.project.as_deref(),
            session: outcome.id.as_deref(),
        };
        let accounting = outcome.format.map(|it| Rules::of(it).accounting).unwrap_or_default();
        let is_saved = accounting == Accounting::SavedSession || facts.is_saved;
        // Unless its log has a clock, every run of a thread has the time at which that thread was made.
        let started =
            outcome.started.filter(|_| accounting != Accounting::ThreadTotals || ended.is_some());
        let (likeness, beginnings) = self.likenesses.of(facts, outcome, started, is_saved);
        let marks = RunMarks {
            session: outcome.id.as_deref().map(Key::of),
            agent: outcome.name.as_deref().filter(|_| is_saved).map(Key::of),
            is_saved,
            status: Some(outcome.status),
            span: started.map(|start| (start, facts.last_time.map_or(start, |end| end.max(start)))),
            prompt: facts.prompt,
            likeness,
            beginnings,
            work: facts.work + u64::from(outcome.model.is_some()),
            missing_agents: facts.missing_agents.as_slice().into(),
        };
        let run = (self.grouping.place(labels), self.run_fact(facts, outcome, labels));
        self.keep(facts, labels, Some(run), marks);

        let Outcome { format, source, id: session, project, .. } = outcome;
        let origin = self.origin.get_or_insert_with(|| {
            let [source, session, project] = [source, session, project].map(Clone::clone);
            Origin { format: *format, source, session, project }
        });
        origin.format.take_if(|all| *format != Some(*all));
        for (all, own) in [
            (&mut origin.source, source),
            (&mut origin.session, session),
            (&mut origin.project, project),
        ] {
            all.take_if(|all| own.as_ref() != Some(all));
        }
    }

    fn run_fact(&mut self, facts: &RunFacts, outcome: &Outcome, labels: Labels<'_>) -> RunFact {
        let is_by_tool = self.grouping.query.by.contains(&By::Tool);
        let calls = facts.tools.iter().filter(|_| is_by_tool);
        let tools: BTreeSet<_> = calls.map(|tool| tool.name.as_str()).collect();
        let group_of = |tool| self.grouping.keys(Labels { tool: Some(tool), ..labels });
        let codes = outcome.warnings.iter().map(|note| note.code.unwrap_or(WarningCode::Other));
        RunFact {
            tool_groups: tools.into_iter().map(group_of).collect(),
            failure: (!outcome.is_success()).then(|| {
                let line = outcome.line.unwrap_or(facts.last_line.max(1));
                Box::new(Example { file: self.grouping.file.clone(), line })
            }),
            cause: outcome.cause,
            warnings: codes.collect::<BTreeSet<_>>().into_iter().collect(),
            reports_tools: outcome.tool_calls.is_some(),
        }
    }

    /// Keeps what another log can have a copy of, and counts the rest at once.
    fn keep(
        &mut self,
        facts: &RunFacts,
        labels: Labels<'_>,
        run: Option<(Place, RunFact)>,
        marks: RunMarks,
    ) {
        let (mut calls, mut sums) = (Vec::new(), Vec::new());
        for tokens in &facts.tokens {
            let sum = self.priced(tokens, facts, labels);
            match (tokens.identity, tokens.kind) {
                (None, _) => {
                    let Call { usage, cost, model, place, .. } = &sum.call;
                    self.stats.groups.add(place, &Fact::Spending(*usage, *cost, model));
                }
                (Some(_), UsageKind::Call) => calls.push(sum.call),
                (Some(_), _) => sums.push(sum),
            }
        }
        let tools = self.tools(facts, labels, &marks);
        let has_tokens = !calls.is_empty() || !sums.is_empty();
        if has_tokens || (run.is_some() && (marks.session.is_some() || marks.span.is_some())) {
            let (holder, position) = (Arc::clone(&self.unfinished_holder), self.stats.copies.len());
            let (calls, sums) = (calls.into(), sums.into());
            self.stats.copies.push(RunCopy { holder, position, run, marks, calls, sums, tools });
            return;
        }
        for tool in tools {
            self.stats.groups.add(&tool.place, &Fact::Tool(tool.call));
        }
        if let Some((place, run)) = run {
            self.stats.groups.add(&place, &Fact::Run(&run, &run.warnings));
        }
    }

    fn priced(&mut self, tokens: &Tokens, facts: &RunFacts, labels: Labels<'_>) -> Sum {
        let Tokens { usage, total, kind, billing, provider, .. } = tokens;
        // Where calls name their model, a call without one is a tool's or a summary's, and may have
        // used any model.
        let of_run = labels.model.filter(|_| !facts.names_models || usage.is_nothing());
        let spelling = tokens.model.as_deref().or(of_run);
        let prices = &self.grouping.query.prices;
        let prompt = prompt_size(*kind, *usage);
        let rates =
            spelling.and_then(|model| prices.rates(provider.as_deref(), model, billing, prompt));
        let cost = match usage.cost.is_some() || tokens.is_paid {
            true => Cost::Reported,
            false => Cost::estimate(*usage, rates, billing),
        };
        let model = spelling.map(plain_name).map(|plain| match &tokens.model {
            Some(own) if **own == *plain => Arc::clone(own),
            _ => plain.into(),
        });
        let time = tokens.time.or(labels.time);
        let place = self.grouping.place(Labels { time, model: model.as_deref(), ..labels });
        let Identity { session, id, original } = tokens.identity.unwrap_or_default();
        let call = Call { session, id, original, usage: *usage, model, cost, place };
        Sum { call, kind: *kind, total: *total, rates, billing: billing.clone() }
    }

    fn tools(&mut self, facts: &RunFacts, labels: Labels<'_>, marks: &RunMarks) -> Box<[Tool]> {
        let keeps_durations = self.grouping.query.by.contains(&By::Tool);
        let tools = facts.tools.iter().map(|tool| {
            let model = tool.model.as_deref().map(plain_name);
            let (time, model) = (tool.time.or(labels.time), model.as_deref().or(labels.model));
            let key = || Key::of((marks.session, tool.id, &tool.name));
            Tool {
                call: ToolCall {
                    duration: tool.call.duration.filter(|_| keeps_durations),
                    ..tool.call
                },
                place: self.grouping.place(Labels {
                    time,
                    model,
                    tool: Some(&tool.name),
                    ..labels
                }),
                role: match (tool.has_parent, marks.agent) {
                    (true, _) => SubAgentRole::InParentsLog(key()),
                    (false, Some(_)) => SubAgentRole::InOwnLog(key()),
                    (false, None) => SubAgentRole::None,
                },
            }
        });
        tools.collect()
    }
}
