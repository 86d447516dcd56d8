//! Pi's turns, messages and tool calls, which alineo passes on too.

use std::time::{Duration, SystemTime};

use guestwire_protocol::pi::{
    self, AssistantMessage, Block, Delta, Message, StopReason, ToolResult,
};
use guestwire_protocol::{Json, Text, UnixMillis, WireForm};

use super::call_ids::CallIds;
use super::fields::{is_ill_typed, text_or, warn_of_stop_reason};
use super::message::{Channel, StreamedMessage};
use super::pi_reports::{add_untimed_usage, usage, usage_of};
use crate::model::{
    ActivityKind, Cause, Level, Status, StepKind, StepStatus, Usage, WarningCode, clip,
};
use crate::recent::{Key, Recent};
use crate::runs::{KnownBy, Run, Spending, ToolEnd, Verdict};

/// How many ended calls of one turn can wait for their durations.
const MAX_UNTIMED_CALLS: usize = 256;

#[derive(Debug, Clone, Default)]
pub struct Conversation {
    message: StreamedMessage,
    turns: u64,
    last_reply: Option<Reply>,
    current: CurrentReply,
    /// The model of the reply that is under way.
    current_model: Option<String>,
    current_time: Option<SystemTime>,
    /// A `message_end` that could not be read, until a repeat shows what it was.
    lost: Option<Verdict>,
    calls: CallIds,
    /// The calls whose ends had no duration, by id and tool, each with the suffix that its id got.
    untimed_calls: Recent<String, MAX_UNTIMED_CALLS>,
    /// What this turn's tools spent, which their result messages will repeat.
    tool_usage: Usage,
}

/// A finished assistant message.
#[derive(Debug, Clone)]
struct Reply {
    verdict: Verdict,
    traits: Traits,
    is_empty: bool,
}

/// The assistant message of the current turn. `turn_end` and `agent_end` repeat it.
#[derive(Debug, Clone, Copy)]
enum CurrentReply {
    /// Its end has not been read. The provider has reported these tokens so far.
    Unfinished(Option<Usage>),
    Counted,
}

impl Default for CurrentReply {
    fn default() -> Self {
        Self::Unfinished(None)
    }
}

/// What tells one assistant message from another, since they have no id.
#[derive(Debug, Clone, PartialEq)]
struct Traits {
    started: Option<UnixMillis>,
    stop_reason: Option<StopReason>,
    usage: Option<Usage>,
}

impl Traits {
    fn of(message: &AssistantMessage) -> Self {
        Self {
            started: message.timestamp,
            stop_reason: message.stop_reason.clone(),
            usage: message.usage.as_ref().map(usage),
        }
    }
}

/// What the events of a tool call say of it.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
}

impl Conversation {
    pub fn start_turn(&mut self, run: &mut Run) {
        self.abandon_reply(run);
        self.turns += 1;
        self.forget_calls();
        run.start_step(StepKind::Turn, (), &format!("turn {}", self.turns));
    }

    /// Forgets the turn's calls, since no call outlives its turn.
    pub fn forget_calls(&mut self) {
        self.calls = CallIds::default();
        self.untimed_calls = Recent::default();
        self.tool_usage = Usage::default();
    }

    pub fn end_turn(&mut self, message: Option<&Message>, run: &mut Run) {
        self.read_repeat(message, run);
        let status = self.last_reply.as_ref().map(|reply| reply.verdict.step_status());
        run.end_step(StepKind::Turn, (), status.unwrap_or(StepStatus::Succeeded));
    }

    /// Takes an `agent_end`, and its field `messages`.
    pub fn end_run(&mut self, end: &impl WireForm, messages: Option<&[Message]>, run: &mut Run) {
        if self.last_reply.is_none() && is_ill_typed(messages, end, "messages") {
            self.lose_message(run);
        }
        let repeat = messages.unwrap_or_default().iter().rfind(|said| said.tag() == "assistant");
        // If the last turn had no reply, this is the reply of the turn before.
        if let (Some(Message::Assistant(repeat)), Some(last)) = (repeat, &self.last_reply)
            && Traits::of(repeat) == last.traits
        {
            self.current = CurrentReply::Counted;
        }
        self.read_repeat(repeat, run);
    }

    /// A repeat of the last assistant message stands in for a `message_end` that was lost or never seen.
    fn read_repeat(&mut self, message: Option<&Message>, run: &mut Run) {
        run.begin();
        if let Some(Message::Assistant(message)) = message {
            if let CurrentReply::Unfinished(_) = self.current {
                self.end_reply(message, run);
            }
            self.lost = None;
        }
    }

