//! One turn: its text, its sub-agents and its ending.

use guestwire_protocol::acp::{
    Block, SessionInfo, State, StateUpdate, StopReason, SubAgentUpdate, ToolCall, Update,
    UsageUpdate,
};
use guestwire_protocol::rpc::RequestId;
use guestwire_protocol::{Json, Text};

use super::agents::Tokens;
use super::calls::{Caller, Calls};
use super::connection::{Connection, Replay, Role, session_key};
use super::verdict::{Signs, TurnEnding};
use super::{extensions, tokens};
use crate::model::{ActivityKind, Level, StepKind, WarningCode, clip};
use crate::recent::Key;
use crate::runs::{AskedCall, Identity, Phase, Run, Verdict};
use crate::systems::shared::fields::present;
use crate::systems::shared::message::{Channel, StreamedMessage};
use crate::systems::shared::rpc::{self, RunNumber};

#[derive(Debug, Clone, Default)]
pub struct Turn {
    pub number: RunNumber,
    session: Option<Key>,
    model: Option<String>,
    /// Whether the client's side has given its prompt, so that the agent's echo adds nothing.
    has_prompt: bool,
    has_host: bool,
    message: StreamedMessage,
    message_id: Option<Key>,
    /// The last message of a sub-agent: what its pieces share, and its number.
    aside: Option<(Key, u64)>,
    calls: Calls,
    signs: Signs,
    /// What the session's cost has risen by.
    cost: Option<f64>,
    verdict: Option<Verdict>,
}

/// The text among `blocks`.
pub fn text_of(blocks: &[Block]) -> String {
    blocks.iter().filter_map(Block::text).map(Text::as_str).collect::<Vec<_>>().join("\n")
}

impl Turn {
    pub fn begin(
        &mut self,
        key: Option<Key>,
        is_prompted: bool,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        (self.number, self.session) = (connection.open_turn(key, is_prompted), key);
        self.has_host = connection.has_stdin;
        let is_skipped = key.is_some_and(|key| {
            connection.is_replaying(key)
                && connection.session(key).is_some_and(|it| it.replay != Replay::Requested)
        });
        let session = key.and_then(|key| connection.session_mut(key));
        let (id, model) = session.as_ref().map(|it| (it.id.as_str(), it.model.as_deref())).unzip();
        self.model = model.flatten().map(Into::into);
        run.begin_as(&Identity { model: model.flatten(), ..Identity::of(id) });
        run.count_tools();
        if let Some(session) = session {
            run.set_project(session.project.as_deref());
            if let Some(text) = session.echoed_prompt.take().filter(|_| !is_prompted) {
                run.prompt(&text);
            }
        }
        if !connection.has_start {
            rpc::warn_of_missing_start(run);
        }
        if is_skipped {
            let warning = "the agent repeated the prompt, so without the client's side its work was taken for history";
            run.warn(WarningCode::CallsMissing, warning);
        }
    }

    /// Says that this turn answers the prompt that was sent under `id`.
    pub fn take_prompt(&mut self, id: &RequestId, run: &mut Run) {
        if let Some(prompt) = rpc::take_prompt(&rpc::own_id(id), run) {
            self.has_prompt = true;
            run.prompt(&prompt.text);
            run.answer_prompt(prompt);
        }
    }

    /// The turn's phase. A call or a sub-agent can outlast its turn, and still belongs to it, but a
    /// host that sends prompts is not kept waiting for that.
    pub fn phase(&self) -> Phase {
        match self.verdict {
            None => Phase::Working,
            Some(_) if self.calls.are_open() && !self.has_host => Phase::Trailing,
            Some(_) => Phase::Closed,
        }
    }

