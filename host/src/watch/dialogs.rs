//! The questions that a guest has asked, and that have no answer yet.

use std::collections::VecDeque;
use std::time::Duration;

use super::limits::{Time, earliest, is_due};
use crate::model::clip;

/// Past this, the oldest is forgotten.
const MAX_OPEN: usize = 256;

#[derive(Debug, Clone, Default)]
pub struct Dialogs(VecDeque<Dialog>);

#[derive(Debug, Clone)]
struct Dialog {
    id: String,
    lapses_at: Option<Time>,
    /// A guest can withdraw a question without a word, so one that its run has outlived explains no silence.
    holds_guest_up: bool,
}

impl Dialogs {
    pub fn open(&mut self, id: Option<&str>, timeout: Option<Duration>, now: Time) {
        if self.0.len() == MAX_OPEN {
            self.0.pop_front();
        }
        let lapses_at = timeout.and_then(|timeout| now.checked_add(timeout));
        self.0.push_back(Dialog {
            id: clip(id.unwrap_or_default()),
            lapses_at,
            holds_guest_up: true,
        });
    }

    /// Gives whether it was open.
    pub fn close(&mut self, id: &str) -> bool {
        let position = self.0.iter().position(|dialog| dialog.id == id);
        position.and_then(|position| self.0.remove(position)).is_some()
    }

    pub fn forget_all(&mut self) {
        self.0.clear();
    }

    pub fn on_run_end(&mut self) {
        for dialog in &mut self.0 {
            dialog.holds_guest_up = false;
        }
    }

    pub fn hold_guest_up(&self) -> bool {
        self.0.iter().any(|dialog| dialog.holds_guest_up)
    }

    pub fn deadline(&self) -> Option<Time> {
        earliest(self.0.iter().map(|dialog| dialog.lapses_at))
    }

    /// Takes out a question whose time is up, and gives its id.
    pub fn pop_lapsed(&mut self, now: Time) -> Option<String> {
        let position = self.0.iter().position(|dialog| is_due(dialog.lapses_at, now))?;
        self.0.remove(position).map(|dialog| dialog.id)
    }
}
