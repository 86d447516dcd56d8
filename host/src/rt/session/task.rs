//! The task between a session's handles and its machine. It never waits on the agent's stdin, or on a person.

use std::collections::{HashMap, VecDeque};
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use guestwire_protocol::AnyRecord;
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot, watch};

use super::event::{Event, Request};
use crate::machine::{Answer, Ask, CallError, CallId, Machine, Output, TurnEnd, TurnId};
use crate::model::{Outcome, Update};
use crate::rt::connection::Writer;
use crate::rt::driver::Driver;

type Act<T> = Box<dyn FnOnce(&mut Machine, Duration) -> T + Send>;
type Observer = Box<dyn FnMut(&Update) + Send>;
pub type Listener = mpsc::Sender<Event>;

/// A message from a handle that writes to the agent's stdin, and so has to wait while the agent
/// reads nothing.
pub enum Order {
    Prompt {
        begin: Act<TurnId>,
        /// The channels for the turn's events and for its id. With `None`, the events go to the
        /// session's listener.
        reader: Option<(Listener, oneshot::Sender<TurnId>)>,
        end: oneshot::Sender<TurnEnd>,
    },
    Call(Act<Result<CallId, CallError>>, oneshot::Sender<Result<Box<AnyRecord>, CallError>>),
}

/// A message from a handle that the task takes at once, even if the agent reads nothing.
#[derive(Debug)]
pub enum Signal {
    Interrupt(TurnId),
    Listen(Listener),
    Close,
    /// The last handle is gone.
    Abandon,
}

/// The state that the task publishes, so that handles can read it without waiting.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct State {
    pub handshake: Option<Result<(), CallError>>,
    pub session_id: Option<String>,
    pub is_idle: bool,
    pub outcome: Option<Arc<Outcome>>,
}

/// The callbacks and the listener that `pi::Client` uses in place of a turn's events.
#[derive(Default)]
pub struct Hooks {
    /// Sees every update ahead of any call that the update completes.
    pub on_update: Option<Observer>,
    pub on_request: Option<Box<dyn FnMut(Request) + Send>>,
    /// Gets the events that belong to no turn. While there is no listener, they wait for the next turn.
    pub listener: Option<Listener>,
}

struct OpenTurn {
    id: TurnId,
    events: Option<Listener>,
    end: oneshot::Sender<TurnEnd>,
}

pub struct Task {
    driver: Driver,
    hooks: Hooks,
    /// The open turns, oldest first. The oldest gets the events.
    turns: VecDeque<OpenTurn>,
    calls: HashMap<CallId, oneshot::Sender<Result<Box<AnyRecord>, CallError>>>,
    state: watch::Sender<State>,
    open_requests: watch::Sender<Vec<String>>,
    answers: mpsc::UnboundedSender<(Box<Ask>, Answer)>,
    answered: mpsc::UnboundedReceiver<(Box<Ask>, Answer)>,
}

/// Why [`Task::deliver`] stopped.
enum Delivery {
    NeedsInput,
    NeedsRoom(Listener),
    NeedsReader,
    Finished,
}

impl Task {
    pub fn new(driver: Driver, hooks: Hooks, state: watch::Sender<State>) -> Self {
        let (answers, answered) = mpsc::unbounded_channel();
        let (turns, calls, open_requests) = Default::default();
        Self { driver, hooks, turns, calls, state, open_requests, answers, answered }
    }

    pub async fn run(
        mut self,
        mut orders: mpsc::Receiver<Order>,
        mut signals: mpsc::UnboundedReceiver<Signal>,
    ) {
        let mut stdin = self.driver.stdin.take().map(|pipe| Stdin { pipe, is_flushed: true });
        loop {
            let is_done =
                |stdin: &mut Stdin| stdin.is_flushed && self.machine().wants_stdin_closed();
            if let Some(stdin) = stdin.take_if(is_done) {
                self.driver.feed.close_stdin(Some(stdin.pipe));
            }
            self.publish();
            let full = match self.deliver() {
                Delivery::Finished => return self.publish(),
                Delivery::NeedsInput | Delivery::NeedsReader => None,
                Delivery::NeedsRoom(listener) => Some(listener),
            };
            self.pass_on_responses();
            let machine = self.machine();
            let takes_orders = machine.has_room() || machine.outcome().is_some();
            // The bytes are copied, since the driver borrows the machine during `select!`. 64 KiB
            // is what a pipe usually holds.
            let unwritten = machine.unwritten();
            let unwritten = unwritten[..unwritten.len().min(64 << 10)].to_vec();
            tokio::select! {
                () = self.driver.turn() => {}
                () = room_in(full.as_ref()) => {}
                Some((ask, answer)) = self.answered.recv() => self.answer(&ask, answer),
                Some(signal) = signals.recv() => self.on_signal(signal),
                Some(order) = orders.recv(), if takes_orders => {
                    // What the host did before it gave this order comes first.
                    while let Ok(signal) = signals.try_recv() {
                        self.on_signal(signal);
                    }
                    self.on_order(order);
                }
                written = write(&mut stdin, &unwritten) => match written {
                    Some(length) => self.driver.feed.machine.mark_written(length),
                    None => self.driver.feed.close_stdin(stdin.take().map(|stdin| stdin.pipe)),
                },
            }
        }
    }

