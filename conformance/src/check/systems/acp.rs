//! The Agent Client Protocol: what a client relies on, for those who write an agent.

use guestwire_host::recent::Key;
use guestwire_protocol::acp::{
    InitializeParams, Message, PromptParams, State, StopReason, Update, UpdateParams,
};
use guestwire_protocol::rpc::{Envelope, Method, RpcError, RpcMessage, Side};
use guestwire_protocol::{AnyRecord, Json, format};

use super::rpc::Exchange;
use crate::check::finding::{Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::ById;
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System};

impl HasRules for format::Acp {
    fn rules() -> impl System {
        Acp::default()
    }
}

#[derive(Debug, Default)]
struct Acp {
    exchange: Exchange<Asked>,
    /// `None` until the response to `initialize` gives the version of ACP.
    version: Option<u64>,
    sessions: ById<Session>,
    calls: ById<()>,
}

/// What a request of the client's asks of a session.
#[derive(Debug, Clone, Copy)]
enum Asked {
    Prompt(Key),
    History(Key),
}

#[derive(Debug, Clone, Copy, Default)]
struct Session {
    /// In ACP 1, how many prompts have no response. In ACP 2, it is 1 while the agent works.
    open_turns: u64,
    /// Whether a turn has ended, and no late update has been reported as a finding since.
    is_after_turn: bool,
    is_replaying: bool,
    /// The line on which the client cancelled the turn under way.
    cancelled_on: Option<u64>,
}

impl Acp {
    fn change(&mut self, key: Key, change: impl FnOnce(&mut Session)) {
        let mut session = self.sessions.get(key);
        change(&mut session);
        self.sessions.set(key, session);
    }

    fn is_version_2(&self) -> bool {
        self.version.is_some_and(|version| version >= 2)
    }

    fn read_request(&mut self, message: &Message) -> Option<Asked> {
        let earlier = match message {
            Message::Prompt(request) => {
                let (key, opens_turn) =
                    (Key::of(request.params.session_id.as_str()), !self.is_version_2());
                self.change(key, |session| {
                    session.open_turns += u64::from(opens_turn);
                    session.is_after_turn = false;
                });
                return Some(Asked::Prompt(key));
            }
            Message::LoadSession(request) => &request.params.session_id,
            Message::ResumeSession(request) => &request.params.session_id,
            _ => return None,
        };
        let key = Key::of(earlier.as_str());
        self.change(key, |session| session.is_replaying = true);
        Some(Asked::History(key))
    }

    fn check_update(&mut self, params: &UpdateParams, report: &mut Report) {
        let key = Key::of(params.session_id.as_str());
        match &params.update {
            Update::ToolCall(call) => self.calls.set((key, call.tool_call_id.as_str()), ()),
            Update::ToolCallUpdate(call) if self.version == Some(1) => {
                let id = call.tool_call_id.as_str();
                if !self.calls.may_have_seen((key, id)) {
                    self.calls.set((key, id), ());
                    report.add(
                        Rule::OutOfOrder,
                        format_args!("the call {} is updated, but was never announced", quote(id)),
                    );
                }
            }
            Update::StateUpdate(state) => {
                match (&state.state, state.stop_reason.as_ref().and_then(Option::as_ref)) {
                    (State::Idle, Some(reason)) => self.end_turn(key, Some(reason), report),
                    (State::Running, _) => self.change(key, |session| session.open_turns = 1),
                    _ => {}
                }
            }
            _ => {}
        }
        // ACP 2 lets a call go on in the background.
        let is_work = match &params.update {
            Update::AgentMessageChunk(_)
            | Update::AgentThoughtChunk(_)
            | Update::ToolCall(_)
            | Update::Plan(_) => true,
            Update::ToolCallUpdate(_) => !self.is_version_2(),
            _ => false,
        };
        let Session { open_turns, is_after_turn, is_replaying, .. } = self.sessions.get(key);
        if is_work && is_after_turn && open_turns == 0 && !is_replaying {
            self.change(key, |session| session.is_after_turn = false);
            let update = quote(params.update.tag());
            report.add(
                Rule::UpdateAfterTurn,
                format_args!("{update} comes after its session's turn has ended"),
            );
        }
    }

