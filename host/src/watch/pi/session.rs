//! Matching Pi's responses to calls, its runs to prompts, and its dialogs to answers.
//!
//! It never reads Pi's life cycle itself: the [`Watch`]'s engine says when a run begins and ends.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::internal::leading_string;
use guestwire_protocol::pi::rpc::{Abort, Disposition, GetState, Prompt, Request, RequestId};
use guestwire_protocol::pi::{Command, Event, Response, ui};
use guestwire_protocol::{AnyRecord, Text};

use super::calls::{CallError, CallId, DialogAnswer, PromptLimits, Prompted};
use super::outbox::Outbox;
use super::probe::{Probe, is_idle};
use super::prompts::{Place, Prompts};
use crate::model::{ActivityKind, Outcome, Pipe, Update, clip};
use crate::runs::HostEvent;
use crate::watch::limits::{Time, earliest};
use crate::watch::{self, Watch};

/// Dialogs beyond this many open ones are cancelled.
const MAX_DIALOGS: usize = 64;

/// More events after an abort than this are no backlog behind a slow host, but a Pi that goes on.
const MAX_BACKLOG: u64 = 4096;

/// What the shell must pass on to the host.
#[derive(Debug)]
pub enum Output {
    Response(CallId, Result<Response, CallError>),
    Prompted(CallId, Result<Prompted, CallError>),
    /// Ask the host, and give its answer to [`Session::answer`] under this id.
    OpenDialog(Text, Box<ui::Request>),
    /// Stop asking.
    CloseDialog(Text),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Pending {
    Command,
    /// The host's own `abort`.
    Abort,
    Prompt,
    /// An `abort` for a prompt that passed a limit.
    OwnAbort,
    /// A `get_state` for an older Pi, sent after this many events.
    Probe(u64),
}

#[derive(Debug, Default)]
pub struct Session {
    pub outbox: Outbox,
    outputs: VecDeque<Output>,
    /// Once its stdin is closed, Pi is cancelled unless it has exited by this time.
    cancel_at: Option<Time>,
    last_call: u64,
    pending: HashMap<CallId, Pending>,
    prompts: Prompts,
    dialogs: Vec<Text>,
    probe: Probe,
    events: u64,
    events_at_abort: u64,
}

impl Session {
    pub fn call(&mut self, command: impl FnOnce(RequestId) -> Command) -> CallId {
        self.send_call(command, Pending::Command)
    }

    pub fn prompt(&mut self, prompt: Prompt, limits: PromptLimits, now: Time) -> CallId {
        let call = self.send_call(|id| prompt.into_command(id), Pending::Prompt);
        self.prompts.add(call, limits, now);
        call
    }

    /// Passes over the answer to a dialog that has closed.
    pub fn answer(&mut self, id: &Text, answer: DialogAnswer) {
        if let Some(position) = self.dialogs.iter().position(|open| open == id) {
            let id = self.dialogs.remove(position);
            self.outbox.send_answer(id, answer);
        }
    }

