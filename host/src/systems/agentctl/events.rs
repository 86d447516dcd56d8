//! agentctl: a run is one adapter's session. As in the real host, the last `error`, or
//! `session.ended` with `error` or `cancelled`, decides.

use guestwire_protocol::agentctl::{
    EndReason, Envelope, Event, Failure, FailureKind, Message, Role, SessionEnded, SessionStarted,
    ToolResult,
};
use guestwire_protocol::{Text, TextOr, WireForm};

use crate::model::{Cause, Level, Measure, Status, Usage, WarningCode};
use crate::recent::{Key, Recent};
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, Late, Opening, Phase, Run, ToolEnd, Verdict,
};
use crate::systems::shared::codex::ThreadTotals;
use crate::systems::shared::fields::{checked_usage, text_or};
use crate::systems::shared::pi_reports;

/// How many ended calls are remembered, since opencode can repeat a result.
const RECENT_CALLS: usize = 32;

/// The prefix of the error that agentctl's host appends when an adapter dies.
pub const ADAPTER_DIED: &str = "agent-runtime exited: ";

#[derive(Debug, Clone, Default)]
pub struct Agentctl {
    session: Option<Key>,
    /// Whether an event other than an error or a warning has come. The host can write those two
    /// before a start.
    pub has_started: bool,
    codex_thread: Option<Key>,
    ended: Option<Verdict>,
    /// A failure or cancellation, which a later `completed` does not undo.
    failure: Option<Verdict>,
    lost_ending: Option<Verdict>,
    ended_calls: Recent<(), RECENT_CALLS>,
}

impl Agentctl {
    #[inline]
    fn read_event(&mut self, event: &Event, totals: &mut ThreadTotals, run: &mut Run) {
        let only_repeats_a_result = run.has_begun()
            && matches!(event, Event::Message(said) if said.data.role == Some(Role::ToolResult));
        let is_of_another = || event.session_id().map(|id| Key::of(id.as_str())) != self.session;
        if only_repeats_a_result || (is_of_chat(event) && is_of_another()) {
            return;
        }
        run.set_timestamp(event.ts().as_ref());
        if !self.has_started || !run.has_begun() {
            self.begin(event, run);
        }
        match event {
            Event::Message(said) => read_message(&said.data, run),
            Event::ToolCall(call) => {
                let call = &call.data;
                self.ended_calls.remove(Key::of(call.call_id.as_str()));
                run.start_tool(&call.call_id, call.tool_name.as_deref(), call.args.clone(), None);
            }
            Event::ToolResult(result) => self.end_tool(&result.data, run),
            Event::ModelResponse(response) => {
                let (input, output) = (response.data.tokens_in, response.data.tokens_out);
                run.add_usage(Usage { input, output, ..Usage::default() }, None, None);
            }
            Event::Warning(warning) => {
                run.warn(
                    WarningCode::Guest,
                    text_or(warning.data.message.as_ref(), "the guest gave a warning"),
                );
            }
            Event::Error(error) => self.fail(Some(&error.data), run),
            Event::SessionEnded(end) => self.end(&end.data, totals, run),
            // The real host never looks into an error's data.
            other if other.tag() == "error" => self.fail(None, run),
            other if other.tag() == "session.ended" => self.lose_end(run),
            _ => {}
        }
    }

    /// Begins the run, if `event` shows that there is one.
    fn begin(&mut self, event: &Event, run: &mut Run) {
        let adapter_died = matches!(event, Event::Error(error)
            if error.data.message.as_ref().is_some_and(|text| text.starts_with(ADAPTER_DIED)));
        self.has_started |= adapter_died
            || matches!(
                event.tag(),
                "session.started" | "message" | "tool.call" | "tool.result" | "session.ended"
            );
        let id = event.session_id().filter(|id| names_a_run(id));
        if !self.has_started && (id.is_none() || event.tag() != "error") {
            return;
        }
        self.session = id.as_deref().map(Key::of);
        let traceparent = event.traceparent();
        let mut identity =
            Identity { traceparent: traceparent.as_deref(), ..Identity::of(id.as_deref()) };
        if let Event::SessionStarted(start) = event {
            self.codex_thread = start.data.thread_id.as_deref().map(Key::of);
            identity.name = start.data.agent_name.as_deref();
            identity.model = model_name(start);
        }
        run.begin_as(&identity);
    }

