//! What a saved turn has done and how long it took, which its ending does not always say.

use std::time::SystemTime;

use guestwire_protocol::codex::session::TurnError;

use crate::model::{Status, WarningCode};
use crate::recent::Key;
use crate::runs::{Run, Verdict};
use crate::systems::codex::failure::{concerns_turn, failed_turn};

#[derive(Debug, Clone, Default)]
pub struct Work {
    task: Task,
    /// The prompt that was given last.
    prompt: Option<Key>,
    /// A failure that no later reply has made up for. The turn's ending can still report no error.
    failure: Option<Verdict>,
    started: Option<SystemTime>,
    /// When the turn last did anything. Bookkeeping can be added to it hours later.
    latest: Option<SystemTime>,
    reported_millis: Option<u64>,
}

/// What the turn is for, and whether the model has taken it up.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Task {
    #[default]
    Unknown,
    /// The model has been asked, and has not responded yet.
    Asked,
    Answering,
    /// The reviewer works in a file of its own.
    Review,
    /// A compaction, or a command that the user typed. Neither calls for a reply.
    Chore,
}

/// Whether the Codex that wrote a turn's ending would have put an error in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SavedErrors {
    InEnding,
    NotInEnding,
}

impl Work {
    pub fn start(&mut self, run: &Run) {
        self.started = run.time();
    }

    /// Extends the turn's duration to the time of the current record.
    pub fn extend(&mut self, run: &Run) {
        self.latest = self.latest.max(run.time());
    }

    pub fn has_prompt(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn read_prompt(&mut self, text: &str, run: &mut Run) {
        let before = self.prompt.replace(Key::of(text));
        // A review saves its prompt twice.
        if self.task != Task::Review || before != self.prompt {
            run.prompt(text);
        }
        if matches!(self.task, Task::Unknown | Task::Chore) {
            self.task = Task::Asked;
        }
        self.extend(run);
    }

    /// Notes that a request is about to be made. A turn that a goal starts has no prompt to show
    /// that.
    pub fn note_request(&mut self) {
        if self.task == Task::Unknown {
            self.task = Task::Asked;
        }
    }

    pub fn note_chore(&mut self) {
        if matches!(self.task, Task::Unknown | Task::Asked) && !self.has_prompt() {
            self.task = Task::Chore;
        }
    }

    pub fn note_review(&mut self) {
        self.task = Task::Review;
    }

    /// The model has said, called or spent something.
    pub fn note_response(&mut self, run: &Run) {
        if matches!(self.task, Task::Unknown | Task::Asked) {
            self.task = Task::Answering;
        }
        self.extend(run);
    }

    pub fn read_text(&mut self, text: &str, run: &mut Run) {
        run.emit_text(text);
        if !text.trim().is_empty() {
            self.note_response(run);
            // After a review that failed, the text is Codex's own notice.
            self.failure.take_if(|_| self.task != Task::Review);
        }
    }

    pub fn read_error(&mut self, error: &TurnError, run: &mut Run) {
        let info = error.codex_error_info.as_ref().and_then(Option::as_ref);
        let verdict = failed_turn(error.message.as_ref(), info, run);
        run.error(&verdict.reason);
        if concerns_turn(info) {
            self.failure = Some(verdict);
            self.extend(run);
        }
    }

    /// Keeps `verdict` for the turn's ending, unless an error has given the reason.
    pub fn fail(&mut self, verdict: Verdict) {
        self.failure.get_or_insert(verdict);
    }

    pub fn has_failed_with(&self, reason: &str) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.reason == reason)
    }

    /// Takes an ending that reports no error, and passes any evidence against a success to the
    /// engine.
    pub fn complete(&self, errors: SavedErrors, run: &mut Run) {
        // If this Codex saves errors and saved none, the reply was merely empty, unless a hook kept
        // the prompt from the model.
        let may_be_empty_reply = errors == SavedErrors::InEnding && self.has_prompt();
        if let Some(failure) = self.failure.clone() {
            run.obstruct(failure);
        } else if !run.has_answer() && self.task == Task::Asked && !may_be_empty_reply {
            run.obstruct(run.verdict(Status::Failed, "the turn ended with no reply and no tokens"));
        } else if !run.has_answer() && self.task != Task::Chore {
            run.warn_of_ending(WarningCode::AnswerInDoubt, "the turn completed without any text");
        }
    }

    /// Takes the turn's ending, with the duration that Codex reports.
    pub fn end(&mut self, millis: Option<u64>, run: &Run) {
        self.reported_millis = millis.or(self.reported_millis);
        self.extend(run);
    }

    pub fn latest(&self) -> Option<SystemTime> {
        self.latest
    }

    pub fn millis(&self) -> Option<u64> {
        let span = || self.latest?.duration_since(self.started?).ok()?.as_millis().try_into().ok();
        self.reported_millis.or_else(|| span().filter(|millis| *millis > 0))
    }
}
