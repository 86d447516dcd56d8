//! The task between a [`Client`](super::Client) and its Pi. It never waits on Pi's stdin or on a dialog.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use guestwire_codecs::{Encoder, Item, ItemKind};
use guestwire_protocol::internal::leading_string;
use guestwire_protocol::pi::rpc::{Disposition, GetState, Prompt, Request, State};
use guestwire_protocol::pi::{Command, Event, Response, ui};
use guestwire_protocol::{AnyRecord, Format, Text, format::PiCommands};
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use super::{Accepted, CallError, DialogAnswer, OnDialog, OnUpdate, Prompted, Reply, Unsent};
use crate::{Activity, ActivityKind, Guest, GuestStdin, Outcome, Pipe, Tracker, Update};

/// Dialogs beyond this many open ones are cancelled.
const MAX_DIALOGS: usize = 64;

/// While this much waits for Pi to read it, no call is taken and no dialog is answered.
const MAX_UNWRITTEN: usize = 1 << 20;

/// How long an old Pi must be quiet before it is asked whether its prompt is over.
const QUIET: Duration = Duration::from_millis(250);

pub(super) enum Message {
    Call(Call),
    Close,
}

pub(super) enum Call {
    Command(Unsent, Reply<Response>),
    Prompt(Prompt, Reply<Prompted>),
}

enum Pending {
    Command(Reply<Response>),
    Prompt(Reply<Prompted>),
    /// The router's own `get_state`, sent after this many events.
    Probe(u64),
}

pub(super) struct Router {
    on_dialog: OnDialog,
    /// How long Pi may stay once its stdin is closed.
    drain: Duration,
    dialogs: JoinSet<ui::Answer>,
    unwritten: BytesMut,
    last_id: u64,
    pending: HashMap<Text, Pending>,
    /// The accepted prompts whose run is still to end.
    waiting: Vec<Reply<Prompted>>,
    /// The supervisor's tracker cannot be told that an old Pi's run has settled, so this is a second.
    tracker: Tracker,
    /// Whether Pi's responses give no disposition, as before 0.99.0.
    is_old: bool,
    probe_at: Option<Instant>,
    events: u64,
}

impl Router {
    pub fn start(
        guest: Guest,
        drain: Duration,
        on_update: OnUpdate,
        on_dialog: OnDialog,
    ) -> (mpsc::Sender<Message>, watch::Receiver<Option<Arc<Outcome>>>) {
        let ((sender, messages), (report, finished)) = (mpsc::channel(1), watch::channel(None));
        let router = Self {
            on_dialog,
            drain,
            dialogs: JoinSet::new(),
            unwritten: BytesMut::new(),
            last_id: 0,
            pending: HashMap::new(),
            waiting: Vec::new(),
            tracker: Tracker::new(Format::Pi),
            is_old: false,
            probe_at: None,
            events: 0,
        };
        tokio::spawn(async move { report.send(router.run(guest, messages, on_update).await) });
        (sender, finished)
    }

    /// Its end drops every reply that is still owed, which fails those calls.
    async fn run(
        mut self,
        mut guest: Guest,
        mut messages: mpsc::Receiver<Message>,
        mut on_update: OnUpdate,
    ) -> Option<Arc<Outcome>> {
        let (mut stdin, mut cancel_at, mut has_clients) = (guest.take_stdin(), None, true);
        loop {
            let takes_calls = has_clients && self.unwritten.len() < MAX_UNWRITTEN;
            tokio::select! {
                update = guest.next() => {
                    let update = update?;
                    on_update(&update);
                    match update {
                        Update::Item(Pipe::Stdout, item) => self.read(&item),
                        Update::Finished(outcome) => {
                            if self.tracker.engine().has_open_run() {
                                self.end_prompts(&Prompted::Ran(Arc::clone(&outcome)));
                            }
                            return Some(outcome);
                        }
                        _ => {}
                    }
                }
                message = messages.recv(), if takes_calls => match message {
                    Some(Message::Call(Call::Command(command, reply))) => self.call(command, Pending::Command(reply)),
                    Some(Message::Call(Call::Prompt(prompt, reply))) => self.call(Box::new(|id| prompt.into_command(id)), Pending::Prompt(reply)),
                    Some(Message::Close) => (stdin, cancel_at) = (None, Instant::now().checked_add(self.drain)),
                    None => {
                        has_clients = false;
                        guest.cancel();
                    }
                },
                written = write(&mut stdin, &mut self.unwritten) => {
                    // Pi no longer reads, so no call can ever be answered.
                    if !written {
                        (stdin, cancel_at) = (None, Instant::now().checked_add(self.drain));
                    }
                }
                Some(answer) = self.dialogs.join_next() => answer.into_iter().for_each(|answer| self.send(&answer.into())),
                () = at(&mut self.probe_at) => self.call(Box::new(|id| GetState::new().into_command(id)), Pending::Probe(self.events)),
                () = at(&mut cancel_at) => guest.cancel(),
            }
        }
    }

