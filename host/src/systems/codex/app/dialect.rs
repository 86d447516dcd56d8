//! Routing each message to its run, or to the server.

use guestwire_protocol::codex::app::{
    InitializeParams, Message, StartThreadParams, StartTurnParams,
};
use guestwire_protocol::rpc::{Envelope, Method, RequestId, RpcError, RpcMessage, Side};
use guestwire_protocol::{AnyRecord, Json, Text, UnixMillis};

use super::items::text_of;
use super::questions;
use super::server::{Purpose, Server, key_of, turn_in};
use super::turn::{self, RootTurn};
use crate::model::{Level, Measure, WarningCode, clip};
use crate::runs::{
    Accounting, BetweenRuns, Dialect, ExitContext, HostAnswer, Input, Late, Opening, Phase,
    Reception, Recurrence, Run, Verdict,
};
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{self, Place};

/// The most prompts that one turn takes ahead of its start.
const MAX_JOINED: usize = 64;

#[derive(Debug, Clone, Default)]
pub struct AppServer(RootTurn);

fn is_greeting(result: &Json) -> bool {
    InitializeParams::read_result(result).is_ok()
}

impl AppServer {
    fn read_message(
        &mut self,
        message: &Message,
        sender: Option<Side>,
        server: &mut Server,
        run: &mut Run,
    ) {
        let place = server.place_of(message, sender);
        if let Some(time) = time_of(message) {
            run.set_time(time.instant());
        }
        match (turn_in(message), message) {
            (Some((thread, turn)), _) if place != Place::Outside => {
                self.0.read(message, (thread, turn), place, server, run);
            }
            (_, Message::TokenUsage(note)) => _ = turn::spend(&note.params, None, server, run),
            (_, Message::Resolved(note)) => {
                run.answer_question(&note.params.request_id.to_string(), HostAnswer::default());
            }
            (_, Message::ThreadStarted(note)) => server.read_thread(&note.params.thread),
            (_, Message::Warning(note)) => run.warn(WarningCode::Guest, &note.params.message),
            (_, Message::ConfigWarning(note)) => {
                run.log(Level::Warning, note.params.summary.as_str())
            }
            _ => {}
        }
        match message.envelope() {
            Envelope::Request { id, sender: known } => {
                let (purpose, sender) = (
                    self.read_request(&id, message, server, run),
                    sender.or(known).unwrap_or(Side::Client),
                );
                server.has_client_requests |= sender == Side::Client;
                server.requests.insert(id, sender, purpose);
            }
            Envelope::Response { id, result } => {
                self.read_response(id, result, (sender, place), server, run)
            }
            Envelope::Notification { .. } | Envelope::Invalid => {}
        }
    }

    fn read_response(
        &mut self,
        id: Option<&RequestId>,
        result: Result<&Json, &RpcError>,
        (sender, place): (Option<Side>, Place),
        server: &mut Server,
        run: &mut Run,
    ) {
        let request = id.and_then(|id| server.requests.remove(id, server.asker(sender)));
        match (request, result) {
            (Some((_, Purpose::Opening)), Ok(result)) if is_greeting(result) => {}
            (_, Ok(result)) if is_greeting(result) => {
                server.restart();
                rpc::abandon_exchange(run);
            }
            (Some((_, Purpose::Question { .. })), result) => {
                if let Some(id) = id {
                    questions::read_answer(id, result.ok(), run);
                }
            }
            (Some((Side::Agent, _)), _) => {}
            (Some((_, Purpose::Opening)), Err(error)) => self.0.refuse(error, server, run),
            (Some((_, Purpose::Prompt)), result) => {
                if let Some(id) = id {
                    read_acceptance(rpc::own_id(id), result, place, server, run);
                }
            }
            (_, Err(error)) => rpc::warn_of_refusal(error, run),
            (_, Ok(result)) => {
                let Ok(opened) = StartThreadParams::read_result(result) else { return };
                server.read_thread(&opened.thread);
                server.set_model(&opened.thread.id, opened.model.as_ref());
                server.settings_mut(&opened.thread.id).provider =
                    opened.model_provider.as_deref().map(clip);
            }
        }
    }

