//! Reads a guest's pipes, keeps its clocks, and feeds the host.
//!
//! It reads only when the host has taken all that was read before. While it waits for the host, it
//! still hears a cancel, the exit and the total timeout.

use std::collections::VecDeque;
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use guestwire_codecs::{Control, ItemKind};
use tokio::process::ChildStdin;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until, timeout};

use super::pipes::{EMPTYING_READS, Pipes, QUIET};
use super::process::{Interrupt, Order, Process};
use super::rpc::Rpc;
use super::{Canceller, Guest, GuestStdin, Limits};
use crate::{Exit, Stop, Tracker, Update};

/// Updates that can wait for the host. Each can hold a record of the largest size.
const QUEUE: usize = 8;

pub(super) struct Driver {
    tracker: Tracker,
    limits: Limits,
    pipes: Pipes,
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
    rpc: Rpc,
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
    /// The drain time is over. This many reads are left to take what the pipes already hold, for a
    /// host that fell behind.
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
        pipes: Pipes,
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
            rpc: Rpc::Unseen,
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
            if !self.pipes.are_open() {
                self.order(Order::PipesClosed);
                if !waits_for_host && signals.exited.is_none() {
                    return;
                }
            }
            let (is_running, alarm) =
                (self.stage == Stage::Running, self.next_alarm(waits_for_host));
            let is_last_read =
                matches!(self.stage, Stage::LastReads(_)) && !self.pipes.hold_an_item();
            let patience = if is_last_read { QUIET } else { Duration::MAX };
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
                filled = timeout(patience, self.pipes.fill()), if !waits_for_host => self.after_read(filled.ok(), is_last_read),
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
        let (pipe, item) = self.pipes.take(&self.tracker)?;
        if !matches!(item.kind, ItemKind::Control(Control::Comment | Control::Blank)) {
            self.last_output = Instant::now();
        }
        self.outbox.extend(self.tracker.push_from(pipe, &item).map(Update::Activity));
        self.rpc = self.rpc.after(item.record(), self.tracker.engine().is_working());
        self.outbox.push_front(Update::Item(pipe, item));
        if !self.tracker.has_ended() {
            self.ended_at = None;
        }
        Some(())
    }

    /// Pi in RPC mode rightly stays after a run, for as long as its stdin is open.
    fn awaits_command(&self) -> bool {
        self.rpc != Rpc::Unseen && self.stdin_is_open && !self.tracker.engine().is_working()
    }

    fn next_alarm(&self, waits_for_host: bool) -> Option<(Instant, Alarm)> {
        let after = |start: Option<Instant>, limit: Option<Duration>, alarm| {
            Some((start?.checked_add(limit?)?, alarm))
        };
        match self.stage {
            Stage::Running => {
                let is_silent =
                    !waits_for_host && (self.rpc.may_owe_run() || !self.awaits_command());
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
                self.stop(Stop::Cancel);
                self.warn(format!(
                    "the guest was still there {:?} after its ending, and was stopped",
                    self.limits.drain
                ));
            }
            Alarm::Drained => self.stage = Stage::LastReads(EMPTYING_READS),
        }
    }

    fn stop(&mut self, stop: Stop) {
        if self.rpc.may_owe_run() && stop != Stop::Cancel {
            self.rpc = Rpc::OwesRun;
        }
        self.tracker.stop(stop);
        // Behind a slow host, what is still to be read may have been written before the stop.
        if self.outbox.is_empty() {
            self.tracker.handle(crate::runs::HostEvent::Freeze).for_each(drop);
        }
        self.stage = Stage::Stopping;
        self.order(Order::Stop);
        if self.orders.is_none() {
            self.pipes.close();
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
    fn after_read(&mut self, filled: Option<io::Result<()>>, is_last_read: bool) {
        if is_last_read && let Stage::LastReads(left) = &mut self.stage {
            *left = if filled.is_some() { left.saturating_sub(1) } else { 0 };
            if *left == 0 {
                self.pipes_were_held = true;
                self.pipes.close();
            }
        }
        if let Some(Err(error)) = filled {
            self.warn(format!("the guest's output could not be read to its end: {error}"));
        }
    }

    fn warn(&mut self, message: String) {
        self.outbox.extend(
            self.tracker.handle(crate::runs::HostEvent::Warning(message)).map(Update::Activity),
        );
    }

    async fn finish(mut self, left_behind: bool) {
        let held_pipes = self.pipes_were_held || matches!(self.stage, Stage::LastReads(_));
        match (left_behind, held_pipes) {
            (true, true) => self.warn("a process that the guest started held its pipes open after the exit, and was stopped".into()),
            (true, false) => self.warn("a process that the guest started was still running after the exit, and was stopped".into()),
            (false, _) if self.pipes_were_held => self.warn("a process outside the guest's group still holds its pipes open".into()),
            (false, _) => {}
        }
        if self.rpc == Rpc::OwesRun {
            self.outbox.extend(
                self.tracker.handle(crate::runs::HostEvent::RunWasDue).map(Update::Activity),
            );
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
