//! One run in a document.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, SystemTime};

use guestwire_protocol::WireForm;

use super::block::{Body, CallState, Limits, ModelCall, SectionBlock, ToolCall};
use super::blocks::Blocks;
use super::charge::Charge;
use super::clipped::Clipped;
use super::work::{Lane, Rankings, Spending, Work};
use crate::model::{Outcome, RunId, RunResult, Status, StepId, StepKind, StepStatus, Usage};
use crate::recent::{Key, Recent};
use crate::transcript::wording::{indented, shorten};
use crate::transcript::{Action, Call, CallResult, Channel, Entry, EntryKind, Section};

/// How many characters of its first prompt name a run.
const MAX_PROMPT: usize = 160;
/// As many calls as a transcript keeps open.
const MAX_CALLS: usize = 4096;
/// How many running agents the label of plain output names at most.
const MAX_NAMED_AGENTS: usize = 8;
/// The reported duration is trusted if the records' times span at most this multiple of it.
const CLOCK_TOLERANCE: f64 = 1.02;

#[derive(Debug)]
pub struct DocumentRun {
    pub id: RunId,
    pub title: String,
    /// The start of its first prompt, on one line.
    pub prompt: Option<String>,
    /// The outcome, with its answer and result moved to the next two fields.
    pub outcome: Outcome,
    pub answer: Option<Clipped>,
    pub result: Option<Clipped>,
    pub blocks: Blocks,
    pub model_calls: Lane,
    pub tool_calls: Lane,
    pub agents: Lane,
    pub spending: Spending,
    /// The tokens that the stream gives for the run, but for none of its replies.
    pub unassigned: Usage,
    pub rankings: Rankings,
    limits: Limits,
    has_model_calls: bool,
    /// When the latest reply, or a call of that reply, ended. Pi gives a tool call a duration but no
    /// time, and starts it as soon as what came before is done.
    last_end: Option<SystemTime>,
    open_sections: BTreeMap<StepId, OpenSection>,
    /// The tokens so far of each open model call, and its block.
    open_model_calls: HashMap<StepId, (Charge, Option<u64>)>,
    /// The block of each tool call, by the call's number.
    call_blocks: Recent<u64, MAX_CALLS>,
    /// The texts outside any section that a later piece can continue.
    open_texts: OpenTexts,
}

#[derive(Debug)]
struct OpenSection {
    block: u64,
    open_texts: OpenTexts,
    /// The section's letters, if it is an agent that no call started, as those of a workflow are.
    workflow_agent: Option<String>,
}

/// The blocks that the next piece of a text can belong to.
///
/// A reply and its reasoning stay open across a note and across each other, since masking can hold
/// back the last word of either.
#[derive(Debug, Default)]
struct OpenTexts {
    reply: Option<u64>,
    reasoning: Option<u64>,
    output: Option<u64>,
}

impl OpenTexts {
    fn of(&mut self, channel: Channel) -> &mut Option<u64> {
        match channel {
            Channel::Reply(_) => &mut self.reply,
            Channel::Reasoning(_) => &mut self.reasoning,
            Channel::Output => &mut self.output,
        }
    }
}

impl DocumentRun {
    pub fn new(id: RunId, limits: Limits) -> Self {
        Self {
            id,
            title: String::new(),
            prompt: None,
            outcome: Outcome::new(Status::Incomplete, "the input stops ahead of this run's end"),
            answer: None,
            result: None,
            blocks: Blocks::new(limits),
            model_calls: Lane::default(),
            tool_calls: Lane::default(),
            agents: Lane::default(),
            spending: Spending::default(),
            unassigned: Usage::default(),
            rankings: Rankings::default(),
            limits,
            has_model_calls: false,
            last_end: None,
            open_sections: BTreeMap::new(),
            open_model_calls: HashMap::new(),
            call_blocks: Recent::default(),
            open_texts: OpenTexts::default(),
        }
    }

