//! Stdout: a run goes from `init` to `result`, which decides together with the records ahead of it.

use guestwire_protocol::Text;
use guestwire_protocol::gemini::IndentedGemini;
use guestwire_protocol::gemini::{
    self, Event, FailureKind, Problem, Role, RunResult, Severity, ToolResult,
};

use super::{HOOK_BLOCKED, tokens};
use crate::model::{Cause, Exit, Measure, Status, WarningCode};
use crate::runs::{
    Accounting, Dialect, ExitContext, Identity, Input, Opening, Phase, Recurrence, Run, ToolEnd,
    Verdict,
};
use crate::systems::shared::call_ids::CallIds;
use crate::systems::shared::fields::{checked_usage, text_or};
use crate::systems::shared::http_status::cause_of_status;
use crate::systems::shared::message::{Channel, StreamedMessage};

/// The exit code when there are no credentials. Nothing is printed then.
const NO_CREDENTIALS: i32 = 41;

/// The `error.type` of a tool call in which a hook stopped the agent.
const STOP_EXECUTION: &str = "stop_execution";

const NEVER_ASKED: &str =
    "the model was never asked: the prompt did not fit its context, or a hook stopped the agent";

const BROKEN_OFF: &str = "the totals leave out any model call that was broken off";

#[derive(Debug, Clone, Default)]
pub struct Stdout {
    stage: GeminiRunStage,
    message: StreamedMessage,
    calls: CallIds,
    calls_seen: u64,
    /// The failure that the latest `error` record describes, for a `result` that has no message.
    last_problem: Option<Verdict>,
}

#[derive(Debug, Clone, Default)]
enum GeminiRunStage {
    #[default]
    Unstarted,
    /// The output is that of `--output-format json`, which is not a stream.
    NoStream,
    Working,
    /// The latest record shows that the guest gave up, whatever a `result` right after it says.
    GivenUp(Verdict),
    Ended(Verdict),
    /// The run ended with an error of the API, whose HTTP status is only in the exit code.
    ApiFailed(Verdict),
}

impl Stdout {
    fn read_event(&mut self, event: &Event, run: &mut Run) {
        run.set_timestamp(event.timestamp().as_ref());
        match event {
            Event::Init(init) => {
                let (id, model) = (init.session_id.as_deref(), init.model.as_deref());
                run.begin_as(&Identity { model, ..Identity::of(id) });
            }
            Event::Message(said) => match &said.role {
                Role::Assistant => self.message.piece(Channel::Text, &said.content, run),
                Role::User => {
                    self.message.end(None, run);
                    run.prompt(&said.content);
                }
                other => run
                    .warn(WarningCode::Other, &format!("a message has the unknown role `{other}`")),
            },
            Event::ToolUse(call) => {
                self.message.end(None, run);
                self.calls_seen += 1;
                let name = call.tool_name.as_deref();
                let id = self.calls.start(&call.tool_id, name);
                run.start_tool(&id, name, call.parameters.clone(), None);
            }
            Event::ToolResult(result) => self.end_tool(result, run),
            Event::Error(problem) => return self.read_problem(problem, run),
            Event::Result(result) => return self.end(result, run),
            other => return self.on_unreadable(other.tag(), run),
        }
        self.stage = GeminiRunStage::Working;
    }

    fn end_tool(&mut self, result: &ToolResult, run: &mut Run) {
        self.message.end(None, run);
        // The answer is the text since the last result.
        run.set_answer(None);
        let error = result.error.as_ref().and_then(|error| error.message.as_ref());
        let kind = result.error.as_ref().and_then(|error| error.kind.as_ref());
        if kind.is_some_and(|kind| kind.as_str() == STOP_EXECUTION) {
            let words = text_or(result.output.as_ref().or(error), "a hook stopped the agent");
            run.obstruct(run.verdict(Status::Failed, words).with_cause(Cause::Refused));
        }
        let output = error.or(result.output.as_ref()).map(Text::to_string);
        let is_error = result.status == Some(gemini::Status::Error);
        let id = self.calls.end(&result.tool_id, None);
        run.end_tool(&id, ToolEnd { output, is_error, ..ToolEnd::default() });
    }

