//! OpenCode: a step can start twice or never finish, so only a finish without a start is wrong.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::opencode::Event;

use super::System;
use crate::check::Report;
use crate::check::memory::Spans;

#[derive(Debug, Default)]
pub struct Stdout {
    /// By session, since sessions can interleave.
    steps: Spans,
}

impl System for Stdout {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        match record {
            AnyRecord::Opencode(Event::StepStart(start)) => {
                // A retry starts its step again.
                self.steps.end("step", start.session_id.as_deref());
                self.steps.start("step", start.session_id.as_deref(), report);
            }
            AnyRecord::Opencode(Event::StepFinish(finish)) => {
                self.steps.expect_end("step", finish.session_id.as_deref(), report);
            }
            _ => {}
        }
    }
}
