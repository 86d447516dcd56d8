//! guestwire's own events: each end has its start, and `seq`, where it is written, counts one by one.

use guestwire_protocol::guestwire::Event;
use guestwire_protocol::{AnyRecord, format};

use crate::check::finding::Report;
use crate::check::memory::Spans;
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System};

impl HasRules for format::Guestwire {
    fn rules() -> impl System {
        Events::default()
    }
}

#[derive(Debug, Default)]
struct Events {
    spans: Spans,
    last_seq: Option<u64>,
}

impl System for Events {
    /// A guest can print what it likes between its events, but it must write some.
    fn holds_records_alone(&self) -> bool {
        true
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Guestwire(event) = record else { return };
        let seq = event.seq();
        // Stored events can be joined, and each part counts from 0.
        if let Some((last, seq)) = self.last_seq.zip(seq)
            && seq != 0
            && last.checked_add(1) != Some(seq)
        {
            report.add(Rule::SeqGap, format!("`seq` goes from {last} to {seq}"));
        }
        self.last_seq = seq.or(self.last_seq);

        let run = event.run();
        match event {
            Event::RunStart(_) => self.spans.start("run", run),
            Event::RunEnd(_) => self.spans.expect_end("run", run, report),
            Event::StepStart(step) => self.spans.start("step", step.id),
            Event::StepEnd(step) => {
                self.spans.expect_end("step", step.id, report);
            }
            Event::ToolStart(call) => self.spans.start("call", (run, call.id.as_str())),
            Event::ToolEnd(call) if !self.spans.end("call", (run, call.id.as_str())) => {
                report.add(Rule::StartNotSeen, "this call ends, but no call with its id is open");
            }
            _ => {}
        }
    }
}
