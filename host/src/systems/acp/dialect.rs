//! Routing each ACP message to its turn, or to the connection.

use guestwire_protocol::acp::{
    Block, InitializeParams, Message, NewSessionParams, PermissionParams, PromptParams, Update,
    UpdateParams,
};
use guestwire_protocol::rpc::{Envelope, Method, RequestId, RpcError, RpcMessage, Side};
use guestwire_protocol::{AnyRecord, Json, Record, Text};

use super::agents::{self, Agent};
use super::connection::{Connection, Purpose, Replay, session_key};
use super::responses::{Meaning, Response};
use super::turn::{Turn, text_of};
use super::verdict::TurnEnding;
use super::{calls, permissions};
use crate::model::{Level, Measure, WarningCode, clip};
use crate::recent::Key;
use crate::runs::{
    Accounting, BetweenRuns, Dialect, ExitContext, HostAnswer, Input, Late, Opening, Phase,
    Recurrence, Run, Verdict,
};
use crate::systems::shared::codex::report_untyped;
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{self, Place};

#[derive(Debug, Clone, Default)]
pub struct Acp(Turn);

/// The message in `input`, and its sender if the pipe that it came on shows that.
fn message_in<'a>(
    input: Input<'a, Message>,
    connection: &Connection,
) -> Option<(&'a Message, Option<Side>)> {
    match input {
        Input::Record(message) => Some((message, connection.has_stdin.then_some(Side::Agent))),
        Input::Sent(AnyRecord::Acp(message)) => Some((message, Some(Side::Client))),
        _ => None,
    }
}

/// The response that `message` is, if it is one.
fn response_in(message: &Message, sender: Option<Side>) -> Option<Response<'_>> {
    let Envelope::Response { id, result } = message.envelope() else { return None };
    Some(Response { id, result, asker: sender.map(Side::other) })
}

fn place_of(message: &Message, sender: Option<Side>, connection: &Connection) -> Place {
    match message {
        Message::Update(note) => connection.place_of_update(&note.params),
        Message::Prompt(request) => {
            match connection.turn_of(session_key(&request.params.session_id)) {
                Some(_) if connection.goes_by_state() => Place::Outside,
                _ => Place::New,
            }
        }
        Message::RequestPermission(request) => {
            let session = session_key(&request.params.session_id);
            match connection.place_of_session(session) {
                Place::Outside if !connection.has_client_prompts && !connection.goes_by_state() => {
                    Place::New
                }
                place => place,
            }
        }
        _ => response_in(message, sender).map_or(Place::Outside, |it| it.meaning(connection).1),
    }
}

impl Acp {
    fn read_message(
        &mut self,
        message: &Message,
        sender: Option<Side>,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        if let Some(response) = response_in(message, sender) {
            return self.read_response(response, connection, run);
        }
        let place = place_of(message, sender, connection);
        let mut open_session = |session: Option<&Text>, folder: &Option<Text>| {
            if let Some(id) = session {
                connection.session_or_insert(id).replay = Replay::Requested;
            }
            let session = session.map(|id| session_key(id));
            Purpose::OpenSession { session, project: folder.as_deref().map(clip) }
        };
        let purpose = match message {
            Message::Update(note) => return self.read_update(&note.params, place, connection, run),
            Message::NewSession(request) => open_session(None, &request.params.cwd),
            Message::LoadSession(it) => open_session(Some(&it.params.session_id), &it.params.cwd),
            Message::ResumeSession(it) => open_session(Some(&it.params.session_id), &it.params.cwd),
            Message::Initialize(_) => {
                connection.restart();
                rpc::abandon_exchange(run);
                Purpose::Initialize
            }
            Message::Prompt(request) => {
                self.read_prompt(&request.id, &request.params, place, connection, run)
            }
            Message::SetConfigOption(request) => {
                Purpose::Setting { session: session_key(&request.params.session_id), model: None }
            }
            Message::OtherFromClient(call) if call.name() == "session/set_model" => {
                let text = |key| call.body().params.as_ref()?.get(key)?.to_text();
                let model = text("modelId").as_deref().map(clip);
                Purpose::Setting {
                    session: session_key(&text("sessionId").unwrap_or_default()),
                    model,
                }
            }
            Message::OtherFromEither(call)
                if call.name() == "$/cancel_request" && sender != Some(Side::Client) =>
            {
                let id = call.body().params.as_ref().and_then(|params| params.get("requestId"));
                if let Some(id) = id {
                    run.answer_question(id.as_str(), HostAnswer::default());
                }
                Purpose::Other
            }
            Message::RequestPermission(request) => {
                self.read_permission(&request.id, &request.params, place, connection, run)
            }
            _ => {
                note_unreadable(
                    message.tag(),
                    message.is_typed() || sender == Some(Side::Agent),
                    connection,
                );
                Purpose::Other
            }
        };
        if let Envelope::Request { id, sender: known } = message.envelope() {
            connection.requests.insert(id, sender.or(known).unwrap_or(Side::Client), purpose);
        }
    }

