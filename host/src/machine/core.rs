//! The machine: a watch, the queue of its updates, and a conversation if the guest is in a session.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Buf;
use guestwire_protocol::{AnyRecord, Format};

use super::ask::{Answer, Ask};
use super::calls::{AgentCommand, CallError, CallId};
use super::conversation::{Conversation, SessionStage};
use super::output::Output;
use super::prompt::{Prompt, PromptLimits, TurnId};
use super::protocol::{Protocol, SessionOptions};
use super::protocols::protocol_of;
use crate::follow::{Follower, JournalWriter};
use crate::model::{ExitFile, Outcome, PerPipe, Pipe, Update};
use crate::runs::{BetweenRuns, Detail, HostEvent};
use crate::watch::{Action, Input, Limits, StdinState, Watch, Wiring, earliest};

/// An empty queue shrinks to this capacity, so that a burst of updates does not hold memory for good.
const KEPT_CAPACITY: usize = 16;

/// Supervises one guest without I/O, from its start to its last outcome. Every `now` is the time
/// since that start, by any clock that does not go back.
///
/// Until [`Update::Finished`] has come, do these in a loop:
///
/// 1. Take [`poll_output`](Self::poll_output) as fast as the host wants. No deadline waits for that.
/// 2. Do each [`poll_action`](Self::poll_action).
/// 3. In a session, write what is [`unwritten`](Self::unwritten) to the guest's stdin, and close that
///    when it [`wants_stdin_closed`](Self::wants_stdin_closed).
/// 4. Wait for a read of [`read_size`](Self::read_size) from either pipe, the guest's exit, or
///    [`poll_timeout`](Self::poll_timeout). [`handle`](Self::handle) whichever comes.
///
/// Each item is processed as soon as it is read, and its updates are queued. The queue is bounded:
/// while the host is behind, [`read_size`](Self::read_size) returns `None`.
#[derive(Debug)]
pub struct Machine {
    watch: Watch,
    conversation: Option<Conversation>,
    /// Each output, with how far the guest's pipes had been processed when it was made.
    queue: VecDeque<(Output, PerPipe<u64>)>,
    queued_responses: usize,
}

/// Supervision.
impl Machine {
    /// Supervises a guest whose output `follower` reads. The follower must not have been fed. If
    /// the host writes to the guest's stdin, it reports each write as [`Input::Wrote`].
    pub fn new(follower: Follower, limits: Limits, wiring: Wiring) -> Self {
        let watch = Watch::new(follower, limits, wiring);
        Self { watch, conversation: None, queue: VecDeque::new(), queued_responses: 0 }
    }

    /// The guest's format, once it is known.
    pub fn format(&self) -> Option<Format> {
        self.watch.engine().format()
    }

    /// The limits that the machine was made with.
    pub fn limits(&self) -> Limits {
        self.watch.limits
    }

    /// How much to read from `pipe` at most. `None` once the pipe has ended, and while the host has
    /// yet to take what was read before.
    pub fn read_size(&mut self, pipe: Pipe) -> Option<usize> {
        self.watch.read_size(pipe)
    }

    /// Whether `pipe` will be read again. Otherwise it can be dropped.
    pub fn is_open(&self, pipe: Pipe) -> bool {
        self.watch.is_open(pipe)
    }

    /// Tells the machine what has happened.
    pub fn handle(&mut self, input: Input<'_>, now: Duration) {
        match (&mut self.conversation, &input) {
            (Some(conversation), Input::StdinClosed) => {
                conversation.unwritten.clear();
                conversation.close(None, &self.watch, now);
            }
            (Some(conversation), Input::Timer) => conversation.on_timer(&mut self.watch, now),
            _ => {}
        }
        self.watch.handle(input, now);
        self.judge(now);
    }

    /// The next thing to do to the guest.
    pub fn poll_action(&mut self) -> Option<Action> {
        self.watch.poll_action()
    }

