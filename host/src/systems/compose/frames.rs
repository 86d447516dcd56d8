//! agent-compose's stream frames: the last `result` or `error` decides, but a session whose last
//! turn failed does not succeed.

use guestwire_protocol::compose::{
    CommandResult, ErrorCode, ErrorFrame, OutputFrame, OutputSource, Provider, ProviderEvent,
    ResultFrame, StartedFrame, StopReason, TurnCompletedFrame,
};
use guestwire_protocol::{Json, WireForm, codex};

use super::neutral::Turn;
use super::results::{agent_verdict, command_verdict, overrule};
use crate::model::{Cause, Measure, Pipe, Status, StepKind, StepStatus, WarningCode, clip};
use crate::recent::Key;
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, Opening, Phase, Run, Verdict,
};
use crate::systems::shared::codex::{ItemState, Items, ThreadTotals};
use crate::systems::shared::fields::{checked_usage, is_untyped, text_or};
use crate::systems::shared::message::{Channel, StreamedMessage};

#[derive(Debug, Clone, Default)]
pub struct Frames {
    provider: Option<Provider>,
    /// The current turn, in the frames that have neutral events.
    turn: Turn,
    /// The transcript that providers other than Codex stream in earlier frames.
    message: StreamedMessage,
    codex_items: Items,
    codex_thread: Option<Key>,
    /// Whether the session went on from a thread that the stream does not show.
    lacks_history: bool,
    turns: u64,
    /// Whether the last frame was `stdout` or `stderr`, which the next `output` frame repeats.
    after_chunk: bool,
    /// Whether a frame other than an error has come. Bad input can cause errors before a start.
    has_started: bool,
    /// An `error` frame, unless a result follows it. The session goes on after one.
    error: Option<Verdict>,
    /// Why the latest turn failed or the session could not start, unless a turn has completed since.
    failed_turn: Option<Verdict>,
    result: Option<Verdict>,
}

impl Frames {
    fn read_frame(&mut self, frame: &OutputFrame, totals: &mut ThreadTotals, run: &mut Run) {
        let is_repeat = self.after_chunk;
        self.after_chunk = matches!(frame, OutputFrame::Stdout(_) | OutputFrame::Stderr(_));
        match frame {
            OutputFrame::Started(start) => self.start(start, totals, run),
            OutputFrame::AgentEvent(frame) => self.read_event(&frame.event, totals, run),
            OutputFrame::AgentTurnCompleted(turn) => self.complete_turn(turn, totals, run),
            OutputFrame::Stdout(chunk) => run.output(Pipe::Stdout, chunk.text.to_string()),
            OutputFrame::Stderr(chunk) => run.output(Pipe::Stderr, chunk.text.to_string()),
            OutputFrame::Output(chunk) if !is_repeat => {
                let is_stderr = chunk.source == Some(OutputSource::Stderr);
                let pipe = if is_stderr { Pipe::Stderr } else { Pipe::Stdout };
                run.output(pipe, chunk.text.to_string());
            }
            OutputFrame::Result(result) => {
                run.begin();
                self.end_neutral_turn(totals, run);
                let verdict = self.read_result(result, run);
                // The result's text is an earlier turn's, so it is no answer to the one that failed.
                if let Some(failure) = self.failed_turn.take() {
                    run.obstruct(failure);
                }
                self.error = None;
                overrule(self.result.replace(verdict), run);
            }
            OutputFrame::Error(error) => return self.fail(error, totals, run),
            _ => return,
        }
        self.has_started = true;
    }

    fn start(&mut self, start: &StartedFrame, totals: &ThreadTotals, run: &mut Run) {
        self.failed_turn = None;
        let id = start.thread_id.as_deref().filter(|id| !id.is_empty());
        self.codex_thread = id.map(Key::of);
        self.lacks_history = self.codex_thread.is_some_and(|thread| !totals.has(thread));
        self.provider.clone_from(&start.provider);
        let name = start.provider.as_ref().map(|provider| provider.as_str());
        run.begin_as(&Identity { name, ..Identity::of(id) });
    }

