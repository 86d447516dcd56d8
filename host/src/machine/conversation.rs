//! The host's side of a session: the handshake, the calls in flight, the turns and the answers.
//!
//! This module does not interpret the records of a run. The engine reports what became of each prompt.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use guestwire_codecs::{Encoder, Item};
use guestwire_protocol::AnyRecord;

use super::ask::{Answer, Ask, AskForm};
use super::calls::{CallError, CallId};
use super::output::Output;
use super::prompt::{Prompt, PromptLimits, TurnId};
use super::protocol::{Handshake, Message, Protocol};
use super::turns::{Turn, unanswered};
use crate::model::{ActivityKind, HostAct, Outcome, Pipe, Status, Stop, Update};
use crate::runs::Verdict;
use crate::watch::{Input, Time, Watch, earliest, is_due};

/// While this many bytes wait to be written to the agent, callers should hold back calls and prompts.
const MAX_UNWRITTEN: usize = 1 << 20;

/// An agent that sends more requests while this many bytes wait for it is stopped, since the
/// answers would fill the host's memory.
const MAX_UNREAD: usize = 64 << 20;

/// A request beyond this many open ones is dismissed.
const MAX_OPEN_REQUESTS: usize = 64;

/// How long an agent that may be idle must be quiet before it is asked whether it is.
const QUIET: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Conversation {
    protocol: Box<dyn Protocol>,
    pub stage: SessionStage,
    /// Whether the session has ever been ready for a prompt.
    pub has_begun: bool,
    pub session_id: Option<String>,
    pub unwritten: BytesMut,
    pub outputs: VecDeque<Output>,
    last_number: u64,
    /// The host's requests that have no response yet, by their ids on the wire.
    requests: HashMap<String, Purpose>,
    /// The open turns, oldest first.
    turns: Vec<Turn>,
    /// The answers so far to each request that has several questions.
    partial_answers: HashMap<String, Vec<Option<Answer>>>,
    ask_if_idle_at: Option<Time>,
    events: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SessionStage {
    Handshake,
    Ready,
    /// Nothing more is sent. The agent is cancelled unless it has exited by `cancel_at`.
    Closed {
        cancel_at: Option<Time>,
        failure: Option<CallError>,
    },
}

/// Why a request was sent.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Purpose {
    Handshake,
    Call(CallId),
    InterruptCall(CallId),
    /// A query whether the agent is idle, with the count of its events at that time. The response
    /// is out of date if another event has come since.
    IdleQuery(u64),
}

impl Conversation {
    pub fn new(protocol: Box<dyn Protocol>) -> Self {
        Self {
            protocol,
            stage: SessionStage::Ready,
            has_begun: true,
            session_id: None,
            unwritten: BytesMut::new(),
            outputs: VecDeque::new(),
            last_number: 0,
            requests: HashMap::new(),
            turns: Vec::new(),
            partial_answers: HashMap::new(),
            ask_if_idle_at: None,
            events: 0,
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.stage, SessionStage::Closed { .. })
    }

    pub fn has_room(&self) -> bool {
        self.unwritten.len() < MAX_UNWRITTEN
    }

    pub fn has_turns(&self) -> bool {
        !self.turns.is_empty()
    }

    pub fn shake_hands(&mut self, response: Option<AnyRecord>, watch: &mut Watch, now: Time) {
        let (_, id) = self.next_id();
        match self.protocol.handshake(&id, response) {
            Ok(Handshake::Send(records)) => {
                (self.stage, self.has_begun) = (SessionStage::Handshake, false);
                self.requests.insert(id, Purpose::Handshake);
                records.iter().for_each(|record| self.send(record, watch, now));
            }
            Ok(Handshake::Done(session_id)) => {
                (self.stage, self.has_begun, self.session_id) =
                    (SessionStage::Ready, true, session_id);
            }
            Err(error) => self.close(Some(error), watch, now),
        }
    }

    /// The prompt is sent when every earlier turn is over.
    pub fn prompt(&mut self, prompt: Prompt, now: Time) -> TurnId {
        let (number, id) = self.next_id();
        let mut turn = Turn::new(TurnId(number), id, prompt.limits, now);
        turn.unsent = Some(prompt);
        self.turns.push(turn);
        TurnId(number)
    }