    fn read_problem(&mut self, problem: &Problem, run: &mut Run) {
        let words = text_or(problem.message.as_ref(), "the guest reported an error");
        run.warn(WarningCode::Guest, words);
        if self.phase() == Phase::Ended {
            return;
        }
        let failure = run.verdict(Status::Failed, words);
        if words.starts_with(HOOK_BLOCKED) {
            // Only text that follows can answer, since the hook refused what came before.
            self.message.end(None, run);
            run.obstruct(failure.clone().with_cause(Cause::Refused));
        }
        self.stage = if words.starts_with("Loop detected") {
            run.warn(WarningCode::AnswerInDoubt, BROKEN_OFF);
            GeminiRunStage::GivenUp(failure.clone())
        } else if problem.severity == Severity::Error {
            // If a `success` follows, this error is the built-in limit on turns.
            GeminiRunStage::GivenUp(failure.clone().or_cause(Cause::Limit))
        } else {
            GeminiRunStage::Working
        };
        self.last_problem = Some(failure);
    }

    fn end(&mut self, result: &RunResult, run: &mut Run) {
        self.message.end(None, run);
        run.begin();
        self.read_stats(result, run);
        let verdict = match (&result.status, &self.stage) {
            (gemini::Status::Error, _) => self.failure(result, run),
            (gemini::Status::Success, GeminiRunStage::GivenUp(verdict)) => verdict.clone(),
            (gemini::Status::Success, _) => {
                if self.was_never_asked(result, run) && !run.is_obstructed() {
                    run.obstruct(run.verdict(Status::Failed, NEVER_ASKED).with_cause(Cause::Other));
                }
                run.verdict(Status::Succeeded, "the result is `success`")
            }
            (other, _) => run
                .verdict(
                    Status::Incomplete,
                    &format!("the result has the unknown status `{other}`"),
                )
                .with_cause(Cause::Other),
        };
        match verdict.status {
            Status::Failed => run.error(&verdict.reason),
            Status::Cancelled => run.warn(WarningCode::AnswerInDoubt, BROKEN_OFF),
            Status::Succeeded if !run.has_answer() && !run.is_obstructed() => {
                run.warn_of_ending(
                    WarningCode::AnswerInDoubt,
                    "the model's last reply has no text",
                );
            }
            _ => {}
        }
        self.stage = match kind_of_error(result) {
            Some(FailureKind::Error) => GeminiRunStage::ApiFailed(verdict),
            _ => GeminiRunStage::Ended(verdict),
        };
    }

    fn was_never_asked(&self, result: &RunResult, run: &Run) -> bool {
        let tokens = result.stats.as_ref().and_then(|stats| stats.total_tokens);
        tokens == Some(0) && self.calls_seen == 0 && !run.has_answer()
    }

    fn failure(&self, result: &RunResult, run: &Run) -> Verdict {
        let earlier = self.last_problem.as_ref().map(|problem| problem.reason.as_str());
        let message = result.error.as_ref().and_then(|error| error.message.as_ref());
        let words = text_or(message, earlier.unwrap_or("the result is `error`"));
        let failed = run.verdict(Status::Failed, words);
        match kind_of_error(result) {
            Some(FailureKind::Cancellation) => run.verdict(Status::Cancelled, words),
            Some(FailureKind::TurnLimited) => failed.with_cause(Cause::Limit),
            Some(FailureKind::Authentication) => failed.with_cause(Cause::Auth),
            // There is no `error` after a row of empty replies.
            Some(FailureKind::Error) | None => failed.or_cause(Cause::Provider),
            Some(_) => failed,
        }
    }

    fn read_stats(&self, result: &RunResult, run: &mut Run) {
        let Some(stats) = checked_usage(result.stats.as_ref(), result, "stats", run) else {
            return run.warn(
                WarningCode::TokensMissing,
                "the result has no `stats`, so the tokens are not known",
            );
        };
        tokens::report(stats, run);
        run.set_duration(stats.duration_ms.filter(|millis| *millis > 0));
        if let Some(calls) = stats.tool_calls.filter(|calls| *calls != self.calls_seen) {
            let seen = self.calls_seen;
            run.warn(
                WarningCode::CountsDisagree,
                &format!("the result counts {calls} tool calls, and the stream shows {seen}"),
            );
        }
    }

