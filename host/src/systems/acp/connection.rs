//! The state of an ACP connection that outlives a turn, and which turn an update belongs to.

use std::collections::VecDeque;

use guestwire_protocol::Text;
use guestwire_protocol::acp::{SessionResult, State, ToolCall, ToolStatus, Update, UpdateParams};
use guestwire_protocol::rpc::OpenRequests;

use super::agents::{self, Agent};
use super::extensions;
use super::tokens::SessionCost;
use crate::model::{Decision, Usage, clip};
use crate::recent::{Key, Recent};
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{Place, RunNumber};

const MAX_SESSIONS: usize = 4096;
const MAX_CALLS: usize = 4096;

/// The most turns that are open at once. Past this, the oldest gets no more updates.
const MAX_OPEN_TURNS: usize = 256;

/// One process of an agent.
#[derive(Debug, Clone)]
pub struct Connection {
    pub agent: &'static Agent,
    /// Whether the stream has `initialize` or its response.
    pub has_start: bool,
    /// Whether the client's messages come separately, on stdin, so that everything on stdout is the
    /// agent's.
    pub has_stdin: bool,
    /// `None` if the response to `initialize` has not been read.
    pub version: Option<u64>,
    /// Whether a `state_update` has shown version 2.
    pub has_states: bool,
    /// Whether the stream has the client's prompts, so that the start of a turn need not be
    /// guessed.
    pub has_client_prompts: bool,
    pub requests: OpenRequests<Purpose>,
    pub next_run: RunNumber,
    /// The open turns. The most recently active one is at the back.
    turns: VecDeque<OpenTurn>,
    sessions: Recent<Session, MAX_SESSIONS>,
    /// The session that the agent named last.
    pub latest: Option<Key>,
    calls: Recent<KnownCall, MAX_CALLS>,
    /// How many responses have come that could end a replay.
    pub responses: u64,
}

/// Why a request was sent.
#[derive(Debug, Clone)]
pub enum Purpose {
    Initialize,
    /// The request opens a session. `session` is set if it loads or resumes an earlier one.
    OpenSession {
        session: Option<Key>,
        project: Option<String>,
    },
    Prompt {
        session: Key,
        run: RunNumber,
    },
    /// In version 2, a prompt in mid-turn. It belongs to the turn in which the agent acknowledges it.
    LatePrompt {
        session: Key,
    },
    /// The agent asks for permission. `options` has the decision of each option that allows the
    /// call, by its id.
    Permission {
        session: Key,
        options: Vec<(Key, Decision)>,
    },
    /// The request changes a setting. `model` is set if the response will not name the new model.
    Setting {
        session: Key,
        model: Option<String>,
    },
    Other,
}

#[derive(Debug, Clone, Copy)]
pub struct OpenTurn {
    pub session: Key,
    pub run: RunNumber,
    /// Whether the response to a known request will end the turn.
    pub is_prompted: bool,
}

