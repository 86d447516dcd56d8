//! One log's activities, as facts in groups.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use guestwire_protocol::Format;

use super::copies::{Candidate, Facts, Holder, Progress};
use super::fact::{Cost, Fact, FactKind, ToolCall};
use super::grouping::{Grouping, Labels};
use super::query::{By, Query};
use super::report::Example;
use super::run_facts::{ModelCall, RunFacts};
use super::totals::Stats;
use crate::model::{Activity, ActivityKind, Cause, Outcome, RunId, Usage};
use crate::recent::{Key, KeyMap};
use crate::runs::{Accounting, Rules};

/// Counts one log. It holds the calls of each run until that run ends.
#[derive(Debug)]
pub struct Tally<'a> {
    grouping: Grouping<'a>,
    stats: Stats,
    open: BTreeMap<RunId, RunFacts>,
    between_runs: RunFacts,
    /// What is spent between runs is from wherever all the runs are.
    origin: Option<Origin>,
    ended: Option<SystemTime>,
    candidates: Vec<Candidate>,
    /// How many runs of a saved session have begun at each moment.
    starts: KeyMap<u64>,
    thread_totals: KeyMap<Usage>,
}

#[derive(Debug, Default)]
struct Origin {
    format: Option<Format>,
    source: Option<String>,
}

/// What the facts of one run, or of the time between runs, have in common.
struct Scope<'a> {
    facts: &'a RunFacts,
    labels: Labels<'a>,
    accounting: Accounting,
    overlap: Overlap,
}