    pub fn start_message(&mut self, message: &Message, run: &mut Run) {
        if let Message::Assistant(message) = message {
            self.abandon_reply(run);
            self.current = CurrentReply::Unfinished(message.usage.as_ref().map(usage));
            self.current_model = message.model.as_deref().map(clip);
            self.current_time = message.timestamp.and_then(UnixMillis::instant);
            run.set_time(message.timestamp.and_then(UnixMillis::instant));
            run.start_step(StepKind::ModelCall, (), text_or(message.model.as_ref(), "model"));
        }
    }

    /// `so_far` is what the provider has reported of the message's tokens.
    #[inline]
    pub fn update_message(&mut self, delta: &Delta, so_far: Option<&pi::Usage>, run: &mut Run) {
        if so_far.is_some() || matches!(self.current, CurrentReply::Counted) {
            self.current = CurrentReply::Unfinished(so_far.map(usage));
        }
        match delta {
            Delta::TextDelta(piece) => self.add_text(&piece.delta, run),
            Delta::ThinkingDelta(piece) => self.add_reasoning(&piece.delta, run),
            _ => run.begin(),
        }
    }

    pub fn add_text(&mut self, piece: &Text, run: &mut Run) {
        self.message.piece(Channel::Text, piece, run);
    }

    pub fn add_reasoning(&mut self, piece: &Text, run: &mut Run) {
        self.message.piece(Channel::Reasoning, piece, run);
    }

    /// Emits what is left of a reply that will never end, and counts its tokens, which were still
    /// paid for.
    pub fn abandon_reply(&mut self, run: &mut Run) {
        self.message.end(None, run);
        let model = self.current_model.take();
        if let CurrentReply::Unfinished(Some(usage)) = std::mem::take(&mut self.current)
            && !usage.is_nothing()
        {
            let known_by = self.current_time.map_or(KnownBy::RecordTime, KnownBy::Time);
            run.spend(Spending { usage, model: model.as_deref(), known_by, ..Spending::default() });
        }
    }

    pub fn end_message(&mut self, message: &Message, run: &mut Run) {
        if let Message::Assistant(message) = message {
            return self.end_reply(message, run);
        }
        run.set_time(message.timestamp().and_then(UnixMillis::instant));
        match message {
            Message::User(user) => run.prompt(&user.content.text()),
            Message::Custom(custom) if custom.display != Some(false) => {
                let text = custom.content.as_ref().map(pi::Content::text);
                run.log(Level::Info, text.unwrap_or_default());
            }
            Message::ToolResult(result) => {
                self.time_tool(result, run);
                // This usage sums the call and the calls nested in it, whose own ends may already
                // have been counted.
                let Some(total) = usage_of(result.usage.as_deref(), &**result, run) else { return };
                let uncounted = total.beyond(self.tool_usage);
                self.tool_usage = self.tool_usage.beyond(total);
                if !uncounted.is_nothing() {
                    add_untimed_usage(uncounted, None, None, run);
                }
            }
            other if matches!(other.tag(), "" | "assistant") => self.lose_message(run),
            _ => {}
        }
    }

    /// A `message_end` could not be read. It may have been the assistant's, and have said `error`.
    pub fn lose_message(&mut self, run: &mut Run) {
        self.lost = Some(run.unreadable("the last message"));
    }

    fn end_reply(&mut self, message: &AssistantMessage, run: &mut Run) {
        let (started, written) = (message.timestamp.and_then(UnixMillis::instant), run.time());
        if !run.has_step(StepKind::ModelCall, ()) {
            run.set_time(started);
            run.start_step(StepKind::ModelCall, (), text_or(message.model.as_ref(), "model"));
        }
        let duration = message.duration_ms.map(Duration::from_millis);
        let ended = started.zip(duration).and_then(|(start, length)| start.checked_add(length));
        run.set_time(ended.or(written));

        let thoughts = message.content.iter().flatten().filter_map(|block| match block {
            Block::Thinking(thought) => Some(&thought.thinking),
            _ => None,
        });
        let text = message.text();
        self.message.catch_up(Channel::Reasoning, &thoughts.collect::<Text>(), run);
        self.message.catch_up(Channel::Text, &text, run);
        // An earlier turn's words are not the answer.
        run.set_answer(None);
        self.message.end(Some(&text), run);
        run.set_model(message.model.as_deref());
        if let Some(usage) = usage_of(message.usage.as_ref(), message, run) {
            let (provider, model) = (message.provider.as_deref(), message.model.as_deref());
            let known_by = started.map_or(KnownBy::RecordTime, KnownBy::Time);
            run.spend(Spending { usage, provider, model, known_by, ..Spending::default() });
        }

        let verdict = judge(message, run);
        let reason = message.stop_reason.as_ref().map(StopReason::as_str);
        run.end_model_call((), verdict.step_status(), reason);
        let is_empty = !run.has_answer();
        self.last_reply = Some(Reply { verdict, traits: Traits::of(message), is_empty });
        self.current = CurrentReply::Counted;
        self.lost = None;
    }

