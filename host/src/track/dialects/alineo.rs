//! alineo: a run is one stream, up to `[DONE]` or an error frame.

use guestwire_codecs::{Control, Fault};
use guestwire_protocol::AnyRecord;
use guestwire_protocol::alineo::Event;
use guestwire_protocol::pi::{Delta, Message};

use super::conversation::{self, Conversation};
use super::pi::tool_text;
use super::{Circumstances, Dialect, Progress, Verdict};
use crate::Status;
use crate::track::run::{Run, words};
use crate::track::speech::Voice;

#[derive(Debug, Default)]
pub(super) struct Alineo {
    conversation: Conversation,
    agent: Agent,
    /// Whether the last event was a text delta, which the next `text` event repeats.
    after_text_delta: bool,
    lost_ending: Option<Verdict>,
    closed: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Agent {
    /// As in a stream of `/bash`.
    #[default]
    Unseen,
    Running,
    Ended,
}

impl Alineo {
    /// Takes an event of which only the tag could be read.
    fn lose(&mut self, tag: &str, run: &mut Run) {
        match tag {
            "message_end" => self.conversation.lose_message(run),
            "agent_end" => self.lost_ending = Some(run.unreadable("`agent_end`")),
            _ => {}
        }
    }
}

/// Whether only a running agent gives `event`. A stream can start inside a run.
fn shows_a_run(event: &Event) -> bool {
    // An extension can send messages of other roles at any time.
    let is_of_a_turn =
        |message: &Message| matches!(message.tag(), "user" | "assistant" | "toolResult");
    match event {
        Event::MessageStart(it) => is_of_a_turn(&it.message),
        Event::MessageEnd(it) => is_of_a_turn(&it.message),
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
    fn begins_run(&self, record: &AnyRecord) -> bool {
        // The bridge closes a stream at the first `agent_end`, so a second start is of another stream.
        matches!(record, AnyRecord::Alineo(Event::AgentStart(_))) && self.agent != Agent::Unseen
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::Alineo(event) = record else { return };
        let is_repeat = std::mem::take(&mut self.after_text_delta);
        let conversation = &mut self.conversation;
        if shows_a_run(event) {
            self.agent = Agent::Running;
        }
        match event {
            Event::AgentStart(_) => run.begin(),
            Event::AgentEnd(end) => {
                conversation.end_run(end, end.messages.as_deref(), run);
                self.agent = Agent::Ended;
            }
            Event::TurnStart(_) => conversation.start_turn(run),
            Event::TurnEnd(end) => conversation.end_turn(end.message.as_ref(), run),
            Event::MessageStart(start) => conversation.start_message(&start.message, run),
            Event::MessageUpdate(update) => {
                self.after_text_delta = matches!(update.delta, Delta::TextDelta(_));
                conversation.update_message(&update.delta, run);
            }
            Event::MessageEnd(end) => conversation.end_message(&end.message, run),
            Event::Text(_) if is_repeat => {}
            Event::Text(it) => conversation.speech.piece(Voice::Text, &it.text, run),
            Event::ToolStart(it) => {
                run.start_tool(&it.tool_call_id, it.tool_name.as_deref(), it.args.clone(), None)
            }
            Event::ToolUpdate(it) => run.tool_progress(
                &it.tool_call_id,
                tool_text(it.partial_result.as_ref()).unwrap_or_default(),
            ),
            Event::ToolEnd(it) => {
                run.end_tool(
                    &it.tool_call_id,
                    it.tool_name.as_deref(),
                    tool_text(it.result.as_ref()),
                    it.is_error == Some(true),
                    None,
                );
            }
            Event::ExtensionUi(it) => it.params.iter().for_each(|request| {
                conversation::ui_request(request, it.request_id.as_deref(), run)
            }),
            Event::AutoRetryStart(it) => {
                run.begin();
                run.emit(conversation::retry(
                    it.attempt,
                    it.max_attempts,
                    it.delay_ms,
                    it.error_message.as_ref(),
                ));
            }
            Event::CompactionStart(_) => conversation::start_compaction(run),
            Event::CompactionEnd(end) => {
                conversation::end_compaction(end.result.iter().flatten().next(), None, run)
            }
            Event::ExtensionError(it) => {
                conversation::extension_error(it.extension_path.as_ref(), it.error.as_ref(), run)
            }
            Event::Error(frame) => {
                let message = words(frame.error.as_ref(), "the bridge reported an error");
                run.error(message);
                self.closed = Some(run.verdict(Status::Failed, message));
            }
            other => self.lose(other.tag(), run),
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        self.after_text_delta = false;
        run.begin();
        match fault.tag() {
            Some(tag) => self.lose(tag, run),
            // The error frame is the one without a tag.
            None if self.agent != Agent::Running => {
                self.lost_ending = Some(run.unreadable("a frame that may be the ending"))
            }
            None => {}
        }
    }

    fn read_control(&mut self, control: Control, run: &mut Run) {
        if control != Control::Done {
            return;
        }
        let verdict = match (self.agent, self.conversation.verdict()) {
            (Agent::Running, _) => run
                .verdict(Status::Cancelled, "the stream was closed in mid-run, as after an abort"),
            (_, Some(verdict)) => verdict,
            (_, None) => {
                run.verdict(Status::Succeeded, "the stream was closed without a model call")
            }
        };
        self.closed = Some(self.lost_ending.take().unwrap_or(verdict));
    }

    fn progress(&self) -> Progress {
        if self.closed.is_some() { Progress::Closed } else { Progress::Open }
    }

    fn conclude(&mut self, _: &Circumstances, run: &mut Run) -> Verdict {
        let Self { mut conversation, closed, lost_ending, .. } = std::mem::take(self);
        conversation.speech.end(None, run);
        run.tools();
        closed.or(lost_ending).unwrap_or_else(|| Verdict::no_ending("`[DONE]` or an error frame"))
    }
}
