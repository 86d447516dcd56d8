//! One log's activities, as facts in groups.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use guestwire_protocol::Format;

use super::fact::{Cost, Fact, FactKind, Keys, ToolCall};
use super::query::{By, Query};
use super::report::Example;
use super::run_facts::{ModelCall, RunFacts};
use super::totals::{Rank, Stats};
use crate::model::{Activity, ActivityKind, Named, Outcome, RunId};
use crate::recent::Key;

/// Counts one log. It holds the calls of each run until that run ends.
#[derive(Debug)]
pub struct Tally<'a> {
    query: &'a Query,
    file: Arc<str>,
    stats: Stats,
    open: BTreeMap<RunId, RunFacts>,
    between_runs: RunFacts,
    /// Where the first run is from. What is spent between runs is from there too.
    origin: Option<Origin>,
    /// Lets the facts of a group share their keys.
    known_keys: BTreeSet<Keys>,
}

#[derive(Debug, Clone, Default)]
struct Origin {
    format: Option<Format>,
    source: Option<String>,
    /// Stands for the run in every copy of it. Only a saved session has copies.
    identity: Option<Key>,
}

/// What the facts of one run, or of the time between runs, have in common.
struct Setting<'a> {
    origin: &'a Origin,
    outcome: Option<&'a Outcome>,
    run_length: u64,
}

#[derive(Clone, Copy)]
struct Subject<'a> {
    time: Option<SystemTime>,
    model: Option<&'a str>,
    tool: Option<&'a str>,
}

impl<'a> Tally<'a> {
    /// An empty tally. `file` is the log's name in [`By::File`] and in examples.
    pub fn new(query: &'a Query, file: &str) -> Self {
        Self {
            query,
            file: file.into(),
            stats: Stats::default(),
            open: BTreeMap::new(),
            between_runs: RunFacts::default(),
            origin: None,
            known_keys: BTreeSet::new(),
        }
    }

    /// Takes the log's next activity.
    pub fn add(&mut self, activity: &Activity) {
        match (activity.run, &activity.kind) {
            (Some(run), ActivityKind::RunEnd(outcome)) => {
                let run = self.open.remove(&run).unwrap_or_default();
                self.end_run(&run, outcome);
            }
            (Some(run), _) => self.open.entry(run).or_default().add(activity),
            (None, _) => self.between_runs.add(activity),
        }
    }

    /// The log's totals. The calls of a run that has had no end count like those between runs.
    pub fn finish(mut self) -> Stats {
        let origin = self.origin.take().unwrap_or_default();
        let between_runs = std::mem::take(&mut self.between_runs);
        let unended = std::mem::take(&mut self.open);
        let rests = unended.iter().map(|(run, facts)| (Some(*run), facts));
        for (run, facts) in rests.chain([(None, &between_runs)]) {
            let identity = origin.identity.map(|first_run| Key::of((first_run, run)));
            let origin = Origin { identity, ..origin.clone() };
            self.add_calls(facts, &Setting { origin: &origin, outcome: None, run_length: 0 });
        }
        self.stats
    }

    fn end_run(&mut self, run: &RunFacts, outcome: &Outcome) {
        let origin = Origin {
            format: outcome.format,
            source: outcome.source.clone(),
            identity: identity_of(run, outcome),
        };
        let setting = Setting { origin: &origin, outcome: Some(outcome), run_length: run.length };
        self.add_calls(run, &setting);

        let subject =
            Subject { time: outcome.started, model: outcome.model.as_deref(), tool: None };
        let tools = run.tools.iter().filter(|_| self.query.by.contains(&By::Tool));
        let tools: BTreeSet<_> = tools.map(|tool| tool.name.as_str()).collect();
        let tool_groups = tools
            .into_iter()
            .map(|tool| self.keys(Subject { tool: Some(tool), ..subject }, &setting));
        let tool_groups = tool_groups.collect();
        let failure = (!outcome.is_success()).then(|| {
            let line = outcome.line.unwrap_or(run.last_line);
            Box::new(Example { file: self.file.to_string(), line })
        });
        let kind =
            FactKind::Run { failure, reports_tools: outcome.tool_calls.is_some(), tool_groups };
        self.record(kind, origin.identity, subject, &setting);

        // In a log of several sources, nothing says whose tokens those between runs are.
        let first = self.origin.get_or_insert(origin);
        first.source.take_if(|source| outcome.source.as_ref() != Some(source));
    }