    fn machine(&self) -> &Machine {
        &self.driver.feed.machine
    }

    fn publish(&self) {
        let machine = self.machine();
        let open: Vec<_> = machine.open_requests().map(String::from).collect();
        self.open_requests.send_if_modified(|known| replace_if_other(known, open));
        let state = State {
            handshake: machine.handshake(),
            session_id: machine.session_id().map(Into::into),
            is_idle: machine.is_idle(),
            outcome: machine.outcome().cloned(),
        };
        self.state.send_if_modified(|known| replace_if_other(known, state));
    }

    /// Hands over outputs for as long as there are any, and their reader has room. A reader that has
    /// gone gets nothing, and so dismisses every request.
    fn deliver(&mut self) -> Delivery {
        loop {
            let of_turn = self.turns.front().and_then(|turn| turn.events.as_ref());
            let Some(listener) = of_turn.or(self.hooks.listener.as_ref()).cloned() else {
                return Delivery::NeedsReader;
            };
            let room = match listener.try_reserve_owned() {
                Err(TrySendError::Full(listener)) => return Delivery::NeedsRoom(listener),
                room => room.ok(),
            };
            let Some(output) = self.driver.feed.next_output() else { return Delivery::NeedsInput };
            let is_last = matches!(output, Output::Update(Update::Finished(_)));
            if let Some((event, room)) = self.route(output).zip(room) {
                room.send(event);
            }
            if is_last {
                return Delivery::Finished;
            }
        }
    }

    /// Delivers responses ahead of queued events, since a host may await a call while it reads no
    /// events.
    fn pass_on_responses(&mut self) {
        while self.hooks.on_update.is_none()
            && let Some(response) = self.driver.feed.machine.poll_response()
        {
            self.route(response);
        }
    }

    /// Returns `output` as an event for the listener, or sends it to the hook, turn or call that
    /// waits for it.
    fn route(&mut self, output: Output) -> Option<Event> {
        match output {
            Output::Update(update) => {
                if let Some(observe) = &mut self.hooks.on_update {
                    observe(&update);
                }
                return Some(Event::of_update(update));
            }
            Output::Ask(ask) => {
                self.publish();
                let request =
                    Request::new(ask, self.answers.clone(), self.open_requests.subscribe());
                match &mut self.hooks.on_request {
                    Some(handle) => handle(request),
                    None => return Some(Event::of_request(request)),
                }
            }
            Output::TurnEnd(id, end) => {
                let position = self.turns.iter().position(|turn| turn.id == id)?;
                _ = self.turns.remove(position)?.end.send(end);
            }
            Output::Response(call, result) => _ = self.calls.remove(&call)?.send(result),
        }
        None
    }

    fn answer(&mut self, ask: &Ask, answer: Answer) {
        // This cannot fail, since `Request` has checked that the agent accepts the answer.
        _ = self.driver.feed.act(|machine, now| machine.answer(ask, answer, now));
    }

    fn on_signal(&mut self, signal: Signal) {
        while let Ok((ask, answer)) = self.answered.try_recv() {
            self.answer(&ask, answer);
        }
        match signal {
            Signal::Interrupt(turn) => {
                return self.driver.feed.act(|machine, now| machine.interrupt(turn, now));
            }
            Signal::Listen(listener) => return self.hooks.listener = Some(listener),
            Signal::Close => self.driver.feed.act(Machine::close),
            Signal::Abandon => self.driver.canceller.cancel(),
        }
        // No later turn will read the remaining events, so a closed channel discards them.
        self.hooks.listener.get_or_insert_with(|| mpsc::channel(1).0);
    }

    /// Dropping an order tells its sender that the agent is gone.
    fn on_order(&mut self, order: Order) {
        match order {
            _ if self.machine().outcome().is_some() => {}
            Order::Prompt { begin, reader, end } => {
                let id = self.driver.feed.act(begin);
                let (events, started) = reader.unzip();
                self.turns.push_back(OpenTurn { id, events, end });
                if started.is_some_and(|started| started.send(id).is_err()) {
                    self.on_signal(Signal::Interrupt(id));
                }
            }
            Order::Call(send, reply) => match self.driver.feed.act(send) {
                Ok(call) => _ = self.calls.insert(call, reply),
                Err(error) => _ = reply.send(Err(error)),
            },
        }
    }
}

fn replace_if_other<T: PartialEq>(known: &mut T, new: T) -> bool {
    let is_other = *known != new;
    *known = new;
    is_other
}

async fn room_in(listener: Option<&Listener>) {
    match listener {
        Some(listener) => _ = listener.reserve().await,
        None => pending().await,
    }
}

struct Stdin {
    pipe: Writer,
    is_flushed: bool,
}

/// Writes or flushes once, if either is needed. Returns how many bytes were written, or `None` if
/// it failed.
async fn write(stdin: &mut Option<Stdin>, unwritten: &[u8]) -> Option<usize> {
    match stdin {
        Some(stdin) if !unwritten.is_empty() => {
            stdin.is_flushed = false;
            stdin.pipe.write(unwritten).await.ok().filter(|length| *length > 0)
        }
        Some(stdin) if !stdin.is_flushed => {
            stdin.is_flushed = stdin.pipe.flush().await.is_ok();
            stdin.is_flushed.then_some(0)
        }
        _ => pending().await,
    }
}
