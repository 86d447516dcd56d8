//! Teaches guestwire a format that it does not ship: the stream of `dsh --profile headless --json`,
//! a coding agent. It reads that stream on stdin, and prints guestwire's events.
//!
//! ```sh
//! cargo run --example dsh < fixtures/recordings/dsh/tools-0.2.1-rc.2.jsonl
//! ```

#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::{self, Write};

use guestwire_host::dialect::{self, Dialect, Measure, Position, Report, Verdict};
use guestwire_host::protocol::Format;
use guestwire_host::{
    Cause, Follower, LogFollower, LogReader, StepKind, StepStatus, Update, Usage, WarningCode,
};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Record {
    Session { session_id: String },
    Status(Phase),
    Thinking { text: String },
    Text { text: String },
    ToolCall { call_id: String, tool: String, input: Option<Value> },
    ToolResult { call_id: String, status: String, result: String },
    Final { text: String },
    Error { message: String },
}

#[derive(Deserialize)]
#[serde(tag = "phase", rename_all = "snake_case")]
enum Phase {
    TurnStart { turn: u64 },
    StepStart,
    StepEnd { usage: Option<Tokens> },
    TurnEnd { reason: Reason },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    /// Without the cached ones, as guestwire counts them too.
    input_tokens: u64,
    output_tokens: u64,
    cache_read_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
}

#[derive(Deserialize)]
struct Reason {
    kind: String,
    error: Option<Failure>,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
    code: String,
}

/// One run, which is one process. That can hold several turns, and the last decides.
#[derive(Debug, Clone, Default)]
struct Dsh {
    /// `None` while a turn is open.
    last_turn: Option<Verdict>,
}

const DSH: Format = dialect::format::<Dsh>();

impl Dialect for Dsh {
    type Record = Record;

    const NAME: &str = "dsh";
    const MEASURES: &[Measure] = &[Measure::Tokens, Measure::ToolCalls];
    const FAILURES: &[&str] = &["error"];

    fn position(record: &Record) -> Position {
        match record {
            Record::Session { .. } => Position::Start,
            Record::Error { .. } => Position::Anywhere,
            _ => Position::Inside,
        }
    }

    fn read(&mut self, record: &Record, report: &mut Report) {
        match record {
            Record::Session { session_id } => report.start(session_id),
            Record::Status(phase) => self.read_phase(phase, report),
            Record::Thinking { text } => report.reasoning(text),
            Record::Text { text } => report.text(text),
            Record::ToolCall { call_id, tool, input } => {
                report.tool_start(call_id, tool, input.clone().unwrap_or_default());
            }
            Record::ToolResult { call_id, status, result } => {
                report.tool_end(
                    call_id,
                    if status == "completed" { Ok(result) } else { Err(result) },
                );
            }
            // dsh writes `final` after a failure or a signal too, and exits with 0 after SIGTERM.
            Record::Final { text } => {
                let interrupted = || Verdict::cancelled("dsh was stopped in mid-turn");
                report.end(self.last_turn.take().unwrap_or_else(interrupted).with_answer(text));
            }
            Record::Error { message } => report.end(Verdict::failed(message)),
        }
    }
}

impl Dsh {
    fn read_phase(&mut self, phase: &Phase, report: &mut Report) {
        match phase {
            Phase::TurnStart { turn } => {
                self.last_turn = None;
                report.step_start(StepKind::Turn, &format!("turn {turn}"));
            }
            Phase::StepStart => {}
            Phase::StepEnd { usage: Some(tokens) } => {
                let mut usage = Usage::new(tokens.input_tokens, tokens.output_tokens);
                usage.cache_read = tokens.cache_read_tokens;
                usage.cache_write = tokens.cache_write_tokens;
                report.usage(usage, None);
            }
            // dsh drops a step's tokens if one attempt was refused, even when the retry worked.
            Phase::StepEnd { usage: None } => {
                report.warning(
                    WarningCode::TokensMissing,
                    "a step reported no tokens, so the totals are a lower bound",
                );
            }
            Phase::TurnEnd { reason } => {
                let (status, verdict) = judge(reason);
                report.step_end(StepKind::Turn, status);
                self.last_turn = Some(verdict);
            }
        }
    }
}

fn judge(reason: &Reason) -> (StepStatus, Verdict) {
    let failed =
        |why: &str, cause| (StepStatus::Failed(why.into()), Verdict::failed(why).with_cause(cause));
    match (reason.kind.as_str(), &reason.error) {
        ("completed", _) => (StepStatus::Succeeded, Verdict::succeeded("the turn completed")),
        ("aborted", _) => (StepStatus::Unfinished, Verdict::cancelled("the turn was aborted")),
        ("max-tokens", _) => failed("the model reached its output limit", Cause::Limit),
        (_, Some(Failure { message, code })) => match code.as_str() {
            "AUTH" | "MISSING_CREDENTIAL" => failed(message, Cause::Auth),
            "RATE_LIMIT" => failed(message, Cause::RateLimit),
            _ => failed(message, Cause::Provider),
        },
        (kind, None) => failed(&format!("the turn ended as `{kind}`"), Cause::Other),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    for update in LogReader::new(LogFollower::new(Follower::new(DSH)), io::stdin()) {
        if let Update::Activity(activity) = update? {
            writeln!(io::stdout(), "{}", activity.to_json())?;
        }
    }
    Ok(())
}