    /// Sends a prompt at once, so that the agent decides whether it joins the run under way.
    pub fn send_prompt(
        &mut self,
        prompt: impl FnOnce(&str) -> AnyRecord,
        limits: PromptLimits,
        watch: &mut Watch,
        now: Time,
    ) -> TurnId {
        let (number, id) = self.next_id();
        self.send(&prompt(&id), watch, now);
        self.turns.push(Turn::new(TurnId(number), id, limits, now));
        TurnId(number)
    }

    pub fn interrupt(&mut self, id: TurnId) {
        if let Some(turn) = self.turns.iter_mut().find(|turn| turn.id == id) {
            turn.interrupt(Stop::Cancel, "the host interrupted the run");
        }
    }

    pub fn call(
        &mut self,
        command: impl FnOnce(&mut dyn Protocol, &str) -> Result<AnyRecord, CallError>,
        watch: &mut Watch,
        now: Time,
    ) -> Result<CallId, CallError> {
        let (number, id) = self.next_id();
        let (command, call) = (command(&mut *self.protocol, &id)?, CallId(number));
        if watch.engine().format().and_then(|it| it.input_format()) != Some(command.format()) {
            return Err(CallError::Unsupported("the command is another agent's".into()));
        }
        self.send(&command, watch, now);
        if self.protocol.is_interrupt(&command) {
            self.requests.insert(id, Purpose::InterruptCall(call));
            self.dismiss_questions(watch, now);
        } else {
            self.requests.insert(id, Purpose::Call(call));
        }
        Ok(call)
    }

    /// Answers `ask`, unless its request is no longer open. A request with several questions gets
    /// one response, when all have their answers.
    pub fn answer(&mut self, ask: &Ask, answer: Answer, watch: &mut Watch, now: Time) {
        let questions = &watch.engine().exchange().questions;
        self.partial_answers.retain(|id, _| questions.get(id).is_some());
        if questions.get(&ask.id).is_none() {
            return;
        }
        if let Answer::Record(record) = answer {
            return self.send(&record, watch, now);
        }
        let answers = self.partial_answers.entry(ask.id.clone()).or_default();
        answers.resize(ask.parts, None);
        answers[ask.part] = Some(answer);
        if let Some(answers) = answers.iter().cloned().collect::<Option<Vec<_>>>() {
            self.partial_answers.remove(&ask.id);
            self.send(&self.protocol.answer(&ask.id, &ask.record, &answers), watch, now);
        }
    }

    pub fn close(&mut self, failure: Option<CallError>, watch: &Watch, now: Time) {
        if !self.is_closed() {
            self.stage =
                SessionStage::Closed { cancel_at: now.checked_add(watch.limits.drain), failure };
        }
    }

    pub fn poll_timeout(&self, watch: &Watch) -> Option<Time> {
        let turns = self.turns.iter().map(|turn| turn.deadline(watch.limits.grace));
        match self.stage {
            _ if !watch.is_undisturbed() => None,
            SessionStage::Closed { cancel_at, .. } => cancel_at,
            _ => earliest(turns.chain([self.ask_if_idle_at])),
        }
    }

    pub fn on_timer(&mut self, watch: &mut Watch, now: Time) {
        if !is_due(self.poll_timeout(watch), now) {
            return;
        }
        if self.is_closed() {
            return watch.stop(Stop::Cancel, now);
        }
        if self.ask_if_idle_at.take_if(|at| *at <= now).is_some() {
            let (_, id) = self.next_id();
            if let Some(query) = self.protocol.idle_query(&id) {
                self.send(&query, watch, now);
                self.requests.insert(id, Purpose::IdleQuery(self.events));
            }
        }
        let grace = watch.limits.grace;
        for turn in self.turns.iter_mut().filter(|turn| is_due(turn.deadline(grace), now)) {
            match &turn.interruption {
                None => turn.interrupt(Stop::Timeout, "the prompt reached its time limit"),
                // An agent that ignores an interrupt cannot be kept.
                Some(interruption) => watch.stop(interruption.stop, now),
            }
        }
    }

