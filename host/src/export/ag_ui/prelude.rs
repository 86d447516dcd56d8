//! The events that wait for a run to open, since an AG-UI client throws at any event outside a run.

use std::collections::VecDeque;

use super::event::Events;
use super::names::Names;
use super::run::AgUiRun;
use crate::model::{Activity, ActivityKind};

const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Prelude {
    entries: VecDeque<Entry>,
    bytes: usize,
}

#[derive(Debug)]
pub enum Entry {
    Aside(Events),
    /// A step's start. It has no events yet, since its name depends on the run's other steps.
    Step(Box<Activity>),
}

impl Entry {
    pub fn of(activity: &Activity) -> Self {
        if let (ActivityKind::StepStart { .. }, None) = (&activity.kind, activity.time) {
            return Self::Step(Box::new(activity.clone()));
        }
        let mut events = Events::at(activity.time);
        events.aside(&activity.kind);
        Self::Aside(events)
    }

    fn bytes(&self) -> usize {
        let text = match self {
            Self::Aside(events) => events.bytes(),
            Self::Step(step) => match &step.kind {
                ActivityKind::StepStart { name, .. } => name.len(),
                _ => 0,
            },
        };
        text + size_of::<Activity>()
    }
}

impl Prelude {
    pub fn has_room_for(&self, entry: &Entry) -> bool {
        self.bytes + entry.bytes() <= MAX_BYTES
    }

    /// Drops the oldest entries if there is no room.
    pub fn push(&mut self, entry: Entry) {
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        while self.bytes > MAX_BYTES
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
    }

    /// Moves every entry into a run that has just started.
    pub fn empty_into(&mut self, run: &mut AgUiRun, names: &mut Names, events: &mut Events) {
        for entry in std::mem::take(self).entries {
            match entry {
                Entry::Aside(aside) => events.append(aside),
                Entry::Step(step) => run.push(&step, names, events),
            }
        }
    }
}