    fn end_tool(&mut self, result: &ToolResult, run: &mut Run) {
        let key = Key::of(result.call_id.as_str());
        if self.ended_calls.get(key).is_some() {
            return;
        }
        self.ended_calls.insert(key, ());
        let (output, tokens) = match &result.content {
            Some(TextOr::Text(text)) => (run.content(|| Some(text.to_string())), None),
            Some(TextOr::Structured(result)) => {
                (run.content(|| Some(result.text().into())), result.usage.as_deref())
            }
            None => (None, None),
        };
        let is_error = result.is_error == Some(true);
        run.end_tool(&result.call_id, ToolEnd { output, is_error, ..ToolEnd::default() });
        if let Some(tokens) = tokens {
            run.add_usage(pi_reports::usage(tokens), None, None);
        }
    }

    fn end(&mut self, data: &SessionEnded, totals: &mut ThreadTotals, run: &mut Run) {
        if let Some(total) = checked_usage(data.usage.as_ref(), data, "usage", run)
            && self.ended.is_none()
        {
            totals.add_usage(self.codex_thread, total, run);
        }
        if let Some(result) = data.result.as_ref().filter(|_| !run.has_answer()) {
            run.emit_text(result);
        }
        match end_reason(data) {
            Ok(Some(EndReason::Error)) => {
                let message = text_or(data.message.as_ref(), "the session ended with an error");
                let has_failed = |earlier: &Verdict| earlier.status == Status::Failed;
                if data.message.is_some() || !self.failure.as_ref().is_some_and(has_failed) {
                    self.set_failure(message, None, run);
                }
            }
            Ok(Some(EndReason::Cancelled)) => {
                let message = text_or(data.message.as_ref(), "the session was cancelled");
                self.failure = Some(run.verdict(Status::Cancelled, message));
            }
            Ok(None | Some(EndReason::Completed | EndReason::Ended)) => {}
            Ok(Some(other)) => run.warn(
                WarningCode::EndingInDoubt,
                &format!("the session ended with the reason `{other}`"),
            ),
            Err(_) => self.lost_ending = Some(run.unreadable("the reason in `session.ended`")),
        }
        self.ended = Some(run.verdict(Status::Succeeded, "the session ended without an error"));
    }

    fn fail(&mut self, error: Option<&Failure>, run: &mut Run) {
        use FailureKind::*;
        let message = error.and_then(|error| error.message.as_ref());
        let message = text_or(message, "the guest reported an error");
        let cause = match error.and_then(|error| error.kind.as_ref()) {
            Some(HallucinatedToolCall) => Some(Cause::Refused),
            Some(ErrorMaxTurns | ErrorMaxBudgetUsd | ErrorMaxStructuredOutputRetries) => {
                Some(Cause::Limit)
            }
            Some(InvalidSpec | UnsupportedSpec) => Some(Cause::Other),
            _ => message.starts_with(ADAPTER_DIED).then_some(Cause::Crash),
        };
        run.error(message);
        self.set_failure(message, cause, run);
    }

    /// Records a failure. An adapter repeats an error without its kind, so an earlier cause stands
    /// unless `cause` is set.
    fn set_failure(&mut self, message: &str, cause: Option<Cause>, run: &Run) {
        let earlier = self.failure.take().filter(|earlier| earlier.status == Status::Failed);
        let earlier =
            earlier.and_then(|earlier| earlier.cause).filter(|cause| *cause != Cause::Other);
        self.failure = Some(run.verdict(Status::Failed, message).with_cause(cause.or(earlier)));
    }

    pub fn on_unreadable(&mut self, tag: &str, id: Option<Text>, run: &mut Run) {
        match tag {
            "session.started" => self.has_started = true,
            "session.ended" => self.lose_end(run),
            "error" => self.lost_ending = Some(run.unreadable("an `error` event")),
            _ => return,
        }
        if self.has_started || id.is_some() {
            run.begin_as(&Identity::of(id.as_deref()));
        }
    }

