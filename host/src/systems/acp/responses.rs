//! What a response means. Its request decides that, or its shape in a log without the client's
//! side.

use guestwire_protocol::Json;
use guestwire_protocol::rpc::{RequestId, RpcError, Side};

use super::connection::{Connection, Purpose};
use crate::recent::Key;
use crate::systems::shared::rpc::Place;

#[derive(Debug, Clone, Copy)]
pub struct Response<'a> {
    pub id: Option<&'a RequestId>,
    pub result: Result<&'a Json, &'a RpcError>,
    /// Who sent the request, if the pipe that the response came on shows that.
    pub asker: Option<Side>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    /// It answers `initialize`.
    Greeting,
    /// The response ends a turn, or refuses a request that a turn depends on. `is_guess` says that
    /// it could belong to another open turn.
    Ending { session: Option<Key>, is_guess: bool },
    /// It acknowledges a prompt that was sent in mid-turn.
    Joining { session: Key },
    /// It answers a question of the agent's.
    Answer,
    /// It may have opened a session.
    Opening,
    /// It concerns no turn.
    Other,
}

impl Response<'_> {
    fn has(self, key: &str) -> bool {
        self.result.is_ok_and(|result| result.get(key).is_some())
    }

    /// Who sent the request, if that can be known. In a log without the client's side, every
    /// response is the agent's. Only an agent responds with a version or a stop reason.
    pub fn asker(self, connection: &Connection) -> Option<Side> {
        let is_agents =
            !connection.has_client_prompts || self.has("stopReason") || self.has("protocolVersion");
        self.asker.or(is_agents.then_some(Side::Client))
    }

    pub fn meaning(self, connection: &Connection) -> (Meaning, Place) {
        let request = self.id.and_then(|id| connection.requests.get(id, self.asker(connection)));
        let ending = |session, place| (Meaning::Ending { session, is_guess: false }, place);
        match (request, self.result) {
            _ if self.has("protocolVersion") => (Meaning::Greeting, Place::Outside),
            (Some((_, Purpose::Permission { session, .. })), _) => {
                (Meaning::Answer, connection.place_of_session(*session))
            }
            (Some((Side::Agent, _)), _) => (Meaning::Answer, Place::Outside),
            (Some((_, Purpose::Prompt { session, run })), _) if !self.acknowledges(connection) => {
                ending(Some(*session), Place::In(*run))
            }
            (Some((_, Purpose::LatePrompt { .. })), Err(_)) => (Meaning::Other, Place::Outside),
            (Some((_, Purpose::LatePrompt { session })), Ok(_)) => {
                let place =
                    connection.turn_of(*session).map_or(Place::New, |turn| Place::In(turn.run));
                (Meaning::Joining { session: *session }, place)
            }
            (Some((_, Purpose::Initialize)), Err(_)) => ending(None, Place::New),
            (Some((_, Purpose::OpenSession { session, .. })), Err(_)) => {
                ending(*session, Place::New)
            }
            (Some((_, Purpose::OpenSession { .. })), Ok(_)) => (Meaning::Opening, Place::Outside),
            (Some(_), _) => (Meaning::Other, Place::Outside),
            (None, _) => self.meaning_by_shape(connection),
        }
    }

    /// Whether it only says that a prompt was accepted, as in version 2.
    fn acknowledges(self, connection: &Connection) -> bool {
        let is_version_2 = connection.goes_by_state() || self.has("messageId");
        self.result.is_ok() && is_version_2 && !self.has("stopReason")
    }

    fn meaning_by_shape(self, connection: &Connection) -> (Meaning, Place) {
        let turn = connection.likeliest_turn();
        let is_ending = match self.result {
            _ if connection.has_client_prompts || self.asker == Some(Side::Agent) => false,
            Ok(_) => self.has("stopReason"),
            Err(error) => {
                let ends_by_state = connection.goes_by_state() && turn.is_some();
                error.code != RpcError::METHOD_NOT_FOUND && self.id.is_some() && !ends_by_state
            }
        };
        match turn {
            Some(turn) if is_ending => {
                let is_guess = connection.has_several_turns();
                (Meaning::Ending { session: Some(turn.session), is_guess }, Place::In(turn.run))
            }
            None if is_ending => {
                (Meaning::Ending { session: connection.latest, is_guess: false }, Place::New)
            }
            _ if ["sessionId", "configOptions", "models"].iter().any(|key| self.has(key)) => {
                (Meaning::Opening, Place::Outside)
            }
            _ => (Meaning::Other, Place::Outside),
        }
    }
}