    /// When the run began and how long it took, for both its heading and its timeline.
    ///
    /// A guest's own count can leave out time that its records show, such as a wait for an agent
    /// in the background. The records then decide.
    pub fn extent(&self) -> Option<(SystemTime, Duration)> {
        let lanes = [&self.model_calls, &self.tool_calls, &self.agents];
        let spans = || lanes.into_iter().flat_map(|lane| &lane.spans);
        let end = spans().map(|span| span.end).max()?;
        let start = spans().map(|span| span.start).chain(self.outcome.started).min()?;
        let recorded = end.duration_since(start).ok()?;
        let covers = |reported: &Duration| {
            recorded.as_secs_f64() <= reported.as_secs_f64() * CLOCK_TOLERANCE
        };
        Some((start, self.outcome.duration.filter(covers).unwrap_or(recorded)))
    }

    pub fn time(&self) -> Option<Duration> {
        self.extent().map(|(_, length)| length).or(self.outcome.duration)
    }

    pub fn set_outcome(&mut self, outcome: &Outcome) {
        self.outcome = outcome.clone();
        let result = self.outcome.result.take().and_then(|result| match result {
            RunResult::Value(value) => Some(value),
            RunResult::Task { result, .. } => Some(result?.to_json()),
            RunResult::Command(_) => None,
        });
        let result =
            result.map(|json| json.to_text().map_or_else(|| indented(json.as_str()), Into::into));
        let clipped = |text: String| Clipped::new(&text, self.limits.prose);
        (self.answer, self.result) = (self.outcome.text.take().map(clipped), result.map(clipped));
    }

    pub fn add(&mut self, entry: Entry) {
        let Entry { kind, time, section, model_call, estimated_cost, .. } = entry;
        match kind {
            EntryKind::RunStart(title) => self.title = title,
            EntryKind::RunEnd(outcome) => {
                self.set_outcome(&outcome);
                self.end_unfinished_calls();
            }
            EntryKind::Prompt(text) => self.add_prompt(&text, section),
            EntryKind::Text(channel, piece) => self.add_text(channel, &piece, section),
            EntryKind::SectionStart(started) => self.start_section(started, section),
            EntryKind::SectionEnd(ended, status) => self.end_section(&ended, status, time),
            EntryKind::ModelCallStart(call) => self.start_model_call(&call, section),
            EntryKind::ModelCall(call) => self.end_model_call(&call, time),
            EntryKind::Usage(usage) => {
                self.add_usage(Charge::new(usage, estimated_cost), model_call, section, time)
            }
            EntryKind::Call(call, action) => _ = self.start_call(call, action, section),
            EntryKind::CallEdited(call, action) => self.edit_call(call, action),
            EntryKind::Result(result) => self.end_call(&result, section, time),
            EntryKind::CallDuration(number, duration) => self.set_duration(number, duration),
            EntryKind::Note { label, level, text } => {
                let text = Clipped::new(&text, self.limits.output);
                self.push(section, Body::Note(label, level, text));
            }
            // A document has each run and each section in one piece.
            EntryKind::BackInRun(_) | EntryKind::BackInSection(_) => {}
        }
    }

    fn push(&mut self, section: Option<StepId>, body: Body) -> u64 {
        let parent = section.and_then(|id| self.open_sections.get(&id)).map(|open| open.block);
        match body {
            Body::Prompt(_) | Body::Call(_) => *self.open_texts_in(section) = OpenTexts::default(),
            _ => self.open_texts_in(section).output = None,
        }
        self.blocks.push(parent, body)
    }

    fn open_texts_in(&mut self, section: Option<StepId>) -> &mut OpenTexts {
        let open = section.and_then(|id| self.open_sections.get_mut(&id));
        open.map_or(&mut self.open_texts, |open| &mut open.open_texts)
    }

    fn work(&self, block: u64, name: String, duration: Option<Duration>) -> Work {
        Work { run: self.id, block, name, duration, charge: Charge::default() }
    }

    fn add_prompt(&mut self, text: &str, section: Option<StepId>) {
        if self.prompt.is_none() && section.is_none() {
            let words: Vec<_> = text.split_whitespace().take(MAX_PROMPT).collect();
            self.prompt = (!words.is_empty()).then(|| shorten(&words.join(" "), MAX_PROMPT));
        }
        self.push(section, Body::Prompt(Clipped::new(text.trim_end(), self.limits.prose)));
    }

