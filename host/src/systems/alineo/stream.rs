//! The bridge's stream: Pi's events or a harness's, and the frame that closes them.

use guestwire_protocol::alineo::{self, Event, PermissionRequest};
use guestwire_protocol::pi::{Delta, Message};
use guestwire_protocol::{Json, Text, TextOr, WireForm};

use super::harness::Harness;
use crate::model::{ActivityKind, Measure, Status};
use crate::runs::{Dialect, ExitContext, Input, Opening, Phase, Run, ToolEnd, Verdict};
use crate::systems::shared::conversation::{Call, Conversation};
use crate::systems::shared::fields::{is_ill_typed, text_or};
use crate::systems::shared::pi_reports::{
    end_compaction, extension_error, retry, start_compaction, ui_request,
};

#[derive(Debug, Clone, Default)]
pub struct Alineo {
    conversation: Conversation,
    agent: Agent,
    /// `None` while the agent could be Pi.
    harness: Option<Harness>,
    lost_ending: Option<Verdict>,
    closed: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Agent {
    #[default]
    Unseen,
    /// Text has come with no agent, as in a stream of `/bash`.
    Absent,
    Running,
    Ended,
}

/// The previous frame, if it changes the meaning of the next one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Previous {
    #[default]
    Other,
    /// A text delta, which the next `text` event repeats.
    TextDelta,
    /// An error frame. A `[DONE]` right after it does not begin another run.
    Error,
}

impl Alineo {
    #[inline]
    fn read_event(&mut self, event: &Event, previous: Previous, run: &mut Run) {
        let conversation = &mut self.conversation;
        if Harness::writes(event) {
            self.agent = Agent::Running;
            return self.harness.get_or_insert_default().read(event, conversation, run);
        }
        if shows_a_run(event) {
            self.agent = Agent::Running;
        }
        match event {
            Event::MessageUpdate(update) => conversation.update_message(&update.delta, None, run),
            Event::Text(_) if previous == Previous::TextDelta => {}
            Event::Text(output) => {
                conversation.add_text(&output.text, run);
                if self.agent == Agent::Unseen {
                    self.agent = Agent::Absent;
                }
            }
            Event::AgentStart(_) => run.begin(),
            Event::AgentEnd(end) => {
                conversation.end_run(end, end.messages.as_deref(), run);
                self.agent = Agent::Ended;
            }
            Event::TurnStart(_) => conversation.start_turn(run),
            Event::TurnEnd(end) => conversation.end_turn(end.message.as_ref(), run),
            Event::MessageStart(start) => {
                if let Some(message) = &start.message {
                    conversation.start_message(message, run);
                }
            }
            Event::MessageEnd(end) => match &end.message {
                Some(message) => conversation.end_message(message, run),
                None => conversation.lose_message(run),
            },
            Event::ToolStart(start) => {
                let call = Call { id: &start.tool_call_id, name: start.tool_name.as_deref() };
                conversation.start_tool(call, start.args.as_ref(), None, run);
            }
            Event::ToolUpdate(update) => {
                let call = Call { id: &update.tool_call_id, name: update.tool_name.as_deref() };
                match &update.partial {
                    Some(partial) => run.tool_progress(call.id, plain_text(partial)),
                    None => conversation.update_tool(call, update.partial_result.as_ref(), run),
                }
            }
            Event::ToolEnd(end) => end_tool(end, conversation, run),
            Event::PermissionRequest(request) => _ = run.ask(question(request)),
            Event::PermissionResolved(resolved) => {
                let kind = resolved.decision.as_ref().map(|decision| decision.kind.as_str());
                let answer = kind.map(|kind| Text::from(kind).into());
                run.questions().close(&resolved.request_id);
                run.emit(ActivityKind::input_answer(resolved.request_id.as_str(), answer));
            }
            Event::ExtensionUi(ui) => {
                if let Some(request) = &ui.params {
                    ui_request(request, ui.request_id.as_deref(), None, run);
                }
            }
            Event::AutoRetryStart(next) => {
                let error = next.error_message.as_ref();
                run.begin();
                run.emit(retry(next.attempt, next.max_attempts, next.delay_ms, error));
            }
            Event::CompactionStart(_) => start_compaction(run),
            Event::CompactionEnd(end) => {
                end_compaction(end.result.iter().flatten().next(), None, run)
            }
            Event::ExtensionError(failure) => {
                extension_error(failure.extension_path.as_ref(), failure.error.as_ref(), run);
            }
            Event::Error(frame) => {
                let message = text_or(frame.error.as_ref(), "the bridge reported an error");
                run.begin();
                run.error(message);
                self.closed = Some(run.verdict(Status::Failed, message));
            }
            other => self.on_unreadable(other.tag(), run),
        }
    }

    /// Takes an event of which only the tag could be read.
    fn on_unreadable(&mut self, tag: &str, run: &mut Run) {
        match tag {
            "message_end" => self.conversation.lose_message(run),
            "agent_end" | "done" => self.lost_ending = Some(run.unreadable(&format!("`{tag}`"))),
            _ => {}
        }
    }

