//! The books of one run, and the activities that it gives.

use std::hash::{BuildHasher, Hash, RandomState};
use std::time::SystemTime;

use guestwire_codecs::Item;
use guestwire_protocol::{Json, Text};

use super::dialects::Verdict;
use crate::outcome::clip;
use crate::{
    Activity, ActivityKind, Excerpt, Level, Note, Outcome, Pipe, RunResult, Status, StepId,
    StepKind, StepStatus, Usage,
};

const MAX_NOTES: usize = 20;

/// Past this, the oldest open step is ended as unfinished.
pub(super) const MAX_OPEN_STEPS: usize = 256;

/// What a format says of a run at its start.
#[derive(Debug, Default)]
pub(super) struct Identity<'a> {
    pub id: Option<&'a str>,
    pub name: Option<&'a str>,
    pub model: Option<&'a str>,
    pub traceparent: Option<&'a str>,
}

#[derive(Debug, Default)]
pub(super) struct Run {
    books: Books,
    steps: Vec<OpenStep>,
    activities: Vec<Activity>,
    line: u64,
    /// When the current item was written.
    time: Option<SystemTime>,
    last_step: u64,
    last_message: u64,
    hasher: RandomState,
}

/// What starts afresh with each run.
#[derive(Debug, Default)]
struct Books {
    has_begun: bool,
    id: Option<String>,
    name: Option<String>,
    text: Option<String>,
    result: Option<RunResult>,
    /// Calls and errors.
    tools: Option<(u64, u64)>,
    usage: Usage,
    errors: Vec<Note>,
    warnings: Vec<Note>,
    stderr: Excerpt,
    stdout: Excerpt,
}

#[derive(Debug)]
struct OpenStep {
    key: u64,
    id: StepId,
    parent: Option<StepId>,
    kind: StepKind,
    name: String,
    /// Whether what follows happens inside it.
    encloses: bool,
}

impl Run {
    pub fn move_to<R>(&mut self, item: &Item<R>) {
        (self.line, self.time) = (item.line, item.logged_at);
    }

    /// The record's own time counts for more than its container's.
    pub fn set_time(&mut self, time: Option<SystemTime>) {
        self.time = time.or(self.time);
    }

