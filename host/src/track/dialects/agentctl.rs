//! agentctl: as in the real host, the last `error`, or `session.ended` with `error` or `cancelled`, decides.

use std::collections::VecDeque;

use guestwire_codecs::Fault;
use guestwire_protocol::agentctl::{
    EndReason, Envelope, Event, Role, SessionEnded, SessionStarted,
};
use guestwire_protocol::{AnyRecord, TextOr, Timestamp, WireForm};

use super::compose::codex_usage;
use super::{Circumstances, Dialect, Progress, Verdict};
use crate::track::run::{Identity, Run, words};
use crate::{Level, Status, Usage};

/// How many ended calls are remembered, since opencode can repeat a result.
const RECENT_CALLS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Agentctl {
    ended: Option<Verdict>,
    /// A failure or cancellation, which a later `completed` does not undo.
    setback: Option<Verdict>,
    lost_ending: Option<Verdict>,
    /// Their ids, as [`Run::key`] gives them.
    ended_calls: VecDeque<u64>,
}

fn event(record: &AnyRecord) -> Option<&Event> {
    if let AnyRecord::Agentctl(event) | AnyRecord::AgentctlSse(event) = record {
        Some(event)
    } else {
        None
    }
}

impl Agentctl {
    fn start(start: &Envelope<SessionStarted>, run: &mut Run) {
        let model = start.data.model.as_ref().map(|model| match model {
            TextOr::Text(name) => name.as_str(),
            TextOr::Structured(model) => model.name.as_str(),
        });
        let (id, name, traceparent) = (
            start.session_id.as_deref(),
            start.data.agent_name.as_deref(),
            start.traceparent.as_deref(),
        );
        run.begin_as(&Identity { id, name, model, traceparent });
    }

    fn end(&mut self, data: &SessionEnded, run: &mut Run) {
        if let Some(usage) = &data.usage {
            run.spend(codex_usage(usage), None, None);
        }
        if let Some(result) = data.result.as_ref().filter(|_| !run.has_answer()) {
            run.say(result);
        }
        // The real host matches this key in any case.
        let reason =
            data.to_json().members().filter(|(key, _)| key.eq_ignore_ascii_case("reason")).last();
        match reason.map(|(_, value)| value.parse::<EndReason>()).transpose() {
            Ok(Some(EndReason::Error)) => {
                let earlier = self
                    .setback
                    .take()
                    .filter(|it| it.status == Status::Failed && data.message.is_none());
                let message = words(data.message.as_ref(), "the session ended with an error");
                self.setback = earlier.or_else(|| Some(run.verdict(Status::Failed, message)));
            }
            Ok(Some(EndReason::Cancelled)) => {
                self.setback = Some(run.verdict(
                    Status::Cancelled,
                    words(data.message.as_ref(), "the session was cancelled"),
                ));
            }
            Ok(_) => {}
            Err(_) => self.lost_ending = Some(run.unreadable("the reason in `session.ended`")),
        }
        self.ended = Some(run.verdict(Status::Succeeded, "the session ended without an error"));
    }

    fn fail(&mut self, message: &str, run: &mut Run) {
        run.error(message);
        self.setback = Some(run.verdict(Status::Failed, message));
    }

    fn lose_end(&mut self, run: &mut Run) {
        run.begin();
        self.lost_ending = Some(run.unreadable("`session.ended`"));
        self.ended.clone_from(&self.lost_ending);
    }
}

impl Dialect for Agentctl {
    fn begins_run(&self, record: &AnyRecord) -> bool {
        event(record).is_some_and(|event| event.tag() == "session.started")
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let Some(event) = event(record) else { return };
        // It only repeats a `tool.result`.
        if run.has_begun()
            && matches!(event, Event::Message(it) if it.data.role == Some(Role::ToolResult))
        {
            return;
        }
        // Go writes its zero time for an event that had none.
        run.set_time(
            event
                .ts()
                .filter(|ts| !ts.as_str().starts_with("0001-"))
                .as_ref()
                .and_then(Timestamp::instant),
        );
        if let Event::SessionStarted(start) = event {
            return Self::start(start, run);
        }
        if !run.has_begun()
            && matches!(
                event.tag(),
                "session.started" | "message" | "tool.call" | "tool.result" | "session.ended"
            )
        {
            let (id, traceparent) = (event.session_id(), event.traceparent());
            run.begin_as(&Identity {
                id: id.as_deref(),
                traceparent: traceparent.as_deref(),
                ..Identity::default()
            });
        }
        match event {
            Event::Message(it) => match it.data.role {
                // To the real host, the last message is the answer even if it is empty.
                Some(Role::Assistant) if it.data.text.is_empty() => run.set_answer(""),
                Some(Role::Assistant) => run.say(&it.data.text),
                Some(Role::User) => run.prompt(&it.data.text),
                Some(Role::ToolResult) => {}
                _ if it.data.text.is_empty() => {}
                _ => run.log(Level::Info, it.data.text.as_str()),
            },
            Event::ToolCall(it) => {
                let key = run.key(it.data.call_id.as_str());
                self.ended_calls.retain(|ended| *ended != key);
                run.start_tool(
                    &it.data.call_id,
                    it.data.tool_name.as_deref(),
                    it.data.args.clone(),
                    None,
                );
            }
            Event::ToolResult(it) => {
                let key = run.key(it.data.call_id.as_str());
                if self.ended_calls.contains(&key) {
                    return;
                }
                self.ended_calls.truncate(RECENT_CALLS - 1);
                self.ended_calls.push_front(key);
                let output = it.data.content.as_ref().map(|content| match content {
                    TextOr::Text(text) => text.to_string(),
                    TextOr::Structured(result) => result.text().into(),
                });
                run.end_tool(&it.data.call_id, None, output, it.data.is_error == Some(true), None);
            }
            Event::ModelResponse(it) => run.spend(
                Usage { input: it.data.tokens_in, output: it.data.tokens_out, ..Usage::default() },
                None,
                None,
            ),
            Event::Warning(it) => {
                run.warn(words(it.data.message.as_ref(), "the guest gave a warning"))
            }
            Event::Error(it) => {
                self.fail(words(it.data.message.as_ref(), "the guest reported an error"), run)
            }
            Event::SessionEnded(it) => self.end(&it.data, run),
            // The real host never looks into an error's data.
            other if other.tag() == "error" => self.fail("the guest reported an error", run),
            other if other.tag() == "session.ended" => self.lose_end(run),
            _ => {}
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        match fault.tag() {
            Some("session.ended") => self.lose_end(run),
            Some("error") => self.lost_ending = Some(run.unreadable("an `error` event")),
            _ => {}
        }
    }

    fn progress(&self) -> Progress {
        Progress::ended_if(self.ended.is_some())
    }

    fn conclude(&mut self, _: &Circumstances, run: &mut Run) -> Verdict {
        let Self { ended, setback, lost_ending, .. } = std::mem::take(self);
        run.tools();
        setback.or(lost_ending).or(ended).unwrap_or_else(|| Verdict::no_ending("`session.ended`"))
    }
}
