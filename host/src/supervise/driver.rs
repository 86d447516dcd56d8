//! Reads a guest's pipes, keeps its clocks, and feeds the host.
//!
//! It reads only when the host has taken all that was read before. While it waits for the host, it
//! still hears a cancel, the exit and the total timeout.

use std::collections::VecDeque;
use std::future::{pending, poll_fn};
use std::io;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_protocol::{AnyRecord, pi};
use tokio::process::ChildStdin;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until, timeout};

use super::pipe::ItemPipe;
use super::process::{Interrupt, Order, Process};
use super::{Canceller, Guest, GuestStdin, Limits, Update};
use crate::{Exit, Pipe, Stop, Tracker};

/// Updates that can wait for the host. Each can hold a record of the largest size.
const QUEUE: usize = 8;

/// After the drain time, what the pipes already hold is still read, for a host that fell behind.
/// A pipe holds at most 1 MiB, which takes 16 reads.
const LAST_READS: u32 = 32;
const LAST_READ_WAIT: Duration = Duration::from_millis(20);

pub(super) struct Driver {
    tracker: Tracker,
    limits: Limits,
    /// stdout and stderr.
    pipes: [Option<ItemPipe>; 2],
    outbox: VecDeque<Update>,
    host: mpsc::Sender<Update>,
    /// `None` if there is no process.
    orders: Option<watch::Sender<Order>>,
    stage: Stage,
    exit: Option<Exit>,
    started: Instant,
    /// These two move forward by the time spent waiting for the host.
    last_output: Instant,
    ended_at: Option<Instant>,
    /// Whether it is Pi in RPC mode, which rightly stays after a run for as long as its stdin is open.
    takes_commands: bool,
    stdin_is_open: bool,
    pipes_were_held: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stage {
    Running,
    /// It has been told to stop.
    Stopping,
    /// It exited at this time.
    Draining(Instant),
    /// The drain time is over, and this many reads are left.
    LastReads(u32),
}

#[derive(Debug, Clone, Copy)]
enum Alarm {
    Stop(Stop),
    Lingering,
    Drained,
}

/// What can wake the driver from outside.
struct Signals {
    cancel: Arc<Notify>,
    interrupt: Interrupt,
    exited: Option<oneshot::Receiver<Option<Exit>>>,
    stdin_closed: Option<oneshot::Receiver<()>>,
}

impl Driver {
    pub fn start(
        tracker: Tracker,
        limits: Limits,
        pipes: [Option<ItemPipe>; 2],
        process: Option<(Process, Option<ChildStdin>)>,
        interrupt: Interrupt,
    ) -> Guest {
        let (process, stdin) = process.unzip();
        let (stdin, stdin_closed) = stdin
            .flatten()
            .map(|pipe| (pipe, oneshot::channel()))
            .map(|(pipe, (open, closed))| (GuestStdin { pipe: Some((pipe, open)) }, closed))
            .unzip();
        let (host, updates) = mpsc::channel(QUEUE);
        let (orders, orders_heard) = watch::channel(Order::Run);
        let (report_exit, exited) = oneshot::channel();
        let (cancel, now) = (Arc::new(Notify::new()), Instant::now());
        let (process_id, format) = (process.as_ref().and_then(Process::id), tracker.format());
        let guest = Guest {
            updates,
            canceller: Canceller(Arc::clone(&cancel)),
            stdin,
            process_id,
            format,
            outcome: None,
        };

        let mut driver = Self {
            tracker,
            limits,
            pipes,
            outbox: VecDeque::new(),
            host,
            orders: process.is_some().then_some(orders),
            stage: Stage::Running,
            exit: None,
            started: now,
            last_output: now,
            ended_at: None,
            takes_commands: false,
            stdin_is_open: process.is_none() || stdin_closed.is_some(),
            pipes_were_held: false,
        };
        let signals = Signals {
            cancel,
            interrupt,
            exited: process.is_some().then_some(exited),
            stdin_closed,
        };
        tokio::spawn(async move {
            let group = async {
                match process {
                    Some(process) => process.see_out(limits, orders_heard, report_exit).await,
                    None => false,
                }
            };
            let ((), left_behind) = tokio::join!(driver.run(signals), group);
            driver.finish(left_behind).await;
        });
        guest
    }

