//! The task between a client and its Pi. It gives a [`Session`] its I/O, and never waits on Pi's stdin or on a dialog.

use std::collections::HashMap;
use std::future::pending;
use std::sync::Arc;

use bytes::BytesMut;
use guestwire_protocol::Text;
use guestwire_protocol::pi::rpc::{Prompt, RequestId};
use guestwire_protocol::pi::{Command, Response, ui};
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{AbortHandle, JoinSet};

use crate::model::{Outcome, Update};
use crate::rt::connection::Boxed;
use crate::rt::driver::Driver;
use crate::rt::guest::{Delivery, deliver};
use crate::rt::stdin::GuestStdin;
use crate::watch::pi::{CallError, CallId, DialogAnswer, Output, PromptLimits, Prompted, Session};

/// Where a call's result goes.
type Reply<T> = oneshot::Sender<Result<T, CallError>>;

pub enum Call {
    /// It is given its id when it is sent.
    Command(Box<dyn FnOnce(RequestId) -> Command + Send>, Reply<Response>),
    Prompt(Box<Prompt>, PromptLimits, Reply<Prompted>),
}

pub struct Hooks {
    pub on_update: Box<dyn FnMut(&Update) + Send>,
    pub on_dialog: Box<dyn FnMut(ui::Request) -> Boxed<DialogAnswer> + Send>,
    pub updates: mpsc::Sender<Update>,
}

pub struct Task {
    driver: Driver,
    session: Session,
    hooks: Hooks,
    responses: HashMap<CallId, Reply<Response>>,
    prompts: HashMap<CallId, Reply<Prompted>>,
    /// Each in a task of its own, so that a handler which panics only cancels its dialog.
    handlers: JoinSet<DialogAnswer>,
    dialogs: Vec<(Text, AbortHandle)>,
    finished: watch::Sender<Option<Arc<Outcome>>>,
}

impl Task {
    pub fn new(
        driver: Driver,
        hooks: Hooks,
        finished: watch::Sender<Option<Arc<Outcome>>>,
    ) -> Self {
        let (responses, prompts, handlers, dialogs) = Default::default();
        Self {
            driver,
            session: Session::default(),
            hooks,
            responses,
            prompts,
            handlers,
            dialogs,
            finished,
        }
    }

    /// Its end drops every reply that is still owed, which fails those calls.
    pub async fn run(
        mut self,
        mut calls: mpsc::Receiver<Call>,
        mut close: mpsc::UnboundedReceiver<()>,
    ) {
        let mut stdin = self.driver.stdin.take().map(|pipe| Stdin { pipe, is_flushed: true });
        let (updates, mut has_clients) = (self.hooks.updates.clone(), true);
        loop {
            let now = self.driver.now();
            self.session.on_timer(&mut self.driver.input.watch, now);
            let delivery = deliver(&updates, || self.next_update());
            self.pass_on_outputs();
            match delivery {
                Delivery::Finished => return,
                // `close` must not wait for a stream that nobody reads.
                Delivery::NeedsRoom if self.finished.borrow().is_none() => {
                    _ = self
                        .driver
                        .input
                        .watch
                        .final_outcome(now)
                        .map(|outcome| self.finished.send(Some(outcome)));
                }
                _ => {}
            }
            stdin.take_if(|_| !self.session.outbox.is_open());
            let deadline = self.session.poll_timeout(&self.driver.input.watch);
            let takes_calls = has_clients && self.session.outbox.has_room();
            tokio::select! {
                () = self.driver.turn(deadline) => {}
                _ = updates.reserve(), if delivery == Delivery::NeedsRoom => {}
                Some(call) = calls.recv(), if takes_calls => self.send(call),
                request = close.recv(), if has_clients => {
                    has_clients = request.is_some();
                    if has_clients { self.close() } else { self.driver.canceller.cancel() }
                }
                // Once Pi no longer reads, no call can ever be answered.
                is_open = write(&mut stdin, &mut self.session.outbox.unwritten) => if !is_open { self.close() },
                Some(handled) = self.handlers.join_next_with_id() => match handled {
                    Ok((handler, answer)) => self.answer(handler, answer),
                    Err(error) => self.answer(error.id(), DialogAnswer::Cancel),
                },
            }
            if delivery == Delivery::NeedsRoom {
                self.session.on_held_back(self.driver.now());
            }
        }
    }

    fn next_update(&mut self) -> Option<Update> {
        self.pass_on_outputs();
        let update = self.driver.next_update()?;
        (self.hooks.on_update)(&update);
        let now = self.driver.now();
        self.session.on_update(&update, &mut self.driver.input.watch, now);
        if let Update::Finished(outcome) = &update {
            _ = self.finished.send(Some(Arc::clone(outcome)));
        }
        Some(update)
    }

    fn pass_on_outputs(&mut self) {
        while let Some(output) = self.session.poll_output() {
            match output {
                Output::Response(call, result) => {
                    _ = self.responses.remove(&call).map(|reply| reply.send(result))
                }
                Output::Prompted(call, result) => {
                    _ = self.prompts.remove(&call).map(|reply| reply.send(result))
                }
                Output::OpenDialog(id, request) => {
                    let handler = self.handlers.spawn((self.hooks.on_dialog)(*request));
                    self.dialogs.push((id, handler));
                }
                Output::CloseDialog(id) => {
                    for (_, handler) in self.dialogs.extract_if(.., |(open, _)| *open == id) {
                        handler.abort();
                    }
                }
            }
        }
    }

    fn send(&mut self, call: Call) {
        match call {
            Call::Command(command, reply) => {
                _ = self.responses.insert(self.session.call(command), reply)
            }
            Call::Prompt(prompt, limits, reply) => {
                let call = self.session.prompt(*prompt, limits, self.driver.now());
                self.prompts.insert(call, reply);
            }
        }
    }

    fn answer(&mut self, handler: tokio::task::Id, answer: DialogAnswer) {
        if let Some(position) = self.dialogs.iter().position(|(_, open)| open.id() == handler) {
            let (id, _) = self.dialogs.remove(position);
            self.session.answer(&id, answer);
        }
    }

    fn close(&mut self) {
        self.session.close(&self.driver.input.watch, self.driver.now());
    }
}

struct Stdin {
    pipe: GuestStdin,
    is_flushed: bool,
}

/// Writes or flushes once, if there is need to. `false` if that fails.
async fn write(stdin: &mut Option<Stdin>, unwritten: &mut BytesMut) -> bool {
    match stdin {
        Some(stdin) if !unwritten.is_empty() => {
            stdin.is_flushed = false;
            matches!(stdin.pipe.write_buf(unwritten).await, Ok(1..))
        }
        Some(stdin) if !stdin.is_flushed => {
            stdin.is_flushed = stdin.pipe.flush().await.is_ok();
            stdin.is_flushed
        }
        _ => pending().await,
    }
}