    /// Starts a tool call, and returns the id that it is reported under.
    pub fn start_tool(
        &mut self,
        call: Call<'_>,
        args: Option<&Json>,
        parent: Option<&str>,
        run: &mut Run,
    ) -> String {
        let (id, args) = (self.calls.start(call.id, call.name), run.content(|| args.cloned()));
        run.start_tool(&id, call.name, args, parent);
        id.into()
    }

    pub fn update_tool(&mut self, call: Call<'_>, so_far: Option<&ToolResult>, run: &mut Run) {
        let output = so_far.map(|result| result.text().into()).unwrap_or_default();
        run.tool_progress(&self.calls.get(call.id, call.name), output);
    }

    pub fn end_tool(&mut self, id: &str, end: ToolEnd<'_>, run: &mut Run) {
        let reported = self.calls.end(id, end.name);
        if end.millis.is_none() {
            self.untimed_calls.insert(Key::of((id, end.name)), reported[id.len()..].into());
        }
        run.end_tool(&reported, end);
    }

    /// Reports a call's duration from its result message. alineo drops the duration from the call's
    /// end, and the message comes only when the turn's slowest call is done, which is too late for
    /// the end to wait.
    fn time_tool(&mut self, result: &pi::ToolResultMessage, run: &mut Run) {
        let id = result.tool_call_id.as_str();
        let suffix = self.untimed_calls.remove(Key::of((id, result.tool_name.as_deref())));
        if let Some((suffix, millis)) = suffix.zip(result.duration_ms) {
            let duration = Duration::from_millis(millis);
            run.emit(ActivityKind::tool_duration(format!("{id}{suffix}"), duration));
        }
    }

    /// Counts what a tool spent, as when it runs a model of its own.
    pub fn add_tool_usage(&mut self, result: Option<&ToolResult>, run: &mut Run) {
        let Some(result) = result else { return };
        if let Some(usage) = usage_of(result.usage.as_deref(), result, run) {
            self.tool_usage += usage;
            add_untimed_usage(usage, None, None, run);
        }
    }

    /// How the last assistant message stopped.
    pub fn stop_reason(&self) -> Option<&StopReason> {
        self.last_reply.as_ref()?.traits.stop_reason.as_ref()
    }

    /// The verdict on a run that reached its end. `None` if it had no assistant message.
    pub fn verdict(&self, run: &mut Run) -> Option<Verdict> {
        if self.lost.is_some() {
            return self.lost.clone();
        }
        let reply = self.last_reply.as_ref()?;
        if self.stop_reason() == Some(&StopReason::ToolUse) {
            run.warn_of_ending(
                WarningCode::AnswerInDoubt,
                "the model's last reply asked for a tool, and no reply followed",
            );
        } else if reply.is_empty && self.stop_reason() == Some(&StopReason::Stop) {
            run.warn_of_ending(WarningCode::AnswerInDoubt, "the model's last reply has no text");
        }
        Some(reply.verdict.clone())
    }
}

fn judge(message: &AssistantMessage, run: &mut Run) -> Verdict {
    let error = |fallback| text_or(message.error_message.as_ref(), fallback);
    let Some(reason) = &message.stop_reason else {
        return run.unreadable("the last message's `stopReason`");
    };
    match reason {
        StopReason::Error => {
            let verdict = run.verdict(Status::Failed, error("the model call failed"));
            run.error(&verdict.reason);
            return verdict.or_cause(Cause::Provider);
        }
        StopReason::Aborted => {
            return run.verdict(Status::Cancelled, error("the model call was aborted"));
        }
        StopReason::Stop | StopReason::ToolUse => {}
        StopReason::Length => run.hit_output_limit(),
        other => warn_of_stop_reason(other.as_str(), run),
    }
    run.verdict(Status::Succeeded, &format!("the model stopped with `{reason}`"))
}
