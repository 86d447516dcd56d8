//! Gives a [`Watch`] its pipes, its guest and its clock. It decides nothing.

use std::future::{pending, poll_fn};
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};

use tokio::io::AsyncWriteExt;
use tokio::sync::{Notify, mpsc};
use tokio::task::coop;
use tokio::time::{Instant, sleep_until, timeout};

use super::interrupt::Interrupt;
use super::link::{Control, Link};
use super::reader::{Ask, Reader};
use super::recording::Recording;
use super::stdin::{GuestStdin, StdinEvent};
use crate::follow::{Flow, Follower};
use crate::model::{PerPipe, Pipe, Update};
use crate::runs::{HostEvent, Source};
use crate::watch::{Event, Limits, Time, Watch};

/// Enough to find a pipe's end right after its last bytes, and few enough for the other to get its turn.
const READS_PER_TURN: usize = 3;

/// Cancels a [`Guest`](crate::Guest) from any task or thread. Dropping it does nothing.
#[derive(Debug, Clone, Default)]
pub struct Canceller(Arc<Notify>);

impl Canceller {
    /// See [`Guest::cancel`](crate::Guest::cancel).
    pub fn cancel(&self) {
        self.0.notify_one();
    }
}

pub type RecordingError = Arc<Mutex<Option<io::Error>>>;

pub struct Extras {
    pub recording: Option<Recording>,
    pub interrupt: Option<Interrupt>,
}

pub struct Driver {
    pub input: Input,
    pub stdin: Option<GuestStdin>,
    pub control: Control,
    pub canceller: Canceller,
    stdin_events: mpsc::UnboundedReceiver<StdinEvent>,
    interrupt: Option<Interrupt>,
}

/// The watch, with the pipes that feed it.
pub struct Input {
    pub watch: Watch,
    pub recording_error: RecordingError,
    started: Instant,
    readers: PerPipe<Option<Reader>>,
    recording: Option<Recording>,
}

impl Driver {
    pub fn new(mut follower: Follower, limits: Limits, link: Link, extras: Extras) -> Self {
        let Link { readers, stdin, stdin_kind, control } = link;
        match readers.stderr {
            Some(_) => follower.engine.set_source(Source::Process),
            None => follower.pipes.stderr.end(Flow::Closed),
        }
        let watch = Watch::new(follower, limits, control.transport(), stdin_kind);
        let (events, stdin_events) = mpsc::unbounded_channel();
        let stdin = stdin.map(|writer| GuestStdin::new(writer, events, watch.reads_stdin()));
        let Extras { recording, interrupt } = extras;
        let recording_error = RecordingError::default();
        let input = Input { watch, recording_error, started: Instant::now(), readers, recording };
        Self { input, stdin, control, canceller: Canceller::default(), stdin_events, interrupt }
    }

    pub fn now(&self) -> Time {
        self.input.started.elapsed()
    }

    pub fn next_update(&mut self) -> Option<Update> {
        let now = self.now();
        self.input.watch.poll_update(now)
    }

    /// Does what the watch asks, waits for one thing to happen or for `deadline`, and tells the watch.
    /// It is safe to use in `select!`.
    pub async fn turn(&mut self, deadline: Option<Time>) {
        while let Some(action) = self.input.watch.poll_action() {
            self.control.perform(action);
        }
        // A source that is always ready must not keep other tasks from running.
        coop::consume_budget().await;
        let deadline = deadline.into_iter().chain(self.input.watch.poll_timeout()).min();
        let deadline = deadline.and_then(|deadline| self.input.started.checked_add(deadline));
        tokio::select! {
            biased;
            event = self.control.next_event() => return self.input.handle(event),
            () = self.canceller.0.notified() => self.input.handle(Event::Cancel),
            () = interrupted(&mut self.interrupt) => self.input.handle(Event::Cancel),
            Some(event) = self.stdin_events.recv() => self.input.on_stdin(event),
            () = poll_fn(|context| self.input.poll_pipes(context, Ask::Runtime)) => {}
            () = sleep_until_some(deadline) => {}
        }
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            // What has already happened came in time.
            if let Some(exit) = self.control.take_exit() {
                self.input.handle(exit);
            }
            let last_read =
                poll_fn(|context| Poll::Ready(self.input.poll_pipes(context, Ask::System)));
            _ = coop::unconstrained(last_read).await;
            self.input.handle(Event::Timer);
        }
    }
}

impl Input {
    fn handle(&mut self, event: Event<'_>) {
        let is_gone = matches!(event, Event::CleanedUp { .. });
        self.watch.handle(event, self.started.elapsed());
        if let Some(recording) = self.recording.take_if(|_| is_gone) {
            self.check_recorded(recording.finish(self.watch.ending()));
        }
        for pipe in [Pipe::Stdout, Pipe::Stderr] {
            self.readers.get_mut(pipe).take_if(|_| !self.watch.is_open(pipe));
        }
    }

    fn on_stdin(&mut self, event: StdinEvent) {
        match event {
            StdinEvent::Wrote(bytes) => self.handle(Event::Wrote(&bytes)),
            StdinEvent::Closed(writer) => {
                if let Some(mut writer) = writer {
                    let patience = self.watch.limits().drain;
                    tokio::spawn(async move { timeout(patience, writer.shutdown()).await });
                }
                self.handle(Event::StdinClosed);
            }
        }
    }

    /// Reads each pipe that the watch has room for. It is ready if any gave something.
    fn poll_pipes(&mut self, context: &mut Context<'_>, ask: Ask) -> Poll<()> {
        let mut progress = Poll::Pending;
        for pipe in [Pipe::Stdout, Pipe::Stderr] {
            for _ in 0..READS_PER_TURN {
                if self.poll_pipe(pipe, context, ask).is_pending() {
                    break;
                }
                progress = Poll::Ready(());
            }
        }
        progress
    }

    fn poll_pipe(&mut self, pipe: Pipe, context: &mut Context<'_>, ask: Ask) -> Poll<()> {
        let (Some(size), Some(reader)) = (self.watch.read_size(pipe), self.readers.get_mut(pipe))
        else {
            return Poll::Pending;
        };
        // It lives for one read, so that a quiet guest costs no buffer.
        let mut bytes = Vec::with_capacity(size);
        match std::task::ready!(reader.poll_read(context, &mut bytes, ask)) {
            Ok(0) => self.handle(Event::Closed(pipe)),
            Ok(_) => {
                let recorded =
                    self.recording.as_mut().map(|recording| recording.write(pipe, &bytes));
                self.check_recorded(recorded.unwrap_or(Ok(())));
                self.handle(Event::Read(pipe, &bytes));
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.handle(Event::Broken(pipe, error.to_string())),
        }
        Poll::Ready(())
    }

    /// A recording with a gap would mislead, so it ends at its first error, and stays unfinished.
    fn check_recorded(&mut self, result: io::Result<()>) {
        if let Err(error) = result {
            self.recording = None;
            self.watch.engine().handle(HostEvent::Error(error.to_string()));
            *self.recording_error.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
        }
    }
}

/// Completes at the first interrupt, and never again.
async fn interrupted(interrupt: &mut Option<Interrupt>) {
    let Some(waiting) = interrupt else { return pending().await };
    waiting.await;
    *interrupt = None;
}

async fn sleep_until_some(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) if deadline <= Instant::now() => {}
        Some(deadline) => sleep_until(deadline).await,
        None => pending().await,
    }
}