    async fn run(&mut self, mut signals: Signals) {
        let host = self.host.clone();
        loop {
            self.deliver();
            let (waits_for_host, since) = (!self.outbox.is_empty(), Instant::now());
            if !self.pipes.iter().flatten().any(ItemPipe::is_open) {
                self.order(Order::PipesClosed);
                if !waits_for_host && signals.exited.is_none() {
                    return;
                }
            }
            let (is_running, alarm) =
                (self.stage == Stage::Running, self.next_alarm(waits_for_host));
            let patience = if matches!(self.stage, Stage::LastReads(_)) {
                LAST_READ_WAIT
            } else {
                Duration::MAX
            };
            tokio::select! {
                biased;
                exit = once(&mut signals.exited) => (self.exit, self.stage) = (exit.flatten(), Stage::Draining(Instant::now())),
                () = signals.cancel.notified(), if is_running => self.stop(Stop::Cancel),
                () = &mut signals.interrupt, if is_running => self.stop(Stop::Cancel),
                () = host.closed(), if is_running => self.stop(Stop::Cancel),
                _ = once(&mut signals.stdin_closed) => (self.stdin_is_open, self.last_output) = (false, Instant::now()),
                alarm = ring(alarm) => self.heed(alarm),
                room = host.reserve(), if waits_for_host => {
                    if let (Ok(room), Some(update)) = (room, self.outbox.pop_front()) {
                        room.send(update);
                    }
                }
                filled = timeout(patience, fill(&mut self.pipes)), if !waits_for_host => self.after_read(filled.ok()),
            }
            if waits_for_host {
                self.last_output += since.elapsed();
                self.ended_at = self.ended_at.map(|at| at + since.elapsed());
            }
        }
    }

    /// Hands over updates until the host's queue is full or more input is needed.
    fn deliver(&mut self) {
        while !self.outbox.is_empty() || self.take_item().is_some() {
            let Some(update) = self.outbox.pop_front() else { continue };
            // A host that has gone gets nothing, but the pipes are still emptied so that the guest can exit.
            if let Err(mpsc::error::TrySendError::Full(update)) = self.host.try_send(update) {
                return self.outbox.push_front(update);
            }
        }
        let may_stay = !self.tracker.has_ended() || self.awaits_command();
        self.ended_at = if may_stay { None } else { self.ended_at.or(Some(Instant::now())) };
    }

    fn take_item(&mut self) -> Option<()> {
        let [stdout, stderr] = &mut self.pipes;
        let pipe = self.tracker.next_pipe(
            stdout.as_mut().and_then(ItemPipe::peek),
            stderr.as_mut().and_then(ItemPipe::peek),
        )?;
        let mut item = if pipe == Pipe::Stdout { stdout } else { stderr }.as_mut()?.take()?;
        if pipe == Pipe::Stderr && !self.tracker.reads_stderr() {
            make_plain(&mut item);
        }
        if !matches!(item.kind, ItemKind::Control(Control::Comment | Control::Blank)) {
            self.last_output = Instant::now();
        }
        self.takes_commands |= matches!(item.record(), Some(AnyRecord::Pi(pi::Event::Response(_))));
        self.outbox.extend(self.tracker.push_from(pipe, &item).map(Update::Activity));
        self.outbox.push_front(Update::Item(pipe, item));
        if !self.tracker.has_ended() {
            self.ended_at = None;
        }
        Some(())
    }

    fn awaits_command(&self) -> bool {
        self.takes_commands && self.stdin_is_open && !self.tracker.is_in_run()
    }

    fn next_alarm(&self, waits_for_host: bool) -> Option<(Instant, Alarm)> {
        let after = |start: Option<Instant>, limit: Option<Duration>, alarm| {
            Some((start?.checked_add(limit?)?, alarm))
        };
        match self.stage {
            Stage::Running => {
                let is_silent = !waits_for_host && !self.awaits_command();
                let alarms = [
                    after(Some(self.started), self.limits.timeout, Alarm::Stop(Stop::Timeout)),
                    after(
                        Some(self.last_output).filter(|_| is_silent),
                        self.limits.idle_timeout,
                        Alarm::Stop(Stop::IdleTimeout),
                    ),
                    after(
                        self.ended_at.filter(|_| !waits_for_host),
                        Some(self.limits.drain),
                        Alarm::Lingering,
                    ),
                ];
                alarms.into_iter().flatten().min_by_key(|(at, _)| *at)
            }
            Stage::Draining(exited) => after(Some(exited), Some(self.limits.drain), Alarm::Drained),
            Stage::Stopping | Stage::LastReads(_) => None,
        }
    }