    pub fn take_activities(&mut self) -> std::vec::Drain<'_, Activity> {
        self.activities.drain(..)
    }

    pub fn emit(&mut self, kind: ActivityKind) {
        self.emit_in(self.current_step(), kind);
    }

    fn emit_in(&mut self, step: Option<StepId>, kind: ActivityKind) {
        self.activities.push(Activity { kind, line: self.line, time: self.time, step });
    }

    /// A verdict that the current item decides.
    pub fn verdict(&self, status: Status, reason: &str) -> Verdict {
        Verdict { status, reason: clip(reason), line: Some(self.line) }
    }

    /// The verdict on a run whose ending, the current item, cannot be read.
    pub fn unreadable(&self, what: &str) -> Verdict {
        self.verdict(Status::Incomplete, &format!("{what} could not be read"))
    }

    /// What stands for one of the guest's ids, which can be of any length.
    pub fn key(&self, id: impl Hash) -> u64 {
        self.hasher.hash_one(id)
    }

    pub fn has_begun(&self) -> bool {
        self.books.has_begun
    }

    /// Begins the run, unless it has begun.
    pub fn begin_as(&mut self, identity: &Identity<'_>) {
        if !std::mem::replace(&mut self.books.has_begun, true) {
            let [id, name, model, traceparent] =
                [identity.id, identity.name, identity.model, identity.traceparent]
                    .map(|it| it.filter(|it| !it.is_empty()).map(clip));
            (self.books.id, self.books.name) = (id.clone(), name.clone());
            self.emit(ActivityKind::RunStart { id, name, model, traceparent });
        }
    }

    pub fn begin(&mut self) {
        self.begin_as(&Identity::default());
    }

    /// Ends what is open, and gives an outcome that still lacks its verdict.
    pub fn end(&mut self) -> Outcome {
        self.begin();
        self.abandon_steps_from(0);
        let Books {
            id, name, text, result, tools, usage, errors, warnings, stderr, stdout, ..
        } = std::mem::take(&mut self.books);
        let (tool_calls, tool_errors) = tools.unzip();
        let (status, reason, line, exit) = (Status::Incomplete, String::new(), None, None);
        Outcome {
            status,
            reason,
            line,
            id,
            name,
            text,
            result,
            tool_calls,
            tool_errors,
            usage,
            exit,
            errors,
            warnings,
            stderr,
            stdout,
        }
    }

    /// Gives what came after the last run to that run, since no other will have it.
    pub fn add_leftovers_to(&mut self, last: &mut Outcome) {
        let books = std::mem::take(&mut self.books);
        last.usage += books.usage;
        last.errors
            .extend(books.errors.into_iter().take(MAX_NOTES.saturating_sub(last.errors.len())));
        let room = MAX_NOTES.saturating_sub(last.warnings.len());
        last.warnings.extend(
            books
                .warnings
                .into_iter()
                .enumerate()
                .filter(|(at, it)| *at < room || it.line.is_none())
                .map(|(_, it)| it),
        );
        last.stderr.append(&books.stderr);
        last.stdout.append(&books.stdout);
    }

    fn current_step(&self) -> Option<StepId> {
        self.steps.iter().rfind(|step| step.encloses).map(|step| step.id)
    }

    /// Starts a step that holds what follows. An open one of the same kind and key is ended first.
    pub fn start_step(&mut self, kind: StepKind, key: impl Hash, name: &str) {
        self.open(kind, &key, name, true);
    }

    /// Starts a step that runs beside others.
    pub fn start_parallel_step(&mut self, kind: StepKind, key: impl Hash, name: &str) {
        self.open(kind, &key, name, false);
    }

    fn open(&mut self, kind: StepKind, key: &impl Hash, name: &str, encloses: bool) {
        self.begin();
        self.end_step(kind, key, StepStatus::Unfinished);
        if self.steps.len() == MAX_OPEN_STEPS {
            self.end_step_at(0, StepStatus::Unfinished);
        }
        self.last_step += 1;
        let (id, name, parent) = (StepId(self.last_step), clip(name), self.current_step());
        self.emit(ActivityKind::StepStart { id, kind, name: name.clone() });
        self.steps.push(OpenStep { key: self.key(key), id, parent, kind, name, encloses });
    }

    fn find_step(&self, kind: StepKind, key: impl Hash) -> Option<usize> {
        let key = self.key(key);
        self.steps.iter().rposition(|step| step.kind == kind && step.key == key)
    }

    pub fn has_step(&self, kind: StepKind, key: impl Hash) -> bool {
        self.find_step(kind, key).is_some()
    }

    /// Ends a step, if it is open, after the steps that it holds. Parallel ones go on.
    pub fn end_step(&mut self, kind: StepKind, key: impl Hash, status: StepStatus) {
        let Some(index) = self.find_step(kind, key) else { return };
        while let Some(inner) = self
            .steps
            .iter()
            .rposition(|it| it.encloses)
            .filter(|&it| it > index && self.steps[index].encloses)
        {
            self.end_step_at(inner, StepStatus::Unfinished);
        }
        self.end_step_at(index, status);
    }

    fn abandon_steps_from(&mut self, first: usize) {
        for index in (first..self.steps.len()).rev() {
            self.end_step_at(index, StepStatus::Unfinished);
        }
    }

    fn end_step_at(&mut self, index: usize, status: StepStatus) {
        let OpenStep { id, parent, kind, name, .. } = self.steps.remove(index);
        self.emit_in(parent, ActivityKind::StepEnd { id, kind, name, status });
    }

    pub fn next_message(&mut self) -> u64 {
        self.last_message += 1;
        self.last_message
    }

    pub fn prompt(&mut self, text: &str) {
        self.begin();
        self.emit(ActivityKind::Prompt { text: text.to_owned() });
    }

    /// A reply that comes whole.
    pub fn say(&mut self, text: &str) {
        self.begin();
        if !text.is_empty() {
            let message = self.next_message();
            self.emit(ActivityKind::Text { message, text: text.to_owned() });
            self.set_answer(text);
        }
    }

    pub fn set_answer(&mut self, text: impl Into<String>) {
        self.books.text = Some(text.into());
    }

    pub fn has_answer(&self) -> bool {
        self.books.text.is_some()
    }

    pub fn set_result(&mut self, result: Option<RunResult>) {
        self.books.result = result;
    }

    /// Says that the format reports tool calls, so that none means 0.
    pub fn tools(&mut self) -> &mut (u64, u64) {
        self.books.tools.get_or_insert_default()
    }

    pub fn start_tool(
        &mut self,
        id: &str,
        name: Option<&str>,
        args: Option<Json>,
        parent: Option<&str>,
    ) {
        self.begin();
        self.tools().0 += 1;
        let (id, name, parent) =
            (id.to_owned(), name.unwrap_or("tool").to_owned(), parent.map(Into::into));
        self.emit(ActivityKind::ToolStart { id, name, args, parent });
    }

    pub fn tool_progress(&mut self, id: &str, output: String) {
        self.begin();
        if !output.is_empty() {
            self.emit(ActivityKind::ToolProgress { id: id.to_owned(), output });
        }
    }

    pub fn end_tool(
        &mut self,
        id: &str,
        name: Option<&str>,
        output: Option<String>,
        is_error: bool,
        millis: Option<u64>,
    ) {
        self.begin();
        self.tools().1 += u64::from(is_error);
        let (id, name, duration) =
            (id.to_owned(), name.map(Into::into), millis.map(std::time::Duration::from_millis));
        self.emit(ActivityKind::ToolEnd { id, name, output, is_error, duration });
    }

    pub fn spend(&mut self, usage: Usage, provider: Option<&str>, model: Option<&str>) {
        self.books.usage += usage;
        self.emit(ActivityKind::Usage {
            usage,
            provider: provider.map(clip),
            model: model.map(clip),
        });
    }

    pub fn log(&mut self, level: Level, message: impl Into<String>) {
        self.emit(ActivityKind::Log { level, message: message.into(), payload: None });
    }

    pub fn output(&mut self, pipe: Pipe, text: String) {
        match pipe {
            Pipe::Stdout => self.books.stdout.push(&text),
            Pipe::Stderr => self.books.stderr.push(&text),
        }
        self.emit(ActivityKind::Output { pipe, text });
    }

    pub fn warn(&mut self, message: &str) {
        note(&mut self.books.warnings, self.line, message);
        self.emit(ActivityKind::Warning { message: message.to_owned() });
    }

    /// A warning that no line gives, and that is kept however many came before.
    #[cfg(feature = "tokio")]
    pub fn warn_of_ending(&mut self, message: String) {
        self.books.warnings.push(Note { line: None, message: message.clone() });
        self.emit(ActivityKind::Warning { message });
    }

    pub fn error(&mut self, message: &str) {
        note(&mut self.books.errors, self.line, message);
        self.emit(ActivityKind::Error { message: message.to_owned() });
    }
}

fn note(notes: &mut Vec<Note>, line: u64, message: &str) {
    if notes.len() < MAX_NOTES {
        notes.push(Note { line: Some(line), message: clip(message) });
    }
}

/// The guest's words, or `fallback` if it gave none.
pub(super) fn words<'a>(text: Option<&'a Text>, fallback: &'a str) -> &'a str {
    text.map(Text::as_str).filter(|text| !text.is_empty()).unwrap_or(fallback)
}