#[derive(Debug, Clone, Copy)]
struct KnownCall {
    run: RunNumber,
    has_ended: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Session {
    pub id: String,
    pub model: Option<String>,
    pub project: Option<String>,
    pub role: Role,
    pub replay: Replay,
    pub banner: Option<Key>,
    /// In version 2, the prompt that the agent has repeated ahead of its turn.
    pub echoed_prompt: Option<String>,
    pub cost: SessionCost,
    /// The tokens that the ending of the session's last turn reported.
    pub last_tokens: Option<Usage>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Main,
    /// The session is a sub-agent's, which works for this run.
    SubAgent(RunNumber),
    IdleSubAgent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Replay {
    #[default]
    None,
    /// The client has asked for the session's history, and the replay ends with the response.
    Requested,
    /// Only a prompt that the agent repeats shows the replay. It ends once `Connection::responses`
    /// has grown past this number.
    Inferred(u64),
}

impl Default for Connection {
    fn default() -> Self {
        Self {
            agent: &agents::OTHER,
            has_start: false,
            has_stdin: false,
            version: None,
            has_states: false,
            has_client_prompts: false,
            requests: OpenRequests::new(),
            next_run: RunNumber::default(),
            turns: VecDeque::new(),
            sessions: Recent::default(),
            latest: None,
            calls: Recent::default(),
            responses: 0,
        }
    }
}

pub fn session_key(id: &str) -> Key {
    Key::of(id)
}

pub fn call_key(session: Key, id: &str) -> Key {
    Key::of((session, id))
}

impl Connection {
    /// Starts over for a new process of the agent. The turns that are open will never end.
    pub fn restart(&mut self) {
        *self = Self {
            has_start: true,
            has_stdin: self.has_stdin,
            next_run: self.next_run,
            ..Self::default()
        };
    }

    /// Whether `state_update` begins and ends turns, as in version 2.
    pub fn goes_by_state(&self) -> bool {
        self.has_states || self.version.is_some_and(|version| version >= 2)
    }

    pub fn session(&self, key: Key) -> Option<&Session> {
        self.sessions.get(key)
    }

    pub fn session_mut(&mut self, key: Key) -> Option<&mut Session> {
        self.sessions.get_mut(key)
    }

    /// The session with this id, which is added if it is new.
    pub fn session_or_insert(&mut self, id: &str) -> &mut Session {
        let key = session_key(id);
        if self.sessions.get(key).is_none() {
            self.sessions.insert(key, Session { id: clip(id), ..Session::default() });
        }
        self.sessions.get_mut(key).expect("it is the newest")
    }

    /// Takes the result of opening a session. `asked` is the earlier session that the client has named.
    pub fn open_session(
        &mut self,
        result: &SessionResult,
        asked: Option<Key>,
        project: Option<String>,
    ) {
        let named = result.session_id.as_deref();
        let is_new = asked.is_none()
            && named.is_some_and(|id| {
                self.session(session_key(id)).is_none_or(|it| it.replay == Replay::None)
            });
        named.into_iter().for_each(|id| _ = self.session_or_insert(id));
        let Some(key) = named.map(session_key).or(asked).or(self.latest) else { return };
        self.latest = Some(key);
        let Some(session) = self.sessions.get_mut(key) else { return };
        session.model = result.model().as_deref().map(clip).or(session.model.take());
        session.project = project.or(session.project.take());
        session.banner =
            extensions::banner(result.meta.as_ref()).map(|text| Key::of(text.as_str()));
        session.replay = Replay::None;
        if is_new {
            session.cost.start_from_zero();
        }
    }

    pub fn is_replaying(&self, session: Key) -> bool {
        self.session(session).is_some_and(|session| {
            [Replay::Requested, Replay::Inferred(self.responses)].contains(&session.replay)
        })
    }

    /// The turn of `session` that the agent works on.
    pub fn turn_of(&self, session: Key) -> Option<OpenTurn> {
        let turns = self.turns.iter().copied().filter(|turn| turn.session == session);
        match self.agent.prompt_cancels_turn {
            true => turns.max_by_key(|turn| turn.run),
            false => turns.min_by_key(|turn| turn.run),
        }
    }

    /// The most recently active turn, which a response is taken to end when its request is not
    /// known.
    pub fn likeliest_turn(&self) -> Option<OpenTurn> {
        self.turn_of(self.turns.back()?.session)
    }

    pub fn has_several_turns(&self) -> bool {
        self.turns.len() > 1
    }

    pub fn open_turn(&mut self, session: Option<Key>, is_prompted: bool) -> RunNumber {
        let run = self.next_run.take();
        if let Some(session) = session {
            if self.turns.len() == MAX_OPEN_TURNS {
                self.turns.pop_front();
            }
            self.turns.push_back(OpenTurn { session, run, is_prompted });
        }
        run
    }

    pub fn close_turn(&mut self, run: RunNumber) {
        let Some(closed) = self.turns.iter().copied().find(|turn| turn.run == run) else { return };
        // The session's unprompted turns are dropped too, or they would take the updates of every
        // later turn.
        let is_outrun = |turn: &OpenTurn| turn.session == closed.session && !turn.is_prompted;
        self.turns.retain(|turn| turn.run != run && !is_outrun(turn));
    }

    /// Makes `session` the most recently active one.
    pub fn mark_active(&mut self, session: Key) {
        self.latest = Some(session);
        if self.turns.back().is_some_and(|turn| turn.session != session) {
            self.turns.make_contiguous().sort_by_key(|turn| turn.session == session);
        }
    }

    pub fn remember_call(&mut self, call: Key, run: RunNumber, has_ended: bool) {
        self.calls.insert(call, KnownCall { run, has_ended });
    }

    /// The run that `session` works for.
    pub fn place_of_session(&self, session: Key) -> Place {
        match self.session(session).map(|session| session.role) {
            Some(Role::SubAgent(run)) => Place::In(run),
            _ => self.turn_of(session).map_or(Place::Outside, |turn| Place::In(turn.run)),
        }
    }

    pub fn place_of_update(&self, params: &UpdateParams) -> Place {
        let session = session_key(&params.session_id);
        let at_hand = self.place_of_session(session);
        let own_place = match &params.update {
            Update::ToolCall(call) => self.place_of_call(session, call, true, at_hand),
            Update::ToolCallUpdate(call) => self.place_of_call(session, call, false, at_hand),
            Update::TerminalUpdate(terminal) => {
                let call = self.calls.get(call_key(session, &terminal.terminal_id));
                call.filter(|call| !call.has_ended).map(|call| Place::In(call.run))
            }
            Update::SubAgentUpdate(child) => {
                let place = self.place_of_session(session_key(&child.session_id));
                Some(place).filter(|place| *place != Place::Outside)
            }
            _ => None,
        };
        match own_place {
            Some(place) => place,
            None if at_hand == Place::Outside && self.begins_turn(session, &params.update) => {
                Place::New
            }
            None => at_hand,
        }
    }

    /// Whether `call` is one that has ended, so that what follows adds nothing to it.
    pub fn has_ended(&self, session: Key, call: &ToolCall, run: RunNumber) -> bool {
        let known = self.calls.get(call_key(session, &call.tool_call_id));
        known.is_some_and(|known| known.has_ended && known.run == run)
    }

    /// The run of a known call, or `None` if the call is new. A later turn can use an id again.
    fn place_of_call(
        &self,
        session: Key,
        call: &ToolCall,
        is_announcement: bool,
        at_hand: Place,
    ) -> Option<Place> {
        let known = self.calls.get(call_key(session, &call.tool_call_id))?;
        let is_unfinished =
            matches!(present(&call.status), Some(ToolStatus::Pending | ToolStatus::InProgress));
        let could_be_new =
            is_announcement || (known.has_ended && is_unfinished && self.goes_by_state());
        match Place::In(known.run) {
            own if could_be_new && own != at_hand => None,
            _ if known.has_ended => Some(Place::Outside),
            own => Some(own),
        }
    }

    /// Whether `update` begins a turn in a session that has none under way.
    fn begins_turn(&self, session: Key, update: &Update) -> bool {
        let is_sub_agent = self.session(session).is_some_and(|it| it.role != Role::Main);
        if is_sub_agent || self.is_replaying(session) {
            return false;
        }
        if let Update::StateUpdate(state) = update {
            let is_ending = state.state == State::Idle && present(&state.stop_reason).is_some();
            return is_ending || matches!(state.state, State::Running | State::RequiresAction);
        }
        if self.goes_by_state() || (self.has_client_prompts && !self.agent.works_unprompted) {
            return false;
        }
        match update {
            Update::AgentMessageChunk(chunk) => {
                !chunk.content.text().is_some_and(|text| self.is_aside(session, text))
            }
            Update::SessionInfo(info) => extensions::says_working(info.meta.as_ref()),
            Update::UsageUpdate(usage) => {
                present(&usage.cost).is_some() && extensions::is_unprompted(usage.meta.as_ref())
            }
            Update::SubAgentUpdate(child) => self.session(session_key(&child.session_id)).is_none(),
            Update::AgentThoughtChunk(_) | Update::ToolCall(_) | Update::Plan(_) => true,
            _ => false,
        }
    }

    /// Whether `text` is the agent's own banner or note, and not the model's.
    pub fn is_aside(&self, session: Key, text: &Text) -> bool {
        let banner = self.session(session).and_then(|session| session.banner);
        self.agent.is_note(text) || banner.is_some_and(|banner| banner == Key::of(text.as_str()))
    }
}
