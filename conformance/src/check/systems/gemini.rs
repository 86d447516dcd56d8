//! Gemini CLI: a success follows its `init`, and a tool's result follows its call. A saved
//! chat opens with its header.

use guestwire_protocol::gemini::session::Entry;
use guestwire_protocol::gemini::{Event, Status};
use guestwire_protocol::{AnyRecord, format};

use crate::check::finding::Report;
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::Gemini {
    fn rules() -> impl System {
        Stdout::default()
    }
}

#[derive(Debug, Default)]
struct Stdout {
    spans: Spans,
}

impl System for Stdout {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Gemini(event) = record else { return };
        match event {
            Event::Init(_) => {
                self.spans = Spans::default();
                self.spans.start("run", ());
            }
            Event::ToolUse(call) => self.spans.start("tool call", &call.tool_id),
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
}

impl HasRules for format::GeminiSession {
    fn rules() -> impl System {
        Chat::default()
    }
}

#[derive(Debug, Default)]
struct Chat {
    has_begun: bool,
}

impl System for Chat {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::GeminiSession(entry) = record else { return };
        if !std::mem::replace(&mut self.has_begun, true) && !matches!(entry, Entry::Header(_)) {
            report.add(Rule::OutOfOrder, "the file does not open with the chat's header");
        }
    }
}
