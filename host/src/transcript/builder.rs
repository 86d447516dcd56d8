//! Activities in, entries out.

use std::collections::HashMap;
use std::time::Duration;

use super::entry::{Call, CallResult, Channel, Entry, EntryKind, Section};
use super::filter::TextFilter;
use super::notes::{note, note_of};
use super::tools::{describe, first_line, without_error_tags};
use super::unknown_records::UnknownRecords;
use crate::model::{Activity, ActivityKind, Level, Outcome, RunId, StepId, StepKind, StepStatus};
use crate::recent::{Key, Recent};
use crate::redact::Redactor;

/// Beyond this many open calls, the oldest is forgotten, and its result gets a new number.
const MAX_OPEN_CALLS: usize = 4096;
const MAX_ENDED_CALLS: usize = 256;

/// Turns activities into entries. It does no I/O, and its memory does not grow with the stream.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    filter: TextFilter,
    runs: HashMap<Option<RunId>, OpenRun>,
    steps: HashMap<StepId, OpenStep>,
    calls: Recent<Call, MAX_OPEN_CALLS>,
    /// A call's duration, or a sub-agent that it started in the background, can follow its result.
    ended_calls: Recent<EndedCall, MAX_ENDED_CALLS>,
    source: Option<String>,
    shows_unknown_records: bool,
    /// The run and the section of the last visible entry, so that a change of either can be announced.
    shown_run: Option<RunId>,
    shown_section: Option<StepId>,
}

#[derive(Debug, Clone, Default)]
struct OpenRun {
    title: String,
    calls: u64,
    agents: u64,
    unknown_records: UnknownRecords,
}

#[derive(Debug, Clone)]
struct EndedCall {
    call: Call,
    duration: Option<Duration>,
}

#[derive(Debug, Clone)]
struct OpenStep {
    section: Section,
    inside: Place,
}

#[derive(Debug, Clone, Copy, Default)]
struct Place {
    section: Option<StepId>,
    depth: usize,
}

/// Turns and model calls get no section, since their replies and tool calls already show them.
fn is_section(kind: StepKind) -> bool {
    !matches!(kind, StepKind::Turn | StepKind::ModelCall)
}

/// The letters of the agent with this index from 0: `A` to `Z`, then `AA`, like a spreadsheet's
/// columns.
fn letters(place: u64) -> String {
    let last = char::from(b'A' + (place % 26) as u8);
    match place / 26 {
        0 => last.into(),
        ahead => format!("{}{last}", letters(ahead - 1)),
    }
}

impl Transcript {
    /// A transcript at the start of a stream.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each record of an unknown type a note that holds it whole. By default, one note ahead
    /// of a run's end counts them.
    #[must_use]
    pub fn with_unknown_records(self, shows_unknown_records: bool) -> Self {
        Self { shows_unknown_records, ..self }
    }

    /// Masks with this redactor in place of [`Redactor::new`]. With `None`, nothing is masked.
    ///
    /// Give the transcript your redactor, rather than activities that are masked already. The
    /// transcript drops colour codes first, so that a code inside a secret cannot hide that secret.
    #[must_use]
    pub fn with_redactor(mut self, redactor: impl Into<Option<Redactor>>) -> Self {
        self.filter.redactor = redactor.into();
        self
    }

    /// The redactor that it masks with.
    pub fn redactor(&self) -> Option<&Redactor> {
        self.filter.redactor.as_ref()
    }

    /// A copy of `outcome` with its colour codes dropped and its secrets masked, as in the entries.
    /// Use it for an outcome that is not in an activity, such as that of `Update::Finished`.
    pub fn outcome(&self, outcome: &Outcome) -> Outcome {
        self.filter.outcome(outcome)
    }

    /// Names the pod, container or unit that the next activities come from, for the titles of its runs.
    pub fn set_source(&mut self, name: Option<&str>) {
        self.source = name.map(|name| self.filter.text(name));
    }

    /// Takes the next activity, and gives what there is to show for it.
    pub fn push(&mut self, activity: Activity) -> impl Iterator<Item = Entry> + use<> {
        let mut entries = Vec::new();
        for activity in self.filter.push(activity) {
            self.add(activity, &mut entries);
        }
        entries.into_iter()
    }