    fn add_text(&mut self, channel: Channel, piece: &str, section: Option<StepId>) {
        let is_output = channel == Channel::Output;
        let agents = if is_output { self.running_agents() } else { String::new() };
        let section = if is_output { self.only_running_agent().or(section) } else { section };
        let go_on = |body: &mut Body| {
            let text = match body {
                Body::Text(open, text) if *open == channel => text,
                Body::Output(open, text) if is_output && *open == agents => text,
                _ => return false,
            };
            text.push(piece);
            true
        };
        let open_block = *self.open_texts_in(section).of(channel);
        if open_block.and_then(|number| self.blocks.change(number, go_on)) != Some(true) {
            let body = match is_output {
                true => Body::Output(agents, Clipped::new(piece, self.limits.output)),
                false => Body::Text(channel, Clipped::new(piece, self.limits.prose)),
            };
            let block = self.push(section, body);
            *self.open_texts_in(section).of(channel) = Some(block);
        }
    }

    fn only_running_agent(&self) -> Option<StepId> {
        let mut agents =
            self.open_sections.iter().filter(|(_, open)| open.workflow_agent.is_some());
        agents.next().filter(|_| agents.next().is_none()).map(|(id, _)| *id)
    }

    /// As in `agents A, C`. A workflow's agents share one pipe, so no more can be said of who wrote to it.
    fn running_agents(&self) -> String {
        let agents = self.open_sections.values().filter_map(|open| open.workflow_agent.as_deref());
        match &agents.take(MAX_NAMED_AGENTS + 1).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [only] => format!("agent {only}"),
            many if many.len() > MAX_NAMED_AGENTS => "many agents".into(),
            several => format!("agents {}", several.join(", ")),
        }
    }

    fn start_section(&mut self, section: Section, around: Option<StepId>) {
        let (id, call) = (section.id, section.call.as_ref().map(|call| call.number));
        let workflow_agent = section.letters.clone().filter(|_| call.is_none());
        let body = Body::Section(SectionBlock { section, status: None, duration: None }.into());
        let block = match call.and_then(|number| self.call_block(number)) {
            Some(call) => self.blocks.push(Some(call), body),
            None => self.push(around, body),
        };
        self.open_sections
            .insert(id, OpenSection { block, open_texts: OpenTexts::default(), workflow_agent });
    }

    fn end_section(&mut self, section: &Section, status: StepStatus, time: Option<SystemTime>) {
        let Some(OpenSection { block, .. }) = self.open_sections.remove(&section.id) else {
            return;
        };
        let times = section.started.zip(time);
        if matches!(section.kind, StepKind::Agent | StepKind::Node) {
            let work = self.work(block, section.title(), length_of(times));
            self.agents.add(work, times, matches!(status, StepStatus::Failed(_)));
        }
        self.blocks.change(block, |body| {
            if let Body::Section(ended) = body {
                (ended.status, ended.duration) = (Some(status), length_of(times));
            }
        });
    }

    fn start_model_call(&mut self, call: &Section, section: Option<StepId>) {
        self.has_model_calls = true;
        let block = self.push_model_call(&call.name, section);
        self.open_model_calls.insert(call.id, (Charge::default(), block));
    }

    fn push_model_call(&mut self, model: &str, section: Option<StepId>) -> Option<u64> {
        let call = ModelCall { model: model.into(), ..ModelCall::default() };
        self.limits.model_call.map(|_| self.push(section, Body::ModelCall(call)))
    }

    fn end_model_call(&mut self, call: &Section, time: Option<SystemTime>) {
        self.last_end = time;
        let Some((charge, Some(block))) = self.open_model_calls.remove(&call.id) else { return };
        let times = call.started.zip(time);
        let work = Work { charge, ..self.work(block, call.name.clone(), length_of(times)) };
        self.count_reply(&work, time);
        self.model_calls.add(work, times, false);
    }

    fn add_usage(
        &mut self,
        charge: Charge,
        model_call: Option<StepId>,
        section: Option<StepId>,
        time: Option<SystemTime>,
    ) {
        if let Some((sum, _)) = model_call.and_then(|id| self.open_model_calls.get_mut(&id)) {
            *sum += charge;
        } else if self.has_model_calls || charge.usage.is_nothing() {
            self.unassigned += charge.usage;
        } else if let Some(block) = self.push_model_call("", section) {
            // A format that marks no model calls gives the tokens after what they were spent on.
            self.count_reply(&Work { charge, ..self.work(block, String::new(), None) }, time);
        }
    }

    fn count_reply(&mut self, reply: &Work, ended: Option<SystemTime>) {
        self.rankings.add_reply(reply);
        if !reply.charge.usage.is_nothing() {
            self.spending.add(ended, reply.charge);
        }
        self.blocks.change(reply.block, |body| {
            if let Body::ModelCall(call) = body {
                (call.charge, call.duration) = (reply.charge, reply.duration);
            }
        });
    }

    /// The block of the call with this number, unless it was left out.
    fn call_block(&self, number: u64) -> Option<u64> {
        let block = *self.call_blocks.get(Key::of(number))?;
        self.blocks.get(block).map(|_| block)
    }

    fn start_call(&mut self, call: Call, action: Action, section: Option<StepId>) -> u64 {
        let key = Key::of(call.number);
        let call = Call { started: call.started.or(self.last_end), ..call };
        let block =
            self.push(section, Body::Call(ToolCall::new(call, action, &self.limits).into()));
        self.call_blocks.insert(key, block);
        block
    }

    fn edit_call(&mut self, call: Call, action: Action) {
        let Some(block) = self.call_block(call.number) else { return };
        self.blocks.change(block, |body| {
            if let Body::Call(tool) = body {
                **tool = ToolCall::new(
                    Call { started: tool.call.started, ..call },
                    action,
                    &self.limits,
                );
            }
        });
    }

    fn end_call(&mut self, result: &CallResult, section: Option<StepId>, time: Option<SystemTime>) {
        let CallResult { call, duration, is_error, .. } = result;
        let block = self.call_block(call.number);
        let block =
            block.unwrap_or_else(|| self.start_call(call.clone(), Action::Nothing, section));
        let started = self.blocks.change(block, |body| {
            let Body::Call(tool) = body else { return None };
            tool.end(result);
            tool.call.started
        });
        // A reported duration is more accurate than the time of the start, which can be when the
        // model asked for the call.
        let length = duration.unwrap_or_default();
        let start = time.and_then(|end| end.checked_sub(length)).or(started.flatten());
        let times = start.and_then(|start| Some((start, start.checked_add(length)?)));
        self.last_end = self.last_end.max(times.map(|(_, end)| end));
        let work = self.work(block, name_of(call), *duration);
        self.rankings.add_call(&work);
        self.tool_calls.add(work, times, *is_error);
    }

    fn set_duration(&mut self, number: u64, duration: Duration) {
        let Some(block) = self.call_block(number) else { return };
        let name = self.blocks.change(block, |body| {
            let Body::Call(tool) = body else { return String::new() };
            tool.duration = Some(duration);
            name_of(&tool.call)
        });
        self.rankings.add_call(&self.work(block, name.unwrap_or_default(), Some(duration)));
        let mut spans = self.tool_calls.spans.iter_mut();
        if let Some(span) = spans.rfind(|span| span.count == 1 && span.longest.block == block) {
            span.longest.duration = Some(duration);
            span.end = span.start.checked_add(duration).unwrap_or(span.end);
        }
    }

    /// Of a call that has no result, only the start is known.
    fn end_unfinished_calls(&mut self) {
        for block in std::mem::take(&mut self.call_blocks).drain() {
            if let Some(Body::Call(tool)) = self.blocks.get(block).map(|block| &block.body)
                && tool.state == CallState::Unfinished
            {
                let work = self.work(block, name_of(&tool.call) + ", no result", None);
                self.tool_calls.add(work, tool.call.started.map(|start| (start, start)), false);
            }
        }
    }
}

fn name_of(call: &Call) -> String {
    format!("{} {}", call.name, call.title).trim_end().into()
}

/// The time from start to end. A length of zero gives `None` too, since it means that one record
/// gave both times.
fn length_of(times: Option<(SystemTime, SystemTime)>) -> Option<Duration> {
    times.and_then(|(start, end)| end.duration_since(start).ok()).filter(|it| !it.is_zero())
}
