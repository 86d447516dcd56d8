//! The questions that a guest has asked, and that have no answer yet.

use std::collections::VecDeque;
use std::time::Duration;

use guestwire_protocol::Json;

use crate::model::clip;

/// The most open questions that are kept. Past this, the oldest is forgotten.
const MAX_OPEN: usize = 256;

#[derive(Debug, Clone, Default)]
pub struct Questions(VecDeque<OpenQuestion>);

#[derive(Debug, Clone)]
pub struct OpenQuestion {
    pub id: String,
    /// The line that asked it.
    pub line: u64,
    /// The tool call that waits for the answer.
    pub call: Option<AskedCall>,
    /// Whether the question and its answer are activities. A hook's callback is not shown.
    pub is_shown: bool,
    /// Whether the guest is known to go on waiting after its run has ended.
    pub outlives_run: bool,
    /// When the guest stops waiting, on the clock of a host that supervises it.
    pub lapses_at: Option<Duration>,
    holds_guest_up: bool,
}

#[derive(Debug, Clone)]
pub struct AskedCall {
    pub id: Option<String>,
    pub tool: String,
    pub args: Option<Json>,
}

impl Questions {
    pub fn open(&mut self, id: &str, line: u64) -> &mut OpenQuestion {
        if self.0.len() == MAX_OPEN {
            self.0.pop_front();
        }
        let last = self.0.len();
        self.0.push_back(OpenQuestion {
            id: clip(id),
            line,
            call: None,
            is_shown: true,
            outlives_run: false,
            lapses_at: None,
            holds_guest_up: true,
        });
        &mut self.0[last]
    }

    pub fn get(&self, id: &str) -> Option<&OpenQuestion> {
        self.0.iter().rfind(|question| question.id == id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut OpenQuestion> {
        self.0.iter_mut().rfind(|question| question.id == id)
    }

    /// Removes the question `id` and returns it, if it was open.
    pub fn close(&mut self, id: &str) -> Option<OpenQuestion> {
        let position = self.0.iter().position(|question| question.id == id)?;
        self.0.remove(position)
    }

    /// The open questions, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &OpenQuestion> {
        self.0.iter()
    }

    pub fn forget_all(&mut self) {
        self.0.clear();
    }

    pub fn forget_before(&mut self, line: u64) {
        self.0.retain(|question| question.line >= line);
    }

    /// Stops counting the open questions as a reason for the guest's silence, unless they are known
    /// to outlive their run. Some guests withdraw a question without saying so.
    pub fn on_run_end(&mut self) {
        for question in &mut self.0 {
            question.holds_guest_up &= question.outlives_run;
        }
    }

    pub fn hold_guest_up(&self) -> bool {
        self.0.iter().any(|question| question.holds_guest_up)
    }
}