    /// Takes the end of the stream. Gives the text that was held back as the possible start of a
    /// secret, and the note on unknown records that followed the last run.
    pub fn finish(&mut self) -> impl Iterator<Item = Entry> + use<> {
        let mut entries = Vec::new();
        for activity in self.filter.finish() {
            self.add(activity, &mut entries);
        }
        let unknown_records = self.runs.remove(&None).unwrap_or_default().unknown_records;
        let line = unknown_records.last_line();
        entries.extend(unknown_records.into_note().map(|kind| Entry {
            kind,
            run: None,
            line,
            time: None,
            depth: 0,
            section: None,
            model_call: None,
            estimated_cost: None,
        }));
        entries.into_iter()
    }

    fn add(&mut self, activity: Activity, entries: &mut Vec<Entry>) {
        let Activity { run, line, time, step, .. } = activity;
        let open_step = step.and_then(|id| self.steps.get(&id));
        let place = open_step.map(|step| step.inside).unwrap_or_default();
        let is_model_call = open_step.is_some_and(|step| step.section.kind == StepKind::ModelCall);
        let (section, model_call) = (place.section, step.filter(|_| is_model_call));
        let estimated_cost = match activity.kind {
            ActivityKind::Usage { estimated_cost, .. } => estimated_cost,
            _ => None,
        };
        let entry = move |depth, kind| Entry {
            kind,
            run,
            line,
            time,
            depth,
            section,
            model_call,
            estimated_cost,
        };
        for kind in self.read(activity, place).into_iter().flatten() {
            if !kind.is_figure() {
                entries.extend(self.select_run(run, &kind).map(|back| entry(0, back)));
                let back = self.select_section(place, &kind);
                entries.extend(back.map(|back| entry(place.depth.saturating_sub(1), back)));
            }
            if let EntryKind::RunEnd(_) = kind {
                self.runs.remove(&run);
            }
            entries.push(entry(place.depth, kind));
        }
    }

    fn read(&mut self, activity: Activity, place: Place) -> [Option<EntryKind>; 2] {
        let Activity { kind, run, line, time, .. } = activity;
        let entry = match kind {
            ActivityKind::RunStart { id, name, model, .. } => {
                let names: Vec<_> = [&self.source, &name, &model, &id]
                    .into_iter()
                    .flatten()
                    .map(|name| first_line(name))
                    .collect();
                let title = names.join(", ");
                // Unknown records ahead of a run are counted with it.
                let ahead = self.runs.get_mut(&None).map(|outside| &mut outside.unknown_records);
                let unknown_records = ahead.map(std::mem::take).unwrap_or_default();
                self.runs.insert(
                    run,
                    OpenRun { title: title.clone(), unknown_records, ..OpenRun::default() },
                );
                Some(EntryKind::RunStart(title))
            }
            ActivityKind::RunEnd(outcome) => {
                let open = self.runs.get_mut(&run);
                let note =
                    open.and_then(|open| std::mem::take(&mut open.unknown_records).into_note());
                return [note, Some(EntryKind::RunEnd(outcome))];
            }
            ActivityKind::UnknownRecord { marker, tag, .. } if !self.shows_unknown_records => {
                let name = tag.or(marker);
                self.runs.entry(run).or_default().unknown_records.add(name.as_deref(), line);
                None
            }
            ActivityKind::StepStart { id, kind, name, call } => {
                let letters = (kind == StepKind::Agent).then(|| self.next_letters(run));
                let call = call.and_then(|id| self.known_call(Key::of((run, id))));
                let name = first_line(&name);
                self.start_step(
                    Section { id, kind, name, line, started: time, letters, call },
                    place,
                )
            }
            ActivityKind::StepEnd { id, status, .. } => return self.end_step(id, status),
            ActivityKind::Prompt { text, .. } => Some(EntryKind::Prompt(text)),
            ActivityKind::Text { message, text } => {
                Some(EntryKind::Text(Channel::Reply(message), text))
            }
            ActivityKind::Reasoning { message, text } => {
                Some(EntryKind::Text(Channel::Reasoning(message), text))
            }
            ActivityKind::Output { text, .. } => Some(EntryKind::Text(Channel::Output, text)),
            ActivityKind::ToolStart { id, name, args, .. } => {
                let (title, action) = describe(&name, args.as_ref());
                let call = Call { title, started: time, ..self.next_call(run, &name) };
                self.calls.insert(Key::of((run, id)), call.clone());
                Some(EntryKind::Call(call, action))
            }
            ActivityKind::InputAnswer { call: Some(id), args: Some(args), .. } => {
                let edited = self.calls.get_mut(Key::of((run, id))).map(|call| {
                    let (title, action) = describe(&call.name, Some(&args));
                    call.title = title;
                    EntryKind::CallEdited(call.clone(), action)
                });
                let text = match edited {
                    Some(_) => "allowed with other arguments".into(),
                    None => format!("allowed with the arguments {args}"),
                };
                return [Some(note("answer", Level::Info, text)), edited];
            }
            ActivityKind::ToolEnd { id, name, output, is_error, duration, .. } => {
                let key = Key::of((run, id));
                let call = self.calls.remove(key);
                let call =
                    call.unwrap_or_else(|| self.next_call(run, name.as_deref().unwrap_or("tool")));
                let measured =
                    time.zip(call.started).and_then(|(end, start)| end.duration_since(start).ok());
                let duration = duration.or(measured.filter(|length| *length > Duration::ZERO));
                self.ended_calls.insert(key, EndedCall { call: call.clone(), duration });
                let output = without_error_tags(output.unwrap_or_default());
                Some(EntryKind::Result(CallResult { call, output, is_error, duration }))
            }
            ActivityKind::ToolDuration { id, duration } => {
                let ended = self.ended_calls.get_mut(Key::of((run, id)));
                ended.filter(|ended| ended.duration.is_none()).map(|ended| {
                    ended.duration = Some(duration);
                    EntryKind::CallDuration(ended.call.number, duration)
                })
            }
            ActivityKind::Usage { usage, .. } => Some(EntryKind::Usage(usage)),
            other => note_of(other),
        };
        [entry, None]
    }