    fn add_calls(&mut self, run: &RunFacts, setting: &Setting<'_>) {
        let run_model = setting.outcome.and_then(|outcome| outcome.model.as_deref());
        let started = setting.outcome.and_then(|outcome| outcome.started);
        let identity = |list, index| setting.origin.identity.map(|run| Key::of((run, list, index)));

        // Where calls name their model, a nameless one is a tool's or a summary's, and may be any.
        let names_models = run.model_calls.iter().any(|call| call.model.is_some());
        let is_paid_at_end = setting.origin.format.is_some_and(reports_cost_at_end)
            && run.model_calls.iter().any(|call| call.usage.cost.is_some());
        for (index, call) in run.model_calls.iter().enumerate() {
            let model = call.model.as_deref().or(run_model.filter(|_| !names_models));
            let cost = if is_paid_at_end { Cost::Settled } else { self.cost_of(call, model) };
            let subject = Subject { time: call.time.or(started), model, tool: None };
            let identity = call.id.or(identity("model calls", index));
            self.record(FactKind::Spending(call.usage, cost), identity, subject, setting);
        }

        let keeps_durations = self.query.by.contains(&By::Tool);
        for (index, tool) in run.tools.iter().enumerate() {
            let call =
                ToolCall { duration: tool.call.duration.filter(|_| keeps_durations), ..tool.call };
            let model = tool.model.as_deref().or(run_model);
            let subject = Subject { time: tool.time.or(started), model, tool: Some(&tool.name) };
            self.record(FactKind::Tool(call), identity("tools", index), subject, setting);
        }
    }

    fn cost_of(&self, call: &ModelCall, model: Option<&str>) -> Cost {
        if call.usage.cost.is_some() || call.usage.tokens() == 0 {
            return Cost::Settled;
        }
        let priced = self.query.prices.as_ref().zip(model);
        let provider = call.provider.as_deref();
        match priced.and_then(|(prices, model)| prices.estimate(call.usage, provider, model)) {
            Some(cost) => Cost::Estimated(cost),
            None => Cost::Unknown { model: call.model.clone().or_else(|| model.map(Into::into)) },
        }
    }

    fn record(
        &mut self,
        kind: FactKind,
        identity: Option<Key>,
        subject: Subject<'_>,
        setting: &Setting<'_>,
    ) {
        let timing = self.query.timing(subject.time);
        let fact = Fact { timing, keys: self.keys(subject, setting), kind };
        let Some(identity) = identity else { return self.stats.count(&fact) };
        let tokens = if let FactKind::Spending(usage, _) = &fact.kind { usage.tokens() } else { 0 };
        let file = Reverse(Arc::clone(&self.file));
        let rank = Rank { tokens, run_length: setting.run_length, file };
        self.stats.offer(identity, Box::new((rank, fact)));
    }

    fn keys(&mut self, subject: Subject<'_>, setting: &Setting<'_>) -> Keys {
        let value = |by: &By| match by {
            By::Model => subject.model.map(Into::into),
            By::Day => self.query.day_of(subject.time?),
            By::Format => Some(setting.origin.format?.name().into()),
            By::Tool => subject.tool.map(Into::into),
            By::Cause => Some(setting.outcome?.cause?.name().into()),
            By::Status => Some(setting.outcome?.status.name().into()),
            By::Source => setting.origin.source.clone(),
            By::File => Some(self.file.to_string()),
        };
        let values: Vec<_> = self.query.by.iter().map(value).collect();
        if let Some(known) = self.known_keys.get(values.as_slice()) {
            return Arc::clone(known);
        }
        let keys = Keys::from(values);
        self.known_keys.insert(Arc::clone(&keys));
        keys
    }
}

/// A prompt's id survives a fork. The formats that lack one mark what a fork copied, so a copy that
/// gets this far is one of the file itself, in which the run has the same session, time and line.
fn identity_of(run: &RunFacts, outcome: &Outcome) -> Option<Key> {
    let session = outcome.id.as_ref().filter(|_| outcome.format.is_some_and(is_saved_session));
    let place = |session| Key::of((session, &outcome.name, outcome.started, run.first_line));
    run.prompt.or_else(|| session.map(place))
}

fn is_saved_session(format: Format) -> bool {
    format.name().ends_with("-session")
}

/// Whether calls come without a cost, and the run's ending then gives that of them all.
fn reports_cost_at_end(format: Format) -> bool {
    format.name() == "claude"
}