    /// Call this with each update as soon as the watch gives it, ahead of its delivery to the host.
    pub fn observe(&mut self, update: &Update, watch: &mut Watch, now: Time) {
        match update {
            Update::Item(Pipe::Stdout, item) => self.read(item, watch, now),
            Update::Activity(activity) => match &activity.kind {
                ActivityKind::RunStart { id: Some(id), .. } => self.session_id = Some(id.clone()),
                kind @ (ActivityKind::Usage { .. } | ActivityKind::ToolStart { .. }) => {
                    let is_running =
                        |turn: &&mut Turn| watch.engine().runs_prompt(&turn.request_id);
                    self.turns.iter_mut().filter(is_running).for_each(|turn| turn.charge(kind));
                }
                _ => {}
            },
            _ => return,
        }
        self.ask_if_idle_at = watch.engine().may_be_idle().then(|| now + QUIET);
    }

    /// Ends the turns that have their outcomes, passes on interrupts, and sends the next prompt.
    /// Call it between items, and after each of the host's own acts.
    pub fn advance(&mut self, watch: &mut Watch, now: Time) {
        while let Some((id, end)) = watch.follower.engine.exchange_mut().prompts.next_end() {
            let ended = self.turns.extract_if(.., |turn| turn.request_id == id);
            self.outputs.extend(ended.map(|turn| Output::TurnEnd(turn.id, end.clone())));
        }
        if let Some(last) = watch.outcome() {
            return self.end_all(last);
        }
        self.pass_on_interruptions(watch, now);
        let may_send = self.stage == SessionStage::Ready
            && watch.is_undisturbed()
            && self.turns.iter().all(|turn| turn.unsent.is_some());
        if let Some(turn) = self.turns.first_mut().filter(|_| may_send)
            && let Some(prompt) = turn.unsent.take()
        {
            let record = self.protocol.prompt(&turn.request_id, &prompt);
            self.send(&record, watch, now);
        }
        watch.awaits_handshake = self.stage == SessionStage::Handshake;
        watch.awaits_response = !self.requests.is_empty() || self.is_interrupting();
    }

    fn end_all(&mut self, last: &Arc<Outcome>) {
        for turn in self.turns.drain(..) {
            let verdict = match (&self.stage, last.exit.filter(|exit| !exit.is_success())) {
                (SessionStage::Closed { failure: Some(error), .. }, _) => {
                    Verdict::new(Status::Failed, &format!("the session did not begin: {error}"))
                }
                (_, Some(exit)) if !last.was_stopped => Verdict::by_exit(Some(exit)),
                _ => Verdict::new(Status::Incomplete, "the prompt was never answered"),
            };
            self.outputs.push_back(Output::TurnEnd(turn.id, unanswered(verdict, Some(last))));
        }
        for (_, purpose) in self.requests.drain() {
            if let Purpose::Call(call) | Purpose::InterruptCall(call) = purpose {
                let error = CallError::Gone(Arc::clone(last));
                self.outputs.push_back(Output::Response(call, Err(error)));
            }
        }
    }

    /// Sends the agent an interrupt for each interrupted turn, and gives the engine the reason for
    /// the run's verdict. A turn whose prompt was not sent yet just ends.
    fn pass_on_interruptions(&mut self, watch: &mut Watch, now: Time) {
        let is_withdrawn = |turn: &mut Turn| turn.unsent.is_some() && turn.interruption.is_some();
        for turn in self.turns.extract_if(.., is_withdrawn) {
            let stop = turn.interruption.map_or(Stop::Cancel, |it| it.stop);
            let end = unanswered(Verdict::stopped(stop), None);
            self.outputs.push_back(Output::TurnEnd(turn.id, end));
        }
        if !watch.is_undisturbed() {
            return;
        }
        let mut must_tell = false;
        for turn in &mut self.turns {
            let Some(interruption) = &mut turn.interruption else { continue };
            let reaches_run =
                !interruption.has_reached_run && watch.engine().runs_prompt(&turn.request_id);
            if reaches_run {
                interruption.has_reached_run = true;
                watch.tell(HostAct::Interrupt(interruption.stop, interruption.reason.clone()));
            }
            if reaches_run || interruption.told_at.is_none() {
                interruption.told_at = Some(now);
                must_tell = true;
            }
        }
        if must_tell {
            let (_, id) = self.next_id();
            if let Some(interrupt) = self.protocol.interrupt(&id) {
                self.send(&interrupt, watch, now);
            }
            self.dismiss_questions(watch, now);
        }
    }

    fn is_interrupting(&self) -> bool {
        self.turns.iter().any(|turn| turn.interruption.is_some())
    }