    /// Takes an update of the turn's own session, or of a sub-agent's.
    pub fn read(
        &mut self,
        session: Key,
        update: &Update,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        let is_own = self.session == Some(session);
        run.enter_step(StepKind::Agent, session);
        match update {
            Update::AgentMessageChunk(it) => {
                let piece = Piece {
                    block: &it.content,
                    id: present(&it.message_id),
                    meta: it.meta.as_ref(),
                };
                self.read_piece(session, Channel::Text, piece, connection, run);
            }
            Update::AgentThoughtChunk(it) => {
                let piece = Piece {
                    block: &it.content,
                    id: present(&it.message_id),
                    meta: it.meta.as_ref(),
                };
                self.read_piece(session, Channel::Reasoning, piece, connection, run);
            }
            Update::ToolCall(call) | Update::ToolCallUpdate(call) => {
                self.read_call(session, call, connection, run)
            }
            Update::TerminalUpdate(terminal) => self.calls.read_terminal(session, terminal, run),
            Update::SubAgentUpdate(child) => self.read_sub_agent(child, connection, run),
            Update::Plan(plan) => {
                let steps = plan.entries.iter().map(|step| (&step.content, step.status.as_ref()));
                run.log(Level::Info, rpc::checklist(steps));
            }
            Update::StateUpdate(state) if !is_own => {
                self.follow_sub_agent(session, state, connection, run)
            }
            _ if !is_own => {}
            Update::StateUpdate(state)
                if state.state == State::Idle && present(&state.stop_reason).is_some() =>
            {
                self.end(&TurnEnding::of_state(state), connection, run);
            }
            Update::AgentMessage(whole) => {
                let text =
                    present(&whole.content).map(|blocks| text_of(blocks)).unwrap_or_default();
                if !text.is_empty() {
                    self.select_message(Some(&whole.message_id), run);
                    self.message.catch_up(Channel::Text, &text, run);
                    self.message.end(Some(&text), run);
                    self.signs.on_text(&text);
                }
            }
            Update::AgentThought(whole) => {
                self.select_message(Some(&whole.message_id), run);
                let text =
                    present(&whole.content).map(|blocks| text_of(blocks)).unwrap_or_default();
                self.message.catch_up(Channel::Reasoning, &text, run);
            }
            Update::UserMessageChunk(it) => self.read_echo(std::slice::from_ref(&it.content), run),
            Update::UserMessage(it) => {
                self.read_echo(present(&it.content).map_or(&[], Vec::as_slice), run)
            }
            Update::UsageUpdate(usage) => self.read_usage(session, usage, connection, run),
            Update::SessionInfo(info) => self.read_info(info, run),
            _ => {}
        }
    }

    fn read_echo(&self, blocks: &[Block], run: &mut Run) {
        if !self.has_prompt && !blocks.is_empty() {
            run.prompt(&text_of(blocks));
        }
    }

    fn read_piece(
        &mut self,
        session: Key,
        channel: Channel,
        piece: Piece<'_>,
        connection: &Connection,
        run: &mut Run,
    ) {
        let Some(text) = piece.block.text().filter(|text| !text.is_empty()) else { return };
        if connection.is_aside(session, text) {
            return run.log(Level::Info, text.as_str());
        }
        let parent = extensions::parent_call(piece.meta);
        if self.session != Some(session) || parent.is_some() {
            let message = Key::of((session, parent.as_deref(), piece.id.map(Text::as_str)));
            return self.emit_for_sub_agent(message, channel, text, run);
        }
        self.select_message(piece.id, run);
        self.message.piece(channel, text, run);
        self.signs.has_worked = true;
        if matches!(channel, Channel::Text) {
            self.signs.on_text(text);
        }
    }

    fn select_message(&mut self, id: Option<&Text>, run: &mut Run) {
        let id = id.map(|id| Key::of(id.as_str()));
        if std::mem::replace(&mut self.message_id, id) != id {
            self.signs.has_second_reply |= self.message.has_text() && id.is_some();
            self.message.end(None, run);
        }
    }

    /// Emits a sub-agent's text or reasoning, which never becomes the run's answer.
    fn emit_for_sub_agent(&mut self, message: Key, channel: Channel, text: &str, run: &mut Run) {
        let number = self
            .aside
            .filter(|(last, _)| *last == message)
            .map_or_else(|| run.next_message(), |it| it.1);
        self.aside = Some((message, number));
        let text = run.content(|| text);
        run.emit(match channel {
            Channel::Text => ActivityKind::text(number, text),
            Channel::Reasoning => ActivityKind::reasoning(number, text),
        });
    }

    fn read_call(
        &mut self,
        session: Key,
        call: &ToolCall,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        if connection.has_ended(session, call, self.number) {
            return;
        }
        let is_own = self.session == Some(session);
        if is_own && !self.calls.is_open(session, call) {
            self.message.end(None, run);
            // Text without an id is the answer only if no call follows it.
            if self.message_id.is_none() {
                run.set_answer(None);
            }
            self.signs.on_call();
        }
        let caller = Caller { session, run: self.number, is_sub_agent: !is_own };
        if let Some(status) = self.calls.read(caller, call, connection, run).filter(|_| is_own) {
            self.signs.on_call_end(status);
        }
    }

    /// Starts the call that a request for permission asks about. The request can be the first
    /// message to mention it.
    pub fn await_approval(
        &mut self,
        session: Key,
        call: &ToolCall,
        connection: &mut Connection,
        run: &mut Run,
    ) -> AskedCall {
        run.enter_step(StepKind::Agent, session);
        self.read_call(session, call, connection, run);
        self.calls.start(session, call, run)
    }