    /// A record with this `type` could not be read.
    fn on_unreadable(&mut self, tag: &str, run: &mut Run) {
        self.stage = match tag {
            "result" => GeminiRunStage::Ended(run.unreadable("the `result`")),
            "error" if self.phase() == Phase::Working => {
                GeminiRunStage::GivenUp(run.unreadable("the `error` ahead of the result"))
            }
            _ if is_work(tag) => GeminiRunStage::Working,
            _ => return,
        };
        run.begin();
    }
}

fn kind_of_error(result: &RunResult) -> Option<&FailureKind> {
    result.error.as_ref()?.kind.as_ref()
}

/// Whether a record of this type cannot follow its own run's result.
fn is_work(tag: &str) -> bool {
    matches!(tag, "init" | "message" | "tool_use" | "tool_result" | "result")
}

/// After an error of the API, the exit code is the HTTP status modulo 256.
fn http_status(exit: Option<Exit>) -> Option<u64> {
    let Some(Exit::Code(code @ 144..=255)) = exit else { return None };
    Some(256 + u64::from(code.unsigned_abs()))
}

impl Dialect for Stdout {
    type Record = Event;
    type Stream = ();

    /// Tokens come only with the result, so a budget can overrule the run's verdict but cannot stop
    /// the spending.
    const MEASURES: &'static [Measure] = &[Measure::Tokens, Measure::Models, Measure::ToolCalls];
    const ACCOUNTING: Accounting = Accounting::Summed;
    const FAILURES: &'static [&'static str] = &["error"];

    fn opening(input: Input<'_, Event>) -> Opening {
        match input.tag(Event::tag) {
            "init" => Opening::Start,
            // A result's counts cover the whole run.
            "result" => Opening::WholeRun,
            tag if is_work(tag) => Opening::AfterStart,
            _ => Opening::Undecided,
        }
    }

    fn begins_another(&self, input: Input<'_, Event>) -> bool {
        let tag = input.tag(Event::tag);
        tag == "init" || (self.phase() == Phase::Ended && is_work(tag))
    }

    fn phase(&self) -> Phase {
        Phase::ended_if(matches!(
            self.stage,
            GeminiRunStage::Ended(_) | GeminiRunStage::ApiFailed(_)
        ))
    }

    #[inline]
    fn recurrence(record: &Event) -> Recurrence {
        match record.tag() {
            "init" | "tool_use" | "tool_result" | "result" => Recurrence::NotInARow,
            _ => Recurrence::Possible,
        }
    }

    fn read(&mut self, input: Input<'_, Event>, (): &mut (), run: &mut Run) {
        match input {
            Input::Record(event)
                if matches!(self.stage, GeminiRunStage::Unstarted)
                    && IndentedGemini::is_record(event) =>
            {
                self.stage = GeminiRunStage::NoStream;
            }
            Input::Record(event) => self.read_event(event, run),
            Input::Lost(lost) => self.on_unreadable(lost.tag, run),
            Input::Text(_) | Input::Done | Input::Sent(_) => {}
        }
    }

    fn judge(mut self, (): &(), context: &ExitContext, run: &mut Run) -> Verdict {
        self.message.end(None, run);
        run.count_tools();
        match self.stage {
            GeminiRunStage::Ended(verdict) => verdict,
            GeminiRunStage::ApiFailed(verdict) => {
                let status = http_status(context.exit);
                let cause = status.map(|status| cause_of_status(status, &verdict.reason));
                verdict.with_cause(cause)
            }
            GeminiRunStage::NoStream => Verdict::untold(IndentedGemini::HINT),
            GeminiRunStage::Unstarted if context.exit == Some(Exit::Code(NO_CREDENTIALS)) => {
                let reason =
                    format!("the guest exited with code {NO_CREDENTIALS}, for lack of credentials");
                Verdict::new(Status::Failed, &reason).with_cause(Cause::Auth)
            }
            GeminiRunStage::Unstarted | GeminiRunStage::Working | GeminiRunStage::GivenUp(_) => {
                Verdict::no_ending("a `result`")
            }
        }
    }
}
