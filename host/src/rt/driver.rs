//! Gives a [`Machine`] its pipes, its guest and its clock. It decides nothing.

use std::future::{pending, poll_fn};
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::sync::Notify;
use tokio::task::coop;
use tokio::time::{Instant, sleep_until, timeout};

use super::connection::Writer;
use super::interrupt::Interrupt;
use super::link::{Control, Link};
use super::reader::{ReadMode, Reader};
use super::recording::Recording;
use super::stdin::{StdinEvent, StdinLog};
use crate::machine::{Input, Machine, Output};
use crate::model::{PerPipe, Pipe};

/// Enough reads to find a pipe's end right after its last bytes, and few enough not to starve the
/// other pipe.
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

/// The error that cut a recording short, kept until the host takes it.
#[derive(Debug, Clone, Default)]
pub struct RecordingError(Arc<Mutex<Option<io::Error>>>);

impl RecordingError {
    pub fn take(&self) -> Option<io::Error> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

pub struct Extras {
    pub recording: Option<Recording>,
    pub interrupt: Option<Interrupt>,
}

pub struct Driver {
    pub feed: Feed,
    pub stdin: Option<Writer>,
    pub control: Control,
    pub canceller: Canceller,
    interrupt: Option<Interrupt>,
}

/// The machine, with the pipes that feed it and the recording that it feeds.
pub struct Feed {
    pub machine: Machine,
    pub recording_error: RecordingError,
    pub stdin_log: Arc<StdinLog>,
    started: Instant,
    readers: PerPipe<Option<Reader>>,
    recording: Option<Recording>,
}

impl Driver {
    pub fn new(machine: Machine, link: Link, extras: Extras) -> Self {
        let (Link { readers, stdin, control, .. }, Extras { recording, interrupt }) =
            (link, extras);
        let (recording_error, stdin_log) = Default::default();
        let started = Instant::now();
        let feed = Feed { machine, recording_error, stdin_log, started, readers, recording };
        Self { feed, stdin, control, canceller: Canceller::default(), interrupt }
    }

    /// Does what the machine asks, waits for one thing to happen, and tells the machine.
    /// It is safe to use in `select!`.
    pub async fn turn(&mut self) {
        while let Some(action) = self.feed.machine.poll_action() {
            self.control.perform(action);
        }
        // A source that is always ready must not keep other tasks from running.
        coop::consume_budget().await;
        let deadline = self.feed.machine.poll_timeout();
        let deadline = deadline.and_then(|deadline| self.feed.started.checked_add(deadline));
        let stdin_log = Arc::clone(&self.feed.stdin_log);
        tokio::select! {
            biased;
            input = self.control.next_input() => return self.feed.handle(input),
            () = self.canceller.0.notified() => self.feed.handle(Input::Cancel),
            () = interrupted(&mut self.interrupt) => self.feed.handle(Input::Cancel),
            () = stdin_log.changed() => self.feed.catch_up_on_stdin(),
            () = poll_fn(|context| self.feed.poll_pipes(context, ReadMode::Runtime)) => {
                self.control.on_output();
            }
            () = sleep_until_some(deadline) => {}
        }
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            // An exit or output that is already there came before the deadline, so the machine gets
            // it ahead of the timer.
            if let Some(exit) = self.control.take_exit() {
                self.feed.handle(exit);
            }
            let last_read =
                poll_fn(|context| Poll::Ready(self.feed.poll_pipes(context, ReadMode::System)));
            _ = coop::unconstrained(last_read).await;
            self.feed.handle(Input::Timer);
        }
    }
}

impl Feed {
    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Does something to the machine, and brings the recording up to date with that.
    pub fn act<T>(&mut self, act: impl FnOnce(&mut Machine, Duration) -> T) -> T {
        let now = self.now();
        let result = act(&mut self.machine, now);
        let stdin = self.machine.take_recorded_stdin();
        if let Some(recording) = &mut self.recording {
            let written = recording.write_stdin(&stdin);
            self.check_recorded(written);
        }
        if let Some(ending) = self.machine.exit_file()
            && let Some(recording) = self.recording.take()
        {
            self.check_recorded(recording.finish(ending));
        }
        result
    }

    pub fn next_output(&mut self) -> Option<Output> {
        self.act(Machine::poll_output)
    }

    /// `writer` is the guest's stdin, if it has yet to be shut down.
    pub fn close_stdin(&mut self, writer: Option<Writer>) {
        if let Some(mut writer) = writer {
            let patience = self.machine.limits().drain;
            tokio::spawn(async move { timeout(patience, writer.shutdown()).await });
        }
        self.act(|machine, now| machine.handle(Input::StdinClosed, now));
    }

    /// Gives `input` to the machine. Pending writes to stdin are reported first, since the guest
    /// can answer a write before this task has learnt of it.
    fn handle(&mut self, input: Input<'_>) {
        self.catch_up_on_stdin();
        self.act(|machine, now| machine.handle(input, now));
        for pipe in [Pipe::Stdout, Pipe::Stderr] {
            self.readers.get_mut(pipe).take_if(|_| !self.machine.is_open(pipe));
        }
    }

    fn catch_up_on_stdin(&mut self) {
        for event in self.stdin_log.take() {
            match event {
                StdinEvent::Wrote(bytes) => {
                    self.act(|machine, now| machine.handle(Input::Wrote(&bytes), now));
                }
                StdinEvent::Closed(writer) => self.close_stdin(writer),
            }
        }
    }

    /// Reads each pipe that the machine has room for. Returns `Ready` if any read completed.
    fn poll_pipes(&mut self, context: &mut Context<'_>, mode: ReadMode) -> Poll<()> {
        let mut progress = Poll::Pending;
        for pipe in [Pipe::Stdout, Pipe::Stderr] {
            for _ in 0..READS_PER_TURN {
                if self.poll_pipe(pipe, context, mode).is_pending() {
                    break;
                }
                progress = Poll::Ready(());
            }
        }
        progress
    }

    fn poll_pipe(&mut self, pipe: Pipe, context: &mut Context<'_>, mode: ReadMode) -> Poll<()> {
        let (Some(size), Some(reader)) = (self.machine.read_size(pipe), self.readers.get_mut(pipe))
        else {
            return Poll::Pending;
        };
        // The buffer lives for one read, so that a quiet guest costs no buffer.
        let mut bytes = Vec::with_capacity(size);
        match std::task::ready!(reader.poll_read(context, &mut bytes, mode)) {
            Ok(0) => self.handle(Input::Closed(pipe)),
            Ok(_) => {
                if let Some(recording) = &mut self.recording {
                    let written = recording.write(pipe, &bytes);
                    self.check_recorded(written);
                }
                self.handle(Input::Read(pipe, &bytes));
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.handle(Input::Broken(pipe, error.to_string())),
        }
        Poll::Ready(())
    }

    /// A recording with a gap would mislead, so it ends at its first error, and stays unfinished.
    fn check_recorded(&mut self, result: io::Result<()>) {
        if let Err(error) = result {
            self.recording = None;
            self.machine.report_error(&error.to_string());
            *self.recording_error.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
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
