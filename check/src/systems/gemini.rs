//! Gemini CLI: a success follows its `init`, and a tool's result follows its call.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::gemini::{Event, Status};

use super::System;
use crate::check::Report;
use crate::check::memory::Spans;

#[derive(Debug, Default)]
pub struct Stdout {
    spans: Spans,
}

impl System for Stdout {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Gemini(event) = record else { return };
        match event {
            Event::Init(_) => {
                self.spans.abandon(report);
                self.spans.start("run", (), report);
            }
            Event::ToolUse(call) => self.spans.start("tool call", &call.tool_id, report),
            Event::ToolResult(result) => {
                self.spans.expect_end("tool call", &result.tool_id, report)
            }
            Event::Result(result) => {
                // A run can fail ahead of its `init`.
                if result.status == Status::Success {
                    self.spans.expect_end("run", (), report);
                }
                self.spans = Spans::default();
            }
            _ => {}
        }
    }

    fn finish(&mut self, report: &mut Report) {
        self.spans.abandon(report);
    }
}