    fn fail(&mut self, error: &ErrorFrame, totals: &mut ThreadTotals, run: &mut Run) {
        let message = text_or(error.message.as_ref(), "the guest reported an error");
        // A failed prompt's message is the whole of a JavaScript error.
        let message = message.split_once("\n    at ").map_or(message, |(message, _stack)| message);
        run.expect();
        if !self.turn.last_error.as_ref().is_some_and(|reported| message.contains(reported)) {
            run.error(message);
        }
        let cause = self.turn.is_at_output_limit.then_some(Cause::Limit);
        self.error = Some(run.verdict(Status::Failed, message).with_cause(cause));
        if run.has_step(StepKind::Turn, ()) || !only_rejects_input(error) {
            self.failed_turn.clone_from(&self.error);
        }
        if error.code == Some(ErrorCode::PromptFailed) {
            self.result.clone_from(&self.error);
        }
        self.end_turn(None, StepStatus::Failed(clip(message)), totals, run);
    }

    fn add_thread_total(&mut self, total: &codex::Usage, totals: &mut ThreadTotals, run: &mut Run) {
        if std::mem::take(&mut self.lacks_history) {
            run.warn(
                WarningCode::IncludesPast,
                "Codex resumed a thread, so its tokens include the earlier turns'",
            );
        }
        // The turns of one session are of one thread, even if its id was lost.
        if self.codex_thread.is_none() {
            self.codex_thread = Some(Key::of(()));
            totals.reset(Key::of(()));
        }
        totals.add_usage(self.codex_thread, total, run);
    }

    fn end_neutral_turn(&mut self, totals: &mut ThreadTotals, run: &mut Run) {
        let mut turn = std::mem::take(&mut self.turn);
        turn.end(run);
        if let Some(total) = &turn.thread_total {
            self.add_thread_total(total, totals, run);
        }
    }

    fn enter_turn(&mut self, run: &mut Run) {
        if !run.has_step(StepKind::Turn, ()) {
            self.turns += 1;
            run.start_step(StepKind::Turn, (), &format!("turn {}", self.turns));
        }
    }

    fn end_turn(
        &mut self,
        answer: Option<&str>,
        status: StepStatus,
        totals: &mut ThreadTotals,
        run: &mut Run,
    ) {
        let has_streamed =
            self.message.has_text() || self.codex_items.has_text() || self.turn.has_text();
        self.end_neutral_turn(totals, run);
        std::mem::take(&mut self.codex_items).end_turn(run);
        self.message.end(answer, run);
        if let Some(answer) = answer.filter(|_| !has_streamed) {
            run.emit_text(answer);
        }
        run.end_step(StepKind::Turn, (), status);
    }

    fn complete_turn(
        &mut self,
        turn: &TurnCompletedFrame,
        totals: &mut ThreadTotals,
        run: &mut Run,
    ) {
        self.enter_turn(run);
        let thread = turn.thread_id.as_deref().filter(|id| !id.is_empty());
        self.codex_thread = self.codex_thread.or(thread.map(Key::of));
        // The runtime would pass an earlier step's words off as the answer.
        self.failed_turn = run.obstacle().filter(|_| self.turn.is_at_output_limit).cloned();
        let status = match turn.stop_reason {
            Some(StopReason::Cancelled) => StepStatus::Unfinished,
            Some(StopReason::Error) => {
                let reason = "the agent stopped with an error";
                run.error(reason);
                self.failed_turn = Some(run.verdict(Status::Failed, reason));
                StepStatus::Failed(reason.into())
            }
            _ => StepStatus::Succeeded,
        };
        self.end_turn(turn.final_text.as_deref(), status, totals, run);
    }

    fn read_event(&mut self, event: &ProviderEvent, totals: &mut ThreadTotals, run: &mut Run) {
        use ItemState::{Completed, Open};
        self.enter_turn(run);
        match event {
            ProviderEvent::Neutral(event) => self.turn.read(event, self.provider.as_ref(), run),
            ProviderEvent::Output(piece) => self.message.piece(Channel::Text, &piece.text, run),
            ProviderEvent::ThreadStarted(_) => {
                let id = event.get("thread_id").and_then(|id| id.to_text());
                self.codex_thread = id.map(|id| Key::of(id.as_str())).or(self.codex_thread);
            }
            ProviderEvent::TurnStarted(_) => run.count_tools(),
            ProviderEvent::TurnCompleted(turn) => {
                if let Some(total) = checked_usage(turn.usage.as_ref(), event, "usage", run) {
                    self.add_thread_total(total, totals, run);
                }
            }
            ProviderEvent::ItemStarted(start) => self.codex_items.read(&start.item, Open, run),
            ProviderEvent::ItemUpdated(update) => self.codex_items.read(&update.item, Open, run),
            ProviderEvent::ItemCompleted(end) => self.codex_items.read(&end.item, Completed, run),
            ProviderEvent::Error(error) => run.warn(
                WarningCode::Guest,
                text_or(error.message.as_ref(), "Codex reported an error"),
            ),
            other if is_untyped(other) => run.unknown_event(other),
            // An `error` frame repeats `turn.failed`.
            _ => {}
        }
    }

