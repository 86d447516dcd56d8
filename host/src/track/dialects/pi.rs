//! Pi: a run is one prompt with its retries and compaction, and the last assistant message decides.

use guestwire_codecs::Fault;
use guestwire_protocol::pi::{Block, Entry, Event, Message, ToolResult};
use guestwire_protocol::{AnyRecord, Timestamp};

use super::conversation::{self, Conversation};
use super::{Circumstances, Dialect, Progress, Verdict, is_ill_typed};
use crate::outcome::clip;
use crate::track::run::{Identity, Run, words};
use crate::{Pipe, Status};

#[derive(Debug, Default)]
pub(super) struct Pi {
    state: RunState,
    session: Option<String>,
    has_had_run: bool,
}

#[derive(Debug, Default)]
struct RunState {
    conversation: Conversation,
    /// Whether an `agent_end` has come since the last `agent_start`.
    ended: bool,
    retry_pending: bool,
    compacting: bool,
    settled: bool,
    aborted: Option<Verdict>,
    lost_ending: Option<Verdict>,
}

impl Pi {
    fn begin(&self, run: &mut Run) {
        run.begin_as(&Identity { id: self.session.as_deref(), ..Identity::default() });
    }

    /// Takes a record of which only the tag could be read.
    fn lose(&mut self, tag: &str, run: &mut Run) {
        match tag {
            "message_end" => self.state.conversation.lose_message(run),
            "agent_end" | "agent_settled" => {
                self.state.lost_ending = Some(run.unreadable(&format!("`{tag}`")));
                self.state.settled = tag == "agent_settled";
            }
            "agent_start" | "turn_start" => self.state.ended = false,
            _ => return,
        }
        self.begin(run);
    }
}

impl Dialect for Pi {
    fn begins_run(&self, record: &AnyRecord) -> bool {
        match record {
            AnyRecord::Pi(Event::AgentStart(_)) => !self.state.retry_pending,
            AnyRecord::Pi(Event::Session(_)) => true,
            _ => false,
        }
    }

    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::Pi(event) = record else { return };
        let RunState { conversation, .. } = &mut self.state;
        match event {
            Event::Session(header) => self.session = header.id.as_deref().map(clip),
            Event::AgentStart(_) => {
                (self.state.ended, self.state.retry_pending, self.state.lost_ending) =
                    (false, false, None);
                self.begin(run);
            }
            Event::AgentEnd(end) => {
                conversation.end_run(end, end.messages.as_deref(), run);
                (self.state.ended, self.state.retry_pending) = (true, end.will_retry == Some(true));
                if is_ill_typed(end.will_retry, end, "willRetry") {
                    self.lose(event.tag(), run);
                }
            }
            // A repeated `agent_settled` is no run of its own.
            Event::AgentSettled(_) if self.has_had_run && !run.has_begun() => {}
            Event::AgentSettled(settled) => {
                self.state.settled = true;
                self.state.aborted = (settled.aborted == Some(true))
                    .then(|| run.verdict(Status::Cancelled, "the prompt was aborted"));
            }
            Event::TurnStart(_) => {
                conversation.start_turn(run);
                self.state.ended = false;
            }
            Event::TurnEnd(end) => conversation.end_turn(end.message.as_ref(), run),
            Event::MessageStart(start) => conversation.start_message(&start.message, run),
            Event::MessageUpdate(update) => conversation.update_message(&update.delta, run),
            Event::MessageEnd(end) => conversation.end_message(&end.message, run),
            Event::ToolExecutionStart(it) => {
                run.start_tool(
                    &it.tool_call_id,
                    it.tool_name.as_deref(),
                    it.args.clone(),
                    it.parent_tool_call_id.as_deref(),
                );
            }
            Event::ToolExecutionUpdate(it) => run.tool_progress(
                &it.tool_call_id,
                tool_text(it.partial_result.as_ref()).unwrap_or_default(),
            ),
            Event::ToolExecutionEnd(it) => {
                let output = tool_text(it.result.as_ref());
                run.end_tool(
                    &it.tool_call_id,
                    it.tool_name.as_deref(),
                    output,
                    it.is_error == Some(true),
                    it.duration_ms,
                );
            }
            Event::CompactionStart(_) => {
                self.state.compacting = run.has_begun();
                conversation::start_compaction(run);
            }
            Event::CompactionEnd(end) => {
                self.state.compacting = false;
                self.state.retry_pending |= end.will_retry == Some(true);
                conversation::end_compaction(end.result.as_ref(), end.error_message.as_ref(), run);
            }
            Event::AutoRetryStart(it) => {
                self.state.retry_pending = true;
                self.begin(run);
                run.emit(conversation::retry(
                    it.attempt,
                    it.max_attempts,
                    it.delay_ms,
                    it.error_message.as_ref(),
                ));
            }
            Event::AutoRetryEnd(end) => self.state.retry_pending &= end.success != Some(false),
            Event::SummarizationRetryScheduled(it) => {
                run.emit(conversation::retry(
                    it.attempt,
                    it.max_attempts,
                    it.delay_ms,
                    it.error_message.as_ref(),
                ));
            }
            Event::BashExecutionUpdate(update) => {
                run.output(Pipe::Stdout, update.delta.to_string())
            }
            Event::ExtensionError(it) => {
                conversation::extension_error(it.extension_path.as_ref(), it.error.as_ref(), run)
            }
            Event::ExtensionUiRequest(request) => {
                conversation::ui_request(request, request.id().as_deref(), run)
            }
            Event::Response(response) if response.success() == Some(false) => {
                run.warn(&format!(
                    "Pi refused a command: {}",
                    words(response.error().as_ref(), "no reason given")
                ));
            }
            other => self.lose(other.tag(), run),
        }
    }

    fn read_fault(&mut self, fault: &Fault, run: &mut Run) {
        self.lose(fault.tag().unwrap_or_default(), run);
    }

    fn progress(&self) -> Progress {
        let RunState { ended, retry_pending, compacting, settled, .. } = self.state;
        if settled {
            Progress::Closed
        } else {
            Progress::ended_if(ended && !retry_pending && !compacting)
        }
    }

    fn conclude(&mut self, _: &Circumstances, run: &mut Run) -> Verdict {
        let mut state = std::mem::take(&mut self.state);
        self.has_had_run = true;
        state.conversation.speech.end(None, run);
        run.tools();
        if let Some(lost) = state.lost_ending {
            return lost;
        }
        if !state.settled && !state.ended {
            return Verdict::no_ending("an `agent_end`");
        }
        if !state.settled && state.retry_pending {
            return Verdict::new(Status::Incomplete, "the stream stops while a retry is pending");
        }
        // New Pi ends a run that is aborted during a tool call without a further message.
        let aborted = state.aborted.filter(|_| !state.conversation.was_final());
        aborted.or(state.conversation.verdict()).unwrap_or_else(|| match state.ended {
            true => Verdict::new(Status::Succeeded, "the run ended without a model call"),
            false => Verdict::new(Status::Incomplete, "the stream does not show how the run went"),
        })
    }
}