    fn lose_end(&mut self, run: &mut Run) {
        self.has_started = true;
        self.lost_ending = Some(run.unreadable("`session.ended`"));
        self.ended.clone_from(&self.lost_ending);
    }
}

fn read_message(message: &Message, run: &mut Run) {
    match message.role {
        // To the real host, the last message is the answer even if it is empty.
        Some(Role::Assistant) if message.text.is_empty() => run.set_answer(Some(String::new())),
        Some(Role::Assistant) => run.emit_text(&message.text),
        Some(Role::User) => run.prompt(&message.text),
        Some(Role::ToolResult) => {}
        _ if message.text.is_empty() => {}
        _ => run.log(Level::Info, message.text.as_str()),
    }
}

fn model_name(start: &Envelope<SessionStarted>) -> Option<&str> {
    start.data.model.as_ref().map(|model| match model {
        TextOr::Text(name) => name.as_str(),
        TextOr::Structured(model) => model.name.as_str(),
    })
}

/// The reason in `session.ended`. The real host matches that key without regard to case.
fn end_reason(data: &SessionEnded) -> Result<Option<EndReason>, impl std::error::Error + use<>> {
    let json = data.to_json();
    let reason = json.members().filter(|(key, _)| key.eq_ignore_ascii_case("reason")).last();
    reason.map(|(_, value)| value.parse()).transpose()
}

/// Whether `id` is a session's. The host's own events have an empty id or `local`.
fn names_a_run(id: &str) -> bool {
    !matches!(id, "" | "local")
}

/// Whether `event` is about a chat's stored session, which spans many runs.
#[inline]
pub fn is_of_chat(event: &Event) -> bool {
    match event {
        Event::SessionPaused(_) | Event::SessionResumed(_) | Event::SessionExpired(_) => true,
        Event::SessionEnded(end) => end.data.reason == Some(EndReason::Ended),
        _ => false,
    }
}

pub fn opening_of(tag: &str) -> Opening {
    match tag {
        "session.started" => Opening::Start,
        // An adapter can warn, fail or end before it has started.
        "" | "warning" | "error" | "audit.event" => Opening::Undecided,
        _ if tag.starts_with("session.") => Opening::Undecided,
        _ => Opening::AfterStart,
    }
}

impl Dialect for Agentctl {
    type Record = Event;
    type Stream = ThreadTotals;

    /// Only one of agentctl's four adapters reports tokens, so a budget cannot rely on them.
    const MEASURES: &'static [Measure] = &[Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::Summed;
    const FAILURES: &'static [&'static str] = &["error"];

    #[inline]
    fn key(input: Input<'_, Event>) -> Option<Text> {
        let of_event = |event: &Event| if is_of_chat(event) { None } else { event.session_id() };
        input.member("sessionId", of_event).filter(|id| names_a_run(id))
    }

    fn opening(input: Input<'_, Event>) -> Opening {
        opening_of(input.tag(Event::tag))
    }

    #[inline]
    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        self.has_started && input.tag(Event::tag) == "session.started"
    }

    #[inline]
    fn phase(&self) -> Phase {
        Phase::ended_if(self.ended.is_some())
    }

    #[inline]
    fn read(&mut self, input: Input<'_, Event>, totals: &mut ThreadTotals, run: &mut Run) {
        match input {
            Input::Record(event) => self.read_event(event, totals, run),
            Input::Lost(lost) => self.on_unreadable(lost.tag, Self::key(input), run),
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn read_late(&mut self, input: Input<'_, Event>) -> Late {
        let could_fail = match input {
            Input::Record(Event::SessionEnded(end)) => {
                !matches!(end_reason(&end.data), Ok(None | Some(EndReason::Completed)))
            }
            _ => input.tag(Event::tag) == "error",
        };
        if could_fail && self.failure.is_none() { Late::Reopens } else { Late::Agrees }
    }

    fn judge(self, _: &ThreadTotals, _: &ExitContext, run: &mut Run) -> Verdict {
        run.count_tools();
        let ending = self.failure.or(self.lost_ending).or(self.ended);
        ending.unwrap_or_else(|| Verdict::no_ending("`session.ended`"))
    }
}
