//! Runs whose start is not in the log, as after `tail` or when a rotated part has been deleted.

use guestwire_protocol::Record;

use super::Engine;
use crate::model::{Status, WarningCode};
use crate::runs::any_dialect::AnyInput;
use crate::runs::dialect::{Input, Opening};
use crate::runs::open_run::VerdictOverride;
use crate::runs::verdict::Verdict;

impl Engine {
    /// Warns if `input` shows that the start of the current run is missing.
    pub(super) fn look_for_start(&mut self, input: AnyInput<'_>) {
        let is_typed = matches!(input, Input::Record(record) if record.is_typed());
        match (self.rules.opening)(input) {
            Opening::Undecided => {}
            // Any program can print a line of JSON ahead of the guest's first record.
            Opening::AfterStart if !is_typed => {}
            Opening::AfterStart => {
                self.current.awaits_start = false;
                let warning = "the start of the log is missing, so the totals are a lower bound";
                self.current.report(&mut self.emitter).warn(WarningCode::StartMissing, warning);
            }
            Opening::Start | Opening::WholeRun | Opening::PossibleStart => {
                self.current.awaits_start = false;
            }
        }
    }

    /// Doubts a run whose first record is not a start, since it may be a forgotten run that had
    /// failed.
    pub(super) fn doubt_unless_started(&mut self, input: AnyInput<'_>) {
        if matches!((self.rules.opening)(input), Opening::AfterStart | Opening::Undecided) {
            let reason = "its start is missing, and too many runs were open to remember it";
            self.current.override_verdict(VerdictOverride::Doubted(Verdict::new(
                Status::Incomplete,
                reason,
            )));
        }
    }
}
