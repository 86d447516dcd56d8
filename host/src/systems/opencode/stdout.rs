//! The steps of a run, and its verdict so far. No record is a final ending.

use std::time::SystemTime;

use guestwire_codecs::FaultKind;
use guestwire_protocol::opencode::{Event, Retry, StepFinish, StepStart, TextPart};
use guestwire_protocol::{Text, UnixMillis, WireForm};

use super::{calls, tokens, verdicts};
use crate::model::{ActivityKind, Cause, Measure, Status, StepKind, StepStatus, WarningCode};
use crate::recent::Key;
use crate::runs::{Dialect, ExitContext, Identity, Input, Opening, Recurrence, Run, Verdict};

#[derive(Debug, Clone, Default)]
pub struct Stdout {
    /// The verdict, if nothing follows.
    verdict: Option<Verdict>,
    step: Option<OpenStep>,
    steps: u64,
    /// How many of the latest steps ended as if the run were done.
    answers_in_a_row: u64,
}

#[derive(Debug, Clone, Default)]
struct OpenStep {
    message: Option<Key>,
    retries: u64,
    /// When the model last asked for a tool, or wrote after that. The step goes on while tools run.
    last_output: Option<SystemTime>,
    /// A refused permission, which ends the run when the step finishes.
    refusal: Option<Verdict>,
}

impl Stdout {
    fn read_event(&mut self, event: &Event, run: &mut Run) {
        run.set_time(event.timestamp().and_then(UnixMillis::instant));
        if !run.has_begun() && is_work(event.tag()) {
            run.begin_as(&Identity::of(event.session_id().as_deref()));
        }
        self.note_output(event, run);
        match event {
            Event::StepStart(start) => self.start_step(&start.part, run),
            Event::Text(text) => self.read_text(&text.part, run),
            Event::Reasoning(thought) if !thought.part.text.is_empty() => {
                run.enter_step(StepKind::ModelCall, ());
                let message = run.next_message();
                run.emit(ActivityKind::reasoning(message, thought.part.text.as_str()));
            }
            Event::Reasoning(_) => {}
            Event::ToolUse(call) => {
                calls::report(&call.part, run);
                if let Some(error) = calls::refusal(&call.part) {
                    let refusal = run.verdict(Status::Failed, error).with_cause(Cause::Refused);
                    self.step.get_or_insert_default().refusal = Some(refusal);
                }
            }
            Event::StepFinish(finish) => self.finish_step(&finish.part, run),
            Event::Error(error) => self.fail(verdicts::of_error(&error.error, run), run),
            Event::Retry(retry) => self.read_retry(retry, run),
            // A request that OpenCode's own server rejects is printed as it came.
            other if other.tag() == "error" => {
                let words = other.get("error").unwrap_or_else(|| other.to_json());
                let words = words.to_text().map_or_else(|| words.to_string(), String::from);
                self.fail(run.verdict(Status::Failed, &words), run);
            }
            other => self.on_unreadable(other.tag(), run),
        }
    }

    fn note_output(&mut self, event: &Event, run: &Run) {
        let Some(OpenStep { last_output, .. }) = &mut self.step else { return };
        *last_output = match event {
            Event::StepStart(_) => None,
            Event::ToolUse(call) => calls::started(&call.part).max(*last_output),
            Event::Text(_) | Event::Reasoning(_) => {
                last_output.map(|last| run.time().unwrap_or(last))
            }
            _ => *last_output,
        };
    }

    fn start_step(&mut self, start: &StepStart, run: &mut Run) {
        self.go_on(run);
        let message = start.message_id.as_deref().map(Key::of);
        if let Some(step) = self.step.as_mut().filter(|step| step.message == message) {
            step.retries += 1;
            let attempt = Some(step.retries);
            run.end_step(StepKind::ModelCall, (), StepStatus::Unfinished);
            run.emit(ActivityKind::Retry { attempt, max_attempts: None, delay: None, error: None });
            run.warn(
                WarningCode::TokensMissing,
                "a model call broke off and was retried, and the totals leave out its tokens",
            );
        } else {
            self.abandon_step(StepStatus::Unfinished, run);
            self.steps += 1;
            self.step = Some(OpenStep { message, ..OpenStep::default() });
            run.start_step(StepKind::Turn, (), &format!("turn {}", self.steps));
        }
        run.set_answer(None);
        // Tools run while the model still writes.
        run.start_parallel_step(StepKind::ModelCall, (), "model");
    }

    fn read_text(&mut self, part: &TextPart, run: &mut Run) {
        if part.synthetic != Some(true) {
            run.enter_step(StepKind::ModelCall, ());
            return run.emit_text(&part.text);
        }
        self.go_on(run);
        // The step just ahead wrote the summary of a compaction.
        run.set_answer(None);
        if std::mem::take(&mut self.answers_in_a_row) > 1 {
            run.warn(
                WarningCode::AnswerInDoubt,
                "a compaction followed the answer, so the last text can be an afterthought",
            );
        }
        run.prompt(&part.text);
    }

