//! A made-up agent whose records name their job, and a dialect for it that can be given a fault.

use std::sync::atomic::{AtomicU64, Ordering};

use guestwire_host::Usage;
use guestwire_host::dialect::{Dialect, Measure, Position, Report, StreamEnd, Verdict};
use serde::Deserialize;
use serde_json::Value;

pub const DONE: &str = r#"{"kind":"hello","job":"j1"}
{"kind":"said","job":"j1","text":"Weighing.","total":{"input":100,"output":10}}
{"kind":"call","job":"j1","call":"c1","tool":"weigh"}
{"kind":"answer","job":"j1","call":"c1","text":"12 kg"}
{"kind":"said","job":"j1","text":"12 kg.","total":{"input":210,"output":14}}
{"kind":"bye","job":"j1","reason":"done"}
"#;

pub const JAMMED: &str = r#"{"kind":"hello","job":"j2"}
{"kind":"said","job":"j2","text":"Weighing.","total":{"input":90,"output":8}}
{"kind":"bye","job":"j2","reason":"jammed"}
"#;

#[derive(Deserialize)]
pub struct Record {
    job: String,
    #[serde(flatten)]
    body: Body,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Body {
    Hello,
    Said { text: String, total: Total },
    Call { call: String, tool: String },
    Answer { call: String, text: String },
    Alarm { message: String },
    Bye { reason: String },
}

/// The job's tokens so far.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
struct Total {
    input: u64,
    output: u64,
}

/// The mistakes that the author of a dialect can make. A `const` parameter cannot be an enum.
pub mod fault {
    pub const NONE: u8 = 0;
    pub const MISSES_THE_START: u8 = 1;
    pub const FORGETS_A_NAME: u8 = 2;
    pub const TRUSTS_THE_EXIT: u8 = 3;
    pub const SHARES_STATE: u8 = 4;
    pub const ADDS_UP_TOTALS: u8 = 5;
    pub const TRUSTS_A_NEW_REASON: u8 = 6;
}

#[derive(Debug, Clone, Default)]
pub struct Clerk<const FAULT: u8> {
    counted: Total,
    alarm: Option<String>,
}

impl<const FAULT: u8> Dialect for Clerk<FAULT> {
    type Record = Record;

    const NAME: &str = "clerk";
    const TAG_KEY: &str = "kind";
    const MEASURES: &[Measure] = &[Measure::Tokens, Measure::ToolCalls];
    const FAILURES: &[&str] = &["alarm"];

    fn position(record: &Record) -> Position {
        match record.body {
            Body::Hello if FAULT == fault::MISSES_THE_START => Position::Anywhere,
            Body::Hello => Position::Start,
            _ => Position::Inside,
        }
    }

    fn recognises(record: &Record) -> bool {
        matches!(record.body, Body::Hello)
    }

    fn run_name(record: &Record) -> Option<&str> {
        let is_forgotten =
            FAULT == fault::FORGETS_A_NAME && matches!(record.body, Body::Call { .. });
        (!is_forgotten).then_some(&record.job)
    }

    fn read(&mut self, record: &Record, report: &mut Report) {
        static JOBS: AtomicU64 = AtomicU64::new(0);
        match &record.body {
            Body::Hello => report.start(&record.job),
            Body::Said { text, total } => {
                report.text(text);
                let (input, output) = (
                    total.input.saturating_sub(self.counted.input),
                    total.output.saturating_sub(self.counted.output),
                );
                report.usage(Usage::new(input, output), Some("m1"));
                if FAULT != fault::ADDS_UP_TOTALS {
                    self.counted = *total;
                }
            }
            Body::Call { call, tool } => report.tool_start(call, tool, Value::Null),
            Body::Answer { call, text } => report.tool_end(call, Ok(text)),
            Body::Alarm { message } => self.alarm = Some(message.clone()),
            Body::Bye { reason } => {
                let is_done = match FAULT {
                    fault::TRUSTS_A_NEW_REASON => reason != "jammed",
                    fault::SHARES_STATE => JOBS.fetch_add(1, Ordering::Relaxed).is_multiple_of(7),
                    _ => reason == "done",
                };
                report.end(match &self.alarm {
                    Some(alarm) => Verdict::failed(alarm),
                    None if is_done => Verdict::succeeded("the job is done"),
                    None => Verdict::failed(format!("the job ended as {reason}")),
                });
            }
        }
    }

    fn verdict_at(&self, _: StreamEnd) -> Option<Verdict> {
        (FAULT == fault::TRUSTS_THE_EXIT).then(|| Verdict::succeeded("nothing went wrong"))
    }
}
