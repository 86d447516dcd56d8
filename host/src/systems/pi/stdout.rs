//! Pi's stdout: the last assistant message of a run decides.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::pi::{Event, Response, StopReason, ui};

use super::exchange;
use super::life_cycle::{self, PiRunStage, Process, PromptAnswer};
use super::session::add_entry_usage;
use crate::model::{Cause, Measure, Pipe, Status, WarningCode, clip};
use crate::runs::{
    AskedCall, BetweenRuns, Dialect, ExitContext, Identity, Input, Opening, Phase, Recurrence, Run,
    ToolEnd, Verdict,
};
use crate::systems::shared::conversation::{Call, Conversation};
use crate::systems::shared::fields::{is_ill_typed, text_or};
use crate::systems::shared::pi_reports::{
    end_compaction, extension_error, retry, start_compaction, ui_request,
};

#[derive(Debug, Clone, Default)]
pub struct Stdout {
    stage: PiRunStage,
    conversation: Conversation,
    /// A failed `auto_retry_end`, until a hook begins another attempt.
    gave_up: Option<Verdict>,
    lost_ending: Option<Verdict>,
    aborted: Option<Verdict>,
    /// Why Pi refused its last prompt. It decides only if there is no run.
    refusal: Option<Verdict>,
    has_had_agent_end: bool,
    /// The call that began last, until it ends. A tool hook runs just after its call's start.
    last_call: Option<AskedCall>,
}

#[derive(Debug, Clone, Default)]
pub struct Stream {
    process: Process,
    session_id: Option<String>,
    project: Option<String>,
}

impl Stdout {
    fn advance(&mut self, input: Input<'_, Event>, stream: &mut Stream, run: &mut Run) {
        match input {
            Input::Record(Event::Session(header)) => {
                stream.session_id = header.id.as_deref().map(clip);
                stream.project = header.cwd.as_deref().map(clip);
                run.prompts().clear();
            }
            // RPC mode has no header, so only a host that asks learns the id.
            Input::Record(Event::Response(Response::GetState(reply))) if run.has_host_input() => {
                let id = reply.data.as_ref().and_then(|state| state.session_id.as_deref());
                stream.session_id = id.map(clip).or(stream.session_id.take());
            }
            _ => {}
        }
        run.set_project(stream.project.as_deref());
        run.identify(&Identity::of(stream.session_id.as_deref()));
        stream.process.read(input, self.stage);
        self.stage = self.stage.after(input, &stream.process);
        if self.stage != PiRunStage::Unseen {
            run.expect();
        }
        match (input, input.tag(Event::tag)) {
            _ if run.prompts().is_empty() => {}
            (Input::Record(Event::Response(response)), _) => {
                exchange::read_response(response, self.stage.is_working(), run);
            }
            (Input::Lost(lost), "response") => exchange::lose_response(lost.member("id"), run),
            (_, "agent_start") => exchange::start_run(run),
            _ => {}
        }
    }