    fn close(&mut self, run: &mut Run) {
        let ending =
            self.lost_ending.take().or_else(|| self.harness.as_ref().map(Harness::verdict));
        let verdict = ending.unwrap_or_else(|| match self.agent {
            Agent::Running => run
                .verdict(Status::Cancelled, "the stream was closed in mid-run, as after an abort"),
            _ => self.conversation.verdict(run).unwrap_or_else(|| {
                run.verdict(Status::Succeeded, "the stream was closed without a model call")
            }),
        });
        self.closed = Some(verdict);
    }
}

fn end_tool(end: &alineo::ToolEnd, conversation: &mut Conversation, run: &mut Run) {
    let (output, of_pi) = match end.result.iter().flatten().next() {
        Some(TextOr::Structured(result)) if result.content.is_some() => {
            (Some(result.text().into()), Some(result))
        }
        Some(TextOr::Structured(other)) => (Some(other.to_json().to_string()), Some(other)),
        Some(TextOr::Text(text)) => (Some(text.to_string()), None),
        None if is_ill_typed(end.result.as_ref(), end, "result") => {
            (end.get("result").as_ref().map(plain_text), None)
        }
        None => (None, None),
    };
    let (name, is_error) = (end.tool_name.as_deref(), end.is_error == Some(true));
    conversation.end_tool(&end.tool_call_id, ToolEnd { name, output, is_error, millis: None }, run);
    conversation.add_tool_usage(of_pi, run);
}

/// A string as it is, and any other value as JSON.
fn plain_text(value: &Json) -> String {
    value.to_text().map_or_else(|| value.to_string(), Into::into)
}

fn question(request: &PermissionRequest) -> ActivityKind {
    let subject = [&request.tool, &request.target].into_iter().flatten().map(Text::as_str);
    ActivityKind::InputRequest {
        id: Some(request.request_id.to_string()),
        prompt: text_or(request.title.as_ref(), &subject.collect::<Vec<_>>().join(": ")).into(),
        options: ["once", "always", "reject"].map(Into::into).into(),
        method: Some("permission".into()),
        timeout: None,
        call: None,
    }
}

/// Whether only a running agent gives `event`. A stream can start inside a run.
#[inline]
fn shows_a_run(event: &Event) -> bool {
    // An extension can send messages of other roles at any time.
    let is_of_a_turn =
        |message: &Message| matches!(message.tag(), "user" | "assistant" | "toolResult");
    match event {
        Event::MessageStart(start) => start.message.as_ref().is_some_and(is_of_a_turn),
        Event::MessageEnd(end) => end.message.as_ref().is_some_and(is_of_a_turn),
        Event::AgentStart(_)
        | Event::TurnStart(_)
        | Event::TurnEnd(_)
        | Event::MessageUpdate(_)
        | Event::ToolStart(_)
        | Event::ToolUpdate(_)
        | Event::ToolEnd(_) => true,
        _ => false,
    }
}

impl Dialect for Alineo {
    type Record = Event;
    type Stream = Previous;

    const MEASURES: &'static [Measure] = &[Measure::Cost, Measure::Tokens, Measure::ToolCalls];

    fn opening(input: Input<'_, Event>) -> Opening {
        match input.tag(Event::tag) {
            "agent_start" | "run_start" => Opening::Start,
            "agent_end" | "turn_start" | "turn_end" | "message_update" | "tool_start"
            | "tool_update" | "tool_end" | "done" => Opening::AfterStart,
            _ => Opening::Undecided,
        }
    }

    /// The bridge closes a stream at the first `agent_end`, so a second start is of another stream.
    #[inline]
    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        matches!(input, Input::Record(Event::AgentStart(_) | Event::RunStart(_)))
            && self.agent != Agent::Unseen
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.closed {
            Some(_) => Phase::Closed,
            None => Phase::ended_if(self.harness.as_ref().is_some_and(Harness::is_done)),
        }
    }

    fn measures(&self) -> &'static [Measure] {
        if self.harness.is_some() { &[Measure::ToolCalls] } else { Self::MEASURES }
    }

    #[inline]
    fn read(&mut self, input: Input<'_, Event>, previous: &mut Previous, run: &mut Run) {
        match input {
            Input::Record(event) => self.read_event(event, *previous, run),
            Input::Lost(lost) => {
                run.begin();
                self.on_unreadable(lost.tag, run);
                // The error frame is the one without a tag.
                if lost.tag.is_empty() && self.agent != Agent::Running {
                    self.lost_ending = Some(run.unreadable("a frame that may be the ending"));
                }
            }
            Input::Done if *previous == Previous::Error => {}
            Input::Done => self.close(run),
            Input::Text(_) | Input::Sent(_) => return,
        }
        *previous = match input {
            Input::Record(Event::MessageUpdate(update))
                if matches!(update.delta, Delta::TextDelta(_)) =>
            {
                Previous::TextDelta
            }
            Input::Record(Event::Error(_)) => Previous::Error,
            _ => Previous::Other,
        };
    }

    fn judge(mut self, _: &Previous, _: &ExitContext, run: &mut Run) -> Verdict {
        self.conversation.abandon_reply(run);
        run.count_tools();
        let ending = self
            .closed
            .or(self.lost_ending)
            .or_else(|| self.harness.as_ref().map(Harness::verdict));
        ending.unwrap_or_else(|| Verdict::no_ending("`[DONE]` or an error frame"))
    }
}
