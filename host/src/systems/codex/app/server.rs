//! What outlives a run, and which run a message belongs to.

use guestwire_protocol::Text;
use guestwire_protocol::codex::app::{Message, StartTurnParams, Thread, Turn};
use guestwire_protocol::rpc::{Envelope, Method, OpenRequests, RequestId, RpcMessage, Side};

use crate::model::clip;
use crate::recent::{Key, Recent};
use crate::systems::shared::codex::ThreadTotals;
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{Place, RunNumber};

const MAX_THREADS: usize = 4096;
const MAX_TURNS: usize = 4096;

/// One process of the server.
#[derive(Debug, Clone, Default)]
pub struct Server {
    /// Whether the stream has `initialize` or its response.
    pub has_start: bool,
    /// Whether the stream has any request of the client's.
    pub has_client_requests: bool,
    /// Whether the client's messages come separately, on stdin, so that everything on stdout is the
    /// server's.
    pub has_stdin: bool,
    /// The ids of the prompts that each turn has accepted ahead of its start.
    pub accepted: Recent<Vec<String>, MAX_TURNS>,
    pub requests: OpenRequests<Purpose>,
    pub next_run: RunNumber,
    pub totals: ThreadTotals,
    threads: Recent<Settings, MAX_THREADS>,
    /// The run of each turn that has started in this stream.
    turns: Recent<RunNumber, MAX_TURNS>,
    /// The runs that can still get messages.
    open_runs: Recent<(), MAX_TURNS>,
}

/// Why a request was sent.
#[derive(Debug, Clone)]
pub enum Purpose {
    /// The request initializes the server or opens a thread, so no turn can follow if it is
    /// refused.
    Opening,
    Prompt,
    /// The server asks in this turn.
    Question {
        turn: Key,
    },
    Other,
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub model: Option<String>,
    pub provider: Option<String>,
    pub project: Option<String>,
}

pub fn key_of(id: &str) -> Key {
    Key::of(id)
}

/// The thread and the turn that `message` is about.
pub fn turn_in(message: &Message) -> Option<(&Text, &Text)> {
    Some(match message {
        Message::TurnStarted(it) | Message::TurnCompleted(it) => {
            (&it.params.thread_id, &it.params.turn.id)
        }
        Message::ItemStarted(it) | Message::ItemCompleted(it) => {
            (&it.params.thread_id, &it.params.turn_id)
        }
        Message::MessageDelta(it) | Message::SummaryDelta(it) => {
            (&it.params.thread_id, &it.params.turn_id)
        }
        Message::TokenUsage(it) => (&it.params.thread_id, &it.params.turn_id),
        Message::Error(it) => (&it.params.thread_id, &it.params.turn_id),
        Message::Plan(it) => (&it.params.thread_id, &it.params.turn_id),
        Message::Rerouted(it) => (&it.params.thread_id, &it.params.turn_id),
        Message::ApproveCommand(it) => (&it.params.thread_id, &it.params.turn_id),
        Message::ApproveFileChange(it) => (&it.params.thread_id, &it.params.turn_id),
        Message::RequestUserInput(it) => (&it.params.thread_id, &it.params.turn_id),
        _ => return None,
    })
}

impl Server {
    /// Starts over for a new process of the server. The turns that are open will never end.
    pub fn restart(&mut self) {
        *self = Self {
            has_start: true,
            has_stdin: self.has_stdin,
            next_run: self.next_run,
            ..Self::default()
        };
    }

    pub fn settings(&self, thread: &str) -> Option<&Settings> {
        self.threads.get(key_of(thread))
    }

    pub fn settings_mut(&mut self, thread: &str) -> &mut Settings {
        let key = key_of(thread);
        let settings = self.threads.remove(key).unwrap_or_default();
        self.threads.insert(key, settings);
        self.threads.get_mut(key).expect("it is the newest")
    }

    pub fn read_thread(&mut self, thread: &Thread) {
        self.set_model(&thread.id, present(&thread.model));
        self.settings_mut(&thread.id).project = thread.cwd.as_deref().map(clip);
    }

    pub fn set_model(&mut self, thread: &str, model: Option<&Text>) {
        if let Some(model) = model.filter(|model| !model.is_empty()) {
            self.settings_mut(thread).model = Some(clip(model));
        }
    }

    pub fn has_started(&self, turn: &str) -> bool {
        self.turns.get(key_of(turn)).is_some()
    }

    pub fn open_run(&mut self) -> RunNumber {
        let run = self.next_run.take();
        self.open_runs.insert(Key::of(run), ());
        run
    }

    pub fn close_run(&mut self, run: RunNumber) {
        self.open_runs.remove(Key::of(run));
    }

    pub fn add_turn(&mut self, turn: &str, run: RunNumber) {
        self.turns.insert(key_of(turn), run);
    }

    /// `None` for a turn that has not started in this stream.
    fn place_of_turn(&self, turn: Key) -> Option<Place> {
        let run = *self.turns.get(turn)?;
        Some(self.open_runs.get(Key::of(run)).map_or(Place::Outside, |()| Place::In(run)))
    }

    /// A sub-agent's turn belongs to the run of its root, while that is open.
    fn place_of_start(&self, turn: &Turn) -> Place {
        let root = present(&turn.root_turn_id).and_then(|root| self.place_of_turn(key_of(root)));
        let own = self.place_of_turn(key_of(&turn.id));
        own.or(root.filter(|root| *root != Place::Outside)).unwrap_or(Place::New)
    }

    /// Who sent the request that a response of `sender` answers. The server's own requests stay open
    /// for good in a log that lacks the client's side.
    pub fn asker(&self, sender: Option<Side>) -> Option<Side> {
        sender.map(Side::other).or((!self.has_client_requests).then_some(Side::Client))
    }

    fn purpose(&self, id: Option<&RequestId>, sender: Option<Side>) -> Option<&Purpose> {
        self.requests.get(id?, self.asker(sender)).map(|(_, purpose)| purpose)
    }

    pub fn place_of(&self, message: &Message, sender: Option<Side>) -> Place {
        match (message, turn_in(message)) {
            (Message::TurnStarted(it) | Message::TurnCompleted(it), _) => {
                self.place_of_start(&it.params.turn)
            }
            // A resume repeats the thread's total under the id of an old turn.
            (Message::TokenUsage(_), Some((_, turn))) => {
                self.place_of_turn(key_of(turn)).unwrap_or(Place::Outside)
            }
            (_, Some((_, turn))) => self.place_of_turn(key_of(turn)).unwrap_or(Place::New),
            _ => {
                let Envelope::Response { id, result } = message.envelope() else {
                    return Place::Outside;
                };
                match (self.purpose(id, sender), result) {
                    (Some(Purpose::Question { turn }), _) => {
                        self.place_of_turn(*turn).unwrap_or(Place::Outside)
                    }
                    (Some(Purpose::Opening), Err(_)) => Place::New,
                    (Some(Purpose::Prompt), Ok(result)) => {
                        let accepted = StartTurnParams::read_result(result).ok();
                        accepted
                            .and_then(|it| self.place_of_turn(key_of(&it.turn.id)))
                            .unwrap_or(Place::Outside)
                    }
                    _ => Place::Outside,
                }
            }
        }
    }
}