    fn read_event(&mut self, event: &Event, run: &mut Run) {
        let conversation = &mut self.conversation;
        match event {
            Event::AgentStart(_) => {
                self.gave_up = None;
                self.lost_ending = None;
                run.begin();
            }
            Event::AgentEnd(end) => {
                conversation.end_run(end, end.messages.as_deref(), run);
                self.has_had_agent_end = true;
                if is_ill_typed(end.will_retry, end, "willRetry") {
                    self.on_unreadable(event.tag(), run);
                }
            }
            Event::AgentSettled(settled) if settled.aborted == Some(true) => {
                self.aborted = Some(run.verdict(Status::Cancelled, "the prompt was aborted"));
            }
            Event::AgentSettled(_) => {}
            Event::TurnStart(_) => conversation.start_turn(run),
            Event::TurnEnd(end) => conversation.end_turn(end.message.as_ref(), run),
            Event::MessageStart(start) => conversation.start_message(&start.message, run),
            Event::MessageEnd(end) => conversation.end_message(&end.message, run),
            Event::ToolExecutionStart(start) => {
                let call = Call { id: &start.tool_call_id, name: start.tool_name.as_deref() };
                let parent = start.parent_tool_call_id.as_deref();
                let tool = clip(call.name.unwrap_or("tool"));
                let id = conversation.start_tool(call, start.args.as_ref(), parent, run);
                let args = start.args.as_ref().filter(|_| run.has_host_input()).cloned();
                self.last_call = Some(AskedCall { id: Some(id), tool, args });
            }
            Event::ToolExecutionUpdate(update) => {
                let call = Call { id: &update.tool_call_id, name: update.tool_name.as_deref() };
                conversation.update_tool(call, update.partial_result.as_ref(), run);
            }
            Event::ExtensionUiRequest(request) => {
                // Pi has no approvals of its own. An extension asks for one with `confirm`.
                let is_approval = matches!(**request, ui::Request::Confirm(_));
                let call = self.last_call.clone().filter(|_| is_approval);
                ui_request(request, request.id().as_deref(), call, run);
            }
            Event::ToolExecutionEnd(end) => {
                let is_own = |id: &String| id.starts_with(end.tool_call_id.as_str());
                self.last_call.take_if(|call| call.id.as_ref().is_some_and(is_own));
                let details = ToolEnd {
                    name: end.tool_name.as_deref(),
                    output: run.content(|| Some(end.result.as_ref()?.text().into())),
                    is_error: end.is_error == Some(true),
                    millis: end.duration_ms,
                };
                conversation.end_tool(&end.tool_call_id, details, run);
                conversation.add_tool_usage(end.result.as_ref(), run);
            }
            Event::AutoRetryEnd(end) if end.success == Some(false) => {
                let error = text_or(end.final_error.as_ref(), "every retry failed");
                run.begin();
                self.gave_up = Some(run.verdict(Status::Failed, error).or_cause(Cause::Provider));
            }
            Event::Response(response) if response.success() == Some(false) => {
                let error = response.error();
                let error = text_or(error.as_ref(), "no reason given");
                run.warn(WarningCode::Guest, &format!("Pi refused a command: {error}"));
                if response.tag() == "prompt" {
                    let reason = format!("Pi refused the prompt: {error}");
                    self.refusal = Some(run.verdict(Status::Failed, &reason));
                }
            }
            other => {
                report(other, run);
                self.on_unreadable(other.tag(), run);
            }
        }
    }

    /// Takes a record of which only the tag could be read.
    fn on_unreadable(&mut self, tag: &str, run: &mut Run) {
        match tag {
            "message_end" => self.conversation.lose_message(run),
            "agent_end" | "agent_settled" => {
                self.lost_ending = Some(run.unreadable(&format!("`{tag}`")));
            }
            "agent_start" | "turn_start" => {}
            _ => return,
        }
        run.begin();
    }

    fn judge_finished(self, run: &mut Run) -> Verdict {
        // Pi 1.10.0 ends a run that is aborted during a tool call without a further message.
        let has_last_word = matches!(
            self.conversation.stop_reason(),
            Some(StopReason::Stop | StopReason::Length | StopReason::Error)
        );
        if let Some(aborted) = self.aborted.filter(|_| !has_last_word) {
            return aborted;
        }
        self.conversation.verdict(run).unwrap_or_else(|| match self.has_had_agent_end {
            true => Verdict::new(Status::Succeeded, "the run ended without a model call"),
            false => Verdict::new(Status::Incomplete, "the stream does not show how the run went"),
        })
    }
}

/// Reports the events that leave a run's state as it is.
fn report(event: &Event, run: &mut Run) {
    match event {
        Event::CompactionStart(_) | Event::AutoCompactionStart(_) => start_compaction(run),
        Event::CompactionEnd(end) => {
            end_compaction(end.result.as_ref(), end.error_message.as_ref(), run)
        }
        Event::AutoCompactionEnd(end) => {
            end_compaction(end.result.as_ref(), end.error_message.as_ref(), run)
        }
        Event::AutoRetryStart(next) => {
            let error = next.error_message.as_ref();
            run.begin();
            run.emit(retry(next.attempt, next.max_attempts, next.delay_ms, error));
        }
        Event::SummarizationRetryScheduled(next) => {
            let error = next.error_message.as_ref();
            run.emit(retry(next.attempt, next.max_attempts, next.delay_ms, error));
        }
        Event::EntryAppended(appended) => add_entry_usage(&appended.entry, run),
        Event::BashExecutionUpdate(update) => run.output(Pipe::Stdout, update.delta.to_string()),
        Event::ExtensionError(failure) => {
            extension_error(failure.extension_path.as_ref(), failure.error.as_ref(), run);
        }
        _ => {}
    }
}