    fn read_request(
        &self,
        id: &RequestId,
        message: &Message,
        server: &mut Server,
        run: &mut Run,
    ) -> Purpose {
        match message {
            Message::Initialize(_) => {
                server.restart();
                rpc::abandon_exchange(run);
                Purpose::Opening
            }
            Message::StartThread(_) | Message::ResumeThread(_) | Message::ForkThread(_) => {
                Purpose::Opening
            }
            Message::StartTurn(request) => {
                server.set_model(&request.params.thread_id, present(&request.params.model));
                run.add_sent_prompt(Some(&rpc::own_id(id)), &text_of(&request.params.input));
                Purpose::Prompt
            }
            _ => turn_in(message).map_or(Purpose::Other, |(_, turn)| {
                questions::ask(id, message, self.0.items(), run);
                Purpose::Question { turn: key_of(turn) }
            }),
        }
    }
}

/// Takes the response to the prompt `id`, which can come ahead of its turn's start or after it.
fn read_acceptance(
    id: String,
    result: Result<&Json, &RpcError>,
    place: Place,
    server: &mut Server,
    run: &mut Run,
) {
    match (result.map(StartTurnParams::read_result), place) {
        (Err(error), _) => rpc::refuse_prompt(&id, error, run),
        (Ok(_), Place::In(_)) => {
            if let Some(it) = rpc::take_prompt(&id, run) {
                run.answer_prompt(it);
            }
        }
        (Ok(Ok(accepted)), _) if !server.has_started(&accepted.turn.id) => {
            let turn = key_of(&accepted.turn.id);
            let mut prompts = server.accepted.remove(turn).unwrap_or_default();
            prompts.truncate(MAX_JOINED - 1);
            prompts.push(clip(&id));
            server.accepted.insert(turn, prompts);
        }
        (Ok(_), _) => {
            let verdict = Verdict::untold("the response to the prompt names no turn that is open");
            if let Some(it) = rpc::take_prompt(&id, run) {
                run.prompts().end_without_run(it, verdict.clone(), Reception::Unanswered);
            }
        }
    }
}

/// The message in `input`, and its sender if the pipe that it came on shows that.
fn message_in<'a>(
    input: Input<'a, Message>,
    server: &Server,
) -> Option<(&'a Message, Option<Side>)> {
    match input {
        Input::Record(message) => Some((message, server.has_stdin.then_some(Side::Agent))),
        Input::Sent(AnyRecord::CodexApp(message)) => Some((message, Some(Side::Client))),
        _ => None,
    }
}

fn time_of(message: &Message) -> Option<UnixMillis> {
    match message {
        Message::TurnStarted(it) | Message::TurnCompleted(it) => it.emitted_at_ms,
        Message::ItemStarted(it) | Message::ItemCompleted(it) => it.emitted_at_ms,
        Message::MessageDelta(it) | Message::SummaryDelta(it) => it.emitted_at_ms,
        Message::TokenUsage(it) => it.emitted_at_ms,
        Message::Error(it) => it.emitted_at_ms,
        Message::Plan(it) => it.emitted_at_ms,
        _ => None,
    }
}

impl Dialect for AppServer {
    type Record = Message;
    type Stream = Server;

    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::Summed;

    fn key_in(server: &Server, input: Input<'_, Message>) -> Option<Text> {
        let (message, sender) = message_in(input, server)?;
        server.place_of(message, sender).key(server.next_run)
    }

    /// A turn itself warns if its start or `initialize` is missing.
    fn opening(input: Input<'_, Message>) -> Opening {
        match input {
            Input::Record(Message::Initialize(_))
            | Input::Sent(AnyRecord::CodexApp(Message::Initialize(_))) => Opening::Start,
            Input::Record(Message::Success(response)) if is_greeting(&response.result) => {
                Opening::Start
            }
            _ => Opening::PossibleStart,
        }
    }

    fn recurrence(message: &Message) -> Recurrence {
        match message {
            Message::ItemStarted(it) | Message::ItemCompleted(it) => {
                Recurrence::never_if(it.emitted_at_ms.is_some())
            }
            _ => rpc::recurrence(message),
        }
    }

    fn phase(&self) -> Phase {
        self.0.phase()
    }

    fn between_runs(_: &Server) -> BetweenRuns {
        BetweenRuns::AwaitsPrompt
    }

    fn read(&mut self, input: Input<'_, Message>, server: &mut Server, run: &mut Run) {
        server.has_stdin |= matches!(input, Input::Sent(_));
        if let Some((message, sender)) = message_in(input, server) {
            self.read_message(message, sender, server, run);
        }
    }

    fn judge(self, _: &Server, _: &ExitContext, run: &mut Run) -> Verdict {
        self.0.judge(run)
    }

    fn read_late(&mut self, _: Input<'_, Message>) -> Late {
        Late::Agrees
    }
}
