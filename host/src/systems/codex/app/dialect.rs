//! Each message's way to its run, or to the server.

use guestwire_protocol::codex::app::{
    InitializeParams, Message, StartThreadParams, UserInputParams,
};
use guestwire_protocol::rpc::{Envelope, Method, RequestId, RpcError, RpcMessage, Side};
use guestwire_protocol::{Json, Text, UnixMillis};

use super::items::text_of;
use super::server::{Purpose, Server, key_of, turn_in};
use super::turn::{self, RootTurn};
use crate::model::{ActivityKind, Level, Measure, WarningCode, clip};
use crate::runs::{
    Accounting, BetweenRuns, Dialect, ExitContext, Input, Late, Opening, Phase, Recurrence, Run,
    Verdict,
};
use crate::systems::shared::fields::present;
use crate::systems::shared::rpc::{self, Place};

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
                    read_request(&id, message, server, run),
                    sender.or(known).unwrap_or(Side::Client),
                );
                server.hears_client |= sender == Side::Client;
                server.requests.insert(id, sender, purpose);
            }
            Envelope::Response { id, result } => {
                self.read_response(id, result, sender, server, run)
            }
            Envelope::Notification { .. } | Envelope::Invalid => {}
        }
    }

    fn read_response(
        &mut self,
        id: Option<&RequestId>,
        result: Result<&Json, &RpcError>,
        sender: Option<Side>,
        server: &mut Server,
        run: &mut Run,
    ) {
        let request = id.and_then(|id| server.requests.remove(id, server.asker(sender)));
        match (request, result) {
            (Some((_, Purpose::Opening)), Ok(result)) if is_greeting(result) => {}
            (_, Ok(result)) if is_greeting(result) => server.restart(),
            (Some((_, Purpose::Question { .. })), result) => {
                let answer =
                    result.ok().and_then(|it| it.get("decision").or_else(|| it.get("answers")));
                let id = id.map(ToString::to_string).unwrap_or_default();
                run.questions().close(&id);
                run.emit(ActivityKind::input_answer(id, answer));
            }
            (Some((Side::Agent, _)), _) => {}
            (Some((_, Purpose::Opening)), Err(error)) => self.0.refuse(None, error, server, run),
            (Some((_, Purpose::Prompt { thread, text })), Err(error)) => {
                self.0.refuse(Some(&thread), error, server, run);
                run.prompt(&text);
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
}

fn read_request(id: &RequestId, message: &Message, server: &mut Server, run: &mut Run) -> Purpose {
    let decisions = || vec!["accept".into(), "decline".into()];
    let (prompt, options) = match message {
        Message::Initialize(_) => {
            server.restart();
            return Purpose::Opening;
        }
        Message::StartThread(_) | Message::ResumeThread(_) | Message::ForkThread(_) => {
            return Purpose::Opening;
        }
        Message::StartTurn(request) => {
            let params = &request.params;
            server.set_model(&params.thread_id, present(&params.model));
            return Purpose::Prompt {
                thread: clip(&params.thread_id),
                text: text_of(&params.input),
            };
        }
        Message::ApproveCommand(request) => {
            let command = present(&request.params.command).map_or("this command", Text::as_str);
            (format!("Allow {command}?"), decisions())
        }
        Message::ApproveFileChange(_) => ("Allow these changes to files?".into(), decisions()),
        Message::RequestUserInput(request) => wording(&request.params),
        _ => return Purpose::Other,
    };
    let (id, method) = (Some(id.to_string()), Some(message.tag().into()));
    run.ask(ActivityKind::InputRequest { id, prompt, options, method, timeout: None, call: None });
    turn_in(message).map_or(Purpose::Other, |(_, turn)| Purpose::Question { turn: key_of(turn) })
}

fn wording(params: &UserInputParams) -> (String, Vec<String>) {
    let texts: Vec<_> = params.questions.iter().map(|it| it.question.as_str()).collect();
    let options = if let [only] = &params.questions[..] { present(&only.options) } else { None };
    (texts.join("\n"), options.into_iter().flatten().map(|it| it.label.to_string()).collect())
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
        let Input::Record(message) = input else { return None };
        server.place_of(message, None).key(server.next_run)
    }

    /// A turn itself warns if its start or `initialize` is missing.
    fn opening(input: Input<'_, Message>) -> Opening {
        match input {
            Input::Record(Message::Initialize(_)) => Opening::Start,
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
        if let Input::Record(message) = input {
            self.read_message(message, None, server, run);
        }
    }

    fn conclude(self, _: &Server, _: &ExitContext, run: &mut Run) -> Verdict {
        self.0.conclude(run)
    }

    fn read_late(&mut self, _: Input<'_, Message>) -> Late {
        Late::Agrees
    }
}
