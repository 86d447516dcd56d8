//! OpenCode: a step can start twice or never finish, so only a finish without a start is wrong.

use guestwire_protocol::opencode::Event;
use guestwire_protocol::{AnyRecord, format};

use crate::check::finding::Report;
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::Opencode {
    fn rules() -> impl System {
        Stdout::default()
    }
}

#[derive(Debug, Default)]
struct Stdout {
    /// By session, since sessions can interleave.
    steps: Spans,
}

impl System for Stdout {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        match record {
            AnyRecord::Opencode(Event::StepStart(start)) => {
                // A retry starts its step again.
                self.steps.end("step", start.session_id.as_deref());
                self.steps.start("step", start.session_id.as_deref());
            }
            AnyRecord::Opencode(Event::StepFinish(finish)) => {
                self.steps.expect_end("step", finish.session_id.as_deref(), report);
            }
            _ => {}
        }
    }
}