    fn finish_step(&mut self, finish: &StepFinish, run: &mut Run) {
        run.enter_step(StepKind::ModelCall, ());
        tokens::report(finish, run);
        let by_reason = verdicts::of_step(finish.reason.as_ref(), run);
        let status =
            |verdict: Option<&Verdict>| verdict.map_or(StepStatus::Succeeded, Verdict::step_status);
        let ended = self.step.as_ref().and_then(|step| step.last_output).or(run.time());
        let reason = finish.reason.as_ref().map(|reason| reason.as_str());
        run.at(ended, |run| run.end_model_call((), status(by_reason.as_ref()), reason));
        self.verdict = self.step.take().and_then(|step| step.refusal).or(by_reason);
        run.end_step(StepKind::Turn, (), status(self.verdict.as_ref()));
        self.answers_in_a_row = if self.has_succeeded() { self.answers_in_a_row + 1 } else { 0 };
    }

    fn fail(&mut self, verdict: Verdict, run: &mut Run) {
        if verdict.status == Status::Failed {
            run.error(&verdict.reason);
        }
        self.abandon_step(verdict.step_status(), run);
        self.verdict = Some(verdict);
    }

    fn read_retry(&mut self, retry: &Retry, run: &mut Run) {
        self.go_on(run);
        let next = retry.next.and_then(UnixMillis::instant);
        run.emit(ActivityKind::Retry {
            attempt: Some(retry.attempt),
            max_attempts: None,
            delay: next.zip(run.time()).and_then(|(next, now)| next.duration_since(now).ok()),
            error: retry.error.as_ref().map(|error| verdicts::words(error).into()),
        });
    }

    /// More work has come, so the verdict so far no longer holds.
    fn go_on(&mut self, run: &mut Run) {
        let is_failure =
            |earlier: &Verdict| matches!(earlier.status, Status::Failed | Status::Cancelled);
        if let Some(earlier) = self.verdict.take().filter(is_failure) {
            run.warn(
                WarningCode::EndingInDoubt,
                &format!("the run went on after this: {}", earlier.reason),
            );
        }
    }

    fn abandon_step(&mut self, status: StepStatus, run: &mut Run) {
        if self.step.take().is_some() {
            run.warn(
                WarningCode::TokensMissing,
                "a step did not finish, so the totals leave out its tokens and running calls",
            );
            run.end_step(StepKind::ModelCall, (), status.clone());
            run.end_step(StepKind::Turn, (), status);
        }
    }

    /// Takes a record that could not be read. It shows that the run went on past its verdict so
    /// far.
    fn on_unreadable(&mut self, tag: &str, run: &mut Run) {
        let decides = matches!(tag, "step_start" | "step_finish");
        if decides || (is_work(tag) && self.verdict.as_ref().is_none_or(Verdict::is_success)) {
            self.verdict = Some(run.unreadable(&format!("a `{tag}` record")));
        }
    }

    fn has_succeeded(&self) -> bool {
        self.verdict.as_ref().is_some_and(Verdict::is_success)
    }
}

/// Whether a record of this type shows that there is a run.
fn is_work(tag: &str) -> bool {
    matches!(
        tag,
        "step_start" | "text" | "reasoning" | "tool_use" | "step_finish" | "error" | "retry"
    )
}

impl Dialect for Stdout {
    type Record = Event;
    type Stream = ();

    const MEASURES: &'static [Measure] = &[Measure::Cost, Measure::Tokens, Measure::ToolCalls];
    const FAILURES: &'static [&'static str] = &["error"];
    const DROPS_UNREAD_OUTPUT: bool = true;

    fn key(input: Input<'_, Event>) -> Option<Text> {
        input.member("sessionID", Event::session_id).filter(|id| !id.is_empty())
    }

    fn opening(input: Input<'_, Event>) -> Opening {
        match input.tag(Event::tag) {
            "step_start" | "retry" => Opening::PossibleStart,
            // A run whose first request is refused writes nothing else.
            "error" => Opening::WholeRun,
            tag if is_work(tag) => Opening::AfterStart,
            _ => Opening::Undecided,
        }
    }

    fn ends_at_next_run(&self) -> bool {
        self.verdict.is_some()
    }

    #[inline]
    fn recurrence(record: &Event) -> Recurrence {
        Recurrence::never_if(record.timestamp().is_some())
    }

    fn read(&mut self, input: Input<'_, Event>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(event) => self.read_event(event, run),
            Input::Lost(lost) if is_work(lost.tag) => {
                run.begin_as(&Identity::of(Self::key(input).as_deref()));
                self.on_unreadable(lost.tag, run);
            }
            // A record that was cut before its type could be any record. Other broken JSON is
            // ignored.
            Input::Lost(lost) if lost.tag.is_empty() && self.has_succeeded() => {
                if lost.fault.is_some_and(|fault| fault.kind() != FaultKind::Malformed) {
                    self.verdict = Some(run.unreadable("the last record"));
                }
            }
            Input::Lost(_) | Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn judge(mut self, (): &(), _: &ExitContext, run: &mut Run) -> Verdict {
        run.count_tools();
        self.abandon_step(StepStatus::Unfinished, run);
        if self.has_succeeded() && !run.has_answer() {
            run.warn_of_ending(WarningCode::AnswerInDoubt, "the model's last reply has no text");
        }
        self.verdict.unwrap_or_else(|| Verdict::no_ending("a step that ends the run"))
    }
}
