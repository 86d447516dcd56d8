//! Which conversation an entry of a saved session belongs to.
//!
//! Its `sessionId` tells, except in a fork that Claude Code 2.0 made. There the copied prompts keep their
//! parent's id, while the replies to them get the fork's.

use guestwire_protocol::Text;
use guestwire_protocol::claude::Entry;

use crate::recent::{Key, Recent};

/// The most prompts, and the most forks, that are remembered.
const MAX_REMEMBERED: usize = 4096;

/// The longest id that is remembered. A real one is a UUID.
const MAX_ID: usize = 256;

/// Where a message stands.
#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    pub session: &'a Text,
    pub agent: Option<&'a Text>,
    uuid: Option<&'a Text>,
    parent_uuid: Option<&'a Text>,
    is_old: bool,
}

impl<'a> Place<'a> {
    /// `None` for bookkeeping, which belongs with the messages around it.
    pub fn of(entry: &'a Entry) -> Option<Self> {
        macro_rules! place {
            ($entry:ident) => {
                Self {
                    session: $entry.session_id.as_ref()?,
                    agent: $entry.agent_id.as_ref(),
                    uuid: $entry.uuid.as_ref(),
                    parent_uuid: $entry.parent_uuid.as_ref().and_then(Option::as_ref),
                    is_old: $entry.entrypoint.is_none(),
                }
            };
        }
        match entry {
            Entry::User(entry) => Some(place!(entry)),
            Entry::Assistant(entry) => Some(place!(entry)),
            Entry::System(entry) => Some(place!(entry)),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Lineage {
    /// The conversation of each recent prompt, by its `uuid`.
    prompts: Recent<Text, MAX_REMEMBERED>,
    /// The conversation that each fork goes on with, by its `sessionId`.
    forks: Recent<Text, MAX_REMEMBERED>,
    /// The prompt that follows each entry, by that entry's session and `uuid`.
    next_prompts: Recent<Key, MAX_REMEMBERED>,
}

impl Lineage {
    /// A sub-agent's entries have their parent's session, and are a conversation of their own.
    pub fn conversation(&self, place: Place<'_>) -> Text {
        if let Some(agent) = place.agent {
            return format!("{}/{agent}", place.session).into();
        }
        if !place.is_old {
            return place.session.clone();
        }
        let of_prompt = place.parent_uuid.and_then(|uuid| self.prompts.get(Key::of(uuid.as_str())));
        let inherited = of_prompt.or_else(|| self.forks.get(Key::of(place.session.as_str())));
        inherited.unwrap_or(place.session).clone()
    }

    /// Takes a prompt, and tells whether another has followed the same entry, as after a rewind.
    pub fn branches_at(&mut self, prompt: Place<'_>) -> bool {
        let Some(parent) = prompt.parent_uuid else { return false };
        let (parent, id) = (Key::of((prompt.session, parent)), Key::of(prompt.uuid));
        let is_branch = self.next_prompts.get(parent).is_some_and(|earlier| *earlier != id);
        self.next_prompts.insert(parent, id);
        is_branch
    }

    pub fn note(&mut self, place: Place<'_>, is_prompt: bool) {
        if !place.is_old || place.agent.is_some() {
            return;
        }
        let conversation = self.conversation(place);
        if conversation.len() > MAX_ID {
            return;
        }
        if conversation != *place.session {
            self.forks.insert(Key::of(place.session.as_str()), conversation.clone());
        }
        if let Some(uuid) = place.uuid.filter(|_| is_prompt) {
            self.prompts.insert(Key::of(uuid.as_str()), conversation);
        }
    }
}