    fn read_prompt(
        &mut self,
        id: &RequestId,
        params: &PromptParams,
        place: Place,
        connection: &mut Connection,
        run: &mut Run,
    ) -> Purpose {
        let (session, text) = (session_key(&params.session_id), text_of(&params.prompt));
        connection.has_client_prompts = true;
        connection.session_or_insert(&params.session_id).replay = Replay::None;
        run.add_sent_prompt(Some(&rpc::own_id(id)), &text);
        if place == Place::Outside {
            return Purpose::LatePrompt { session };
        }
        self.0.begin(Some(session), true, connection, run);
        self.0.take_prompt(id, run);
        Purpose::Prompt { session, run: self.0.number }
    }

    fn read_permission(
        &mut self,
        id: &RequestId,
        params: &PermissionParams,
        place: Place,
        connection: &mut Connection,
        run: &mut Run,
    ) -> Purpose {
        let session = session_key(&params.session_id);
        connection.session_or_insert(&params.session_id);
        if place == Place::New {
            self.0.begin(Some(session), false, connection, run);
        }
        connection.mark_active(session);
        let call = params.call().map(|call| match place {
            Place::Outside => calls::as_asked(call, None),
            _ => self.0.await_approval(session, call, connection, run),
        });
        Purpose::Permission { session, options: permissions::ask(id, params, call, run) }
    }

    fn read_update(
        &mut self,
        params: &UpdateParams,
        place: Place,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        let session = session_key(&params.session_id);
        connection.session_or_insert(&params.session_id);
        connection.has_states |= matches!(params.update, Update::StateUpdate(_));
        if place == Place::New {
            self.0.begin(Some(session), false, connection, run);
        }
        connection.mark_active(session);
        match &params.update {
            Update::Notice(notice) => {
                let details = present(&notice.description).map(|text| format!(": {text}"));
                let level = if notice.severity.as_deref() == Some("info") {
                    Level::Info
                } else {
                    Level::Warning
                };
                run.log(level, format!("{}{}", notice.title, details.unwrap_or_default()));
            }
            update if place == Place::Outside => {
                read_between_turns(session, update, connection, run)
            }
            update => self.0.read(session, update, connection, run),
        }
        report_untyped(&params.update, run);
    }

    fn read_response(
        &mut self,
        response: Response<'_>,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        let ((meaning, place), asker) = (response.meaning(connection), response.asker(connection));
        let purpose =
            response.id.and_then(|id| connection.requests.remove(id, asker)).map(|it| it.1);
        match (meaning, response.result, purpose) {
            (Meaning::Greeting, Ok(result), purpose) => {
                if !matches!(purpose, Some(Purpose::Initialize)) {
                    connection.restart();
                    rpc::abandon_exchange(run);
                }
                read_greeting(result, connection);
            }
            (Meaning::Ending { session, is_guess }, result, purpose) => {
                if place == Place::New {
                    self.0.begin(session, true, connection, run);
                }
                self.end(result, is_guess, purpose.as_ref(), connection, run);
            }
            (Meaning::Joining { session }, ..) => {
                if place == Place::New {
                    self.0.begin(Some(session), true, connection, run);
                }
                if let Some(id) = response.id {
                    self.0.take_prompt(id, run);
                }
            }
            (_, Err(error), Some(Purpose::LatePrompt { .. })) => {
                if let Some(id) = response.id {
                    rpc::refuse_prompt(&rpc::own_id(id), error, run);
                }
            }
            (Meaning::Answer, _, Some(Purpose::Permission { options, .. })) => {
                permissions::read_answer(response, &options, run);
            }
            (_, Ok(result), Some(Purpose::Setting { session, model })) => {
                let model = model.or_else(|| {
                    NewSessionParams::read_result(result).ok()?.model().as_deref().map(clip)
                });
                if let Some(session) = connection.session_mut(session) {
                    session.model = model.or(session.model.take());
                }
            }
            (Meaning::Opening, Ok(result), purpose) => {
                let (asked, project) = match purpose {
                    Some(Purpose::OpenSession { session, project }) => (session, project),
                    _ => (None, None),
                };
                let result = NewSessionParams::read_result(result).unwrap_or_default();
                connection.open_session(&result, asked, project);
            }
            (Meaning::Other, Err(error), _) => rpc::warn_of_refusal(error, run),
            _ => {}
        }
        connection.responses += 1;
    }