    fn heed(&mut self, alarm: Alarm) {
        match alarm {
            Alarm::Stop(stop) => self.stop(stop),
            Alarm::Lingering => {
                self.warn(format!(
                    "the guest was still there {:?} after its ending, and was stopped",
                    self.limits.drain
                ));
                self.stop(Stop::Cancel);
            }
            Alarm::Drained => self.stage = Stage::LastReads(LAST_READS),
        }
    }

    fn stop(&mut self, stop: Stop) {
        self.tracker.stop(stop);
        self.stage = Stage::Stopping;
        self.order(Order::Stop);
        if self.orders.is_none() {
            self.close_pipes();
        }
    }

    fn order(&self, order: Order) {
        // A stop is never taken back.
        self.orders.iter().for_each(|orders| {
            _ = orders.send_if_modified(|last| {
                *last != Order::Stop && std::mem::replace(last, order) != order
            })
        });
    }

    /// `None` if the read timed out.
    fn after_read(&mut self, filled: Option<io::Result<()>>) {
        if let Stage::LastReads(left) = &mut self.stage {
            *left = if filled.is_some() { left.saturating_sub(1) } else { 0 };
            if *left == 0 {
                self.pipes_were_held = true;
                self.close_pipes();
            }
        }
        if let Some(Err(error)) = filled {
            self.warn(format!("the guest's output could not be read to its end: {error}"));
        }
    }

    fn close_pipes(&mut self) {
        self.pipes.iter_mut().flatten().for_each(ItemPipe::close);
    }

    fn warn(&mut self, message: String) {
        self.outbox.extend(self.tracker.warn(message).map(Update::Activity));
    }

    async fn finish(mut self, left_behind: bool) {
        let held_pipes = self.pipes_were_held || matches!(self.stage, Stage::LastReads(_));
        match (left_behind, held_pipes) {
            (true, true) => self.warn("a process that the guest started held its pipes open after the exit, and was stopped".into()),
            (true, false) => self.warn("a process that the guest started was still running after the exit, and was stopped".into()),
            (false, _) if self.pipes_were_held => self.warn("a process outside the guest's group still holds its pipes open".into()),
            (false, _) => {}
        }
        let (activities, outcome) = self.tracker.finish(self.exit);
        for update in self
            .outbox
            .into_iter()
            .chain(activities.into_iter().map(Update::Activity))
            .chain([Update::Finished(outcome)])
        {
            _ = self.host.send(update).await;
        }
    }
}

/// What looks like a record on the wrong pipe is not one.
fn make_plain(item: &mut Item<AnyRecord>) {
    if !matches!(item.kind, ItemKind::Text(_) | ItemKind::Control(Control::Blank)) {
        item.kind =
            ItemKind::Text(String::from_utf8_lossy(item.bytes.trim_ascii_end()).into_owned());
        item.recovered = false;
    }
}

/// Reads each pipe once, so that neither can starve the other.
async fn fill(pipes: &mut [Option<ItemPipe>; 2]) -> io::Result<()> {
    poll_fn(|context| {
        let results = pipes.iter_mut().flatten().filter_map(|pipe| match pipe.poll_fill(context) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        });
        results.reduce(Result::and).map_or(Poll::Pending, Poll::Ready)
    })
    .await?;
    // A source that is always ready must not keep the timers from running.
    tokio::task::coop::consume_budget().await;
    Ok(())
}

/// Completes the first time that `receiver` does, and never again.
async fn once<T>(receiver: &mut Option<oneshot::Receiver<T>>) -> Option<T> {
    let Some(waiting) = receiver else { return pending().await };
    let value = waiting.await.ok();
    *receiver = None;
    value
}

async fn ring(alarm: Option<(Instant, Alarm)>) -> Alarm {
    let Some((at, alarm)) = alarm else { return pending().await };
    if Instant::now() < at {
        sleep_until(at).await;
    }
    alarm
}