    /// Takes the end of Pi's stdin.
    pub fn close(&mut self, watch: &Watch, now: Time) {
        if self.outbox.is_open() {
            self.outbox.close();
            self.cancel_at = now.checked_add(watch.limits().drain);
            self.outputs.extend(self.dialogs.drain(..).map(Output::CloseDialog));
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub fn poll_timeout(&self, watch: &Watch) -> Option<Time> {
        if !self.outbox.is_open() {
            return self.cancel_at;
        }
        let abort = self.prompts.abort_deadline(watch.limits().grace);
        earliest([self.probe.deadline(), self.prompts.deadline(), abort.map(|(at, _)| at)])
    }

    /// Takes note that the host has had no room for updates until now. Pi's answer to an abort may be among them.
    pub fn on_held_back(&mut self, now: Time) {
        if self.events - self.events_at_abort <= MAX_BACKLOG {
            self.prompts.restart_grace(now);
        }
    }

    pub fn on_timer(&mut self, watch: &mut Watch, now: Time) {
        if !self.outbox.is_open() {
            if self.cancel_at.take_if(|at| *at <= now).is_some() {
                watch.handle(watch::Event::Cancel, now);
            }
            return;
        }
        if self.probe.take_due(now) {
            self.send_call(|id| GetState::new().into_command(id), Pending::Probe(self.events));
        }
        if self.prompts.expire(now) {
            self.enforce_limits(watch);
        }
        // A Pi that ignores an abort cannot be kept.
        if let Some((at, stop)) = self.prompts.abort_deadline(watch.limits().grace)
            && at <= now
        {
            watch.stop(stop, now);
            self.close(watch, now);
        }
    }

    /// Takes each update of `watch`, as soon as that has given it.
    pub fn on_update(&mut self, update: &Update, watch: &mut Watch, now: Time) {
        match update {
            Update::Item(Pipe::Stdout, item) => self.on_item(item, watch),
            Update::Activity(activity) => self.on_activity(&activity.kind, watch, now),
            _ => return,
        }
        let is_waited_for = self.prompts.has(Place::Accepted) || self.prompts.has(Place::InRun);
        self.probe.on_update(is_waited_for && !watch.engine().is_working(), now);
    }

    fn on_item(&mut self, item: &Item<AnyRecord>, watch: &mut Watch) {
        match &item.kind {
            ItemKind::Record(AnyRecord::Pi(Event::Response(response))) => {
                self.on_response(
                    response.id().and_then(|id| id.to_text()),
                    accepted(response),
                    watch,
                );
            }
            ItemKind::Fault(fault) if fault.tag() == Some("response") => {
                let id = leading_string(&String::from_utf8_lossy(&item.bytes), "id");
                self.on_response(id, Err(CallError::Unreadable), watch);
            }
            ItemKind::Record(AnyRecord::Pi(Event::ExtensionUiRequest(request)))
                if request.is_dialog() =>
            {
                self.open_dialog(request, watch);
            }
            _ => self.events += 1,
        }
    }

    fn on_activity(&mut self, kind: &ActivityKind, watch: &mut Watch, now: Time) {
        match kind {
            ActivityKind::RunStart { .. } => {
                self.prompts.on_run_start();
                if self.prompts.breach(Place::InRun).is_some() {
                    self.enforce_limits(watch);
                }
            }
            ActivityKind::RunEnd(outcome) => self.on_run_end(outcome, watch),
            // Its time ran out, and Pi has gone on without an answer.
            ActivityKind::InputAnswer { id, .. } => {
                let lapsed = self.dialogs.extract_if(.., |open| clip(open) == *id);
                self.outputs.extend(lapsed.map(Output::CloseDialog));
            }
            _ if self.prompts.charge_budgets(kind, now) => self.enforce_limits(watch),
            _ => {}
        }
    }

    fn on_run_end(&mut self, outcome: &Arc<Outcome>, watch: &mut Watch) {
        // If an older Pi went straight on with no prompt to cause it, the prompts wait for that run too.
        if watch.engine().has_open_run() && !self.prompts.has(Place::Accepted) {
            return;
        }
        self.resolve(Place::InRun, &Prompted::Ran(Arc::clone(outcome)));
    }

    fn resolve(&mut self, place: Place, prompted: &Prompted) {
        let calls = self.prompts.take(place).into_iter();
        self.outputs.extend(calls.map(|call| Output::Prompted(call, Ok(prompted.clone()))));
    }

    fn on_response(
        &mut self,
        id: Option<Text>,
        response: Result<Response, CallError>,
        watch: &mut Watch,
    ) {
        let Some(call) = id.and_then(|id| CallId::parse(&id)) else { return };
        match (self.pending.remove(&call), response) {
            (Some(Pending::Command | Pending::Abort), response) => {
                self.outputs.push_back(Output::Response(call, response));
            }
            (Some(Pending::Prompt), Ok(Response::Prompt(reply))) => {
                self.on_accepted(call, reply.data.and_then(|data| data.disposition), watch);
            }
            (Some(Pending::Prompt), response) => {
                self.prompts.remove(call);
                let error = response.err().unwrap_or(CallError::Unreadable);
                self.outputs.push_back(Output::Prompted(call, Err(error)));
            }
            (Some(Pending::Probe(events)), Ok(Response::GetState(reply)))
                if events == self.events
                    && !watch.engine().is_working()
                    && reply.data.as_ref().is_some_and(is_idle) =>
            {
                // The run that this concludes resolves its own prompts.
                watch.engine().handle(HostEvent::Idle);
                self.resolve(Place::Accepted, &Prompted::Handled);
            }
            _ => {}
        }
    }

    fn on_accepted(&mut self, call: CallId, disposition: Option<Disposition>, watch: &mut Watch) {
        self.probe.on_accepted(disposition.as_ref());
        match disposition {
            Some(Disposition::Handled) => {
                self.prompts.remove(call);
                self.outputs.push_back(Output::Prompted(call, Ok(Prompted::Handled)));
            }
            Some(Disposition::Started) => self.prompts.accept(call, Place::Accepted),
            _ if watch.engine().is_working() && !self.prompts.has(Place::Accepted) => {
                self.prompts.accept(call, Place::InRun);
            }
            _ => self.prompts.accept(call, Place::Accepted),
        }
    }

    /// Aborts what Pi is doing, and has the engine judge the run by the limit that it passed.
    fn enforce_limits(&mut self, watch: &mut Watch) {
        if let Some(breach) = self.prompts.breach(Place::InRun) {
            watch.engine().handle(HostEvent::Abort(breach.stop, breach.reason.clone()));
        }
        self.events_at_abort = self.events;
        self.send_call(|id| Abort::new().into_command(id), Pending::OwnAbort);
    }

    fn send_call(
        &mut self,
        command: impl FnOnce(RequestId) -> Command,
        pending: Pending,
    ) -> CallId {
        self.last_call += 1;
        let call = CallId(self.last_call);
        let command = command(call.on_wire());
        self.outbox.send(&command);
        let is_abort = matches!(command, Command::Abort(_));
        let pending =
            if is_abort && pending == Pending::Command { Pending::Abort } else { pending };
        self.pending.insert(call, pending);
        // Pi answers an abort only when its run is over, and an open dialog holds that up.
        if is_abort {
            for id in std::mem::take(&mut self.dialogs) {
                self.outputs.push_back(Output::CloseDialog(id.clone()));
                self.outbox.send_answer(id, DialogAnswer::Cancel);
            }
        }
        call
    }

    fn open_dialog(&mut self, request: &ui::Request, watch: &mut Watch) {
        let Some(id) = request.id().filter(|_| self.outbox.is_open()) else { return };
        let is_working = watch.engine().is_working();
        let is_aborting = self
            .pending
            .values()
            .any(|call| *call == Pending::OwnAbort || (*call == Pending::Abort && is_working));
        if is_aborting {
            self.outbox.send_answer(id, DialogAnswer::Cancel);
        } else if self.dialogs.len() >= MAX_DIALOGS {
            watch.warn(&format!("a dialog was cancelled, since {MAX_DIALOGS} others are open"));
            self.outbox.send_answer(id, DialogAnswer::Cancel);
        } else {
            self.dialogs.push(id.clone());
            self.outputs.push_back(Output::OpenDialog(id, Box::new(request.clone())));
        }
    }
}

fn accepted(response: &Response) -> Result<Response, CallError> {
    match response.success() {
        Some(true) => Ok(response.clone()),
        Some(false) => Err(CallError::Refused(response.error().unwrap_or_default().into())),
        None => Err(CallError::Unreadable),
    }
}
