//! Which conversation an entry of a saved session belongs to.
//!
//! An entry's `sessionId` decides, except where a conversation goes on under a new id: in a fork
//! that Claude Code 2.0 made, in a session that 1.0 resumed, and after a plan. The chain of parents
//! shows those cases.

use std::collections::VecDeque;

use guestwire_protocol::Text;
use guestwire_protocol::claude::{Entry, SystemEntryKind};

use crate::recent::{Key, Recent};
use crate::runs::Opening;
use crate::systems::claude::content::tool_results;

/// The most prompts, and the most sessions, that are remembered.
const MAX_REMEMBERED: usize = 4096;

/// How many entries back the parent of a new session's first entry is looked for.
const MAX_LOOK_BACK: usize = 64;

/// The longest id that is remembered. A real one is a UUID.
const MAX_ID: usize = 256;

/// An entry's session, agent and place in the chain of parents.
#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    pub session: Option<&'a Text>,
    pub agent: Option<&'a Text>,
    pub uuid: Option<&'a Text>,
    pub parent_uuid: Option<&'a Text>,
    pub is_sidechain: bool,
    pub cwd: Option<&'a Text>,
}

impl<'a> Place<'a> {
    /// `None` for bookkeeping, which belongs with the messages around it.
    pub fn of(entry: &'a Entry) -> Option<Self> {
        macro_rules! place {
            ($entry:ident) => {
                Self {
                    session: $entry.session_id.as_ref(),
                    agent: $entry.agent_id.as_ref(),
                    uuid: $entry.uuid.as_ref(),
                    parent_uuid: $entry.parent_uuid.as_ref().and_then(Option::as_ref),
                    cwd: $entry.cwd.as_ref(),
                    is_sidechain: $entry.is_sidechain == Some(true),
                }
            };
        }
        match entry {
            Entry::User(entry) => Some(place!(entry)),
            Entry::Assistant(entry) => Some(place!(entry)),
            Entry::System(entry) => Some(place!(entry)),
            Entry::Attachment(entry) => Some(place!(entry)),
            Entry::Progress(entry) => Some(place!(entry)),
            _ => None,
        }
    }

    /// Whether the entry is a sub-agent's as Claude Code 1.0 saves it, with no agent id and in the
    /// parent's file.
    pub fn is_inline_agent(self) -> bool {
        self.is_sidechain && self.agent.is_none()
    }
}

/// A session has no header, but only its first entry has no parent.
pub fn opening(entry: &Entry) -> Opening {
    let Some(place) = Place::of(entry).filter(|place| !place.is_inline_agent()) else {
        return Opening::Undecided;
    };
    match entry {
        // A compaction begins the chain anew, in the same file or in another.
        Entry::System(notice) if notice.subtype == Some(SystemEntryKind::CompactBoundary) => {
            Opening::PossibleStart
        }
        _ if place.parent_uuid.is_none() => Opening::Start,
        // A sub-agent's task can follow an entry in its parent's file.
        Entry::User(user)
            if place.agent.is_some() && tool_results(&user.message.content).next().is_none() =>
        {
            Opening::PossibleStart
        }
        _ => Opening::AfterStart,
    }
}

#[derive(Debug, Clone, Default)]
pub struct Lineage {
    /// The conversation of each `sessionId`.
    conversations: Recent<Text, MAX_REMEMBERED>,
    /// The `uuid` and `sessionId` of the latest entries, oldest first.
    latest: VecDeque<(Key, Key)>,
    /// The prompt that follows each entry, by that entry's session and `uuid`.
    next_prompts: Recent<Key, MAX_REMEMBERED>,
}

impl Lineage {
    /// A sub-agent's entries have their parent's session, and are a conversation of their own.
    pub fn conversation(&self, place: Place<'_>) -> Option<Text> {
        let session = place.session?;
        if let Some(agent) = place.agent {
            return Some(format!("{session}/{agent}").into());
        }
        let known = self.known_conversation(session);
        Some(known.or_else(|| self.conversation_of(place.parent_uuid?)).unwrap_or(session).clone())
    }

    pub fn known_conversation(&self, session: &Text) -> Option<&Text> {
        self.conversations.get(Key::of(session))
    }

    fn conversation_of(&self, uuid: &Text) -> Option<&Text> {
        let uuid = Key::of(uuid);
        let (_, session) = self.latest.iter().rfind(|(entry, _)| *entry == uuid)?;
        self.conversations.get(*session)
    }

    /// Takes a prompt, and returns whether an earlier prompt followed the same entry, as after a
    /// rewind.
    pub fn branches_at(&mut self, prompt: Place<'_>) -> bool {
        let Some(parent) = prompt.parent_uuid else { return false };
        let (parent, id) = (Key::of((prompt.session, parent)), Key::of(prompt.uuid));
        let is_branch = self.next_prompts.get(parent).is_some_and(|earlier| *earlier != id);
        self.next_prompts.insert(parent, id);
        is_branch
    }

    pub fn note(&mut self, place: Place<'_>) {
        let (Some(session), None) = (place.session.map(Key::of), place.agent) else { return };
        if self.conversations.get(session).is_none()
            && let Some(conversation) = self.conversation(place).filter(|id| id.len() <= MAX_ID)
        {
            self.conversations.insert(session, conversation);
        }
        if self.latest.len() == MAX_LOOK_BACK {
            self.latest.pop_front();
        }
        self.latest.extend(place.uuid.map(|uuid| (Key::of(uuid), session)));
    }
}