    /// `reason` is `None` for an error.
    fn end_turn(&mut self, key: Key, reason: Option<&StopReason>, report: &mut Report) {
        let session = self.sessions.get(key);
        if let Some(line) = session.cancelled_on.filter(|_| reason != Some(&StopReason::Cancelled))
        {
            let ending = reason.map_or("an error".into(), |reason| quote(reason.as_str()));
            report.add(
                Rule::CancelIgnored,
                format_args!("the turn was cancelled on line {line}, but ends with {ending}"),
            );
        }
        let open_turns = session.open_turns.saturating_sub(1);
        self.sessions
            .set(key, Session { open_turns, is_after_turn: true, cancelled_on: None, ..session });
    }

    fn check_prompt_response(
        &mut self,
        key: Key,
        result: Result<&Json, &RpcError>,
        report: &mut Report,
    ) {
        let result = result.map(|result| PromptParams::read_result(result).unwrap_or_default());
        match result {
            Ok(result) if self.is_version_2() && result.message_id.is_none() => {
                report.add(
                    Rule::WrongShape,
                    "the response to a prompt needs a `messageId` in version 2",
                );
            }
            _ if self.is_version_2() => {}
            Ok(result) => {
                if result.stop_reason.is_none() {
                    report.add(
                        Rule::WrongShape,
                        "the response to a prompt needs a `stopReason` in version 1",
                    );
                }
                self.end_turn(key, result.stop_reason.as_ref(), report);
            }
            Err(_) => self.end_turn(key, None, report),
        }
    }
}

/// Checks a response's `stopReason`. The rules for drift do not see it, since a result has no type
/// until it is paired with its request.
fn check_stop_reason(result: &Json, report: &mut Report) {
    let known = [
        StopReason::EndTurn,
        StopReason::MaxTokens,
        StopReason::MaxTurnRequests,
        StopReason::Refusal,
        StopReason::Cancelled,
    ];
    let reason = PromptParams::read_result(result).ok().and_then(|result| result.stop_reason);
    if let Some(reason) = reason.filter(|reason| !known.contains(reason)) {
        report.add(
            Rule::UnknownValue,
            format_args!("version 1 has no `stopReason` {}", quote(reason.as_str())),
        );
    }
}

impl System for Acp {
    fn consumer(&self) -> Consumer {
        Consumer {
            on_text: Some("an agent may write nothing but messages to stdout"),
            takes_documents: true,
            ..Consumer::default()
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Acp(message) = record else { return };
        let mut asker = None;
        match message {
            Message::Initialize(_) => self.exchange.finish(report),
            Message::Success(response) => {
                if let Ok(greeting) = InitializeParams::read_result(&response.result) {
                    (self.version, self.sessions) =
                        (Some(greeting.protocol_version), ById::default());
                    return self.exchange.greet(&response.id, report);
                }
                check_stop_reason(&response.result, report);
                asker = response.result.get("stopReason").map(|_| Side::Client);
            }
            Message::Update(note) => self.check_update(&note.params, report),
            Message::RequestPermission(request) => {
                let key = Key::of(request.params.session_id.as_str());
                request
                    .params
                    .call()
                    .into_iter()
                    .for_each(|call| self.calls.set((key, call.tool_call_id.as_str()), ()));
            }
            Message::Cancel(note) => {
                let line = report.line;
                self.change(Key::of(note.params.session_id.as_str()), |session| {
                    session.cancelled_on = (session.open_turns > 0).then_some(line);
                });
            }
            _ => {}
        }
        let asked = self.read_request(message);
        match (self.exchange.check(message, asked, asker, report), message.envelope()) {
            (Some(Asked::Prompt(key)), Envelope::Response { result, .. }) => {
                self.check_prompt_response(key, result, report)
            }
            (Some(Asked::History(key)), _) => {
                self.change(key, |session| session.is_replaying = false)
            }
            _ => {}
        }
    }

    fn finish(&mut self, report: &mut Report) {
        self.exchange.finish(report);
    }
}