    fn next_call(&mut self, run: Option<RunId>, name: &str) -> Call {
        let calls = &mut self.runs.entry(run).or_default().calls;
        *calls += 1;
        Call { number: *calls, name: first_line(name), title: String::new(), started: None }
    }

    fn next_letters(&mut self, run: Option<RunId>) -> String {
        let agents = &mut self.runs.entry(run).or_default().agents;
        *agents += 1;
        letters(*agents - 1)
    }

    fn known_call(&self, key: Key) -> Option<Call> {
        self.calls.get(key).or_else(|| Some(&self.ended_calls.get(key)?.call)).cloned()
    }

    fn start_step(&mut self, section: Section, place: Place) -> Option<EntryKind> {
        let (id, is_section) = (section.id, is_section(section.kind));
        let inside =
            if is_section { Place { section: Some(id), depth: place.depth + 1 } } else { place };
        self.steps.insert(id, OpenStep { section: section.clone(), inside });
        match section.kind {
            StepKind::ModelCall => Some(EntryKind::ModelCallStart(section)),
            _ => is_section.then_some(EntryKind::SectionStart(section)),
        }
    }

    fn end_step(&mut self, id: StepId, status: StepStatus) -> [Option<EntryKind>; 2] {
        let Some(OpenStep { section, .. }) = self.steps.remove(&id) else { return [None, None] };
        match section.kind {
            StepKind::Turn => [None, None],
            StepKind::ModelCall => {
                let aborted = || note("⊘ aborted", Level::Warning, "the reply did not finish");
                [
                    Some(EntryKind::ModelCall(section)),
                    (status == StepStatus::Unfinished).then(aborted),
                ]
            }
            _ => [Some(EntryKind::SectionEnd(section, status)), None],
        }
    }

    fn select_run(&mut self, run: Option<RunId>, next: &EntryKind) -> Option<EntryKind> {
        if run.is_none() || std::mem::replace(&mut self.shown_run, run) == run {
            return None;
        }
        let open = self.runs.get(&run).filter(|_| !matches!(next, EntryKind::RunStart(_)))?;
        Some(EntryKind::BackInRun(open.title.clone()))
    }

    fn select_section(&mut self, place: Place, next: &EntryKind) -> Option<EntryKind> {
        let after = if let EntryKind::SectionStart(section) = next {
            Some(section.id)
        } else {
            place.section
        };
        let before = std::mem::replace(&mut self.shown_section, after);
        if before == place.section || matches!(next, EntryKind::SectionEnd(..)) {
            return None;
        }
        let section = &self.steps.get(&place.section?)?.section;
        (section.kind == StepKind::Agent).then(|| EntryKind::BackInSection(section.clone()))
    }
}