    fn read_result(&mut self, result: &ResultFrame, run: &mut Run) -> Verdict {
        match result {
            ResultFrame::Agent(agent) => {
                self.message.end(None, run);
                match agent.final_text.as_deref().filter(|text| !text.is_empty()) {
                    Some(text) if run.has_answer() => run.set_answer(Some(text.into())),
                    text => run.emit_text(text.unwrap_or_default()),
                }
                agent_verdict(&agent.stop_reason, run)
            }
            // A result that lacks `exitCode` is still a command's if it says how that ended.
            other if other.get("success").is_some() => {
                let json = other.to_json();
                let own =
                    json.members().filter(|(key, _)| !["v", "seq", "type"].contains(&key.as_str()));
                match CommandResult::from_json(Json::object(own).as_str()) {
                    Ok(result) => command_verdict(result, run),
                    Err(_) => run.unreadable("the result"),
                }
            }
            ResultFrame::Bare(bare) => agent_verdict(&bare.stop_reason, run),
            _ => run.unreadable("the result"),
        }
    }
}

/// Whether `error` answers an input frame that asked for no work, or that could not be decoded.
fn only_rejects_input(error: &ErrorFrame) -> bool {
    const COMPLAINTS: [&str; 4] = [
        "frame ",
        "command frames are not supported",
        "unsupported input frame type",
        "stream has already been started",
    ];
    let message = error.message.as_deref().unwrap_or_default();
    COMPLAINTS.iter().any(|complaint| message.starts_with(complaint))
}

impl Dialect for Frames {
    type Record = OutputFrame;
    type Stream = ThreadTotals;

    /// Up to 0.9.0, only Codex's events have tokens and calls. A guest can have any version, so a
    /// budget cannot rely on them.
    const MEASURES: &'static [Measure] = &[];
    const ACCOUNTING: Accounting = Accounting::Summed;
    const FAILURES: &'static [&'static str] = &["error", "result"];

    fn opening(input: Input<'_, OutputFrame>) -> Opening {
        match (input.tag(OutputFrame::tag), input) {
            ("started", _) => Opening::Start,
            ("error", Input::Record(frame)) if frame.seq() == Some(0) => Opening::WholeRun,
            (_, Input::Record(frame)) if frame.seq() > Some(0) => Opening::AfterStart,
            _ => Opening::Undecided,
        }
    }

    /// Each process numbers its frames from 0.
    fn begins_another(&self, input: Input<'_, OutputFrame>) -> bool {
        let has_ending = self.error.is_some() || self.result.is_some();
        (has_ending && matches!(input, Input::Record(frame) if frame.seq() == Some(0)))
            || (self.has_started && input.tag(OutputFrame::tag) == "started")
    }

    fn phase(&self) -> Phase {
        Phase::ended_if(self.result.is_some())
    }

    fn read(&mut self, input: Input<'_, OutputFrame>, totals: &mut ThreadTotals, run: &mut Run) {
        match input {
            Input::Record(frame) => self.read_frame(frame, totals, run),
            Input::Lost(lost) if matches!(lost.tag, "result" | "error") => {
                run.expect();
                self.error = Some(run.unreadable(&format!("the last `{}` frame", lost.tag)));
                if lost.tag == "error" {
                    self.failed_turn.clone_from(&self.error);
                }
            }
            Input::Lost(lost) if lost.tag == "started" => run.expect(),
            _ => {}
        }
    }

    fn judge(mut self, totals: &ThreadTotals, _: &ExitContext, run: &mut Run) -> Verdict {
        self.turn.end(run);
        if let Some(total) = self.turn.thread_total.take() {
            self.add_thread_total(&total, &mut totals.clone(), run);
        }
        self.codex_items.end_turn(run);
        self.message.end(None, run);
        let ending = self.error.or(self.result);
        ending.unwrap_or_else(|| Verdict::no_ending("a `result` or `error` frame"))
    }
}
