//! What can set the model to work without being a prompt: a command, or Claude Code's own words.
//!
//! Only a reply shows that such a *cue* did set the model to work. The cue then stands for the
//! prompt of a run of its own.

use std::time::SystemTime;

use guestwire_protocol::Timestamp;

use super::lineage::Place;
use crate::model::clip;

#[derive(Debug, Clone)]
pub struct Cue {
    pub text: String,
    pub uuid: Option<String>,
    pub time: Option<SystemTime>,
}

/// What a cue does to the run that it stands in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// A reply would be the start of another run.
    StartsRun,
    /// The cue came in mid-work. A reply goes on with that work, unless instructions come first.
    AwaitsInstructions,
    /// The cue is `/goal`. If instructions follow, a goal was set, and another run starts with
    /// them.
    AwaitsGoal,
}

impl Cue {
    pub fn new(text: String, place: Place<'_>, time: Option<&Timestamp>) -> Self {
        let uuid = place.uuid.map(|uuid| clip(uuid));
        Self { text, uuid, time: time.and_then(Timestamp::instant) }
    }

    pub fn is_goal(&self) -> bool {
        self.text.starts_with("/goal ")
    }

    /// `None` for `/login`, after which Claude Code tries the failed call again.
    pub fn effect_of_command(&self, is_idle: bool) -> Option<Effect> {
        match self.text.as_str() {
            "/login" => None,
            _ if self.is_goal() => Some(Effect::AwaitsGoal),
            _ if is_idle => Some(Effect::StartsRun),
            _ => Some(Effect::AwaitsInstructions),
        }
    }
}
