//! How far a saved turn has come. No entry gives a verdict, so the last ones decide.

use std::time::SystemTime;

use guestwire_protocol::claude::{AssistantEntry, Block, StopReason};

use crate::model::{Cause, Status, WarningCode};
use crate::recent::Key;
use crate::runs::{Run, Verdict};
use crate::systems::claude::content::{blocks, obstacle_of};
use crate::systems::shared::fields::warn_of_stop_reason;

#[derive(Debug, Clone, Default)]
pub enum Turn {
    #[default]
    NotBegun,
    /// The model has yet to reply.
    Asked(Question),
    Working,
    /// The last entry is text that does not say why the model stopped.
    Unmarked(Verdict),
    /// The model has stopped, or failed. Claude Code can still set it to work again.
    Stopped(Verdict),
    /// Claude Code has said that the turn is over.
    Over(Verdict),
}

/// The latest entry that waits for a reply.
#[derive(Debug, Clone, Copy)]
pub enum Question {
    Prompt { uuid: Option<Key>, time: Option<SystemTime> },
    Notice,
}

impl Turn {
    pub fn after_reply(entry: &AssistantEntry, run: &mut Run) -> Self {
        let reason = entry.message.stop_reason.as_ref().and_then(Option::as_ref);
        let last = blocks(&entry.message).last();
        let has_text = matches!(last, Some(Block::Text(said)) if !said.text.trim().is_empty());
        if !has_text && let Some(obstacle) = reason.and_then(|reason| obstacle_of(reason, run)) {
            return Self::Stopped(obstacle);
        }
        // Blank text often opens a reply, so it is an answer only if the model stopped there.
        let can_be_answer = has_text || (matches!(last, Some(Block::Text(_))) && reason.is_some());
        if !can_be_answer || entry.is_aborted_mid_stream == Some(true) {
            return Self::Working;
        }
        let answered = run.verdict(Status::Succeeded, "the model answered");
        match reason {
            Some(StopReason::EndTurn | StopReason::StopSequence) => Self::Stopped(answered),
            None => Self::Unmarked(answered),
            Some(StopReason::ToolUse) => Self::Working,
            Some(other) => {
                warn_of_stop_reason(other.as_str(), run);
                Self::Working
            }
        }
    }

    pub fn has_begun(&self) -> bool {
        !matches!(self, Self::NotBegun)
    }

    pub fn has_stopped(&self) -> bool {
        matches!(self, Self::Stopped(_) | Self::Over(_))
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Stopped(verdict) | Self::Over(verdict) if verdict.status == Status::Cancelled)
    }

    /// Notes that the `Stop` hooks ran, which shows that the model's last reply was whole.
    pub fn note_stop_hooks(&mut self, run: &Run) {
        *self = match std::mem::take(self) {
            Self::Unmarked(verdict) => Self::Stopped(verdict),
            Self::Working => Self::Stopped(
                run.verdict(Status::Incomplete, "the turn ended without a last reply")
                    .with_cause(Cause::Other),
            ),
            other => other,
        };
    }

    /// Notes that Claude Code has marked the turn as over.
    pub fn end(&mut self, run: &Run) {
        self.note_stop_hooks(run);
        if let Self::Stopped(verdict) = self {
            *self = Self::Over(verdict.clone());
        }
    }

    /// Notes that a new process has the session, so that any work under way was abandoned.
    pub fn abandon(&mut self) {
        if let Self::Asked(_) | Self::Working = self {
            *self = Self::Over(self.unfinished());
        }
    }

    fn unfinished(&self) -> Verdict {
        let reason = match self {
            Self::NotBegun => "the session has no prompt",
            Self::Asked(_) => "the prompt has no reply",
            _ => "the session stops in mid-work",
        };
        Verdict::new(Status::Incomplete, reason)
    }

    pub fn judge(self, run: &mut Run) -> Verdict {
        match self {
            Self::NotBegun | Self::Asked(_) | Self::Working => self.unfinished(),
            Self::Unmarked(verdict) => {
                run.warn_of_ending(
                    WarningCode::AnswerInDoubt,
                    "the last reply has no stop reason, so it may have been cut short",
                );
                verdict
            }
            Self::Stopped(verdict) | Self::Over(verdict) => {
                if verdict.is_success() && !run.has_answer() {
                    run.warn_of_ending(WarningCode::AnswerInDoubt, "the answer is empty");
                }
                verdict
            }
        }
    }
}