/// What a run can have in common with another log.
#[derive(Clone, Copy)]
enum Overlap {
    Nothing,
    /// Any of it can be copied. The key stands for the run in every copy.
    Copies(Key),
    /// Its tokens can include those of this thread's other runs.
    Thread(Key),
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
            candidates: Vec::new(),
            starts: KeyMap::default(),
            thread_totals: KeyMap::default(),
        }
    }

    /// Takes the log's next activity.
    pub fn add(&mut self, activity: &Activity) {
        self.ended = self.ended.max(activity.time);
        match (activity.run, &activity.kind) {
            (Some(run), ActivityKind::RunEnd(outcome)) => {
                let mut facts = self.open.remove(&run).unwrap_or_default();
                if accounting_of(outcome.format) == Accounting::CostAtEnd {
                    facts.limit_to(outcome.usage);
                }
                self.end_run(&facts, outcome);
            }
            (Some(run), _) => self.open.entry(run).or_default().add(activity),
            (None, _) => self.between_runs.add(activity),
        }
    }

    /// The log's totals. The calls of a run that has had no end count like those between runs.
    pub fn finish(mut self) -> Stats {
        let Origin { format, source } = self.origin.take().unwrap_or_default();
        let labels = Labels { format, source: source.as_deref(), ..Labels::default() };
        let accounting = accounting_of(format);
        // Copies of a saved session agree in their first run, and so in what comes ahead of it.
        let first_run = self.candidates.first().map(|candidate| candidate.run);
        let between_runs = std::mem::take(&mut self.between_runs);
        let unended = std::mem::take(&mut self.open);
        for (index, facts) in [&between_runs].into_iter().chain(unended.values()).enumerate() {
            let identity = first_run.map(|run| Key::of((run, index)));
            let overlap = identity.map_or(Overlap::Nothing, Overlap::Copies);
            let scope = Scope { facts, labels, accounting, overlap };
            let without_ids = self.add_calls(&scope);
            self.record_with_run(without_ids, &scope);
        }
        if !self.candidates.is_empty() {
            let holder = Holder { ended: self.ended, file: self.grouping.file };
            self.stats.copies.add_log(holder, self.candidates);
        }
        self.stats
    }

    fn end_run(&mut self, facts: &RunFacts, outcome: &Outcome) {
        let labels = Labels {
            time: outcome.started,
            model: outcome.model.as_deref(),
            tool: None,
            format: outcome.format,
            source: outcome.source.as_deref(),
            status: Some(outcome.status),
            cause: outcome.cause,
        };
        let accounting = accounting_of(outcome.format);
        let overlap = self.overlap_of(facts, outcome, accounting);
        let scope = Scope { facts, labels, accounting, overlap };
        let mut without_ids = self.add_calls(&scope);
        without_ids.push(self.run_fact(outcome, &scope));
        self.record_with_run(without_ids, &scope);

        if let Some(session) = outcome.id.as_ref().filter(|_| !outcome.usage.is_nothing()) {
            let sessions = match accounting {
                Accounting::SavedSession => &mut self.stats.saved_sessions,
                _ => &mut self.stats.streamed_sessions,
            };
            sessions.insert(Key::of(session));
        }
        let first = || Origin { format: outcome.format, source: outcome.source.clone() };
        let origin = self.origin.get_or_insert_with(first);
        origin.format.take_if(|format| outcome.format != Some(*format));
        origin.source.take_if(|source| outcome.source.as_ref() != Some(source));
    }

    fn overlap_of(&mut self, run: &RunFacts, outcome: &Outcome, accounting: Accounting) -> Overlap {
        match (accounting, run.prompt, &outcome.id) {
            (Accounting::SavedSession, Some(prompt), _) => Overlap::Copies(prompt),
            // A format without such ids marks what a fork copied, and its dialect leaves that out.
            // What is left are copies of the file itself, in which a run has the same start.
            (Accounting::SavedSession, None, Some(session)) => {
                let start = Key::of((session, &outcome.name, outcome.started));
                let runs = self.starts.entry(start).or_default();
                *runs += 1;
                Overlap::Copies(Key::of((start, *runs)))
            }
            (Accounting::ThreadTotals, _, Some(thread)) => {
                let thread = Key::of(thread);
                if outcome.cause == Some(Cause::ContextLength) {
                    self.stats.threads.restart(thread);
                }
                Overlap::Thread(thread)
            }
            _ => Overlap::Nothing,
        }
    }

    fn run_fact(&mut self, outcome: &Outcome, scope: &Scope<'_>) -> Fact {
        let is_by_tool = self.grouping.query.by.contains(&By::Tool);
        let calls = scope.facts.tools.iter().filter(|_| is_by_tool);
        let tools: BTreeSet<_> = calls.map(|tool| tool.name.as_str()).collect();
        let group_of = |tool| self.grouping.keys(Labels { tool: Some(tool), ..scope.labels });
        let kind = FactKind::Run {
            tool_groups: tools.into_iter().map(group_of).collect(),
            failure: (!outcome.is_success()).then(|| {
                let line = outcome.line.unwrap_or(scope.facts.last_line.max(1));
                Box::new(Example { file: self.grouping.file.clone(), line })
            }),
            has_warning: !outcome.warnings.is_empty(),
            reports_tools: outcome.tool_calls.is_some(),
        };
        self.grouping.fact(kind, scope.labels)
    }

    /// Gives back the calls that can be copied and have no id. They go with their run.
    fn add_calls(&mut self, scope: &Scope<'_>) -> Vec<Fact> {
        let RunFacts { model_calls, tools, .. } = scope.facts;
        let run_model = scope.labels.model;

        // Where calls name their model, a nameless one is a tool's or a summary's, and may be any.
        let names_models = model_calls.iter().any(|call| call.model.is_some());
        let is_paid_at_end = scope.accounting == Accounting::CostAtEnd
            && model_calls.iter().any(|call| call.usage.cost.is_some());
        let mut without_ids = Vec::new();
        for call in model_calls {
            let fallback = run_model.filter(|_| !names_models || call.usage.is_nothing());
            let model = call.model.as_deref().or(fallback);
            let cost = match is_paid_at_end {
                true => Cost::Settled,
                false => self.cost_of(call, model, scope.accounting),
            };
            let labels = Labels { time: call.time.or(scope.labels.time), model, ..scope.labels };
            let fact = self.grouping.fact(FactKind::Spending(call.usage, cost), labels);
            without_ids.extend(self.record(fact, call.id, scope));
        }

        let keeps_durations = self.grouping.query.by.contains(&By::Tool);
        for tool in tools {
            let duration = tool.call.duration.filter(|_| keeps_durations);
            let labels = Labels {
                time: tool.time.or(scope.labels.time),
                model: tool.model.as_deref().or(run_model),
                tool: Some(&tool.name),
                ..scope.labels
            };
            let fact =
                self.grouping.fact(FactKind::Tool(ToolCall { duration, ..tool.call }), labels);
            without_ids.extend(self.record(fact, tool.id, scope));
        }
        without_ids
    }

    fn cost_of(&self, call: &ModelCall, model: Option<&str>, accounting: Accounting) -> Cost {
        if call.usage.cost.is_some() || call.usage.tokens() == 0 {
            return Cost::Settled;
        }
        let prompt = match accounting {
            // The size of a sum says nothing of its calls' prompts.
            Accounting::Summed | Accounting::ThreadTotals => 0,
            _ => Usage { output: None, ..call.usage }.tokens(),
        };
        let prices = self.grouping.query.prices.as_ref();
        let tariff = prices.and_then(|prices| prices.tariff(call.provider.as_deref(), model?));
        match tariff.and_then(|tariff| tariff.cost(call.usage, prompt)) {
            Some(cost) => Cost::Estimated(cost),
            None => Cost::Unknown { model: call.model.clone().or_else(|| model.map(Into::into)) },
        }
    }

    /// Gives the call back if it can be copied, and has no `id` to be known by.
    fn record(&mut self, call: Fact, id: Option<Key>, scope: &Scope<'_>) -> Option<Fact> {
        match (scope.overlap, id, &call.kind) {
            (Overlap::Copies(run), Some(id), _) => {
                self.candidates.push(scope.candidate(id, run, Facts::One(call)));
            }
            (Overlap::Copies(_), None, _) => return Some(call),
            (Overlap::Thread(thread), _, FactKind::Spending(usage, _)) => {
                let total = self.thread_totals.entry(thread).or_default();
                *total += *usage;
                self.stats.threads.add(thread, *total, call);
            }
            _ => self.stats.count([&call]),
        }
        None
    }

    /// Takes what is known only by its run, and so comes from one copy of that.
    fn record_with_run(&mut self, facts: Vec<Fact>, scope: &Scope<'_>) {
        let Overlap::Copies(run) = scope.overlap else { return self.stats.count(&facts) };
        if !facts.is_empty() {
            let first_call = scope.facts.model_calls.first().and_then(|call| call.id);
            let candidate = scope.candidate(run, run, Facts::together(facts));
            self.candidates.push(Candidate { first_call, ..candidate });
        }
    }
}

impl Scope<'_> {
    fn candidate(&self, identity: Key, run: Key, facts: Facts) -> Candidate {
        let progress = Progress::of(self.facts, self.labels);
        Candidate { identity, facts, run, progress, first_call: None }
    }
}

fn accounting_of(format: Option<Format>) -> Accounting {
    format.map(|format| Rules::of(format).accounting).unwrap_or_default()
}