    /// A sub-agent counts as a call, since the call that starts it is not shown.
    fn read_sub_agent(
        &mut self,
        child: &SubAgentUpdate,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        let (key, state) = (session_key(&child.session_id), present(&child.state));
        if self.session == Some(key) {
            return;
        }
        let session = connection.session_or_insert(&child.session_id);
        let is_running = state.is_some_and(|it| it.state == State::Running);
        if session.role == Role::Main || (session.role == Role::IdleSubAgent && is_running) {
            session.role = Role::SubAgent(self.number);
            self.message.end(None, run);
            self.signs.on_call();
            self.calls.start_sub_agent(key, child, run);
            if connection.agent.tokens != Tokens::ByModel {
                run.warn(
                    WarningCode::SubAgentMissing,
                    "the totals leave out the tokens of a sub-agent",
                );
            }
        }
        if let Some(state) = state {
            self.follow_sub_agent(key, state, connection, run);
        }
    }

    fn follow_sub_agent(
        &mut self,
        key: Key,
        state: &StateUpdate,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        if state.state == State::Idle {
            if let Some(it) = connection.session_mut(key) {
                it.role = Role::IdleSubAgent;
            }
            self.calls.end_sub_agent(key, state, run);
        }
    }

    fn read_info(&mut self, info: &SessionInfo, run: &mut Run) {
        if extensions::says_failed(info.meta.as_ref()) {
            self.message.end(None, run);
            self.signs.on_failure();
        }
        if let Some(error) = extensions::retried_error(info.meta.as_ref()) {
            let error = Some(clip(&error));
            run.emit(ActivityKind::Retry { attempt: None, max_attempts: None, delay: None, error });
        }
    }

    fn read_usage(
        &mut self,
        key: Key,
        usage: &UsageUpdate,
        connection: &mut Connection,
        run: &mut Run,
    ) {
        if let Some(model) = extensions::model(usage.meta.as_ref()) {
            run.set_model(Some(&model));
            self.model = Some(clip(&model));
        }
        if let Some(session) = connection.session_mut(key) {
            session.cost.read(usage, run);
        }
        self.claim_cost(connection, run);
        // In version 1, work that no prompt has caused has no response, and its cost is its only ending.
        let is_ending = present(&usage.cost).is_some()
            && !connection.goes_by_state()
            && connection.turn_of(key).is_some_and(|turn| !turn.is_prompted)
            && extensions::is_unprompted(usage.meta.as_ref());
        if is_ending {
            self.end(
                &TurnEnding { reason: Some(&StopReason::EndTurn), ..TurnEnding::default() },
                connection,
                run,
            );
        }
    }

    fn claim_cost(&mut self, connection: &mut Connection, run: &mut Run) {
        let session = self.session.and_then(|key| connection.session_mut(key));
        if let Some(rise) = session.and_then(|session| session.cost.claim(run)) {
            self.cost = Some(self.cost.unwrap_or(0.0) + rise);
        }
    }

    pub fn end(&mut self, ending: &TurnEnding<'_>, connection: &mut Connection, run: &mut Run) {
        connection.close_turn(self.number);
        if self.verdict.is_some() {
            return;
        }
        self.message.end(None, run);
        self.calls.start_all(run);
        self.claim_cost(connection, run);
        let agent = connection.agent;
        let verdict = ending.verdict(&self.signs, agent, connection.goes_by_state(), run);
        let session = self.session.and_then(|key| connection.session_mut(key));
        let report = tokens::Report {
            agent,
            model: self.model.as_deref(),
            cost: self.cost.take(),
            signs: &self.signs,
            status: verdict.status,
        };
        report.spend(ending, session.map(|it| &mut it.last_tokens), run);
        self.verdict = Some(verdict);
    }

    pub fn judge(mut self, run: &mut Run) -> Verdict {
        run.count_tools();
        self.message.end(None, run);
        self.calls.start_all(run);
        self.verdict.unwrap_or_else(|| {
            tokens::spend_cost(self.cost, self.model.as_deref(), run);
            if self.signs.has_worked {
                run.warn_of_ending(
                    WarningCode::TokensMissing,
                    "the turn did not end, so its tokens were never reported",
                );
            }
            Verdict::no_ending("the end of the turn")
        })
    }
}

/// A piece of a message.
#[derive(Clone, Copy)]
struct Piece<'a> {
    block: &'a Block,
    id: Option<&'a Text>,
    meta: Option<&'a Json>,
}