    /// When to [`handle`](Self::handle) an [`Input::Timer`], unless something else happens first.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let of_session = self.conversation.as_ref().and_then(|it| it.poll_timeout(&self.watch));
        earliest([self.watch.poll_timeout(), of_session])
    }

    /// The next output. `None` means that an input is needed, or that [`Update::Finished`] has been
    /// returned.
    pub fn poll_output(&mut self, now: Duration) -> Option<Output> {
        loop {
            if self.queue.is_empty() {
                self.queue.shrink_to(KEPT_CAPACITY);
                self.judge(now);
            }
            let (output, place) = self.queue.pop_front()?;
            match &output {
                Output::Update(update) => self.watch.on_delivered(update, place, now),
                Output::Response(..) => self.queued_responses -= 1,
                Output::Ask(ask) if !self.open_requests().any(|id| id == ask.id) => continue,
                _ => {}
            }
            return Some(output);
        }
    }

    /// The outcome in [`Update::Finished`]. It is known as soon as the guest is gone and its output
    /// is processed, which can be before the host has taken that update.
    pub fn outcome(&self) -> Option<&Arc<Outcome>> {
        self.watch.outcome()
    }

    fn judge(&mut self, now: Duration) {
        loop {
            if self.watch.follower.engine.activities().is_empty() {
                self.advance_conversation(now);
            }
            let Some(update) = self.watch.judge_next(now) else { return };
            if let Some(conversation) = &mut self.conversation {
                conversation.observe(&update, &mut self.watch, now);
            }
            if matches!(update, Update::Finished(_)) {
                self.advance_conversation(now);
            }
            self.queue.push_back((Output::Update(update), self.watch.follower.judged()));
        }
    }

    fn advance_conversation(&mut self, now: Duration) {
        let Some(conversation) = &mut self.conversation else { return };
        conversation.advance(&mut self.watch, now);
        for output in conversation.outputs.drain(..) {
            self.queued_responses += usize::from(matches!(output, Output::Response(..)));
            self.queue.push_back((output, PerPipe::default()));
        }
    }
}

/// Recording.
impl Machine {
    /// Takes the lines to append to a recording's `.stdin` file. There are none unless the follower
    /// was made [`with_recording`](Follower::with_recording).
    pub fn take_recorded_stdin(&mut self) -> String {
        let journal = self.watch.follower.journal.as_mut();
        journal.map(JournalWriter::take_lines).unwrap_or_default()
    }

    /// The content of a recording's `.exit` file, once there is an [`outcome`](Self::outcome).
    pub fn exit_file(&self) -> Option<ExitFile> {
        self.outcome().map(|_| self.watch.exit_file())
    }

    /// Adds an error of the host's own to the current run, such as a recording that cannot be written.
    pub fn report_error(&mut self, message: &str) {
        self.watch.follower.engine.handle(HostEvent::Error(message.into()));
    }
}

/// Sessions.
///
/// # Panics
///
/// The methods that write to the agent panic if the machine was made with [`Machine::new`].
impl Machine {
    /// Drives an agent that was started with the [`session_arguments`](super::session_arguments) of
    /// `follower`'s format. The handshake, if the agent needs one, is ready to be written.
    ///
    /// # Errors
    ///
    /// If no session can drive that format.
    pub fn session(
        follower: Follower,
        limits: Limits,
        wiring: Wiring,
        options: SessionOptions,
    ) -> Result<Self, CallError> {
        let mut machine = Self::session_without_handshake(follower, limits, wiring, options)?;
        machine.converse(Duration::ZERO, |it, watch| it.shake_hands(None, watch, Duration::ZERO));
        Ok(machine)
    }

    /// Like [`session`](Self::session), for an agent that is past its handshake, or for a host that
    /// makes its own handshake with [`call`](Self::call).
    ///
    /// # Errors
    ///
    /// As [`session`](Self::session).
    pub fn session_without_handshake(
        follower: Follower,
        limits: Limits,
        wiring: Wiring,
        options: SessionOptions,
    ) -> Result<Self, CallError> {
        let conversation = Conversation::new(protocol_of(follower.format(), options)?);
        let mut follower = follower.with_detail(Detail::All);
        follower.engine.exchange_mut().prompts.keep_ends();
        let wiring = Wiring { stdin: StdinState::AwaitsCommand, ..wiring };
        Ok(Self { conversation: Some(conversation), ..Self::new(follower, limits, wiring) })
    }

    /// How the handshake went. `None` while it is under way.
    pub fn handshake(&self) -> Option<Result<(), CallError>> {
        let conversation = self.conversation.as_ref()?;
        match (&conversation.stage, self.outcome()) {
            (SessionStage::Closed { failure: Some(error), .. }, _) => Some(Err(error.clone())),
            _ if conversation.has_begun => Some(Ok(())),
            (_, last) => last.map(|last| Err(CallError::Gone(Arc::clone(last)))),
        }
    }

    /// The id to resume the session by. Claude Code reports a new session's id only in its first run.
    pub fn session_id(&self) -> Option<&str> {
        self.conversation.as_ref()?.session_id.as_deref()
    }

    /// Whether no turn is open, and the agent has no work of its own, such as a task in the background.
    pub fn is_idle(&self) -> bool {
        let engine = self.watch.engine();
        let is_busy = engine.is_working() || engine.between_runs() == BetweenRuns::Works;
        !is_busy && !self.conversation.as_ref().is_some_and(Conversation::has_turns)
    }