    fn call(&mut self, command: Unsent, pending: Pending) {
        self.last_id += 1;
        let id = Text::from(format!("guestwire-{}", self.last_id));
        self.send(&command(id.clone().into()));
        self.pending.insert(id, pending);
    }

    fn send(&mut self, command: &Command) {
        // A typed command is always an object, which is all that this format asks for.
        _ = Encoder::new(PiCommands).encode(command, &mut self.unwritten);
    }

    fn read(&mut self, item: &Item<AnyRecord>) {
        let mut activities = self.tracker.push(item).collect::<Vec<Activity>>().into_iter();
        if let Some(outcome) = activities.find_map(|it| {
            if let ActivityKind::RunEnd(outcome) = it.kind { Some(outcome) } else { None }
        }) {
            // If a start ended it, Pi has gone straight on, and the prompts wait for that run too.
            if !self.tracker.engine().has_open_run() {
                self.end_prompts(&Prompted::Ran(outcome));
            }
        }
        match &item.kind {
            ItemKind::Record(AnyRecord::Pi(Event::Response(response))) => {
                self.settle(response.id().and_then(|id| id.to_text()), accepted(response))
            }
            ItemKind::Fault(fault) if fault.tag() == Some("response") => {
                self.settle(
                    leading_string(&String::from_utf8_lossy(&item.bytes), "id"),
                    Err(CallError::Unreadable),
                );
            }
            ItemKind::Record(AnyRecord::Pi(Event::ExtensionUiRequest(request)))
                if request.is_dialog() =>
            {
                self.open_dialog(request)
            }
            _ => self.events += 1,
        }
        let may_be_over =
            self.is_old && !self.waiting.is_empty() && !self.tracker.engine().is_working();
        self.probe_at = may_be_over.then(|| Instant::now() + QUIET);
    }

    fn settle(&mut self, id: Option<Text>, response: Accepted) {
        match (id.and_then(|id| self.pending.remove(&id)), response) {
            (Some(Pending::Command(reply)), response) => _ = reply.send(response),
            (Some(Pending::Prompt(reply)), Ok(Response::Prompt(accepted))) => {
                match accepted.data.and_then(|data| data.disposition) {
                    Some(Disposition::Handled) => _ = reply.send(Ok(Prompted::Handled)),
                    disposition => {
                        self.is_old = disposition.is_none();
                        self.waiting.push(reply);
                    }
                }
            }
            (Some(Pending::Prompt(reply)), response) => {
                _ = reply.send(Err(response.err().unwrap_or(CallError::Unreadable)))
            }
            (Some(Pending::Probe(events)), Ok(Response::GetState(reply)))
                if events == self.events
                    && !self.tracker.engine().is_working()
                    && reply.data.as_ref().is_some_and(is_idle) =>
            {
                let prompted = self
                    .tracker
                    .handle(crate::runs::HostEvent::Idle)
                    .find_map(|it| {
                        if let ActivityKind::RunEnd(outcome) = it.kind {
                            Some(outcome)
                        } else {
                            None
                        }
                    })
                    .map_or(Prompted::Handled, Prompted::Ran);
                self.end_prompts(&prompted);
            }
            _ => {}
        }
    }

    fn end_prompts(&mut self, prompted: &Prompted) {
        self.waiting.drain(..).for_each(|reply| _ = reply.send(Ok(prompted.clone())));
    }

    fn open_dialog(&mut self, request: &ui::Request) {
        let Some(answer) =
            request.id().map(ui::Answer::new).filter(|_| self.unwritten.len() < MAX_UNWRITTEN)
        else {
            return;
        };
        if self.dialogs.len() >= MAX_DIALOGS {
            return self.send(&answer.with_cancelled(true).into());
        }
        // In a task of its own, so that a handler which panics only cancels its dialog.
        let mut handler = JoinSet::new();
        handler.spawn((self.on_dialog)(request.clone()));
        self.dialogs.spawn(async move {
            match handler.join_next().await {
                Some(Ok(DialogAnswer::Value(value))) => answer.with_value(value),
                Some(Ok(DialogAnswer::Confirmed(confirmed))) => answer.with_confirmed(confirmed),
                _ => answer.with_cancelled(true),
            }
        });
    }
}

fn is_idle(state: &State) -> bool {
    state.is_streaming != Some(true) && state.is_compacting != Some(true)
}

fn accepted(response: &Response) -> Accepted {
    match response.success() {
        Some(true) => Ok(response.clone()),
        Some(false) => Err(CallError::Refused(response.error().unwrap_or_default().into())),
        None => Err(CallError::Unreadable),
    }
}

/// Writes once, if there is something to write. `false` if the pipe is broken.
async fn write(stdin: &mut Option<GuestStdin>, unwritten: &mut BytesMut) -> bool {
    match stdin {
        Some(stdin) if !unwritten.is_empty() => matches!(stdin.write_buf(unwritten).await, Ok(1..)),
        _ => std::future::pending().await,
    }
}

/// Completes at the deadline, and clears it.
async fn at(deadline: &mut Option<Instant>) {
    let Some(time) = *deadline else { return std::future::pending().await };
    sleep_until(time).await;
    *deadline = None;
}
