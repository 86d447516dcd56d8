//! Runs that overlap, put one after another. The first is live, and the events of the others are held.

use std::collections::{BTreeMap, HashMap};

use super::event::Events;
use super::names::Names;
use super::run::AgUiRun;
use crate::model::{Activity, ActivityKind, RunId, Status};

/// The limit on the memory of the runs that wait. The runs that were closed early have a separate
/// limit of the same size.
const MAX_BYTES: usize = 16 << 20;

/// What a run is taken to cost beyond its events and calls.
const OVERHEAD: usize = 1024;

#[derive(Debug, Default)]
pub struct Queue {
    live: Option<Live>,
    /// The runs that wait, by their places in the queue.
    waiting: BTreeMap<u64, Waiting>,
    places: HashMap<RunId, u64>,
    last_place: u64,
    waiting_bytes: usize,
    /// The runs that were closed to make way, and whose own end has not come.
    cut: BTreeMap<RunId, Held>,
    cut_bytes: usize,
}

#[derive(Debug)]
struct Live {
    /// `None` if the run opened ahead of its start, or its activities name no run.
    id: Option<RunId>,
    run: AgUiRun,
}

#[derive(Debug)]
struct Waiting {
    id: RunId,
    held: Held,
    has_ended: bool,
}

/// A run, with the events of it that cannot be sent yet.
#[derive(Debug)]
struct Held {
    run: AgUiRun,
    events: Events,
}

impl Held {
    fn bytes(&self) -> usize {
        OVERHEAD + self.run.bytes() + self.events.bytes()
    }

    fn push(&mut self, activity: &Activity, names: &mut Names) {
        self.events.set_time(activity.time);
        self.run.push(activity, names, &mut self.events);
    }
}

impl Queue {
    /// Whether `activity` has a run to go into, or to wait behind.
    pub fn takes(&self, activity: &Activity) -> bool {
        self.live.is_some() || activity.run.is_some_and(|id| self.cut.contains_key(&id))
    }

    /// Makes `run` the live one, where there is none.
    pub fn open(&mut self, id: Option<RunId>, run: AgUiRun) {
        self.live = Some(Live { id, run });
    }

    /// Adds to `events` what can be sent now. An activity without a run goes into the live run.
    pub fn push(&mut self, activity: &Activity, names: &mut Names, events: &mut Events) {
        match (activity.run, &mut self.live) {
            (Some(id), _) if self.cut.contains_key(&id) => self.push_cut(id, activity, names),
            (Some(id), Some(Live { id: Some(live), .. })) if id != *live => {
                self.push_waiting(id, activity, names);
            }
            (id, Some(live)) => {
                live.id = live.id.or(id);
                live.run.push(activity, names, events);
                if let ActivityKind::RunEnd(_) = activity.kind {
                    self.live = None;
                }
            }
            (_, None) => {}
        }
        self.advance(events);
        while self.waiting_bytes > MAX_BYTES {
            self.cut_live(events);
            self.advance(events);
        }
        while self.cut_bytes > MAX_BYTES
            && let Some((_, oldest)) = self.cut.pop_first()
        {
            self.cut_bytes -= oldest.bytes();
        }
    }

    fn push_waiting(&mut self, id: RunId, activity: &Activity, names: &mut Names) {
        if !self.places.contains_key(&id) {
            let mut events = Events::at(activity.time);
            let run = AgUiRun::start_with(activity, names, &mut events);
            self.enqueue(id, Held { run, events });
        }
        let place = self.places.get(&id);
        let Some(waiting) = place.and_then(|place| self.waiting.get_mut(place)) else { return };
        self.waiting_bytes -= waiting.held.bytes();
        waiting.held.push(activity, names);
        self.waiting_bytes += waiting.held.bytes();
        if let ActivityKind::RunEnd(_) = activity.kind {
            waiting.has_ended = true;
            self.places.remove(&id);
        }
    }

    fn enqueue(&mut self, id: RunId, held: Held) {
        self.last_place += 1;
        self.waiting_bytes += held.bytes();
        self.places.insert(id, self.last_place);
        self.waiting.insert(self.last_place, Waiting { id, held, has_ended: false });
    }

    /// Takes an activity of a run that was closed early, and reopens the run if the activity is
    /// news. Warnings, the ends of steps and an `incomplete` outcome are not, since the engine
    /// emits those for any run that it gives up.
    fn push_cut(&mut self, id: RunId, activity: &Activity, names: &mut Names) {
        let Some(mut held) = self.cut.remove(&id) else { return };
        self.cut_bytes -= held.bytes();
        match &activity.kind {
            ActivityKind::RunEnd(outcome) if outcome.status == Status::Incomplete => {}
            ActivityKind::Warning { .. } | ActivityKind::StepEnd { .. } => {
                held.push(activity, names);
                self.keep_cut(id, held);
            }
            _ => {
                let warnings = std::mem::replace(&mut held.events, Events::at(activity.time));
                held.run.announce(names, &mut held.events);
                held.events.append(warnings);
                self.enqueue(id, held);
                self.push_waiting(id, activity, names);
            }
        }
    }

    fn keep_cut(&mut self, id: RunId, held: Held) {
        self.cut_bytes += held.bytes();
        self.cut.insert(id, held);
    }

    fn cut_live(&mut self, events: &mut Events) {
        let Some(Live { id, mut run }) = self.live.take() else { return };
        let reason = format!("it was still open when {} MiB of later runs waited", MAX_BYTES >> 20);
        run.cut(&reason, events);
        if let Some(id) = id {
            self.keep_cut(id, Held { run, events: Events::at(None) });
        }
    }

    /// Sends the runs that wait, up to the first that is still open.
    fn advance(&mut self, events: &mut Events) {
        while self.live.is_none()
            && let Some((_, Waiting { id, held, has_ended })) = self.waiting.pop_first()
        {
            self.waiting_bytes -= held.bytes();
            events.append(held.events);
            if !has_ended {
                self.places.remove(&id);
                self.open(Some(id), held.run);
            }
        }
    }
}