pub(super) fn tool_text(result: Option<&ToolResult>) -> Option<String> {
    result.map(|result| result.text().into())
}

/// A session file has messages, but no runs and no ending.
#[derive(Debug, Default)]
pub(super) struct SessionFile {
    conversation: Conversation,
}

impl SessionFile {
    fn read_message(&mut self, message: &Message, run: &mut Run) {
        self.conversation.end_message(message, run);
        match message {
            Message::Assistant(assistant) => {
                for block in assistant.content.iter().flatten() {
                    if let Block::ToolCall(call) = block {
                        run.start_tool(
                            &call.id,
                            call.name.as_deref(),
                            call.arguments.clone(),
                            None,
                        );
                    }
                }
            }
            Message::ToolResult(it) => {
                let output = it.content.as_deref().map(|blocks| Block::join_text(blocks).into());
                run.end_tool(
                    &it.tool_call_id,
                    it.tool_name.as_deref(),
                    output,
                    it.is_error == Some(true),
                    it.duration_ms,
                );
            }
            _ => {}
        }
    }
}

impl Dialect for SessionFile {
    fn read(&mut self, record: &AnyRecord, run: &mut Run) {
        let AnyRecord::PiSession(entry) = record else { return };
        run.set_time(entry.timestamp().as_ref().and_then(Timestamp::instant));
        match entry {
            Entry::Header(header) => {
                run.begin_as(&Identity { id: header.id.as_deref(), ..Identity::default() })
            }
            Entry::Message(it) => self.read_message(&it.message, run),
            Entry::Compaction(it) => it
                .usage
                .iter()
                .for_each(|tokens| run.spend(conversation::usage(tokens), None, None)),
            _ => {}
        }
    }

    fn conclude(&mut self, _: &Circumstances, run: &mut Run) -> Verdict {
        run.tools();
        Verdict::new(Status::Incomplete, "a session file does not record how a run ended")
    }
}