impl Dialect for Stdout {
    type Record = Event;
    type Stream = Stream;

    const MEASURES: &'static [Measure] = &[Measure::Cost, Measure::Tokens, Measure::ToolCalls];
    const FAILURES: &'static [&'static str] = &["message_end"];

    fn opening(input: Input<'_, Event>) -> Opening {
        life_cycle::opening(input)
    }

    #[inline]
    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        self.stage.begins_another(input)
    }

    #[inline]
    fn phase(&self) -> Phase {
        self.stage.phase()
    }

    fn between_runs(stream: &Stream) -> BetweenRuns {
        stream.process.between_runs()
    }

    #[inline]
    fn recurrence(record: &Event) -> Recurrence {
        match record {
            Event::MessageEnd(end) => Recurrence::never_if(end.message.timestamp().is_some()),
            Event::MessageStart(start) => Recurrence::never_if(start.message.timestamp().is_some()),
            Event::CompactionEnd(end) => Recurrence::never_if(end.result.is_some()),
            Event::Response(response) if response.id().is_some() => Recurrence::NotInARow,
            Event::Session(_) | Event::ToolExecutionStart(_) | Event::ToolExecutionEnd(_) => {
                Recurrence::NotInARow
            }
            _ => Recurrence::Possible,
        }
    }

    #[inline]
    fn read(&mut self, input: Input<'_, Event>, stream: &mut Stream, run: &mut Run) {
        match input {
            // Nearly every record is a `message_update`, which never changes the life cycle.
            Input::Record(Event::MessageUpdate(update)) => {
                self.conversation.update_message(&update.delta, update.usage.as_ref(), run);
            }
            // A repeated `agent_settled` must not become a run of its own.
            Input::Record(Event::AgentSettled(_))
                if stream.process.has_settled
                    && self.stage == PiRunStage::Unseen
                    && !run.has_begun() => {}
            Input::Record(event) => {
                self.advance(input, stream, run);
                self.read_event(event, run);
            }
            Input::Lost(lost) => {
                self.advance(input, stream, run);
                self.on_unreadable(lost.tag, run);
            }
            Input::Sent(AnyRecord::PiCommands(command)) if stream.process.takes_command() => {
                exchange::read_command(command, run);
            }
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn judge(mut self, stream: &Stream, _: &ExitContext, run: &mut Run) -> Verdict {
        self.conversation.abandon_reply(run);
        run.count_tools();
        if let Some(gave_up) = self.gave_up {
            // The message has the provider's error, whereas an aborted retry has only Pi's own
            // text.
            let has_failed = self.conversation.stop_reason() == Some(&StopReason::Error);
            let by_message = has_failed.then(|| self.conversation.verdict(run)).flatten();
            return by_message
                .filter(|verdict| verdict.status == Status::Failed)
                .unwrap_or(gave_up);
        }
        if let Some(lost) = self.lost_ending {
            return lost;
        }
        let cut_off = |reason| Verdict::new(Status::Incomplete, reason);
        match (self.stage, stream.process.prompt.filter(|_| !run.has_begun())) {
            (PiRunStage::Ended | PiRunStage::Settled, _) => self.judge_finished(run),
            (PiRunStage::Unseen | PiRunStage::Opened, Some(PromptAnswer::Handled)) => {
                Verdict::new(Status::Succeeded, "an extension handled the prompt")
            }
            (PiRunStage::Unseen | PiRunStage::Opened, Some(PromptAnswer::Refused)) => self
                .refusal
                .unwrap_or_else(|| Verdict::new(Status::Failed, "Pi refused the prompt")),
            (PiRunStage::Accepted, _) => cut_off("Pi accepted a prompt, and never began its run"),
            (PiRunStage::RetryDue, _) => cut_off("the stream stops while a retry is pending"),
            (PiRunStage::Compacting, _) => cut_off("the stream stops during a compaction"),
            (PiRunStage::Unsettled, _) => {
                Verdict::no_ending("`agent_settled`, and Pi could still go on")
            }
            (PiRunStage::Unseen | PiRunStage::Opened | PiRunStage::Working, _) => {
                Verdict::no_ending("an `agent_end`")
            }
        }
    }
}