    /// The [id](Ask::id) of each request that the agent still waits for.
    pub fn open_requests(&self) -> impl Iterator<Item = &str> {
        self.watch.engine().exchange().questions.iter().map(|question| question.id.as_str())
    }

    /// Begins a turn. Its prompt is sent once the handshake and every earlier turn are over.
    pub fn prompt(&mut self, prompt: Prompt, now: Duration) -> TurnId {
        self.converse(now, |conversation, _| conversation.prompt(prompt, now))
    }

    /// Begins a turn with a prompt in the agent's own format. `prompt` gets the request's id, and
    /// builds the record. The record is sent at once, so it can join the run under way and share
    /// its outcome.
    pub fn send_prompt(
        &mut self,
        prompt: impl FnOnce(&str) -> AnyRecord,
        limits: PromptLimits,
        now: Duration,
    ) -> TurnId {
        self.converse(now, |conversation, watch| {
            conversation.send_prompt(prompt, limits, watch, now)
        })
    }

    /// Interrupts a turn, unless it is over. The turn is then `cancelled`, and the session lives
    /// on. Only an agent that ignores the interrupt for the grace period is stopped.
    pub fn interrupt(&mut self, turn: TurnId, now: Duration) {
        self.converse(now, |conversation, _| conversation.interrupt(turn));
    }

    /// Answers `ask`, unless the agent has stopped waiting for it.
    ///
    /// # Errors
    ///
    /// As [`Ask::accepts`]. The agent then still waits.
    pub fn answer(&mut self, ask: &Ask, answer: Answer, now: Duration) -> Result<(), CallError> {
        ask.accepts(&answer)?;
        self.converse(now, |conversation, watch| conversation.answer(ask, answer, watch, now));
        Ok(())
    }

    /// Changes the model for the prompts that follow. Pi takes its name as `PROVIDER/MODEL`.
    ///
    /// # Errors
    ///
    /// If the name is not in the form that the agent needs. The agent's own refusal is an
    /// [`Output::Response`].
    pub fn set_model(&mut self, model: &str, now: Duration) -> Result<CallId, CallError> {
        let command = |protocol: &mut dyn Protocol, id: &str| protocol.set_model(id, model);
        self.converse(now, |conversation, watch| conversation.call(command, watch, now))
    }

    /// Sends one of the agent's own commands.
    ///
    /// # Errors
    ///
    /// If the command is for another kind of agent.
    pub fn call<F>(
        &mut self,
        command: impl AgentCommand<F>,
        now: Duration,
    ) -> Result<CallId, CallError> {
        let command = |_: &mut dyn Protocol, id: &str| Ok(command.into_record(id));
        self.converse(now, |conversation, watch| conversation.call(command, watch, now))
    }

    /// Takes the next [`Output::Response`] out of order, for a host that is behind with the other
    /// outputs.
    pub fn poll_response(&mut self) -> Option<Output> {
        self.queued_responses = self.queued_responses.checked_sub(1)?;
        let position = self.queue.iter().position(|(it, _)| matches!(it, Output::Response(..)))?;
        self.queue.remove(position).map(|(response, _)| response)
    }

    /// Ends the session by closing the agent's stdin. If the agent is still there after the drain time, it is cancelled.
    pub fn close(&mut self, now: Duration) {
        self.converse(now, |conversation, watch| conversation.close(None, watch, now));
    }

    /// What has yet to be written to the agent's stdin.
    pub fn unwritten(&self) -> &[u8] {
        self.conversation.as_ref().map_or(&[], |conversation| &conversation.unwritten)
    }

    /// Says that the first `length` bytes of [`unwritten`](Self::unwritten) have been written.
    pub fn mark_written(&mut self, length: usize) {
        self.conversation.as_mut().expect(NO_SESSION).unwritten.advance(length);
    }

    /// Whether the agent reads fast enough to be given another prompt or call.
    pub fn has_room(&self) -> bool {
        self.conversation.as_ref().is_some_and(Conversation::has_room)
    }

    /// Whether the session is closed and nothing is left to write. Close stdin then, and report
    /// [`Input::StdinClosed`].
    pub fn wants_stdin_closed(&self) -> bool {
        self.conversation.as_ref().is_some_and(|it| it.is_closed() && it.unwritten.is_empty())
    }

    fn converse<T>(
        &mut self,
        now: Duration,
        act: impl FnOnce(&mut Conversation, &mut Watch) -> T,
    ) -> T {
        let result = act(self.conversation.as_mut().expect(NO_SESSION), &mut self.watch);
        self.judge(now);
        result
    }
}

const NO_SESSION: &str = "only a session speaks to its guest";
