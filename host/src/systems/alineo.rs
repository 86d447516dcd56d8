//! alineo: a run is one stream, up to `[DONE]` or an error frame.

use guestwire_protocol::alineo::Event;
use guestwire_protocol::format;
use guestwire_protocol::pi::{Delta, Message};

use super::shared::conversation::{Call, Conversation};
use super::shared::fields::text_or;
use super::shared::pi_reports::{
    end_compaction, extension_error, retry, start_compaction, ui_request,
};
use crate::model::{Measure, Status};
use crate::runs::{Dialect, ExitContext, HasDialect, Input, Opening, Phase, Run, ToolEnd, Verdict};

impl HasDialect for format::Alineo {
    type Dialect = Alineo;
}

#[derive(Debug, Clone, Default)]
pub struct Alineo {
    conversation: Conversation,
    agent: Agent,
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

/// The last frame, where it changes the meaning of the next.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Previous {
    #[default]
    Other,
    /// The next `text` event repeats it.
    TextDelta,
    /// A `[DONE]` right after it is no stream of its own.
    Error,
}

impl Alineo {
    #[inline]
    fn read_event(&mut self, event: &Event, previous: Previous, run: &mut Run) {
        let conversation = &mut self.conversation;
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
            Event::MessageStart(start) => conversation.start_message(&start.message, run),
            Event::MessageEnd(end) => conversation.end_message(&end.message, run),
            Event::ToolStart(start) => {
                let call = Call { id: &start.tool_call_id, name: start.tool_name.as_deref() };
                conversation.start_tool(call, start.args.as_ref(), None, run);
            }
            Event::ToolUpdate(update) => {
                let call = Call { id: &update.tool_call_id, name: update.tool_name.as_deref() };
                conversation.update_tool(call, update.partial_result.as_ref(), run);
            }
            Event::ToolEnd(end) => {
                let details = ToolEnd {
                    name: end.tool_name.as_deref(),
                    output: end.result.as_ref().map(|result| result.text().into()),
                    is_error: end.is_error == Some(true),
                    millis: None,
                };
                conversation.end_tool(&end.tool_call_id, details, run);
                conversation.add_tool_usage(end.result.as_ref(), run);
            }
            Event::ExtensionUi(ui) => {
                if let Some(request) = &ui.params {
                    ui_request(request, ui.request_id.as_deref(), run);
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
            "agent_end" => self.lost_ending = Some(run.unreadable("`agent_end`")),
            _ => {}
        }
    }

    fn close(&mut self, run: &mut Run) {
        let verdict = self.lost_ending.take().unwrap_or_else(|| match self.agent {
            Agent::Running => run
                .verdict(Status::Cancelled, "the stream was closed in mid-run, as after an abort"),
            _ => self.conversation.verdict(run).unwrap_or_else(|| {
                run.verdict(Status::Succeeded, "the stream was closed without a model call")
            }),
        });
        self.closed = Some(verdict);
    }
}

/// Whether only a running agent gives `event`. A stream can start inside a run.
#[inline]
fn shows_a_run(event: &Event) -> bool {
    // An extension can send messages of other roles at any time.
    let is_of_a_turn =
        |message: &Message| matches!(message.tag(), "user" | "assistant" | "toolResult");
    match event {
        Event::MessageStart(start) => is_of_a_turn(&start.message),
        Event::MessageEnd(end) => is_of_a_turn(&end.message),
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
            "agent_start" => Opening::Start,
            "agent_end" | "turn_start" | "turn_end" | "message_update" | "tool_start"
            | "tool_update" | "tool_end" => Opening::AfterStart,
            _ => Opening::Undecided,
        }
    }

    /// The bridge closes a stream at the first `agent_end`, so a second start is of another stream.
    #[inline]
    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        matches!(input, Input::Record(Event::AgentStart(_))) && self.agent != Agent::Unseen
    }

    #[inline]
    fn phase(&self) -> Phase {
        if self.closed.is_some() { Phase::Closed } else { Phase::Working }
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
            Input::Text(_) => return,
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

    fn conclude(mut self, _: &Previous, _: &ExitContext, run: &mut Run) -> Verdict {
        self.conversation.abandon_reply(run);
        run.count_tools();
        let ending = self.closed.or(self.lost_ending);
        ending.unwrap_or_else(|| Verdict::no_ending("`[DONE]` or an error frame"))
    }
}