    fn dismiss_questions(&mut self, watch: &mut Watch, now: Time) {
        let questions = watch.engine().exchange().questions.iter();
        let dismissals = questions.filter_map(|question| self.protocol.dismissal(&question.id));
        for record in dismissals.collect::<Vec<_>>() {
            self.send(&record, watch, now);
        }
    }

    fn read(&mut self, item: &Item<AnyRecord>, watch: &mut Watch, now: Time) {
        match (self.protocol.read(item, &watch.engine().exchange().questions), item.record()) {
            (Message::Response(id, result), record) => {
                let response = result.and_then(|()| record.ok_or(CallError::Unreadable));
                self.on_response(&id, response, watch, now);
            }
            (Message::Request(id, forms), Some(record)) => {
                self.on_request(&id, forms, record, watch, now);
            }
            (Message::Refused(refusal), _) if !self.stop_if_flooded(watch, now) => {
                self.send(&refusal, watch, now)
            }
            _ => self.events += 1,
        }
    }

    fn on_response(
        &mut self,
        id: &str,
        response: Result<&AnyRecord, CallError>,
        watch: &mut Watch,
        now: Time,
    ) {
        match (self.requests.remove(id), response) {
            (Some(Purpose::Call(call) | Purpose::InterruptCall(call)), response) => {
                self.outputs.push_back(Output::Response(call, response.cloned().map(Box::new)));
            }
            (Some(Purpose::Handshake), _) if self.is_closed() => {}
            (Some(Purpose::Handshake), Ok(record)) => {
                self.shake_hands(Some(record.clone()), watch, now);
            }
            (Some(Purpose::Handshake), Err(error)) => self.close(Some(error), watch, now),
            (Some(Purpose::IdleQuery(events)), Ok(record))
                if events == self.events
                    && watch.engine().may_be_idle()
                    && self.protocol.says_idle(record) =>
            {
                watch.tell(HostAct::FindIdle);
            }
            _ => {}
        }
    }

    fn on_request(
        &mut self,
        id: &str,
        forms: Vec<AskForm>,
        record: &AnyRecord,
        watch: &mut Watch,
        now: Time,
    ) {
        let is_called_off = |purpose: &Purpose| matches!(purpose, Purpose::InterruptCall(_));
        let is_interrupted = self.is_interrupting()
            || (watch.engine().is_working() && self.requests.values().any(is_called_off));
        let parts = forms.len();
        if self.is_closed() || self.stop_if_flooded(watch, now) {
            return;
        }
        if let Some(dismissal) = self.protocol.dismissal(id).filter(|_| is_interrupted) {
            self.send(&dismissal, watch, now);
        } else if watch.engine().exchange().questions.iter().len() > MAX_OPEN_REQUESTS {
            watch.warn(&format!(
                "a request was dismissed, since {MAX_OPEN_REQUESTS} others are open"
            ));
            self.send(&self.protocol.answer(id, record, &vec![Answer::Dismiss; parts]), watch, now);
        } else {
            let ask =
                |(part, form)| Ask { id: id.into(), form, record: record.clone(), part, parts };
            let asks = forms.into_iter().enumerate().map(ask);
            self.outputs.extend(asks.map(|ask| Output::Ask(Box::new(ask))));
        }
    }

    /// Stops an agent that keeps sending requests without reading the answers. Returns whether the
    /// agent is doing that.
    fn stop_if_flooded(&mut self, watch: &mut Watch, now: Time) -> bool {
        let is_flooded = self.unwritten.len() > MAX_UNREAD;
        if is_flooded && !self.is_closed() {
            watch.warn("the agent goes on asking and reads no answer, so it was stopped");
            self.close(None, watch, now);
            watch.stop(Stop::Cancel, now);
        }
        is_flooded
    }

    fn next_id(&mut self) -> (u64, String) {
        self.last_number += 1;
        (self.last_number, self.protocol.request_id(self.last_number))
    }

    /// Queues `record` for stdin. It counts as sent from now on, so that a prompt which the agent
    /// never reads still gets its outcome.
    fn send(&mut self, record: &AnyRecord, watch: &mut Watch, now: Time) {
        if !self.is_closed() {
            let start = self.unwritten.len();
            // Encoding cannot fail: these formats need only an object, and a typed command is
            // always one.
            _ = Encoder::new(record.format()).encode(record, &mut self.unwritten);
            watch.handle(Input::Wrote(&self.unwritten[start..]), now);
        }
    }
}