    fn end(
        &mut self,
        result: Result<&Json, &RpcError>,
        is_guess: bool,
        purpose: Option<&Purpose>,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        if let Some(Purpose::OpenSession { session: Some(key), .. }) = purpose
            && let Some(session) = connection.session_mut(*key)
        {
            session.replay = Replay::None;
        }
        if is_guess {
            let warning = "several sessions were at work, and without the client's side this ending could be another's";
            run.warn(WarningCode::EndingInDoubt, warning);
        }
        match result.map(PromptParams::read_result) {
            Ok(result) => {
                self.0.end(&TurnEnding::of_result(&result.unwrap_or_default()), connection, run)
            }
            Err(error) => self.0.end(
                &TurnEnding { error: Some(error), ..TurnEnding::default() },
                connection,
                run,
            ),
        }
    }
}

fn read_greeting(result: &Json, connection: &mut Connection) {
    let Ok(greeting) = InitializeParams::read_result(result) else { return };
    connection.version = Some(greeting.protocol_version);
    connection.agent = greeting.agent().map_or(&agents::OTHER, |agent| Agent::named(&agent.name));
}

/// After an unreadable message that may have been a prompt, the starts of turns have to be guessed,
/// as in a log without the client's side.
fn note_unreadable(method: &str, is_readable: bool, connection: &mut Connection) {
    connection.has_client_prompts &= is_readable || !matches!(method, PromptParams::NAME | "");
}

/// Takes an update of a session that has no turn under way.
fn read_between_turns(key: Key, update: &Update, connection: &mut Connection, run: &mut Run) {
    let (goes_by_state, is_replaying) = (connection.goes_by_state(), connection.is_replaying(key));
    let may_begin_replay = !goes_by_state && !connection.has_client_prompts && !is_replaying;
    let responses = connection.responses;
    let Some(session) = connection.session_mut(key) else { return };
    match update {
        Update::UserMessageChunk(_) if may_begin_replay => {
            session.replay = Replay::Inferred(responses)
        }
        Update::UserMessage(message) => {
            session.echoed_prompt = present(&message.content).map(|blocks| text_of(blocks));
        }
        Update::ReplayComplete(_) | Update::AgentMessage(_) => session.echoed_prompt = None,
        Update::UsageUpdate(usage) => {
            session.cost.read(usage, run);
            if is_replaying {
                session.cost.write_off();
            }
        }
        // Version 2 replays history outside any turn.
        _ if is_replaying || goes_by_state => {}
        Update::AgentMessageChunk(chunk) => {
            Block::text(&chunk.content)
                .into_iter()
                .for_each(|text| run.log(Level::Info, text.as_str()));
        }
        Update::ToolCall(_) if connection.has_client_prompts => {
            run.warn(
                WarningCode::CallsMissing,
                "a tool call came outside any turn, and is not counted",
            );
        }
        _ => {}
    }
}

impl Dialect for Acp {
    type Record = Message;
    type Stream = Connection;

    const MEASURES: &'static [Measure] = &[Measure::Cost, Measure::Tokens, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::Summed;

    fn key_in(connection: &Connection, input: Input<'_, Message>) -> Option<Text> {
        let (message, sender) = message_in(input, connection)?;
        place_of(message, sender, connection).key(connection.next_run)
    }

    /// Nothing marks the start of a turn, so the turn itself warns if `initialize` is missing.
    fn opening(input: Input<'_, Message>) -> Opening {
        match input {
            Input::Record(Message::Initialize(_))
            | Input::Sent(AnyRecord::Acp(Message::Initialize(_))) => Opening::Start,
            Input::Record(Message::Success(it)) if it.result.get("protocolVersion").is_some() => {
                Opening::Start
            }
            _ => Opening::PossibleStart,
        }
    }

    fn recurrence(message: &Message) -> Recurrence {
        rpc::recurrence(message)
    }

    fn phase(&self) -> Phase {
        self.0.phase()
    }

    fn between_runs(_: &Connection) -> BetweenRuns {
        BetweenRuns::AwaitsPrompt
    }

    fn read(&mut self, input: Input<'_, Message>, connection: &mut Connection, run: &mut Run) {
        connection.has_stdin |= matches!(input, Input::Sent(_));
        if let Some((message, sender)) = message_in(input, connection) {
            self.read_message(message, sender, connection, run);
        } else if let (Input::Lost(lost), false) = (input, connection.has_stdin) {
            note_unreadable(lost.tag, false, connection);
        }
    }

    fn read_late(&mut self, _: Input<'_, Message>) -> Late {
        Late::Agrees
    }

    fn judge(self, _: &Connection, _: &ExitContext, run: &mut Run) -> Verdict {
        self.0.judge(run)
    }
}
