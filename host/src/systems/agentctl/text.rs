//! agentctl's `[type] {json}` lines. They name no session, so only their order tells runs apart.

use guestwire_protocol::Record;
use guestwire_protocol::agentctl::{EndReason, Failure, TextLine};

use super::events::{ADAPTER_DIED, Agentctl, is_of_chat, opening_of};
use crate::model::Measure;
use crate::runs::{Accounting, Dialect, ExitContext, Input, Opening, Phase, Run, Verdict};
use crate::systems::shared::codex::ThreadTotals;

/// The prefixes of the host's own errors, which can follow a run's ending.
const HOST_ERRORS: [&str; 3] = ["wire decode: ", "stdout scan: ", ADAPTER_DIED];

#[derive(Debug, Clone, Default)]
pub struct TextLines(Agentctl);

/// The event's type, which is its marker without the brackets.
fn tag_of(input: Input<'_, TextLine>) -> &str {
    let marker = match input {
        Input::Record(line) => line.marker(),
        Input::Lost(lost) => lost.marker,
        Input::Text(_) | Input::Done | Input::Sent(_) => None,
    };
    marker.unwrap_or_default().trim_matches(['[', ']'])
}

fn is_of_adapter(error: &Failure) -> bool {
    let message = error.message.as_deref().unwrap_or_default();
    !HOST_ERRORS.iter().any(|start| message.starts_with(start))
}

impl Dialect for TextLines {
    type Record = TextLine;
    type Stream = ThreadTotals;

    const MEASURES: &'static [Measure] = Agentctl::MEASURES;
    const ACCOUNTING: Accounting = Agentctl::ACCOUNTING;

    fn opening(input: Input<'_, TextLine>) -> Opening {
        opening_of(tag_of(input))
    }

    /// An adapter that cannot use its spec writes no start, but only an error or an ending.
    fn begins_another(&self, input: Input<'_, TextLine>) -> bool {
        let has_ended = self.phase() != Phase::Working;
        match input {
            Input::Record(TextLine::Error(error)) => has_ended && is_of_adapter(error),
            Input::Record(TextLine::SessionEnded(end)) => {
                has_ended && end.reason != Some(EndReason::Ended)
            }
            _ => self.0.has_started && tag_of(input) == "session.started",
        }
    }

    fn phase(&self) -> Phase {
        self.0.phase()
    }

    fn read(&mut self, input: Input<'_, TextLine>, totals: &mut ThreadTotals, run: &mut Run) {
        let line = if let Input::Record(line) = input { Some(line) } else { None };
        self.0.has_started |= matches!(line, Some(TextLine::Error(error)) if is_of_adapter(error));
        match line.and_then(TextLine::to_event) {
            Some(event) if is_of_chat(&event) => {}
            Some(event) => self.0.read(Input::Record(&event), totals, run),
            None => self.0.on_unreadable(tag_of(input), None, run),
        }
    }

    fn judge(self, totals: &ThreadTotals, context: &ExitContext, run: &mut Run) -> Verdict {
        self.0.judge(totals, context, run)
    }
}
