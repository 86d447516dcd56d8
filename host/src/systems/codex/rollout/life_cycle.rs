//! Where a saved turn begins and ends.
//!
//! Later versions mark both. Codex 0.93.0 and earlier save only the prompt and an abort, so the end
//! is inferred from how far the model came.

use guestwire_protocol::Text;
use guestwire_protocol::codex::session::{
    Event, Item, TaskComplete, TurnAborted, TurnComplete, UserMessage,
};

use crate::model::Status;
use crate::recent::Key;
use crate::runs::Verdict;

#[derive(Debug, Clone, Default)]
pub enum Turn {
    #[default]
    NotBegun,
    /// A review has been asked for. Codex 0.93.0 then saves its prompt twice.
    Review {
        prompt: Option<Key>,
    },
    /// A turn whose end will be marked by an event.
    Marked,
    /// A turn of Codex 0.93.0 or earlier, whose end no event marks.
    Unmarked(Reply),
    Ended {
        id: Option<Key>,
        verdict: Verdict,
    },
}

/// How far the model has come in an unmarked turn.
#[derive(Debug, Clone)]
pub enum Reply {
    Awaited,
    /// A message has been shown to the user, and its response item has not been saved.
    Shown,
    /// The message's tokens have been counted. In files from autumn 2025, the response items come
    /// only after that, with any calls.
    Counted,
    /// The model has written a message. The response can still break off, or go on to a call.
    Written,
    /// That response's tokens have been counted, so it came whole.
    Whole(Verdict),
}

impl Turn {
    pub fn is_left_by(&self, event: &Event) -> bool {
        match (self, event) {
            (Self::NotBegun | Self::Review { prompt: None }, _) => false,
            (_, Event::UserMessage(message)) if !is_prompt(message) => false,
            (Self::Review { prompt }, Event::UserMessage(next)) => {
                *prompt != Some(Key::of(next.message.as_str()))
            }
            (_, Event::TaskStarted(_) | Event::TurnStarted(_) | Event::EnteredReviewMode(_)) => {
                true
            }
            // A prompt in mid-turn steers that turn.
            (Self::Marked, _) => false,
            (_, Event::UserMessage(_)) => true,
            (_, Event::ItemCompleted(completed)) => matches!(completed.item, Item::UserMessage(_)),
            // The end of another turn, whose start was lost.
            (Self::Ended { id, .. }, _) => ended_turn(event).is_some_and(|other| other != *id),
            (Self::Review { .. } | Self::Unmarked(_), _) => false,
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Ended { .. } | Self::Unmarked(Reply::Whole(_)))
    }

    /// Sets the progress of an unmarked turn. Other turns do not track it.
    pub fn set_reply(&mut self, reply: Reply) {
        if let Self::Unmarked(state) = self {
            *state = reply;
        }
    }

    /// Records the turn's ending. A second ending can replace a success, but not a failure.
    pub fn end(&mut self, event: &Event, verdict: Verdict) {
        if !matches!(self, Self::Ended { verdict, .. } if !verdict.is_success()) {
            *self = Self::Ended { id: ended_turn(event).flatten(), verdict };
        }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::NotBegun => Verdict::new(Status::Incomplete, "the session has no prompt"),
            Self::Review { .. } | Self::Marked => {
                Verdict::new(Status::Incomplete, "the session stops in mid-work")
            }
            Self::Unmarked(Reply::Awaited | Reply::Shown | Reply::Counted | Reply::Written) => {
                Verdict::new(
                    Status::Incomplete,
                    "the session stops in mid-work, or at a failure that this Codex does not save",
                )
            }
            Self::Unmarked(Reply::Whole(verdict)) | Self::Ended { verdict, .. } => verdict,
        }
    }
}

/// Whether `message` is a real prompt. Files from autumn 2025 also save the context that Codex adds
/// as user messages.
pub fn is_prompt(message: &UserMessage) -> bool {
    let kind = message.kind.as_ref().and_then(Option::as_deref);
    !matches!(kind, Some("user_instructions" | "environment_context"))
}

/// For an ending, the turn that it names, if it names one.
fn ended_turn(event: &Event) -> Option<Option<Key>> {
    let id: Option<&Text> = match event {
        Event::TaskComplete(TaskComplete { turn_id, .. })
        | Event::TurnComplete(TurnComplete { turn_id, .. }) => turn_id.as_ref(),
        Event::TurnAborted(TurnAborted { turn_id, .. }) => {
            turn_id.as_ref().and_then(Option::as_ref)
        }
        _ => return None,
    };
    Some(id.map(|id| Key::of(id.as_str())))
}
